"""From the database to the engine's `History`."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from django.db.models import Q

from federation.database import chunks
from federation.models import Pool
from ratings.engine import history as engine
from ratings.engine.history import RatedGame, RatedSection, Start, added_up
from ratings.models import SetRating
from tournaments.formats.records import (
    GameRecord,
    Kind,
    SectionRecord,
    Status,
    rated_games,
    share_point,
    unplayed_counts,
)
from tournaments.models import Entry, Game, PackedGames, Section
from tournaments.packing import unpack
from tournaments.schedule import BEGINNING, Slot, rated_rows, slot_in, start_of
from tournaments.storage import read_games

_COLUMNS = "s.id, r.kind = 'match', a.player_id, b.player_id, g.result, g.score1, g.score2"
_ONLY_GAME = """
    LEFT JOIN tournaments_game g ON r.kind = 'match' AND g.section_id = s.id AND g.position = 0
        AND g.status = 'played' AND g.entry3_id IS NULL AND g.abandoned = ''
        AND NOT EXISTS (SELECT 1 FROM tournaments_game WHERE section_id = s.id AND position > 0)
    LEFT JOIN tournaments_entry a ON a.id = g.entry1_id AND NOT a.junior AND a.start_rating IS NULL
    LEFT JOIN tournaments_entry b ON b.id = g.entry2_id AND NOT b.junior AND b.start_rating IS NULL
"""
"""A plain single game comes with its section, which spares a pool of them all further reading."""
_new_game = partial(tuple.__new__, RatedGame)  # Cheaper than `RatedGame(…)`.


class _Wanted(NamedTuple):
    unplayed: bool
    scores: bool = True
    packed: bool = True


def load_history(
    pool: Pool,
    since: Slot = BEGINNING,
    *,
    with_scores: bool = True,
    with_unplayed: bool = False,
    packed: bool = True,
) -> engine.History:
    """The pool's history, whole or from a slot on.

    Leaving out the scores saves much memory. Without `packed`, every game is read from its own
    row, which is several times slower. `with_unplayed` counts them even if the pool does not.
    """
    rows = rated_rows(pool, since, dt.date.max, _COLUMNS, _ONLY_GAME)
    wanted = _Wanted(with_unplayed or pool.counts_unplayed, with_scores, packed)
    return make_history(pool, _sections(rows, wanted), since.day)


def slotted_sections(
    pool: Pool, since: dt.date, until: dt.date
) -> Iterator[tuple[Slot, int, RatedSection]]:
    """The sections that count between two days, each after its slot and its tournament's id."""
    rows = rated_rows(pool, start_of(since), until, f"{_COLUMNS}, t.id", _ONLY_GAME)
    sections = _sections((row[:-1] for row in rows), _Wanted(pool.counts_unplayed))
    for row, section in zip(rows, sections, strict=True):
        yield slot_in(row), row[-1], section


def _sections(rows: Iterable[tuple[Any, ...]], wanted: _Wanted) -> list[RatedSection]:
    sections, unread, with_scores = [], [], wanted.scores
    days, new = "?", tuple.__new__  # Cheaper than `RatedGame(…)`.
    for moment, _place, _position, pk, is_match, one, other, result, score1, score2 in rows:
        if not moment.startswith(days):
            days, slot = moment[:20], slot_in((moment, 0, 0))
            day, first, last = slot.day, slot.first_day, slot.last_day
        if one and other:
            scores = () if score1 is None else (score1, score2)
            points = share_point(scores, result)
            game = new(RatedGame, ((one, other), points, scores if with_scores else (), ()))
            sections.append(RatedSection(pk, day, first, last, (game,), True))
        else:
            sections.append(RatedSection(pk, day, first, last, [], bool(is_match)))
            unread.append(sections[-1])
    _read_contents(unread, wanted)
    return sections


def make_history(
    pool: Pool,
    sections: Sequence[RatedSection],
    since: dt.date = dt.date.max,
    until: dt.date = dt.date.max,
) -> engine.History:
    """These sections under the pool's rules, with its set ratings between two days."""
    set_ratings = SetRating.objects.counting().filter(pool=pool, day__range=(since, until))
    return engine.History(
        pool.system,
        [engine.Rules(rules.since, rules.settings) for rules in pool.rules.all()],
        [
            engine.SetRating(*values)
            for values in set_ratings.values_list("player", "day", "rating", "games", "deviation")
        ],
        sections,
    )


def stored_sections(pool: Pool, slotted: Iterable[tuple[Slot, Section]]) -> list[RatedSection]:
    sections = [_section(each.pk, slot, each.revision.kind, [], ()) for slot, each in slotted]
    _read_contents(sections, _Wanted(pool.counts_unplayed))
    return sections


def _read_contents(sections: list[RatedSection], wanted: _Wanted) -> None:
    """Give these sections their games, and what their entries add."""
    for some in chunks(sections):
        ids = [section.id for section in some]
        games = _packed_games(ids, wanted.scores) if wanted.packed else {}
        games |= _games_from_rows([pk for pk in ids if pk not in games])
        juniors, starts = _juniors_and_starts(ids)
        unplayed = _unplayed(ids) if wanted.unplayed else {}
        for section in some:
            pk = section.id
            section.games, section.juniors = games[pk], frozenset(juniors.get(pk, ()))
            section.starts, section.unplayed = starts.get(pk, ()), unplayed.get(pk, ())


def _juniors_and_starts(
    section_ids: list[int],
) -> tuple[dict[int, list[int]], dict[int, list[Start]]]:
    juniors, starts = defaultdict(list), defaultdict(list)
    marked = Q(junior=True) | Q(start_rating__isnull=False)
    entries = Entry.objects.filter(marked, section__in=section_ids).order_by("section_id", "number")
    columns = "section", "player", "junior", "start_rating", "start_games"
    for pk, player, is_junior, rating, games in entries.values_list(*columns):
        if is_junior:
            juniors[pk].append(player)
        if rating:
            starts[pk].append(Start(player, rating, games))
    return juniors, starts


def _unplayed(section_ids: list[int]) -> dict[int, list[tuple[int, int]]]:
    unplayed = Game.objects.filter(section__in=section_ids, status__in=(Status.BYE, Status.FORFEIT))
    games = defaultdict(list)
    for pk, game in read_games(Game.objects.filter(section__in=unplayed.values("section"))):
        games[pk].append(game)
    return {pk: list(unplayed_counts(own).items()) for pk, own in games.items()}


def _packed_games(section_ids: list[int], with_scores: bool) -> dict[int, list[RatedGame]]:
    players: dict[int, dict[int, int]] = defaultdict(dict)
    entries = Entry.objects.filter(section__in=section_ids).order_by()
    for section_id, number, player in entries.values_list("section", "number", "player"):
        players[section_id][number] = player
    packed = PackedGames.objects.filter(section__in=section_ids).values_list("section", "content")
    return {
        pk: list(map(_new_game, unpack(content, players[pk], with_scores=with_scores)))
        for pk, content in packed
    }


def _games_from_rows(section_ids: list[int]) -> dict[int, list[RatedGame]]:
    games: dict[int, list[RatedGame]] = {pk: [] for pk in section_ids}
    for pk, game in read_games(Game.objects.filter(section__in=section_ids, status=Status.PLAYED)):
        games[pk].append(_new_game((game.seats, game.points, game.scores, game.abandoned)))
    return games


def proposed_section(
    pool: Pool,
    id: int,
    slot: Slot,
    kind: Kind,
    record: SectionRecord,
    players: Mapping[int, int],
    juniors: Iterable[int],
) -> RatedSection:
    """A section that does not count yet. `players` has the player for each start number."""
    section = _section(id, slot, kind, _ProposedGames(record.games, players), juniors)
    section.starts = [
        Start(players[number], each.start.rating, each.start.games)
        for number, each in sorted(record.entrants.items())
        if each.start
    ]
    if pool.counts_unplayed:
        counts = unplayed_counts(record.games).items()
        section.unplayed = added_up((players[number], count) for number, count in counts)
    return section


class _ProposedGames(Sequence[RatedGame]):
    """Makes its games when they are read, so that an import's are not in memory twice."""

    __slots__ = ("_games", "_players", "_points")

    def __init__(self, games: Iterable[GameRecord], players: Mapping[int, int]) -> None:
        self._games, self._players = rated_games(games), players
        self._points = [game.points for game in self._games]

    def __len__(self) -> int:
        return len(self._games)

    def __getitem__(self, index: Any) -> Any:
        return self._made()[index]

    def __iter__(self) -> Iterator[RatedGame]:
        return iter(self._made())

    @lru_cache(maxsize=1)  # noqa: B019, a replay reads each section several times in a row
    def _made(self) -> list[RatedGame]:
        made, player_in = [], self._players.__getitem__
        for game, points in zip(self._games, self._points, strict=True):
            players = tuple(map(player_in, game.seats))
            made.append(_new_game((players, points, game.scores, game.abandoned)))
        return made


def players_in(history: engine.History) -> Iterator[int]:
    """The players in a history, with repeats. They are read only when they are asked for."""
    for section in history.sections:
        yield from section.players()
    yield from (each.player for each in history.set_ratings)


def _section(
    id: int, slot: Slot, kind: str, games: Sequence[RatedGame], juniors: Iterable[int]
) -> RatedSection:
    days = slot.day, slot.first_day, slot.last_day
    return RatedSection(id, *days, games, kind == Kind.MATCH, frozenset(juniors))

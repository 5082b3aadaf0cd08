"""From the database to the engine's `History`."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from federation.database import chunks
from federation.models import Pool
from ratings.engine import history as engine
from ratings.engine.history import RatedGame, RatedSection
from ratings.engine.protocol import Period
from ratings.models import SetRating, traits_of
from tournaments.formats.records import GameRecord, Kind, Status
from tournaments.models import Entry, Game, PackedGames, Section
from tournaments.packing import unpack
from tournaments.schedule import Slot, rated_sections, stored_slot
from tournaments.storage import read_games


def load_history(
    pool: Pool, since: dt.date = dt.date.min, *, with_scores: bool = True, packed: bool = True
) -> engine.History:
    """The pool's history from a day on.

    Leaving out the scores saves much memory. Without `packed`, every game is read from its own
    row, which is several times slower.
    """
    sections = stored_sections(rated_sections(pool, since), with_scores=with_scores, packed=packed)
    return make_history(pool, sections, since)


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


def stored_sections(
    slotted: Sequence[tuple[Slot, Section]], *, with_scores: bool = True, packed: bool = True
) -> list[RatedSection]:
    games: dict[int, list[RatedGame]] = {}
    juniors = defaultdict(list)
    for ids in chunks(section.pk for _slot, section in slotted):
        games |= _packed_games(ids, with_scores) if packed else {}
        games |= _games_from_rows([pk for pk in ids if pk not in games])
        entries = Entry.objects.filter(section__in=ids, junior=True).order_by()
        for section_id, player in entries.values_list("section", "player"):
            juniors[section_id].append(player)
    return [
        _section(each.pk, slot, each.revision.kind, games[each.pk], juniors[each.pk])
        for slot, each in slotted
    ]


def _packed_games(section_ids: list[int], with_scores: bool) -> dict[int, list[RatedGame]]:
    players: dict[int, dict[int, int]] = defaultdict(dict)
    entries = Entry.objects.filter(section__in=section_ids).order_by()
    for section_id, number, player in entries.values_list("section", "number", "player"):
        players[section_id][number] = player
    new = partial(tuple.__new__, RatedGame)  # Cheaper than `RatedGame(…)`.
    packed = PackedGames.objects.filter(section__in=section_ids).values_list("section", "content")
    return {
        pk: list(map(new, unpack(content, players[pk], with_scores=with_scores)))
        for pk, content in packed
    }


def _games_from_rows(section_ids: list[int]) -> dict[int, list[RatedGame]]:
    games: dict[int, list[RatedGame]] = {pk: [] for pk in section_ids}
    for pk, game in read_games(Game.objects.filter(section__in=section_ids, status=Status.PLAYED)):
        games[pk].append(_game(game.seats, game))
    return games


def proposed_section(
    id: int,
    slot: Slot,
    kind: Kind,
    games: Iterable[GameRecord],
    players: Mapping[int, int],
    juniors: Iterable[int],
) -> RatedSection:
    """A section that does not count yet. `players` has the player for each start number."""
    played = [
        _game(tuple([players[seat] for seat in game.seats]), game)
        for game in games
        if game.status is Status.PLAYED
    ]
    return _section(id, slot, kind, played, juniors)


def step_of(pool: Pool, section: Section) -> list[tuple[Slot, Section]]:
    """The sections that are rated in one step with this one, itself included."""
    slot, period = stored_slot(pool, section), traits_of(pool).period
    if period is Period.SECTION:
        return [(slot, section)]
    return rated_sections(pool, period.start(slot.day), period.end(slot.day))


def players_in(history: engine.History) -> Iterator[int]:
    """The players in a history, with repeats. They are read only when they are asked for."""
    for section in history.sections:
        for game in section.games:
            yield from game.players
    yield from (each.player for each in history.set_ratings)


def _game(players: tuple[int, ...], game: GameRecord) -> RatedGame:
    return RatedGame(players, game.points, game.scores, game.abandoned)


def _section(
    id: int, slot: Slot, kind: str, games: list[RatedGame], juniors: Iterable[int]
) -> RatedSection:
    days = slot.day, slot.first_day, slot.last_day
    return RatedSection(id, *days, games, kind == Kind.MATCH, frozenset(juniors))

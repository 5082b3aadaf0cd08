"""What a player's rated games add up to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import Case, F, OuterRef, Subquery, When

from federation.database import chunks
from federation.models import Player, Pool
from ratings.engine.protocol import Period
from ratings.models import HistoryRow, traits_of
from ratings.queries.histories import Step
from ratings.queries.player_games import SECTION_DAY, PlayerGame, rated_entries, seating
from tournaments.formats.records import Status, Tally
from tournaments.models import Entry, Game, Section
from tournaments.storage import SEATS, read_games

BEST_WINS = 5


class Win(NamedTuple):
    section_id: int
    opponent: int
    rating: float
    """The opponent's, before that event."""


class HighScore(NamedTuple):
    section_id: int
    score: int


@dataclass
class Career:
    tally: Tally
    average_score: float | None
    high_score: HighScore | None
    best_wins: list[Win]
    sections: dict[int, Section]
    players: dict[int, Player]
    """By id, those that the high score and the best wins name."""


def career(player: Player, pool: Pool, steps: Sequence[Step]) -> Career:
    """The figures of the games behind a player's history."""
    order = _section_order(player, pool, steps)
    tallies, scores, games_by_section = {}, {}, defaultdict(list)
    for game, section, score, entry, won, drawn, lost in _seatings(player):
        if section in order:
            tallies[entry] = won, drawn, lost
            if score is not None:
                scores[game] = score, order[section], section
            if won:
                games_by_section[section].append(game)
    tally = Tally(*map(sum, zip((0, 0, 0), *tallies.values(), strict=True)))
    best = _best_wins(player, pool, games_by_section)
    named, average, high = {win.section_id for win in best}, None, None
    if scores:
        average = fmean(map(itemgetter(0), scores.values()))
        score, _order, section = max(scores.values())  # The latest of equal ones.
        high = HighScore(section, score)
        named.add(section)
    sections = Section.objects.select_related("revision").in_bulk(named)
    opponents = Player.objects.in_bulk([win.opponent for win in best])
    return Career(tally, average, high, best, sections, opponents)


def _section_order(player: Player, pool: Pool, steps: Sequence[Step]) -> dict[int | None, int]:
    """A number for each section that counts, the earliest first.

    Where the steps name every section, no tournament has to be read.
    """
    sections: Iterable[int | None] = (step.section for step in steps)
    if traits_of(pool).period is Period.MONTH:
        entries = rated_entries(player, pool).order_by(SECTION_DAY)
        sections = entries.values_list("section", flat=True)
    return {section: index for index, section in enumerate(sections)}


def _seatings(player: Player) -> Iterable[Any]:
    """Each played game with its section, the player's score, their entry and that entry's tally."""
    seats = enumerate(SEATS, 1)
    score = Case(*(When(**{seat: F("section__entries")}, then=f"score{n}") for n, seat in seats))
    entry = [f"section__entries__{name}" for name in ("id", *Tally._fields)]
    games = Game.objects.filter(seating(player), status=Status.PLAYED)
    return games.values_list("pk", "section", score, *entry)


def _best_wins(player: Player, pool: Pool, games_by_section: Mapping[int, list[int]]) -> list[Win]:
    """Among these games, the wins against the highest ratings, one for each opponent.

    It reads games only until it has enough.
    """
    unread = dict(games_by_section)
    ratings_met = [each for each in _ratings_before(player, pool) if each[0] and each[1] in unread]
    beaten: set[tuple[int, int]] = set()
    best: dict[int, Win] = {}
    for met in chunks(sorted(ratings_met, reverse=True), 16 * BEST_WINS):
        games = [game for _rating, section, _other in met for game in unread.pop(section, [])]
        beaten.update(_beaten_in(games, player))
        for rating, section, other in met:
            if (section, other) in beaten:
                best.setdefault(other, Win(section, other, rating))
        if len(best) >= BEST_WINS:
            break
    return list(best.values())[:BEST_WINS]


def _beaten_in(games: list[int], player: Player) -> Iterator[tuple[int, int]]:
    """The section and each opponent, of those of these games that the player won."""
    for ids in chunks(games):
        for section, game in read_games(Game.objects.filter(pk__in=ids)):
            side = PlayerGame(section, game, game.seats.index(player.pk))
            if side.points == 1:
                yield from ((section, opponent) for opponent in side.opponents)


def _ratings_before(player: Player, pool: Pool) -> Iterable[Any]:
    """Where a player won: the rating that each other brought, the section and that player."""
    sections = player.entries.filter(won__gt=0).order_by().values("section")
    if traits_of(pool).period is Period.SECTION:
        rows = HistoryRow.objects.filter(section__in=sections).exclude(player=player)
        return rows.values_list("before", "section", "player")
    # A month's row has only the player's last section in it.
    months = HistoryRow.objects.filter(pool=pool, player=OuterRef("player"), section__isnull=False)
    own = months.filter(day__gte=OuterRef("played")).order_by("day").values("before")[:1]
    entries = Entry.objects.filter(section__in=sections, lost__gt=0).order_by()
    dated = entries.annotate(played=SECTION_DAY)
    return dated.values_list(Subquery(own), "section", "player")

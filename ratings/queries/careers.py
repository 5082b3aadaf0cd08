"""What a player's rated games add up to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import Case, F, OuterRef, Subquery, When

from federation.database import chunks
from federation.models import Player, Pool
from ratings.engine.protocol import Period
from ratings.models import HistoryRow, traits_of
from ratings.queries.histories import Step
from ratings.queries.player_games import (
    SECTION_DAY,
    PlayerGame,
    names_for,
    rated_entries,
    seating,
    sides_of,
)
from tournaments.formats.records import Status, Tally
from tournaments.models import Entry, Game
from tournaments.storage import SEATS

BEST_WINS = 5


class Win(NamedTuple):
    side: PlayerGame
    opponent: int
    rating: float
    """The opponent's, before that event."""


@dataclass
class Career:
    tally: Tally
    average_score: float | None
    high_score: PlayerGame | None
    best_wins: list[Win]
    named: dict[str, Any]


class _Seating(NamedTuple):
    """A player in a rated game. The counts are those of their whole entry."""

    game: int
    section: int
    score: int | None
    entry: int
    won: int
    drawn: int
    lost: int


def career(player: Player, pool: Pool, steps: Sequence[Step]) -> Career:
    """The figures of the games behind a player's history."""
    seatings = _seatings(player, pool, steps)
    entries = {each.entry: each for each in seatings}.values()
    tally = Tally(*(sum(map(attrgetter(name), entries)) for name in Tally._fields))
    scores = {each.game: each.score for each in seatings if each.score is not None}
    average = fmean(scores.values()) if scores else None
    high = sides_of(player, [max(scores, key=scores.__getitem__)])[0] if scores else None
    best = _best_wins(player, pool, [each for each in seatings if each.won])
    shown = [win.side for win in best] + ([high] if high else [])
    return Career(tally, average, high, best, names_for(shown))


def _seatings(player: Player, pool: Pool, steps: Sequence[Step]) -> list[_Seating]:
    """The latest first. Where the steps name every section, no tournament has to be read."""
    sections: Iterable[int | None] = (step.section for step in steps)
    if traits_of(pool).period is Period.MONTH:
        sections = (
            rated_entries(player, pool).order_by(SECTION_DAY).values_list("section", flat=True)
        )
    order = {section: index for index, section in enumerate(sections)}
    seats = enumerate(SEATS, 1)
    score = Case(*(When(**{seat: F("section__entries")}, then=f"score{n}") for n, seat in seats))
    entry = [f"section__entries__{name}" for name in ("id", *Tally._fields)]
    rows = Game.objects.filter(seating(player), status=Status.PLAYED)
    seatings = map(_Seating._make, rows.values_list("pk", "section", score, *entry))
    counting = [each for each in seatings if each.section in order]
    return sorted(counting, key=lambda each: (order[each.section], each.game), reverse=True)


def _best_wins(player: Player, pool: Pool, seatings: Sequence[_Seating]) -> list[Win]:
    """Among these games, the wins against the highest ratings, one for each opponent.

    It reads games only until it has enough.
    """
    unread = defaultdict(list)
    for each in seatings:
        unread[each.section].append(each.game)
    ratings_met = [each for each in _ratings_before(player, pool) if each[0] and each[1] in unread]
    wins: dict[tuple[int, int], PlayerGame] = {}
    best: dict[int, Win] = {}
    for met in chunks(sorted(ratings_met, reverse=True), 8 * BEST_WINS):
        games = [game for _rating, section, _other in met for game in unread.pop(section, [])]
        for side in sides_of(player, games):
            for opponent in side.opponents if side.points == 1 else ():
                wins.setdefault((side.section_id, opponent), side)
        for rating, section, other in met:
            if (section, other) in wins:
                best.setdefault(other, Win(wins[section, other], other, rating))
        if len(best) >= BEST_WINS:
            break
    return list(best.values())[:BEST_WINS]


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

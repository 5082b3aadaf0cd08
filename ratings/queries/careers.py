"""A player's rated games as they see them, and what those add up to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from federation.database import chunks
from federation.models import Player, Pool
from ratings.engine.protocol import Period
from ratings.models import HistoryRow, traits_of
from tournaments.formats import records
from tournaments.formats.records import POINT, GameRecord, Status
from tournaments.models import Entry, Game, Section, prefetch_match_names
from tournaments.storage import SEATS, read_games

BEST_WINS = 5


class PlayerGame(NamedTuple):
    """One player's side of a played game. The game's seats are players' ids."""

    section_id: int
    game: GameRecord
    seat: int

    @property
    def points(self) -> Fraction:
        return Fraction(self.game.points[self.seat], POINT)

    @property
    def opponents(self) -> list[int]:
        return [player for seat, player in enumerate(self.game.seats) if seat != self.seat]

    def against(self, opponent: int) -> "PlayerGame":
        """The game as if only these two had sat at a larger table."""
        if len(self.game.seats) == 2:
            return self
        both = self.seat, self.game.seats.index(opponent)
        return PlayerGame(self.section_id, self.game.reseated(both), 0)

    @property
    def player(self) -> int:
        return self.game.seats[self.seat]

    @property
    def scores(self) -> list[int]:
        """The game's scores, the player's own first."""
        scores = list(self.game.scores)
        return [scores.pop(self.seat), *scores] if scores else []


def rated_entries(player: Player, pool: Pool) -> QuerySet[Entry]:
    return player.entries.order_by().filter(
        section__revision__tournament__current=F("section__revision"),
        section__revision__tournament__withdrawn=False,
        section__revision__tournament__pool=pool,
    )


def _game_rows(entries: Sequence[Sequence[Any]], with_unrated: bool) -> QuerySet[Game]:
    """The played games of some entries, each given as its id and its section's, and perhaps more.

    Without the sections, SQLite would read every game.
    """
    seated = Q.create([(f"{seat}__in", [each[0] for each in entries]) for seat in SEATS], Q.OR)
    sections = [each[1] for each in entries]
    statuses = [Status.PLAYED, Status.UNRATED] if with_unrated else [Status.PLAYED]
    return Game.objects.filter(seated, section__in=sections, status__in=statuses)


def games_of(player: Player, pool: Pool, *, with_unrated: bool = False) -> list[PlayerGame]:
    """A player's rated games in a pool, or all that they played, the latest first."""
    entries = rated_entries(player, pool).values_list(
        "pk", "section", "section__date", "section__revision__date", "section__revision__time"
    )
    moments = {of: (own or day, str(time or ""), of) for _pk, of, own, day, time in entries}
    sides = []
    for some in chunks(entries):
        for section, game in read_games(_game_rows(some, with_unrated)):
            sides.append(PlayerGame(section, game, game.seats.index(player.pk)))
    return sorted(sides, key=lambda side: moments[side.section_id])[::-1]


def tally(sides: Iterable[PlayerGame]) -> records.Tally:
    return records.tally([side.game.points[side.seat] for side in sides])


@dataclass
class Career:
    tally: records.Tally
    average_score: float | None
    high_score: PlayerGame | None
    best_wins: list[tuple[PlayerGame, int, float]]
    """Each with the opponent, and their rating before that event."""
    named: dict[str, Any]


def career(player: Player, pool: Pool) -> Career:
    sides = games_of(player, pool)
    scored = [side for side in sides if side.game.scores]
    high = max(scored, key=lambda side: side.game.scores[side.seat], default=None)
    wins = {}
    for side in sides:
        if side.game.points[side.seat] == POINT:
            for opponent in side.opponents:
                wins[side.section_id, opponent] = side
    best = [
        (wins[section, other], other, rating) for rating, section, other in _ratings_met(pool, wins)
    ]
    shown = [side for side, _opponent, _rating in best] + ([high] if high else [])
    average = fmean(side.game.scores[side.seat] for side in scored) if scored else None
    return Career(tally(sides), average, high, best, names_for(shown))


def _ratings_met(
    pool: Pool, wins: dict[tuple[int, int], PlayerGame]
) -> list[tuple[float, int, int]]:
    """The highest ratings that beaten opponents brought to a section, one for each opponent."""
    best: dict[int, tuple[float, int, int]] = {}
    for ids in chunks({section for section, _opponent in wins}):
        for rating, section, other in _ratings_before(pool, ids):
            if rating and (section, other) in wins and rating > best.get(other, (0,))[0]:
                best[other] = rating, section, other
    return sorted(best.values(), reverse=True)[:BEST_WINS]


def _ratings_before(pool: Pool, sections: list[int]) -> Iterable[tuple[float | None, int, int]]:
    """The rating that each player brought to these sections, with the section and the player."""
    if traits_of(pool).period is Period.SECTION:
        rows = HistoryRow.objects.filter(section__in=sections)
        return rows.values_list("before", "section", "player")
    # A month's row has only the player's last section in it.
    months = HistoryRow.objects.filter(pool=pool, player=OuterRef("player"), section__isnull=False)
    own = months.filter(day__gte=OuterRef("played")).order_by("day").values("before")[:1]
    entries = Entry.objects.filter(section__in=sections, lost__gt=0).order_by()
    dated = entries.annotate(played=Coalesce("section__date", "section__revision__date"))
    return dated.values_list(Subquery(own), "section", "player")


def names_for(sides: Sequence[PlayerGame]) -> dict[str, Any]:
    """The players and sections that a template needs to show these."""
    sections = Section.objects.select_related("revision").in_bulk(
        {side.section_id for side in sides}
    )
    prefetch_match_names(section.revision for section in sections.values())
    players = Player.objects.in_bulk({player for side in sides for player in side.game.seats})
    return {"players": players, "sections": sections}

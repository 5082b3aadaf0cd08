"""A pool's matches and single games, the latest first, each with what it did to its players."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from django.db.models import F, QuerySet

from federation.models import Player, Pool
from ratings.engine.protocol import Period
from ratings.models import HistoryRow, traits_of
from tournaments.formats.records import POINT, GameRecord, Status
from tournaments.models import Game, Section, Tournament
from tournaments.storage import read_games


@dataclass
class MatchSide:
    player: Player
    points: Fraction = Fraction(0)
    score: int | None = None
    abandoned: bool = False
    """These two only in a match of one game."""
    is_winner: bool = False
    changes: list[tuple[int, HistoryRow]] = field(default_factory=list)
    """Each with its section's position. None until it is rated, or if a month is rated at once."""


@dataclass
class MatchLine:
    tournament_id: int
    name: str
    date: dt.date
    time: dt.time | None
    games: list[GameRecord] = field(default_factory=list)
    sides: list[MatchSide] = field(default_factory=list)

    @property
    def is_unrated(self) -> bool:
        return all(game.status is not Status.PLAYED for game in self.games)

    @property
    def is_forfeit(self) -> bool:
        return all(game.status is Status.FORFEIT for game in self.games)


def rated_matches(pool: Pool | None = None, until: dt.date | None = None) -> QuerySet[Tournament]:
    """The matches that count, the latest first. Their index alone counts and pages them."""
    matches = Tournament.objects.filter(match_date__isnull=False, withdrawn=False)
    if pool:
        matches = matches.filter(pool=pool)
    if until:
        matches = matches.filter(match_date__lte=until)
    return matches.order_by("-match_date", F("match_time").desc(nulls_last=True), "-place")


def match_lines(pool: Pool, tournament_ids: Sequence[int]) -> list[MatchLine]:
    """A line for each of these approved matches, in the same order."""
    lines: dict[int, MatchLine] = {}
    line_of, positions = {}, {}
    current = Tournament.objects.filter(pk__in=tournament_ids).values("current")
    for section, position, pk, name, date, time in Section.objects.filter(
        revision__in=current
    ).values_list(
        "pk",
        "position",
        "revision__tournament",
        "revision__name",
        "revision__date",
        "revision__time",
    ):
        line_of[section] = lines.setdefault(pk, MatchLine(pk, name, date, time))
        positions[section] = position
    seated: set[int] = set()
    for section, game in read_games(Game.objects.filter(section__in=line_of)):
        line_of[section].games.append(game)
        seated.update(game.seats)
    players = Player.objects.in_bulk(seated)
    changes = defaultdict(list)
    if traits_of(pool).period is Period.SECTION:
        for row in HistoryRow.objects.filter(section__in=line_of).defer("state"):
            assert row.section_id
            pk = line_of[row.section_id].tournament_id
            changes[pk, row.player_id].append((positions[row.section_id], row))
    for pk, line in lines.items():
        line.sides = _sides(line.games, players)
        for side in line.sides:
            side.changes = changes[pk, side.player.pk]
    return [lines[pk] for pk in tournament_ids]


def _sides(games: Sequence[GameRecord], players: dict[int, Player]) -> list[MatchSide]:
    sides: dict[int, MatchSide] = {}
    for game in games:
        for seat, (pk, share) in enumerate(zip(game.seats, game.points, strict=True)):
            side = sides.setdefault(pk, MatchSide(players[pk]))
            side.points += Fraction(share, POINT)
            if len(games) == 1:
                side.score = game.scores[seat] if game.scores else None
                side.abandoned = seat + 1 in game.abandoned
    best = max((side.points for side in sides.values()), default=0)
    is_decided = any(side.points < best for side in sides.values())
    for side in sides.values():
        side.is_winner = is_decided and side.points == best
    return list(sides.values())

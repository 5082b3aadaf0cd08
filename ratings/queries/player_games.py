"""A player's games as they see them. There can be thousands, so the database orders them."""

import datetime as dt
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce

from federation.database import chunks
from federation.models import Player, Pool
from federation.templatetags.figures import figure
from tournaments.approval.rated_entries import IS_RATED
from tournaments.formats import records
from tournaments.formats.records import POINT, GameRecord, Status
from tournaments.models import Entry, Game, Section
from tournaments.storage import SEATS, read_games

SECTION_DAY = Coalesce("section__date", "section__revision__date")
"""Of an entry or a game: its section's last day."""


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

    @property
    def scores_text(self) -> str:
        return ":".join(map(figure, self.scores))


def _counting_in(pool: Pool) -> Q:
    """Of an entry or a game: that its section counts in a pool."""
    return IS_RATED & Q(section__revision__tournament__pool=pool)


def seating(player: Player) -> Q:
    """Of a game: that a player sat in it. `section__entries` is then their entry."""
    seated = Q.create([(seat, F("section__entries")) for seat in SEATS], Q.OR)
    return Q(seated, section__entries__player=player)


def rated_entries(player: Player, pool: Pool) -> QuerySet[Entry]:
    return player.entries.order_by().filter(_counting_in(pool))


def games_of(
    player: Player, pool: Pool, *, with_unrated: bool = False, until: dt.date | None = None
) -> QuerySet[Game]:
    """A player's rated games in a pool, or all that they played, the latest first."""
    statuses = [Status.PLAYED, Status.UNRATED] if with_unrated else [Status.PLAYED]
    games = Game.objects.filter(seating(player), _counting_in(pool), status__in=statuses).alias(
        day=SECTION_DAY
    )
    if until:
        games = games.filter(day__lte=until)
    time = F("section__revision__time").desc(nulls_last=True)
    place = "-section__revision__tournament__place"
    return games.order_by("-day", time, place, "-section_id", "-position")


def games_between(player: Player, other: Player, pool: Pool) -> list[PlayerGame]:
    """The first player's sides of the rated games that the two were in, the latest first."""
    theirs = set(other.entries.order_by().values_list("section", flat=True))
    games = games_of(player, pool).values_list("pk", "section")
    sides = sides_of(player, [pk for pk, section in games if section in theirs])
    return [side for side in sides if other.pk in side.game.seats]


def sides_of(player: Player, game_ids: Sequence[int]) -> list[PlayerGame]:
    """A player's sides of these games, in the same order."""
    sides = {}
    for ids in chunks(game_ids):
        games = Game.objects.filter(pk__in=ids)
        in_order_read = games.order_by("section_id", "position").values_list("pk", flat=True)
        for pk, (section, game) in zip(in_order_read, read_games(games), strict=True):
            sides[pk] = PlayerGame(section, game, game.seats.index(player.pk))
    return [sides[pk] for pk in game_ids]


def tally(sides: Iterable[PlayerGame]) -> records.Tally:
    return records.tally([side.game.points[side.seat] for side in sides])


def names_for(sides: Sequence[PlayerGame]) -> dict[str, Any]:
    """The players and sections that a template needs to show these."""
    sections = Section.objects.select_related("revision").in_bulk(
        {side.section_id for side in sides}
    )
    players = Player.objects.in_bulk({player for side in sides for player in side.game.seats})
    return {"players": players, "sections": sections}

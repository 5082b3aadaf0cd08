"""The stored ratings. Only a run writes them, and they can always be thrown away and replayed."""

import datetime as dt
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils.formats import date_format
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from federation.models import Player, Pool
from ratings.engine.arithmetic import change_between
from ratings.engine.protocol import Period
from ratings.models.inputs import SetRating, traits_of
from tournaments.models import Section


class StateField(models.JSONField):
    """JSON that SQLite does not check, since that would double the time to store a history."""

    def db_check(self, connection: object) -> None:
        return None


class HistoryQuerySet(models.QuerySet["HistoryRow"]):
    def standing(self) -> Self:
        """Without those whose games or set rating are gone, which the next run deletes."""
        own = {name: OuterRef(name) for name in ("pool", "player", "day")}
        return self.filter(Q(section__isnull=False) | Exists(SetRating.objects.filter(**own)))


class HistoryRow(models.Model):
    """What one step or set rating did to one player: a stored `ReplayRow`."""

    # A pool is never deleted, and PostgreSQL would check for it once for every row of a run.
    pool = models.ForeignKey(
        Pool, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    # The database checks for a player once, with their live rating.
    player = models.ForeignKey(
        Player, models.PROTECT, related_name="history", db_index=False, db_constraint=False
    )
    day = models.DateField()
    order = models.PositiveIntegerField()
    """Within the day, so that a late tournament renumbers only its own."""
    section = models.ForeignKey(Section, models.DO_NOTHING, null=True, related_name="history")
    before = models.FloatField(null=True)
    after = models.FloatField(null=True)
    played = models.DateField(null=True)
    games = models.PositiveIntegerField()
    state = StateField()
    """The system's own, and exact. The floats are for sorting and showing."""

    objects = HistoryQuerySet.as_manager()

    class Meta:
        # Not as `fields`, which SQLite would build into the table: see `indexed_afterwards`.
        constraints = [
            models.UniqueConstraint("player", "pool", "day", "order", name="one_history_row_a_step")
        ]
        indexes = [models.Index(fields=["pool", "day", "order"], name="history_in_order")]

    @property
    def when(self) -> dt.date:
        return self.played if self.section_id and self.played else self.day

    @property
    def month(self) -> dt.date | None:
        """Its month's first day, if that was rated at once. `section` is then only the last."""
        is_month = self.section_id and traits_of(self.pool).period is Period.MONTH
        return self.day.replace(day=1) if is_month else None

    @property
    def title(self) -> str:
        """What the change is credited to: a month, an event or a set rating."""
        if self.month:
            return capfirst(date_format(self.month, "YEAR_MONTH_FORMAT"))
        return str(self.section.revision) if self.section else _("Rating set")

    @property
    def change(self) -> float | None:
        return change_between(self.before, self.after)


class LiveRating(models.Model):
    """Where a rated player's history in a pool ends."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="live_ratings", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="live_ratings")
    day = models.DateField()
    before = models.FloatField(null=True)
    rating = models.FloatField()
    played = models.DateField(null=True)
    games = models.PositiveIntegerField()
    state = StateField()
    recent_from = models.DateField(null=True)
    """The last day from which on they have the pool's `recent_games`, or `date.min` for too few.

    So the list needs no run as days pass. None until a run has counted them."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pool", "player"], name="one_live_rating")]
        # With all that decides who is listed, so that ranking reads the index alone.
        indexes = [
            models.Index(
                fields=["pool", "-rating", "player", "games", "played", "day", "recent_from"]
            )
        ]


class CountedYear(models.Model):
    """A pool's activity and records in a past year, and in those since the one stored before it.

    The worker stores it, and a run that goes back to that year or an earlier one deletes it.
    """

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="counted_years", db_index=False)
    year = models.PositiveSmallIntegerField()
    figures = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pool", "year"], name="year_counted_once")]

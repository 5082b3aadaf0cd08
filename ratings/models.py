"""A pool's rules and set ratings, and the ratings that follow from them and from its results."""

import datetime as dt
from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.functions import Rank
from django.utils.translation import gettext_lazy as _

from federation.models import Change, Player, Pool
from ratings.engine.systems import make_system
from tournaments.models import Batch, Section


class Rules(models.Model):
    """A pool's settings from a day on. Every pool has a row from `date.min`."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="rules")
    since = models.DateField()
    settings = models.JSONField()

    class Meta:
        ordering = ["since"]
        constraints = [models.UniqueConstraint(fields=["pool", "since"], name="one_rules_a_day")]

    @property
    def is_first(self) -> bool:
        return self.since == dt.date.min


def pool_decimals(pool: Pool) -> int:
    """The most decimals that a rating in the pool can have, under any of its rules."""
    return max(make_system(pool.system, rules.settings).decimals for rules in pool.rules.all())


class SetRating(models.Model):
    pool = models.ForeignKey(Pool, models.PROTECT, related_name="set_ratings")
    player = models.ForeignKey(Player, models.PROTECT, related_name="set_ratings")
    day = models.DateField()
    rating = models.DecimalField(max_digits=9, decimal_places=4)
    games = models.PositiveIntegerField(null=True)
    reason = models.TextField()
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="set_ratings")

    class Meta:
        ordering = ["day", "id"]
        constraints = [
            models.UniqueConstraint(fields=["pool", "player", "day"], name="one_set_rating_a_day"),
            models.CheckConstraint(condition=Q(rating__gt=0), name="set_rating_is_positive"),
        ]


class HistoryRow(models.Model):
    """What one step or set rating did to one player. Only a run writes these."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="+", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="history", db_index=False)
    day = models.DateField()
    order = models.PositiveIntegerField()
    """Within the day, so that a late tournament renumbers only its own."""
    section = models.ForeignKey(Section, models.DO_NOTHING, null=True, related_name="history")
    """None for a set rating."""
    before = models.FloatField(null=True)
    after = models.FloatField()
    games = models.PositiveIntegerField()
    state = models.JSONField()
    """The system's own, and exact. The floats are for sorting and showing."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["player", "pool", "day", "order"], name="one_history_row_a_step"
            )
        ]
        indexes = [models.Index(fields=["pool", "day"])]

    @property
    def change(self) -> float | None:
        return None if self.before is None else self.after - self.before


class LiveRating(models.Model):
    """Where a player's history in a pool ends."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="live_ratings", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="live_ratings")
    rating = models.FloatField()
    games = models.PositiveIntegerField()
    last_played = models.DateField(null=True)
    last_change = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pool", "player"], name="one_live_rating")]
        indexes = [models.Index(fields=["pool", "-rating"])]


def ranked(pool: Pool) -> "models.QuerySet[Any]":
    """A pool's live list. Equal ratings share a rank."""
    rank = models.Window(Rank(), order_by="-rating")
    ratings = pool.live_ratings.annotate(rank=rank).select_related("player__club")
    return ratings.order_by("-rating", "player__key", "player")


class Run(models.Model):
    """One recalculation, which takes a pool's ratings from one version of its inputs to another."""

    class State(models.TextChoices):
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="runs")
    from_version = models.PositiveIntegerField()
    to_version = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    percent = models.PositiveSmallIntegerField(default=0)
    started_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)
    players_moved = models.PositiveIntegerField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]

    @property
    def causes(self) -> models.QuerySet[Change]:
        return Change.objects.filter(
            pool=self.pool_id, version__gt=self.from_version, version__lte=self.to_version
        )

    @property
    def further_causes(self) -> int:
        return self.to_version - self.from_version - 1

    @property
    def seconds(self) -> float | None:
        return (self.finished_at - self.started_at).total_seconds() if self.finished_at else None

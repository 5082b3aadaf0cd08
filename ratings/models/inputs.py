"""What ratings follow from besides results: rules, set ratings, and who is the same person."""

import datetime as dt
from typing import Self

from django.db import models
from django.db.models import Q

from federation.models import Player, Pool, User
from federation.stock_texts import ReasonField
from ratings.engine.protocol import Traits
from ratings.engine.systems import SYSTEMS, make_system
from tournaments.models import Batch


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


def traits_of(pool: Pool) -> Traits:
    return SYSTEMS[pool.system].traits


def pool_decimals(pool: Pool, most: int = 2) -> int:
    """The decimals that a rating in the pool can have under any of its rules."""
    versions = (make_system(pool.system, rules.settings) for rules in pool.rules.all())
    return min(most, max(system.decimals for system in versions))


def established_games(pool: Pool) -> int:
    """The game count from which none of the pool's rules treats a player as a novice."""
    traits = traits_of(pool)
    if not traits.established_setting:
        return traits.established_games
    versions = (make_system(pool.system, rules.settings) for rules in pool.rules.all())
    return max(int(getattr(system, traits.established_setting)) for system in versions)


class SetRatingQuerySet(models.QuerySet["SetRating"]):
    def counting(self) -> Self:
        """The set ratings that count: those of merged records do not.

        A merged record keeps those of a day on which the other player had one too.
        """
        return self.filter(player__merged_into=None)


class SetRating(models.Model):
    pool = models.ForeignKey(Pool, models.PROTECT, related_name="set_ratings")
    player = models.ForeignKey(Player, models.PROTECT, related_name="set_ratings")
    entered_as = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="merged_set_ratings"
    )
    """Set by a merge, so that it can be undone."""
    day = models.DateField()
    rating = models.DecimalField(max_digits=9, decimal_places=4)
    games = models.PositiveIntegerField(null=True)
    deviation = models.FloatField(null=True)
    reason = ReasonField()
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="set_ratings")

    objects = SetRatingQuerySet.as_manager()

    class Meta:
        ordering = ["day", "id"]
        constraints = [
            models.UniqueConstraint(fields=["pool", "player", "day"], name="one_set_rating_a_day"),
            models.CheckConstraint(condition=Q(rating__gt=0), name="set_rating_is_positive"),
        ]


class Merge(models.Model):
    """A merge that stands, with what is needed to undo it. It goes when it is undone."""

    source = models.OneToOneField(Player, models.CASCADE, related_name="merge")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    junior_years = models.JSONField(null=True)
    """Once the record is erased: the years in which its own entries were a junior's."""

    class Meta:
        ordering = ["-id"]


class Distinction(models.Model):
    """An officer's word that two similar names are two people. The lower id comes first."""

    one = models.ForeignKey(Player, models.CASCADE, related_name="+")
    other = models.ForeignKey(Player, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["one", "other"], name="distinct_once")]

"""Titles that officers define, and their awards to players."""

import datetime as dt
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from federation.models.players import Player
from federation.models.pools import Pool
from federation.names.folding import fold

LONGEST_SHORT_FORM = 8


class Title(models.Model):
    short = models.CharField(_("Short form"), max_length=LONGEST_SHORT_FORM, unique=True)
    name = models.CharField(_("Full name"), max_length=60)
    precedence = models.PositiveSmallIntegerField(_("Precedence"))
    """1 is the highest."""
    pool = models.ForeignKey(
        Pool, models.PROTECT, null=True, blank=True, related_name="titles", verbose_name=_("Pool")
    )
    rating = models.PositiveIntegerField(_("Rating that it takes"), null=True, blank=True)
    """Only where the pool has no threshold of the title's name."""

    class Meta:
        ordering = ["precedence"]

    def __str__(self) -> str:
        return self.short

    def get_absolute_url(self) -> str:
        return reverse("edit_title", args=[self.pk])

    def is_called(self, name: str) -> bool:
        return fold(name) in (fold(self.short), fold(self.name))

    @property
    def pools_threshold(self) -> int | None:
        """The rating that its pool's settings give for its name."""
        thresholds = self.pool.thresholds if self.pool else []
        return next((level for name, level in thresholds if self.is_called(name)), None)

    @property
    def threshold(self) -> int | None:
        """The rating that it takes."""
        return self.pools_threshold or self.rating


class AwardQuerySet(models.QuerySet["Award"]):
    def held_on(self, day: dt.date) -> Self:
        """Those made by that day, the highest first."""
        return self.filter(day__lte=day).order_by("title__precedence", "day")


class Award(models.Model):
    """That a player holds a title from a day on. After a merge, they can have it twice."""

    title = models.ForeignKey(
        Title,
        models.PROTECT,
        related_name="awards",
        verbose_name=pgettext_lazy("of a player", "Title"),
    )
    player = models.ForeignKey(Player, models.PROTECT, related_name="awards")
    day = models.DateField()
    entered_as = models.ForeignKey(Player, models.PROTECT, null=True, related_name="merged_awards")
    """The merged record that it came from, so that the merge can be undone."""

    objects = AwardQuerySet.as_manager()

    class Meta:
        ordering = ["title__precedence", "day"]

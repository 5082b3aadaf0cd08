"""Who is a member of the federation, and when."""

import datetime as dt
from typing import Self

from django.db import models
from django.db.models import F, Min, Q
from django.db.models.functions import Coalesce
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from federation.models.players import Player


class MembershipQuerySet(models.QuerySet["Membership"]):
    def on(self, day: dt.date) -> Self:
        """The periods that include this day."""
        return self.exclude(first_day__gt=day).exclude(last_day__lt=day)

    def in_order(self) -> Self:
        return self.order_by(F("first_day").asc(nulls_first=True), "last_day", "pk")

    def first_recorded_day(self) -> dt.date | None:
        """The first day on which anyone is a member. Of earlier days the periods say nothing."""
        first: dt.date | None = self.aggregate(day=Min(Coalesce("first_day", dt.date.min)))["day"]
        return first


class Membership(models.Model):
    """A period in which a player is a member. A federation that has none does not use them."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")
    entered_as = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="merged_memberships"
    )
    """The merged record that it came from, so that the merge can be undone."""
    first_day = models.DateField(_("Member from"), null=True, blank=True)
    last_day = models.DateField(_("Member until"), null=True, blank=True)
    """Both days are included, and an empty one leaves that end open."""

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(first_day__lte=F("last_day")), name="member_from_before_until"
            )
        ]

    def __str__(self) -> str:
        return " – ".join(date_format(day) if day else "…" for day in self.days)

    @property
    def days(self) -> tuple[dt.date | None, dt.date | None]:
        return self.first_day, self.last_day

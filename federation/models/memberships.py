"""Who is a member of the federation, and when."""

import datetime as dt
from typing import Self

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from federation.models.players import Player


class MembershipQuerySet(models.QuerySet["Membership"]):
    def on(self, day: dt.date) -> Self:
        """The periods that include this day."""
        return self.exclude(first_day__gt=day).exclude(last_day__lt=day)


class Membership(models.Model):
    """A period in which a player is a member. A federation that has none does not use them."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")
    entered_as = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    """The merged record that it came from, so that the merge can be undone."""
    first_day = models.DateField(_("member from"), null=True, blank=True)
    last_day = models.DateField(_("member until"), null=True, blank=True)
    """Both days are included, and an empty one leaves that end open."""

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(first_day__lte=F("last_day")), name="member_from_before_until"
            )
        ]

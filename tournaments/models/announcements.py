"""Announcements: what the calendar says of a tournament, before and after it has results."""

import datetime as dt
import uuid
from typing import Self

from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from federation.models import Pool
from federation.names.folding import LONGEST_NAME
from tournaments.models.tournaments import Revision, Tournament

LONGEST_LINK = 500


def _has_results() -> Exists:
    sent = [Revision.State.SUBMITTED, Revision.State.APPROVED]
    return Exists(Revision.objects.filter(tournament=OuterRef("tournament"), state__in=sent))


def _has_draft() -> Exists:
    unsent = [Revision.State.DRAFT, Revision.State.RETURNED]
    return Exists(Revision.objects.filter(tournament=OuterRef("tournament"), state__in=unsent))


class AnnouncementQuerySet(models.QuerySet["Announcement"]):
    def with_state(self) -> Self:
        """With all that `Announcement.state` and a line of the calendar need."""
        related = self.select_related("tournament__pool", "tournament__director")
        return related.annotate(has_results=_has_results(), has_draft=_has_draft())

    def awaited(self) -> Self:
        """Those whose results have yet to be submitted."""
        return self.filter(~_has_results(), cancelled=False)

    def empty(self) -> Self:
        """Those that results can fill: not cancelled, and without even a draft."""
        return self.awaited().filter(~_has_draft())

    def overdue(self, today: dt.date) -> Self:
        late = Q(pk=None)
        for pool in Pool.objects.all():
            late |= Q(
                tournament__pool=pool, last_day__lt=today - dt.timedelta(pool.results_due_days)
            )
        return self.awaited().filter(late)

    def during(self, first: dt.date, last: dt.date) -> Self:
        return self.filter(first_day__lte=last, last_day__gte=first)


class Announcement(models.Model):
    """A tournament in the calendar. Its `Tournament` has the pool and the director, and exists
    with no revision until results fill it.
    """

    class State(models.TextChoices):
        ANNOUNCED = "announced", _("Announced")
        CANCELLED = "cancelled", _("Cancelled")
        RECEIVED = "received", _("Results received")
        RATED = "rated", _("Rated")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    tournament = models.OneToOneField(
        Tournament, models.PROTECT, primary_key=True, related_name="announcement"
    )
    name = models.CharField(max_length=LONGEST_NAME)
    first_day = models.DateField()
    last_day = models.DateField(db_index=True)
    place = models.CharField(max_length=LONGEST_NAME, blank=True)
    link = models.CharField(max_length=LONGEST_LINK, blank=True)
    cancelled = models.BooleanField(default=False)
    uid = models.UUIDField(default=uuid.uuid4, unique=True)
    """What calendar programs know it by, wherever the site moves."""
    sequence = models.PositiveIntegerField(default=0)
    """Raised by every edit."""
    changed_at = models.DateTimeField(auto_now=True)
    reminded_at = models.DateTimeField(null=True)
    """When its director was told that the results are overdue."""
    reminder_failed_at = models.DateTimeField(null=True)

    objects = AnnouncementQuerySet.as_manager()

    has_results: bool
    """Whether they are submitted or approved. Set by `with_state`, as is the next."""
    has_draft: bool

    class Meta:
        ordering = ["first_day", "last_day", "tournament_id"]
        constraints = [
            models.CheckConstraint(
                condition=Q(first_day__lte=F("last_day")), name="announced_days_in_order"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.pk])

    @property
    def state(self) -> State:
        """What the public is told, which says nothing of a draft."""
        if self.tournament.current_id:
            return self.State.WITHDRAWN if self.tournament.withdrawn else self.State.RATED
        if self.cancelled:
            return self.State.CANCELLED
        return self.State.RECEIVED if self.has_results else self.State.ANNOUNCED


class FormerAddress(models.Model):
    """The id that an announcement had before it was joined to results. That address leads on."""

    id = models.BigIntegerField(primary_key=True)
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="former_addresses")

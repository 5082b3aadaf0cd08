"""Series of tournaments, with their classes, their events, and what freezing keeps of a table."""

from typing import Self

from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from federation.models import Category, Player
from federation.names.folding import LONGEST_NAME
from tournaments.models import Tournament


class SeriesQuerySet(models.QuerySet["Series"]):
    def public(self) -> Self:
        """Until it has an event, a series is being set up, and only officers see it."""
        return self.filter(Exists(SeriesEvent.objects.filter(series=OuterRef("pk"))))


class Series(models.Model):
    """The rules of a season table. The table is worked out from the results until it is frozen."""

    class TiedPlaces(models.TextChoices):
        RANK = "rank", _("Players tie in an event only if its standings give them the same rank.")
        POINTS = "points", _("Players tie in an event if they have the same game points.")

    class TieRule(models.TextChoices):
        SHARED = "shared", _("Equal totals share a rank.")
        COUNTBACK = (
            "countback",
            _("Equal totals go by the best result, then the next best, dropped ones included."),
        )
        PLACES = "places", _("Equal totals go by most first places, then second places, and so on.")
        LATEST = "latest", _("Equal totals go by the latest event, then the one before it.")

    class Members(models.TextChoices):
        ANYONE = "", _("Members and others")
        AT_EVENT = "event", _("Only those count who were members on the event's last day.")
        AT_END = "end", _("Only members count: today's, and in the end those of the last day.")

    class Places(models.TextChoices):
        OVERALL = "overall", _("Points go by the place among all who played.")
        ELIGIBLE = "eligible", _("Points go by the place among those who count.")

    name = models.CharField(_("Name"), max_length=LONGEST_NAME)
    first_day = models.DateField(_("First day"))
    last_day = models.DateField(_("Last day"))
    tied_places = models.CharField(
        _("Tied places"), max_length=10, choices=TiedPlaces, default=TiedPlaces.RANK
    )
    tie_rule = models.CharField(
        _("Equal totals"), max_length=10, choices=TieRule, default=TieRule.SHARED
    )
    qualifying = models.PositiveSmallIntegerField(_("How many qualify"), null=True, blank=True)
    category = models.ForeignKey(
        Category,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="series",
        verbose_name=_("Only this category"),
    )
    members = models.CharField(
        _("Who counts"), max_length=10, choices=Members, blank=True, default=Members.ANYONE
    )
    places = models.CharField(
        _("If not everyone counts"), max_length=10, choices=Places, default=Places.OVERALL
    )
    frozen_at = models.DateTimeField(null=True)
    version = models.PositiveIntegerField(default=0)
    """Raised by every edit, so that a stale page overwrites nothing."""

    objects = SeriesQuerySet.as_manager()

    class Meta:
        ordering = ["-last_day", "name", "id"]
        constraints = [
            models.CheckConstraint(
                condition=Q(first_day__lte=F("last_day")), name="series_starts_before_it_ends"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("series", args=[self.pk])

    @property
    def is_limited(self) -> bool:
        return bool(self.category_id or self.members)


class SeriesClass(models.Model):
    """A kind of event in a series, such as qualifiers: what it gives, and how many count."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="classes")
    name = models.CharField(_("Name"), max_length=60)
    scale = models.JSONField(default=list)
    """The points for each place, as texts. Without any, the game points are given."""
    beyond = models.DecimalField(max_digits=8, decimal_places=2, default=0)
    """The points for each place after those."""
    best = models.PositiveSmallIntegerField(_("Best results that count"), null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class SeriesEvent(models.Model):
    """A column of a season table: a tournament, or an event that is entered as placings only."""

    class Divisions(models.TextChoices):
        UNDECIDED = "", _("Not decided yet")
        RUN_ON = "run_on", _("Places run on through the divisions")
        EACH = "each", _("Each division counts on its own")
        LEAGUE = "league", _("The table over all stages counts")
        ONE = "one", _("Only one section counts")

    class State(models.TextChoices):
        COUNTED = "counted", pgettext_lazy("of an event in a series", "Counted")
        AWAITED = "awaited", _("No results yet")
        CANCELLED = "cancelled", _("Cancelled")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        GONE = "gone", _("Taken back")
        UNDECIDED = "undecided", _("Not counted until an officer says how its sections count")
        NO_POINTS = "no_points", _("Not counted until its game points are entered")

    series = models.ForeignKey(Series, models.CASCADE, related_name="events")
    of_class = models.ForeignKey(
        SeriesClass, models.RESTRICT, related_name="events", verbose_name=_("Class")
    )
    tournament = models.ForeignKey(
        Tournament, models.SET_NULL, null=True, related_name="series_events"
    )
    """The event outlasts a tournament that is discarded or undone, so that the table says so."""
    is_placings = models.BooleanField(default=False)
    name = models.CharField(_("Name"), max_length=LONGEST_NAME)
    date = models.DateField(_("Date"))
    """A tournament's are copies, for when it is gone or the table is frozen."""
    divisions = models.CharField(max_length=10, choices=Divisions, blank=True)
    section = models.CharField(max_length=LONGEST_NAME, blank=True)
    """The name of the one that counts. A tournament can have an event for each."""
    frozen_state = models.CharField(max_length=10, choices=State, blank=True)
    frozen_divisions = models.CharField(max_length=10, choices=Divisions, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["series", "tournament", "section"], name="once_in_a_series"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Placing(models.Model):
    """A player's place in an event that has no games. A merge can give them two."""

    event = models.ForeignKey(SeriesEvent, models.CASCADE, related_name="placings")
    player = models.ForeignKey(Player, models.PROTECT, related_name="placings")
    entered_as = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="merged_placings"
    )
    """Set by a merge, so that it can be undone."""
    first = models.PositiveIntegerField()
    last = models.PositiveIntegerField()
    """The places that are shared. Without a tie the two are equal."""
    game_points = models.DecimalField(max_digits=8, decimal_places=2, null=True)

    class Meta:
        ordering = ["first", "id"]


class FrozenLine(models.Model):
    """A player's line in a frozen table. It has no name, which so follows erasures and merges."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="frozen_lines")
    player = models.ForeignKey(Player, models.PROTECT, related_name="frozen_lines")
    entered_as = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="merged_frozen_lines"
    )
    """Set by a merge, so that it can be undone."""
    rank = models.PositiveIntegerField()
    last_rank = models.PositiveIntegerField()
    results = models.JSONField()
    """For each: its event's id, its two places, its points as a fraction, and whether it counts."""

    class Meta:
        ordering = ["rank", "id"]

"""Pools, and the log of changes, which is also their queue of rating work."""

import datetime as dt
from collections.abc import Iterable
from typing import Self

from django.core.validators import MinValueValidator
from django.db import models
from django.db.models import F, Min, OuterRef
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from federation.models.accounts import User
from federation.models.players import Player
from federation.stock_texts import ReasonField


class TieBreak(models.TextChoices):
    SPREAD = "spread", _("Spread")
    BUCHHOLZ = "buchholz", _("Buchholz")
    BUCHHOLZ_CUT_1 = "buchholz_cut_1", _("Buchholz Cut-1")
    SONNEBORN_BERGER = "sonneborn_berger", _("Sonneborn-Berger")
    HEAD_TO_HEAD = "head_to_head", _("Head-to-head")
    WINS = "wins", _("Number of wins")
    TOTAL_SCORE = "total_score", _("Total score")


def all_tie_breaks() -> list[str]:
    """Those of release 0.1.0. Its migration names this function."""
    return ["spread", "buchholz", "sonneborn_berger", "head_to_head"]


def usual_tie_breaks() -> list[str]:
    return ["spread", "buchholz_cut_1", "buchholz", "sonneborn_berger", "head_to_head", "wins"]


class PoolQuerySet(models.QuerySet["Pool"]):
    def owed(self) -> Self:
        return self.filter(version__gt=F("rated_version"))


class Pool(models.Model):
    """One set of ratings. What its system needs is copied here, so entry needs no engine."""

    class Order(models.TextChoices):
        LAST_DAY = "last_day", _("Last day")
        FIRST_DAY = "first_day", _("First day")

    class Names(models.TextChoices):
        PEOPLE = "people", _("People's names, however they are spelled")
        USERNAMES = "usernames", _("Usernames, which match exactly but for case")

    class Interval(models.IntegerChoices):
        MONTHLY = 1, _("Every month")
        QUARTERLY = 3, _("Every quarter")
        YEARLY = 12, _("Every year")

    name = models.CharField(_("name of the pool"), max_length=60)
    slug = models.SlugField(
        _("short name"), unique=True, help_text=_("For addresses and commands, such as “classic”.")
    )
    system = models.CharField(_("rating system"), max_length=20)
    needs_scores = models.BooleanField()
    most_seats = models.PositiveSmallIntegerField()
    rates_abandoned = models.BooleanField()
    uses_age = models.BooleanField()
    counts_unplayed = models.BooleanField(default=False)
    order = models.CharField(
        _("order tournaments by"), max_length=10, choices=Order, default=Order.LAST_DAY
    )
    names = models.CharField(
        _("names in results are"), max_length=10, choices=Names, default=Names.PEOPLE
    )
    tie_breaks = models.JSONField(default=usual_tie_breaks)
    least_games = models.PositiveIntegerField(_("games needed to be listed"), default=0)
    idle_months = models.PositiveSmallIntegerField(
        _("months without a game before leaving the list"),
        null=True,
        blank=True,
        help_text=_("Leave empty to keep everyone listed."),
    )
    recent_games = models.PositiveSmallIntegerField(
        _("recent games needed to be listed"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
    )
    recent_months = models.PositiveSmallIntegerField(
        _("months in which a game is recent"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text=_("Fill in both for a rule such as “10 games in the last 24 months”."),
    )
    members_only = models.BooleanField(default=False)
    provisional_games = models.PositiveSmallIntegerField(
        _("games before a rating is no longer provisional"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text=_("Leave empty to mark no rating as provisional."),
    )
    thresholds = models.JSONField(default=list)
    """Pairs of a name and the rating that it takes."""
    age_groups = models.JSONField(default=list)
    """Each a name, the lowest age and the highest, as reached in the calendar year."""
    list_interval = models.PositiveSmallIntegerField(
        _("prepare an official list"), choices=Interval, null=True, blank=True
    )
    results_due_days = models.PositiveSmallIntegerField(
        _("days to send results in"),
        default=14,
        help_text=_("After an announced tournament's last day. Later than that, they are overdue."),
    )
    prepared_until = models.DateField(null=True)
    """The last cut-off for which that was done."""
    version = models.PositiveIntegerField(default=0)
    """Raised by every change."""
    rated_version = models.PositiveIntegerField(default=0)
    """The version that the stored ratings follow from."""

    objects = PoolQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("rating_list", args=[self.slug])

    @property
    def has_usernames(self) -> bool:
        return self.names == self.Names.USERNAMES

    def is_provisional(self, games: int) -> bool | None:
        """Whether a rating from this many games is provisional. None if the pool marks none."""
        return games < self.provisional_games if self.provisional_games else None

    @property
    def is_owed(self) -> bool:
        return self.version > self.rated_version

    def owed_since(self, also: Iterable[dt.date] = ()) -> dt.date:
        """The first day from which the stored ratings may be out of date."""
        owed = self.changes.filter(version__gt=self.rated_version, version__lte=self.version)
        first: dt.date = owed.aggregate(day=Min("earliest"))["day"] or dt.date.max
        return min([first, *also])


class ChangeQuerySet(models.QuerySet["Change"]):
    def reaching(self, cut_off: dt.date | OuterRef) -> Self:
        """Those that altered what an official list of that day rests on."""
        dated = self.alias(day=Coalesce("reaches", "earliest"))
        return dated.filter(day__lte=cut_off).exclude(what=Change.What.FULL)


class Change(models.Model):
    """Who changed what. Those with a version wrote to a pool's inputs, and are its owed work."""

    class What(models.TextChoices):
        APPROVAL = "approval", _("Tournament approved")
        CORRECTION = "correction", _("Tournament corrected")
        WITHDRAWAL = "withdrawal", _("Tournament withdrawn")
        REORDER = "reorder", _("Same-day tournaments reordered")
        SET_RATING = "set_rating", _("Rating set")
        UNSET_RATING = "unset_rating", _("Set rating removed")
        RULES = "rules", _("Rules changed")
        UNDO = "undo", _("Import undone")
        FULL = "full", _("Full recalculation")
        REPAIR = "repair", _("Stored copy of the games repaired")
        MERGE = "merge", _("Players merged")
        UNMERGE = "unmerge", _("Merge undone")
        MOVE = "move", _("Entry moved to another player")
        AGE = "age", _("Player's details corrected")
        LISTING = "listing", _("Who is listed changed")
        MEMBERSHIP = "membership", _("Membership changed")
        SUBMISSION = "submission", _("Tournament submitted")
        RETURN = "return", _("Tournament returned")
        STRIKE = "strike", _("Starting rating struck")
        UNSTRIKE = "unstrike", _("Starting rating put back")
        ENTRY_LIST = "entry_list", _("Entry list saved")
        ENTRY_LIST_GONE = "entry_list_gone", _("Entry list deleted")
        DISCARD = "discard", _("Draft discarded")
        ANNOUNCEMENT = "announcement", _("Announcement saved")
        CANCELLATION = "cancellation", _("Tournament cancelled")
        REMOVAL = "removal", _("Announcement removed")
        PUBLICATION = "publication", _("Official list published")
        IMPORT = "import", _("File imported")
        PLAYER = "player", _("Player saved")
        AWARD = "award", _("Title awarded")
        UNAWARD = "unaward", _("Title taken away")
        DELETION = "deletion", _("Player deleted")
        SERIES = "series", _("Series saved")
        ERASURE = "erasure", _("Player erased")
        SETTINGS = "settings", _("Settings saved")

    pool = models.ForeignKey(Pool, models.CASCADE, null=True, related_name="changes")
    version = models.PositiveIntegerField(null=True)
    what = models.CharField(max_length=20, choices=What)
    earliest = models.DateField(default=dt.date.max)
    """Ratings from before this day are not affected."""
    reaches = models.DateField(null=True)
    """Of an approval: official lists from before this day are not affected.

    It can be after `earliest`, since a revision's unaltered sections are rated again too.
    """
    tournament_id = models.BigIntegerField(null=True)
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    reason = ReasonField(blank=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    """None for the command line."""
    at = models.DateTimeField(auto_now_add=True)

    objects = ChangeQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["pool", "version"], name="one_per_version")]

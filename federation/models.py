"""The federation: its accounts, people and pools, and the log of changes to a pool."""

import datetime as dt
from collections.abc import Iterable
from typing import Any, Self
from zoneinfo import ZoneInfo

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.validators import RegexValidator
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from federation.names.folding import LONGEST_NAME, fold, id_key, name_key
from federation.names.spelling import search_texts, spelled


class Federation(models.Model):
    """The one row that set-up makes."""

    name = models.CharField(_("name of the federation"), max_length=LONGEST_NAME)
    language = models.CharField(
        _("language"),
        max_length=8,
        choices=settings.LANGUAGES,
        default="en",
        help_text=_("For readers whose browser asks for none of these."),
    )
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC")
    colour = models.CharField(
        _("colour"),
        max_length=7,
        default="#12506a",
        validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z")],
    )
    logo_stamp = models.CharField(max_length=12, blank=True)
    """Changes with the logo, and is empty without one."""
    contact = models.TextField(_("contact"), max_length=5000, blank=True)
    privacy = models.TextField(_("privacy"), max_length=50_000, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_federation")]

    @classmethod
    def current(cls) -> "Federation":
        """The stored row or, before set-up, an unsaved stand-in."""
        return cls.objects.first() or cls(id=1, name="Ratingdesk")

    @classmethod
    def today(cls) -> dt.date:
        """In the federation's time zone, which commands and workers do not have in force."""
        return cls.current().now().date()

    def now(self) -> dt.datetime:
        return dt.datetime.now(ZoneInfo(self.time_zone))


class Logo(models.Model):
    """Apart from the federation's row, which every request reads."""

    content = models.BinaryField()
    content_type = models.CharField(max_length=20)


class Role(models.IntegerChoices):
    """Each role may do all that those before it may."""

    DIRECTOR = 1, _("Director")
    OFFICER = 2, _("Officer")
    ADMIN = 3, _("Admin")


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    username = models.CharField(
        _("username"), max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    name = models.CharField(_("full name"), max_length=LONGEST_NAME, blank=True)
    email = models.EmailField(_("e-mail"), blank=True)
    role = models.PositiveSmallIntegerField(
        _("role"),
        choices=Role,
        default=Role.DIRECTOR,
        help_text=_(
            "Directors enter their own tournaments. Officers also approve any and keep the "
            "players. Admins also set rules and accounts."
        ),
    )
    trusted = models.BooleanField(
        _("trusted"), default=False, help_text=_("May approve their own tournaments.")
    )
    is_active = models.BooleanField(_("may sign in"), default=True)

    objects = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["username"]
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_in_any_case",
                violation_error_message=_("This username is taken."),
            )
        ]

    def __str__(self) -> str:
        return self.name or self.username

    @property
    def is_officer(self) -> bool:
        return self.role >= Role.OFFICER

    @property
    def is_admin(self) -> bool:
        return self.role >= Role.ADMIN


class Club(models.Model):
    name = models.CharField(_("Name"), max_length=LONGEST_NAME)
    key = models.TextField(unique=True, editable=False)

    class Meta:
        ordering = ["key"]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = fold(self.name)
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.pk])


class PlayerQuerySet(models.QuerySet["Player"]):
    def current(self) -> Self:
        """Without the records that were merged into another."""
        return self.filter(merged_into=None)

    def search(self, text: str) -> Self:
        """Those with this id, or with every word of the text in their name or in one alias."""
        named, aliases = Q(), Alias.objects.all()
        for word in fold(text).split()[:10] or [text]:
            named &= Q(key__contains=word)
            aliases = aliases.filter(key__contains=word)
        return self.current().filter(
            named | Q(pk__in=aliases.values("player")) | Q(public_id__iexact=id_key(text))
        )

    def called(self, name: str) -> Self:
        key = name_key(name)
        aliases = Alias.objects.filter(key=key).values("player")
        return self.current().filter(Q(key=key) | Q(pk__in=aliases), erased=False)


class SearchTextField(models.TextField):
    """Follows the row's name whenever that is saved, also in bulk."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        return next(search_texts(spelled([model_instance.name])))


class Player(models.Model):
    public_id = models.CharField(_("id"), max_length=40, unique=True)
    name = models.CharField(pgettext_lazy("of a person", "Name"), max_length=LONGEST_NAME)
    key = models.TextField(db_index=True, editable=False)
    search_text = SearchTextField(editable=False)
    club = models.ForeignKey(
        Club, models.SET_NULL, null=True, blank=True, related_name="players", verbose_name=_("club")
    )
    country = models.CharField(_("country"), max_length=40, blank=True)
    birth_year = models.PositiveSmallIntegerField(
        _("birth year"), null=True, blank=True, help_text=_("Optional, and never public.")
    )

    unlisted = models.BooleanField(
        _("unlisted"), default=False, help_text=_("For a guest: rated, but left off the lists.")
    )
    erased = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="merged")

    objects = PlayerQuerySet.as_manager()

    class Meta:
        ordering = ["key", "id"]
        indexes = [models.Index(fields=["id"], condition=Q(unlisted=True), name="guests")]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = name_key(self.name)
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("player", args=[self.public_id])

    @property
    def survivor(self) -> "Player":
        """The record that stands for this person now."""
        return self.merged_into.survivor if self.merged_into else self

    def with_merged(self) -> list["Player"]:
        return [self, *(each for merged in self.merged.all() for each in merged.with_merged())]

    @property
    def label(self) -> str:
        """The name with what tells namesakes apart."""
        return f"{self.name} ({self.public_id})"


class Alias(models.Model):
    """Another spelling of a player's name, which files may use."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="aliases")
    name = models.CharField(max_length=LONGEST_NAME)
    key = models.TextField(db_index=True)

    class Meta:
        ordering = ["key"]
        constraints = [models.UniqueConstraint(fields=["player", "key"], name="alias_once")]


class OutsideId(models.Model):
    """The id that another body gives a player, with its scheme: "fide:1503014"."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="outside_ids")
    value = models.CharField(max_length=60, unique=True)

    class Meta:
        ordering = ["value"]


class TieBreak(models.TextChoices):
    SPREAD = "spread", _("Spread")
    BUCHHOLZ = "buchholz", _("Buchholz")
    SONNEBORN_BERGER = "sonneborn_berger", _("Sonneborn-Berger")
    HEAD_TO_HEAD = "head_to_head", _("Head-to-head")


def all_tie_breaks() -> list[str]:
    return list(TieBreak.values)


class PoolQuerySet(models.QuerySet["Pool"]):
    def owed(self) -> Self:
        return self.filter(version__gt=F("rated_version"))


class Pool(models.Model):
    """One set of ratings. What its system needs is copied here, so entry needs no engine."""

    class Order(models.TextChoices):
        LAST_DAY = "last_day", _("Last day")
        FIRST_DAY = "first_day", _("First day")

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
    order = models.CharField(
        _("order tournaments by"), max_length=10, choices=Order, default=Order.LAST_DAY
    )
    tie_breaks = models.JSONField(default=all_tie_breaks)
    least_games = models.PositiveIntegerField(_("games needed to be listed"), default=0)
    idle_months = models.PositiveSmallIntegerField(
        _("months without a game before leaving the list"),
        null=True,
        blank=True,
        help_text=_("Leave empty to keep everyone listed."),
    )
    thresholds = models.JSONField(default=list)
    """Pairs of a name and the rating that it takes."""
    age_groups = models.JSONField(default=list)
    """Each a name, the lowest age and the highest, as reached in the calendar year."""
    list_interval = models.PositiveSmallIntegerField(
        _("prepare an official list"), choices=Interval, null=True, blank=True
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
    def is_owed(self) -> bool:
        return self.version > self.rated_version

    def owed_since(self, also: Iterable[dt.date] = ()) -> dt.date:
        """The first day from which the stored ratings may be out of date."""
        owed = self.changes.filter(version__gt=self.rated_version, version__lte=self.version)
        return min([*owed.values_list("earliest", flat=True), *also], default=dt.date.max)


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
        MERGE = "merge", _("Players merged")
        UNMERGE = "unmerge", _("Merge undone")
        MOVE = "move", _("Entry moved to another player")
        AGE = "age", _("Player's details corrected")
        LISTING = "listing", _("Who is listed changed")
        SUBMISSION = "submission", _("Tournament submitted")
        RETURN = "return", _("Tournament returned")
        PUBLICATION = "publication", _("Official list published")
        IMPORT = "import", _("File imported")
        PLAYER = "player", _("Player saved")
        DELETION = "deletion", _("Player deleted")
        ERASURE = "erasure", _("Player erased")
        SETTINGS = "settings", _("Settings saved")

    pool = models.ForeignKey(Pool, models.CASCADE, null=True, related_name="changes")
    version = models.PositiveIntegerField(null=True)
    what = models.CharField(max_length=20, choices=What)
    earliest = models.DateField(default=dt.date.max)
    """Ratings from before this day are not affected."""
    tournament_id = models.BigIntegerField(null=True)
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    reason = models.TextField(blank=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    """None for the command line."""
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["pool", "version"], name="one_per_version")]

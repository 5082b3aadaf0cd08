"""Tournaments and their revisions."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from federation.models import Pool, User
from federation.names.folding import LONGEST_NAME
from federation.stock_texts import ReasonField
from tournaments.formats import limits
from tournaments.formats.records import Kind
from tournaments.models.games import Game
from tournaments.models.imports import Batch

if TYPE_CHECKING:
    from tournaments.models.reports import Report


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def called(self, game_ids: Iterable[str]) -> Self:
        """The single games with these ids."""
        return self.filter(game_id__in=game_ids).exclude(game_id="")  # As their index has it.


class Tournament(models.Model):
    """A tournament's address, pool and place in the order. All else belongs to its revisions."""

    pool = models.ForeignKey(Pool, models.PROTECT, related_name="tournaments")
    director = models.ForeignKey(User, models.PROTECT, null=True, related_name="tournaments")
    current = models.OneToOneField("Revision", models.DO_NOTHING, null=True, related_name="+")
    """The revision that was approved last."""
    place = models.PositiveIntegerField(null=True)
    """Decides the rating order among tournaments with equal dates."""
    withdrawn = models.BooleanField(default=False)
    withdrawal_reason = ReasonField(blank=True)
    game_id = models.CharField(max_length=limits.GAME_ID, blank=True, default="")
    """Of a single game: what its sender calls it."""
    sent_as = models.BigIntegerField(null=True)
    """A digest of what a program last sent under that id."""
    match_date = models.DateField(null=True)
    match_time = models.TimeField(null=True)
    """Copied from the current revision if that is a match, so that an index finds the latest."""

    objects = TournamentQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["pool", "place"]),
            models.Index(
                fields=["pool", "match_date", "match_time", "place"],
                condition=Q(match_date__isnull=False, withdrawn=False),
                name="rated_matches",
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(current=None, withdrawn=False)
                | Q(current__isnull=False, place__isnull=False),
                name="approved_tournament_has_a_place",
            ),
            models.UniqueConstraint(
                fields=["pool", "game_id"], condition=~Q(game_id=""), name="one_game_per_id"
            ),
        ]

    def save(self, **options: Any) -> None:
        self.follow_current()
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.pk])

    def follow_current(self) -> None:
        """Copy a match's date and time from its current revision."""
        match = self.current if self.current and self.current.kind == Kind.MATCH else None
        self.match_date, self.match_time = (match.date, match.time) if match else (None, None)


class WithdrawnId(models.Model):
    """A game that a program withdrew before it was rated, or even came. It has no tournament."""

    pool = models.ForeignKey(Pool, models.PROTECT, related_name="+", db_index=False)
    game_id = models.CharField(max_length=limits.GAME_ID)
    sent_as = models.BigIntegerField(null=True)
    """The digest of the game, once that has come."""
    trusted = models.BooleanField(default=False)
    """Whether a trusted token withdrew it. Another cannot keep out a trusted one's game."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pool", "game_id"], name="one_withdrawn_id")]


_IS_RATED = Q(tournament__current=F("pk"), tournament__withdrawn=False)


def _is_single_game() -> Q:
    second_games = Game.objects.filter(section__revision=OuterRef("pk"), position=1)
    return Q(~Exists(second_games), name="")


class RevisionQuerySet(models.QuerySet["Revision"]):
    def open(self) -> Self:
        return self.exclude(state=Revision.State.APPROVED)

    def rated(self) -> Self:
        return self.filter(_IS_RATED)

    def standing(self) -> Self:
        """The revisions that say what each tournament is now, and what it is proposed to be."""
        return self.filter(Q(tournament__current=F("pk")) | ~Q(state=Revision.State.APPROVED))

    def in_pool(self, pool: Pool) -> Self:
        """For a search by days or ids. With a join, SQLite may read the whole pool instead."""
        return self.filter(Exists(pool.tournaments.filter(pk=OuterRef("tournament"))))

    def single_games(self) -> Self:
        return self.filter(_is_single_game())

    def without_single_games(self) -> Self:
        return self.exclude(_is_single_game())

    def public(self) -> Self:
        """The rated ones, and tournaments that wait for their first approval.

        A match that waits is left out, since it goes by its players' names.
        """
        received = Q(tournament__current=None, state=Revision.State.SUBMITTED, kind=Kind.TOURNAMENT)
        return self.filter(_IS_RATED | received)


class Revision(models.Model):
    """A version of a tournament's name, dates and results. Its games never change once rated."""

    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        SUBMITTED = "submitted", _("Waiting for approval")
        RETURNED = "returned", _("Returned")
        APPROVED = "approved", _("Approved")

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="revisions")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    kind = models.CharField(max_length=10, choices=[(kind.value, kind.value) for kind in Kind])
    name = models.CharField(max_length=LONGEST_NAME, blank=True)
    date = models.DateField()
    time = models.TimeField(null=True)
    start_date = models.DateField(null=True)
    follows_stages = models.BooleanField(default=False)
    """Whether a section's day has been typed, after which a league's dates follow its stages."""
    tie_breaks = models.JSONField(default=list)
    """Its own, in place of the pool's, if it has any."""

    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="revisions")
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="revisions")
    version = models.PositiveIntegerField(default=0)
    """Raised by every edit, so that nobody submits or approves what they have not seen."""
    reason = ReasonField(blank=True)
    """Why the tournament was corrected. Public."""
    reinstates = models.BooleanField(default=False)
    """Whether its approval ended a withdrawal."""
    file_warnings = models.TextField(blank=True)
    """What reading its file warned of, which the results alone no longer show. One on each line."""
    learnt = models.JSONField(default=dict)
    """By model name: its file's aliases and outside ids, and its tentative players and clubs."""
    acknowledged = models.JSONField(default=list)
    """The keys of the warnings that its author saw."""
    return_reason = models.TextField(blank=True)
    submitted_at = models.DateTimeField(null=True)
    approved_at = models.DateTimeField(null=True)

    objects = RevisionQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["date", "time"], name="revisions_by_moment"),
            models.Index(fields=["author"], condition=Q(batch=None), name="typed_by"),
            models.Index(
                fields=["kind", "date"], condition=Q(kind="tournament"), name="tournaments_by_date"
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["tournament"], condition=~Q(state="approved"), name="one_open_revision"
            ),
            models.CheckConstraint(
                condition=Q(start_date=None) | Q(start_date__lte=F("date")),
                name="starts_before_it_ends",
            ),
            models.CheckConstraint(
                condition=Q(kind="match") | ~Q(name=""), name="tournament_has_a_name"
            ),
        ]

    def __str__(self) -> str:
        if self.name:
            return self.name
        names = (entry.player.name for part in self.sections.all() for entry in part.entries.all())
        return " – ".join(names) or gettext("Match")

    def get_absolute_url(self) -> str:
        if self.state == self.State.APPROVED:
            return reverse("tournament", args=[self.tournament_id])
        return reverse("review" if self.state == self.State.SUBMITTED else "draft", args=[self.pk])

    @property
    def is_correction(self) -> bool:
        return self.tournament.current_id not in (None, self.pk)

    @property
    def is_from_a_program(self) -> bool:
        return bool(self.author and self.author.is_token)

    @property
    def reports_to_answer(self) -> "models.QuerySet[Report]":
        """What a correction may be about: reports that are open, or are about the rated version."""
        since = F("tournament__current__approved_at")
        return self.tournament.reports.filter(Q(answered_at=None) | Q(at__gt=since))


def prefetch_match_names(revisions: Iterable[Revision]) -> None:
    """Fetch at once the players that unnamed matches go by."""
    unnamed = [revision for revision in revisions if not revision.name]
    models.prefetch_related_objects(unnamed, "sections__entries__player")


class ReplacedDraft(models.Model):
    """A draft that a file took the place of, kept for that import's undo."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="replaced_drafts")
    pool = models.ForeignKey(Pool, models.PROTECT, related_name="+")
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="replaced_drafts")
    """The import that the draft itself came from."""
    at = models.DateTimeField(auto_now_add=True)
    content = models.JSONField(encoder=DjangoJSONEncoder)
    people = models.JSONField(encoder=DjangoJSONEncoder)
    """The names and details of its entrants, by player."""

    class Meta:
        ordering = ["id"]

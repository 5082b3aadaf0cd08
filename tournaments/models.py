"""Tournaments and their revisions, with the imports and reports that concern them."""

import datetime as dt
import secrets
from collections.abc import Iterable
from typing import Any, NoReturn, Self

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from federation.models import Player, Pool, User
from federation.names.folding import LONGEST_NAME
from federation.stock_texts import ReasonField
from tournaments.formats import limits
from tournaments.formats.records import Kind, Result, Status


class Batch(models.Model):
    """One import, with what is needed to undo it."""

    pool = models.ForeignKey(Pool, models.PROTECT, null=True, related_name="+")
    files = models.TextField()
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)
    added = models.JSONField(default=dict)
    """The ids of the players, clubs, aliases and outside ids that it added or found tentative, by
    model name. Also those of the merges by which it gave numbers."""
    listed = models.JSONField(default=dict)
    """Likewise all that its player list has. None of these goes while it stands.

    Also its set ratings, which another list can have too."""
    overwritten = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    """By player, the details that its list gave, each as it was before and after."""
    evening = models.DateField(null=True)
    """The day of a club night, which was typed and came in no file."""
    key = models.CharField(max_length=36, blank=True, default="")
    """In the address of a club night's page, so that sending that twice makes one batch."""

    class Meta:
        ordering = ["-id"]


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


def _is_single_game() -> Q:
    second_games = Game.objects.filter(section__revision=OuterRef("pk"), position=1)
    return Q(~Exists(second_games), name="")


class RevisionQuerySet(models.QuerySet["Revision"]):
    def open(self) -> Self:
        return self.exclude(state=Revision.State.APPROVED)

    def rated(self) -> Self:
        return self.filter(tournament__current=F("pk"), tournament__withdrawn=False)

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
        return self.filter(Q(tournament__current=F("pk"), tournament__withdrawn=False) | received)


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


def _refuse_write(*args: Any, **kwargs: Any) -> NoReturn:
    raise TypeError("Only tournaments.storage writes games, and never those that are approved.")


class Section(models.Model):
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="sections")
    position = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=LONGEST_NAME, blank=True)
    date = models.DateField(null=True, db_index=True)
    """Only when it has a day of its own, as the stage of a league does."""
    unrated = models.BooleanField(default=False)
    """Whether every game that is typed into it is stored as unrated."""
    unrated_before = models.JSONField(default=list)
    """The round and seats of each game that was unrated before that, and stays so without it."""
    typed_rounds = models.JSONField(default=list)
    """The numbered rounds that were typed, in which even one missing game is a warning."""
    has_outdated_ranks = models.BooleanField(default=False)
    """Whether a result has changed since its entries' ranks were given."""
    scoring = models.CharField(max_length=60, blank=True, default="")
    """The figures of a `Scoring` with spaces between, unless they are the usual ones."""
    city = models.CharField(max_length=LONGEST_NAME, blank=True, default="")
    country = models.CharField(max_length=3, blank=True, default="")
    """Where it was played, for a rating report."""

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(
                fields=["revision", "position"], name="one_section_per_position"
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("draft_section", args=[self.revision_id, self.position])

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        if self.is_approved():
            _refuse_write()
        return super().delete(*args, **kwargs)

    def is_approved(self) -> bool:
        """Whether its revision is approved, by the database and not by an earlier reading."""
        return Revision.objects.filter(sections=self, state=Revision.State.APPROVED).exists()

    @property
    def last_day(self) -> dt.date:
        return self.date or self.revision.date


class Entry(models.Model):
    """A player in a section, with the count of their rated games. A merge can give them two."""

    section = models.ForeignKey(Section, models.CASCADE, related_name="entries", db_index=False)
    number = models.PositiveIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries")
    entered_as = models.ForeignKey(Player, models.PROTECT, null=True, related_name="merged_entries")
    """Set by a merge, so that it can be undone."""
    junior = models.BooleanField(default=False)
    """Kept here, so that erasing a birth year moves no rating. Only where the system uses it."""
    claimed_rating = models.PositiveIntegerField(null=True)
    """The rating that its file gave."""
    start_rating = models.DecimalField(max_digits=9, decimal_places=4, null=True)
    """It counts if the player has no rating when the section is rated."""
    struck_rating = models.DecimalField(max_digits=9, decimal_places=4, null=True)
    """Where the starting rating goes when an officer strikes it."""
    start_games = models.PositiveIntegerField(null=True)
    start_source = models.CharField(max_length=LONGEST_NAME, blank=True)
    rank = models.PositiveIntegerField(null=True)
    """The final rank that its file or its director gave."""
    bonus = models.DecimalField(max_digits=7, decimal_places=2, null=True)
    """Points that are added in the standings."""
    won = models.PositiveIntegerField(default=0)
    drawn = models.PositiveIntegerField(default=0)
    lost = models.PositiveIntegerField(default=0)

    save = delete = _refuse_write  # Its number and its player say who played its games.

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["section", "number"], name="one_entry_per_number"),
        ]


def _seat(*, null: bool) -> "models.ForeignKey[Entry, Entry]":
    # The database checks these on commit, which lets a section go without loading its games.
    return models.ForeignKey(Entry, models.DO_NOTHING, null=null, related_name="+", db_index=False)


class GameQuerySet(models.QuerySet["Game"]):
    """Refuses writes, which would leave the packed copy behind, or change what was approved."""

    bulk_create = bulk_update = update = _refuse_write

    def delete(self) -> NoReturn:
        _refuse_write()


class Game(models.Model):
    """A game, forfeit or bye. One row holds all seats, which reads faster than a row per seat."""

    section = models.ForeignKey(Section, models.CASCADE, related_name="games", db_index=False)
    position = models.PositiveIntegerField()
    """In rating order."""
    round = models.CharField(max_length=limits.ROUND_NAME, blank=True)
    status = models.CharField(max_length=10, choices=[(each.value, each.value) for each in Status])
    result = models.CharField(
        max_length=10, blank=True, choices=[(each.value, each.value) for each in Result]
    )
    abandoned = models.CharField(max_length=4, blank=True)
    """A digit for each seat that gave up."""
    entry1 = _seat(null=False)
    entry2 = _seat(null=True)
    entry3 = _seat(null=True)
    entry4 = _seat(null=True)
    score1 = models.IntegerField(null=True)
    score2 = models.IntegerField(null=True)
    score3 = models.IntegerField(null=True)
    score4 = models.IntegerField(null=True)

    objects = GameQuerySet.as_manager()

    save = delete = _refuse_write

    class Meta:
        base_manager_name = "objects"  # Related managers write through this one.
        indexes = [
            # SQLite would not use a partial index on the seat that every game has.
            models.Index(fields=["entry1"], name="game_entry1"),
            *(
                models.Index(
                    fields=[seat], condition=Q(**{f"{seat}__isnull": False}), name=f"game_{seat}"
                )
                for seat in ("entry2", "entry3", "entry4")
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["section", "position"], name="one_game_per_position"),
            models.CheckConstraint(
                condition=Q(status="bye", entry2=None)
                | (~Q(status="bye") & Q(entry2__isnull=False) & ~Q(entry1=F("entry2"))),
                name="game_has_an_opponent",
            ),
            models.CheckConstraint(
                condition=Q(status="bye")
                | ~Q(result="")
                | Q(score1__isnull=False, score2__isnull=False),
                name="game_has_an_outcome",
            ),
        ]


class PackedGames(models.Model):
    """A second copy of a section's played games, for replays: see `packing.py`."""

    section = models.OneToOneField(Section, models.CASCADE, primary_key=True, related_name="+")
    content = models.BinaryField()


class Upload(models.Model):
    """Files that wait to be reviewed. They are deleted when they are imported."""

    class Content(models.TextChoices):
        RESULTS = "results", _("Results")
        PLAYERS = "players", _("Player list")
        OFFICIAL = "official", _("Official list")

    content = models.CharField(max_length=10, choices=Content)
    pool = models.ForeignKey(Pool, models.CASCADE, null=True, related_name="+")
    owner = models.ForeignKey(User, models.CASCADE, related_name="uploads")
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        """What was sent: a folder or a ZIP stands for its files."""
        names = self.files.values_list("name", flat=True)
        return ", ".join(dict.fromkeys(name.partition("/")[0] for name in names))

    def get_absolute_url(self) -> str:
        return reverse("review_upload", args=[self.pk])


class UploadedFile(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    name = models.TextField()
    content = models.BinaryField()

    class Meta:
        ordering = ["id"]


def new_token() -> str:
    return secrets.token_urlsafe(16)


class Report(models.Model):
    """Someone's word that a result is wrong. Only staff, and whoever has its link, can read it."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="reports")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    text = models.TextField()
    sender = models.CharField(max_length=64)
    """A keyed hash of the address that it came from, for the rate limit."""
    at = models.DateTimeField(auto_now_add=True)
    answer = models.TextField(blank=True)
    answered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.token])

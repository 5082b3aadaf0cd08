"""A revision's contents: its sections, their entries and their games."""

import datetime as dt
from typing import Any, NoReturn

from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from federation.models import Player
from federation.names.folding import LONGEST_NAME
from tournaments.formats import limits
from tournaments.formats.records import Result, Status


def _refuse_write(*args: Any, **kwargs: Any) -> NoReturn:
    raise TypeError("Only tournaments.storage writes games, and never those that are approved.")


class Section(models.Model):
    revision = models.ForeignKey("Revision", models.CASCADE, related_name="sections")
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
        return Section.objects.filter(pk=self.pk, revision__state="approved").exists()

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

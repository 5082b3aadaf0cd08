"""Official lists. Once one is published, only erasing a person changes it."""

from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from federation.models import Player, Pool, User
from federation.models.titles import LONGEST_SHORT_FORM
from federation.names.folding import LONGEST_NAME
from federation.stock_texts import NameField


class OfficialListQuerySet(models.QuerySet["OfficialList"]):
    def published(self) -> Self:
        return self.exclude(revision=None)

    def in_force(self) -> Self:
        """The latest revision of each, with the latest list first."""
        same = OfficialList.objects.filter(pool=OuterRef("pool"), cut_off=OuterRef("cut_off"))
        return self.published().exclude(Exists(same.filter(revision__gt=OuterRef("revision"))))


class OfficialList(models.Model):
    """A list at a cut-off date. Until it has a revision number, it is a preview."""

    pool = models.ForeignKey(Pool, models.PROTECT, related_name="lists")
    cut_off = models.DateField()
    revision = models.PositiveSmallIntegerField(null=True)
    reason = models.TextField(blank=True)
    """Why it was revised. Public."""
    previous = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    """The earlier list that its movements are counted from."""
    replaces = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    """The revision before it."""
    version = models.PositiveIntegerField(null=True)
    """Of the pool's inputs. None until a preview is ready, and for a list that was imported."""
    checksum = models.CharField(max_length=64, blank=True)
    published_at = models.DateTimeField(null=True)
    published_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    confirmed_at = models.DateTimeField(null=True)
    """When a later preview of its day last gave the same figures."""
    merged = models.JSONField(default=dict)
    """The survivor, when this one was made, of each merged record of the revision before."""
    non_members = models.JSONField(default=list)
    """The players who are left off only because they were no members. It is never public.

    One who has been erased since is None."""

    objects = OfficialListQuerySet.as_manager()

    class Meta:
        ordering = ["-cut_off", "-revision"]
        constraints = [
            models.UniqueConstraint(fields=["pool", "cut_off", "revision"], name="revision_once"),
            models.CheckConstraint(
                condition=Q(revision=None) | Q(revision=1) | ~Q(reason=""),
                name="revision_has_a_reason",
            ),
        ]

    def get_absolute_url(self) -> str:
        if self.revision is None:
            return reverse("list_preview", args=[self.pk])
        return reverse("list_revision", args=[self.pool.slug, self.cut_off, self.revision])

    @property
    def file_name(self) -> str:
        """Of its downloads, without the extension."""
        edition = f"revision-{self.revision}" if self.revision else "preview"
        return f"{self.pool.slug}-{self.cut_off}-{edition}"

    @property
    def is_replayable(self) -> bool:
        return bool(self.checksum)


class Proof(models.Model):
    """A list's proof file. Only `ratings/lists/proofs.py` writes it and puts it together."""

    of = models.OneToOneField(OfficialList, models.CASCADE, related_name="proof")
    pieces = models.JSONField(default=list)
    """Their ids, in order. A row for each would take more room than a small pool's games."""
    digest = models.CharField(max_length=64, default="")
    """The SHA-256 of the whole file."""


class ProofPiece(models.Model):
    """A stretch of bytes that one or more proofs have."""

    digest = models.CharField(max_length=64)
    """The SHA-256 of those bytes."""
    content = models.BinaryField()
    """Compressed."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest"], name="piece_once")]


class ListRow(models.Model):
    """One player on an official list.

    Everything that a list shows is copied here, so that nothing done later can change it.
    """

    of = models.ForeignKey(OfficialList, models.CASCADE, related_name="rows", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="listings")
    rank = models.PositiveIntegerField()
    name = NameField(max_length=LONGEST_NAME)
    club = models.CharField(max_length=LONGEST_NAME, blank=True)
    country = models.CharField(max_length=40, blank=True)
    age_groups = models.JSONField(default=list)
    categories = models.JSONField(default=list)
    title = models.CharField(max_length=LONGEST_SHORT_FORM, blank=True, default="")
    rating = models.FloatField()
    deviation = models.FloatField(null=True)
    games = models.PositiveIntegerField(null=True)
    provisional = models.BooleanField(null=True)
    played = models.DateField(null=True)
    previous_rank = models.PositiveIntegerField(null=True)
    previous_rating = models.FloatField(null=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["of", "id", "rating"])]
        constraints = [models.UniqueConstraint(fields=["of", "player"], name="listed_once")]

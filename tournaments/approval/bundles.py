"""Events that are decided on together: an upload's, a club night's, or the games of a token."""

from dataclasses import dataclass
from typing import Self

from django.urls import reverse
from django.utils.formats import date_format
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from federation.models import Pool, User
from tournaments.models import Batch, Revision, RevisionQuerySet


@dataclass(frozen=True)
class Bundle:
    pool: Pool
    author: User | None
    batch: Batch | None = None
    """Without one, the author is a token's account."""

    @classmethod
    def of(cls, batch: Batch) -> Self:
        assert batch.pool
        return cls(batch.pool, batch.by, batch)

    @classmethod
    def around(cls, revision: Revision) -> Self | None:
        """The bundle that a revision is decided with, unless it is on its own."""
        batch, author, pool = revision.batch, revision.author, revision.tournament.pool
        if batch:
            is_one_of_many = batch.evening or batch.revisions.exclude(pk=revision.pk).exists()
            return cls.of(batch) if batch.pool == pool and is_one_of_many else None
        if author and author.is_token and author.token.pool == pool:
            return cls(pool, author)
        return None

    def __str__(self) -> str:
        if not self.batch:
            return _("Games from %(name)s") % {"name": self.author}
        if self.batch.evening:
            return _("Club night, %(day)s") % {"day": date_format(self.batch.evening)}
        return Truncator(self.batch.files).chars(100)

    def get_absolute_url(self) -> str:
        if self.batch:
            return reverse("review_batch", args=[self.batch.pk])
        assert self.author
        return reverse("review_sent_games", args=[self.author.token.pk])

    def revisions(self) -> RevisionQuerySet:
        """All of them, in their order. A draft that was moved to another pool is on its own."""
        found = Revision.objects.filter(batch=self.batch, tournament__pool=self.pool)
        return (found if self.batch else found.filter(author=self.author)).order_by("pk")

    def submitted(self) -> RevisionQuerySet:
        return self.revisions().open().filter(state=Revision.State.SUBMITTED)

    def drafts(self) -> RevisionQuerySet:
        """The returned ones too."""
        return self.revisions().open().exclude(state=Revision.State.SUBMITTED)

    def is_open_to(self, user: User) -> bool:
        return user.is_officer or user == self.author

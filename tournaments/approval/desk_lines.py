"""The lines on the desk: one for each bundle, and one for each event that is on its own."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import BigIntegerField, Case, Count, Max, Min, OuterRef, Q, Subquery, When

from federation.models import User
from tournaments.approval.bundles import Bundle
from tournaments.formats.records import Kind
from tournaments.models import Batch, Revision, prefetch_match_names

State = Revision.State


@dataclass
class DeskLine:
    pk: int
    """Of its last revision."""
    state: State
    count: int = 1
    author_id: int | None = None
    submitted_at: dt.datetime | None = None
    """Only while it waits."""
    is_batch: bool = False
    """Whether it stands for all that is approved of its revision's batch."""
    revision: Revision | None = None
    bundle: Bundle | None = None
    """These two come with `fill_in`, which only the lines of one page need."""

    @property
    def title(self) -> str:
        return str(self.bundle or self.revision)

    @property
    def date(self) -> dt.date:
        """Of a club night, the day on which it began."""
        assert self.revision
        batch = self.bundle.batch if self.bundle else None
        return batch.evening if batch and batch.evening else self.revision.date

    def get_absolute_url(self) -> str:
        if not self.bundle:
            assert self.revision
            return self.revision.get_absolute_url()
        part = self.state if self.state in (State.SUBMITTED, State.APPROVED) else "drafts"
        return f"{self.bundle.get_absolute_url()}?part={part}"


def open_lines(user: User) -> list[DeskLine]:
    """All that is not approved and that this user may see, the latest first.

    A bundle of which some is submitted and some is not has a line for each part.
    """
    revisions = Revision.objects.open()
    if not user.is_officer:
        revisions = revisions.filter(author=user)
    is_bundled = Q(batch__isnull=False) | Q(author__is_token=True)
    groups = revisions.values(
        *("batch", "author", "tournament__pool"),
        alone=Case(When(is_bundled, then=0), default="pk", output_field=BigIntegerField()),
        is_submitted=Case(When(state=State.SUBMITTED, then=True), default=False),
    ).annotate(
        last=Max("pk"),
        count=Count("pk"),
        since=Min("submitted_at"),
        returned=Count("pk", filter=Q(state=State.RETURNED)),
    )
    lines = []
    for group in groups:
        state = State.RETURNED if group["returned"] else State.DRAFT
        line = DeskLine(group["last"], state, group["count"], group["author"])
        if group["is_submitted"]:
            line.state, line.submitted_at = State.SUBMITTED, group["since"]
        lines.append(line)
    return sorted(lines, key=lambda line: -line.pk)


def approved_lines(user: User) -> list[DeskLine]:
    """What this user has typed or uploaded that is approved, the latest first.

    An upload can have very many events, so only its first and its last are looked at.
    """
    approved = Revision.objects.filter(batch=OuterRef("pk"), state=State.APPROVED)
    current = approved.values("tournament__current")
    batches = Batch.objects.filter(by=user).values_list(
        "evening",
        Subquery(approved.order_by("-pk").values("pk")[:1]),
        Subquery(current.order_by("pk")[:1]),
        Subquery(current.order_by("-pk")[:1]),
    )
    lines, alone = [], set(_directed_by(user))
    for evening, pk, first, last in batches:
        if pk and (evening or first != last):
            lines.append(DeskLine(pk, State.APPROVED, is_batch=True))
        elif pk:
            alone.add(last)
    lines += [DeskLine(pk, State.APPROVED) for pk in alone]
    return sorted(lines, key=lambda line: -line.pk)


def _directed_by(user: User) -> Iterator[int]:
    """The current revisions of a director's events that they typed, or that others' files gave."""
    typed = Revision.objects.filter(author=user, batch=None)
    replaced = Revision.objects.filter(kind=Kind.TOURNAMENT).exclude(author=user)
    for revisions in (typed, replaced):
        # Asked for the director, the database would go through every game that they have uploaded.
        for director, pk in revisions.values_list("tournament__director", "tournament__current"):
            if pk and director == user.pk:
                yield pk


def fill_in(lines: Sequence[DeskLine]) -> None:
    """Give these lines their revision and, if they lead to one, their bundle."""
    related = "tournament__pool", "author", "batch__by", "batch__pool"
    revisions = Revision.objects.select_related(*related).in_bulk([line.pk for line in lines])
    for line in lines:
        line.revision = revision = revisions[line.pk]
        batch = revision.batch
        if line.is_batch and batch:
            line.bundle = Bundle.of(batch)
            line.count = batch.revisions.count() - batch.revisions.open().count()
        elif line.state != State.APPROVED and (not batch or batch.evening or line.count > 1):
            line.bundle = Bundle.around(revision)
    prefetch_match_names(line.revision for line in lines if line.revision and not line.bundle)

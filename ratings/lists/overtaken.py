"""The published lists that a later change has reached into."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from federation.database import require_writing
from federation.models import Change
from ratings.lists.errata import has_same_figures
from ratings.lists.official import is_outdated
from ratings.models import OfficialList
from tournaments.models import Revision, Section


def overtaken_lists() -> QuerySet[OfficialList]:
    """The lists in force whose inputs have changed since they were published or last confirmed."""
    changes = Change.objects.filter(
        pool=OuterRef("pool"),
        version__gt=OuterRef("version"),
        at__gt=OuterRef("true_at"),
        earliest__lte=OuterRef("cut_off"),
    ).exclude(what=Change.What.FULL)
    reaching = changes.filter(~Q(what=Change.What.APPROVAL) | Exists(_added_sections()))
    lists = OfficialList.objects.in_force().select_related("pool")
    return lists.annotate(true_at=Coalesce("confirmed_at", "published_at")).filter(Exists(reaching))


def _added_sections() -> QuerySet[Section]:
    """As a subquery of a list's changes: the sections that an approval has added to the list.

    An approval is logged from the tournament's first day. That can be before the cut-off though all
    that is new ends after it, as a league's next stage does.
    """
    approved = Section.objects.filter(revision__state=Revision.State.APPROVED)
    known = approved.filter(
        revision__tournament=OuterRef("revision__tournament"),
        name=OuterRef("name"),
        revision__approved_at__lte=OuterRef(OuterRef(OuterRef("true_at"))),
    )
    ended = approved.alias(day=Coalesce("date", "revision__date")).filter(
        revision__tournament=OuterRef("tournament_id"), day__lte=OuterRef(OuterRef("cut_off"))
    )
    return ended.exclude(Exists(known))


def confirm_unchanged(preview: OfficialList) -> None:
    """Note on the list in force that it still holds, if this preview of its day shows that."""
    require_writing()
    if preview.replaces and not is_outdated(preview) and has_same_figures(preview):
        preview.replaces.confirmed_at = timezone.now()
        preview.replaces.save(update_fields=["confirmed_at"])

"""The published lists that a later change has reached into."""

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from federation.database import require_writing
from federation.models import Change
from ratings.lists.errata import has_same_figures
from ratings.lists.official import is_outdated
from ratings.models import OfficialList


def overtaken_lists() -> QuerySet[OfficialList]:
    """The lists in force whose inputs have changed since they were published or last confirmed."""
    changes = Change.objects.reaching(OuterRef("cut_off")).filter(
        pool=OuterRef("pool"), version__gt=OuterRef("version"), at__gt=OuterRef("true_at")
    )
    lists = OfficialList.objects.in_force().select_related("pool")
    return lists.annotate(true_at=Coalesce("confirmed_at", "published_at")).filter(Exists(changes))


def confirm_unchanged(preview: OfficialList) -> None:
    """Note on the list in force that it still holds, if this preview of its day shows that."""
    require_writing()
    if preview.replaces and not is_outdated(preview) and has_same_figures(preview):
        preview.replaces.confirmed_at = timezone.now()
        preview.replaces.save(update_fields=["confirmed_at"])

"""What an admin is told of an official list's preview, before publishing it."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from federation.models import Change
from federation.players.titles import watched_thresholds
from ratings.engine.listing import Effect, effect
from ratings.lists.kept_categories import renewed_categories
from ratings.lists.official import by_survivor
from ratings.models import OfficialList
from tournaments.models import Announcement, AnnouncementQuerySet, Revision


def effect_against(official: OfficialList, other: OfficialList | None) -> Effect:
    before = by_survivor(other.rows.all()) if other else {}
    after = dict(official.rows.values_list("player", "rating"))
    thresholds = watched_thresholds(official.pool)
    return effect({p: row.rating for p, row in before.items()}, after, thresholds)


def listing_notes(preview: OfficialList) -> list[str]:
    """What is to be known of who is on a preview, before it is published."""
    notes = []
    if preview.replaces and preview.replaces.version is not None:
        since = preview.pool.changes.filter(version__gt=preview.replaces.version)
        if since.filter(what=Change.What.LISTING, player=None).exists():
            text = _(
                "The settings for who is listed have been changed since this list was published, "
                "and a revision goes by today's. To keep the old ones, put them back while you "
                "revise."
            )
            notes.append(text)
    if renewed := renewed_categories(preview):
        text = _("These categories are taken as they are today: %(names)s.")
        notes.append(text % {"names": ", ".join(renewed)})
    if preview.non_members:
        text = _("Left off because they were not members on that day: %(count)s.")
        notes.append(text % {"count": len(preview.non_members)})
    return notes


def late_changes(preview: OfficialList) -> QuerySet[Change]:
    """What has touched the time up to the last published list, since that was made."""
    last = preview.replaces or preview.previous
    if not last or last.version is None:
        return Change.objects.none()
    changes = preview.pool.changes.filter(version__range=(last.version + 1, preview.version))
    return changes.reaching(last.cut_off).select_related("player", "by")


def awaited(preview: OfficialList) -> AnnouncementQuerySet:
    """Announced tournaments that ended by the cut-off, and whose results are not submitted."""
    announced = Announcement.objects.with_state().awaited()
    return announced.filter(tournament__pool=preview.pool, last_day__lte=preview.cut_off)


def unapproved(preview: OfficialList) -> QuerySet[Revision]:
    """Drafts, submissions and corrections with games up to the cut-off."""
    revisions = Revision.objects.open().filter(tournament__pool=preview.pool)
    early = revisions.filter(date__lte=preview.cut_off) | revisions.filter(
        sections__date__lte=preview.cut_off
    )
    return early.distinct().select_related("tournament").order_by("date")

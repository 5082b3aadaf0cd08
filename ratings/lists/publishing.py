"""Official lists: asking for a preview, and publishing it."""

import datetime as dt

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import writing
from federation.models import Change, Federation, Pool, User
from federation.names.folding import tidy
from federation.refusals import Refused
from ratings.lists.official import is_outdated
from ratings.lists.proofs import delete_unused_pieces
from ratings.models import OfficialList, Run


@writing()
def ask_for_preview(
    pool: Pool, cut_off: dt.date, *, by: User | None, replacing: bool = True
) -> OfficialList:
    """Queue an official recalculation of all that ended up to and including a day."""
    refuse_future(cut_off)
    same_day = pool.lists.filter(cut_off=cut_off, revision=None)
    if replacing:
        if waiting := same_day.filter(run__state=Run.State.QUEUED).first():
            return waiting
        _delete(same_day.exclude(run__state=Run.State.RUNNING))
    preview = pool.lists.create(cut_off=cut_off)
    pool.runs.create(kind=Run.Kind.OFFICIAL, official_list=preview, by=by)
    return preview


@writing()
def preview_again(preview: OfficialList, *, by: User | None) -> OfficialList:
    """Queue another in its place, with the same categories renewed."""
    renewed = preview.run.request
    again = ask_for_preview(preview.pool, preview.cut_off, by=by)
    if renewed:
        Run.objects.filter(official_list=again).update(request=renewed)
    return again


@writing()
def discard_preview(preview: OfficialList) -> None:
    ended = Q(run__state__in=[Run.State.DONE, Run.State.FAILED])
    _delete(OfficialList.objects.filter(ended, pk=preview.pk, revision=None))


def _delete(previews: QuerySet[OfficialList]) -> None:
    deleted, _kinds = previews.delete()
    if deleted:
        delete_unused_pieces()


@writing()
def publish_list(preview: OfficialList, *, reason: str = "", by: User | None) -> None:
    """Publish exactly what was previewed. Where the date has a list, this is its next revision."""
    try:
        preview.refresh_from_db()
    except OfficialList.DoesNotExist:
        raise Refused(_("This preview was discarded meanwhile.")) from None
    if preview.revision:
        raise Refused(_("This list is already published."))
    if preview.version is None or is_outdated(preview):
        raise Refused(_("What this preview was made from has changed. Preview it again."))
    mark_published(preview, reason, by)


def mark_published(official: OfficialList, reason: str, by: User | None) -> None:
    replaces, reason = official.replaces, tidy(reason)
    if replaces and not reason:
        text = _("There is already a list for %(day)s. A revision of it needs a reason.")
        raise Refused(text % {"day": official.cut_off})
    official.revision = (replaces.revision or 0) + 1 if replaces else 1
    official.reason = reason if replaces else ""
    official.published_at, official.published_by = timezone.now(), by
    official.save()
    noted = ": ".join(filter(None, [str(official.cut_off), official.reason]))
    log(Change.What.PUBLICATION, by=by, pool=official.pool, reason=noted)


def prepare_due_lists() -> None:
    """Queue a preview for each pool whose month, quarter or year has ended."""
    today = Federation.today()
    for pool in Pool.objects.exclude(list_interval=None):
        month = today.month - (today.month - 1) % (pool.list_interval or 1)
        cut_off = dt.date(today.year, month, 1) - dt.timedelta(days=1)
        if not pool.prepared_until or pool.prepared_until < cut_off:
            with writing():
                Pool.objects.filter(pk=pool.pk).update(prepared_until=cut_off)
                if not pool.lists.filter(cut_off=cut_off).exists():
                    ask_for_preview(pool, cut_off, by=None)


def refuse_future(cut_off: dt.date) -> None:
    if cut_off > Federation.today():
        raise Refused(_("%(day)s has not come yet.") % {"day": cut_off})

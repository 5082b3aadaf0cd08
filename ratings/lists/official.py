"""An official list's rows, and how it stands to other lists and to later changes."""

import datetime as dt
from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from federation.models import Change, Membership, Player
from federation.players.titles import watched_thresholds
from ratings.engine.listing import Effect, effect
from ratings.lists.columns import KEPT
from ratings.lists.kept_categories import keep_categories, renewed_categories
from ratings.lists.lines import ListLine
from ratings.models import ListRow, OfficialList
from tournaments.models import Announcement, AnnouncementQuerySet, Revision


def store_rows(official: OfficialList, lines: Iterable[ListLine]) -> None:
    """Save a list with a row for each line, and where each player was on the list before."""
    official.previous, official.replaces = previous_and_replaced(official)
    if official.replaces:
        merged = official.replaces.rows.exclude(player__merged_into=None).select_related(
            "player__merged_into"
        )
        official.merged = {str(row.player_id): row.player.survivor.pk for row in merged}
    official.save()
    earlier = by_survivor(official.previous.rows.all()) if official.previous else {}
    rows = []
    for line in lines:
        row = ListRow(of=official, player_id=line.player, rank=line.rank)
        for column in KEPT:
            if (value := getattr(line, column.name)) is not None:
                setattr(row, column.name, value)
        if was := earlier.get(line.player):
            row.previous_rank, row.previous_rating = was.rank, was.rating
        rows.append(row)
    if official.replaces:
        replaced = official.replaces.rows.only("of", "player", "categories")
        keep_categories(rows, by_survivor(replaced))
    ListRow.objects.bulk_create(rows)


def previous_and_replaced(
    official: OfficialList,
) -> tuple[OfficialList | None, OfficialList | None]:
    """The list in force before its cut-off, and the one at it."""
    lists = OfficialList.objects.in_force().filter(pool=official.pool)
    day = official.cut_off
    return lists.filter(cut_off__lt=day).first(), lists.filter(cut_off=day).first()


def by_survivor(rows: Iterable[ListRow]) -> dict[int, ListRow]:
    """A list's rows by who their players are now. A survivor's own row beats a merged one's."""
    merged = {each.pk: each.survivor.pk for each in Player.objects.exclude(merged_into=None)}
    ordered = sorted(rows, key=lambda row: row.player_id not in merged)
    return {merged.get(row.player_id, row.player_id): row for row in ordered}


def effect_against(official: OfficialList, other: OfficialList | None) -> Effect:
    before = by_survivor(other.rows.all()) if other else {}
    after = dict(official.rows.values_list("player", "rating"))
    thresholds = watched_thresholds(official.pool)
    return effect({p: row.rating for p, row in before.items()}, after, thresholds)


def is_outdated(preview: OfficialList) -> bool:
    """Whether anything that it was made from has changed. Later results do not matter to it."""
    later = preview.pool.changes.filter(version__gt=preview.version or 0)
    relevant = later.reaching(preview.cut_off) | later.filter(what=Change.What.LISTING)
    neighbours = preview.previous, preview.replaces
    if relevant.exists() or previous_and_replaced(preview) != neighbours:
        return True
    return _has_other_members(preview)


def members_for(preview: OfficialList) -> frozenset[int] | None:
    """The members at its cut-off, if it is to have only them.

    A revision takes nobody off for want of a record: not if the list is older than all periods,
    and not someone whose periods went with their erasure.
    """
    if not preview.pool.members_only:
        return None
    members = frozenset(Membership.objects.on(preview.cut_off).values_list("player", flat=True))
    _previous, replaced = previous_and_replaced(preview)
    if not replaced:
        return members
    is_older = preview.cut_off < (Membership.objects.first_recorded_day() or dt.date.max)
    if is_older and not replaced.non_members:
        return None
    return members.union(by_survivor(replaced.rows.filter(player__erased=True)))


def _has_other_members(preview: OfficialList) -> bool:
    """Whether the memberships at its cut-off would now put someone on it, or take someone off."""
    if (members := members_for(preview)) is None:
        return bool(preview.non_members)
    listed = preview.rows.values_list("player", flat=True)
    return not (members.issuperset(listed) and members.isdisjoint(preview.non_members))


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

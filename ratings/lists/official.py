"""An official list's rows, and how it stands to other lists and to later changes."""

import datetime as dt
from collections.abc import Iterable, Sequence

from federation.models import Change, Membership, Player
from ratings.lists.columns import KEPT
from ratings.lists.kept_categories import keep_categories
from ratings.lists.lines import ListLine
from ratings.models import ListRow, OfficialList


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


def without_erased(non_members: Sequence[int | None]) -> list[int | None]:
    """A list's `non_members` must not tell of an erased person, whose periods are gone.

    A blank takes their place at the end, since a revision asks whether anyone was left off.
    """
    erased = set(Player.objects.filter(erased=True).values_list("pk", flat=True))
    others = [pk for pk in non_members if pk not in erased]
    return others + [None] * (len(non_members) - len(others))


def forget_erased_non_members() -> None:
    for official in OfficialList.objects.exclude(non_members=[]).only("non_members"):
        if (kept := without_erased(official.non_members)) != official.non_members:
            official.non_members = kept
            official.save(update_fields=["non_members"])


def _has_other_members(preview: OfficialList) -> bool:
    """Whether the memberships at its cut-off would now put someone on it, or take someone off."""
    if (members := members_for(preview)) is None:
        return bool(preview.non_members)
    listed = preview.rows.values_list("player", flat=True)
    return not (members.issuperset(listed) and members.isdisjoint(preview.non_members))

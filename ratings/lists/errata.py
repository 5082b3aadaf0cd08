"""What differs between a revision of an official list and the one before it.

Errata are read from what the two lists store. So nothing done later changes them, and erasing a
person's rows erases their errata.
"""

from collections.abc import Callable, Iterator
from decimal import Decimal
from operator import attrgetter
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from federation.templatetags.figures import figure
from ratings.lists.columns import KEPT
from ratings.lists.lines import is_blank
from ratings.models import ListRow, OfficialList

RowPair = tuple[ListRow | None, ListRow | None]
"""A player's row before and after. None where they are not on that list."""

USUAL_DECIMALS = 2


class ChangedCell(NamedTuple):
    title: str
    was: str
    now: str


class Erratum(NamedTuple):
    name: str
    differences: list[ChangedCell]


def errata(official: OfficialList) -> list[Erratum]:
    """An erratum for each player whose row differs in anything that a list shows.

    Those who only changed places come last.
    """
    pairs = _row_pairs(official)
    decimals = _decimals(pairs)
    found = []
    for was, now in pairs:
        if was and now:
            differences = list(_differences(was, now, decimals))
        else:
            ends = (_standing(row.rank, row.rating, decimals) if row else "—" for row in (was, now))
            title = _("Enters the list") if now else _("Leaves the list")
            if was and str(was.player_id) in official.merged:
                title = _("Merged into another record")
            differences = [ChangedCell(title, *ends)]
        if differences and (row := now or was):
            found.append(Erratum(row.name, differences))
    return sorted(found, key=lambda each: [one.title for one in each.differences] == [_("Rank")])


def has_same_figures(official: OfficialList) -> bool:
    """Whether the results give what they gave for the revision before, whatever else differs.

    Someone who has paid since makes no difference, and nor do ranks or provisional marks.
    """
    names = {column.name for column in KEPT if not column.is_personal} - {"provisional"}
    figures = attrgetter(*names)
    left_off = set(official.replaces.non_members if official.replaces else ())
    for was, now in _row_pairs(official):
        has_paid = now and now.player_id in left_off
        if not has_paid and not (was and now and figures(was) == figures(now)):
            return False
    return True


def _row_pairs(official: OfficialList) -> list[RowPair]:
    if not official.replaces:
        return []
    was = {row.player_id: row for row in official.replaces.rows.all()}
    now = {row.player_id: row for row in official.rows.all()}
    for record, survivor in official.merged.items():
        if survivor not in was:  # The same person under another id, as after getting a number.
            was[survivor] = was.pop(int(record))
    return [(was.get(player), now.get(player)) for player in now | was]


def _decimals(pairs: list[RowPair]) -> int:
    """None for whole ratings. Else two, or more where only those tell two ratings apart."""
    most, changed = 0, []
    for was, now in pairs:
        for row in filter(None, (was, now)):
            most = max(most, len(f"{Decimal(str(row.rating)).normalize():f}".partition(".")[2]))
        if was and now and was.rating != now.rating:
            changed.append((was.rating, now.rating))
    for decimals in range(USUAL_DECIMALS, most):
        if all(figure(old, decimals) != figure(new, decimals) for old, new in changed):
            return decimals
    return max(most, USUAL_DECIMALS) if most else 0


def _differences(was: ListRow, now: ListRow, decimals: int) -> Iterator[ChangedCell]:
    if was.rating != now.rating:
        yield ChangedCell(_("Rating"), figure(was.rating, decimals), figure(now.rating, decimals))
    if was.rank != now.rank:
        yield ChangedCell(_("Rank"), str(was.rank), str(now.rank))
    for column in KEPT:
        values = getattr(was, column.name), getattr(now, column.name)
        if column.name != "rating" and values[0] != values[1]:
            old, new = (_shown(value, column.show) for value in values)
            if old != new:
                yield ChangedCell(str(column.title), old, new)
    earlier = [(row.previous_rank, row.previous_rating) for row in (was, now)]
    if earlier[0] != earlier[1]:
        ends = (_standing(rank, rating, decimals) if rank else "—" for rank, rating in earlier)
        yield ChangedCell(_("On the previous list"), *ends)


def _shown(value: Any, show: Callable[[Any], str]) -> str:
    return "—" if is_blank(value) else show(value)


def _standing(rank: int, rating: float | None, decimals: int) -> str:
    return f"{figure(rating, decimals)} (#{rank})"

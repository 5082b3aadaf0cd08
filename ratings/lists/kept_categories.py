"""The categories on a revision of an official list.

Categories have no dates, so a revision keeps those of the list that it replaces: a student who
has left since stays on last year's student list. One that was wrong can be renewed in the preview.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from django.utils.translation import gettext as _

from federation.database import writing
from federation.models import PlayerCategory
from federation.refusals import ChangedMeanwhile, Refused
from ratings.models import ListRow, OfficialList, Run


def keep_categories(rows: Iterable[ListRow], was: dict[int, ListRow]) -> None:
    """Give rows their former categories. A new one keeps those of its own that the list had."""
    known = {name for row in was.values() for name in row.categories}
    for row in rows:
        if row.player_id in was:
            row.categories = was[row.player_id].categories
        else:
            row.categories = [name for name in row.categories if name in known]


def differing_categories(preview: OfficialList) -> dict[str, int]:
    """By name, how many of its players would enter or leave a category if it were renewed."""
    today, counts = _categories_today(), Counter[str]()
    for player, names in preview.rows.values_list("player", "categories"):
        counts.update(today[player].symmetric_difference(names))
    return dict(sorted(counts.items()))


@writing()
def renew_category(preview: OfficialList, name: str) -> None:
    """Put in one of a preview's categories those who are in it today, and nobody else."""
    if not OfficialList.objects.filter(pk=preview.pk, revision=None).exists():
        raise ChangedMeanwhile
    if not _renew(preview, name):
        text = _("No category “%(name)s” differs between this list and today.")
        raise Refused(text % {"name": name})
    renewed = sorted({*renewed_categories(preview), name})
    Run.objects.filter(official_list=preview).update(request=renewed)


def renewed_categories(preview: OfficialList) -> list[str]:
    """They are noted on its run, so that previewing again can ask for the same."""
    return Run.objects.get(official_list=preview).request or []


def renew_as_asked(preview: OfficialList) -> None:
    for name in renewed_categories(preview):
        _renew(preview, name)


def _renew(preview: OfficialList, name: str) -> bool:
    today, changed = _categories_today(), []
    for row in preview.rows.only("of", "player", "categories"):
        if (name in row.categories) != (name in today[row.player_id]):
            row.categories = sorted(set(row.categories) ^ {name})
            changed.append(row)
    ListRow.objects.bulk_update(changed, ["categories"], batch_size=500)
    return bool(changed)


def _categories_today() -> dict[int, set[str]]:
    names = defaultdict(set)
    for player, name in PlayerCategory.objects.values_list("player", "category__name"):
        names[player].add(name)
    return names

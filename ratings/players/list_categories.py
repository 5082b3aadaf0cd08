"""The categories that a player list gives, and taking them back.

A batch notes in `listed` whom it put in which. Several can have the same, which goes with the last.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from federation.models import Category, PlayerCategory
from tournaments.imports.people import Person
from tournaments.leftovers import ids_in
from tournaments.models import Batch
from tournaments.wording import some_names

NOTE = "playercategory"


@dataclass
class CategoriesPlan:
    new: list[PlayerCategory] = field(default_factory=list)
    repeated: set[int] = field(default_factory=set)
    """The stored rows that are given again."""
    unknown: list[str] = field(default_factory=list)
    """Names that no category has. A list makes none, since a category is public."""

    @property
    def warning(self) -> str:
        if not self.unknown:
            return ""
        text = _("These are left out, since no officer has added them as categories: %(names)s.")
        return text % {"names": some_names(list(dict.fromkeys(self.unknown)))}


def plan_categories(given: Iterable[tuple[Person, str]]) -> CategoriesPlan:
    """Sort people, who can be new, with names of categories by whether they are in them."""
    plan = CategoriesPlan()
    if not (given := list(given)):
        return plan
    by_name = {each.name.casefold(): each for each in Category.objects.all()}
    rows = PlayerCategory.objects.values_list("player__public_id", "category", "pk")
    stored = {(public_id, category): pk for public_id, category, pk in rows}
    new: dict[tuple[str, int], PlayerCategory] = {}
    for person, name in given:
        if not (category := by_name.get(name.casefold())):
            plan.unknown.append(name)
        elif (key := (person.player.public_id, category.pk)) in stored:
            plan.repeated.add(stored[key])
        elif not person.player.erased:
            whose = {"player": person.player, "entered_as": person.entered_as}
            new.setdefault(key, PlayerCategory(category=category, **whose))
    plan.new = list(new.values())
    return plan


def store_categories(plan: CategoriesPlan) -> set[int]:
    """Add the new rows, and return all that their batch has. An officer's own are no batch's."""
    PlayerCategory.objects.bulk_create(plan.new)
    listed = Batch.objects.values_list("listed", flat=True) if plan.repeated else []
    return (ids_in(listed)[NOTE] & plan.repeated).union(each.pk for each in plan.new)


def categories_going(
    batch: Batch, others: Iterable[Mapping[str, list[int]]]
) -> list[PlayerCategory]:
    """The rows that go with a batch. `others` are the notes of those that stay."""
    if not (own := set(batch.listed.get(NOTE, []))):
        return []
    return list(PlayerCategory.objects.in_bulk(own - ids_in(others)[NOTE]).values())

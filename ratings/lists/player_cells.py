"""A player's title and categories, as one SQL value each for a list's row."""

import datetime as dt
from functools import cache
from typing import Any

from django.db.models import BigIntegerField, Case, OuterRef, Subquery, Sum, When

from federation.models import Award, Category, PlayerCategory, Title


def title_cell(until: dt.date) -> tuple[Subquery, None] | None:
    """The short form of the highest title held on a day. None if there are no titles."""
    if not Title.objects.exists():
        return None
    held = Award.objects.held_on(until).filter(player=OuterRef("player"))
    return Subquery(held.values("title__short")[:1]), None


def categories_cell(until: dt.date) -> tuple[Subquery, Any] | None:
    """A number with a bit for each category, and what makes names of it. They have no dates.

    So a list has only a few different values to filter by, however many players it has.
    """
    bits = {1 << index: category for index, category in enumerate(Category.objects.order_by("pk"))}
    if not bits:
        return None
    whens = [When(category=category, then=bit) for bit, category in bits.items()]
    own = PlayerCategory.objects.filter(player=OuterRef("player")).values("player")
    summed = own.annotate(bits=Sum(Case(*whens, default=0, output_field=BigIntegerField())))

    @cache
    def names(number: int | None) -> list[str]:
        return sorted(category.name for bit, category in bits.items() if bit & (number or 0))

    return Subquery(summed.values("bits")), names

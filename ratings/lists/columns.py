"""The columns of a rating list.

The live, as-of and official lists, their sorting, filters and downloads, the API and erasing all
go by `COLUMNS`. Official lists keep a column if `ListRow` has a field of its name.
"""

import datetime as dt
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import F
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from federation.models import Pool
from federation.tables import FIGURE, STRONG_FIGURE, WIDE_FIGURE, WIDE_ONLY
from federation.templatetags.figures import change, figure
from ratings.engine.systems import SYSTEMS
from ratings.lists.age_groups import AgeGroups
from ratings.lists.deviations import deviations
from ratings.lists.player_cells import categories_cell, title_cell
from ratings.models import ListRow, traits_of

Convert = Callable[[Any], Any]


class ListContext(NamedTuple):
    """Which list a column is computed for."""

    pool: Pool
    until: dt.date = dt.date.max
    """The last day that counts."""
    year: int = 0
    """The year that ages are taken in, if not the present one."""


@dataclass(frozen=True)
class ListColumn:
    name: str
    """In addresses and in the API."""
    title: Any
    type: Any
    """`str`, `list[str]`, `bool`, `int`, `float` or `dt.date`."""
    source: str = ""
    """What both a `LiveRating` and a `ReplayRow` have, or a path such as "player__country"."""
    convert: Callable[[ListContext], Convert] | None = None
    """Makes the function from the source's value to the column's."""
    subquery: Callable[[dt.date], tuple[Any, Convert | None] | None] | None = None
    """For a source with several rows to a player: makes its `CellSource`, if it is in use."""
    applies: Callable[[Pool], object] = lambda pool: True
    """Whether a pool's lists have it."""
    since_previous: Any = None
    """On an official list, how it is computed from `ListRow` and the list before."""
    show: Callable[[Any], str] = str
    """It gets a `float` as a whole number, which is also what a download has."""
    style: Mapping[str, Any] | None = None
    best_is_highest: bool = False
    """Whether sorting by it begins with the highest."""
    always_shown: bool = False
    """Other columns are left off a page on which nobody has a value."""
    has_heading: bool = True
    """Whether pages give it a column of its own, as downloads always do."""
    filter: str = ""
    """The parameter of the address that filters by it."""
    about: str | None = None
    """For the API's reference."""

    @property
    def is_personal(self) -> bool:
        """Whether it describes the person, so that erasing them removes it from official lists."""
        return self.source.startswith("player__")

    @property
    def blank(self) -> Any:
        return [] if self.type == list[str] else None


def _age_groups(context: ListContext) -> Convert:
    return AgeGroups(context.pool, context.year).of


def _deviation(context: ListContext) -> Convert:
    deviation = deviations(context.pool, context.until)
    state_type = SYSTEMS[context.pool.system].state_type
    return lambda state: deviation(state_type(*state))


COLUMNS = [
    ListColumn(
        "climb",
        _("Places"),
        int,
        since_previous=F("previous_rank") - F("rank"),
        show=lambda places: change(places) if places else "",
        style=WIDE_FIGURE,
        best_is_highest=True,
        about="Places gained since the previous official list.",
    ),
    ListColumn("name", _("Player"), str, "player__name", always_shown=True),
    ListColumn(
        "title",
        pgettext_lazy("of a player", "Title"),
        str,
        "player__awards",
        subquery=title_cell,
        has_heading=False,
        about="The short form of the highest title that was held on the list's day.",
    ),
    ListColumn(
        "age_groups",
        _("Age group"),
        list[str],
        "player__birth_year",
        convert=_age_groups,
        applies=lambda pool: pool.age_groups,
        show=", ".join,
        style=WIDE_ONLY,
        filter="group",
        about="As of this year or, on an official list, of the year of its cut-off.",
    ),
    ListColumn(
        "categories",
        _("Category"),
        list[str],
        "player__categories",
        subquery=categories_cell,
        show=", ".join,
        has_heading=False,
        filter="category",
        about="As they are now or, on an official list, as they were published.",
    ),
    ListColumn("club", _("Club"), str, "player__club__name", style=WIDE_ONLY, filter="club"),
    ListColumn("country", _("Country"), str, "player__country", style=WIDE_ONLY, filter="country"),
    ListColumn(
        "rating",
        _("Rating"),
        float,
        "rating",
        show=figure,
        style=STRONG_FIGURE,
        best_is_highest=True,
        always_shown=True,
    ),
    ListColumn(
        "provisional",
        _("Provisional"),
        bool,
        "games",
        convert=lambda context: context.pool.is_provisional,
        applies=lambda pool: pool.provisional_games,
        has_heading=False,
        show=lambda is_provisional: str(_("Yes")) if is_provisional else "—",
    ),
    ListColumn(
        "deviation",
        _("Deviation"),
        float,
        "state",
        convert=_deviation,
        applies=lambda pool: traits_of(pool).has_deviation,
        show=lambda deviation: f"±{figure(deviation)}",
        style=WIDE_FIGURE,
    ),
    ListColumn(
        "change",
        _("Last change"),
        float,
        "change",
        since_previous=F("rating") - F("previous_rating"),
        show=change,
        style=FIGURE,
        best_is_highest=True,
        always_shown=True,
        about="In the last event or rated month. On an official list, since the previous list.",
    ),
    ListColumn("games", _("Games"), int, "games", style=WIDE_FIGURE, best_is_highest=True),
    ListColumn(
        "played",
        _("Last played"),
        dt.date,
        "played",
        show=date_format,
        style=WIDE_FIGURE,
        best_is_highest=True,
    ),
]

BY_NAME = {column.name: column for column in COLUMNS}
FILTERED = [column for column in COLUMNS if column.filter]
KEPT = [column for column in COLUMNS if hasattr(ListRow, column.name)]
"""Those that an official list copies into its rows."""


class CellSource(NamedTuple):
    """Where a row has a column, and what converts the stored value into the column's."""

    lookup: Any
    convert: Convert | None = None

    def value(self, stored: Any) -> Any:
        return self.convert(stored) if self.convert else stored


def sources_for(context: ListContext) -> dict[str, CellSource]:
    """By name, the columns that a live or replayed list has."""
    sources = {}
    for column in COLUMNS:
        if column.subquery:
            if cell := column.subquery(context.until):
                sources[column.name] = CellSource(*cell)
        elif column.source and column.applies(context.pool):
            convert = column.convert(context) if column.convert else None
            sources[column.name] = CellSource(column.source, convert)
    return sources

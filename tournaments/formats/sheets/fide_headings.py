"""The headings of FIDE's player list, some of which mean something else in other lists."""

import datetime as dt
import re
from collections.abc import Sequence

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"({'|'.join(_MONTHS)})[a-z]?-?([0-9]{{2}})")
_ID = ("id number", "id_number")
_FIELDS = {
    **dict.fromkeys(_ID, "fide_id"),
    **{"name": "name", "fed": "country", "srtng": "rating", "rating": "rating"},
    **{"b-day": "birth_year", "born": "birth_year"},
}
"""Not the games, which are one month's. A rating's game count is the whole career's."""


def are_fides(headings: Sequence[str]) -> bool:
    own = [each.lower() for each in headings]
    has_figures = {"b-day", "srtng"}.intersection(own) or {"titl", "flag"}.issubset(own)
    return bool(has_figures) and own[0] in _ID and "fed" in own and own[1] == "name"


def field_under(heading: str) -> str:
    return "rating" if _MONTH.fullmatch(heading.lower()) else _FIELDS.get(heading.lower(), "")


def month_in(headings: Sequence[str]) -> dt.date | None:
    """The first day of the month that heads the ratings, as "JAN25" does."""
    for heading in headings:
        if month := _MONTH.fullmatch(heading.lower()):
            year = int(month[2])
            return dt.date(year + (1900 if year >= 70 else 2000), _MONTHS.index(month[1]) + 1, 1)
    return None

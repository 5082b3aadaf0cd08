"""The period of membership in a row of a player list."""

import calendar
import datetime as dt
import re

from tournaments.formats.dates import YEARS, Dates
from tournaments.formats.problems import Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import Period
from tournaments.formats.sheets.headings import vocabulary, word_key

FOR_LIFE = "lifetime"
_NO_END = vocabulary(
    {
        None: f"{FOR_LIFE}, life, for life, open, tills vidare, livstid, ständig, doživotne,"
        "na neurčito, бессрочно, пожизненно"
    }
)
_LAST_POSSIBLE = re.compile(r"9999(-12-31.*)?|(31[./]12|12/31)[./]9999")
_NOTHING = re.compile(r"[0 ./:-]*")
_YEAR = re.compile(r"([0-9]{4})(?:[.,]00?| ?г\.?)?")
_SEASON = re.compile(r"[0-9]{2}([0-9]{2}) ?[-–/] ?(?:[0-9]{2})?([0-9]{2})")
_MONTHS = (
    re.compile(r"(?P<year>[0-9]{4})[-/](?P<month>0?[1-9]|1[0-2])"),
    re.compile(r"(?P<month>0?[1-9]|1[0-2]) ?[-./] ?(?P<year>[0-9]{4})"),
)


def read_period(since: str, until: str, dates: Dates) -> Period | None:
    """A year or a month counts whole, and an empty cell leaves its end open."""
    since, until = ("" if _NOTHING.fullmatch(text) else text for text in (since, until))
    if not since and not until:
        return None
    has_end = until and word_key(until) not in _NO_END and not _LAST_POSSIBLE.fullmatch(until)
    first = _days(since, dates)[0] if since else None
    last = _days(until, dates)[1] if has_end else None
    if first and last and last < first:
        text = _("The membership ends on %(last)s, before it begins on %(first)s.")
        raise Unreadable(text, first=first.isoformat(), last=last.isoformat())
    return Period(first, last)


def period_cells(period: Period | None) -> tuple[object, object]:
    """The cells that `read_period` reads as this period."""
    if period and not any(period):
        return None, FOR_LIFE
    return period or (None, None)


def _days(text: str, dates: Dates) -> tuple[dt.date, dt.date]:
    """The first and the last day of a year, a month or a day."""
    if (found := _YEAR.fullmatch(text)) and (year := int(found[1])) in YEARS:
        return dt.date(year, 1, 1), dt.date(year, 12, 31)
    if (found := _SEASON.fullmatch(text)) and (int(found[1]) + 1) % 100 == int(found[2]):
        raise Unreadable(
            _("“%(text)s” looks like a season. Give its day, written like 2024-06-30."), text=text
        )
    for pattern in _MONTHS:
        if (found := pattern.fullmatch(text)) and (year := int(found["year"])) in YEARS:
            first = dt.date(year, int(found["month"]), 1)
            return first, first.replace(day=calendar.monthrange(year, first.month)[1])
    day = dates.read(text)[0]
    return day, day

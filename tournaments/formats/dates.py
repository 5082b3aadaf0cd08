"""Dates as people and spreadsheets write them. One that can be read in two ways is not guessed."""

import datetime as dt
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from federation.names.folding import fold, tidy
from tournaments.formats.problems import Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import DateOrder

Moment = tuple[dt.date, dt.time | None]

YEARS = range(1800, 2200)
_LAST_SHORT_YEAR = 2068  # As in POSIX: "68" is 2068 and "69" is 1969.
_LONGEST = 60
_WIDEST_OFFSET = 14
_LONGEST_SITTING = 4
_REMEMBERED = 2**14
_EXCEL_EPOCH = dt.datetime(1899, 12, 30)

_SERIAL = re.compile(r"[1-6][0-9]{4}([.,][0-9]+)?")
_YEAR_FIRST = re.compile(r"([0-9]{4})(?: ?[-./] ?| )([0-9]{1,2})(?: ?[-./] ?| )([0-9]{1,2})\.?")
_COMPACT = re.compile(r"(19[0-9]{2}|20[0-9]{2})([0-9]{2})([0-9]{2})")
_NUMERIC = re.compile(r"([0-9]{1,2}) ?([-./]) ?([0-9]{1,2}) ?\2 ?([0-9]{4}|[0-9]{1,2})\.?")
_CLOCK = re.compile(
    r"(?:,? (?:at |kl\.? )?|(?<=[0-9])T)(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})"
    r"(?::(?P<second>[0-9]{2})(?:[.,][0-9]+)?)? ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?P<utc>Z|UTC|GMT)?(?:(?P<sign>[+-])(?P<hours>[0-9]{1,2})(?::?(?P<minutes>[0-9]{2}))?)?$",
    re.IGNORECASE,
)
_TIME_OF_DAY = re.compile(r"(?:kl\.? ?)?([0-9]{1,2})(?:[:.h]([0-9]{2}(?::[0-9]{2}.*)?))?(.*)", re.I)
_FRACTION = re.compile(r"0[.,][0-9]+")
_MONTH_WORDS = (
    "january jan januari januára январь января янв",
    "february feb februari február februára февраль февраля фев",
    "march mar mars marec marca март марта мар",
    "april apr apríla апрель апреля апр",
    "may maj mája май мая",
    "june jun juni júna июнь июня июн",
    "july jul juli júla июль июля июл",
    "august aug augusti augusta август августа авг",
    "september sep sept septembra сентябрь сентября сен сент",
    "october oct oktober okt októbra октябрь октября окт",
    "november nov novembra ноябрь ноября ноя",
    "december dec decembra декабрь декабря дек",
)
_MONTHS = {
    word: month for month, words in enumerate(_MONTH_WORDS, 1) for word in fold(words).split()
}
_FILLER = re.compile(
    r"st|nd|rd|th|of|den|г|года|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?"
)


class Dates:
    """Reads the dates of one file, each in the light of the others."""

    def __init__(self, texts: Iterable[str], order: DateOrder | None) -> None:
        self._order = order
        self._known = lru_cache(maxsize=_REMEMBERED)(self._read)
        self._known_day = lru_cache(maxsize=_REMEMBERED)(self._day)
        self._orders: dict[str, set[DateOrder]] = {}
        """For each separator, the orders that fit every date written with it."""
        for text in set(texts):
            if len(text) > _LONGEST or not _NUMERIC.match(text := tidy(text)):
                continue
            numeric = _NUMERIC.fullmatch(_CLOCK.sub("", text))
            if numeric and (fitting := set(_readings(numeric))):
                self._orders[numeric[2]] = self._orders.get(numeric[2], fitting) & fitting

    def read(self, text: str) -> Moment:
        """The day, and the time of day if there is one, as they are written."""
        day, time = self.read_with_offset(text)
        return day, time and time.replace(tzinfo=None)

    def read_with_offset(self, text: str) -> Moment:
        try:
            return self._known(text)
        except ValueError:
            raise Unreadable(
                _("“%(text)s” is not a possible date. Write it like 2024-03-25."),
                text=text[:_LONGEST],
            ) from None

    def _read(self, text: str) -> Moment:
        text = tidy(text)
        if len(text) > _LONGEST:
            raise ValueError(text)
        if _SERIAL.fullmatch(text):
            return _from_serial(float(text.replace(",", ".")))
        clock = _CLOCK.search(text)
        day = text[: clock.start()] if clock else text
        return self._known_day(day), _time(clock) if clock else None

    def _day(self, text: str) -> dt.date:
        if plain := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
            return _date(*plain.groups())
        if numeric := _NUMERIC.fullmatch(text):
            return self._choose(numeric)
        return _with_month_name(text)

    def _choose(self, numeric: re.Match[str]) -> dt.date:
        text, readings = numeric[0], _readings(numeric)
        if not readings:
            raise ValueError(text)
        if self._order in readings:
            return readings[self._order]
        possible = _orders_of(numeric)
        if len(possible) > 1 and self._order in possible:
            raise Unreadable(
                _("The date “%(text)s” does not fit the chosen order of day, month and year."),
                option="date_order",
                text=text,
            )
        fitting = self._orders.get(numeric[2], possible) if len(possible) > 1 else possible
        days = sorted({day for order, day in readings.items() if order in fitting})
        if len(days) == 1:
            return days[0]
        if len(days := days or sorted(set(readings.values()))) == 1:
            raise Unreadable(
                _("“%(text)s” and other dates in this file put day and month in different orders."),
                option="date_order",
                text=text,
            )
        raise Unreadable(
            _("The date “%(text)s” can mean %(one)s or %(other)s. Say which order is meant."),
            option="date_order",
            text=text,
            one=", ".join(day.isoformat() for day in days[:-1]),
            other=days[-1].isoformat(),
        )


def read_time(text: str) -> dt.time:
    """A time of day such as `18:30`, `18.30` or `6 pm`, or as a spreadsheet's fraction of a day."""
    with suppress(ValueError):
        if _FRACTION.fullmatch(text):
            # "0.25" is six o'clock as a fraction, and could as well be 25 past midnight.
            if len(text) != len("0.25") or int(text[2:]) >= 60:
                days = dt.timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
                return (_EXCEL_EPOCH + days).time()
        elif found := _TIME_OF_DAY.fullmatch(text):
            hour, minutes, rest = found.groups()
            clock = _CLOCK.fullmatch(f" {hour}:{minutes or '00'}{rest}")
            if clock and (minutes or clock["half"]):
                return _time(clock)
    raise Unreadable(
        _(
            "“%(text)s” is not a time of day. Write it like 18:30, or give the column another "
            "heading if it holds something else."
        ),
        text=text[:_LONGEST],
    )


def _orders_of(numeric: re.Match[str]) -> set[DateOrder]:
    """The orders of day, month and year in use for a date of this shape.

    Nobody puts the month first with dots.
    """
    orders: set[DateOrder] = {"dmy"}
    if numeric[2] != ".":
        orders.add("mdy")
    if len(numeric[1]) == 2 and len(numeric[4]) <= 2:
        orders.add("ymd")
    return orders


def _readings(numeric: re.Match[str]) -> dict[DateOrder, dt.date]:
    readings = {}
    for order in _orders_of(numeric):
        parts = dict(zip(order, numeric.group(1, 3, 4), strict=True))
        with suppress(ValueError):
            readings[order] = _date(parts["y"], parts["m"], parts["d"])
    return readings


def _with_month_name(text: str) -> dt.date:
    """Read a date like `May 29, 2020`, `29-May-20`, `Friday 29th May 2020` or `29 мая 2020 г.`"""
    parts = re.findall(r"[0-9]+|[^0-9 ]+", fold(text))
    numbers = [part for part in parts if part.isascii() and part.isdigit()]
    words = [part for part in parts if part not in numbers and not _FILLER.fullmatch(part)]
    if len(numbers) != 2 or len(words) != 1 or words[0] not in _MONTHS:
        raise ValueError(text)
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return _date(year, str(_MONTHS[words[0]]), day)


def _date(year: str, month: str, day: str) -> dt.date:
    number = int(year)
    if len(year) == 2:
        number += 2000 if 2000 + number <= _LAST_SHORT_YEAR else 1900
    if number not in YEARS or len(day) > 2:
        raise ValueError(year)
    return dt.date(number, int(month), int(day))


def _time(clock: re.Match[str]) -> dt.time:
    hour = int(clock["hour"])
    if clock["half"]:
        if hour > 12:
            raise ValueError(hour)
        hour = hour % 12 + (12 if clock["half"].lower() == "p" else 0)
    return dt.time(hour, int(clock["minute"]), int(clock["second"] or 0), 0, _offset(clock))


def _offset(clock: re.Match[str]) -> dt.tzinfo | None:
    if not clock["sign"]:
        return dt.UTC if clock["utc"] else None
    hours, minutes = int(clock["hours"]), int(clock["minutes"] or 0)
    if clock["sign"] == "-" and not (clock["utc"] or clock["second"] or clock[0][0] in "Tt"):
        # "10:00-12:00" is when a game began and ended, and so is "11:00-1:00".
        length = (hours - int(clock["hour"])) % 12
        is_joined = clock.string[clock.start("sign") - 1] != " "
        if hours > 12 or (is_joined and length <= _LONGEST_SITTING):
            return None
    if hours > _WIDEST_OFFSET or minutes >= 60:
        raise ValueError(hours)
    offset = dt.timedelta(hours=hours, minutes=minutes)
    return dt.timezone(-offset if clock["sign"] == "-" else offset)


def _from_serial(days: float) -> Moment:
    moment = _EXCEL_EPOCH + dt.timedelta(seconds=round(days * 86400))
    return moment.date(), None if days.is_integer() else moment.time()

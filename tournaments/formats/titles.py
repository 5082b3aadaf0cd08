"""A tournament's name and dates, from what its file says and what a person adds."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from federation.names.folding import tidy
from tournaments.formats.dates import Dates
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import DateOrder, Options, Reading
from tournaments.formats.records import Event, SectionRecord


class Stated(NamedTuple):
    """A value as a file spells it, and its line."""

    text: str = ""
    line: int = 0


UNSTATED = Stated()


@dataclass(frozen=True)
class Heading:
    """What a file says of its tournament. Any of it can be missing."""

    source: str
    line: int = 0
    name: str = ""
    first_day: Stated = UNSTATED
    last_day: Stated = UNSTATED
    order: DateOrder | None = None
    """The order of day, month and year, where the format or the file settles it."""


def add_event(
    reading: Reading,
    heading: Heading,
    sections: list[SectionRecord],
    options: Options,
    *,
    alone: bool = True,
) -> None:
    """Add a tournament to a reading, with whatever is wrong with it as a whole.

    The options replace the name and date of a tournament that is `alone` in its file, and only
    fill the gaps of one among several.
    """

    def refuse(message: str, option: str = "", **values: object) -> None:
        reading.problems.append(
            Problem(message, values, heading.source, heading.line, option=option)
        )

    if not reading.errors and not any(section.games for section in sections):
        refuse(_("There are no finished games in this file."))
    for repeated, count in Counter(section.name for section in sections).items():
        if count > 1:
            refuse(_("More than one division is called “%(name)s”."), name=repeated)

    given, stated = tidy(options.name), tidy(heading.name)
    name = (given or stated) if alone else (stated or given)
    if not name:
        refuse(_("The file does not name the tournament. Give its name."), "name")

    first, last, problems = _read_days(heading, options.date_order)
    if options.date:
        last = last if last and not alone else options.date
    else:
        reading.problems += problems
    if last:
        start = first if first and first <= last else None
        reading.events.append(Event(name, last, start_date=start, sections=sections))


def _read_days(
    heading: Heading, order: DateOrder | None
) -> tuple[dt.date | None, dt.date | None, list[Problem]]:
    """The first and the last day, each if it can be trusted, and what stood in the way."""
    source, start = heading.source, heading.first_day
    end = heading.last_day if heading.last_day.text else start
    if not end.text:
        message = _("The file does not say when the tournament ended. Give its last day.")
        return None, None, [Problem(message, {}, source, heading.line, option="date")]

    dates = Dates([start.text, end.text], heading.order or order)
    first, problems = None, []
    if start.text:
        try:
            first = dates.read(start.text)[0]
        except Unreadable as error:
            problems.append(error.at(source, start.line, warning=not error.option))
    try:
        last = dates.read(end.text)[0]
    except Unreadable as error:
        return first, None, [replace(error.at(source, end.line), option=error.option or "date")]
    if first and first > last:
        message = _("The last day, %(last)s, is before the first day, %(first)s.")
        values = {"first": first.isoformat(), "last": last.isoformat()}
        return first, None, [Problem(message, values, source, end.line, option="date")]
    return first, last, problems

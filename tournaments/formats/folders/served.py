"""Which sections each sheet of starting ratings is for."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from tournaments.formats.folders.kinds import FolderFile
from tournaments.formats.folders.listing import LEAVE_OUT
from tournaments.formats.folders.parts import Part, fits_row
from tournaments.formats.folders.paths import subject_of
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import IndexRow
from tournaments.formats.records import Event, SectionRecord

_MOST_NAMED = 5


class Served(NamedTuple):
    """Sections of one event that a sheet is for."""

    event: Event
    sections: Sequence[SectionRecord]


def pair_sheets(
    sheets: Sequence[FolderFile],
    parts: Sequence[Part],
    left_out: Sequence[str],
    problems: list[Problem],
) -> dict[FolderFile, list[Served]]:
    """A sheet is for what its rows say, or else for the results that are named like it, or else
    for those in its folder that have no sheet of their own.
    """
    by_subject = defaultdict(list)
    for part in parts:
        for subject in {subject_of(file.name) for file in part.files}:
            by_subject[subject].append(part)
    gone = {subject_of(name): name for name in left_out}
    served: dict[FolderFile, list[Served]] = {}
    for sheet in sheets:
        alike, strays = by_subject[subject := subject_of(sheet.name)], list[Problem]()
        found = _by_rows(sheet, alike, parts, strays) if sheet.rows else _all_of(alike)
        if not found and subject in gone:
            message = _("This sheet was not used, since %(other)s is left out.")
            strays = [Problem(message, {"other": gone[subject]}, sheet.name, warning=True)]
        problems += strays
        if found or strays:
            served[sheet] = found
    rest = sorted((each for each in sheets if each not in served), key=_depth, reverse=True)
    for _level, as_deep in groupby(rest, _depth):
        taken = {id(each.event) for each in chain(*served.values())}
        for sheet in as_deep:
            beside = _all_of(_beside(sheet, parts))
            served[sheet] = [each for each in beside if id(each.event) not in taken]
            problems += _doubts(sheet, served[sheet], beside)
    return served


def count_events(served: Sequence[Served]) -> int:
    """The files of one tournament count once."""
    return len({(each.event.name or id(each.event), each.event.date) for each in served})


def _by_rows(
    sheet: FolderFile, alike: Sequence[Part], parts: Sequence[Part], problems: list[Problem]
) -> list[Served]:
    served = []
    for row in sheet.rows:
        found = [] if row.section else list(_said_by(row, alike))
        found = found or list(_said_by(row, parts))
        served += found
        if not found:
            message = _("No results have the tournament, date and section of “%(file)s”.")
            place = row.source or sheet.name, row.line
            problems.append(Problem(message, {"file": sheet.name}, *place, option=LEAVE_OUT))
        elif not row.name and not row.date:
            problems += _doubts(sheet, found, found)
    return served


def _all_of(parts: Sequence[Part]) -> list[Served]:
    return list(_said_by(IndexRow(), parts))


def _depth(sheet: FolderFile) -> int:
    return sheet.name.count("/")


def _said_by(row: IndexRow, parts: Sequence[Part]) -> Iterator[Served]:
    wanted = row.section.casefold()
    for part in parts:
        for event in part.reading.events:
            if not fits_row(event, row):
                continue
            sections = event.sections
            if wanted:
                names = [(each.name, part.given_section(each)) for each in sections]
                fitting = [wanted in map(str.casefold, each) for each in names]
                sections = [each for each, fits in zip(sections, fitting, strict=True) if fits]
            if sections:
                yield Served(event, sections)


def _beside(sheet: FolderFile, parts: Sequence[Part]) -> Sequence[Part]:
    """The results in a sheet's folder or, if it has none, all of them."""
    folder = posixpath.dirname(sheet.name) + "/"
    return [part for part in parts if part.files[0].name.startswith(folder)] or parts


def _doubts(
    sheet: FolderFile, served: Sequence[Served], among: Sequence[Served]
) -> Iterator[Problem]:
    """Warn where a sheet may be something else, such as today's list among old results."""
    if not served:
        message = _("This sheet was not used, since all the results have starting ratings already.")
        yield Problem(message, {}, sheet.name, warning=True)
    elif count_events(among) > 1:
        message = _(
            "Nothing says which event this sheet is for, so it gives starting ratings in "
            "%(events)s. If that is wrong, give it a tournament and a date, or leave it out."
        )
        names = list(dict.fromkeys(each.event.name or str(each.event.date) for each in served))
        events = ", ".join(names[:_MOST_NAMED] + ["…"] * (len(names) > _MOST_NAMED))
        yield Problem(message, {"events": events}, sheet.name, warning=True)

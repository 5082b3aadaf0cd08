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


class Served(NamedTuple):
    """Sections of one event that a sheet is for."""

    event: Event
    sections: Sequence[SectionRecord]


def pair_sheets(
    sheets: Sequence[FolderFile], parts: Sequence[Part], problems: list[Problem]
) -> dict[FolderFile, list[Served]]:
    """A sheet is for what its rows say, or else for the results that are named like it, or else
    for those in its folder that have no sheet of their own.
    """
    by_subject = defaultdict(list)
    for part in parts:
        for subject in {subject_of(file.name) for file in part.files}:
            by_subject[subject].append(part)
    served: dict[FolderFile, list[Served]] = {}
    for sheet in sheets:
        alike = by_subject[subject_of(sheet.name)]
        if sheet.rows:
            served[sheet] = []
            for row in sheet.rows:
                found = [] if row.section else list(_said_by(row, alike))
                found = found or list(_said_by(row, parts))
                served[sheet] += found
                if not found:
                    message = _("No results have the tournament, date and section of “%(file)s”.")
                    place = row.source or sheet.name, row.line
                    problems.append(
                        Problem(message, {"file": sheet.name}, *place, option=LEAVE_OUT)
                    )
        elif alike:
            served[sheet] = list(_said_by(IndexRow(), alike))
    rest = sorted((each for each in sheets if each not in served), key=_depth, reverse=True)
    for _level, as_deep in groupby(rest, _depth):
        taken = {id(each.event) for each in chain(*served.values())}
        for sheet in as_deep:
            beside = _said_by(IndexRow(), _beside(sheet, parts))
            served[sheet] = [each for each in beside if id(each.event) not in taken]
            problems += _unnamed(sheet, served[sheet])
    return served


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


def _unnamed(sheet: FolderFile, served: Sequence[Served]) -> Iterator[Problem]:
    """Warn where a sheet may be something else, such as today's list among old results."""
    count = len({(each.event.name, each.event.date) for each in served})
    if not served:
        message = _("This sheet was not used, since all the results have starting ratings already.")
        yield Problem(message, {}, sheet.name, warning=True)
    elif count > 1:
        message = _(
            "This sheet gives the starting ratings of %(count)s events. If it is for one of them, "
            "give it that name and date. If it has later ratings, leave it out."
        )
        yield Problem(message, {"count": count}, sheet.name, warning=True)

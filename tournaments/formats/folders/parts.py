"""The results in each file of several, under the name, date and section of its row."""

import posixpath
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from federation.names.folding import LONGEST_NAME
from tournaments.formats import bounds
from tournaments.formats.events import read_opened
from tournaments.formats.folders.kinds import FolderFile
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import FileKind, IndexRow, Options, Reading
from tournaments.formats.records import Event, SectionRecord
from tournaments.formats.sheets.occasions import title_key


@dataclass(eq=False)
class Part:
    """The files that are read together, which is one unless a program writes several."""

    files: list[FolderFile]
    reading: Reading

    @property
    def row(self) -> IndexRow | None:
        return self.files[0].rows[0] if self.files[0].rows else None

    def file_of(self, section: SectionRecord) -> FolderFile:
        return next((each for each in self.files if each.name == section.source), self.files[0])

    def given_section(self, section: SectionRecord) -> str:
        rows = self.file_of(section).rows
        return rows[0].section if rows else ""


def read_parts(files: Sequence[FolderFile], options: Options) -> list[Part]:
    groups: dict[Hashable, list[FolderFile]] = {}
    for file in files:
        key: Hashable = file
        if file.reader and file.reader.takes_all:
            said = [(title_key(row.name), row.date) for row in file.rows]
            key = file.reader, posixpath.dirname(file.name), *said
        groups.setdefault(key, []).append(file)
    chosen_for = _sheets_to_choose_for(files)
    parts = []
    for group, progress in options.progress.shared_among(groups.values()):
        columns = options.columns if group[0] in chosen_for else {}
        own = replace(options, columns=columns, progress=progress)
        part = Part(group, _read(group, own, is_alone=len(groups) == 1))
        if group[0] not in chosen_for:
            part.reading.columns = []
        if part.row:
            _follow_row(part, part.row)
        parts.append(part)
    return parts


def _sheets_to_choose_for(files: Sequence[FolderFile]) -> set[FolderFile]:
    """The sheets whose columns a person chooses: those with unknown headings, or else all that
    are like the first.
    """
    sheets = [each for each in files if each.opened and not each.reader]
    unknown = {each for each in sheets if each.kind is FileKind.OTHER}
    return unknown or {each for each in sheets if each.headings == sheets[0].headings}


def _read(files: Sequence[FolderFile], options: Options, *, is_alone: bool) -> Reading:
    """Among several, a file keeps its own name and date, and gets only those that it asks for."""
    if files[0].fault:
        return Reading(problems=[files[0].fault])
    opened = [each.opened for each in files if each.opened]
    row = files[0].rows[0] if files[0].rows else IndexRow()
    given = options if is_alone else replace(options, name="", date=None)
    given = replace(given, name=row.name or given.name, date=row.date or given.date)
    if options.name and options.separate_games is None and not (is_alone or row.name):
        given = replace(given, separate_games=False)  # Or it would never ask for the name.
    while True:
        reading = read_opened(opened, files[0].reader, given)
        asked = {problem.option for problem in reading.errors}
        more = replace(
            given,
            name=given.name or (options.name if "name" in asked else ""),
            date=given.date or (options.date if "date" in asked else None),
        )
        if more == given:
            return reading
        given = more


def fits_row(event: Event, row: IndexRow) -> bool:
    """Whether an event has the name and the date that a row gives, where it gives them."""
    has_name = not row.name or title_key(row.name) == title_key(event.name)
    return has_name and row.date in (None, event.date)


def _follow_row(part: Part, row: IndexRow) -> None:
    events = part.reading.events
    if len(events) > 1:
        if row.section or row.start_date or not all(fits_row(each, row) for each in events):
            message = _("This file has %(count)s events, which keep their own names and dates.")
            problem = Problem(message, {"count": len(events)}, part.files[0].name, warning=True)
            part.reading.problems.append(problem)
        return
    for event in events:
        starts = [file.rows[0].start_date for file in part.files]
        event.start_date = min(filter(None, starts), default=event.start_date)
        if row.date and event.name:
            event.time = None  # It would overrule the order of the rows.
        given = list(map(part.given_section, event.sections))
        for section, name in zip(event.sections, given, strict=True):
            if name and not section.is_day and name.casefold() != section.name.casefold():
                has_own = given.count(name) > 1 and section.name
                section.name = f"{name}, {section.name}" if has_own else name


def join_parts(parts: Iterable[Part], problems: list[Problem]) -> list[Event]:
    """The events in order. Those whose rows give them one name and date become one."""
    events: list[Event] = []
    pieces: dict[Hashable, list[tuple[Part, Event]]] = {}
    places: dict[Hashable, int] = {}
    for part in parts:
        if not part.row or len(part.reading.events) != 1 or not part.reading.events[0].name:
            events += part.reading.events
            continue
        [event] = part.reading.events
        key: Hashable = title_key(event.name), event.date
        if key in pieces:
            problems += _passed_over(part, event, events[places[key] + 1 :])
        else:
            places[key] = len(events)
            events.append(event)
        pieces.setdefault(key, []).append((part, event))
    for key, place in places.items():
        events[place] = _joined(pieces[key], problems)
    return events


def _joined(pieces: Sequence[tuple[Part, Event]], problems: list[Problem]) -> Event:
    sections: dict[str, SectionRecord] = {}
    for part, event in pieces:
        for section in event.sections:
            if len(pieces) > 1 and not section.name:
                section.name = _named_after(part.file_of(section).name)
            if (other := sections.setdefault(section.name.casefold(), section)) is not section:
                message = _(
                    "This file and %(other)s are both the section “%(name)s” of %(event)s. Give "
                    "each a section of its own, or put their games in one file."
                )
                values = {"other": other.source, "name": section.name, "event": event.name}
                problems.append(Problem(message, values, section.source))
    start = min(filter(None, (event.start_date for _part, event in pieces)), default=None)
    whole = replace(pieces[0][1], start_date=start, sections=list(sections.values()))
    known = [each for part, _event in pieces for each in part.reading.problems]
    faults = bounds.check_limits(whole, pieces[0][0].files[0].name)
    problems += [each for each in faults if each not in known]
    return whole


def _named_after(path: str) -> str:
    """The section "top" is in "top-results.csv", or in "top/results.csv"."""
    stem = re.sub(r"(?i)[ _/-]results$", "", posixpath.splitext(path)[0])
    return posixpath.basename(stem)[:LONGEST_NAME].strip()


def _passed_over(part: Part, event: Event, between: Iterable[Event]) -> Iterator[Problem]:
    """Warn of a section whose row stands after another tournament that it is rated before."""
    for other in between:
        if other.date == event.date and not _names(other).isdisjoint(_names(event)):
            message = _(
                "A tournament is rated as a whole, so this file comes before %(other)s, which has "
                "some of its players. To keep the order, give it a tournament name of its own."
            )
            values = {"other": other.name or other.sections[0].source}
            yield Problem(message, values, part.files[0].name, warning=True)
            return


def _names(event: Event) -> set[str]:
    return {each.name or each.id for part in event.sections for each in part.entrants.values()}

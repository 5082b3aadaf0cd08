"""Several files as one reading: results, their index, and sheets of starting ratings."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tournaments.formats.folders.index import read_index
from tournaments.formats.folders.kinds import FolderFile, look_at
from tournaments.formats.folders.listing import LEAVE_OUT, give_rows, not_in_the_index, share_rows
from tournaments.formats.folders.pairing import Served, pair_sheets
from tournaments.formats.folders.parts import Part, join_parts, read_parts
from tournaments.formats.folders.paths import is_among, without_shared_folder
from tournaments.formats.folders.starting_ratings import give_starting_ratings, read_ratings
from tournaments.formats.opening import without_column_choice
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import FileKind, FileLine, IndexRow, Options, Reading, Source
from tournaments.formats.records import SectionRecord

_PAPERS = re.compile(
    r"(.*/)?(readme|licen[cs]e)[^/]*|.*\.(pdf|docx?|odt|rtf|md|html?|css|js|png|jpe?g|gif|svg)",
    re.IGNORECASE,
)
"""What lies about in a folder of results. Any other file that cannot be read is an error."""


def read_folder(sources: Sequence[Source], options: Options, index: Source | None) -> Reading:
    """An `index` takes the place of one among the files."""
    whole, files = Reading(), []
    for number, source in enumerate(without_shared_folder(sources)):
        if is_among(source.name, options.left_out):
            files.append(FolderFile(source.name, number, FileKind.LEFT_OUT))
        else:
            files.append(look_at(source, number, options))
    ordered = _follow_index(files, index, sources, options, whole)
    if ordered is None:
        whole.files += [FileLine(each.name, each.kind) for each in files]
        return whole
    for file in files:
        if not file.rows and file.number in options.typed_rows and _is_readable(file):
            file.rows.append(options.typed_rows[file.number])
    typable = {each for each in files if not each.rows or not each.rows[0].source}
    share_rows(files)
    wanted = _wanted(ordered, whole)
    sheets = [each for each in wanted if each.kind is FileKind.RATINGS]
    parts = read_parts([each for each in wanted if each.kind is not FileKind.RATINGS], options)
    for part in parts:
        _add(whole, part.reading)
    # Results that could not be read would leave their sheets with nothing to be for.
    served = pair_sheets(sheets, parts, [] if whole.errors else whole.problems)
    _give_ratings(served, options, whole)
    whole.events = join_parts(parts, whole.problems)
    if not whole.events and not whole.errors:
        whole.problems.append(Problem(_("There are no results among these files.")))
    lines = _lines(ordered, parts, served)
    for file in filter(_is_readable, typable):
        lines[file].number = file.number
    whole.files += lines.values()
    return whole


def _is_readable(file: FolderFile) -> bool:
    return bool(file.opened) and file.kind is not FileKind.INDEX


def _follow_index(
    files: list[FolderFile],
    given: Source | None,
    sources: Sequence[Source],
    options: Options,
    whole: Reading,
) -> list[FolderFile] | None:
    """Give the files their rows, and return them in that order, or None if the index is unfit."""
    found = [each for each in files if each.kind is FileKind.INDEX]
    if given:
        index = look_at(given, len(files), options)
        for each in found:
            if sources[each.number].content == given.content:
                index = each
            else:
                message = _("This index was not read, since another one was given.")
                whole.problems.append(Problem(message, {}, each.name, warning=True))
    elif found:
        index = found[0]
        for each in found[1:]:
            message = _("%(other)s is an index too. Leave one of them out.")
            whole.problems.append(
                Problem(message, {"other": index.name}, each.name, 0, False, LEAVE_OUT)
            )
    else:
        return files
    whole.has_index = True
    if not index.opened:
        whole.problems += filter(None, [index.fault])
        return None
    rows, reading = read_index(index.opened, replace(options, columns={}))
    whole.unread_headings += reading.unread_headings
    whole.problems += without_column_choice(reading.problems)
    if whole.errors:
        return None
    give_rows(rows, files, posixpath.dirname(index.name), options, whole)
    places = {id(row): place for place, row in enumerate(rows)}
    return sorted(files, key=lambda each: places[id(each.rows[0])] if each.rows else len(rows))


def _wanted(files: Sequence[FolderFile], whole: Reading) -> list[FolderFile]:
    """The files to read. Each of the others is named, unless a person has left it out."""
    if whole.has_index:
        whole.problems += not_in_the_index(files)
    wanted = []
    for file in files:
        if file.kind in (FileKind.INDEX, FileKind.LEFT_OUT) or (whole.has_index and not file.rows):
            continue
        if file.kind is FileKind.OTHER and not file.rows and _PAPERS.fullmatch(file.name):
            message = _("This file has no results that can be read, and was left out.")
            whole.problems.append(Problem(message, {}, file.name, warning=True))
        else:
            wanted.append(file)
    return wanted


def _give_ratings(
    served: Mapping[FolderFile, Sequence[Served]], options: Options, whole: Reading
) -> None:
    rows, sections = {}, {}
    sheets_of: dict[int, tuple[FolderFile, ...]] = defaultdict(tuple)
    for sheet, events in served.items():
        assert sheet.opened
        rows[sheet], reading = read_ratings(sheet.opened, replace(options, columns={}))
        _add(whole, replace(reading, columns=[]))
        for each in events:
            for section in each.sections:
                sections[id(section)] = section
                if sheet not in sheets_of[id(section)]:
                    sheets_of[id(section)] += (sheet,)
    alike: dict[tuple[FolderFile, ...], list[SectionRecord]] = defaultdict(list)
    for key, sheets in sheets_of.items():
        alike[sheets].append(sections[key])
    for sheets, own in alike.items():
        together = [row for sheet in sheets for row in rows[sheet]]
        whole.problems += give_starting_ratings(together, own, options)


def _add(whole: Reading, part: Reading) -> None:
    formats = [*whole.format.split(", "), part.format]
    whole.format = ", ".join(dict.fromkeys(filter(None, formats)))
    whole.encoding = whole.encoding or part.encoding
    whole.columns = whole.columns or part.columns
    whole.unread_headings = list(dict.fromkeys(whole.unread_headings + part.unread_headings))
    whole.member_numbers |= part.member_numbers
    whole.separate_games |= part.separate_games
    whole.problems += part.problems


def _lines(
    files: Sequence[FolderFile],
    parts: Sequence[Part],
    served: Mapping[FolderFile, Sequence[Served]],
) -> dict[FolderFile, FileLine]:
    lines = {each: FileLine(each.name, each.kind) for each in files}
    for part in parts:
        events, asked = part.reading.events, {each.option for each in part.reading.errors}
        for file in part.files:
            line = lines[file]
            line.lacks_name_or_date = not asked.isdisjoint(["name", "date"])
            if events:
                own = [each for each in events[0].sections if part.file_of(each) is file]
                line.kind, line.events = FileKind.RESULTS, len(events)
                line.first = _summary(Served(events[0], own))
    for sheet, found in served.items():
        if found:
            lines[sheet].events = len({(each.event.name, each.event.date) for each in found})
            lines[sheet].first = _summary(found[0])
    return lines


def _summary(served: Served) -> IndexRow:
    event, names = served.event, [each.name for each in served.sections if not each.is_day]
    return IndexRow("", event.name, event.date, event.start_date, ", ".join(filter(None, names)))

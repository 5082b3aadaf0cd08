"""Several files as one reading: results, their index, and sheets of starting ratings."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tournaments.formats.folders.index import read_index
from tournaments.formats.folders.kinds import FolderFile, look_at, named_like_results
from tournaments.formats.folders.listing import LEAVE_OUT, give_rows, not_in_the_index, share_rows
from tournaments.formats.folders.parts import Part, join_parts, read_parts
from tournaments.formats.folders.paths import LeftOut, without_shared_folder
from tournaments.formats.folders.rating_sheets import read_ratings
from tournaments.formats.folders.served import Served, count_events, pair_sheets
from tournaments.formats.folders.starting_ratings import give_starting_ratings
from tournaments.formats.opening import without_column_choice
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.progress import NO_BAR
from tournaments.formats.reading import FileKind, FileLine, IndexRow, Options, Reading, Source
from tournaments.formats.records import SectionRecord

_PAPERS = re.compile(
    r"(.*/)?(readme|licen[cs]e)[^/]*|.*\.(pdf|docx?|odt|rtf|md|html?|css|js|png|jpe?g|gif|svg)",
    re.IGNORECASE,
)
"""What lies about in a folder of results. Any other file that cannot be read is an error."""


def read_folder(sources: Sequence[Source], options: Options, index: Source | None) -> Reading:
    """An `index` takes the place of one among the files."""
    whole, files, left_out = Reading(), [], LeftOut(options.left_out)
    of_results, options = options, replace(options, progress=NO_BAR)
    for number, source in enumerate(without_shared_folder(sources)):
        if left_out.has(source.name, sources[number].name):
            files.append(FolderFile(source.name, number, FileKind.LEFT_OUT))
        else:
            files.append(look_at(source, number, options))
    lines = {each: FileLine(each.name, sources[each.number].name, each.kind) for each in files}
    if found := _find_index(files, index, sources, options, whole.problems):
        whole.has_index = True
        rows = _index_rows(found, options, whole)
        if whole.errors:
            whole.files += lines.values()
            return whole
        give_rows(rows, files, posixpath.dirname(found.name), left_out, whole)
        places = {id(row): place for place, row in enumerate(rows)}
        files.sort(key=lambda each: places[id(each.rows[0])] if each.rows else len(rows))
    for name in left_out.unused():
        whole.problems.append(Problem(_("There is no “%(file)s” to leave out."), {"file": name}))
    for file in _to_be_typed(files, whole.has_index):
        lines[file].number = file.number
        file.rows += filter(None, [options.typed_rows.get(file.number)])
    share_rows(files)
    wanted = _wanted(files, whole)
    sheets = [each for each in wanted if each.kind is FileKind.RATINGS]
    parts = read_parts([each for each in wanted if each.kind is not FileKind.RATINGS], of_results)
    for part in parts:
        _add(whole, part.reading)
    gone = [each.name for each in files if each.kind is FileKind.LEFT_OUT]
    # Results that could not be read would leave their sheets with nothing to be for.
    served = pair_sheets(sheets, parts, gone, [] if whole.errors else whole.problems)
    _give_ratings(served, options, whole)
    whole.events = join_parts(parts, whole.problems)
    if not whole.events and not whole.errors:
        whole.problems.append(Problem(_("There are no results among these files.")))
    _describe(lines, parts, served)
    whole.files += [lines[each] for each in files]
    return whole


def _find_index(
    files: Sequence[FolderFile],
    given: Source | None,
    sources: Sequence[Source],
    options: Options,
    problems: list[Problem],
) -> FolderFile | None:
    found = [each for each in files if each.kind is FileKind.INDEX]
    if not given:
        for each in found[1:]:
            message = _("%(other)s is an index too. Leave one of them out.")
            problems.append(Problem(message, {"other": found[0].name}, each.name, option=LEAVE_OUT))
        return found[0] if found else None
    index = look_at(given, len(files), options)
    for each in found:
        if sources[each.number].content == given.content:
            index = each
        else:
            message = _("This index was not read, since another one was given.")
            problems.append(Problem(message, {}, each.name, warning=True))
    return index


def _index_rows(index: FolderFile, options: Options, whole: Reading) -> list[IndexRow]:
    if not index.opened:
        whole.problems += filter(None, [index.fault])
        return []
    rows, reading = read_index(index.opened, replace(options, columns={}))
    whole.unread_headings += reading.unread_headings
    whole.problems += without_column_choice(reading.problems)
    return rows


def _to_be_typed(files: Sequence[FolderFile], has_index: bool) -> Iterator[FolderFile]:
    """The files that a person can give a row. Ratings that are named like results need none."""
    following = named_like_results(files)
    for file in files:
        is_readable = file.opened and file.kind is not FileKind.INDEX
        if is_readable and not file.rows and (has_index or file not in following):
            yield file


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


def _describe(
    lines: Mapping[FolderFile, FileLine],
    parts: Sequence[Part],
    served: Mapping[FolderFile, Sequence[Served]],
) -> None:
    """Note in each file's line what was read from it."""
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
            lines[sheet].events = count_events(found)
            lines[sheet].first = _summary(found[0])


def _summary(served: Served) -> IndexRow:
    event, names = served.event, [each.name for each in served.sections if not each.is_day]
    return IndexRow("", event.name, event.date, event.start_date, ", ".join(filter(None, names)))

"""Giving each file its rows of the index, and naming what only one of the two has."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tournaments.formats.decoding import Text
from tournaments.formats.folders.index import FileFinder
from tournaments.formats.folders.kinds import FolderFile, named_like_results
from tournaments.formats.folders.paths import LeftOut
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.programs.tsh_config import is_config
from tournaments.formats.reading import FileKind, FileLine, IndexRow, Reading

LEAVE_OUT = "leave_out"
"""The `option` of a problem that leaving a file out would settle."""


def give_rows(
    rows: Sequence[IndexRow],
    files: Sequence[FolderFile],
    home: str,
    left_out: LeftOut,
    whole: Reading,
) -> None:
    """`whole` gets the problems, and a line for each file that is missing."""
    finder, missing = FileFinder([each.name for each in files], home), {}

    def refuse(message: str, row: IndexRow, option: str = "", **values: object) -> None:
        values["file"] = row.file
        whole.problems.append(Problem(message, values, row.source, row.line, option=option))

    for row in rows:
        named = [files[number] for number in finder.files(row.file)]
        if len(named) > 1:
            named = [each for each in named if each.kind is not FileKind.LEFT_OUT] or named[:1]
        if len(named) > 1:
            message = _("“%(file)s” can be any of %(files)s. Write its whole name and its folder.")
            refuse(message, row, files=", ".join(each.name for each in named[:5]))
            continue
        within = [] if named else [files[number] for number in finder.under(row.file)]
        if not named and not within:
            is_left_out = left_out.has(row.file)
            missing[row.file] = FileKind.LEFT_OUT if is_left_out else FileKind.MISSING
            if not is_left_out:
                refuse(_("“%(file)s” is in the index, but not among the files."), row, LEAVE_OUT)
        for file in named or [each for each in within if each.kind is not FileKind.OTHER]:
            if file.rows and file.kind in (FileKind.RESULTS, FileKind.OTHER):
                refuse(_("“%(file)s” is in row %(other)s too."), row, other=file.rows[0].line)
            else:
                file.rows.append(row)
    whole.files += [FileLine(name, name, kind) for name, kind in missing.items()]


def share_rows(files: Sequence[FolderFile]) -> None:
    """Let a config.tsh follow the row of its folder's divisions, and those follow its row."""
    folders = defaultdict(list)
    for file in files:
        if file.reader and file.reader.takes_all:
            folders[posixpath.dirname(file.name)].append(file)
    for together in folders.values():
        listed = [each for each in together if each.rows]
        if len({(each.rows[0].name, each.rows[0].date) for each in listed}) != 1:
            continue
        row, config = listed[0].rows[0], next(filter(_is_config, listed), None)
        for file in together:
            if not file.rows and (config or not row.source or _is_config(file)):
                shared = config.rows[0] if config else row
                section = shared.section if config else ""
                file.rows.append(replace(shared, section=section))


def _is_config(file: FolderFile) -> bool:
    return isinstance(file.opened, Text) and is_config(file.opened.text)


def not_in_the_index(files: Sequence[FolderFile]) -> Iterator[Problem]:
    """Results that would be lost are an error, and so are the ratings that are named like some."""
    following = named_like_results(files)
    for file in files:
        if file.rows or file.kind in (FileKind.INDEX, FileKind.LEFT_OUT):
            continue
        if file.kind is FileKind.RESULTS or file in following:
            message = _("This file is not in the index. Add it, or leave it out.")
            yield Problem(message, {}, file.name, option=LEAVE_OUT)
        else:
            message = _("This file is not in the index, and was not read.")
            yield Problem(message, {}, file.name, warning=True)

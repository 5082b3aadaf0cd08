"""A tsh archive: a tournament's config lines, and then each of its `.t` files between two marks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from federation.names.folding import tidy
from tournaments.formats.crosstables.players import Crosstable
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.programs import tsh, tsh_config
from tournaments.formats.reading import Options, Reading
from tournaments.formats.titles import add_event

_MARK = re.compile(r"^[ \t]*+#[ \t]*+(begin|end)_file[ \t]++name ?=(.*)", re.MULTILINE)


class _Division(NamedTuple):
    file: str
    lines: range
    """Those between its marks, from 0."""


def recognises(text: str) -> bool:
    return "_file" in text and bool(_MARK.search(text))


def public_archive(text: str) -> str:
    """All that is read of an archive, each line in its place. The rest can hold passwords."""
    lines = text.split("\n")
    public = [
        line if _MARK.match(line) else tsh_config.public_line(line, commented=True)
        for line in lines
    ]
    for division in _divisions(lines, "", []):
        for index in division.lines:
            public[index] = tsh.public_line(lines[index])
    return "\n".join(public)


def read(source: str, text: str, options: Options) -> Reading:
    reading, lines = Reading("tsh"), public_archive(text).split("\n")
    found = {each.file: each.lines for each in _divisions(lines, source, reading.problems)}
    if reading.errors:
        return reading
    config = _config(source, lines, options, reading.problems)
    sections = []
    for file, name in tsh.division_names(list(found), config, reading.problems).items():
        own = found[file]
        table = Crosstable(source, reading.problems, options.usernames)
        players = "\n".join(lines[own.start : own.stop])
        sections.append(tsh.read_division(table, players, name, own.start + 1))
    add_event(reading, config.heading, [each for each in sections if each.entrants], options)
    if reading.events and not options.date:
        reading.problems += tsh.check_date(reading.events[0].date, config.heading, lines)
    return reading


def _divisions(lines: list[str], source: str, problems: list[Problem]) -> Iterator[_Division]:
    """The `.t` files that have both their marks. Any other file in it counts as config lines."""

    def refuse(message: str, file: str, index: int) -> None:
        problems.append(Problem(message, {"file": file}, source, index + 1))

    unended = _("The division %(file)s has no #end_file line. Is the archive cut off?")
    begun, start, seen = "", 0, set[str]()
    for index, line in enumerate(lines):
        if not (mark := _MARK.match(line)):
            continue
        file = tidy(mark[2])
        if not file.lower().endswith(".t"):
            continue
        if mark[1] == "begin":
            if begun:
                refuse(unended, begun, start)
            if file.casefold() in seen:
                message = _("The division %(file)s is here twice. An archive is one tournament.")
                refuse(message, file, index)
            seen.add(file.casefold())
            begun, start = file, index
        elif file.casefold() == begun.casefold():
            yield _Division(begun, range(start + 1, index))
            begun = ""
        else:
            refuse(_("The division %(file)s has no #begin_file line."), file, index)
    if begun:
        refuse(unended, begun, start)


def _config(
    source: str, lines: list[str], options: Options, problems: list[Problem]
) -> tsh_config.Config:
    """A name or a date that is commented out counts where nothing else gives one."""
    config = tsh_config.read(source, "\n".join(lines))
    commented = tsh_config.read(source, "\n".join(line.removeprefix("#") for line in lines)).heading
    heading = config.heading
    if commented.name and not (heading.name or options.name):
        heading = replace(heading, name=commented.name)
        message = _("The name “%(text)s” is from a line that is commented out. Check it.")
        values = {"text": heading.name}
        problems.append(Problem(message, values, source, warning=True, option="name"))
    if (last := commented.last_day).text and not (heading.last_day.text or options.date):
        heading = replace(heading, first_day=commented.first_day, last_day=last)
        message = _("The date “%(text)s” is from a line that is commented out. Check it.")
        values = {"text": last.text}
        problems.append(Problem(message, values, source, last.line, warning=True, option="date"))
    return config._replace(heading=heading)

"""AUPAIR .TOU files: divisions of player lines, with a coded score and an opponent per round."""

import re
from dataclasses import dataclass, field
from functools import partial

from federation.names.folding import tidy
from tournaments.formats import limits
from tournaments.formats.crosstables.games import pair_in_sequence
from tournaments.formats.crosstables.players import (
    NOBODY,
    Crosstable,
    CrosstableRow,
    PlayerLine,
    Side,
    check_name,
    check_rounds,
    split_numbers,
)
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options, Reading
from tournaments.formats.records import Entrant, Result
from tournaments.formats.titles import Heading, Stated, add_event

END = "*** END OF FILE ***"
NAME_WIDTH = 20
TIE, WIN = 1000, 2000
"""What is added to the score of a tie, and of a win."""
HIGHEST_TIE = 1900

_TITLE = re.compile(r"\s*\*([A-Za-z]) ?([0-9]{1,4}[./-][0-9]{1,2}[./-][0-9]{1,4})(.*)")
_NUMBER = re.compile(r"[+-]?[0-9]{1,4}|[12]-[0-9]{1,3}")
_FIRST_MOVE = re.compile(r"(?<=[0-9]) ?\+ ?(?=[0-9])")
_BEST_WORD = re.compile(r"(?:[^ 0-9+-]\S*+ )*+[0-9]+")
_NAME_SUFFIX = re.compile(r" ?@[0-9]*$")


@dataclass
class _Division:
    name: str
    lines: list[tuple[int, str]] = field(default_factory=list)


def recognises(text: str) -> bool:
    return bool(_TITLE.match(text))


def read(source_name: str, text: str, options: Options) -> Reading:
    reading = Reading("TOU")
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if tidy(line)]
    line, first = lines[0] if lines else (1, "")
    if not (title := _TITLE.match(first)):
        message = _("The first line should be like “*M25.03.2024 Name of the tournament”.")
        reading.problems.append(Problem(message, {}, source_name, line))
        return reading

    letter, date, name = title.groups()
    read_row = partial(_read_row, real_scores=letter.upper() != "N")
    sections = []
    for division in _divisions(lines, source_name, reading.problems):
        table = Crosstable(source_name, reading.problems, options.usernames)
        players = (PlayerLine(at, n, text) for n, (at, text) in enumerate(division.lines, 1))
        table.read(players, read_row)
        for number in table.rows:
            if not split_line(division.lines[number - 1][1])[1]:
                message = _("“%(name)s” has no rounds. Check that this line is a player.")
                table.report(number, message, warning=True)
        if table.rows:
            sections.append(table.section(pair_in_sequence(table), division.name))
            sections[-1].format = "tou"
    heading = Heading(source_name, line, name, last_day=Stated(date, line), order="dmy")
    add_event(reading, heading, sections, options)
    return reading


def is_end(line: str) -> bool:
    return bool(re.match(r"\*+ ?END OF FILE", line, re.IGNORECASE))


def split_line(text: str) -> tuple[str, list[str]]:
    """A player line's name, and its numbers in pairs of score and opponent."""
    name, numbers = split_numbers(_FIRST_MOVE.sub(" +", tidy(text)), _NUMBER)
    check_rounds(len(numbers) // 2)
    if len(numbers) % 2:
        # The odd one is part of the name only if it is written like one: "Team 2".
        name = check_name(f"{name} {numbers[0]}")
        if not (re.fullmatch("[0-9]{1,2}", numbers.pop(0)) and text[:NAME_WIDTH].startswith(name)):
            raise Unreadable(_("Every round needs a score and an opponent, but one is missing."))
    return _NAME_SUFFIX.sub("", name), numbers


def _divisions(
    lines: list[tuple[int, str]], source: str, problems: list[Problem]
) -> list[_Division]:
    divisions = [_Division("")]
    at_top = True
    for number, line in lines[1:]:
        if is_end(tidied := tidy(line)):
            if number != lines[-1][0]:
                message = _("There is more after the end of the file. It is left out.")
                problems.append(Problem(message, {}, source, number, warning=True))
            return divisions
        if len(divisions) > limits.SECTIONS + 1:
            message = _("There are more than %(limit)s divisions, which is the limit.")
            problems.append(Problem(message, {"limit": limits.SECTIONS}, source, number))
            return []
        if tidied.startswith("*"):
            divisions.append(_Division(tidied[1:].strip()))
        elif not (at_top and _BEST_WORD.fullmatch(tidied)):
            divisions[-1].lines.append((number, line))
        at_top = tidied.startswith("*")
    message = _("The closing line “%(end)s” is missing. Check that the file is complete.")
    problems.append(Problem(message, {"end": END}, source, lines[-1][0], warning=True))
    return divisions


def _read_row(text: str, number: int, *, real_scores: bool) -> CrosstableRow:
    name, numbers = split_line(text)
    sides = []
    for column, (code, against) in enumerate(zip(numbers[::2], numbers[1::2], strict=True), 1):
        if "-" in against or "+" in code:
            raise Unreadable(
                _("“%(text)s” is not a score and an opponent."), text=f"{code} {against}"
            )
        result, score = _decode(code)
        if (opponent := int(against)) not in (number, NOBODY):
            kept = score if real_scores else None
            sides.append(Side(column, opponent, result, kept, first=against.startswith("+")))
        elif result is not Result.LOSS or score < 0:
            sides.append(Side(column, NOBODY, result))
    return CrosstableRow(Entrant(name), sides)


def _decode(code: str) -> tuple[Result, int]:
    if code[1:2] == "-":
        return Result.WIN if code[0] == "2" else Result.DRAW, int(code[1:])
    if (value := int(code)) > HIGHEST_TIE:
        return Result.WIN, value - WIN
    return (Result.DRAW, value - TIE) if value >= TIE else (Result.LOSS, value)

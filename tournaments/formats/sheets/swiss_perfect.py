"""Swiss Perfect's exported crosstable: `No, Name, …, Total`, then `opponent:code` per round."""

import csv
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from federation.names.folding import fold, tidy
from tournaments.formats import entrants
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options, Reading
from tournaments.formats.records import Entrant, Result, is_numbered
from tournaments.formats.sheets.crosstable import (
    Crosstable,
    CrosstableRow,
    PlayerLine,
    Side,
    check_rounds,
    start_number,
)
from tournaments.formats.sheets.pairing import pair_by_round
from tournaments.formats.sheets.totals import check_totals, read_total
from tournaments.formats.titles import Heading, add_event

_HEADER = re.compile(
    r'^[ "]*+No\.?[ "]*+(?P<separator>[\t;,|]?)[ "]*+Name\b.*+', re.IGNORECASE | re.MULTILINE
)
_TITLE = re.compile(r"(?:Intl|Loc) Id|\S+", re.IGNORECASE)
_CELL = re.compile(r"([0-9]{1,6}) ?: ?([WDL+=-]?)", re.IGNORECASE)
_ANY_CELL = re.compile(r"[0-9]:[WDL+=-]", re.IGNORECASE)
_LEADING_NUMBER = re.compile(r'[ "]*([0-9]*)')
_PLAYED = {"W": Result.WIN, "D": Result.DRAW, "L": Result.LOSS}
_UNPLAYED = {"+": Result.WIN, "=": Result.DRAW, "-": Result.LOSS}


@dataclass(frozen=True)
class _Layout:
    """The columns that a header line announces."""

    separator: str
    """Empty where the columns are lined up with spaces."""
    titles: list[str]
    starts: list[int]

    @classmethod
    def of(cls, header: re.Match[str]) -> "_Layout":
        separator = header["separator"]
        aligned = [] if separator else list(_TITLE.finditer(header[0]))
        cells = _split(header[0], separator) if separator else [title[0] for title in aligned]
        titles = [fold(cell) for cell in cells]
        rounds = list(filter(is_numbered, titles))
        if not rounds or rounds != [str(round) for round in range(1, len(rounds) + 1)]:
            raise Unreadable(_("The header should number the rounds: 1, 2, 3 and so on."))
        check_rounds(len(rounds))
        return cls(separator, titles, [title.start() for title in aligned])

    def read_row(self, text: str, number: int) -> CrosstableRow:
        cells = _split(text, self.separator) if self.separator else self._cut(text)
        values = dict(zip(self.titles, cells, strict=False))
        if any(cells[len(self.titles) :]):
            raise Unreadable(_("This line has more columns than the header."))
        country, club = entrants.country_and_club(values.get("feder", ""))
        entrant = Entrant(
            values.get("name", ""),
            outside_id=entrants.outside_id(values.get("intl id", ""), "fide")
            or entrants.outside_id(values.get("loc id", ""), "national"),
            details=entrants.given(club=values.get("club") or club, country=country),
            rating=entrants.rating(values.get("rtg", "")) or entrants.rating(values.get("loc", "")),
        )
        sides = [
            _read_cell(int(title), cell)
            for title, cell in values.items()
            if is_numbered(title) and cell not in ("", ":")
        ]
        return CrosstableRow(entrant, sides, read_total(values.get("total", "")))

    def _cut(self, text: str) -> list[str]:
        """Cut a line into cells.

        Each word goes to the column in which it ends, whichever way that is aligned.
        """
        cells: list[list[str]] = [[] for _start in self.starts]
        for word in re.finditer(r"\S+", text):
            place = word.end() if word[0].endswith(":") else word.end() - 1
            cells[max(0, bisect_right(self.starts, place) - 1)].append(word[0])
        return [tidy(" ".join(words)) for words in cells]


def recognises(text: str) -> bool:
    top = text[:100_000]
    header = _HEADER.search(top)
    return bool(header and re.search(r"\b1\b", header[0]) and _ANY_CELL.search(top, header.end()))


def read(source_name: str, text: str, options: Options) -> Reading:
    reading = Reading("Swiss Perfect")
    if not (header := _HEADER.search(text)):
        message = _("There is no header line that starts with “No” and “Name”.")
        reading.problems.append(Problem(message, {}, source_name, 1))
        return reading
    line = text.count("\n", 0, header.start()) + 1
    try:
        layout = _Layout.of(header)
    except Unreadable as error:
        reading.problems.append(error.at(source_name, line))
        return reading

    players = _player_lines(text[header.end() :], line)
    table = Crosstable(source_name, reading.problems, options.usernames)
    table.read(players, layout.read_row)
    games = check_totals(table, pair_by_round(table))
    add_event(reading, Heading(source_name), [table.section(games)], options)
    return reading


def _player_lines(text: str, first_line: int) -> Iterator[PlayerLine]:
    """The lines that begin with a number or hold a result."""
    for line, row in enumerate(text.split("\n"), first_line):
        number = _LEADING_NUMBER.match(row)
        if number and (number[1] or _ANY_CELL.search(row)):
            yield PlayerLine(line, start_number(number[1]), row)


def _split(text: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        raise Unreadable(_("This line cannot be split into columns.")) from None
    return [tidy(cell) for cell in cells]


def _read_cell(round: int, text: str) -> Side:
    if not (cell := _CELL.fullmatch(text)):
        raise Unreadable(
            _("Round %(round)s has “%(text)s”, which is not an opponent and a result like 12:W."),
            round=round,
            text=text[:20],
        )
    code = cell[2].upper()
    result = _PLAYED.get(code) or _UNPLAYED.get(code)
    return Side(round, int(cell[1]), result, forfeit=code in _UNPLAYED)

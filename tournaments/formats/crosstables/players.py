"""A line per player with a cell per round: what TRF, TOU, tsh and crosstables have in common."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tournaments.formats import entrants, limits
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import Entrant, GameRecord, Result, SectionRecord, in_round_order

NOBODY = 0

_LOOSE_NUMBER = re.compile(r" [+-]?[0-9]\S*+ ")


class Side(NamedTuple):
    """A cell: one player's account of one round. With no result and no score, nothing happened."""

    column: int
    opponent: int = NOBODY
    result: Result | None = None
    """As this player sees it. Without one, the scores decide."""
    score: int | None = None
    forfeit: bool = False
    first: bool = False
    """Whether this player claims the first move. Scrabble programs often say both or neither."""
    colour: str = ""
    """In chess "w" or "b", and the two sides must differ."""

    @property
    def is_open(self) -> bool:
        return self.result is None and self.score is None


class CrosstableRow(NamedTuple):
    entrant: Entrant
    sides: list[Side]
    total: int | None = None
    """The player's points as the file states them, in twelfths."""


class PlayerLine(NamedTuple):
    line: int
    number: int
    """What opponents call this player, or NOBODY if that cannot be read."""
    text: str


class PastLimit(Unreadable):
    """A line so far from any real one that the rest of the file is not worth reading."""


@dataclass
class Crosstable:
    """One section's rows. What is wrong with them is added to `problems`."""

    source: str
    problems: list[Problem]
    usernames: bool
    rows: dict[int, CrosstableRow] = field(default_factory=dict)
    dummies: dict[int, CrosstableRow] = field(default_factory=dict)
    unreadable: set[int] = field(default_factory=set)
    """The start numbers of bad lines. Their games are skipped, so a fault is reported once."""

    @property
    def has_errors(self) -> bool:
        return not all(problem.warning for problem in self.problems)

    def read(
        self, lines: Iterable[PlayerLine], read_row: Callable[[str, int], CrosstableRow]
    ) -> None:
        """Fill the table. `read_row` is given a line's text and its start number."""
        for count, (line, number, text) in enumerate(lines, 1):
            if count > limits.ENTRANTS:
                self._give_up(entrants.too_many(self.source, line))
                return
            try:
                self._add(line, number, read_row(text, number))
            except PastLimit as error:
                self._give_up(error.at(self.source, line))
                return
            except Unreadable as error:
                self.problems.append(error.at(self.source, line))
                self.unreadable.add(number)

    def report(self, player: int, message: str, *, warning: bool = False, **values: object) -> None:
        """Note a problem on a player's line. The message can use their `%(name)s`."""
        entrant = self.rows[player].entrant
        values["name"] = entrant.name
        self.problems.append(Problem(message, values, self.source, entrant.line, warning))

    def section(self, games: Iterable[GameRecord], name: str = "") -> SectionRecord:
        people = {number: self.rows[number].entrant for number in sorted(self.rows)}
        self.problems += entrants.drop_shared_ids(people, self.source)
        return SectionRecord(name, entrants=people, games=in_round_order(games), source=self.source)

    def _add(self, line: int, number: int, row: CrosstableRow) -> None:
        if number == NOBODY:
            raise Unreadable(_("This line has no start number."))
        if number in self.rows or number in self.dummies:
            raise Unreadable(_("The start number %(number)s is used twice."), number=number)
        if not row.entrant.name:
            raise Unreadable(_("This line has no player’s name."))
        if entrants.is_dummy(row.entrant.name, self.usernames):
            self.dummies[number] = row
            self.problems.append(entrants.dummy_warning(row.entrant.name, self.source, line))
        else:
            self.rows[number] = row._replace(entrant=replace(row.entrant, line=line))

    def _give_up(self, problem: Problem) -> None:
        self.problems.append(problem)
        self.rows.clear()


def check_rounds(count: int) -> None:
    if count > limits.ROUNDS:
        raise PastLimit(
            _("This line has more than %(limit)s rounds, which is the limit."), limit=limits.ROUNDS
        )


def split_numbers(text: str, number: re.Pattern[str]) -> tuple[str, list[str]]:
    """A name and the numbers after it, read from the right since a name has any length."""
    words, numbers = text.split(), []
    while words and number.fullmatch(words[-1]):
        numbers.append(words.pop())
    return check_name(" ".join(words)), numbers[::-1]


def check_name(name: str) -> str:
    """Return a name, unless it holds a number.

    Where numbers are read from the right, a damaged one would end up in the name.
    """
    if _LOOSE_NUMBER.search(name):
        raise Unreadable(
            _("Only numbers can follow a player’s name. Look at the end of “%(text)s”."),
            text=name[-60:],
        )
    return name


def start_number(text: str) -> int:
    number = re.fullmatch(r"([0-9]{1,6})\.?", text.strip())
    return int(number[1]) if number else NOBODY

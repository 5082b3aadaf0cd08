"""A table among the other text of a page or a worksheet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tournaments.formats.outcomes import DASHES
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.sheets.tables import Cells

LOOK_AHEAD = 24
"""How many rows under some headings tell what kind of table they head."""

_WIDEST_SPAN = 3


class Row(NamedTuple):
    line: int
    cells: Cells

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def joined(self, span: range) -> str:
        """What stands under one heading, with plain dashes."""
        return " ".join(filter(None, self.cells[span.start : span.stop])).translate(DASHES)

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))


@dataclass
class Table:
    source: str
    headings: Row
    spans: list[range]
    """The columns of each round, or of each opponent in a grid."""
    style: str
    """What its format is called, which says how its cells are written."""
    titles: list[Row] = field(default_factory=list)
    body: list[Row] = field(default_factory=list)
    """All down to the next table, with any stray text."""

    def problem(self, message: str, *, warning: bool = False, **values: object) -> Problem:
        """One that is about the table as a whole."""
        return Problem(message, values, self.source, self.headings.line, warning)


def spans_from(headings: Row, starts: Sequence[int]) -> list[range]:
    """The columns under each of these headings. One that is merged has blank ones after it."""
    width = starts[1] - starts[0] if len(starts) > 1 else 1
    if not 1 < width <= _WIDEST_SPAN or any(headings.cells[starts[0] + 1 : starts[1]]):
        width = 1
    return [range(start, start + width) for start in starts]


def without_result(source: str, lines: Iterable[int]) -> list[Problem]:
    """The one warning for all the games that have no result. Each has a line."""
    if not (found := list(lines)):
        return []
    message = _("Games that have no result are left out: %(count)s. The first is on this line.")
    return [Problem(message, {"count": len(found)}, source, min(found), warning=True)]

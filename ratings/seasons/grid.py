"""A table's lines with their players and a cell for each event, for a page or a download."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from django.utils.translation import gettext as _

from federation.models import Player
from ratings.seasons.arithmetic import SeasonLine, SeasonResult, Verdict, rounded
from ratings.seasons.tables import SeasonTable

SHOWN_DECIMALS = 2
SHEET_DECIMALS = 4


class GridRow(NamedTuple):
    line: SeasonLine
    player: Player
    total: Decimal
    qualifies: Verdict | None
    cells: list[SeasonResult | None]


def grid_rows(table: SeasonTable, lines: Sequence[SeasonLine]) -> list[GridRow]:
    players = Player.objects.in_bulk([line.player for line in lines])
    rows = []
    for line in lines:
        results = {each.event: each for each in line.results}
        cells = [results.get(column.event.pk) for column in table.columns]
        total, qualifies = (
            rounded(line.total, SHOWN_DECIMALS),
            line.qualifies(table.series.qualifying),
        )
        rows.append(GridRow(line, players[line.player], total, qualifies, cells))
    return rows


def sheet_rows(table: SeasonTable) -> Iterator[list[object]]:
    """Every line, under headings. Figures stay numbers, so a last column names the dropped."""
    verdicts = {"yes": _("Qualifies"), "tied": _("Tied across the line"), "no": ""}
    has_line = bool(table.series.qualifying)
    events = [f"{each.number}. {each.title} ({each.date})" for each in table.columns]
    headings = [_("Rank"), _("Id"), _("Player"), _("Total"), *[_("Qualifies")] * has_line]
    yield [*headings, *events, _("Dropped events")]
    for line, player, _total, qualifies, cells in grid_rows(table, table.lines):
        points = [cell and rounded(cell.points, SHEET_DECIMALS) for cell in cells]
        dropped = [f"#{n}" for n, cell in enumerate(cells, 1) if cell and not cell.counts]
        yield [
            *(line.rank, player.public_id, player.name, rounded(line.total, SHEET_DECIMALS)),
            *([verdicts[qualifies]] if qualifies else []),
            *(*points, " ".join(dropped)),
        ]

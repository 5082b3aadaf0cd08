"""A table's figures beside the games: the players' numbers, their points and their final ranks."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from tournaments.formats.crosstables.columns import Columns, field_of
from tournaments.formats.crosstables.players import NOBODY, Crosstable
from tournaments.formats.crosstables.table import Row, Table
from tournaments.formats.crosstables.totals import add_up, check_totals, read_total
from tournaments.formats.problems import Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import GameRecord

_PLACE = re.compile(r"[=T]?-?([0-9]{1,6})(?:[.,]0)?\.?(?: ?[-–] ?[0-9]{1,6}\.?|=)?")
_TOO_MANY_FOR_CHANCE = 8
"""So many players do not finish in the order of their start numbers."""


def place_in(text: str) -> int:
    """The number in "3", "3.", "3=" or "3-5"."""
    place = _PLACE.fullmatch(text)
    return int(place[1]) if place else NOBODY


def number_columns(table: Table, rows: Sequence[Row], columns: Columns) -> list[int]:
    """The columns before the names that number the players."""
    names = columns.get("name", columns.get("last_name", 0))
    found = []
    for column in range(min(names, table.spans[0].start)):
        field = field_of(table.headings.cell(column))
        is_from_one = not field and rows and place_in(rows[0].cell(column)) == 1
        if is_from_one or field in ("number", "rank"):
            found.append(column)
    return found


def numbers_in(table: Table, rows: Sequence[Row], column: int | None) -> list[int]:
    """What opponents call each row. One that shares the rank above it has the next number."""
    if column is not None and field_of(table.headings.cell(column)) == "number":
        return [place_in(row.cell(column)) for row in rows]
    numbers, above = [NOBODY], NOBODY
    for row in rows:
        place = place_in(row.cell(column))
        is_shared = row.cell(column) in ("", "=") or place == above
        numbers.append(numbers[-1] + 1 if is_shared else place)
        above = above if is_shared else place
    return numbers[1:]


def check_points(
    table: Table, rows: Mapping[int, Row], players: Crosstable, games: list[GameRecord]
) -> Mapping[int, int]:
    """Hold the points column against the games. Returns the points as the table counts."""
    earned = add_up(games)
    stated = [n for n, each in enumerate(table.headings.cells) if field_of(each) == "total"]
    after = range(table.spans[-1].stop, len(table.headings.cells))
    unknown = [column for column in after if not field_of(table.headings.cell(column))]
    for column in (stated or unknown)[:1]:  # Swiss-Manager can call the points "TB1".
        totals = {number: _total(rows[number].cell(column)) for number in players.rows}
        given = {number: total for number, total in totals.items() if total is not None}
        wrong = sum(total != earned[number] for number, total in given.items())
        if 2 * wrong < len(given) or (stated and wrong <= 2):
            for number, total in given.items():
                players.rows[number] = players.rows[number]._replace(total=total)
            check_totals(players, games)
        elif stated:
            message = _("The column “%(heading)s” does not count 1 for a win and ½ for a draw.")
            heading = table.headings.cell(column)
            players.problems.append(table.problem(message, warning=True, heading=heading))
        if stated:
            return {number: given.get(number, earned[number]) for number in players.rows}
    return earned


def set_ranks(
    table: Table, rows: Mapping[int, Row], players: Crosstable, points: Mapping[int, int]
) -> None:
    """Give the entrants their final ranks, if a column has them."""
    headings = table.headings.cells
    known = [column for column, heading in enumerate(headings) if field_of(heading) == "rank"]
    unknown = [
        column for column, heading in enumerate(headings) if heading and not field_of(heading)
    ]
    after = [column for column in unknown if column >= table.spans[-1].stop]
    tried = known or [n for n in after if not re.search("[0-9]", headings[n])]
    if not known and 0 in unknown:
        is_shared = not all(row.cell(0) for row in rows.values())
        if is_shared or len(rows) >= _TOO_MANY_FOR_CHANCE:
            tried.append(0)
    for column in tried:
        ranks = _ranks(rows, column)
        follow = ranks and _follow(ranks, points, players)
        # A table sets aside ranks that are against the points. The rows' numbers may be a seeding.
        is_final = known and any(rank not in (None, number) for number, rank in ranks.items())
        if (follow and (known or _are_places(ranks))) or (is_final and len(known) == 1):
            for number, row in players.rows.items():
                entrant = replace(row.entrant, rank=ranks[number])
                players.rows[number] = row._replace(entrant=entrant)
            return
    if known and any(row.cell(known[0]) for row in rows.values()):
        message = _("The column “%(heading)s” does not follow the points, so it is no final rank.")
        players.problems.append(table.problem(message, warning=True, heading=headings[known[0]]))


def _total(text: str) -> int | None:
    with suppress(Unreadable):
        return read_total(text.replace(" ½", "½"))
    return None


def _ranks(rows: Mapping[int, Row], column: int) -> dict[int, int | None]:
    """A blank shares the rank above it where the rows are in order, and is otherwise no rank."""
    places = {number: place_in(row.cell(column)) for number, row in rows.items()}
    given = list(filter(None, places.values()))
    if not given or max(given) > len(rows):
        return {}
    is_in_order = given == sorted(given)
    ranks: dict[int, int | None] = {}
    above = None
    for number, place in places.items():
        is_shared = is_in_order and rows[number].cell(column) in ("", "=")
        ranks[number] = above = place or (above if is_shared else None)
    return ranks


def _follow(
    ranks: Mapping[int, int | None], points: Mapping[int, int], players: Crosstable
) -> bool:
    """Whether nobody is ranked above a player with more points."""
    ranked = sorted((rank, -points[n]) for n, rank in ranks.items() if rank and n in players.rows)
    return all(one[1] <= other[1] for one, other in pairwise(ranked))


def _are_places(ranks: Mapping[int, int | None]) -> bool:
    """Whether each is one more than the number of players before it."""
    places = sorted(rank or 0 for rank in ranks.values())
    return places[-1] > 1 and all(bisect_left(places, each) + 1 == each for each in places)

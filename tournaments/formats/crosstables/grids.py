"""A round-robin grid: a row and a column per player, and no rounds."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from federation.names.folding import fold
from tournaments.formats.crosstables import places
from tournaments.formats.crosstables.cells import HALF, result_of
from tournaments.formats.crosstables.columns import (
    Columns,
    find_columns,
    has_letters,
    name_in,
    read_entrant,
)
from tournaments.formats.crosstables.players import Crosstable, CrosstableRow, PlayerLine
from tournaments.formats.crosstables.table import Row, Table, spans_from, without_result
from tournaments.formats.crosstables.title_rows import is_interim
from tournaments.formats.outcomes import LEAST_TOP_SCORE, both_scores
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import REVERSED, GameRecord, Result, Status

GRID = _("Round robin")

_DIAGONAL = re.compile(r"[*xXхХ×#•\\/_. \u2580-\u27bf-]*")
"""With any block, shape or chess piece."""
_CROSS = re.compile(r"[*xXхХ×■█ ]+")
_SIGN = re.compile(rf"{HALF}|[01](?:[.,]0(?![0-9.,]))?|[+-]|[WDL]", re.IGNORECASE)
_BETWEEN = re.compile(r"[ /;,|*.]*")
_WHOLE_RESULT = re.compile(rf"(1) ?[-:] ?0|(0) ?[-:] ?1|({HALF}) ?[-:] ?{HALF}")
_SCORES = re.compile(r"-?[0-9]{1,4} ?[-:] ?-?[0-9]{1,4}")
_OWN_SCORE = re.compile(r"[0-9]{1,4}")
_LONGEST_CELL = 80
_MOST_COLUMNS_BEFORE = 12


class _Outcome(NamedTuple):
    """One game as one player's cell has it."""

    result: Result | None = None
    scores: tuple[int, ...] = ()
    """Their own, and the opponent's if the cell has that too."""
    forfeit: bool = False

    def mirrored(self) -> "_Outcome":
        return _Outcome(REVERSED.get(self.result, self.result), self.scores[::-1], self.forfeit)


def table_under(source: str, headings: Row, below: Sequence[Row]) -> Table | None:
    """The grid that a row heads, if its columns are the rows below and cross them at a diagonal."""
    if len(below) < 2:
        return None
    below = _in_column_order(headings, below)
    filled = [column for column, heading in enumerate(headings.cells) if heading]
    for index, start in enumerate(filled[:_MOST_COLUMNS_BEFORE]):
        is_numbered = places.place_in(headings.cells[start]) == 1
        corner = below[0].joined(range(start, start + 1))
        if not start or not (is_numbered or _DIAGONAL.fullmatch(corner)):
            continue
        starts = []
        for number, column in enumerate(filled[index:], 1):
            heading = headings.cells[column]
            if is_numbered:
                fits = places.place_in(heading) == number
            else:  # Past the rows in sight, reading the grid finds where the names end.
                fits = number > len(below) or _is_of(heading, column, below[number - 1], start)
            if not fits:
                break
            starts.append(column)
        if len(starts) > 1 and _is_grid(spans := spans_from(headings, starts), below):
            return Table(source, headings, spans, GRID)
    return None


def _in_column_order(headings: Row, rows: Sequence[Row]) -> list[Row]:
    """Where whole names head the columns, the rows may have been sorted, such as by points."""
    named = {name: n for n, name in enumerate(headings.cells) if n and has_letters(name)}
    for column in range(min(_MOST_COLUMNS_BEFORE, len(headings.cells))):
        own: dict[int, Row] = {}
        for row in rows:
            place = named.get(row.cell(column), 0)
            if place <= column or place in own:
                break
            own[place] = row
        if len(own) > 1:
            return [*(own[place] for place in sorted(own)), *rows[len(own) :]]
    return list(rows)


def _is_of(heading: str, column: int, row: Row, start: int) -> bool:
    """Whether a column is a row's own: it is crossed out there, or has its name."""
    return bool(_CROSS.fullmatch(row.cell(column))) or _names(heading, row.cells[:start])


def _names(heading: str, cells: Sequence[str]) -> bool:
    """Whether a heading is one of these cells, or short for it: "Alma", "Example A." or "AE"."""
    words = fold(heading[:_LONGEST_CELL]).split()
    for cell in cells if words else ():
        whole = fold(cell[:_LONGEST_CELL]).split()
        if all(any(each.startswith(word) for each in whole) for word in words):
            return has_letters(heading)
        if sorted("".join(words)) == sorted(each[0] for each in whole):
            return has_letters(heading)
    return False


def _is_grid(spans: Sequence[range], rows: Sequence[Row]) -> bool:
    size = min(len(spans), len(rows))
    texts = [[row.joined(span) for span in spans[:size]] for row in rows[:size]]
    crossed = sum(bool(_DIAGONAL.fullmatch(texts[n][n])) for n in range(size))
    cells = [text for row in texts for text in row if not _DIAGONAL.fullmatch(text)]
    known = sum(bool(_outcomes(text) or _SCORES.match(text) or text.isdigit()) for text in cells)
    return 3 * crossed >= 2 * size and 2 * known > len(cells)


def read(table: Table, players: Crosstable) -> list[GameRecord]:
    start = table.spans[0].start
    table.body = _in_column_order(table.headings, table.body)
    columns = find_columns(table.headings, table.body[: len(table.spans)], range(start))
    table.spans = _own_spans(table)
    rows = _player_rows(table, columns)
    if len(rows) != len(table.spans):
        message = _("The grid has columns for %(columns)s players, and rows for %(rows)s.")
        players.problems.append(table.problem(message, columns=len(table.spans), rows=len(rows)))
        return []
    by_number = dict(enumerate(rows, 1))
    texts = {
        number: [row.joined(span) for span in table.spans] for number, row in by_number.items()
    }
    figures = (text for row in texts.values() for text in row if _OWN_SCORE.fullmatch(text))
    # "110" is three games.
    has_own_scores = any(int(text) >= LEAST_TOP_SCORE and text.strip("01") for text in figures)
    cells: dict[tuple[int, int], list[_Outcome]] = {}

    def read_row(_text: str, number: int) -> CrosstableRow:
        if not _DIAGONAL.fullmatch(own := texts[number][number - 1]):
            message = _("This player’s own column has “%(text)s”. Is a row out of order?")
            raise Unreadable(message, text=own[:20])
        for other, text in enumerate(texts[number], 1):
            # What crosses out the diagonal is no result anywhere.
            cells[number, other] = [] if text == own else _read_cell(text, has_own_scores)
        return CrosstableRow(read_entrant(by_number[number], columns), [])

    players.read((PlayerLine(row.line, number, "") for number, row in by_number.items()), read_row)
    games, unfinished = _pair(players, cells)
    if not players.has_errors:
        points = places.check_points(table, by_number, players, games)
        if not unfinished and not is_interim(table.titles):
            places.set_ranks(table, by_number, players, points)
    players.problems += without_result(table.source, unfinished) + _only_forfeits(table, games)
    return games


def _only_forfeits(table: Table, games: Sequence[GameRecord]) -> list[Problem]:
    """Some clubs write +, = and - for games that were played."""
    won = {game.status for game in games if game.points[0] != game.points[1]}
    if won != {Status.FORFEIT}:
        return []
    message = _("Every win here is a forfeit, and is not rated. For a game, write 1 and 0.")
    return [table.problem(message, warning=True)]


def _own_spans(table: Table) -> list[range]:
    """Where names head the columns, those down to the last that has a row."""
    start = table.spans[0].start
    if places.place_in(table.headings.cells[start]) == 1:
        return table.spans
    for index, span in enumerate(table.spans):
        heading = table.headings.cell(span.start)
        if index >= len(table.body) or not _is_of(heading, span.start, table.body[index], start):
            return table.spans[: max(index, 2)]
    return table.spans


def _player_rows(table: Table, columns: Columns) -> list[Row]:
    """The rows that a column stands for, and any others with a result."""
    start = table.spans[0].start
    rows = []
    for index, row in enumerate(table.body):
        is_due = index < len(table.spans) and name_in(row, columns) and len(row.cells) > start
        has_result = any(_outcomes(row.joined(span)) for span in table.spans)
        if is_due or (has_result and not _is_sum(row, start)):
            rows.append(row)
    return rows


def _is_sum(row: Row, start: int) -> bool:
    return fold(" ".join(row.cells[:start])) in ("total", "sum", "spolu", "summa", "итого")


def _outcomes(text: str) -> list[_Outcome]:
    """The games in a cell. There are none if it cannot be read."""
    if len(text) > _LONGEST_CELL:
        return []
    if whole := _WHOLE_RESULT.fullmatch(text):
        return [_Outcome(result_of(whole[1] or whole[2] or whole[3]))]
    if pairs := _SCORES.findall(text):
        scores = [tuple(map(int, both_scores(pair))) for pair in pairs]
        is_all = all(scores) and _BETWEEN.fullmatch(_SCORES.sub("", text))
        return [_Outcome(scores=each) for each in scores] if is_all else []
    if not _BETWEEN.fullmatch(_SIGN.sub("", text)) or re.fullmatch("1[.,]5", text):
        return []
    signs = [re.sub("[.,]0$", "", sign).upper() for sign in _SIGN.findall(text)]
    return [_Outcome(result_of(sign), forfeit=sign in "+-") for sign in signs]


def _read_cell(text: str, has_own_scores: bool) -> list[_Outcome]:
    if has_own_scores and _OWN_SCORE.fullmatch(text):
        return [_Outcome(scores=(int(text),))]
    if (outcomes := _outcomes(text)) or _DIAGONAL.fullmatch(text):
        return outcomes
    message = _("“%(text)s” is not a result. Write 1, ½, 0, + or -, or scores such as 412:377.")
    raise Unreadable(message, text=text[:20])


def _pair(
    players: Crosstable, cells: dict[tuple[int, int], list[_Outcome]]
) -> tuple[list[GameRecord], list[int]]:
    """The games, and a line for each that has no result."""
    pairs = list(combinations(players.rows, 2))
    has_upper = any(cells[one, other] for one, other in pairs)
    has_lower = any(cells[other, one] for one, other in pairs)
    is_half = not (has_upper and has_lower)
    meetings = max((len(cell) for cell in cells.values()), default=1)
    sizes = [len(cell) for cell in cells.values() if cell]
    is_double = 2 * sizes.count(2) >= len(sizes)
    games, unfinished = [], []
    for one, other in pairs:
        own, theirs = cells[one, other], cells[other, one]
        if is_half and len(pairs) > 1:
            own = own or [each.mirrored() for each in theirs]
            theirs = [each.mirrored() for each in own]
        line = players.rows[one].entrant.line
        if is_double:
            own, theirs = _with_lost_zero(own, theirs), _with_lost_zero(theirs, own)
        found = list(_games(own, theirs, is_half))
        if len(found) == len(own) == len(theirs):
            games += [game._replace(seats=(one, other), line=line) for game in found]
            unfinished += [line] * (meetings - len(found))
        else:
            opponent = players.rows[other].entrant
            message = _("%(name)s and %(other)s (line %(line)s) disagree about their result.")
            players.report(one, message, other=opponent.name, line=opponent.line)
    return games, unfinished


def _with_lost_zero(own: list[_Outcome], theirs: list[_Outcome]) -> list[_Outcome]:
    """A spreadsheet makes 1 of "01", and 0 of "00"."""
    win, loss = _Outcome(Result.WIN), _Outcome(Result.LOSS)
    return [loss, *own] if (own, theirs) in (([win], [win, loss]), ([loss], [win, win])) else own


def _games(own: list[_Outcome], theirs: list[_Outcome], is_half: bool) -> Iterator[GameRecord]:
    """The games that two cells agree on, without their seats."""
    for one, other in zip(own, theirs, strict=False):
        status = Status.FORFEIT if one.forfeit else Status.PLAYED
        if len(one.scores) == len(other.scores) == 1:
            if not is_half:
                yield GameRecord("", (), one.scores + other.scores)
        elif one == other.mirrored():
            yield GameRecord("", (), one.scores, one.result, status)
        elif one == other == _Outcome(Result.LOSS, forfeit=True):
            yield GameRecord("", (), (), Result.NEITHER, status)

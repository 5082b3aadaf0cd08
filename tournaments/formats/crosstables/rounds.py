"""A crosstable with a row per player and a column per round."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tournaments.formats import entrants
from tournaments.formats.crosstables import places
from tournaments.formats.crosstables.cells import (
    GRAMMARS,
    SWISS_MANAGER,
    SWISS_PERFECT,
    US_CHESS,
    is_game,
)
from tournaments.formats.crosstables.columns import (
    Columns,
    find_columns,
    has_letters,
    name_in,
    read_entrant,
)
from tournaments.formats.crosstables.games import pair_by_round
from tournaments.formats.crosstables.players import (
    Crosstable,
    CrosstableRow,
    PlayerLine,
    Side,
    check_rounds,
)
from tournaments.formats.crosstables.table import Row, Table, spans_from, without_result
from tournaments.formats.crosstables.title_rows import is_interim
from tournaments.formats.problems import Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import GameRecord
from tournaments.formats.sheets.headings import word_key

_NUMBERED = re.compile(r"(?![-+])(\D{0,20})(\d{1,4})(?![wb]$)(\D{0,20})")
_SECOND_LINE = re.compile(r"([0-9]*) ?/? ?(?:[A-Z]{1,2}: ?([0-9]*))?")
_WHITE = "wvбhλab"
"""The first letter of "white" in Swiss-Manager's languages. Beside a "w", "b" is black."""


def table_under(source: str, headings: Row, below: Sequence[Row]) -> Table | None:
    """The table that a row heads, if it numbers columns whose cells are a player's rounds."""
    numbered: dict[str, list[int]] = {}
    for column, heading in enumerate(headings.cells):
        if found := _NUMBERED.fullmatch(heading):
            numbered.setdefault(word_key(found[1] + found[3]), []).append(column)
    for starts in numbered.values():
        before = headings.cells[: starts[0]]
        if not before or any(map(str.isdigit, before)) or _round(headings, starts[0]) != 1:
            continue
        spans = spans_from(headings, starts)
        texts = [text for row in below for span in spans if (text := row.joined(span))]
        for style in GRAMMARS:
            is_heading = not any(is_game(style, cell) for cell in headings.cells)
            if is_heading and _are_rounds(style, texts, spans, below):
                return Table(source, headings, spans, style)
    return None


def _are_rounds(style: str, texts: list[str], spans: list[range], rows: Sequence[Row]) -> bool:
    games = [text for text in texts if is_game(style, text)]
    if style == SWISS_PERFECT or not games:
        return bool(games)
    if style == US_CHESS:  # Divisions and boards are also called "D1" or "W2".
        is_numbered = any(places.place_in(row.cell(0)) for row in rows)
        has_winner = any(text[0] in "WLwl" for text in games)
        if not has_winner or (len(spans) == 1 and not is_numbered):
            return False
    return 5 * len(games) >= len(texts)


def read(table: Table, players: Crosstable) -> list[GameRecord]:
    try:
        _check_headings(table)
    except Unreadable as error:
        players.problems.append(error.at(table.source, table.headings.line))
        return []
    in_rounds = {column for span in table.spans for column in span}
    others = [column for column in range(len(table.headings.cells)) if column not in in_rounds]
    playing = [row for row in table.body if _has_game(table, row)]
    columns = find_columns(table.headings, playing, others)
    rows, seconds = _player_rows(table, columns)
    numbers = _numbers(table, rows, columns)
    by_number = dict(zip(numbers, rows, strict=True))

    def read_row(text: str, number: int) -> CrosstableRow:
        row = Row(by_number[number].line, tuple(text.split("\t")))
        if any(row.cells[max(len(table.headings.cells), table.spans[-1].stop) :]):
            raise Unreadable(_("This line has more columns than the header."))
        first = CrosstableRow(read_entrant(row, columns), list(_sides(table, row)))
        second = seconds.get(row.line)
        return _with_second_line(table, first, second, columns) if second else first

    lines = zip(rows, numbers, strict=True)
    players.read((PlayerLine(row.line, n, "\t".join(row.cells)) for row, n in lines), read_row)
    if table.style == SWISS_MANAGER:
        _translate_colours(table, players)
    unfinished = without_result(table.source, _take_open_games(players))
    games = pair_by_round(players)
    if not players.has_errors:
        points = places.check_points(table, by_number, players, games)
        has_last_round = any(game.round == str(len(table.spans)) for game in games)
        if has_last_round and not unfinished and not is_interim(table.titles):
            places.set_ranks(table, by_number, players, points)
    players.problems += unfinished
    return games


def _round(headings: Row, column: int) -> int | None:
    found = _NUMBERED.fullmatch(headings.cell(column))
    return int(found[2]) if found else None


def _check_headings(table: Table) -> None:
    """Refuse headings that skip a round, or leave a column of games without one."""
    check_rounds(len(table.spans))
    rounds = [_round(table.headings, span.start) for span in table.spans]
    after = table.spans[-1].stop
    beyond = sum(is_game(table.style, row.cell(after)) for row in table.body)
    if rounds != list(range(1, len(rounds) + 1)) or beyond > 1:
        raise Unreadable(_("The header should number the rounds: 1, 2, 3 and so on."))


def _has_game(table: Table, row: Row) -> bool:
    return any(is_game(table.style, row.joined(span)) for span in table.spans)


def _player_rows(table: Table, columns: Columns) -> tuple[list[Row], dict[int, Row]]:
    """The players' rows among any stray text and, by their lines, US Chess's second ones."""
    rows: list[Row] = []
    seconds: dict[int, Row] = {}
    first = next(column for column, heading in enumerate(table.headings.cells) if heading)
    first = min([first, *places.number_columns(table, table.body, columns)])
    read, highest = GRAMMARS[table.style].read, 0
    for row in table.body:
        texts = {row.joined(span) for span in table.spans} - {""}
        number, name = places.place_in(row.cell(first)), name_in(row, columns)
        is_second = table.style == US_CHESS and not number and texts <= {"W", "B"}
        if is_second and rows and not has_letters(name[:1]) and len(row.cells) > 2:
            seconds.setdefault(rows[-1].line, row)
        elif (
            any(is_game(table.style, cell) for cell in (*texts, *row.cells))
            or (number and name and (texts or number > highest))
            or (has_letters(name) and texts and all(read(1, text) for text in texts))
        ):
            rows.append(row)
            highest = max(highest, number)
    return rows, seconds


def _numbers(table: Table, rows: Sequence[Row], columns: Columns) -> list[int]:
    """Of a rank and a start number, the one that the cells refer to."""
    numbering = places.number_columns(table, rows, columns)
    choices = [places.numbers_in(table, rows, column) for column in numbering]
    if len(choices) < 2:
        return choices[0] if choices else places.numbers_in(table, rows, None)

    def mutual(numbers: list[int]) -> int:
        met = set()
        for number, row in zip(numbers, rows, strict=True):
            for round, span in enumerate(table.spans, 1):
                if side := GRAMMARS[table.style].read(round, row.joined(span)):
                    met.add((round, number, side.opponent))
        return sum((round, other, one) in met for round, one, other in met)

    return max(choices[:3], key=mutual)


def _sides(table: Table, row: Row) -> Iterator[Side]:
    grammar = GRAMMARS[table.style]
    for round, span in enumerate(table.spans, 1):
        if not (text := row.joined(span)):
            continue
        if not (side := grammar.read(round, text)):
            message = _(
                "Round %(round)s has “%(text)s”, which is not an opponent and a result like "
                "%(example)s."
            )
            raise Unreadable(message, round=round, text=text[:20], example=grammar.example)
        yield side


def _with_second_line(
    table: Table, first: CrosstableRow, second: Row, columns: Columns
) -> CrosstableRow:
    """Add the id, the rating before the event and the colours."""
    about = _SECOND_LINE.match(name_in(second, columns))
    id, rating = about.groups("") if about else ("", "")
    entrant = replace(
        first.entrant,
        outside_id=entrants.outside_id(id, "national") or first.entrant.outside_id,
        rating=entrants.rating(rating) or first.entrant.rating,
    )
    colours = [second.joined(span).lower() for span in table.spans]
    sides = [_coloured(side, colours[side.column - 1]) for side in first.sides]
    return CrosstableRow(entrant, sides)


def _coloured(side: Side, colour: str) -> Side:
    return side._replace(colour=colour, first=colour == "w")


def _translate_colours(table: Table, players: Crosstable) -> None:
    used: Counter[str] = Counter()
    for row in players.rows.values():
        used.update(side.colour for side in row.sides if side.colour)
    letters = [letter for letter, _count in used.most_common(2)]
    white = "w" if letters == ["b"] else next((each for each in _WHITE if each in letters), "")
    colours: Mapping[str, str] = {}
    if white:
        colours = {letter: "w" if letter == white else "b" for letter in letters}
    elif letters:
        message = _("It is not known which of “%(letters)s” is White, so colours are not read.")
        players.problems.append(table.problem(message, warning=True, letters=", ".join(letters)))
    for row in players.rows.values():
        row.sides[:] = [_coloured(side, colours.get(side.colour, "")) for side in row.sides]


def _take_open_games(players: Crosstable) -> list[int]:
    """Take out the games for which neither player has a result. Returns a line for each."""
    waiting = set()
    for number, row in players.rows.items():
        waiting |= {(side.column, number, side.opponent) for side in row.sides if side.is_open}
    agreed = {(n, one, other) for n, one, other in waiting if (n, other, one) in waiting}
    agreed = {(round, one, other) for round, one, other in agreed if one != other}
    for number, row in players.rows.items():
        row.sides[:] = [
            each for each in row.sides if (each.column, number, each.opponent) not in agreed
        ]
    return [players.rows[one].entrant.line for _round, one, other in agreed if one < other]

"""Swiss-Manager's pairing list: a game per row, under a title for each round."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tournaments.formats import entrants
from tournaments.formats.crosstables.cells import HALF, result_of
from tournaments.formats.crosstables.columns import (
    Columns,
    field_of,
    find_columns,
    has_letters,
    name_in,
    read_entrant,
)
from tournaments.formats.crosstables.players import start_number
from tournaments.formats.crosstables.table import Row, Table, without_result
from tournaments.formats.crosstables.title_rows import DAY, text_of
from tournaments.formats.outcomes import as_forfeit, read_result
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options
from tournaments.formats.records import (
    Entrant,
    GameRecord,
    Result,
    SectionRecord,
    Status,
    in_round_order,
    titled_round,
)
from tournaments.formats.sheets.headings import RESULTS
from tournaments.formats.titles import UNSTATED, Stated

PAIRING_LIST = _("Swiss-Manager pairings")

_RESULT = re.compile(rf"(?:[01+-]|{HALF}) ?[-:] ?(?:[01+-]|{HALF})")
_ALONE = re.compile(rf"[01+-]|{HALF}|")
_TITLE = re.compile(r"\D{0,20}?([0-9]{1,3})(?![0-9])\D{0,30}")
_UNDATED_TITLE = re.compile(r"([0-9]{1,3})\. ?[^\W\d]{1,20}")
_LEAST_HEADINGS = 4
_ITS_FIELDS = {"", "player1", "player2", "result", "score1", "score2", "club1", "club2"}


class _Person(NamedTuple):
    number: int
    key: str


def title_among(above: Sequence[Row]) -> Row | None:
    """The round's title in the rows above its headings. Notes can stand between them."""
    for row in reversed(above):
        if _round_of(row):
            return row
        if len(row.filled) >= _LEAST_HEADINGS:
            break
    return None


def table_under(
    source: str, above: Sequence[Row], headings: Row, below: Sequence[Row]
) -> Table | None:
    """The list that a row heads. One that only has the usual headings is an ordinary sheet."""
    if len(headings.filled) < _LEAST_HEADINGS or not (title := title_among(above)):
        return None
    boards = [row for row in below if start_number(row.cell(0))]
    found: Counter[int] = Counter()
    for row in boards:
        found.update(column for column, cell in enumerate(row.cells) if _RESULT.fullmatch(cell))
    if not found:
        return None
    [(result, _count)] = found.most_common(1)
    fields = RESULTS.understand(headings.cells)
    on_both_sides = set(fields[:result]) & set(fields[result + 1 :])
    is_black_first = "player1" in fields[result:]
    if is_black_first or not set(fields) <= _ITS_FIELDS | on_both_sides:
        return None
    has_title_columns = "" in headings.cells[1:result] and "" in headings.cells[result:-1]
    is_no_sheet = DAY.search(text_of(title)) or RESULTS.missing(fields)
    if headings.cells[0] != "Bo." and not (has_title_columns and is_no_sheet):
        return None
    table = Table(source, headings, [range(result, result + 1)], PAIRING_LIST)
    return table if all("name" in side for side in _sides(table, boards)) else None


def read(table: Table, options: Options, problems: list[Problem]) -> SectionRecord:
    """`table.body` begins with the first round's title."""
    sides = _sides(table, table.body)
    people: dict[_Person, Entrant] = {}
    games: list[tuple[GameRecord, list[_Person]]] = []
    unfinished, round = [], ""
    for row in table.body:
        if titled := _round_of(row):
            round = titled
        elif _is_board(table, row, sides):
            seated = _seated(table, row, sides, options)
            try:
                game = _game(round, row, row.joined(table.spans[0]), len(seated))
                who = [_person(row, columns, options) for columns in seated]
            except Unreadable as error:
                problems.append(error.at(table.source, row.line))
                continue
            for person, columns in zip(who, seated, strict=True):
                people.setdefault(person, read_entrant(row, columns))
            if game:
                games.append((game, who))
            elif len(seated) == 2:
                unfinished.append(row.line)
    problems += without_result(table.source, unfinished)
    problems += _missing_rounds(table, {game.round for game, _who in games})
    problems += _listed_twice(table, games, people)

    numbers = {person: number for number, person in enumerate(sorted(people), 1)}
    entered = {number: people[person] for person, number in numbers.items()}
    problems += _shared_numbers(table, people) + entrants.drop_shared_ids(entered, table.source)
    played = (game._replace(seats=tuple(numbers[each] for each in who)) for game, who in games)
    return SectionRecord(entrants=entered, games=in_round_order(played), source=table.source)


def days(table: Table, section: SectionRecord) -> tuple[Stated, Stated]:
    """The days of the first and the last round that has a result."""
    stated = {}
    for row in table.body:
        if (round := _round_of(row)) and (day := DAY.search(text_of(row))):
            stated[round] = Stated(day[0], row.line)
    rounds = [game.round for game in section.games if game.status is not Status.BYE]
    if not rounds or rounds[-1] not in stated:
        return UNSTATED, UNSTATED
    return stated.get(rounds[0], UNSTATED), stated[rounds[-1]]


def has_result(row: Row) -> bool:
    return any(map(_RESULT.fullmatch, row.cells))


def _round_of(row: Row) -> str:
    """The round in a title such as "Round 2 on 2024/03/23 at 10:45", in any language."""
    if len(row.filled) > 2 or start_number(row.cells[0]):
        return ""
    text = text_of(row)
    day = DAY.search(text)
    title = _TITLE.fullmatch(text[: day.start()]) if day else _UNDATED_TITLE.fullmatch(text)
    number = title[1] if title and has_letters(title[0]) else titled_round(text)
    return number and str(int(number))


def _sides(table: Table, boards: Sequence[Row]) -> list[Columns]:
    """White's columns and Black's."""
    result, width = table.spans[0].start, len(table.headings.cells)
    games = [row for row in boards if _RESULT.fullmatch(row.cell(result))]
    white = find_columns(table.headings, games[:4], range(1, result))
    black = find_columns(table.headings, games[:4], range(result + 1, width))
    if "number" not in white or "number" not in black:
        white.pop("number", None)
        black.pop("number", None)
    return [white, black]


def _is_board(table: Table, row: Row, sides: Sequence[Columns]) -> bool:
    if has_result(row):
        return True
    name = name_in(row, sides[0])
    is_heading = field_of(name) == "name" or row.cell(0) == table.headings.cell(0)
    return bool(start_number(row.cell(0)) and has_letters(name) and not is_heading)


def _seated(table: Table, row: Row, sides: list[Columns], options: Options) -> list[Columns]:
    """The sides that are people. In any language, a bye leaves one figure for the result."""
    text = row.joined(table.spans[0])
    about = [row.cell(sides[1][field]) for field in ("number", "rating") if field in sides[1]]
    is_nobody = "-1" in row.cells[table.spans[0].stop :] or (about and not any(about))
    # With a start number of their own, the opponent is a person and the result is damaged.
    has_number = start_number(row.cell(sides[1].get("number")))
    if _ALONE.fullmatch(text) and not has_number and (is_nobody or text not in ("", "-")):
        sides = sides[:1]
    named = [columns for columns in sides if name_in(row, columns)]
    return [each for each in named if not entrants.is_dummy(name_in(row, each), options.usernames)]


def _person(row: Row, columns: Columns, options: Options) -> _Person:
    number = start_number(row.cell(columns.get("number")))
    if "number" in columns and not number:
        raise Unreadable(_("This line has no start number."))
    return _Person(number, options.key_of(name_in(row, columns)))


def _game(round: str, row: Row, text: str, seats: int) -> GameRecord | None:
    """A row's game without its seats. It has none without a result, or for a bye worth nothing."""
    if not _RESULT.fullmatch(text) and has_result(row):
        raise Unreadable(_("This row’s result is not under its heading. Is a cell missing?"))
    if seats == 1 and _ALONE.fullmatch(text):
        if (result := result_of(text)) in (None, Result.LOSS):
            return None
        earned = None if result is Result.WIN else result
        return GameRecord(round, (), (), earned, Status.BYE, line=row.line)
    if seats < 2:
        raise Unreadable(_("This game lacks a player. A bye has one figure for its result."))
    if text in ("", "-"):
        return None
    if forfeit := as_forfeit(text):
        return GameRecord(round, (), (), forfeit, Status.FORFEIT, line=row.line)
    if _ALONE.fullmatch(text):
        raise Unreadable(_("“%(text)s” is not a result. Write 1-0, 0-1 or 1/2-1/2."), text=text)
    return GameRecord(round, (), (), read_result(text[:40]), line=row.line)


def _missing_rounds(table: Table, rounds: set[str]) -> list[Problem]:
    last = max(map(int, rounds), default=0)
    missing = [str(round) for round in range(1, last) if str(round) not in rounds]
    if not missing:
        return []
    message = _("The list lacks these rounds: %(rounds)s. Send all of a tournament’s together.")
    return [table.problem(message, warning=True, rounds=", ".join(missing))]


def _listed_twice(
    table: Table, games: Sequence[tuple[GameRecord, list[_Person]]], people: dict[_Person, Entrant]
) -> list[Problem]:
    """An error for each round that has a player twice, as when its page is pasted twice."""
    lines: dict[tuple[str, _Person], int] = {}
    problems: dict[str, Problem] = {}
    message = _("%(name)s is already in round %(round)s, on line %(line)s. Is it here twice?")
    for game, who in games:
        for person in who:
            if (line := lines.setdefault((game.round, person), game.line)) != game.line:
                values = {"name": people[person].name, "round": game.round, "line": line}
                problems.setdefault(game.round, Problem(message, values, table.source, game.line))
    return list(problems.values())


def _shared_numbers(table: Table, people: dict[_Person, Entrant]) -> list[Problem]:
    seen, problems = set(), []
    for person, entrant in people.items():
        if person.number and person.number in seen:
            message = _("The start number %(number)s is used twice.")
            problems.append(Problem(message, {"number": person.number}, table.source, entrant.line))
        seen.add(person.number)
    return problems

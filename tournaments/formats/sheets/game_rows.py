"""One row of a results sheet as one game."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from tournaments.formats import limits
from tournaments.formats.dates import Dates
from tournaments.formats.moments import Moments
from tournaments.formats.outcomes import read_score
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.progress import Progress
from tournaments.formats.reading import Options
from tournaments.formats.records import Kind, Result, Status, round_name
from tournaments.formats.sheets.headings import CONTINUED_FIELDS, SEATS, vocabulary, word_key
from tournaments.formats.sheets.people import NOBODY, SheetPlayer, read_people
from tournaments.formats.sheets.plays import OUTCOME_FIELDS, PlayReader
from tournaments.formats.sheets.statuses import STATUSES
from tournaments.formats.sheets.tables import BLANK, SheetTable, read_id, without_decimal

_KINDS = vocabulary(
    {
        Kind.TOURNAMENT: "tournament, turnaj, turnering, tävling, турнир",
        Kind.MATCH: "match, zápas, матч",
    }
)
_ROUNDED_NUMBER = re.compile(r"[0-9](?:[.,][0-9]+)?E\+[0-9]+", re.IGNORECASE)


class Occasion(NamedTuple):
    """Where and when a row says that its game was played. Many rows share one."""

    source: str
    worksheet: str
    name: str
    day: dt.date | None
    time: dt.time | None
    start_date: dt.date | None
    kind: Kind
    section: str
    section_date: dt.date | None


class GameRow(NamedTuple):
    line: int
    occasion: Occasion
    round: str
    people: tuple[SheetPlayer, ...]
    scores: tuple[int, ...]
    result: Result | None
    status: Status
    abandoned: tuple[int, ...]
    game_id: str

    def problem(self, message: str, *, warning: bool = False, **values: object) -> Problem:
        return Problem(message, values, self.occasion.source, self.line, warning)


def read_rows(
    table: SheetTable,
    moments: Moments,
    options: Options,
    problems: list[Problem],
    progress: Progress,
) -> list[GameRow]:
    """The games in a table's good rows. Each bad one adds a problem."""
    seats = SEATS[: max(seat for seat in SEATS if seat <= 2 or _is_used(table, seat))]
    rounds = {text: round_name(read_id(text)) for text in {"", *table.column("round")}}
    read_occasion = lru_cache(maxsize=4096)(partial(_occasion, table, moments))
    read_scores = lru_cache(maxsize=2**18)(lambda texts: tuple(map(read_score, texts)))
    reader = PlayReader(table, options, problems)
    rows: list[GameRow] = []
    above = ("",) * len(CONTINUED_FIELDS)
    new, played = tuple.__new__, Status.PLAYED  # Half the cost of `GameRow(…, Status.PLAYED)`.
    for line, place, people, scores, outcome, (abandoned, id) in zip(
        progress.over(table.lines, len(table.lines)),
        table.rows(*CONTINUED_FIELDS),
        read_people(table, seats, options),
        table.rows(*[f"score{seat}" for seat in seats]),
        table.rows(*OUTCOME_FIELDS),
        table.rows("abandoned", "game_id"),
        strict=True,
    ):
        above = place if place[1] else _continued(place, above)
        if not (any(scores) or outcome[0] or outcome[1] or any(map(any, people))):
            if any(place) and line not in table.hidden_rows:
                message = _("This row has no game in it, and was left out.")
                problems.append(Problem(message, {}, table.source, line, warning=True))
            continue
        while len(people) > 2 and people[-1] == NOBODY and scores[-1] in BLANK:
            people, scores = people[:-1], scores[:-1]
        try:
            occasion, round = read_occasion(above[:-1]), rounds[above[-1]]
            id = id and _game_id(id)
            # Nearly every row is an ordinary game, and a history has hundreds of thousands.
            if not abandoned and reader.is_ordinary(people, scores, outcome):
                cells = line, occasion, round, people, read_scores(scores), None, played, (), id
                rows.append(new(GameRow, cells))
                continue
            plays = reader.read(line, people, scores, outcome)
            gave_up = _abandoned(abandoned, len(plays[0].people)) if abandoned else ()
            if id and len(plays) > 1:
                raise Unreadable(_("A game id names one game, but this row has several."))
        except Unreadable as error:
            problems.append(error.at(table.source, line))
            continue
        if len(plays) > 1 and occasion.kind is Kind.MATCH:
            round = ""  # A match's rounds are its games.
        rows += [GameRow(line, occasion, round, *play, gave_up, id) for play in plays]
        if len(rows) > limits.ROWS:
            message = _("There are more than %(limit)s games.")
            problems.append(Problem(message, {"limit": limits.ROWS}, table.source, line))
            return []
    problems += _noted_statuses(table, rows)
    problems += _left_blank_under_unrated(table, rows)
    return rows


def without_other_times(table: SheetTable, problems: list[Problem]) -> SheetTable:
    """The table without its time column, if that is about something else, such as the clocks."""
    texts = set(table.column("time")) - BLANK
    if not texts or any(map(_is_time, texts)):
        return table
    line, text = next(
        each for each in zip(table.lines, table.column("time"), strict=True) if each[1] in texts
    )
    message = _("The column with “%(text)s” holds no time of day, and was not read.")
    problems.append(Problem(message, {"text": text}, table.source, line, warning=True))
    return replace(table, cells={f: cells for f, cells in table.cells.items() if f != "time"})


def _is_time(text: str) -> bool:
    try:
        return bool(Moments(Dates([text], None), dt.UTC).read("", text))
    except Unreadable as error:
        return bool(error.option)


def _left_blank_under_unrated(table: SheetTable, rows: Sequence[GameRow]) -> Iterator[Problem]:
    """Refuse a blank that may mean "rated" or "as above", in a sheet that is filled in once."""
    if all(table.column("date") or table.column("section") or table.column("round")):
        return
    statuses = {row.line: row.status for row in rows}
    message = _(
        "Row %(row)s says unrated, and this one continues it. Say in each row if it is rated."
    )
    opened_unrated = 0
    cells = table.rows("date", "section", "round", "rated", "unrated", "status")
    for line, (date, section, round, *said) in zip(table.lines, cells, strict=True):
        if date or section or round:
            opened_unrated = line if statuses.get(line) is Status.UNRATED else 0
        elif opened_unrated and not any(said) and statuses.get(line) is Status.PLAYED:
            yield Problem(message, {"row": opened_unrated}, table.source, line)


def _continued(cells: tuple[str, ...], above: tuple[str, ...]) -> tuple[str, ...]:
    """The `CONTINUED_FIELDS` of a row without a date, with its blanks filled from the row above.

    A row that names another event, or is of another kind, continues nothing.
    """
    if all(cell or not over for cell, over in zip(cells, above, strict=True)):
        return cells
    own, over = (dict(zip(CONTINUED_FIELDS, row, strict=True)) for row in (cells, above))
    kind = _KINDS.get(word_key(over["kind"]), Kind.TOURNAMENT)
    if own["tournament"] not in ("", over["tournament"]):
        return cells
    if own["kind"] and _KINDS.get(word_key(own["kind"])) is not kind:
        return cells
    if kind is Kind.MATCH:
        over["round"] = ""  # Blank rounds count on.
    if own["section"] not in ("", over["section"]):
        over["section_date"] = over["round"] = ""
    return tuple(own[field] or over[field] for field in CONTINUED_FIELDS)


def _is_used(table: SheetTable, seat: int) -> bool:
    return any(any(table.column(f"{part}{seat}")) for part in ("player", "id", "score"))


def _noted_statuses(table: SheetTable, rows: Sequence[GameRow]) -> Iterator[Problem]:
    """Warn of a rated game that says "forfeit" or "friendly" in a column that is not read."""
    message = _(
        "A note says “%(note)s”, but the game counts as played and rated unless its status differs."
    )
    unrated = (Status.FORFEIT, Status.UNRATED)
    for column in table.unread:
        notes = {text for text in set(column) if STATUSES.get(word_key(text)) in unrated}
        if any(map(str.isdigit, column)):
            notes.clear()  # Among ratings, "unrated" is said of a player.
        rated = {row.line for row in rows if row.status is Status.PLAYED} if notes else set()
        for line, text in zip(table.lines, column, strict=True):
            if text in notes and line in rated:
                yield Problem(message, {"note": text}, table.source, line, warning=True)


def _occasion(table: SheetTable, moments: Moments, cells: Sequence[str]) -> Occasion:
    name, date, start_date, kind, section, section_date, clock = cells
    stated_kind = _kind(kind)
    day, time = moments.read(date, "" if clock in BLANK else clock)
    return Occasion(
        source=table.source,
        worksheet=table.title,
        name=name,
        day=day,
        time=time,
        start_date=moments.day(start_date),
        kind=stated_kind,
        section=section,
        section_date=moments.day(section_date),
    )


@lru_cache(maxsize=64)
def _kind(text: str) -> Kind:
    if text and word_key(text) not in _KINDS:
        raise Unreadable(_("“%(text)s” is not a kind. Write tournament or match."), text=text)
    return _KINDS.get(word_key(text), Kind.TOURNAMENT)


def _game_id(text: str) -> str:
    """An id as its sender wrote it. It keeps its case and its leading zeros."""
    if _ROUNDED_NUMBER.fullmatch(text):
        message = _(
            "The spreadsheet has rounded this game id to “%(text)s”. "
            "Format the column as text and fill it in again."
        )
        raise Unreadable(message, text=text)
    return "" if text in BLANK else without_decimal(text)


def _abandoned(text: str, seats: int) -> tuple[int, ...]:
    if text in BLANK:
        return ()
    listed = set(text.translate(str.maketrans(",;.", "   ")).split())
    if not listed <= {str(seat) for seat in SEATS[:seats]}:
        raise Unreadable(
            _("“%(text)s” does not say who abandoned the game. List seats from 1 to %(seats)s."),
            text=text,
            seats=seats,
        )
    return tuple(sorted(map(int, listed)))

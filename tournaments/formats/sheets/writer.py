"""Results and players as rows, and any rows as CSV."""

import csv
import datetime as dt
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal

from tournaments.formats.decoding import with_line_feeds
from tournaments.formats.records import (
    Entrant,
    Event,
    GameRecord,
    Kind,
    ListedPlayer,
    Result,
    SectionRecord,
    StartingRating,
    Status,
)
from tournaments.formats.sheets.delimited import FORMULA
from tournaments.formats.sheets.headings import EXPORT_FIELDS, RANK_FIELDS, SEATS, START_FIELDS
from tournaments.formats.sheets.periods import period_cells
from tournaments.formats.sheets.player_headings import MEMBER_FIELDS, player_columns

_AS_IT_IS = (int, float, dt.date, type(None))


def write_csv(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
    return out.getvalue()


def _csv_cell(value: object) -> object:
    if isinstance(value, _AS_IT_IS):
        return value
    if isinstance(value, Decimal):
        return format(value, "f")
    text = with_line_feeds(str(value))
    return f"'{text}" if FORMULA.match(text) else text


def result_rows(
    events: Iterable[Event],
    *,
    with_ids: bool = False,
    with_starts: bool = False,
    with_ranks: bool = False,
) -> Iterator[list[object]]:
    """The results layout, headings first.

    `with_ids` adds the column for single games' ids, `with_starts` those for starting ratings, and
    `with_ranks` those for final ranks.
    """
    yield [
        *EXPORT_FIELDS,
        *["game_id"] * with_ids,
        *START_FIELDS * with_starts,
        *RANK_FIELDS * with_ranks,
    ]
    for event in events:
        # A game that was corrected into a match must not come back as several games of one id.
        id = [event.game_id if event.is_single_game else ""] * with_ids
        # As text, because a spreadsheet cannot tell midnight from no time at all.
        date = f"{event.date} {event.time:%H:%M:%S}" if event.time else event.date
        for section in event.sections:
            occasion = [event.name, date, event.start_date, event.kind.value]
            occasion += [section.name, section.date]
            unwritten = {n: each.start for n, each in section.entrants.items() if each.start}
            for place, game in enumerate(section.games, 1):
                # Only its rounds tell an unnamed match from the next one between the same players.
                round = game.round or ("" if event.name else str(place))
                starts = _start_cells(game, unwritten) if with_starts else []
                ranks = _rank_cells(game, section) if with_ranks else []
                yield [*occasion, round, *_game_cells(game, section), *id, *starts, *ranks]


def _start_cells(game: GameRecord, unwritten: dict[int, StartingRating]) -> list[object]:
    """A starting rating stands beside its player's first game in the section."""
    cells: list[object] = []
    for number in game.seats:
        start = unwritten.pop(number, None)
        cells += [start.rating.normalize(), start.games, start.source] if start else [None] * 3
    return cells + [None] * (len(START_FIELDS) - len(cells))


def _rank_cells(game: GameRecord, section: SectionRecord) -> list[object]:
    """Outdated ranks are left out, since a sheet cannot say that they are."""
    seats = () if section.has_outdated_ranks else game.seats
    return [
        *(section.entrants[number].rank for number in seats),
        *[None] * (len(SEATS) - len(seats)),
    ]


def _game_cells(game: GameRecord, section: SectionRecord) -> list[object]:
    cells: list[object] = []
    for seat, number in enumerate(game.seats):
        entrant = section.entrants[number]
        cells += [entrant.name, entrant.id, game.scores[seat] if game.scores else None]
    cells += [None] * 3 * (len(SEATS) - len(game.seats))
    result = game.result
    if game.status is Status.BYE and game.scores and game.scores[0] <= 1:
        result = result or Result.WIN  # Alone, such a score would be read as the points.
    is_unrated = game.status is Status.UNRATED
    status = Status.PLAYED if is_unrated else game.status
    cells += [result.value if result else None, status.value, " ".join(map(str, game.abandoned))]
    return [*cells, "no" if is_unrated else None]


def player_rows(
    players: Iterable[ListedPlayer],
    details: Collection[str],
    *,
    with_periods: bool = False,
    with_categories: bool = False,
) -> Iterator[list[object]]:
    """A player list, headings first."""
    yield [
        *player_columns(details),
        *MEMBER_FIELDS * with_periods,
        *["categories"] * with_categories,
    ]
    for listed in players:
        person = listed.person
        yield [
            *(person.id, person.name, *map(person.details.get, details)),
            *("|".join(listed.aliases), listed.rating, listed.games, listed.as_of),
            *(listed.reason, person.outside_id, listed.deviation),
            {True: "yes", False: "no", None: ""}[listed.unlisted],
            *period_cells(listed.membership) * with_periods,
            *["|".join(listed.categories)] * with_categories,
        ]


def template_rows() -> Iterator[list[object]]:
    """The results layout with an invented example of each sort of row."""
    names = ["Alma Example", "Boris Sample", "Cleo Specimen"]
    entrants = {number: Entrant(name) for number, name in enumerate(names, 1)}
    games = [
        GameRecord("1", (1, 2), (412, 377)),
        GameRecord("1", (3,), status=Status.BYE),
        GameRecord("2", (3, 1), (390, 390), Result.DRAW),
        GameRecord("3", (2, 3), result=Result.WIN, status=Status.FORFEIT),
    ]
    tournament = Event("Example Open", dt.date(2024, 3, 24), start_date=dt.date(2024, 3, 23))
    tournament.sections.append(SectionRecord("A", entrants=entrants, games=games))
    match = Event("", dt.date(2024, 3, 27), dt.time(19, 30), kind=Kind.MATCH)
    match.sections.append(
        SectionRecord(entrants=entrants, games=[GameRecord("1", (2, 1), (455, 301))])
    )
    return result_rows([tournament, match])

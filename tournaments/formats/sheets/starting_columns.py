"""The columns of a results sheet that give a seat's player a starting rating."""

from collections.abc import Iterator
from decimal import Decimal

from federation.names.folding import LONGEST_NAME
from tournaments.formats import limits
from tournaments.formats.bounds import too_long
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options
from tournaments.formats.records import StartingRating
from tournaments.formats.sheets.game_rows import GameRow
from tournaments.formats.sheets.headings import SEATS, START_PARTS
from tournaments.formats.sheets.people import SheetPlayer, read_people
from tournaments.formats.sheets.players import rating_and_games
from tournaments.formats.sheets.tables import BLANK, SheetTable

_STORED_DECIMALS = 4


def with_starting_ratings(
    table: SheetTable, rows: list[GameRow], options: Options, problems: list[Problem]
) -> list[GameRow]:
    """A table's rows, in which each player has the starting rating that stands beside them."""
    unused = dict(_read(table, options, problems))
    if not unused:
        return rows
    filled = []
    for row in rows:
        people = [each._replace(start=unused.pop((row.line, each), None)) for each in row.people]
        filled.append(row._replace(people=tuple(people)))
    message = _("A starting rating in this row was not read, as no game of its player was.")
    problems += [Problem(message, {}, table.source, line, warning=True) for line, _who in unused]
    return filled


def _read(
    table: SheetTable, options: Options, problems: list[Problem]
) -> Iterator[tuple[tuple[int, SheetPlayer], StartingRating]]:
    """Each starting rating, after its line and its player."""
    for seat in SEATS:
        fields = [f"{part}{seat}" for part in START_PARTS]
        if not any(table.column(fields[0])):
            continue
        seated = read_people(table, SEATS, options)
        for line, people, cells in zip(table.lines, seated, table.rows(*fields), strict=True):
            if cells[0] in BLANK:
                continue
            try:
                if start := starting_rating(*rating_and_games(*cells[:2]), cells[2]):
                    yield (line, people[seat - 1]), start
            except Unreadable as error:
                problems.append(error.at(table.source, line))


def starting_rating(
    rating: Decimal | None, games: int | None, source: str
) -> StartingRating | None:
    """What a row's values are stored as. Raises `Unreadable`."""
    if not rating:
        return None
    if not 1 <= rating <= limits.RATING:
        raise Unreadable(_("The rating %(rating)s is not between 1 and 99999."), rating=str(rating))
    if games and games > limits.EARLIER_GAMES:
        raise Unreadable(_("“%(text)s” is not a number of games."), text=str(games))
    for fault in too_long([source], LONGEST_NAME):
        raise fault
    return StartingRating(round(rating, _STORED_DECIMALS), games, source)

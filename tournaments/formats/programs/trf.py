"""FIDE's tournament report file (TRF, or Krause): a line per player, in fixed columns."""

import datetime as dt
import re
import unicodedata
from contextlib import suppress
from typing import get_args

from federation.names.folding import tidy
from tournaments.formats import entrants
from tournaments.formats.dates import Dates
from tournaments.formats.problems import Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import DateOrder, Options, Reading
from tournaments.formats.records import Entrant, Result
from tournaments.formats.sheets.crosstable import (
    NOBODY,
    Crosstable,
    CrosstableRow,
    PlayerLine,
    Side,
    check_rounds,
    start_number,
)
from tournaments.formats.sheets.pairing import pair_by_round
from tournaments.formats.sheets.totals import check_totals, read_total
from tournaments.formats.titles import UNSTATED, Heading, Stated, add_event

PLAYER, TITLE, FIRST_DAY, LAST_DAY, ROUND_DAYS = "001", "012", "042", "052", "132"

NUMBER = slice(4, 8)
NAME = slice(14, 47)
RATING = slice(48, 52)
FEDERATION = slice(53, 56)
ID = slice(57, 68)
BIRTH = slice(69, 79)
POINTS = slice(80, 84)
RANK = slice(85, 89)
ROUND_WIDTH = 10

_GAPS = [field.stop for field in (NUMBER, NAME, RATING, FEDERATION, ID, BIRTH, POINTS)]
_PLAYER_LINE = re.compile(r"^001[ \xa0][ \xa00-9]{3}[0-9][ \xa0][^\t\n]{6}", re.MULTILINE)
_CELL = re.compile(r"  (?P<opponent> *[0-9]*) (?P<colour>[wb -]) (?P<code>.)", re.IGNORECASE)
_PLAYED = {"1": Result.WIN, "=": Result.DRAW, "½": Result.DRAW, "0": Result.LOSS}
_UNPLAYED = {
    "+": Result.WIN,
    "W": Result.WIN,
    "D": Result.DRAW,
    "-": Result.LOSS,
    "L": Result.LOSS,
}
_BYES = {"U": Result.WIN, "F": Result.WIN, "H": Result.DRAW, "Z": None}
_RESULTS = {**_PLAYED, **_UNPLAYED, **_BYES, " ": None}


def recognises(text: str) -> bool:
    top = text[:100_000]
    if not (player := _PLAYER_LINE.search(top)):
        return False
    line = top[player.start() :].partition("\n")[0]
    return len(line) >= POINTS.stop or top.startswith(f"{TITLE} ") or f"\n{TITLE} " in top


def read(source_name: str, text: str, options: Options) -> Reading:
    reading = Reading("TRF")
    players, header = [], dict[str, Stated]()
    for number, line in enumerate(text.split("\n"), 1):
        if (kind := line[:3]) == PLAYER:
            players.append(PlayerLine(number, start_number(line[NUMBER]), line))
        elif kind in (TITLE, FIRST_DAY, LAST_DAY, ROUND_DAYS):
            header.setdefault(kind, Stated(tidy(line[3:]), number))

    table = Crosstable(source_name, reading.problems, options.usernames)
    table.read(players, _read_row)
    games = check_totals(table, pair_by_round(table), add_byes=True)
    title, first, last, rounds = (
        header.get(kind, UNSTATED) for kind in (TITLE, FIRST_DAY, LAST_DAY, ROUND_DAYS)
    )
    order = options.date_order or _evident_order(first.text, last.text, rounds.text)
    heading = Heading(source_name, title.line, title.text, first, last, order)
    add_event(reading, heading, [table.section(games)], options)
    return reading


def _read_row(text: str, number: int) -> CrosstableRow:
    line = _in_columns(text.rstrip().replace("\xa0", " "))
    cells = range(RANK.stop, len(line), ROUND_WIDTH)
    check_rounds(len(cells))
    sides = (
        _read_cell(round, line[at : at + ROUND_WIDTH]) for round, at in enumerate(cells, start=1)
    )
    country, club = entrants.country_and_club(line[FEDERATION])
    year = re.search(r"(?<![0-9])(?:18|19|20)[0-9]{2}(?![0-9])", line[BIRTH])
    entrant = Entrant(
        tidy(line[NAME]),
        outside_id=entrants.outside_id(line[ID]),
        details=entrants.given(club=club, country=country, birth_year=year and int(year[0])),
        rating=entrants.rating(line[RATING]),
    )
    return CrosstableRow(entrant, [side for side in sides if side], read_total(line[POINTS]))


def _in_columns(text: str) -> str:
    """A line with its fields in their columns, though some programs pad the name by bytes."""
    data = text.encode(errors="replace")
    name, rest = (part.decode(errors="ignore") for part in (data[: NAME.stop], data[NAME.stop :]))
    for line in (unicodedata.normalize("NFC", text), text, name.ljust(NAME.stop) + rest):
        codes = line[RANK.stop :: ROUND_WIDTH] + line[RANK.stop + 8 :: ROUND_WIDTH]
        if not (codes + "".join(line[gap : gap + 1] for gap in _GAPS)).strip():
            return line
    raise Unreadable(_("This line’s values are not in the columns where a TRF file has them."))


def _read_cell(round: int, text: str) -> Side | None:
    """A round of a player's line, or None if it is empty."""
    cell = _CELL.fullmatch(text.ljust(ROUND_WIDTH))
    if cell and (code := cell["code"].upper()) in _RESULTS:
        if (opponent := start_number(cell["opponent"])) == NOBODY:
            return None if code in "- " else Side(round, NOBODY, _RESULTS[code])
        colour = cell["colour"].lower().strip("- ")
        unplayed = code in _UNPLAYED or code in _BYES
        result = _RESULTS[code]
        return Side(round, opponent, result, forfeit=unplayed, first=colour == "w", colour=colour)
    raise Unreadable(
        _("Round %(round)s has “%(text)s”, which is not an opponent, a colour and a result."),
        round=round,
        text=tidy(text),
    )


def _evident_order(first: str, last: str, round_days: str) -> DateOrder | None:
    """The only order of day, month and year in which the file's dates make sense together."""
    last = last or first
    spans: dict[tuple[dt.date, dt.date], DateOrder] = {}
    days = _round_days(round_days)
    for order in get_args(DateOrder):
        dates = Dates([first, last], order)
        with suppress(Unreadable):
            start, end = dates.read(first)[0], dates.read(last)[0]
            if start <= end:
                spans[start, end] = order
    if len(spans) > 1 and days:
        spans = {(start, end): order for (start, end), order in spans.items() if start == days[0]}
    return next(iter(spans.values())) if len(spans) == 1 else None


def _round_days(text: str) -> list[dt.date]:
    """The days in the line of round dates.

    Programs fill this line carelessly, so it counts only if it is provably YY/MM/DD.
    """
    texts = text.split()
    dates = Dates(texts, "ymd")
    try:
        days = [dates.read(day)[0] for day in texts]
    except Unreadable:
        return []
    return days if any(day.day > 12 for day in days) else []

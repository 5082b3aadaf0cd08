"""FIDE's tournament report file (TRF, or Krause): a line per player, in fixed columns."""

import datetime as dt
import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from typing import get_args

from federation.names.folding import LONGEST_NAME, tidy
from tournaments.formats import entrants
from tournaments.formats.crosstables.games import pair_by_round
from tournaments.formats.crosstables.players import (
    NOBODY,
    Crosstable,
    CrosstableRow,
    PlayerLine,
    Side,
    check_rounds,
    start_number,
)
from tournaments.formats.crosstables.totals import check_totals, read_total
from tournaments.formats.dates import Dates
from tournaments.formats.problems import Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.programs.trf_points import (
    BONUS,
    BYES_AHEAD,
    SCORING,
    PointRecords,
    add_ranks,
)
from tournaments.formats.reading import DateOrder, Options, Reading
from tournaments.formats.records import (
    POINT,
    USUAL_SCORING,
    Entrant,
    Result,
    SectionRecord,
    in_round_order,
)
from tournaments.formats.scoring import totals, worth
from tournaments.formats.titles import Heading, Stated, add_event

PLAYER, TITLE, FIRST_DAY, LAST_DAY, ROUND_DAYS = "001", "012", "042", "052", "132"
CITY, COUNTRY, ROUNDS, PAIRING_ROUNDS = "022", "032", "142", "XXR"
UNKNOWN = "?"

NUMBER = slice(4, 8)
NAME = slice(14, 47)
RATING = slice(48, 52)
FEDERATION = slice(53, 56)
ID = slice(57, 68)
BIRTH = slice(69, 79)
POINTS = slice(80, 84)
RANK = slice(85, 89)
ROUND_WIDTH = 10

_TEAMS = ("013", "310")
_HEADER = {TITLE, CITY, COUNTRY, FIRST_DAY, LAST_DAY, ROUND_DAYS, ROUNDS, PAIRING_ROUNDS, *_TEAMS}
_NO_GAME = Side(0)
_Cells = dict[tuple[int, int], Side]
"""By start number and round."""
_GAPS = [each.stop for each in (NUMBER, NAME, RATING, FEDERATION, ID, BIRTH, POINTS)]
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
_RESULTS = {**_PLAYED, **_UNPLAYED, **_BYES, UNKNOWN: None, " ": None}


def recognises(text: str) -> bool:
    top = text[:100_000]
    if not (player := _PLAYER_LINE.search(top)):
        return False
    line = top[player.start() :].partition("\n")[0]
    return len(line) >= POINTS.stop or top.startswith(f"{TITLE} ") or f"\n{TITLE} " in top


def read(source_name: str, text: str, options: Options) -> Reading:
    reading = Reading("TRF")
    players, about_points, header = [], [], defaultdict[str, Stated](Stated)
    for number, line in enumerate(text.split("\n"), 1):
        if (kind := line[:3]) == PLAYER:
            players.append(PlayerLine(number, start_number(line[NUMBER]), line))
        elif kind in (SCORING, BYES_AHEAD, BONUS) and tidy(line[3:]):
            about_points.append(Stated(line.replace("\xa0", " "), number))
        elif kind in _HEADER:
            header.setdefault(kind, Stated(tidy(line[3:]), number))
    if not header.keys().isdisjoint(_TEAMS):  # Byes and bonuses are then the teams'.
        about_points = [each for each in about_points if each.text.startswith(SCORING)]

    table = Crosstable(source_name, reading.problems, options.usernames)
    records = _read_records(about_points, {each.number for each in players}, table)
    lines = _PlayerLines(records)
    table.read(players, lines.read_row)
    lines.settle_absences(table)
    section = table.section(pair_by_round(table))
    if not reading.errors:
        records.apply(section, lines.codes)
        lines.check_points(table, section)
        planned = start_number(header[ROUNDS].text or header[PAIRING_ROUNDS].text)
        if planned <= max((round for _number, round in lines.codes), default=0):
            add_ranks(section, lines.ranks)
    section.format = "trf"
    section.city = header[CITY].text[:LONGEST_NAME]
    section.country, _club = entrants.country_and_club(header[COUNTRY].text)

    title, first, last = header[TITLE], header[FIRST_DAY], header[LAST_DAY]
    order = options.date_order or _evident_order(first.text, last.text, header[ROUND_DAYS].text)
    heading = Heading(source_name, title.line, title.text, first, last, order)
    add_event(reading, heading, [section], options)
    return reading


def _read_records(lines: list[Stated], players: set[int], table: Crosstable) -> PointRecords:
    records = PointRecords()
    read = {SCORING: records.read_scoring, BYES_AHEAD: records.read_byes, BONUS: records.read_bonus}
    for text, line in lines:
        try:
            if strangers := set(read[text[:3]](text)) - players:
                message = _(
                    "Record %(record)s names player %(number)s, but nobody has that number."
                )
                raise Unreadable(message, record=text[:3], number=min(strangers))
        except Unreadable as error:
            table.problems.append(error.at(table.source, line))
    return records


@dataclass
class _PlayerLines:
    """Reads the players' lines, and keeps what a crosstable has no place for."""

    records: PointRecords
    codes: dict[tuple[int, int], str] = field(default_factory=dict)
    ranks: dict[int, int] = field(default_factory=dict)

    def read_row(self, text: str, number: int) -> CrosstableRow:
        line = _in_columns(text.rstrip().replace("\xa0", " "))
        cells = range(RANK.stop, len(line), ROUND_WIDTH)
        check_rounds(len(cells))
        sides = []
        for round, at in enumerate(cells, start=1):
            side, code = _read_cell(round, line[at : at + ROUND_WIDTH])
            if code != " ":
                self.codes[number, round] = code
            if side:
                sides.append(side)
        self.ranks[number] = start_number(line[RANK])
        country, club = entrants.country_and_club(line[FEDERATION])
        year = re.search(r"(?<![0-9])(?:18|19|20)[0-9]{2}(?![0-9])", line[BIRTH])
        entrant = Entrant(
            tidy(line[NAME]),
            outside_id=entrants.outside_id(line[ID]),
            details=entrants.given(club=club, country=country, birth_year=year and int(year[0])),
            rating=entrants.rating(line[RATING]),
        )
        return CrosstableRow(entrant, sides, _read_points(line[POINTS]))

    def settle_absences(self, table: Crosstable) -> None:
        """Fill the rounds in which a player has no game, from what the rest of the file says."""
        cells = {(n, side.column): side for n, row in table.rows.items() for side in row.sides}
        self._add_lost_forfeits(table, cells)
        self._add_byes_given_ahead(table, cells)
        if self.records.scoring.absence:
            self._add_absences_with_points(table, cells)
        for row in table.rows.values():
            row.sides.clear()
        for (number, _round), side in sorted(cells.items()):
            table.rows[number].sides.append(side)

    def _add_lost_forfeits(self, table: Crosstable, cells: _Cells) -> None:
        """An absent player has lost by forfeit, if another's line has a + against them."""
        for (number, round), side in list(cells.items()):
            other = side.opponent, round
            if self.codes.get((number, round)) == "+" and self._is_absent(table, cells, other):
                cells[other] = Side(round, number, Result.LOSS, forfeit=True)

    def _add_byes_given_ahead(self, table: Crosstable, cells: _Cells) -> None:
        for (number, round), code in self.records.byes.items():
            side, result = cells.get((number, round), _NO_GAME), _BYES[code]
            if number not in table.rows:
                continue
            if not side.opponent and side.is_open:
                cells[number, round] = Side(round, NOBODY, result)
                self.codes[number, round] = code
            elif side.opponent or side.result is not (result or Result.LOSS):
                message = _(
                    "Record 240 gives %(name)s a bye in round %(round)s. Their own line says "
                    "otherwise, and it counts."
                )
                table.report(number, message, warning=True, round=round)

    def _add_absences_with_points(self, table: Crosstable, cells: _Cells) -> None:
        for number, round in self.codes:
            if self._is_absent(table, cells, (number, round)):
                cells[number, round] = Side(round, NOBODY, Result.LOSS)

    def _is_absent(self, table: Crosstable, cells: _Cells, place: tuple[int, int]) -> bool:
        is_free = not cells.get(place, _NO_GAME).opponent
        return self.codes.get(place) in ("Z", "-") and is_free and place[0] in table.rows

    def check_points(self, table: Crosstable, section: SectionRecord) -> None:
        """Hold the points column against the games.

        Programs differ on whether it has bonuses, unknown results and byes given ahead.
        """
        unknown: dict[int, Fraction] = defaultdict(Fraction)
        for (number, _round), code in self.codes.items():
            if code == UNKNOWN:
                unknown[number] += Fraction(self.records.unknown)
        ahead: dict[int, Fraction] = defaultdict(Fraction)
        last = max((int(game.round) for game in section.games if game.seats[1:]), default=0)
        for game in section.games:
            if int(game.round) > last:
                ahead[game.seats[0]] += worth(game, 0, section.scoring)
        for number, points in totals(section).items():
            row, bonus = table.rows[number], Fraction(section.entrants[number].bonus)
            doubts = -bonus, unknown[number], -ahead[number]
            if row.total is None or (section.scoring == USUAL_SCORING and not any(doubts)):
                continue
            table.rows[number] = row._replace(total=None)
            possible = (points + sum(some) for some in product(*((Fraction(), d) for d in doubts)))
            if all(abs(each * POINT - row.total) > 1 for each in possible):
                message = _(
                    "%(name)s has %(stated)s in the points column, but %(earned)s from games."
                )
                stated, earned = f"{row.total / POINT:.3g}", f"{float(points):g}"
                table.report(number, message, warning=True, stated=stated, earned=earned)
        section.games = in_round_order(check_totals(table, section.games, add_byes=True))


def _read_points(text: str) -> int | None:
    """The points column, which a penalty can make negative."""
    text = text.strip()
    total = read_total(text.removeprefix("-"))
    return -total if total and text.startswith("-") else total


def _in_columns(text: str) -> str:
    """A line with its fields in their columns, though some programs pad the name by bytes."""
    data = text.encode(errors="replace")
    name, rest = (part.decode(errors="ignore") for part in (data[: NAME.stop], data[NAME.stop :]))
    for line in (unicodedata.normalize("NFC", text), text, name.ljust(NAME.stop) + rest):
        codes = line[RANK.stop :: ROUND_WIDTH] + line[RANK.stop + 8 :: ROUND_WIDTH]
        if not (codes + "".join(line[gap : gap + 1] for gap in _GAPS)).strip():
            return line
    raise Unreadable(_("This line’s values are not in the columns where a TRF file has them."))


def _read_cell(round: int, text: str) -> tuple[Side | None, str]:
    """A round of a player's line, or None if it is empty, and its result's letter."""
    cell = _CELL.fullmatch(text.ljust(ROUND_WIDTH))
    if cell and (code := cell["code"].upper()) in _RESULTS:
        if (opponent := start_number(cell["opponent"])) == NOBODY:
            return None if code in "- " else Side(round, NOBODY, _RESULTS[code]), code
        colour = cell["colour"].lower().strip("- ")
        unplayed = code in _UNPLAYED or code in _BYES
        result = Result.LOSS if code == "Z" else _RESULTS[code]
        side = Side(round, opponent, result, forfeit=unplayed, first=colour == "w", colour=colour)
        return side, code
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

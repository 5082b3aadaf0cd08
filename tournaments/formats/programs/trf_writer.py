"""A tournament as a FIDE TRF16 file."""

from bisect import bisect_right

from federation.names.folding import tidy
from tournaments.formats import entrants
from tournaments.formats.programs import grid, trf
from tournaments.formats.records import POINT, Entrant, Event, GameRecord, Status
from tournaments.formats.sheets.totals import add_up

_HIGHEST_NUMBER = 9999
_CODES = {  # For no points, a half and a whole one.
    Status.PLAYED: "0=1",
    Status.UNRATED: "LDW",
    Status.FORFEIT: "-D+",
    Status.BYE: "0HU",
}


def fits(event: Event) -> bool:
    if len(event.sections) != 1 or not tidy(event.name):
        return False
    section = event.sections[0]
    return grid.fits(section) and max(section.entrants) <= _HIGHEST_NUMBER


def write(event: Event) -> str:
    """The file's text, for an event that `fits`. Scores are left out and long names are cut."""
    (section,) = event.sections
    lines = [f"{trf.TITLE} {tidy(event.name)}"]
    if event.start_date:
        lines.append(f"{trf.FIRST_DAY} {event.start_date:%Y/%m/%d}")
    lines += [f"{trf.LAST_DAY} {event.date:%Y/%m/%d}", f"062 {len(section.entrants)}"]
    points = add_up(section.games)
    ascending = sorted(points[number] for number in section.entrants)
    for number, games in grid.lay_out(section).items():
        rank = len(ascending) - bisect_right(ascending, points[number]) + 1
        player = _player(number, section.entrants[number], points[number], rank)
        lines.append(player + "".join(_cell(number, game) for game in games))
    return "\n".join(lines) + "\n"


def _player(number: int, entrant: Entrant, points: int, rank: int) -> str:
    outside_number = entrant.outside_id.partition(":")[2]
    # The column does not say whose id it holds, so one that would be mistaken is left out.
    is_plain = entrants.outside_id(outside_number) == entrant.outside_id
    line = trf.PLAYER
    for field, text in (
        (trf.NUMBER, str(number)),
        (trf.NAME, tidy(entrant.name)[: _width(trf.NAME)].ljust(_width(trf.NAME))),
        (trf.RATING, str(entrant.rating or "")),
        (trf.FEDERATION, tidy(entrant.details.get("country", ""))),
        (trf.ID, outside_number if is_plain else ""),
        (trf.POINTS, f"{points / POINT:.1f}"),
        (trf.RANK, str(rank)),
    ):
        width = _width(field)
        line = line.ljust(field.start) + (text if len(text) <= width else "").rjust(width)
    return line


def _cell(number: int, game: GameRecord | None) -> str:
    if game is None:
        return "  0000 - Z"
    seat = game.seats.index(number)
    code = _CODES[game.status][2 * game.points[seat] // POINT]
    if game.status is Status.BYE:
        return f"  0000 - {code}"
    return f"  {game.seats[1 - seat]:>4} {'wb'[seat]} {code}"


def _width(field: slice) -> int:
    return int(field.stop - field.start)

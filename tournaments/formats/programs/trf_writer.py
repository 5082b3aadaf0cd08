"""A tournament as a FIDE TRF16 file, with TRF-26's records where it needs them."""

from collections import Counter
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from federation.names.folding import tidy
from tournaments.formats import entrants
from tournaments.formats.programs import layout, trf, trf_points
from tournaments.formats.records import (
    POINT,
    USUAL_SCORING,
    Entrant,
    Event,
    GameRecord,
    SectionRecord,
    Status,
)
from tournaments.formats.scoring import totals

LONGEST_NAME = trf.NAME.stop - trf.NAME.start

_CODES = {  # For no points, a half and a whole one.
    Status.PLAYED: "0=1",
    Status.UNRATED: "LDW",
    Status.FORFEIT: "-D+",
    Status.BYE: "ZHU",
}


def fits(event: Event) -> bool:
    return len(event.sections) == 1 and bool(tidy(event.name)) and layout.fits(event.sections[0])


def write(event: Event, arbiter: str = "") -> str:
    """The file's text, for an event that `fits`. Scores are left out and long names are cut."""
    section = layout.without_gaps(event.sections[0])
    rows = layout.lay_out(section)
    rounds = len(next(iter(rows.values())))
    lines = _header(event, rounds, arbiter)
    points, byes = totals(section), Counter[int]()
    # Where a Z earns something, a round that was missed altogether stays empty.
    absent = " " * trf.ROUND_WIDTH if section.scoring.absence else "  0000 - Z"
    for number, games in rows.items():
        line = _player(number, section.entrants[number], points[number])
        for round, game in enumerate(games):
            cell = _cell(number, game) if game else absent
            if cell.endswith("U"):
                byes[round] += 1
                cell = cell if byes[round] == 1 else cell.replace("U", "F")
            line += cell
        lines.append(line)
    lines += _point_records(section, has_further_byes=max(byes.values(), default=0) > 1)
    return "\n".join(lines) + "\n"


def write_entry_list(event: Event, rounds: int | None) -> str:
    """The file from which a program pairs round 1. For that it needs the top seed's colour."""
    lines = [*_header(event, rounds), "XXC white1"]
    for number, entrant in event.sections[0].entrants.items():
        lines.append(_player(number, replace(entrant, rank=number), Fraction()))
    return "\n".join(lines) + "\n"


def _header(event: Event, rounds: int | None, arbiter: str = "") -> list[str]:
    section = event.sections[0]
    header = {
        trf.TITLE: event.name,
        trf.CITY: section.city,
        trf.COUNTRY: section.country,
        trf.FIRST_DAY: f"{event.start_date or event.date:%Y/%m/%d}",
        trf.LAST_DAY: f"{event.date:%Y/%m/%d}",
        "062": str(len(section.entrants)),
        "072": str(sum(bool(each.rating) for each in section.entrants.values())),
        **({"102": arbiter} if arbiter else {}),
        **({trf.PAIRING_ROUNDS: str(rounds)} if rounds else {}),
    }
    return [f"{record} {tidy(text)}" for record, text in header.items()]


def _point_records(section: SectionRecord, *, has_further_byes: bool) -> list[str]:
    scoring, lines = section.scoring, []
    if scoring != USUAL_SCORING:
        fields = zip("WDLAP", scoring, strict=True)
        values = (f"{letter}{_points(value):>4}" for letter, value in fields)
        lines.append(f"{trf_points.SCORING}  {'    '.join(values)}")
        win, draw, loss, absence, bye = map(_points, scoring)
        lines.append(  # The same for JaVaFo and the programs that follow it.
            f"XXS W={win} D={draw} WL={loss} BL={loss} FL={absence} ZPB={absence} "
            f"PAB={bye} FPB={bye}"
        )
    if has_further_byes and scoring.bye != scoring.win:
        lines.append(f"{trf_points.BONUS} F{_points(scoring.bye):>12}")
    for number, each in section.entrants.items():
        left = each.bonus
        while left:
            part = max(-trf_points.MOST_IN_A_RECORD, min(left, trf_points.MOST_IN_A_RECORD))
            lines.append(f"{trf_points.BONUS}{_points(part):>14}  000 {number:04}")
            left -= part
    return lines


def _points(value: Decimal | Fraction) -> str:
    return f"{float(value):.2f}".removesuffix("0")


def _player(number: int, entrant: Entrant, points: Fraction) -> str:
    outside_number = entrant.outside_id.partition(":")[2]
    # The column does not say whose id it holds, so one that would be mistaken is left out.
    is_plain = entrants.outside_id(outside_number) == entrant.outside_id
    year = entrant.details.get("birth_year")
    line = trf.PLAYER
    for field, text in (
        (trf.NUMBER, str(number)),
        (trf.NAME, tidy(entrant.name)[:LONGEST_NAME].ljust(LONGEST_NAME)),
        (trf.RATING, str(entrant.rating or "")),
        (trf.FEDERATION, tidy(entrant.details.get("country", ""))),
        (trf.ID, outside_number if is_plain else ""),
        (trf.BIRTH, f"{year}/00/00" if year else ""),
        (trf.POINTS, _points(points)),
        (trf.RANK, str(entrant.rank or "")),
    ):
        width = field.stop - field.start
        line = line.ljust(field.start) + (text if len(text) <= width else "").rjust(width)
    return line


def _cell(number: int, game: GameRecord) -> str:
    seat = game.seats.index(number)
    code = _CODES[game.status][2 * game.points[seat] // POINT]
    if game.status is Status.BYE:
        return f"  0000 - {code}"
    return f"  {game.seats[1 - seat]:>4} {'wb'[seat]} {code}"

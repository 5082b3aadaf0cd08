"""The columns that say who a player is. Where the headings are unknown, the cells tell."""

import re
from collections.abc import Iterable, Sequence

from tournaments.formats import entrants
from tournaments.formats.crosstables.table import Row
from tournaments.formats.records import Entrant
from tournaments.formats.sheets.headings import vocabulary, word_key

_HEADINGS = vocabulary(
    {
        "number": "no, nr, num, number, sno, snr, stnr, start no, start rank, seed, pair, pair num,"
        "č, číslo, št č, nummer, startnr, ном, номер, ст ном",
        "rank": "rk, rank, final rank, place, pl, pos, position, rg, rang, platz, por, poradie,"
        "poř, pořadí, miesto, umiestnenie, plac, placering, plats, место, м",
        "name": "name, player, player name, white, black, meno, hráč, namn, spelare, имя, игрок,"
        "фио, участник, nombre, nom, nome, naam, navn, jméno, nazwisko, név",
        "first_name": "first name, given name, krstné meno, förnamn, vorname, prénom, imię",
        "last_name": "last name, surname, priezvisko, efternamn, фамилия, nachname, apellidos",
        "federation": "fed, feder, federation, country, land, фед",
        "club": "club, club city, klub, klubb, verein ort, клуб, клуб город",
        "fide_id": "fide id, intl id, id fide, код fide",
        "national_id": "loc id, uscf id",
        "rating": "rtg, rtng, rating, elo, rtgi, eloi, rejting, рейт, рейтинг",
        "national_rating": "loc, rtgn, elon",
        "total": "pts, points, total, tot, score, pkt, body, spolu, poäng, summa, очки",
    }
)
_CODE = re.compile(r"[A-Z]{1,4}|[a-z]|U[0-9]+|S[0-9]+")
_LETTER = re.compile(r"[^\W\d_½]")

Columns = dict[str, int]


def field_of(heading: str) -> str:
    return _HEADINGS.get(word_key(heading), "")


def find_columns(headings: Row, rows: Sequence[Row], among: Iterable[int]) -> Columns:
    """The column of each field that is there."""
    columns: Columns = {}
    unknown = []
    for column in among:
        if field := field_of(headings.cell(column)):
            columns.setdefault(field, column)
        else:
            unknown.append(column)
    if "name" not in columns and "last_name" not in columns:
        named = [column for column in unknown if _has_names([row.cell(column) for row in rows])]
        if named:
            columns["name"] = min(named, key=lambda column: not headings.cell(column))
    return columns


def has_letters(text: str) -> bool:
    return bool(_LETTER.search(text))


def _has_names(cells: list[str]) -> bool:
    """Not titles, federations or age groups, and not the same few clubs."""
    names = {cell for cell in cells if has_letters(cell) and not _CODE.fullmatch(cell)}
    return bool(names) and 3 * len(names) > len(cells)


def name_in(row: Row, columns: Columns) -> str:
    """Beside a column for one part of the name, "Name" is the other."""
    parts = [columns[each] for each in ("last_name", "name", "first_name") if each in columns]
    if len(parts) == 3:
        del parts[1]
    # Swiss-Manager marks a player who has a fixed board.
    return ", ".join(filter(None, map(row.cell, parts))).removesuffix("*)").strip()


def read_entrant(row: Row, columns: Columns) -> Entrant:
    def cell(field: str) -> str:
        return row.cell(columns.get(field))

    country, club = entrants.country_and_club(cell("federation"))
    return Entrant(
        name_in(row, columns),
        outside_id=entrants.outside_id(cell("fide_id"), "fide")
        or entrants.outside_id(cell("national_id"), "national"),
        details=entrants.given(club=cell("club") or club, country=country),
        rating=entrants.rating(cell("rating")) or entrants.rating(cell("national_rating")),
        line=row.line,
    )

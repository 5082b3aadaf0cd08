"""The people in a results sheet, as its rows write them."""

from typing import NamedTuple

from federation.names.folding import name_key
from tournaments.formats.entrants import is_dummy
from tournaments.formats.records import Result, Status
from tournaments.formats.sheets.headings import winner_is_first, word_key
from tournaments.formats.sheets.statuses import STATUSES
from tournaments.formats.sheets.tables import BLANK, SheetTable, read_id


class SheetPlayer(NamedTuple):
    name: str
    id: str = ""
    club: str = ""


NOBODY = SheetPlayer("")
_BYE, _HALF_BYE, _ZERO_BYE = map(SheetPlayer, ["bye", "half bye", "zero bye"])
BYES = {_BYE: None, _HALF_BYE: Result.DRAW, _ZERO_BYE: Result.LOSS}
"""What each is worth where the row gives no outcome."""
NO_PLAYER = frozenset([NOBODY, *BYES])


def identity(person: SheetPlayer) -> SheetPlayer:
    """What tells one player from another: the id, or else the name however it is spelled."""
    return SheetPlayer("", person.id) if person.id else SheetPlayer(name_key(person.name))


def read_people(table: SheetTable, seat: int) -> list[SheetPlayer]:
    """Who has this seat in each row."""
    names = "winner" if seat == 1 and winner_is_first(table.cells) else f"player{seat}"
    rows = list(table.rows(names, f"id{seat}", f"club{seat}"))
    people = {cells: _person(*cells) for cells in set(rows)}
    return list(map(people.__getitem__, rows))


def _person(*cells: str) -> SheetPlayer:
    name, id, club = ("" if text in BLANK else text for text in cells)
    if id or not name:
        return SheetPlayer(name, read_id(id), club) if id else NOBODY
    key = word_key(name)
    if not is_dummy(name) and STATUSES.get(key) is not Status.BYE:
        return SheetPlayer(name, "", club)
    return _HALF_BYE if "half" in key else _ZERO_BYE if "zero" in key or "paired" in key else _BYE

"""The people in a results sheet, as its rows write them."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from tournaments.formats.entrants import is_dummy
from tournaments.formats.reading import Options
from tournaments.formats.records import Result, StartingRating, Status
from tournaments.formats.sheets.headings import has_numbered_winner, winner_is_first, word_key
from tournaments.formats.sheets.statuses import STATUSES
from tournaments.formats.sheets.tables import BLANK, SheetTable, read_id


class SheetPlayer(NamedTuple):
    name: str
    id: str = ""
    club: str = ""
    key: str = ""
    """What the spellings of the name share."""
    start: StartingRating | None = None
    rank: int | None = None


NOBODY = SheetPlayer("")
_BYE, _HALF_BYE, _ZERO_BYE = map(SheetPlayer, ["bye", "half bye", "zero bye"])
BYES = {_BYE: None, _HALF_BYE: Result.DRAW, _ZERO_BYE: Result.LOSS}
"""What each is worth where the row gives no outcome."""
NO_PLAYER = frozenset([NOBODY, *BYES])


def identity(person: SheetPlayer) -> SheetPlayer:
    """What tells one player from another: the id, or else the name however it is spelled."""
    return SheetPlayer("", person.id) if person.id else SheetPlayer(person.key)


def read_people(
    table: SheetTable, seats: Sequence[int], options: Options
) -> Iterator[tuple[SheetPlayer, ...]]:
    """Who has these seats in each row."""
    written = dict.fromkeys(chain.from_iterable(_cells(table, seat) for seat in seats))
    read = _numbered_person if has_numbered_winner(table.headings) else _person
    people = {cells: read(cells, options) for cells in written}
    if options.usernames:  # A username is one person's, so a second club makes no namesake.
        clubs = {identity(each): each.club for each in people.values() if each.club}
        for cells, each in people.items():
            people[cells] = each._replace(club=clubs.get(identity(each), ""))
    return zip(*[map(people.__getitem__, _cells(table, seat)) for seat in seats], strict=True)


def _cells(table: SheetTable, seat: int) -> Iterator[tuple[str, ...]]:
    names = "winner" if seat == 1 and winner_is_first(table.cells) else f"player{seat}"
    return table.rows(names, f"id{seat}", f"club{seat}")


def _person(cells: tuple[str, ...], options: Options) -> SheetPlayer:
    name, id, club = ("" if text in BLANK else text for text in cells)
    if not id and not name:
        return NOBODY
    if id or not _is_bye(name, options.usernames):
        return SheetPlayer(name, id and read_id(id), club, options.key_of(name))
    key = word_key(name)
    return _HALF_BYE if "half" in key else _ZERO_BYE if "zero" in key or "paired" in key else _BYE


def _numbered_person(cells: tuple[str, ...], options: Options) -> SheetPlayer:
    """A form that demands a number gets one for the bye too, and 0 or "new" for a newcomer."""
    name, id, club = cells
    has_none = not re.search("[1-9]", id) or _is_bye(name, options.usernames)
    return _person((name, "" if has_none else id, club), options)


def _is_bye(name: str, usernames: bool) -> bool:
    is_plain = not usernames or name.replace(" ", "").isalpha()
    return is_dummy(name, usernames) or (is_plain and STATUSES.get(word_key(name)) is Status.BYE)

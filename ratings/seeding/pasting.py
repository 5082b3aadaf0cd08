"""The people in pasted text: a name or several to a line, or a spreadsheet's rows."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from federation.models import DETAILS, Club, Player, Pool
from federation.names.folding import LONGEST_NAME, fold, tidy
from federation.players.register import Register
from federation.refusals import Refused
from tournaments.formats.sheets.player_headings import player_layout

MOST_NAMES = 2_000
_MOST_CELLS = 20
_LEAD = re.compile(r"^(?:[0-9]{1,4}[.):] ?(?=\D)|[-–—*•·] )")
_BARE_NUMBER = re.compile(r"^[0-9]{1,6} (?:[-–] )?(?=[^\W\d])")
_TRAILING = re.compile(r"(.+?)(?: ?\(([^()]*)\)| (?:[-–] )?([0-9][0-9.]*))")


class Pasted(NamedTuple):
    name: str
    player: Player | None
    club: str = ""


class _Said(NamedTuple):
    line: int
    name: str
    beside: Sequence[str] = ()
    """What stood with the name, such as an id, a club or a rating."""
    club: str = ""
    id: str = ""
    """These two are known by their headings."""


Rows = dict[int, list[str]]
"""Cells, by the number of their line."""


def too_many() -> Refused:
    return Refused(_("An entry list can have at most %(limit)s names.") % {"limit": MOST_NAMES})


def read_pasted(text: str, pool: Pool) -> list[Pasted]:
    lines = {n: line for n, line in enumerate(text.splitlines(), 1) if fold(line)}
    if len(lines) > MOST_NAMES + 1:
        raise too_many()
    fields, rows = _table(lines, pool)
    pieces = {n: _pieces(line) for n, line in lines.items() if n not in rows and not fields}
    if sum(map(len, pieces.values())) > 4 * MOST_NAMES:
        raise too_many()
    reader = _Reader(pool, [*rows.values(), *pieces.values()])
    said = list(reader.under_headings(fields, rows) if fields else reader.in_columns(rows))
    for number in pieces:
        said += reader.in_line(number, lines[number], is_alone=len(lines) == 1)
    return [reader.who(each) for each in sorted(said, key=lambda each: each.line)]


def _table(lines: dict[int, str], pool: Pool) -> tuple[list[str], Rows]:
    """The fields of a row of headings, and the rows under it. Without one, the lines with tabs."""
    details = {each.name: f"{each.name},{each.headings}" for each in DETAILS}
    understand = player_layout(details, pool.has_usernames).understand
    first = next(iter(lines.values()), "")
    delimiter = next((each for each in "\t;," if each in first), "\t")
    fields = list(understand(_cells(first, delimiter)))
    if {"name", "last_name"}.intersection(fields):
        return fields, {n: _cells(line, delimiter) for n, line in list(lines.items())[1:]}
    return [], {n: _cells(line, "\t") for n, line in lines.items() if "\t" in line.strip()}


def _cells(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line[: _MOST_CELLS * LONGEST_NAME]], delimiter=delimiter), [])
    return [tidy(cell) for cell in cells[:_MOST_CELLS]]


def _pieces(text: str, delimiters: str = "[,;]") -> list[str]:
    """The parts of a line, without their numbering and quotes."""
    parts = (_LEAD.sub("", tidy(part)).strip('" ') for part in re.split(delimiters, text))
    return [part for part in parts if part]


def _is_text(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def _apart(text: str) -> tuple[str, list[str]]:
    """A name without the number before it, and the numbers and brackets after it."""
    name, beside = _BARE_NUMBER.sub("", text), list[str]()
    while len(beside) < 3 and (found := _TRAILING.fullmatch(name[: 2 * LONGEST_NAME])):
        name = found[1]
        beside.append(found[2] or found[3] or "")
    return name, beside


class _Reader:
    def __init__(self, pool: Pool, rows: list[list[str]]) -> None:
        texts = {cell for cells in rows for cell in cells if cell}
        joined = {f"{a}, {b}" for cells in rows for a, b in pairwise(cells) if a and b}
        names = texts | joined | {", ".join(cells[:3]) for cells in rows}
        ids = set(texts)
        for name, beside in map(_apart, list(names)):
            names.add(name)
            ids.update(beside)
        ids = {each for each in ids if each and " " not in each}
        self.usernames = pool.has_usernames
        self.register = Register(names, ids, usernames=self.usernames)
        self.clubs = set(Club.objects.values_list("key", flat=True))

    def _is_known(self, text: str) -> bool:
        return bool(self.register.called(text) or self.register.called(_apart(text)[0]))

    def under_headings(self, fields: list[str], rows: Rows) -> Iterator[_Said]:
        said = []
        for number, cells in rows.items():
            row = dict(reversed(list(zip(fields, cells, strict=False))))
            first = row.get("first_name") or row.get("name")
            name = " ".join(filter(None, [first, row.get("last_name")]))
            if name or row.get("id"):
                said.append(_Said(number, name, (), row.get("club", ""), row.get("id", "")))
        is_count = _counts([each.id for each in said]) and all(each.name for each in said)
        if is_count and not all(self._by_id(each.id, each.name) for each in said):
            said = [each._replace(id="") for each in said]
        yield from said

    def in_columns(self, rows: Rows) -> Iterator[_Said]:
        """Without headings, the name is in the column or the two columns that most players fit."""
        width = max(map(len, rows.values()), default=0)
        table = [cells + [""] * (width - len(cells)) for cells in rows.values()]
        columns = list(zip(*table, strict=True))
        counting = {at for at, column in enumerate(columns) if _counts(column)}
        texts = [at for at, column in enumerate(columns) if self._holds_names(column)]
        choices = [slice(at, at + 1) for at in texts]
        if not self.usernames:
            choices += [slice(at, at + 2) for at in texts if at + 1 in texts]

        def fit(choice: slice) -> tuple[int, int, int]:
            names = [tidy(" ".join(cells[choice])) for cells in table]
            whole = sum(" " in name or self.usernames for name in names)
            return sum(map(self._is_known, names)), 2 * whole > len(names), -choice.start

        best = max(choices, key=fit, default=slice(0, 1))
        for number, cells in zip(rows, table, strict=True):
            taken = counting.union(range(width)[best])
            beside = [cell for at, cell in enumerate(cells) if at not in taken and cell]
            yield _Said(number, tidy(" ".join(cells[best])), beside)

    def _holds_names(self, column: Sequence[str]) -> bool:
        """Whether most of its cells are words, and neither clubs nor ids."""
        count = 0
        for cell in filter(_is_text, column):
            count += self._is_known(cell) or not self._is_detail(cell)
        return 2 * count > len(column)

    def _is_detail(self, text: str) -> bool:
        is_id = not _is_text(text) or bool(self.register.with_id(text))
        return (is_id or fold(text) in self.clubs) and not self._is_known(text)

    def in_line(self, number: int, line: str, *, is_alone: bool) -> list[_Said]:
        """Semicolons part people. Commas do too, but for that in "Last, First"."""
        pieces = _pieces(line)
        if all(self._is_detail(each) and fold(each) not in self.clubs for each in pieces):
            return [_Said(number, each) for each in pieces]
        names, beside = list[str](), [list[str]()]
        groups = _pieces(line, ";")
        for group in groups:
            waiting: list[str] = []
            for piece in [*_pieces(group), ""]:
                if piece and not self._is_detail(piece):
                    waiting.append(piece)
                    continue
                for name in self._names_in(waiting, is_alone and len(groups) == 1):
                    beside += [[]] if names else []
                    names.append(name)
                waiting = []
                if piece and (names or _is_text(piece) or piece != str(number)):
                    beside[-1].append(piece)
        said = [_Said(number, *each) for each in zip(names, beside, strict=False)]
        return said or [_Said(number, tidy(line))]

    def _names_in(self, parts: list[str], is_all: bool) -> list[str]:
        """The names in what commas part. `is_all` if nothing else was pasted."""
        whole = ", ".join(parts)
        if self.usernames or len(parts) < 2:
            return parts
        if self._is_known(whole):
            return [whole]
        if any(map(self._is_known, parts)):
            return parts
        single = [" " not in _apart(part)[0] for part in parts]
        if len(parts) == 2:
            return parts if is_all and not any(single) else [whole]
        if len(parts) % 2 == 0 and 2 * sum(single) > len(parts):
            return [f"{last}, {first}" for last, first in zip(parts[::2], parts[1::2], strict=True)]
        return parts

    def _by_id(self, id: str, name: str) -> Player | None:
        player = self.register.with_id(id) if id else None
        return player if player and (not name or self.register.could_be(player, name)) else None

    def who(self, said: _Said) -> Pasted:
        """An id counts where the name bears it out, and a club tells namesakes apart."""
        name, beside = said.name, [said.id, said.club, *said.beside]
        if not self.register.called(name):
            name, more = _apart(name)
            beside += more
        called = self.register.called(name) if name else []
        if not called and (player := self._by_id(name or said.id, "")):
            return Pasted(player.name, player)
        values = {"line": said.line, "name": (name or said.id)[:60], "limit": LONGEST_NAME}
        if not name or not (called or self.usernames or _is_text(name)):
            raise Refused(_("Line %(line)s has neither a name nor a player's id.") % values)
        if len(name) > LONGEST_NAME:
            raise Refused(_("Line %(line)s has a name of more than %(limit)s characters.") % values)
        if (holder := self._by_id(said.id, "")) and not self._by_id(said.id, name):
            text = _("Line %(line)s says “%(name)s”, but has the id of %(player)s.")
            raise Refused(text % (values | {"player": holder.label}))
        clubs = {fold(each): each for each in beside if fold(each) in self.clubs}
        meant = set(filter(None, (self._by_id(each, name) for each in beside)))
        meant = meant or {each for each in called if each.club and each.club.key in clubs}
        meant = meant or set(called)
        if len(meant) == 1:
            return Pasted(name, meant.pop())
        club = said.club or next(iter(clubs.values()), "")
        return Pasted(name, None, club[:LONGEST_NAME])


def _counts(column: Sequence[str]) -> bool:
    """Whether a column only numbers the rows."""
    return all(cell.rstrip(".)") == str(number) for number, cell in enumerate(column, 1))

"""A list of players, with or without ratings."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import chain
from typing import Any

from federation.names.folding import LONGEST_NAME, fold, outside_id_key
from tournaments.formats import limits
from tournaments.formats.bounds import check_listed, too_long
from tournaments.formats.dates import YEARS, Dates
from tournaments.formats.entrants import given
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options
from tournaments.formats.records import Entrant, ListedPlayer, StartingRating
from tournaments.formats.sheets.headings import YES_OR_NO, vocabulary, word_key
from tournaments.formats.sheets.periods import read_period
from tournaments.formats.sheets.player_headings import MEMBER_FIELDS, player_layout
from tournaments.formats.sheets.tables import BLANK, SheetTable, read_id

_STORED_DECIMALS = 4
_RATING = re.compile(r"-?[0-9]{1,5}([.,][0-9]{1,20})?")
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9][.,][0-9]{3}")
_THOUSANDS_MARK = re.compile(r"(?<=[0-9])(?: (?=[0-9]{3})|,(?=[0-9]{3}\.)|\.(?=[0-9]{3},))")
_COUNT = re.compile(r"([0-9]{1,6}|[1-9][0-9]{0,2}[ ,.][0-9]{3})(?:[.,]00?)?")
_ANSWERS = YES_OR_NO | {"x": True}
_PROVISIONAL = re.compile(
    r"[(\[*?~]? ?(?P<rating>[0-9][0-9 .,]{0,30}?) ?"
    r"(?:[)\]*?]{1,2}|\(?(?:p|prov\w*|prel\w*|predb\w*|предв\w*|врем\w*|усл\w*|п|[*?])\.?\)?"
    r"|(?: ?p|/)(?P<games>[0-9]{1,2}))?",
    re.IGNORECASE,
)
_NO_RATING = vocabulary(
    {
        None: "?, n/a, none, no rating, not rated, nr, unrated, unr, unrat, u, ur, new,"
        "bez ratingu, bez ela, bez koeficientu, nehodnotený, nehodnotená, nehodn, nemá, žiadny,"
        "nový, oratad, orankad, ej ratad, ej rankad, saknas, ingen, ingen rating, ny, нет,"
        "нет рейтинга, без рейтинга, б/р, н/д, новичок"
    }
)


def read_listed(
    tables: Sequence[SheetTable],
    details: Mapping[str, str],
    options: Options,
    problems: list[Problem],
) -> Iterator[ListedPlayer]:
    dated = [table.column(field) for table in tables for field in ("as_of", *MEMBER_FIELDS)]
    dates = Dates(chain(*dated), options.date_order)
    fields = player_layout(details).fields
    for table in tables:
        for line, row in zip(table.lines, table.rows(*fields), strict=True):
            cells = {
                field: "" if text in BLANK else text
                for field, text in zip(fields, row, strict=True)
            }
            if not any(cells.values()):
                continue
            try:
                listed = _listed(cells, _name(cells, table, options), details, dates, line)
            except Unreadable as error:
                problems.append(error.at(table.source, line))
            else:
                problems += check_listed(listed, table.source)
                yield listed


def _listed(
    cells: Mapping[str, str], name: str, details: Iterable[str], dates: Dates, line: int
) -> ListedPlayer:
    values: dict[str, Any] = {detail: cells[detail] for detail in details}
    values["birth_year"] = _birth_year(cells["birth_year"])
    person = Entrant(
        name=name,
        id=read_id(cells["id"]),
        outside_id=_outside_ids(cells["outside_id"], read_id(cells["fide_id"])),
        details=given(**values),
        line=line,
    )
    rating, games = rating_and_games(cells["rating"], cells["games"])
    return ListedPlayer(
        person=person,
        aliases=_split(cells["aliases"]),
        rating=rating,
        games=games,
        as_of=dates.read(cells["as_of"])[0] if cells["as_of"] else None,
        reason=cells["reason"],
        deviation=None if _is_none(cells["deviation"]) else _rating(cells["deviation"]),
        unlisted=_yes_or_no(cells["unlisted"]) if cells["unlisted"] else None,
        membership=read_period(cells["member_from"], cells["member_until"], dates),
        categories=_split(re.sub("[,;]", "|", cells["categories"])),
    )


def _name(cells: Mapping[str, str], table: SheetTable, options: Options) -> str:
    """A row's whole name.

    Beside a first or a last name alone, "Name" is the other half unless it holds both.
    """
    name, first, last = cells["name"], cells["first_name"], cells["last_name"]
    if "first_name" in table.cells and "last_name" in table.cells:
        name = name or f"{first} {last}"
    elif not _includes(name, first or last):
        name = f"{first} {name} {last}"
    if not name.strip() or not (cells["id"] or options.usernames or any(map(str.isalnum, name))):
        raise Unreadable(_("This player has no name."))
    return name.strip()


def _includes(name: str, half: str) -> bool:
    return set(fold(half).split()) < set(fold(name).split())


def _split(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.split("|")))))


def _outside_ids(text: str, fide_id: str) -> str:
    ids = []
    for each in _split(text):
        if not (key := outside_id_key(each)):
            raise Unreadable(
                _("The outside id “%(text)s” does not say whose it is. Write it like fide:1234."),
                text=each,
            )
        ids.append(key)
    if fide_id not in ("", "0"):
        if not (fide_id.isascii() and fide_id.isdigit() and len(fide_id) <= 20):
            raise Unreadable(_("The FIDE id “%(text)s” is not a number."), text=fide_id)
        ids.append(f"fide:{fide_id}")
    return "|".join(dict.fromkeys(ids))


def _birth_year(text: str) -> int | None:
    """The year in a year or a whole date, whichever way round its day and month are."""
    if read_id(text) in ("", "0"):
        return None
    years = re.findall(r"(?<![0-9])[0-9]{4}(?![0-9])", text)
    if len(years) != 1 or not YEARS.start <= int(years[0]) <= dt.date.today().year:
        raise Unreadable(_("“%(text)s” is not a year of birth. Write it like 1987."), text=text)
    return int(years[0])


def _is_none(text: str) -> bool:
    return not text or word_key(text) in _NO_RATING


def rating_and_games(rating_text: str, games_text: str) -> tuple[Decimal | None, int | None]:
    rating, games = _marked_rating(rating_text)
    return rating, games if _is_none(games_text) else _games(games_text)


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


def _marked_rating(text: str) -> tuple[Decimal | None, int | None]:
    """A rating without its mark of being provisional, and the games in one like 1553P12."""
    if _is_none(text):
        return None, None
    if not (marked := _PROVISIONAL.fullmatch(text)):
        return _rating(text), None
    return _rating(marked["rating"]), int(marked["games"]) if marked["games"] else None


def _rating(text: str) -> Decimal | None:
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise Unreadable(
            _("The rating “%(text)s” can be read in two ways. Write it like 1500 or 1500.5."),
            text=text,
        )
    plain = _THOUSANDS_MARK.sub("", text)
    if not _RATING.fullmatch(plain):
        raise Unreadable(_("The rating “%(text)s” is not a number."), text=text)
    return Decimal(plain.replace(",", ".")) or None


def _games(text: str) -> int:
    if not (count := _COUNT.fullmatch(text)):
        raise Unreadable(_("“%(text)s” is not a number of games."), text=text)
    return int(re.sub("[ ,.]", "", count[1]))


def _yes_or_no(text: str) -> bool:
    if word_key(text) not in _ANSWERS:
        raise Unreadable(_("“%(text)s” is neither yes nor no."), text=text)
    return _ANSWERS[word_key(text)]

"""One row of a results sheet as one game."""

import datetime as dt
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from tournaments.formats.dates import Dates
from tournaments.formats.entrants import is_dummy
from tournaments.formats.outcomes import (
    as_forfeit,
    both_scores,
    forfeit_in_scores,
    read_outcome,
    read_result,
    read_score,
)
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import Kind, Result, Status, round_name
from tournaments.formats.sheets.headings import EVENT_FIELDS, SEATS, vocabulary, word_key
from tournaments.formats.sheets.tables import BLANK, SheetTable, read_id

_KINDS = vocabulary(
    {
        Kind.TOURNAMENT: "tournament, turnaj, turnering, tävling, турнир",
        Kind.MATCH: "match, zápas, матч",
    }
)
_STATUSES = vocabulary(
    {
        Status.PLAYED: "played, odohraná, odohrané, hrané, spelad, spelat, сыграна, сыграно",
        Status.FORFEIT: "forfeit, forfeited, ff, walkover, wo, default, kontumácia, kontumačne,"
        "неявка",
        Status.BYE: "bye, voľno, voľný žreb, frirond, пропуск, свободен, бай",
    }
)
_REVERSED = {Result.WIN: Result.LOSS, Result.LOSS: Result.WIN}


class Occasion(NamedTuple):
    """Where and when a row says that its game was played. Many rows share one."""

    source: str
    worksheet: str
    name: str
    day: dt.date | None
    time: dt.time | None
    start_date: dt.date | None
    kind: Kind
    section: str
    section_date: dt.date | None


class NameAndId(NamedTuple):
    name: str
    id: str


class GameRow(NamedTuple):
    line: int
    occasion: Occasion
    round: str
    people: tuple[NameAndId, ...]
    scores: tuple[int, ...]
    result: Result | None
    status: Status
    abandoned: tuple[int, ...]


_NOBODY = NameAndId("", "")
_BYE, _HALF_BYE, _ZERO_BYE = (NameAndId(name, "") for name in ("bye", "half bye", "zero bye"))
_BYES = {_BYE: None, _HALF_BYE: Result.DRAW, _ZERO_BYE: Result.LOSS}
"""What each is worth where the row gives no outcome."""
_NO_PLAYER = frozenset([_NOBODY, *_BYES])
_Play = tuple[tuple[NameAndId, ...], tuple[int, ...], Result | None, Status]


def read_rows(table: SheetTable, dates: Dates, problems: list[Problem]) -> list[GameRow]:
    """A table's good rows. Each bad one adds a problem."""
    seats = SEATS[: max(seat for seat in SEATS if seat <= 2 or _is_used(table, seat))]
    rounds = {text: round_name(read_id(text)) for text in {"", *table.column("round")}}
    read_occasion = cache(partial(_occasion, table, dates))
    rows = []
    for line, event, people, scores, (round, result, status, abandoned) in zip(
        table.lines,
        table.rows(*EVENT_FIELDS),
        zip(*[_people(table, seat) for seat in seats], strict=True),
        table.rows(*[f"score{seat}" for seat in seats]),
        table.rows("round", "result", "status", "abandoned"),
        strict=True,
    ):
        if not (any(scores) or result or status or any(map(any, people))):
            if round or any(event):
                message = _("This row has no game in it, and was left out.")
                problems.append(Problem(message, {}, table.source, line, warning=True))
            continue
        try:
            play = _play(people, scores, result, status)
            gave_up = _abandoned(abandoned, len(play[0])) if abandoned else ()
            rows.append(GameRow(line, read_occasion(event), rounds[round], *play, gave_up))
        except Unreadable as error:
            problems.append(error.at(table.source, line))
    problems += _noted_forfeits(table, rows)
    return rows


def _is_used(table: SheetTable, seat: int) -> bool:
    return any(any(table.column(f"{part}{seat}")) for part in ("player", "id", "score"))


def _people(table: SheetTable, seat: int) -> list[NameAndId]:
    cells = list(table.rows(f"player{seat}", f"id{seat}"))
    people: dict[tuple[str, ...], NameAndId] = {}
    for name, id in set(cells):
        person = NameAndId("" if name in BLANK else name, "" if id in BLANK else read_id(id))
        is_bye = not person.id and (is_dummy(name) or _STATUSES.get(word_key(name)) is Status.BYE)
        people[name, id] = _kind_of_bye(name) if is_bye else person
    return list(map(people.__getitem__, cells))


def _kind_of_bye(name: str) -> NameAndId:
    key = word_key(name)
    return _HALF_BYE if "half" in key else _ZERO_BYE if "zero" in key or "paired" in key else _BYE


def _noted_forfeits(table: SheetTable, rows: Sequence[GameRow]) -> Iterator[Problem]:
    """Warn of a played game that says "forfeit" in a column that is not read."""
    message = _("A note says “%(note)s”, but the game counts as played unless its status differs.")
    for column in table.unread:
        notes = {text for text in set(column) if _STATUSES.get(word_key(text)) is Status.FORFEIT}
        played = {row.line for row in rows if row.status is Status.PLAYED} if notes else set()
        for line, text in zip(table.lines, column, strict=True):
            if text in notes and line in played:
                yield Problem(message, {"note": text}, table.source, line, warning=True)


def _occasion(table: SheetTable, dates: Dates, cells: Sequence[str]) -> Occasion:
    name, date, start_date, kind, section, section_date = cells
    if kind and word_key(kind) not in _KINDS:
        raise Unreadable(_("“%(text)s” is not a kind. Write tournament or match."), text=kind)
    day, time = dates.read(date) if date else (None, None)
    return Occasion(
        source=table.source,
        worksheet=table.title,
        name=name,
        day=day,
        time=time,
        start_date=dates.read(start_date)[0] if start_date else None,
        kind=_KINDS.get(word_key(kind), Kind.TOURNAMENT),
        section=section,
        section_date=dates.read(section_date)[0] if section_date else None,
    )


@lru_cache(maxsize=256)
def _verdict(result: str, status: str) -> tuple[Result | None, Status]:
    """What the `result` and `status` cells say between them."""
    stated = _STATUSES.get(word_key(status))
    if not stated and status not in BLANK:
        raise Unreadable(
            _("“%(text)s” is not a status. Write played, forfeit or bye."), text=status
        )
    if result in BLANK:
        return None, stated or Status.PLAYED
    if forfeit := as_forfeit(result):
        if stated is Status.PLAYED:
            raise Unreadable(_("“%(text)s” is a forfeit, but the status is played."), text=result)
        return forfeit, stated or Status.FORFEIT
    if _STATUSES.get(word_key(result)) is Status.BYE and stated in (None, Status.BYE):
        return None, Status.BYE
    return read_result(result), stated or Status.PLAYED


def _play(people: tuple[NameAndId, ...], texts: tuple[str, ...], said: str, stated: str) -> _Play:
    while len(people) > 2 and people[-1] == _NOBODY and texts[-1] in BLANK:
        people, texts = people[:-1], texts[:-1]
    # Nearly every row is an ordinary game, and a history has hundreds of thousands.
    if (
        not said
        and stated in ("", "played")
        and _NO_PLAYER.isdisjoint(people)
        and all(map(str.isdigit, texts))
    ):
        return people, tuple(map(read_score, texts)), None, Status.PLAYED
    texts, said = _in_their_places(texts, said)
    result, status = _verdict(said, stated)
    if status is Status.BYE or not _BYES.keys().isdisjoint(people):
        return _bye(people, texts, result)
    if _NOBODY in people:
        raise Unreadable(
            _("Player %(seat)s is missing. For a bye, write bye as the status or the opponent."),
            seat=people.index(_NOBODY) + 1,
        )
    if not BLANK.isdisjoint(texts):
        texts = tuple("" if text in BLANK else text for text in texts)
    scores, result = read_outcome(texts, result)
    if not scores and not result:
        raise Unreadable(_("This game has neither scores nor a result."))
    if result and len(people) > 2:
        raise Unreadable(_("A game of three or four players takes scores, and no result."))
    if result is Result.NEITHER and status is Status.PLAYED:
        raise Unreadable(
            _("0-0 is only for a game that was not played. Give it the status forfeit.")
        )
    return people, scores, result, status


def _in_their_places(texts: tuple[str, ...], said: str) -> tuple[tuple[str, ...], str]:
    """The scores and the result, where people have written one in the column of the other."""
    if len(texts) == 2 and BLANK.issuperset(texts):
        return (both, "") if (both := both_scores(said)) else (texts, said)
    if not said and (forfeit := forfeit_in_scores(texts)):
        return ("", ""), f"{forfeit} forfeit"
    return texts, said


def _bye(people: tuple[NameAndId, ...], texts: tuple[str, ...], result: Result | None) -> _Play:
    present = [seat for seat, person in enumerate(people) if person not in _NO_PLAYER]
    if len(present) != 1 or len(people) > 2:
        raise Unreadable(_("A bye has exactly one player."))
    seat = present[0]
    own, other = ("" if text in BLANK else text for text in (texts[seat], texts[1 - seat]))
    if result and seat:
        result = _REVERSED.get(result, result)
    scores, result = read_outcome([own], result)
    if scores and other and not result:
        against = read_score(other)
        if scores[0] <= against:
            result = Result.DRAW if scores[0] == against != 0 else Result.LOSS
    elif other and not own and not result:
        raise Unreadable(_("Player %(seat)s has no score."), seat=seat + 1)
    if not scores and not result:
        result = _BYES.get(people[1 - seat])
    result = Result.LOSS if result is Result.NEITHER else result
    return (people[seat],), scores, None if result is Result.WIN else result, Status.BYE


def _abandoned(text: str, seats: int) -> tuple[int, ...]:
    if text in BLANK:
        return ()
    listed = set(text.translate(str.maketrans(",;.", "   ")).split())
    if not listed <= {str(seat) for seat in SEATS[:seats]}:
        raise Unreadable(
            _("“%(text)s” does not say who abandoned the game. List seats from 1 to %(seats)s."),
            text=text,
            seats=seats,
        )
    return tuple(sorted(map(int, listed)))

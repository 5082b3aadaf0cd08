"""A sheet with a game per row: which rows make up a tournament or a match."""

import datetime as dt
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby, pairwise
from operator import attrgetter

from federation.names.folding import fold
from tournaments.formats import limits
from tournaments.formats.dates import Dates
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options
from tournaments.formats.records import Event, Kind, is_numbered
from tournaments.formats.sheets.both_sides import once_each
from tournaments.formats.sheets.game_rows import GameRow, Occasion, read_rows, without_other_times
from tournaments.formats.sheets.people import SheetPlayer, identity
from tournaments.formats.sheets.sections import agreed, build_sections
from tournaments.formats.sheets.tables import SheetTable

_Dated = tuple[dt.date, list[GameRow]]

_DATE_FIELDS = ("date", "start_date", "section_date", "time")
_SAME_EVENT_WITHIN = dt.timedelta(days=7)


def read_events(
    tables: Sequence[SheetTable], options: Options, problems: list[Problem]
) -> list[Event]:
    tables = [without_other_times(table, problems) for table in tables]
    texts = chain(*(table.column(field) for table in tables for field in _DATE_FIELDS))
    dates = Dates(texts, options.date_order)
    rows = (
        row
        for table in tables
        for row in once_each(table, read_rows(table, dates, options.answers, problems), problems)
    )
    runs = [(occasion, list(run)) for occasion, run in groupby(rows, attrgetter("occasion"))]
    settled = dict(_apply_options({occasion for occasion, _run in runs}, options))
    placed = _placed(((settled[occasion], run) for occasion, run in runs), problems)
    events = [_event(day, group, problems) for day, group in _group(placed)]
    if len(events) == 1:
        events[0].name = options.name or events[0].name
        events[0].date = options.date or events[0].date
    problems += _continued_rounds(events)
    return events


def _apply_options(
    occasions: set[Occasion], options: Options
) -> Iterator[tuple[Occasion, Occasion]]:
    """Each occasion, and what it becomes with the name and date that a person has supplied."""
    filled = {}
    for each in occasions:
        given_name = options.name if each.kind is Kind.TOURNAMENT else ""
        filled[each] = each._replace(name=each.name or given_name, day=each.day or options.date)
    days = {each.day for each in filled.values() if each.day}
    is_one_tournament = (
        all(each.kind is Kind.TOURNAMENT and each.day for each in filled.values())
        and len({_name_key(each.name) for each in filled.values()}) == 1
        and (options.date or (options.name and not any(each.name for each in occasions)))
    )
    if not is_one_tournament:
        yield from filled.items()
        return
    # The rows' own dates and times can then only be those of play.
    last = options.date or max(days)
    played = {each.day for each in occasions if each.day}
    first = min(played) if len(played) > 1 and min(played) < last else None
    if any(each.start_date for each in occasions):
        first = None
    for old, new in filled.items():
        time = new.time if len(played) <= 1 else None
        yield old, new._replace(day=last, time=time, start_date=new.start_date or first)


def _placed(
    runs: Iterable[tuple[Occasion, list[GameRow]]], problems: list[Problem]
) -> Iterator[_Dated]:
    """The runs of rows that have a day, and a name if they need one."""
    lacking: dict[str, GameRow] = {}
    for occasion, rows in runs:
        named = occasion.name or occasion.kind is Kind.MATCH
        if not named:
            lacking.setdefault("name", rows[0])
        if not occasion.day:
            lacking.setdefault("date", rows[0])
        elif named:
            if occasion != rows[0].occasion:
                rows = [row._replace(occasion=occasion) for row in rows]
            yield occasion.day, rows
    messages = {
        "name": _("The name of the tournament is missing."),
        "date": _("The date of the tournament or match is missing."),
    }
    for option, row in lacking.items():
        problems.append(Problem(messages[option], {}, row.occasion.source, row.line, option=option))


def _group(runs: Iterable[_Dated]) -> Iterable[_Dated]:
    """Each event's day and rows, in order of first appearance."""
    groups: dict[Hashable, _Dated] = {}
    for (day, key), alike in groupby(runs, lambda run: (run[0], _event_key(run[1][0].occasion))):
        rows = [row for _day, run in alike for row in run]
        if rows[0].occasion.name:
            groups.setdefault((day, key), (day, []))[1].extend(rows)
            continue
        for _same, games in groupby(rows, _players):
            for match in _unnamed_matches(games):
                groups[len(groups)] = day, match
    return groups.values()


def _players(row: GameRow) -> set[tuple[SheetPlayer, str]]:
    return {(identity(person), "" if person.id else fold(person.club)) for person in row.people}


def _event_key(occasion: Occasion) -> Hashable:
    """What the rows of an event share, besides their day."""
    if occasion.kind is Kind.TOURNAMENT:
        return _name_key(occasion.name)
    return _name_key(occasion.name), occasion.time, "" if occasion.name else occasion.source


def _unnamed_matches(rows: Iterable[GameRow]) -> Iterator[list[GameRow]]:
    """Group games without a name into matches.

    Games among the same players are one match for as long as their rounds go up.
    """
    match: list[GameRow] = []
    latest = 0
    for row in rows:
        if not row.round:
            row = row._replace(round=str(latest + 1))
        if (number := _round_number(row.round)) is not None:
            if match and number <= latest:
                yield match
                match = []
            latest = number
        match.append(row)
    yield match


def _event(day: dt.date, rows: list[GameRow], problems: list[Problem]) -> Event:
    times = set(map(attrgetter("occasion.time"), rows))
    start_differs = _("This row gives the start date %(here)s, but row %(row)s gives %(there)s.")
    return Event(
        name=rows[0].occasion.name,
        date=day,
        time=min(times - {None}, default=None),
        start_date=agreed(rows, lambda occasion: occasion.start_date, start_differs, problems),
        kind=rows[0].occasion.kind,
        sections=build_sections(rows, problems),
    )


def _continued_rounds(events: Iterable[Event]) -> Iterator[Problem]:
    """Warn of what looks like one tournament whose rows carry the days of play."""
    tournaments = [event for event in events if event.kind is Kind.TOURNAMENT]
    tournaments.sort(key=lambda event: (_name_key(event.name), event.date))
    for earlier, later in pairwise(tournaments):
        if _name_key(earlier.name) != _name_key(later.name):
            continue
        if later.date - earlier.date > _SAME_EVENT_WITHIN:
            continue
        before, after = _round_numbers(earlier), _round_numbers(later)
        if before and after and min(after) > min(before):
            message = _(
                "The rounds of “%(name)s” go on from %(earlier)s to %(later)s, but each date is "
                "read as a tournament of its own. If they are one, give every row the last day."
            )
            values = {"name": later.name, "earlier": str(earlier.date), "later": str(later.date)}
            section = later.sections[0]
            yield Problem(message, values, section.source, section.games[0].line, warning=True)


def _round_numbers(event: Event) -> list[int]:
    rounds = {game.round for section in event.sections for game in section.games}
    return [number for number in map(_round_number, rounds) if number is not None]


def _round_number(round: str) -> int | None:
    return int(round) if is_numbered(round) and len(round) <= limits.ROUND_NAME else None


@lru_cache(maxsize=4096)
def _name_key(name: str) -> str:
    return fold(name) or name

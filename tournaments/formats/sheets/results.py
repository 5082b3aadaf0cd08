"""A sheet with a game per row: which rows make up a tournament, a league or a match."""

import datetime as dt
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise
from operator import attrgetter

from federation.names.folding import fold
from tournaments.formats import limits
from tournaments.formats.dates import Dates
from tournaments.formats.leagues import DatedGame, league_event, looks_like_league
from tournaments.formats.moments import Moments
from tournaments.formats.newest_first import ListedGame, is_read_upwards
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.progress import Progress
from tournaments.formats.reading import Options
from tournaments.formats.records import Event, Kind, is_numbered
from tournaments.formats.sheets.both_sides import once_each
from tournaments.formats.sheets.game_rows import GameRow, Occasion, read_rows, without_other_times
from tournaments.formats.sheets.occasions import DatedRows, placed, settling, title_key
from tournaments.formats.sheets.people import identity
from tournaments.formats.sheets.seat_columns import with_starts_and_ranks
from tournaments.formats.sheets.sections import agreed, build_sections, seated, source_of
from tournaments.formats.sheets.separate import Separate, choose_separate, set_apart
from tournaments.formats.sheets.single_games import SingleGames, stands_alone
from tournaments.formats.sheets.tables import SheetTable

_DATE_FIELDS = ("date", "start_date", "section_date", "time")
_SAME_EVENT_WITHIN = dt.timedelta(days=7)
_LET_GO_AT_ONCE = 300
"""Events whose rows are freed together. One at a time leaves gaps that Python cannot use."""


def read_events(
    tables: Sequence[SheetTable], options: Options, problems: list[Problem]
) -> list[Event]:
    tables = [without_other_times(table, problems) for table in tables]
    separate = choose_separate(tables, options)
    rows = _rows(tables, separate, options, problems)
    settle = settling(rows, options)
    if options.league:
        events = _leagues(placed(rows, settle, problems), problems)
    else:
        has_singles = any(separate) or not all(row.occasion.name for row in rows)
        singles = SingleGames(rows if has_singles else ())
        # Each row is let go once it is used: together with the events they would be too large.
        turns = options.progress.part(0.7, 0.85).over(range(len(rows)), len(rows))
        apart = set_apart((rows.popleft() for _turn in turns), separate, problems)
        runs = placed(apart, settle, problems)
        events = _events(runs, singles, problems, options.progress.part(0.85, 1))
        problems += _one_name_on_many_days(events)
    if len(events) == 1 and not (any(separate) and events[0].is_single_game):
        _rename(events[0], options)
    return events


def _rows(
    tables: Sequence[SheetTable], separate: Separate, options: Options, problems: list[Problem]
) -> deque[GameRow]:
    texts = chain(*(table.column(field) for table in tables for field in _DATE_FIELDS))
    moments = Moments(Dates(texts, options.date_order), options.zone, options.date)
    rows: deque[GameRow] = deque()
    for table, progress in options.progress.part(0.3, 0.7).shared_among(tables):
        own = read_rows(table, moments, options, problems, progress)
        own = list(once_each(table, own, problems))
        is_log = options.league or all(_is_logged(row, separate) for row in own)
        own = with_starts_and_ranks(table, own, options, problems, is_log=is_log)
        if is_log and is_read_upwards(_listed(own), table.source, options, problems):
            own.sort(key=attrgetter("line"), reverse=True)
        rows += own
    return rows


def _is_logged(row: GameRow, separate: Separate) -> bool:
    """Whether a row is a separate game. Matches keep the order of the file, unless all are."""
    return separate.every_row or (row.occasion.kind is Kind.TOURNAMENT and separate.takes(row))


def _listed(rows: Iterable[GameRow]) -> Iterator[ListedGame]:
    for row in rows:
        if day := row.occasion.section_date or row.occasion.day:
            yield ListedGame(day, row.occasion.time, row.line, map(identity, row.people))


def _rename(event: Event, options: Options) -> None:
    if not event.game_id:
        event.name = options.name or event.name
        event.date = event.date if options.league else options.date or event.date


def _leagues(runs: Iterable[DatedRows], problems: list[Problem]) -> list[Event]:
    """A league for each name. A division has its own table, and so is a league of its own."""
    groups: dict[Hashable, list[tuple[dt.date, GameRow]]] = defaultdict(list)
    for day, run in runs:
        at = run[0].occasion
        groups[title_key(at.name), at.section.casefold()] += [(day, row) for row in run]
    events = []
    for group in groups.values():
        rows = [row for _day, row in group]
        entrants, games = seated(rows, problems)
        dated = []
        for (day, row), game in zip(group, games, strict=True):
            dated.append(DatedGame(day, row.occasion.time, game))
        name = ", ".join(filter(None, [rows[0].occasion.name, rows[0].occasion.section]))
        events.append(league_event(name, entrants, dated, source_of(rows)))
    return events


def _events(
    runs: Iterable[DatedRows], singles: SingleGames, problems: list[Problem], progress: Progress
) -> list[Event]:
    """The events in order of first appearance. A named one's rows can stand anywhere."""
    found: list[Event | DatedRows] = []
    named: dict[Hashable, list[GameRow]] = {}
    for (day, key), alike in groupby(runs, lambda run: (run[0], _event_key(run[1][0].occasion))):
        rows = [row for _day, run in alike for row in run]
        if rows[0].occasion.name:
            if (day, key) not in named:
                found.append((day, named.setdefault((day, key), [])))
            named[day, key] += rows
            continue
        for match in _unnamed_matches(rows):
            if len(match) == 1 and stands_alone(row := match[0]):
                at, sections = row.occasion, [singles.section(row)]
                found.append(Event("", day, at.time, at.start_date, at.kind, sections, row.game_id))
            else:
                found.append(_event(day, match, problems))
    named.clear()
    events: list[Event] = []
    while found:
        progress.reach(len(events) / (len(events) + len(found)))
        for each in found[:_LET_GO_AT_ONCE]:
            events.append(each if isinstance(each, Event) else _event(*each, problems))
        del found[:_LET_GO_AT_ONCE]
    return events


def _event_key(occasion: Occasion) -> Hashable:
    """What the rows of an event share, besides their day."""
    if occasion.kind is Kind.TOURNAMENT:
        return title_key(occasion.name)
    return title_key(occasion.name), occasion.time, "" if occasion.name else occasion.source


def _unnamed_matches(rows: Iterable[GameRow]) -> Iterator[list[GameRow]]:
    """Group games without a name into matches.

    Games among the same players are one match for as long as their rounds go up.
    """
    match: list[GameRow] = []
    latest = 0
    for row in rows:
        if match and (row.game_id or match[-1].game_id or _players(row) != _players(match[-1])):
            yield match
            match, latest = [], 0
        if not row.round:
            row = row._replace(round=str(latest + 1) if latest else "1")
        if (number := _round_number(row.round)) is not None:
            if match and number <= latest:
                yield match
                match = []
            latest = number
        match.append(row)
    yield match


def _players(row: GameRow) -> set[Hashable]:
    return {
        (identity(each), "" if each.id else each.club and fold(each.club)) for each in row.people
    }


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
        game_id=rows[0].game_id,
    )


def _one_name_on_many_days(events: Iterable[Event]) -> Iterator[Problem]:
    """Warn of what looks like one league or tournament, whose rows carry the days of play."""
    by_name: dict[str, list[Event]] = defaultdict(list)
    for event in events:
        if event.kind is Kind.TOURNAMENT:
            by_name[title_key(event.name)].append(event)
    for namesakes in by_name.values():
        namesakes.sort(key=attrgetter("date"))
        if not looks_like_league({each.date: each.sections[0].games for each in namesakes}):
            yield from _continued_rounds(namesakes)
            continue
        message = _(
            "“%(name)s” has a few games on each of %(days)s days, and each day is read as a "
            "tournament of its own. For one table, read it as a league."
        )
        values = {"name": namesakes[0].name, "days": len(namesakes)}
        section = namesakes[0].sections[0]
        yield Problem(message, values, section.source, section.games[0].line, True, "league")


def _continued_rounds(tournaments: Iterable[Event]) -> Iterator[Problem]:
    for earlier, later in pairwise(tournaments):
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

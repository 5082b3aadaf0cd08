"""The rows of a sheet with the name and the date that a person has supplied."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from operator import attrgetter

from federation.names.folding import fold
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options
from tournaments.formats.records import Kind
from tournaments.formats.sheets.game_rows import GameRow, Occasion

Settle = Callable[[Occasion], Occasion]
DatedRows = tuple[dt.date, list[GameRow]]


@lru_cache(maxsize=4096)
def title_key(name: str) -> str:
    """What the spellings of a tournament's name share."""
    return fold(name) or name


def settling(rows: Sequence[GameRow], options: Options) -> Settle:
    """What each of these rows' occasions becomes."""
    if options.league:
        return partial(_in_league, options)
    fill = partial(_filled, options)
    if not (options.name or options.date) or options.separate_games:
        return fill
    occasions = {row.occasion for row in rows}
    filled = set(map(fill, occasions))
    is_one_tournament = (
        all(each.kind is Kind.TOURNAMENT and each.day for each in filled)
        and len({title_key(each.name) for each in filled}) == 1
        and (options.date or not any(each.name for each in occasions))
    )
    if not is_one_tournament:
        return fill
    # The rows' own dates and times can then only be those of play.
    played = {each.day for each in occasions if each.day}
    last = options.date or max(played)
    first = min(played) if len(played) > 1 and min(played) < last else None
    if any(each.start_date for each in occasions):
        first = None

    def in_tournament(each: Occasion) -> Occasion:
        if each.kind is Kind.MATCH:  # It has been set apart since.
            return fill(each)
        time = each.time if len(played) <= 1 else None
        return fill(each)._replace(day=last, time=time, start_date=each.start_date or first)

    return in_tournament


def _filled(options: Options, each: Occasion) -> Occasion:
    name = each.name or (options.name if each.kind is Kind.TOURNAMENT else "")
    day = each.day or options.date
    return each if (name, day) == (each.name, each.day) else each._replace(name=name, day=day)


def _in_league(options: Options, each: Occasion) -> Occasion:
    """An occasion on its day of play. A section with a day is a stage, and any other a division."""
    return each._replace(
        name=each.name or options.name,
        day=each.section_date or each.day or options.date,
        kind=Kind.TOURNAMENT,
        section="" if each.section_date else each.section,
    )


def placed(rows: Iterable[GameRow], settle: Settle, problems: list[Problem]) -> Iterator[DatedRows]:
    """The runs of rows that have a day, and a name if they need one."""
    lacking: dict[str, GameRow] = {}
    for written, same in groupby(rows, attrgetter("occasion")):
        occasion, run = settle(written), list(same)
        named = occasion.name or occasion.kind is Kind.MATCH
        if not named:
            lacking.setdefault("name", run[0])
        if not occasion.day:
            lacking.setdefault("date", run[0])
        elif named:
            if occasion != written:
                run = [row._replace(occasion=occasion) for row in run]
            yield occasion.day, run
    messages = {
        "name": _("The name of the tournament is missing."),
        "date": _("The date of the tournament or match is missing."),
    }
    for option, row in lacking.items():
        problems.append(Problem(messages[option], {}, row.occasion.source, row.line, option=option))

"""Turn a history into ratings, step by step."""

import datetime as dt
import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from ratings.engine.arithmetic import change_between
from ratings.engine.history import History, SetRating
from ratings.engine.protocol import Period, Step, System
from ratings.engine.systems import SYSTEMS, make_system

_day = attrgetter("day")


class ReplayRow(NamedTuple):
    """What one step or one set rating did to one player. Their last row is where they stand."""

    player: int
    day: dt.date
    order: int
    """Among the steps and set ratings of that day."""
    section: int | None
    """The player's last in the step. None for a set rating."""
    before: float | None
    after: float | None
    """Either is None while the player has no rating."""
    played: dt.date | None
    """The day of their last game so far."""
    state: Any

    @property
    def when(self) -> dt.date:
        """The day of the player's own last game in the step, or of the set rating."""
        return self.played if self.section is not None and self.played else self.day

    @property
    def change(self) -> float | None:
        return change_between(self.before, self.after)


Observer = Callable[[Step, System[Any], Mapping[int, Any]], object]
"""Is shown each step before it is rated, with its players' states."""


class Rulebook:
    """The system, with its settings, that is in force on each day."""

    def __init__(self, history: History) -> None:
        self._changes = [rules.since for rules in history.rules[1:]]
        self._systems = [make_system(history.system, rules.settings) for rules in history.rules]

    def on(self, day: dt.date) -> System[Any]:
        return self._systems[bisect_right(self._changes, day)]


def replay(
    history: History,
    earlier: Mapping[int, ReplayRow] | None = None,
    observe: Observer | None = None,
) -> Iterator[ReplayRow]:
    """Every rating change, in order. `earlier` holds the last rows from before this history."""
    rulebook = Rulebook(history)
    latest = dict(earlier or {})
    new = tuple.__new__  # Half the cost of `ReplayRow(…)`.
    period = SYSTEMS[history.system].traits.period
    superseded: dict[dt.date, dict[int, list[Any]]] = defaultdict(lambda: defaultdict(list))
    # On equal days the merge keeps the order of its inputs: a set rating ends its day.
    events: Iterator[Step | SetRating] = heapq.merge(
        steps(history), sorted(history.set_ratings, key=_day), key=_day
    )
    for day, of_day in groupby(events, _day):
        start = period.start(day)
        system = rulebook.on(start)
        rating = system.rating
        for order, event in enumerate(of_day):
            if isinstance(event, SetRating):
                last = latest.get(event.player)
                known = system.age(last.state, day) if last else system.newcomer()
                state = system.assign(known, event)
                if day < period.end(day):
                    superseded[start][event.player].append((day, known))
                old, played = (last.after, last.played) if last else (None, None)
                row = ReplayRow(event.player, day, order, None, old, rating(state), played, state)
                latest[event.player] = row
                yield row
                continue
            if start in superseded:
                event = replace(event, superseded=superseded.pop(start))
            sections = event.last_sections()
            before = {
                player: system.age(latest[player].state, day)
                if player in latest
                else system.newcomer()
                for player in sections
            }
            if observe:
                observe(event, system, before)
            for player, state in system.rate(before, event).items():
                section, old = sections[player], rating(before[player])
                row = new(
                    ReplayRow,
                    (player, day, order, section.id, old, rating(state), section.last_day, state),
                )
                latest[player] = row
                yield row


def explain(history: History, earlier: Mapping[int, ReplayRow]) -> dict[int, tuple[ReplayRow, Any]]:
    """Each player's row and working for a history of one step, by the same code that rates it."""
    working: dict[int, Any] = {}
    rows = replay(history, earlier, lambda step, system, states: system.rate(states, step, working))
    return {row.player: (row, working[row.player]) for row in rows if row.section is not None}


def steps(history: History) -> Iterator[Step]:
    period = SYSTEMS[history.system].traits.period
    sections = [section for section in history.sections if section.games]
    if period is Period.SECTION:
        yield from (Step(section.day, [section]) for section in sections)
        return
    set_ratings = defaultdict(list)
    for each in history.set_ratings:
        set_ratings[period.start(each.day)].append(each)
    for start, group in groupby(sections, lambda section: period.start(section.day)):
        together = list(group)
        day = period.end(start)
        yield Step(day, together, [each for each in set_ratings[start] if each.day < day])

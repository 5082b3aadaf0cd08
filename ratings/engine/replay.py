"""Turn a history into ratings, step by step."""

import datetime as dt
import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from ratings.engine.arithmetic import change_between
from ratings.engine.history import History, SetRating
from ratings.engine.protocol import Period, Step, System
from ratings.engine.starts import Offer, offers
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
    done: tuple[dt.date, int] = (dt.date.min, 0),
    taken: set[tuple[int, int]] | None = None,
) -> Iterator[ReplayRow]:
    """Every rating change, in order. `earlier` holds the last rows from before this history.

    If the history begins within a day, `done` has that day and the number of its earlier steps.
    `taken` is given the section and the player of each starting rating that counts.
    """
    rulebook = Rulebook(history)
    latest = dict(earlier or {})
    new = tuple.__new__  # Half the cost of `ReplayRow(…)`.
    period = SYSTEMS[history.system].traits.period
    superseded: dict[dt.date, dict[int, list[Any]]] = defaultdict(lambda: defaultdict(list))
    started: dict[int, Any] = {}  # The states that starting ratings gave, until they have a row.
    for day, of_day in groupby(_events(history), _day):
        start = period.start(day)
        system = rulebook.on(start)
        age, rate, rating, newcomer = system.age, system.rate, system.rating, system.newcomer()
        order = (done[1] if day == done[0] else 0) - 1
        for event in of_day:
            if isinstance(event, Offer):
                last = latest.get(player := event.given.player)
                is_rated = player in started or (last is not None and last.after is not None)
                known = last.state if last else newcomer
                if state := event.taken(system, known, is_rated=is_rated):
                    started[player] = state
                    if taken is not None:
                        taken.add((event.section, player))
                continue
            order += 1
            if isinstance(event, SetRating):
                last = latest.get(event.player)
                known = started.pop(event.player, age(last.state, day) if last else newcomer)
                state = system.assign(known, event)
                if day < period.end(day):
                    superseded[start][event.player].append((day, known))
                old, played = (last.after, last.played) if last else (None, None)
                row = ReplayRow(event.player, day, order, None, old, rating(state), played, state)
                latest[event.player] = row
                yield row
                continue
            if start in superseded:
                event = event._replace(superseded=superseded.pop(start))
            sections, before = event.last_sections(), {}
            for player in sections:
                last = latest.get(player)
                before[player] = age(last.state, day) if last else newcomer
            if started:
                before, started = before | started, {}
            if observe:
                observe(event, system, before)
            for player, state in rate(before, event).items():
                section, old = sections[player], rating(before[player])
                latest[player] = row = new(
                    ReplayRow,
                    (player, day, order, section.id, old, rating(state), section.last_day, state),
                )
                yield row


def _events(history: History) -> Iterator[Offer | Step | SetRating]:
    """All that happens, in order. A set rating ends its day, and an offer precedes its step."""
    has_starts = any(map(attrgetter("starts"), history.sections))
    rated = _with_offers(steps(history)) if has_starts else steps(history)
    return heapq.merge(rated, sorted(history.set_ratings, key=_day), key=_day)


def _with_offers(steps: Iterator[Step]) -> Iterator[Offer | Step]:
    for step in steps:
        if any(section.starts for section in step.sections):
            yield from offers(step)
        yield step


def explain(history: History, earlier: Mapping[int, ReplayRow]) -> dict[int, tuple[ReplayRow, Any]]:
    """Each player's row and working for a history of one step, by the same code that rates it."""
    working: dict[int, Any] = {}
    rows = replay(history, earlier, lambda step, system, states: system.rate(states, step, working))
    return {row.player: (row, working[row.player]) for row in rows if row.section is not None}


def steps(history: History) -> Iterator[Step]:
    period = SYSTEMS[history.system].traits.period
    sections = [section for section in history.sections if section.games or section.unplayed]
    if period is Period.SECTION:
        new, nobody = tuple.__new__, dict[int, Any]()
        for section in sections:
            yield new(Step, (section.day, (section,), nobody, nobody))
        return
    within: dict[dt.date, dict[int, list[SetRating]]] = defaultdict(lambda: defaultdict(list))
    for each in history.set_ratings:
        if each.day < period.end(each.day):
            within[period.start(each.day)][each.player].append(each)
    for start, group in groupby(sections, lambda section: period.start(section.day)):
        yield Step(period.end(start), list(group), within[start])

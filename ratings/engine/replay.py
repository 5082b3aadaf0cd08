"""Turn a history into ratings, step by step."""

import datetime as dt
import heapq
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from ratings.engine.history import History, SetRating
from ratings.engine.protocol import Period, Step, System
from ratings.engine.systems import SYSTEMS, make_system

_day = attrgetter("day")


class Row(NamedTuple):
    """What one step or one set rating did to one player."""

    player: int
    day: dt.date
    order: int
    """Among the steps and set ratings of that day."""
    section: int | None
    """None for a set rating."""
    before: float | None
    """None when a set rating is the first that is known of the player."""
    after: float
    state: Any


class Rulebook:
    """The system, with its settings, that is in force on each day."""

    def __init__(self, history: History) -> None:
        self._changes = [rules.since for rules in history.rules[1:]]
        self._systems = [make_system(history.system, rules.settings) for rules in history.rules]

    def on(self, day: dt.date) -> System[Any]:
        return self._systems[bisect_right(self._changes, day)]


def replay(history: History, earlier: Mapping[int, Any] | None = None) -> Iterator[Row]:
    """Every rating change, in order. `earlier` holds the states from before this history."""
    rulebook = Rulebook(history)
    states = dict(earlier or {})
    # On equal days the merge keeps the order of its inputs: a set rating ends its day.
    events: Iterator[Step | SetRating] = heapq.merge(
        steps(history), sorted(history.set_ratings, key=_day), key=_day
    )
    for day, of_day in groupby(events, _day):
        system = rulebook.on(day)
        rating = system.rating
        for order, event in enumerate(of_day):
            if isinstance(event, SetRating):
                player, known = event.player, states.get(event.player)
                state = system.assign(known or system.newcomer(), event.rating, event.games)
                states[player] = state
                old = rating(known) if known else None
                yield Row(player, day, order, None, old, rating(state), state)
                continue
            before = _states_at(event, system, states)
            section = event.sections[-1].id
            for player, state in system.rate(before, event).items():
                states[player] = state
                old = rating(before[player])
                yield Row(player, day, order, section, old, rating(state), state)


def explain(history: History, earlier: Mapping[int, Any]) -> dict[int, Any]:
    """Each player's working for a history of one step, by the same code that rates it."""
    [step] = steps(history)
    system = Rulebook(history).on(step.day)
    working: dict[int, Any] = {}
    system.rate(_states_at(step, system, earlier), step, working)
    return working


def steps(history: History) -> Iterator[Step]:
    period = SYSTEMS[history.system].period
    sections = [section for section in history.sections if section.games]
    if period is Period.SECTION:
        yield from (Step(section.day, [section]) for section in sections)
        return
    for _start, group in groupby(sections, lambda section: period.start(section.day)):
        together = list(group)
        yield Step(together[-1].day, together)


def _states_at(step: Step, system: System[Any], states: Mapping[int, Any]) -> dict[int, Any]:
    return {
        player: system.age(states[player], step.day) if player in states else system.newcomer()
        for player in step.players
    }

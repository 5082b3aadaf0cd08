"""What a rating system must provide."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import Field, dataclass, field
from decimal import Decimal
from enum import Enum
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from ratings.engine.history import Game, Section

T = TypeVar("T")
State = TypeVar("State", bound=tuple[Any, ...])


class Period(Enum):
    """What a system rates at once."""

    SECTION = "section"
    MONTH = "month"

    def start(self, day: dt.date) -> dt.date:
        """The first day whose results can share a step with this day's."""
        return day.replace(day=1) if self is Period.MONTH else day


@dataclass(frozen=True)
class Step:
    """One section, or all the sections of a calendar month."""

    day: dt.date
    sections: Sequence[Section]

    @property
    def games(self) -> list[Game]:
        return [game for section in self.sections for game in section.games]

    @property
    def players(self) -> set[int]:
        return {player for game in self.games for player in game.players}

    def pairings(self) -> dict[int, list[tuple[int, int]]]:
        """Each player's opponents, with the points scored against them. For two-seat games."""
        met: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for (first, second), (first_points, second_points), _, _ in self.games:
            met[first].append((second, first_points))
            met[second].append((first, second_points))
        return met


class Setting(NamedTuple):
    """How a setting is asked for. Its type is that of its default."""

    label: str
    help: str = ""
    choices: Mapping[Any, str] | None = None
    least: float | None = None
    most: float | None = None


def setting(default: T, described: Setting) -> T:
    """Declare a field of a system as one of its settings."""
    return field(default=default, metadata={"setting": described})


class BadSettings(ValueError):
    """Settings that are each allowed, and do not go together. The message is untranslated."""


class System(Protocol[State]):
    """A frozen dataclass whose fields are its settings.

    A state is a named tuple of JSON values with a `games` field. The rest of it is the system's.
    """

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    title: ClassVar[str]
    period: ClassVar[Period]
    state_type: ClassVar[type[Any]]
    needs_scores: ClassVar[bool]
    most_seats: ClassVar[int]
    rates_abandoned: ClassVar[bool]

    @property
    def decimals(self) -> int:
        """How many decimal places a rating has."""

    def newcomer(self) -> State: ...

    def assign(self, state: State, rating: Decimal, games: int | None) -> State:
        """The state after a set rating."""

    def age(self, state: State, day: dt.date) -> State:
        """The state on a later day, with no game in between."""

    def rating(self, state: State) -> float: ...

    def surprises(self, states: Sequence[State], game: Game) -> Sequence[float]:
        """How far each seat did better than its rating foretold, in standard deviations."""

    def rate(
        self, states: Mapping[int, State], step: Step, working: dict[int, Any] | None = None
    ) -> dict[int, State]:
        """The new state of each player in a step. Given `working`, also put each one's there."""

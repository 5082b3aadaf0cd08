"""What a rating system must provide."""

import datetime as dt
from calendar import monthrange
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import Field, dataclass, field
from enum import Enum
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from ratings.engine.history import RatedGame, RatedSection, SetRating

T = TypeVar("T")
State = TypeVar("State", bound=tuple[Any, ...])


class Period(Enum):
    """What a system rates at once."""

    SECTION = "section"
    MONTH = "month"

    def start(self, day: dt.date) -> dt.date:
        """The first day whose results can share a step with this day's."""
        return day.replace(day=1) if self is Period.MONTH else day

    def end(self, day: dt.date) -> dt.date:
        """The last day whose results can share a step with this day's."""
        return day.replace(day=monthrange(day.year, day.month)[1]) if self is Period.MONTH else day


class Meeting(NamedTuple):
    """One player's side of a two-seat game."""

    section: RatedSection
    opponent: int
    points: int


_NOBODY: Mapping[int, Any] = MappingProxyType({})


class Step(NamedTuple):
    """One section, or all the sections of a calendar month, which is rated on its last day."""

    day: dt.date
    sections: Sequence[RatedSection]
    set_ratings: Mapping[int, Sequence[SetRating]] = _NOBODY
    """By player, those within a month and before its last day, which the states already include."""
    superseded: Mapping[int, Sequence[tuple[dt.date, Any]]] = _NOBODY
    """By player, the day of each of those with the state that it replaced."""

    @property
    def games(self) -> list[RatedGame]:
        return [game for section in self.sections for game in section.games]

    def last_sections(self) -> dict[int, RatedSection]:
        """Every player, with the last section that they played in."""
        last = {}
        for section in self.sections:
            for game in section.games:
                for player in game[0]:
                    last[player] = section
            for player, _count in section.unplayed:
                last[player] = section
        return last

    def meetings(self) -> dict[int, list[Meeting]]:
        met: dict[int, list[Meeting]] = defaultdict(list)
        new = tuple.__new__  # Half the cost of `Meeting(…)`, twice for every game ever played.
        for section in self.sections:
            for (first, second), (first_points, second_points), _, _ in section.games:
                met[first].append(new(Meeting, (section, second, first_points)))
                met[second].append(new(Meeting, (section, first, second_points)))
        return met

    def state_in(self, section: RatedSection, player: int, states: Mapping[int, T]) -> T:
        """A player's state as it was during a section, before any rating that was set later."""
        replaced = self.superseded.get(player, ())
        return next((state for day, state in replaced if day >= section.last_day), states[player])

    def since_set(self, player: int, met: list[Meeting], *, count: bool = False) -> list[Meeting]:
        """The games that no set rating has replaced or, with `count`, has counted already."""
        days = [
            each.day
            for each in self.set_ratings.get(player, ())
            if not count or each.games is not None
        ]
        return [each for each in met if each.section.last_day > max(days)] if days else met


class Setting(NamedTuple):
    """How a setting is asked for. Its type is that of its default."""

    label: str
    help: str = ""
    choices: Mapping[Any, str] | None = None
    least: float | None = None
    most: float | None = None
    places: int = 0
    """How many decimals it may be given, though its default is whole."""
    optional: bool = False
    """Whether this whole number may be None."""
    folded: bool = False
    """Whether the system's presets decide it, so that the form keeps it out of the way."""


class Preset(NamedTuple):
    """A named choice of all the folded settings."""

    name: str
    title: str
    help: str
    changes: Mapping[str, Any]
    """Those that differ from their defaults."""


def setting(default: T, described: Setting) -> T:
    """Declare a field of a system as one of its settings."""
    return field(default=default, metadata={"setting": described})


class BadSettings(ValueError):
    """Settings that are each allowed, and do not go together. The message is untranslated."""


@dataclass(frozen=True)
class Traits:
    """What the site must know of a system without running it."""

    title: str
    established_games: int
    """The game count from which it no longer treats a player as a novice."""
    period: Period = Period.SECTION
    needs_scores: bool = False
    most_seats: int = 2
    rates_abandoned: bool = False
    uses_age: bool = False
    counts_unplayed: bool = False
    """Whether byes and forfeits add to a player's games."""
    needs_set_ratings: bool = False
    """Whether nobody gets a rating until some are set."""
    has_deviation: bool = False
    forecasts_wins: bool = True
    """Whether a forecast is a share of the point. If not, it is a share of the score."""
    forecast_error: float = 0.45
    """About how far one game's outcome lies from its forecast."""
    established_setting: str = ""
    """The setting, if any, that takes the place of `established_games`."""
    presets: Sequence[Preset] = ()


class System(Protocol[State]):
    """A frozen dataclass whose fields are its settings.

    A state is a named tuple of JSON values with a `games` field. The rest of it is the system's.
    """

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    traits: ClassVar[Traits]
    state_type: ClassVar[type[Any]]

    @property
    def decimals(self) -> int:
        """How many decimal places a rating has."""

    @property
    def floor(self) -> int | None:
        """The lowest rating that games can give. A starting rating under it is none."""

    def newcomer(self) -> State: ...

    def assign(self, state: State, given: SetRating) -> State:
        """The state after a set rating or a starting rating."""

    def age(self, state: State, day: dt.date) -> State:
        """The state at the start of a later day's period, with no game in between."""

    def rating(self, state: State) -> float | None:
        """The rating in a state, or None for a player who is unrated."""

    def deviation(self, state: State) -> float | None:
        """How uncertain the rating is, where the system says."""

    def in_turn(self, section: RatedSection) -> bool:
        """Whether each of these games is rated from the states that the one before it left."""

    def forecast(self, states: Sequence[State], game: RatedGame) -> Sequence[tuple[float, float]]:
        """For each seat, the share that its state foretold and the one it got. May be empty."""

    def rate(
        self, states: Mapping[int, State], step: Step, working: dict[int, Any] | None = None
    ) -> dict[int, State]:
        """The new state of each player in a step. Given `working`, also put each one's there."""

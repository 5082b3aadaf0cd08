"""What every reader takes and gives."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from federation.names.folding import name_key, username_key
from tournaments.formats.problems import Problem
from tournaments.formats.records import Event, ListedPlayer

DateOrder = Literal["dmy", "mdy", "ymd"]


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes


@dataclass(frozen=True)
class Options:
    """What a person can say about a file when it does not say so itself."""

    name: str = ""
    date: dt.date | None = None
    """Name and date replace those of a single tournament, and fill the gaps among several."""
    date_order: DateOrder | None = None
    encoding: str = ""
    columns: Mapping[int, str] = field(default_factory=dict)
    """A sheet's column, from 0, to the field that it holds, or to "" to leave it out."""
    answers: Mapping[str, str] = field(default_factory=dict)
    """By the key of a problem's `Question`, the choice that was made."""
    separate_games: bool | None = None
    """Whether each game is an event of its own, or None for what the file looks like."""
    league: bool = False
    """Whether the games of one name are one tournament, with a stage for each day."""
    usernames: bool = False
    """Whether names are usernames, which differ unless only their case does."""
    zone: dt.tzinfo = dt.UTC
    """The federation's. A time in UTC or with an offset is converted to it."""

    def key_of(self, name: str) -> str:
        """What the spellings of one person's name share."""
        return username_key(name) if self.usernames else name_key(name)


@dataclass(frozen=True)
class Column:
    """A sheet's column as it was understood, for a person to confirm or change."""

    header: str
    field: str
    samples: tuple[str, ...]


@dataclass
class Reading:
    """All that could be read, beside every problem found. With an error, none of it is stored."""

    format: str = ""
    encoding: str = ""
    columns: list[Column] = field(default_factory=list)
    unread_headings: list[str] = field(default_factory=list)
    """Of every sheet, the columns with something in them that was not read. "#3" has no heading."""
    separate_games: bool = False
    """Whether any file was read as separate games."""
    events: list[Event] = field(default_factory=list)
    players: list[ListedPlayer] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if not problem.warning]

"""What every reader takes and gives."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from federation.names.folding import name_key, username_key
from tournaments.formats.problems import Problem
from tournaments.formats.progress import NO_BAR, Progress
from tournaments.formats.records import Event, ListedPlayer

DateOrder = Literal["dmy", "mdy", "ymd"]


@dataclass(frozen=True)
class Source:
    name: str
    """With a slash after each folder that it came in."""
    content: bytes


@dataclass(frozen=True)
class IndexRow:
    """What an index, or a person on the upload page, says of one file. Any of it can be missing."""

    file: str = ""
    name: str = ""
    date: dt.date | None = None
    start_date: dt.date | None = None
    section: str = ""
    source: str = ""
    """The index, unless the row was typed."""
    line: int = 0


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
    typed_rows: Mapping[int, IndexRow] = field(default_factory=dict)
    """For files that no index has, by their place among the files, from 0."""
    left_out: Sequence[str] = ()
    """The files, and rows of the index, that are not read: names, or patterns such as "*.pdf"."""
    progress: Progress = NO_BAR

    def key_of(self, name: str) -> str:
        """What the spellings of one person's name share."""
        return username_key(name) if self.usernames else name_key(name)


@dataclass(frozen=True)
class Column:
    """A sheet's column as it was understood, for a person to confirm or change."""

    header: str
    field: str
    samples: tuple[str, ...]


class FileKind(StrEnum):
    RESULTS = "results"
    RATINGS = "ratings"
    INDEX = "index"
    OTHER = "other"
    """Nothing that is recognised."""
    LEFT_OUT = "left-out"
    MISSING = "missing"
    """Named by the index, and not among the files."""


@dataclass
class FileLine:
    """One file of several as it was understood, for a person to confirm or change."""

    name: str
    path: str
    """Its name with every folder, which stays the same when other files are added."""
    kind: FileKind
    number: int | None = None
    """Its place among the files, if a row can be typed for it."""
    events: int = 0
    """How many it has, or gives starting ratings in."""
    first: IndexRow | None = None
    """The name, date and section of the first of them."""
    lacks_name_or_date: bool = False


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
    member_numbers: set[str] = field(default_factory=set)
    """The ids under "Winner Number" and its like. A body begins to write these for players whom
    its earlier sheets only name.
    """
    files: list[FileLine] = field(default_factory=list)
    """Only where there are several."""
    has_index: bool = False
    """If so, the events are in the order in which those of one day are rated."""
    events: list[Event] = field(default_factory=list)
    players: list[ListedPlayer] = field(default_factory=list)
    as_of: dt.date | None = None
    """The day of the players' ratings, where a list's headings give it."""
    problems: list[Problem] = field(default_factory=list)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if not problem.warning]

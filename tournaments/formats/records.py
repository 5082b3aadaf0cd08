"""Results as plain values: what files, forms, checks and standings have in common."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

POINT = 12
"""Points are counted in twelfths, so that two, three or four players can share one exactly."""

_ROUND = r"(?:round|rnd|rd|r|kolo|rond|runda|omgång|тур|раунд)"
_NUMBERED = re.compile(rf"(?:{_ROUND}\.? ?)?(\d{{1,9}})\.?(?: ?{_ROUND})?", re.IGNORECASE)
_TITLED = re.compile(rf"{_ROUND}\.? ?(\d{{1,3}})\b|(\d{{1,3}})\.? ?{_ROUND}\b", re.IGNORECASE)


class Kind(StrEnum):
    TOURNAMENT = "tournament"
    MATCH = "match"


class Status(StrEnum):
    PLAYED = "played"
    """Played and rated."""
    UNRATED = "unrated"
    """Played and not rated, as a friendly or a play-off is."""
    FORFEIT = "forfeit"
    BYE = "bye"

    @cached_property
    def is_played(self) -> bool:
        return self in (Status.PLAYED, Status.UNRATED)


_PLAYED, _BYE = Status.PLAYED, Status.BYE
"""For what is asked of every game: Python 3.11 is slow to look up an enum's member."""


class Result(StrEnum):
    """An outcome as the first seat sees it."""

    WIN = "1-0"
    DRAW = "1/2-1/2"
    LOSS = "0-1"
    NEITHER = "0-0"
    HALF_ZERO = "1/2-0"
    ZERO_HALF = "0-1/2"


REVERSED: Mapping[Result | None, Result] = {
    Result.WIN: Result.LOSS,
    Result.LOSS: Result.WIN,
    Result.HALF_ZERO: Result.ZERO_HALF,
    Result.ZERO_HALF: Result.HALF_ZERO,
}
"""The results that the second seat sees otherwise."""
_WIN, _DRAW, _LOSS = (POINT, 0), (POINT // 2, POINT // 2), (0, POINT)
_POINTS = {
    Result.WIN: _WIN,
    Result.DRAW: _DRAW,
    Result.LOSS: _LOSS,
    Result.NEITHER: (0, 0),
    Result.HALF_ZERO: (POINT // 2, 0),
    Result.ZERO_HALF: (0, POINT // 2),
}
BYE_RESULTS: Mapping[Result | None, Result | None] = {
    None: None,
    Result.WIN: None,
    Result.DRAW: Result.DRAW,
    Result.HALF_ZERO: Result.DRAW,
    **dict.fromkeys([Result.LOSS, Result.NEITHER, Result.ZERO_HALF], Result.LOSS),
}
"""How each result is stored for a bye."""


def share_point(
    scores: tuple[int, ...], result: Result | None, abandoned: tuple[int, ...] = ()
) -> tuple[int, ...]:
    """Each seat's points in a game.

    A result decides. Without one, the top scores share, among those who did not give up.
    """
    if result:
        return _POINTS[result]
    if 0 < len(abandoned) < len(scores):
        last = min(scores) - 1
        scores = tuple(last if seat in abandoned else each for seat, each in enumerate(scores, 1))
    if len(scores) == 2:
        lead = scores[0] - scores[1]
        return _WIN if lead > 0 else _LOSS if lead < 0 else _DRAW
    top = max(scores)
    share = POINT // scores.count(top)
    return tuple([share if score == top else 0 for score in scores])


class Tally(NamedTuple):
    won: int
    drawn: int
    lost: int


def tally(points: list[int]) -> Tally:
    """One player's record, from their points in each game. A shared point is a draw."""
    won, lost = points.count(POINT), points.count(0)
    return Tally(won, len(points) - won - lost, lost)


class GameRecord(NamedTuple):
    """A game, a forfeit or a bye. A bye has one seat, and is a win unless its result says not."""

    round: str
    """A number without leading zeros, a name such as "Final", or empty."""
    seats: tuple[int, ...]
    """Start numbers in the section. Where it is known, the first seat moved first."""
    scores: tuple[int, ...] = ()
    """One per seat, or none at all."""
    result: Result | None = None
    status: Status = Status.PLAYED
    abandoned: tuple[int, ...] = ()
    """The seats, 1 to 4, that gave up."""
    line: int = 0

    @property
    def points(self) -> tuple[int, ...]:
        if self.status is _BYE:
            return _POINTS[self.result or Result.WIN][:1]
        return share_point(self.scores, self.result, self.abandoned)

    def left_unrated(self) -> "GameRecord":
        """The same game, not rated. A forfeit or a bye stays what it is."""
        return self._replace(status=Status.UNRATED) if self.status is Status.PLAYED else self

    def reseated(self, order: Sequence[int]) -> "GameRecord":
        """The same game with these of its seats, counted from 0, in this order."""
        return self._replace(
            seats=tuple(self.seats[index] for index in order),
            scores=self.scores and tuple(self.scores[index] for index in order),
            result=REVERSED.get(self.result, self.result) if order[0] else self.result,
            abandoned=tuple(n for n, index in enumerate(order, 1) if index + 1 in self.abandoned),
        )


class Scoring(NamedTuple):
    """The points that each result gives in a section's standings. No rating depends on them."""

    win: Decimal = Decimal(1)
    draw: Decimal = Decimal("0.5")
    loss: Decimal = Decimal(0)
    absence: Decimal = Decimal(0)
    """For a game that is lost by forfeit, and for a bye that is neither a win nor a draw."""
    bye: Decimal = Decimal(1)
    """For a full bye."""


USUAL_SCORING = Scoring()
NO_BONUS = Decimal(0)


def rating_text(rating: Decimal) -> str:
    """A given rating in the same digits however it was stored: 1850.5000 is "1850.5"."""
    return f"{rating.normalize():f}"


class StartingRating(NamedTuple):
    """A rating held elsewhere. It counts if the player has none when their section is rated."""

    rating: Decimal
    games: int | None = None
    source: str = ""


@dataclass(frozen=True, slots=True)
class Entrant:
    """A person as a file or an entry describes them."""

    name: str
    id: str = ""
    """The federation's own id."""
    outside_id: str = ""
    """Another body's id with its scheme, such as "fide:1503014". Several have "|" between."""
    details: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Those that are given, by the player's column: "club" (its name), "birth_year" and so on."""
    rating: int | None = None
    """What the file claims. It counts only if an officer accepts it as a set rating."""
    line: int = 0
    junior: bool = False
    entered_as: str = ""
    """The id that the entry had before its player was merged into another."""
    start: StartingRating | None = None
    struck: StartingRating | None = None
    """In place of `start`, one that an officer has struck. It is kept for when it comes again."""
    rank: int | None = None
    """The final rank in the section, as its file or its director gave it."""
    bonus: Decimal = NO_BONUS
    """Points that are added in the standings. A penalty is negative."""
    is_newcomer: bool = False
    """Whether an entry list has settled that they are none of the players."""

    @property
    def outside_ids(self) -> list[str]:
        return self.outside_id.split("|") if self.outside_id else []


@dataclass(slots=True)
class SectionRecord:
    name: str = ""
    date: dt.date | None = None
    """Only when it has a day of its own, as the stage of a league does."""
    entrants: dict[int, Entrant] = field(default_factory=dict)
    """By start number, from 1."""
    games: list[GameRecord] = field(default_factory=list)
    source: str = ""
    """The name of the file that the line numbers refer to."""
    format: str = ""
    """Of that file: "trf" or "tou", which cannot hold all that is stored. Otherwise empty."""
    scoring: Scoring = USUAL_SCORING
    has_outdated_ranks: bool = False
    """Whether a result has changed since its entrants' ranks were given."""
    is_grid: bool = False
    """Whether its file is a round-robin grid, which says nothing of rounds and colours."""
    city: str = ""
    country: str = ""
    """Where it was played, for a rating report. The country is FIDE's code, such as "SWE"."""

    @property
    def is_day(self) -> bool:
        """Whether it is a league's day of play: a stage that has its date for a name."""
        return self.date is not None and self.name == self.date.isoformat()

    @property
    def is_unrated(self) -> bool:
        """Whether games were played in it, and none of them is rated."""
        if any(game.status is Status.PLAYED for game in self.games):
            return False
        return any(game.status is Status.UNRATED for game in self.games)

    def seated(self) -> set[int]:
        """The start numbers of those who have a game, a forfeit or a bye."""
        return {seat for game in self.games for seat in game.seats}

    def starts(self) -> dict[int, StartingRating]:
        """By start number, the starting ratings of those who have a game, a forfeit or a bye."""
        given = {number: each.start for number, each in self.entrants.items() if each.start}
        seated = self.seated() if given else set()
        return {number: start for number, start in given.items() if number in seated}

    def ranks(self) -> dict[str, int]:
        """By id, the given ranks of those who have a game, a forfeit or a bye."""
        given = [(each.rank, n, each.id) for n, each in self.entrants.items() if each.rank]
        seated = self.seated() if given else set()
        return {id: rank for rank, number, id in sorted(given, reverse=True) if number in seated}

    def bonuses(self) -> dict[str, Decimal]:
        """By player's id, the bonus points of those in the table who have any."""
        given = {number: each for number, each in self.entrants.items() if each.bonus}
        seated = self.seated() if given else set()
        found: dict[str, Decimal] = {}
        for number, each in given.items():
            if number in seated:
                found[each.id] = found.get(each.id, NO_BONUS) + each.bonus
        return found

    def ids_in(self, game: GameRecord) -> list[str]:
        """The id of each seat's player."""
        return [self.entrants[seat].id for seat in game.seats]


@dataclass(slots=True)
class Event:
    """A tournament or a match. Only a match can be without a name."""

    name: str
    date: dt.date
    """The last day."""
    time: dt.time | None = None
    start_date: dt.date | None = None
    kind: Kind = Kind.TOURNAMENT
    sections: list[SectionRecord] = field(default_factory=list)
    game_id: str = ""
    """What its sender calls a single game, so that it is known when it comes again."""
    tie_breaks: tuple[str, ...] = ()
    """Its own, in place of the pool's."""

    @property
    def is_league(self) -> bool:
        """Whether it has days of play for its stages."""
        return any(section.is_day for section in self.sections)

    @property
    def has_ranks(self) -> bool:
        return any(section.ranks() for section in self.sections)

    @property
    def is_single_game(self) -> bool:
        """Whether it is a match of one game without a name. That game is in round "1"."""
        is_unnamed_match = self.kind is Kind.MATCH and not self.name
        return is_unnamed_match and len(self.sections) == len(self.sections[0].games) == 1


class Period(NamedTuple):
    """Of membership. Both days are included, and None leaves that end open."""

    first_day: dt.date | None
    last_day: dt.date | None


@dataclass(frozen=True, slots=True)
class ListedPlayer:
    """A row of a player list. A player with several set ratings or periods has a row for each."""

    person: Entrant
    aliases: tuple[str, ...] = ()
    rating: Decimal | None = None
    games: int | None = None
    as_of: dt.date | None = None
    reason: str = ""
    deviation: Decimal | None = None
    unlisted: bool | None = None
    membership: Period | None = None
    categories: tuple[str, ...] = ()


def round_name(text: str) -> str:
    """A round as it is stored: "03", "3.", "Round 3" and "3. kolo" are all round "3"."""
    numbered = _NUMBERED.fullmatch(text.strip())
    return str(int(numbered[1])) if numbered else text.strip()


def titled_round(title: str) -> str:
    """The round that a title such as "Round 3, Sunday" or "3. kolo" begins with, if any."""
    titled = _TITLED.match(title)
    return titled[1] or titled[2] if titled else ""


def is_numbered(round: str) -> bool:
    return round.isascii() and round.isdigit()


def rated_games(games: Iterable[GameRecord]) -> list[GameRecord]:
    return [game for game in games if game.status is _PLAYED]


def in_round_order(games: Iterable[GameRecord]) -> list[GameRecord]:
    """Numbered rounds first, then named ones as they appear; within a round, as recorded."""
    rounds: dict[str, list[GameRecord]] = {}
    for game in games:
        rounds.setdefault(game.round, []).append(game)
    names = sorted(rounds, key=lambda name: (0, len(name), name) if is_numbered(name) else (1,))
    return [game for name in names for game in rounds[name]]


def unplayed_counts(games: Sequence[GameRecord]) -> dict[int, int]:
    """By seat in order of appearance, the byes and forfeits among a section's games.

    It is empty if there are none, or if the section is unrated.
    """
    statuses = {game.status for game in games}
    is_unrated = Status.UNRATED in statuses and Status.PLAYED not in statuses
    if is_unrated or all(status.is_played for status in statuses):
        return {}
    counts: dict[int, int] = {}
    for game in in_round_order(games):
        if game.status is not Status.UNRATED:
            for seat in game.seats:
                counts[seat] = counts.get(seat, 0) + (not game.status.is_played)
    return counts

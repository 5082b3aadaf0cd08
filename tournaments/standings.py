"""A section's table: points, then the pool's tie-breaks in order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby

from federation.models import TieBreak
from tournaments.formats.records import (
    Entrant,
    GameRecord,
    Scoring,
    SectionRecord,
    Status,
    in_round_order,
)
from tournaments.formats.scoring import worth


def has_scores(games: Iterable[GameRecord]) -> bool:
    """Whether these games have scores. Where every one is 1 or 0, they are points."""
    return any(score not in (0, 1) for game in games for score in game.scores)


@dataclass(eq=False)
class GameSide:
    """One player's side of a game."""

    game: GameRecord
    index: int
    opponents: list["StandingsRow"]
    scores: tuple[int, ...]
    """The game's, unless they are only points."""
    scoring: Scoring

    @property
    def points(self) -> Fraction:
        return worth(self.game, self.index, self.scoring)

    @property
    def score(self) -> int | None:
        return self.scores[self.index] if self.scores else None

    @property
    def other_scores(self) -> list[int]:
        return [score for index, score in enumerate(self.scores) if index != self.index]

    @property
    def spread(self) -> int:
        """The margin over the best other score. A bye's score is all margin."""
        return 0 if self.score is None else self.score - max(self.other_scores, default=0)

    @property
    def abandoned(self) -> bool:
        return self.index + 1 in self.game.abandoned


@dataclass(eq=False)
class StandingsRow:
    entrant: Entrant
    seats: list[GameSide] = field(default_factory=list)
    points: Fraction = Fraction()
    tie_breaks: dict[TieBreak, Fraction] = field(default_factory=dict)
    rank: int = 0
    line: int = 0
    """The row of the table, which no two share."""

    @property
    def merit(self) -> tuple[Fraction, ...]:
        return self.points, *self.tie_breaks.values()

    @property
    def played(self) -> list[GameSide]:
        return [seat for seat in self.seats if seat.game.status.is_played]


@dataclass
class Standings:
    rows: list[StandingsRow]
    tie_breaks: list[TieBreak]
    """The first, and as many more as it took."""
    rounds: list[str]
    has_scores: bool
    has_unrated: bool

    @property
    def crosstable(self) -> list[tuple[StandingsRow, list[list[GameSide]]]]:
        """Each row with its games in each round."""
        crossed = []
        for row in self.rows:
            cells: dict[str, list[GameSide]] = {name: [] for name in self.rounds}
            for seat in row.seats:
                cells[seat.game.round].append(seat)
            crossed.append((row, list(cells.values())))
        return crossed


def standings(section: SectionRecord, tie_breaks: Sequence[str]) -> Standings:
    """The table of everyone who has a game, a forfeit or a bye.

    Those who are level on all counts share a rank.
    """
    games = in_round_order(section.games)
    scored = has_scores(games)
    # A player has several start numbers in a league's stages, or after a merge.
    by_id = {each.id: StandingsRow(each) for each in section.entrants.values()}
    by_number = {number: by_id[each.id] for number, each in section.entrants.items()}
    for game in games:
        for index, number in enumerate(game.seats):
            opponents = [by_number[other] for other in game.seats if other != number]
            seat = GameSide(game, index, opponents, game.scores if scored else (), section.scoring)
            by_number[number].seats.append(seat)
    rows = [row for row in by_id.values() if row.seats]
    for number, each in section.entrants.items():
        by_number[number].points += Fraction(each.bonus)
    for row in rows:
        row.points += sum(seat.points for seat in row.seats)

    used: list[TieBreak] = []
    for tie_break in map(TieBreak, tie_breaks):
        if tie_break is TieBreak.SPREAD and not scored:
            continue
        levels = _levels(rows)
        if used and len(levels) == len(rows):
            break
        used.append(tie_break)
        for level in levels:
            values = [_tie_break(tie_break, row, level) for row in level]
            if tie_break is TieBreak.HEAD_TO_HEAD and not _all_met(level):
                values = [Fraction()] * len(level)
            for row, value in zip(level, values, strict=True):
                row.tie_breaks[tie_break] = value

    ranked: list[StandingsRow] = []
    for level in _levels(rows):
        for line, row in enumerate(level, len(ranked) + 1):
            row.rank, row.line = len(ranked) + 1, line
        ranked.extend(level)
    rounds = list(dict.fromkeys(game.round for game in games))
    has_unrated = any(game.status is Status.UNRATED for game in games)
    return Standings(ranked, used, rounds, scored, has_unrated)


def league_table(sections: Sequence[SectionRecord], tie_breaks: Sequence[str]) -> Standings | None:
    """One table over all sections, where they are stages: on their own days, sharing players."""
    stages = [section for section in sections if section.games]
    fields = [{each.id for each in stage.entrants.values()} for stage in stages]
    share_players = len(set().union(*fields)) < sum(map(len, fields))
    are_days = sum(stage.is_day for stage in stages) > 1  # At first, nobody has played twice.
    if not are_days and not (share_players and any(stage.date for stage in stages)):
        return None
    whole = SectionRecord(scoring=stages[-1].scoring)
    for stage in stages:
        offset = max(whole.entrants, default=0)
        whole.entrants |= {offset + number: each for number, each in stage.entrants.items()}
        whole.games += [g._replace(seats=tuple(offset + n for n in g.seats)) for g in stage.games]
    return standings(whole, tie_breaks)


def _levels(rows: list[StandingsRow]) -> list[list[StandingsRow]]:
    """The rows in groups that are still level, best first."""
    ordered = sorted(rows, key=lambda row: row.merit, reverse=True)
    return [list(level) for _merit, level in groupby(ordered, lambda row: row.merit)]


def _all_met(level: list[StandingsRow]) -> bool:
    everyone = set(level)
    return all(
        everyone <= {row, *(other for seat in row.played for other in seat.opponents)}
        for row in level
    )


def _tie_break(tie_break: TieBreak, row: StandingsRow, level: list[StandingsRow]) -> Fraction:
    meetings = ((seat, other) for seat in row.played for other in seat.opponents)
    match tie_break:
        case TieBreak.SPREAD:
            return Fraction(sum(seat.spread for seat in row.seats))
        case TieBreak.BUCHHOLZ:
            parts = (other.points for _seat, other in meetings)
        case TieBreak.SONNEBORN_BERGER:
            parts = (seat.points * other.points for seat, other in meetings)
        case TieBreak.HEAD_TO_HEAD:
            parts = (seat.points for seat, other in meetings if other.merit == level[0].merit)
    return sum(parts, Fraction())

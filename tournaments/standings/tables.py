"""Putting a section's or a league's rows in order."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from federation.models import Pool, TieBreak
from tournaments.formats.records import (
    USUAL_SCORING,
    Event,
    Scoring,
    SectionRecord,
    Status,
    in_round_order,
)
from tournaments.models import Revision
from tournaments.standings.opposition import (
    Opposition,
    real_opposition,
    swiss_opposition,
    swiss_rounds,
)
from tournaments.standings.ranks import Ranking, by_given_order, by_given_ranks, ranking_of
from tournaments.standings.rows import GameSide, StandingsRow, has_scores, levels, rows_of
from tournaments.standings.tie_breaks import NEED_SCORES, values_of

LARGE_FIELD = 400
"""With more players than this, pages show a part of a table at a time."""
PART = 100


@dataclass
class Standings:
    rows: list[StandingsRow]
    in_force: list[TieBreak]
    """The tie-breaks in their order, but for those that need scores where there are none."""
    tie_breaks: list[TieBreak]
    """The first, and as many more as it took."""
    ranking: Ranking
    rounds: list[str]
    has_scores: bool
    has_unrated: bool
    scoring: Scoring
    opposition: Opposition
    has_own_tie_breaks: bool = False
    """Whether they are the tournament's, and not the pool's."""
    excerpt: Sequence[StandingsRow] | None = None
    """The rows that a page shows, if it is not all of them."""

    @property
    def shown(self) -> Sequence[StandingsRow]:
        return self.rows if self.excerpt is None else self.excerpt

    def tie_breaks_of(self, row: StandingsRow) -> dict[TieBreak, Fraction]:
        """A row's value in each that is in force. Those that decided nothing wait until now."""
        values = dict(row.deciding)
        for tie_break in self.in_force[len(values) :]:
            [values[tie_break]] = values_of(tie_break, [row], self.opposition)
        return values

    @property
    def has_own_scoring(self) -> bool:
        return self.scoring != USUAL_SCORING

    @property
    def sets_ranks_aside(self) -> bool:
        return self.ranking in (Ranking.OUTDATED, Ranking.AGAINST_POINTS)

    @property
    def has_rank_column(self) -> bool:
        """Whether the arbiter's ranks stand beside the table's own."""
        return self.sets_ranks_aside or self.ranking is Ranking.ORDER_GIVEN

    @property
    def is_grid(self) -> bool:
        """Whether it has no rounds and most players have met, so that columns are opponents."""
        if self.rounds != [""]:
            return False
        seats = [(row, seat) for row in self.rows for seat in row.seats]
        if any(len(seat.opponents) != 1 for _row, seat in seats):
            return False
        met = {(row.line, seat.opponents[0].line) for row, seat in seats}
        return 2 * len(met) >= len(self.rows) * (len(self.rows) - 1)

    @property
    def crosstable(self) -> list[tuple[StandingsRow, list[list[GameSide]]]]:
        """Each row that is shown, with its games in each round or, in a grid, against each row."""
        crossed, is_grid = [], self.is_grid
        columns = [row.line for row in self.rows] if is_grid else self.rounds
        for row in self.shown:
            cells: dict[object, list[GameSide]] = {column: [] for column in columns}
            for seat in row.seats:
                cells[seat.opponents[0].line if is_grid else seat.game.round].append(seat)
            crossed.append((row, list(cells.values())))
        return crossed


def section_table(section: SectionRecord, event: Event | Revision, pool: Pool) -> Standings:
    """A section's table under its tournament's tie-breaks, or else the pool's."""
    first_day = section.date or event.start_date or event.date
    table = standings(section, event.tie_breaks or pool.tie_breaks, first_day)
    return replace(table, has_own_tie_breaks=bool(event.tie_breaks))


def section_ranking(section: SectionRecord, event: Event, pool: Pool) -> Ranking:
    """What a section's table makes of the arbiter's ranks. Only outdated ones need tie-breaks."""
    if section.has_outdated_ranks:
        return section_table(section, event, pool).ranking
    rows = sorted(rows_of(section), key=lambda row: row.points, reverse=True)
    return ranking_of(rows, are_outdated=False)


def league_table(event: Event, pool: Pool) -> Standings | None:
    """One table over all sections, where they are stages: on their own days, sharing players."""
    stages = [section for section in event.sections if section.games]
    fields = [{each.id for each in stage.entrants.values()} for stage in stages]
    share_players = len(set().union(*fields)) < sum(map(len, fields))
    are_days = sum(stage.is_day for stage in stages) > 1  # At first, nobody has played twice.
    if not are_days and not (share_players and any(stage.date for stage in stages)):
        return None
    # Stages that count in different ways can only be added up in the usual one.
    scorings = {stage.scoring for stage in stages}
    whole = SectionRecord(scoring=scorings.pop() if len(scorings) == 1 else USUAL_SCORING)
    for stage in stages:
        offset = max(whole.entrants, default=0)
        for number, each in stage.entrants.items():
            whole.entrants[offset + number] = replace(each, rank=None) if each.rank else each
        for game in stage.games:  # Without their rounds, as missing a stage is no absence.
            whole.games.append(game._replace(round="", seats=tuple(offset + n for n in game.seats)))
    return section_table(whole, event, pool)


def standings(section: SectionRecord, tie_breaks: Sequence[str], first_day: dt.date) -> Standings:
    """The table of everyone who has a game, a forfeit or a bye.

    Those who are level on all counts share a rank. The first day picks the rules for unplayed
    rounds.
    """
    rows, scored = rows_of(section), has_scores(section.games)
    opposition: Opposition = real_opposition
    if paired := swiss_rounds(rows):
        opposition = swiss_opposition(rows, paired, section.scoring, first_day)
    in_force = [each for each in map(TieBreak, tie_breaks) if scored or each not in NEED_SCORES]
    needed: list[TieBreak] = []
    groups = levels(rows, [row.points for row in rows])
    for tie_break in in_force:
        if not needed or len(groups) < len(rows):
            needed.append(tie_break)
        groups = [part for level in groups for part in _parted(level, tie_break, opposition)]

    ranked: list[StandingsRow] = []
    for level in groups:
        for line, row in enumerate(level, len(ranked) + 1):
            row.rank, row.line = len(ranked) + 1, line
        ranked.extend(level)
    ranking = ranking_of(ranked, are_outdated=section.has_outdated_ranks)
    if ranking in (Ranking.GIVEN, Ranking.PARTLY_GIVEN):
        ranked = by_given_ranks(ranked)
    elif ranking is Ranking.ORDER_GIVEN:
        ranked = by_given_order(ranked)
    rounds = list(dict.fromkeys(game.round for game in in_round_order(section.games)))
    has_unrated = any(game.status is Status.UNRATED for game in section.games)
    return Standings(
        ranked, in_force, needed, ranking, rounds, scored, has_unrated, section.scoring, opposition
    )


def _parted(
    level: list[StandingsRow], tie_break: TieBreak, opposition: Opposition
) -> list[list[StandingsRow]]:
    """Rows that are level so far, in the groups that a tie-break leaves, best first."""
    if len(level) == 1:
        return [level]
    values = values_of(tie_break, level, opposition)
    for row, value in zip(level, values, strict=True):
        row.deciding[tie_break] = value
    return levels(level, values)

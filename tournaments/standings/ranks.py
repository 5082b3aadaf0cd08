"""The arbiter's ranks, from a file or a director: whether they hold, and the order they give."""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Sequence
from enum import StrEnum
from itertools import pairwise

from tournaments.formats.records import SectionRecord
from tournaments.standings.rows import StandingsRow, by_points


class Ranking(StrEnum):
    """Where a table's ranks come from. In the last two, the arbiter's are set aside."""

    COMPUTED = "computed"
    GIVEN = "given"
    PARTLY_GIVEN = "partly_given"
    ORDER_GIVEN = "order_given"
    """The arbiter has left a few out and counted on, so the ranks are not places in the table."""
    OUTDATED = "outdated"
    AGAINST_POINTS = "against_points"


def outcomes(section: SectionRecord, who: Callable[[int], Hashable]) -> Counter[Hashable]:
    """What ranks rest on. Rounds, colours and whether a game is rated are no part of it."""
    found: Counter[Hashable] = Counter()
    for game in section.games:
        scores = game.scores if max(game.scores, default=0) > 1 else (0,) * len(game.seats)
        sides = zip(map(who, game.seats), game.points, scores, strict=True)
        found[game.status.is_played, frozenset(sides)] += 1
    return found


def ranking_of(rows: Sequence[StandingsRow], *, are_outdated: bool) -> Ranking:
    """Whether the given ranks hold. The rows are in order of points, and ranked if outdated."""
    given = [row for row in rows if row.given_rank]
    if not given or (are_outdated and all(row.given_rank == row.rank for row in given)):
        return Ranking.COMPUTED
    if are_outdated:
        return Ranking.OUTDATED
    groups = []
    for places, group in by_points(rows):
        if ranks := [row.given_rank for row in group if row.given_rank]:
            groups.append((places, ranks))
    if not all(max(above) < min(below) for (_, above), (_, below) in pairwise(groups)):
        return Ranking.AGAINST_POINTS
    if len(given) == len(rows):
        # A whole list may count on after a shared rank, or have gaps for those who never played.
        return Ranking.GIVEN
    if all(rank in places for places, ranks in groups for rank in ranks):
        return Ranking.PARTLY_GIVEN
    return Ranking.ORDER_GIVEN if 2 * len(given) > len(rows) else Ranking.AGAINST_POINTS


def by_given_order(rows: Sequence[StandingsRow]) -> list[StandingsRow]:
    """Rank rows by their places, with those whom the arbiter left out last among equal points."""
    ordered = sorted(rows, key=lambda row: (-row.points, not row.given_rank, row.given_rank or 0))
    first_lines: dict[object, int] = {}
    for line, row in enumerate(ordered, 1):
        row.rank, row.line = first_lines.setdefault(row.given_rank or row.merit, line), line
    return ordered


def by_given_ranks(rows: Sequence[StandingsRow]) -> list[StandingsRow]:
    """Rank anew rows whose given ranks hold. The others keep their order, in the places left."""
    ranked: list[StandingsRow] = []
    for places, group in by_points(rows):
        with_ranks = [row for row in group if row.given_rank]
        given = deque(sorted(with_ranks, key=lambda row: row.given_rank or 0))
        others = deque(row for row in group if not row.given_rank)
        for place in places:
            is_taken = given and (not others or (given[0].given_rank or 0) <= place)
            row = given.popleft() if is_taken else others.popleft()
            shares = ranked and not ranked[-1].given_rank and ranked[-1].merit == row.merit
            row.rank, row.line = row.given_rank or (ranked[-1].rank if shares else place), place
            ranked.append(row)
    return ranked

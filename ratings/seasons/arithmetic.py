"""From places to a season table, in plain values and exact fractions. No Django."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from itertools import groupby
from typing import Any, Literal, NamedTuple

Verdict = Literal["yes", "tied", "no"]


class Finish(NamedTuple):
    """How a player ended in an event. Those who tie share the places from `first` to `last`."""

    player: int
    first: int
    last: int
    game_points: Fraction | None = None


class Award(NamedTuple):
    """What a class of events gives. Without a scale, that is the game points."""

    id: int
    scale: tuple[Fraction, ...] = ()
    beyond: Fraction = Fraction()
    best: int | None = None

    def points(self, finish: Finish) -> Fraction:
        """Those who tie get the mean of their places' points."""
        if not self.scale:
            assert finish.game_points is not None
            return finish.game_points
        places = finish.last - finish.first + 1
        on_scale = self.scale[finish.first - 1 : finish.last]
        return sum(on_scale, self.beyond * (places - len(on_scale))) / places


class Contest(NamedTuple):
    event: int
    award: Award
    finishes: tuple[Finish, ...]


class SeasonResult(NamedTuple):
    event: int
    first: int
    last: int
    points: Fraction
    counts: bool = True


class SeasonLine(NamedTuple):
    """A player in the table. Those who are level share the ranks from `rank` to `last_rank`."""

    player: int
    rank: int
    last_rank: int
    results: tuple[SeasonResult, ...]

    @property
    def total(self) -> Fraction:
        return _total(self.results)

    def qualifies(self, how_many: int | None) -> Verdict | None:
        """Yes or no, or "tied" where the line runs through those who are level."""
        if not how_many:
            return None
        if self.last_rank <= how_many:
            return "yes"
        return "tied" if self.rank <= how_many else "no"


def placed(levels: Iterable[Sequence[tuple[int, Fraction]]]) -> tuple[Finish, ...]:
    """Give places to groups of players who are level, each with their game points."""
    finishes: list[Finish] = []
    for level in levels:
        first, last = len(finishes) + 1, len(finishes) + len(level)
        finishes += (Finish(player, first, last, points) for player, points in level)
    return tuple(finishes)


def run_on(divisions: Iterable[Sequence[Finish]]) -> list[Finish]:
    """One list of places, in which each division comes after all of the one before."""
    finishes: list[Finish] = []
    for division in divisions:
        above = len(finishes)
        for player, first, last, points in division:
            finishes.append(Finish(player, first + above, last + above, points))
    return finishes


def among(finishes: Iterable[Finish], eligible: Container[int]) -> list[Finish]:
    """The eligible, moved up into the places of the others. The finishes come best first."""
    kept: list[Finish] = []
    left_out = 0
    for (first, last), tied in groupby(finishes, lambda each: (each.first, each.last)):
        level = list(tied)
        staying = [each for each in level if each.player in eligible]
        first -= left_out
        left_out += len(level) - len(staying)
        kept += (Finish(each.player, first, last - left_out, each.game_points) for each in staying)
    return kept


def season_lines(contests: Sequence[Contest], tie_rule: str) -> list[SeasonLine]:
    """The table, best first. The contests come in the order in which they were played."""
    results = _results(contests)
    events = [each.event for each in contests]
    totals = {player: _total(own) for player, own in results.items()}
    sharing = Counter(totals.values())
    merits = {}
    for player, total in totals.items():
        merits[player] = total, sharing[total] > 1 and _tie_break(tie_rule, results[player], events)
    lines: list[SeasonLine] = []
    ordered = sorted(sorted(merits), key=merits.__getitem__, reverse=True)
    for _merit, equals in groupby(ordered, merits.__getitem__):
        level = list(equals)
        rank, last_rank = len(lines) + 1, len(lines) + len(level)
        lines += (SeasonLine(each, rank, last_rank, tuple(results[each])) for each in level)
    return lines


def rounded(points: Fraction, decimals: int) -> Decimal:
    """Points to show, without zeros at the end."""
    exact = Decimal(points.numerator) / points.denominator
    return exact.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP).normalize()


def _results(contests: Sequence[Contest]) -> dict[int, list[SeasonResult]]:
    """Each player's results. Of equal ones in a class, the later is dropped first."""
    by_class: dict[tuple[int, int], list[SeasonResult]] = defaultdict(list)
    for contest in contests:
        for player, result in _one_each(contest).items():
            by_class[player, contest.award.id].append(result)
    best = {each.award.id: each.award.best for each in contests}
    results: dict[int, list[SeasonResult]] = defaultdict(list)
    for (player, award), own in by_class.items():
        own.sort(key=lambda each: each.points, reverse=True)
        counting = best[award] or len(own)
        results[player] += own[:counting]
        results[player] += (each._replace(counts=False) for each in own[counting:])
    return results


def _one_each(contest: Contest) -> dict[int, SeasonResult]:
    """A player who has two places in an event, as after a merge, keeps the better."""
    results: dict[int, SeasonResult] = {}
    for finish in contest.finishes:
        new = SeasonResult(contest.event, finish.first, finish.last, contest.award.points(finish))
        old = results.get(finish.player)
        results[finish.player] = max(old, new, key=_worth) if old else new
    return results


def _worth(result: SeasonResult) -> tuple[Fraction, int]:
    return result.points, -result.first


def _total(results: Iterable[SeasonResult]) -> Fraction:
    return sum((each.points for each in results if each.counts), Fraction())


def _tie_break(rule: str, results: Sequence[SeasonResult], events: Sequence[int]) -> list[Any]:
    """What orders equal totals, the greater first. Any result is better than none."""
    match rule:
        case "shared":
            return []
        case "countback":
            return sorted((each.points for each in results), reverse=True)
        case "places":
            return sorted((-each.first for each in results), reverse=True)
        case "latest":
            worth = {each.event: _worth(each) for each in results}
            return [worth.get(event, ()) for event in reversed(events)]
    raise ValueError(rule)

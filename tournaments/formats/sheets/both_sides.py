"""A sheet in which each player lists their own games, so that every game is there twice."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from tournaments.formats.outcomes import LEAST_TOP_SCORE
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import is_numbered, share_point
from tournaments.formats.sheets.game_rows import GameRow
from tournaments.formats.sheets.headings import word_key
from tournaments.formats.sheets.tables import SheetTable

_SHARE = 0.9
"""Of a sheet's games, how many must be there from both sides."""
_SAMPLE = 20
_OPPONENT = tuple(map(word_key, ["opp", "súper", "motståndare", "соперник", "противник"]))


def once_each(table: SheetTable, rows: list[GameRow], problems: list[Problem]) -> list[GameRow]:
    """The rows without the second side of each game, if it is such a sheet.

    A return game can end as the first did. So it takes equal scores to show two sides, or else
    numbered rounds under the heading "Opponent". An export has a status, and is never folded.
    """
    games = [row for row in rows if len(row.people) == 2]
    if "status" in table.cells or not _has_a_mirror(games):
        return rows
    seconds, alone = _pair(games)
    disagreeing = _disagreeing(alone)
    has_scores = all(max(row.scores, default=0) >= LEAST_TOP_SCORE for row in seconds)
    by_player = any(word_key(heading).startswith(_OPPONENT) for heading in table.headings)
    if (
        len(seconds) <= max(1, len(disagreeing))
        or 2 * (len(seconds) + len(disagreeing)) < _SHARE * len(games)
        or not (has_scores or (by_player and all(is_numbered(row.round) for row in seconds)))
    ):
        return rows

    message = _(
        "This sheet gives each game from both sides, so each is counted once. If every row is a "
        "game of its own, add a column headed status."
    )
    problems.append(Problem(message, {}, table.source, seconds[0].line, warning=True))
    message = _("This row and row %(row)s are two sides of a game, and they disagree.")
    problems += [Problem(message, {"row": a.line}, table.source, b.line) for a, b in disagreeing]
    repeats = {row.line for row in seconds}
    return [row for row in rows if row.line not in repeats]


def _has_a_mirror(games: list[GameRow]) -> bool:
    """Whether one of the first few rows is there again from the other side.

    A history has a million rows, and is hardly ever such a sheet.
    """
    mirrors = {_key(row, turned=True) for row in games[:_SAMPLE]}
    turned = {row.people[::-1] for row in games[:_SAMPLE]}
    return any(_key(row) in mirrors for row in games if row.people in turned)


def _pair(games: list[GameRow]) -> tuple[list[GameRow], list[GameRow]]:
    """The rows that mirror an earlier one, and those that have no mirror."""
    waiting: dict[Hashable, list[GameRow]] = defaultdict(list)
    seconds = []
    for row in games:
        if firsts := waiting.get(_key(row, turned=True)):
            firsts.pop()
            seconds.append(row)
        else:
            waiting[_key(row)].append(row)
    return seconds, [row for each in waiting.values() for row in each]


def _disagreeing(rows: Iterable[GameRow]) -> list[tuple[GameRow, GameRow]]:
    """The rows with the same players the other way round in the same round, the earlier first."""
    seated = {(row.occasion, row.round, row.people): row for row in rows}
    pairs = []
    for (occasion, round, people), row in seated.items():
        other = seated.get((occasion, round, people[::-1]))
        if other and other.line < row.line:
            pairs.append((other, row))
    return pairs


def _key(row: GameRow, *, turned: bool = False) -> Hashable:
    step = -1 if turned else 1
    sides = row.people, row.scores, share_point(row.scores, row.result)
    return row.occasion, row.round, row.status, row.game_id, *(each[::step] for each in sides)

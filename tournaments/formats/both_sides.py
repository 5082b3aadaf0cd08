"""A sheet in which each player lists their own games, so that every game is there twice."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import islice

from tournaments.formats.game_rows import Row
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import share_point

SHARE = 0.9
"""Of a sheet's games, how many must be mirrored."""
CONVINCING_PLAIN = 6
"""Without scores, fewer mirrored games than this could be double rounds that went the same way."""
TELLING_SCORE = 50
_SAMPLE = 20


def once_each(rows: list[Row], problems: list[Problem]) -> list[Row]:
    """The rows without the second side of each game, if it is such a sheet."""
    games = [row for row in rows if len(row.people) == 2]
    # A history has a million rows, so a few say first whether a full look is worth it.
    sample = {row.people[::-1]: row for row in islice(games, _SAMPLE)}
    turned = (row for row in games if row.people in sample)
    if not any(_key(row) == _key(sample[row.people], turned=True) for row in turned):
        return rows
    waiting: dict[Hashable, list[Row]] = defaultdict(list)
    seconds = {}
    for row in games:
        if firsts := waiting.get(_key(row, turned=True)):
            seconds[row.line] = firsts.pop()
        else:
            waiting[_key(row)].append(row)
    scored = all(max(row.scores, default=0) >= TELLING_SCORE for row in seconds.values())
    numbered = len(seconds) >= CONVINCING_PLAIN and all(row.round for row in seconds.values())
    if 2 * len(seconds) < SHARE * len(games) or not (numbered or (scored and len(seconds) > 1)):
        return rows

    source = rows[0].occasion.source
    message = _("This sheet gives each game from both sides. Each is counted once.")
    problems.append(Problem(message, {}, source, min(seconds), warning=True))
    alone = {
        (row.occasion, row.round, row.people): row for each in waiting.values() for row in each
    }
    for (occasion, round, people), row in alone.items():
        if (other := alone.get((occasion, round, people[::-1]))) and other.line < row.line:
            message = _("This row and row %(row)s are two sides of a game, and they disagree.")
            problems.append(Problem(message, {"row": other.line}, source, row.line))
    return [row for row in rows if row.line not in seconds]


def _key(row: Row, *, turned: bool = False) -> Hashable:
    step = -1 if turned else 1
    sides = row.people, row.scores, share_point(row.scores, row.result)
    return row.occasion, row.round, row.status, *(each[::step] for each in sides)

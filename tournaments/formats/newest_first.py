"""Files that list the newest game first, as sites and many logs do."""

import datetime as dt
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from tournaments.formats.problems import Problem, Question
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options

_UPWARDS, _AS_LISTED = "upwards", "listed"


class ListedGame(NamedTuple):
    day: dt.date
    time: dt.time | None
    line: int
    players: Iterable[Hashable]


def is_read_upwards(
    games: Iterable[ListedGame], source: str, options: Options, problems: list[Problem]
) -> bool:
    """Whether games of one day and time are rated from the bottom up.

    A sheet that was merely sorted by day looks the same, so a warning offers the other order.
    """
    if not _has_ties_and_runs_backwards(games):
        return False
    choices = {_UPWARDS: _("From the bottom up"), _AS_LISTED: _("From the top down")}
    question = Question(f"order:{source}", choices)
    is_upwards = options.answers.get(question.key) != _AS_LISTED
    if is_upwards:
        message = _(
            "The file lists the newest game first, so games with the same day and time are "
            "rated from the bottom up."
        )
    else:
        message = _("Games with the same day and time are rated from the top down, as you chose.")
    problems.append(Problem(message, {}, source, warning=True, question=question))
    return is_upwards


def _has_ties_and_runs_backwards(games: Iterable[ListedGame]) -> bool:
    """A tie is a player in two rows of one day and time. No other order alters a rating."""
    above, goes_back, has_ties = None, False, False
    lines: dict[Hashable, int] = {}
    for game in games:
        moment = game.day, game.time or dt.time.min
        if above and moment > above:
            return False
        if above and moment < above:
            goes_back, lines = True, {}
        above = moment
        for player in game.players:
            has_ties |= lines.setdefault(player, game.line) != game.line
    return goes_back and has_ties

"""Scores and results as people type them, in a sheet or in a form."""

import re
from collections.abc import Sequence

from tournaments.formats import limits
from tournaments.formats.problems import Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import Result

_DASHES = str.maketrans("−–—‑", "----")
_HALF = r"(?:½|1/2|0?[.,]50*|=)"
_RESULTS = [
    (re.compile(r"1[-:]0"), Result.WIN),
    (re.compile(r"0[-:]1"), Result.LOSS),
    (re.compile(r"0[-:]0"), Result.NEITHER),
    (re.compile(rf"{_HALF}([-:]{_HALF})?"), Result.DRAW),
]
_WHOLE = re.compile(r"([+-]?[0-9]{1,12})([.,]0{1,2})?")


def read_result(text: str) -> Result:
    """`1-0`, `1:0`, `½`, `0,5 - 0,5` and the like."""
    if result := _as_result(text):
        return result
    raise Unreadable(_("“%(text)s” is not a result. Write 1-0, 0-1 or 1/2-1/2."), text=text)


def read_score(text: str) -> int:
    whole = _WHOLE.fullmatch(text.strip().translate(_DASHES))
    if not whole:
        raise Unreadable(_("The score “%(text)s” is not a whole number."), text=text)
    if abs(score := int(whole[1])) > limits.SCORE:
        raise Unreadable(
            _("The score %(text)s is past the limit of %(limit)s."), text=text, limit=limits.SCORE
        )
    return score


def read_outcome(
    scores: Sequence[str], result: Result | None = None
) -> tuple[tuple[int, ...], Result | None]:
    """A game's scores, one text per seat, and its result.

    Chess players write points where others write scores: `½` for both, or `1-0` in the first
    box, is a result and no scores.
    """
    if not any(scores):
        return (), result
    if len(scores) <= 2 and (typed := _as_result(scores[0])):
        other = scores[1] if len(scores) == 2 else ""
        agrees = not other or (typed is Result.DRAW and _as_result(other) is Result.DRAW)
        if not agrees or result not in (None, typed):
            raise Unreadable(_("The two sides of this game disagree about its result."))
        return (), typed
    if not all(scores):
        raise Unreadable(_("Player %(seat)s has no score."), seat=list(scores).index("") + 1)
    return tuple([read_score(score) for score in scores]), result


def _as_result(text: str) -> Result | None:
    if text.isascii() and text.isdigit():
        return None
    text = "".join(text.translate(_DASHES).split())
    return next((result for pattern, result in _RESULTS if pattern.fullmatch(text)), None)

"""Scores and results as people type them, in a sheet or in a form."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tournaments.formats import limits
from tournaments.formats.problems import Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import Result

DASHES = str.maketrans("−–—‑", "----")
_HALF = r"(?:½|1[/⁄]2|0?[.,]50*|=)"
_RESULTS = [
    # A spreadsheet turns 1:0 and 0:1 into times of day.
    (re.compile(r"1([.,]0)?[-:]0([.,]0)?|0?1:00(:00)?"), Result.WIN),
    (re.compile(r"0([.,]0)?[-:]1([.,]0)?|0?0:01(:00)?"), Result.LOSS),
    (re.compile(r"0[-:]0"), Result.NEITHER),
    (re.compile(rf"{_HALF}([-:]{_HALF})?"), Result.DRAW),
    (re.compile(rf"{_HALF}[-:]0([.,]0)?"), Result.HALF_ZERO),
    (re.compile(rf"0([.,]0)?[-:]{_HALF}"), Result.ZERO_HALF),
]
_FORFEIT_SIGNS = [
    (re.compile(r"\+([-:/]?-)?|1f[-:]0f?"), Result.WIN),
    (re.compile(r"-[-:/]?\+|0f[-:]1f?"), Result.LOSS),
    (re.compile(r"-[-:/]-|0f[-:]0f"), Result.NEITHER),
]
_FORFEIT_NOTE = re.compile(r"(.+?)\(?(?:ff?|forfeit|def|w[./]?o|k|kont|kontumačne|неявка)\.?\)?")
_WORDS = {
    **dict.fromkeys(["1", "w", "win", "won", "výhra", "vinst", "победа"], Result.WIN),
    **dict.fromkeys(["0", "l", "loss", "lost", "prehra", "förlust", "поражение"], Result.LOSS),
    **dict.fromkeys(["d", "draw", "drawn", "tie", "tied", "remi", "remis"], Result.DRAW),
    **dict.fromkeys(["remíza", "remiza", "nerozhodne", "oavgjort", "lika", "ничья"], Result.DRAW),
}
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[^\W\d]{3}[-. ]+0[01]|0?[12][-. ]+[^\W\d]{3}")
_BOTH_SCORES = re.compile(r"(-?[0-9]{1,4}) ?[-:] ?(-?[0-9]{1,4})")
LEAST_TOP_SCORE = 50
"""Below this, `3-1` or `12:03` may as well be games won, a date or a time."""
_WHOLE = re.compile(r"([+-]?[0-9]{1,12}(?: [0-9]{3})?)([.,]0{1,2})?")


def is_draw(text: str) -> bool:
    return (_as_result(text) or _WORDS.get(text.casefold())) is Result.DRAW


def read_result(text: str) -> Result:
    """Read a result such as `1-0`, `1:0`, `½` or `0,5 - 0,5`."""
    if result := _as_result(text) or _WORDS.get(text.strip().casefold()):
        return result
    if _DATE.fullmatch(text):
        # Which result it was depends on the spreadsheet's language, so it cannot be recovered.
        raise Unreadable(
            _(
                "The spreadsheet has turned this result into the date “%(text)s”. "
                "Format the column as text and type the results again."
            ),
            text=text,
        )
    raise Unreadable(_("“%(text)s” is not a result. Write 1-0, 0-1 or 1/2-1/2."), text=text)


def as_forfeit(text: str) -> Result | None:
    """The result of a game that is marked as not played: `+/-`, `-:+`, `1-0 ff` and the like."""
    text = "".join(text.translate(DASHES).casefold().split())
    for pattern, result in _FORFEIT_SIGNS:
        if pattern.fullmatch(text):
            return result
    noted = _FORFEIT_NOTE.fullmatch(text)
    return _as_result(noted[1]) if noted else None


def forfeit_in_scores(scores: Sequence[str]) -> Result | None:
    """A forfeit that is written where the scores go: `+` and `-`, or `+/-` in the first place."""
    return as_forfeit(":".join(filter(None, scores))) if scores[0] and len(scores) == 2 else None


@lru_cache(maxsize=4096)
def both_scores(text: str) -> tuple[str, ...]:
    """The two scores in `412:377` or `412-377`. Any other text has none."""
    both = _BOTH_SCORES.fullmatch(text.translate(DASHES))
    return both.groups() if both and max(map(int, both.groups())) >= LEAST_TOP_SCORE else ()


@lru_cache(maxsize=4096)
def read_score(text: str) -> int:
    whole = _WHOLE.fullmatch(text.strip().translate(DASHES))
    if not whole:
        raise Unreadable(_("The score “%(text)s” is not a whole number."), text=text)
    if abs(score := int(whole[1].replace(" ", ""))) > limits.SCORE:
        raise Unreadable(
            _("The score %(text)s is past the limit of %(limit)s."), text=text, limit=limits.SCORE
        )
    return score


def read_outcome(
    scores: Sequence[str], result: Result | None = None
) -> tuple[tuple[int, ...], Result | None]:
    """A game's scores, one text per seat, and its result.

    Chess players write points where others write scores: `½` for both, or `1-0` in the first
    box, is a result and no scores. The first box can also hold both scores.
    """
    if not any(scores):
        return (), result
    if len(scores) <= 2 and (typed := _as_result(scores[0])):
        other = scores[1] if len(scores) == 2 else ""
        agrees = not other or (typed is Result.DRAW and _as_result(other) is Result.DRAW)
        if not agrees or result not in (None, typed):
            raise Unreadable(_("The two sides of this game disagree about its result."))
        return (), typed
    if len(scores) == 2 and not scores[1]:
        scores = both_scores(scores[0]) or scores
    if not all(scores):
        raise Unreadable(_("Player %(seat)s has no score."), seat=list(scores).index("") + 1)
    return tuple(map(read_score, scores)), result


@lru_cache(maxsize=4096)
def _as_result(text: str) -> Result | None:
    if text.isascii() and text.isdigit():
        return None
    text = "".join(text.translate(DASHES).split())
    return next((result for pattern, result in _RESULTS if pattern.fullmatch(text)), None)

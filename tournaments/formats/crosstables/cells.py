"""How each program writes a player's round in one cell."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tournaments.formats.crosstables.players import NOBODY, Side
from tournaments.formats.records import Result

SWISS_MANAGER, SWISS_PERFECT, US_CHESS = "Swiss-Manager", "Swiss Perfect", "US Chess"

HALF = r"(?:½|1/2|0?[.,]5|=)"

_SWISS_MANAGER = re.compile(rf"([0-9]{{1,6}}) ?([^\W\d_½]) ?([01+-]|{HALF}|)")
_UNPAIRED = re.compile(rf"-[ -]*([01+]|{HALF}|)|(0)")  # A spreadsheet makes 0 of -0.
_SWISS_PERFECT = re.compile(r"([0-9]{1,6}) ?: ?([WDL+=-]?)", re.IGNORECASE)
_US_CHESS = re.compile(r"-?([WDLXFBHU])[ -]*([0-9]{0,6})", re.IGNORECASE)

_WINS, _LOSSES = {"1", "+", "W", "X", "B"}, {"0", "-", "L", "F"}


class Grammar(NamedTuple):
    read: Callable[[int, str], Side | None]
    """A round's cell, or None if it is not written in this way."""
    example: str


def result_of(code: str) -> Result | None:
    """What a sign that a grammar has let through is worth."""
    if not code:
        return None
    return Result.WIN if code in _WINS else Result.LOSS if code in _LOSSES else Result.DRAW


def _swiss_manager(round: int, text: str) -> Side | None:
    """The colour is the letter as it stands, which depends on the language."""
    if cell := _SWISS_MANAGER.fullmatch(text):
        opponent, colour, code = cell.groups()
        forfeit = code in ("+", "-")
        return Side(round, int(opponent), result_of(code), forfeit=forfeit, colour=colour.lower())
    if cell := _UNPAIRED.fullmatch(text):
        return Side(round, NOBODY, None if cell[1] in (None, "0") else result_of(cell[1]))
    return None


def _swiss_perfect(round: int, text: str) -> Side | None:
    if cell := _SWISS_PERFECT.fullmatch(text):
        code = cell[2].upper()
        return Side(round, int(cell[1]), result_of(code), forfeit=code in ("+", "=", "-"))
    return Side(round) if text == ":" else None


def _us_chess(round: int, text: str) -> Side | None:
    if not (cell := _US_CHESS.fullmatch(text)):
        return None if text.strip("-") else Side(round)
    code, opponent = cell[1].upper(), int(cell[2] or NOBODY)
    if code in ("BHU" if opponent else "WDL"):
        return None
    return Side(round, opponent, None if code == "U" else result_of(code), forfeit=code in "XF")


GRAMMARS = {
    SWISS_MANAGER: Grammar(_swiss_manager, "12w1"),
    SWISS_PERFECT: Grammar(_swiss_perfect, "12:W"),
    US_CHESS: Grammar(_us_chess, "W 12"),
}


def is_game(style: str, text: str) -> bool:
    """Whether a cell has an opponent and a result, as no ordinary sheet's has."""
    side = GRAMMARS[style].read(1, text)
    return bool(side and side.result and (side.opponent or style == SWISS_PERFECT))

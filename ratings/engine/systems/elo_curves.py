"""What a lead expects under each of Elo's curves, and the change that follows, in whole numbers.

Ratings, leads and K are in hundredths. Points are in parts, of which a win has `WIN`.
"""

from decimal import Context
from functools import lru_cache

from ratings.engine.arithmetic import EXPECTANCY, divide, expectation
from tournaments.formats.records import POINT

TABLE = (*EXPECTANCY[:-1], 734)
FURTHEST = TABLE[-1] + 1
WIN = 10**30

Changes = list[list[int]]

_NOISE = 10**12
"""The digits of a change that the logistic curve's own rounding can reach."""
_DIGITS = Context(prec=40)
_LN_10 = _DIGITS.ln(10)


def from_table(lead: int, count: int = 1) -> int:
    """What a lead of `lead / count` expects of one game."""
    return expectation(divide(lead, 100 * count), TABLE) * (WIN // 100)


def logistic(lead: int, count: int = 1) -> int:
    """As `from_table`. The lead is split into whole points and the rest, since those recur."""
    whole, rest = divmod(abs(lead), 100 * count)
    weaker = WIN**3 // (WIN**2 + _odds(whole, 1) * _odds(rest, 100 * count))
    return WIN - weaker if lead > 0 else weaker


@lru_cache(maxsize=4096)
def _odds(lead: int, divisor: int) -> int:
    """10^(lead / divisor / 400). Unlike a float's power, `Decimal`'s is the same on any machine."""
    exponent = _DIGITS.divide(_DIGITS.multiply(_LN_10, lead), 400 * divisor)
    return int(_DIGITS.multiply(_DIGITS.exp(exponent), WIN))


CURVES = {"table": from_table, "logistic": logistic}


def rounded_change(k: int, twelfths: int, expected: int, decimals: int) -> int:
    """K × (points − expected). The noise goes first, so that an exact half is rounded as one."""
    grain: int = 10 ** (2 - decimals)
    exact = divide(k * (twelfths * WIN // POINT - expected), _NOISE)
    return divide(exact, WIN // _NOISE * grain) * grain


@lru_cache(maxsize=32)
def whole_changes(k: int) -> Changes:
    """What one game changes by the table, in whole points of rating.

    It is looked up by the twelfths scored, and then by the whole lead, which may be negative.
    """
    leads = [*range(FURTHEST + 1), *range(-FURTHEST, 0)]
    expected = [from_table(100 * lead) for lead in leads]
    rows = []
    for twelfths in range(POINT + 1):
        changes = {each: rounded_change(k, twelfths, each, 0) // 100 for each in set(expected)}
        rows.append([changes[each] for each in expected])
    return rows

"""Exact rounding, and the expectancy table."""

import datetime as dt
from bisect import bisect_left
from collections.abc import Sequence
from decimal import Decimal

# fmt: off
EXPECTANCY = (
      3,  10,  17,  25,  32,  39,  46,  53,  61,  68,
     76,  83,  91,  98, 106, 113, 121, 129, 137, 145,
    153, 162, 170, 179, 188, 197, 206, 215, 225, 235,
    245, 256, 267, 278, 290, 302, 315, 328, 344, 357,
    374, 391, 411, 432, 456, 484, 517, 559, 619, 735,
)
"""The largest differences at which the higher-rated player expects 0.50, 0.51 … 0.99."""
# fmt: on


def expectation(difference: int, table: Sequence[int] = EXPECTANCY) -> int:
    """The hundredths of a point that a player expects, from their lead over the opponent."""
    edge = bisect_left(table, abs(difference))
    return 50 + edge if difference > 0 else 50 - edge


def divide(dividend: int, divisor: int) -> int:
    """The quotient as a whole number, with halves away from zero. The divisor is positive."""
    if dividend < 0:
        return -((divisor - 2 * dividend) // (2 * divisor))
    return (divisor + 2 * dividend) // (2 * divisor)


def figure(dividend: int, divisor: int) -> Decimal:
    """The quotient as a working shows it: to four decimals."""
    return Decimal(divide(dividend * 10_000, divisor)).scaleb(-4)


def change_between(before: float | None, after: float | None) -> float | None:
    """The difference of two ratings, or None where the player is unrated on either side."""
    return None if before is None or after is None else after - before


def month_number(day: dt.date) -> int:
    return day.year * 12 + day.month - 1

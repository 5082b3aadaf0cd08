import datetime as dt
from decimal import Decimal
from fractions import Fraction

import pytest

from ratings.engine.systems.counted import CountedState
from ratings.engine.systems.screlo import UNIT, spend
from tests.ratings.engine.histories import beats, draws, rate, working

PLAYERS = {"A": (1780, 21), "B": (1850, 121), "C": (1990, 60)}
GAMES = [
    beats("A", "B"), beats("C", "D"), beats("A", "C"), draws("B", "D"),
    beats("A", "D"), beats("C", "B"), beats("A", "C"), beats("B", "D"),
]  # fmt: skip


def field(own, opponents, wins):
    """X against veterans of the given ratings, beating the first `wins` of them."""
    players = {"X": own} | {number: (rating, 200) for number, rating in enumerate(opponents)}
    games = [beats("X", n) if n < wins else beats(n, "X") for n in range(len(opponents))]
    return players, games


def test_1850_expects_065_against_1740():
    shown = working("screlo", {"A": (1850, 99), "B": (1740, 99)}, [beats("A", "B")])
    assert (shown["A"].expected, shown["B"].expected) == (Decimal("0.65"), Decimal("0.35"))


def test_published_veteran_gains_624():
    # Six even games and leads of 110, 30 and -55 expect 3 + 0.65 + 0.54 + 0.42 = 4.61.
    players, games = field((1850, 121), [1850] * 6 + [1740, 1820, 1905], wins=5)
    assert working("screlo", players, games)["X"].expected == Decimal("4.61")
    assert rate("screlo", players, games)["X"] == 1856.24


def test_published_novice_loses_246():
    players, games = field((1740, 49), [1740] * 6 + [1480], wins=3)
    assert working("screlo", players, games)["X"].expected == Decimal("3.82")
    assert rate("screlo", players, games)["X"] == 1715.4


def test_published_novice_accelerates_to_1759():
    players, games = field((1650, 21), [1650] * 6 + [1580], wins=6)
    shown = working("screlo", players, games)["X"]
    assert (shown.expected, shown.base, shown.acceleration) == (Decimal("3.6"), 72, 37)
    assert rate("screlo", players, games)["X"] == 1759


def test_published_acceleration_of_15_feeds_back_075():
    # 30 × (3 − 2) = 30, which exceeds 5 × 3 by 15.
    players, games = field((1650, 21), [1650, 1465, 1465], wins=3)
    shown = working("screlo", players | {1: (1456, 200), 2: (1456, 200)}, games)
    assert shown["X"].acceleration == 15
    assert shown[0].feedback == Decimal("0.75")


@pytest.mark.parametrize(
    ("rating", "games", "surplus", "base"),
    [
        (1790, 100, 2, 34),
        (1810, 100, -2, Fraction(-75, 2)),
        (1800, 100, -1, -20),
        (2005, 100, -1, -13),
        (1790, 10, 10, 236 + Fraction(2, 3)),
        (1700, 50, 1, 30),
        (1700, 51, 1, 20),
        (2010, 100, -14, -10 - 200 - 10),
    ],
)
def test_surplus_is_spent_at_each_k_in_turn(rating, games, surplus, base):
    legs = spend(CountedState(rating * 100, games), surplus * 100)
    assert Fraction(sum(spent * k for spent, k, _ in legs), UNIT) == base


def test_whole_tournament():
    assert rate("screlo", PLAYERS, GAMES) == {"A": 1883.2, "B": 1835.6, "C": 1973.84, "D": 1595.18}


def test_expectations_are_clamped_in_1999_to_2005():
    ratings = rate("screlo", PLAYERS, GAMES, day=dt.date(2005, 12, 31))
    assert (ratings["C"], ratings["D"]) == (1974, 1594.88)
    assert rate("screlo", PLAYERS, GAMES, day=dt.date(1998, 12, 31))["C"] == 1973.84


def test_feedback_can_be_paid_per_game():
    # A's acceleration is 41.6 and C met A twice, so C gets another 2.08.
    assert rate("screlo", PLAYERS, GAMES, feedback="game")["C"] == 1975.92


def test_changes_can_be_whole_numbers():
    assert rate("screlo", PLAYERS, GAMES, decimals=0) == {
        "A": 1883, "B": 1836, "C": 1974, "D": 1595,
    }  # fmt: skip


def test_working_shows_the_split_at_a_boundary():
    # A scores 4 against 0.40 + 0.23 + 0.74 + 0.23, and needs ⅔ of the 2.4 to reach 1800.
    shown = working("screlo", PLAYERS, GAMES)["A"]
    assert [(leg.k, leg.change, leg.boundary) for leg in shown.legs] == [
        (30, 20, 1800),
        (24, Decimal("41.6"), None),
    ]
    assert (shown.acceleration, shown.change) == (Decimal("41.6"), Decimal("103.2"))

import datetime as dt
from dataclasses import replace
from decimal import Decimal
from math import sqrt

import pytest

from ratings.engine.history import SetRating
from ratings.engine.replay import replay
from ratings.engine.systems.glicko2 import Estimate, Glicko2
from tests.ratings.engine.histories import beats, draws, history, section

JANUARY = dt.date(2020, 1, 5)


def states(played):
    return {row.player: row.state for row in replay(played)}


def test_published_example_also_when_its_games_are_in_two_tournaments_of_a_month():
    players = {"X": (1500, 200), "A": (1400, 30), "B": (1550, 100), "C": (1700, 300)}
    given = [
        SetRating(player, dt.date(2019, 1, 1), Decimal(rating), 0, deviation)
        for player, (rating, deviation) in players.items()
    ]
    sections = [
        section([beats("X", "A")], JANUARY),
        section([beats("B", "X"), beats("C", "X")], JANUARY.replace(day=31), 2),
    ]
    state = states(replace(history("glicko2", {}, sections), set_ratings=given))["X"]
    assert state[:2] == pytest.approx((1464.0507, 151.5165), abs=5e-5)
    assert state.volatility == pytest.approx(0.0599960, abs=5e-8)


def test_deviation_grows_with_each_idle_month_up_to_350():
    state = Estimate(1500, 100, 0.06, 9, month=2020 * 12 + 1)
    aged = [
        Glicko2().age(state, dt.date(year, month, 9)).deviation
        for year, month in [(2020, 2), (2020, 5), (2200, 1)]
    ]
    assert aged == pytest.approx([100, sqrt(100**2 + 3 * (0.06 * 173.7178) ** 2), 350])


def test_idle_months_run_from_the_first_game_and_not_from_a_set_rating():
    played = history("glicko2", {"A": (1500, 0)}, [section([draws("A", "B")])], start_deviation=100)
    assert states(played)["A"] == states(played)["B"]


def test_idle_months_between_games_make_the_next_one_count_for_more():
    def gain(day):
        return states(
            history(
                "glicko2",
                {},
                [section([draws("A", "B")] * 30, JANUARY), section([beats("A", "B")], day, 2)],
            )
        )["A"].rating

    assert 1500 < gain(dt.date(2020, 2, 1)) < gain(dt.date(2020, 3, 1))


def test_upset_across_an_absurd_gap_still_gives_a_number():
    played = history("glicko2", {"A": (99_999, 0), "B": (1, 0)}, [section([beats("B", "A")])])
    assert 1 < states(played)["B"].rating < states(played)["A"].rating < 99_999


def test_opponent_is_rated_against_the_rating_from_before_one_was_set():
    played = history("glicko2", {}, [section([beats("A", "B")], JANUARY)])
    given = [SetRating("B", JANUARY.replace(day=15), Decimal(2500))]
    after = states(replace(played, set_ratings=given))
    assert (after["A"].rating, after["B"].rating) == (pytest.approx(1662.31, abs=0.01), 2500)
    assert after["B"].deviation == after["A"].deviation

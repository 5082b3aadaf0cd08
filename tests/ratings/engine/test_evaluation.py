import datetime as dt
import random
from dataclasses import replace
from math import log

import pytest

from ratings.engine.evaluation import evaluate, forecasts
from ratings.engine.history import RatedGame
from ratings.engine.systems import SYSTEMS
from tests.ratings.engine.histories import beats, draws, history, section
from tournaments.formats.records import share_point

PLAYERS = {name: (1500 + 100 * n, 99) for n, name in enumerate("ABCDE")}


def scored(players, scores):
    return RatedGame(tuple(players), share_point(scores, None), scores)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("seed", range(3))
def test_no_prediction_uses_its_own_game_or_a_later_one(system, seed):
    dice = random.Random(seed)
    games = [scored(dice.sample("ABCDE", 2), tuple(dice.sample(range(500), 2))) for _ in range(24)]

    def foretold(games):
        sections = [
            section(games[n : n + 4], dt.date(2020, 1, 1) + dt.timedelta(days=4 * n), n, n % 8 == 0)
            for n in range(0, len(games), 4)
        ]
        return [
            [due for due, _ in seats]
            for _, seats in forecasts(history(system, PLAYERS, sections))[0]
        ]

    original = foretold(games)
    for index in range(len(games)):
        reversed_from_here = [scored(game.players, game.scores[::-1]) for game in games[index:]]
        changed = foretold(games[:index] + reversed_from_here)
        assert changed[: index + 1] == original[: index + 1]
        assert index > 0 or changed != original


def test_measures():
    # SCRELO rates them at once. The leads of 100, 400 and 900 expect 0.64, 0.92 and 1.00.
    games = [beats("B", "A"), draws("E", "A"), beats("A", "F")]
    result = evaluate(history("screlo", PLAYERS | {"F": (2400, 99)}, [section(games)]))
    assert (result.games, result.winners) == (3, 0.5)
    assert result.brier == pytest.approx((0.36**2 + 0.42**2 + 1) / 3)
    assert result.log_loss == pytest.approx(-(log(0.64) + log(0.92 * 0.08) / 2 + log(0.005)) / 3)
    assert result.calibration == [(0.64, 1, 1), (pytest.approx(0.92), 0.5, 1), (1, 0, 1)]


def test_game_by_game_system_predicts_from_the_game_before():
    [(_, first), (_, second)], _ = forecasts(
        history("elo", {}, [section([beats("A", "B")] * 2, is_match=True)])
    )
    assert (first[0][0], second[0][0]) == (0.5, 0.54)


def test_betapet_gets_only_the_measures_that_apply():
    result = evaluate(history("betapet", {}, [section([scored("AB", (400, 300))])]))
    assert (result.brier, result.log_loss, result.calibration) == (None, None, [])
    assert (result.share_error, result.winners) == (pytest.approx(0.14), 0.5)
    assert (result.drift, result.top) == ([(2020, 1000)], [("A", 1042), ("B", 958)])


def test_system_that_cannot_rate_a_history_says_why():
    plain = history("betapet", {}, [section([beats("A", "B")])])
    assert "needs every game's scores" in evaluate(plain).obstacle
    assert "until some ratings are set" in evaluate(replace(plain, system="fide")).obstacle
    assert (
        "two players"
        in evaluate(history("elo", {}, [section([scored("ABC", (3, 2, 1))])])).obstacle
    )

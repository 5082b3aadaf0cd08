"""Elo with other numbers than its defaults."""

import datetime as dt
import json
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal, localcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratings.engine.evaluation import forecasts
from ratings.engine.history import RatedGame, Rules
from ratings.engine.replay import replay
from tests.ratings.engine.histories import (
    FIELD,
    ROUND_ROBIN,
    beats,
    draws,
    final,
    history,
    rate,
    section,
    working,
)

CLUB = {"k": 32, "novice_games": 0, "curve": "logistic", "decimals": 2}
DAYS = [dt.date(2020, month, 1) for month in (1, 2, 3)]
TABLE = """
3 10 17 25 32 39 46 53 61 68 76 83 91 98 106 113 121 129 137 145 153 162 170 179 188 197 206 215
225 235 245 256 267 278 290 302 315 328 344 357 374 391 411 432 456 484 517 559 619 734
"""


def one_game(a, b, game=None, **settings):
    players = {"A": (a, 30), "B": (b, 30)}
    after = rate("elo", players, [game or beats("A", "B")], is_match=True, **settings)
    return after["A"], after["B"]


def under_rules(players, *versions):
    """Each row of A beating B on each of `DAYS`, with these rules in turn."""
    matches = [section([beats("A", "B")], day, is_match=True) for day in DAYS[: len(versions)]]
    rules = [Rules(*each) for each in zip(DAYS, versions, strict=False)]
    return list(replay(replace(history("elo", players, matches), rules=rules)))[2:]


def test_club_elo():
    assert one_game(1600, 1500, **CLUB) == (1611.52, 1488.48)


def test_k_alone_leaves_novices_and_masters_as_they_were():
    assert one_game(1500, 1500, k=32) == (1516, 1484)
    assert one_game(2400, 2400, k=32) == (2405, 2395)
    assert one_game(2400, 2400, k=32, master_rating=None) == (2416, 2384)
    assert rate("elo", {}, [beats("A", "B")], k=32) == {"A": 1563, "B": 1537}


def test_tournament_against_each_opponent_is_rounded_once():
    # They expect 2.15, 1.63, 1.37 and 0.85.
    after = rate("elo", FIELD, ROUND_ROBIN, tournaments="opponents")
    assert after == {"A": 1698, "B": 1613, "C": 1544, "D": 1445}


@pytest.mark.parametrize(("lead", "k", "change"), [(400, 11, 5), (800, 101, 50), (1200, 1001, 500)])
def test_exact_half_on_the_logistic_curve_rounds_away_from_zero(lead, k, change):
    """The weaker player expects 1/k, so a draw gains k/2 − 1."""
    after = one_game(1000, 1000 + lead, draws("A", "B"), curve="logistic", k=k)
    assert after == (1000 + change, 1000 + lead - change)


def test_rules_with_and_without_decimals_follow_each_other():
    rows = under_rules({"A": (1500, 30), "B": (1500, 30)}, {}, {"decimals": 2}, {})
    # 15 × 0.50, then 15 × 0.48 at a lead of 16, and 15 × 0.46 at one of 30.
    assert [json.dumps(row.state) for row in rows] == [
        "[1508, 31]", "[1492, 31]", "[1515.2, 32]", "[1484.8, 32]", "[1522.2, 33]", "[1477.8, 33]",
    ]  # fmt: skip


def test_floor_stops_a_loss_and_leaves_the_winner_alone():
    assert one_game(1503, 1503, floor=1500) == (1511, 1500)


def test_new_floor_neither_lifts_nor_lowers_those_under_it():
    rows = under_rules({"A": (1200, 30), "B": (1200, 30)}, {}, {"floor": 1400})
    assert [row.after for row in rows] == [1208, 1192, 1215, 1192]


@pytest.mark.parametrize(("curve", "chance"), [("table", 0.92), ("logistic", 10 / 11)])
def test_forecast_follows_the_curve(curve, chance):
    players = {"A": (1900.25, 30), "B": (1500.25, 30)}
    [(_game, seats)], _rows = forecasts(
        history("elo", players, [section([beats("A", "B")])], curve=curve, decimals=2)
    )
    assert seats == [(pytest.approx(chance), 1), (pytest.approx(1 - chance), 0)]


def by_the_rules(players, games, is_match, rules):
    """The ratings, worked out apart from the engine: in decimals, straight from the manual."""
    ratings = {name: Decimal(rating) for name, (rating, _games) in players.items()}
    counts = {name: count for name, (_rating, count) in players.items()}

    def expected(lead):
        if rules["curve"] == "logistic":
            return 1 / (1 + 10 ** (-lead / 400))
        whole = abs(lead).quantize(1, ROUND_HALF_UP)
        edge = sum(whole > int(cell) for cell in TABLE.split())
        return Decimal(50 + edge if lead > 0 else 50 - edge) / 100

    in_turn = is_match or rules["tournaments"] == "games"
    for step in [[game] for game in games] if in_turn else [games]:
        before = {name: ratings[name] for game in step for name in game.players}
        mean = sum(before.values()) / len(before)
        for name, own in before.items():
            k = rules["novice_k" if counts[name] < rules["novice_games"] else "k"]
            if own >= (rules["master_rating"] or 10**6):
                k = rules["master_k"]
            surplus = 0
            for game in (each for each in step if name in each.players):
                seat = game.players.index(name)
                other = before[game.players[1 - seat]]
                against = mean if rules["tournaments"] == "mean" and not in_turn else other
                surplus += Decimal(game.points[seat]) / 12 - expected(own - against)
                counts[name] += 1
            exact = round(Decimal(str(k)) * surplus, 40)
            ratings[name] += exact.quantize(Decimal(10) ** -rules["decimals"], ROUND_HALF_UP)
            if rules["floor"]:
                ratings[name] = max(ratings[name], min(own, rules["floor"]))
    return {name: float(rating) for name, rating in ratings.items()}


KS = st.integers(1, 60) | st.integers(1, 6000).map(lambda hundredths: hundredths / 100)
RULES = st.fixed_dictionaries(
    {
        **dict.fromkeys(["k", "novice_k", "master_k"], KS),
        "novice_games": st.integers(0, 8),
        "master_rating": st.none() | st.integers(1400, 1600),
        "curve": st.sampled_from(["table", "logistic"]),
        "decimals": st.integers(0, 2),
        "floor": st.none() | st.integers(1400, 1550),
        "tournaments": st.sampled_from(["mean", "games", "opponents"]),
    }
)
RATINGS = st.integers(1390, 1610) | st.integers(500, 2900) | st.decimals(1390, 1610, places=2)
GAMES = st.builds(
    RatedGame,
    st.permutations("ABCD").map(lambda names: tuple(names[:2])),
    st.sampled_from([(12, 0), (6, 6), (0, 12)]),
)


@pytest.mark.parametrize("fixed", [{}, {"curve": "table", "decimals": 0, "floor": None}])
@given(
    players=st.fixed_dictionaries(dict.fromkeys("ABCD", st.tuples(RATINGS, st.integers(0, 8)))),
    games=st.lists(GAMES, min_size=1, max_size=12),
    is_match=st.booleans(),
    rules=RULES,
)
def test_any_settings_give_what_the_rules_say_and_so_does_the_working(
    fixed, players, games, is_match, rules
):
    rules |= fixed
    with localcontext(prec=60):
        expected = by_the_rules(players, games, is_match, rules)
    played = history("elo", players, [section(games, is_match=is_match)], **rules)
    assert final(played) == expected
    for name, shown in working("elo", players, games, is_match=is_match, **rules).items():
        assert float(players[name][0] + shown.change) == expected[name]
        for line in shown.lines:
            assert abs(line.k * (line.points - line.expected) - line.exact) < Decimal("0.0001")

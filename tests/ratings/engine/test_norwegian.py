import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest

from ratings.engine.history import History, RatedGame, Rules, SetRating, Start
from ratings.engine.protocol import BadSettings
from ratings.engine.replay import explain, replay
from ratings.engine.systems.norwegian import Norwegian, Strength, damping_factor
from tests.ratings.engine.histories import DAY, section
from tournaments.formats.records import share_point


def game(one, own, other, against):
    return RatedGame((one, other), share_point((own, against), None), (own, against))


def history(players, *sections, **settings):
    """`players` maps each to a rating, a deviation and a game count. No deviation grows."""
    given = [
        SetRating(player, dt.date(2020, 1, 1), Decimal(rating), games, deviation)
        for player, (rating, deviation, games) in players.items()
    ]
    return History("norwegian", [Rules(dt.date.min, {"growth": 0} | settings)], given, sections)


def ends(*args, **settings):
    return {row.player: row.state[:3] for row in replay(history(*args, **settings))}


def test_example_of_the_rules():
    players = {"A": (1600, 100, 50), "B": (1500, 150, 0), "C": (1750, 80, 0)}
    played = section([game("A", 460, "B", 400), game("A", 380, "C", 400)])
    assert ends(players, played)["A"] == (1610, 95.68, 52)


@pytest.mark.parametrize(
    ("rating", "games", "factor"),
    [
        (2100, 199, 1),
        (1800, 200, 1 - 200 / 1800),
        (1801, 200, 0.75),
        (2000, 200, 0.75),
        (2001, 200, 0.5),
        (1801, 540, 0.7),
        (1500, 1000, 1 - 1000 / 1800),
        (1500, 1001, 0.5),
    ],
)
def test_experience_holds_back_a_change(rating, games, factor):
    assert damping_factor(rating, games) == pytest.approx(factor)


@pytest.mark.parametrize(("unplayed", "rating"), [(0, 2145), (1, 2123)])
def test_a_bye_in_the_section_counts_towards_the_200_games(unplayed, rating):
    # The game weighs 1/11 and its performance is 2600, so it pulls by 45.45, or by half of that.
    players = {"A": (2100, 150, 198), "B": (2100, 150, 0)}
    played = replace(section([game("A", 400, "B", 300)]), unplayed=[("A", unplayed), ("B", 0)])
    assert ends(players, played)["A"] == (rating, 143.02, 199 + unplayed)


@pytest.mark.parametrize("scores", [(50, 0), (0, 350), (0, 0)])
def test_game_with_a_score_of_zero_is_counted_and_not_rated(scores):
    players = {"A": (1600, 100, 5), "B": (1500, 90, 7)}
    played = section([game("A", scores[0], "B", scores[1])])
    assert ends(players, played) == {"A": (1600, 100, 6), "B": (1500, 90, 8)}


def test_section_of_nothing_but_a_forfeit_is_an_event():
    forfeit = replace(section([]), unplayed=[("A", 1), ("N", 1)])
    assert ends({"A": (1600, 100, 5)}, forfeit) == {"A": (1600, 100, 6), "N": (1500, 150, 1)}


@pytest.mark.parametrize(("days", "deviation"), [(0, 60), (64, 100), (189, 150), (900, 150)])
def test_deviation_grows_by_the_day(days, deviation):
    players = {"A": (1600, 60, 5)}
    bye = replace(section([], dt.date(2020, 1, 1) + dt.timedelta(days)), unplayed=[("A", 1)])
    earlier = {row.player: row for row in replay(history(players))}
    [row] = replay(history({}, bye, growth=10), earlier)
    assert row.state.deviation == deviation


def test_aged_state_still_shows_the_stored_deviation():
    system = Norwegian()
    aged = system.age(Strength(1600, 60, 5, DAY.toordinal()), DAY + dt.timedelta(64))
    assert (system.deviation(aged), system.grown(aged)) == (60, 100)


def test_newcomer_goes_first_and_the_others_meet_their_new_rating():
    # Each pass closes 1/11 of the gap to the performance of 1800, until under half a point is left.
    played = section([game("N", 440, "A", 400)])
    after = ends({"A": (1600, 150, 5)}, played)
    assert after["N"] == (1795, 150, 1)
    assert after["A"] == (1600, 143.02, 6)  # Against 1795, the performance is 1595.


def test_newcomers_among_themselves_are_rated_from_the_mean_over_all_players():
    # The mean is 1800 / 3. N: 600 + (M + 500 − 600) / 11, and M: 600 + (N − 500 − 600) / 11.
    played = replace(section([game("N", 400, "M", 300)]), unplayed=[("A", 1)])
    after = ends({"A": (1800, 100, 5)}, played)
    assert (after["N"][0], after["M"][0]) == (642, 558)


def test_first_event_of_all_is_rated_from_the_start_rating():
    after = ends({}, section([game("N", 400, "M", 300)]))
    assert after == {"N": (1542, 150, 1), "M": (1458, 150, 1)}


def test_no_rating_falls_below_the_floor():
    players = {"A": (310, 150, 5), "B": (310, 150, 5)}
    assert ends(players, section([game("A", 100, "B", 500)]))["A"][0] == 300


def test_starting_rating_is_no_newcomers_and_one_under_the_floor_is_none():
    starts = [Start("A", Decimal(1600)), Start("N", Decimal(299))]
    after = ends({}, replace(section([game("N", 440, "A", 400)]), starts=starts))
    assert after == {"N": (1795, 150, 1), "A": (1600, 143.02, 1)}


def test_set_rating_without_a_deviation_keeps_the_players_own():
    given = history({"A": (1600, 60, 5)})
    later = [SetRating("A", DAY, Decimal(1700)), SetRating("B", DAY, Decimal(1700))]
    rows = replay(replace(given, set_ratings=[*given.set_ratings, *later]))
    assert {row.player: row.state[:3] for row in rows} == {"A": (1700, 60, 5), "B": (1700, 150, 0)}


def test_forecast():
    # 450² + 150² + 150² is 497.49², so a lead of 497 is very nearly one standard deviation.
    states = [Strength(1997, 150, 0, None), Strength(1500, 150, 0, None)]
    (chance, got), _other = Norwegian().forecast(states, game("A", 400, "B", 300))
    assert (chance, got) == (pytest.approx(0.8411, abs=1e-4), 1)
    assert Norwegian().forecast(states, game("A", 50, "B", 0)) == []


def test_working_adds_up_for_a_veteran_and_a_newcomer():
    players = {"A": (1900, 70, 400), "B": (1500, 150, 0)}
    played = section([game("A", 500, "B", 300), game("A", 420, "N", 400), game("N", 1, "B", 90)])
    earlier = {row.player: row for row in replay(history(players))}
    for row, shown in explain(history({}, played), earlier).values():
        assert abs(shown.rest) <= 0.52
        assert shown.rating + shown.pull + shown.damping + shown.rest == pytest.approx(row.after)


def test_start_under_the_floor_is_refused():
    with pytest.raises(BadSettings):
        Norwegian(start=200)


def test_deviation_is_never_rounded_to_nothing():
    players = {"A": (1500, 1, 0), "B": (1500, 1, 0)}
    sections = [section([game("A", 400, "B", 400)] * 9, id=id) for id in range(9)]
    assert ends(players, *sections, beta=0.01, tau=0.01)["A"] == (1500, 0.01, 81)

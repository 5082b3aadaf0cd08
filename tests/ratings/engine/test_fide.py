import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest

from ratings.engine.history import RatedSection, SetRating
from ratings.engine.replay import replay
from tests.ratings.engine.histories import beats, draws, final, history, rate, section, working

OCTOBER, NOVEMBER = dt.date(2025, 10, 25), dt.date(2025, 11, 20)
FIELD = dict.fromkeys(range(40), (2000, 100))


def against_field(player, wins, losses, start=0):
    opponents = range(start, start + wins + losses)
    return [beats(player, n) if n - start < wins else beats(n, player) for n in opponents]


def months(*games_by_day):
    return [section(games, day, id) for id, (day, games) in enumerate(games_by_day)]


def test_published_us_championship_of_2025():
    table = [
        (2789, 8, "8.3"), (2756, 7.5, "8.4"), (2738, 5.5, "-8.8"), (2722, 6.5, "3.9"),
        (2710, 5, "-9.2"), (2698, 6, "2.8"), (2664, 4.5, "-6.6"), (2661, 5, "-1.3"),
        (2654, 4.5, "-5.1"), (2652, 4, "-9.8"), (2590, 5.5, "15.3"), (2577, 4, "2.1"),
    ]  # fmt: skip
    # Only the totals are published. These wins, with every other game drawn, give them.
    wins = [(0, 11), (0, 9), (0, 8), (0, 6), (0, 4), (1, 11), (1, 9), (1, 8), (1, 6)]
    wins += [(3, 11), (3, 9), (5, 7)]
    games = [
        beats(a, b) if (a, b) in wins else draws(a, b) for a in range(12) for b in range(a + 1, 12)
    ]
    shown = working("fide", {n: (row[0], 500) for n, row in enumerate(table)}, games, OCTOBER)
    for n, (_rating, points, change) in enumerate(table):
        assert (sum(line.points for line in shown[n].lines), shown[n].exact) == (
            points,
            Decimal(change),
        )


def test_published_2813_uses_the_real_differences_from_october_2025():
    players = {"X": (2813, 900)} | {r: (r, 100) for r in (1787, 2025, 2310, 2400, 2505)}
    games = [*(beats("X", r) for r in (1787, 2025, 2310, 2400)), draws("X", 2505)]
    shown = working("fide", players, games, NOVEMBER)
    assert (shown["X"].exact, rate("fide", players, games, NOVEMBER)["X"]) == (
        Decimal("-2.5"),
        2810,
    )
    assert shown[1787].lines[0].difference == -400
    # Earlier, four wins at 0.92 and a draw at 0.86 cost only 0.4.
    assert rate("fide", players, games, dt.date(2025, 9, 30))["X"] == 2813


def test_published_first_rating_is_1922():
    players = {r: (r, 100) for r in (1902, 1877, 1884, 1832, 2012)}
    games = [
        draws("X", 1902),
        draws("X", 1877),
        beats("X", 1884),
        beats("X", 1832),
        beats(2012, "X"),
    ]
    assert rate("fide", players, games) == {"X": 1922} | {r: r for r in players}


@pytest.mark.parametrize(
    ("rating", "games", "junior", "k"),
    [
        (2400, 0, True, 10),
        (2299, 99, True, 40),
        (2300, 99, True, 20),
        (2000, 29, False, 40),
        (2000, 30, False, 20),
    ],
)
def test_k(rating, games, junior, k):
    played = replace(section([beats("X", "Y")]), juniors=frozenset("X" * junior))
    players = {"X": (rating, games), "Y": (rating, 99)}
    assert final(history("fide", players, [played]))["X"] == rating + k / 2


def test_k_stays_10_after_a_list_has_shown_2400():
    sections = months(
        (dt.date(2020, 1, 5), [beats("Y", "X")]),
        (dt.date(2026, 1, 5), [beats("Z", "X")]),
        (dt.date(2030, 1, 5), [beats("W", "X")]),
    )
    players = {"X": (2400, 99), "Y": (2400, 99), "Z": (2395, 99), "W": (2390, 99)}
    assert final(history("fide", players, sections))["X"] == 2385


def test_k_times_games_is_at_most_700():
    # 700 / 18 rounds down to 38, for a surplus of 1.
    assert rate("fide", FIELD | {"X": (2000, 0)}, against_field("X", 10, 8))["X"] == 2038


def test_month_is_summed_and_rounded_once_from_the_same_list():
    # Twice 20 × (½ − 0.52) is −0.8, though each alone would round to nothing.
    sections = months(
        (dt.date(2020, 1, 5), [draws("X", 0)]), (dt.date(2020, 1, 25), [draws("X", 1)])
    )
    assert final(history("fide", FIELD | {"X": (2015, 99)}, sections))["X"] == 2014


def test_tournament_uses_the_ratings_in_force_on_its_first_day():
    january = section(against_field("X", 10, 0), dt.date(2020, 1, 20))
    last = dt.date(2020, 2, 2)
    long = RatedSection(2, last, dt.date(2020, 1, 30), last, [beats("X", 20)])
    ratings = final(history("fide", FIELD | {"X": (2000, 99)}, [january, long]))
    assert (ratings["X"], ratings[20]) == (2110, 1990)


def test_first_rating_got_during_a_tournament_counts_for_oneself_and_not_for_opponents():
    january = section([draws("X", n) for n in range(5)], dt.date(2020, 1, 20))
    last = dt.date(2020, 2, 2)
    long = RatedSection(2, last, dt.date(2020, 1, 30), last, [beats("X", 20)])
    ratings = final(history("fide", FIELD, [january, long]))
    # (5 × 2000 + 3600) / 7 is 1943, which expects 0.42 against 2000, at K 40.
    assert (ratings["X"], ratings[20]) == (1943 + 23, 2000)


def test_first_rating_collects_games_over_26_months():
    def rating(second_day):
        first = (dt.date(2020, 1, 5), [draws("X", n) for n in range(3)])
        return final(
            history("fide", FIELD, months(first, (second_day, [draws("X", 3), draws("X", 4)])))
        )["X"]

    assert (rating(dt.date(2022, 2, 28)), rating(dt.date(2022, 3, 1))) == (1943, None)


def test_first_tournament_without_points_is_dropped():
    sections = months(
        (dt.date(2020, 1, 5), against_field("X", 0, 6)),
        (dt.date(2020, 3, 5), [draws("X", n) for n in range(5)]),
    )
    *_, last = (row for row in replay(history("fide", FIELD, sections)) if row.player == "X")
    assert (last.before, last.after, last.state.games) == (None, 1943, 5)


def test_first_rating_lies_between_1400_and_2200():
    assert rate("fide", FIELD, against_field("X", 9, 0))["X"] == 2200
    weak = dict.fromkeys(range(9), (1400, 99))
    assert rate("fide", weak, against_field("X", 1, 8))["X"] is None


def test_match_with_an_unrated_player_is_not_rated():
    assert rate("fide", FIELD, [draws("X", 0)] * 6, is_match=True)["X"] is None


def test_below_1400_is_unrated_and_keeps_the_game_count():
    played = history(
        "fide", {"X": (1405, 40), "Y": (1405, 40), "Z": (1399, 40)}, [section([beats("Y", "X")])]
    )
    rows = {row.player: (row.after, row.state.games) for row in replay(played)}
    assert rows == {"X": (None, 41), "Y": (1415, 41), "Z": (None, 40)}


def test_rating_set_in_mid_month_replaces_the_games_before_it_and_not_those_after():
    sections = months(
        (dt.date(2020, 1, 5), [beats("X", 0)]), (dt.date(2020, 1, 25), [beats("X", 1)])
    )
    played = history("fide", FIELD | {"X": (2000, 99)}, sections)
    given = SetRating("X", dt.date(2020, 1, 15), Decimal(2000), 50)
    rows = {
        row.player: row for row in replay(replace(played, set_ratings=[*played.set_ratings, given]))
    }
    assert (rows["X"].after, rows["X"].state.games, rows[0].after) == (2010, 51, 1990)

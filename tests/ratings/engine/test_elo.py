import pytest

from tests.ratings.engine.histories import FIELD, ROUND_ROBIN, beats, draws, rate, working

MATCH = [beats("A", "B"), draws("A", "B"), beats("B", "A")]


def test_round_robin_is_rated_against_the_mean():
    assert rate("elo", FIELD, ROUND_ROBIN) == {"A": 1700, "B": 1614, "C": 1544, "D": 1443}
    assert working("elo", FIELD, ROUND_ROBIN)["A"].lines[0].against == 1575


def test_match_takes_k_and_ratings_from_each_moment():
    players = {"A": (1550, 19), "B": (1700, 80)}
    assert rate("elo", players, MATCH, is_match=True) == {"A": 1565, "B": 1692}
    assert [line.k for line in working("elo", players, MATCH, is_match=True)["A"].lines] == [
        25, 15, 15,
    ]  # fmt: skip


def test_half_a_point_of_change_rounds_away_from_zero():
    players = {"A": (1550, 30), "B": (1550, 30)}
    assert rate("elo", players, [beats("A", "B")], is_match=True) == {"A": 1558, "B": 1542}


def test_tournaments_can_be_rated_like_matches():
    players = {"A": (1550, 19), "B": (1700, 80)}
    assert rate("elo", players, MATCH, tournaments="games") == {"A": 1565, "B": 1692}


def test_k_is_10_from_2400_even_for_a_novice():
    players = {"A": (2400, 0), "B": (2399, 0)}
    assert rate("elo", players, [beats("A", "B")], is_match=True) == {"A": 2405, "B": 2386}


@pytest.mark.parametrize(("lead", "expected"), [(734, "0.99"), (735, "1.00")])
def test_099_ends_at_734(lead, expected):
    players = {"A": (1000 + lead, 30), "B": (1000, 30)}
    [line] = working("elo", players, [beats("A", "B")], is_match=True)["A"].lines
    assert f"{line.expected:.2f}" == expected


def test_newcomers_start_at_1550_with_k_25():
    assert rate("elo", {}, [beats("A", "B")]) == {"A": 1563, "B": 1537}


@pytest.mark.parametrize("is_match", [True, False])
@pytest.mark.parametrize(
    ("rating", "games", "change"),
    # Half a point is 12.5 at K 25, 7.5 at K 15 and 5 at K 10.
    [(1500, 19, 13), (1500, 20, 8), (2399, 19, 13), (2399, 20, 8), (2400, 19, 5), (2400, 20, 5)],
)
def test_k_changes_exactly_at_20_games_and_at_2400_in_either_seat(is_match, rating, games, change):
    players = {"A": (rating, games), "B": (rating, games)}
    ratings = rate("elo", players, [beats("A", "B")], is_match=is_match)
    assert ratings == {"A": rating + change, "B": rating - change}

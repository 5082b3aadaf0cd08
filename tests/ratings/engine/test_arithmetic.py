import pytest

from ratings.engine.arithmetic import divide, expectation


@pytest.mark.parametrize(
    ("difference", "expected"),
    [(0, 50), (3, 50), (4, 51), (-4, 49), (110, 65), (-110, 35), (735, 99), (736, 100), (-736, 0)],
)
def test_table_gives_the_higher_player_their_share_and_the_other_the_rest(difference, expected):
    assert expectation(difference) == expected


@pytest.mark.parametrize(
    ("tenths", "whole"), [(25, 3), (-25, -3), (24, 2), (-24, -2), (5, 1), (-5, -1), (0, 0)]
)
def test_halves_round_away_from_zero(tenths, whole):
    assert divide(tenths, 10) == whole

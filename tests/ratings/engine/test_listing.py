import pytest

from ratings.engine.listing import effect


@pytest.mark.parametrize(
    ("before", "after", "crossed"),
    [(1999, 2000, [True]), (2000, 1999, [False]), (2000, 2001, []), (2001, 2000, [])],
)
def test_threshold_is_held_from_exactly_its_rating(before, after, crossed):
    crossings = effect({1: before}, {1: after}, [("Master", 2000)]).crossings
    assert [each.upward for each in crossings] == crossed

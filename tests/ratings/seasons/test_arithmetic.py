from fractions import Fraction

import pytest

from ratings.seasons.arithmetic import Award, Contest, Finish, among, placed, run_on, season_lines

SCALE = Award(1, tuple(map(Fraction, (10, 6, 3))))


def order(text):
    """ "a bc d" has b and c level in second place."""
    return placed([[(ord(each), Fraction()) for each in level] for level in text.split()])


def table(*orders, award=SCALE, rule="shared"):
    return season_lines([Contest(n, award, order(each)) for n, each in enumerate(orders)], rule)


def ranks(lines):
    return {chr(each.player): each.rank for each in lines}


def totals(lines):
    return {chr(each.player): each.total for each in lines}


def test_tied_places_share_the_mean_exactly():
    assert totals(table("abc d")) == dict.fromkeys("abc", Fraction(19, 3)) | {"d": 0}


def test_tie_across_the_end_of_the_scale_shares_the_points_beyond_it():
    award = SCALE._replace(beyond=Fraction(1))
    assert totals(table("a b cd e", award=award)) == {"a": 10, "b": 6, "c": 2, "d": 2, "e": 1}


def test_three_thirds_are_level_with_a_whole():
    award = Award(1, (Fraction(1),))
    assert set(ranks(table("abc", "abc", "abc", "d", award=award)).values()) == {1}


def test_best_results_count_in_each_class_and_the_later_of_equals_is_dropped():
    qualifier, final = SCALE._replace(best=2), Award(2, (Fraction(2),))
    events = [(qualifier, "b a"), (qualifier, "b a"), (qualifier, "a b"), (final, "a b")]
    contests = [Contest(n, award, order(text)) for n, (award, text) in enumerate(events)]
    b, a = season_lines(contests, "shared")
    assert (b.total, a.total) == (10 + 10 + 0, 10 + 6 + 2)
    assert [each.event for each in a.results if not each.counts] == [1]


def test_class_without_a_scale_gives_the_game_points():
    finishes = placed([[(1, Fraction(9, 2))], [(2, Fraction(3))]])
    lines = season_lines([Contest(1, Award(1), finishes)], "shared")
    assert [each.total for each in lines] == [4.5, 3]


def test_player_with_two_places_keeps_the_better_and_nobody_moves_up():
    assert totals(table("a a b")) == {"a": 10, "b": 3}


@pytest.mark.parametrize(
    ("rule", "expected"),
    [("shared", (1, 1)), ("countback", (1, 2)), ("places", (1, 2)), ("latest", (2, 1))],
)
def test_equal_totals(rule, expected):
    award = Award(1, tuple(map(Fraction, (3, 2, 1))))
    found = ranks(table("a b c", "d b a", award=award, rule=rule))
    assert (found["a"], found["b"]) == expected


def test_countback_goes_by_points_and_the_other_rule_by_places():
    small, large = Award(1, (Fraction(3), Fraction(3))), Award(2, (Fraction(6), Fraction(6)))
    events = [(small, "a"), (small, "a"), (large, "c b")]
    contests = [Contest(n, award, order(text)) for n, (award, text) in enumerate(events)]
    assert ranks(season_lines(contests, "countback")) == {"b": 1, "c": 1, "a": 3}
    assert ranks(season_lines(contests, "places")) == {"a": 1, "c": 2, "b": 3}


def test_countback_reaches_dropped_results():
    found = ranks(table("a b", "b c a", award=SCALE._replace(best=1), rule="countback"))
    assert (found["b"], found["a"]) == (1, 2)


def test_tie_across_the_line_is_not_broken():
    lines = table("a bc d")
    assert [each.qualifies(2) for each in lines] == ["yes", "tied", "tied", "no"]
    assert [each.qualifies(3) for each in lines] == ["yes", "yes", "yes", "no"]
    assert lines[0].qualifies(None) is None


def test_places_run_on_through_divisions():
    assert tuple(run_on([order("a bc"), order("de f")])) == order("a bc de f")


def test_the_eligible_move_up_also_within_a_tie_and_over_places_that_were_not_given():
    assert tuple(among(order("a bcd e"), set(b"bde"))) == order("bd e")
    assert among([Finish(1, 2, 2), Finish(2, 9, 10)], {2}) == [Finish(2, 8, 9)]

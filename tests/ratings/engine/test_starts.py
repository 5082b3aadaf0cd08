import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest

from ratings.engine.evaluation import evaluate
from ratings.engine.history import RatedGame, SetRating, Start
from ratings.engine.replay import replay
from ratings.engine.systems import SYSTEMS
from tests.ratings.engine.histories import final, history, section

OTHERS = {"B": (1800, 40), "C": (1700, 40)}
every_system = pytest.mark.parametrize("system", SYSTEMS)


def on(day, one, other, *starts, month=6):
    game = RatedGame((one, other), (12, 0), (400, 350))
    given = [Start(player, Decimal(rating), *games) for player, rating, *games in starts]
    return replace(section([game], dt.date(2020, month, day), 100 * month + day), starts=given)


def ends(system, *sections, given=(), **players):
    whole = history(system, OTHERS | players, sections)
    rows = replay(replace(whole, set_ratings=[*whole.set_ratings, *given]))
    return {row.player: (row.after, row.state.games) for row in rows}


@every_system
@pytest.mark.parametrize("games", [None, 60])
def test_starting_rating_is_rated_from_as_a_rating_held_before(system, games):
    started = ends(system, on(5, "A", "B", ("A", 1900, games)))
    assert started == ends(system, on(5, "A", "B"), A=(1900, games or 0))


@every_system
def test_it_makes_no_row_of_its_own_and_is_the_rating_before(system):
    rows = replay(history(system, OTHERS, [on(5, "A", "B", ("A", 1900))]))
    assert [(row.before, row.order) for row in rows if row.player == "A"] == [(1900, 0)]


@every_system
def test_it_is_idle_for_a_player_who_has_a_rating_or_does_not_play(system):
    offered = on(5, "C", "B", ("B", 2100), ("A", 2100))
    later = on(9, "A", "C")
    assert ends(system, offered, later) == ends(system, on(5, "C", "B"), later)


@pytest.mark.parametrize("system", sorted({*SYSTEMS} - {"fide"}))
@pytest.mark.parametrize("earlier", [on(5, "A", "C"), on(2, "A", "C"), on(2, "A", "C", month=5)])
def test_it_yields_to_an_earlier_section(system, earlier):
    offered = on(5, "A", "B", ("A", 2100))
    assert ends(system, earlier, offered) == ends(system, earlier, on(5, "A", "B"))


@every_system
def test_the_first_of_two_counts(system):
    first = on(2, "A", "C", ("A", 1900))
    assert ends(system, first, on(5, "A", "B", ("A", 2100))) == ends(system, first, on(5, "A", "B"))


@every_system
def test_opponents_met_it_although_a_rating_is_set_later_in_the_month(system):
    given = [SetRating("A", dt.date(2020, 6, 20), Decimal(2300), 9)]
    started = ends(system, on(5, "A", "B", ("A", 1900)), given=given)
    assert started == ends(system, on(5, "A", "B"), given=given, A=(1900, 0))


def test_fide_player_who_is_still_unrated_takes_it_from_that_tournament_on():
    # Only the second game is rated: 40 × (1 − 0.64) for A, and 20 × (0 − 0.36) for B.
    after = final(history("fide", OTHERS, [on(2, "A", "C"), on(5, "A", "B", ("A", 1900))]))
    assert after == {"A": 1914, "B": 1793, "C": 1700}


@pytest.mark.parametrize(("given", "games"), [(None, 1), (29, 30)])
def test_fide_games_from_before_it_are_not_counted(given, games):
    assert ends("fide", on(2, "A", "C"), on(5, "A", "B", ("A", 1900, given)))["A"] == (1914, games)


@every_system
def test_comparison_rates_from_starting_ratings_alone(system):
    first = on(5, "A", "B", ("A", 1900), ("B", 1800), ("C", 1700))
    games = [*first.games, *on(5, "C", "A").games]
    whole = history(system, {}, [replace(first, games=games, is_match=True)])
    held = history(system, {"A": (1900, 0), "B": (1800, 0), "C": (1700, 0)}, whole.sections)
    assert (evaluate(whole).games, dict(evaluate(whole).top)) == (2, final(held))


def test_one_under_fides_floor_is_none():
    assert ends("fide", on(5, "A", "B", ("A", 1399))) == ends("fide", on(5, "A", "B"))


@pytest.mark.parametrize(("system", "before"), [("elo", 1651), ("screlo", 1650.5)])
def test_it_is_rounded_to_the_systems_decimals(system, before):
    rows = replay(history(system, OTHERS, [on(5, "A", "B", ("A", "1650.5"))]))
    assert [row.before for row in rows if row.player == "A"] == [before]

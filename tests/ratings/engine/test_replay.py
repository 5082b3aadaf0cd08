import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratings.engine.history import RatedGame, Rules, SetRating
from ratings.engine.replay import replay
from ratings.engine.systems import SYSTEMS
from tests.ratings.engine.histories import beats, final, history, rate, section, working
from tournaments.formats.records import share_point

MAY, JUNE = dt.date(2020, 5, 1), dt.date(2020, 6, 1)


def test_set_rating_replaces_its_own_day_and_keeps_the_game_count():
    played = history("elo", {}, [section([beats("A", "B")], JUNE)])
    set_ratings = [SetRating("A", JUNE, Decimal(2000))]
    *_, last = replay(replace(played, set_ratings=set_ratings))
    assert (last.before, last.after, last.state.games) == (1563, 2000, 1)


def test_set_rating_is_what_the_next_day_starts_from():
    played = history("elo", {}, [section([beats("A", "B")], JUNE, is_match=True)])
    set_ratings = [SetRating("A", JUNE - dt.timedelta(days=1), Decimal(1550), 30)]
    assert final(replace(played, set_ratings=set_ratings)) == {"A": 1558, "B": 1537}


def test_rules_apply_from_their_date():
    sections = [section([beats("A", "B")], MAY), section([beats("C", "D")], JUNE)]
    rules = [Rules(dt.date.min, {}), Rules(JUNE, {"start": 1000})]
    ratings = final(replace(history("elo", {}, sections), rules=rules))
    assert (ratings["A"], ratings["C"]) == (1563, 1013)


@st.composite
def games(draw):
    players = tuple(draw(st.permutations("ABCD"))[:2])
    scores = draw(st.tuples(st.integers(-5, 20), st.integers(-5, 20)))
    return RatedGame(players, share_point(scores, None), scores)


@pytest.mark.parametrize("system", SYSTEMS)
@given(
    players=st.fixed_dictionaries(
        dict.fromkeys("ABCD", st.tuples(st.integers(1500, 2450), st.integers(0, 70)))
    ),
    played=st.lists(games(), min_size=1, max_size=20),
    is_match=st.booleans(),
)
def test_working_ends_at_the_rating_that_the_replay_gives(system, players, played, is_match):
    after = rate(system, players, played, is_match=is_match)
    for player, shown in working(system, players, played, is_match=is_match).items():
        assert (
            float(players[player][0] + shown.change) == pytest.approx(after[player] or 0)
            or shown.fell_below
        )


@pytest.mark.parametrize("system", SYSTEMS)
@given(
    played=st.lists(st.tuples(games(), st.integers(1, 25)), min_size=1, max_size=6),
    given_on=st.integers(1, 25),
)
def test_game_between_strangers_moves_nobody_else(system, played, given_on):
    ordered = sorted(played, key=lambda pair: pair[1])
    sections = [section([game], MAY.replace(day=day), n) for n, (game, day) in enumerate(ordered)]
    alone = history(system, dict.fromkeys("ABC", (1800, 40)), sections)
    given = SetRating("A", MAY.replace(day=given_on), Decimal(2500))
    alone = replace(alone, set_ratings=[*alone.set_ratings, given])
    strangers = section([RatedGame(("X", "Y"), (12, 0), (2, 1))], MAY.replace(day=28), 99)
    assert final(alone).items() <= final(replace(alone, sections=[*sections, strangers])).items()

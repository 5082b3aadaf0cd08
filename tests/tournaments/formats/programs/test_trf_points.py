"""Awarded games, and what a TRF file says of its standings."""

from decimal import Decimal

import pytest

from tests.tournaments.formats.programs.samples import (
    BYE,
    DRAW,
    FORFEIT,
    NEITHER,
    PLAYED,
    WIN,
    error_lines,
    games,
    section,
    warnings,
)
from tests.tournaments.formats.programs.trf_lines import player, read
from tournaments.formats.records import Result
from tournaments.formats.scoring import totals

THREE = (
    player(1, "2 w 1", "3 b =", "0000 - U"),
    player(2, "1 b 0", "0000 - F", "3 w -"),
    player(3, "0000 - Z", "1 w =", "2 b +"),
)


def points(reading):
    return list(totals(section(reading)).values())


@pytest.mark.parametrize(
    ("white", "black", "result", "status"),
    [
        ("2 w =", "1 b 0", Result.HALF_ZERO, PLAYED),
        ("2 w 0", "1 b =", Result.ZERO_HALF, PLAYED),
        ("2 w 0", "1 b 0", NEITHER, PLAYED),
        ("2 w D", "1 b L", Result.HALF_ZERO, FORFEIT),
        ("2 w +", "1 b Z", WIN, FORFEIT),
        ("2 w Z", "1 b Z", NEITHER, FORFEIT),
        ("2 w +", "0000 - Z", WIN, FORFEIT),
        ("2 w +", "0000 - -", WIN, FORFEIT),
    ],
)
def test_each_side_has_its_own_code(white, black, result, status):
    reading = read(player(1, white), player(2, black))
    assert (games(reading), reading.problems) == ([("1", (1, 2), (), result, status)], [])


@pytest.mark.parametrize("black", ["1 b Z", "0000 - Z", "1 b ?"])
def test_played_game_needs_an_opponent_with_a_result(black):
    assert error_lines(read(player(1, "2 w 1"), player(2, black))) == [3]


@pytest.mark.parametrize("stated", ["1.0", "1.5"])
def test_unknown_result_is_left_out_and_its_points_make_no_bye(stated):
    reading = read(player(1, "", "2 w 1", "2 b ?", points=stated), player(2, "", "1 b 0", "1 w ?"))
    assert (len(games(reading)), len(reading.problems), error_lines(reading)) == (1, 1, [])


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([], [2.5, 1, 1.5]),
        (["162  W 3.0    D 1.0    L 0.0"], [7, 3, 4]),
        (["162 w 3 d 1,0"], [7, 3, 4]),
        (["162  W 3.0    D 2.0    L 1.0    A 0.5    P 1.5"], [6.5, 4.5, 5.5]),
        (["299          -0.5  002 0001 0003", "299           2.0  000 0003"], [2, 1, 3]),
        (["299 +         0.5"], [2.5, 1, 1]),
        (["299 D         0.0  002 0001", "299 W         2.0  002"], [2, 1, 1.5]),
        (["299 Z         0.5"], [2.5, 1, 2]),
        (["240 H 001    3", "240 F 004 0001 0002", "240 Z 004 0003"], [3.5, 2, 2]),
        (["310   1 Oak", "240 H 001    3", "299           2.0  000 0009"], [2.5, 1, 1.5]),
    ],
)
def test_records_change_the_points(records, expected):
    reading = read(*THREE, *records)
    assert (points(reading), reading.problems) == (expected, [])


@pytest.mark.parametrize(("stated", "count"), [("3.0", 0), ("2.0", 0), ("1.0", 1)])
def test_points_column_is_held_against_the_scoring_with_or_without_a_bonus(stated, count):
    lines = player(1, "", "2 w 1", points=stated), player(2, "", "1 b 0", points="-1.0")
    reading = read(*lines, "162  W 3.0", "299          -1.0")
    assert (len(warnings(reading)), points(reading)) == (count, [2, -1])
    assert section(reading).entrants[2].bonus == Decimal(-1)


def test_bye_given_ahead_is_entered_once_and_yields_to_a_game():
    lines = player(1, "2 w 1", "0000 - H"), player(2, "1 b 0")
    reading = read(*lines, "240 H 002 0001", "240 H 001 0002")
    assert games(reading) == [("1", (1, 2), (), WIN, PLAYED), ("2", (1,), (), DRAW, BYE)]
    assert [line for line, _text in warnings(reading)] == [4]


@pytest.mark.parametrize(
    "record",
    [
        *("162  W three", "162  Q 1.0", "162  W 1e99", "240 H", "240 H 000 0001", "240 H 999 0001"),
        *(
            "240 H 002 0009",
            "299 ?         1.0",
            "299           one",
            "299           1.0  001 0009",
        ),
    ],
)
def test_damaged_record_is_an_error_on_its_line(record):
    assert error_lines(read(*THREE, record)) == [6]


@pytest.mark.parametrize(
    ("ranks", "extra", "is_kept"),
    [
        ((1, 3, 2), "", True),
        ((1, 3, 2), "XXR 3", True),
        ((1, 3, 2), "142 5", False),
        ((1, 2, 3), "", False),
        ((0, 0, 0), "", False),
        ((1, 0, 2), "", True),
        ((1, 0, 0), "", True),
        ((3, 1, 2), "", True),
        ((1, 1, 1), "", False),
        ((1, 30, 2), "", True),
    ],
)
def test_rank_column_is_kept_only_if_it_can_be_final(ranks, extra, is_kept):
    lines = [f"{line[:85]}{rank:>4}{line[89:]}" for line, rank in zip(THREE, ranks, strict=True)]
    kept = tuple(each.rank or 0 for each in section(read(*lines, extra)).entrants.values())
    assert kept == (ranks if is_kept else (0, 0, 0))


def test_ranks_below_a_player_without_one_are_kept():
    lines = [f"{line[:85]}{rank:>4}{line[89:]}" for line, rank in zip(THREE, "12 ", strict=True)]
    assert [each.rank for each in section(read(*lines)).entrants.values()] == [1, 2, None]

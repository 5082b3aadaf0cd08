import datetime as dt
from fractions import Fraction

import pytest

from tournaments.formats.records import Entrant, GameRecord, Result, SectionRecord, Status
from tournaments.standings import standings


def whole_table(games, *tie_breaks):
    entrants = {number: Entrant(name, name) for number, name in enumerate("ABCDE", 1)}
    return standings(SectionRecord(entrants=entrants, games=games), tie_breaks, dt.date(2020, 1, 5))


def table(games, *tie_breaks):
    return whole_table(games, *tie_breaks).rows


def order(rows):
    return " ".join(f"{row.rank}{row.entrant.name}" for row in rows)


# A and B have 2 points, C 1, and D and E ½. E left early, and is worth 1 as an opponent.
GAMES = [
    GameRecord("1", (2, 1), (301, 300)),
    GameRecord("2", (1, 3), (400, 300)),
    GameRecord("3", (1, 4), (400, 300)),
    GameRecord("2", (2, 5), (310, 300)),
    GameRecord("3", (3, 2), (310, 300)),
    GameRecord("1", (4, 5), (300, 300)),
]


@pytest.mark.parametrize(
    ("tie_breaks", "expected"),
    [
        ((), "1A 1B 3C 4D 4E"),
        (("spread",), "1A 2B 3C 4E 5D"),
        (("head_to_head", "spread"), "1B 2A 3C 4E 5D"),
        (("buchholz",), "1B 2A 3C 4D 5E"),
        (("wins", "sonneborn_berger"), "1B 2A 3C 4D 5E"),
    ],
)
def test_points_come_first_and_then_the_tie_breaks_in_order(tie_breaks, expected):
    assert order(table(GAMES, *tie_breaks)) == expected


def test_tie_break_values():
    whole = whole_table(GAMES, "buchholz", "sonneborn_berger", "spread", "head_to_head")
    second = whole.rows[1]
    assert list(second.deciding) == ["buchholz"]
    assert list(whole.tie_breaks_of(second).values()) == [2 + 1 + 0.5, 1 + 0.5, -1 + 100 + 100, 0]


def test_head_to_head_needs_all_who_are_level_to_have_met():
    games = [GameRecord("1", (1, 2), (), Result.WIN), GameRecord("2", (2, 4), (), Result.WIN)]
    assert order(
        table([*games, GameRecord("1", (3, 5), (), Result.WIN)], "head_to_head")
    ).startswith("1A 1B 1C")


def test_byes_and_forfeits_count_and_those_without_games_are_left_out():
    games = [
        GameRecord("1", (1,), (50,), status=Status.BYE),
        GameRecord("1", (2, 3), (), Result.LOSS, Status.FORFEIT),
        GameRecord("1", (4,), (), Result.DRAW, Status.BYE),
    ]
    assert order(table(games, "spread")) == "1A 2C 3D 4B"


def test_top_scores_at_a_table_share_its_point():
    rows = table([GameRecord("1", (1, 2, 3, 4), (200, 200, 200, 150))])
    assert [row.points for row in rows] == [Fraction(1, 3)] * 3 + [0]


@pytest.mark.parametrize(
    "stray",
    [
        GameRecord("1", (5,), (1,), status=Status.BYE),
        GameRecord("1", (4, 5), (0, 0), Result.NEITHER, Status.FORFEIT),
        GameRecord("1", (5, 4), (1, 0)),
    ],
)
def test_points_that_are_stored_as_scores_make_no_spread(stray):
    whole = whole_table([GameRecord("1", (1, 2), (), Result.WIN), stray], "spread", "buchholz")
    assert list(whole.tie_breaks_of(whole.rows[0])) == ["buchholz"]
    assert {seat.score for row in whole.rows for seat in row.seats} == {None}

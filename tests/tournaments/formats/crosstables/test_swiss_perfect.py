import pytest

from tests.tournaments.formats.programs.samples import (
    BYE,
    DRAW,
    FORFEIT,
    LOSS,
    NAMED,
    NEITHER,
    NO_OPTIONS,
    PLAYED,
    SWISS_PERFECT,
    WIN,
    asked,
    error_lines,
    games,
    section,
    warnings,
)
from tournaments.formats.files import read_results
from tournaments.formats.reading import Source
from tournaments.formats.records import Entrant

LINED_UP = """\
No Name        Feder Intl Id Loc Id Rtg  Total  1   2
-----------------------------------------------------
1  Alund, Vera SWE   9900011 12     2105 1.5   2:W 3:D
2  Brisk, Otto               4417        0     1:L  :
3  Corvin, Ida                           1     0:= 1:D
"""
SAVED_AS_CSV = """\
Harbour Open,,,,,,,,
NO,NAME,FEDER,INTL ID,LOC ID,RTG,TOTAL,1,2
1,"Alund, Vera",SWE,9900011,12,2105,"1,5",2:W,3:D
2,"Brisk, Otto",,,4417,,0,1:L,:
3,"Corvin, Ida",,,,,1,0:=,1:D
"""


def read(text, options=NAMED):
    return read_results([Source("open.txt", text.encode())], options)


def read_round(one, other):
    return read(f"No\tName\t1\n1\tVera\t{one}\n2\tOtto\t{other}\n")


@pytest.mark.parametrize("text", [SWISS_PERFECT, LINED_UP, SAVED_AS_CSV])
def test_crosstable_gives_players_and_games(text):
    reading = read(text)
    assert games(reading) == [
        ("1", (1, 2), (), WIN, PLAYED),
        ("1", (3,), (), DRAW, BYE),
        ("2", (1, 3), (), DRAW, PLAYED),
    ]
    assert section(reading).entrants == {
        1: Entrant(
            "Alund, Vera",
            outside_id="fide:9900011",
            details={"country": "SWE"},
            rating=2105,
            line=3,
        ),
        2: Entrant("Brisk, Otto", outside_id="national:4417", line=4),
        3: Entrant("Corvin, Ida", line=5),
    }
    assert (reading.format, reading.problems) == ("Swiss Perfect", [])


@pytest.mark.parametrize(
    ("one", "other", "result"), [("2:+", "1:-", WIN), ("2:=", "1:=", DRAW), ("2:-", "1:-", NEITHER)]
)
def test_signs_are_unrated(one, other, result):
    assert games(read_round(one, other)) == [("1", (1, 2), (), result, FORFEIT)]


def test_opponent_zero_is_a_bye_won_or_lost():
    assert games(read_round("0:+", "0:-")) == [
        ("1", (1,), (), None, BYE),
        ("1", (2,), (), LOSS, BYE),
    ]


@pytest.mark.parametrize("cell", ["2:L", "2:+", "2:X", "W", "2:W\t2:W"])
def test_damaged_line_is_an_error(cell):
    assert error_lines(read_round(cell, "1:L")) == [2]


def test_total_that_the_games_do_not_give_is_warned_about():
    assert warnings(read(SWISS_PERFECT.replace("1.5", "2"))) == [
        (3, "Alund, Vera has 2 in the points column, but 1.5 from games.")
    ]


def test_name_and_date_are_asked_for():
    assert asked(read(SWISS_PERFECT, NO_OPTIONS)) == ["name", "date"]


def test_other_columns_can_follow_the_rounds():
    reading = read("No\tName\t1\tBuch.\n1\tVera\t2:W\t0\n2\tOtto\t1:L\t1\n")
    assert games(reading) == [("1", (1, 2), (), WIN, PLAYED)]

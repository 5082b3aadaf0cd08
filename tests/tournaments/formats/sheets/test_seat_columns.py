import pytest

from tests.tournaments.formats.sheets.samples import assert_problems, read_one
from tournaments.formats.records import StartingRating

HEADER = "player1,player2,result,starting_rating1,starting_source1,final_rank1,final_rank2"


def entrants(reading):
    found = reading.events[0].sections[0].entrants.values()
    return {each.name: (each.start, each.rank) for each in found}


def test_one_row_is_enough_for_a_starting_rating_and_a_rank():
    reading = read_one(f"{HEADER}\nAnn,Bo,1-0,1800,List,1st,\nCy,Bo,0-1,,,3.,=2\nCy,Ann,0-1,,,-,")
    assert_problems(reading)
    assert entrants(reading) == {
        "Ann": (StartingRating(1800, None, "List"), 1),
        "Bo": (None, 2),
        "Cy": (None, 3),
    }


def test_dash_is_no_source():
    reading = read_one(f"{HEADER}\nAnn,Bo,1-0,1800,-,,")
    assert entrants(reading)["Ann"] == (StartingRating(1800, None, ""), None)


@pytest.mark.parametrize("text", ["0", "3001", "last"])
def test_bad_rank_is_an_error_at_its_row(text):
    reading = read_one(f"{HEADER}\nAnn,Bo,1-0,,,1,{text}")
    assert_problems(reading, (2, f"“{text}” is not a rank"))


def test_what_stands_beside_nobody_is_a_warning():
    reading = read_one(f"{HEADER}\nbye,Ann,,1800,,2,1")
    unread = (2, "A starting rating in this row"), (2, "A rank in this row")
    assert_problems(reading, *unread, warning=True)
    assert entrants(reading) == {"Ann": (None, 1)}


def test_league_keeps_starting_ratings_and_no_ranks():
    reading = read_one(f"{HEADER}\nAnn,Bo,1-0,1800,,1,2", league=True)
    assert_problems(reading, (0, "have no final ranks"), warning=True)
    assert entrants(reading) == {"Ann": (StartingRating(1800), None), "Bo": (None, None)}

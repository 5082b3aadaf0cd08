"""Scales and placings, as people type and paste them."""

import pytest
from django.forms import ValidationError

from ratings.seasons.placings import read_placings
from ratings.seasons.scales import read_scale


@pytest.mark.parametrize(
    "text",
    [
        *("25, 18, 15", "25,18,15", "25 18 15", "25;18;15", "25-18-15", "25 – 18 – 15"),
        *("25\r\n18\r\n\r\n15\r\n", "25\t18\t15", "1. 25\n2. 18\n3. 15", "1\t25\n2\t18\n3\t15"),
        *("25,\n18,\n15,", "25,\u00a018 , 15"),
    ],
)
def test_scale(text):
    assert read_scale(text) == [25, 18, 15]


@pytest.mark.parametrize(
    "text", ["7.5, 5, 2.5", "7,5\n5\n2,5", "7,5; 5; 2,5", "7,5 5 2,5", "7,5, 5, 2,5", "7½, 5, 2½"]
)
def test_scale_with_decimals(text):
    assert read_scale(text) == [7.5, 5, 2.5]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("10,8", "two ways"),
        ("10,8, 6,4", "two ways"),
        ("25, 81, 15", "Place 2 would get 81"),
        ("1,000, 800", "“000” is not a number"),
        ("1 000", "“000” is not a number"),
        ("10, x", "“x” is not a number"),
        ("10, -1", "“-1” is not a number"),
        ("1 " * 1001, "limit is 1000"),
    ],
)
def test_scale_is_refused(text, error):
    with pytest.raises(ValidationError, match=error):
        read_scale(text)


def read(text):
    return [(each.first, each.last, each.name, each.game_points) for each in read_placings(text)]


@pytest.mark.parametrize(
    "text",
    [
        "1 Ann Ash\n2 Bo\n2 Cy\n4 Di",
        "1. Ann Ash\r\n\r\n2= Bo\r\n=2 Cy\r\n4) Di\r\n",
        "Place\tName\n1\tAnn Ash\t\n2-3\tBo\t\n2–3\tCy\n4\tDi",
        "1 - Ann Ash\n2 – Bo\n2 - Cy\n4 - Di",
        "1;Ann Ash;\nT2;Bo\n=;Cy\n4;Di",
        '4th,Di\n1st,"Ann Ash"\n2.-3. Bo\n= Cy',
    ],
)
def test_placings(text):
    expected = [(1, 1, "Ann Ash"), (2, 3, "Bo"), (2, 3, "Cy"), (4, 4, "Di")]
    assert read(text) == [(*each, None) for each in expected]


def test_placings_with_points_gaps_and_a_tie_with_outsiders():
    assert read("3\tAsh, Ann\t5,5\n7-9 Bo77 4½\n20,Cy (17),3.25") == [
        (3, 3, "Ash, Ann", 5.5),
        (7, 9, "Bo77", 4.5),
        (20, 20, "Cy (17)", 3.25),
    ]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("1 Ann\nBo", "Line 2: Begin with the place"),
        ("= Ann", "Line 1: Begin with the place"),
        ("1 Ann\n\n2", "Line 3: The name is missing"),
        ("1 Ann\n1 Bo\n2 Cy", "Line 3: The tie above takes the places up to 2"),
        ("1-2 Ann\n1-2 Bo\n1-2 Cy", "Line 1: These places do not fit"),
        ("5-3 Ann", "Line 1: These places do not fit"),
        ("1 Ann 5\n2 Bo", "Line 2: Give game points on every line"),
        ("1 Ann 5 +312", "Line 1: Give only"),
        ("1 Ann 1850 5", "Line 1: Give only"),
        ("1 " + "A" * 500, "Line 1: This is too long"),
        ("1 Ann\n" * 3001, "limit is 3000"),
    ],
    ids=lambda each: each[:20],
)
def test_placings_are_refused(text, error):
    with pytest.raises(ValidationError, match=error):
        read_placings(text)


def test_given_and_family_names_can_be_two_cells():
    assert read("1\tAnn\tAsh") == [(1, 1, "Ann Ash", None)]

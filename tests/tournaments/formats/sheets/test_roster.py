"""Who the entrants of a section are: clubs, namesakes and spellings."""

import pytest

from tests.tournaments.formats.sheets.samples import assert_problems, read_one

HEADINGS = "round,player1,club1,player2,club2,result"


def entrants(reading):
    [section] = reading.events[0].sections
    return [(each.name, each.details.get("club")) for each in section.entrants.values()]


def seats(reading):
    return [game.seats for game in reading.events[0].sections[0].games]


@pytest.mark.parametrize(
    "headings",
    [
        "White,White club,Black,Black club",
        "Hráč 1,Klub 1,Hráč 2,Klub 2",
        "Vit,Klubb,Svart,Klubb",
        "Игрок,Клуб,Соперник,Клуб",
    ],
)
def test_namesakes_who_meet_are_told_apart_by_club(headings):
    reading = read_one(f"{headings},Result\nEva Ek,Oak,Eva Ek,Elm,1-0")
    assert (entrants(reading), reading.problems) == ([("Eva Ek", "Oak"), ("Eva Ek", "Elm")], [])


def test_namesakes_need_a_warning_unless_they_play_the_same_round():
    rows = f"{HEADINGS}\n1,Eva,Oak,Bo,,1-0\n{{}},Eva,Elm,Cy,,1-0"
    assert read_one(rows.format(1)).problems == []
    assert seats(read_one(rows.format(2))) == [(1, 2), (3, 4)]
    assert_problems(read_one(rows.format(2)), (3, "by their clubs: Oak, Elm"), warning=True)


def test_club_need_only_be_typed_once():
    reading = read_one(f"{HEADINGS}\n1,Eva,,Bo,,1-0\n2,Eva,Oak,Bo,,1-0\n3,Eva,OAK,Bo,,1-0")
    assert (entrants(reading), reading.problems) == ([("Eva", "Oak"), ("Bo", None)], [])


def test_namesake_without_a_club_is_not_guessed():
    reading = read_one(f"{HEADINGS}\n1,Eva,Oak,Eva,Elm,1-0\n2,Eva,,Bo,,1-0")
    assert_problems(reading, (3, "namesakes, and could be any of Oak, Elm"))


def test_club_leads_to_the_namesake_who_has_it_and_an_id():
    rows = "Eva,1,Oak,Eva,2,Elm,1-0\nEva,,Elm,Bo,,,1-0"
    reading = read_one(f"player1,id1,club1,player2,id2,club2,result\n{rows}")
    assert (seats(reading), reading.problems) == ([(1, 2), (2, 3)], [])


def test_id_without_a_club_is_not_given_to_one_of_two_clubs():
    rows = "Eva,1,,Bo,,1-0\nEva,,Oak,Eva,Elm,1-0"
    reading = read_one(f"player1,id1,club1,player2,club2,result\n{rows}")
    assert ["several clubs" in error.text() for error in reading.errors] == [True, True]


def test_commonest_spelling_is_the_name():
    reading = read_one("white,black,result\nLubo Stur,Bo,1-0\nĽubo Štúr,Bo,1-0\nBo,Ľubo Štúr,1-0")
    assert entrants(reading) == [("Ľubo Štúr", None), ("Bo", None)]

import datetime as dt

import pytest

from tests.tournaments.formats.programs.samples import (
    BYE,
    DRAW,
    LOSS,
    NO_OPTIONS,
    PLAYED,
    TOU,
    WIN,
    asked,
    error_lines,
    games,
    names,
    warnings,
)
from tournaments.formats.programs import tou
from tournaments.formats.reading import Options


def read(*lines, title="*M24.03.2024 Harbour Open"):
    return tou.read("open.tou", "\n".join([title, "*A", *lines, "*** END OF FILE ***"]), NO_OPTIONS)


def test_games_have_scores_and_the_first_mover_first():
    reading = tou.read("open.tou", TOU, NO_OPTIONS)
    assert games(reading) == [
        ("1", (2, 1), (350, 410), None, PLAYED),
        ("1", (3,), (), DRAW, BYE),
        ("2", (1, 3), (380, 380), None, PLAYED),
        ("2", (2,), (), None, BYE),
    ]
    assert (reading.format, reading.events[0].name, reading.problems) == ("TOU", "Harbour Open", [])


def test_day_always_comes_first():
    reading = tou.read("open.tou", TOU.replace("24.03", "01.02"), Options(date_order="mdy"))
    assert reading.events[0].date == dt.date(2024, 2, 1)


def test_missing_name_is_asked_for():
    assert asked(read("Vera 2410 2", "Otto 350 1", title="*M24.03.2024")) == ["name"]


@pytest.mark.parametrize("top", [[], ["      0"], ["Vera Alund  QUARTZES  140"]])
def test_line_under_a_division_is_a_player_only_if_it_has_games(top):
    assert names(read(*top, "Vera 2410 2", "Otto 350 1")) == {1: "Vera", 2: "Otto"}


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("Vera Wilhelmina Alund-Corvin 2410 +2", "Vera Wilhelmina Alund-Corvin"),
        ("Vera Alund\t2410\t+2", "Vera Alund"),
        ("Vera Alund @52       2410+2", "Vera Alund"),
        ("Vera Alund@52        2410 + 2", "Vera Alund"),
        ("Team 2               2410  +2", "Team 2"),
        ("Vera Byers           2410  +2", "Vera Byers"),
        ("Vera Bye             2410  +2", "Vera Bye"),
    ],
)
def test_numbers_are_read_from_the_right(line, name):
    reading = read(line, "Otto 350 1")
    assert names(reading)[1] == name
    assert games(reading) == [("1", (1, 2), (410, 350), None, PLAYED)]


@pytest.mark.parametrize(
    ("one", "other", "scores", "result"),
    [
        ("2-10", "-30", (-10, -30), None),
        ("1990", "-30", (-10, -30), None),
        ("1350", "1350", (350, 350), None),
        ("2100", "0", (100, 0), None),
        ("2300", "400", (300, 400), WIN),
        ("350", "2350", (350, 350), LOSS),
        ("1300", "1310", (300, 310), DRAW),
    ],
)
def test_code_gives_a_result_only_against_the_scores(one, other, scores, result):
    reading = read(f"Vera {one} 2", f"Otto {other} 1")
    assert games(reading) == [("1", (1, 2), scores, result, PLAYED)]


def test_scores_of_an_n_file_are_dropped():
    reading = read("Vera 300 2", "Otto 2350 1", title="*N24.03.2024 Harbour Open")
    assert games(reading) == [("1", (1, 2), (), LOSS, PLAYED)]


@pytest.mark.parametrize(
    ("code", "byes"),
    [("2001", [None]), ("1350", [DRAW]), ("1000", [DRAW]), ("2", []), ("0000", [])],
)
def test_own_number_is_no_game(code, byes):
    reading = read(f"Vera 2410 2 {code} +1", "Otto 350 1")
    assert games(reading)[1:] == [("2", (1,), (), result, BYE) for result in byes]


@pytest.mark.parametrize("dummy", ["Z Bye", "Zz Bye", "Yy bye", "BYE", "Bye 2", "B Bye"])
def test_dummy_player_is_a_bye(dummy):
    reading = read("Vera 2175 2 2410 3", f"{dummy} 100 1 2175 3", "Otto 100 2 350 1")
    assert names(reading) == {1: "Vera", 3: "Otto"}
    assert games(reading) == [("1", (1,), (), None, BYE), ("2", (1, 3), (410, 350), None, PLAYED)]


def test_missed_round_shifts_a_line_and_rounds_are_worked_out():
    reading = read(
        "Vera 2401 2 2403 3 2405 2",
        "Otto  301 1  305 1",
        "Ida   303 1 2407 4",
        "Emil  307 3",
    )
    assert sorted(game[:3] for game in games(reading)) == [
        ("1", (1, 2), (401, 301)),
        ("2", (1, 3), (403, 303)),
        ("3", (1, 2), (405, 305)),
        ("3", (3, 4), (407, 307)),
    ]
    assert "3 games are in different columns" in warnings(reading)[0][1]


def test_lines_that_disagree_about_the_order_of_play_keep_their_games():
    reading = read("Vera 2401 2 302 3", "Otto 2403 3 301 1", "Ida 2402 1 303 2")
    assert {game[2] for game in games(reading)} == {(401, 301), (302, 402), (403, 303)}


def test_cell_without_a_partner_is_unrated_with_a_warning():
    reading = read("Vera 2401 2 2402 2", "Otto 0 2 302 1")
    assert games(reading) == [("1", (1,), (), None, BYE), ("2", (1, 2), (402, 302), None, PLAYED)]
    assert [line for line, _text in warnings(reading)] == [3]


def test_file_whose_lines_were_sorted_is_refused():
    reading = read("Emil 300 3", "Ida 2400 4", "Otto 300 2", "Vera 2400 1")
    assert error_lines(reading) == [3]


@pytest.mark.parametrize(
    "line",
    [
        "Vera 2410 2 400 2",  # Both lost round 2.
        "Vera 2410 2 2400 9",
        "Vera 2410 2 2400",
        "Vera 2410 2x 2400 2",
        "Vera 2410 2 24o0 2",
        "Vera 24l0 2 2400 2",
        "Vera 2410 -2 2400 2",
    ],
)
def test_damaged_line_is_an_error(line):
    assert error_lines(read(line, "Otto 350 1 350 1")) == [3]


def test_player_can_be_in_two_divisions():
    reading = read("Vera 2410 2", "Otto 350 1", "*Late night", "0", "Ida 2400 2", "Vera 300 1")
    first, second = reading.events[0].sections
    assert (first.name, second.name) == ("A", "Late night")
    assert (first.entrants[1].name, second.entrants[2].name) == ("Vera", "Vera")
    assert (second.entrants[2].line, second.games[0].scores) == (8, (400, 300))


def test_file_that_may_be_cut_short_or_run_on_is_warned_about():
    cut = tou.read("open.tou", TOU.replace("*** END OF FILE ***", ""), NO_OPTIONS)
    doubled = tou.read("open.tou", TOU + TOU, NO_OPTIONS)
    assert [line for line, _text in warnings(cut) + warnings(doubled)] == [6, 7]


def test_line_with_no_rounds_may_not_be_a_player():
    reading = read("Vera 2410 2", "Otto 350 1", "Sent from my phone")
    assert [line for line, _text in warnings(reading)] == [5]

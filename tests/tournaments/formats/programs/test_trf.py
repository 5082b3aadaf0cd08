import datetime as dt
import unicodedata
from dataclasses import replace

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
    TRF,
    WIN,
    asked,
    error_lines,
    errors,
    games,
    names,
    section,
    warnings,
)
from tests.tournaments.formats.programs.trf_lines import player, read
from tournaments.formats import limits
from tournaments.formats.programs import trf
from tournaments.formats.reading import Options
from tournaments.formats.records import Entrant


def read_dated(dates, options=NO_OPTIONS):
    header = f"012 Harbour Open\n{dates}\n"
    return read(player(1, "2 w 1"), player(2, "1 b 0"), header=header, options=options)


def test_each_game_is_stored_once_in_round_order_with_white_first():
    reading = trf.read("open.trf", TRF, NO_OPTIONS)
    assert games(reading) == [
        ("1", (2, 1), (), LOSS, PLAYED),
        ("1", (3,), (), DRAW, BYE),
        ("2", (1, 3), (), DRAW, PLAYED),
        ("2", (2,), (), None, BYE),
    ]
    assert [game.line for game in section(reading).games] == [6, 8, 6, 7]
    assert (reading.format, section(reading).source, reading.problems) == ("TRF", "open.trf", [])
    assert reading.events[0].name == "Harbour Open"


def test_entrants_have_what_the_columns_say():
    entrants = section(trf.read("open.trf", TRF, NO_OPTIONS)).entrants
    assert {number: replace(each, rank=None) for number, each in entrants.items()} == {
        1: Entrant(
            "Ålund,Vera", "", "fide:9900011", {"country": "SWE", "birth_year": 1990}, 2105, line=6
        ),
        2: Entrant(
            "Brisk, Otto", "", "national:4417", {"club": "Oak", "birth_year": 1961}, None, line=7
        ),
        3: Entrant("Corvin Ida", line=8),
    }


@pytest.mark.parametrize(
    "text",
    [unicodedata.normalize("NFD", TRF), TRF.replace("Vera ", "Vera")],
    ids=["decomposed", "padded by bytes"],
)
def test_accents_do_not_shift_the_columns(text):
    entrant = section(trf.read("open.trf", text, NO_OPTIONS)).entrants[1]
    assert (entrant.name, entrant.rating) == ("Ålund,Vera", 2105)


@pytest.mark.parametrize(
    ("white", "black", "result"),
    [
        ("2 w +", "1 b -", WIN),
        ("2 - -", "1 - +", LOSS),
        ("2 w -", "1 b -", NEITHER),
        ("2 w W", "1 b L", WIN),
        ("2 W d", "1 B d", DRAW),
    ],
)
def test_unrated_game_between_two_people_is_a_forfeit(white, black, result):
    assert games(read(player(1, white), player(2, black))) == [("1", (1, 2), (), result, FORFEIT)]


@pytest.mark.parametrize(
    ("cell", "byes"),
    [
        *[(cell, [None]) for cell in ("0000 - U", "0000 - f", "0000 - +", "U")],
        *[(cell, [DRAW]) for cell in ("0000 - H", "0000 - =", "H")],
        *[(cell, []) for cell in ("0000 - Z", "0000 - -", "-", "0000 -  ", "")],
    ],
)
def test_round_without_an_opponent_is_a_bye_or_an_absence(cell, byes):
    reading = read(player(1, cell, "2 w 1"), player(2, "", "1 b 0"))
    assert games(reading) == [
        *[("1", (1,), (), result, BYE) for result in byes],
        ("2", (1, 2), (), WIN, PLAYED),
    ]


def test_reserve_is_an_entrant_and_a_dummy_is_not():
    reading = read(
        player(1, "7 w +", "2 w 1"),
        player(2, "7 w 1", "1 b 0"),
        player(5).rstrip(),
        player(7, name="spielfrei"),
    )
    assert list(names(reading)) == [1, 2, 5]
    assert games(reading)[:2] == [("1", (1,), (), None, BYE), ("1", (2,), (), None, BYE)]


@pytest.mark.parametrize(
    ("cell", "complaint"),
    [
        ("1 b 1", "disagree"),
        ("1 b =", "disagree"),
        ("1 b -", "disagree"),
        ("1 b  ", "disagree"),
        ("1 w 0", "same colour"),
        ("", "does not say so"),
    ],
)
def test_two_sides_must_agree(cell, complaint):
    ((line, text),) = errors(read(player(1, "2 w 1"), player(2, cell)))
    assert line == 3
    assert complaint in text


def test_every_bad_line_is_reported_once():
    reading = read(
        player(1, "2 w 1"),
        player(2, "1 b !"),
        player(3, "3 w 1"),
        player(4, "9 w 1"),
        player(4),
        player(5, "0000 - U").replace("Player ", "Player  "),
        player(6, name=" "),
        player("x"),
        player(8, points="many"),
    )
    assert error_lines(reading) == [4, 5, 6, 7, 8, 9, 10, 11]


def test_game_without_a_result_is_left_out_with_a_warning():
    reading = read(player(1, "2 w 1", "2 b  "), player(2, "1 b 0", "1 w  "))
    assert len(games(reading)) == 1
    assert warnings(reading) == [
        (3, "Player 1 against Player 2 in round 2 has no result, and is left out.")
    ]


@pytest.mark.parametrize(
    ("points", "byes"),
    [
        ("1.5", [("1", DRAW)]),
        ("2.0", [("1", DRAW), ("3", DRAW)]),
        ("2.5", [("1", None), ("3", DRAW)]),
        ("3.5", []),
        ("0.5", []),
    ],
)
def test_points_that_no_cell_shows_become_byes_where_they_fit(points, byes):
    reading = read(
        player(1, "", "2 w 1", "0000 - -", "0000 - Z", points=points),
        player(2, "", "1 b 0", "", "0000 - U", points="1.0"),
    )
    assert [(game[0], game[3]) for game in games(reading) if game[1] == (1,)] == byes
    assert [line for line, _text in warnings(reading)] == [3]


def test_three_points_for_a_win_are_not_taken_for_byes():
    reading = read(
        player(1, "2 w 1", "3 w =", "2 w =", points="5.0"),
        player(2, "1 b 0", "4 w =", "1 b =", points="2.0"),
        player(3, "4 w 1", "1 b =", "", points="4.0"),
        player(4, "3 b 0", "2 b =", "", points="1.0"),
    )
    assert {game[4] for game in games(reading)} == {PLAYED}


def test_id_used_twice_identifies_nobody():
    reading = read(player(1, "2 w 1", id="9900011"), player(2, "1 b 0", id="9900011"))
    assert [entrant.outside_id for entrant in section(reading).entrants.values()] == ["", ""]
    assert warnings(reading) == [
        (4, "Player 1 and Player 2 have the same id, 9900011, so it is not used.")
    ]


@pytest.mark.parametrize(
    ("dates", "first", "last"),
    [
        ("042 2011/07/02\n052 2011-11-25", "2011-07-02", "2011-11-25"),
        ("042 25.02.2011\n052 ", "2011-02-25", "2011-02-25"),
        ("042 28. 07. 2005\n052 31. 07. 2005", "2005-07-28", "2005-07-31"),
        ("042 24/09/2010\n052 02/10/2010", "2010-09-24", "2010-10-02"),
        ("042 May 29, 2020", "2020-05-29", "2020-05-29"),
        ("042 11.09.26\n052 12.04.01", "2011-09-26", "2012-04-01"),
        ("042 08/04/2018\n052 10/06/2018\n132  18/04/08  18/04/15", "2018-04-08", "2018-06-10"),
    ],
)
def test_dates_as_programs_write_them(dates, first, last):
    (event,) = read_dated(dates).events
    assert (str(event.start_date), str(event.date)) == (first, last)


@pytest.mark.parametrize(
    "dates", ["042 08/04/2018", "042 10.09.13", "042 08/04/2018\n132 18/08/04"]
)
def test_date_that_can_be_read_in_two_ways_is_asked_about(dates):
    assert asked(read_dated(dates)) == ["date_order"]


def test_date_order_settles_a_date():
    assert read_dated("042 10.09.13", Options(date_order="ymd")).events[0].date == dt.date(
        2010, 9, 13
    )


@pytest.mark.parametrize("dates", ["", "052 soon", "042 2024/03/25\n052 2024/03/24"])
def test_missing_or_impossible_last_day_is_asked_for(dates):
    assert asked(read_dated(dates)) == ["date"]


@pytest.mark.parametrize(
    ("dates", "start"),
    [
        ("042 2024/03/20\n052 soon", dt.date(2024, 3, 20)),
        ("042 2024/03/26", None),
        ("042 01/02/2024", None),
    ],
)
def test_given_name_and_date_replace_those_of_the_file(dates, start):
    reading = read_dated(dates, NAMED)
    (event,) = reading.events
    assert (event.name, event.start_date, event.date) == ("Given Cup", start, NAMED.date)
    assert reading.problems == []


def test_reading_stops_at_the_first_line_past_a_limit():
    crowd = [player(number) for number in range(1, limits.ENTRANTS + 50)]
    assert error_lines(read(*crowd)) == [limits.ENTRANTS + 3]
    endless = ["0000 - U"] * (limits.ROUNDS + 1)
    assert error_lines(read(player(1, *endless), player(2, *endless))) == [3]

"""Sheets whose rows are games of their own: when they are read so, their ids and their times."""

from zoneinfo import ZoneInfo

import pytest

from tests.tournaments.formats.programs.samples import TOU
from tests.tournaments.formats.sheets.samples import (
    DAY,
    assert_problems,
    games,
    moments,
    read,
    read_events,
    shapes,
    source,
)
from tournaments.formats import limits
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options

LOG = """
    Date,Player 1,Score 1,Player 2,Score 2
    2024-03-05,Ada,400,Bo,300
    2024-03-05,Ada,410,Bo,420
    ,Bo,450,Cy,300
    2024-09-12,Ada,350,Cy,360
"""


def test_days_without_a_name_are_separate_games():
    reading = read(LOG)
    assert (reading.separate_games, reading.problems) == (True, [])
    assert moments(reading) == ["2024-03-05"] * 3 + ["2024-09-12"]
    assert all(event.is_single_game for event in reading.events)
    assert games(reading)[1] == ("1", ("Ada", "Bo"), (410, 420), None, "played")


def test_a_name_makes_one_tournament_and_is_asked_for_when_they_are_not_separate():
    named = read(LOG, name="Cup")
    assert (shapes(named), named.separate_games) == ([("Cup", "", 4)], False)
    assert [problem.option for problem in read(LOG, separate_games=False).errors] == ["name"]


def test_a_name_goes_to_the_file_that_lacks_one():
    other = source("tournament,date,white,black,result\nVase,2024-01-01,Ada,Bo,1-0", "vase.csv")
    reading = read_results([source(LOG), other], Options(name="Cup"))
    assert shapes(reading) == [("Cup", "", 4), ("Vase", "", 1)]


@pytest.mark.parametrize(
    ("headings", "row"), [("venue", "Hall"), ("kind,date", "tournament,2024-03-24")]
)
def test_sheet_without_days_or_of_the_kind_tournament_still_needs_a_name(headings, row):
    assert [each.option for each in read_events(headings, row, date=DAY).errors] == ["name"]


@pytest.mark.parametrize("kind", ["tournament", "match"])
def test_any_rows_can_be_taken_as_separate_games(kind):
    rows = [f"Cup,{kind},2024-03-01,A,1", f"Cup,{kind},2024-03-01,A,2", f"Vase,{kind},,,"]
    headings = "tournament,kind,date,section,round"
    reading = read_events(headings, *rows, separate_games=True, name="Open", date=DAY)
    assert (shapes(reading), reading.problems) == ([("", "", 1)] * 3, [])
    assert moments(reading) == ["2024-03-01", "2024-03-01", "2024-03-24"]
    assert {(s.name, s.games[0].round) for e in reading.events for s in e.sections} == {("", "1")}


def test_tournament_program_s_file_cannot_be_separate_games():
    reading = read_results([source(TOU, "a.tou")], Options(separate_games=True))
    assert_problems(reading, (0, "cannot be read as separate games"))


@pytest.mark.parametrize(
    ("headings", "cells"),
    [("round", ["1", "2", "3"]), ("section,game_id", [",7", "A,8", "A,9"])],
)
def test_rows_that_look_like_a_tournament_s_get_one_warning(headings, cells):
    reading = read_events(f"date,{headings}", *(f"2024-03-24,{each}" for each in cells))
    assert len(reading.events) == 3
    assert_problems(reading, (3, "read as a separate game"), warning=True)


def test_row_with_an_id_is_its_own_game_and_the_others_keep_their_grouping():
    rows = [",match,", ",match,", ",match,g1", ",match,g1", ",match,", "Cup,,", "Cup,,"]
    reading = read_events("date,tournament,kind,game_id", *(f"2024-03-24,{row}" for row in rows))
    expected = [("", "", 2), ("", "g1", 1), ("", "g1", 1), ("", "", 1), ("Cup", "", 2)]
    assert (shapes(reading), reading.problems) == (expected, [])


@pytest.mark.parametrize("kind", ["tournament", "match"])
def test_rows_with_a_name_stay_together_whatever_ids_they_have(kind):
    rows = [f"Cup,{kind},2024-03-24,{number},g{number}" for number in (1, 2)]
    reading = read_events("tournament,kind,date,round,game_id", *rows)
    assert (shapes(reading), reading.unread_headings) == ([("Cup", "", 2)], ["game_id"])


def test_ids_in_a_tournament_are_named_as_unread():
    reading = read_events("date,Game ID", "2024-03-24,1", "2024-03-24,2", name="Cup")
    assert (shapes(reading), reading.unread_headings) == ([("Cup", "", 2)], ["Game ID"])


@pytest.mark.parametrize("heading", ["gameId", "Game-ID", "ID partie", "Parti-id", "ID партии"])
def test_headings_of_the_id(heading):
    assert shapes(read_events(f"date,{heading}", "2024-03-24,g1")) == [("", "g1", 1)]


@pytest.mark.parametrize("heading", ["Game", "Game no", "ID", "Match id", "Link"])
def test_other_numbers_are_no_id(heading):
    reading = read_events(f"tournament,date,{heading}", "Cup,2024-03-24,1")
    assert shapes(reading) == [("Cup", "", 1)]


@pytest.mark.parametrize(
    ("text", "id"), [("17.0", "17"), ("007", "007"), ("3.10", "3.10"), ("aB/c", "aB/c"), ("-", "")]
)
def test_id_is_kept_as_its_sender_wrote_it(text, id):
    assert shapes(read_events("date,game_id", f"2024-03-24,{text}")) == [("", id, 1)]


@pytest.mark.parametrize(
    ("text", "words"), [("1.23457E+11", "rounded"), ("x" * (limits.GAME_ID + 1), "longer than")]
)
def test_damaged_id_is_an_error(text, words):
    assert_problems(read_events("date,game_id", f"2024-03-24,{text}"), (2, words))


def test_match_score_is_several_games_and_so_has_no_id():
    sheet = "date,white,black,result,draws,game_id\n2024-03-24,Ada,Bo,2-1,0,"
    assert [game[3] for game in games(read(sheet))] == ["1-0", "1-0", "0-1"]
    assert len(read(sheet).events) == 3
    assert "names one game" in read(sheet + "g1").errors[0].text()


def test_return_games_with_their_own_ids_are_not_two_sides_of_one():
    rows = ["1,Ada,400,Bo,300", "2,Bo,300,Ada,400", "3,Cy,410,Di,310", "4,Di,310,Cy,410"]
    lines = ["date,game_id,player1,score1,player2,score2", *(f"2024-03-24,{r}" for r in rows)]
    assert len(read("\n".join(lines)).events) == 4


def test_every_sort_of_game_stays_what_it_is_but_a_bye():
    reading = read("""
        date,player1,score1,player2,score2,player3,score3,result,rated,abandoned
        2024-03-24,Ada,,Bo,,,,+/-,,
        2024-03-24,Ada,300,Bo,200,Cy,100,,,3
        2024-03-24,Ada,,Bo,,,,0-1,no,
        2024-03-24,Ada,,Bye,,,,0-1,no,
    """)
    assert [game[1:] for game in games(reading)] == [
        (("Ada", "Bo"), (), "1-0", "forfeit"),
        (("Ada", "Bo", "Cy"), (300, 200, 100), None, "played"),
        (("Ada", "Bo"), (), "0-1", "unrated"),
    ]
    assert reading.events[1].sections[0].games[0].abandoned == (3,)
    assert_problems(reading, (5, "A bye is no game"), warning=True)


def test_a_person_s_games_share_an_entrant_under_the_commonest_spelling():
    rows = [f"2024-03-24,{name},Bo,1-0" for name in ["Asa", "Åsa", "Åsa"]]
    reading = read("\n".join(["date,white,black,result", *rows]))
    assert {game[1] for game in games(reading)} == {("Åsa", "Bo")}
    assert len({id(event.sections[0].entrants[2]) for event in reading.events}) == 1


@pytest.mark.parametrize(
    ("date", "time", "local"),
    [
        ("2024-03-05T18:00:00Z", "", "2024-03-05 19:00:00"),
        ("2024-07-05T22:30:00.250Z", "", "2024-07-06 00:30:00"),
        ("2024-03-05 01:00+03:00", "", "2024-03-04 23:00:00"),
        ("2024-03-05 18:00-05:00", "", "2024-03-06 00:00:00"),
        ("2024-03-05T04:00-05:00", "", "2024-03-05 10:00:00"),
        ("25.3.2024 18:00 GMT+0530", "", "2024-03-25 13:30:00"),
        ("2024-03-05", "23:30 UTC", "2024-03-06 00:30:00"),
        ("2024-03-05", "2024-03-04T23:30:00Z", "2024-03-05 00:30:00"),
        ("2024-03-05T18:00Z", "18:00", "2024-03-05 19:00:00"),
        ("", "2024-03-05T18:00:00+00", "2024-03-05 19:00:00"),
        ("2024-03-05", "18:00", "2024-03-05 18:00:00"),
        ("2024-03-05", "10:00-12:00", "2024-03-05 10:00:00"),
        ("2024-03-05", "11:00-1:00", "2024-03-05 11:00:00"),
        ("2024-03-05 18:00-19:30", "", "2024-03-05 18:00:00"),
    ],
)
def test_offset_is_converted_and_a_plain_time_or_a_span_stays(date, time, local):
    reading = read_events("date,time", f"{date},{time}", zone=ZoneInfo("Europe/Stockholm"))
    assert (moments(reading), reading.problems) == ([local], [])


def test_impossible_offset_is_an_error():
    assert_problems(read_events("date", "2024-03-05T18:00+25:00"), (2, "not a possible date"))

"""Which rows make an event, a section and an entrant."""

from datetime import date, time

import pytest

from tests.tournaments.formats.sheets.samples import (
    DAY,
    assert_problems,
    read,
    read_events,
    read_one,
)
from tournaments.formats.records import Entrant


def outline(reading):
    return [
        (event.name, str(event.date), [game.line for s in event.sections for game in s.games])
        for event in reading.events
    ]


def test_tournament_is_its_name_and_day_in_order_of_first_appearance():
    reading = read_events(
        "tournament,date",
        *("Zimný Open,2024-03-24", "Cup,2023-01-01", "zimny  open,24.3.2024", "Cup,2024-01-01"),
    )
    assert outline(reading) == [
        ("Zimný Open", "2024-03-24", [2, 4]),
        ("Cup", "2023-01-01", [3]),
        ("Cup", "2024-01-01", [5]),
    ]


def test_blank_cell_does_not_disagree():
    reading = read_events(
        "tournament,date,start_date,section,section_date",
        "Cup,2024-03-24,,B,",
        "Cup,2024-03-24 18:30,2024-03-01,A,",
        "Cup,2024-03-24,,b,2024-03-02",
    )
    [event] = reading.events
    assert (event.time, event.start_date, reading.problems) == (time(18, 30), date(2024, 3, 1), [])
    assert [(s.name, s.date, s.source) for s in event.sections] == [
        ("B", date(2024, 3, 2), "sheet.csv"),
        ("A", None, "sheet.csv"),
    ]


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ("2024-03-24 10:00,2024-03-02,2024-03-02", "start date 2024-03-02"),
        ("2024-03-24 10:00,2024-03-01,2024-03-03", "section date 2024-03-03"),
    ],
)
def test_rows_that_disagree_are_errors(second, words):
    first = "Cup,2024-03-24 10:00,2024-03-01,2024-03-02"
    reading = read_events("tournament,date,start_date,section_date", first, f"Cup,{second}")
    assert_problems(reading, (3, words))


def test_unknown_kind_and_impossible_date_are_errors_in_each_row():
    rows = ["Cup,2024-03-24,blitz", "Cup,2024-02-30,", "Cup,2024-02-30,"]
    reading = read_events("tournament,date,kind", *rows)
    assert_problems(reading, (2, "not a kind"), (3, "2024-02-30"), (4, "2024-02-30"))


def test_missing_name_date_or_order_is_asked_once():
    rows = [",2024-03-24", ",2024-03-25", "Cup,", "Vase,", "A,01/02/2024", "B,03/04/2024"]
    reading = read_events("tournament,date", *rows)
    asked = [(problem.line, problem.option) for problem in reading.problems]
    assert asked == [(2, "name"), (4, "date"), (6, "date_order")]


def test_any_date_column_settles_the_order():
    reading = read_events("tournament,date,start_date", "Cup,04/02/2024,03/30/2024")
    assert outline(reading) == [("Cup", "2024-04-02", [2])]


def test_options_replace_the_name_and_date_of_a_single_tournament():
    reading = read_events("tournament,date", "Cup,2020-01-01 10:00", name="Open", date=DAY)
    assert outline(reading) == [("Open", "2024-03-24", [2])]
    assert (reading.events[0].time, reading.events[0].start_date) == (time(10), None)


def test_options_only_fill_gaps_among_several():
    rows = ["Cup,2020-01-01", "Vase,", ",2021-01-01"]
    assert outline(read_events("tournament,date", *rows, name="Open", date=DAY)) == [
        ("Cup", "2020-01-01", [2]),
        ("Vase", "2024-03-24", [3]),
        ("Open", "2021-01-01", [4]),
    ]


@pytest.mark.parametrize(
    ("heading", "options"), [("tournament", {"date": DAY}), ("venue", {"name": "Cup"})]
)
def test_days_of_play_make_one_tournament(heading, options):
    rows = ["Cup,2024-03-23 10:00", "Cup,2024-03-22 14:00", "Cup,2024-03-24 09:00"]
    reading = read_events(f"{heading},date", *rows, **options)
    assert (outline(reading), reading.problems) == ([("Cup", "2024-03-24", [2, 3, 4])], [])
    assert (reading.events[0].start_date, reading.events[0].time) == (date(2024, 3, 22), None)


def test_rounds_that_go_on_the_next_day_are_a_warning():
    rows = ["Cup,2024-03-23,1", "Cup,2024-03-23,2", "Cup,2024-03-24,3"]
    reading = read_events("tournament,date,round", *rows)
    assert len(reading.events) == 2
    assert_problems(reading, (4, "from 2024-03-23 to 2024-03-24"), warning=True)


def test_rounds_that_start_again_the_next_day_are_not():
    rows = ["Cup,2024-03-23,1", "Cup,2024-03-23,2", "Cup,2024-03-24,1", "Cup,2024-03-24,2"]
    assert read_events("tournament,date,round", *rows).problems == []


@pytest.mark.parametrize("heading", ["section", "round"])
def test_column_filled_in_only_some_rows_is_a_warning(heading):
    reading = read_events(f"date,{heading}", "2024-03-24,1", "2024-03-24,", name="Open")
    assert_problems(reading, (3, f"no {heading}"), warning=True)


def test_named_match_is_its_name_day_and_time():
    rows = [f"Duel,2024-03-24 {hour}:00,match" for hour in (10, 14, 10)]
    reading = read_events("tournament,date,kind", *rows, "Duel,2024-03-24,tournament")
    assert [lines for *_, lines in outline(reading)] == [[2, 4], [3], [5]]
    assert [event.kind for event in reading.events] == ["match", "match", "tournament"]


def test_unnamed_match_is_a_run_of_rows_whose_rounds_go_up():
    reading = read(
        """
        kind,date,round,white,black,result
        match,2024-03-24,,Ada,Bo,1-0
        match,2024-03-24,,Bo,ADA,1-0
        match,2024-03-24,,Ada,Cy,1-0
        match,2024-03-24,1,Ada,Bo,1-0
        match,2024-03-24,2,Ada,Bo,1-0
        match,2024-03-24,2,Ada,Bo,1-0
        match,2024-03-24 20:00,3,Ada,Bo,1-0
        match,2024-03-25 20:00,4,Ada,Bo,1-0
        """,
        name="For tournaments only",
    )
    rounds = [[game.round for game in event.sections[0].games] for event in reading.events]
    assert rounds == [["1", "2"], ["1"], ["1", "2"], ["2"], ["3"], ["4"]]
    assert ({event.name for event in reading.events}, reading.problems) == ({""}, [])


def test_entrants_are_told_apart_by_id_and_else_by_name():
    reading = read_one("""
        player1,id1,player2,id2,result
        Jan Berg,0078,Jan Berg,79,1-0
        ,80,"Lönn, Åsa",,1-0
        asa lonn,,,78.0,1-0
        Cy Ek,80,Di,,1-0
        Cy Ek,,Di,81,1-0
    """)
    [section] = reading.events[0].sections
    assert section.entrants == {
        1: Entrant("Jan Berg", "78", line=2),
        2: Entrant("Jan Berg", "79", line=2),
        3: Entrant("Cy Ek", "80", line=3),
        4: Entrant("Lönn, Åsa", line=3),
        5: Entrant("Di", "81", line=5),
    }
    assert [game.seats for game in section.games] == [(1, 2), (3, 4), (4, 1), (3, 5), (3, 5)]
    assert reading.problems == []


def test_namesake_without_an_id_is_not_guessed():
    reading = read_one("player1,id1,player2,id2,result\nJan,1,Jan,2,1-0\nJan,,Bo,,1-0")
    assert_problems(reading, (3, "any of 1, 2"))


def test_one_id_under_two_names_is_a_warning():
    reading = read_one("player1,id1,player2,result\nAda,1,Bo,1-0\nCy,1,Bo,1-0")
    assert_problems(reading, (3, "“Cy” here, but “Ada”"), warning=True)


@pytest.mark.parametrize(
    "text", ["18:45", "18.45", "6:45 PM", "kl. 18.45", "0.78125", "1899-12-30 18:45:00"]
)
def test_time_column_gives_a_match_its_time(text):
    [event] = read_events("kind,Čas", f"match,{text}", date=DAY).events
    assert (event.date, event.time) == (DAY, time(18, 45))


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        *((f"2024-03-24,{text}", "not a time of day") for text in ["5+3", "25:00", "0.25", "45"]),
        ("2024-03-24 10:00,11:00", "time column says 11:00"),
    ],
)
def test_doubtful_time_is_an_error(cells, words):
    rows = f"match,{cells}", "match,2024-03-25,18:00"
    assert_problems(read_events("kind,date,time", *rows), (2, words))


def test_tournament_with_times_of_play_starts_at_the_first():
    rows = ["Cup,2024-03-24,13:00", "Cup,2024-03-24,9:30"]
    reading = read_events("tournament,date,time", *rows)
    [event] = reading.events
    assert event.time == time(9, 30)
    assert [game.line for game in event.sections[0].games] == [3, 2]
    assert_problems(reading, (3, "in the order of their times"), warning=True)


@pytest.mark.parametrize(
    ("column", "cells"), [("round", ["Semifinal", "Final"]), ("start_date", ["2024-03-23"] * 2)]
)
def test_times_do_not_reorder_rounds_or_several_days(column, cells):
    rows = [
        f"Cup,2024-03-24,{at},{cell}" for at, cell in zip(["19:00", "10:00"], cells, strict=True)
    ]
    reading = read_events(f"tournament,date,time,{column}", *rows)
    assert [game.line for game in reading.events[0].sections[0].games] == [2, 3]
    assert_problems(reading, (3, "in the order of the rows"), warning=True)


def test_time_column_without_any_time_of_day_is_left_out_with_a_warning():
    reading = read_events("kind,date,time", "match,2024-03-24,5+3", "match,2024-03-25,45 min")
    assert [event.time for event in reading.events] == [None, None]
    assert_problems(reading, (2, "holds no time of day"), warning=True)


def test_blank_under_a_round_that_opens_as_unrated_is_not_guessed():
    reading = read_events("tournament,date,round,rated", "Cup,2024-03-24,1,", ",,Final,no", ",,,")
    assert_problems(reading, (4, "Say in each row"))


def test_blank_under_a_section_that_opens_as_unrated_is_not_guessed():
    rows = ["Cup,2024-03-24,A,1,yes", ",,,2,no", ",,,3,", ",,Final,,no", ",,,,"]
    reading = read_events("tournament,date,section,round,rated", *rows)
    assert_problems(reading, (6, "Say in each row"))
    assert [game.round for game in reading.events[0].sections[1].games] == ["", ""]


def places(reading):
    return [
        (event.name, section.name, game.round)
        for event in reading.events
        for section in event.sections
        for game in section.games
    ]


@pytest.mark.parametrize("options", [{}, {"name": "Cup", "date": DAY}])
def test_rows_with_neither_name_nor_date_continue_the_one_above(options):
    rows = ["Cup,2024-03-24,A,1", ",,,", ",,,2", ",,B,1", "Cup,,,"]
    reading = read_events("tournament,date,section,round", *rows, **options)
    assert (len(reading.events), reading.problems) == (1, [])
    assert [place[1] + place[2] for place in places(reading)] == ["A1", "A1", "A2", "B1", "B1"]


def test_next_tournament_takes_nothing_from_the_one_above():
    rows = ["Cup,2024-03-24,A,4", "Vase,2024-05-01,,", ",,,"]
    reading = read_events("tournament,date,section,round", *rows)
    assert places(reading) == [("Cup", "A", "4"), ("Vase", "", ""), ("Vase", "", "")]


def test_match_does_not_continue_a_tournament_and_its_rounds_count_on():
    rows = ["Cup,2024-03-24,,3", ",,match,1", ",,,"]
    reading = read_events("tournament,date,kind,round", *rows, date=date(2024, 5, 1))
    assert places(reading) == [("Cup", "", "3"), ("", "", "1"), ("", "", "2")]
    assert len(reading.events) == 2

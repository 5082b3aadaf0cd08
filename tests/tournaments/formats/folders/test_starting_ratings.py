import datetime as dt
from decimal import Decimal

import pytest

from tests.folders import HEADINGS
from tests.tournaments.formats.folders.samples import TOU, assert_said, read, starts
from tournaments.formats.records import Status
from tournaments.formats.sheets.xlsx import write_xlsx

GAMES = HEADINGS + "1,Margit Hazelwick,400,Bo Ek,300\n1,Cy Falk,50,Bye,0\n"
NUMBERED = "Round,Winner,Winner Number,Winners Score,Opponent,Opponent Number,Opponents Score\n"
DAY = dt.date(2020, 3, 1)


def with_sheet(sheet, games=GAMES, **options):
    reading = read({"seeds.csv": sheet, "cup.csv": games}, name="Cup", date=DAY, **options)
    return reading, reading.events[0].sections[0]


def test_rows_give_rating_games_and_source_and_make_no_players():
    reading, section = with_sheet(
        "Name,Rating,Games,Source,Email\n"
        '"HAZELWICK, Margit",1650.5,40,Welsh list,m@example.invalid\n'
        "Stig Absent,1400,,,\nBye,0,,,\nBo Ek,1500,,,\nCy Falk,0,12,,"
    )
    assert {number: (each.name, each.start) for number, each in section.entrants.items()} == {
        1: ("Margit Hazelwick", (Decimal("1650.5"), 40, "Welsh list")),
        2: ("Bo Ek", (1500, None, "seeds.csv")),
        3: ("Cy Falk", None),
    }
    assert (reading.problems, reading.unread_headings) == ([], ["Email"])


@pytest.mark.parametrize(
    "sheet",
    [
        "Seeding\n\nFörnamn;Efternamn;Ingångsrating\r\nBo;Ek;1 500,0\r\n;;".encode("cp1252"),
        "Player\tStarting rating\nBo Ek\t1500*\nBo Ek\t1500\nCy Falk\t",
        write_xlsx([["Name", "Number", "Rating"], ["Bo Ek", 78, 1500]]),
    ],
    ids=["swedish", "repeated", "workbook"],
)
def test_sheet_is_read_as_people_save_it(sheet):
    reading, section = with_sheet(sheet)
    assert (starts(section), reading.problems) == ({"Bo Ek": 1500}, [])


@pytest.mark.parametrize("name", ["Margit Hazlewick", "Hazelwik Margit", "Maggie Hazelwick"])
def test_row_that_may_be_an_entrants_is_asked_about(name):
    sheet = f"Name,Rating\n{name},1650\nBo Ek,1500"
    reading, section = with_sheet(sheet)
    assert_said(reading, ("warning", "cup.csv:2", f"seeds.csv has “{name}, 1650”"))
    assert starts(section) == {"Bo Ek": 1500}
    reading, section = with_sheet(sheet, answers={reading.problems[0].question.key: "0"})
    assert starts(section) == {"Margit Hazelwick": 1650, "Bo Ek": 1500}


def test_only_row_and_only_entrant_that_are_left_over_are_asked_about():
    sheet = "Name,Rating\nPeggy Thorn,1650\nBo Ek,1500\nBye,1"
    assert_said(with_sheet(sheet + "\nCy Falk,")[0], ("warning", "cup.csv:2", "Peggy Thorn, 1650"))
    assert with_sheet(sheet)[0].problems == []


def test_like_name_is_no_doubt_when_the_entrant_has_a_row():
    reading, section = with_sheet("Name,Rating\nMargit Hazlewick,1650\nMargit Hazelwick,0")
    assert (starts(section), reading.problems) == ({}, [])


def test_two_ratings_are_an_error_only_for_someone_who_played():
    sheet = "Name,Rating\nBo Ek,1500\nStig Absent,1\nStig Absent,2\nbo ek,1600"
    reading, _section = with_sheet(sheet)
    assert_said(reading, ("error", "seeds.csv:5", "Bo Ek, 1500; bo ek, 1600"))
    reading, section = with_sheet(sheet, answers={reading.problems[0].question.key: "1"})
    assert (starts(section), reading.errors) == ({"Bo Ek": 1600}, [])


@pytest.mark.parametrize(
    ("sheet", "kind", "words"),
    [
        ("Name,Rating\nBo Ek,-5", "error", "not between"),
        ("Name,Rating\nBo Ek,15x0", "error", "not a number"),
        ("Name,Rapid rating\nBo Ek,1500", "error", "recognised as rating"),
        ("Name,Rating\n", "warning", "no players"),
        ("Name,Rating\nStig Absent,1500", "warning", "Nobody in this sheet"),
        ("No,Name,Rating,R1,R2,R3\n1,Bo Ek,1500,+2,-3,+4", "error", "recognised as player2"),
    ],
)
def test_sheet_that_gives_nothing_says_why(sheet, kind, words):
    assert_said(with_sheet(sheet)[0], (kind, "seeds.csv", words))


def test_numbers_are_ids_that_tell_namesakes_apart():
    games = NUMBERED + "1,Bo Ek,0078,400,Bo Ek,12,300\n2,Bo Ek,78,50,Bye,9999,0\n"
    games += "3,Cy Falk,0,400,Di Holm,0000,300"
    sheet = "Name,Number,Rating\nBo Ek,78,1700\nBo Ek,0012,1200\nCy Falk,0,1300"
    reading, section = with_sheet(sheet, games)
    assert [(each.id, each.start and each.start.rating) for each in section.entrants.values()] == [
        *[("78", 1700), ("12", 1200), ("", 1300), ("", None)]
    ]
    assert (section.games[1].status, reading.problems) == (Status.BYE, [])


@pytest.mark.parametrize(
    ("sheet", "doubts"),
    [("Name,Rating\nBo Ek,1700", 2), ("Name,Number,Rating\nUlla Strand,78,1700", 1)],
)
def test_row_that_fits_namesakes_or_only_a_number_is_not_used_unasked(sheet, doubts):
    reading, section = with_sheet(sheet, NUMBERED + "1,Bo Ek,78,400,Bo Ek,12,300")
    assert starts(section) == {}
    assert_said(reading, *[("warning", "cup.csv:2", "gets no starting rating")] * doubts)


def test_start_numbers_beside_white_and_black_are_no_ids():
    games = "White No,White,Result,Black No,Black\n1,Bo Ek,1-0,2,Cy Falk"
    _reading, section = with_sheet("Name,Rating\nBo Ek,1500", games)
    assert [each.id for each in section.entrants.values()] == ["", ""]


def test_without_an_index_a_sheet_is_for_the_results_named_like_it_or_beside_it():
    files = {}
    for name in ("a-results", "b", "c/games", "d/cup", "e", "f"):
        files[f"{name}.tou"] = TOU.replace("Cup", name)
    for rating, name in enumerate(["A Ratings", "b", "c/ratings", "d/entered", "today"], 1501):
        files[f"{name}.csv"] = f"Name,Rating\nBo Ek,{rating}"
    reading = read(files)
    given = [starts(event.sections[0])["Bo Ek"] for event in reading.events]
    assert given == [1501, 1502, 1503, 1504, 1505, 1505]
    assert_said(reading, ("warning", "today.csv", "starting ratings in e, f."))
    reading = read(files, left_out=["b.tou", "e.tou", "today.csv"])
    assert [starts(event.sections[0]) for event in reading.events][-1] == {}
    assert_said(reading, ("warning", "b.csv", "since b.tou is left out"))


def test_index_gives_a_sheet_to_a_section_a_tournament_or_several():
    files = {"a": GAMES, "b": GAMES, "c": GAMES, "seeds": "Name,Rating\nBo Ek,1500"}
    index = "file,tournament,date,section\na,Cup,2020-03-01,A\nb,Cup,2020-03-01,B\n"
    index += "c,Gala,2020-04-01,\n"

    def given(rows):
        reading = read(files | {"index": index + rows})
        return [bool(starts(each)) for event in reading.events for each in event.sections]

    assert given("seeds,Cup,2020-03-01,b") == [False, True, False]
    assert given("seeds,Cup,2020-03-01,") == [True, True, False]
    assert given("seeds,Cup,2020-03-01,A\nseeds,Gala,2020-04-01,") == [True, False, True]
    stray = read(files | {"index": index + "seeds,Cup,2020-03-02,A"})
    assert_said(stray, ("error", "index:5", "No results have"))


def test_rating_in_the_results_counts_before_the_sheets():
    games = "player1,starting_rating1,player2,result\nBo Ek,1600,Cy Falk,1-0"
    reading, section = with_sheet("Name,Rating\nBo Ek,1500\nCy Falk,1400", games)
    assert starts(section) == {"Bo Ek": 1600, "Cy Falk": 1400}
    assert_said(reading, ("warning", "seeds.csv", "Bo Ek has another"))


def test_player_list_alone_is_no_results():
    assert_said(read({"seeds": "Name,Rating\nBo Ek,1500"}), ("error", "seeds", "No column"))
    both = read({"a": "Name,Rating\nBo Ek,1500", "b": "Name,Rating\nBo Ek,1500"})
    assert "no results among" in both.errors[0].text()

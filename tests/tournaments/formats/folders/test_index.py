import datetime as dt

import pytest

from tests.folders import FILES, HEADINGS, INDEX
from tests.tournaments.formats.folders.samples import (
    DIVISION,
    TOU,
    assert_said,
    outline,
    read,
    starts,
)
from tournaments.formats.reading import IndexRow
from tournaments.formats.sheets.xlsx import write_xlsx

GAME = HEADINGS + "1,Ada Lind,400,Bo Ek,300\n"
TOP = "file,tournament,date,section\n"
OUTLINE = [("Spring Open", "2020-03-01", "A", "B"), ("Autumn Cup", "2020-10-04", "")]
DAY = dt.date(2020, 3, 1)


def config(name):
    return f"division A a.t\ndivision B b.t\nconfig event_name = '{name}'\n"


@pytest.mark.parametrize(
    "index",
    [
        INDEX,
        ("Our events\n\n" + INDEX.replace(",", ";") + ";;;\n").encode("utf-16"),
        INDEX.replace("2020-03-01", "1.3.2020").replace("2020-10-04", "October 4 2020"),
        INDEX.replace(TOP, "Filnamn,Tävling,Datum,Grupp\n"),
        INDEX.replace("\nspring", "\nC:\\Results\\SPRING").replace("\nautumn", "\n./autumn"),
        INDEX.replace(".csv", ""),
        write_xlsx([line.split(",") for line in INDEX.splitlines()]),
    ],
    ids=["plain", "saved", "dates", "swedish", "paths", "no extensions", "workbook"],
)
def test_index_among_the_files_names_dates_and_orders_them(index):
    reading = read(dict(sorted(FILES.items())) | {"list": index})
    assert (outline(reading), reading.problems) == (OUTLINE, [])
    sections = [section for event in reading.events for section in event.sections]
    assert list(map(starts, sections)) == [
        {"Ada Lind": 1700, "Bo Ek": 1700},
        {},
        {"Eva Nord": 1687, "Bo Ek": 1999},
    ]


def test_date_that_has_two_readings_is_asked_about_once():
    index = INDEX.replace("2020-03-01", "03/01/2020").replace("2020-10-04", "10/04/2020")
    assert_said(read(FILES | {"index": index}), ("error", "index:2", "can mean"))
    assert outline(read(FILES | {"index": index}, date_order="mdy")) == OUTLINE


def test_what_only_the_index_or_only_the_folder_has_is_named():
    files = FILES | {"index": INDEX + "gone.csv,Gala,2020-12-01,\n", "extra.csv": GAME}
    files |= {"spring-b-ratings.csv": "Name,Rating\nCy Falk,1", "today.csv": "Name,Rating\nA,1"}
    assert_said(
        read(files),
        ("error", "index:7", "“gone.csv” is in the index"),
        ("error", "extra.csv", "not in the index"),
        ("error", "spring-b-ratings.csv", "not in the index"),
        ("warning", "today.csv", "was not read"),
    )
    reading = read(files, left_out=["gone.csv", "Extra.csv", "*b-ratings*", "today.csv"])
    assert (outline(reading), reading.problems) == (OUTLINE, [])
    assert "no “extra” to leave out" in read(files, left_out=["extra"]).errors[1].text()


@pytest.mark.parametrize(
    ("rows", "place", "words"),
    [
        ("a.csv,Cup,2020-03-01,\na.csv,Gala,2020-03-02,", "index:3", "in row 2 too"),
        ("a.csv,Cup,2020-13-01,", "index:2", "not a possible date"),
        ("a.csv,Cup,2020-03-01,\n,Gala,2020-03-02,", "index:3", "names no file"),
        ("a.csv,,2020-03-01,", "a.csv", "name of the tournament is missing"),
        (f"a.csv,Cup,2020-03-01,{'x' * 151}", "index:2", "longer than"),
        ("", "index", "names no files"),
    ],
)
def test_bad_row_is_an_error(rows, place, words):
    assert_said(read({"a.csv": GAME, "index": TOP + rows}), ("error", place, words))


def test_name_that_fits_two_files_needs_its_folder():
    files = {"2020/a.csv": GAME, "2021/a.csv": GAME}
    reading = read(files | {"index": TOP + "a.csv,Cup,2020-03-01,"})
    assert "can be any of 2020/a.csv, 2021/a.csv" in reading.errors[0].text()
    reading = read(files | {"index": TOP + "2021\\a.csv,Cup,2021-03-01,\n2020,Cup,2020-03-01,"})
    assert outline(reading) == [("Cup", "2021-03-01", ""), ("Cup", "2020-03-01", "")]


def test_name_whose_accents_a_zip_has_garbled_is_found():
    reading = read({"v†rcupen.csv": GAME, "index": TOP + "vårcupen.csv,Cup,2020-03-01,"})
    assert (outline(reading), reading.problems) == ([("Cup", "2020-03-01", "")], [])


def test_row_overrules_a_file_and_its_blanks_do_not():
    index = "file,tournament,date,start_date\nown,,,\nother,Gala,2020-05-03,2020-05-01"
    reading = read({"own": TOU, "other": TOU, "index": index})
    assert outline(reading) == [("Cup", "2020-01-02", "A"), ("Gala", "2020-05-03", "A")]
    assert reading.events[1].start_date == dt.date(2020, 5, 1)
    late = read({"other": TOU, "index": index.replace("own,,,\n", "").replace("05-01", "05-04")})
    assert_said(late, ("error", "other", "after the last day"))


def test_sections_without_names_get_those_of_their_files_and_two_cannot_share_one():
    files = {"top-results.csv": GAME, "rest.csv": GAME}
    index = TOP + "top-results.csv,Cup,2020-03-01,{0}\nrest.csv,CUP,2020-03-01,{0}"
    assert outline(read(files | {"i": index.format("")})) == [("Cup", "2020-03-01", "top", "rest")]
    assert_said(read(files | {"i": index.format("A")}), ("error", "rest.csv", "both the section"))


def test_order_that_cannot_be_kept_is_a_warning():
    index = TOP + "a,Cup,2020-03-01,A\nb,Blitz,2020-03-01,\nc,Cup,2020-03-01,Final"
    reading = read({"a": GAME, "b": GAME, "c": GAME, "index": index})
    assert_said(reading, ("warning", "c", "comes before Blitz"))


def test_history_in_one_file_keeps_its_own_events():
    history = "tournament,date,white,black,result\nCup,2020-01-05,A,B,1-0\nGala,2020-02-05,A,B,1-0"
    assert read({"all": history, "index": TOP + "all,,,"}).problems == []
    reading = read({"all": history, "index": TOP + "all,Open,2020-03-01,"})
    assert_said(reading, ("warning", "all", "2 events, which keep their own"))


@pytest.mark.parametrize("listed", ["{}", "{}/config.tsh", "{0}/a.t,Cup {0},{0}-03-01,\n{0}/b.t"])
def test_each_folder_of_tsh_files_is_a_tournament(listed):
    files, index = {}, TOP
    for year in (2020, 2021):
        files |= {f"{year}/a.t": DIVISION, f"{year}/b.t": DIVISION}
        files[f"{year}/config.tsh"] = config("Old name")
        index += f"{listed.format(year)},Cup {year},{year}-03-01,\n"
    reading = read(files | {"index": index})
    assert reading.problems == []
    assert outline(reading) == [(f"Cup {n}", f"{n}-03-01", "A", "B") for n in (2020, 2021)]


def test_without_an_index_files_say_what_they_can_and_the_rest_is_typed():
    files = {"cup.tou": TOU, "x/a.t": DIVISION, "x/b.t": DIVISION, "x/config.tsh": config("Gala")}
    files |= {"open.csv": GAME, "README.txt": "Our results", "prizes.pdf": b"%PDF-1.4"}
    lacking = [each.name for each in read(files).files if each.lacks_name_or_date]
    assert lacking == ["x/a.t", "x/b.t", "x/config.tsh", "open.csv"]
    reading = read(files, typed_rows={1: IndexRow(date=DAY), 4: IndexRow(name="Open", date=DAY)})
    assert outline(reading) == [
        ("Cup", "2020-01-02", "A"),
        ("Gala", "2020-03-01", "A", "B"),
        ("Open", "2020-03-01", ""),
    ]
    assert_said(reading, ("warning", "README.txt", "left out"), ("warning", "prizes", "left out"))


def test_two_indexes_are_refused():
    assert_said(read(FILES | {"a": INDEX, "b": INDEX}), ("error", "b", "a is an index too"))


def test_chosen_columns_are_those_of_the_sheets_that_were_not_understood():
    files = {"a": GAME, "b": "x,y,z\nCy,Di,1-0", "index": TOP + "a,A,2020-03-01,\nb,B,2020-03-02,"}
    assert [each.header for each in read(files).columns] == ["x", "y", "z"]
    reading = read(files, columns={0: "player1", 1: "player2", 2: "result"})
    assert (len(reading.events), reading.errors) == (2, [])


def test_index_with_a_rating_column_is_still_the_index():
    index = "file,tournament,date,rating\na.csv,Cup,2020-03-01,yes"
    for each in (index, index.replace("tournament", "name")):
        assert outline(read({"a.csv": GAME, "list.csv": each})) == [("Cup", "2020-03-01", "")]

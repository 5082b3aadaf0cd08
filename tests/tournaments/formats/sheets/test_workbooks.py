from datetime import date, datetime, time

import pytest

from tests.tournaments.formats.sheets.books import FIXTURES, edited, workbook
from tests.tournaments.formats.sheets.samples import DAY, assert_problems, games
from tournaments.formats import limits
from tournaments.formats.files import all_text, read_results
from tournaments.formats.reading import Options, Source
from tournaments.imports.player_lists import read_player_list

HEADINGS = ["Round", "White", "Black", "Result"]
ONE_GAME = [HEADINGS, [1, "Ada", "Bo", "1-0"]]


def with_row_3_hidden(rows):
    return edited(workbook(A=rows), '<row r="3"', '<row r="3" hidden="1"')


def read_book(content, **options):
    return read_results([Source("book", content)], Options("Open", DAY, **options))


@pytest.mark.parametrize("format", ["XLS", "ODS"])
def test_older_and_open_formats_are_told_by_content(format):
    content = (FIXTURES / f"spring_cup.{format.lower()}").read_bytes()
    reading = read_results([Source("misnamed.csv", content)], Options())
    [event] = reading.events
    assert (reading.format, event.name, event.date) == (format, "Spring Cup", date(2024, 3, 4))
    assert games(reading) == [
        ("1", ("Åsa Lönn", "Ľubo Šťur"), (412, -3), None, "played"),
        ("2", ("Ľubo Šťur",), (50,), None, "bye"),
    ]
    assert [(each.id, each.line) for each in event.sections[0].entrants.values()] == [
        ("7", 4),
        ("12", 4),
    ]


def test_dates_times_and_halves_in_their_own_cell_types():
    moment = datetime(2024, 3, 4, 19, 30, 7)
    rows = [[], [None, "Kind", "Date", "White", "Black", "Result"]]
    rows.append([None, "match", moment, "Ada", "Bo", 0.5])
    reading = read_results([Source("book", workbook(Games=rows))], Options())
    [event] = reading.events
    assert (reading.format, event.date, event.time) == ("XLSX", date(2024, 3, 4), time(19, 30, 7))
    assert [(game.result, game.line) for game in event.sections[0].games] == [("1/2-1/2", 3)]


def test_player_list_in_a_workbook():
    content = workbook(Players=[["Name", "Number", "Rating"], ["Ada", 123456789012, 1500.1 + 0.1]])
    [ada] = read_player_list(Source("book", content), Options()).players
    assert (ada.person.id, str(ada.rating)) == ("123456789012", "1500.2")


def test_merged_round_belongs_to_each_of_its_games():
    rows = [HEADINGS, [4, "Ada", "Bo", "1-0"], [None, "Cy", "Di", "0-1"]]
    merged = '</sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells>'
    content = edited(workbook(Games=rows), "</sheetData>", merged)
    assert [game[0] for game in games(read_book(content))] == ["4", "4"]


def test_failed_formula_is_not_a_blank():
    failed = '<c r="A2" t="e"><f>1/0</f><v>#DIV/0!</v>'
    content = edited(workbook(A=ONE_GAME), '<c r="A2"><v>1.0</v>', failed)
    assert_problems(read_book(content), (2, "#DIV/0!"))


def test_worksheets_with_the_same_players_are_one_section():
    reading = read_book(workbook(R1=ONE_GAME, R2=[HEADINGS, [2, "Cy", "Ada", "0-1"]]))
    [section] = reading.events[0].sections
    assert [game.seats for game in section.games] == [(1, 2), (3, 1)]
    assert_problems(reading, (2, "R1, R2 were read as one section"), warning=True)


def test_worksheets_with_different_players_are_a_section_each():
    reading = read_book(workbook(Elite=ONE_GAME, Youth=[HEADINGS, [1, "Cy", "Di", "0-1"]]))
    assert [(section.name, section.source) for section in reading.events[0].sections] == [
        ("Elite", "book [Elite]"),
        ("Youth", "book [Youth]"),
    ]
    assert_problems(reading, (2, "a section each"), warning=True)


def test_worksheet_that_is_not_read_is_named():
    reading = read_book(workbook(Notes=[["Thanks to all"]], Empty=[], Games=ONE_GAME))
    assert len(games(reading)) == 1
    assert [(each.source, each.warning) for each in reading.problems] == [("book [Notes]", True)]


def test_chosen_columns_serve_every_worksheet_with_those_headings():
    rows = [["Weiss", "Schwarz", "Result"], ["Ada", "Bo", "1-0"]]
    reading = read_book(workbook(A=rows, B=rows), columns={0: "player1", 1: "player2"})
    assert len(games(reading)) == 2


@pytest.mark.parametrize(("column", "row"), [("XFD", 1048576), ("XFD", 3), ("Z", 1048576)])
def test_tiny_workbook_with_a_huge_range_is_refused(column, row):
    stray = f'<row r="{row}"><c r="{column}{row}"><v>1</v></c></row></sheetData>'
    content = edited(workbook(Games=ONE_GAME), "</sheetData>", stray)
    assert_problems(read_book(content), (0, "stray cell"))


def test_huge_range_in_an_ods_is_refused():
    assert_problems(read_book((FIXTURES / "stray_cell.ods").read_bytes()), (0, "damaged"))


def test_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2**20)
    content = workbook(Games=[[f"{n}{'x' * 30_000}"] for n in range(40)])
    assert_problems(read_book(content), (0, "larger than 1 MB"))


def test_workbook_that_never_opens_is_given_up(monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_SECONDS", 0)
    assert_problems(read_book(workbook(Games=ONE_GAME)), (0, "too long"))


@pytest.mark.parametrize("name", ["spring_cup.xls", "spring_cup.ods"])
def test_workbook_cut_short_is_refused(name):
    assert_problems(read_book((FIXTURES / name).read_bytes()[:900]), (0, "damaged"))


@pytest.mark.parametrize("name", ["hidden.xlsx", "hidden.xls", "hidden.ods"])
def test_what_is_hidden_is_left_out_and_named(name):
    """One workbook as LibreOffice saves it, with merged cells, times and numbers as text."""
    reading = read_results([Source("book", (FIXTURES / name).read_bytes())], Options())
    [event] = reading.events
    assert (event.name, event.date, event.time) == ("Spring Cup", date(2024, 3, 4), time(10, 20))
    assert games(reading) == [
        ("1", ("Åsa Lönn", "Ľubo Šťur"), (412, 377), None, "played"),
        ("1", ("Cleo Berg", "Dag Holm"), (400, 300), None, "unrated"),
        ("2", ("Åsa Lönn", "Cleo Berg"), (390, 391), None, "played"),
        ("2", ("Dag Holm", "Ľubo Šťur"), (350, -3), None, "played"),
    ]
    assert_problems(reading, (0, "“Draft”"), (4, "read: 4, 6–7."), (0, "“Secret”"), warning=True)


def test_hidden_row_still_gives_its_round_to_the_rows_below():
    rows = [*ONE_GAME, [2, "Old", "Bo", "?"], [None, "Cy", "Ada", "0-1"]]
    reading = read_book(with_row_3_hidden(rows))
    assert [game[:2] for game in games(reading)] == [("1", ("Ada", "Bo")), ("2", ("Cy", "Ada"))]
    assert_problems(reading, (3, "hidden"), warning=True)


def test_hidden_row_of_a_player_list_is_left_out():
    rows = [["Name"], ["Ada"], ["Bo"]]
    content = with_row_3_hidden(rows)
    reading = read_player_list(Source("book", content), Options())
    assert [each.person.name for each in reading.players] == ["Ada"]


def test_search_for_a_name_sees_hidden_cells():
    text = all_text(Source("book", (FIXTURES / "hidden.xlsx").read_bytes()))
    assert "Old Row" in text
    assert "Ed Fi" in text

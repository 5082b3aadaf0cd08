"""What holds for every kind of table."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tournaments.formats.crosstables import samples
from tests.tournaments.formats.crosstables.samples import read, told
from tests.tournaments.formats.damaged_texts import SHEETS, check, damaged
from tests.tournaments.formats.programs.samples import NAMED, SWISS_PERFECT, errors
from tests.tournaments.formats.sheets import books
from tournaments.formats import limits
from tournaments.formats.crosstables.reader import recognises
from tournaments.formats.decoding import Text
from tournaments.formats.files import read_results
from tournaments.formats.reading import FileKind, Source

SHEET_LIKE = [samples.BY_START, samples.BY_RANK, samples.GRID, samples.PAIRINGS, samples.SCORES]
ALL = [*SHEET_LIKE, samples.US_CHESS, SWISS_PERFECT]
GAME_ROWS = "round;player1;score1;player2;score2\n1;Vera;410;Otto;350\n"


def workbook(**sheets):
    tables = {}
    for title, text in sheets.items():
        tables[title] = [list(map(as_typed, line.split(";"))) for line in text.splitlines()]
    return books.workbook(**tables)


def as_typed(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


def with_commas(text):
    return "\n".join('"' + line.replace(";", '","') + '"' for line in text.splitlines())


@pytest.mark.parametrize("text", SHEET_LIKE)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: workbook(Table=text),
        lambda text: with_commas(text).encode("cp1252"),
        lambda text: text.replace(";", "\t").replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace(" ", "\xa0").replace("\n", "\n\n"),
        lambda text: "".join(f";{line};;\n" for line in text.splitlines()),
    ],
)
def test_table_reads_the_same_however_it_is_saved(text, save):
    reading = read(save(text))
    assert (told(reading), reading.problems) == (told(read(text)), [])


def test_worksheets_are_sections():
    reading = read(workbook(Open=samples.BY_START, Notes="Thanks to all", Club=samples.GRID))
    assert [each.name for each in reading.events[0].sections] == ["Open", "Club"]
    assert [each.source for each in reading.problems] == ["table.csv [Notes]"]


def test_workbook_with_a_game_per_row_is_read_by_those_rows():
    reading = read(workbook(Table=samples.SCORES, Games=GAME_ROWS))
    assert told(reading) == [("1", "VO", (410, 350), "played")]


def test_tables_are_results_in_a_folder():
    sources = [
        Source("a.xlsx", workbook(A=samples.GRID)),
        Source("b.csv", samples.BY_RANK.encode()),
    ]
    reading = read_results(sources, NAMED)
    assert [each.kind for each in reading.files] == [FileKind.RESULTS] * 2
    assert [each.name for each in reading.events] == ["Club Cup 2024", "Harbour Open 2024"]


@pytest.mark.parametrize(
    "text",
    [
        *SHEETS,
        "event,player1,player2,result\nCup,w12,l3,1-0\nCup,d4,w12,0-1\n",
        "Round 1 on 2024/03/23\nBoard,White,Result,Black\n1,Vera,1 - 0,Otto\n",
        "Round 1\nBo.,White,Result,Black,Rated\n1,Vera,1 - 0,Otto,no\n",
        "file,tournament,section\na.csv,Cup,D1P\nb.csv,Cup,D2\nc.csv,Cup,D3\n",
        "file,tournament,section\na.csv,Cup,W1A\nb.csv,Cup,W2\nc.csv,Cup,W3\n",
        "Name,1,2,3\nVera,1,0,1\nOtto,0,1,1\nIda,1,1,0\n",
        "Name,Class 1,Class 2\nVera,5b,6b\nOtto,4b,5b\n",
    ],
)
def test_other_sheets_are_no_crosstables(text):
    assert not recognises(Text("a.csv", text, "utf-8"))


def test_table_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "CROSSTABLE_ROWS", 7)
    assert errors(read(samples.BY_START)) == [(0, "There are more than 7 rows.")]


@pytest.mark.parametrize("text", ALL, ids=range(len(ALL)))
@settings(derandomize=True, max_examples=150, deadline=None)
@given(data=st.data())
def test_damaged_table_gives_results_or_names_the_line(text, data):
    text = data.draw(damaged(text)).replace("\r", "")
    if recognises(Text("table.csv", text, "utf-8")) and "\0" not in text:
        check(read(text), {"table.csv": text})

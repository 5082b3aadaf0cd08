import io
import re
import zipfile
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from federation.names.folding import tidy
from tests.tournaments.formats.sheets.samples import DAY
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source
from tournaments.formats.records import (
    Entrant,
    Event,
    GameRecord,
    Kind,
    ListedPlayer,
    Result,
    SectionRecord,
    Status,
)
from tournaments.formats.sheets import xlsx
from tournaments.formats.sheets.writer import (
    player_rows,
    result_rows,
    template_rows,
    write_csv,
)
from tournaments.formats.sheets.xlsx import write_xlsx
from tournaments.imports.player_lists import DETAIL_HEADINGS, read_player_list

PAIR = {1: Entrant("Ada", "7"), 2: Entrant("Bo")}
WIN = GameRecord("", (1, 2), result=Result.WIN)


def as_csv(rows):
    return Source("export", write_csv(rows).encode())


def as_xlsx(rows):
    return Source("export", write_xlsx(rows))


def meaning(events):
    """Everything but line numbers and start numbers."""
    return [
        (
            replace(event, sections=[]),
            replace(section, entrants={}, games=[], source=""),
            game._replace(seats=(), line=0),
            [replace(section.entrants[seat], line=0) for seat in game.seats],
        )
        for event in events
        for section in event.sections
        for game in section.games
    ]


def test_results_are_written_in_the_layout():
    section = SectionRecord(
        "A", date(2024, 3, 2), PAIR, [GameRecord("1", (2, 1), (-5, 300), abandoned=(1, 2))]
    )
    event = Event("Cup", DAY, time(0, 0), date(2024, 3, 1), sections=[section])
    assert write_csv(result_rows([event])).splitlines() == [
        "tournament,date,start_date,kind,section,section_date,round,player1,id1,score1,player2,id2,"
        "score2,player3,id3,score3,player4,id4,score4,result,status,abandoned,rated",
        "Cup,2024-03-24 00:00:00,2024-03-01,tournament,A,2024-03-02,1,Bo,,-5,Ada,7,300,"
        ",,,,,,,played,1 2,",
    ]


def test_csv_text_is_never_a_formula_and_numbers_stay_numbers():
    row = [
        "=1+1",
        "+a",
        "-a",
        "@a",
        "\ta",
        "'=a",
        "'t Hart",
        -5,
        Decimal("-1E+3"),
        1.5,
        None,
        "1-0",
    ]
    assert write_csv([row]) == "'=1+1,'+a,'-a,'@a,'\ta,''=a,'t Hart,-5,-1000,1.5,,1-0\n"


def test_xlsx_text_is_never_a_formula_and_numbers_stay_numbers():
    content = write_xlsx([list("abcdef"), ["=1+1", "1-0", None, -5, Decimal("1.5"), DAY]])
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheet = book.get_sheet_by_index(0, load_merged_cells=False)
    assert sheet.to_python()[1] == ["=1+1", "1-0", "", -5, 1.5, DAY]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")


def cells_in(rows):
    book = CalamineWorkbook.from_filelike(io.BytesIO(write_xlsx(rows)))
    return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


def test_xlsx_keeps_any_text_and_tells_equal_values_of_two_kinds_apart():
    texts = ["<b>&amp;</b>", " a ", "a\nb", "a\x01b", "_x0041_", "李😀", "1"]
    texts += ["007", "_x0041_x0042_", "<r>a</r>", "https://example.org", "{=A1}"]
    others = [1, 0, 0.1, 10**12, Decimal("1E+3"), DAY]
    rows = [texts + texts[: len(others)], texts + others]
    assert cells_in(rows) == rows


def test_xlsx_cell_has_its_own_kind_whatever_stands_above_it():
    rows = [["a", "b", "c"], [1, "1", None], [1.5, 2, "soon"], ["007", 0.5, DAY]]
    assert cells_in(rows)[1:] == [[1, "1", ""], *rows[2:]]


def test_xlsx_has_as_text_what_a_day_cannot_hold():
    rows = [["date"], [DAY], [datetime(2024, 3, 24, 19, 30, 7)], [date(1890, 1, 2)]]
    assert cells_in(rows)[1:] == [[DAY], ["2024-03-24 19:30:07"], ["1890-01-02"]]


def test_xlsx_without_rows_has_its_headings():
    assert cells_in([["a", "b"]]) == [["a", "b"]]


def test_xlsx_columns_of_text_and_of_results_stay_text_when_they_are_edited():
    rows = [["name", "result", "score"], ["007", None, 1]]
    with zipfile.ZipFile(io.BytesIO(write_xlsx(rows))) as book:
        sheet, styles = (book.read(f"xl/{n}.xml").decode() for n in ("worksheets/sheet1", "styles"))
    [text] = re.findall(r'<numFmt numFmtId="(\d+)" formatCode="@"', styles)
    formats = re.findall(r'<xf numFmtId="(\d+)"', styles.partition("<cellXfs")[2])
    [(first, last, style)] = re.findall(r'<col min="(.)" max="(.)"[^>]* style="(\d+)"', sheet)
    assert (first, last, formats[int(style)]) == ("1", "2", text)
    assert f'<c r="A2" s="{style}"' in sheet


def test_rows_past_the_end_of_a_worksheet_go_on_in_the_next(monkeypatch):
    monkeypatch.setattr(xlsx, "_XLSX_ROWS", 3)
    players = read_player_list(as_xlsx([["name"], *"ABCDE"]), Options()).players
    assert [(each.person.name, each.person.line) for each in players] == [
        *[("A", 2), ("B", 3), ("C", 2), ("D", 3), ("E", 2)]
    ]


def test_sections_written_apart_read_back_as_one_tournament():
    parts = [("League", "Spring"), ("Cup", ""), ("League", "Autumn")]
    events = [
        Event(name, DAY, sections=[SectionRecord(part, None, PAIR, [WIN])]) for name, part in parts
    ]
    reading = read_results([as_csv(result_rows(events))], Options())
    assert [(event.name, [s.name for s in event.sections]) for event in reading.events] == [
        ("League", ["Spring", "Autumn"]),
        ("Cup", [""]),
    ]


def test_unnamed_matches_of_the_same_players_stay_apart():
    match = Event("", DAY, kind=Kind.MATCH, sections=[SectionRecord("", None, PAIR, [WIN, WIN])])
    reading = read_results([as_csv(result_rows([match, match]))], Options())
    assert [len(event.sections[0].games) for event in reading.events] == [2, 2]


@pytest.mark.parametrize("write", [as_csv, as_xlsx])
def test_template_reads_without_a_problem(write):
    reading = read_results([write(template_rows())], Options())
    assert ([event.kind for event in reading.events], reading.problems) == (list(Kind), [])


NAMES = st.builds(
    lambda start, rest: tidy(f"{start}x{rest}"),
    st.sampled_from(["", "=", "-", "+", "@", "'", "'=", "''-", '"']),
    st.text("aZ ,;|\"'=_1åŠЖ李", max_size=8).map(lambda text: text.replace("|", "")),
)
DAYS = st.dates(date(1890, 1, 1), date(2100, 1, 1))


@st.composite
def some_games(draw):
    status = draw(st.sampled_from(Status))
    count = {Status.BYE: 1, Status.FORFEIT: 2}.get(status) or draw(st.integers(2, 4))
    seats = tuple(draw(st.permutations([1, 2, 3, 4]))[:count])
    played = [None, Result.WIN, Result.DRAW, Result.LOSS] if count == 2 else [None]
    results = {
        Status.PLAYED: played,
        Status.UNRATED: played,
        Status.FORFEIT: [None, *Result],
        Status.BYE: [None, Result.DRAW, Result.LOSS],
    }
    result = draw(st.sampled_from(results[status]))
    scores = st.tuples(*[st.integers(-500, 1500) | st.integers(0, 1)] * count)
    scores = draw(scores | st.just(()) if result or count == 1 else scores)
    abandoned = tuple(sorted(draw(st.sets(st.integers(1, count)))))
    return GameRecord(
        draw(st.sampled_from(["1", "12", "Final"])), seats, scores, result, status, abandoned
    )


@st.composite
def some_events(draw):
    events = []
    for number in range(draw(st.integers(1, 2))):
        entrants = {
            n: Entrant(draw(NAMES), id) for n, id in enumerate(["1", "20", "A-3", "e.4"], 1)
        }
        sections = [
            SectionRecord(
                name,
                draw(st.none() | DAYS),
                entrants,
                draw(st.lists(some_games(), min_size=1, max_size=3)),
            )
            for name in draw(st.sampled_from([[""], ["A", "-B"]]))
        ]
        first, last = sorted([draw(DAYS), draw(DAYS)])
        clock = draw(st.none() | st.times().map(lambda each: each.replace(microsecond=0)))
        start, kind = draw(st.sampled_from([None, first])), draw(st.sampled_from(Kind))
        events.append(Event(f"{draw(NAMES)} {number}", last, clock, start, kind, sections))
    return events


SOME_PLAYERS = st.lists(
    st.builds(
        ListedPlayer,
        st.builds(
            Entrant,
            NAMES,
            id=st.sampled_from(["", "7", "A-3"]),
            outside_id=st.sampled_from(["", "fide:12", "fide:12|wespa:AB3"]),
            details=st.fixed_dictionaries(
                {},
                optional={
                    "club": NAMES,
                    "country": st.sampled_from(["NA", "SWE"]),
                    "birth_year": st.integers(1900, 2020),
                },
            ),
        ),
        aliases=st.lists(NAMES, max_size=2, unique=True).map(tuple),
        rating=st.none() | st.decimals(10, 3000, places=3),
        games=st.none() | st.integers(0, 5000),
        as_of=st.none() | DAYS,
        reason=st.just("") | NAMES,
    ),
    min_size=1,
    max_size=4,
)


def assert_results_read_back(events, write):
    reading = read_results([write(result_rows(events))], Options())
    assert (meaning(reading.events), reading.problems) == (meaning(events), [])


def assert_players_read_back(players, write):
    reading = read_player_list(write(player_rows(players, DETAIL_HEADINGS)), Options())
    found = [replace(each, person=replace(each.person, line=0)) for each in reading.players]
    assert (found, reading.problems) == (players, [])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(some_events(), SOME_PLAYERS)
def test_csv_reads_back_the_same(events, players):
    assert_results_read_back(events, as_csv)
    assert_players_read_back(players, as_csv)


@settings(derandomize=True, max_examples=8, deadline=None)
@given(some_events(), SOME_PLAYERS)
def test_xlsx_reads_back_the_same(events, players):
    assert_results_read_back(events, as_xlsx)
    assert_players_read_back(players, as_xlsx)

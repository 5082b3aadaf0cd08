"""What holds for every format: several files at once, limits, secrets and damage."""

from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tournaments.formats.damaged_bytes import damaged
from tests.tournaments.formats.sheets.samples import DAY, assert_problems, read, read_one, source
from tournaments.formats import limits
from tournaments.formats.bounds import check_limits
from tournaments.formats.files import read_results, without_secrets
from tournaments.formats.reading import Options, Source
from tournaments.formats.records import Entrant, Event, SectionRecord
from tournaments.formats.sheets.writer import template_rows, write_csv
from tournaments.formats.sheets.xlsx import write_xlsx
from tournaments.imports.player_lists import read_player_list

TOU = "*M02.01.2020 Cup\n*A\n0\nAda Lind  2400 2\nBo Ek  300 1\n*** END OF FILE ***\n"
PGN = '[Event "Vase"]\n[White "Ada"]\n[Black "Bo"]\n[Result "1-0"]\n\n1. e4 1-0\n'
DIVISION = "Lind, Ada 1500 2; 400\nEk, Bo 1400 1; 300\n"
CONFIG = "division A a.t\nconfig event_name = 'Vårcupen'\nconfig ftp_password = 'hunter2'\n"
SHEET = "white,black,result\nAda,Bo,1-0\n"
TEMPLATE = write_csv(template_rows())


def test_each_file_of_several_keeps_its_name_and_date_and_has_its_gaps_filled():
    sources = [source(TOU, "a.csv"), source(PGN, "b.csv"), source(SHEET, "c.pgn")]
    reading = read_results(sources, Options("Open", DAY))
    assert [(event.name, event.date) for event in reading.events] == [
        ("Cup", date(2020, 1, 2)),
        ("Vase", DAY),
        ("Open", DAY),
    ]
    assert (reading.format, reading.errors) == ("TOU, PGN, CSV", [])


def test_tsh_files_make_one_tournament_among_other_files():
    sources = [source(DIVISION, "a.t"), source(TOU, "cup"), source(DIVISION, "b.t")]
    reading = read_results(sources, Options("Open", DAY))
    assert [(event.name, len(event.sections)) for event in reading.events] == [
        ("Open", 2),
        ("Cup", 1),
    ]


def test_tsh_file_does_not_replace_another_of_its_name():
    reading = read_results([source(DIVISION, "a.t")] * 2, Options("Open", DAY))
    assert_problems(reading, (0, "More than one file"))


def test_bad_file_is_named_and_the_others_are_read():
    reading = read_results([Source("photo", bytes(range(32)) * 9), source(TOU)], Options())
    assert ([error.source for error in reading.errors], len(reading.events)) == (["photo"], 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r"])
def test_config_is_stored_without_its_secrets(encoding, line_end):
    stored = without_secrets(Source("x", CONFIG.replace("\n", line_end).encode(encoding)))
    assert stored.content.decode(encoding) == "division A a.t\nconfig event_name = 'Vårcupen'\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("Åke 1500 2; 400; password hunter2; board 1; p12 1", "Åke 1500 2; 400; p12 1"),
        ("Åke 1500; ; password hunter2", "Åke 1500; "),
        ("Åke 1500 2; password hunter2", "Åke 1500 2;?"),
    ],
)
def test_division_is_stored_without_its_passwords(encoding, line, kept):
    stored = without_secrets(Source("a.t", f"# hunter2\r\n{line}\r\n".encode(encoding)))
    assert stored.content.decode(encoding) == f"\n{kept}\n"


def test_other_files_are_stored_as_they_are():
    for file in (source(TOU), source(SHEET), Source("book", write_xlsx(template_rows()))):
        assert without_secrets(file) == file


@pytest.mark.parametrize("text", ["", " \n", "white,black,result\n"])
def test_file_without_games_is_refused(text):
    assert_problems(read_one(text), (0, "no games"))


@pytest.mark.parametrize(
    ("limit", "most", "words"),
    [
        ("FILE_BYTES", 80, "larger than"),
        ("ROWS", 4, "more than 3 rows"),
        ("COLUMNS", 5, "more than 4 columns"),
        ("SECTIONS", 2, "more than 1 sections"),
        ("ENTRANTS", 3, "more than 2 players"),
        ("ROUNDS", 2, "more than 1 rounds"),
        ("ROUND_NAME", 5, "longer than 4"),
    ],
)
def test_limit_can_be_reached_and_not_passed(monkeypatch, limit, most, words):
    text = "section,round,white,black,result\nA,1,Ada,Bo,1-0\nA,Final,Ada,Cy,1-0\nB,1,D,Ed,1-0\n"
    monkeypatch.setattr(limits, limit, most)
    assert read_one(text).problems == []
    monkeypatch.setattr(limits, limit, most - 1)
    [error] = read_one(text).errors
    assert words in error.text()


@pytest.mark.parametrize(
    ("field", "text", "words"),
    [
        ("tournament", "x" * 151, "longer than 150"),
        ("section", "x" * 151, "longer than 150"),
        ("player1", "x" * 151, "longer than 150"),
        ("id1", "N/A", "cannot be an id"),
        ("start_date", "2024-03-25", "after the last day"),
    ],
)
def test_value_that_cannot_be_stored_names_its_row(field, text, words):
    cells = {"tournament": "Cup", "date": "2024-03-24", "player1": "Ada", "player2": "Bo"}
    cells |= {"result": "1-0", field: text}
    assert_problems(read(f"{','.join(cells)}\n{','.join(cells.values())}"), (2, words))


def test_text_that_fits_a_club_is_still_too_long_for_the_same_persons_country():
    sections = [
        SectionRecord(entrants={1: Entrant("Ada", details={detail: "x" * 41}, line=line)})
        for line, detail in [(2, "club"), (3, "country")]
    ]
    [problem] = check_limits(Event("Cup", DAY, sections=sections), "cup.txt")
    assert (problem.line, "longer than 40" in problem.text()) == (3, True)


def test_limits_hold_for_other_formats_too():
    assert_problems(read(TOU.replace("Cup", "x" * 151)), (4, "longer than 150"))


def test_message_quotes_only_the_start_of_a_huge_cell():
    [error] = read_one(f"white,black,result\nAda,Bo,{'x' * 50_000}").errors
    assert len(error.text()) < 500


def assert_answered(reading, records):
    assert records or reading.errors
    for problem in reading.problems:
        assert problem.source.startswith("damaged")
        assert problem.text().encode()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    damaged([text.encode() for text in (TEMPLATE, SHEET, TOU, PGN, DIVISION, CONFIG)]),
    st.builds(
        Options,
        name=st.sampled_from(["", "Open"]),
        date=st.sampled_from([None, DAY]),
        encoding=st.sampled_from(["", "utf-8", "latin-1"]),
        columns=st.dictionaries(
            st.integers(0, 4), st.sampled_from(["", "id2", "score3", "date", "other"]), max_size=1
        ),
    ),
)
def test_damaged_results_give_events_or_an_error(file, options):
    reading = read_results([without_secrets(file)], options)
    assert_answered(reading, reading.events)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(damaged([b"id,name,born,rating,games,as_of,fide id\n7,Ada,1980,1500.5,9,2024-03-24,12\n"]))
def test_damaged_list_gives_players_or_an_error(file):
    reading = read_player_list(file, Options())
    assert_answered(reading, reading.players)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(
    damaged([path.read_bytes() for path in sorted(Path(__file__).parent.glob("**/spring_cup.*"))])
)
def test_damaged_workbook_gives_events_or_an_error(file):
    reading = read_results([file], Options())
    assert_answered(reading, reading.events)

import datetime as dt
import io

import pytest

from tests.tournaments.formats.sheets.fide_lists import (
    LIST,
    MONTHLY,
    OTTO,
    START,
    VERA,
    line,
    zipped,
)
from tournaments.formats import limits
from tournaments.formats.bounds import BrokenFile
from tournaments.formats.files import read_results
from tournaments.formats.list_files import list_source
from tournaments.formats.reading import Options, Source
from tournaments.imports.player_lists import read_player_list

COMBINED = START + "FOA SRtng SGm SK RRtng RGm Rk BRtng BGm BK B-day Flag"


def read(content, federation="", **options):
    content = content.encode() if isinstance(content, str) else content
    source = list_source("list", io.BytesIO(content), federation)
    return read_player_list(source, Options(**options))


def rows(reading):
    assert reading.errors == []
    return [
        (each.person.name, each.rating, each.person.details.get("birth_year"))
        for each in reading.players
    ]


def test_monthly_list():
    reading = read(LIST)
    assert rows(reading) == [("Swe, Otto", 1800, None), ("Ålund, Vera", 2105, 1990)]
    assert [
        (e.person.id, e.person.outside_id, e.person.details["country"], e.games, e.unlisted)
        for e in reading.players
    ] == [("", "fide:90000002", "SVK", None, None), ("", "fide:90000001", "SWE", None, None)]
    assert reading.as_of == dt.date(2024, 12, 31)
    federations, inactive = (each.text() for each in reading.problems)
    assert "of 2 federations" in federations
    assert "inactive: 1." in inactive


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("pack", [bytes, zipped])
def test_one_federation_is_kept(encoding, line_end, pack):
    reading = read(pack(LIST.replace("\n", line_end).encode(encoding)), "swe")
    assert (rows(reading), reading.problems) == ([("Ålund, Vera", 2105, 1990)], [])
    assert reading.players[0].person.line == 3


def test_combined_list_gives_the_standard_rating_or_the_chosen_one():
    lines = [
        COMBINED,
        line(90000001, "Full, A", "SWE", "2105  7   20 2000  1   20 1900  0   20 1990"),
        line(90000002, "Rapid, B", "SWE", f"{'':13}1950  0   40 {'':13}2001  w"),
        line(90000003, "None, C", "SWE", f"{'':39}1985"),
        line(90000004, "Zero, D", "SWE", "0     0   0  " * 3 + "0000"),
    ]
    reading = read("\n".join(lines))
    assert [row[1:] for row in rows(reading)] == [
        (2105, 1990),
        (None, 2001),
        (None, 1985),
        (None, None),
    ]
    assert (reading.as_of, reading.problems) == (None, [])
    rapid = read("\n".join(lines), columns={11: "rating"})
    assert [row[1] for row in rows(rapid)] == [2000, 1950, None, None]


def test_older_layouts():
    without_arena = line(90000001, "Alund, Vera", "SWE", "2105  7   20 1990", width=15)
    assert rows(read(f"{START}feb13 Gms K  B-day Flag\n{without_arena}")) == [
        ("Alund, Vera", 2105, 1990)
    ]
    reading = read(
        "ID number Name                              TitlFed  Jul11 GamesBorn  Flag\n"
        + " 9000001  Alund, Vera                       wf  SWE  2005    0        wi\n"
        + "90000002  Brisk, Otto                           SWE  1925   12  1957\n"
    )
    assert rows(reading) == [("Alund, Vera", 2005, None), ("Brisk, Otto", 1925, 1957)]
    assert reading.as_of == dt.date(2011, 6, 30)


@pytest.mark.parametrize("titles", ["IA,IO,FT,FST,NA,DI", "IA,IO,FT,FST,NA,FST", "IA,IO," * 5])
@pytest.mark.parametrize("name", ["Alund, Vera", "Alund Lee " * 6 + "Vera"])
@pytest.mark.parametrize(("born", "year"), [("1990", 1990), ("", None)])
def test_long_titles_and_names_push_the_rest(titles, name, born, year):
    long = line(90000001, name, "SWE", f"2105  7   20 {born}", titles)
    assert rows(read(f"{MONTHLY}\n{long}", "SWE")) == [(name, 2105, year)]


def test_saved_as_a_sheet_its_games_and_ids_are_still_not_ours():
    reading = read("ID Number;Name;Fed;JAN25;Gms;B-day\n90000001;Alund, Vera;SWE;2105;7;1990")
    [vera] = reading.players
    assert (vera.person.id, vera.person.outside_id) == ("", "fide:90000001")
    assert (vera.rating, vera.games, reading.as_of) == (2105, None, dt.date(2024, 12, 31))


def test_faults_of_the_register_itself_are_warnings():
    nameless = line(90000003, "-", "SWE", "1500  0   40 1990")
    reading = read("\n".join([MONTHLY, nameless, VERA.replace("1990", "0019")]))
    assert rows(reading) == [("Ålund, Vera", 2105, None)]
    assert [each.line for each in reading.problems] == [2, 3]


@pytest.mark.parametrize(
    "damaged",
    [VERA[:115], VERA.replace("2105", "21O5"), VERA[9:], VERA.replace("2105  7", "2105117")],
)
def test_damaged_line_is_refused_at_its_place(damaged):
    reading = read("\n".join([MONTHLY, OTTO, OTTO, damaged]), "SWE")
    assert [each.line for each in reading.errors] == [4]


@pytest.mark.parametrize(
    ("content", "federation", "message"),
    [
        (LIST, "NOR", "Nobody in this list"),
        ("name,country\nVera,SWE", "SWE", "only from FIDE’s list"),
        (zipped(LIST, "other.txt"), "SWE", "only from FIDE’s list"),
        (zipped(LIST)[:60] + bytes(20) + zipped(LIST)[80:], "SWE", "cannot be unpacked"),
        (LIST + VERA, "", "Choose the federation"),
        (LIST + f"{VERA}\n" * 3, "SWE", "more than 3 players"),
        (LIST + "\n" * 9, "SWE", "more than 10 lines"),
    ],
)
def test_refusals(monkeypatch, content, federation, message):
    monkeypatch.setattr(limits, "FIDE_UNSIFTED", 2)
    monkeypatch.setattr(limits, "FIDE_FEDERATION", 3)
    monkeypatch.setattr(limits, "FIDE_LINES", 10)
    with pytest.raises(BrokenFile) as broken:
        read(content, federation)
    assert message in broken.value.problem.text()


@pytest.mark.parametrize("names", ["Vera Ålund,Otto Swe", "Alund Vera,Swe Otto"])
def test_beside_results_it_gives_starting_ratings(names):
    results = f"tournament,date,white,black,result\nOpen,2025-01-05,{names},1-0"
    files = [Source("open.csv", results.encode()), Source("open-ratings.txt", LIST.encode())]
    [event] = read_results(files, Options()).events
    starts = [each.start for each in event.sections[0].entrants.values()]
    assert [(each.rating, each.games) for each in starts] == [(2105, None), (1800, None)]

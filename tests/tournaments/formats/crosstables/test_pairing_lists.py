"""Swiss-Manager's pairing lists."""

import datetime as dt

import pytest

from tests.tournaments.formats.crosstables.samples import PAIRINGS, read, told
from tests.tournaments.formats.programs.samples import NO_OPTIONS, errors, names, warnings

SWISS = """\
Harbour Open
Round 1 on 2024/03/23 at 1900
Bo.;No.;;White;Rtg;Pts.;Result;Pts.;;Black;Rtg;No.
1;2;;Brisk, Otto;1980;0;0 - 1;0;FM;Alund, Vera;2105;1
2;3;;Corvin, Ida;1750;0;1;;;bye;;
3;4;;Dunker, Per;0;0;½;;;not paired;;
4;5;;Ekwall, Siv;0;0;0;;;not paired;;
"""
GERMAN = (
    SWISS.replace("Round 1 on", "1. Runde am")
    .replace(
        "Bo.;No.;;White;Rtg;Pts.;Result;Pts.;;Black;Rtg;No.",
        "Br.;Nr.;;Weiß;Elo;Pkt.;Erg.;Pkt.;;Schwarz;Elo;Nr.",
    )
    .replace("not paired", "nicht ausgelost")
)


def test_list_gives_its_games_name_and_days():
    reading = read(PAIRINGS, NO_OPTIONS)
    assert told(reading) == [
        ("1", "AD", (1, 0), "played"),
        ("1", "BC", (1, 0), "played"),
        ("2", "AB", (0.5, 0.5), "played"),
        ("2", "DC", (1, 0), "played"),
        ("3", "BD", (1, 0), "forfeit"),
        ("3", "CA", (0, 1), "played"),
    ]
    [event] = reading.events
    days = dt.date(2024, 3, 23), dt.date(2024, 3, 25)
    assert (event.name, event.start_date, event.date) == ("Club Cup 2024", *days)
    assert reading.problems == []


@pytest.mark.parametrize("text", [SWISS, GERMAN])
def test_bye_has_its_points_and_one_worth_nothing_is_an_absence(text):
    reading = read(text, NO_OPTIONS)
    assert told(reading) == [
        ("1", "BA", (0, 1), "played"),
        ("1", "C", (1,), "bye"),
        ("1", "D", (0.5,), "bye"),
    ]
    assert [name[0] for name in names(reading).values()] == list("ABCDE")


def test_round_to_come_is_one_warning_and_not_the_last_day():
    reading = read(PAIRINGS.replace("+ - -", "").replace("0 - 1", ""), NO_OPTIONS)
    assert [line for line, _text in warnings(reading)] == [13]
    assert (len(told(reading)), reading.events[0].date) == (4, dt.date(2024, 3, 23))


def test_page_of_one_later_round_is_warned_about():
    [(_line, text)] = warnings(read(SWISS.replace("Round 1", "Round 3")))
    assert text.startswith("The list lacks these rounds: 1, 2.")


@pytest.mark.parametrize(
    ("new", "words"),
    [
        ("2;2;1980;;Brisk, Otto;1;;Corvin, Ida;1750;3;", "“1” is not a result"),
        ("2;2;1980;;Brisk, Otto;1 - 7;;Corvin, Ida;1750;3;", "“1 - 7” is not a result"),
        ("2;2;1980;;Brisk, Otto;1 - 0;;;1750;3;", "lacks a player"),
        ("2;2;1980;Brisk, Otto;1 - 0;;Corvin, Ida;1750;3;", "not under its heading"),
    ],
)
def test_damage_is_named_with_its_line(new, words):
    [(line, text)] = errors(read(PAIRINGS.replace(PAIRINGS.splitlines()[5], new)))
    assert (line, words in text) == (6, True)


def test_start_number_with_two_names_is_an_error():
    text = PAIRINGS.replace("Brisk, Otto;+", "Brusk, Otto;+")
    assert errors(read(text)) == [(13, "The start number 2 is used twice.")]


def test_round_that_is_pasted_twice_is_refused():
    again = "".join(PAIRINGS.splitlines(keepends=True)[-4:])
    [problem] = read(PAIRINGS + again).errors
    assert problem.line == 17
    assert problem.text() == "Brisk, Otto is already in round 3, on line 13. Is it here twice?"


def test_columns_that_both_players_have_do_not_make_it_a_sheet():
    text = """\
Round 1 on 2024/03/23
Bo.;No.;;White;Typ;Gr;FED;Rtg;Result;;Black;Typ;Gr;FED;Rtg;No.
1;2;;Brisk, Otto;U12;A;SVK;1980;0 - 1;FM;Alund, Vera;U14;A;SWE;2105;1
"""
    assert told(read(text)) == [("1", "BA", (0, 1), "played")]


def test_list_in_another_language_needs_no_days():
    text = GERMAN.replace(" am 2024/03/23 at 1900", "").replace("Erg.", "Ergebnis")
    text = text.replace("Weiß", "Name").replace("Schwarz", "Name")
    assert told(read(text)) == [
        ("1", "BA", (0, 1), "played"),
        ("1", "C", (1,), "bye"),
        ("1", "D", (0.5,), "bye"),
    ]


def test_table_below_a_list_is_another_section():
    grid = "Juniors\nNo.;Name;1;2\n1;Ekwall, Siv;*;1\n2;Falk, Bo;0;*\n"
    reading = read(PAIRINGS + grid)
    assert [len(each.games) for each in reading.events[0].sections] == [6, 1]
    assert ("", "EF", (1, 0), "played") in told(reading)


def test_result_is_whites_also_when_black_is_on_the_left():
    text = """\
Round 1 on 2024/03/23
No.;Black;;Result;White;;No.;Bo.
2;Brisk, Otto;;1 - 0;Alund, Vera;FM;1;1
"""
    assert [game[1:] for game in told(read(text))] == [("AB", (1, 0), "played")]


@pytest.mark.parametrize("note", ["Played in the town hall", "Boards 1 and 2 are live\nNo phones"])
@pytest.mark.parametrize("rounds", [1, 3])
def test_note_under_a_rounds_title_changes_nothing(note, rounds):
    reading = read(PAIRINGS.replace("\nBo.;", f"\n{note}\nBo.;", rounds), NO_OPTIONS)
    assert told(reading) == told(read(PAIRINGS, NO_OPTIONS))
    [event] = reading.events
    assert (event.name, event.start_date) == ("Club Cup 2024", dt.date(2024, 3, 23))
    assert reading.problems == []

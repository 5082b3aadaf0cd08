"""Crosstables with a column per round."""

import datetime as dt

import pytest

from tests.tournaments.formats.crosstables.samples import (
    BY_RANK,
    BY_START,
    US_CHESS,
    ranks,
    read,
    told,
)
from tests.tournaments.formats.programs.samples import NO_OPTIONS, asked, errors, section, warnings
from tournaments.formats.reading import Options

GAMES = [
    ("1", "BD", (1, 0), "forfeit"),
    ("1", "CA", (0, 1), "played"),
    ("1", "E", (0.5,), "bye"),
    ("2", "AB", (0.5, 0.5), "played"),
    ("2", "C", (1,), "bye"),
]
DATED = Options(date=dt.date(2024, 3, 25))
WITH_START_NUMBERS = """\
Rank;SNo.;Name;1.Rd.;;;2.Rd.;;;Pts
1;2;Brisk Otto;4;w;+;1;b;½;1½
2;1;Alund Vera;3;b;1;2;w;½;1½
3;3;Corvin Ida;1;w;0;-;-;1;1
4;5;Ekwall Siv;-;-;½;-;-;0;½
5;4;Dunker Per;2;b;-;-;-;0;0
"""


def in_language(text, headings, white, black):
    title, _caption, _headings, *rows = text.splitlines()
    lines = [title, "Tabla", headings]
    for row in rows:
        cells = row.split(";")
        cells[5:7] = [each.translate({ord("w"): white, ord("b"): black}) for each in cells[5:7]]
        lines.append(";".join(cells))
    return "\n".join(lines)


@pytest.mark.parametrize("text", [BY_START, BY_RANK, US_CHESS, WITH_START_NUMBERS])
def test_each_layout_gives_the_same_games(text):
    reading = read(text)
    assert told(reading) == GAMES
    assert reading.problems == []


def test_title_names_the_tournament_and_its_day_is_asked_for():
    assert asked(read(BY_START, NO_OPTIONS)) == ["date"]
    assert read(BY_START, DATED).events[0].name == "Harbour Open 2024"


def test_download_has_the_name_on_its_second_line_and_may_have_the_days():
    top = "From the Tournament-Database of Chess-Results https://chess-results.com\nSpring Swiss\n"
    details = "Date : 2024/03/23 to 2024/03/24\nLast update 01.04.2024 18:17:32\n"
    [event] = read(top + details + BY_RANK.split("\n", 1)[1], NO_OPTIONS).events
    days = dt.date(2024, 3, 23), dt.date(2024, 3, 24)
    assert (event.name, event.start_date, event.date) == ("Spring Swiss", *days)


def test_whole_page_can_be_pasted():
    menu = 'Logged on: Guest\tServertime 02.04.2024 09:00:00\nHome\nPictures\n"FAQ\n' * 20
    below = "\nLast update 01.04.2024 18:17:32, Creator: Someone\nSearch for player\tSearch\n"
    table = BY_RANK.replace(";", "\xa0\t ").replace("\n", below, 1)
    reading = read(f"{menu}{table}Annotation:\nTie Break1: points\n1\t2\t3\n© 2024", DATED)
    assert told(reading) == GAMES
    assert (reading.events[0].name, reading.problems) == ("Harbour Open 2024", [])


def test_name_is_asked_for_where_it_cannot_be_told_from_a_menu():
    table = BY_RANK.split("\n", 2)[2]
    assert asked(read(f"Home\nNews\nOpen\nContact\n{table}", DATED)) == ["name"]


@pytest.mark.parametrize(
    ("headings", "white", "black"),
    [
        ("Rg.;;Teilnehmer;Elo;Land;1.Rd;2.Rd;Pkt.", "w", "s"),
        ("Clas.;;Nombre;Elo;FED;1.Ronda;2.Ronda;Puntos", "b", "n"),
        ("Ст.;;Шахматист;Рейт;ФЕД;Тур 1;Тур 2;Очки", "б", "ч"),
    ],
)
def test_cells_tell_a_crosstable_in_another_language(headings, white, black):
    reading = read(in_language(BY_RANK, headings, white, black))
    assert told(reading) == GAMES
    assert ranks(reading) == {"B": 1, "A": 1, "C": 3, "E": 4, "D": 5}


def test_unknown_letters_for_the_colours_are_not_guessed():
    reading = read(in_language(BY_RANK, BY_RANK.splitlines()[2], "x", "y"))
    assert [line for line, text in warnings(reading) if "colours are not read" in text] == [3]


def test_final_ranks_are_kept_also_against_the_points():
    text = "No.;Name;1.Rd;Rk.\n1;Ann;3w1;4\n2;Bo;4b1;1\n3;Cy;1b0;2\n4;Di;2w0;"
    assert ranks(read(text)) == {"A": 4, "B": 1, "C": 2, "D": None}


def test_final_ranks_are_kept():
    assert ranks(read(BY_START)) == {"A": 2, "B": 1, "C": 3, "D": 5, "E": 4}
    assert ranks(read(BY_RANK)) == {"B": 1, "A": 1, "C": 3, "E": 4, "D": 5}


@pytest.mark.parametrize(
    "text",
    [
        US_CHESS,
        BY_START.replace("No.", "Rank").replace("Rk.", "TB2"),
        BY_START.replace("No.", "Sıra").replace("Rk.", "TB2"),
        BY_RANK.replace("Final Ranking crosstable after 2 Rounds", "Crosstable after Round 2"),
        BY_START.replace("2w½", "2w").replace("1b½", "1b"),
    ],
)
def test_start_ranks_and_those_of_an_unfinished_tournament_are_not(text):
    assert set(ranks(read(text)).values()) == {None}


def test_games_without_a_result_get_one_warning():
    text = "No.;Name;1.Rd;2.Rd\n1;Ann;2w1;3b\n2;Bo;1b0;4w\n3;Cy;4w;1w\n4;Di;3b;2b"
    reading = read(text)
    assert told(reading) == [("1", "AB", (1, 0), "played")]
    assert warnings(reading) == [
        (2, "Games that have no result are left out: 3. The first is on this line.")
    ]


def test_second_line_has_the_id_and_the_rating_before():
    people = section(read(US_CHESS)).entrants
    assert [(people[n].outside_id, people[n].rating) for n in (1, 2, 3)] == [
        ("national:10000001", 2105),
        ("national:10000002", 1553),
        ("national:10000003", None),
    ]


def test_tables_on_one_page_are_sections():
    other = US_CHESS.replace("Alund Vera", "Falk Una").replace("| 1000", "| 2000")
    top = "Event\tSpring Swiss (202403241234)\nEvent Date(s)\t2024-03-23 thru 2024-03-24\n"
    text = f"{top}Section 1 - OPEN\n{US_CHESS}Section 2 - U1600\n{other}"
    [event] = read(text, NO_OPTIONS).events
    assert (event.name, event.date) == ("Spring Swiss", dt.date(2024, 3, 24))
    assert [(each.name, len(each.games)) for each in event.sections] == [("OPEN", 5), ("U1600", 5)]


def test_same_games_in_a_second_table_are_not_read_twice():
    reading = read(BY_START + BY_RANK)
    assert told(reading) == GAMES
    assert [line for line, _text in warnings(reading)] == [11]


def test_headings_can_be_repeated_on_a_new_page():
    headings = BY_START.splitlines()[2]
    assert told(read(BY_START.replace("\n3;", f"\nPage 2\n{headings}\n3;"))) == GAMES


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("3b1", "3b7", 4, "“3b7”, which is not an opponent and a result like 12w1"),
        ("1w0", "1w1", 4, "disagree about the result"),
        ("1w0", "1b0", 4, "the same colour"),
        ("1w0", "1w", 4, "disagree about the result"),
        ("3;;Corvin Ida;1750;SWE;1w0;-1;3;1\n", "", 4, "nobody has that number"),
        ("Corvin Ida", "", 6, "no player’s name"),
        ("Corvin Ida", "Corvin;Ida", 6, "more columns"),
        ("2.Rd", "3.Rd", 3, "should number the rounds"),
        ("2.Rd", "Final", 3, "should number the rounds"),
    ],
)
def test_damage_is_named_with_its_line(old, new, line, words):
    [(found, text)] = errors(read(BY_START.replace(old, new)))
    assert (found, words in text) == (line, True)


def test_points_that_the_games_do_not_give_are_a_warning():
    assert warnings(read(BY_START.replace("-½", "-0"))) == [
        (8, "Ekwall Siv has 0.5 in the points column, but 0 from games.")
    ]


@pytest.mark.parametrize(
    "headings", ["Name;First name", "Nom;Prénom", "Surname;Name", "Nachname;Vorname"]
)
def test_name_in_two_columns(headings):
    text = f"No.;{headings};1.Rd\n1;Alund;Vera;2w1\n2;Alund;Otto;1b0\n"
    entrants = section(read(text)).entrants.values()
    assert [each.name for each in entrants] == ["Alund, Vera", "Alund, Otto"]


def test_team_before_a_name_in_another_language_is_not_the_player():
    text = "No.;Equipo;Nombre;1.Rd\n1;Puerto;Alund Vera;2w1\n2;Sierra;Brisk Otto;1b0\n"
    assert told(read(text)) == [("1", "AB", (1, 0), "played")]


def test_two_tables_beside_an_empty_column_are_two_sections():
    text = BY_START + BY_START.replace("Harbour", "Junior").replace("Alund", "Falk")
    reading = read("".join(f";{line}\n" for line in text.splitlines()))
    assert reading.errors == []
    assert [len(each.games) for each in reading.events[0].sections] == [5, 5]


@pytest.mark.parametrize("rating", ["2105.0", "2105,00", "2,105", "2.105", "2 105"])
def test_rating_as_a_spreadsheet_shows_it(rating):
    assert section(read(BY_START.replace("2105", rating))).entrants[1].rating == 2105

from datetime import date
from decimal import Decimal

import pytest

from tests.tournaments.formats.sheets.samples import assert_problems, read_list
from tournaments.formats.records import Entrant, ListedPlayer


def test_every_column_of_the_layout():
    reading = read_list("""
        id,name,club,country,birth_year,aliases,rating,games,as_of,reason,outside_id,FIDE id
        0078,"Lönn,  Åsa",Lund,SE,1980,Asa L | Åsa Ek,1512.5,40,24.3.2024,Moved,WESPA:9,00123
        ,Bo,,,,,,,,,,0
    """)
    asa = Entrant(
        "Lönn, Åsa",
        "78",
        "wespa:9|fide:123",
        {"club": "Lund", "country": "SE", "birth_year": 1980},
        line=2,
    )
    assert reading.players == [
        ListedPlayer(asa, ("Asa L", "Åsa Ek"), Decimal("1512.5"), 40, date(2024, 3, 24), "Moved"),
        ListedPlayer(Entrant("Bo", line=3)),
    ]
    assert reading.problems == []


@pytest.mark.parametrize(
    "text",
    [
        "Name,Number,Rating,Email\nAda Lind,78,1500,ada@example.invalid",
        "Players\n\nNo;ID;Last name;First name;Elo\n1;78;Lind;Ada;1500",
        "Číslo;Meno;Priezvisko;Rating\n78;Ada;Lind;1500",
        "Medlemsnummer\tFörnamn\tEfternamn\tRating\n78\tAda\tLind\t1500",
        "Id,Name,Surname,Rating\n78,Ada Lind,Lind,1500",
        "Номер;ФИО;Рейтинг\n78;Ada Lind;1500",
    ],
)
def test_usual_headings(text):
    reading = read_list(text)
    assert [(p.person.name, p.person.id, p.rating) for p in reading.players] == [
        ("Ada Lind", "78", 1500)
    ]
    assert reading.problems == []


def test_single_column_of_names_keeps_its_commas():
    names = [player.person.name for player in read_list("Name\nLind, Ada\nBo Ek").players]
    assert names == ["Lind, Ada", "Bo Ek"]


@pytest.mark.parametrize(
    ("text", "rating"),
    [
        *[(text, Decimal("1512.5")) for text in ("1512,5", "1 512,50", "1,512.5", "1.512,5")],
        *[(text, None) for text in ("", "0", "0.00", "-")],
        ("950.125", Decimal("950.125")),
    ],
)
def test_rating(text, rating):
    assert read_list(f"name;rating\nAda;{text}").players[0].rating == rating


@pytest.mark.parametrize(
    ("text", "year"), [("1980.0", 1980), ("03/04/1980", 1980), ("1980-04-03", 1980), ("0", None)]
)
def test_birth_year(text, year):
    assert read_list(f"name;born\nAda;{text}").players[0].person.details.get("birth_year") == year


@pytest.mark.parametrize(
    ("heading", "text", "words"),
    [
        ("rating", "1,512", "two ways"),
        ("rating", "NaN", "not a number"),
        ("games", "-3", "number of games"),
        ("games", "2.5", "number of games"),
        ("birth_year", "80", "year of birth"),
        ("as_of", "2024-02-30", "not a possible date"),
        ("outside_id", "123", "whose it is"),
        ("FIDE id", "abc", "not a number"),
        ("id", "7 8", "cannot be an id"),
        ("country", "x" * 41, "longer than 40"),
        ("club", "x" * 151, "longer than 150"),
        ("aliases", "Bo|" + "x" * 151, "longer than 150"),
    ],
)
def test_bad_cell_names_its_row(heading, text, words):
    reading = read_list(f"name;{heading}\nAda;{text}\nBo;")
    assert_problems(reading, (2, words))
    assert reading.players[-1].person.name == "Bo"


def test_player_needs_a_name():
    assert_problems(read_list("name,rating\n,1500"), (2, "no name"))


def test_list_needs_a_player():
    assert_problems(read_list("name,rating\n"), (0, "no players"))


def test_order_of_dates_is_asked_once():
    text = "name,as_of\nAda,01/02/2024\nBo,03/04/2024"
    assert [problem.option for problem in read_list(text).problems] == ["date_order"]
    assert read_list(text, date_order="mdy").players[1].as_of == date(2024, 3, 4)


def test_row_taken_for_unknown_headings_is_pointed_out():
    reading = read_list("Ada,Lund\nBo,Ystad", columns={0: "name", 1: "club"})
    assert_problems(reading, (1, "taken for the headings"), warning=True)


@pytest.mark.parametrize(
    "text", ["1553*", "1553?", "(1553)", "*1553", "1 553", "1553p", "1553 (prov.)", "1553 предв."]
)
def test_provisional_rating_is_its_number(text):
    [ada] = read_list(f"name;rating\nAda;{text}").players
    assert (ada.rating, ada.games) == (1553, None)


def test_provisional_rating_gives_its_games_unless_a_column_does():
    players = read_list("name,rating,games\nAda,1553P12,\nBo,1553/7,n/a\nCy,1553P12,14").players
    assert [(each.rating, each.games) for each in players] == [(1553, 12), (1553, 7), (1553, 14)]


@pytest.mark.parametrize("text", ["n/a", "Unr.", "unrated", "?", "bez ratingu", "saknas", "б/р"])
def test_word_for_no_rating(text):
    reading = read_list(f"name,rating\nAda,{text}")
    assert ([each.rating for each in reading.players], reading.problems) == ([None], [])


def test_unread_column_of_ratings_is_a_warning():
    reading = read_list("name,Rapid rating,Phone\nAda,1500,555")
    assert_problems(reading, (1, "“Rapid rating” was not read"), warning=True)
    assert reading.unread_headings == ["Rapid rating", "Phone"]

"""Sheets as people save them: delimiters, titles and the words in the headings."""

import pytest

from tests.tournaments.formats.sheets.samples import assert_problems, games, read_one
from tournaments.formats.reading import Column

SCORED = [("1", ("Ada", "Bo"), (410, 380), None, "played")]
WON = [("1", ("Ada", "Bo"), (), "1-0", "played")]


@pytest.mark.parametrize(
    "headings",
    [
        "round,player1,score1,player2,score2",
        " ROUND , Player 1 , SCORE_1 , player-2 , Score 2 ",
        "Round,Winner,Winners Score,Opponent,Opponents Score",
        "Rd,Winner,Winner's score,Loser,Loser’s score",
        "Round,Player,Score,Opponent,Score",
        "Round,PlayerA,ScoreA,PlayerB,ScoreB",
        "Kolo,Hráč 1,Skóre 1,Hráč 2,Skóre 2",
        "kolo,hrac,body,super,body supera",
        "Omgång,Spelare 1,Poäng 1,Spelare 2,Poäng 2",
        "Тур,Игрок 1,Очки 1,Игрок 2,Очки 2",
    ],
)
def test_headings_for_scores(headings):
    reading = read_one(f"{headings}\n1,Ada,410,Bo,380")
    assert (games(reading), reading.problems) == (SCORED, [])


@pytest.mark.parametrize(
    "headings",
    [
        *("Round,White,Black,Result", "Round,White,Black,Score", "Kolo,Biely,Čierny,Výsledok"),
        *("Rond,Vit,Svart,Resultat", "Тур,Белые,Чёрные,Результат", "тур,белые,черные,результат"),
    ],
)
def test_headings_for_a_plain_result(headings):
    reading = read_one(f"{headings}\n1,Ada,Bo,1-0")
    assert (games(reading), reading.problems) == (WON, [])


def test_points_so_far_in_a_pairing_list_are_not_scores():
    assert games(read_one("Round,White,Pts,Result,Pts,Black\n1,Ada,2,1-0,3,Bo")) == WON


@pytest.mark.parametrize("seats", ["Player 1,Score 1,Player 2,Score 2", "Name,Score,Name,Score"])
def test_winner_beside_both_players_is_not_a_player(seats):
    assert games(read_one(f"Round,{seats},Winner\n1,Ada,410,Bo,380,Ada")) == SCORED


def test_winning_score_is_not_given_to_whoever_stands_first():
    reading = read_one("Player,Opponent,Winning score,Losing score\nBo,Ada,410,380")
    assert [error.option for error in reading.errors] == ["columns"]


@pytest.mark.parametrize("sides", [("Black", "White"), ("Loser", "Winner"), ("Opponent", "Player")])
def test_plain_scores_and_ids_follow_their_players_when_the_second_stands_first(sides):
    reading = read_one("Round,{},ID,Score,{},ID,Score\n1,Bo,8,380,Ada,7,410".format(*sides))
    assert games(reading) == SCORED
    entrants = reading.events[0].sections[0].entrants.values()
    assert {entrant.name: entrant.id for entrant in entrants} == {"Ada": "7", "Bo": "8"}


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("ID,White,Black,Result\n7,Ada,Bo,1-0", ["", ""]),
        ("ID,White,ID,Black,Result\n7,Ada,8,Bo,1-0", ["7", "8"]),
    ],
)
def test_plain_id_is_a_players_only_when_each_has_one(text, ids):
    entrants = read_one(text).events[0].sections[0].entrants
    assert [entrant.id for entrant in entrants.values()] == ids


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_delimiters_and_line_ends(delimiter, line_end):
    text = 'white~black~result\n"Lind, Ada"~Bo~"0,5"\n'.replace("~", delimiter)
    reading = read_one(text.replace("\n", line_end))
    assert games(reading) == [("", ("Lind, Ada", "Bo"), (), "1/2-1/2", "played")]
    assert reading.format == ("TSV" if delimiter == "\t" else "CSV")


def test_commas_in_names_do_not_outvote_semicolons():
    reading = read_one("white;black;result\nLind, Ada, Jr;Ek, Bo, Sr;0,5-0,5")
    assert games(reading)[0][1] == ("Lind, Ada, Jr", "Ek, Bo, Sr")


def test_titles_blank_rows_spare_columns_and_repeated_headings_are_passed_over():
    reading = read_one("""
        sep=,
        Spring Cup, results
        ,,,,,
        ,Round,White,Black,Result,,Confirmed
        ,1,Ada,Bo,1-0,,Yes!

        ,Round,White,Black,Result,,Confirmed
        ,2,Bo,Ada,0-1
    """)
    assert reading.problems == []
    assert [game.line for game in reading.events[0].sections[0].games] == [5, 8]


@pytest.mark.parametrize("title", ["Round {}", "{}. kolo", "Round {} on 2024/03/24 at 10:00"])
def test_titles_give_the_rounds_where_no_column_does(title):
    one, two = title.format(1), title.format(2)
    rows = f"{one}\nWhite;Black;Result\nAda;Bo;1-0\nCy;Di;1-0\n\n{two}\nAda;Cy;0-1"
    reading = read_one(f"Spring Cup\n{rows}")
    assert ([game[0] for game in games(reading)], reading.problems) == (["1", "1", "2"], [])


def test_single_title_is_not_the_round_of_every_game():
    reading = read_one("3. kolo ligy\nWhite;Black;Result\nAda;Bo;1-0\nAda;Cy;0-1")
    assert [game[0] for game in games(reading)] == ["", ""]


def test_unknown_headings_ask_for_the_columns():
    text = "Spring Cup\nWeiss;Schwarz;Ergebnis\nAda;Bo;1-0\nCy;Di;0-1"
    asked = read_one(text)
    assert [(error.line, error.option) for error in asked.errors] == [(2, "columns")]
    assert asked.columns[0] == Column("Weiss", "", ("Ada", "Cy"))

    answered = read_one(text, columns={0: "player1", 1: "player2", 2: "result"})
    assert [game[1] for game in games(answered)] == [("Ada", "Bo"), ("Cy", "Di")]
    assert [column.field for column in answered.columns] == ["player1", "player2", "result"]


def test_sheet_without_headings_keeps_its_first_game():
    fields = ["round", "player1", "score1", "player2", "score2"]
    assert games(read_one("1,Ada,410,Bo,380", columns=dict(enumerate(fields)))) == SCORED


def test_chosen_columns_replace_and_leave_out_recognised_ones():
    text = "Round,Pass,Group,White,Black,Result\n9,1,Junior,Ada,Bo,1-0"
    reading = read_one(text, columns={1: "round", 2: ""})
    assert (games(reading), reading.events[0].sections[0].name) == (WON, "")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("white,player1,black,result\nAda,Cy,Bo,1-0", 1, "both hold player1"),
        ("player1,player2,player5,score1,score2\nAda,Bo,Cy,1,2", 1, "player5"),
        ("Meno 1,Priezvisko 1,Hráč 2,Výsledok\nAda,Lind,Bo Ek,1-0", 1, "whole name"),
        ("result,white,black\n1-0,Lind, Ada,Bo", 2, "more cells"),
        ('white,black,result,note\nAda,Bo,1-0,"late\nCy,Di,0-1', 2, "never closed"),
        ('white,black,result,note\nAda,Bo,1-0,"a\nCy,Di,0-1,b"\nEd,Fi,1-0,', 2, "never closed"),
        ("white,black,result\n#REF!,Bo,1-0", 2, "#REF!"),
        ("player1,score1,player2,score2\nAda,1,Bo,2\nTotal,1,Total,2", 3, "totals"),
    ],
)
def test_sheet_that_would_be_misread_is_refused(text, line, words):
    assert_problems(read_one(text), (line, words))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("white,black,result,statuss\nAda,Bo,1-0,x", 1, "meant to be status"),
        ("white,black,result,note\nAda,Bo,1-0,Forfeit", 2, "counts as played"),
        ("white,black,result,note\nAda,Bo,1-0,friendly", 2, "played and rated"),
        ("1,Cy,Di,0-1\nround,white,black,result\n1,Ada,Bo,1-0", 1, "above the headings"),
        ("round,white,black,result\nGroup B\n1,Ada,Bo,1-0", 2, "no game in it"),
    ],
)
def test_what_is_left_unread_but_may_matter_is_a_warning(text, line, words):
    assert_problems(read_one(text), (line, words), warning=True)


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        *(("Cancelled", "x"), ("Penalty points", "10"), ("Rating", "no"), ("IsVoid", "1")),
        *(("Zrušená", "áno"), ("Struken", "ja"), ("Штраф", "10")),
    ],
)
def test_unread_column_that_sounds_as_if_it_matters_is_a_warning(heading, cell):
    text = f"white,black,result,{heading}\nAda,Bo,1-0,{cell}"
    assert_problems(read_one(text), (1, f"“{heading}” was not read"), warning=True)
    assert read_one(text, columns={3: ""}).problems == []


def test_every_unread_column_with_something_in_it_is_named():
    reading = read_one("Board,White,Rating,,Black,Result,Penalty\n1,Ada,1500,GM,Bo,1-0,")
    assert (reading.unread_headings, reading.problems) == (["Board", "Rating", "#4"], [])

"""Unrated games, winners' columns, match scores, and points where scores would stand."""

import pytest

from tests.tournaments.formats.sheets.samples import assert_problems, games, read, read_one
from tournaments.formats import limits

BY_WINNER = "Winner,Winners Score,Opponent,Opponents Score"
BESIDE_WINNER = "Player 1,Score 1,Player 2,Score 2,Winner"


def results(reading):
    return [game[3] for game in games(reading)]


def answered(text, choice):
    [problem] = read_one(text).problems
    assert choice in problem.question.choices
    return read_one(text, answers={problem.question.key: choice})


@pytest.mark.parametrize(
    ("heading", "rated", "unrated"),
    [
        *(("Rated", "yes", "no"), ("rated?", "", "FALSE"), ("Is rated", "1", "0")),
        *(("Hodnotená", "áno", "nie"), ("Rankad", "ja", "nej"), ("Рейтинговая", "да", "нет")),
        *(("Unrated", "no", "yes"), ("Friendly", "-", "x"), ("Товарищеская", "", "да")),
        *(("Status", "played", "unrated"), ("Status", "rated", "vänskapsmatch")),
    ],
)
def test_game_can_be_unrated(heading, rated, unrated):
    reading = read_one(f"White,Black,Score,{heading}\nAda,Bo,9:60,{rated}\nCy,Di,½,{unrated}")
    assert ([game[4] for game in games(reading)], reading.problems) == (["played", "unrated"], [])


def test_forfeit_and_bye_stay_what_they_are_when_unrated():
    reading = read_one("white,black,result,rated\nAda,Bo,+/-,no\nCy,Bye,,no")
    assert [game[4] for game in games(reading)] == ["forfeit", "bye"]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ("1-0,,maybe", "yes or no"),
        ("1-0,,-", "yes or no"),
        ("1-0,friendly,yes", "says both"),
        ("0-0,,no", "not played"),
    ],
)
def test_doubt_about_rating_a_game_is_an_error(cells, words):
    assert_problems(read_one(f"white,black,result,status,rated\nAda,Bo,{cells}"), (2, words))


@pytest.mark.parametrize(
    "headings",
    ["Loser,Winner", "Porazený,Víťaz", "Förlorare,Vinnare", "Проигравший,Победитель"],
)
def test_winner_beats_loser(headings):
    reading = read_one(f"{headings}\nBo,Ada")
    assert (games(reading), reading.problems) == ([("", ("Ada", "Bo"), (), "1-0", "played")], [])


@pytest.mark.parametrize(
    ("winner", "result"),
    [
        *(("Åsa Lind", "1-0"), ("bo ek", "0-1"), ('"Ek, Bo"', "0-1"), ("Black", "0-1")),
        *((word, "1/2-1/2") for word in ["Draw", "tie", "remíza", "oavgjort", "Ничья"]),
    ],
)
def test_winner_column_names_either_player_or_a_draw(winner, result):
    reading = read_one(f"White,Black,Winner\nÅsa Lind,Bo Ek,{winner}")
    assert (results(reading), reading.problems) == ([result], [])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("White,Black,Winner\nAda,Bo,Cy", "not a player of this game"),
        ("White,Black,Winner\nAda,Bo,", "neither scores nor a result"),
        ("White,Black,Winner,Result\nAda,Bo,Ada,0-1", "disagrees"),
        ("Winner,Loser,Result\nAda,Bo,1-3", "disagrees"),
        ("White,ID,Black,ID,Winner\nJan,1,Jan,2,Jan", "either player"),
        ("Winner,Loser\ndraw,Bo", "where a player belongs"),
    ],
)
def test_winner_who_cannot_be_told_is_an_error(text, words):
    assert_problems(read_one(text), (2, words))


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (f"{BY_WINNER}\nAda,370,Bo,410", "1-0"),
        (f"{BESIDE_WINNER}\nAda,410,Bo,370,Bo", "0-1"),
        (f"{BESIDE_WINNER}\nAda,400,Bo,400,Bo", "0-1"),
        (f"{BESIDE_WINNER}\nAda,410,Bo,370,draw", "1/2-1/2"),
    ],
)
def test_scores_decide_against_the_winner_until_a_person_says_otherwise(text, result):
    assert_problems(read_one(text), (2, f"write {result} in a column headed result"), warning=True)
    assert results(read_one(text)) == results(answered(text, "scores")) == [None]
    overruled = answered(text, "winner")
    assert results(overruled) == [result]
    assert [(each.warning, bool(each.question)) for each in overruled.problems] == [(True, True)]


@pytest.mark.parametrize(
    ("row", "result"),
    [("Ada,400,Bo,400,", None), ("Ada,370,Bo,410,1-0", "1-0"), ("Ada,370,Bo,410,0-1", "0-1")],
)
def test_tie_or_result_leaves_nothing_to_ask_about_the_winner(row, result):
    reading = read_one(f"{BY_WINNER},Result\n{row}")
    assert (results(reading), reading.problems) == ([result], [])


def test_real_score_against_bye_is_a_warning():
    reading = read_one(f"{BY_WINNER}\nAda,421,Bye,390\nBo,50,Bye,0")
    assert_problems(reading, (2, "421–390 looks like a game"), warning=True)


@pytest.mark.parametrize(
    ("cells", "draws"),
    [
        (";;4-2", ["scores", "0", "2", "4"]),
        (";;1,5:2,5", ["1", "3"]),
        (";;½ – 3½", ["1"]),
        (";;2-0", ["scores", "0"]),
        ("1-1;;", ["scores", "0", "2"]),
        ("2.5;0.5;", ["1"]),
    ],
)
def test_match_score_asks_how_many_games_were_drawn(cells, draws):
    reading = read_one(f"player1;player2;score1;score2;result\nAda;Bo;{cells}")
    assert_problems(reading, (2, "column headed draws"))
    assert list(reading.errors[0].question.choices) == draws


def test_match_score_is_settled_by_an_answer_or_a_column():
    by_answer = answered("white,black,result\nAda,Bo,4-2", "2")
    by_column = read_one("white,black,result,Remízy\nAda,Bo,4-2,2")
    for reading in by_answer, by_column:
        assert results(reading) == ["1-0"] * 3 + ["1/2-1/2"] * 2 + ["0-1"]
        assert_problems(reading, (2, "order is assumed"), warning=True)


def test_games_of_a_match_score_are_one_match():
    reading = read("kind,date,round,white,black,result,draws\nmatch,2024-03-24,1,Ada,Bo,2-1,0")
    assert (len(reading.events), [game[0] for game in games(reading)]) == (1, ["1", "2", "3"])


@pytest.mark.parametrize("cells", ["3-1,1", "3-1,4", "3-1,few", "1-0,2", "1-0,1"])
def test_draws_that_do_not_fit_are_an_error(cells):
    assert_problems(read_one(f"white,black,result,draws\nAda,Bo,{cells}"), (2, "cannot have"))


def test_match_scores_cannot_pass_the_limit_on_games(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 10)
    reading = read_one("white,black,result,draws\nAda,Bo,11-0,0")
    assert [error.text() for error in reading.errors] == ["There are more than 10 games."]


@pytest.mark.parametrize(
    ("second", "outcomes"),
    [
        ("0,1", [((), "1-0"), ((), "0-1")]),
        ("½,½", [((), "1-0"), ((), "1/2-1/2")]),
        ("3,1", [((1, 0), None), ((3, 1), None)]),
        ("1,1", [((1, 0), None), ((1, 1), None)]),
    ],
)
def test_points_are_results_and_goals_are_scores(second, outcomes):
    reading = read_one(f"player1,player2,score1,score2\nAda,Bo,1,0\nCy,Di,{second}")
    assert [game[2:4] for game in games(reading)] == outcomes


def test_no_points_for_either_is_not_a_draw():
    reading = read_one("player1,player2,score1,score2\nAda,Bo,½,½\nCy,Di,0,0")
    assert_problems(reading, (3, "not played"))

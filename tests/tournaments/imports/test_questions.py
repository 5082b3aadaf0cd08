"""What a reader asks about a row is answered on the upload page."""

import re

import pytest
from django.core.management import CommandError

from tests.office import command, press, ratings, send, sheet, text_of, upload


def question(user, address):
    return re.search(r'name="(answer-[^"]+)"', user.client.get(address).text)[1]


def test_one_click_makes_the_named_winner_win(officer, pool):
    header = "tournament,date,Winner,Winners Score,Opponent,Opponents Score"
    review = upload(officer, pool, sheet("Cup,2020-01-05,Ann,380,Bo,400", header))
    press(officer, review, "approve", **{question(officer, review): "winner"})
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}
    with pytest.raises(CommandError, match="--marks"):
        send(pool, "Cup,2020-01-05,Ann,380,Bo,400", "--replace", header=header)


def test_match_score_waits_for_its_number_of_draws(officer, pool):
    text = sheet("match,2020-01-05,Ann,Bo,3-1", "kind,date,player1,player2,result")
    review = upload(officer, pool, text)
    assert "Nothing is imported yet" in text_of(press(officer, review, "approve"))
    answer = {question(officer, review): "2"}
    page = press(officer, review, "read", **answer)
    assert 'value="2" checked' in page.text
    assert "won 2, drew 2 and lost 0" in text_of(page)
    press(officer, review, "approve", **dict.fromkeys(answer, "scores"))
    [game] = command("export_results", "--pool", "elo").rows
    assert (game["score1"], game["score2"]) == ("3", "1")


def test_winner_column_that_names_no_whole_player_does_not_stop_a_row_with_a_result(pool):
    rows = "Cup,2020-01-05,Ann Lee,Bo Ek,1-0,resignation\nCup,2020-01-05,Cy Young,Di Holm,,Holm"
    said = send(pool, rows, header="tournament,date,white,black,result,won by").err
    assert (said.count("Warning"), "“resignation” is not a player" in said) == (1, True)
    assert list(ratings(pool))[:2] == ["Ann Lee", "Di Holm"]


def test_command_names_the_columns_that_it_does_not_read(pool):
    header = "tournament,date,player1,player2,result,Board"
    said = send(pool, "Cup,2020-01-05,Ann,Bo,1-0,4", header=header).out
    assert "Columns that were not read: Board." in said


def test_initial_is_not_taken_for_the_winner(pool):
    with pytest.raises(CommandError, match="“A” is not a player"):
        send(pool, "Cup,2020-01-05,B. Lee,A. Ek,A", header="tournament,date,white,black,winner")


def test_long_heading_that_asks_whether_a_game_is_rated_is_a_warning(pool):
    header = "tournament,date,white,black,result,Should this game be rated or not?"
    assert "looks as if it matters" in send(pool, "Cup,2020-01-05,Ann,Bo,1-0,no", header=header).err

"""Files as directors make them, through the commands: what was meant is what is stored."""

from pathlib import Path

import pytest
from django.core.management import CommandError

from tests.folders import zipped
from tests.office import command, make_pool, ratings, send, send_players
from tests.tournaments.formats.named_files import trf
from tests.tournaments.formats.programs.pgn_games import game
from tests.tournaments.formats.sheets.books import FIXTURES

pytestmark = pytest.mark.django_db

NAMED = ("--name", "Cup", "--date", "2024-03-24")


@pytest.fixture
def pool():
    return make_pool("elo")


@pytest.fixture
def send_file(pool, tmp_path):
    def send_file(content, *flags):
        path = Path(tmp_path, "results")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return command("import_results", path, "--pool", pool.slug, "--approve", *flags)

    return send_file


def stored(pool, *columns):
    rows = command("export_results", "--pool", pool.slug).rows
    return [" ".join(filter(None, (row[column] for column in columns))) for row in rows]


def test_old_code_page_makes_no_garbled_players(pool, send_file):
    send_file(trf(["Månsson, Pär", "Åkerlind, Märta"]).encode("cp1252"), *NAMED)
    [names] = set(stored(pool, "player1", "player2"))
    assert "Månsson" in names
    assert "Åkerlind" in names


def test_unrated_game_is_exported_and_moves_no_rating(pool, send_file):
    send(pool, "Ada,Bo,1-0,yes\nCy,Di,1-0,no", *NAMED, header="white,black,result,Rated")
    command("recalculate")
    assert set(ratings(pool)) == {"Ada", "Bo"}
    assert stored(pool, "player1", "status", "rated") == ["Ada played", "Cy played no"]
    assert "unchanged" in send_file(command("export_results", "--pool", pool.slug).out).out


def test_matches_are_rated_by_their_times(pool):
    rows = "match,2024-03-05,20:15,Ada,Bo,1-0\nmatch,2024-03-05,9:00,Cy,Bo,1-0"
    send(pool, rows, header="kind,date,time,white,black,result")
    assert stored(pool, "player1", "date") == ["Cy 2024-03-05 09:00:00", "Ada 2024-03-05 20:15:00"]


def test_hidden_rows_and_worksheets_are_named_and_not_stored(pool, send_file):
    printed = send_file((FIXTURES / "hidden.xlsx").read_bytes())
    assert "“Draft” is hidden" in printed.err
    assert stored(pool, "player1") == ["Åsa Lönn", "Cleo Berg", "Åsa Lönn", "Dag Holm"]


def test_name_date_and_round_can_be_filled_in_once(pool):
    send(pool, "Vase,2024-03-24,1,Ada,410,Bo,380\n,,,Cy,400,Di,390\n,,2,Ada,420,Cy,370", *NAMED)
    assert stored(pool, "tournament", "round") == ["Cup 1", "Cup 1", "Cup 2"]


def test_winner_who_scored_less_and_a_bye_with_a_game_score_are_warnings(pool):
    header = "Winner,Winners Score,Opponent,Opponents Score"
    printed = send(pool, "Ada,370,Bo,410\nCy,421,Bye,390", *NAMED, header=header)
    assert "the scores are 370–410, and they decide" in printed.err
    assert "421–390 looks like a game" in printed.err


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("Loser,Winner", "Ada,Bo", "Bo 1-0 Ada"),
        ("Player 1,Player 2,Winner", "Ada,Bo,Bo", "Ada 0-1 Bo"),
    ],
)
def test_winner_column_gives_the_result(pool, header, row, expected):
    send(pool, row, *NAMED, header=header)
    assert stored(pool, "player1", "result", "player2") == [expected]


def test_match_score_is_refused_until_its_draws_are_given(pool):
    header = "kind,date,player1,player2,result,draws"
    with pytest.raises(CommandError, match="column headed draws"):
        send(pool, "match,2024-03-24,Ada,Bo,2-1,", header=header)
    send(pool, "match,2024-03-24,Ada,Bo,2-1,2", header=header)
    assert stored(pool, "round", "result") == ["1 1-0", "2 1/2-1/2", "3 1/2-1/2"]


def test_bye_earns_the_points_beside_it(pool):
    rows = "Ada,1,Bo,0\nCy,0,Bye,\nDi,½,Bye,\nEd,1,Bye,"
    send(pool, rows, *NAMED, header="player1,score1,player2,score2")
    assert stored(pool, "player1", "score1", "result") == ["Ada 1-0", "Cy 0-1", "Di 1/2-1/2", "Ed"]


def test_pgn_of_two_years_with_unplayed_games(pool, send_file):
    games = [
        game("1. e4 1-0", Date="2023.03.25"),
        game("1. d4 1-0"),
        game(White="Ida", Black="Nils", Result="1/2-1/2"),
        game(White="Uma", Black="No player"),
    ]
    send_file("\n".join(games))
    assert stored(pool, "date", "status") == [
        *("2023-03-25 played", "2024-03-24 played", "2024-03-24 forfeit", "2024-03-24 bye")
    ]


def test_provisional_ratings_are_set(pool):
    players = "name,rating\nAda,1480*\nBo,(1610)\nCy,n/a"
    send_players(players, "--pool", pool.slug, "--as-of", "2024-01-01", "--games", 30)
    command("recalculate")
    assert ratings(pool) == {"Ada": 1480, "Bo": 1610}


def test_column_that_may_matter_is_named(pool):
    printed = send(pool, "Ada,Bo,1-0,x", *NAMED, header="white,black,result,Cancelled")
    assert "“Cancelled” was not read" in printed.err


def test_namesakes_of_two_clubs_are_two_players(pool):
    send(pool, "Eva Ek,Oak,Eva Ek,Elm,1-0", *NAMED, header="white,club,black,club,result")
    [ids] = stored(pool, "id1", "id2")
    assert len(set(ids.split())) == 2


def test_archive_is_unpacked_and_not_called_a_damaged_workbook(send_file):
    with pytest.raises(CommandError, match=r"results\.csv: There are no games"):
        send_file(zipped({"results.csv": "white,black,result"}))


def test_row_of_signs_in_a_player_list_is_no_player(db):
    with pytest.raises(CommandError, match="row 3: This player has no name"):
        send_players("name\nAnn Lee\n=====")

"""Where names are usernames, only case does not tell them apart."""

import pytest

from tests.tournaments.formats.programs import pgn_games
from tests.tournaments.formats.programs.samples import TOU, names
from tests.tournaments.formats.sheets.samples import games, read, read_list, read_one
from tournaments.formats.reading import Options

USERNAMES = Options(usernames=True)
PAIRS = [("Vasya_77", "Vasya-77"), ("lena", "Lena_"), ("LENA", "a,b"), ("b a", "lena")]
EVERYONE = ["Vasya_77", "Vasya-77", "lena", "Lena_", "a,b", "b a"]


def test_sheet_tells_them_apart():
    rows = [f"{white};{black};1-0" for white, black in PAIRS]
    reading = read_one("\n".join(["white;black;result", *rows]), usernames=True)
    assert (list(names(reading).values()), reading.problems) == (EVERYONE, [])


def test_pgn_tells_them_apart():
    texts = [pgn_games.game(White=white, Black=black) for white, black in PAIRS]
    reading = pgn_games.read(*texts, options=USERNAMES)
    assert (list(names(reading).values()), reading.problems) == (EVERYONE, [])


def test_other_players_begin_another_match():
    sheet = "kind,date,white,black,result\nmatch,2024-03-05,a_1,b,1-0\nmatch,2024-03-05,a-1,B,1-0"
    assert (len(read(sheet).events), len(read(sheet, usernames=True).events)) == (1, 2)


@pytest.mark.parametrize(("winner", "results"), [("VASYA-77", ["0-1"]), ("vasya", [])])
def test_winner_is_a_whole_username(winner, results):
    reading = read_one(f"white,black,winner\nVasya_77,Vasya-77,{winner}", usernames=True)
    assert [game[3] for game in games(reading)] == results


def test_second_club_makes_no_namesake():
    sheet = "player1,club1,player2,result\nlena,North,b,1-0\nlena,South,c,1-0"
    reading = read_one(sheet, usernames=True)
    assert (list(names(reading).values()), reading.problems) == (["lena", "b", "c"], [])


@pytest.mark.parametrize(
    ("name", "status"),
    [
        *((name, "played") for name in ["bye_bye", "Bye77", "zzbye", "_bye_", "w_o", "nn"]),
        *((name, "bye") for name in ["BYE", "Half point bye", "Frirond"]),
    ],
)
def test_only_the_plain_word_is_a_bye(name, status):
    sheet = read_one(f"white,black,result\nlena,{name},1-0", usernames=True)
    pgn = pgn_games.read(pgn_games.game(Black=name), options=USERNAMES)
    assert [games(sheet)[0][4], games(pgn)[0][4]] == [status, status]


def test_whoever_made_moves_is_a_person():
    reading = pgn_games.read(
        pgn_games.game("1. e4 1-0", White="NN", Black="bye"), options=USERNAMES
    )
    assert (names(reading), reading.problems) == ({1: "NN", 2: "bye"}, [])


def test_tournament_program_s_file_has_them_too():
    first = names(read(TOU))[1]
    assert names(read(TOU.replace(first, "bye_bye"), usernames=True))[1] == "bye_bye"


def test_list_is_read_by_its_usernames():
    sheet = "Name,Username,Rating\nLena Berg,^_^,1500"
    assert [each.person.name for each in read_list(sheet, usernames=True).players] == ["^_^"]
    assert [each.person.name for each in read_list(sheet).players] == ["Lena Berg"]

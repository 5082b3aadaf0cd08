"""A log that comes again after something has changed: its layout, its players or its grouping."""

import pytest
from django.core.management import CommandError

from federation.models import Player
from ratings.players.erase import erase_player
from tests.office import edit_player, make_pool, ratings, send
from tournaments.approval.decisions import withdraw_tournament
from tournaments.models import Revision, Tournament

pytestmark = pytest.mark.django_db(transaction=True)

PLAIN = "date,player1,player2,result"
WITH_IDS = f"{PLAIN},game_id"
# Newcomers have K = 25. The first game is worth 12.5. After it the difference is 26, at which the
# leader expects 0.54: another win is worth 11.5.
ONE_LOSS = {"Ann": 1537, "Bo": 1563}
TWO_WINS = {"Ann": 1575, "Bo": 1525}


@pytest.fixture
def pool():
    return make_pool("elo", names="usernames")


@pytest.mark.parametrize("day", ["2024-03-05", "2024-03-05 18:00"])
def test_correction_with_an_id_finds_the_game_that_came_without_one(pool, day):
    send(pool, f"{day},Ann,Bo,1-0", header=PLAIN)
    send(pool, f"{day},Ann,Bo,0-1,g1", "--replace", header=WITH_IDS)
    assert ratings(pool) == ONE_LOSS


@pytest.mark.parametrize("with_id", [False, True])
@pytest.mark.parametrize("time", ["", " 18:00"])
def test_games_of_an_erased_player_are_not_rated_again(pool, officer, time, with_id):
    old = f"2024-03-05{time},Ann,Bo,1-0,{'g1' * with_id}"
    send(pool, old, header=WITH_IDS)
    erase_player(Player.objects.get(name="Bo"), [], {}, by=officer)
    new = f"2024-03-06{time},Cy,Di,1-0,{'g2' * with_id}"
    send(pool, f"{old}\n{new}", "--again=skip", header=WITH_IDS)
    assert (ratings(pool)["Ann"], ratings(pool)["Cy"]) == (1563, 1563)
    assert not Player.objects.filter(name="Bo").exists()


def test_erased_players_game_is_not_taken_for_one_against_someone_known(pool, officer):
    old = "2024-03-04,Cy,Di,1-0\n2024-03-05,Ann,Bo,1-0"
    send(pool, old, header=PLAIN)
    erase_player(Player.objects.get(name="Bo"), [], {}, by=officer)
    send(pool, "2024-03-05,Ann,Cy,1-0\n2024-03-05,Ann,Bo,1-0", "--again=skip", header=PLAIN)
    assert ratings(pool)["Cy"] == 1550


@pytest.mark.parametrize("name", ["Bo-77", "Someone"])
def test_renamed_player_is_found_under_the_former_username(pool, officer, name):
    row = "2024-03-05 18:00,Ann,Bo_77,1-0"
    send(pool, row, header=PLAIN)
    edit_player(officer, Player.objects.get(name="Bo_77").public_id, name=name)
    send(pool, row, header=PLAIN)
    assert ratings(pool) == {"Ann": 1563, name: 1537}


def test_correction_says_that_it_brings_a_withdrawn_game_back(pool, officer):
    row = "2024-03-05,Ann,Bo,1-0,g1"
    send(pool, row, header=WITH_IDS)
    withdraw_tournament(Tournament.objects.get(), reason="Cheating", by=officer)
    printed = send(pool, row, "--replace", "--dry-run", header=WITH_IDS)
    assert "Ann – Bo (2024-03-05) is withdrawn, and would count again" in printed.err


def test_games_of_a_match_are_held_back_when_they_come_with_ids(pool):
    rows = "2024-03-05,Ann,Bo,1-0,g1,match\n2024-03-05,Ann,Bo,1-0,g2,match"
    send(pool, rows, header=f"{PLAIN},note,kind")
    send(pool, rows, header=f"{WITH_IDS},kind")
    assert ratings(pool) == TWO_WINS


LEAGUE = "2024-03-05,Ann,Bo,1-0,Liga\n2024-03-12,Ann,Bo,1-0,Liga"


def test_league_is_held_back_when_it_comes_as_separate_games(pool):
    send(pool, LEAGUE, "--league", header=f"{PLAIN},tournament")
    send(pool, LEAGUE, "--separate-games", header=f"{PLAIN},tournament")
    assert Revision.objects.open().count() == 2


@pytest.mark.parametrize("rows", [LEAGUE, "2024-03-19,Ann,Bo,1-0,Liga"], ids=["whole", "next"])
def test_league_is_not_broken_up_when_the_option_is_forgotten(pool, rows):
    send(pool, LEAGUE, "--league", header=f"{PLAIN},tournament")
    with pytest.raises(CommandError, match=r"name of a league .*--league"):
        send(pool, rows, "--replace", header=f"{PLAIN},tournament")


@pytest.mark.parametrize("other", [[], ["--separate-games"]], ids=["tournaments", "games"])
def test_league_is_held_back_when_its_games_are_here_as_something_else(pool, other):
    send(pool, LEAGUE, *other, header=f"{PLAIN},tournament")
    send(pool, f"{LEAGUE}\n2024-03-19,Cy,Di,1-0,Liga", "--league", header=f"{PLAIN},tournament")
    assert Revision.objects.open().get().name == "Liga"


@pytest.mark.parametrize("approve", [True, False])
def test_longer_league_is_never_a_second_league(pool, approve):
    header, longer = f"{PLAIN},tournament", f"{LEAGUE}\n2024-03-19,Cy,Di,1-0,Liga"
    send(pool, LEAGUE, "--league", header=header, approve=approve)
    with pytest.raises(CommandError, match="already entered, and this version differs"):
        send(pool, longer, "--league", header=header)
    send(pool, longer, "--league", "--replace", header=header)
    assert Tournament.objects.get().current.sections.count() == 3

"""What becomes of a game that comes again under its id, after the office has been at work."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from federation.models import Change, Player, User
from federation.refusals import Refused
from ratings.players.merge import merge_players
from tests.office import make_pool, ratings, send
from tests.tournaments.imports.sending import game, post
from tournaments.approval.decisions import approve_revision, withdraw_tournament
from tournaments.entry.drafts import start_correction
from tournaments.formats.records import Result
from tournaments.imports.sent_withdrawals import withdraw_game
from tournaments.models import Revision, Tournament

pytestmark = pytest.mark.django_db(transaction=True)

# Newcomers have K = 25, and expect half a point of each other: 12.5 is rounded to 13.
ANN_WON, BO_WON = {"ann": 1563, "bo": 1537}, {"ann": 1537, "bo": 1563}


@pytest.fixture
def pool():
    return make_pool("elo", names="usernames")


@pytest.fixture
def trusted():
    return User._base_manager.create(username="site", name="Site", is_token=True, trusted=True)


@pytest.fixture
def untrusted():
    return User._base_manager.create(username="app", name="App", is_token=True)


def test_repeat_within_one_request_is_stored_once_and_must_not_differ(pool, trusted):
    assert post(pool, trusted, game("g1"), game("g1")) == ["added", "unchanged"]
    with pytest.raises(Refused, match="row 2: The id g2 is given twice"):
        post(pool, trusted, game("g2"), game("g2", result=Result.LOSS))
    assert ratings(pool) == ANN_WON


def test_repeat_does_not_bring_back_what_an_officer_withdrew(pool, trusted):
    post(pool, trusted, game("g1"))
    withdraw_tournament(Tournament.objects.get(), reason="Cheating", by=None)
    assert post(pool, trusted, game("g1")) == ["withdrawn"]
    assert ratings(pool) == {}


def test_repeat_does_not_undo_a_correction_made_on_the_site(pool, trusted):
    post(pool, trusted, game("g1"))
    header = "game_id,date,time,player1,player2,result"
    send(pool, "g1,2024-03-05,18:00,ann,bo,0-1", "--replace", header=header)
    assert post(pool, trusted, game("g1")) == ["unchanged"]
    assert ratings(pool) == BO_WON


def test_repeat_does_not_bring_back_a_name_that_is_gone(pool, trusted):
    post(pool, trusted, game("g1"))
    Player.objects.filter(name="bo").update(name="Erased player", erased=True)
    assert post(pool, trusted, game("g1")) == ["unchanged"]
    assert not Player.objects.filter(name="bo").exists()


def test_game_from_a_file_without_ids_takes_the_id_that_it_is_sent_with(pool, trusted):
    send(pool, "match,2024-03-05,18:00,ann,bo,1-0", header="kind,date,time,player1,player2,result")
    assert post(pool, trusted, game("g1"), game("g2")) == ["unchanged", "added"]
    withdraw_game(pool, "g2", by=trusted)
    assert post(pool, trusted, game("g1", result=Result.LOSS)) == ["corrected"]
    assert ratings(pool) == BO_WON


def test_merged_username_goes_on_finding_its_player(pool, trusted):
    post(pool, trusted, game("g1", "an_n"), game("g2", "an-n", "cy"))
    merge_players(Player.objects.get(name="an-n"), Player.objects.get(name="an_n"), by=None)
    post(pool, trusted, game("g3", "AN-N", "dee"))
    assert set(ratings(pool)) == {"an_n", "bo", "cy", "dee"}


def test_waiting_game_gives_way_to_its_correction_with_its_new_players(pool, untrusted):
    post(pool, untrusted, game("g1", other="b0"))
    assert post(pool, untrusted, game("g1")) == ["corrected"]
    assert ratings(pool) == {}
    assert {each.name for each in Player.objects.all()} == {"ann", "bo"}
    approve_revision(Revision.objects.get(), version=0, by=None)
    assert ratings(pool) == ANN_WON
    assert not Change.objects.filter(what=Change.What.CORRECTION).exists()


def test_waiting_correction_goes_when_the_rated_version_is_sent_again(pool, trusted, untrusted):
    post(pool, trusted, game("g1"))
    assert post(pool, untrusted, game("g1", result=Result.LOSS)) == ["corrected"]
    assert ratings(pool) == ANN_WON
    assert post(pool, untrusted, game("g1")) == ["corrected"]
    assert not Revision.objects.open().exists()


def test_correction_that_a_person_is_typing_is_not_replaced(pool, trusted, officer):
    post(pool, trusted, game("g1"))
    start_correction(Tournament.objects.get(), by=officer)
    with pytest.raises(Refused, match="has a version that waits on the site"):
        post(pool, trusted, game("g1", result=Result.LOSS))


def test_untrusted_token_withdraws_only_what_still_waits(pool, trusted, untrusted):
    post(pool, trusted, game("g1"))
    post(pool, untrusted, game("g2", "cy", "dee"))
    withdraw_game(pool, "g2", by=untrusted)
    assert {each.name for each in Player.objects.all()} == {"ann", "bo"}
    assert withdraw_game(pool, "g1", by=untrusted) == "requested"
    assert ratings(pool) == ANN_WON


def test_queries_do_not_grow_with_the_games(pool, trusted):
    counts = []
    for size in (2, 40):
        games = [game(f"g{size}-{n}", f"a{size}-{n}", f"b{size}-{n}") for n in range(size)]
        with CaptureQueriesContext(connection) as queries:
            post(pool, trusted, *games)
        counts.append(sum(each["sql"].startswith("SELECT") for each in queries))
    assert counts[1] <= counts[0] + 3

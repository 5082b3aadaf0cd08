"""Single games that come in a file again: by id, by time, or with nothing to tell them by."""

import pytest
from django.core.management import CommandError

from federation.models import Player
from tests.office import command, make_pool, press, ratings, send, sheet, text_of, upload
from tournaments.models import Batch, Revision, Tournament

pytestmark = pytest.mark.django_db(transaction=True)

PLAIN = "kind,date,player1,player2,result"
TIMED = "kind,date,time,player1,player2,result"
WITH_IDS = "game_id,date,player1,player2,result"
WIN, LOSS = "match,2024-03-05,Ann,Bo,1-0", "match,2024-03-05,Ann,Bo,0-1"
# Newcomers have K = 25. The first game is worth 12.5. After it the difference is 26, at which the
# leader expects 0.54: another win is worth 11.5, and a loss 13.5.
ONE_WIN, ONE_LOSS = {"Ann": 1563, "Bo": 1537}, {"Ann": 1537, "Bo": 1563}
TWO_WINS, WIN_THEN_LOSS = {"Ann": 1575, "Bo": 1525}, {"Ann": 1549, "Bo": 1551}


@pytest.fixture
def pool():
    return make_pool("elo")


@pytest.mark.parametrize(("answer", "expected"), [("add", TWO_WINS), ("skip", ONE_WIN)])
def test_equal_game_without_id_or_time_is_a_question(pool, answer, expected):
    send(pool, WIN, header=PLAIN)
    with pytest.raises(CommandError, match=r"1 game equals one .*--again skip or --again add"):
        send(pool, WIN, header=PLAIN)
    send(pool, WIN, f"--again={answer}", header=PLAIN)
    assert ratings(pool) == expected


def test_question_is_answered_on_the_upload_page(pool, officer):
    send(pool, WIN, header=PLAIN)
    address = upload(officer, pool, sheet(WIN, PLAIN))
    assert "Played again: add" in text_of(press(officer, address, "approve"))
    assert ratings(pool) == ONE_WIN
    press(officer, address, "approve", **{"answer-again": "add"})
    assert ratings(pool) == TWO_WINS


def test_time_on_one_side_only_does_not_settle_it(pool):
    send(pool, WIN, header=PLAIN)
    with pytest.raises(CommandError, match="--again"):
        send(pool, "match,2024-03-05,18:00,Ann,Bo,1-0", header=TIMED)


def test_second_game_of_the_day_with_another_result_is_added(pool):
    send(pool, WIN, header=PLAIN)
    assert "Warning" not in send(pool, LOSS, header=PLAIN).err
    assert ratings(pool) == WIN_THEN_LOSS


def test_it_corrects_the_first_only_when_that_is_asked_for(pool):
    send(pool, WIN, header=PLAIN)
    send(pool, LOSS, "--replace", header=PLAIN)
    assert ratings(pool) == ONE_LOSS


def test_log_sent_again_with_a_changed_game_says_that_it_may_be_a_correction(pool):
    other = "match,2024-03-06,Cy,Dee,1-0"
    send(pool, f"{WIN}\n{other}", header=PLAIN)
    printed = send(pool, f"{LOSS}\n{other}", "--again=skip", "--dry-run", header=PLAIN)
    assert "row 2: Ann – Bo (2024-03-05) is added as a new game" in printed.err
    send(pool, f"{LOSS}\n{other}", "--replace", header=PLAIN)
    assert ratings(pool) == ONE_LOSS | {"Cy": 1563, "Dee": 1537}


def test_longer_log_adds_the_rematch_and_skips_the_first_game(pool):
    header, row = "date,player1,player2,result", "2024-03-05,Ann,Bo,1-0"
    send(pool, row, header=header)
    send(pool, f"{row}\n{row}", "--again=skip", header=header)
    assert ratings(pool) == TWO_WINS


def test_times_tell_a_repeat_a_rematch_and_a_correction_apart(pool):
    first = "match,2024-03-05,18:00,Ann,Bo,1-0"
    send(pool, first, header=TIMED)
    send(pool, f"{first}\nmatch,2024-03-05,19:00,Ann,Bo,1-0", header=TIMED)
    assert ratings(pool) == TWO_WINS
    with pytest.raises(CommandError, match=r"differs from it\. \(--replace"):
        send(pool, "match,2024-03-05,19:00,Ann,Bo,0-1", header=TIMED)
    send(pool, "match,2024-03-05,19:00,Ann,Bo,0-1", "--replace", header=TIMED)
    assert ratings(pool) == WIN_THEN_LOSS


def test_ids_tell_them_apart_whatever_else_changes(pool):
    send(pool, "g1,2024-03-05,Ann,Bo,1-0", header=WITH_IDS)
    send(pool, "g1,2024-03-05,Ann,Bo,1-0\ng2,2024-03-05,Ann,Bo,1-0", header=WITH_IDS)
    assert ratings(pool) == TWO_WINS
    address = Tournament.objects.get(game_id="g2").pk
    send(pool, "g2,2024-04-01,Cy,Dee,1-0", "--replace", header=WITH_IDS)
    assert ratings(pool) == ONE_WIN | {"Cy": 1563, "Dee": 1537}
    assert str(Tournament.objects.get(pk=address, game_id="g2").match_date) == "2024-04-01"
    command("undo_import", Batch.objects.first().pk)
    assert ratings(pool) == TWO_WINS
    assert str(Tournament.objects.get(pk=address).match_date) == "2024-03-05"


def test_id_given_twice_is_one_game_or_an_error(pool):
    with pytest.raises(CommandError, match=r"row 3: The id g1 is given twice.*row 2"):
        send(pool, "g1,2024-03-05,Ann,Bo,1-0\ng1,2024-03-05,Ann,Bo,0-1", header=WITH_IDS)
    send(pool, "g1,2024-03-05,Ann,Bo,1-0\ng1,2024-03-05,Ann,Bo,1-0", header=WITH_IDS)
    assert ratings(pool) == ONE_WIN


def test_another_pool_can_have_the_same_id(pool):
    other = make_pool("elo", "other")
    for each in (pool, other):
        send(each, "g1,2024-03-05,Ann,Bo,1-0", header=WITH_IDS)
    assert ratings(other) == ONE_WIN


def test_game_that_is_here_in_a_tournament_is_held_back(pool):
    send(pool, "Open,2024-03-05,1,Ann,400,Bo,300")
    header = "kind,date,player1,score1,player2,score2"
    printed = send(pool, "match,2024-03-05,Ann,400,Bo,300", header=header)
    assert "already entered, as Open" in printed.err
    assert Revision.objects.open().count() == 1


def test_tournament_whose_games_are_here_singly_is_held_back(pool):
    send(pool, "match,2024-03-05,Ann,400,Bo,300", header="kind,date,player1,score1,player2,score2")
    assert "looks like a duplicate" in send(pool, "Open,2024-03-05,1,Ann,400,Bo,300").err


def test_lone_game_is_checked_against_its_winners_score(pool):
    header = "kind,date,player1,score1,player2,score2"
    assert "typing mistake" in send(pool, "match,2024-03-05,Ann,400,Bo,30", header=header).err


def test_usernames_match_exactly_but_for_case():
    pool = make_pool("elo", names="usernames")
    first = send(pool, "g1,2024-03-05,Vasya_77,lena,1-0", header=WITH_IDS)
    rows = "g2,2024-03-05,Vasya-77,Lena_,0-1\ng3,2024-03-06,VASYA_77,LENA,1-0"
    assert "Warning" not in first.err + send(pool, rows, header=WITH_IDS).err
    assert ratings(pool) == {"Vasya_77": 1575, "lena": 1525, "Vasya-77": 1537, "Lena_": 1563}


def test_username_that_comes_with_an_id_later_is_the_same_player():
    pool = make_pool("elo", names="usernames")
    send(pool, "g1,2024-03-05,Ann,Bo,1-0", header=WITH_IDS)
    send(pool, "g2,2024-03-06,Ann,Bo,1-0,77", header=f"{WITH_IDS},id1")
    assert ratings(pool) == TWO_WINS


def test_generated_ids_go_on_from_the_highest(pool):
    for id in ("P9", "P0012", "p500", "P70x", "Peter_the_long"):
        Player.objects.create(public_id=id, name=f"Someone {id}")
    send(pool, WIN, header=PLAIN)
    assert Player.objects.get(name="Ann").public_id == "P13"


LOG = "2024-03-05,Ann,Bo,1-0\n2024-04-09,Bo,Cy,1-0\n2024-05-14,Cy,Ann,0-1"
LOG_HEADER = "date,player1,player2,result"


def test_log_that_is_here_as_one_tournament_is_held_back_but_for_its_new_games(pool):
    send(pool, LOG, "--name=Spring", header=LOG_HEADER)
    printed = send(pool, f"{LOG}\n2024-06-04,Ann,Bo,1-0", header=LOG_HEADER)
    assert printed.err.count("already entered, as Spring") == 3
    assert [str(each.date) for each in Revision.objects.rated().single_games()] == ["2024-06-04"]


def test_log_that_is_here_as_separate_games_is_held_back_as_a_tournament(pool):
    send(pool, LOG, header=LOG_HEADER)
    printed = send(pool, LOG, "--name=Spring", header=LOG_HEADER)
    assert "3 of its 3 games are already entered" in printed.err
    assert Revision.objects.open().get().name == "Spring"


def test_friendly_with_the_result_of_a_game_in_a_long_tournament_is_no_duplicate(pool):
    send(pool, LOG, "--name=Spring", header=LOG_HEADER)
    assert "Warning" not in send(pool, "2024-04-01,Ann,Bo,1-0", header=LOG_HEADER).err

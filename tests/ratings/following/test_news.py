"""What brings a message, and what the message says."""

import datetime as dt

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from federation.models import Federation
from federation.players.records import delete_player
from ratings.imports.undo import undo_import
from ratings.models import Follow, Merge
from ratings.players.erase import erase_player
from ratings.players.merge import merge_players, undo_merge
from ratings.players.move import move_entry
from ratings.pools.rules import change_rules
from ratings.runs.live import ask_for_full_run, rate_pool
from tests.office import decide, draft, make_pool, player_named, send, send_players, text_of
from tests.ratings.following.steps import (
    CUP,
    FAN,
    LONG_AGO,
    OPEN,
    follow,
    paths_in,
    rated_and_sent,
    sent,
)
from tournaments.approval.decisions import withdraw_tournament
from tournaments.models import Batch, Revision

ANNE = "Gala,2020-03-13,1,Anne,400,Cy,300"


@pytest.fixture(autouse=True)
def following_ann(wait, mail_is_on, pool):
    send(pool, LONG_AGO)
    follow()


def told():
    [letter] = rated_and_sent()
    return letter.body


def correct(pool, rows):
    send(pool, rows, "--replace", "--reason", "Mistyped")


def test_message_has_the_change_and_a_link_to_its_working(pool, client):
    send(pool, OPEN)
    [letter] = rated_and_sent()
    assert (letter.to, letter.subject) == ([FAN], "Ratingdesk: Ann has new rated results")
    assert "Open, " in letter.body
    assert "1550 → 1563 (+13)" in letter.body
    working = text_of(client.get(paths_in(letter.body)[0]))
    assert "How this change was worked out Ann · Open" in working
    assert sent() == []


def test_message_is_in_the_followers_language_and_names_stay_text(pool):
    follow("Bo", "sv@example.invalid", HTTP_ACCEPT_LANGUAGE="sv")
    send(pool, "Tom & <Jerry's>,2020-03-14,1,Cy,400,Bo,300")
    body = told()
    assert "Bo har nya ratade resultat" in body
    assert "Tom & <Jerry's>" in body


def test_nothing_goes_until_the_run_has_committed(pool, director, officer):
    decide(officer, draft(director, pool, OPEN), "submit-and-approve")
    assert sent() == []
    assert "(+13)" in told()


def test_message_waits_for_a_run_that_will_change_its_figures(pool, director, officer, wait):
    send(pool, OPEN)
    rate_pool(pool)
    decide(officer, draft(director, pool, CUP), "submit-and-approve")
    assert sent() == []
    wait(seconds=10)
    assert "2 changes, in all −1" in told()


def test_later_results_come_the_next_day_of_the_federation(pool, wait):
    Federation.objects.create(id=1, name="Lakeland", time_zone="Asia/Tokyo")  # It is 21:00 there.
    send(pool, OPEN)
    told()
    send(pool, CUP)
    assert rated_and_sent() == []
    wait(hours=2, minutes=58)
    assert sent() == []
    wait(minutes=2)
    body = told()
    assert ("1563 → 1549 (−14)" in body, "Open" in body) == (True, False)
    wait(days=1)
    assert sent() == []


def test_old_results_send_nothing(pool):
    send(pool, "Winter,2020-02-14,1,Ann,400,Bo,400")
    assert rated_and_sent() == []
    send(pool, "Thaw,2020-02-15,1,Ann,400,Bo,400")  # 30 days ago
    body = told()
    assert ("Thaw" in body, "Winter" in body) == (True, False)


def test_results_approved_before_the_follow_began_send_nothing(pool):
    send(pool, OPEN)
    follow("Bo", "late@example.invalid")
    assert [each.to for each in rated_and_sent()] == [[FAN]]


def test_restatements_recalculations_and_corrected_scores_send_nothing(pool, wait):
    send(pool, OPEN)
    told()
    wait(days=1)
    send(pool, "\n".join(f"Late,2020-03-01,{n},Bo,400,Cy,300" for n in range(1, 6)))
    assert rated_and_sent() == []
    assert player_named("Ann").restatements.exists()
    ask_for_full_run(pool, by=None)
    assert rated_and_sent() == []
    correct(pool, "Open,2020-03-14,1,Ann,300,Bo,400")
    assert Revision.objects.filter(name="Open").count() == 2
    assert rated_and_sent() == []


def test_change_of_rules_sends_nothing(pool, admin, wait):
    send(pool, OPEN)
    told()
    wait(days=1)
    change_rules(pool, dt.date(2020, 1, 1), {"tournaments": "games", "novice_k": 40}, by=admin)
    assert rated_and_sent() == []
    assert player_named("Ann").live_ratings.get().rating == 1570


def test_result_that_is_withdrawn_and_comes_back_is_not_told_twice(pool, wait):
    send(pool, OPEN)
    told()
    wait(days=1)
    withdraw_tournament(Revision.objects.get(name="Open").tournament, reason="No", by=None)
    assert rated_and_sent() == []
    correct(pool, OPEN.replace("400", "401"))
    assert Revision.objects.rated().filter(name="Open").exists()
    assert rated_and_sent() == []


def test_runs_ask_nothing_about_followers_and_an_idle_worker_little(pool, director, officer):
    Follow.objects.all().delete()
    decide(officer, draft(director, pool, OPEN), "submit-and-approve")
    with CaptureQueriesContext(connection) as run:
        assert rate_pool(pool)
    assert [each for each in run if "ratings_follow" in each["sql"]] == []
    with CaptureQueriesContext(connection) as look:
        sent()
    assert len(look) == 1


def test_correction_that_gives_the_player_more_games_is_news(pool, wait):
    send(pool, OPEN)
    told()
    wait(days=1)
    correct(pool, f"{OPEN}\nOpen,2020-03-14,2,Cy,400,Bo,300")
    assert rated_and_sent() == []
    correct(pool, f"{OPEN}\nOpen,2020-03-14,2,Cy,400,Bo,300\nOpen,2020-03-14,3,Cy,400,Ann,300")
    assert "Open" in told()


def test_leagues_next_stage_is_told_without_the_earlier(pool, wait):
    first, second = "League,2020-03-14,1,Ann,400,Bo,300", "League,2020-03-15,2,Ann,300,Bo,400"
    send(pool, first, "--league")
    told()
    wait(days=1)
    send(pool, f"{first}\n{second}", "--league", "--replace")
    assert Revision.objects.rated().filter(name="League").count() == 1
    body = told()
    assert ("(−14)" in body, "(+13)" in body) == (True, False)


def test_figures_are_those_at_the_sending(pool):
    send(pool, OPEN)
    correct(pool, "Open,2020-03-14,1,Ann,300,Bo,400")
    assert "1550 → 1537 (−13)" in told()


@pytest.mark.parametrize("how", ["withdrawn", "undone"])
def test_result_that_is_taken_back_before_the_message_is_left_out(how, pool):
    send(pool, OPEN)
    rate_pool(pool)
    if how == "undone":
        undo_import(Batch.objects.latest("pk"), by=None)
    else:
        withdraw_tournament(Revision.objects.get(name="Open").tournament, reason="No", by=None)
    assert rated_and_sent() == []
    send(pool, CUP)
    assert "Open" not in told()


def test_two_hundred_games_and_a_second_pool_make_one_short_message(pool):
    games = [f"2020-03-15,{n // 60:02}:{n % 60:02},Ann,{400 + n},Bo,{400 + n}" for n in range(200)]
    send(
        make_pool("elo", "site"), "\n".join(games), header="date,time,player1,score1,player2,score2"
    )
    send(pool, OPEN)
    body = told()
    assert "200 changes, in all 0" in body
    assert (body.count("Draw with Bo"), "(+13)" in body) == (5, True)
    assert "/players/P1/?pool=site#history" in paths_in(body)


def test_monthly_system_tells_the_months_change_as_such(wait, client):
    """K is 40. She expects ½ of each game, since a month is rated from its first ratings."""
    fide = make_pool("fide")
    send_players(
        "name,rating,games\nAnn,1800,0\nBo,1800,0", "--pool", "fide", "--as-of", "2019-12-31"
    )
    assert rated_and_sent() == []
    send(fide, OPEN)
    body = told()
    assert "March 2020, all of the month so far" in body
    assert "1800 → 1820 (+20)" in body
    wait(days=17)
    send(fide, "Cup,2020-03-31,1,Ann,400,Bo,300")
    body = told()
    assert "March 2020, the whole month" in body
    assert "1800 → 1840 (+40)" in body
    assert ("- Open" in body, "- Cup" in body) == (True, True)
    assert client.get(paths_in(body)[0]).status_code == 200


def test_player_without_a_rating_is_told_so():
    fide = make_pool("fide")
    send_players("name,rating,games\nBo,1800,0", "--pool", "fide", "--as-of", "2019-12-31")
    send(fide, OPEN)
    body = told()
    assert (body.count("Unrated"), "→" in body) == (2, False)


def test_glicko_names_the_month():
    send(make_pool("glicko2"), OPEN)
    body = told()
    assert ("March 2020, all of the month so far" in body, "1500" in body) == (True, True)


def test_merge_and_its_undo_send_nothing(pool):
    send(pool, ANNE)
    merge_players(player_named("Anne"), player_named("Ann"), by=None)
    assert rated_and_sent() == []
    undo_merge(Merge.objects.get(), by=None)
    assert rated_and_sent() == []
    merge_players(player_named("Anne"), player_named("Ann"), by=None)
    send(pool, OPEN)
    assert "Gala" not in told()


def test_follower_of_a_merged_record_loses_nothing_and_goes_back_with_the_undo(pool, wait):
    send(pool, "Gala,2019-03-13,1,Anne,400,Cy,400")
    follow("Anne", "anne@example.invalid")
    send(pool, "Fair,2020-03-13,1,Anne,400,Cy,400")
    merge_players(player_named("Anne"), player_named("Ann"), by=None)
    [letter] = rated_and_sent()
    assert (letter.to, "Fair" in letter.body) == (["anne@example.invalid"], True)
    wait(days=1)
    send(pool, OPEN)
    assert len(rated_and_sent()) == 2
    undo_merge(Merge.objects.get(), by=None)
    wait(days=1)
    send(pool, CUP)
    assert [each.to for each in rated_and_sent()] == [[FAN]]


def test_address_that_follows_both_records_gets_one_message_and_unsubscribes_once(
    pool, client, wait
):
    send(pool, ANNE)
    follow("Anne")
    merge_players(player_named("Anne"), player_named("Ann"), by=None)
    send(pool, OPEN)
    body = told()
    wait(days=1)
    assert (sent(), "Gala" in body) == ([], False)
    client.post(paths_in(body)[-1])
    assert not Follow.objects.exists()


def test_erasure_deletes_the_follows_of_merged_records_too(pool):
    send(pool, ANNE)
    follow("Anne")
    merge_players(player_named("Anne"), player_named("Ann"), by=None)
    send(pool, OPEN)
    erase_player(player_named("Ann"), [], {}, by=None)
    assert (rated_and_sent(), Follow.objects.count()) == ([], 0)


def test_moved_entry_is_news_to_its_new_players_followers_alone(pool):
    send(pool, "Gala,2019-03-13,1,Anne,400,Cy,400")
    follow("Anne", "anne@example.invalid")
    send(pool, OPEN)
    move_entry(player_named("Ann").entries.latest("pk"), player_named("Anne"), by=None)
    assert [each.to for each in rated_and_sent()] == [["anne@example.invalid"]]


def test_follow_keeps_no_player_from_going_with_their_import_or_being_deleted(pool, officer):
    send(pool, ANNE)
    follow("Anne")
    undo_import(Batch.objects.latest("pk"), by=None)
    send_players("name\nDi")
    Follow.objects.create(
        player=player_named("Di"), address=FAN, asked_at=Follow.objects.get().asked_at
    )
    delete_player(player_named("Di"), by=officer)
    assert Follow.objects.get().player.name == "Ann"


def test_follow_stays_when_a_players_number_is_taken_back(pool, client):
    send_players("id,name\n7,Bo")
    assert Merge.objects.get().source.merged_into.public_id == "7"
    client.post("/players/7/follow/", {"address": "bo@example.invalid"})
    undo_import(Batch.objects.latest("pk"), by=None)
    assert Follow.objects.get(address="bo@example.invalid").player.public_id == "P2"

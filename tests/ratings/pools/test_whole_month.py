"""What the pages say of a change that is a whole month's."""

import re
from xml.etree import ElementTree

import pytest

from ratings.models import Restatement
from tests.office import command, make_pool, ratings, send, send_players, text_of
from tournaments.approval.decisions import withdraw_tournament

OPEN, CUP = "Open,2020-12-01,1,Ann,400,Bo,300", "Cup,2020-12-30,1,Ann,410,Cy,300"
GALA = "Gala,2021-01-10,1,Ann,420,Di,300\nBlitz,2021-01-20,1,Di,430,Eve,300"
STAGES = "tournament,date,section,section_date,round,player1,score1,player2,score2"
WHY = "Why did my rating change?"


def make_rated_pool(system):
    pool = make_pool(system)
    listed = [f"{n},{name},2000" for n, name in enumerate(["Ann", "Bo", "Cy", "Di", "Eve"], 1)]
    set_ratings(pool, "\n".join(listed), "2020-11-30")
    return pool


def set_ratings(pool, rows, day):
    send_players(f"id,name,rating\n{rows}", "--pool", pool.slug, "--as-of", day, "--games", "99")
    command("recalculate")


def enter(pool, *events, **options):
    for event in events:
        send(pool, event, "--replace", **options)
        command("recalculate")


@pytest.fixture
def pool(db):
    return make_rated_pool("fide")


def test_change_is_credited_to_the_month_and_never_to_its_last_event(pool, client):
    enter(pool, OPEN, CUP)
    # Each win against an equal is worth 10, at K 20.
    page = client.get("/players/1/")
    assert "Latest: +20 · December 2020 · Why?" in text_of(page)
    assert "<title>December 2020: 2020</title>" in page.text
    feed = ElementTree.fromstring(client.get("/players/1/feed.atom").content)
    titles = [each.text for each in feed.iter("{http://www.w3.org/2005/Atom}title")]
    assert titles[1] == "December 2020: live rating 2020 (+20), Fide"
    statistics = text_of(client.get("/ratings/fide/statistics/"))
    assert "Biggest gains Ann December 2020 +20" in statistics

    cup = pool.tournaments.get(current__name="Cup").pk
    assert "<title>Ann, December 2020" in client.get(f"/tournaments/{cup}/1/1/").text
    standings = text_of(client.get(f"/tournaments/{cup}/"))
    assert "Standings The rating changes are for the whole month of December 2020" in standings

    month, given = client.get("/api/v1/players/1/history/fide").json()["items"]
    assert (month["month"], month["change"], given["month"]) == ("2020-12-01", 20, None)
    [section] = client.get(f"/api/v1/tournaments/{cup}").json()["sections"]
    assert section["standings"][0]["rating"]["month"] == "2020-12-01"
    exported = command("export_ratings", "--pool", "fide", "--history").rows
    assert {row["month"] for row in exported} == {"2020-12"}


def test_win_is_among_the_best_though_the_loser_played_again_that_month(pool, client):
    enter(pool, OPEN, "Cup,2020-12-30,1,Bo,410,Cy,300")
    assert re.search("Best wins .* Bo Open , 1 Dec 2020 2000", text_of(client.get("/players/1/")))


def test_late_result_reaches_a_bystander_in_a_month_and_its_own_player_directly(pool, client):
    enter(pool, OPEN, GALA)
    enter(pool, "\n".join(f"Cup,2020-12-30,{n},Ann,41{n},Cy,300" for n in range(1, 8)))
    own, bystander = (text_of(client.get(f"/players/{id}/")) for id in "14")
    assert "A result came in late. Tournament approved: Cup (30 Dec 2020)" in own
    assert "first reached" not in own
    assert "It first reached this player in January 2021, through Ann" in bystander


def test_withdrawal_is_the_cause_for_its_players_whichever_event_ended_their_month(pool):
    enter(pool, OPEN, CUP, "Other,2020-12-15,1,Di,400,Eve,300")
    for name in ("Open", "Other"):
        withdraw_tournament(pool.tournaments.get(current__name=name), reason=name, by=None)
    command("recalculate")
    causes = {each.player.name: each.cause.reason for each in Restatement.objects.all()}
    assert causes == {"Ann": "Open", "Bo": "Open", "Di": "Other", "Eve": "Other"}


@pytest.mark.parametrize("system", ["fide", "glicko2", "elo"])
def test_results_in_date_order_leave_no_note(db, system):
    pool = make_rated_pool(system)
    enter(pool, OPEN, "Second,2020-12-01,1,Ann,401,Cy,300")
    enter(pool, "League,2020-12-05,I,2020-12-05,1,Ann,402,Di,300", header=STAGES)
    enter(pool, "Blitz,2020-12-08,1,Ann,403,Eve,300")
    enter(pool, "League,2020-12-12,II,2020-12-12,1,Ann,404,Bo,300", header=STAGES)
    set_ratings(pool, "2,Bo,2100", "2020-12-12")
    enter(pool, "Elsewhere,2020-12-31,1,Di,405,Eve,300", CUP, GALA)
    assert not Restatement.objects.exists()


def test_result_from_before_a_players_last_in_the_month_did_come_late(pool, client):
    enter(pool, CUP, OPEN)
    page = text_of(client.get("/players/1/"))
    assert "A result came in late. Tournament approved: Open" in page
    assert "Live rating 2010 → 2020" in page


def test_late_result_is_noted_though_a_later_one_is_rated_in_the_same_run(pool, client):
    enter(pool, "Mid,2020-12-15,1,Ann,401,Di,300")
    enter(pool, f"{OPEN}\n{CUP}")
    assert "A result came in late. Tournament approved: Open" in text_of(client.get("/players/1/"))


def test_recalculation_that_leaves_a_rating_where_it_was_is_not_listed(pool, client):
    enter(pool, CUP)
    enter(pool, "Open,2020-12-01,1,Ann,300,Bo,300")
    assert ratings(pool)["Ann"] == 2010  # A draw against an equal is worth nothing.
    assert WHY not in text_of(client.get("/players/1/"))
    assert "Tournament approved" not in client.get("/players/1/feed.atom").text
    assert "Tournament approved" not in client.get("/ratings/fide/recalculations/").text


@pytest.mark.parametrize(("change", "is_listed"), [(0.004, False), (-0.004, False), (0.006, True)])
def test_stored_change_too_small_to_show_is_not_listed(db, client, change, is_listed):
    enter(make_rated_pool("glicko2"), CUP, OPEN)
    Restatement.objects.update(before=2000, after=2000 + change)
    assert (WHY in text_of(client.get("/players/1/"))) == is_listed

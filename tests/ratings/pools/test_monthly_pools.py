import pytest
from django.core.management import CommandError
from django.urls import reverse

from ratings.models import Run
from ratings.queued_runs import do_queued
from tests.office import (
    command,
    decide,
    make_pool,
    ratings,
    send,
    send_players,
    text_of,
    upload,
    with_file,
)
from tournaments.models import Revision

JANUARY = "Open,2020-01-05,1,Ann,400,Bo,300\nCup,2020-01-25,1,Ann,410,Cy,300"
PGN = """[Event "Open"]
[Date "2020.01.05"]
[White "Ann"]
[Black "Bo"]
[Result "1-0"]
[WhiteElo "2000"]
[BlackElo "2000"]

1. e4 1-0
"""


@pytest.fixture
def fide(db):
    return make_pool("fide")


def set_ratings(text="id,name,rating\n1,Ann,2000\n2,Bo,2000\n3,Cy,2000"):
    send_players(text, "--pool", "fide", "--as-of", "2019-12-31", "--games", "99")


def test_fide_pool_without_set_ratings_says_why_nobody_is_rated(fide, client):
    send(fide, JANUARY)
    assert ratings(fide) == {}
    assert "must first set some ratings" in text_of(client.get("/ratings/fide/"))
    assert "Unrated" in text_of(client.get("/players/P1/"))
    assert "So far: 0" in text_of(
        client.get(reverse("working", args=[fide.tournaments.first().pk, 1, "P1"]))
    )


def test_month_is_one_change_whose_working_has_each_tournament(fide, client):
    set_ratings()
    for event in JANUARY.splitlines():
        send(fide, event)
        command("recalculate")
    assert ratings(fide) == {"Ann": 2020, "Bo": 1990, "Cy": 1990}
    assert "Cup 25 Jan 2020 Open 5 Jan 2020 2–0–0 +20 2020" in text_of(client.get("/players/1/"))
    assert "Why did my rating change" not in text_of(client.get("/players/1/"))
    first = fide.tournaments.first()
    assert "whole month" in text_of(client.get(first.get_absolute_url()))
    page = text_of(client.get(reverse("working", args=[first.pk, 1, "1"])))
    assert "Open +10 K × (points − expected) 20 × (1 − 0.50) Cup +10 Rounding 0 Change +20" in page
    assert "including the unfinished month" in text_of(client.get("/ratings/fide/"))


def test_birth_year_makes_a_junior_until_the_end_of_the_year_they_turn_18(fide, officer):
    set_ratings()
    send(fide, JANUARY)
    for year, rating in [(2002, 2040), (2001, 2020), (2002, 2040), ("", 2020)]:
        officer.client.post("/office/players/1/", {"name": "Ann", "birth_year": year})
        assert ratings(fide)["Ann"] == rating


@pytest.mark.parametrize(("games", "rating"), [("", 2010), ("0", 2020)])
def test_officer_accepts_a_files_ratings_as_established_unless_they_say_otherwise(
    fide, director, officer, games, rating
):
    director.client.post(upload(director, fide, PGN), {"do": "import"})
    revision = Revision.objects.get()
    decide(director, revision, "submit")
    assert "Ann: 2000" in text_of(officer.client.get(revision.get_absolute_url()))
    officer.client.post(
        reverse("accept_ratings", args=[revision.pk]), {"player": ["P1", "P2"], "games": games}
    )
    decide(officer, revision, "approve")
    assert ratings(fide)["Ann"] == rating


def test_command_accepts_ratings_of_newcomers_and_returning_visitors_only(fide):
    listed = "name,rating,as_of\nAnn,1900,2019-12-01\nBo,1700,2015-01-01"
    send_players(listed, "--pool", "fide", "--games", "99")
    with_file("import_results", PGN, "--pool", "fide", "--approve", "--accept-ratings")
    # Ann keeps her 1900, which expects 0.36 against Bo's 2000.
    assert ratings(fide) == {"Bo": 1987, "Ann": 1913}


def test_monthly_system_cannot_order_by_first_day(db):
    with pytest.raises(CommandError, match="order"):
        make_pool("glicko2", order="first_day")


def test_glicko_shows_its_deviation_aged_to_the_pools_last_month(db, client):
    pool = make_pool("glicko2")
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    # One win between newcomers: g = 0.669, v = 8.935, so the deviation is 290.3 and the gain 162.3.
    assert ratings(pool)["Ann"] == pytest.approx(1662.31, abs=0.01)
    assert "Ann 1662 ±290" in text_of(client.get("/ratings/glicko2/"))
    assert "<polygon" in client.get("/players/P1/").text
    send(pool, "Cup,2025-01-05,1,Cy,400,Di,300")
    command("publish_list", "--pool", "glicko2", "--date", "2025-01-31")
    # Sixty idle months each add (0.06 × 173.7178)² to its square.
    for address in ("/ratings/glicko2/", "/ratings/glicko2/lists/2025-01-31/"):
        assert "Ann 1662 ±301" in text_of(client.get(address))
    assert "Ann 1662 ±290" in text_of(client.get("/ratings/glicko2/", {"as_of": "2024-12-31"}))


def test_comparison_runs_as_a_task_and_touches_no_live_rating(admin, pool):
    send(pool, JANUARY)
    before, address = ratings(pool), reverse("compare_systems", args=["elo"])
    assert "sets nothing" in text_of(admin.client.post(address, {"variants": "elo tau=20"}))
    admin.client.post(address, {"systems": ["betapet", "fide"], "variants": "screlo decimals=0"})
    do_queued(Run.objects.first().pk)
    page = text_of(admin.client.get(address))
    # Ann is even in her first game, and the favourite at 0.52 in her second.
    assert "Elo, as the pool is 2 75.00% 0.2402 0.6735 —" in page
    assert "FIDE It rates nobody until some ratings are set" in page
    assert "SCRELO, decimals=0 2" in page
    assert "Brier score: 0.2402" in command("compare_systems", "--pool", "elo").out
    assert ratings(pool) == before


def test_rating_accepted_from_one_event_of_a_file_stands_in_the_next(fide):
    cup = PGN.replace("Open", "Cup").replace("01.05", "02.05").replace("2000", "1500")
    cup = cup.replace('"Bo"', '"Cy"')
    with_file("import_results", f"{cup}\n{PGN}", "--pool", "fide", "--approve", "--accept-ratings")
    # Ann has 2010 after January, not the 1500 of February's file. 400 points ahead expect 0.92.
    assert ratings(fide) == {"Ann": 2012, "Bo": 1990, "Cy": 1498}


def test_ratings_of_a_draft_are_not_accepted_by_the_command(fide):
    with pytest.raises(CommandError, match="goes with --approve"):
        with_file("import_results", PGN, "--pool", "fide", "--accept-ratings")


def test_glicko_takes_a_deviation_with_a_set_rating_and_keeps_it_in_exports_and_proofs(db):
    pool = make_pool("glicko2")
    listed = "name,rating,RD\nAnn,1500,200\nBo,1400,30\nCy,1550,100\nDi,1700,300"
    given = "--pool", "glicko2", "--as-of", "2019-12-31", "--games", "99"
    send_players(listed, *given)
    games = ["1,Ann,400,Bo,300", "2,Ann,300,Cy,400", "3,Ann,300,Di,400"]
    send(pool, "\n".join(f"Open,2020-01-05,{game}" for game in games))
    assert ratings(pool)["Ann"] == 1464.0507  # Glickman's own example
    exported = command("export_players", "--pool", "glicko2").rows
    assert [float(row["deviation"]) for row in exported] == [200, 30, 100, 300]
    command("publish_list", "--pool", "glicko2", "--date", "2020-01-31")
    assert "confirmed" in command("verify_list", "--all").out
    with pytest.raises(CommandError, match="between 1 and 350"):
        send_players("name,rating,RD\nEd,1500,351", *given)


def test_visitor_is_still_one_while_their_first_tournament_runs(db):
    pool = make_pool("elo", order="first_day")
    header = "tournament,start_date,date,player1,player2,result"
    send(pool, "League,2020-01-01,2020-03-01,Ann,Bo,1-0", header=header)
    printed = with_file("import_results", PGN, "--pool", "elo", "--approve", "--accept-ratings")
    assert "Set ratings: 2." in printed.out

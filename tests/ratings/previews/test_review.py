"""What the pages before an approval say of the live list and the official ones."""

import re

import pytest
from django.urls import reverse

from ratings.engine.systems import SYSTEMS
from tests.office import (
    HEADER,
    command,
    decide,
    draft,
    edit_player,
    make_pool,
    press,
    send,
    send_players,
    sheet,
    text_of,
    upload,
)
from tests.previewing import table_rows
from tournaments.models import Revision

REACH = "This reaches back into the time of these official lists, which stay as published:"
JULY = "July,2020-07-04,1,Ann,400,Bo,300\nJuly,2020-07-04,1,Cy,400,Di,300"


@pytest.fixture
def pool(db):
    """A win in July has taken Ann from 2193 to 2201, and lists stand for May and July."""
    pool = make_pool("elo", tournaments="games", thresholds="Master 2200")
    players = "name,rating\nAnn,2193\nBo,2193\nCy,2193\nDi,2193\nEd,2193"
    send_players(players, "--pool", "elo", "--as-of", "2019-12-31", "--games", "50")
    send(pool, JULY)
    for day in ("2020-05-31", "2020-07-31"):
        command("publish_list", "--pool", "elo", "--date", day)
    return pool


def review(user):
    return user.client.get(reverse("review", args=[Revision.objects.open().get().pk]))


def test_late_loss_shows_the_title_that_it_costs_and_the_list_that_it_reaches(officer, pool):
    draft(officer, pool, "June,2020-06-06,1,Ann,300,Ed,400")
    page = text_of(review(officer))
    # She loses 8, and then wins 15 × 0.51 from 2185.
    assert "Ann 2201 → 2193 ↓ Master" in page
    assert "Ed 2193 → 2201 ↑ Master" in page
    assert f"{REACH} 31 Jul 2020 Player" in page


def test_tournament_after_the_last_list_reaches_none(officer, pool):
    draft(officer, pool, "August,2020-08-01,1,Ann,300,Ed,400")
    assert REACH not in text_of(review(officer))


def test_correction_shows_only_what_it_alters(officer, pool):
    mended = JULY.replace("Cy,400", "Cy,200")
    page = press(officer, upload(officer, pool, sheet(mended)), "read", replace="on")
    assert f"{REACH} 31 Jul 2020" in text_of(page)
    send(pool, mended, "--replace", approve=False)
    page = review(officer)
    assert table_rows(page, "data-preview") == [
        ["Di", "2193", "+8", "2201"],
        ["Cy", "2193", "−8", "2185"],
    ]
    assert sorted(table_rows(page, "data-shifts")) == [
        ["Cy", "2201", "−16", "2185"],
        ["Di", "2185", "+16", "2201"],
    ]
    assert f"{REACH} 31 Jul 2020" in text_of(page)


def test_correction_that_moves_a_tournament_out_of_a_list_reaches_it(officer, pool):
    send(pool, JULY.replace("07-04", "08-02"), "--replace", approve=False)
    assert f"{REACH} 31 Jul 2020" in text_of(review(officer))


def test_work_that_is_owed_is_not_put_down_to_the_draft(officer, pool):
    send(pool, "August,2020-08-01,1,Cy,300,Di,400")
    draft(officer, pool, "September,2020-09-01,1,Ann,300,Ed,400")
    page = text_of(review(officer))
    assert ("Ratings that change 2" in page, "did not take part" in page) == (True, False)


@pytest.mark.parametrize(("winner", "state"), [("Cy", "approved"), ("Ann", "draft")])
def test_approval_is_shown_anew_if_it_would_now_do_something_else(officer, pool, winner, state):
    revision = draft(officer, pool, "September,2020-09-01,1,Ann,300,Ed,400")
    [stamp] = re.findall(r'name="previewed" value="(.*?)"', review(officer).text)
    send(pool, f"August,2020-08-01,1,{winner},400,Di,300")
    page = decide(officer, revision, "submit-and-approve", previewed=stamp)
    assert revision.state == state
    assert ("This is the new preview" in text_of(page)) is (state == "draft")


def approve_after(officer, revision, meanwhile):
    """Open the review, let something happen, and approve. Returns the revision's state."""
    [stamp] = re.findall(r'name="previewed" value="(.*?)"', review(officer).text)
    meanwhile()
    decide(officer, revision, "submit-and-approve", previewed=stamp)
    return revision.state


def test_approval_is_shown_anew_after_a_birth_year_that_alters_it(officer):
    pool = make_pool("fide")
    players = "id,name,rating\n1,Ann,1800\n2,Bo,1800"
    send_players(players, "--pool", "fide", "--as-of", "2019-12-31", "--games", "50")
    revision = draft(officer, pool, "June,2020-06-06,1,Ann,400,Bo,300")
    state = approve_after(officer, revision, lambda: edit_player(officer, "1", birth_year=2010))
    assert state == "draft"
    assert approve_after(officer, revision, lambda: None) == "approved"


def test_approval_is_shown_anew_if_it_differs_only_for_players_off_the_list(officer):
    pool = make_pool("elo", least_games=30)
    revision = draft(officer, pool, "June,2020-06-06,1,Ann,400,Bo,300")
    earlier = "May,2020-05-06,1,Ann,410,Cy,300"
    assert approve_after(officer, revision, lambda: send(pool, earlier)) == "draft"


@pytest.mark.parametrize("system", SYSTEMS)
def test_owed_work_that_is_done_meanwhile_does_not_stop_an_approval(officer, system):
    pool = make_pool(system)
    players = "name,rating\nAnn,1800\nBo,1700\nCy,1600"
    send_players(players, "--pool", system, "--as-of", "2019-12-31", "--games", "50")
    send(pool, "May,2020-05-06,1,Ann,410,Cy,300\nJuly,2020-07-06,1,Bo,420,Cy,300")
    revision = draft(officer, pool, "June,2020-06-06,1,Ann,400,Bo,300")
    assert approve_after(officer, revision, lambda: command("recalculate")) == "approved"


def test_correction_names_those_who_are_no_longer_rated_in_it(officer, pool):
    unrated = JULY.replace("300", "300,unrated")
    send(pool, unrated, "--replace", header=f"{HEADER},status", approve=False)
    page = text_of(review(officer))
    assert "No longer rated here: Ann; Bo; Cy; Di" in page
    assert "Nobody who plays is rated otherwise" not in page


def test_player_whom_a_correction_takes_out_is_directly_concerned(officer, pool):
    send(pool, JULY.replace("Bo", "Ed"), "--replace", approve=False)
    page = text_of(review(officer))
    assert "No longer rated here: Bo The live list" in page
    assert re.search("Directly concerned .*Bo 2185 [+]8 2193", page)
    assert ("did not take part" in page, page.count("Ratings that change")) == (False, 1)


VISIT = (
    '[Event "Visit"]\n[Date "2020.09.01"]\n[Round "1"]\n[White "Ann"]\n[Black "Zoltan"]\n'
    '[BlackElo "2300"]\n[Result "1-0"]\n\n1-0\n'
)


@pytest.mark.parametrize(
    ("winner", "ticked", "is_refused"),
    [("Cy", {}, False), ("Ann", {}, True), ("Cy", {"accept_ratings": "on"}, True)],
)
def test_upload_is_approved_only_as_its_dry_run_showed(officer, pool, winner, ticked, is_refused):
    def approve(page):
        sent = dict(re.findall(r'name="(shown|previewed)" value="(.*?)"', page.text))
        return officer.client.post(address, {"do": "approve", **sent, **ticked})

    address = upload(officer, pool, VISIT, name="visit.pgn")
    first = officer.client.post(address, {"do": "dry-run"})
    send(pool, f"August,2020-08-01,1,{winner},400,Di,300")
    page = approve(first)
    assert Revision.objects.filter(name="Visit").exists() is not is_refused
    if is_refused:
        assert "The dry run below has changed" in text_of(page)
        assert table_rows(page, "data-outcome") not in ([], table_rows(first, "data-outcome"))
        approve(page)
    assert Revision.objects.get(name="Visit").state == "approved"

"""A league's stages and its dates."""

import datetime as dt

import pytest
from django.urls import reverse

from tests.office import decide, draft, ratings, save_round, text_of

HEADER = "tournament,date,start_date,section,section_date,round,player1,score1,player2,score2"


@pytest.fixture
def league(director, officer, pool):
    """A correction that adds a second stage, without games so far."""
    first = draft(
        director, pool, "League,2020-01-05,2020-01-05,I,2020-01-05,1,Ann,400,Bo,300", HEADER
    )
    decide(officer, first, "submit-and-approve")
    director.client.post(reverse("correct", args=[first.tournament_id]), {"stage": ""})
    revision = first.tournament.revisions.open().get()
    stage = {"name": "II", "date": "2020-02-05"}
    director.client.post(reverse("new_section", args=[revision.pk]), stage)
    return revision


def days(revision):
    revision.refresh_from_db()
    return revision.start_date, revision.date


@pytest.mark.parametrize("mistake", ["2027-02-05", "2002-02-05"])
def test_dates_follow_a_stage_that_is_mended_or_deleted(director, league, mistake):
    address = reverse("edit_section", args=[league.pk, 2])
    for day in (mistake, "2020-02-06"):
        director.client.post(address, {"name": "II", "date": day})
    assert days(league) == (dt.date(2020, 1, 5), dt.date(2020, 2, 6))
    director.client.post(address, {"delete": ""})
    assert days(league) == (dt.date(2020, 1, 5), dt.date(2020, 1, 5))


def test_stale_page_does_not_delete_the_section_that_has_its_place_now(director, league):
    address = reverse("edit_section", args=[league.pk, 2])
    stale = {"delete": "", "section": league.sections.get(name="II").pk}
    director.client.post(address, stale)
    director.client.post(reverse("new_section", args=[league.pk]), {"name": "III"})
    assert "has been deleted" in text_of(director.client.post(address, stale))
    assert league.sections.count() == 2


def test_officer_opens_on_the_new_stage_and_needs_a_reason_to_change_a_rated_one(
    director, officer, league, pool, client
):
    save_round(director, league, "1", ("1", "400", "2", "400"), position=2)
    decide(director, league, "submit")
    assert officer.client.get(reverse("draft", args=[league.pk])).context["section"].name == "II"
    rated_stage = officer.client.get(reverse("draft_section", args=[league.pk, 1]))
    assert "already rated" in text_of(rated_stage)
    save_round(officer, league, "1", ("1", "300", "2", "400"))
    assert "Why is it corrected?" in text_of(decide(officer, league, "approve"))
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}
    decide(officer, league, "approve", reason="Scores were swapped")
    assert ratings(pool) == {"Bo": 1562, "Ann": 1538}
    page = text_of(client.get(league.tournament.get_absolute_url()))
    assert "Scores were swapped" in page
    assert "Ann 400 – Bo 300 Ann 300 – Bo 400" in page

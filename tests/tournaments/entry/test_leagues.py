"""A league's stages and its dates."""

import datetime as dt

import pytest
from django.urls import reverse

from tests.office import decide, draft, ratings, save_round, send, text_of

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


def days(user, revision):
    shown = user.client.get(reverse("draft", args=[revision.pk])).context["revision"]
    return str(shown.start_date), str(shown.date)


def play_second_stage(user, league):
    save_round(user, league, "1", ("1", "400", "2", "400"), position=2)


@pytest.mark.parametrize("mistake", ["2127-02-05", "2002-02-05"])
def test_dates_follow_a_stage_that_is_mended_or_deleted(director, league, mistake):
    play_second_stage(director, league)
    address = reverse("edit_section", args=[league.pk, 2])
    for day in (mistake, "2020-02-06"):
        director.client.post(address, {"name": "II", "date": day})
    assert days(director, league) == ("2020-01-05", "2020-02-06")
    director.client.post(address, {"delete": ""})
    assert days(director, league) == ("2020-01-05", "2020-01-05")


def test_stage_without_games_does_not_date_the_league(director, league):
    play_second_stage(director, league)
    stage = {"name": "III", "date": "2127-06-01"}
    director.client.post(reverse("new_section", args=[league.pk]), stage)
    decide(director, league, "submit")
    assert (league.date, league.acknowledged) == (dt.date(2020, 2, 5), ["empty:2"])


def test_typed_dates_come_back_when_a_section_has_no_day_of_its_own(director, pool):
    revision = draft(director, pool, "Open,2020-03-08,2020-03-01,,,1,Ann,400,Bo,300", HEADER)
    for day in ("2020-03-02", ""):
        director.client.post(
            reverse("edit_section", args=[revision.pk, 1]), {"name": "A", "date": day}
        )
    assert days(director, revision) == ("2020-03-01", "2020-03-08")


def test_section_without_a_day_after_a_later_stage_is_a_warning(pool):
    rows = "League,2020-01-05,,II,2020-02-05,1,Ann,4,Bo,3\nLeague,2020-01-05,,Final,,1,Ann,5,Bo,3"
    assert "rated on 2020-01-05, before “II”" in send(pool, rows, header=HEADER).err


def test_stale_page_does_not_delete_the_section_that_has_its_place_now(director, league):
    address = reverse("edit_section", args=[league.pk, 2])
    stale = {"delete": "", "section": league.sections.get(name="II").pk}
    director.client.post(address, stale)
    director.client.post(reverse("new_section", args=[league.pk]), {"name": "III"})
    assert "has been deleted" in text_of(director.client.post(address, stale))
    assert league.sections.count() == 2
    for page in ("round", "entrants"):
        answer = director.client.post(reverse(page, args=[league.pk, 2]), stale)
        assert "has been deleted" in text_of(answer)


def test_officer_opens_on_the_new_stage_and_needs_a_reason_to_change_a_rated_one(
    director, officer, league, pool, client
):
    play_second_stage(director, league)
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


def test_league_from_a_file_keeps_its_dates_through_other_edits(director, officer, pool):
    rows = "League,2020-06-30,,I,2020-03-01,1,Ann,400,Bo,300"
    revision = draft(director, pool, rows, HEADER)
    save_round(director, revision, "1", ("1", "400", "2", "300"))
    decide(officer, revision, "submit-and-approve")
    assert "Skipped" in send(pool, rows, header=HEADER).out


def test_details_form_has_the_dates_as_they_were_typed(director, league):
    play_second_stage(director, league)
    assert (
        'name="date" value="2020-01-05"'
        in director.client.get(reverse("draft_details", args=[league.pk])).text
    )

"""An officer strikes a starting rating: in a review, a bundle or an upload."""

import pytest

from federation.models import Change
from tests.club_nights import Page, bundle_page
from tests.office import (
    decide,
    draft,
    make_pool,
    ratings,
    send,
    sheet,
    text_of,
    upload,
)
from tests.previewing import preview_then_act, table_rows
from tests.ratings.starting_ratings.samples import (
    CUP,
    OPEN,
    PLAIN,
    STARTED,
    UNCHANGED,
    UNSTARTED,
    review,
)
from tests.starting_ratings import STARTS, control, listed_starts, standing_starts
from tournaments.models import Batch, Revision


@pytest.fixture
def waiting(pool, director):
    revision = draft(director, pool, OPEN, STARTS)
    decide(director, revision, "submit")
    return revision


def test_struck_one_is_left_out_of_the_preview_and_the_ratings(pool, waiting, officer):
    before = review(officer, waiting)
    struck = before.send(**control(before.response, "strike", "Ann"))
    assert listed_starts(struck.response) == ["Ann: 1800 Northern list Struck"]
    assert "changed after you opened it" in text_of(before.press("approve").response)
    preview_then_act(pool, lambda: struck.response, lambda _page: struck.press("approve"))
    assert ratings(pool) == UNSTARTED


def test_struck_one_can_be_put_back(pool, waiting, officer):
    page = review(officer, waiting)
    page = page.send(**control(page.response, "strike", "Ann"))
    page.send(**control(page.response, "put-back", "Ann")).press("approve")
    assert (ratings(pool), standing_starts()) == (STARTED, [("Ann", 1800, None, "Northern list")])


def test_struck_one_stays_struck_until_a_file_gives_another(pool, waiting, officer):
    page = review(officer, waiting)
    page.send(**control(page.response, "strike", "Ann")).press("approve")
    assert UNCHANGED in send(pool, OPEN, header=STARTS).out
    send(pool, OPEN.replace("400", "410"), "--replace", header=STARTS)
    assert ratings(pool) == UNSTARTED
    printed = send(pool, OPEN.replace("1800", "1801"), "--replace", header=STARTS)
    assert "Starting rating of Ann: — → 1801, Northern list" in printed.out
    assert ratings(pool) == {"Ann": 1806, "Bo": 1545}


def test_strike_is_logged_and_told_to_the_director(
    waiting, director, officer, client, settings, mailoutbox
):
    settings.MAIL_URL = "configured"
    page = review(officer, waiting)
    for action in ("strike", "put-back", "strike"):
        page = page.send(**control(page.response, action, "Ann"))
    page.press("approve")
    logged = Change.objects.filter(tournament_id=waiting.tournament_id).exclude(reason="")
    assert list(logged.values_list("what", "reason", "by")) == [
        (what, "Ann: 1800", officer.pk) for what in ("strike", "unstrike", "strike")
    ]
    told, address = "an officer has struck: Ann (1800)", waiting.tournament.get_absolute_url()
    assert told in mailoutbox[0].body
    assert told in text_of(director.client.get(address))
    assert told not in text_of(client.get(address))


def test_only_an_officer_strikes_and_only_what_waits(waiting, director, officer):
    page = review(officer, waiting)
    strike = control(page.response, "strike", "Ann")
    assert "Only an officer can strike" in text_of(
        review(director, waiting).send(**strike).response
    )
    page.press("approve")
    page.send(**strike)
    assert len(standing_starts()) == 1


def test_bundle_lists_those_that_count_and_approves_without_the_struck(pool, director, officer):
    draft(director, pool, f"{OPEN}\n{CUP}\n{CUP.replace('Cup,2020-02', 'Gala,2020-03')}", STARTS)
    bundle_page(director, Batch.objects.get()).press("submit")
    page = bundle_page(officer, Batch.objects.get())
    assert listed_starts(page.response) == ["Ann: 1800 Northern list Open, 5 Jan 2020 Counts"]
    assert listed_starts(page.response, "data-idle-starts") == [
        "Ann: 1900 Later list Cup, 5 Feb 2020 Idle: already has a rating"
    ]
    page = page.send(**control(page.response, "strike", "Ann"))
    preview_then_act(pool, lambda: page.response, lambda _page: page.press("approve"))
    assert ratings(pool)["Bo"] == UNSTARTED["Bo"]


def test_held_back_event_keeps_its_tick_when_one_is_struck_in_it(pool, officer):
    draft(officer, pool, f"{OPEN.replace('400,Bo,300', '50,Bo,0')}\n{CUP}", STARTS)
    page = bundle_page(officer, Batch.objects.get())
    page = page.send(tick=page.ticks)
    page = page.send(tick=page.ticks, **control(page.response, "strike", "Ann"))
    assert listed_starts(page.response) == ["Ann: 1800 Northern list Open, 5 Jan 2020 Struck"]
    page.press("approve", tick=page.ticks)
    assert ratings(pool)["Bo"] == UNSTARTED["Bo"]


def test_striking_takes_the_same_rating_out_of_all_the_months_events(db, officer):
    pool = make_pool("fide")
    draft(officer, pool, f"{OPEN}\nCup,2020-01-09,1,Ann,400,Cy,300,1800,,Northern list", STARTS)
    page = bundle_page(officer, Batch.objects.get())
    page.send(**control(page.response, "strike", "Ann")).press("approve")
    assert (ratings(pool), Revision.objects.open().count()) == ({}, 0)


def test_upload_is_approved_as_its_dry_run_showed_after_striking(pool, officer):
    page = Page.at(officer, upload(officer, pool, sheet(OPEN, STARTS))).press("dry-run")
    assert table_rows(page.response, "data-outcome") == [["Ann", "1805"], ["Bo", "1545"]]
    page = page.press("approve", **control(page.response, "strike", "Ann"))
    assert "The dry run below has changed" in text_of(page.response)
    preview_then_act(pool, lambda: page.response, lambda _page: page.press("approve"))
    assert ratings(pool) == UNSTARTED
    assert UNCHANGED in send(pool, OPEN, header=STARTS).out


def test_tick_outlasts_a_page_with_an_error(pool, officer):
    page = Page.at(officer, upload(officer, pool, sheet(OPEN, STARTS)))
    page = page.press("read", date="2999-01-01", **control(page.response, "strike", "Ann"))
    page.press("read", date="").press("approve")
    assert ratings(pool) == UNSTARTED


def test_correction_that_is_only_a_struck_one_is_not_made(pool, officer):
    send(pool, PLAIN)
    page = Page.at(officer, upload(officer, pool, sheet(OPEN, STARTS))).press("read", replace="on")
    page.press("approve", **control(page.response, "strike", "Ann"))
    assert Revision.objects.count() == 1

import socket

import pytest
from django.urls import reverse

from federation.models import Player
from federation.refusals import Refused
from ratings.players.merge import merge_players
from tests.office import confirm, decide, draft, ratings, save_round, send, send_players, text_of
from tournaments.approval.decisions import approve_revision, withdraw_tournament
from tournaments.models import Report, Revision

ANN_WINS = "Open,2020-01-05,1,Ann,400,Bo,300"
MATCH_HEADER = "tournament,date,kind,player1,score1,player2,score2"
STAGE_HEADER = "tournament,date,section,section_date,round,player1,score1,player2,score2"
STAGE = "League,2020-01-05,1,2020-01-05,1,Ann,400,Bo,300"
RATED = {"Ann": 1563, "Bo": 1537}
REVERSED = {"Ann": 1537, "Bo": 1563}


@pytest.fixture
def revision(director, pool):
    return draft(director, pool, ANN_WINS)


@pytest.fixture
def tournament(revision, director, officer):
    decide(director, revision, "submit")
    decide(officer, revision, "approve")
    return revision.tournament


@pytest.fixture
def closed_port():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def correct(user, tournament, **button):
    user.client.post(reverse("correct", args=[tournament.pk]), button)
    return tournament.revisions.open().get()


def test_public_sees_received_and_then_rated(revision, director, officer, pool, client):
    address = revision.tournament.get_absolute_url()
    assert "Open" not in text_of(client.get("/tournaments/"))
    decide(director, revision, "submit")
    assert "Open Received" in text_of(client.get("/tournaments/"))
    assert "Ann" not in text_of(client.get(address))
    assert "Waiting for approval Tournament" in text_of(officer.client.get("/desk/"))
    assert ratings(pool) == {}
    decide(officer, revision, "approve")
    assert "Being rated" in text_of(client.get(address))
    assert ratings(pool) == RATED
    assert "5 Jan 2020 Rated" in text_of(client.get(address))


def test_director_sees_the_rating_changes_before_submitting(revision, director):
    page = text_of(director.client.get(reverse("review", args=[revision.pk])))
    assert "Ann New here 1550 +13 1563" in page


@pytest.mark.parametrize("action", ["submit-and-approve", "approve", "return"])
def test_director_cannot_decide_on_their_own(revision, director, pool, action):
    if action != "submit-and-approve":
        decide(director, revision, "submit")
    state = revision.state
    assert "Only an officer" in text_of(decide(director, revision, action, reason="Because"))
    assert (revision.state, ratings(pool)) == (state, {})


def test_trusted_director_approves_their_own_but_not_its_correction(trusted, pool):
    revision = draft(trusted, pool, ANN_WINS)
    decide(trusted, revision, "submit-and-approve")
    correction = correct(trusted, revision.tournament)
    save_round(trusted, correction, "1", ("1", "300", "2", "400"))
    decide(trusted, correction, "submit-and-approve", reason="Swapped")
    assert ratings(pool) == RATED


def test_returned_draft_shows_the_reason_and_can_be_sent_again(revision, director, officer, pool):
    decide(director, revision, "submit")
    decide(officer, revision, "return", reason="")
    assert revision.state == "submitted"
    decide(officer, revision, "return", reason="Round 2 is missing")
    assert "Round 2 is missing" in text_of(director.client.get(revision.get_absolute_url()))
    decide(director, revision, "submit")
    decide(officer, revision, "approve")
    assert ratings(pool) == RATED


def test_officer_cannot_approve_what_changed_after_they_looked(revision, director, officer, pool):
    decide(director, revision, "submit")
    seen = revision.version
    decide(director, revision, "take-back")
    save_round(director, revision, "1", ("1", "300", "2", "400"))
    decide(director, revision, "submit")
    assert "changed after you opened it" in text_of(
        decide(officer, revision, "approve", version=seen)
    )
    assert ratings(pool) == {}


def test_approving_twice_is_one_change(tournament, revision, officer, pool):
    assert "already approved" in text_of(decide(officer, revision, "approve"))
    assert pool.changes.exclude(version=None).count() == 1


def test_rated_version_stands_until_its_correction_is_approved(
    tournament, director, officer, pool, client
):
    correction = correct(director, tournament)
    save_round(director, correction, "1", ("1", "300", "2", "400"))
    decide(director, correction, "submit")
    assert correction.state == "draft"
    decide(director, correction, "submit", reason="The scores were swapped")
    assert ratings(pool) == RATED
    difference = "Round 1 Ann 400 – Bo 300 Ann 300 – Bo 400"
    assert difference in text_of(officer.client.get(correction.get_absolute_url()))
    assert "swapped" not in text_of(client.get(tournament.get_absolute_url()))
    decide(officer, correction, "approve")
    assert ratings(pool) == REVERSED
    page = text_of(client.get(tournament.get_absolute_url()))
    assert "The scores were swapped" in page
    assert difference in page


def test_discarding_a_correction_leaves_the_tournament(tournament, director, pool):
    director.client.post(reverse("discard_draft", args=[correct(director, tournament).pk]))
    assert ratings(pool) == RATED
    assert Revision.objects.count() == 1


def test_correction_to_a_later_date_redoes_the_ratings_from_the_earlier(tournament, officer, pool):
    send(pool, "Cup,2020-02-05,1,Ann,300,Bo,400")
    assert ratings(pool) == {"Ann": 1549, "Bo": 1551}
    correction = correct(officer, tournament)
    details = {"name": "Open", "date": "2020-03-05"}
    officer.client.post(reverse("draft_details", args=[correction.pk]), details)
    decide(officer, correction, "submit-and-approve", reason="Wrong month")
    assert ratings(pool) == {"Ann": 1551, "Bo": 1549}


def test_withdrawn_tournament_stops_counting_and_a_correction_brings_it_back(
    tournament, officer, pool, client
):
    assert ratings(pool) == RATED
    confirm(officer, reverse("withdraw", args=[tournament.pk]), {"reason": "Not sanctioned"})
    assert ratings(pool) == {}
    assert "Not sanctioned" in text_of(client.get(tournament.get_absolute_url()))
    decide(officer, correct(officer, tournament), "submit-and-approve", reason="Sanctioned now")
    assert ratings(pool) == RATED


def test_officer_reorders_tournaments_of_one_day(tournament, officer, pool):
    send(pool, "Cup,2020-01-05,1,Ann,300,Bo,400")
    assert ratings(pool) == {"Ann": 1549, "Bo": 1551}
    pair = " ".join(str(each.pk) for each in pool.tournaments.all())
    confirm(officer, reverse("same_day_order", args=[tournament.pk]), {"swap": pair})
    assert ratings(pool) == {"Ann": 1551, "Bo": 1549}


def test_league_is_rated_stage_by_stage_on_one_page(trusted, pool, client):
    header = "tournament,date,section,section_date,round,player1,score1,player2,score2"
    first = draft(trusted, pool, "League,2099-12-31,January,2020-01-05,1,Ann,400,Bo,300", header)
    decide(trusted, first, "submit-and-approve")
    assert ratings(pool) == RATED
    send(pool, "Cup,2020-01-20,1,Ann,300,Cy,400")
    second = correct(trusted, first.tournament, stage="")
    stage = {"name": "February", "date": "2020-02-05"}
    trusted.client.post(reverse("new_section", args=[second.pk]), stage)
    save_round(trusted, second, "1", ("ann", "410", "bo", "400"), position=2)
    decide(trusted, second, "submit-and-approve")
    # The cup costs Ann 25 × 0.52. At 1550 against 1537 she then gains 25 × 0.48.
    assert ratings(pool) == {"Ann": 1562, "Bo": 1525, "Cy": 1563}
    page = text_of(client.get(first.tournament.get_absolute_url()))
    assert "All stages January February" in page
    assert "1 Ann 2 +110" in page
    assert "Corrections" not in page


def test_director_gets_mail_on_return_and_approval(
    revision, director, officer, settings, mailoutbox
):
    settings.MAIL_URL, settings.SITE_URL = "configured", "https://ratings.example"
    decide(director, revision, "submit")
    decide(officer, revision, "return", reason="Ann's <score> is odd")
    decide(director, revision, "submit")
    decide(officer, revision, "approve")
    assert [(mail.subject, mail.to) for mail in mailoutbox] == [
        ("Returned: Open", [director.email]),
        ("Approved: Open", [director.email]),
    ]
    assert "Ann's <score> is odd" in mailoutbox[0].body
    assert f"https://ratings.example/tournaments/{revision.tournament_id}/" in mailoutbox[1].body


def test_mail_failure_loses_nothing(revision, director, officer, pool, settings, closed_port):
    settings.MAIL_URL, settings.EMAIL_HOST, settings.EMAIL_PORT = "on", "127.0.0.1", closed_port
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    decide(director, revision, "submit")
    assert "could not be sent" in text_of(decide(officer, revision, "approve"))
    assert ratings(pool) == RATED


def test_anyone_reports_and_the_director_answers(tournament, director, stranger, client):
    link = client.post(reverse("new_report", args=[tournament.pk]), {"text": "Bo won"}).url
    assert "Bo won" in text_of(director.client.get("/desk/"))
    assert "Bo won" not in text_of(stranger.client.get("/desk/"))
    assert "Bo won" not in text_of(client.get(tournament.get_absolute_url()))
    for who in (client, stranger.client):
        who.post(link, {"answer": "Go away"})
    director.client.post(link, {"answer": "You are right"})
    assert "You are right" in text_of(client.get(link))
    assert "Bo won" not in text_of(director.client.get("/desk/"))


def test_reports_are_limited_for_each_sender(tournament, client):
    address = reverse("new_report", args=[tournament.pk])
    *_, sixth = [client.post(address, {"text": f"Bo won {n}"}) for n in range(6)]
    assert "Too many reports" in text_of(sixth)
    client.post(address, {"text": "Bo won"}, REMOTE_ADDR="127.0.0.2")
    assert Report.objects.count() == 6


def test_trusted_director_cannot_approve_their_own_returned_draft(trusted, officer, pool):
    revision = draft(trusted, pool, ANN_WINS)
    decide(trusted, revision, "submit")
    decide(officer, revision, "return", reason="Round 2 is missing")
    page = decide(trusted, revision, "submit-and-approve")
    assert "Only an officer can approve this" in text_of(page)
    decide(trusted, revision, "submit")
    decide(trusted, revision, "approve")
    assert (revision.state, ratings(pool)) == ("submitted", {})


def test_submission_that_has_got_an_error_since_is_not_approved(revision, director, officer, pool):
    decide(director, revision, "submit")
    details = {"name": "Open", "date": "2999-01-05", "pool": pool.pk}
    officer.client.post(reverse("draft_details", args=[revision.pk]), details)
    assert "has games in the future" in text_of(decide(officer, revision, "approve"))
    assert (revision.state, ratings(pool)) == ("submitted", {})


def test_corrected_tournament_keeps_its_place_among_those_of_its_day(pool):
    send(pool, f"{ANN_WINS}\nCup,2020-01-05,1,Ann,300,Bo,400")
    send(pool, "Open,2020-01-05,1,Ann,410,Bo,300", "--replace")
    # Ann gains 13 first. With a lead of 26 she then expects 0.54, and loses 13.5.
    assert ratings(pool) == {"Ann": 1549, "Bo": 1551}


def test_draft_that_has_become_a_duplicate_is_not_submitted(director, pool):
    send(pool, ",2020-01-05,match,Ann,400,Bo,300", header=MATCH_HEADER)
    send_players("name\nAnne")
    match = {"date": "2020-01-05", "player1": "Anne", "player2": "Bo"}
    games = {"games-TOTAL_FORMS": 1, "games-INITIAL_FORMS": 0}
    games |= {"games-0-score1": 410, "games-0-score2": 320}
    director.client.post(reverse("new_match", args=[pool.slug]), match | games)
    merge_players(*(Player.objects.get(name=name) for name in ("Anne", "Ann")), by=None)
    revision = Revision.objects.open().get()
    assert "is already entered" in text_of(decide(director, revision, "submit"))
    assert revision.state == "draft"


def test_trusted_director_cannot_approve_anothers_submission(revision, director, trusted):
    decide(director, revision, "submit")
    with pytest.raises(Refused, match="Only an officer"):
        approve_revision(revision, version=revision.version, by=trusted)


def test_trusted_director_cannot_bring_a_withdrawn_league_back_with_a_stage(trusted, pool):
    decide(trusted, league := draft(trusted, pool, STAGE, STAGE_HEADER), "submit-and-approve")
    withdraw_tournament(league.tournament, reason="Not a real league", by=None)
    stage = correct(trusted, league.tournament)
    trusted.client.post(
        reverse("new_section", args=[stage.pk]), {"name": "2", "date": "2020-02-05"}
    )
    save_round(trusted, stage, "1", ("1", "300", "2", "400"), position=2)
    page = decide(trusted, stage, "submit-and-approve", reason="It goes on")
    assert "Only an officer can approve this" in text_of(page)
    assert ratings(pool) == {}


def test_director_cannot_edit_what_waits_for_approval(revision, director):
    decide(director, revision, "submit")
    details = {"name": "Other", "date": "2020-01-05", "pool": revision.tournament.pool_id}
    page = director.client.post(reverse("draft_details", args=[revision.pk]), details)
    assert "so nothing was saved" in text_of(page)
    assert Revision.objects.get().name == "Open"


def test_correction_that_changes_nothing_is_refused(tournament, director):
    correction = correct(director, tournament)
    page = decide(director, correction, "submit", reason="Nothing really")
    assert "there is nothing to correct" in text_of(page)
    assert correction.state == "draft"


def test_correction_shows_the_report_that_it_answers(tournament, director, client):
    client.post(reverse("new_report", args=[tournament.pk]), {"text": "Bo won round 1"})
    director.client.post(Report.objects.get().get_absolute_url(), {"answer": "I will mend it"})
    correction = correct(director, tournament)
    for name in ("draft", "review"):
        assert "Bo won round 1" in text_of(director.client.get(reverse(name, args=[correction.pk])))

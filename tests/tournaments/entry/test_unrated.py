"""A section that is shown, and that no system sees."""

import pytest
from django.urls import reverse

from ratings.engine.systems import SYSTEMS
from tests.office import command, decide, draft, make_pool, ratings, save_round, send, text_of

RATED = "tournament,date,round,player1,score1,player2,score2,rated"


def mark(user, revision, **fields):
    user.client.post(reverse("edit_section", args=[revision.pk, 1]), {"name": "Final", **fields})


def test_unrated_section_takes_in_games_typed_before_and_after(officer, pool, client):
    revision = draft(officer, pool, "Cup,2020-01-05,1,Ann,400,Bo,300")
    mark(officer, revision, unrated="on")
    save_round(officer, revision, "2", ("1", "410", "2", "310"))
    decide(officer, revision, "submit-and-approve")
    assert ratings(pool) == {}
    page = text_of(client.get(revision.tournament.get_absolute_url()))
    assert "5 Jan 2020 Not rated" in page
    assert "1 Ann 2 +200" in page
    games = client.get(reverse("api:tournament_games", args=[revision.tournament_id])).json()
    assert [(game["status"], game["rated"]) for game in games["items"]] == [("played", False)] * 2
    assert client.get("/players/P1/").status_code == 200


def test_section_stays_unrated_through_a_correction_until_it_is_unticked(officer, pool):
    revision = draft(officer, pool, "Cup,2020-01-05,1,Ann,400,Bo,300")
    mark(officer, revision, unrated="on")
    decide(officer, revision, "submit-and-approve")
    officer.client.post(reverse("correct", args=[revision.tournament_id]))
    correction = revision.tournament.revisions.open().get()
    assert correction.sections.get().unrated
    mark(officer, correction, **{"initial-unrated": "True"})
    page = decide(officer, correction, "submit-and-approve", reason="It counts after all")
    assert "Ann 400 – Bo 300, unrated Ann 400 – Bo 300" in text_of(page)
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}


def test_naming_a_section_leaves_its_single_unrated_games_be(officer, pool):
    rows = "Cup,2020-01-05,1,Ann,400,Bo,300,yes\nCup,2020-01-05,1,Cy,400,Di,300,no"
    revision = draft(officer, pool, rows, RATED)
    mark(officer, revision)
    decide(officer, revision, "submit-and-approve")
    assert list(ratings(pool)) == ["Ann", "Bo"]


@pytest.mark.parametrize("system", SYSTEMS)
def test_no_system_sees_an_unrated_game_or_tournament(db, system):
    game = "Cup,2020-01-05,1,Ann,400,Bo,300,"
    friendlies = ["Cup,2020-01-05,2,Bo,500,Cy,200,no", "Gala,2020-06-05,1,Bo,500,Ann,200,no"]
    histories = []
    for slug, rows in [("without", [game]), ("with", [game, *friendlies])]:
        send(make_pool(system, slug), "\n".join(rows), header=RATED)
        command("publish_list", "--pool", slug, "--date", "2020-06-30")
        kinds = [["--history"], ["--list", "2020-06-30"], []]
        histories.append([command("export_ratings", "--pool", slug, *kind).out for kind in kinds])
    assert histories[0] == histories[1]


def test_tick_that_is_taken_back_leaves_a_friendly_unrated(officer, pool, client):
    rows = "Cup,2020-01-05,1,Ann,400,Bo,300,yes\nCup,2020-01-05,2,Ann,400,Cy,300,no"
    revision = draft(officer, pool, rows, RATED)
    mark(officer, revision, unrated="on")
    mark(officer, revision, **{"initial-unrated": "True"})
    review = officer.client.get(reverse("review", args=[revision.pk]))
    assert "Games that are not rated: 1." in text_of(review)
    decide(officer, revision, "submit-and-approve")
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}
    assert "Cy Not rated" in text_of(client.get("/players/P1/games/"))


def test_uploaded_unrated_section_stays_so_through_typing_and_a_stale_form(officer, pool):
    revision = draft(officer, pool, "Cup,2020-01-05,1,Ann,400,Bo,300,no", RATED)
    form = officer.client.get(reverse("edit_section", args=[revision.pk, 1]))
    assert 'name="initial-unrated" value="True"' in form.text
    mark(officer, revision, **{"initial-unrated": "False"})
    save_round(officer, revision, "2", ("1", "410", "2", "310"))
    decide(officer, revision, "submit-and-approve")
    assert (revision.state, ratings(pool)) == ("approved", {})


def test_tournament_whose_one_game_is_a_friendly_is_no_unrated_section(officer, pool):
    revision = draft(officer, pool, "Cup,2020-01-05,1,Ann,400,Bo,300")
    save_round(officer, revision, "1", ("1", "400", "2", "300", {"outcome": "unrated"}))
    decide(officer, revision, "submit-and-approve")
    assert ratings(pool) == {}
    officer.client.post(reverse("correct", args=[revision.tournament_id]))
    correction = revision.tournament.revisions.open().get()
    save_round(officer, correction, "2", ("1", "410", "2", "310"))
    decide(officer, correction, "submit-and-approve", reason="A game was missing")
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}

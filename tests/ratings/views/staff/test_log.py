from django.urls import reverse

from tests.office import decide, draft, text_of


def test_officers_read_who_changed_what_and_when(officer, director, pool):
    revision = draft(director, pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    decide(director, revision, "submit")
    decide(officer, revision, "approve")
    officer.client.post("/office/players/P1/", {"name": "Ann", "birth_year": 1961})
    page = text_of(officer.client.get(reverse("log")))
    assert "Tournament approved: Open (5 Jan 2020) officer ·" in page
    assert "Tournament submitted: Open (5 Jan 2020) director ·" in page
    assert "Player saved: Ann officer ·" in page
    assert ("birth year" in page, "1961" in page) == (True, False)


def test_log_names_a_tournament_that_is_not_approved(officer, director, pool):
    decide(director, draft(director, pool, "Open,2020-01-05,1,Ann,400,Bo,300"), "submit")
    page = text_of(officer.client.get(reverse("log")))
    assert "Tournament submitted: Open (5 Jan 2020) director" in page

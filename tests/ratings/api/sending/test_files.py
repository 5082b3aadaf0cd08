"""A pairing program posts its files."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from federation.models import Player, Token
from tests.folders import FILES, INDEX, uploads, zipped
from tests.office import command, decide, draft, ratings, sheet, text_of
from tests.ratings.api.sending.program import Program, places
from tournaments.formats.registry import WRITERS
from tournaments.models import Batch, Entry, Revision
from tournaments.storage import load_event

FIRST = "Open,2020-01-05,1,Ann,400,Bo,300"
ONE_ROUND, TWO_ROUNDS = sheet(FIRST), sheet(f"{FIRST}\nOpen,2020-01-05,2,Ann,300,Bo,400")


def outcome(response):
    assert response.status_code == 200, response.text
    [tournament] = response.json()["tournaments"]
    return tournament["outcome"], tournament["state"], tournament["games"]


def waiting():
    return Revision.objects.get(state="submitted")


def test_file_is_submitted_once_even_by_a_trusted_token(site, pool, officer, client):
    first = site.upload(ONE_ROUND)
    assert outcome(first) == ("added", "waiting", 1)
    assert first.json()["new_players"] == ["Ann", "Bo"]
    assert "Open" in text_of(client.get(first.json()["tournaments"][0]["url"]))
    assert outcome(site.upload(ONE_ROUND)) == ("unchanged", "waiting", 1)
    assert str(Batch.objects.get().by) == "Site (token)"
    decide(officer, waiting(), "approve")
    command("recalculate")
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}
    assert outcome(site.upload(ONE_ROUND, replace="true")) == ("unchanged", "approved", 1)


@pytest.mark.parametrize("extension", ["tou", "trf", "xlsx"])
def test_any_readable_format_is_taken(site, director, pool, extension):
    typed = draft(director, pool, FIRST.replace("Ann", "Ann Ash").replace("Bo", "Bo Birch"))
    content = WRITERS[extension].write(load_event(typed))
    director.client.post(reverse("discard_draft", args=[typed.pk]))
    file = SimpleUploadedFile("results", content if extension == "xlsx" else content.encode())
    sent = site.client.post(f"{site.address}/tournaments", {"files": file})
    assert outcome(sent) == ("added", "waiting", 1)


def test_error_names_its_row_and_the_field_that_settles_it(site):
    bare = "player1,score1,player2,score2\nAnn,400,Bo,300\n"
    errors = site.upload(bare, separate_games="false").json()["detail"]
    assert {each["option"] for each in errors} == {"name", "date"}
    assert places(site.upload(sheet(f"{FIRST}\n{FIRST}x"))) == ["open.csv, row 3"]
    assert not Revision.objects.exists()
    sent = site.upload(bare, name="Gala\0", date="2020-02-01")
    assert outcome(sent) == ("added", "waiting", 1)
    assert waiting().name == "Gala"


def test_bad_request_is_refused(site):
    assert places(site.client.post(f"{site.address}/tournaments")) == ["files"]
    assert places(site.upload(ONE_ROUND, dry_run="true")) == ["dry_run"]
    assert places(site.upload(ONE_ROUND, date="31.1.2020")) == ["date"]
    assert places(site.upload(ONE_ROUND, encoding="klingon")) == ["open.csv"]
    assert places(site.upload("\0\1\2")) == ["open.csv"]
    assert site.upload(" " * 33 * 2**20).status_code == 413
    assert not Revision.objects.exists()


def test_dry_run_gives_the_answer_and_stores_nothing(site):
    tried = site.upload(ONE_ROUND, "?dry_run=true").json()
    assert (Revision.objects.count(), Player.objects.count(), Batch.objects.count()) == (0, 0, 0)
    done = site.upload(ONE_ROUND).json()
    done["tournaments"][0]["url"] = None
    assert tried == done | {"dry_run": True}


def test_later_file_replaces_a_waiting_one_if_it_says_so_also_with_a_new_token(site, pool, admin):
    site.upload(ONE_ROUND)
    seen = waiting()
    assert site.upload(TWO_ROUNDS).json()["detail"][0]["option"] == "replace"
    admin.client.post(reverse("revoke_token", args=[Token.objects.get().pk]))
    assert outcome(Program(pool).upload(TWO_ROUNDS, replace="true")) == ("corrected", "waiting", 2)
    assert len(load_event(Revision.objects.get()).sections[0].games) == 2
    assert waiting().tournament_id == seen.tournament_id


def test_correction_waits_and_a_later_one_takes_its_place(site, pool, officer):
    site.upload(ONE_ROUND)
    decide(officer, waiting(), "approve")
    site.upload(ONE_ROUND.replace("400", "200"), replace="true")
    sent = site.upload(TWO_ROUNDS, replace="true", reason="Round 2 was missing")
    assert outcome(sent) == ("corrected", "waiting", 2)
    assert outcome(site.upload(TWO_ROUNDS, replace="true")) == ("unchanged", "waiting", 2)
    assert waiting().reason == "Round 2 was missing"
    command("recalculate")
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}


def test_program_hears_why_its_file_was_returned(site, officer):
    site.upload(ONE_ROUND)
    decide(officer, waiting(), "return", reason="A round is missing")
    [again] = site.upload(ONE_ROUND).json()["tournaments"]
    assert (again["state"], again["return_reason"]) == ("returned", "A round is missing")
    assert outcome(site.upload(TWO_ROUNDS, replace="true")) == ("corrected", "waiting", 2)


def test_directors_tournament_is_not_replaced(site, pool, director):
    draft(director, pool, FIRST)
    assert "someone else" in site.upload(TWO_ROUNDS, replace="true").json()["detail"][0]["msg"]
    assert Revision.objects.get().author == director


def test_likely_duplicate_is_submitted_too(site, pool, officer):
    rows = "\n".join(f"Open,2020-01-05,{n},Ann,40{n},Bo,300" for n in range(1, 7))
    decide(officer, draft(officer, pool, rows), "submit-and-approve")
    sent = site.upload(sheet(rows.replace("Open", "Cup")))
    assert sent.json()["warnings"]
    assert waiting().name == "Cup"


def test_leagues_next_week_keeps_the_week_that_still_waits(site, officer):
    def week(*days):
        rows = "\n".join(f"Liga,2020-01-{day},1,Ann,4{day},Bo,300" for day in days)
        return outcome(site.upload(sheet(rows), league="true", replace="true"))

    week("05", "12")
    decide(officer, waiting(), "approve")
    assert week("19") == ("corrected", "waiting", 3)
    assert week("26") == ("corrected", "waiting", 4)
    for again in ("12", "19", "26"):
        week(again)
        assert [each.date.day for each in waiting().sections.all()] == [5, 12, 19, 26]
    assert week("05", "12", "19") == ("corrected", "waiting", 3)


def test_zip_can_have_an_index_and_starting_ratings(site, pool):
    sent = uploads({"all.zip": zipped(FILES | {"index.csv": INDEX})})
    answer = site.client.post(f"{site.address}/tournaments", {"files": sent}).json()
    assert [each["name"] for each in answer["tournaments"]] == ["Spring Open", "Autumn Cup"]
    assert Entry.objects.get(player__name="Eva Nord").start_rating == 1687
    cut = uploads({"all.zip": zipped(FILES)[:-30]})
    assert places(site.client.post(f"{site.address}/tournaments", {"files": cut})) == ["all.zip"]

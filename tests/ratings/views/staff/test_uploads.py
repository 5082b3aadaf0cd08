import datetime as dt
import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from federation.models import Alias, Player
from ratings.tasks import keep_schedule
from tests.office import command, press, ratings, send, send_players, sheet, text_of, upload
from tournaments.formats import limits
from tournaments.models import Revision, Upload, UploadedFile
from tournaments.storage import load_event

OPEN = "Open,2020-01-05,1,Ann,400,Bo,300"


def entered_ids():
    [section] = load_event(Revision.objects.latest("pk")).sections
    return [entrant.id for entrant in section.entrants.values()]


def test_upload_becomes_a_draft_and_is_then_deleted(director, pool):
    review = upload(director, pool, sheet(OPEN))
    assert "Open 5 Jan 2020 · 1 game" in text_of(director.client.get(review))
    assert not Player.objects.exists()
    director.client.post(review, {"do": "import"})
    assert (Revision.objects.get().author, Upload.objects.count()) == (director, 0)


def test_only_an_officer_approves_straight_from_an_upload(director, officer, pool):
    assert (
        director.client.post(upload(director, pool, sheet(OPEN)), {"do": "approve"}).status_code
        == 403
    )
    assert ratings(pool) == {}
    officer.client.post(upload(officer, pool, sheet(OPEN)), {"do": "approve"})
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}


def test_doubtful_names_offer_candidates_and_a_confirmed_spelling_is_remembered(director, pool):
    send_players("id,name,club\n1,Ann Lee,Eastmere\n2,Ann Lee,Saltholm\n3,Margit Hazelwick,")
    header = "tournament,date,id1,score1,id2,score2"
    send(pool, "Gala,2019-03-01,2,400,3,300", header=header)
    command("recalculate")
    review = upload(director, pool, sheet("Open,2020-01-05,1,Ann Lee,400,Margit Hazlewick,300"))
    page = text_of(director.client.get(review))
    assert "Ann Lee 2 · Saltholm · live 1563 · Gala, 1 Mar 2019" in page
    answers = {"do": "import", "who-/ann lee": "id/2"}
    assert "Nothing is imported yet" in text_of(director.client.post(review, answers))
    director.client.post(review, answers | {"who-/margit hazlewick": "id/3"})
    assert entered_ids() == ["2", "3"]
    assert [(alias.player.public_id, alias.name) for alias in Alias.objects.all()] == [
        ("3", "Margit Hazlewick")
    ]


def test_namesakes_are_never_left_to_a_default(director, pool):
    send_players("id,name\n1,Ann\n2,Ann")
    director.client.post(
        upload(director, pool, sheet(OPEN)), {"do": "import", "rest-are-new": "on"}
    )
    assert not Revision.objects.exists()


def test_two_spellings_of_a_new_player_can_be_made_one(director, pool):
    rows = "Open,2020-01-05,1,Margit Hazelwick,4,Bo,3\nOpen,2020-01-05,2,Margit Hazlewick,4,Bo,3"
    answers = {"do": "import", "who-/margit hazlewick": "new/margit hazelwick"}
    director.client.post(upload(director, pool, sheet(rows)), answers)
    assert (entered_ids(), Player.objects.count()) == (["P1", "P2"], 2)


def test_sure_match_can_be_overruled(director, pool):
    send_players("id,name\n1,Ann\n2,Bo")
    director.client.post(upload(director, pool, sheet(OPEN)), {"do": "import", "who-/ann": "new"})
    assert entered_ids() == ["P1", "2"]


def test_director_picks_columns_encoding_name_and_date(director, pool):
    review = upload(director, pool, "x;y;z\nĽubor;Šimon;1:0\n".encode("cp1250"))
    assert 'name="column-2"' in director.client.get(review).text
    choices = {"column-0": "player1", "column-1": "player2", "column-2": "result"}
    choices |= {"encoding": "cp1250", "name": "Pohár", "date": "2020-01-05", "do": "import"}
    director.client.post(review, choices)
    assert Revision.objects.get().name == "Pohár"
    assert [player.name for player in Player.objects.all()] == ["Ľubor", "Šimon"]


def test_dry_run_compares_with_the_officers_list_and_stores_nothing(officer, pool):
    listed = SimpleUploadedFile("list.csv", b"name,rating\nAnn,1563\nBo,1540")
    page = officer.client.post(
        upload(officer, pool, sheet(OPEN)), {"do": "dry-run", "compare": listed}
    )
    assert "Equal: 1. Different: 1." in text_of(page)
    assert "Bo 1540 1537 −3" in text_of(page)
    assert not Player.objects.exists()


def test_corrected_file_shows_its_difference_and_only_its_owner_may_send_it(
    officer, stranger, pool
):
    send(pool, OPEN)
    corrected, sending = (
        sheet("Open,2020-01-05,1,Ann,300,Bo,400"),
        {"do": "import", "replace": "on"},
    )
    refused = text_of(stranger.client.post(upload(stranger, pool, corrected), sending))
    assert "already entered by someone else" in refused
    review = upload(officer, pool, corrected)
    assert "Ann 400 – Bo 300 Ann 300 – Bo 400" in text_of(officer.client.get(review))
    press(officer, review, "approve", replace="on")
    assert ratings(pool) == {"Ann": 1537, "Bo": 1563}


def test_player_list_uploads_the_same_way(officer, pool):
    review = upload(officer, pool, "Name;Number;Rating\nAnn;0078;1800", page="upload_players")
    assert "A rating needs the date" in text_of(officer.client.get(review))
    officer.client.post(review, {"do": "import", "as_of": "2020-01-01", "games": 40})
    assert command("export_ratings", "--pool", "elo").out.endswith("1,78,Ann,1800,40\n")


def test_template_can_be_uploaded_as_it_is(officer, pool):
    template = officer.client.get(reverse("results_template")).content
    officer.client.post(upload(officer, pool, template, "results.xlsx"), {"do": "approve"})
    assert len(ratings(pool)) == 3


def test_tsh_password_is_never_stored(director, pool):
    config = "division A a.t\nconfig event_name = 'Open'\nconfig ftp_password = 'hunter2'\n"
    upload(director, pool, config, "config.tsh")
    stored = bytes(UploadedFile.objects.get().content)
    assert b"Open" in stored
    assert b"hunter2" not in stored


def test_upload_past_the_limit_is_refused(director, pool):
    file = SimpleUploadedFile("big.csv", b"x" * (limits.UPLOAD_BYTES + 1))
    page = director.client.post(reverse("upload_results"), {"pool": pool.pk, "files": file})
    assert "at most 32 MB" in text_of(page)
    assert not Upload.objects.exists()


def test_reading_options_unfold_for_a_misread_file_but_not_for_a_corrected_one(officer, pool):
    def unfolded(rows):
        page = officer.client.get(upload(officer, pool, sheet(rows))).content.decode()
        return bool(re.search(r" open>\s*<summary>How the file is read", page))

    send(pool, OPEN)
    assert unfolded(OPEN.replace("2020-01-05", "01/05/2020"))
    assert not unfolded(OPEN.replace("400", "200"))


def test_upload_that_nobody_imports_goes_after_thirty_days(director, pool):
    for days in (29, 31):
        upload(director, pool, sheet(OPEN), name=f"{days}.csv")
        newest = Upload.objects.filter(pk=Upload.objects.latest("pk").pk)
        newest.update(at=timezone.now() - dt.timedelta(days=days))
    keep_schedule()
    assert [str(each) for each in Upload.objects.all()] == ["29.csv"]


def test_player_list_says_who_is_unlisted_and_an_empty_cell_changes_nothing(db):
    send_players("id,name,unlisted\n1,Ann,yes\n2,Bo,yes\n3,Cy,")
    send_players("id,name,unlisted\n1,Ann,\n2,Bo,no\n3,Cy,yes")
    assert [row["unlisted"] for row in command("export_players").rows] == ["yes", "", "yes"]

"""Large uploads, undos and backups are answered by the worker, as a web thread would have."""

import datetime as dt
import os
import re
import signal
import time
from itertools import pairwise

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpResponse
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from federation.backups import automatic
from federation.jobs import work
from federation.jobs.pages import LARGE_BYTES
from federation.jobs.progress import Step
from federation.jobs.work import discard_old_jobs, do_jobs
from federation.models import Job, JobFile, Player, Role, User
from federation.views import backups
from ratings.players.erase import erase_player
from ratings.views.staff import imports, upload_review
from tests.installation import ADD_ACCOUNTS, MIGRATE, Installation, Visitor, eventually, worker_of
from tests.office import ratings, send, sheet, text_of, upload
from tournaments.models import Batch, Revision, Upload

OPEN = "Open,2020-01-05,1,Ann Quill,400,Bo,300"
RATED = {"Ann Quill": 1563, "Bo": 1537}  # Newcomers have K = 25, and 12.5 is rounded to 13.


class Killed(BaseException):
    """Nothing in a job catches it."""


def kill(*args, **kwargs):
    raise Killed


@pytest.fixture
def all_large(monkeypatch):
    monkeypatch.setattr(upload_review, "LARGE_BYTES", 0)
    monkeypatch.setattr(imports, "LARGE_ROWS", 0)
    monkeypatch.setattr(backups, "LARGE_ROWS", 0)


@pytest.fixture
def address(officer, pool, all_large):
    return upload(officer, pool, sheet(OPEN))


def answer(user, address, data=None):
    """Ask, let the worker work, and look again."""
    user.client.get(address) if data is None else user.client.post(address, data)
    assert "<progress" in user.client.get(address).text
    do_jobs()
    return user.client.get(address, follow=True)


def stamps(page):
    return dict(re.findall(r'name="(shown|previewed)" value="(.*?)"', page.text))


def without_tokens(page):
    return re.sub(r'"csrfmiddlewaretoken" value="\w+"', "", page.text)


@pytest.mark.parametrize("language", ["en", "sv"])
@pytest.mark.parametrize("data", [None, {"do": "dry-run"}, {"do": "import", "date": "never"}])
def test_page_is_the_one_that_a_small_upload_gets(officer, pool, request, language, data):
    officer.client.cookies.load({"language": language, "theme": "dark"})
    address = upload(officer, pool, sheet(OPEN)) + "?announced=7"
    direct = officer.client.post(address, data) if data else officer.client.get(address)
    assert not Job.objects.exists()
    request.getfixturevalue("all_large")
    assert without_tokens(answer(officer, address, data)) == without_tokens(direct)


def test_review_is_not_worked_out_at_each_visit(officer, address, monkeypatch):
    answer(officer, address)
    monkeypatch.setattr(upload_review, "read_results", kill)
    assert "Ann Quill" in officer.client.get(address).text
    Job.objects.update(seen_at=timezone.now() - dt.timedelta(minutes=16))
    assert "<progress" in officer.client.get(address, follow=True).text


def test_desk_leads_back_to_a_page_that_works_after_signing_in_again(officer, pool, address):
    officer.client.post(address, {"do": "dry-run"})
    assert "Review the upload: sheet.csv Being worked on" in text_of(officer.client.get("/desk/"))
    do_jobs()
    officer.client = Client(enforce_csrf_checks=True)
    officer.client.force_login(officer)
    page = officer.client.get(address)
    token = re.search(r'"csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
    officer.client.post(address, {"do": "approve", "csrfmiddlewaretoken": token, **stamps(page)})
    do_jobs()
    desk = officer.client.get("/desk/")
    assert "Import the upload: sheet.csv See how it went" in text_of(desk)
    assert f'href="{address}"' in desk.text
    assert "1 event is approved." in text_of(officer.client.get(address, follow=True))
    assert (ratings(pool), Job.objects.count()) == (RATED, 0)


def test_double_click_makes_one_job_and_another_button_is_told_to_wait(officer, address):
    for _click in range(2):
        page = officer.client.post(address, {"do": "import"}, follow=True)
    assert "still being worked on" not in page.text
    assert page["Refresh"] == f"2; url={address}"
    page = officer.client.post(address, {"do": "approve"}, follow=True)
    assert "still being worked on" in page.text
    assert page["Refresh"] == f"15; url={address}"
    do_jobs()
    page = officer.client.post(address, {"do": "import"}, follow=True)
    assert ("1 draft is made" in page.text, Revision.objects.get().state) == (True, "draft")


def test_dry_run_that_has_changed_is_shown_anew(officer, pool, address):
    shown = stamps(answer(officer, address, {"do": "dry-run"}))
    send(pool, "Cup,2020-01-01,1,Ann Quill,400,Cy,300")
    page = answer(officer, address, {"do": "approve", **shown})
    assert "The dry run below has changed" in page.text
    assert "is approved" in answer(officer, address, {"do": "approve", **stamps(page)}).text


def test_file_that_comes_with_the_form_reaches_the_job(officer, address):
    listed = SimpleUploadedFile("list.csv", b"name,rating\nAnn Quill,1563\nBo,1500")
    page = answer(officer, address, {"do": "dry-run", "compare": listed})
    assert "Equal: 1. Different: 1." in text_of(page)
    assert not JobFile.objects.exists()


def test_small_upload_forgets_the_page_that_a_large_attachment_got(officer, pool):
    address = upload(officer, pool, sheet(OPEN))
    listed = SimpleUploadedFile("list.csv", b"name,rating\nBo,1500" + b"\n" * LARGE_BYTES)
    page = answer(officer, address, {"do": "dry-run", "compare": listed})
    assert "Different: 1." in text_of(page)
    officer.client.post(address, {"do": "read", "name": "Gala"})
    assert "Different: 1." not in text_of(officer.client.get(address))


def test_downloading_the_index_keeps_the_page(officer, address):
    answer(officer, address)
    officer.client.post(address, {"do": "index"})
    assert "Ann Quill" in officer.client.get(address).text


@pytest.mark.parametrize("files", [1, 2])
def test_bar_moves_on_while_the_files_are_read(officer, pool, all_large, monkeypatch, files):
    text = sheet("\n".join(f"Open,2020-01-05,{n % 9},Ann,{n},Bo,3" for n in range(2_100)))
    address = upload(officer, pool, text)
    if files == 2:
        Upload.objects.get().files.create(name="more.csv", content=text.encode())
    shown = []
    monkeypatch.setattr(upload_review, "report", lambda request, *told: shown.append(told))
    monkeypatch.setattr(upload_review, "_page", lambda *args: HttpResponse())
    answer(officer, address)
    percents = [percent for step, percent in shown if step is Step.READING]
    assert percents == sorted(percents)
    assert max(later - earlier for earlier, later in pairwise([*percents, 25])) <= 5


def test_player_list_is_imported(officer, all_large):
    address = upload(officer, None, "name\nAnn\nBo", page="upload_players")
    assert "The list is imported." in answer(officer, address, {"do": "import"}).text
    assert Player.objects.count() == 2


def test_discarding_the_upload_ends_its_job(officer, address):
    officer.client.post(address, {"do": "import"})
    officer.client.post(address, {"do": "discard"})
    assert (Job.objects.count(), Upload.objects.count()) == (0, 0)


@pytest.mark.parametrize("change", [{"role": Role.DIRECTOR}, {"is_active": False}])
def test_permission_is_checked_when_the_job_runs(officer, address, change):
    officer.client.post(address, {"do": "approve"})
    User.objects.update(**change)
    do_jobs()
    User.objects.update(is_active=True)
    assert "may no longer do this" in officer.client.get(address, follow=True).text
    assert not Revision.objects.exists()


def test_nobody_else_sees_the_answer(officer, stranger, address):
    answer(officer, address)
    assert stranger.client.get(address).status_code == 404


@pytest.mark.django_db(transaction=True)
def test_job_that_kills_every_worker_is_given_up(officer, address, monkeypatch):
    monkeypatch.setattr(upload_review, "note_stored", kill)
    officer.client.post(address, {"do": "import"})
    for _try in range(3):
        with pytest.raises(Killed):
            do_jobs()
    assert re.search(r"Storing 99%.*taken up again", text_of(officer.client.get(address)))
    do_jobs()
    assert (
        "nothing was changed. The worker stopped" in officer.client.get(address, follow=True).text
    )
    assert (Revision.objects.count(), Upload.objects.count()) == (0, 1)


def killed_before_it_ends(monkeypatch, owner, name):
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, kill)
        with pytest.raises(Killed):
            do_jobs()
    do_jobs()


def test_import_that_is_stored_is_not_stored_again(officer, address, monkeypatch):
    officer.client.post(address, {"do": "import"})
    killed_before_it_ends(monkeypatch, work, "_finish")
    assert officer.client.get(address, follow=True).text.count("1 draft is made") == 1
    assert Batch.objects.count() == 1


def test_undo_is_previewed_and_is_finished_after_a_kill(officer, pool, all_large, monkeypatch):
    send(pool, OPEN)
    assert ratings(pool) == RATED
    address = reverse("undo_import", args=[Batch.objects.get().pk])
    officer.client.post(address, stamps(answer(officer, address)))
    killed_before_it_ends(monkeypatch, imports, "finish_undo")
    assert "The import is undone." in officer.client.get(address, follow=True).text
    assert not Player.objects.exists()


def test_backup_is_made_once(admin, pool, all_large, monkeypatch, tmp_path):
    monkeypatch.setattr(automatic, "folder", lambda: tmp_path)
    send(pool, OPEN)
    admin.client.post(reverse("back_up_now"))
    Job.objects.update(at="2027-01-01T10:00Z")
    assert not list(tmp_path.iterdir())
    killed_before_it_ends(monkeypatch, work, "_finish")
    assert "The backup is made." in admin.client.get(reverse("back_up_now"), follow=True).text
    assert [each.name for each in tmp_path.iterdir()] == ["ratingdesk-2027-01-01-100000.zip"]


def test_backup_outlives_an_erasure(admin, pool, all_large, monkeypatch, tmp_path):
    monkeypatch.setattr(automatic, "folder", lambda: tmp_path)
    send(pool, OPEN)
    admin.client.post(reverse("back_up_now"))
    erase_player(Player.objects.get(name="Ann Quill"), [], {}, by=None)
    do_jobs()
    assert "The backup is made." in admin.client.get(reverse("back_up_now"), follow=True).text


def test_backup_whose_answer_was_not_seen_does_not_stand_in_for_the_next(admin, pool, all_large):
    send(pool, OPEN)
    admin.client.post(reverse("back_up_now"))
    Job.objects.update(finished_at=timezone.now(), leads_to=reverse("backups"))
    assert "<progress" in admin.client.post(reverse("back_up_now"), follow=True).text


def test_failure_is_told_and_logged(officer, address, monkeypatch, caplog):
    monkeypatch.setattr(upload_review, "read_results", lambda *args: 1 / 0)
    assert "Something went wrong on the server" in answer(officer, address).text
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize("is_seen", [True, False])
def test_erasure_leaves_the_name_in_no_job(officer, pool, address, is_seen):
    send(pool, "Cup,2020-01-01,1,Ann Quill,400,Cy,300")
    officer.client.get(address)
    do_jobs()
    if is_seen:
        assert "Ann Quill" in officer.client.get(address).text
    other = upload(officer, pool, sheet("Gala,2020-01-09,1,Di,1,Ed,0"), name="Ann Quill.csv")
    officer.client.post(other, {"do": "import", "name": "Ann Quill"})
    erase_player(Player.objects.get(name="Ann Quill"), [], {}, by=None)
    assert not any(job.page or job.form for job in Job.objects.all())
    assert "Quill" not in str(list(Job.objects.values()))
    assert "A player was erased meanwhile" in officer.client.get(other, follow=True).text


@pytest.mark.parametrize(("days", "left"), [(6, 1), (8, 0)])
def test_job_is_deleted_after_a_week(officer, address, days, left):
    answer(officer, address)
    Job.objects.update(at=timezone.now() - dt.timedelta(days=days))
    discard_old_jobs()
    assert Job.objects.count() == left


@pytest.mark.server
def test_import_outlives_a_killed_worker(tmp_path):
    def page():
        return officer.open(site.address + address).read().decode()

    def is_at_work():
        """The worker goes on in short steps, so that it cannot finish between two looks."""
        os.kill(worker, signal.SIGCONT)
        time.sleep(0.05)
        os.kill(worker, signal.SIGSTOP)
        return re.search(r'for="progress">(Checking|Storing)', page())

    site = Installation(tmp_path).prepare(MIGRATE, ADD_ACCOUNTS)
    site.run("add_pool", "elo", "--system", "elo")
    rows = ["game_id,date,player1,score1,player2,score2"]
    rows += [f"{n:060},2020-01-{n % 28 + 1:02},Ann Quill,{n % 9},Bo Ek,4" for n in range(2_500)]
    text = "\n".join(rows)
    assert len(text) > LARGE_BYTES
    with site.serving():
        officer = Visitor(site, "officer")
        address = officer.post(reverse("upload_results"), pool=1, files=("games.csv", text))
        eventually(lambda: "Make drafts" in page(), seconds=120)
        worker = worker_of(site)
        assert worker
        officer.post(address, do="import")
        try:
            eventually(is_at_work)
        finally:
            os.kill(worker, signal.SIGKILL)
        eventually(lambda: "2500 drafts are made" in page(), seconds=120)
    counts = "print(Batch.objects.count(), Game.objects.count(), Upload.objects.count())"
    assert site.run("shell", "--verbosity=0", "--command", counts).stdout == "1 2500 0\n"

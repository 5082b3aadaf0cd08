"""Overdue results: on the desks, in a list's preview, and in one reminder."""

import datetime as dt
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.db.models import F
from django.urls import reverse

from federation.models import Federation, Pool, User
from ratings.lists.publishing import ask_for_preview
from ratings.queued_runs import do_queued
from ratings.tasks import keep_schedule
from tests.announcing import act, announced, edit
from tests.installation import eventually
from tests.office import command, send, text_of
from tournaments.calendar.reminders import remind_directors
from tournaments.models import Announcement


def ago(days):
    return Federation.today() - dt.timedelta(days)


@pytest.fixture
def late(director, pool, settings):
    settings.MAIL_URL, settings.SITE_URL = "smtp://mail.invalid", "http://testserver"
    return announced(director, pool, "Late & Great", ago(15))


def overdue(user):
    return [each.name for each in user.client.get(reverse("desk")).context["overdue"]]


def test_desks_show_what_is_past_the_pools_days(late, director, stranger, officer, pool):
    announced(director, pool, "Due today", ago(20), last_day=ago(14))
    act(director, "cancel_tournament", announced(director, pool, "Off", ago(30)))
    sent = announced(director, pool, "Sent", ago(40))
    send(pool, f"Sent,{ago(40)},1,Ann,400,Bo,300", "--announcement", sent.pk)
    act(director, "enter_results", late)
    assert overdue(director) == overdue(officer) == ["Late & Great"]
    assert overdue(stranger) == []
    Pool.objects.update(results_due_days=13)
    assert overdue(director) == ["Due today", "Late & Great"]


def test_list_preview_names_what_is_missing_by_its_cut_off(late, admin, pool):
    announced(admin, pool, "Recent", ago(3))
    announced(admin, pool, "Afterwards", ago(1))
    printed = command("publish_list", "--pool", pool.slug, "--date", ago(2), "--dry-run").out
    assert f"Late & Great ({ago(15)}): Overdue" in printed
    assert f"Recent ({ago(3)})\n" in printed
    preview = ask_for_preview(pool, ago(2), by=admin)
    do_queued(preview.run.pk)
    page = text_of(admin.client.get(preview.get_absolute_url()))
    assert page.index("Late & Great") < page.rindex("Overdue") < page.index("Recent")
    assert "Afterwards" not in page + printed


def test_one_reminder_until_the_days_move(late, director, mailoutbox):
    remind_directors()
    edit(director, late, place="Elsewhere")
    remind_directors()
    [mail] = mailoutbox
    assert (mail.to, mail.subject) == ([director.email], "Overdue results: Late & Great")
    assert "“Late & Great” ended" in mail.body
    assert f"http://testserver/tournaments/{late.pk}/" in mail.body
    edit(director, late, first_day=ago(2))
    remind_directors()
    assert len(mailoutbox) == 1
    Pool.objects.update(results_due_days=1)
    remind_directors()
    assert len(mailoutbox) == 2


def test_no_reminder_without_mail_or_an_address(late, settings, mailoutbox):
    User.objects.update(email="")
    remind_directors()
    User.objects.update(email="a@example.invalid")
    settings.MAIL_URL = ""
    remind_directors()
    assert (mailoutbox, Announcement.objects.get().reminded_at) == ([], None)


def ten_minutes_pass():
    Announcement.objects.update(
        reminder_failed_at=F("reminder_failed_at") - dt.timedelta(minutes=10)
    )


def test_failed_reminder_waits_and_holds_up_no_other(late, director, pool, smtp):
    announced(director, pool, "Earlier", ago(20))
    smtp.verdict = "451 Later"
    remind_directors()
    smtp.verdict = "250 OK"
    remind_directors()
    assert len(smtp.letters) == 1
    ten_minutes_pass()
    remind_directors()
    assert [each["Subject"].split(": ")[1] for each in smtp.letters] == ["Late & Great", "Earlier"]


def test_reminder_outlasts_a_server_that_is_down(late, smtp):
    smtp.stop()
    remind_directors()
    smtp.start()
    ten_minutes_pass()
    remind_directors()
    assert len(smtp.letters) == 1


def test_server_that_takes_a_reminder_and_answers_too_late_gets_no_second(late, smtp, settings):
    smtp.is_silent, settings.EMAIL_TIMEOUT = True, 1
    remind_directors()
    smtp.is_silent = False
    ten_minutes_pass()
    remind_directors()
    assert len(smtp.letters) == 1


def test_no_task_waits_for_the_mail_server(late, smtp):
    keep_schedule()
    assert smtp.asked_for == []


@pytest.mark.django_db(transaction=True)
def test_second_worker_sends_nothing_while_the_first_is_sending(late, smtp):
    def worker():
        remind_directors()
        connection.close()

    smtp.is_silent = True
    with ThreadPoolExecutor() as workers:
        first = workers.submit(worker)
        eventually(lambda: smtp.letters)
        remind_directors()
        smtp.is_silent = False
        first.result()
    assert len(smtp.letters) == 1


@pytest.mark.parametrize(("typed", "stored"), [(30, 30), (0, 0), (366, 14), ("", 14)])
def test_admin_sets_the_pools_days(typed, stored, late, admin, pool):
    address = reverse("edit_pool", args=[pool.slug])
    form = admin.client.get(address).context["details"]
    data = {each.name: each.value() for each in form if each.value() not in (None, [])}
    admin.client.post(address, data | {"do": "details", "results_due_days": typed})
    assert Pool.objects.get().results_due_days == stored

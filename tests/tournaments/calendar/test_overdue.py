"""Overdue results: on the desks, in a list's preview, and in one reminder."""

import datetime as dt
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.core.mail import EmailMessage
from django.db import connection
from django.db.models import F
from django.urls import reverse

from federation.models import Federation, Pool, User
from ratings.lists.publishing import ask_for_preview
from ratings.queued_runs import do_queued
from ratings.tasks import keep_schedule
from tests.announcing import act, announced, edit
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
    keep_schedule()
    edit(director, late, place="Elsewhere")
    keep_schedule()
    [mail] = mailoutbox
    assert (mail.to, mail.subject) == ([director.email], "Overdue results: Late & Great")
    assert "“Late & Great” ended" in mail.body
    assert f"http://testserver/tournaments/{late.pk}/" in mail.body
    edit(director, late, first_day=ago(2))
    keep_schedule()
    assert len(mailoutbox) == 1
    Pool.objects.update(results_due_days=1)
    keep_schedule()
    assert len(mailoutbox) == 2


def test_no_reminder_without_mail_or_an_address(late, settings, mailoutbox):
    User.objects.update(email="")
    keep_schedule()
    User.objects.update(email="a@example.invalid")
    settings.MAIL_URL = ""
    keep_schedule()
    assert (mailoutbox, Announcement.objects.get().reminded_at) == ([], None)


def test_failed_reminder_waits_and_holds_up_no_other(late, director, pool, mailoutbox, monkeypatch):
    def refuse(message):
        raise OSError

    announced(director, pool, "Earlier", ago(20))
    with monkeypatch.context() as patch:
        patch.setattr(EmailMessage, "send", refuse)
        keep_schedule()
    keep_schedule()
    assert len(mailoutbox) == 1
    Announcement.objects.update(
        reminder_failed_at=F("reminder_failed_at") - dt.timedelta(minutes=10)
    )
    keep_schedule()
    assert [each.subject.split(": ")[1] for each in mailoutbox] == ["Late & Great", "Earlier"]


@pytest.mark.django_db(transaction=True)
def test_second_worker_sends_nothing_while_the_first_is_sending(late, monkeypatch):
    sending, go_on, sent = Event(), Event(), []

    def slowly(message):
        sent.append(message)
        sending.set()
        go_on.wait(5)

    def worker():
        remind_directors()
        connection.close()

    monkeypatch.setattr(EmailMessage, "send", slowly)
    with ThreadPoolExecutor() as workers:
        first = workers.submit(worker)
        assert sending.wait(10)
        remind_directors()
        go_on.set()
        first.result()
    assert len(sent) == 1


@pytest.mark.parametrize(("typed", "stored"), [(30, 30), (0, 0), (366, 14), ("", 14)])
def test_admin_sets_the_pools_days(typed, stored, late, admin, pool):
    address = reverse("edit_pool", args=[pool.slug])
    form = admin.client.get(address).context["details"]
    data = {each.name: each.value() for each in form if each.value() not in (None, [])}
    admin.client.post(address, data | {"do": "details", "results_due_days": typed})
    assert Pool.objects.get().results_due_days == stored

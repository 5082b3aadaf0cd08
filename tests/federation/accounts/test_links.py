import datetime as dt
import threading

import pytest
from axes.models import AccessFailureLog
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import EmailMessage
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django_otp.plugins.otp_totp.models import TOTPDevice

from federation.accounts import links
from federation.models import User
from tests.federation.accounts.signing_in import (
    choose,
    gets_in,
    is_in,
    link_in,
    logged,
    make_link,
    sign_in,
)
from tests.office import text_of

DANA = {"username": "dana", "email": "dana@example.invalid", "role": 1, "is_active": "on"}


@pytest.fixture
def mail(settings, mailoutbox):
    settings.MAIL_URL, settings.SITE_URL = "configured", "https://ratings.example"
    return mailoutbox


def ask(email, address="192.0.2.1", **more):
    before = set(threading.enumerate())
    details = {"email": email}
    page = Client().post(
        reverse("forgot_password"), details, follow=True, REMOTE_ADDR=address, **more
    )
    for sender in set(threading.enumerate()) - before:
        sender.join()
    return text_of(page)


@pytest.fixture
def broken_mail(mail, monkeypatch):
    def refuse(self):
        raise ConnectionRefusedError

    monkeypatch.setattr(EmailMessage, "send", refuse)


def test_invitation_is_copied_from_the_site_and_works_once(admin, client, mailoutbox):
    link = link_in(text_of(admin.client.post(reverse("new_account"), DANA, follow=True)))
    assert not mailoutbox
    assert "Your username is dana." in text_of(client.get(link))
    assert "too short" in text_of(choose(client, link, "x"))
    choose(client, link)
    assert "no longer works" in text_of(choose(client, link, "someone else's"))
    assert gets_in("dana", "her own secret")
    dana = User.objects.get(username="dana")
    assert logged()[1:] == [(admin, "dana: password link made"), (dana, "dana: password")]


def test_invitation_is_also_mailed(admin, mail):
    link = link_in(text_of(admin.client.post(reverse("new_account"), DANA, follow=True)))
    assert link.startswith("https://ratings.example/")
    assert [(each.to, link_in(each.body)) for each in mail] == [([DANA["email"]], link)]


def test_admin_has_the_link_when_mail_fails(admin, broken_mail, client):
    page = text_of(admin.client.post(reverse("new_account"), DANA, follow=True))
    assert "could not be sent" in page
    assert client.get(link_in(page)).status_code == 200


@pytest.mark.parametrize(("hours", "status"), [(71, 200), (73, 404)])
def test_link_lasts_three_days(admin, director, client, monkeypatch, hours, status):
    link, later = make_link(admin, director), dt.datetime.now() + dt.timedelta(hours=hours)
    monkeypatch.setattr(links.tokens, "_now", lambda: later)
    assert client.get(link).status_code == status


def test_link_opens_no_other_account_and_no_deactivated_one(admin, director, client):
    link = make_link(admin, director)
    for other in (admin.pk, 10**30):
        assert choose(client, link.replace(f"/{director.pk}/", f"/{other}/")).status_code == 404
    admin.client.post(
        reverse("edit_account", args=[director.pk]),
        {"username": "director", "email": director.email, "role": 1},
    )
    assert choose(client, link).status_code == 404


def invite(admin):
    link = link_in(text_of(admin.client.post(reverse("new_account"), DANA, follow=True)))
    return User.objects.get(username="dana"), link


def test_only_the_newest_link_works(admin, client, mail):
    dana, first = invite(admin)
    second = make_link(admin, dana)
    assert [client.get(each).status_code for each in (first, second)] == [404, 200]
    ask(dana.email)
    third = link_in(mail[-1].body)
    assert [client.get(each).status_code for each in (first, second, third)] == [404, 404, 200]


@pytest.mark.parametrize("change", [{"is_active": ""}, {"email": "other@example.invalid"}])
def test_link_stays_ended_when_the_account_is_changed_back(admin, client, change):
    dana, link = invite(admin)
    address = reverse("edit_account", args=[dana.pk])
    admin.client.post(address, DANA | {"name": "Dana Dale"})
    assert client.get(link).status_code == 200
    admin.client.post(address, DANA | change)
    admin.client.post(address, DANA)
    assert client.get(link).status_code == 404
    assert client.get(make_link(admin, dana)).status_code == 200


def test_link_of_the_first_release_works_until_there_is_a_newer(admin, director, client):
    token = default_token_generator.make_token(director)
    link = reverse("choose_password", args=[director.pk, token])
    assert client.get(link).status_code == 200
    make_link(admin, director)
    assert client.get(link).status_code == 404


def test_accounts_list_shows_unused_invitations_and_two_factor_sign_in(admin, director, client):
    def listed():
        return text_of(admin.client.get(reverse("accounts")))

    dana, _link = invite(admin)
    TOTPDevice.objects.create(user=director, confirmed=True)
    last_day = date_format(timezone.now() + dt.timedelta(days=3))
    assert f"dana Invitation unused, valid until {last_day}" in listed()
    assert "director Two-factor sign-in" in listed()
    assert (listed().count("Invitation"), listed().count("Two-factor")) == (1, 1)
    User.objects.update(link_expires=timezone.now())
    assert "dana Invitation unused, no longer valid" in listed()
    choose(client, make_link(admin, dana))
    assert "Invitation" not in listed()


def test_using_a_link_ends_sessions_and_a_lock_out(admin, director, client):
    for _ in range(5):
        sign_in(client, "director", "a guess")
    link = make_link(admin, director)
    assert is_in(director.client)
    choose(client, link)
    assert not is_in(director.client)
    assert gets_in("director", "her own secret")


@pytest.mark.parametrize("missing", ["MAIL_URL", "SITE_URL"])
def test_forgotten_password_needs_mail_and_the_sites_address(db, mail, client, settings, missing):
    assert "Forgot your password?" in text_of(client.get(reverse("sign_in")))
    setattr(settings, missing, "")
    assert "Forgot your password?" not in text_of(client.get(reverse("sign_in")))
    assert client.get(reverse("forgot_password")).status_code == 404


def test_forgotten_password_is_mailed_with_the_sites_own_address(director, mail, client, settings):
    settings.ALLOWED_HOSTS = ["*"]
    ask("Director@example.invalid", HTTP_HOST="elsewhere.example")
    [letter] = mail
    assert letter.to == [director.email]
    assert link_in(letter.body).startswith("https://ratings.example/password/")
    choose(client, link_in(letter.body))
    assert gets_in("director", "her own secret")


def test_answer_is_the_same_whether_or_not_there_is_an_account(director, officer, mail):
    User.objects.filter(pk=officer.pk).update(is_active=False)
    assert ask(director.email) == ask(officer.email) == ask("nobody@example.invalid")
    assert [each.to for each in mail] == [[director.email]]


def test_failing_mail_does_not_give_an_account_away(director, broken_mail):
    assert ask(director.email) == ask("nobody@example.invalid")


def test_mailbox_gets_three_links_an_hour(director, mail):
    assert len({ask(director.email, f"192.0.2.{n}") for n in range(1, 6)}) == 1
    assert len(mail) == 3


def test_client_asks_five_times_an_hour(director, mail):
    for n in range(5):
        assert "on its way" in ask(f"nobody{n}@example.invalid")
    assert "Too many requests" in ask(director.email)
    assert not mail
    assert "on its way" in ask(director.email, "192.0.2.2")
    AccessFailureLog.objects.update(attempt_time=F("attempt_time") - dt.timedelta(minutes=61))
    assert "on its way" in ask(director.email)

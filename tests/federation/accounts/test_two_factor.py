import re
import time
from base64 import b32decode

import pytest
from django.test import Client
from django.urls import reverse
from django_otp.oath import totp

from federation.models import User
from tests.federation.accounts.signing_in import choose, gets_in, is_in, logged, make_link, sign_in
from tests.installation import PASSWORD
from tests.office import command, text_of


def offered_key(user):
    page = user.client.get(reverse("two_factor")).content.decode()
    return b32decode(re.search(r'id="key">([^<]+)', page)[1].replace(" ", ""))


def code(key, steps_ahead=1):
    digits = f"{totp(key, drift=steps_ahead):06}"
    return f"{digits[:3]} {digits[3:]}"


def turn_on(user, code, password=PASSWORD):
    return user.client.post(reverse("two_factor"), {"password": password, "code": code})


def give(client, code):
    return client.post(reverse("sign_in_code"), {"code": code})


@pytest.fixture
def key(director):
    """The director's app."""
    key = offered_key(director)
    turn_on(director, code(key, 0))
    return key


def test_turning_on_needs_the_password_and_a_right_code(director):
    key = offered_key(director)
    assert "code is wrong" in text_of(turn_on(director, "no"))
    assert "not your password" in text_of(turn_on(director, code(key), "a guess"))
    assert gets_in("director")


def test_turning_on_ends_the_other_sessions_and_survives_a_double_click(director, officer, client):
    sign_in(client, "director")
    typed = code(offered_key(director))
    for _ in range(2):
        turn_on(director, typed)
    assert [is_in(each) for each in (director.client, officer.client, client)] == [
        True,
        True,
        False,
    ]
    assert not gets_in("director")
    assert logged() == [(director, "director: two-factor sign-in turned on")]


def test_password_and_code_lead_to_the_page_that_was_wanted(key, client):
    assert sign_in(client, "director", next="/password/").url == reverse("sign_in_code")
    assert not is_in(client)
    assert give(client, code(key)).url == "/password/"
    assert is_in(client)


def test_code_alone_is_not_enough(key, client):
    sign_in(client, "director", "a guess")
    assert give(client, code(key)).url == reverse("sign_in")
    assert not is_in(client)


def test_code_works_once(key):
    typed, clients = code(key), [Client(), Client()]
    for each in clients:
        sign_in(each, "director")
        give(each, typed)
    assert [is_in(each) for each in clients] == [True, False]


def test_wrong_code_makes_every_browser_wait(key, client, settings):
    settings.OTP_TOTP_THROTTLE_FACTOR = 600
    other = Client()
    sign_in(other, "director")
    assert "code is wrong" in text_of(give(other, "no"))
    sign_in(client, "director")
    assert "Too many wrong codes" in text_of(give(client, code(key)))


@pytest.mark.parametrize("change", [{"is_active": False}, {"password": "another"}])
def test_half_done_sign_in_ends_with_a_change_to_the_account(key, client, change):
    sign_in(client, "director")
    User.objects.update(**change)
    assert give(client, code(key)).url == reverse("sign_in")


def test_half_done_sign_in_ends_after_ten_minutes(key, client, monkeypatch):
    sign_in(client, "director")
    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    assert client.get(reverse("sign_in_code")).url == reverse("sign_in")


def test_password_link_is_no_way_round_the_app(key, admin, director, client):
    choose(client, make_link(admin, director))
    assert not is_in(client)
    assert sign_in(client, "director", "her own secret").url == reverse("sign_in_code")


def test_owner_turns_it_off_with_the_password(key, director):
    for password, is_off in [("a guess", False), (PASSWORD, True)]:
        director.client.post(reverse("two_factor"), {"password": password})
        assert gets_in("director") == is_off
    assert offered_key(director) != key


def test_admin_removes_a_lost_device(key, admin, officer, director):
    address = reverse("remove_device", args=[director.pk])
    assert address in admin.client.get(reverse("edit_account", args=[director.pk])).text
    assert officer.client.post(address).status_code == 403
    admin.client.post(address)
    assert not is_in(director.client)
    assert gets_in("director")
    assert logged()[-1] == (admin, "director: two-factor sign-in turned off")


def test_command_removes_a_lost_device(key):
    printed = command("reset_password", "director").out
    assert "Two-factor sign-in is off." in printed
    assert gets_in("director", re.search(r": (\S+)", printed)[1])

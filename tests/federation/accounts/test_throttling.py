import datetime as dt
import re

import pytest
from axes.models import AccessAttempt
from django.db.models import F

from tests.federation.accounts.signing_in import gets_in, sign_in
from tests.office import command, text_of


def guess(client, username="director", times=5, address="192.0.2.1"):
    return [sign_in(client, username, "a guess", address) for _ in range(times)][-1]


def test_five_wrong_passwords_shut_out_only_that_username_at_that_address(
    director, officer, client
):
    page = guess(client)
    assert (page.status_code, "Too many wrong passwords" in text_of(page)) == (429, True)
    assert not gets_in("director")
    assert gets_in("officer")
    assert gets_in("director", address="192.0.2.2")
    assert "a guess" not in AccessAttempt.objects.get().post_data


def test_another_spelling_earns_no_more_tries(director, client):
    for username in ["Director", "DIRECTOR", " director", "dIrector", "ｄirector"]:
        guess(client, username, 1)
    assert not gets_in("director")


@pytest.mark.parametrize(
    ("guesser", "same", "other"),
    [
        ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"),
        ("::ffff:192.0.2.1", "192.0.2.1", "::ffff:192.0.2.2"),
    ],
)
def test_ipv6_subscriber_counts_as_one_address(director, client, guesser, same, other):
    guess(client, address=guesser)
    assert not gets_in("director", address=same)
    assert gets_in("director", address=other)


def test_signing_in_clears_the_count(director, client):
    for _ in range(2):
        guess(client, times=4)
        assert gets_in("director")


def test_lock_out_ends_after_fifteen_minutes_however_often_one_tries(director, client):
    guess(client)
    for minutes, is_over in [(14, False), (2, True)]:
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - dt.timedelta(minutes=minutes))
        assert gets_in("director") == is_over


def test_command_lifts_a_lock_out(director, client):
    guess(client, "Director")
    assert gets_in("director", re.search(r": (\S+)", command("reset_password", "director").out)[1])

"""The sending against a real mail server that refuses, defers, stops and stays silent."""

import pytest

from ratings.models import Follow
from tests.office import send
from tests.ratings.following.steps import (
    CUP,
    FAN,
    LONG_AGO,
    OPEN,
    SITE,
    ask,
    follow,
    rated_and_sent,
    sent,
)

pytestmark = pytest.mark.server

OTHER = "other@example.invalid"


@pytest.fixture(autouse=True)
def owed(wait, server, pool, caplog):
    send(pool, LONG_AGO)
    follow()
    follow(address=OTHER)
    send(pool, OPEN)
    yield
    assert not [each for each in caplog.get_records("call") if "@" in each.getMessage()]


def test_headers_arrive_as_mail_programs_need_them(server):
    rated_and_sent()
    [letter], token = server.to(FAN), Follow.objects.get(address=FAN).token
    raw = dict(letter.raw_items())
    assert raw["List-Unsubscribe"].strip() == f"<{SITE}/following/{token}/stop/>"
    assert raw["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert "1550 → 1563 (+13)" in letter.get_content()


def test_dead_server_is_tried_with_growing_pauses_and_nothing_is_lost(server, pool, wait, caplog):
    server.stop()
    rated_and_sent()
    tries = []
    for seconds in (0, 5, 5, 5):
        wait(seconds=seconds)
        sent()
        tries.append(caplog.text.count("takes no mail"))
    assert tries == [1, 2, 2, 3]
    send(pool, CUP)
    server.start()
    wait(seconds=20)
    rated_and_sent()
    assert ["2 changes" in each.get_content() for each in server.letters] == [True, True]


def test_refused_sender_costs_nobody_their_day_or_their_follow(server, settings, wait):
    server.refusals[settings.DEFAULT_FROM_EMAIL] = 530
    rated_and_sent()
    assert server.letters == []
    server.refusals.clear()
    wait(seconds=5)
    sent()
    assert len(server.letters) == 2


def test_deferred_address_is_tried_again_and_holds_up_no_other(server, wait):
    server.refusals[FAN] = 451
    rated_and_sent()
    assert [each["To"] for each in server.letters] == [OTHER]
    tries = []
    for _minute in range(3):
        wait(minutes=1)
        sent()
        tries.append(server.asked_for.count(FAN))
    assert tries == [2, 2, 3]
    server.refusals.clear()
    wait(minutes=4)
    sent()
    assert [each["To"] for each in server.letters] == [OTHER, FAN]


def test_rejected_message_is_tried_again(server, wait):
    server.verdict = f"554 Not for {FAN}"
    rated_and_sent()
    server.verdict = "250 OK"
    wait(minutes=1)
    sent()
    assert len(server.letters) == 2


def test_address_refused_on_three_days_is_deleted(server, wait):
    server.refusals[FAN] = 550
    kept = []
    for _day in range(4):
        rated_and_sent()
        sent()
        kept.append(Follow.objects.filter(address=FAN).exists())
        wait(days=1)
    assert (kept, server.asked_for.count(FAN)) == ([True, True, False, False], 3)
    assert [each["To"] for each in server.letters] == [OTHER]


def test_refused_confirmation_is_given_up_at_once(server):
    server.refusals["typo@example.invalid"] = 550
    ask(address="typo@example.invalid")
    rated_and_sent()
    assert (Follow.objects.count(), len(server.letters)) == (2, 2)


def test_unanswered_message_is_not_repeated_that_day_and_not_lost(server, settings, wait):
    settings.EMAIL_TIMEOUT, server.is_silent = 1, True
    rated_and_sent()
    settings.EMAIL_TIMEOUT, server.is_silent = 30, False
    wait(hours=11)
    sent()
    assert len(server.to(FAN)) == 1
    wait(hours=1)
    sent()
    assert "(+13)" in server.to(FAN)[1].get_content()


def test_message_that_cannot_be_made_holds_up_no_other(server, caplog):
    Follow.objects.filter(address=FAN).update(address="two@example.invalid\nlines")
    rated_and_sent()
    assert [each["To"] for each in server.letters] == [OTHER]
    assert "was not sent" in caplog.text

"""Asking, confirming and unsubscribing, through the pages."""

import pytest
from django.test import Client
from django.urls import reverse

from ratings.models import Follow, FollowRequest
from ratings.players.erase import erase_player
from ratings.tasks import keep_schedule
from tests.office import draft, player_named, send, text_of
from tests.ratings.following.steps import (
    FAN,
    LONG_AGO,
    OPEN,
    ask,
    follow,
    paths_in,
    rated_and_sent,
    sent,
)


@pytest.fixture(autouse=True)
def players(wait, mail_is_on, pool):
    send(pool, LONG_AGO)


@pytest.mark.parametrize("missing", ["MAIL_URL", "SITE_URL"])
def test_nothing_shows_without_mail_and_the_sites_address(missing, settings, client):
    def shown():
        return [
            "Tell me by mail" in client.get("/players/P1/").text,
            "follow a player by mail" in client.get("/about/").text,
            client.get("/players/P1/follow/").status_code == 200,
        ]

    assert shown() == [True] * 3
    setattr(settings, missing, "")
    assert shown() == [False] * 3


def test_players_page_has_no_token_and_sets_no_cookie(client):
    page = client.get("/players/P1/")
    assert ("csrf" in page.text, dict(page.cookies)) == (False, {})


def test_only_a_post_confirms_and_only_a_post_unsubscribes(pool, client, wait):
    ask(address="Fan@Example.invalid", HTTP_HOST="localhost")
    [letter] = sent()
    assert (letter.to, sent()) == ([FAN], [])
    assert "fan@" not in letter.body.lower() + letter.subject
    [link] = paths_in(letter.body)
    assert "Yes, tell me" in text_of(client.get(link))
    assert not Follow.objects.get().is_confirmed
    assert "You now follow Ann" in text_of(client.post(link, follow=True))

    send(pool, OPEN)
    client.post(link)  # A second click does not begin anew.
    [letter] = rated_and_sent()
    assert letter.extra_headers["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    [stop] = paths_in(letter.extra_headers["List-Unsubscribe"])
    assert stop in paths_in(letter.body)
    program = Client(enforce_csrf_checks=True)
    assert "no more messages about Ann" in text_of(program.get(stop))
    assert Follow.objects.exists()
    for _click in range(2):
        assert program.post(stop, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert not Follow.objects.exists()
    assert client.post(link).status_code == 404


def test_unconfirmed_address_is_told_of_no_result(pool):
    ask()
    sent()
    send(pool, OPEN)
    assert rated_and_sent() == []


def test_answer_is_the_same_for_an_address_that_already_follows(wait):
    follow()
    wait(hours=1)
    assert text_of(ask()) == text_of(ask(address="new@example.invalid"))
    assert [each.to for each in sent()] == [["new@example.invalid"]]


def test_form_sent_twice_gives_one_message_and_later_another(wait):
    ask()
    [first] = sent()
    ask()
    assert sent() == []
    wait(minutes=11)
    ask()
    assert [each.body for each in sent()] == [first.body]


def test_unconfirmed_requests_go_after_three_days(wait, client):
    follow("Bo")
    ask()
    [link] = paths_in(sent()[0].body)
    wait(hours=71)
    keep_schedule()
    assert (client.get(link).status_code, FollowRequest.objects.count()) == (200, 0)
    wait(hours=2)
    assert client.post(link).status_code == 404
    keep_schedule()
    assert Follow.objects.get().player.name == "Bo"


def test_client_has_twenty_requests_an_hour(wait):
    for number in range(20):
        ask(address=f"fan{number}@example.invalid")
    refusal = ask()
    assert ("Too many requests" in refusal.text, FAN in refusal.text) == (True, True)
    assert Follow.objects.count() == 20
    ask(REMOTE_ADDR="192.0.2.1")
    wait(minutes=61)
    ask("Bo")
    assert Follow.objects.count() == 22


def test_mailbox_gets_ten_messages_a_day_whoever_asks(wait):
    answers = set()
    for number in range(12):
        address = f"fan+{number}@example.invalid"
        answers.add(text_of(ask(address=address, REMOTE_ADDR=f"192.0.2.{number}")))
    assert (len(sent()), len(answers)) == (10, 1)
    wait(hours=25)
    ask()
    assert len(sent()) == 1


@pytest.mark.parametrize(
    ("earlier", "clients", "refused"),
    [(198, [1, 1, 1, 2, 2], [False, False, True, False, True]), (999, [1, 2], [False, True])],
)
def test_busy_hour_leaves_each_client_one_request_up_to_a_thousand(earlier, clients, refused):
    FollowRequest.objects.bulk_create(FollowRequest(client=n // 20) for n in range(earlier))
    answers = [ask(REMOTE_ADDR=f"192.0.2.{number}") for number in clients]
    assert ["Too many requests" in each.text for each in answers] == refused


@pytest.mark.parametrize(
    "address",
    [
        "",
        "fan",
        "9" * 300 + "@example.invalid",
        "f\0an@example.invalid",
        f"{FAN}\nBcc: b@example.invalid",
        f"{FAN}, b@example.invalid",
        '"fan"@example.invalid',
        "=?utf-8?q?fan?=@example.invalid",
        "fan@localhost",
        "fan@[127.0.0.1]",
    ],
    ids=range(10),
)
def test_odd_address_is_refused_on_the_form(address):
    assert list(ask(address=address).context["form"].errors) == ["address"]
    assert not Follow.objects.exists()


def test_players_who_are_erased_or_not_public_cannot_be_followed(director, pool, client):
    draft(director, pool, "Cup,2020-02-05,1,Cy,400,Di,300")
    assert ask("Cy").status_code == 404
    erase_player(player_named("Ann"), [], {}, by=None)
    assert client.get("/players/P1/follow/").status_code == 404
    assert "Tell me by mail" not in client.get("/players/P1/").text


def test_address_is_on_no_page_and_another_players_erasure_spares_it(admin):
    address = "ann@ann.invalid"
    follow("Bo", address)
    follow("Ann", address)
    token = Follow.objects.first().token
    for page in [
        *(reverse(name, args=["P1"]) for name in ("player", "edit_player", "erase", "api:player")),
        *(reverse(name, args=[token]) for name in ("confirm_follow", "unfollow")),
        reverse("log"),
    ]:
        answer = admin.client.get(page)
        assert (answer.status_code, ".invalid" in answer.text.replace("example.invalid", "")) == (
            200,
            False,
        ), page
    erase_player(player_named("Ann"), [], {}, by=None)
    assert list(Follow.objects.values_list("player__name", "address")) == [("Bo", address)]

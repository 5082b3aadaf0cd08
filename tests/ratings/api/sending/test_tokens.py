"""Making and revoking tokens, who gets in with one, and how much they may send."""

import datetime as dt
import re

import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.core.serializers import serialize
from django.urls import reverse
from django.utils import timezone

from federation.accounts.setup import setup_token
from federation.accounts.tokens import revoke_token
from federation.models import Change, Token
from ratings.api.sending.game_reading import read_games
from tests.office import command, make_pool, text_of
from tests.ratings.api.sending.program import Program, game
from tournaments.models import Tournament

PAGE = "/office/tokens/"


def post(client, pool, authorization=None):
    headers = {"Authorization": authorization} if authorization else {}
    address = f"/api/v1/pools/{pool.slug}/games"
    return client.post(address, {"games": [game()]}, "application/json", headers=headers)


def test_command_prints_only_the_token(pool, client):
    printed = command("add_token", "Site", "--pool", pool.slug)
    assert re.fullmatch(r"\S{40,}\n", printed.out)
    assert printed.err == ""
    [sent] = post(client, pool, f"Bearer {printed.out.strip()}").json()["games"]
    assert sent["state"] == "waiting"


@pytest.mark.parametrize(
    ("name", "slug"), [("Site", "elo"), (" ", "elo"), ("x" * 151, "elo"), ("Other", "none")]
)
def test_command_refuses_a_taken_or_bad_name_and_an_unknown_pool(site, name, slug):
    with pytest.raises(CommandError):
        command("add_token", name, "--pool", slug)
    assert Token.objects.count() == 1


def test_admin_makes_a_token_sees_it_once_and_its_use_and_revokes_it(pool, admin, client):
    assert f'href="{PAGE}"' in admin.client.get(reverse("desk")).text
    made = admin.client.post(PAGE, {"name": "<b>Site", "pool": pool.pk, "trusted": "on"})
    secret = re.search(r'id="secret">(.*?)<', made.text)[1]
    page = admin.client.get(PAGE)
    assert "<b>Site Elo · games are rated at once" in text_of(page)
    assert "never used" in text_of(page)
    stored = serialize("json", [*Token.objects.all(), Token.objects.get().account])
    stored += str([*Change.objects.values(), *(s.get_decoded() for s in Session.objects.all())])
    assert secret not in page.text + stored

    assert post(client, pool, f"Bearer {secret}").json()["games"][0]["state"] == "approved"
    assert "last used" in text_of(admin.client.get(PAGE))

    admin.client.post(reverse("revoke_token", args=[Token.objects.get().pk]))
    assert post(client, pool, f"Bearer {secret}").status_code == 401
    assert Tournament.objects.count() == 1
    log = text_of(admin.client.get(reverse("log")))
    for line in ("<b>Site: trusted token made", "<b>Site (token)", "<b>Site: token revoked"):
        assert line in log


def test_nothing_but_a_token_of_the_pool_gets_in(site, pool, admin, client):
    other = Program(make_pool("elo", "other"))
    digest = Token.objects.first().digest
    wrong = [None, "Bearer", "Bearer å", f"Basic {site.secret}", f"Bearer {site.secret}x"]
    answers = [post(client, pool, each) for each in wrong]
    answers += [post(client, pool, f"Bearer {each}") for each in (other.secret, digest)]
    answers += [
        post(admin.client, pool),
        admin.client.delete(f"{site.address}/games/g1"),
        admin.client.post(f"{site.address}/tournaments"),
        site.client.post("/api/v1/pools/none/games"),
    ]
    assert {(each.status_code, each["WWW-Authenticate"]) for each in answers} == {(401, "Bearer")}
    assert not Tournament.objects.exists()
    assert not Token.objects.exclude(used_at=None).exists()


def test_request_that_is_under_way_when_its_token_is_revoked_stores_nothing(site, monkeypatch):
    def revoke_and_read(*sent):
        revoke_token(Token.objects.get(), by=None)
        return read_games(*sent)

    monkeypatch.setattr("ratings.api.sending.games.read_games", revoke_and_read)
    assert site.post({"games": [game()]}).status_code == 401
    assert not Tournament.objects.exists()


def test_token_opens_no_page_and_its_account_is_nobodys(site, client):
    account = Token.objects.get().account
    assert setup_token()
    assert site.client.get(reverse("desk")).url.startswith("/sign-in/")
    with pytest.raises(CommandError, match="Accounts: —"):
        command("reset_password", account.username)
    client.post(reverse("sign_in"), {"username": account.username, "password": site.secret})
    assert client.get(reverse("desk")).status_code == 302


def test_accounts_pages_know_no_tokens(site, admin):
    account = Token.objects.get().account
    assert account.username not in admin.client.get(reverse("accounts")).text
    for name in ("edit_account", "make_link", "remove_device"):
        assert admin.client.post(reverse(name, args=[account.pk])).status_code == 404


def test_other_sites_scripts_may_not_send(site, client):
    asking = {"Origin": "https://a.example.invalid", "Access-Control-Request-Method": "POST"}
    preflight = client.options(f"{site.address}/games", headers=asking)
    assert preflight["Access-Control-Allow-Methods"] == "GET"
    assert "authorization" not in preflight["Access-Control-Allow-Headers"]


def test_each_address_takes_its_one_method(site):
    for address, method in [("games", "POST"), ("games/g1", "DELETE"), ("tournaments", "POST")]:
        response = site.client.get(f"{site.address}/{address}")
        assert (response.status_code, response["Allow"]) == (405, method)


@pytest.fixture
def wait(monkeypatch):
    """Stop the clock, but for the seconds that are waited."""
    clock = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: clock[0])
    return lambda seconds: clock.insert(0, clock[0] + dt.timedelta(seconds=seconds))


def try_a_thousand(program):
    """They count as any others do, and are quick to refuse."""
    return program.post({"games": [0] * 1000})


def test_token_that_is_a_minute_ahead_waits_and_holds_up_no_other(site, untrusted, wait):
    assert [try_a_thousand(site).status_code for _ in range(7)] == [422] * 7
    for refused in (site.post({"games": [game()]}), site.delete("g1"), site.upload("")):
        assert (refused.status_code, refused["Retry-After"]) == (429, "10")
    assert not Tournament.objects.exists()
    assert untrusted.send(game("g2"))
    wait(9)
    assert site.post({"games": [game()]})["Retry-After"] == "1"
    wait(1)
    assert site.send(game())


def test_a_hundred_games_a_second_can_be_kept_up(site, wait):
    for _ in range(20):
        assert try_a_thousand(site).status_code == 422
        wait(10)

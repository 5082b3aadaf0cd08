"""What visitors share, and what they never do."""

import datetime as dt
import gzip
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.conf import settings
from django.contrib import messages
from django.core.cache import caches
from django.db import connection
from django.http import HttpResponse, StreamingHttpResponse
from django.middleware.csrf import get_token
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import include, path, reverse
from django.utils import timezone

from federation.models import Federation, Player
from federation.sharing import copies, crowds
from federation.sharing.answers import is_costly, shared
from federation.stamp import UNSEEN_TABLES
from ratings.players.erase import erase_player
from tests.office import command, send, text_of
from tests.test_permissions import ADDRESSES, EVERYONE, things, token  # noqa: F401

pytestmark = pytest.mark.django_db(transaction=True)

NOT_SHARED = {
    *("new_report", "report", "confirm_follow", "unfollow", "sign_in"),  # forms and secrets
    *("colours", "logo"),  # Browsers keep these for good.
    "health",
}


@pytest.fixture(autouse=True)
def federation(transactional_db):
    return Federation.objects.create(id=1, name="League", time_zone="Pacific/Auckland")


def asked(client, address, **headers):
    with CaptureQueriesContext(connection) as queries:
        response = client.get(address, headers=headers)
    return response, [query["sql"] for query in queries]


def test_every_public_address_is_shared_or_listed(things, client):  # noqa: F811
    unseen = [f'"{table}"' for table in UNSEEN_TABLES]
    unshared, reading_unseen = set(), set()
    for name, method, parts, allowed in ADDRESSES:
        if (method, allowed) != ("get", EVERYONE):
            continue
        address = reverse(name, args=[things.get(part, part) for part in parts.split()])
        first, work = asked(client, address)
        if not first.has_header("ETag"):
            unshared.add(name)
            continue
        reading_unseen |= {(name, each) for each in unseen if each in " ".join(work)}
        again, queries = asked(client, address)
        assert (again.getvalue(), again.headers) == (first.getvalue(), first.headers), name
        unchanged, more = asked(client, address, if_none_match=first["ETag"])
        assert (unchanged.status_code, len(queries), len(more)) == (304, 1, 1), name
    assert unshared == NOT_SHARED
    assert reading_unseen == set()


def test_new_rating_and_erasure_show_at_once(pool, client):
    send(pool, "Open,2020-01-05,1,Ann Maple,400,Bo,300")
    command("recalculate")
    addresses = ["/ratings/elo/", "/ratings/elo/?download=csv", "/api/v1/pools/elo/ratings"]
    old = [client.get(each) for each in addresses]
    send(pool, "Cup,2020-02-05,1,Ann Maple,400,Cy Newby,300")
    command("recalculate")
    for address, response in zip(addresses, old, strict=True):
        assert "Newby" not in response.text
        new = client.get(address, headers={"If-None-Match": response["ETag"]})
        assert "Newby" in new.text
        assert "Maple" in new.text
    keys = [client.get(each)["ETag"][3:-1] for each in addresses]
    assert all(map(copies.find, keys))
    erase_player(Player.objects.get(name="Ann Maple"), [], {}, by=None)
    client.get("/health/")
    assert not any(map(copies.find, keys))
    assert not any("Maple" in client.get(each).text for each in addresses)


def test_language_theme_host_and_day_each_have_their_own_answer(client, monkeypatch):
    assert "Sign in" in client.get("/").text
    assert "Logga in" in client.get("/", headers={"Accept-Language": "sv"}).text
    assert "dark.css" not in client.get("/", headers={"Cookie": "theme=light"}).text
    for host in ("localhost", "127.0.0.1"):
        assert f"//{host}/" in client.get("/robots.txt", headers={"Host": host}).text
    tags = []
    for hour in (9, 10, 11):  # In January, Auckland's midnight is at 11:00 UTC.
        now = dt.datetime(2024, 1, 5, hour, 30, tzinfo=dt.UTC)
        monkeypatch.setattr(timezone, "now", lambda now=now: now)
        tags.append(client.get("/")["ETag"])
    assert tags[0] == tags[1] != tags[2]


def test_staff_neither_get_nor_give_a_shared_page(officer, client):
    assert "Sign out" in text_of(officer.client.get("/"))
    public = client.get("/")
    assert "Sign out" not in public.text
    own = officer.client.get("/", headers={"If-None-Match": public["ETag"]})
    assert "Sign out" in own.text
    assert not own.has_header("ETag")
    assert "no-store" in own["Cache-Control"]  # Or the back button shows it after signing out.


def test_answer_is_compressed_for_those_who_take_it(client):
    plain = client.get("/")
    packed = client.get("/", headers={"Accept-Encoding": "br, gzip;q=0.8"})
    assert (packed["Content-Encoding"], gzip.decompress(packed.content)) == ("gzip", plain.content)
    assert "Accept-Encoding" in plain["Vary"]
    assert client.get("/", headers={"Accept-Encoding": "gzip;q=0"}).content == plain.content
    form = client.get("/sign-in/", headers={"Accept-Encoding": "gzip"})
    assert not form.has_header("Content-Encoding")


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("/ratings/elo/?all", True),
        ("/ratings/elo/?%64ownload=xlsx", True),
        ("/api/v1/pools/elo/ratings?as_of=2020-01-01", True),
        ("/ratings/elo/statistics/most-improved/", True),
        ("/api/v1/pools/elo/most-improved", True),
        ("/ratings/elo/lists/2020-01-31/1/proof.json", True),
        ("/ratings/elo/?as_of=&page=2", False),
        ("/health/", False),
        ("/no/such/page", False),
    ],
)
def test_costly_addresses(address, expected):
    assert is_costly(*address.partition("?")[::2]) == expected


calls, has_begun, may_end = [], threading.Event(), threading.Event()


def probe(request, does):
    calls.append(does)
    response = HttpResponse(f"Call {len(calls)}")
    match does:
        case "token":
            get_token(request)
        case "cookie":
            response.set_cookie("secret", "1")
        case "message":
            messages.info(request, "Only for you")
        case "session":
            request.session["secret"] = 1
        case "error":
            response.status_code = 422
        case "wait":
            has_begun.set()
            assert may_end.wait(20)
        case "fail once" if len(calls) == 1:
            assert may_end.wait(20)
            raise crowds.Crowded
        case "long":
            return StreamingHttpResponse([random.Random(0).randbytes(int(request.GET["bytes"]))])
    return response


urlpatterns = [path("probe/<does>", shared(probe)), path("", include("federation.urls"))]


@pytest.fixture
def probing(settings):
    settings.ROOT_URLCONF = __name__
    for each in (calls, has_begun, may_end):
        each.clear()


def visit(address):
    with closing(connection):
        return Client().get(address)


@pytest.mark.parametrize("does", ["token", "cookie", "message", "session", "error"])
def test_personal_answer_is_not_shared(probing, does):
    assert [Client().get(f"/probe/{does}").text for _ in range(2)] == ["Call 1", "Call 2"]


def test_waiting_message_is_shown_to_its_visitor_alone(probing, client):
    held = {"If-None-Match": client.get("/")["ETag"]}
    client.get("/probe/message")
    assert "Only for you" in client.get("/", headers=held).text
    assert "Only for you" not in client.get("/").text


@pytest.fixture
def waiting(monkeypatch):
    """Released by each visitor who begins to wait for another's answer."""
    waiting, wait = threading.Semaphore(0), crowds.Future.result

    class Counted(crowds.Future):
        def result(self):
            waiting.release()
            return wait(self)

    monkeypatch.setattr(crowds, "Future", Counted)
    return waiting


def test_those_who_waited_for_one_who_gave_up_still_share_an_answer(probing, waiting):
    with ThreadPoolExecutor(5) as threads:
        answers = threads.map(visit, ["/probe/fail once?all"] * 5)
        assert all(waiting.acquire(timeout=20) for _ in range(4))
        may_end.set()
        assert [each.text for each in answers if each.status_code == 200] == ["Call 2"] * 4


def test_answer_is_worked_out_once_however_many_ask(probing, waiting, monkeypatch):
    monkeypatch.setattr(copies, "keep", lambda *copy: None)  # Even one that is too large to keep.
    with ThreadPoolExecutor(5) as threads:
        answers = threads.map(visit, ["/probe/wait?all"] * 5)
        assert all(waiting.acquire(timeout=20) for _ in range(4))
        may_end.set()
        assert [each.text for each in answers] == ["Call 1"] * 5


def test_costly_answers_take_turns_and_others_do_not(probing, client, monkeypatch):
    monkeypatch.setattr(crowds, "_turns", threading.Semaphore(1))
    client.get("/probe/kept?all")
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(visit, "/probe/wait?all")
        assert has_begun.wait(20)
        monkeypatch.setattr(crowds, "PATIENCE", 0.1)
        refused = client.get("/probe/other?download=xlsx")
        in_json = client.get("/api/v1/pools/elo/most-improved")
        served = [client.get(each).status_code for each in ("/", "/probe/kept?all")]
        may_end.set()
    assert (refused.status_code, refused["Retry-After"]) == (503, "10")
    assert "Ask again" in refused.text
    assert "Ask again" in in_json.json()["detail"]
    assert [*served, slow.result().status_code] == [200] * 3


def test_answer_that_a_change_overtakes_is_not_kept(probing, client):
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(visit, "/probe/wait")
        assert has_begun.wait(20)
        Federation.objects.update(name="Union")
        client.get("/")
        may_end.set()
    assert not copies.find(slow.result()["ETag"][3:-1])
    assert client.get("/probe/wait").text == "Call 2"


def test_endless_queries_push_out_only_each_other(probing, client, monkeypatch):
    assert caches["queries"]._max_entries == settings.SHELVES["queries"][1]
    monkeypatch.setattr(caches["queries"], "_max_entries", 6)
    kept = {each: client.get(each).text for each in ("/probe/plain", "/probe/list?all")}
    first = client.get("/probe/odd?n=first").text
    for number in range(12):
        client.get(f"/probe/odd?n={number}")
    assert {each: client.get(each).text for each in kept} == kept
    assert client.get("/probe/odd?n=first").text != first


def test_long_answer_is_kept_whole_up_to_the_limit(probing, client, settings):
    settings.SHELVES = settings.SHELVES | {"huge": (2_000_000, 4)}
    for length, times in [(1_500_000, 1), (2_500_000, 2)]:
        calls.clear()
        for _ in range(2):
            content = client.get(f"/probe/long?bytes={length}").getvalue()
            assert content == random.Random(0).randbytes(length)
        assert len(calls) == times

"""While another process holds the lock, pages answer, and a write says so and keeps its form."""

import json
import re
import select
from html import unescape
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest

from tests.installation import (
    ADD_ACCOUNTS,
    MIGRATE,
    PASSWORD,
    Installation,
    Visitor,
    eventually,
    holding,
)

pytestmark = pytest.mark.server

NEW_CLUB = "/office/clubs/new/"


def serve(folder, patience):
    site = Installation(folder, DJANGO_SETTINGS_MODULE="tests.patient_settings", PATIENCE=patience)
    site.prepare(MIGRATE, ADD_ACCOUNTS, ("add_pool", "elo", "--system", "elo"))
    site.token = site.run("add_token", "Server", "--pool", "elo", "--trusted").stdout.strip()
    with site.serving():
        eventually(lambda: answer(send(site, "/health/")).status == 200)
        yield site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    yield from serve(tmp_path_factory.mktemp("busy"), patience="1")


@pytest.fixture
def patient_site(tmp_path):
    yield from serve(tmp_path, patience="600")


def send(site, path, body=None, **headers):
    """Send a request, without waiting for its answer."""
    connection = HTTPConnection(urlsplit(site.address).netloc, timeout=60)
    connection.request("GET" if body is None else "POST", path, body, headers)
    return connection


def answer(connection):
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


def cookies(visitor):
    return {"Cookie": "; ".join(f"{each.name}={each.value}" for each in visitor.cookies)}


def send_form(visitor, path, **fields):
    token = next(each.value for each in visitor.cookies if each.name == "csrftoken")
    headers = cookies(visitor) | {"Content-Type": "application/x-www-form-urlencoded"}
    return send(visitor.site, path, urlencode({"csrfmiddlewaretoken": token} | fields), **headers)


def send_game(site, id):
    headers = {"Authorization": f"Bearer {site.token}", "Content-Type": "application/json"}
    players = [{"name": "Ada Alm", "score": 400}, {"name": "Bo Berg", "score": 300}]
    body = json.dumps({"games": [{"id": id, "time": "2024-03-01", "players": players}]})
    return send(site, "/api/v1/pools/elo/games", body, **headers)


def is_answered(connection):
    return bool(select.select([connection.sock], [], [], 0)[0])


def shell(site, code):
    return site.run("shell", "--verbosity=0", "--command", code).stdout.strip()


def test_pages_answer_while_two_hundred_writers_wait_and_none_of_those_is_lost(patient_site):
    site, officer = patient_site, Visitor(patient_site, "officer")
    with holding(site):
        forms = [send_form(officer, NEW_CLUB, name=f"Club {each}") for each in range(150)]
        games = [send_game(site, id=each) for each in range(50)]
        # This page writes to its session.
        pages = [send(site, "/two-factor/", **cookies(officer)) for _each in range(20)]
        for path in ("/", "/ratings/elo/", "/api/v1/pools", "/health/"):
            assert answer(send(site, path)).status == 200
        assert not any(map(is_answered, forms + games))
    assert {answer(each).status for each in forms} == {302}
    assert {answer(each).status for each in games} == {200}
    assert {answer(each).status for each in pages} == {200, 503}
    assert shell(site, "print(Club.objects.count(), Game.objects.count())") == "150 50"


def test_each_refused_writer_is_told_and_can_send_its_own_again(site):
    officer = Visitor(site, "officer")
    name = 'Ö "<b>" & Co'
    with holding(site):
        forms = [send_form(officer, NEW_CLUB, name=name) for _each in range(20)]
        games = [send_game(site, id=1) for _each in range(5)]
        forms, games = list(map(answer, forms)), list(map(answer, games))

    for each in forms + games:
        assert (each.status, each.headers["Retry-After"]) == (503, "1")
        assert "no-store" in each.headers["Cache-Control"]
    assert all("nothing was saved" in each.text for each in forms)
    assert all("Nothing was stored" in json.loads(each.text)["detail"] for each in games)
    kept = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', forms[0].text)
    again = send_form(officer, NEW_CLUB, **{key: unescape(value) for key, value in kept})
    assert answer(again).status == 302
    assert shell(site, "print(*Club.objects.all())") == name
    assert json.loads(answer(send_game(site, id=1)).text)["games"][0]["outcome"] == "added"


def test_refused_sign_in_is_no_failed_attempt_and_tells_nothing_of_the_password(site):
    director = Visitor(site, "director")
    director.post("/sign-out/")
    with holding(site):
        passwords = [PASSWORD] + ["wrong horse"] * 6
        sent = [
            send_form(director, "/sign-in/", username="director", password=p) for p in passwords
        ]
        answers = {(each.status, each.text) for each in map(answer, sent)}
    [(status, text)] = answers
    assert status == 503
    assert "horse" not in text
    assert shell(site, "print(AccessAttempt.objects.count())") == "0"
    assert director.post("/sign-in/", username="director", password=PASSWORD) == "/desk/"


def test_public_page_does_not_wait_to_end_a_void_session(site):
    admin = Visitor(site, "admin")
    shell(site, "User.objects.filter(username='admin').update(password='!')")
    with holding(site):
        page = answer(send(site, "/", **cookies(admin)))
        desk = answer(send(site, "/desk/", **cookies(admin)))
    assert page.status == 200
    assert 'sessionid=""' in str(page.headers)
    assert desk.headers["Location"].startswith("/sign-in/")

"""A real `serve` with an https address, sent what the documented proxy sends."""

import re
import signal
import socket
import subprocess
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from tests.installation import ADD_ACCOUNTS, MANAGE, MIGRATE, PASSWORD, Installation

pytestmark = pytest.mark.server

URL = "https://ratings.example"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Installation(tmp_path_factory.mktemp("proxied"), RATINGDESK_URL=URL)
    site.prepare(MIGRATE, ADD_ACCOUNTS)
    with socket.create_server(("127.0.0.1", 0)) as free:
        site.port = free.getsockname()[1]
    command = [*MANAGE, "serve", "--port", str(site.port)]
    with subprocess.Popen(
        command, env=site.environment, stdout=subprocess.PIPE, text=True
    ) as serve:
        try:
            assert any("Ctrl-C" in line for line in serve.stdout)
            yield site
        finally:
            serve.send_signal(signal.SIGINT)


def fetch(site, scheme="https", client="192.0.2.1", body=None, path="/sign-in/", **headers):
    headers |= {"Host": "ratings.example", "X-Forwarded-Proto": scheme, "X-Forwarded-For": client}
    connection = HTTPConnection("127.0.0.1", site.port)
    connection.request("POST" if body else "GET", path, body, headers)
    response = connection.getresponse()
    response.read()
    connection.close()
    return response


def sign_in(site, password, client):
    token = re.search(r"csrftoken=(\w+)", fetch(site).headers["Set-Cookie"])[1]
    body = urlencode({"username": "admin", "password": password, "csrfmiddlewaretoken": token})
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": f"csrftoken={token}"}
    return fetch(site, client=client, body=body, Origin=URL, **headers).status


def test_deployment_check_is_clean(site):
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_http_is_sent_to_https_and_no_further(site):
    assert fetch(site, "http").headers["Location"] == f"{URL}/sign-in/"
    assert "Location" not in fetch(site, "http", path="/health/").headers
    page = fetch(site)
    assert page.status == 200
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
    assert "Secure" in page.headers["Set-Cookie"]


def test_lock_out_goes_by_the_address_that_the_proxy_adds(site):
    tries = [sign_in(site, "a guess", f"198.51.100.{n}, 192.0.2.1") for n in range(5)]
    assert tries == [200, 200, 200, 200, 429]
    assert sign_in(site, PASSWORD, "192.0.2.1") == 429
    assert sign_in(site, PASSWORD, "192.0.2.2") == 302

"""A real `serve` with an https address, sent what a proxy sends, and behind the manual's nginx."""

import re
import signal
import socket
import ssl
import subprocess
from contextlib import closing
from functools import partial
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.federation.manual import block_of_the_manual
from tests.installation import ADD_ACCOUNTS, MANAGE, MIGRATE, PASSWORD, Installation, eventually
from tests.servers import Certificate, free_port, program
from tournaments.formats import limits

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


def test_ipv4_addresses_in_ipv6_form_are_told_apart(site):
    tries = [sign_in(site, "a guess", "::ffff:192.0.2.11") for _ in range(5)]
    assert tries[-1] == sign_in(site, PASSWORD, "192.0.2.11") == 429
    assert sign_in(site, PASSWORD, "::ffff:192.0.2.12") == 302


@pytest.fixture(scope="module")
def nginx(site):
    """The manual's block, with our own name, ports and certificate, and on loopback alone."""
    folder, plain, secure = site.folder, free_port(), free_port()
    certificate = Certificate(folder, "127.0.0.1")
    block = block_of_the_manual("nginx")
    for theirs, ours in {
        r"listen \[::\].*": "",
        "listen 80": f"listen 127.0.0.1:{plain}",
        "listen 443": f"listen 127.0.0.1:{secure}",
        r"/etc/\S+\.pem": str(certificate.with_key),
        "127.0.0.1:8000": f"127.0.0.1:{site.port}",
        r"ratings\.example\.org": "ratings.example",
    }.items():
        block, count = re.subn(theirs, ours, block)
        assert count, theirs
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ access_log off; {paths}\n{block} }}"
    )
    context = ssl.create_default_context(cafile=certificate.authority)

    def ask(path, body=None, source="127.0.0.1", tls=True, **headers):
        connect = partial(HTTPSConnection, context=context) if tls else HTTPConnection
        port = secure if tls else plain
        with closing(connect("127.0.0.1", port, source_address=(source, 0))) as connection:
            headers["Host"] = "ratings.example"
            connection.request("POST" if body else "GET", path, body, headers)
            response = connection.getresponse()
            response.read()
        return response

    command = [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            eventually(lambda: (folder / "nginx.pid").exists() or process.poll())
            yield ask
        finally:
            process.terminate()


def send_through(nginx, fields, **options):
    token = re.search(r"csrftoken=(\w+)", nginx("/sign-in/").headers["Set-Cookie"])[1]
    headers = {"Content-Type": MULTIPART_CONTENT, "Cookie": f"csrftoken={token}", "Origin": URL}
    body = encode_multipart(BOUNDARY, fields | {"csrfmiddlewaretoken": token})
    return nginx("/sign-in/", body, **headers, **options).status


def test_nginx_serves_pages_over_https_alone(nginx):
    assert nginx("/sign-in/?a=1", tls=False).headers["Location"] == f"{URL}/sign-in/?a=1"
    assert nginx("/").status == nginx("/static/ratingdesk/site.css").status == 200


def test_nginx_passes_on_the_visitors_own_address(nginx):
    def try_from(source, password, claimed):
        fields = {"username": "officer", "password": password}
        return send_through(nginx, fields, source=source, **{"X-Forwarded-For": claimed})

    tries = [try_from("127.0.0.2", "a guess", f"198.51.100.{n}") for n in range(5)]
    assert tries == [200, 200, 200, 200, 429]
    assert try_from("127.0.0.3", PASSWORD, "127.0.0.2") == 302


def test_nginx_lets_the_largest_upload_through(nginx):
    file = SimpleUploadedFile("results.csv", bytes(limits.UPLOAD_BYTES))
    assert send_through(nginx, {"username": "director", "password": PASSWORD, "files": file}) == 302

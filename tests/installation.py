"""A real installation in a folder of its own, driven through `manage.py`."""

import atexit
import datetime as dt
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import psycopg

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
MIGRATE = ("migrate",)
PASSWORD = "correct horse"

fetch = build_opener(ProxyHandler({})).open


ADD_ACCOUNTS = (
    "shell",
    "--command",
    "for name, role in [('director', 1), ('officer', 2), ('admin', 3)]:\n"
    "    user = User(username=name, role=role)\n"
    f"    user.set_password({PASSWORD!r}); user.save()",
)


def name_of(database):
    return urlsplit(database).path.lstrip("/")


def new_database(server, template="template1"):
    name = f"site_{secrets.token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return urlsplit(server)._replace(path=f"/{name}").geturl()


@cache
def _template(server, commands):
    """An installation on which these commands have been run. It is made once, to be copied."""
    folder = tempfile.TemporaryDirectory(prefix="ratingdesk-template-")
    atexit.register(folder.cleanup)
    site = Installation(Path(folder.name), sqlite=True)
    site.server = server
    if commands[:-1]:
        site.prepare(*commands[:-1])
    elif server:
        site.environment["DATABASE_URL"] = new_database(server)
    site.run(*commands[-1])
    return site


class Installation:
    """On a database of its own: SQLite or, where the suite runs with DATABASE_URL, PostgreSQL."""

    def __init__(self, folder, sqlite=False, **environment):
        self.folder = folder
        self.environment = os.environ | {
            "RATINGDESK_DATA": str(folder / "data"),
            "DJANGO_SETTINGS_MODULE": "federation.settings",
            "PYTHONPATH": str(Path(MANAGE[1]).parent),
        }
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Hundreds of processes start.
        server = self.environment.pop("DATABASE_URL", None)
        self.server = None if sqlite or "DATABASE_URL" in environment else server
        self.environment |= environment
        if self.server:
            self.environment["DATABASE_URL"] = new_database(self.server)

    def prepare(self, *commands):
        """Begin as if these commands had been run, by copying the first installation that did."""
        template = _template(self.server, commands)
        shutil.copytree(template.folder / "data", self.folder / "data", dirs_exist_ok=True)
        if self.server:
            original = name_of(template.environment["DATABASE_URL"])
            self.environment["DATABASE_URL"] = new_database(self.server, original)
        return self

    def run(self, *args, check=True):
        done = subprocess.run(
            [*MANAGE, *map(str, args)],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    @contextmanager
    def serving(self, backing_up=False, port=0):
        if not backing_up:  # `serve` takes this for today's backup, and starts no process for one.
            (self.folder / "data" / "backups").mkdir(parents=True, exist_ok=True)
            today = dt.datetime.now(dt.UTC).date()
            (self.folder / "data" / "backups" / f"ratingdesk-{today}.zip").touch()
        command = [*MANAGE, "serve", "--port", str(port)]
        with subprocess.Popen(
            command, env=self.environment, cwd=self.folder, stdout=subprocess.PIPE, text=True
        ) as self.process:
            try:
                self.console = ""
                for line in self.process.stdout:
                    self.console += line
                    if "Ctrl-C" in line:
                        break
                self.address = re.search(r"is at (http://\S+)/ ", self.console)[1]
                yield self
            finally:
                self.process.send_signal(signal.SIGINT)


class Visitor:
    """Signs in to a running site and sends its forms, with no browser."""

    def __init__(self, site, username):
        self.site, self.cookies = site, CookieJar()
        self.open = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies)).open
        self.open(f"{site.address}/sign-in/")
        self.post("/sign-in/", username=username, password=PASSWORD)

    def post(self, path, **fields):
        """A file is a name and a text. Returns the path that it leads to."""
        fields["csrfmiddlewaretoken"] = next(c.value for c in self.cookies if c.name == "csrftoken")
        body = ""
        for name, value in fields.items():
            file, value = (f'; filename="{value[0]}"', value[1]) if name == "files" else ("", value)
            body += f'--part\r\nContent-Disposition: form-data; name="{name}"{file}\r\n\r\n'
            body += f"{value}\r\n"
        headers = {"Content-Type": "multipart/form-data; boundary=part"}
        request = Request(self.site.address + path, f"{body}--part--\r\n".encode(), headers)
        return urlsplit(self.open(request).url).path


def eventually(condition, seconds=60):
    """Wait for another process. The limit is only there so that a failure ends."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


_HOLD = """
import sys
from django.db import connection
from federation.database import is_sqlite, writing
with writing():
    if not is_sqlite():  # As on SQLite, nobody signs in either.
        connection.cursor().execute("LOCK django_session, axes_accessattempt IN EXCLUSIVE MODE")
    print("held", flush=True)
    sys.stdin.read()
"""


@contextmanager
def holding(site, script=_HOLD):
    """Have another process hold a lock: by default the turn to write, as a long import does."""
    command = [*MANAGE, "shell", "--verbosity=0", "--command", script]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=site.environment, **pipes) as holder:
        assert holder.stdout.readline().strip() == b"held"
        yield


def worker_of(site):
    command = ["pgrep", "-P", str(site.process.pid), "-f", "ratings.runs.worker"]
    found = subprocess.run(command, capture_output=True, text=True)
    return int(found.stdout or 0)

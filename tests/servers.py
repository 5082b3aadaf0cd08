"""PostgreSQL, Redis and mail servers of our own, on loopback, that tests may also stop and freeze.

`python -m tests.servers COMMAND…` runs a command with DATABASE_URL naming such a PostgreSQL.
"""

import asyncio
import email
import email.policy
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
import redis
import trustme
from aiosmtpd.controller import Controller

from tests.installation import eventually


def free_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        return held.getsockname()[1]


def program(name):
    """Debian keeps PostgreSQL's programs off the path, and nginx off all but root's."""
    found = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") or max(
        Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None
    )
    return found or (pytest.fail if os.environ.get("CI") else pytest.skip)(
        f"{name} is not installed"
    )


class Certificate:
    """A server's certificate as files, from an authority that only the tests trust."""

    def __init__(self, folder, name):
        authority = trustme.CA()
        self.authority, self.with_key = folder / f"{name}-ca.pem", folder / f"{name}.pem"
        authority.cert_pem.write_to_path(self.authority)
        authority.issue_cert(name).private_key_and_cert_chain_pem.write_to_path(self.with_key)


class Postgres:
    """A server without autovacuum, unless the benchmark asks for it.

    Tests commit nothing, so it would note their tables as empty, and plans for empty tables can
    take minutes on a few hundred rows.
    """

    def __enter__(self):
        self.programs = {name: program(name) for name in ("initdb", "pg_ctl")}
        self.folder, port = tempfile.mkdtemp(prefix="ratingdesk-postgres-"), free_port()
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self.run("initdb", "--auth=trust", "--username=postgres", "--locale=C.UTF-8", "--no-sync")
        options = f"-p {port} -k {self.folder} -c listen_addresses=127.0.0.1 -c fsync=off"
        options += f" -c autovacuum={os.environ.get('AUTOVACUUM', 'off')}"
        self.run("pg_ctl", "start", "--log", f"{self.folder}/log", "--options", options)
        self.url = f"postgres://postgres@127.0.0.1:{port}/postgres"
        return self

    def __exit__(self, *exception):
        self.run("pg_ctl", "stop", "--mode=immediate")
        shutil.rmtree(self.folder)

    def restart(self):
        self.run("pg_ctl", "restart", "--mode=immediate", "--log", f"{self.folder}/log")

    def run(self, name, *args):
        command = [self.programs[name], "--pgdata", self.folder, *args]
        subprocess.run(
            command, user=self.user, cwd=self.folder, stdout=subprocess.DEVNULL, check=True
        )


class Redis:
    def __init__(self, *options):
        self.options = options

    def __enter__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        command = [
            program("redis-server"),
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
            *map(str, self.options),
        ]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(self.answers)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def answers(self):
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url) as client:
            return client.ping()
        return False


class MailServer:
    """Keeps the letters that it takes, and can refuse an address or leave a letter unanswered."""

    def __init__(self):
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.letters, self.asked_for = [], []
        self.refusals = {}
        """By sender or recipient, the code to answer with."""
        self.verdict = "250 OK"
        self.is_silent = False
        self.controller = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        self.controller = Controller(self, "127.0.0.1", self.port, ready_timeout=30)
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
        self.controller = None

    def to(self, address):
        return [each for each in self.letters if each["To"] == address]

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        if address in self.refusals:
            return f"{self.refusals[address]} Not from <{address}>"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        self.asked_for.append(address)
        if address in self.refusals:
            return f"{self.refusals[address]} Not to <{address}>"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.verdict.startswith("250"):
            letter = email.message_from_bytes(envelope.content, policy=email.policy.default)
            self.letters.append(letter)
        while self.is_silent:
            await asyncio.sleep(0.05)
        return self.verdict


if __name__ == "__main__":
    with Postgres() as server:
        code = subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": server.url})
    sys.exit(code)

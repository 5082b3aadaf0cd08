"""Real processes are killed, stopped and frozen. No result is lost, and the ratings get there."""

import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from urllib.error import HTTPError

import psycopg
import pytest

from tests.installation import (
    ADD_ACCOUNTS,
    MANAGE,
    MIGRATE,
    Installation,
    Visitor,
    eventually,
    fetch,
)
from tests.office import sheet
from tests.servers import Redis

pytestmark = pytest.mark.server

OPEN, CUP = "Open,2020-01-05,1,Ann,400,Bo,300", "Cup,2020-02-05,1,Ann,300,Bo,400"
TWICE_AT_ONCE = """
import datetime, threading
from concurrent.futures import ThreadPoolExecutor
from ratings.lists.publishing import ask_for_preview, publish_list
from ratings.queued_runs import do_queued
from tournaments.approval.decisions import approve_revision, submit_revision

def twice(read, write, both=threading.Barrier(2)):
    def click():
        seen = read()
        both.wait()
        write(seen)
    with ThreadPoolExecutor(2) as threads:
        clicks = [threads.submit(click) for _ in range(2)]
    print(sum(each.exception() is None for each in clicks))

submit_revision(Revision.objects.get(), version=0, by=None)
twice(Revision.objects.get, lambda seen: approve_revision(seen, version=1, by=None))
do_queued(ask_for_preview(Pool.objects.get(), datetime.date(2020, 1, 31), by=None).run.pk)
twice(OfficialList.objects.get, lambda seen: publish_list(seen, by=None))
"""


@pytest.fixture
def broker():
    with Redis() as server:
        yield server


@pytest.fixture
def site(tmp_path, postgres, broker, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", postgres.url)
    site = Installation(tmp_path, REDIS_URL=broker.url)
    return site.prepare(
        MIGRATE, ADD_ACCOUNTS, ("add_pool", "elo", "--system", "elo", "--set=tournaments=games")
    )


@contextmanager
def celery_worker(site):
    command = [
        sys.executable,
        "-m",
        "celery",
        "-A",
        "federation",
        "-q",
        "worker",
        "--concurrency=2",
    ]
    with subprocess.Popen(command, env=site.environment, start_new_session=True) as process:
        try:
            yield process
        finally:
            kill_all(process)


def kill_all(process):
    subprocess.run(["pkill", "-KILL", "-g", str(process.pid)])


def approve(site, rows, pool="elo"):
    site.run("import_results", site.write("r.csv", sheet(rows)), "--pool", pool, "--approve")


def connect(site):
    return psycopg.connect(site.environment["DATABASE_URL"])


def ask(site, sql):
    with connect(site) as connection:
        return connection.execute(sql).fetchall()


def stored(site):
    return [
        rating
        for (rating,) in ask(site, "SELECT rating FROM ratings_liverating ORDER BY player_id")
    ]


@contextmanager
def held_up(site, table):
    """Whoever writes to the table waits there, in mid-transaction, and readers go on."""
    with closing(connect(site)) as connection:
        connection.execute(f"LOCK TABLE {table} IN SHARE MODE")
        waiting = f"SELECT 1 FROM pg_locks WHERE NOT granted AND relation = '{table}'::regclass"
        yield lambda: eventually(lambda: ask(site, waiting))


def test_worker_killed_in_mid_run_shows_nothing_half_done_and_another_finishes(site):
    with celery_worker(site) as worker:
        approve(site, OPEN)
        eventually(lambda: stored(site) == [1563, 1537])
        with held_up(site, "ratings_liverating") as wait_for_the_run:
            approve(site, CUP)
            wait_for_the_run()
            assert ask(site, "SELECT count(*) FROM ratings_historyrow") == [(2,)]
            kill_all(worker)
    assert stored(site) == [1563, 1537]
    with celery_worker(site):
        eventually(lambda: stored(site) == [1549, 1551])
    assert ask(site, "SELECT state FROM ratings_run ORDER BY id") == [
        ("done",),
        ("failed",),
        ("done",),
    ]


def test_two_workers_never_rate_one_pool_twice_and_approvals_during_a_run_follow(site):
    with celery_worker(site), celery_worker(site):
        with held_up(site, "ratings_liverating") as wait_for_the_run:
            approve(site, CUP)
            wait_for_the_run()
            approve(site, OPEN)
            assert ask(site, "SELECT state FROM ratings_run") == [("running",)]
        eventually(lambda: stored(site) == [1549, 1551])
    assert ask(site, "SELECT from_version, to_version FROM ratings_run ORDER BY id") == [
        (0, 1),
        (1, 2),
    ]


def test_pools_are_rated_in_parallel(site):
    site.run("add_pool", "blitz", "--system", "elo")
    with celery_worker(site):
        with held_up(site, "ratings_liverating"):
            approve(site, OPEN)
            approve(site, CUP, "blitz")
            eventually(lambda: ask(site, "SELECT state FROM ratings_run") == [("running",)] * 2)
        eventually(lambda: sorted(stored(site)) == [1537, 1537, 1563, 1563])


def test_site_killed_in_mid_import_keeps_the_upload_and_takes_it_afterwards(site):
    with site.serving():
        officer = Visitor(site, "officer")
        review = officer.post("/desk/upload/", pool=1, files=("r.csv", sheet(OPEN)))
        with held_up(site, "tournaments_game") as wait, ThreadPoolExecutor() as threads:
            click = threads.submit(officer.post, review, do="approve")
            wait()
            site.process.kill()
        assert isinstance(click.exception(), OSError)
    assert ask(site, "SELECT name FROM federation_player") == []
    with site.serving():
        officer.post(review, do="approve")
        eventually(lambda: stored(site) == [1563, 1537])


def test_import_killed_half_way_leaves_nothing(site):
    command = [*MANAGE, "import_results", site.write("r.csv", sheet(OPEN)), "--pool", "elo"]
    with (
        held_up(site, "tournaments_game") as wait,
        subprocess.Popen(command, env=site.environment) as importer,
    ):
        wait()
        importer.kill()
    approve(site, CUP)
    assert ask(site, "SELECT name FROM tournaments_revision") == [("Cup",)]


@pytest.mark.parametrize("fault", ["stopped", "frozen"])
def test_results_are_taken_without_redis_and_rated_when_it_is_back(site, broker, fault):
    with celery_worker(site):
        approve(site, OPEN)
        eventually(lambda: stored(site))
        broker.stop() if fault == "stopped" else broker.process.send_signal(signal.SIGSTOP)
        approve(site, CUP)
        broker.start() if fault == "stopped" else broker.process.send_signal(signal.SIGCONT)
        eventually(lambda: stored(site) == [1549, 1551])


def test_site_and_worker_outlive_a_restart_of_postgresql_in_mid_run(site, postgres):
    with site.serving(), ExitStack() as stack:
        wait_for_the_run = stack.enter_context(held_up(site, "ratings_liverating"))
        approve(site, OPEN)
        wait_for_the_run()
        postgres.restart()
        eventually(lambda: stored(site) == [1563, 1537])
        assert b"1563" in fetch(f"{site.address}/ratings/elo/").read()


def test_run_that_always_fails_leaves_other_pools_running_and_shows_in_the_health(site):
    site.run("add_pool", "broken", "--system", "elo")
    approve(site, CUP, "broken")
    with connect(site) as connection:
        broken = "SELECT id FROM federation_pool WHERE slug = 'broken'"
        connection.execute(
            f"""UPDATE ratings_rules SET settings = '{{"unknown": 1}}' WHERE pool_id = ({broken})"""
        )
    with site.serving():
        approve(site, OPEN)
        eventually(lambda: stored(site) == [1563, 1537])
        eventually(lambda: len(ask(site, "SELECT 1 FROM ratings_run WHERE state = 'failed'")) > 1)
        assert b'"worker": "ok"' in fetch(f"{site.address}/health/").read()
        with connect(site) as connection:
            connection.execute("UPDATE federation_change SET at = at - interval '1 hour'")
        with pytest.raises(HTTPError, match="503") as unhealthy:
            fetch(f"{site.address}/health/")
        assert b'"overdue": ["broken"]' in unhealthy.value.read()


@pytest.mark.parametrize("sqlite", [True, False], ids=["sqlite", "postgresql"])
def test_approving_and_publishing_twice_at_once_does_each_once(
    tmp_path, postgres, monkeypatch, sqlite
):
    monkeypatch.setenv("DATABASE_URL", postgres.url)
    site = Installation(tmp_path, sqlite=sqlite)
    site.prepare(MIGRATE, ("add_pool", "elo", "--system", "elo"))
    site.run("import_results", site.write("r.csv", sheet(OPEN)), "--pool", "elo")
    assert site.run("shell", "--verbosity", 0, "--command", TWICE_AT_ONCE).stdout.split() == [
        "1",
        "1",
    ]
    assert (
        "P1,Ann,1563,1"
        in site.run("export_ratings", "--pool", "elo", "--list", "2020-01-31").stdout
    )


def test_full_disk_refuses_an_import_whole_and_it_goes_in_once_there_is_room(tmp_path):
    site = Installation(tmp_path, sqlite=True)
    site.prepare(MIGRATE, ("add_pool", "elo", "--system", "elo"))
    approve(site, OPEN)
    rows = "\n".join(
        f"Big,2020-02-05,{n % 200},A{n % 1000},400,B{n % 999},{n}" for n in range(9000)
    )
    command = [
        *MANAGE,
        "import_results",
        site.write("big.csv", sheet(rows)),
        "--pool",
        "elo",
        "--approve",
    ]
    # No file of this process may grow past 200 kB, which SQLite meets as it would a full disk.
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (200_000, 200_000))
    refused = subprocess.run(
        command, env=site.environment, preexec_fn=limit, capture_output=True, text=True
    )
    assert (refused.returncode, "nothing was changed" in refused.stderr) == (1, True)
    assert len(site.run("export_ratings", "--pool", "elo").stdout.splitlines()) == 3
    assert "Games: 9000" in site.run(*command[len(MANAGE) :]).stdout

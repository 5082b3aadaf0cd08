"""The commands as real processes, on a data folder that starts empty."""

import errno
import os
import signal
import subprocess
from pathlib import Path

import pytest

from ratings.runs.worker import supervised_worker
from tests.installation import MIGRATE, Installation, eventually, fetch, worker_of
from tests.office import sheet


@pytest.fixture
def site(tmp_path):
    return Installation(tmp_path)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return bool(state.stdout) and not state.stdout.startswith("Z")


@pytest.mark.server
def test_empty_install_serves_public_pages_and_ctrl_c_stops_site_and_worker(site):
    with site.serving():
        assert f"{site.address}/set-up/" in site.console
        assert b"not set up yet" in fetch(site.address).read()
        assert b"--brand" in fetch(f"{site.address}/static/ratingdesk/site.css").read()
        worker = eventually(lambda: worker_of(site))
    assert site.process.returncode == 0
    assert not is_running(worker)


@pytest.mark.server
def test_killed_worker_is_replaced_and_ends_when_the_site_is_killed(site):
    site.prepare(MIGRATE, ("add_pool", "elo", "--system", "elo"))
    results = site.write("results.csv", sheet("Open,2020-01-05,1,Ann,400,Bo,300"))
    with site.serving():
        os.kill(eventually(lambda: worker_of(site)), signal.SIGKILL)
        site.run("import_results", results, "--pool", "elo", "--approve")
        eventually(lambda: b"1563" in fetch(f"{site.address}/ratings/elo/").read())
        worker = worker_of(site)
        site.process.kill()
        eventually(lambda: not is_running(worker))


def test_worker_that_cannot_be_started_is_tried_again(monkeypatch, caplog):
    started = []

    def start(module, **options):
        if "could not be started" not in caplog.text:
            raise OSError(errno.ENOMEM, "Cannot allocate memory")
        started.append(subprocess.Popen(["cat"], **options))
        return started[-1]

    monkeypatch.setattr("ratings.runs.worker.start_subprocess", start)
    with supervised_worker():
        eventually(lambda: started)
    assert "Cannot allocate memory" in caplog.text


def test_refusal_goes_to_standard_error_with_a_failing_exit(site):
    site.prepare(MIGRATE)
    refused = site.run("export_ratings", "--pool", "blitz", check=False)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "There is no pool “blitz”" in refused.stderr
    assert "Traceback" not in refused.stderr


@pytest.mark.parametrize("system", ["screlo", "elo", "betapet"])
def test_real_history_imports_and_rates(site, system):
    if not (folder := os.environ.get("RATINGDESK_REAL_RESULTS")):
        pytest.skip("RATINGDESK_REAL_RESULTS is not set")
    site.prepare(MIGRATE).run("add_pool", "real", "--system", system)
    site.run("import_results", Path(folder, "histories", "coco.csv"), "--pool", "real", "--approve")
    _heading, *rows = site.run("export_ratings", "--pool", "real").stdout.splitlines()
    assert (len(rows), sum(int(row.split(",")[-1]) for row in rows)) == (239, 2 * 11_952)

"""A monitor is told of a dead or stuck worker, and not of one that has much to do."""

import datetime as dt
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection
from django.utils import timezone

from federation.jobs import work as jobs
from federation.models import Change, Job
from ratings import queued_runs
from ratings.models import Heartbeat, Run
from ratings.runs import live

pytestmark = pytest.mark.django_db(transaction=True)

WELL = 200, "ok", []
UNWELL = 503, "silent", ["elo"]


@pytest.fixture
def health_after(client, pool):
    """The answer when the last heartbeat and a waiting change are so many minutes old."""
    live.ask_for_full_run(pool, by=None)
    Heartbeat(id=1).save()

    def ask():
        with closing(connection):
            return client.get("/health/")

    def health_after(minutes):
        for model in (Heartbeat, Change):
            model.objects.update(at=timezone.now() - dt.timedelta(minutes=minutes))
        with ThreadPoolExecutor() as threads:
            answer = threads.submit(ask).result()
        return answer.status_code, answer.json()["worker"], answer.json()["overdue"]

    return health_after


def test_idle_worker_has_five_minutes(health_after):
    assert [health_after(4), health_after(6)] == [WELL, UNWELL]


@pytest.mark.parametrize("kind", ["live", "comparison", "job"])
def test_worker_at_work_has_an_hour(health_after, pool, officer, monkeypatch, kind):
    seen = []

    def long_work(*args):
        seen.extend([health_after(59), health_after(61)])
        return {}

    if kind == "live":
        monkeypatch.setattr(live, "_recalculate", long_work)
        live.rate_pool(pool)
    elif kind == "comparison":
        monkeypatch.setitem(queued_runs.WORK, Run.Kind.COMPARISON, long_work)
        queued_runs.do_queued(Run.objects.create(pool=pool, kind=kind).pk)
    else:
        monkeypatch.setattr(jobs, "_answer", long_work)
        Job.objects.create(user=officer, role=officer.role, language="en")
        jobs.do_jobs()
    assert seen == [WELL, UNWELL]


def test_what_a_killed_worker_left_open_is_no_work(health_after, pool, officer):
    for kind in Run.Kind:
        Run.objects.create(pool=pool, kind=kind, state=Run.State.RUNNING)
    Job.objects.create(user=officer, role=officer.role, tries=1)
    assert health_after(6) == UNWELL

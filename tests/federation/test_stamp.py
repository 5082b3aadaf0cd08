"""No write that the public could see is committed without a new stamp."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from django.apps import apps
from django.conf import settings
from django.db import IntegrityError, connection, transaction

from federation.bulk_writes import insert_rows, update_rows
from federation.database import is_sqlite, snapshot, writing
from federation.deleting import delete_rows
from federation.models import Category, Logo, Stamp
from federation.stamp import UNSEEN_TABLES
from ratings.models import Heartbeat, Run
from tests.conftest import account

pytestmark = pytest.mark.django_db(transaction=True)

PAST_DJANGO = re.compile(
    r'\w(?<!editor)\.connection\b|cursor\.cursor\b|"COPY |\.executescript\(|\.callproc\('
)


def elsewhere(read):
    def closed():
        with closing(connection):
            return read()

    with ThreadPoolExecutor() as threads:
        return threads.submit(closed).result()


def stamp():
    return elsewhere(lambda: Stamp.objects.get().value)


def raw(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)


WRITES = {
    "create": lambda row: Logo.objects.create(content=b"", content_type="b"),
    "save": lambda row: row.save(),
    "update": lambda row: Logo.objects.update(content_type="b"),
    "delete": lambda row: Logo.objects.all().delete(),
    "bulk_create": lambda row: Logo.objects.bulk_create([Logo(), Logo()]),
    "insert_rows": lambda row: insert_rows(Logo, ["content_type"], [("b",)]),
    "update_rows": lambda row: update_rows([row], ["content_type"]),
    "update_rows, the last of them gone": lambda row: update_rows(
        [row, Logo(pk=row.pk + 1)], ["content_type"]
    ),
    "delete_rows": lambda row: writing()(delete_rows)(Logo, [row.pk]),
    "bulk_update": lambda row: Logo.objects.bulk_update([row], ["content_type"]),
    "upsert": lambda row: Logo.objects.bulk_create(
        [row], update_conflicts=True, update_fields=["content_type"], unique_fields=["id"]
    ),
    "ignoring conflicts": lambda row: Logo.objects.bulk_create(
        [Logo(), Logo(pk=row.pk)], ignore_conflicts=True
    ),
    "sql": lambda row: raw("\n update federation_logo set content_type = 'b'"),
    "sql after with": lambda row: raw("WITH n AS (SELECT 1)\nDELETE FROM federation_logo"),
}


@pytest.fixture
def logo():
    return Logo.objects.create(content=b"", content_type="a")


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_write_on_its_own_replaces_the_stamp(logo, write):
    before = stamp()
    write(logo)
    assert stamp() != before


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_write_in_a_transaction_replaces_it_at_the_commit(logo, write):
    before = stamp()
    with writing():
        write(logo)
        with suppress(ZeroDivisionError), transaction.atomic():
            raise ZeroDivisionError
        assert stamp() == before
    assert stamp() != before


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_nobody_sees_a_write_before_its_stamp(logo, write, monkeypatch):
    def rows():
        return list(Logo.objects.values_list("pk", "content_type"))

    before, seen, replace = rows(), [], connection.watch._replace_stamp
    logo.content_type = "b"

    def look_and_replace():
        seen.append(elsewhere(rows))
        replace()

    with monkeypatch.context() as patch:
        patch.setattr(connection.watch, "_replace_stamp", look_and_replace)
        write(logo)
    assert seen == [before]
    assert elsewhere(rows) != before


def test_what_alters_nothing_public_keeps_the_stamp(pool, client):
    account("officer", 2)
    run = Run.objects.create(pool=pool, state=Run.State.DONE)
    before = stamp()
    with suppress(IntegrityError), writing():
        Category.objects.create(pk=1, name="Women")
        Category.objects.create(pk=1, name="Juniors")
    with writing():
        Logo.objects.update(content_type="no row has it")
    for password in ("wrong", "correct horse"):
        response = client.post("/sign-in/", {"username": "officer", "password": password})
    assert response.status_code == 302
    Heartbeat.objects.create()
    run.save(update_fields=["percent"])
    assert stamp() == before
    run.save(update_fields=["percent", "error"])
    assert stamp() != before


def test_driver_is_reached_only_where_that_hides_no_write():
    """A COPY is counted by `copying`, and the rest set options, copy the file or are the stamp."""
    reaching = set()
    for app in ("federation", "tournaments", "ratings"):
        for path in (settings.BASE_DIR / app).rglob("*.py"):
            if PAST_DJANGO.search(path.read_text("utf-8")):
                reaching.add(path.relative_to(settings.BASE_DIR).as_posix())
    assert reaching == {
        "federation/backups/automatic.py",
        "federation/bulk_writes.py",
        "federation/database.py",
        "federation/installing.py",
        "federation/lock_timeouts.py",
        "federation/sqlite/base.py",
        "federation/stamp.py",
    }


def test_unseen_tables_exist():
    assert set(UNSEEN_TABLES) <= {model._meta.db_table for model in apps.get_models()}


def test_transactions_side_by_side_do_not_wait_for_the_stamp(logo):
    if is_sqlite():
        pytest.skip("SQLite has one writer at a time")
    both_have_written = threading.Barrier(2, timeout=20)

    def write(name):
        with closing(connection), transaction.atomic():
            Category.objects.create(name=name)
            both_have_written.wait()
            Logo.objects.update(content_type=name)

    with ThreadPoolExecutor() as threads:
        list(threads.map(write, ["a", "b"]))
    assert Category.objects.count() == 2


def test_write_that_is_lost_with_its_connection_leaves_no_trace_on_the_next(logo):
    before = stamp()
    with transaction.atomic():
        Logo.objects.update(content_type="b")
        connection.close()
    with snapshot():
        assert Logo.objects.get().content_type == "a"
    assert stamp() == before

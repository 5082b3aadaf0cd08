"""Every kind of wait ends in a request, whose answer says truly what was saved."""

import threading
from contextlib import contextmanager

import pytest
from django import forms
from django.db import connection, transaction
from django.http import HttpResponse
from django.urls import get_resolver, reverse

from federation import patience
from federation.busy import BusyMiddleware
from federation.database import is_sqlite, lock, writing
from federation.models import Club, Player

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(patience, "SECONDS", 0)
    monkeypatch.setattr(patience, "SECONDS_TO_FINISH", 0)


@contextmanager
def elsewhere(hold):
    """Have another thread stay within `hold()`."""
    held, done = threading.Event(), threading.Event()

    def run():
        with hold():
            held.set()
            done.wait(60)
        connection.close()

    thread = threading.Thread(target=run)
    thread.start()
    assert held.wait(60)
    try:
        yield
    finally:
        done.set()
        thread.join()


@contextmanager
def renaming():
    with transaction.atomic():
        Club.objects.update(name="Renamed")
        yield


def answer(request, view):
    return BusyMiddleware(lambda _request: view() or HttpResponse())(request)


def write():
    with writing():
        Club.objects.create(name="Second")


def take_lock():
    with lock("pool-1"):
        pass


def rename():
    Club.objects.update(name="Mine")


def rename_in_sql():
    with connection.cursor() as cursor:
        cursor.execute("\n with n as (select 1) update federation_club set name = 'Mine'")


@pytest.mark.parametrize(
    ("hold", "view"),
    [
        (writing, write),
        (lambda: lock("pool-1"), take_lock),
        (renaming, rename),
        (renaming, rename_in_sql),
    ],
)
def test_each_kind_of_wait_ends_and_leaves_the_connection_patient(rf, hold, view):
    Club.objects.create(name="First")
    with elsewhere(hold):
        refused = answer(rf.post("/"), view)
    assert refused.status_code == 503
    assert "nothing was saved" in refused.text
    assert answer(rf.post("/"), view).status_code == 200
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA busy_timeout" if is_sqlite() else "SHOW lock_timeout")
        assert cursor.fetchone()[0] == (24 * 3600 * 1000 if is_sqlite() else "0")


def test_form_that_refers_to_a_row_that_is_being_deleted_is_kept(officer):
    Club.objects.create(name="First")

    @contextmanager
    def deleting():
        with transaction.atomic():
            Club.objects.all().delete()
            yield

    with elsewhere(deleting):
        page = officer.client.post(reverse("new_player"), {"name": "Ada Alm", "club_name": "First"})
    assert page.status_code == 503
    assert 'value="Ada Alm"' in page.text
    assert not Player.objects.exists()


def rolled_back():
    with transaction.atomic():
        Club.objects.create(name="First")
        transaction.set_rollback(True)


@pytest.mark.parametrize(
    ("first", "said"),
    [
        (lambda: Club.objects.create(name="First"), "only a part of yours was saved"),
        (rolled_back, "nothing was saved"),
        (rename, "nothing was saved"),  # There is no club.
    ],
)
def test_answer_says_whether_an_earlier_write_was_saved(rf, first, said):
    def view():
        first()
        with elsewhere(writing):
            write()

    assert said in answer(rf.post("/"), view).text


def test_page_keeps_every_value_and_htmx_gets_a_line(rf):
    with elsewhere(writing):
        page = answer(rf.post("/", {"tick": ["1", "<2>"]}), write).text
        line = answer(rf.post("/", headers={"HX-Request": "true"}), write)
    assert 'name="tick" value="1"' in page
    assert 'name="tick" value="&lt;2&gt;"' in page
    assert 'enctype="multipart/form-data"' in page
    assert line.status_code == 503
    assert line.text.startswith("The site is busy")


def test_every_password_field_has_the_name_by_which_it_is_left_out():
    assert get_resolver().url_patterns  # This imports every form.
    kinds, names = [forms.BaseForm], set()
    for kind in kinds:
        kinds += kind.__subclasses__()
        for name, field in getattr(kind, "base_fields", {}).items():
            if isinstance(field.widget, forms.PasswordInput):
                names.add(name)
    assert names
    assert all("password" in name for name in names)

"""Backups: by command between real installations, and those that `serve` makes unasked."""

import datetime as dt
import errno
import json
import os
import re
import shutil
import sqlite3
import stat
import threading
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from federation.backups import automatic, rows
from federation.backups.saving import save_backup
from federation.models import Club, Federation, Player
from tests.installation import ADD_ACCOUNTS, MIGRATE, Installation, Visitor, eventually
from tests.office import command, text_of

AWKWARD = r"""
import datetime as dt
from django.db.models import JSONField, Value
Logo.objects.create(content=bytes(range(256)), content_type="image/png")
Federation.objects.update(privacy='Ľuboš\t"Я"\\N\r\n\u2028🎲')
User.objects.update(last_login=dt.datetime(2024, 3, 31, 1, 2, 3, 456789, dt.UTC))
Revision.objects.filter(pk=1).update(time=dt.time(1, 2, 3, 4))
LiveRating.objects.update(before=0.1 + 0.2)
Run.objects.filter(pk=1).update(result=Value(None, JSONField()))
TOTPDevice.objects.create(user=User.objects.first(), name="phone")
Announcement.objects.update(reminded_at=dt.datetime(2024, 3, 31, tzinfo=dt.UTC))
FormerAddress.objects.create(pk=10**12, tournament=Announcement.objects.first().tournament)
from ratings.seasons import editing, freezing, tables
series = Series.objects.get()
abroad = series.events.create(of_class=series.classes.get(), date="2024-03-31", is_placings=True)
abroad.placings.create(player=Player.objects.first(), first=1, last=3, game_points="5.25")
freezing.freeze_table(series, tables.season_table(series).stamp, by=None)
Player.objects.first().follows.create(address="a@example.invalid", asked_at="2024-03-31T01:02Z")
CountedYear.objects.create(pool=Pool.objects.first(), year=1, figures=dict.fromkeys(
    ["years", "gains", "peaks", "wins", "high_scores"], []))
Outbox.objects.create(id=1, versions={"1": 2})
one, other = Player.objects.order_by("pk")[:2]
one.aliases.create(name="Ľubo", key="lubo")
one.outside_ids.create(value="7")
Distinction.objects.create(one=one, other=other)
Merge.objects.create(source=other, junior_years=[2020])
Report.objects.create(tournament=Tournament.objects.first(), text="Wrong")
WithdrawnId.objects.create(pool=Pool.objects.first(), game_id="7")
upload = Upload.objects.create(owner=User.objects.first(), pool=Pool.objects.first())
upload.files.create(name="a.t", content=bytes(range(256)))
Tournament.objects.first().replaced_drafts.create(pool=upload.pool, content={}, people={})
Club.objects.create(pk=900, name="Gone", key="gone").delete()
"""

# Read through the site's own models, and so apart from the code that writes a backup.
EVERYTHING = """
import json
from django.apps import apps
def show(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else repr(value)
for model in apps.get_models():
    passing = model._meta.app_label in ("auth", "axes", "contenttypes", "sessions")
    if not passing and model not in (Heartbeat, Stamp):
        for row in model._base_manager.order_by("pk").values():
            print(model.__name__, json.dumps(row, default=show, sort_keys=True))
print("SQL nulls", Run.objects.filter(result__isnull=True).count())
"""
TABLES = "from django.db import connection; print(connection.introspection.table_names())"


def install(folder, **options):
    folder.mkdir()
    return Installation(folder, **options)


def shell(site, script):
    return site.run("shell", "--verbosity=0", "--command", script).stdout.splitlines()


def refusal(site, *args):
    done = site.run(*args, check=False)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def altered(backup, path, name, change):
    with ZipFile(backup) as old, ZipFile(path, "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return path


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    site = Installation(tmp_path_factory.mktemp("demo"), sqlite=True)
    site.prepare(MIGRATE).run("demo")
    shell(site, AWKWARD)
    site.backup = site.folder / "demo.zip"
    site.run("backup", site.backup)
    return site


@pytest.fixture
def data_folder(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(automatic, "failure", "")
    return tmp_path


def test_moving_to_the_suites_database_and_back_to_sqlite_changes_nothing(demo, tmp_path):
    there, back = install(tmp_path / "there"), install(tmp_path / "back", sqlite=True)
    there.run("restore", demo.backup)
    there.run("backup", tmp_path / "there.zip")
    back.run("restore", tmp_path / "there.zip")

    original = shell(demo, EVERYTHING)
    assert len(original) > 1000
    for site in (there, back):
        assert shell(site, EVERYTHING) == original
        assert site.run("verify_list", "--all").stdout.count("confirmed") == 12
        assert shell(site, "print(Club.objects.create(name='New', key='new').pk)") == ["901"]


def test_backup_that_is_moved_has_a_row_in_every_table(demo):
    """An empty table would come back whole, whatever a backup did to its rows."""
    with ZipFile(demo.backup) as backup:
        empty = [each.filename for each in backup.infolist() if not each.file_size]
    assert empty == ["tables/auth_group.jsonl"]


def test_restore_refuses_a_database_with_data(demo, tmp_path):
    site = Installation(tmp_path)
    site.prepare(MIGRATE, ("add_pool", "mine", "--system", "elo"))
    before = shell(site, EVERYTHING)
    assert "already has data" in refusal(site, "restore", demo.backup)
    assert shell(site, EVERYTHING) == before


def test_bad_files_are_refused_and_leave_not_even_a_table(demo, tmp_path):
    site, whole = Installation(tmp_path), demo.backup.read_bytes()
    (tmp_path / "cut").write_bytes(whole[:-100])
    middle = len(whole) // 2
    (tmp_path / "rotten").write_bytes(whole[:middle] + bytes(200) + whole[middle + 200 :])
    manifest, games = "manifest.json", "tables/tournaments_game.jsonl"
    for name, member, change in [
        ("format", manifest, lambda text: b'{"format": 2}'),
        ("migration", manifest, lambda text: text.replace(b"0001_initial", b"0999_later", 1)),
        ("column", manifest, lambda text: text.replace(b'"birth_year"', b'"born"')),
        ("short", games, lambda text: text.partition(b"\n")[2]),
        ("orphan", "tables/federation_club.jsonl", lambda text: text.replace(b"[1,", b"[777,")),
    ]:
        altered(demo.backup, tmp_path / name, member, change)

    for name, reason in {
        "missing": "Cannot read",
        "cut": "damaged",
        "rotten": "damaged",
        "format": "newer version",
        "migration": "newer version",
        "column": "do not match",
        "short": "damaged",
        "orphan": "Nothing was restored",
    }.items():
        assert reason in refusal(site, "restore", name), name
    assert shell(site, TABLES) == ["[]"]


def test_older_backup_is_loaded_as_it_was_and_migrated_on(tmp_path):
    """The later release renames a column and rewrites its values."""
    old = install(tmp_path / "old")
    old.prepare(MIGRATE)
    shell(old, "Club.objects.create(name='Rooks', key='rooks')")
    old.run("backup", tmp_path / "old.zip")

    new = install(tmp_path / "new", PYTHONPATH=str(tmp_path), DJANGO_SETTINGS_MODULE="later")
    source = Path(settings.BASE_DIR, "federation", "migrations")
    shutil.copytree(source, tmp_path / "later_migrations")
    last = max(path.stem for path in source.glob("0*.py"))
    (tmp_path / "later.py").write_text(
        "from federation.settings import *\nMIGRATION_MODULES = {'federation': 'later_migrations'}"
    )
    for name, operation in [
        ("0998_data", "RunSQL(\"UPDATE federation_club SET name = name || '!', id = id + 1\")"),
        ("0999_rename", "RenameField('club', 'name', 'title')"),
    ]:
        (tmp_path / "later_migrations" / f"{name}.py").write_text(
            "from django.db import migrations\n"
            "class Migration(migrations.Migration):\n"
            f"    dependencies = [('federation', {last!r})]\n"
            f"    operations = [migrations.{operation}]\n"
        )
        last = name
    new.run("migrate")  # Its empty tables are then ahead of the backup's.
    new.run("restore", tmp_path / "old.zip")

    script = "from django.db import connection; cursor = connection.cursor()\n"
    script += "cursor.execute('SELECT title FROM federation_club'); print(cursor.fetchall())"
    assert shell(new, script) == ["[('Rooks!',)]"]
    new.run("migrate", "--check")


def test_backup_is_private_and_replaces_no_file(demo):
    before = demo.backup.read_bytes()
    assert stat.S_IMODE(demo.backup.stat().st_mode) == 0o600
    assert "already exists" in refusal(demo, "backup", demo.backup)
    assert demo.backup.read_bytes() == before
    assert "Cannot write" in refusal(demo, "backup", "no/such/folder.zip")


def test_backup_of_nothing_is_refused(tmp_path):
    site = Installation(tmp_path)
    assert "There is no federation" in refusal(site, "backup", "all.zip")
    assert "nothing to back up" in refusal(site.prepare(MIGRATE), "backup", "all.zip")
    assert not list(tmp_path.glob("all.zip*"))


@pytest.mark.django_db(transaction=True)
def test_write_during_a_backup_neither_waits_nor_gets_into_it(tmp_path, monkeypatch):
    def write():
        Player.objects.create(public_id="1", name="Late", club=Club.objects.create(name="Late"))
        connection.close()

    def interrupted(model, dump_rows=rows.dump_rows):
        if model._meta.db_table == "federation_player":
            writer = threading.Thread(target=write)
            writer.start()
            writer.join(30)
            assert not writer.is_alive()
        return dump_rows(model)

    Club.objects.create(name="Early")
    monkeypatch.setattr(rows, "dump_rows", interrupted)
    command("backup", tmp_path / "all.zip")
    assert Player.objects.count() == 1
    with ZipFile(tmp_path / "all.zip") as archive:
        assert archive.read("tables/federation_player.jsonl") == b""
        assert "django_session" not in json.loads(archive.read("manifest.json"))["tables"]


@pytest.mark.server
def test_serve_copies_sqlite_before_migrating_and_makes_a_backup_that_restores(tmp_path):
    site = install(tmp_path / "site", sqlite=True)
    site.prepare(MIGRATE, ("add_pool", "mine", "--system", "elo"))
    site.run("migrate", "sessions", "zero")
    folder = site.folder / "data" / "backups"
    folder.touch()
    assert "could not be copied" in refusal(site, "serve", "--port", "0")
    folder.unlink()

    with site.serving(backing_up=True):
        [daily] = eventually(lambda: list(folder.glob("*.zip")))
    [copy] = folder.glob("before-upgrade-*")
    assert str(copy) in site.console
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    with closing(sqlite3.connect(copy)) as old:
        assert old.execute("SELECT slug FROM federation_pool").fetchall() == [("mine",)]
        assert not old.execute("SELECT 1 FROM django_migrations WHERE app = 'sessions'").fetchall()
    with site.serving():
        assert "Upgrading" not in site.console

    other = install(tmp_path / "other")
    with other.serving(backing_up=True):  # Having been started once does not make it used.
        eventually(lambda: shell(other, "print(Heartbeat.objects.exists())") == ["True"])
    other.run("restore", daily)
    assert shell(other, "print(Pool.objects.get().slug)") == ["mine"]


def days_kept():
    daily = automatic.saved(automatic.DAILY)
    return sorted((dt.date.fromisoformat(each.stamp) for each in daily), reverse=True)


def made(name, moment):
    path = automatic.folder() / name
    path.parent.mkdir(exist_ok=True)
    path.touch()
    os.utime(path, (moment.timestamp(),) * 2)
    return path


def earlier_backups(count):
    automatic.folder().mkdir()
    days = [timezone.now().date() - dt.timedelta(days=ago + 1) for ago in range(count)]
    for day in days:
        automatic.backup_path(day).write_text("old")
    return days


def test_daily_backups_rotate_and_an_admin_downloads_them(data_folder, admin, officer):
    days, today = earlier_backups(14), timezone.now().date()
    (automatic.folder() / "mine.zip").touch()
    (automatic.folder() / f"ratingdesk-{today}.zip.killed.unfinished").touch()
    automatic.back_up_today(save_backup)
    automatic.back_up_today(save_backup)

    assert not automatic.failure
    assert days_kept() == [today, *days[:13]]
    assert len(list(automatic.folder().iterdir())) == 15
    address = reverse("download_backup", args=[today])
    assert reverse("backups") in admin.client.get(reverse("runs")).text
    assert address in admin.client.get(reverse("backups")).text
    assert admin.client.get(address).getvalue() == automatic.backup_path(today).read_bytes()
    assert officer.client.get(address).status_code == 403
    assert admin.client.get(reverse("download_backup", args=[days[13]])).status_code == 404


def test_page_gives_each_backups_time_and_says_when_it_goes(data_folder, admin):
    Federation.objects.create(id=1, name="Lakeland", time_zone="Europe/Stockholm")
    moment = dt.datetime(2024, 3, 1, 8, 5, tzinfo=dt.UTC)
    made("ratingdesk-2024-03-01.zip", moment)
    made("ratingdesk-2024-03-01-100500.zip", moment + dt.timedelta(hours=2))
    made("before-upgrade-030.sqlite3", moment + dt.timedelta(days=1))
    page = text_of(admin.client.get(reverse("backups")))
    assert "1 Mar 2024, 11:05 0 bytes · made on request, and kept until 15 Mar 2024" in page
    assert page.index("11:05") < page.index("1 Mar 2024, 09:05 0 bytes Download")
    assert "before-upgrade-030.sqlite3 · 0 bytes · kept until 16 Mar 2024" in page


def test_what_is_not_daily_goes_after_14_days(data_folder, admin):
    young, old = (timezone.now() - dt.timedelta(days=14, hours=hours) for hours in (-1, 1))
    kept = [made("before-upgrade-031.sqlite3", young), made("mine.zip", old)]
    kept += [
        made("ratingdesk-2024-03-02-100000.zip", young),
        made("ratingdesk-2024-03-01.zip", old),
    ]
    made("before-upgrade-030.sqlite3", old)
    made("ratingdesk-2024-03-01-100000.zip", old)
    automatic.back_up_today(save_backup)
    today = automatic.backup_path(timezone.now().date())
    assert set(automatic.folder().iterdir()) == {*kept, today}


@pytest.mark.server
def test_back_up_now_has_the_latest_change_and_spares_the_daily_backup(tmp_path):
    site = install(tmp_path / "site").prepare(MIGRATE, ADD_ACCOUNTS)
    folder = site.folder / "data" / "backups"
    with site.serving(backing_up=True):
        [daily] = eventually(lambda: list(folder.glob("*.zip")))
        before, admin = daily.read_bytes(), Visitor(site, "admin")
        admin.post("/office/clubs/new/", name="Latecomers")
        page = admin.open(site.address + admin.post("/office/back-up-now/")).read().decode()
        newest, _daily = re.findall(r'href="(/office/backups/.+?)"', page)
        (tmp_path / "now.zip").write_bytes(admin.open(site.address + newest).read())
    assert daily.read_bytes() == before
    other = install(tmp_path / "other")
    other.run("restore", tmp_path / "now.zip")
    assert shell(other, "print(Club.objects.get().name)") == ["Latecomers"]


def test_back_up_now_says_when_it_fails(data_folder, admin):
    automatic.folder().touch()
    page = admin.client.post(reverse("back_up_now"), follow=True)
    assert "The backup failed: " in text_of(page)


def test_site_that_is_not_set_up_gets_no_daily_backup(data_folder, db):
    automatic.back_up_today(save_backup)
    assert (days_kept(), automatic.failure) == ([], "")


def test_full_disk_is_logged_and_shown_and_costs_no_older_backup(
    data_folder, admin, officer, monkeypatch, caplog
):
    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    days = earlier_backups(14)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        automatic.back_up_today(save_backup)
        with pytest.raises(CommandError, match="No space left"):
            command("backup", automatic.folder() / "mine.zip")

    assert "The daily backup failed" in caplog.text
    assert sorted(automatic.folder().iterdir(), reverse=True) == [*map(automatic.backup_path, days)]
    for page in ("backups", "runs"):
        assert "No space left" in text_of(admin.client.get(reverse(page)))
    assert "No space left" not in text_of(officer.client.get(reverse("runs")))

    automatic.back_up_today(save_backup)
    assert "failed" not in text_of(admin.client.get(reverse("backups")))

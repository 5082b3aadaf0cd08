"""Which commands make a federation, and who can read and write what they make."""

import os
import shutil
import stat
import tempfile
from pathlib import Path

import psycopg
import pytest

from tests.federation.manual import block_of_the_manual
from tests.installation import ADD_ACCOUNTS, MIGRATE, Installation, eventually
from tests.office import sheet

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0"
ADD_POOL = ("add_pool", "elo", "--system", "elo")
NOBODY = 65534


def open_to_others(path):
    return bool(stat.S_IMODE(path.stat().st_mode) & 0o077)


@pytest.mark.parametrize("has_folder", [False, True], ids=["no folder", "an empty folder"])
@pytest.mark.parametrize(
    "line",
    [
        "reset_password admin",
        "backup all.zip",
        "recalculate",
        "verify_list --all",
        "migrate --check",
        "clearsessions",
    ],
)
def test_other_commands_say_where_they_looked_and_make_nothing(tmp_path, line, has_folder):
    if has_folder:
        (tmp_path / "data").mkdir()
    done = Installation(tmp_path, sqlite=True).run(*line.split(), check=False)
    assert done.returncode == 1
    assert done.stderr.startswith(f"NoFederation: There is no federation in {tmp_path / 'data'}.")
    assert list(tmp_path.rglob("*")) == [tmp_path / "data"] * has_folder


def test_what_needs_no_federation_or_is_refused_at_once_makes_none(tmp_path):
    site = Installation(tmp_path, sqlite=True)
    assert "confirmed" in site.run("verify_list", RELEASED / "elo.proof.json").stdout
    site.run("add_pool", "--help")
    assert "damaged" in site.run("restore", RELEASED / "elo.proof.json", check=False).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "command", [MIGRATE, ADD_POOL, ("restore", RELEASED / "backup.zip")], ids=lambda each: each[0]
)
def test_command_that_sets_up_says_where_and_keeps_it_private(tmp_path, command):
    site, folder = Installation(tmp_path, sqlite=True), tmp_path / "data"
    folder.mkdir()
    folder.chmod(0o755)
    done = site.run(*command)
    assert str(folder) in done.stdout + done.stderr
    assert [each for each in (folder, *folder.iterdir()) if open_to_others(each)] == []
    assert site.run(*MIGRATE).stderr == ""


@pytest.mark.parametrize("is_shared", [False, True])
def test_folder_that_was_open_is_closed_unless_others_keep_things_in_it(tmp_path, is_shared):
    site, folder = Installation(tmp_path, sqlite=True).prepare(MIGRATE), tmp_path / "data"
    ours = list(folder.iterdir())
    if is_shared:
        (folder / "another-program").mkdir()
    for each in (folder, *ours):
        each.chmod(0o755)
    site.run("recalculate")
    assert open_to_others(folder) == is_shared
    assert [each for each in ours if open_to_others(each)] == []


def test_manuals_unit_keeps_the_folder_private():
    assert {"StateDirectoryMode=0700", "UMask=0077"} <= set(block_of_the_manual("ini").split())


AS_THE_SITES_USER = f"""
import os
from federation.installing import open_data_folder
from ratings.runs.store import pool_lock
os.setgid({NOBODY}); os.setuid({NOBODY})
"""
TAKE_THE_LOCK = "with pool_lock(Pool.objects.get()): print(Pool.objects.update(name='Mine'))"


@pytest.fixture
def others_site(tmp_path):
    """A folder of the site's user, in which root has set up, imported and rated."""
    if os.geteuid() != 0:
        pytest.skip("only root can act as two users")
    with tempfile.TemporaryDirectory() as folder:
        os.chown(folder, NOBODY, NOBODY)
        site = Installation(tmp_path, sqlite=True, RATINGDESK_DATA=folder)
        site.run(*ADD_POOL)
        results = site.write("r.csv", sheet("Open,2020-01-05,1,Ann,400,Bo,300"))
        site.run("import_results", results, "--pool", "elo", "--approve")
        site.run("recalculate")
        yield site, Path(folder)


@pytest.mark.server
def test_what_root_does_in_the_sites_folder_does_not_lock_the_site_out(others_site):
    site, folder = others_site
    with site.serving(backing_up=True):
        eventually(lambda: [each.stat().st_uid for each in folder.glob("*/*.zip")] == [NOBODY])
    assert {each.stat().st_uid for each in folder.iterdir()} == {NOBODY}
    assert site.run("shell", "-v0", "-c", AS_THE_SITES_USER + TAKE_THE_LOCK).stdout == "1\n"


def test_locks_that_root_left_under_the_first_release_are_cleared_at_the_start(others_site):
    site, folder = others_site
    for lock in folder.glob("locks/*"):
        lock.chmod(0o644)
    script = f"{AS_THE_SITES_USER}open_data_folder()\n{TAKE_THE_LOCK}"
    assert site.run("shell", "-v0", "-c", script).stdout == "1\n"


@pytest.mark.server
def test_on_postgresql_it_is_the_database_that_says_whether_there_is_one(tmp_path, postgres):
    site = Installation(tmp_path, DATABASE_URL=postgres.url)
    refused = site.run("reset_password", "admin", check=False).stderr
    assert "There is no federation in postgres://127.0.0.1/postgres." in refused
    assert not list(tmp_path.iterdir())
    assert "new, empty federation in postgres://127.0.0.1/postgres." in site.run(*MIGRATE).stderr
    site.run(*ADD_ACCOUNTS)
    site.environment["RATINGDESK_DATA"] = str(tmp_path / "another host")
    assert "New password" in site.run("reset_password", "admin").stdout


@pytest.mark.server
@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_database_that_is_not_utf8_is_refused(tmp_path, postgres, encoding):
    with psycopg.connect(postgres.url, autocommit=True) as server:
        server.execute(
            f"CREATE DATABASE {encoding} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0"
        )
    url = postgres.url.removesuffix("postgres") + encoding.lower()
    site = Installation(tmp_path, DATABASE_URL=url)
    for command in (ADD_POOL, ("restore", RELEASED / "backup.zip"), ("serve", "--port", 0)):
        refused = site.run(*command, check=False).stderr
        assert refused.startswith(f"CommandError: The database has the encoding {encoding},")
    assert not list(tmp_path.iterdir())


def test_shared_folder_that_backups_lead_to_is_left_as_it_is(tmp_path):
    site, shared = Installation(tmp_path, sqlite=True).prepare(MIGRATE), tmp_path / "shared"
    shared.mkdir()
    shared.chmod(0o755)
    (tmp_path / "data" / "backups").symlink_to(shared)
    site.run("recalculate")
    assert open_to_others(shared)


def test_backup_and_refusals_say_which_federation_they_mean(tmp_path):
    site, folder = Installation(tmp_path, sqlite=True), tmp_path / "data"
    folder.mkdir()
    shutil.copy(RELEASED / "ratingdesk.sqlite3", folder)
    assert f"{folder} is from an older" in site.run("recalculate", check=False).stderr
    assert f"The backup of {folder} is in" in site.run("backup", tmp_path / "all.zip").stdout
    site.run(*MIGRATE)
    assert f"“nobody” in {folder}." in site.run("reset_password", "nobody", check=False).stderr


def test_restore_ends_the_links_that_were_open(tmp_path):
    site = Installation(tmp_path, sqlite=True).prepare(MIGRATE, ADD_ACCOUNTS)
    make = "from federation.accounts.links import make_link; make_link(User.objects.first())"
    site.run("shell", "-v0", "-c", make)
    site.run("backup", tmp_path / "all.zip")
    site.environment["RATINGDESK_DATA"] = str(tmp_path / "restored")
    site.run("restore", tmp_path / "all.zip")
    read = "user = User.objects.first(); print(user.link_number, user.has_fresh_link)"
    assert site.run("shell", "-v0", "-c", read).stdout == "2 False\n"

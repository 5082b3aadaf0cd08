"""What a release stored opens whole in this version, with the same ratings."""

import csv
import io
import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from ratings.lists.proofs import pack_proof
from tests.installation import Installation
from tests.office import command
from tests.servers import Postgres

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/backup.zip"))


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(
    params=[
        "database",
        "backup on SQLite",
        pytest.param("backup on PostgreSQL", marks=pytest.mark.server),
    ]
)
def site(request, release, tmp_path):
    if request.param == "database":
        site = Installation(tmp_path, sqlite=True)
        (tmp_path / "data").mkdir()
        shutil.copy(release / "ratingdesk.sqlite3", tmp_path / "data")
        site.run("migrate")
        yield site
    elif request.param == "backup on SQLite":
        site = Installation(tmp_path, sqlite=True)
        site.run("restore", release / "backup.zip")
        yield site
    else:
        with Postgres() as server:
            site = Installation(tmp_path, DATABASE_URL=server.url)
            site.run("restore", release / "backup.zip")
            yield site


def in_columns_of(released, text):
    """The rows of an export, without the columns that came after the release."""
    columns = released.partition("\n")[0].split(",")
    return [[row[name] for name in columns] for row in csv.DictReader(io.StringIO(text))]


def test_federation_opens_whole_and_a_full_replay_gives_the_same_ratings(release, site):
    script = "from tests.released.tour import tour; tour()"
    seen = json.loads(site.run("shell", "--verbosity=0", "--command", script).stdout)

    for line, released in json.loads((release / "exports.json").read_text()).items():
        expected = in_columns_of(released, released)
        assert expected, line
        assert in_columns_of(released, seen["exports"][line]) == expected, line
        assert in_columns_of(released, seen["exports after a replay"][line]) == expected, line
    proofs = {path.name: path.read_bytes().decode() for path in release.glob("*.proof.json")}
    assert seen["proofs"] == proofs
    pools = len(proofs)
    assert seen["replay"].count("Ratings moved: 0.") == pools
    assert seen["verified"].count("confirmed") == pools + 1

    assert seen["after the admin's password"] == "/sign-in/code/"
    assert "Runa Ivybridge" in seen["draft"]
    assert "Harvest Open" in seen["upload"]
    assert seen["submission"].count("Checked by the director") == 2
    assert "Quillfeather" not in seen["acknowledged"]
    assert "Greta Mosvale (P1)" in seen["merges"]
    assert seen["merged player"] == "/players/6/"
    assert "Erased player" in seen["erased player"]
    assert "A merge and a score." in seen["revised list"]
    for erratum in [
        "Ľubor Dúbravec Rating 1841.16 1816.19 Rank 2 3",
        "Erased player Rating 1673.85 1674.19 Rank 4 5",
        "Greta Mosvale Leaves the list 1666.17 (#5) —",
        "Вера Ольховникова Rank 3 2",
    ]:
        assert erratum in seen["revised list"]


def test_upgrade_cuts_proofs_as_new_ones_are_cut_and_keeps_what_is_left_of_a_damaged_one(tmp_path):
    (tmp_path / "data").mkdir()
    file = shutil.copy(HERE / "0.1.0" / "ratingdesk.sqlite3", tmp_path / "data")
    with closing(sqlite3.connect(file)) as database, database:
        (first, _content), *others = database.execute("SELECT id, content FROM ratings_proof")
        database.execute("UPDATE ratings_proof SET content = ? WHERE id = ?", [b"noise", first])
    expected = {b"noise"}
    for _id, content in others:
        expected.update(map(zlib.decompress, pack_proof(zlib.decompress(content)).pieces.values()))

    site = Installation(tmp_path, sqlite=True)
    site.run("migrate")
    with closing(sqlite3.connect(file)) as database:
        stored = database.execute("SELECT content FROM ratings_proofpiece").fetchall()
        assert database.execute("PRAGMA freelist_count").fetchone() == (0,)
    assert sorted(zlib.decompress(content) for [content] in stored) == sorted(expected)
    checked = site.run("verify_list", "--all", check=False)
    assert checked.stdout.count("confirmed") == len(others)
    assert checked.stderr.count("missing or damaged") == 1


@pytest.mark.parametrize(
    "proof", sorted(HERE.glob("*/*.proof.json")), ids=lambda path: str(path.relative_to(HERE))
)
def test_proof_verifies_with_its_own_checksum(proof):
    checksum = json.loads(proof.read_text())["sha256"]
    said = command("verify_list", proof).out
    assert ("confirmed" in said, checksum in said) == (True, True)

"""What a release stored opens whole in this version, with the same ratings."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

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
    pools = len(list(release.glob("*.proof.json")))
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


@pytest.mark.parametrize(
    "proof", sorted(HERE.glob("*/*.proof.json")), ids=lambda path: str(path.relative_to(HERE))
)
def test_proof_verifies_with_its_own_checksum(proof):
    checksum = json.loads(proof.read_text())["sha256"]
    said = command("verify_list", proof).out
    assert ("confirmed" in said, checksum in said) == (True, True)

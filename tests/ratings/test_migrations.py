"""What the migrations make of the texts, merges and imports that 0.1.0 stored."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.installation import Installation
from tests.released.test_released import HERE

# The merge in that database is of Greta Mosvale (P1) into the player with the id 6.
GRETA = "(SELECT id FROM federation_player WHERE public_id = 'P1')"
AS_IN_SWEDISH = f"""
    UPDATE federation_player SET name = 'Anonymiserad spelare' WHERE erased;
    UPDATE ratings_setrating SET reason = 'Övertagen från en ratinglista.';
    UPDATE ratings_setrating SET reason = 'Enligt resultaten från St. Olof Open.' WHERE id = 1;
    INSERT INTO federation_outsideid (player_id, value) VALUES ({GRETA}, 'fide:7654321');
    UPDATE federation_alias SET id = id + 1000;  -- as saving a player's page did
"""
READ = """
import json
from django.utils import translation
from ratings.players.merge import undo_merge

def seen():
    players, rows = Player.objects.filter(erased=True), ListRow.objects.filter(player__erased=True)
    spellings = Alias.objects.filter(key="greta mosvale")
    with translation.override("sk"):
        return {
            "erased": sorted({each.name for each in [*players, *rows]}),
            "reasons": sorted({each.reason for each in SetRating.objects.all()}),
            "spelling": [each.player.public_id for each in spellings],
            "fide": OutsideId.objects.get(value="fide:7654321").player.public_id,
        }

before = seen()
undo_merge(Merge.objects.get(), by=None)
print(json.dumps([before, seen()]))
"""


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """What is seen after the upgrade, and after the merge is then undone."""
    folder = tmp_path_factory.mktemp("upgraded")
    site = Installation(folder, sqlite=True)
    (folder / "data").mkdir()
    file = shutil.copy(HERE / "0.1.0" / "ratingdesk.sqlite3", folder / "data")
    with closing(sqlite3.connect(file)) as database:
        database.executescript(AS_IN_SWEDISH)
    site.run("migrate")
    return json.loads(site.run("shell", "--verbosity=0", "--command", READ).stdout)


def test_stock_texts_of_any_language_are_read_in_the_readers(upgraded):
    assert upgraded[0]["erased"] == ["Anonymizovaný hráč"]
    assert upgraded[0]["reasons"] == [
        "Podľa výsledkov podujatia St. Olof Open.",
        "Prevzaté z rebríčka.",
    ]


def test_merge_has_the_outside_id_and_its_undo_takes_the_spelling_that_was_saved_anew(upgraded):
    assert [(each["fide"], each["spelling"]) for each in upgraded] == [("6", ["6"]), ("P1", [])]

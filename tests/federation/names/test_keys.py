"""However a name is written, it can be found."""

import pytest
from django.db.models import Value
from django.db.models.functions import Concat

from federation.models import Alias, Club, Player

NAME = "Åberg, Jan"


def renamed(row):
    row.name = NAME
    return row


RENAMINGS = {
    "save": lambda row: renamed(row).save(),
    "update_fields": lambda row: renamed(row).save(update_fields=["name"]),
    "update": lambda row: type(row).objects.update(name=NAME),
    "bulk_update": lambda row: type(row).objects.bulk_update([renamed(row)], ["name"]),
    "upsert": lambda row: type(row).objects.bulk_create(
        [renamed(row)], update_conflicts=True, update_fields=["name"], unique_fields=["id"]
    ),
}


@pytest.fixture
def player(db):
    return Player.objects.create(public_id="1", name="Bo Ek")


def found(name):
    return list(Player.objects.called(name)), Player.objects.search(name)


@pytest.mark.parametrize("how", RENAMINGS)
def test_renamed_player_is_found_by_the_new_name_alone(player, how):
    RENAMINGS[how](player)
    assert found("jan aberg") == ([player], [player])
    assert found("bo ek") == ([], [])


@pytest.mark.parametrize("how", RENAMINGS)
def test_spellings_and_clubs_keep_their_keys_too(player, how):
    RENAMINGS[how](player.aliases.create(name="Bosse"))
    RENAMINGS[how](Club.objects.create(name="Eastmere"))
    assert (Alias.objects.get().key, Club.objects.get().key) == ("jan aberg", "aberg jan")


def test_players_made_in_bulk_are_found(db):
    made = Player.objects.bulk_create(Player(public_id=id, name=NAME) for id in "12")
    assert found("jan aberg") == (made, made)


def test_name_that_the_database_would_compute_is_refused(player):
    with pytest.raises(TypeError, match="give the name as text"):
        Player.objects.update(name=Concat("name", Value("son")))


@pytest.mark.parametrize(("id", "typed"), [("аб1", "АБ1"), ("АБ1", "аб1"), ("Ab1", "aB1")])
def test_id_is_found_in_any_case(db, id, typed):
    player = Player.objects.create(public_id=id, name="Zed")
    assert Player.objects.search(typed) == [player]

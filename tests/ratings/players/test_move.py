import pytest
from django.urls import reverse

from federation.models import Player
from federation.refusals import Refused
from ratings.players.erase import erase_player
from ratings.players.merge import merge_players
from ratings.players.move import move_entry
from tests.office import command, confirm, ratings, send, text_of
from tests.ratings.players.samples import MERGE, TYPO, history, juniors_pool, undo
from tournaments.models import Batch, Entry


def test_moving_an_entry_splits_a_shared_record(officer, pool):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300\nCup,2020-02-05,1,Ann,300,Cy,400")
    command("recalculate")
    entry = Entry.objects.get(player__name="Ann", section__revision__name="Cup")
    address = reverse("move_entry", args=["P1"])
    assert "is in that section too" in text_of(
        officer.client.post(address, {"entry": entry.pk, "target": "Cy"})
    )
    assert "New player — 1537" in text_of(confirm(officer, address, {"entry": entry.pk}))
    rows = command("export_ratings", "--pool", "elo").rows
    assert [(row["id"], row["rating"]) for row in rows if row["player"] == "Ann"] == [
        ("P1", "1563"),
        ("P4", "1537"),
    ]


def test_moved_entry_follows_its_new_player_through_a_later_merge_and_undo(officer, pool):
    send(pool, f"{TYPO}\n    Gala,2020-03-05,1,Di,400,Bo,300\n    Fair,2020-04-05,1,Eve,400,Cy,300")
    confirm(officer, reverse("merge"), MERGE)
    entry = Entry.objects.get(section__revision__name="Cup", player__public_id="P1")
    confirm(officer, reverse("move_entry", args=["P1"]), {"entry": entry.pk, "target": "Di"})
    before = history(pool)
    confirm(officer, reverse("merge"), {"source": "Di", "target": "Eve"})
    undo(officer)
    assert history(pool) == before


@pytest.mark.parametrize(("source", "target", "gain"), [("2", "1", 20), ("1", "4", 10)])
def test_moved_entry_is_previewed_with_its_new_players_k(officer, source, target, gain):
    pool = juniors_pool()
    one, other = (Player.objects.get(public_id=each) for each in (source, target))
    send(pool, f"Open,2020-01-05,1,{one},400,Bo,300")
    data = {"entry": one.entries.get().pk, "target": target}
    page = text_of(confirm(officer, reverse("move_entry", args=[source]), data))
    assert f"Taken from {one.label} Given to {other.label}" in page
    assert f"{other} 2000 +{gain} {2000 + gain}" in page
    assert ratings(pool)[other.name] == 2000 + gain


def test_move_goes_by_what_its_players_are_when_its_turn_comes(pool):
    send(pool, f"{TYPO}\n    Gala,2020-03-05,1,Di,400,Eve,300")
    entries = Entry.objects.select_related("player").filter(player__public_id="P3").order_by("pk")
    first = entries.first()
    di, eve = (Player.objects.get(name=name) for name in ("Di", "Eve"))
    for name in ("Di", "Margit Hazlewick"):
        erase_player(Player.objects.get(name=name), [], {}, by=None)
    merge_players(*(Player.objects.get(name=name) for name in ("Eve", "Cy")), by=None)
    with pytest.raises(Refused, match="already merged"):
        move_entry(first, eve, by=None)
    move_entry(first, di, by=None)
    assert Player.objects.get(pk=di.pk).erased


def test_erased_players_entry_needs_a_name_for_the_new_player(officer, pool):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300\nCup,2020-02-05,1,Ann,300,Cy,400")
    erase_player(Player.objects.get(name="Ann"), [], {}, by=None)
    address = reverse("move_entry", args=["P1"])
    data = {"entry": Entry.objects.get(player__public_id="P1", section__revision__name="Cup").pk}
    assert "give the new player's name" in text_of(officer.client.post(address, data))
    assert "Given to New player: Di" in text_of(confirm(officer, address, data | {"name": "Di"}))
    assert ratings(pool) == {"Erased player": 1563, "Cy": 1563, "Bo": 1537, "Di": 1537}


def test_player_who_was_made_for_a_moved_entry_goes_with_its_import(officer, pool):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    entry = Entry.objects.get(player__name="Ann")
    confirm(officer, reverse("move_entry", args=["P1"]), {"entry": entry.pk})
    command("undo_import", Batch.objects.get().pk)
    assert not Player.objects.exists()


def test_new_player_gets_neither_anothers_name_nor_one_that_is_erased_meanwhile(officer, pool):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    address = reverse("move_entry", args=["P1"])
    data = {"entry": Entry.objects.get(player__name="Ann").pk}
    data["name"] = officer.client.get(address).context["form"]["name"].value() or ""
    assert "We already have Bo (P2)" in text_of(officer.client.post(address, data | {"name": "bo"}))
    data["previewed"] = officer.client.post(address, data).context["stamp"]
    erase_player(Player.objects.get(name="Ann"), [], {}, by=None)
    assert "give the new player's name" in text_of(officer.client.post(address, data))

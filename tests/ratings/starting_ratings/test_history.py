"""The starting rating that counts, as pages show it and as a player's record changes."""

import pytest
from django.urls import reverse

from federation.models import Player
from ratings.models import Merge
from ratings.players.erase import erase_player
from ratings.players.merge import undo_merge
from ratings.players.move import move_entry
from tests.office import (
    command,
    make_pool,
    ratings,
    send,
    text_of,
)
from tests.previewing import confirm_as_shown
from tests.ratings.starting_ratings.samples import (
    CUP,
    OPEN,
    PLAIN,
    STARTED,
    player_text,
)
from tests.starting_ratings import STARTS, standing_starts
from tournaments.models import Batch, Entry, ReplacedDraft, Tournament


@pytest.mark.parametrize("system", ["elo", "fide", "glicko2", "norwegian"])
def test_pages_and_api_show_the_one_that_counted(db, client, system):
    pool = make_pool(system)
    second = "Gala,2020-01-20,1,Ann,400,Di,300,2000,,Same month"
    send(pool, f"{PLAIN},1800,40,Northern list\n{second}\n{CUP}", header=STARTS)
    text = player_text(client, "Ann")
    assert "Starting rating: Northern list 40 games 1800" in text
    assert "Starting rating: 1800" in text  # In the chart
    assert ("Later list" in text, "Same month" in text) == (False, False)
    first, *_others, last = Tournament.objects.order_by("pk")
    workings = [client.get(reverse("working", args=[each.pk, 1, "P1"])) for each in (first, last)]
    assert ["40 games · Northern list" in text_of(each) for each in workings] == [True, False]
    *later, earliest = client.get(f"/api/v1/players/P1/history/{system}").json()["items"]
    assert earliest["starting_rating"] == {"rating": 1800, "games": 40, "source": "Northern list"}
    assert {each["starting_rating"] for each in later} == {None}


def test_it_yields_to_an_earlier_tournament_until_that_is_undone(pool, rated, client):
    send(pool, "Cup,2019-02-05,1,Ann,400,Cy,300")
    assert "Northern list" not in player_text(client, "Ann")
    command("undo_import", Batch.objects.first().pk)
    assert ("Northern list" in player_text(client, "Ann"), ratings(pool)) == (True, STARTED)


def test_of_two_merged_records_the_earlier_counts(pool, rated, officer, client):
    send(pool, CUP.replace("Ann", "Zelda"), header=STARTS)
    apart = ratings(pool)
    confirm_as_shown(officer, pool, reverse("merge"), {"source": "Ann", "target": "Zelda"})
    text = player_text(client, "Zelda")
    assert ("Northern list" in text, "Later list" in text) == (True, False)
    assert ratings(pool)["Zelda"] == 1810  # From 1805, 25 × (1 − 0.81) more
    undo_merge(Merge.objects.get(), by=None)
    assert ratings(pool) == apart


def test_it_moves_with_its_entry(pool, rated):
    move_entry(Entry.objects.get(player__name="Ann"), Player(name="Zelda"), by=None)
    assert ratings(pool) == {"Zelda": 1805, "Bo": 1545}


def test_erasing_takes_the_source_and_the_name_in_others_sources(pool, client):
    rows = f"{OPEN}\nOpen,2020-01-05,2,Bo,400,Ann,390,1600,,Told by Ann"
    send(pool, rows, header=STARTS, approve=False)
    send(pool, rows.replace("390", "380"), "--replace", header=STARTS)
    before = ratings(pool)["Bo"]
    erase_player(Player.objects.get(name="Ann"), [], {}, by=None)
    assert [each[1:] for each in standing_starts()] == [
        (1800, None, ""),
        (1600, None, "Told by […]"),
    ]
    kept = str(ReplacedDraft.objects.get().content)
    assert ("Northern" in kept, "Ann" in kept, "Told by" in kept) == (False, False, True)
    command("recalculate", "--full")
    assert ratings(pool)["Bo"] == before

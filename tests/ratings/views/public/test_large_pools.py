"""What only a very large pool does, with the limits lowered."""

import re
import threading

import pytest
from django.core.cache import cache

from federation.models import Player
from ratings.imports.undo import carry_out_undo, finish_undo, locking_all_pools
from ratings.imports.undo_plan import UndoPlan
from ratings.players.erase import erase_player
from ratings.players.merge import merge_players
from tests.office import command, send, send_players, text_of
from tests.sitemaps import sitemap_parts
from tournaments.models import Batch


@pytest.mark.django_db(transaction=True)
def test_nobody_waits_for_a_large_pools_statistics(pool, client, monkeypatch):
    monkeypatch.setattr("ratings.queries.surveys.MOST_EVENTS_TO_WAIT_FOR", 1)
    cache.clear()

    def statistics():
        page = text_of(client.get("/ratings/elo/statistics/"))
        for thread in threading.enumerate():
            if thread.name == "survey":
                thread.join()
        return page

    assert "are being counted" in statistics()
    assert "Highest scores Алёна Зимородова" in statistics()
    send(pool, "Gala,2021-01-05,1,Mary O'Dell,600,Jan Åberg,300")
    command("recalculate")
    assert re.search("records are as of .*Highest scores Алёна Зимородова", statistics())
    cache.delete(f"surveying-{pool.pk}")  # As time would.
    statistics()
    assert "Highest scores Mary O'Dell" in (page := statistics())
    assert "records are as of" not in page
    cache.clear()


def test_robots_leads_to_every_part_of_the_sitemap(pool, client, monkeypatch):
    monkeypatch.setattr("ratings.views.public.crawlers.MOST_ADDRESSES", 3)
    [index] = re.findall("Sitemap: (.*)", client.get("/robots.txt").text)
    parts = sitemap_parts(client, index)
    assert [[each.split("/")[3] for each in part] for part in parts] == [
        ["", "ratings", "clubs"],
        ["clubs"],
        ["tournaments", "tournaments"],
        ["players", "players", "players"],
        ["players"],
    ]
    assert {client.get(each).status_code for part in parts for each in part} == {200}
    assert sitemap_parts(client, "/sitemap.xml?p=2") == parts
    for missing in ("players-0", "players-3", "games-1"):
        assert client.get(f"/sitemap-{missing}.xml").status_code == 404


@pytest.fixture
def old_statistics(pool, client, monkeypatch):
    """Reads the statistics as they were counted once Mary and Molly had won a game each."""
    cache.clear()
    send_players("id,name\n901,Mary Maple\n902,Molly Maple")
    rows = "Gala,2021-01-05,1,Mary Maple,600,Jan Åberg,300\n"
    send(pool, rows + "Cup,2021-02-05,1,Molly Maple,590,Jan Åberg,300")
    command("recalculate")
    assert "Highest scores Mary Maple" in text_of(client.get("/ratings/elo/statistics/"))
    monkeypatch.setattr("ratings.queries.surveys.MOST_EVENTS_TO_WAIT_FOR", 1)
    cache.set(f"surveying-{pool.pk}", True)
    yield lambda: text_of(client.get("/ratings/elo/statistics/"))
    cache.clear()


def test_old_statistics_name_no_merged_or_erased_record(old_statistics):
    mary, molly = Player.objects.filter(name__endswith="Maple").order_by("name")
    merge_players(mary, molly, by=None)
    command("recalculate")
    assert "Highest scores Molly Maple" in old_statistics()
    assert "Mary Maple" not in old_statistics()
    erase_player(molly, [], {}, by=None)
    assert "Maple" not in old_statistics()


def test_old_statistics_leave_out_what_is_undone(old_statistics):
    with locking_all_pools():
        carry_out_undo(UndoPlan(Batch.objects.first()), by=None)
    assert "records are as of" in old_statistics()
    finish_undo()
    assert "Maple" not in old_statistics()


def test_old_statistics_have_the_ratings_of_now(old_statistics):
    send_players("id,name,rating,games,as_of\n901,Mary Maple,2900,100,2020-12-01", "--pool=elo")
    command("recalculate")
    page = old_statistics()
    assert "records are as of" in page
    assert re.search(r"Highest live ratings ever Mary Maple 29\d\d", page)

"""What only a very large pool does, with the limits lowered."""

import re
import threading

import pytest
from django.core.cache import cache

from tests.office import command, send, text_of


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


def test_robots_names_every_page_of_the_sitemap(pool, client, monkeypatch):
    monkeypatch.setattr("ratings.views.public.crawlers.MOST_ADDRESSES", 4)
    pages = re.findall("Sitemap: (.*)", client.get("/robots.txt").text)
    found = [re.findall("<loc>http://testserver/(\\w+)/", client.get(each).text) for each in pages]
    assert found == [
        ["ratings", "clubs", "clubs", "tournaments"],
        ["tournaments", "players", "players", "players"],
        ["players"],
    ]

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from federation.models import Player
from ratings.engine.systems import SYSTEMS
from tests.office import command, make_pool, send, text_of


@pytest.mark.parametrize(
    ("system", "asked", "after"),
    [
        ("screlo", {"player": "1850,00", "opponent1": "1740", "result1": "1-0"}, "1855.60"),
        ("elo", {"player": "1550", "opponent1": "1550", "result1": "1-0", "match": "on"}, "1558"),
        (
            "betapet",
            {"player": "1000", "games": 0, "opponent1": "1000", "own1": 400, "other1": 300},
            "1042",
        ),
        ("fide", {"player": "2000", "junior": "on", "opponent1": "2000", "result1": "1-0"}, "2020"),
        ("glicko2", {"player": "1500", "opponent1": "1500", "result1": "1-0"}, "1662.31"),
    ],
)
def test_calculator_gives_the_engines_working(db, client, system, asked, after):
    make_pool(system)
    page = client.get(f"/ratings/{system}/calculator/", asked)
    assert f'id="after">{after}<' in page.text
    assert 'class="table sum"' in page.text
    assert page.text.index('id="after"') < page.text.index('name="opponent1"')


def test_calculator_takes_picked_players_and_names_a_row_without_a_result(pool, client):
    asked = {"player": "Jan Åberg (1)", "opponent1": "Mary O'Dell", "result1": "1-0"}
    assert 'id="after">1586<' in client.get("/ratings/elo/calculator/", asked).text
    assert "choose a result" in text_of(
        client.get("/ratings/elo/calculator/", asked | {"opponent2": "1600"})
    )


@pytest.mark.parametrize("system", SYSTEMS)
def test_rules_page_is_made_from_the_pools_settings_and_has_an_example(db, client, system):
    make_pool(system, least_games=12, **({} if system == "fide" else {"start": 1234}))
    page = client.get(f"/ratings/{system}/rules/")
    assert ("starts at 1234" in text_of(page)) is (system != "fide")
    assert "It takes 12 rated games" in text_of(page)
    assert re.search(r"An example .* Before 1650", text_of(page))


def test_statistics_and_clubs(pool, client):
    page = text_of(client.get("/ratings/elo/statistics/"))
    assert "1575–1599 1 1550–1574 1 1525–1549 2" in page
    assert "2020 4 4 2" in page
    assert "Highest scores Алёна Зимородова Spring Open , 5 Jan 2020 520" in page
    assert "Most games Jan Åberg 3" in page
    club = re.search(r'href="(/clubs/\d+/)">Eastmere', client.get("/clubs/").text)[1]
    assert "Jan Åberg 1575 Алёна Зимородова 1550" in text_of(client.get(club))


def test_statistics_read_the_games_once_and_follow_new_results_and_names(pool, client):
    address = "/ratings/elo/statistics/"
    client.get(address)
    Player.objects.filter(public_id="3").update(name="Renamed")
    with CaptureQueriesContext(connection) as queries:
        assert "Highest scores Renamed" in text_of(client.get(address))
    [of_games] = [each["sql"] for each in queries if "tournaments_game" in each["sql"]]
    assert '"tournaments_game"."id" IN (' in of_games  # Only the highest scores, by their ids.
    send(pool, "Gala,2021-01-05,1,Mary O'Dell,600,Jan Åberg,300")
    assert "2021 1 2 1 2020 4 4 2" in text_of(client.get(address))
    command("recalculate")
    assert re.search("Biggest gains Mary O'Dell Gala", text_of(client.get(address)))

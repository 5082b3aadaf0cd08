import pytest

from federation.models import Player
from tests.office import command, make_pool, rate, send_players, text_of
from tests.previewing import table_rows

pytestmark = pytest.mark.django_db

PAGE = "/ratings/elo/statistics/most-improved/?since=2020-01-01&until=2020-12-31&least_games=1"


def set_ratings(rows, day, slug="elo"):
    send_players(f"name,rating,games,club\n{rows}", "--pool", slug, "--as-of", day)
    command("recalculate")


def gains(client, more=""):
    return table_rows(client.get(PAGE + more), "data-gains")


@pytest.fixture
def season():
    """With K = 20, a win between equals gives 10."""
    pool = make_pool("elo", tournaments="games", k=20)
    people = (
        "Ann,1550,20,North\nBo,1550,20,\nCy,1550,20,South\nDi,1550,20,\nEd,1560,20,\nFlo,1550,19,"
    )
    set_ratings(people, "2019-12-31")
    rate(pool, "A,2020-01-01,1,Ann,400,Bo,300\nA,2020-01-01,1,Cy,400,Di,300")
    rate(pool, "B,2020-12-31,1,Ann,400,Ed,300\nB,2020-12-31,1,Flo,400,Newcomer,300")
    rate(pool, "C,2021-01-01,1,Bo,400,Ann,300")
    return pool


def test_settled_players_are_ranked_by_what_the_periods_games_gave(season, client):
    assert gains(client) == [
        ["1", "Ann", "North", "1550", "1570", "+20", "2"],
        ["2", "Cy", "South", "1550", "1560", "+10", "1"],
    ]
    assert "need 20 games before it" in text_of(client.get(PAGE))
    assert PAGE.partition("?")[0] in client.get("/ratings/elo/statistics/").text


def test_filters_and_the_fewest_games(season, client):
    assert [row[:2] for row in gains(client, "&club=South")] == [["1", "Cy"]]
    assert [row[1] for row in gains(client, "&least_games=2")] == ["Ann"]
    assert [row[:2] for row in gains(client, "&until=2020-12-30")] == [["1", "Ann"], ["1", "Cy"]]
    assert "Nobody qualifies" in text_of(client.get(f"{PAGE}&least_games=3"))


def test_set_rating_is_no_gain(season, client):
    set_ratings("Cy,1900,,\nDi,1900,,", "2020-06-01")
    assert gains(client)[1:] == [["2", "Cy", "Rating set", "South", "1550", "1900", "+10", "1"]]


def test_those_who_are_not_listed_on_the_last_day_are_left_out(season, client):
    season.members_only = True
    season.save()
    Player.objects.get(name="Cy").memberships.create(last_day="2020-12-31")
    Player.objects.get(name="Ann").memberships.create(first_day="2021-01-01")
    assert [row[1] for row in gains(client)] == ["Cy"]


def test_download_and_api_have_the_same(season, client):
    lines = client.get(f"{PAGE}&download=csv").content.decode("utf-8-sig").splitlines()
    assert lines[1:] == ["P1,1,Ann,North,1550,1570,20,2,", "P3,2,Cy,South,1550,1560,10,1,"]
    answer = client.get(f"/api/v1/pools/elo/most-improved?{PAGE.partition('?')[2]}").json()
    assert answer["count"] == 2
    figures = {"before": 1550, "after": 1570, "gain": 20, "games": 2, "was_set": False}
    assert answer["items"][0] == {"place": 1, "player": {"id": "P1", "name": "Ann"}, **figures}


def test_period_that_ends_before_it_begins_is_refused(season, client):
    assert "must not be after the last" in text_of(client.get(f"{PAGE}&since=2021-01-01"))
    answer = client.get("/api/v1/pools/elo/most-improved?since=2021-01-01&until=2020-01-01")
    assert (answer.status_code, answer.json()["detail"][0]["loc"]) == (422, ["query", "since"])


@pytest.mark.parametrize("days", ["since=0001-01-01", "until=0001-01-01", "until=9999-12-31"])
def test_the_ends_of_the_calendar(season, client, days):
    assert client.get(f"/api/v1/pools/elo/most-improved?{days}").json()["count"] == 0


def test_monthly_pool_has_whole_months(client):
    pool = make_pool("fide")
    set_ratings("Ann,2000,30,\nBo,2000,30,", "2019-12-31", "fide")
    rate(pool, "A,2020-01-05,1,Ann,400,Bo,300")
    days = "since=2020-01-10&until=2020-01-11&least_games=1"
    page = client.get(f"/ratings/fide/statistics/most-improved/?{days}")
    assert table_rows(page, "data-gains") == [["1", "Ann", "2000", "2010", "+10", "1"]]
    assert "whole months" in text_of(page)

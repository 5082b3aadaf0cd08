import datetime as dt
import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from federation.database import is_sqlite
from federation.models import Player, Pool
from ratings.lists.publishing import ask_for_preview, publish_list
from ratings.models import OfficialList
from ratings.players.merge import merge_players
from ratings.pools.rules import change_rules
from ratings.queued_runs import do_queued
from tests.office import (
    HEADER,
    command,
    decide,
    draft,
    make_pool,
    rate,
    send_players,
    text_of,
)
from tournaments.approval.decisions import withdraw_tournament
from tournaments.models import Revision, Tournament

JANUARY = "Open,2020-01-05,1,Ann,400,Bo,300\nCup,2020-01-25,1,Ann,410,Cy,300"
PLAYERS = """
    id,name,rating,club,birth_year,aliases
    1,Ann,2000,Eastmere,1987,Nan Quillet
    2,Bo,2000,,,
    3,Cy,2000,,,
"""


def ask(address, **headers):
    return Client().get(f"/api/v1/{address}", headers=headers)


def get(address):
    response = ask(address)
    assert response.status_code == 200, response.content
    return response.json()


def items(address, *fields):
    return [tuple(item[field] for field in fields) for item in get(address)["items"]]


def listed(address):
    return [(rank, who["name"], r) for rank, who, r in items(address, "rank", "player", "rating")]


def id_of(name):
    return Revision.objects.filter(name=name).latest("pk").tournament_id


@pytest.fixture
def fide(db):
    """Between equals, with K = 20, a win is worth 10. Ann wins twice in one month."""
    pool = make_pool("fide")
    send_players(PLAYERS, "--pool", "fide", "--as-of", "2019-12-31", "--games", "99")
    rate(pool, JANUARY)
    command("publish_list", "--pool", "fide", "--date", "2020-01-31")
    return pool


def test_pool_has_each_version_of_its_rules_and_its_listing_rule(pool, admin):
    settings = pool.rules.get().settings
    change_rules(pool, dt.date(2021, 1, 1), settings, by=admin)
    Pool.objects.update(least_games=5, idle_months=24)
    shown = get("pools/elo")
    assert [each["since"] for each in shown["rules"]] == [None, "2021-01-01"]
    assert shown["rules"][0]["settings"]["tournaments"] == "games"
    assert shown["listing"] == {
        "least_games": 5,
        "idle_months": 24,
        "recent_games": None,
        "recent_months": None,
        "members_only": False,
        "provisional_games": None,
    }
    assert get("pools")["items"] == [shown]


def test_live_list_can_be_asked_for_as_of_a_day(fide):
    now = [(1, "Ann", 2020), (2, "Bo", 1990), (2, "Cy", 1990)]
    assert listed("pools/fide/ratings") == listed("pools/fide/ratings?as_of=9999-12-31") == now
    then = [(1, "Ann", 2010), (2, "Cy", 2000), (3, "Bo", 1990)]
    assert listed("pools/fide/ratings?as_of=2020-01-10") == then
    assert listed("pools/fide/ratings?as_of=0001-01-01") == []


def test_each_published_revision_stays_and_a_preview_is_not_shown(fide, admin, client):
    rate(fide, "Late,2020-01-28,1,Bo,400,Cy,300")
    preview = ask_for_preview(fide, dt.date(2020, 1, 31), by=admin)
    do_queued(preview.run.pk)
    assert items("pools/fide/lists", "revision", "in_force") == [(1, True)]
    assert ask("pools/fide/lists/2020-01-31/2/rows").status_code == 404
    assert get("players/2")["ratings"][0]["official"]["rating"] == 1990

    publish_list(OfficialList.objects.get(pk=preview.pk), reason="A late result", by=admin)
    archive = items("pools/fide/lists", "revision", "in_force", "reason")
    assert archive == [(2, True, "A late result"), (1, False, "")]
    assert listed("pools/fide/lists/2020-01-31/1/rows")[1] == (2, "Bo", 1990)
    assert listed("pools/fide/lists/2020-01-31/2/rows")[1] == (2, "Bo", 2000)
    first = get("pools/fide/lists/2020-01-31/1")
    assert first["checksum"] in text_of(client.get("/ratings/fide/lists/2020-01-31/1/"))
    assert first["proof_url"] == "http://testserver/ratings/fide/lists/2020-01-31/1/proof.json"


def test_each_rating_says_whether_it_is_live_or_from_which_list(fide):
    rate(fide, "Gala,2020-02-05,1,Bo,400,Cy,300")
    [ratings] = get("players/2")["ratings"]
    live, official = ratings["live"], ratings["official"]
    assert (live["source"], live["official_list"], live["rating"]) == ("live", None, 2000)
    assert (live["rank"], live["games"]) == (2, 101)
    assert (official["source"], official["rating"]) == ("official", 1990)
    assert official["official_list"]["url"].endswith("/api/v1/pools/fide/lists/2020-01-31/1")


def test_fide_newcomer_is_unrated(fide):
    rate(fide, "Gala,2020-02-05,1,Di,400,Cy,300")
    id = Player.objects.get(name="Di").public_id
    live = get(f"players/{id}")["ratings"][0]["live"]
    assert (live["rating"], live["rank"]) == (None, None)
    assert items(f"players/{id}/history/fide", "before", "after", "change") == [(None, None, None)]


def test_glicko_rating_has_a_deviation(db):
    rate(make_pool("glicko2"), "Open,2020-01-05,1,Ann,400,Bo,300")
    command("publish_list", "--pool", "glicko2", "--date", "2020-01-31")
    [ratings] = get("players/P1")["ratings"]
    found = [
        ratings["live"],
        ratings["official"],
        get("pools/glicko2/ratings")["items"][0],
        get("players/P1/history/glicko2")["items"][0],
    ]
    # Glickman's formulas, for one game between two newcomers at 1500 ± 350.
    assert [round(each["deviation"]) for each in found] == [290] * 4
    assert get("pools/glicko2/ratings?as_of=0001-01-01")["count"] == 0


def test_only_public_players_are_shown_even_to_staff(fide, officer):
    send_players("id,name\n9,Hidden")
    assert items("players", "name", "club") == [("Ann", "Eastmere"), ("Bo", None), ("Cy", None)]
    for address in ("players/9", "players/9/history/fide", "players/9/games/fide"):
        assert officer.client.get(f"/api/v1/{address}").status_code == 404


def test_no_answer_has_a_birth_year_an_alias_or_an_outside_id(fide):
    ann = Player.objects.get(birth_year=1987, aliases__name="Nan Quillet")
    ann.outside_ids.create(value="fide:7654321")
    cup = f"tournaments/{id_of('Cup')}"
    for address in [
        *("players", "players/1", "players/1/games/fide", "pools/fide/ratings"),
        *("pools/fide/lists/2020-01-31/1/rows", cup, f"{cup}/games"),
    ]:
        text = ask(address).content.decode()
        assert "Ann" in text
        assert not re.search("1987|Quillet|7654321", text)


def test_merged_id_redirects_to_the_survivor(fide):
    send_players("id,name\n7,Anne\n8,Hidden\n9,Hiden")
    for pair in (("7", "1"), ("9", "8")):
        merge_players(*(Player.objects.get(public_id=id) for id in pair), by=None)
    response = ask("players/7/games/fide?page_size=1")
    assert (response.status_code, response.url) == (302, "/api/v1/players/1/games/fide?page_size=1")
    assert ask("players/9").status_code == 404


def test_history_and_games_have_the_latest_first(fide):
    history = items("players/1/history/fide", "before", "after", "change", "games")
    assert history == [(2000, 2020, 20, 101), (None, 2000, None, 99)]
    games = get("players/1/games/fide")["items"]
    assert [game["section"]["tournament_name"] for game in games] == ["Cup", "Open"]
    seats = [(each["player"]["id"], each["score"], each["points"]) for each in games[0]["seats"]]
    assert seats == [("1", 410, 1), ("3", 300, 0)]


def test_tournament_has_standings_with_the_change_of_the_whole_month(fide):
    [section] = get(f"tournaments/{id_of('Open')}")["sections"]
    assert [
        (row["rank"], row["player"]["name"], row["points"], row["rating"]["change"])
        for row in section["standings"]
    ] == [(1, "Ann", 1, 20), (2, "Bo", 0, -10)]


def test_league_has_a_table_over_its_stages_and_each_stage_its_own_changes(fide):
    rows = """
        League,2020-03-05,1,Bo,400,Cy,300,First,2020-02-05,
        League,2020-03-05,1,Ann,,,,First,2020-02-05,bye
        League,2020-03-05,1,Bo,400,Cy,300,Second,2020-03-05,
    """
    rate(fide, rows, header=f"{HEADER},section,section_date,status")
    shown = get(f"tournaments/{id_of('League')}")
    league = [(row["player"]["name"], row["points"]) for row in shown["league"]]
    assert league == [("Bo", 2), ("Ann", 1), ("Cy", 0)]
    assert [each["standings"][0]["rating"]["before"] for each in shown["sections"]] == [1990, 2000]
    assert sorted(items(f"tournaments/{shown['id']}/games", "status"))[0] == ("bye",)


def test_only_what_is_approved_and_stands_has_results(fide, director, officer):
    decide(director, draft(director, fide, "Gala,2020-02-05,1,Ann,400,Bo,300"), "submit")
    draft(director, fide, "Secret,2020-03-05,1,Cy,400,Bo,300")
    withdraw_tournament(Tournament.objects.get(pk=id_of("Cup")), reason="Never held", by=officer)
    assert items("tournaments", "name", "state") == [("Gala", "received"), ("Open", "rated")]
    for name, state, reason in [("Gala", "received", None), ("Cup", "withdrawn", "Never held")]:
        shown = get(f"tournaments/{id_of(name)}")
        assert (shown["state"], shown["withdrawal_reason"]) == (state, reason)
        assert shown["sections"] == get(f"tournaments/{id_of(name)}/games")["items"] == []
    for rest in ("", "/games"):
        assert ask(f"tournaments/{id_of('Secret')}{rest}").status_code == 404


def test_pending_correction_is_not_shown(fide, officer):
    id = id_of("Open")
    addresses = "tournaments", f"tournaments/{id}", f"tournaments/{id}/games"
    before = [get(address) for address in addresses]
    officer.client.post(reverse("correct", args=[id]))
    assert Revision.objects.open().update(name="Renamed", state=Revision.State.SUBMITTED) == 1
    assert [get(address) for address in addresses] == before


def test_matches_are_listed_only_when_asked_for(fide, pool):
    rate(pool, ",2020-02-05,1,Ann,400,Bo,300,match", header=f"{HEADER},kind")
    assert items("tournaments", "name") == [("Cup",), ("Open",)]
    assert items("tournaments?kind=match", "name") == [("Ann – Bo",)]
    assert items("tournaments?kind=match&pool=fide", "name") == []


def test_pages_link_to_each_other(fide, client):
    first = get("players?page_size=2")
    second = client.get(first["next"]).json()
    assert (first["count"], first["previous"], second["next"]) == (3, None, None)
    assert [each["name"] for each in second["items"]] == ["Cy"]
    assert client.get(second["previous"]).json() == first


def test_bad_input_is_refused_in_json(fide):
    huge = "9" * 30
    missing = [
        *("", "nothing", "pools/none", "players/%00", "players/1/games/none"),
        *("tournaments?pool=none", "players?page=2", f"players?page={huge}"),
        *(f"tournaments/{huge}", f"tournaments/-{huge}/games"),
        f"pools/fide/lists/2020-01-31/{huge}",
    ]
    invalid = [
        *("players?page=0", "players?page=x", "players?page_size=0", "players?page_size=501"),
        *("tournaments/x", f"tournaments/{'9' * 5000}", "tournaments?kind=draft"),
        *(f"pools/fide/ratings?as_of={day}" for day in ("2021-02-29", "0000-01-01", "0", huge)),
        "pools/fide/lists/2020-13-01/1/rows",
    ]
    expected = dict.fromkeys(missing, 404) | dict.fromkeys(invalid, 422)
    answers = {address: ask(address) for address in expected}
    assert {address: each.status_code for address, each in answers.items()} == expected
    assert all(each.json()["detail"] for each in answers.values())


@pytest.mark.parametrize("method", ["post", "put", "patch", "delete"])
def test_only_get_is_allowed(db, method):
    response = getattr(Client(enforce_csrf_checks=True), method)("/api/v1/players")
    assert (response.status_code, response["Allow"]) == (405, "GET")


@pytest.mark.django_db(transaction=True)
def test_etag_holds_until_the_answer_changes(fide):
    held = {"If-None-Match": ask("pools/fide/ratings")["ETag"]}
    assert ask("pools/fide/ratings", **held).status_code == 304
    rate(fide, "Gala,2020-02-05,1,Bo,400,Cy,300")
    assert ask("pools/fide/ratings", **held).status_code == 200


def test_other_sites_may_read_the_api_alone_and_without_credentials(db, client):
    origin = {"Origin": "https://club.example.invalid"}
    response = ask("pools", **origin)
    assert response["Access-Control-Allow-Origin"] == "*"
    assert response["Access-Control-Expose-Headers"] == "ETag"
    assert "Access-Control-Allow-Credentials" not in response
    asking = origin | {"Access-Control-Request-Method": "GET"}
    preflight = client.options("/api/v1/pools", headers=asking)
    assert "if-none-match" in preflight["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Origin" not in client.get("/tournaments/", headers=origin)


def test_request_reads_in_one_snapshot(fide):
    with CaptureQueriesContext(connection) as queries:
        get("pools/fide/ratings")
    # The first query is the middleware's. Within a test's transaction, a snapshot is a savepoint.
    _language, first, *reads, last = (query["sql"].split()[0] for query in queries)
    within = {"SELECT"} if is_sqlite() else {"SELECT", "SET"}  # SET makes it read-only.
    assert (first, set(reads), last) == ("SAVEPOINT", within, "RELEASE")


@pytest.mark.parametrize("system", ["elo", "glicko2"])
def test_query_counts_do_not_grow(db, system):
    pool = make_pool(system, "main")

    def counts(month, size):
        day = f"2020-{month:02}"
        for n in range(size):
            send_players(f"name,club\nRival {month}{n},Club {month}{n}")
            match = f",{day}-1{n},1,Ann,400,Rival {month}{n},300,match"
            rate(pool, match, header=f"{HEADER},kind")
        rows = (
            f"Open {month},{day}-20,1,A{month}{n},400,B{month}{n},300,S{n}" for n in range(size)
        )
        rate(pool, "\n".join(rows), header=f"{HEADER},section")
        command("publish_list", "--pool", "main", "--date", f"{day}-28")
        make_pool("elo", f"other-{month}")
        ann = f"players/{Player.objects.get(name='Ann').public_id}"
        event = f"tournaments/{id_of(f'Open {month}')}"
        counted = []
        for address in [
            *("pools", "pools/main/ratings", f"pools/main/ratings?as_of={day}-28"),
            *("pools/main/lists", f"pools/main/lists/{day}-28/1/rows"),
            *("players", ann, f"{ann}/history/main", f"{ann}/games/main"),
            *("tournaments", "tournaments?kind=match", event, f"{event}/games"),
        ]:
            with CaptureQueriesContext(connection) as queries:
                get(address)
            counted.append(len(queries))
        return counted

    counts(1, 1)  # A first month has no earlier ratings to ask for.
    assert counts(2, 1) == counts(3, 4)


def test_reference_page_has_every_address_and_no_dead_or_outside_link(db):
    page, paths = ask("docs").content.decode(), get("openapi.json")["paths"]
    assert "/api/v1/players/{id}" in paths
    assert re.findall(r"(?:GET|POST|DELETE) (/api/[^<]+)", page) == list(paths)
    assert set(re.findall(r'href="#(\w*)"', page)) <= set(re.findall(r' id="(\w+)"', page))
    assert not re.search(r'(src|href)="(\w+:)?//', page)

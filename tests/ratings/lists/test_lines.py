"""The live list, the list as of a day and an official list sort and filter alike."""

import csv
import io
from itertools import product

import pytest
from django.utils import timezone

from federation.models import Player
from ratings.players.erase import erase_player
from tests.office import command, make_pool, send, send_players

COLUMNS = ["place", "name", "age_groups", "club", "country", "rating", "games", "played"]


@pytest.fixture
def lists(db):
    pool, today = make_pool("elo", tournaments="games", age_groups="U18 0-17"), timezone.localdate()
    send_players(
        f"""
        name,club,country,birth_year
        Ann,Saltholm,SWE,{today.year - 10}
        Bo,,SWE,
        Cy,Eastmere,,{today.year - 12}
        Di,Saltholm,FIN,1950
        """
    )
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300\nOpen,2020-01-05,1,Di,400,Cy,300")
    send(pool, "Cup,2020-02-05,1,Ed,400,Bo,300")
    command("publish_list", "--pool", "elo", "--date", today)
    return ["/ratings/elo/?", "/ratings/elo/?as_of=2021-01-01&", f"/ratings/elo/lists/{today}/?"]


def shown(client, address):
    rows = csv.DictReader(io.StringIO(client.get(f"{address}&download=csv").text))
    return [(row["#"], row.get("Overall"), row["Player"]) for row in rows]


@pytest.mark.parametrize(
    ("query", "names"),
    [
        # Ann and Di have 1563, Ed 1562, Cy 1537 and Bo 1525.
        ("", "Ann Di Ed Cy Bo"),
        ("sort=rating", "Bo Cy Ed Ann Di"),
        ("sort=-name", "Ed Di Cy Bo Ann"),
        ("sort=club", "Cy Ann Di Ed Bo"),
        ("sort=-club", "Ann Di Cy Ed Bo"),
        ("sort=-games", "Bo Ann Di Ed Cy"),
        ("sort=age_groups", "Ann Cy Di Ed Bo"),
        ("group=U18&sort=-name", "Cy Ann"),
        ("club=Saltholm&country=FIN", "Di"),
        ("club=Nowhere", ""),
    ],
)
def test_order_and_filter(lists, client, query, names):
    for address in lists:
        assert [row[2] for row in shown(client, address + query)] == names.split()


def test_ranks_are_the_same_in_any_order(lists, client):
    for address, column in product(lists, COLUMNS):
        assert sorted(shown(client, f"{address}country=SWE&sort=-{column}")) == [
            ("1", "1", "Ann"),
            ("2", "5", "Bo"),
        ]


@pytest.mark.parametrize(
    ("language", "names"),
    [
        ("en", ["Ann", "Cy", "Di", "Ed", "Erased player"]),
        ("ru", ["Удалённый игрок", "Ann", "Cy", "Di", "Ed"]),
    ],
)
def test_erased_player_is_sorted_by_the_name_that_the_reader_sees(lists, client, language, names):
    erase_player(Player.objects.get(name="Bo"), [], {}, by=None)
    for address in lists:
        page = client.get(f"{address}sort=name", headers={"Accept-Language": language})
        assert [line.name for line in page.context["table"].lines_on_page] == names


def test_names_are_text_and_lead_to_their_players(db, client):
    pool = make_pool("elo", tournaments="games")
    send_players("id,name,club\nÅ.0-1,<i>Ann</i>,<i>Club</i>\n10,Bo,")
    send(pool, "Open,2020-01-05,1,<i>Ann</i>,400,Bo,300")
    command("recalculate")
    page = client.get("/ratings/elo/").text
    assert '<a href="/players/%C3%85.0-1/?pool=elo">&lt;i&gt;Ann&lt;/i&gt;</a>' in page
    assert '<a href="/players/10/?pool=elo">Bo</a>' in page
    assert "<i>" not in page

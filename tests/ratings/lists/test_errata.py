import datetime as dt
from unittest.mock import patch

import pytest

from federation.models import Player
from ratings.players.erase import erase_player
from ratings.players.merge import merge_players, undo_merge
from ratings.pools.rules import change_rules
from tests.office import command, make_pool, send, send_players, text_of, with_file
from tournaments.approval.decisions import withdraw_tournament

OPEN = "Open,2020-01-05,1,Ann,400,Bo,300"
LIST = "/ratings/elo/lists/2020-01-31/"


def publish(day="2020-01-31"):
    command("publish_list", "--pool", "elo", "--date", day, "--reason", "Mended")


def publish_earlier(rows):
    options = "--pool", "elo", "--date", "2020-01-31", "--reason", "Mended"
    with_file("import_list", f"id,name,rating\n{rows}", *options)


def errata(client, address=LIST):
    page = client.get(address)
    page.content = page.text.partition("<summary>Errata")[2].partition("</details>")[0]
    return text_of(page).partition(") ")[2].removeprefix("Player Was Now ")


@pytest.mark.parametrize(
    ("details", "expected"),
    [
        ("Saltholm,SWE,1970", "Ann Club Eastmere Saltholm"),
        ("Eastmere,NOR,1970", "Ann Country SWE NOR"),
        ("Eastmere,SWE,2005", "Ann Age group — U18"),
        ("Eastmere,SWE,1971", "Nothing differs."),
    ],
)
def test_every_detail_that_a_list_shows_is_compared(db, client, details, expected):
    pool = make_pool("elo", age_groups="U18 0-17")
    heading = "id,name,club,country,birth_year\n1,Ann,"
    send_players(heading + "Eastmere,SWE,1970")
    send(pool, OPEN)
    publish()
    send_players(heading + details)
    publish()
    assert errata(client) == expected


def test_redated_game_is_an_erratum(pool, client):
    send(pool, OPEN)
    publish()
    withdraw_tournament(pool.tournaments.get(), reason="Misdated", by=None)
    send(pool, "Cup,2020-01-06,1,Ann,410,Bo,300")
    publish()
    assert errata(client).startswith("Ann Last played 5 Jan 2020 6 Jan 2020 Bo")


def test_who_enters_leaves_or_only_changes_places_is_named(pool, client):
    publish_earlier("1,Ann,1800\n2,Bo,1700\n3,Cy,1600\n4,Di,1500")
    publish_earlier("1,Ann,1800\n2,Bo,1700\n3,Cy,1750\n5,Eve,1400")
    assert errata(client) == (
        "Cy Rating 1600 1750 Rank 3 2 Eve Enters the list — 1400 (#4)"
        " Di Leaves the list 1500 (#4) — Bo Rank 2 3"
    )


def test_long_errata_lead_on_to_the_rest(pool, client):
    others = "\n".join(f"{n},Player {n},{2000 - n}" for n in range(2, 206))
    publish_earlier(f"1,Ann,1000\n{others}")
    publish_earlier(f"1,Ann,2100\n{others}")
    assert errata(client).endswith("Player 200 Rank 199 200 And 5 more. Show everyone")
    assert 'href="?errata=1"' in client.get(LIST).text
    assert errata(client, f"{LIST}?errata=1").endswith("Player 205 Rank 204 205")


def test_movement_from_a_revised_previous_list_is_an_erratum(pool, client):
    publish_earlier("1,Ann,1800")
    send(pool, OPEN)
    publish("2020-02-29")
    publish_earlier("1,Ann,1810")
    publish("2020-02-29")
    shown = errata(client, "/ratings/elo/lists/2020-02-29/")
    assert shown == "Ann On the previous list 1800 (#1) 1810 (#1)"


@pytest.mark.parametrize(
    ("was", "now", "shown"),
    [
        ("1600", "1610", "1600 1610"),
        ("1600.2", "1600.4", "1600.20 1600.40"),
        ("1600.1234", "1610.1234", "1600.12 1610.12"),
        ("1600.1211", "1600.1234", "1600.121 1600.123"),
    ],
)
def test_later_rules_do_not_round_errata_anew(admin, client, was, now, shown):
    pool = make_pool("screlo", "elo")
    publish_earlier(f"1,Ann,{was}")
    publish_earlier(f"1,Ann,{now}")
    assert errata(client) == f"Ann Rating {shown}"
    change_rules(pool, dt.date.min, {"decimals": 0}, by=admin)
    assert errata(client) == f"Ann Rating {shown}"


def test_errata_keep_nothing_of_an_erased_person(pool, client):
    send_players("id,name,club,country\n1,Annika Quill,Eastmere,SWE")
    send(pool, "Open,2020-01-05,1,Annika Quill,400,Bo,300")
    publish()
    send_players("id,name,club,country\n1,Annika Thorne,Saltholm,NOR")
    publish()
    assert "Annika Quill Annika Thorne Club Eastmere Saltholm" in errata(client)
    erase_player(Player.objects.get(public_id="1"), [], {}, by=None)
    assert errata(client) == "Nothing differs."


def test_each_revision_and_the_live_list_of_its_day_have_a_file_name_of_their_own(pool, client):
    send(pool, OPEN)
    publish()
    publish()
    for address, name in [
        (f"{LIST}1/?", "elo-2020-01-31-revision-1.csv"),
        (f"{LIST}?", "elo-2020-01-31-revision-2.csv"),
        ("/ratings/elo/?as_of=2020-01-31&", "elo-2020-01-31.csv"),
    ]:
        assert f'"{name}"' in client.get(f"{address}download=csv")["Content-Disposition"]


def test_duplicate_leaves_as_merged_and_stays_so_when_that_is_undone(pool, client):
    send(pool, f"{OPEN}\nCup,2020-01-06,1,Nan,410,Cy,300")
    publish()
    merge = merge_players(*(Player.objects.get(name=name) for name in ("Nan", "Ann")), by=None)
    publish()
    shown = errata(client)
    assert "Nan Merged into another record 1563 (#1) —" in shown
    undo_merge(merge, by=None)
    assert errata(client) == shown
    publish()
    assert ("Nan Enters the list" in errata(client), "Merged" in errata(client)) == (True, False)


def test_download_does_not_work_out_the_errata(pool, client):
    send(pool, OPEN)
    publish()
    publish()
    with patch("ratings.lists.errata._row_pairs", return_value=[]) as compared:
        assert "Ann" in client.get(LIST, {"download": "csv"}).text
        assert compared.call_count == 0
        client.get(LIST)
        assert compared.call_count == 1


def test_player_who_has_only_got_a_number_is_no_erratum(pool, client):
    send(pool, OPEN)
    publish()
    send_players("id,name\n500,Ann")
    publish()
    assert "Nothing differs" in text_of(client.get(LIST))

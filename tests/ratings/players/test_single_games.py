"""The office's tools in a pool of usernames and single games."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from federation.models import Player
from ratings.models import Merge, Restatement
from ratings.players.forms import MoveForm
from ratings.views.staff.tournaments import PER_PAGE
from tests.office import command, confirm, make_pool, player_named, ratings, send, text_of
from tests.previewing import confirm_as_shown
from tournaments.models import Batch, Entry, Tournament

GAMES = "game_id,date,player1,score1,player2,score2"


def play(pool, rows):
    send(pool, rows, "--separate-games", header=GAMES)


@pytest.fixture
def pool(db):
    pool = make_pool("elo", names="usernames")
    play(pool, "g1,2020-01-05,Vasya_77,400,lena,300\ng2,2020-01-06,Vasya-77,400,olga,300")
    return pool


def games_by_name(pool):
    rows = command("export_ratings", "--pool", pool.slug).rows
    return {row["player"]: int(row["games"]) for row in rows}


@pytest.mark.parametrize("source", ["Vasya-77", "olga"])
def test_merged_username_leads_on_until_the_merge_is_undone(officer, pool, source):
    pair = {"source": player_named(source).label, "target": player_named("Vasya_77").label}
    confirm_as_shown(officer, pool, reverse("merge"), pair)
    play(pool, f"g3,2020-01-07,{source.upper()},400,lena,300")
    assert (games_by_name(pool)["Vasya_77"], Player.objects.count()) == (3, 4)
    officer.client.post(reverse("undo_merge", args=[Merge.objects.get().pk]))
    play(pool, f"g4,2020-01-08,{source},400,lena,300")
    assert (games_by_name(pool)["Vasya_77"], games_by_name(pool)[source]) == (1, 3)


def test_two_who_met_in_a_single_game_are_not_merged(officer, pool):
    page = text_of(officer.client.post(reverse("merge"), {"source": "olga", "target": "P3"}))
    assert "have played each other, in Vasya-77 – olga (2020-01-06)" in page


@pytest.mark.parametrize(("name", "is_moved"), [("Vasya.77", True), ("VASYA-77", False)])
def test_game_moves_to_a_new_username_unless_that_is_taken(officer, pool, name, is_moved):
    data = {"entry": player_named("lena").entries.get().pk, "name": name}
    address = reverse("move_entry", args=[player_named("lena").public_id])
    if is_moved:
        confirm(officer, address, data)
        assert ratings(pool) == {"Vasya_77": 1563, "Vasya-77": 1563, name: 1537, "olga": 1537}
    else:
        assert "We already have Vasya-77 (P3)." in text_of(officer.client.post(address, data))


def test_erasing_one_username_spares_its_lookalike_and_every_rating(officer, pool):
    address = reverse("erase", args=[player_named("Vasya_77").public_id])
    officer.client.post(address, {"erase": "", "words": "", "shown": ""})
    assert ratings(pool) == {"Erased player": 1563, "Vasya-77": 1563, "lena": 1537, "olga": 1537}
    page = officer.client.get(Tournament.objects.get(game_id="g1").get_absolute_url())
    assert "Vasya" not in page.text


def test_undo_tells_those_whose_last_game_it_takes(officer, pool):
    play(pool, "g3,2020-01-07,lena,400,olga,300\ng4,2020-01-07,ivan,400,petr,300")
    confirm_as_shown(officer, pool, reverse("undo_import", args=[Batch.objects.first().pk]), {})
    notes = Restatement.objects.values_list("player__name", "cause__what", "after")
    assert sorted(notes) == [("lena", "undo", 1537), ("olga", "undo", 1537)]
    assert (Player.objects.count(), Tournament.objects.count()) == (4, 2)


def many_games(pool, numbers, day="2020-02-05"):
    play(pool, "\n".join(f"m{n},{day},lena,400,rival{n},300" for n in numbers))


def test_any_of_many_games_can_be_moved(officer, pool):
    many_games(pool, range(MoveForm.MOST_OFFERED))
    address = reverse("move_entry", args=[player_named("lena").public_id])
    assert "Vasya_77" not in officer.client.get(address).text
    earlier = f"{address}?until=2020-01-31"
    [(entry, label)] = re.findall(r'<option value="(\d+)">(.*?)<', officer.client.get(earlier).text)
    assert label == "2020-01-05, Vasya_77 – lena"
    confirm(officer, earlier, {"entry": entry, "target": "olga"})
    assert Entry.objects.get(pk=entry).player.name == "olga"


def test_same_day_order_opens_at_the_game_and_swaps_across_pages(officer, pool):
    many_games(pool, range(PER_PAGE + 2))
    last, first = (Tournament.objects.get(game_id=f"m{n}") for n in (PER_PAGE - 1, PER_PAGE))
    address = reverse("same_day_order", args=[first.pk])
    page = officer.client.get(address)
    assert re.findall(r"rival(\d+)", text_of(page).partition("top down")[2]) == ["50", "51"]
    swap = re.findall(r'name="swap" value="(.*?)"', page.text)[0]
    confirm(officer, address, {"swap": swap})
    assert Tournament.objects.get(pk=first.pk).place == last.place


PAGES = {
    "log": lambda: (reverse("log"), None),
    "same day": lambda: (
        reverse("same_day_order", args=[Tournament.objects.latest("pk").pk]),
        None,
    ),
    "player": lambda: (reverse("edit_player", args=["P2"]), None),
    "move": lambda: (reverse("move_entry", args=["P2"]), None),
    "erase": lambda: (reverse("erase", args=["P2"]), None),
    "merge": lambda: (reverse("merge"), {"source": "lena", "target": "olga"}),
    "undo": lambda: (reverse("undo_import", args=[Batch.objects.first().pk]), None),
}


@pytest.mark.parametrize("page", PAGES)
def test_office_page_takes_no_more_queries_for_more_games(officer, pool, page):
    counts = []
    for numbers in (range(3), range(3, 30)):
        many_games(pool, numbers)
        address, data = PAGES[page]()
        with CaptureQueriesContext(connection) as queries:
            answer = officer.client.post(address, data) if data else officer.client.get(address)
        assert answer.status_code == 200
        counts.append(len(queries))
    assert counts[1] <= counts[0]

"""A player, spelling or club stays while any import has it, and goes with the last of them."""

from itertools import permutations

import pytest
from django.core.management import CommandError
from django.urls import reverse

from federation.models import Alias, Club, OutsideId, Player
from ratings.models import Merge, SetRating
from tests.office import (
    command,
    confirm,
    make_pool,
    press,
    send,
    send_players,
    sheet,
    text_of,
    typed_draft,
    upload,
    with_file,
)
from tournaments.models import Batch

OPEN = "Open,2020-01-05,1,Ann Lee,400,Bo Ek,300"
MEMBERS = "id,name,club,aliases,fide_id\n1,Ann Lee,Eastmere,Annie Lee,123456\n2,Bo Ek,,,"


def register():
    return [model.objects.count() for model in (Player, Alias, OutsideId, Club)]


def undo(index):
    command("undo_import", Batch.objects.order_by("pk")[index].pk)


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
@pytest.mark.parametrize("list_first", [True, False])
def test_list_and_its_results_leave_nobody(pool, order, list_first):
    imports = [lambda: send_players(MEMBERS), lambda: send(pool, OPEN)]
    for each in imports if list_first else reversed(imports):
        each()
    send(pool, OPEN.replace("Open,2020-01", "Cup,2020-02"))
    for index in order:
        assert Player.objects.current().count() == 2
        undo(index)
    assert register() == [0, 0, 0, 0]


def test_list_that_was_sent_again_with_a_change_keeps_all_that_it_has(db):
    send_players(f"{MEMBERS}\n3,Cy Young,Saltholm,,")
    send_players(MEMBERS.replace("Bo Ek,", "Bo Ek,Eastmere"))
    undo(0)
    assert register() == [2, 1, 1, 1]
    undo(1)
    assert register() == [0, 0, 0, 0]


def test_list_that_only_names_the_players_of_some_results_keeps_them(pool):
    send(pool, OPEN)
    for _again in range(2):
        send_players("name\nAnn Lee")
    undo(0)
    assert ([each.name for each in Player.objects.all()], Batch.objects.count()) == (["Ann Lee"], 2)


def test_outside_id_stays_while_later_results_give_it_too(pool):
    send_players(MEMBERS)
    tags = {"Event": "Cup", "Date": "2020.01.05", "White": "Ann Lee", "Black": "Bo Ek"}
    tags |= {"Result": "1-0", "WhiteFideId": "123456"}
    pgn = "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + "\n1. e4 1-0\n"
    with_file("import_results", pgn, "--pool", "elo", "--approve")
    undo(0)
    assert (Alias.objects.count(), OutsideId.objects.count()) == (0, 1)


def test_spelling_from_results_stays_while_a_list_has_it(officer, pool):
    send_players("id,name\n1,Anne Lee")
    press(officer, upload(officer, pool, sheet(OPEN)), "approve", **{"who-/ann lee": "id/1"})
    send_players("id,name,aliases\n1,Anne Lee,Ann Lee")
    undo(1)
    assert Alias.objects.get().tentative is False
    undo(2)
    assert not Alias.objects.exists()


def test_what_an_officer_made_by_hand_outlasts_a_list_that_has_it(officer):
    typed = {"name": "Ann Lee", "public_id": "1", "club_name": "Eastmere"}
    typed |= {"alias_lines": "Annie Lee", "outside_id_lines": "fide:123456"}
    officer.client.post(reverse("new_player"), typed)
    send_players(MEMBERS)
    undo(0)
    assert register() == [1, 1, 1, 1]


def test_records_that_were_merged_go_with_their_import(officer, pool):
    send_players("id,name\n1,Anne Lee")
    send(pool, f"{OPEN}\nCup,2020-02-05,1,Bo Eke,400,Cy,300")
    for source, target in [("Ann Lee", "1"), ("Bo Eke", "Bo Ek")]:
        confirm(officer, reverse("merge"), {"source": source, "target": target})
    undo(1)
    assert (register(), Merge.objects.count()) == ([1, 0, 0, 0], 0)


def test_number_stays_while_a_later_list_has_it(pool):
    send(pool, OPEN)
    send_players("id,name\n500,Ann Lee")
    send_players("id,name,club\n500,Ann Lee,Eastmere")
    undo(1)
    assert Player.objects.called("Ann Lee").get().public_id == "500"
    undo(2)
    assert list(Player.objects.values_list("public_id", "club")) == [("P1", None), ("P2", None)]


def test_player_whom_only_a_set_rating_kept_goes_with_it(officer, pool):
    send_players("id,name\n1,Ann Lee")
    typed = {"pool": pool.pk, "day": "2020-01-01", "rating": 1800, "games": 50, "reason": "Guest"}
    address = reverse("set_rating", args=["1"])
    confirm(officer, address, typed)
    undo(0)
    assert Player.objects.count() == 1
    confirm(officer, address, {"remove": SetRating.objects.get().pk})
    command("recalculate")
    assert not Player.objects.exists()


def test_rating_and_details_that_a_later_list_repeats_outlast_the_first(pool):
    send_players("id,name\n1,Ann Lee")
    before = command("export_players", "--pool", "elo").out
    rows = "id,name,club,birth_year,rating\n1,Ann Lee,Eastmere,1980,1800\n2,Bo Eck,,,1700"
    for sent in (rows, rows.replace("Eck", "Ek")):
        send_players(sent, "--pool", "elo", "--as-of", "2019-12-31", "--games", "50")
    with_both = command("export_players", "--pool", "elo").out
    undo(1)
    assert command("export_players", "--pool", "elo").out == with_both
    undo(2)
    assert command("export_players", "--pool", "elo").out == before


def test_undo_page_names_those_who_go_and_those_whose_details_come_back(officer, pool):
    send_players("id,name\n1,Ann Lee")
    send_players(f"{MEMBERS}\n3,Cy Young,,,")
    send(pool, OPEN)
    said = []
    for batch in Batch.objects.order_by("pk")[1:]:
        said.append(text_of(officer.client.get(reverse("undo_import", args=[batch.pk]))))
        command("undo_import", batch.pk)
    assert "deleted 1: Cy Young Players whose details are put back 1: Ann Lee" in said[0]
    assert "deleted 1: Bo Ek Players whose details are put back 0" in said[1]


def test_merged_records_name_stays_a_spelling_when_a_list_that_gave_it_is_undone(officer):
    send_players("id,name\n1,Ann Lee\n2,Hanna Berg")
    send_players("id,name,aliases\n1,Ann Lee,Hanna Berg")
    confirm(officer, reverse("merge"), {"source": "2", "target": "1"})
    undo(1)
    assert Player.objects.called("Hanna Berg").get().public_id == "1"
    officer.client.post(reverse("undo_merge", args=[Merge.objects.get().pk]))
    assert not Alias.objects.exists()


def test_director_cannot_open_a_member_whom_an_undone_list_left_in_their_draft(director, pool):
    send_players("id,name,birth_year\n1,Ann Lee,2014")
    revision = typed_draft(director, pool, ["1"])
    undo(0)
    page = director.client.get(reverse("mend_entrant", args=[revision.pk, 1, "1"]), follow=True)
    assert ("Only an officer" in text_of(page), "2014" in page.text) == (True, False)


def test_first_club_comes_back_although_only_a_draft_had_it(pool):
    header = "tournament,date,player1_id,player1,club1,score1,player2,score2"
    send(pool, "Open,2020-01-05,1,Ann Lee,Eastmere,400,Bo,300", header=header, approve=False)
    for club in ("Saltholm", "Westby"):
        send_players(f"id,name,club\n1,Ann Lee,{club}")
    for index in (1, 2):
        undo(index)
    assert [club.name for club in Club.objects.all()] == ["Eastmere"]
    assert Player.objects.get(public_id="1").club.name == "Eastmere"


RATED = "--pool", "elo", "--as-of", "2019-12-31", "--games", "50"
RIGHT = "id,name,club,rating\n1,Ann Lee,Eastmere,1800"


@pytest.mark.parametrize("wrong", ["\n2,Bo Ek,,1700", ""])
def test_list_that_only_leaves_wrong_things_out_keeps_the_rest(pool, wrong):
    first = RIGHT.replace("club,", "club,birth_year,").replace("1800", "2012,1800")
    send_players(RIGHT + wrong if wrong else first, *RATED)
    for _again in range(2):
        send_players(RIGHT, *RATED)
    undo(0)
    [row] = command("export_players", "--pool", "elo").rows
    assert (row["club"], row["birth_year"], row["rating"]) == ("Eastmere", "", "1800")
    assert Batch.objects.count() == 2


def test_list_with_another_deviation_for_the_same_day_is_refused(db):
    make_pool("glicko2", slug="elo")
    send_players("name,rating,deviation\nAnn,1800,300", *RATED)
    with pytest.raises(CommandError, match="another rating, game count or deviation"):
        send_players("name,rating,deviation\nAnn,1800,60", *RATED)


def test_undo_is_shown_anew_if_it_would_now_delete_more(officer):
    send_players("name\nAnn\nBo")
    send_players("name\nAnn\nCy")
    address = reverse("undo_import", args=[Batch.objects.last().pk])
    stamp = officer.client.get(address).context["stamp"]
    undo(1)
    page = text_of(officer.client.post(address, {"previewed": stamp}))
    assert ("changed meanwhile" in page, "deleted 2: Ann, Bo" in page) == (True, True)

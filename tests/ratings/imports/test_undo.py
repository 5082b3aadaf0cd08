from itertools import permutations

import pytest
from django.core.management import CommandError
from django.urls import reverse

from federation.models import Player
from ratings.models import Run
from tests.office import (
    command,
    decide,
    make_pool,
    ratings,
    save_round,
    send,
    send_players,
    text_of,
)
from tests.ratings.imports.steps import undo
from tournaments.entry.drafts import change_details
from tournaments.models import Batch, Revision, Tournament
from tournaments.storage import load_event

OPEN = "Open,2020-01-05,1,Ann,400,Bo,300"
REVERSED = "Open,2020-01-05,1,Ann,300,Bo,400"


def test_undo_re_rates_the_pool_that_a_draft_was_moved_to(officer, pool):
    blitz = make_pool("elo", slug="blitz")
    send(pool, f"{OPEN}\nCup,2020-02-05,1,Cy,400,Di,300", approve=False)
    moved, stayed = Revision.objects.order_by("date")
    change_details(moved, load_event(moved), blitz, by=officer)
    for revision in (moved, stayed):
        decide(officer, revision, "submit-and-approve")
    assert (ratings(blitz)["Ann"], ratings(pool)["Cy"]) == (1563, 1563)
    page = undo(officer)
    assert ("Ann 1563 —" in page, "Cy 1563 —" in page) == (True, True)
    assert (blitz.live_ratings.count(), pool.live_ratings.count()) == (0, 0)
    assert not Run.objects.exclude(state="done").exists()


def test_undo_page_shows_the_ratings_that_come_back_and_the_lists_that_it_reaches(officer, pool):
    send(pool, f"Old,2019-01-05,1,Cy,400,Di,300\n{OPEN}")
    send(pool, REVERSED, "--replace")
    for day in ("2019-12-31", "2020-01-31"):
        command("publish_list", "--pool", "elo", "--date", day)
    page = undo(officer)
    assert "Ann 1537 +26 1563" in page
    assert "stay as published: 31 Jan 2020 Ratings that change 2" in page
    assert ratings(pool)["Ann"] == 1563


def test_undo_page_shows_what_set_ratings_and_birth_years_going_back_would_do(officer):
    pool = make_pool("fide")
    rated = "--pool", "fide", "--games", "99", "--as-of"
    send_players("id,name,rating\n1,Ann,2000\n2,Bo,2000", *rated, "2019-12-31")
    send(pool, OPEN)
    send_players("id,name,birth_year,rating\n1,Ann,2007,\n2,Bo,,1800", *rated, "2020-06-30")
    # Half a point is 20 at a junior's K of 40, and 10 at K 20.
    page = undo(officer)
    assert ("Ann 2020 −10 2010" in page, "Bo 1800 +190 1990" in page) == (True, True)
    assert ratings(pool) == {"Ann": 2010, "Bo": 1990}


def test_undo_behind_a_later_import_names_it_in_place_of_a_preview(officer, pool):
    send(pool, OPEN)
    first = Batch.objects.get()
    send(pool, REVERSED, "--replace")
    page = text_of(officer.client.get(reverse("undo_import", args=[first.pk]), follow=True))
    assert f"Import {first.pk + 1} (sheet.csv) has corrected Open since. Undo that first." in page
    undo(officer)
    undo(officer, first)
    assert not Tournament.objects.exists()


def type_correction(officer, *rows, approve=True):
    officer.client.post(reverse("correct", args=[Tournament.objects.get().pk]))
    revision = Revision.objects.open().get()
    save_round(officer, revision, "1", *rows)
    if approve:
        decide(officer, revision, "submit-and-approve", reason="A draw after all")
    return revision


def test_typed_correction_is_named_and_goes_with_the_import(officer, pool):
    send(pool, OPEN)
    type_correction(officer, ["Ann", 350, "Bo", 350])
    page = undo(officer)
    assert "are deleted too: Open" in page
    assert "officer · A draw after all" in page
    assert (Tournament.objects.count(), Player.objects.count(), ratings(pool)) == (0, 0, {})


def test_undone_correction_by_file_takes_the_typed_one_that_rests_on_it(officer, pool):
    send(pool, OPEN)
    send(pool, REVERSED, "--replace")
    type_correction(officer, ["Ann", 350, "Bo", 350])
    assert ratings(pool)["Ann"] == 1550
    assert "Ann 1550 +13 1563" in undo(officer)
    assert (ratings(pool)["Ann"], Revision.objects.count()) == (1563, 1)


def test_command_deletes_typed_corrections_only_when_asked_to(officer, pool):
    send(pool, OPEN)
    number = Batch.objects.get().pk
    waiting = type_correction(officer, ["Ann", 350, "Bo", 350], approve=False)
    with pytest.raises(CommandError, match=r"correction waiting\. Approve or discard"):
        command("undo_import", number, "--with-corrections")
    decide(officer, waiting, "submit-and-approve", reason="A draw")
    with pytest.raises(CommandError, match=r"(?s)Add --with-corrections.*Open .*: A draw"):
        command("undo_import", number)
    command("undo_import", number, "--with-corrections")
    assert not Tournament.objects.exists()


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_player_lists_undone_in_any_order_leave_the_first_details(db, order):
    send_players("id,name,club,birth_year\n1,Ann Lee,Eastmere,1986")
    before = command("export_players").out
    for row in ("Ann Ek,Saltholm,1990", "Ann Young,Northwick,1991", "Ann Quill,Northwick,1992"):
        send_players(f"id,name,club,birth_year\n1,{row}")
    lists = list(Batch.objects.order_by("pk"))[1:]
    for index in order:
        command("undo_import", lists[index].pk)
    assert command("export_players").out == before


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_detail_is_that_of_the_latest_player_list_not_undone(db, order):
    years = [1990, 1991, 1990]
    for year in (1986, *years):
        send_players(f"id,name,birth_year\n1,Ann Lee,{year}")
    lists = list(Batch.objects.order_by("pk"))[1:]
    standing = dict(enumerate(years))
    for index in order:
        command("undo_import", lists[index].pk)
        del standing[index]
        assert Player.objects.get().birth_year == [1986, *standing.values()][-1]


def test_undo_page_shows_no_change_where_a_later_list_gave_the_birth_year(officer):
    pool = make_pool("fide")
    rated = "--pool", "fide", "--games", "99", "--as-of", "2019-12-31"
    send_players("id,name,rating\n1,Ann,2000\n2,Bo,2000", *rated)
    send(pool, OPEN)
    for year in (2007, 1980, 2007):
        send_players(f"id,name,birth_year\n1,Ann,{year}")
    # She stays a junior, so half a point is still 20 and not 10.
    assert "Ann 2020" not in undo(officer, Batch.objects.order_by("-pk")[2])
    assert ratings(pool) == {"Ann": 2020, "Bo": 1990}

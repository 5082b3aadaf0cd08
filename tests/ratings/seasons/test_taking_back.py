"""A series through merges, moves, erasures, discards and undone imports."""

import pytest
from django.urls import reverse

from federation.models import Category, Player
from federation.players.categories import delete_category
from federation.refusals import Refused
from ratings.imports.undo import undo_import
from ratings.imports.undo_plan import UndoPlan
from ratings.models import FrozenLine
from ratings.players.erase import erase_player
from ratings.players.merge import merge_players, undo_merge
from ratings.players.move import move_entry
from ratings.seasons.placings import placings_text
from tests.office import decide, draft, player_named, send_players, text_of
from tests.ratings.seasons.steps import (
    add_tournaments,
    all_play_all,
    freeze,
    new_series,
    placings,
    post,
    rate,
    rows_of,
    states,
    totals,
)
from tournaments.models import Batch

SPRING = all_play_all("Spring", "2020-03-01", "Ann Bo")


@pytest.fixture
def series(officer, pool):
    rate(pool, SPRING)
    rate(pool, all_play_all("Summer", "2020-07-01", "Cy Di"))
    series = new_series(officer)
    add_tournaments(officer, series)
    return series


def test_table_follows_merges_and_their_undo_in_any_order(officer, series):
    placings(officer, series, "1 Di\n2 Ann\n3 Cy")
    before = totals(series)
    assert before == {"Ann": 16, "Di": 16, "Cy": 13, "Bo": 6}
    first = merge_players(player_named("Cy"), player_named("Ann"), by=None)
    second = merge_players(player_named("Di"), player_named("Bo"), by=None)
    assert totals(series) == {"Ann": 10 + 10 + 6, "Bo": 6 + 6 + 10}
    event = series.events.get(is_placings=True)
    assert placings(officer, series, placings_text(event), event).redirect_chain
    undo_merge(first, by=None)
    undo_merge(second, by=None)
    assert totals(series) == before


def test_category_stays_while_a_series_is_limited_to_it(officer):
    students = Category.objects.create(name="Students")
    new_series(officer, category=students.pk)
    with pytest.raises(Refused, match="Tour"):
        delete_category(students, by=None)


def test_table_follows_a_moved_entry(series):
    assert totals(series)["Ann"] == 10
    move_entry(player_named("Cy").entries.get(), player_named("Ann"), by=None)
    assert totals(series) == {"Ann": 20, "Bo": 6, "Di": 6}


def test_frozen_table_keeps_its_figures_and_follows_names(officer, series):
    placings(officer, series, "1 Bo", name="Bo Memorial")
    freeze(officer, series)
    before = rows_of(series)
    merge = merge_players(player_named("Cy"), player_named("Ann"), by=None)
    shown = [(row["player"]["name"], row["total"]) for row in rows_of(series)]
    assert shown == [("Bo", 16), ("Ann", 10), ("Ann", 10), ("Di", 6)]
    undo_merge(merge, by=None)
    assert rows_of(series) == before
    erase_player(player_named("Bo"), [], {}, by=None)
    assert totals(series)["Erased player"] == 16
    assert series.events.get(is_placings=True).name == "[…] Memorial"
    post(officer, "manage_series", series, do="thaw")
    assert totals(series)["Erased player"] == 16


def test_undone_import_is_pointed_out_and_its_tournament_can_come_back(
    officer, series, pool, client
):
    batch = Batch.objects.earliest("pk")
    page = officer.client.get(reverse("undo_import", args=[batch.pk]))
    assert "Season tables that change Tour" in text_of(page)
    undo_import(batch, by=None)
    assert totals(series) == {"Cy": 10, "Di": 6}
    assert "Spring: Taken back." in text_of(client.get(series.get_absolute_url()))
    rate(pool, SPRING)
    add_tournaments(officer, series)
    assert states(series) == ["counted", "counted"]


def test_discarded_tournament_is_pointed_out(officer, director, series, pool):
    received = draft(director, pool, "Cup,2020-12-05,1,Ann,400,Bo,350")
    decide(director, received, "submit")
    add_tournaments(officer, series)
    decide(officer, received, "return", reason="Wrong file")
    assert states(series)[-1] == "awaited"
    director.client.post(reverse("discard_draft", args=[received.pk]))
    assert states(series)[-1] == "gone"


def test_frozen_table_outlasts_an_undo_and_its_players_go_when_it_is_thawed(
    officer, series, client
):
    freeze(officer, series)
    before, batch = rows_of(series), Batch.objects.earliest("pk")
    assert UndoPlan(batch).leaving_players() == []
    undo_import(batch, by=None)
    assert (rows_of(series), states(series)) == (before, ["counted", "counted"])
    assert client.get(player_named("Ann").get_absolute_url()).status_code == 200
    post(officer, "manage_series", series, do="thaw")
    assert not FrozenLine.objects.exists()
    assert [each.name for each in Player.objects.all()] == ["Cy", "Di"]


def test_placing_keeps_its_player_from_an_undo_and_from_being_deleted(officer, series):
    placings(officer, series, "1 Ann")
    batch = Batch.objects.earliest("pk")
    assert UndoPlan(batch).leaving_players() == [player_named("Bo")]
    undo_import(batch, by=None)
    officer.client.post(reverse("delete_player", args=[player_named("Ann").public_id]))
    assert totals(series)["Ann"] == 10


def test_placing_goes_back_with_a_number_that_is_taken_back(officer, series):
    send_players("id,name\n77,Ann")
    placings(officer, series, "1 Ann (77)")
    undo_import(Batch.objects.latest("pk"), by=None)
    assert rows_of(series)[0]["player"] == {"id": "P1", "name": "Ann"}
    assert totals(series)["Ann"] == 20

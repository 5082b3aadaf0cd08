from contextlib import contextmanager
from importlib import import_module

import pytest
from django.urls import reverse

from federation.database import writing
from federation.models import Player
from federation.refusals import Refused
from ratings.actions.erasing import erase_player
from ratings.actions.people import merge_players, move_entry
from ratings.models import Merge
from tournaments.models import Entry

from ..office import (
    HEADER,
    command,
    confirm,
    decide,
    draft,
    make_pool,
    ratings,
    send,
    send_players,
    text_of,
)

TYPO = """
    Open,2020-01-05,1,Margit Hazelwick,400,Bo,300
    Open,2020-01-05,2,Margit Hazlewick,410,Cy,300
    Cup,2020-02-05,1,Margit Hazlewick,300,Bo,420
"""
MERGE = {"source": "Margit Hazlewick", "target": "Margit Hazelwick (P1)"}


def history(pool):
    return command("export_ratings", "--pool", pool.slug, "--history").out


def undo(officer):
    officer.client.post(reverse("undo_merge", args=[Merge.objects.first().pk]))


def test_likely_duplicates_leave_out_those_who_met_or_were_told_apart(officer, pool):
    send(pool, f"{TYPO}\n    Gala,2020-03-05,1,Jan Ashgrove,400,Jon Ashgrove,300")
    page = text_of(officer.client.get(reverse("duplicates")))
    assert ("Margit Hazlewick" in page, "Ashgrove" in page) == (True, False)
    officer.client.post(reverse("duplicates"), {"one": "P1", "other": "P3"})
    assert "No two names look alike" in text_of(officer.client.get(reverse("duplicates")))


def test_merge_is_previewed_redirects_and_is_undone_exactly(officer, pool, client):
    send(pool, TYPO)
    before = history(pool)
    page = confirm(officer, reverse("merge"), MERGE)
    # She gains 13, then 12 with a lead of 13, and then loses 14 with a lead of 38.
    assert "Margit Hazelwick 1563 −2 1561" in text_of(page)
    assert ratings(pool) == {"Margit Hazelwick": 1561, "Bo": 1551, "Cy": 1538}
    assert client.get("/players/P3/?pool=elo").url == "/players/P1/?pool=elo"
    assert "1 Margit Hazelwick 2 " in text_of(
        client.get(pool.tournaments.first().get_absolute_url())
    )
    assert "Events: 0." in send(pool, TYPO).out
    undo(officer)
    assert history(pool) == before
    assert client.get("/players/P3/").status_code == 200


def test_merge_is_undone_after_a_correction_and_with_set_ratings_of_one_day(officer, pool):
    send(pool, TYPO)
    listed = """
        name,rating,as_of
        Margit Hazelwick,1800,2019-01-01
        Margit Hazlewick,1700,2019-01-01
        Margit Hazlewick,1750,2020-01-31
    """
    send_players(listed, "--pool", "elo", "--games", "50")
    before = history(pool)
    confirm(officer, reverse("merge"), MERGE)
    assert "Open,,2020-01-05,P1,Margit Hazelwick,1800," in history(pool)
    assert "Cup,,2020-02-05,P1,Margit Hazelwick,1750," in history(pool)
    tournament = pool.tournaments.first()
    officer.client.post(reverse("correct", args=[tournament.pk]))
    decide(officer, tournament.revisions.open().get(), "submit-and-approve", reason="Nothing")
    undo(officer)
    assert history(pool) == before


def test_players_who_have_met_are_not_merged(officer, director, pool):
    send(pool, TYPO)
    draft(director, pool, "Gala,2020-03-05,1,Margit Hazelwick,400,Margit Hazlewick,300")
    assert "have played each other, in Gala" in text_of(
        officer.client.post(reverse("merge"), MERGE)
    )


def test_moving_an_entry_splits_a_shared_record(officer, pool):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300\nCup,2020-02-05,1,Ann,300,Cy,400")
    command("recalculate")
    entry = Entry.objects.get(player__name="Ann", section__revision__name="Cup")
    address = reverse("move_entry", args=["P1"])
    assert "is in that section too" in text_of(
        officer.client.post(address, {"entry": entry.pk, "target": "Cy"})
    )
    assert "New player — 1537" in text_of(confirm(officer, address, {"entry": entry.pk}))
    rows = command("export_ratings", "--pool", "elo").rows
    assert [(row["id"], row["rating"]) for row in rows if row["player"] == "Ann"] == [
        ("P1", "1563"),
        ("P4", "1537"),
    ]


def test_officers_read_who_changed_what_and_when(officer, director, pool):
    revision = draft(director, pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    decide(director, revision, "submit")
    decide(officer, revision, "approve")
    officer.client.post("/office/players/P1/", {"name": "Ann", "birth_year": 1961})
    page = text_of(officer.client.get(reverse("log")))
    assert "Tournament approved: Open (5 Jan 2020) officer ·" in page
    assert "Tournament submitted: Open (5 Jan 2020) director ·" in page
    assert "Player saved: Ann officer ·" in page
    assert ("birth year" in page, "1961" in page) == (True, False)


def test_merge_is_undone_after_a_corrected_file_that_has_the_old_name(officer, pool):
    send(pool, TYPO)
    before = history(pool)
    confirm(officer, reverse("merge"), MERGE)
    send(pool, TYPO.replace(",410,", ",411,").replace(",420", ",421"), "--replace")
    undo(officer)
    assert history(pool) == before


def test_moved_entry_follows_its_new_player_through_a_later_merge_and_undo(officer, pool):
    send(pool, f"{TYPO}\n    Gala,2020-03-05,1,Di,400,Bo,300\n    Fair,2020-04-05,1,Eve,400,Cy,300")
    confirm(officer, reverse("merge"), MERGE)
    entry = Entry.objects.get(section__revision__name="Cup", player__public_id="P1")
    confirm(officer, reverse("move_entry", args=["P1"]), {"entry": entry.pk, "target": "Di"})
    before = history(pool)
    confirm(officer, reverse("merge"), {"source": "Di", "target": "Eve"})
    undo(officer)
    assert history(pool) == before


def test_duplicates_page_needs_no_pool(officer):
    assert "No two names look alike" in text_of(officer.client.get(reverse("duplicates")))


def juniors_pool():
    """Ida, born in 2007, and two adults are rated 2000. "Ida Frosst" has no birth year."""
    pool = make_pool("fide")
    players = "id,name,club,birth_year,rating\n1,Ida Frost,Eastmere,2007,2000\n"
    players += "2,Ida Frosst,,,2000\n3,Bo,,,2000\n4,Cy,,,2000"
    send_players(players, "--pool", "fide", "--as-of", "2019-12-31", "--games", "99")
    return pool


@pytest.mark.parametrize(
    ("source", "target", "was", "becomes"),
    [("Ida Frosst", "Ida Frost", 2010, 2020), ("Ida Frost", "Ida Frosst", 2020, 2010)],
)
def test_merged_games_are_a_juniors_by_the_kept_birth_year_until_undone(
    officer, source, target, was, becomes
):
    # A win between equals is half a point: 20 at a junior's K of 40, and 10 at K 20.
    pool = juniors_pool()
    send(pool, f"Open,2020-01-05,1,{source},400,Bo,300")
    assert ratings(pool)[source] == was
    before = history(pool)
    page = text_of(confirm(officer, reverse("merge"), {"source": source, "target": target}))
    assert f"{target} 2000 +{becomes - 2000} {becomes}" in page
    assert ratings(pool)[target] == becomes
    undo(officer)
    assert history(pool) == before


def test_undoing_a_merge_of_an_erased_junior_keeps_their_k(officer):
    pool = juniors_pool()
    send_players("id,name,birth_year\n2,Ida Frosst,2007")
    send(pool, "Open,2020-01-05,1,Ida Frosst,400,Bo,300")
    confirm(officer, reverse("merge"), {"source": "2", "target": "1"})
    erase_player(Player.objects.get(public_id="1"), [], {}, by=None)
    undo(officer)
    assert "Open,,2020-01-05,2,Erased player,2000,2020," in history(pool)


@pytest.mark.parametrize(("source", "target", "gain"), [("2", "1", 20), ("1", "4", 10)])
def test_moved_entry_is_previewed_with_its_new_players_k(officer, source, target, gain):
    pool = juniors_pool()
    one, other = (Player.objects.get(public_id=each) for each in (source, target))
    send(pool, f"Open,2020-01-05,1,{one},400,Bo,300")
    data = {"entry": one.entries.get().pk, "target": target}
    page = text_of(confirm(officer, reverse("move_entry", args=[source]), data))
    assert f"Taken from {one.label} Given to {other.label}" in page
    assert f"{other} 2000 +{gain} {2000 + gain}" in page
    assert ratings(pool)[other.name] == 2000 + gain


def test_merge_preview_shows_which_details_are_not_kept(officer):
    juniors_pool()
    page = text_of(officer.client.post(reverse("merge"), {"source": "1", "target": "2"}))
    assert "Player Ida Frosst (2) Ida Frost (1)" in page
    assert "Club — Eastmere not kept Country — — Birth year — 2007 not kept" in page


def test_merge_form_swaps_the_two(officer, pool):
    send(pool, TYPO)
    form = officer.client.post(reverse("merge"), MERGE | {"swap": ""}).context["form"]
    assert (form["source"].value(), form["target"].value()) == (MERGE["target"], MERGE["source"])


def test_players_of_one_round_are_neither_suggested_nor_merged(officer, pool):
    send(pool, f"{TYPO}\n    Cup,2020-02-05,1,Margit Hazelwick,300,Di,420")
    assert "No two names look alike" in text_of(officer.client.get(reverse("duplicates")))
    page = officer.client.post(reverse("merge"), MERGE | {"previewed": "seen 2"})
    assert "played at the same time in Cup (2020-02-05): Round 1." in text_of(page)
    assert not Merge.objects.exists()


@pytest.mark.parametrize(
    "rows",
    [
        "Open,2020-01-05,1,Margit Hazelwick,400,Bo,300,\n"
        "Open,2020-01-05,2,Margit Hazlewick,400,Cy,300,\n"
        "Open,2020-01-05,2,Margit Hazelwick,,,,bye",
        "Open,2020-01-05,,Margit Hazelwick,400,Bo,300,\n"
        "Open,2020-01-05,,Margit Hazlewick,400,Cy,300,",
    ],
)
def test_a_bye_or_games_without_rounds_stop_no_merge(officer, pool, rows):
    send(pool, rows, header=f"{HEADER},status")
    confirm(officer, reverse("merge"), MERGE)
    assert Merge.objects.get().source.name == "Margit Hazlewick"


def test_duplicates_come_most_likely_first_and_keep_the_record_with_more_games(officer, pool):
    send(pool, f"{TYPO}\n    Gala,2022-03-05,1,Margit Hazlewick,400,Abe Thornby,300")
    send_players("name\nAbe Thornby Wickham")
    response = officer.client.get(reverse("duplicates"))
    page = text_of(response)
    assert page.index("Margit Hazlewick 3 games, 2020–2022") < page.index(
        "Abe Thornby 1 game, 2022"
    )
    link = "?source=Margit%20Hazelwick%20%28P1%29&amp;target=Margit%20Hazlewick%20%28P3%29"
    assert link in response.content.decode()
    confirm(officer, reverse("merge"), MERGE)
    page = text_of(officer.client.get(reverse("duplicates")))
    assert page.index("The players are merged") < page.index("Undo") < page.index("Abe Thornby")


def test_log_names_a_tournament_that_is_not_approved(officer, director, pool):
    decide(director, draft(director, pool, "Open,2020-01-05,1,Ann,400,Bo,300"), "submit")
    page = text_of(officer.client.get(reverse("log")))
    assert "Tournament submitted: Open (5 Jan 2020) director" in page


def test_edit_that_waited_for_an_erasure_does_not_bring_the_name_back(officer, pool, monkeypatch):
    send(pool, TYPO)

    @contextmanager
    def after_an_erasure():
        erase_player(Player.objects.get(public_id="P1"), [], {}, by=None)
        with writing():
            yield

    monkeypatch.setattr(import_module("ratings.views.people"), "writing", after_an_erasure)
    officer.client.post("/office/players/P1/", {"name": "Margit Hazelwick", "country": "SWE"})
    player = Player.objects.get(public_id="P1")
    assert (player.erased, player.name, player.country) == (True, "Erased player", "")


def test_move_goes_by_what_its_players_are_when_its_turn_comes(pool):
    send(pool, f"{TYPO}\n    Gala,2020-03-05,1,Di,400,Eve,300")
    entries = Entry.objects.select_related("player").filter(player__public_id="P3").order_by("pk")
    first, second = entries
    di, eve = (Player.objects.get(name=name) for name in ("Di", "Eve"))
    for name in ("Di", "Margit Hazlewick"):
        erase_player(Player.objects.get(name=name), [], {}, by=None)
    merge_players(*(Player.objects.get(name=name) for name in ("Eve", "Cy")), by=None)
    with pytest.raises(Refused, match="already merged"):
        move_entry(first, eve, by=None)
    move_entry(first, di, by=None)
    move_entry(second, Player(), by=None)
    assert Player.objects.get(pk=di.pk).erased
    assert Entry.objects.get(pk=second.pk).player.label == "Erased player (P7)"

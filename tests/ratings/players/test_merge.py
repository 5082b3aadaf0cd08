import pytest
from django.urls import reverse

from federation.models import Player
from ratings.models import Merge
from ratings.players.erase import erase_player
from ratings.players.merge import FOLLOWING, merge_players
from ratings.players.personal_data import links_to_player
from tests.office import (
    HEADER,
    command,
    confirm,
    decide,
    draft,
    edit_player,
    player_page,
    ratings,
    send,
    send_players,
    text_of,
    upload,
)
from tests.ratings.players.samples import MERGE, TYPO, history, juniors_pool, undo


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


def test_merge_is_undone_after_a_corrected_file_that_has_the_old_name(officer, pool):
    send(pool, TYPO)
    before = history(pool)
    confirm(officer, reverse("merge"), MERGE)
    send(pool, TYPO.replace(",410,", ",411,").replace(",420", ",421"), "--replace")
    undo(officer)
    assert history(pool) == before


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


def test_set_rating_that_a_merged_record_keeps_does_not_count(pool):
    rows = "name,rating,games\nAnn,1800,50\nAnne,1700,50"
    send_players(rows, "--pool", pool.slug, "--as-of", "2020-01-01")
    merge_players(*(Player.objects.get(name=name) for name in ("Anne", "Ann")), by=None)
    assert ratings(pool) == {"Ann": 1800}


def test_submission_must_be_looked_at_again_after_a_merge_of_its_player(director, officer, pool):
    send_players("name\nAnne")
    revision = draft(director, pool, "Open,2020-01-05,1,Bo,400,Cy,300")
    decide(director, revision, "submit")
    seen = revision.version
    merge_players(*(Player.objects.get(name=name) for name in ("Bo", "Anne")), by=None)
    page = decide(officer, revision, "approve", version=seen)
    assert "changed after you opened it" in text_of(page)
    assert revision.state == "submitted"


HANNA = """
    id,name,aliases,fide_id
    1,Ann Lee,,
    2,Hanna Berg,Hanne Bergh,123456
"""
INTO_ANN = {"source": "2", "target": "1"}


def register():
    rows = command("export_players").rows
    return {row["id"]: (row["aliases"], row["outside_id"]) for row in rows}


@pytest.mark.parametrize("saved", ["while merged", "from a page that was opened then"])
def test_undone_merge_leaves_no_spelling_although_the_page_was_saved(officer, pool, client, saved):
    send_players(HANNA)
    send(pool, "Open,2020-01-05,1,Ann Lee,400,Bo,300")
    before = register()
    confirm(officer, reverse("merge"), INTO_ANN)
    page = player_page(officer, "1")
    steps = [lambda: edit_player(officer, "1", page, country="SWE"), lambda: undo(officer)]
    for step in steps if saved == "while merged" else reversed(steps):
        step()
    assert register() == before
    erase_player(Player.objects.get(public_id="2"), [], {}, by=None)
    assert "Ann Lee" not in text_of(client.get("/search/", {"q": "Hanna Berg"}))
    send(pool, "Cup,2020-02-05,1,Hanna Berg,400,Bo,300")
    assert (ratings(pool)["Ann Lee"], "Hanna Berg" in ratings(pool)) == (1563, True)


def test_outside_ids_and_spellings_go_to_the_kept_player_and_come_back(officer):
    send_players(HANNA)
    before = register()
    assert "Outside ids — fide:123456" in text_of(confirm(officer, reverse("merge"), INTO_ANN))
    assert register() == {"1": ("Hanna Berg|Hanne Bergh", "fide:123456")}
    assert "Saved Ann Lee" in text_of(edit_player(officer, "1", outside_id_lines="FIDE:123456"))
    undo(officer)
    assert register() == before


def test_what_files_sent_for_the_old_record_goes_back_to_it(officer, pool):
    send_players(HANNA)
    confirm(officer, reverse("merge"), INTO_ANN)
    rated = "--pool", "elo", "--as-of", "2019-12-31", "--games", "50"
    send_players("id,name,aliases,outside_id,rating\n2,Hanna Berg,H. Berg,uscf:777,1800", *rated)
    send(pool, "Open,2020-01-05,1,Hanne Bergh,400,Bo,400")
    undo(officer)
    assert register()["1"] == ("", "")
    assert register()["2"] == ("H. Berg|Hanne Bergh", "fide:123456|uscf:777")
    assert set(ratings(pool)) == {"Hanna Berg", "Bo"}


def test_spelling_stays_while_another_merged_record_has_that_name(officer):
    send_players("id,name\n1,Ann Lee\n2,Hanna Berg\n3,Hanna Berg")
    for source in "23":
        confirm(officer, reverse("merge"), {"source": source, "target": "1"})
    officer.client.post(reverse("undo_merge", args=[Merge.objects.last().pk]))
    assert register()["1"] == ("Hanna Berg", "")
    undo(officer)
    assert register()["1"] == ("", "")


@pytest.mark.parametrize(("source", "target", "gain"), [("1", "2", 20), ("2", "1", 10)])
def test_undo_gives_an_erased_record_the_k_that_it_had(officer, source, target, gain):
    pool = juniors_pool()
    send(pool, f"Open,2020-01-05,1,{Player.objects.get(public_id=source)},400,Bo,300")
    confirm(officer, reverse("merge"), {"source": source, "target": target})
    for _again in range(2):
        erase_player(Player.objects.get(public_id=target), [], {}, by=None)
    undo(officer)
    assert f"Open,,2020-01-05,{source},Erased player,2000,{2000 + gain}," in history(pool)


@pytest.mark.parametrize("row", ["2,Hanna Berg", ",Hanna Berg"])
def test_row_for_the_merged_record_gives_the_kept_player_none_of_its_details(officer, row):
    send_players("id,name,club,birth_year\n1,Ann Lee,Eastmere,1970\n2,Hanna Berg,,")
    confirm(officer, reverse("merge"), INTO_ANN)
    send_players(f"id,name,club,birth_year\n{row},Westby,2012")
    undo(officer)
    rows = command("export_players").rows
    assert [(each["club"], each["birth_year"]) for each in rows] == [
        ("Eastmere", "1970"),
        ("Westby", "2012"),
    ]


def test_list_preview_says_that_a_row_is_a_merged_records(officer):
    send_players(HANNA)
    confirm(officer, reverse("merge"), INTO_ANN)
    review = upload(officer, None, "name,club\nHanna Berg,Westby", page="upload_players")
    assert "merged into Ann Lee (1), whose details stay" in text_of(officer.client.get(review))


def test_every_table_that_can_note_a_merged_record_follows_a_merge():
    noting = {table for table, column in links_to_player() if column == "entered_as"}
    assert noting == set(FOLLOWING)

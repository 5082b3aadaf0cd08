from pathlib import Path

import pytest
from django.db import connection
from django.urls import reverse

from federation.database import is_sqlite
from federation.models import Player
from ratings.models import Merge
from ratings.people.erasure import Erasure
from tournaments.formats.sheet_writer import write_xlsx
from tournaments.models import Entry, Upload

from ..office import (
    command,
    confirm,
    decide,
    draft,
    make_pool,
    ratings,
    send,
    send_players,
    sheet,
    text_of,
    upload,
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


@pytest.mark.django_db(transaction=True)
def test_erased_name_is_nowhere_in_the_database_and_no_rating_moves(admin, director, client):
    pool = make_pool("fide", slug="elo")
    players = "id,name,club,country,birth_year,aliases,outside_id,rating\n"
    players += "1,Zoë Quillfeather,Eastmere,ZZQ,2007,Zozo Qf,fide:7654321,2000\n"
    players += "2,Bo,Eastmere,,,,,2000\n3,Zoe Quilfeather,,,,,,"
    send_players(players, "--pool", "elo", "--as-of", "2019-12-31", "--games", "99")
    send(
        pool,
        "Zoe Quillfeather Cup,2020-01-05,1,Zoë Quillfeather,400,Bo,300\n"
        "Quillfeather Gala,2020-01-09,1,Zoe Quilfeather,400,Bo,310",
    )
    command("publish_list", "--pool", "elo", "--date", "2020-01-31")
    send_players("id,name\n1,Zoë Quillfeather-Ek")
    confirm(admin, reverse("merge"), {"source": "3", "target": "1"})
    command(
        "publish_list",
        "--pool",
        "elo",
        "--date",
        "2020-01-31",
        "--reason",
        "QUILLFEATHER, Zoë's games",
    )
    client.post(
        reverse("new_report", args=[pool.tournaments.first().pk]), {"text": "zozo qf cheated"}
    )
    upload(director, pool, sheet("Next,2020-03-01,1,Zoë Quillfeather,1,Bo,0").encode("utf-16"))
    upload(director, pool, write_xlsx([["name"], ["Quillfeather, Zoe"]]))
    upload(director, pool, sheet("Other,2020-03-01,1,Cy,1,Bo,0"))
    before = [row["rating"] for row in command("export_ratings", "--pool", "elo").rows]

    words = {"words": "Quillfeather", "shown": "Quillfeather", "erase": ""}
    page = admin.client.post(reverse("erase", args=["1"]), words, follow=True)
    assert "Backups and downloads made before now still hold" in text_of(page)

    with connection.cursor() as cursor:
        tables = connection.introspection.table_names()
        dump = repr([cursor.execute(f"SELECT * FROM {t}").fetchall() for t in tables]).casefold()
    for secret in ("quillfeather", "quilfeather", "zoë", "zoe ", "zozo", "'zzq'", "fide:7654321"):
        assert secret not in dump
    if is_sqlite():
        files = Path(connection.settings_dict["NAME"]).parent.glob("test.sqlite3*")
        assert b"feather" not in b"".join(path.read_bytes() for path in files).lower()
    assert (
        list(Player.objects.filter(erased=True).values_list("birth_year", "club"))
        == [(None, None)] * 2
    )
    assert Upload.objects.count() == 1
    command("recalculate", "--full")
    assert [row["rating"] for row in command("export_ratings", "--pool", "elo").rows] == before
    assert command("verify_list", "--all").out.count("confirmed") == 2
    assert "1 Erased player 2020" in text_of(client.get("/ratings/elo/lists/2020-01-31/1/"))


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


@pytest.mark.parametrize(
    ("name", "text", "erased"),
    [
        ("Ján Novák", "Memoriál Jána Nováka", "Memoriál […]"),
        ("Zoltán Quirky", "Zoltán Quirkys minne, Z. Quirky, #ZoltanQuirky", "[…] minne, […], #[…]"),
        ("Вера Ольхова", "Кубок Веры Ольховой", "Кубок […]"),
        ("Ann Lee", "Ann Young and Bo Lee, a league", "Ann Young and Bo Lee, a league"),
    ],
)
def test_name_is_erased_with_endings_and_initials_and_other_names_stay(db, name, text, erased):
    assert Erasure(Player.objects.create(public_id="1", name=name)).scrub(text) == erased


def test_duplicates_page_needs_no_pool(officer):
    assert "No two names look alike" in text_of(officer.client.get(reverse("duplicates")))

import datetime as dt
import json

import pytest
from django.core.management import CommandError
from django.db import connection
from django.urls import reverse

from federation.models import Federation, Player, Pool
from ratings.lists.age_groups import AgeGroups
from ratings.lists.publishing import prepare_due_lists
from ratings.models import HistoryRow, ListRow, LiveRating, OfficialList, Run
from ratings.players.merge import merge_players
from ratings.pools.rules import change_rules
from ratings.queued_runs import do_queued
from tests.office import (
    HEADER,
    command,
    make_pool,
    ratings,
    send,
    send_players,
    text_of,
    upload,
    with_file,
)
from tests.ratings.lists.steps import preview, publish
from tournaments.formats import limits
from tournaments.formats.records import GameRecord
from tournaments.models import Batch, Entry, PackedGames
from tournaments.packing import pack

OPEN = "Open,2020-01-05,1,Ann,400,Bo,300"
CUP = "Cup,2020-02-05,1,Ann,300,Cy,400"
JANUARY = "rank,id,player,rating,games\n1,P1,Ann,1563,1\n2,P2,Bo,1537,1\n"


def listed(day, slug="elo"):
    return command("export_ratings", "--pool", slug, "--list", day)


def test_list_has_all_that_ended_up_to_and_including_its_day(pool):
    send(pool, f"{OPEN}\n{CUP}")
    publish("2020-01-05")
    assert listed("2020-01-05").out == JANUARY
    with pytest.raises(CommandError, match=r"no official list for 2020-01-06\. Lists: 2020-01-05"):
        listed("2020-01-06")


def test_tournament_still_running_at_the_cut_off_is_left_out_even_when_ordered_by_first_day(
    db, client
):
    pool = make_pool("elo", tournaments="games", order="first_day")
    send(
        pool, f"{OPEN},\nLong,2020-02-05,1,Ann,300,Bo,400,2020-01-01", header=f"{HEADER},start_date"
    )
    publish("2020-01-31")
    assert listed("2020-01-31").out == JANUARY
    assert "1 Ann 1563" in text_of(client.get("/ratings/elo/", {"as_of": "2020-01-31"}))


def test_dry_run_and_a_future_date_publish_nothing(pool):
    send(pool, OPEN)
    assert "Entering:\n  Ann (P1): — → 1563" in publish("2020-01-31", "--dry-run").out
    with pytest.raises(CommandError, match="has not come yet"):
        publish("2099-01-31")
    assert not OfficialList.objects.exists()


def test_preview_shows_what_an_admin_must_know(admin):
    pool = make_pool("elo", tournaments="games", thresholds="Expert 1560", idle_months=1)
    send(pool, OPEN)
    publish("2020-01-31")
    send(pool, f"{CUP}\nLate,2020-01-02,1,Di,400,Eve,300")
    send(pool, "Gala,2020-02-20,1,Ann,400,Bo,310", approve=False)
    page = text_of(admin.client.get(preview(admin, pool, "2020-02-29")))
    assert "Not approved, and so not counted Gala" in page
    assert "Changes to earlier periods Tournament approved: Late (2 Jan 2020)" in page
    assert "Cy — → 1563 ↑ Expert" in page
    assert "Ann 1563 → 1550 ↓ Expert" in page
    assert "Ratings that change Player Before Change After Ann 1563 −13 1550" in page
    assert "No longer on the list Player Before Change After Bo 1537 —" in page


@pytest.mark.parametrize(
    ("meanwhile", "is_published"),
    [
        (lambda pool, admin: send(pool, CUP), True),
        (lambda pool, admin: send_players("id,name\nP1,Anne"), True),
        (lambda pool, admin: send(pool, "Late,2020-01-02,1,Ann,410,Bo,300"), False),
        (lambda pool, admin: publish("2020-01-10"), False),
        (
            lambda pool, admin: admin.client.post(
                "/office/players/P2/", {"name": "Bo", "unlisted": "on"}
            ),
            False,
        ),
    ],
)
def test_exactly_the_preview_is_published_unless_its_inputs_changed(
    admin, pool, client, meanwhile, is_published
):
    send(pool, OPEN)
    address = preview(admin, pool, "2020-01-31")
    assert client.get("/ratings/elo/lists/2020-01-31/").status_code == 404
    meanwhile(pool, admin)
    page = admin.client.post(address, {"do": "publish"}, follow=True)
    if is_published:
        assert listed("2020-01-31").out == JANUARY
        admin.client.post(address, {"do": "publish"})
        assert OfficialList.objects.count() == 1
    else:
        assert "Preview it again" in text_of(page)
        assert not OfficialList.objects.published().filter(cut_off="2020-01-31").exists()


def test_list_shows_movement_since_the_previous_one(pool, client):
    send(pool, f"{OPEN}\n{CUP}")
    publish("2020-01-31")
    publish("2020-02-29")
    page = text_of(client.get("/ratings/elo/lists/2020-02-29/"))
    assert "1 Cy 1563 new 1 5 Feb 2020 2 −1 Ann 1550 −13 2 5 Feb 2020 3 −1 Bo 1537 0 1" in page
    assert "Official, 29 Feb 2020 1550" in text_of(client.get("/players/P1/"))


def test_wrong_list_gets_a_numbered_revision_and_each_stays_readable(pool, client):
    send(pool, OPEN)
    publish("2020-01-31")
    send(pool, "Open,2020-01-05,1,Ann,300,Bo,400", "--replace")
    send_players("id,name\nP2,Bosse")
    assert listed("2020-01-31").out == JANUARY
    with pytest.raises(CommandError, match="needs a reason"):
        publish("2020-01-31")
    publish("2020-01-31", "--reason", "Scores were swapped")
    latest = text_of(client.get("/ratings/elo/lists/2020-01-31/"))
    assert "Revision 2" in latest
    assert (
        "Scores were swapped Errata (2) Player Was Now"
        " Bosse Rating 1537 1563 Rank 2 1 Player Bo Bosse Ann Rating 1563 1537 Rank 1 2"
    ) in latest
    first = text_of(client.get("/ratings/elo/lists/2020-01-31/1/"))
    assert "revised since" in first
    assert "1 Ann 1563 1 5 Jan 2020 2 Bo 1537" in first
    assert command("verify_list", "--all").out.count("confirmed") == 2


def test_pool_says_who_is_listed_on_live_and_official_lists(officer, client):
    pool = make_pool("elo", tournaments="games", least_games=2)
    send(pool, f"{OPEN}\n{CUP}\nGala,2020-03-05,1,Bo,400,Di,300")
    officer.client.post("/office/players/P1/", {"name": "Ann", "unlisted": "on"})
    publish("2020-03-31")
    assert [(row["rank"], row["player"]) for row in listed("2020-03-31").rows] == [("1", "Bo")]
    assert "1 player" in text_of(client.get("/ratings/elo/"))
    assert "Rank not listed" in text_of(client.get("/players/P1/"))
    assert len(ratings(pool)) == 4
    Pool.objects.update(idle_months=24)
    assert "Nobody is listed" in text_of(client.get("/ratings/elo/"))
    assert "1 Bo" in text_of(client.get("/ratings/elo/", {"as_of": "2022-03-05"}))
    assert "Nobody is listed" in text_of(client.get("/ratings/elo/", {"as_of": "2022-03-06"}))


def test_proof_has_ids_and_no_personal_details_and_verifies(db, client):
    pool = make_pool("fide")
    players = "id,name,club,birth_year,rating\n1,Annika,Eastmere,2007,2000\n2,Bosse,,1961,2000"
    send_players(players, "--pool", "fide", "--as-of", "2019-12-31", "--games", "99")
    send(pool, "Annika Cup,2020-01-05,1,Annika,400,Bosse,300")
    publish("2020-01-31", slug="fide")
    assert [row["rating"] for row in listed("2020-01-31", "fide").rows] == ["2020", "1990"]
    proof = client.get("/ratings/fide/lists/2020-01-31/1/proof.json").getvalue().decode()
    content = json.dumps(json.loads(proof)["content"])
    assert not any(word in content for word in ("Annika", "Bosse", "Eastmere", "2007", "1961"))
    checksum = OfficialList.objects.get().checksum
    assert f"confirmed. Players: 2. Checksum: {checksum}" in with_file("verify_list", proof).out


def test_proof_that_is_larger_than_an_import_may_be_is_verified(pool, client, monkeypatch):
    send(pool, OPEN)
    publish("2020-01-31")
    proof = client.get("/ratings/elo/lists/2020-01-31/1/proof.json").getvalue().decode()
    monkeypatch.setattr(limits, "FILE_BYTES", len(proof) // 2)
    assert "confirmed. Players: 2." in with_file("verify_list", proof).out
    with pytest.raises(CommandError, match=r"missing\.json: No such file"):
        command("verify_list", "missing.json")


def test_altered_proof_names_the_rows_that_differ(pool, client):
    send(pool, f"{OPEN}\n{CUP}")
    publish("2020-02-29")
    proof = client.get("/ratings/elo/lists/2020-02-29/1/proof.json").getvalue().decode()
    with pytest.raises(
        CommandError, match=r"(?s)checksum.*Player P2 has .*1540.*should have .*1537"
    ) as refusal:
        with_file("verify_list", proof.replace("1537.0", "1540.0"))
    assert "P1" not in str(refusal.value)
    for damaged in (proof[:50], "[]", proof.replace('"elo"', '"other"')):
        with pytest.raises(CommandError, match="is not a proof file"):
            with_file("verify_list", damaged)
    ListRow.objects.filter(name="Cy").update(rating=2000)
    with pytest.raises(CommandError, match="Player P3"):
        command("verify_list", "--all")


def test_earlier_list_is_imported_as_published_and_marked(admin, pool, client):
    send(pool, OPEN)
    old = 'name,rating\n"ANN",1700\nOld Timer,1700\nBo,1400'
    admin.client.post(
        upload(admin, pool, old, page="upload_list"), {"do": "import", "as_of": "1999-12-31"}
    )
    with_file("import_list", old, "--pool", "elo", "--date", "1998-12-31")
    page = text_of(client.get("/ratings/elo/lists/1999-12-31/"))
    assert "1 ANN 1700 1 Old Timer 1700 3 Bo 1400" in page
    assert "Not replayable" in page
    assert command("verify_list", "--all").out.count("not replayable") == 2
    assert (ratings(pool), Player.objects.count()) == ({"Ann": 1563, "Bo": 1537}, 3)


@pytest.mark.parametrize(
    ("months", "cut_off"), [(1, "2021-07-31"), (3, "2021-06-30"), (12, "2020-12-31")]
)
def test_preview_is_prepared_once_for_each_period(admin, monkeypatch, months, cut_off):
    make_pool("elo", list_interval=months)
    monkeypatch.setattr(Federation, "now", lambda self: dt.datetime(2021, 8, 15))
    prepare_due_lists()
    waiting = OfficialList.objects.get()
    assert (str(waiting.cut_off), waiting.revision) == (cut_off, None)
    do_queued(waiting.run.pk)
    assert waiting.get_absolute_url() in admin.client.get("/desk/").text
    admin.client.post(waiting.get_absolute_url(), {"do": "discard"})
    prepare_due_lists()
    assert not OfficialList.objects.exists()


def test_official_recalculation_repairs_wrong_live_ratings_loudly(pool):
    send(pool, OPEN)
    ratings(pool)
    HistoryRow.objects.filter(player__name="Ann").update(after=1)
    LiveRating.objects.filter(player__name="Ann").update(rating=1)
    assert "were wrong, and are repaired" in publish("2020-01-31").err
    assert ratings(pool)["Ann"] == 1563


def test_preview_that_a_dying_worker_left_is_shown_as_failed(admin, pool):
    address = admin.client.post(reverse("new_list"), {"pool": pool.pk, "cut_off": "2020-01-31"}).url
    Run.objects.update(state="running")
    do_queued(Run.objects.get().pk)
    assert "The worker stopped before it had finished" in text_of(admin.client.get(address))
    assert admin.client.post(address, {"do": "again"}).url != address


def test_list_keeps_the_age_groups_of_its_year(db, client):
    pool = make_pool("elo", age_groups="U18 0-17")
    send_players("id,name,birth_year\n1,Ann,2003")
    send(pool, OPEN)
    publish("2020-01-31")
    send_players("id,name,birth_year\n1,Ann,1970")
    assert "Ann U18" in text_of(client.get("/ratings/elo/lists/2020-01-31/", {"group": "U18"}))


def swap_the_scores_by_sql():
    connection.cursor().execute("UPDATE tournaments_game SET score1 = 300, score2 = 400")


def test_official_recalculation_rates_the_game_rows_and_repairs_their_copies_loudly(pool, caplog):
    send(pool, OPEN)
    ratings(pool)
    swap_the_scores_by_sql()
    assert "Stored copy of the games repaired: Open" in publish("2020-01-31").err
    assert "were wrong: repaired" in caplog.text
    assert [row["player"] for row in listed("2020-01-31").rows] == ["Bo", "Ann"]
    command("recalculate", "--full")
    assert ratings(pool) == {"Ann": 1537, "Bo": 1563}
    assert list(Entry.objects.values_list("won", "lost")) == [(0, 1), (1, 0)]
    assert "confirmed" in command("verify_list", "--all").out
    assert publish("2020-02-29").err == ""


@pytest.mark.parametrize(
    "content", [b"", b"rot", pack([GameRecord("1", (1, 2), (300, 400))])], ids=str
)
def test_preview_names_the_tournament_whose_packed_copy_was_damaged(admin, pool, content):
    send(pool, f"{OPEN}\n{CUP}")
    right = ratings(pool)
    PackedGames.objects.filter(section__revision__name="Open").update(content=content)
    page = text_of(admin.client.get(preview(admin, pool, "2020-01-31")))
    assert page.count("Stored copy of the games repaired") == 1
    assert "Stored copy of the games repaired: Open" in page
    assert list(ListRow.objects.values_list("name", "rating")) == [("Ann", 1563), ("Bo", 1537)]
    command("recalculate", "--full")
    assert ratings(pool) == right


def test_official_list_does_not_rest_on_the_packed_copy(pool, monkeypatch):
    send(pool, OPEN)
    monkeypatch.setattr("ratings.runs.load.unpack", lambda *args, **kwargs: [])
    publish("2020-01-31")
    assert listed("2020-01-31").out == JANUARY


def test_rating_set_and_rules_changed_on_the_cut_off_day_count(pool, admin):
    send(pool, "Open,2020-01-31,1,Ann,400,Bo,300")
    send_players("name,rating,games\nCy,1700,30", "--pool", "elo", "--as-of", "2020-01-31")
    change_rules(pool, dt.date(2020, 1, 31), {"start": 1000, "tournaments": "games"}, by=admin)
    publish("2020-01-31")
    assert [row["rating"] for row in listed("2020-01-31").rows] == ["1700", "1013", "987"]


def test_result_on_the_cut_off_day_outdates_a_preview(admin, pool):
    send(pool, OPEN)
    address = preview(admin, pool, "2020-01-31")
    send(pool, "Gala,2020-01-31,1,Ann,300,Cy,400")
    assert "Preview it again" in text_of(admin.client.post(address, {"do": "publish"}))
    assert not OfficialList.objects.published().exists()


def test_movement_after_a_merge_is_from_the_kept_records_own_row(pool):
    send(pool, f"{OPEN}\nOpen,2020-01-05,2,Anne,300,Cy,400")
    publish("2020-01-31")
    anne, ann = (Player.objects.get(name=name) for name in ("Anne", "Ann"))
    merge_players(anne, ann, by=None)
    publish("2020-02-29")
    assert ListRow.objects.get(of__cut_off="2020-02-29", player=ann).previous_rating == 1563


def test_age_group_holds_both_its_ages_and_no_others(db):
    groups = AgeGroups(make_pool("elo", age_groups="Youth 12-17"), 2020)
    assert [groups.of(2020 - age) for age in (11, 12, 17, 18)] == [[], ["Youth"], ["Youth"], []]


def test_player_who_is_only_on_a_preview_is_not_public(admin, pool, client):
    send_players("name,rating,games\nCy,1700,30", "--pool", "elo", "--as-of", "2020-01-01")
    preview(admin, pool, "2020-01-31")
    command("undo_import", Batch.objects.get().pk)
    assert ListRow.objects.get().name == "Cy"
    assert client.get("/players/P1/").status_code == 404

"""Categories: who is in them, and the lists that they filter."""

import csv
import io

import pytest
from django.core.management import CommandError
from django.urls import reverse

from federation.models import Category, PlayerCategory
from federation.models.categories import MOST_CATEGORIES
from ratings.lists.errata import errata
from ratings.lists.publishing import ask_for_preview
from ratings.management.rating import work_now
from ratings.models import ListRow, OfficialList
from ratings.players.erase import erase_player
from ratings.players.merge import merge_players, undo_merge
from ratings.runs.live import rate_pool
from tests.office import (
    command,
    edit_player,
    player_named,
    player_page,
    send,
    send_players,
    text_of,
    upload,
)
from tournaments.models import Batch

PLAYERS = "id,name,club,rating\n1,Ann,A,2000\n2,Bo,A,1900\n3,Cy,B,1800\n4,Di,A,1700"


def add(officer, name):
    return officer.client.post(reverse("new_category"), {"name": name})


def put(officer, name, names, do="add"):
    address = reverse("category", args=[Category.objects.get(name=name).pk])
    return officer.client.post(address, {"names": names, "do": do}, follow=True)


def listed(client, address):
    text = client.get(f"{address}&download=csv").content.decode("utf-8-sig")
    return [f"{row['#']} {row['Player']}" for row in csv.DictReader(io.StringIO(text))]


def placed():
    rows = PlayerCategory.objects.filter(player__merged_into=None)
    return sorted(map(" ".join, rows.values_list("player__name", "category__name")))


@pytest.fixture
def categories(officer, pool):
    send_players(PLAYERS, "--pool", "elo", "--as-of", "2019-12-31", "--games", "50")
    rate_pool(pool)
    add(officer, "Women")
    add(officer, "Students")
    put(officer, "Women", "Ann\nCy\n4")
    put(officer, "Students", "Bo\nDi")


@pytest.mark.parametrize("address", ["?", "?as_of=2020-01-01", "lists/2020-01-31/?"])
def test_every_list_is_filtered_with_places_of_its_own(categories, client, address):
    command("publish_list", "--pool", "elo", "--date", "2020-01-31")
    address = f"/ratings/elo/{address}"
    assert listed(client, f"{address}&category=Women") == ["1 Ann", "2 Cy", "3 Di"]
    assert listed(client, f"{address}&category=Women&club=A") == ["1 Ann", "2 Di"]
    assert listed(client, f"{address}&category=Students") == ["1 Bo", "2 Di"]
    assert listed(client, f"{address}&category=Nobody") == []


def test_api_and_a_players_page_name_the_categories(categories, client):
    lines = client.get("/api/v1/pools/elo/ratings").json()["items"]
    expected = [["Women"], ["Students"], ["Women"], ["Students", "Women"]]
    assert [each["categories"] for each in lines] == expected
    assert [
        each["categories"] for each in client.get("/api/v1/players").json()["items"]
    ] == expected
    assert "Students · Women" in text_of(client.get("/players/4/"))


def test_official_list_and_its_revisions_keep_their_categories(categories, officer, client):
    publish = "publish_list", "--pool", "elo", "--date", "2020-01-31"
    command(*publish)
    put(officer, "Students", "Bo", "take-out")
    put(officer, "Students", "Ann")
    command(*publish, "--reason", "Again")
    second, first = OfficialList.objects.all()
    for official in (first, second):
        address = f"{official.get_absolute_url()}?category=Students"
        assert listed(client, address) == ["1 Bo", "2 Di"]
    assert (errata(second), second.checksum) == ([], first.checksum)
    assert listed(client, "/ratings/elo/?category=Students") == ["1 Ann", "2 Di"]
    erase_player(player_named("Di"), [], {}, by=None)
    assert [row.categories for row in ListRow.objects.filter(player__erased=True)] == [[], []]
    assert placed() == ["Ann Students", "Ann Women", "Cy Women"]


def test_revision_renews_one_category_and_keeps_the_others(categories, officer, admin, client):
    put(officer, "Women", "Ann", "take-out")
    publish = "publish_list", "--pool", "elo", "--date", "2020-01-31"
    command(*publish)
    put(officer, "Women", "Ann")
    put(officer, "Students", "Bo", "take-out")
    first = OfficialList.objects.get()
    preview = ask_for_preview(first.pool, first.cut_off, by=admin)
    work_now(preview.run)
    address = preview.get_absolute_url()
    assert dict(admin.client.get(address).context["categories"]) == {"Students": 1, "Women": 1}
    for _twice in range(2):
        page = admin.client.post(address, {"renew": "Women"}, follow=True)
    assert dict(page.context["categories"]) == {"Students": 1}
    admin.client.post(address, {"do": "publish", "reason": "Ann was left out"})
    admin.client.post(address, {"renew": "Students"})
    command(*publish, "--reason", "Again")
    third, second, first = OfficialList.objects.all()
    assert errata(second) == [("Ann", [("Category", "—", "Women")])]
    assert listed(client, f"{first.get_absolute_url()}?category=Women") == ["1 Cy", "2 Di"]
    for official in (second, third):
        address = f"{official.get_absolute_url()}?category="
        assert listed(client, f"{address}Women") == ["1 Ann", "2 Cy", "3 Di"]
        assert listed(client, f"{address}Students") == ["1 Bo", "2 Di"]


def test_previewing_again_keeps_a_renewed_category(categories, officer, admin, client):
    command("publish_list", "--pool", "elo", "--date", "2020-01-31")
    put(officer, "Women", "Ann", "take-out")
    put(officer, "Students", "Bo", "take-out")
    first = OfficialList.objects.get()
    preview = ask_for_preview(first.pool, first.cut_off, by=admin)
    work_now(preview.run)
    admin.client.post(preview.get_absolute_url(), {"renew": "Women"})
    for _twice in range(2):
        admin.client.post(preview.get_absolute_url(), {"do": "again"})
        preview = OfficialList.objects.get(revision=None)
        work_now(preview.run)
    assert "as they are today: Women." in admin.client.get(preview.get_absolute_url()).text
    admin.client.post(preview.get_absolute_url(), {"do": "publish", "reason": "Wrong"})
    address = "/ratings/elo/lists/2020-01-31/?category="
    assert listed(client, f"{address}Women") == ["1 Cy", "2 Di"]
    assert listed(client, f"{address}Students") == ["1 Bo", "2 Di"]


def test_command_renews_a_category(categories, officer, client):
    publish = "publish_list", "--pool", "elo", "--date", "2020-01-31", "--reason", "Again"
    command(*publish)
    put(officer, "Students", "Bo", "take-out")
    assert "Students: 1" in command(*publish, "--dry-run").out
    with pytest.raises(CommandError, match="No category “Studnets”"):
        command(*publish, "--renew-category", "Studnets")
    command(*publish, "--renew-category", "Students")
    assert listed(client, "/ratings/elo/lists/2020-01-31/?category=Students") == ["1 Di"]


def test_without_categories_no_page_speaks_of_them(officer, pool):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    rate_pool(pool)
    for address in ("/ratings/elo/", "/ratings/elo/?download=csv", "/office/players/P1/"):
        assert "categor" not in officer.client.get(address).text.lower()


def test_a_players_form_changes_only_what_was_ticked_on_it(categories, officer):
    page = player_page(officer, 1)
    put(officer, "Students", "Ann")
    edit_player(officer, 1, page, in_categories=[])
    assert [each for each in placed() if "Ann" in each] == ["Ann Students"]
    edit_player(officer, 1, in_categories=[Category.objects.get(name="Women").pk])
    assert [each for each in placed() if "Ann" in each] == ["Ann Women"]


def test_names_are_checked_and_stay_text(categories, officer):
    assert "already a category" in text_of(add(officer, " women "))
    assert "separate categories" in text_of(add(officer, "Women, 50+"))
    add(officer, "<i>Odd</i>")
    put(officer, "<i>Odd</i>", "Ann")
    for address in ("/office/players/1/", "/players/1/", "/ratings/elo/"):
        page = officer.client.get(address).text
        assert ("&lt;i&gt;Odd" in page, "<i>Odd" in page) == (True, False)


def test_the_last_category_that_there_can_be_filters_too(categories, officer, client):
    for number in range(3, MOST_CATEGORIES + 1):
        Category.objects.create(name=f"C{number}").players.create(player=player_named("Cy"))
    assert f"at most {MOST_CATEGORIES}" in text_of(add(officer, "One more"))
    assert listed(client, f"/ratings/elo/?category=C{MOST_CATEGORIES}") == ["1 Cy"]


def test_renaming_and_deleting(categories, officer):
    women, students = (
        reverse("edit_category", args=[c.pk]) for c in Category.objects.order_by("pk")
    )
    officer.client.post(women, {"name": "Ladies", "seen": "Women"})
    stale = officer.client.post(women, {"name": "Girls", "seen": "Women"})
    assert "changed after you opened it" in text_of(stale)
    officer.client.post(students, {"delete": ""})
    assert placed() == ["Ann Ladies", "Cy Ladies", "Di Ladies"]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_merges_are_undone_in_any_order(categories, order):
    before = placed()
    merges = [
        merge_players(player_named(name), player_named("Bo"), by=None) for name in ("Ann", "Cy")
    ]
    undo_merge(merges[order[0]], by=None)
    assert [each for each in placed() if "Bo" in each] == ["Bo Students", "Bo Women"]
    undo_merge(merges[order[1]], by=None)
    assert placed() == before


def test_a_category_that_a_series_uses_stays(categories, officer):
    women = Category.objects.get(name="Women")
    women.series.create(name="Ladies' Tour", first_day="2020-01-01", last_day="2020-12-31")
    address = reverse("edit_category", args=[women.pk])
    answer = officer.client.post(address, {"delete": ""}, follow=True)
    assert "limited to it: Ladies' Tour" in text_of(answer)
    assert women.players.count() == 3


def test_a_player_list_adds_to_categories_and_its_undo_takes_only_its_own(categories, officer):
    before = placed()
    rows = 'id,name,Categories\n1,Ann,"women, Students"\n2,Bo,\n3,Cy,Students\n5,Eve,Women|Poets'
    text = text_of(officer.client.get(upload(officer, None, rows, page="upload_players")))
    assert "public: anyone can see who is in it. Ann Students Cy Students Eve Women" in text
    assert "added them as categories: Poets" in text
    send_players(rows)
    send_players("id,name,categories\n3,Cy,Students")
    assert placed() == sorted([*before, "Ann Students", "Cy Students", "Eve Women"])
    exported = [row["categories"] for row in command("export_players").rows]
    assert exported == ["Students|Women", "Students", "Students|Women", "Students|Women", "Women"]
    _founding, first, second = Batch.objects.order_by("pk")
    command("undo_import", first.pk)
    assert placed() == sorted([*before, "Cy Students"])
    command("undo_import", second.pk)
    assert placed() == before


def test_a_list_that_gives_a_number_and_a_category_takes_both_back(officer, pool):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    add(officer, "Women")
    send_players("id,name,categories\n7,Ann,Women")
    assert PlayerCategory.objects.get().player.public_id == "7"
    command("undo_import", Batch.objects.latest("pk").pk)
    assert placed() == []

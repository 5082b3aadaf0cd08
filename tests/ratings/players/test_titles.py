"""Titles: defining and awarding them, where they show, and who has reached one."""

import csv
import datetime as dt
import io
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from federation.models import Award, Change, Federation, Player, Title
from federation.players.titles import watched_thresholds
from ratings.imports.undo_plan import UndoPlan
from ratings.models import ListRow, OfficialList
from ratings.players.erase import erase_player
from ratings.players.merge import merge_players, undo_merge
from ratings.runs.live import rate_pool
from tests.office import command, confirm, make_pool, player, send, send_players, text_of
from tournaments.models import Batch, Tournament


def define(officer, short, name, precedence=9, **more):
    data = {"short": short, "name": name, "precedence": precedence, **more}
    return officer.client.post(reverse("new_title"), data)


def award(officer, public_id, short, day):
    data = {"title": Title.objects.get(short=short).pk, "day": day}
    return officer.client.post(reverse("new_award", args=[public_id]), data, follow=True)


def opened(officer, address):
    return {each.name: each.value() or "" for each in officer.client.get(address).context["form"]}


def marks(response):
    return re.findall(r'class="title-mark"[^>]*>(.*?)<', response.text)


def held():
    awards = Award.objects.values_list("player__public_id", "title__short", "day")
    return sorted(" ".join(map(str, each)) for each in awards)


@pytest.fixture
def titled(officer, pool):
    """Ann is an expert from February and a master from April. She plays in January and March."""
    send_players("id,name,club\n1,Ann,Eastmere\n2,Bo,Eastmere")
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300\nCup,2020-03-05,1,Ann,400,Bo,300")
    rate_pool(pool)
    define(officer, "E", "Expert")
    define(officer, "M", "Master", 1)
    award(officer, 1, "M", "2020-04-01")
    award(officer, 1, "E", "2020-02-01")


def test_pages_show_the_highest_title_held_on_their_day(titled, client):
    first, second = (each.get_absolute_url() for each in Tournament.objects.order_by("pk"))
    expected = {
        "/ratings/elo/": ["M"],
        "/ratings/elo/?as_of=2020-01-31": [],
        "/ratings/elo/?as_of=2020-02-01": ["E"],
        "/ratings/elo/?as_of=2020-04-01": ["M"],
        "/": ["M"],
        first: [],
        second: ["E", "E"],
        "/players/1/": ["M"],
        "/players/2/": [],
        "/search/?q=ann": ["M"],
        player(1).club.get_absolute_url(): ["M"],
    }
    assert {address: marks(client.get(address)) for address in expected} == expected
    page = text_of(client.get("/players/1/"))
    assert re.search("Master since .*Apr.* · Expert since .*Feb", page)


def test_downloads_and_the_api_have_the_title_as_its_own_field(titled, client):
    text = client.get("/ratings/elo/?download=csv").content.decode("utf-8-sig")
    rows = [(row["Player"], row["Title"]) for row in csv.DictReader(io.StringIO(text))]
    assert rows == [("Ann", "M"), ("Bo", "")]
    lines = client.get("/api/v1/pools/elo/ratings").json()["items"]
    assert [(each["player"]["name"], each["title"]) for each in lines] == [
        ("Ann", "M"),
        ("Bo", None),
    ]
    ann = client.get("/api/v1/players/1").json()
    assert (ann["name"], ann["title"]) == ("Ann", "M")
    assert ann["awards"] == [
        {"title": "M", "name": "Master", "date": "2020-04-01"},
        {"title": "E", "name": "Expert", "date": "2020-02-01"},
    ]
    cup = client.get(f"/api/v1/tournaments/{Tournament.objects.latest('pk').pk}").json()
    assert [each["title"] for each in cup["sections"][0]["standings"]] == ["E", None]


def test_official_list_keeps_the_title_of_its_cut_off_until_an_erasure(titled, officer, client):
    command("publish_list", "--pool", "elo", "--date", "2020-03-31")
    address = reverse("edit_award", args=[Award.objects.get(title__short="E").pk])
    officer.client.post(address, {"remove": ""})
    assert marks(client.get(OfficialList.objects.get().get_absolute_url())) == ["E"]
    erase_player(player(1), [], {}, by=None)
    assert (held(), set(ListRow.objects.values_list("title", flat=True))) == ([], {""})
    assert "merged or erased" in text_of(award(officer, 1, "E", "2020-01-01"))


def test_without_titles_there_is_no_column_no_button_and_one_query(pool, officer):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    rate_pool(pool)
    for address in ("/ratings/elo/", "/search/?q=ann", Tournament.objects.get().get_absolute_url()):
        with CaptureQueriesContext(connection) as queries:
            officer.client.get(address)
        assert len([q for q in queries if re.search("federation_(title|award)", q["sql"])]) == 1
    assert "Title" not in officer.client.get("/ratings/elo/?download=csv").text
    assert "Titles" not in text_of(officer.client.get("/office/players/P1/"))


def test_titles_make_room_for_one_another_and_are_not_made_twice(titled, officer):
    define(officer, "CM", "Candidate Master", 2)
    assert "already a title" in text_of(define(officer, "cm", "Candidate Master", 2))
    order = Title.objects.values_list("precedence", "short")
    assert list(order) == [(1, "M"), (2, "CM"), (3, "E")]
    for title in Title.objects.filter(short__in=["M", "CM"]):
        officer.client.post(title.get_absolute_url(), {"delete": ""})
    assert list(order.all()) == [(1, "M"), (2, "E")]


def test_a_title_takes_the_rating_that_its_pool_has_for_its_name(officer):
    pool = make_pool("elo", thresholds="Master 2000;Section B 1600")
    assert "give this title 2000" in text_of(define(officer, "M", "master", pool=pool.pk, rating=9))
    assert "no rating for" in text_of(define(officer, "E", "Expert", pool=pool.pk))
    assert "Choose the pool" in text_of(define(officer, "E", "Expert", rating=1800))
    define(officer, "M", "master", pool=pool.pk, rating=2000)
    define(officer, "E", "Expert", pool=pool.pk, rating=1800)
    assert officer.client.get(reverse("titles")).context["untitled"] == [(pool, "Section B", 1600)]
    pool.thresholds = [["Master", 2100]]
    pool.save()
    assert [each.threshold for each in Title.objects.all()] == [2100, 1800]
    assert watched_thresholds(pool) == [("Master", 2100), ("Expert", 1800)]


def test_an_award_is_not_doubled_and_not_dated_ahead(titled, officer):
    assert "already holds M, since 2020-04-01" in text_of(award(officer, 1, "M", "2020-05-01"))
    tomorrow = Federation.today() + dt.timedelta(1)
    assert "has not come yet" in text_of(award(officer, 2, "M", tomorrow))
    assert held() == ["1 E 2020-02-01", "1 M 2020-04-01"]


def test_a_correction_from_a_stale_page_is_asked_about(titled, officer):
    address = reverse("edit_award", args=[Award.objects.get(title__short="M").pk])
    page = opened(officer, address)
    for _twice in range(2):
        assert officer.client.post(address, page | {"day": "2020-04-02"}).status_code == 302
    logged = Change.objects.filter(reason__contains="→").values_list("reason", flat=True)
    assert list(logged) == ["M 2020-04-01 → M 2020-04-02"]
    answer = officer.client.post(address, page | {"day": "2020-04-03"})
    assert "changed after you opened it" in text_of(answer)
    assert "1 M 2020-04-02" in held()
    officer.client.post(address, {each.name: each.value() for each in answer.context["form"]})
    assert "1 M 2020-04-03" in held()


def test_merge_keeps_the_earlier_award_and_its_undo_gives_each_their_own(titled, officer, client):
    send_players("id,name\n3,Anne\n4,Annie")
    award(officer, 3, "M", "2020-01-01")
    award(officer, 4, "E", "2020-01-02")
    before = held()
    merges = [merge_players(player(each), player(1), by=None) for each in (3, 4)]
    dates = [each["date"] for each in client.get("/api/v1/players/1").json()["awards"]]
    assert dates == ["2020-01-01", "2020-01-02"]
    for merge in merges:
        undo_merge(merge, by=None)
    assert (held(), Award.objects.exclude(entered_as=None).count()) == (before, 0)


def test_a_title_keeps_its_holder_from_deletion_and_from_an_undo(officer):
    send_players("id,name\n1,Ann\n2,Bo")
    define(officer, "M", "Master")
    award(officer, 1, "M", "2020-01-01")
    answer = officer.client.post(reverse("delete_player", args=[1]), follow=True)
    assert "holds a title" in text_of(answer)
    batch = Batch.objects.get()
    assert [each.name for each in UndoPlan(batch).leaving_players()] == ["Bo"]
    command("undo_import", batch.pk)
    assert [each.name for each in Player.objects.all()] == ["Ann"]
    officer.client.post(reverse("edit_award", args=[Award.objects.get().pk]), {"remove": ""})
    assert not Player.objects.exists()


def test_an_award_goes_back_with_a_number_that_is_taken_back(pool, officer):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    send_players("id,name\n7,Ann")
    define(officer, "M", "Master")
    award(officer, 7, "M", "2020-01-01")
    command("undo_import", Batch.objects.latest("pk").pk)
    assert held() == ["P1 M 2020-01-01"]


@pytest.fixture
def reached(officer, pool):
    """Ann wins her way to 2000 and falls back. Cy is set to exactly that, and Di just under it."""
    rated = "--pool", "elo", "--as-of", "2019-12-31", "--games", "50"
    send_players("id,name,rating\n1,Ann,1999\n2,Bo,1900\n3,Cy,2000\n4,Di,1999", *rated)
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300\nCup,2020-03-05,1,Ann,300,Bo,400")
    rate_pool(pool)
    for short, name in [("GM", "Grandmaster"), ("M", "Master"), ("E", "Expert")]:
        define(officer, short, name, **({"pool": pool.pk, "rating": 2000} if short == "M" else {}))
    return reverse("title_candidates", args=[Title.objects.get(short="M").pk])


def waiting(officer, address):
    return officer.client.get(address).context["form"].candidates


def test_those_who_have_ever_reached_a_title_wait_for_it_or_a_higher_one(reached, officer):
    ann, cy = waiting(officer, reached)
    assert (ann.row.player.name, str(ann.day), ann.row.games) == ("Ann", "2020-01-05", 51)
    assert ann.row.after > 2000 > ann.rating_now
    assert (cy.row.player.name, str(cy.day), cy.rating_now) == ("Cy", "2019-12-31", 2000)
    award(officer, 1, "E", "2020-01-01")
    award(officer, 3, "GM", "2020-01-01")
    [ann] = waiting(officer, reached)
    assert (ann.row.player.name, ann.lower_title.short) == ("Ann", "E")


def test_ticked_players_are_awarded_all_or_none_and_once(reached, officer):
    ann, cy = player(1).pk, player(3).pk
    page = opened(officer, reached) | {f"tick-{ann}": "on", f"tick-{cy}": "on"}
    refused = officer.client.post(reached, page | {f"day-{cy}": "2999-01-01"})
    assert ("2999-01-01 has not come" in text_of(refused), held()) == (True, [])
    assert 'value="2999-01-01"' in refused.text
    officer.client.post(reached, page)
    assert "changed after you opened it" in text_of(officer.client.post(reached, page))
    assert held() == ["1 M 2020-01-05", "3 M 2019-12-31"]


def test_an_unfinished_month_reaches_no_title(officer):
    pool = make_pool("fide")
    rated = "--pool", "fide", "--as-of", "2019-12-31", "--games", "50"
    send_players("id,name,rating\n1,Ann,1999\n2,Bo,1900\n3,Cy,1999", *rated)
    today = Federation.today()
    send(pool, f"Open,2020-01-05,1,Ann,400,Bo,300\nCup,{today},1,Cy,400,Bo,300")
    rate_pool(pool)
    define(officer, "M", "Master", pool=pool.pk, rating=2000)
    found = waiting(officer, reverse("title_candidates", args=[Title.objects.get().pk]))
    ended = [("Cy", str(today))] * ((today + dt.timedelta(1)).day == 1)
    assert [(each.row.player.name, str(each.day)) for each in found] == [
        *ended,
        ("Ann", "2020-01-31"),
    ]


def test_withdrawn_results_reach_no_title_and_take_none_away(reached, officer, pool):
    award(officer, 1, "E", "2020-01-05")
    won = Tournament.objects.earliest("pk")
    confirm(officer, reverse("withdraw", args=[won.pk]), {"reason": "Never played"})
    rate_pool(pool)
    assert [each.row.player.name for each in waiting(officer, reached)] == ["Cy"]
    assert held() == ["1 E 2020-01-05"]


def test_a_title_stays_when_an_entry_is_moved(titled, officer, client):
    send_players("id,name\n3,Anne")
    entry = player(1).entries.latest("pk")
    confirm(officer, reverse("move_entry", args=[1]), {"entry": entry.pk, "target": "3"})
    assert player(3).entries.get() == entry
    assert marks(client.get(Tournament.objects.latest("pk").get_absolute_url())) == []
    assert held() == ["1 E 2020-02-01", "1 M 2020-04-01"]

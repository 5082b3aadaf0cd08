"""Season tables of rated tournaments, through the officer's pages and the public's."""

import csv
import datetime as dt
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from federation.models import Category, Change, Player, Pool
from ratings.imports.undo import undo_import
from ratings.models import Series
from ratings.players.erase import erase_player
from ratings.players.memberships import add_members
from ratings.seasons import player_lines
from ratings.seasons.columns import columns_of
from tests.office import HEADER, confirm, decide, draft, send, text_of
from tests.ratings.seasons.steps import (
    RULES,
    add_tournaments,
    all_play_all,
    freeze,
    new_class,
    new_series,
    offered,
    post,
    rate,
    rows_of,
    states,
    totals,
)
from tests.sitemaps import whole_sitemap
from tournaments.models import Announcement, Batch, Revision

SPRING = all_play_all("Spring", "2020-03-01", "Ann Bo Cy")
SUMMER = all_play_all("Summer", "2020-07-01", "Bo Cy Ann")
DIVISIONS = [
    all_play_all("Open", "2020-03-01", *each) for each in [("Ann Bo", "A"), ("Cy Di", "B")]
]


def series_of(officer, **rules):
    series = new_series(officer, **rules)
    add_tournaments(officer, series)
    return series


def choose(officer, series, counts):
    data = {"counts": counts, "of_class": series.classes.get().pk}
    return post(officer, "edit_series_event", series, series.events.get().pk, **data)


def test_grid_strikes_out_dropped_results_and_says_its_rules(officer, pool, client):
    rate(pool, SPRING, SUMMER)
    series = series_of(officer, best=1, qualifying=1)
    page = client.get(series.get_absolute_url())
    assert '<s>3</s><span class="visually-hidden"> dropped </span>' in page.text
    text = text_of(page)
    assert "1 Ann Tied across the line 10 10 place 1 3 dropped place 3" in text
    assert "3 Cy 6 3 dropped place 3 6 place 2" in text
    assert "Points by place: 10, 6, 3, 1. Each place after those gives 0." in text
    assert "A player's best 1 result counts." in text
    assert "runs through players who are level" in text
    assert [row["qualifies"] for row in rows_of(series)] == ["tied", "tied", "no"]


def test_downloads(officer, pool, client):
    rate(pool, SPRING, SUMMER)
    address = series_of(officer, best=1, qualifying=2, tie_rule="latest").get_absolute_url()
    content = client.get(address, {"download": "csv"}).content.decode("utf-8-sig")
    events = ["1. Spring (2020-03-01)", "2. Summer (2020-07-01)"]
    assert list(csv.reader(io.StringIO(content))) == [
        ["Rank", "Id", "Player", "Total", "Qualifies", *events, "Dropped events"],
        ["1", "P2", "Bo", "10", "Qualifies", "6", "10", "#1"],
        ["2", "P1", "Ann", "10", "Qualifies", "10", "3", "#2"],
        ["3", "P3", "Cy", "6", "", "3", "6", "#1"],
    ]
    assert client.get(address, {"download": "xlsx"}).content[:2] == b"PK"


def test_navigation_and_sitemap_have_series_only_once_one_has_an_event(officer, pool, client):
    form = officer.client.get(reverse("new_series")).context["form"]
    assert not form.fields.keys() & {"category", "members", "places"}
    series = new_series(officer, "Grand Prix")
    assert "/series/" not in client.get("/").text + whole_sitemap(client)
    for address in ("/series/", "/api/v1/series"):
        assert "Grand Prix" not in client.get(address).text
    for page in ("series", "api:series", "api:series_rows"):
        assert client.get(reverse(page, args=[series.pk])).status_code == 404
    for address in ("/series/", series.get_absolute_url()):
        assert "Grand Prix" in officer.client.get(address).text
    rate(pool, SPRING)
    add_tournaments(officer, series)
    assert 'href="/series/"' in client.get("/").text
    assert series.get_absolute_url() in whole_sitemap(client)
    assert Change.objects.filter(what="series", by=officer).count() == 3


def test_table_follows_a_correction_and_a_withdrawal(officer, pool):
    rate(pool, SPRING, SUMMER)
    series = series_of(officer)
    assert totals(series) == {"Bo": 16, "Ann": 13, "Cy": 9}
    rate(pool, SPRING.replace("Ann,400,Bo,300", "Ann,300,Bo,400"), flags=["--replace"])
    assert totals(series) == {"Bo": 20, "Ann": 9, "Cy": 9}
    summer = Revision.objects.get(name="Summer").tournament_id
    confirm(officer, reverse("withdraw", args=[summer]), {"reason": "Never played"})
    assert totals(series) == {"Bo": 10, "Ann": 6, "Cy": 3}
    assert states(series) == ["counted", "withdrawn"]


CIRCLE = """Cup,2020-03-01,1,Ann,500,Bo,300
Cup,2020-03-01,2,Bo,400,Cy,300
Cup,2020-03-01,3,Cy,310,Ann,300"""


def test_tied_places_are_equal_ranks_or_equal_points(officer, pool):
    send(pool, CIRCLE)
    Pool.objects.update(tie_breaks=["spread"])
    by_rank = series_of(officer, scale="9 6 3")
    assert totals(by_rank) == {"Ann": 9, "Cy": 6, "Bo": 3}  # +190, −90 and −100
    by_points = series_of(officer, name="Other", scale="9 6 3", tied_places="points")
    assert totals(by_points) == {"Ann": 6, "Bo": 6, "Cy": 6}
    Pool.objects.update(tie_breaks=[])
    assert totals(by_rank) == {"Ann": 6, "Bo": 6, "Cy": 6}


def test_arbiters_ranks_count(officer, pool):
    ranks = [",2,1", ",1,3", ",3,2"]
    rows = "\n".join(row + own for row, own in zip(CIRCLE.splitlines(), ranks, strict=True))
    send(pool, rows, header=f"{HEADER},final_rank1,final_rank2")
    assert totals(series_of(officer)) == {"Bo": 10, "Ann": 6, "Cy": 3}


def test_each_class_has_its_own_points(officer, pool):
    rate(pool, SPRING, SUMMER)
    series = new_series(officer)
    add_tournaments(officer, series, "Spring")
    new_class(officer, series, "Final", "")
    add_tournaments(officer, series)
    assert totals(series) == {"Ann": 10 + 0, "Bo": 6 + 2, "Cy": 3 + 1}
    page = post(officer, "edit_series_class", series, series.classes.last().pk, do="delete")
    assert "This class has events" in text_of(page)


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ("run_on:", {"Ann": 10, "Bo": 6, "Cy": 3, "Di": 1}),
        ("each:", {"Ann": 10, "Bo": 6, "Cy": 10, "Di": 6}),
        ("one:B", {"Cy": 10, "Di": 6}),
    ],
)
def test_divisions_count_only_once_an_officer_has_said_how(officer, pool, client, counts, expected):
    rate(pool, *DIVISIONS)
    series = series_of(officer)
    assert totals(series) == {}
    assert "Open: Not counted until an officer" in text_of(client.get(series.get_absolute_url()))
    freeze(officer, series)
    assert Series.objects.get().frozen_at is None
    choose(officer, series, counts)
    assert totals(series) == expected


def test_each_division_can_be_an_event_with_its_own_class_also_after_an_undo(officer, pool):
    rate(pool, *DIVISIONS)
    series = series_of(officer)
    choose(officer, series, "apart")
    new_class(officer, series, "Minor", "2 1")
    second, minor = series.events.get(section="B").pk, series.classes.last().pk
    for counts in ("one:B", "one:A", "run_on:"):  # The last two would count division A twice.
        post(officer, "edit_series_event", series, second, counts=counts, of_class=minor)
    assert totals(series) == {"Ann": 10, "Bo": 6, "Cy": 2, "Di": 1}
    undo_import(Batch.objects.get(), by=None)
    rate(pool, *DIVISIONS)
    add_tournaments(officer, series)
    assert totals(series) == {"Ann": 10, "Bo": 6, "Cy": 2, "Di": 1}


def test_section_is_never_counted_twice(officer, pool):
    """Joining results to an announcement hands over its event, which is of the whole."""
    rate(pool, *DIVISIONS)
    series = series_of(officer)
    choose(officer, series, "one:A")
    own = series.events.values("tournament_id", "of_class_id", "date").get()
    series.events.create(**own, divisions="run_on")
    assert (states(series), totals(series)) == (["counted", "undecided"], {"Ann": 10, "Bo": 6})


def test_league_takes_no_rule_for_divisions(officer, pool):
    send(
        pool,
        """
        League,2020-03-01,1,Ann,400,Bo,300
        League,2020-03-08,1,Bo,400,Cy,300
        League,2020-03-08,2,Bo,400,Cy,300
        """,
        "--league",
    )
    series = new_series(officer)
    add_tournaments(officer, series, divisions="run_on")
    assert states(series) == ["undecided"]
    choose(officer, series, "league:")
    assert totals(series) == {"Bo": 10, "Ann": 6, "Cy": 3}
    choose(officer, series, "apart")
    assert totals(series) == {"Bo": 6 + 10, "Ann": 10, "Cy": 6}
    assert [str(each.date) for each in columns_of(series)] == ["2020-03-01", "2020-03-08"]


@pytest.mark.parametrize(
    ("places", "expected"), [("overall", {"Bo": 6, "Cy": 3}), ("eligible", {"Bo": 10, "Cy": 6})]
)
def test_category(officer, pool, places, expected):
    rate(pool, SPRING)
    students = Category.objects.create(name="Students")
    for player in Player.objects.exclude(name="Ann"):
        students.players.create(player=player)
    assert totals(series_of(officer, category=students.pk, places=places)) == expected


@pytest.mark.parametrize(
    ("members", "expected"), [("event", {"Ann": 10, "Bo": 10}), ("end", {"Bo": 16})]
)
def test_members_only(officer, pool, members, expected):
    rate(pool, SPRING, SUMMER)
    Player.objects.get(name="Ann").memberships.create(last_day="2020-03-01")
    Player.objects.get(name="Bo").memberships.create(first_day="2020-03-02", last_day="2020-12-31")
    assert totals(series_of(officer, members=members)) == expected


def test_table_that_has_been_seen_follows_who_counts(officer, pool):
    rate(pool, SPRING)
    students = Category.objects.create(name="Students")
    ann, bo, cy = Player.objects.order_by("name")
    for player in (ann, bo, cy):
        students.players.create(player=player)
    add_members([bo, cy], None, dt.date(2020, 12, 31), by=officer)
    series = series_of(officer, category=students.pk, members="event", places="eligible")
    assert totals(series) == {"Bo": 10, "Cy": 6}
    add_members([ann], None, dt.date(2020, 3, 1), by=officer)
    assert totals(series) == {"Ann": 10, "Bo": 6, "Cy": 3}
    bo.categories.all().delete()
    assert totals(series) == {"Ann": 10, "Cy": 6}
    erase_player(ann, [], {}, by=None)
    assert totals(series) == {"Cy": 10}


def test_announced_and_received_tournaments_are_empty_until_rated(officer, director, pool, client):
    day = dt.date(2020, 9, 1)
    announced = pool.tournaments.create()
    Announcement.objects.create(tournament=announced, name="Autumn", first_day=day, last_day=day)
    received = draft(director, pool, "Cup,2020-02-05,1,Ann,400,Bo,300")
    draft(director, pool, "Secret,2020-04-05,1,Ann,450,Bo,300")
    decide(director, received, "submit")
    series = series_of(officer)
    assert (states(series), totals(series)) == (["awaited", "awaited"], {})
    assert "Secret" not in client.get(series.get_absolute_url()).text
    decide(officer, received, "approve")
    assert (states(series), totals(series)) == (["counted", "awaited"], {"Ann": 10, "Bo": 6})


def test_tournament_outside_the_dates_is_offered_only_if_sought_and_is_pointed_out(officer, pool):
    rate(pool, all_play_all("Late", "2021-01-02", "Ann Bo"))
    series = new_series(officer)
    assert offered(officer, series) == []
    [late] = offered(officer, series, "?last=2021-02-01")
    address = reverse("add_series_tournaments", args=[series.pk]) + "?last=2021-02-01"
    data = {"tick": late.tournament, "of_class": series.classes.get().pk}
    assert "Outside the series' dates" in text_of(officer.client.post(address, data, follow=True))
    officer.client.post(address, data)
    assert totals(series) == {"Ann": 10, "Bo": 6}


def test_frozen_table_ignores_corrections_and_edits_until_it_is_thawed(officer, pool, client):
    rate(pool, SPRING, SUMMER)
    series = series_of(officer, best=1, qualifying=1)
    before = rows_of(series)
    assert "This table was frozen on" in text_of(freeze(officer, series))
    rate(pool, SPRING.replace("Ann,400,Bo,300", "Ann,300,Bo,400"), flags=["--replace"])
    assert "Thaw it" in text_of(new_class(officer, series, "Final", "5"))
    assert "Thaw it" in text_of(post(officer, "manage_series", series, do="delete"))
    assert rows_of(series) == before
    assert "Tour Rank: 1–2 · Total: 10 · Frozen" in text_of(client.get("/players/P1/"))
    post(officer, "manage_series", series, do="thaw")
    assert totals(series) == {"Bo": 10, "Ann": 6, "Cy": 6}


def test_freezing_takes_only_what_was_shown(officer, pool):
    rate(pool, SPRING)
    series = series_of(officer)
    shown = officer.client.get(reverse("freeze_series", args=[series.pk])).context["table"].stamp
    rate(pool, SPRING.replace("Ann,400,Bo,300", "Ann,300,Bo,400"), flags=["--replace"])
    assert "This changed after" in text_of(post(officer, "freeze_series", series, shown=shown))
    assert not series.frozen_lines.exists()


def test_stale_form_overwrites_nothing_and_keeps_what_was_typed(officer):
    series = new_series(officer)
    data = {"name": "Grand Tour", "first_day": "2020-01-01", "last_day": "2020-12-31"} | RULES
    form = post(officer, "edit_series", series, seen=0, **data).context["form"]
    assert (Series.objects.get().name, form["name"].value()) == ("Tour", "Grand Tour")
    post(officer, "edit_series", series, seen=form["seen"].value(), **data)
    assert Series.objects.get().name == "Grand Tour"
    assert "already a series" in text_of(
        officer.client.post("/office/new-series/", data | {"seen": 0})
    )


def test_players_page_works_out_only_their_latest_series(officer, pool, client, monkeypatch):
    rate(pool, SPRING, all_play_all("Other", "2020-04-01", "Di Ed"))
    for year in range(2021, 2026):
        series = new_series(officer, name=f"Tour {year}", last_day=f"{year}-01-01")
        add_tournaments(officer, series, "Spring")
    worked, real = [], player_lines.season_table
    monkeypatch.setattr(player_lines, "season_table", lambda each: worked.append(1) or real(each))
    assert "Tour 20" not in client.get("/players/P4/").text
    assert worked == []
    text = text_of(client.get("/players/P2/"))
    assert "Tour 2023 Rank: 2 · Total: 6 Earlier series" in text
    assert len(worked) == 3
    assert "Tour 2021 Rank: 2" in text_of(client.get("/players/P2/?series=all"))


def test_table_asks_no_more_queries_for_more_players_or_events(officer, pool, client):
    series, counts = new_series(officer), []
    for rows in ([SPRING], [SUMMER, all_play_all("Big", "2020-09-01", "Di Ed Flo Gus")]):
        rate(pool, *rows)
        add_tournaments(officer, series)
        client.get(series.get_absolute_url())
        with CaptureQueriesContext(connection) as queries:
            client.get(series.get_absolute_url())
        counts.append(len(queries))
    assert counts[0] == counts[1]

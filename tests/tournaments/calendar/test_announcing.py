"""Announcing, editing, cancelling and removing, and what the public then sees."""

import datetime as dt

import pytest
from django.urls import reverse
from icalendar import Calendar

from federation.models import Change, Federation, Player
from ratings.players.erase import erase_player
from tests.announcing import act, announced, edit, edit_page, send_announcement
from tests.office import make_pool, send, text_of
from tests.sitemaps import whole_sitemap
from tournaments.models import Announcement, Tournament


def in_days(days):
    return Federation.today() + dt.timedelta(days)


def events(client, query=""):
    return Calendar.from_ical(client.get(f"/calendar.ics{query}").content).walk("VEVENT")


def test_nothing_shows_until_something_is_announced(client, admin, pool):
    def seen():
        settings = admin.client.get(reverse("edit_pool", args=[pool.slug])).text
        pages = client.get("/").text, whole_sitemap(client)
        return ["results_due_days" in settings, *("/calendar/" in each for each in pages)]

    assert seen() == [False] * 3
    announced(admin, pool)
    assert seen() == [True] * 3
    assert make_pool("elo", "second").results_due_days == 14


def test_calendar_has_what_is_to_come_and_filters(client, director, pool):
    other = make_pool("elo", "other")
    announced(director, pool, "Later <b>", in_days(30), place="Town Hall")
    announced(director, other, "Running", in_days(-1), last_day=in_days(0))
    announced(director, pool, "Past", "2019-12-31", last_day="2020-01-01")

    def names(query=""):
        return [each.name for each in client.get(f"/calendar/{query}").context["page"]]

    def in_api(query=""):
        return [each["name"] for each in client.get(f"/api/v1/calendar{query}").json()["items"]]

    assert names() == in_api() == ["Running", "Later <b>"]
    assert names("?pool=other") == in_api("?pool=other") == ["Running"]
    assert names("?year=2019") == names("?year=2020") == in_api("?until=2019-12-31") == ["Past"]
    assert in_api("?since=2020-01-01") == ["Past", "Running", "Later <b>"]
    assert [each["summary"] for each in events(client, "?pool=other")] == ["Running"]
    assert "Later &lt;b&gt;" in client.get("/calendar/").text
    for address in ("/calendar/", "/calendar.ics", "/api/v1/calendar"):
        assert client.get(address, {"pool": "none"}).status_code == 404


def test_calendar_makes_no_query_per_row(client, director, pool, django_assert_max_num_queries):
    for number in range(25):
        announced(director, pool, f"Cup {number}", in_days(number))
    for address in ("/calendar/", "/calendar.ics", "/api/v1/calendar"):
        with django_assert_max_num_queries(20):
            assert "Cup 24" in client.get(address).text


def test_feed_follows_one_event_through_its_edits(client, director, pool):
    name, place = "Åre; väst, öst\\ " + "ж" * 60, "Hall 1, Main St"
    cup = announced(director, pool, name, in_days(5), last_day=in_days(6), place=place)
    [first] = events(client)
    assert (first["summary"], first["location"], first["status"]) == (name, place, "CONFIRMED")
    assert (first["dtstart"].dt, first["dtend"].dt) == (in_days(5), in_days(7))
    assert first["url"] == f"http://testserver/tournaments/{cup.pk}/"
    assert max(map(len, client.get("/calendar.ics").content.split(b"\r\n"))) <= 75

    edit(director, cup, last_day="")
    [moved] = events(client)
    assert moved["dtend"].dt == in_days(6)
    for _twice in range(2):
        act(director, "cancel_tournament", cup)
    [cancelled] = events(client)
    assert "This tournament is cancelled." in text_of(client.get(cup.get_absolute_url()))
    act(director, "cancel_tournament", cup, undo="")
    versions = [first, moved, cancelled, *events(client)]
    assert [each["sequence"] for each in versions] == [0, 1, 2, 3]
    assert [each["status"] for each in versions[2:]] == ["CANCELLED", "CONFIRMED"]
    assert len({each["uid"] for each in versions}) == 1
    logged = Change.objects.filter(tournament_id=cup.pk).values_list("what", flat=True)
    assert list(logged) == ["announcement", "announcement", "cancellation", "announcement"]


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("link", "javascript:alert(1)"),
        ("link", "ftp://example.org/"),
        ("link", "https://example.org/\x01"),
        ("first_day", "9999-12-31"),
        ("last_day", "2022-01-05"),
    ],
)
def test_bad_input_is_refused_at_its_field(field, typed, director, pool):
    assert list(send_announcement(director, pool, **{field: typed}).context["form"].errors) == [
        field
    ]
    assert not Tournament.objects.exists()


def test_link_may_be_typed_without_its_scheme(director, pool):
    assert announced(director, pool, link="example.org/cup").link == "https://example.org/cup"


def test_form_sent_twice_announces_once(director, pool):
    announced(director, pool)
    assert "already announced" in text_of(send_announcement(director, pool, "SPRING open"))
    assert Tournament.objects.count() == 1


def test_stale_form_overwrites_nothing_and_keeps_what_was_typed(director, officer, pool):
    cup = announced(director, pool)
    stale = edit_page(director, cup)
    edit(officer, cup, place="Hall")
    assert 'value="Renamed"' in edit(director, cup, stale, name="Renamed").text
    assert Announcement.objects.values_list("name", "place").get() == ("Spring Open", "Hall")


def test_only_an_officer_announces_for_someone_else(client, director, stranger, officer, pool):
    assert announced(stranger, pool, "A", director=director.pk).tournament.director == stranger
    cup = announced(officer, pool, "B", director=director.pk)
    assert cup.tournament.director == director
    assert "director" not in text_of(client.get(cup.get_absolute_url()))


def test_removal_leaves_nothing_but_results(director, pool):
    empty, filled = announced(director, pool, "A"), announced(director, pool, "B")
    send(pool, "B,2020-01-05,1,Ann,400,Bo,300", "--announcement", filled.pk)
    assert "cannot be cancelled" in text_of(act(director, "cancel_tournament", filled))
    for each in (empty, filled):
        act(director, "remove_announcement", each)
    assert not Announcement.objects.exists()
    assert Tournament.objects.get().current.tournament_id == filled.pk


def test_erasure_reaches_an_announcement(director, pool):
    send(pool, "Cup,2019-01-05,1,Ann Ash,400,Bo,300")
    link = "https://example.org/ann-ash"
    announced(director, pool, "Ann Ash Trophy", place="c/o Ann Ash", link=link)
    erase_player(Player.objects.get(name="Ann Ash"), [], {}, by=None)
    texts = Announcement.objects.values_list("name", "place", "link").get()
    assert texts == ("[…] Trophy", "c/o […]", "https://example.org/[…]")


def test_search_finds_a_tournament_that_is_only_announced(client, director, pool):
    address = announced(director, pool).get_absolute_url()
    for query in ({"q": "spring 2020"}, {"q": "spri", "brief": ""}):
        page = client.get(reverse("search"), query).text
        assert page.count(f'href="{address}"') == 1
        assert "Nothing fits" not in page
    assert address not in client.get(reverse("search"), {"q": "autumn"}).text


def test_link_with_a_line_break_is_never_stored_so(director, pool):
    """Some releases of Django refuse it, and others take the break out."""
    send_announcement(director, pool, link="https://example.org/\r\nSTATUS:CANCELLED")
    assert not Announcement.objects.filter(link__contains="\n").exists()

import re
from xml.etree import ElementTree

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone, translation
from hypothesis import given
from hypothesis import strategies as st

from federation.alphabet import reader_order
from federation.colours import palette
from federation.models import Player
from ratings.actions.people import merge_players
from ratings.engine.systems import SYSTEMS
from ratings.public.search import best_matches
from tournaments.formats.files import all_text
from tournaments.formats.reading import Source
from tournaments.models import Batch

from ..office import (
    HEADER,
    command,
    decide,
    draft,
    make_pool,
    send,
    send_players,
    text_of,
    with_file,
)

GAMES = """
    Spring Open,2020-01-05,1,Jan Åberg,400,Mary O'Dell,300
    Spring Open,2020-01-05,1,Алёна Зимородова,520,=Bo Ek,300
    Autumn Cup,2020-09-05,1,Jan Åberg,350,Mary O'Dell,350
    Autumn Cup,2020-09-05,2,Jan Åberg,450,Алёна Зимородова,440
"""


@pytest.fixture
def pool(db):
    pool = make_pool("elo", tournaments="games", age_groups="U18 0-17")
    born = timezone.now().year - 15
    send_players(
        f"""
        id,name,club,country,birth_year,aliases
        1,Jan Åberg,Eastmere,SWE,,Janne Bergis
        2,Mary O'Dell,Saltholm,IRL,{born},
        3,Алёна Зимородова,Eastmere,,,
        4,=Bo Ek,Saltholm,SWE,,
        5,Jan Unplayed,Hidden Club,,,
        """
    )
    send(pool, GAMES)
    command("recalculate")
    return pool


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("ABERG jan", "Jan Åberg"),
        ("odell", "Mary O'Dell"),
        ("o’dell mary", "Mary O'Dell"),
        ("aberq", "Jan Åberg"),
        ("bergis", "Jan Åberg"),
        ("zimorodova alyona", "Алёна Зимородова"),
        ("зимор", "Алёна Зимородова"),
        ("003", "Алёна Зимородова"),
        ("eastm", "Eastmere Club"),
        ("cup 2020 autum", "Autumn Cup"),
    ],
)
def test_search(pool, client, query, found):
    assert text_of(client.get("/search/", {"q": query, "brief": ""})).startswith(found)


def test_what_is_not_public_is_not_found(pool, director, client):
    draft(director, pool, "Secret Gala,2020-10-05,1,Newly Drafted,400,Jan Åberg,300")
    for query in ("unplayed", "hidden", "secret", "drafted", "5"):
        assert "Nothing fits" in text_of(client.get("/search/", {"q": query}))
        assert "<option" not in client.get(reverse("suggest_players"), {"q": query}).text
    assert "We have no player" in text_of(
        client.get("/players/1/versus/", {"other": "Jan Unplayed"})
    )
    assert "Hidden" not in client.get("/clubs/").text
    assert re.findall(r"/players/(\w+)/", client.get("/sitemap.xml").text) == ["1", "2", "3", "4"]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "Åke Arne Chris Čo Cyril Hugo Ida Zora Вера"),
        ("sv", "Arne Chris Čo Cyril Hugo Ida Zora Åke Вера"),
        ("sk", "Åke Arne Cyril Čo Hugo Chris Ida Zora Вера"),
        ("ru", "Вера Åke Arne Chris Čo Cyril Hugo Ida Zora"),
    ],
)
def test_names_sort_where_the_reader_expects_them(language, expected):
    with translation.override(language):
        assert sorted(sorted(expected.split()), key=reader_order) == expected.split()


def test_filtered_list_keeps_the_overall_rank_and_downloads_what_is_shown(pool, client):
    # Jan has 1575, Alyona 1550, Mary 1538 and Bo 1537.
    assert "1 3 Mary O'Dell U18 Saltholm IRL 1538" in text_of(
        client.get("/ratings/elo/", {"club": "Saltholm"})
    )
    assert "1 of 4" in text_of(client.get("/ratings/elo/", {"group": "U18"}))
    assert "fits that filter" in text_of(client.get("/ratings/elo/", {"active": 12}))
    asked = {"country": "SWE", "sort": "rating"}
    assert client.get("/ratings/elo/", asked | {"download": "csv"}).text.splitlines()[1:] == [
        "4,2,4,'=Bo Ek,,Saltholm,SWE,1537,-13,1,2020-01-05",
        "1,1,1,Jan Åberg,,Eastmere,SWE,1575,12,3,2020-09-05",
    ]
    workbook = client.get("/ratings/elo/", asked | {"download": "xlsx"}).content
    assert "4 2 4 =Bo Ek  Saltholm SWE 1537" in all_text(Source("list", workbook))


def test_age_group_does_not_go_back_in_time_with_the_list(pool, client):
    assert "Mary O'Dell U18" in text_of(client.get("/ratings/elo/", {"as_of": "2020-02-01"}))
    pool.age_groups = [["U12", 0, 11]]
    pool.save(update_fields=["age_groups"])
    assert "fits that filter" in text_of(
        client.get("/ratings/elo/", {"as_of": "2020-02-01", "group": "U12"})
    )


def test_player_page_has_record_scores_best_wins_and_every_game(pool, client):
    page = client.get("/players/1/")
    assert (
        "Won–drawn–lost 2–1–0 Average score 400.0 High score Autumn Cup , 5 Sep 2020 450"
        in text_of(page)
    )
    assert re.search(
        r"Best wins .*?Алёна Зимородова Autumn Cup .*? 1563 Mary O'Dell Spring Open .*? 1550",
        text_of(page),
    )
    assert re.search(
        r'<a tabindex="-1" href="/tournaments/\d+/\?section=1">\s*<circle[^>]+><title>Autumn Cup',
        page.text,
    )
    assert re.findall(r"\d+:\d+ \S", text_of(client.get("/players/1/games/"))) == [
        "450:440 1",
        "350:350 ½",
        "400:300 1",
    ]


def test_pool_with_only_an_official_rating_is_on_the_page_and_in_the_api(pool, client):
    make_pool("screlo")
    old = "id,name,rating\n1,Jan Åberg,1912"
    with_file("import_list", old, "--pool", "screlo", "--date", "1999-12-31")
    page = text_of(client.get("/players/1/", {"pool": "screlo"}))
    assert "Live rating, Screlo Unrated Official, 31 Dec 1999 1912.00" in page
    assert "Live rating, Elo 1575" in text_of(client.get("/players/1/"))
    assert client.get("/players/1/games/", {"pool": "screlo"}).context["pool"].slug == "screlo"
    _elo, screlo = client.get("/api/v1/players/1").json()["ratings"]
    assert (screlo["live"]["rating"], screlo["official"]["rating"]) == (None, 1912)


def test_player_whose_only_results_in_a_pool_were_undone_is_told_why(pool, client):
    send(make_pool("screlo"), "Gala,2020-01-05,1,Jan Åberg,400,Mary O'Dell,300")
    command("recalculate")
    command("undo_import", Batch.objects.latest("pk").pk)
    page = text_of(client.get("/players/1/", {"pool": "screlo"}))
    assert re.search("Live rating, Screlo Unrated .*Why did my rating change. Import undone", page)


def test_after_a_merge_the_official_rating_is_the_players_own(pool, client):
    old = "id,name,rating\n8,Janne Oberg,1900\n1,Jan Åberg,1600"
    with_file("import_list", old, "--pool", "elo", "--date", "1999-12-31")
    merge_players(*(Player.objects.get(public_id=id) for id in "81"), by=None)
    page = text_of(client.get("/players/1/"))
    assert "Official, 31 Dec 1999 1600 Rank" in page
    assert "31 Dec 1999 #2 1600 31 Dec 1999 listed as Janne Oberg (8) #1 1900" in page
    official = client.get("/api/v1/players/1").json()["ratings"][0]["official"]
    assert (official["rating"], official["listed_as"]["id"]) == (1600, "1")


def test_official_rating_of_a_merged_record_alone_says_whose_it_was(pool, client):
    old = "id,name,rating\n8,Janne Oberg,1900"
    with_file("import_list", old, "--pool", "elo", "--date", "1999-12-31")
    merge_players(*(Player.objects.get(public_id=id) for id in "85"), by=None)
    assert "1900 listed as Janne Oberg (8)" in text_of(client.get("/players/8/", follow=True))


def test_match_that_waits_for_approval_is_only_for_staff(pool, director, officer, client):
    match = draft(director, pool, ",2020-10-05,1,Di New,400,Jan Åberg,300,match", f"{HEADER},kind")
    decide(director, match, "submit")
    address = match.tournament.get_absolute_url()
    assert client.get(address).status_code == 404
    assert client.get(f"/api/v1/tournaments/{match.tournament_id}").status_code == 404
    for user in (director, officer):
        assert re.search("Di New .* Received", text_of(user.client.get(address)))


def test_search_names_the_pool_where_there_are_several_and_leads_to_all_results(pool, client):
    assert "Eastmere 1575 live" in text_of(client.get("/search/", {"q": "åberg"}))
    send(make_pool("screlo"), "Gala,2020-01-05,1,Jan Åberg,400,Mary O'Dell,300")
    command("recalculate")
    box = client.get("/search/", {"q": "jan &", "brief": ""})
    assert "Eastmere 1575 Elo · live" in text_of(box)
    assert 'href="/search/?q=jan%20%26">All results' in box.text


def test_proof_is_sent_in_pieces_that_make_the_whole(pool, client, monkeypatch):
    monkeypatch.setattr("ratings.views.downloads.PIECE", 50)
    command("publish_list", "--pool", "elo", "--date", "2020-12-31")
    pieces = list(client.get("/ratings/elo/lists/2020-12-31/1/proof.json").streaming_content)
    whole = b"".join(pieces)
    assert max(map(len, pieces)) < len(whole) / 2
    assert "confirmed. Players: 4" in with_file("verify_list", whole.decode()).out


def test_feed_has_each_change_as_text(pool, client):
    feed = ElementTree.fromstring(client.get("/players/4/feed.atom").content)
    titles = [each.text for each in feed.iter("{http://www.w3.org/2005/Atom}title")]
    assert titles == ["=Bo Ek · Ratingdesk", "Spring Open: live rating 1537 (−13), Elo"]


def test_head_to_head_has_their_games_both_curves_and_what_each_result_would_do(pool, client):
    page = client.get("/players/1/versus/", {"other": "mary o'dell"}, follow=True)
    assert "Won–drawn–lost 1–1–0" in text_of(page)
    assert page.text.count("<polyline") == 2
    assert "Points Autumn Cup , 5 Sep 2020 1 350:350 ½ Spring Open" in text_of(page)
    # A lead of 37 expects 0.55, at K 25.
    assert "1–0 +11 1586 −11 1527 ½–½ −1 1574 +1 1539 0–1 −14 1561 +14 1552" in text_of(page)


@pytest.mark.parametrize(
    ("system", "asked", "after"),
    [
        ("screlo", {"player": "1850,00", "opponent1": "1740", "result1": "1-0"}, "1855.60"),
        ("elo", {"player": "1550", "opponent1": "1550", "result1": "1-0", "match": "on"}, "1558"),
        (
            "betapet",
            {"player": "1000", "games": 0, "opponent1": "1000", "own1": 400, "other1": 300},
            "1042",
        ),
        ("fide", {"player": "2000", "junior": "on", "opponent1": "2000", "result1": "1-0"}, "2020"),
        ("glicko2", {"player": "1500", "opponent1": "1500", "result1": "1-0"}, "1662.31"),
    ],
)
def test_calculator_gives_the_engines_working(db, client, system, asked, after):
    make_pool(system)
    page = client.get(f"/ratings/{system}/calculator/", asked)
    assert f'id="after">{after}<' in page.text
    assert 'class="table sum"' in page.text
    assert page.text.index('id="after"') < page.text.index('name="opponent1"')


def test_calculator_takes_picked_players_and_names_a_row_without_a_result(pool, client):
    asked = {"player": "Jan Åberg (1)", "opponent1": "Mary O'Dell", "result1": "1-0"}
    assert 'id="after">1586<' in client.get("/ratings/elo/calculator/", asked).text
    assert "choose a result" in text_of(
        client.get("/ratings/elo/calculator/", asked | {"opponent2": "1600"})
    )


@pytest.mark.parametrize("system", SYSTEMS)
def test_rules_page_is_made_from_the_pools_settings_and_has_an_example(db, client, system):
    make_pool(system, least_games=12, **({} if system == "fide" else {"start": 1234}))
    page = client.get(f"/ratings/{system}/rules/")
    assert ("starts at 1234" in text_of(page)) is (system != "fide")
    assert "It takes 12 rated games" in text_of(page)
    assert re.search(r"An example .* Before 1650", text_of(page))


def test_statistics_and_clubs(pool, client):
    page = text_of(client.get("/ratings/elo/statistics/"))
    assert "1575–1599 1 1550–1574 1 1525–1549 2" in page
    assert "2020 4 4 2" in page
    assert "Highest scores Алёна Зимородова Spring Open , 5 Jan 2020 520" in page
    assert "Most games Jan Åberg 3" in page
    club = re.search(r'href="(/clubs/\d+/)">Eastmere', client.get("/clubs/").text)[1]
    assert "Jan Åberg 1575 Алёна Зимородова 1550" in text_of(client.get(club))


def test_statistics_read_the_games_once_and_follow_new_results_and_names(pool, client):
    address = "/ratings/elo/statistics/"
    client.get(address)
    Player.objects.filter(public_id="3").update(name="Renamed")
    with CaptureQueriesContext(connection) as queries:
        assert "Highest scores Renamed" in text_of(client.get(address))
    assert not any("tournaments_game" in each["sql"] for each in queries)
    send(pool, "Gala,2021-01-05,1,Mary O'Dell,600,Jan Åberg,300")
    assert "2021 1 2 1 2020 4 4 2" in text_of(client.get(address))
    command("recalculate")
    assert re.search("Biggest gains Mary O'Dell Gala", text_of(client.get(address)))


def test_admin_gives_the_site_its_face(admin, client):
    face = {
        "name": 'Lake "land"',
        "language": "en",
        "time_zone": "UTC",
        "colour": "#ffee00",
        "contact": "<b>Write</b>",
    }
    svg = SimpleUploadedFile("logo.png", b"<svg onload='x'/>")
    assert "is-invalid" in admin.client.post(reverse("edit_federation"), face | {"logo": svg}).text
    admin.client.post(
        reverse("edit_federation"), face | {"logo": SimpleUploadedFile("logo", b"\x89PNG...")}
    )
    page = client.get("/about/").text
    assert "&lt;b&gt;Write" in page
    assert 'property="og:site_name" content="Lake &quot;land&quot;"' in page
    assert 'property="og:image" content="http://testserver/logo?' in page
    assert client.get("/logo")["Content-Type"] == "image/png"
    assert f"--brand: {palette('#ffee00')['brand']}" in client.get("/colours.css").text


@pytest.mark.parametrize(("colour", "has_white_text"), [("#000080", True), ("#ffdd00", False)])
def test_dark_and_light_colours_are_kept_under_text_that_suits_them(colour, has_white_text):
    shades = palette(colour)
    assert shades["brand"] == colour
    assert (shades["on-brand"] == "#ffffff") is has_white_text


def test_middling_colour_is_darkened_under_white_text():
    shades = palette("#808080")
    assert shades["brand"] <= "#595959"  # The lightest grey with a contrast of 7.
    assert shades["on-brand"] == "#ffffff"


def test_links_beside_yellow_are_not_olive():
    red, green, blue = bytes.fromhex(palette("#ffdd00")["accent-on-light"][1:])
    assert blue > max(red, green)


def test_revised_list_shows_its_reason_and_folds_its_errata(pool, client):
    command("publish_list", "--pool", "elo", "--date", "2020-12-31")
    send(pool, "Late,2020-10-05,1,Jan Åberg,400,Mary O'Dell,300")
    command("publish_list", "--pool", "elo", "--date", "2020-12-31", "--reason", "It came late")
    page = client.get("/ratings/elo/lists/2020-12-31/")
    assert "It came late Errata (2)" in text_of(page)
    assert not re.search("<details[^>]* open", page.text)


def test_reader_chooses_a_theme_and_is_sent_back_only_within_the_site(db, client):
    assert "prefers-color-scheme: dark" in client.get("/").text
    assert client.get("/preferences/", {"theme": "light", "next": "/clubs/"}).url == "/clubs/"
    assert "dark.css" not in client.get("/").text
    assert client.get("/preferences/", {"next": "//example.invalid/"}).url == "/"


PUBLIC_LISTS = [
    "/",
    "/ratings/elo/",
    "/ratings/elo/?as_of=2021-01-01",
    "/ratings/elo/lists/",
    "/tournaments/",
    "/tournaments/?pool=elo&year=2020",
    "/clubs/",
    "/clubs/1/",
]
PUBLIC_LISTS += [
    "/ratings/elo/lists/2020-02-28/",
    "/ratings/elo/recalculations/",
    "/ratings/elo/statistics/",
    "/search/?q=ann",
    "/sitemap.xml",
]
PUBLIC_LISTS += ["/players/1/", "/players/1/games/", "/players/1/versus/2/", "/players/1/feed.atom"]
STAFF_LISTS = [
    "/desk/",
    "/desk/runs/",
    "/office/players/",
    "/office/clubs/",
    "/office/imports/",
    "/office/log/",
    "/office/accounts/",
]
STAFF_LISTS += ["/office/duplicates/", "/office/lists/", "/office/pools/"]


def test_list_pages_ask_no_more_queries_for_more_rows(admin):
    pool = make_pool("elo")
    counts = []
    for days in ([1, 2, 3], [4, 5, 6, 7]):
        for day in days:
            last = "abcdefgh"[day] * 4
            send_players(
                f"id,name,club\n1,Ann,A\n2,Bo,A\n1{day},Ann {last},A\n2{day},Anne {last},C{day}"
            )
            rows = f"""
                tournament,T,2020-01-0{day},1,40{day},1{day},300
                tournament,T,2020-01-0{day},2,40{day},2{day},300
                match,,2020-02-0{day},1,50{day},2,300
            """
            header = "kind,tournament,date,id1,score1,id2,score2"
            send(pool, rows, header=header)
            send(pool, f"match,,2020-03-0{day},1,{day},2,0", header=header, approve=False)
            command("publish_list", "--pool", "elo", "--date", f"2020-02-1{day}")
        command("publish_list", "--pool", "elo", "--date", "2020-02-28", "--reason", "More games")
        command("publish_list", "--pool", "elo", "--date", "2020-02-28", "--reason", "Again")
        club = admin.client.get("/players/1/").context["player"].club.get_absolute_url()
        counts.append({})
        for address in PUBLIC_LISTS + STAFF_LISTS:
            with CaptureQueriesContext(connection) as queries:
                assert admin.client.get(address.replace("/clubs/1/", club)).status_code == 200
            counts[-1][address] = len(queries)
    assert counts[0] == counts[1]


@given(data=st.data(), word=st.text("abkhy", min_size=5, max_size=9))
def test_search_forgives_any_one_slip(data, word):
    at, letter = data.draw(st.integers(0, len(word) - 2)), data.draw(st.sampled_from("abz"))
    head, this, following, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
    for slip in (following, letter + following, this + letter + following, following + this):
        assert best_matches(head + slip + tail, [(1, f"Ed {word}"), (2, "Ed Ovo")]) == [1]

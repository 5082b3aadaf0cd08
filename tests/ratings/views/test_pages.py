import re
from decimal import Decimal

import pytest
from django.urls import reverse

from federation.models import Federation
from tests.office import HEADER, command, make_pool, ratings, send, send_players, text_of
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source

# The whole tournament that the SCRELO rules work through.
PLAYERS = "id,name,rating,games\n1,Ann,1780,21\n2,Bo,1850,121\n3,Cy,1990,60"
GAMES = """
    Open,2020-01-05,1,Ann,400,Bo,300
    Open,2020-01-05,1,Cy,400,Di,300
    Open,2020-01-05,2,Ann,400,Cy,300
    Open,2020-01-05,2,Bo,350,Di,350
    Open,2020-01-05,3,Ann,400,Di,300
    Open,2020-01-05,3,Cy,400,Bo,300
    Open,2020-01-05,4,Ann,400,Cy,300
    Open,2020-01-05,4,Bo,400,Di,300
"""


def rated(system, **settings):
    pool = make_pool(system, **settings)
    send_players(PLAYERS, "--pool", system, "--as-of", "2019-12-31")
    send(pool, GAMES)
    command("recalculate")
    return pool.tournaments.get()


@pytest.fixture
def tournament(db):
    return rated("screlo")


def test_home_has_the_leaders_and_the_latest_tournaments(tournament, client):
    page = text_of(client.get("/"))
    assert "Find your rating 4 players 1 tournament updated" in page
    # Di, a newcomer, began at 1600.
    assert "1 Cy 1974 −16 2 Ann 1883 +103 3 Bo 1836 −14 4 Di 1595 −5" in page
    assert "Latest tournaments Open 5 Jan 2020 · 4 players" in page


def test_menu_has_clubs_only_when_a_player_has_one(tournament, client):
    assert 'href="/clubs/"' not in client.get("/").text
    send_players("id,name,club\n1,Ann,Eastmere")
    assert 'href="/clubs/"' in client.get("/").text


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ({}, ["Gala", "Blitz", "Open"]),
        ({"pool": "elo"}, ["Gala", "Blitz"]),
        ({"year": 2020}, ["Blitz", "Open"]),
        ({"pool": "elo", "year": 2020}, ["Blitz"]),
        ({"pool": "none"}, []),
        ({"year": 99999}, []),
    ],
)
def test_tournaments_are_filtered_by_pool_and_year(tournament, pool, client, asked, found):
    send(pool, "Blitz,2020-12-31,1,Ann,400,Bo,300\nGala,2021-01-01,1,Ann,410,Bo,300")
    page = text_of(client.get("/tournaments/", asked))
    assert re.findall("Gala|Blitz|Open", page) == found
    assert "Year All 2021 2020 Show" in page
    assert ("fits that filter" in page) is (not found)


def test_list_keeps_its_ranks_when_sorted_and_survives_any_page_number(tournament, client):
    page = text_of(client.get("/ratings/screlo/", {"sort": "-games", "page": "x"}))
    assert re.findall(r"(\d) (Ann|Bo|Cy|Di) ", page) == [
        ("3", "Bo"), ("1", "Cy"), ("2", "Ann"), ("4", "Di"),
    ]  # fmt: skip


def test_list_is_paged(pool, client):
    rows = "\n".join(f"Player {n},{2000 - n}" for n in range(1, 52))
    send_players(f"name,rating\n{rows}", "--pool", "elo", "--as-of", "2020-01-01", "--games", "9")
    command("recalculate")
    assert "Player 51" not in text_of(client.get("/ratings/elo/"))
    assert "51 Player 51 1949" in text_of(client.get("/ratings/elo/", {"page": 2}))


def test_player_page_has_rating_rank_peak_and_every_tournament(tournament, client):
    page = client.get("/players/3/")
    assert "1973.84 Rank 1 of 4 Peak 1990.00 Dec 2019 Games 64" in text_of(page)
    assert "Open 5 Jan 2020 2–0–2 −16.16 1973.84" in text_of(page)
    assert page.content.count(b"<circle") == 2


def test_chart_keeps_its_decimal_points_in_a_language_with_commas(tournament, client):
    Federation.objects.create(id=1, name="Lakeland", language="sk")
    page = client.get("/players/3/").content.decode()
    assert "1973,84" in page
    assert re.search(r'<circle cx="100\.00%" cy="\d+\.\d\d%"', page)


def test_single_rating_is_in_the_middle_of_a_chart_that_spans_fifty(pool, client):
    send_players("id,name,rating,games\n1,Ann,1500,40", "--pool", "elo", "--as-of", "2020-01-01")
    command("recalculate")
    page = client.get("/players/1/")
    assert '<circle cx="50.00%" cy="50.00%"' in page.text
    marks = [int(mark.label) for mark in page.context["chart"].up]
    assert max(marks) - min(marks) >= 50


def test_idle_players_curve_goes_on_flat_to_the_others_last_day(tournament, client):
    send(tournament.pool, "Cup,2021-01-05,1,Ann,400,Cy,300")
    command("recalculate")
    _ann, bo = client.get("/players/1/versus/2/").context["chart"].curves
    assert bo.line.split()[-1] == f"100.00,{bo.points[-1].y}"
    assert float(bo.points[-1].x) < 10


def test_scores_are_mentioned_only_where_there_are_some(tournament, pool, client):
    send(pool, "Blitz,2020-02-05,1,Ann,,Bo,,1-0", header=f"{HEADER},result")
    command("recalculate")
    for each, has_scores in [(tournament, True), (pool.tournaments.get(), False)]:
        assert ("and the scores" in client.get(each.get_absolute_url()).text) is has_scores
        for address in ("/players/1/games/", "/players/1/versus/2/"):
            assert ("Scores" in client.get(address, {"pool": each.pool.slug}).text) is has_scores


def test_fide_working_has_the_totals_that_the_change_comes_from(db, client):
    tournament = rated("fide")
    # 70 below Bo expects 0.40, and 210 below Cy 0.23, twice. With 21 games, K is 40.
    page = text_of(client.get(reverse("working", args=[tournament.pk, 1, "1"])))
    assert "Total 0.86 3" in page
    assert "40 × (3 − 0.86) Open +85.6" in page


def test_unrated_players_latest_event_has_no_change(db, client):
    rated("fide")
    assert "Latest: January 2020 · Why?" in text_of(client.get("/players/P1/"))


def test_tournament_page_has_standings_crosstable_and_changes(tournament, client):
    page = text_of(client.get(tournament.get_absolute_url()))
    assert re.search(r"1 Ann 4 \+400 .*?1780.00 \+103.20 .*?1883.20 2 Cy 2 0 ", page)
    assert "3 Bo 0 1 300:400 ½ 4 350:350 0 2 300:400 1 4 400:300" in page


def test_working_shows_each_step_of_screlo(tournament, client):
    page = text_of(client.get(reverse("working", args=[tournament.pk, 1, "1"])))
    assert "1850.00 −70 0.40 1" in page
    assert "as far as 1800 +0.6667 × K 30 +20" in page
    assert "past the boundary +1.7333 × K 24 +41.6" in page
    assert "here 20, is added once more. +41.6" in page
    opponent = text_of(client.get(reverse("working", args=[tournament.pk, 1, "3"])))
    assert "Feedback from Ann 1/20 of their acceleration, 41.6 +2.08" in opponent


@pytest.mark.parametrize(
    ("system", "settings"),
    [
        ("screlo", {}),
        ("screlo", {"decimals": 0}),
        ("elo", {}),
        ("elo", {"tournaments": "games"}),
        ("elo", {"preset": "club", "decimals": 2, "floor": 1540}),
        ("elo", {"preset": "swiss", "curve": "logistic", "k": 12.5, "decimals": 1, "floor": 1545}),
        ("betapet", {}),
    ],
)
def test_every_working_adds_up_to_the_change_shown(db, client, system, settings):
    tournament = rated(system, **settings)
    links = re.findall(r'class="why" href="(.+?)"', client.get(tournament.get_absolute_url()).text)
    assert len(links) == 4
    for link in links:
        page = client.get(link)
        [column] = re.findall(r'<table class="table sum">.*?</table>', page.text, re.S)
        cells = re.findall(r'<td class="num">(?:<span.*?>)?([^<]+)', column)
        *parts, total = (Decimal(cell.replace("−", "-")) for cell in cells)
        assert sum(parts) == total == round(Decimal(page.context["row"].change), 2)


@pytest.mark.parametrize("extension", ["csv", "xlsx", "trf", "tou"])
def test_download_reads_back_with_the_same_games(tournament, client, extension):
    content = client.get(reverse("export_tournament", args=[tournament.pk, extension])).content
    [event] = read_results([Source("file", content)], Options()).events
    [section] = event.sections
    winners = [
        section.entrants[game.seats[game.points.index(12)]].name
        for game in section.games
        if 12 in game.points
    ]
    assert (event.name, sorted(winners)) == ("Open", ["Ann"] * 4 + ["Bo", "Cy", "Cy"])


def test_format_that_the_games_do_not_fit_is_not_offered(pool, client):
    send(pool, "Open,2020-01-05,1,Ann,,Bo,,1-0", header=f"{HEADER},result")
    address = pool.tournaments.get().get_absolute_url()
    assert "Download: CSV XLSX TRF Report" in text_of(client.get(address))
    assert client.get(f"{address}results.tou").status_code == 404


def test_users_text_stays_text(pool, officer):
    send(pool, "<i>Open,2020-01-05,<i>,<i>Ann,400,=1+1,300,<i>A", header=f"{HEADER},section")
    assert ratings(pool) == {"<i>Ann": 1563, "'=1+1": 1537}
    tournament = pool.tournaments.get()
    officer.client.post(reverse("correct", args=[tournament.pk]))
    draft = tournament.revisions.open().get().get_absolute_url()
    public = ["/", "/ratings/elo/", "/players/P1/", tournament.get_absolute_url()]
    staff = ["/desk/", "/office/players/", draft, f"{draft}review/", f"{draft}1/round/?round=<i>"]
    for address in [*public, *staff, reverse("working", args=[tournament.pk, 1, "P2"])]:
        page = officer.client.get(address).text
        assert "&lt;i&gt;" in page
        assert "<i>" not in page

"""Single games on the public pages. Table Elo gives a game of new equals 13 points, from 1550."""

import datetime as dt
import re
from xml.etree import ElementTree

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from federation.models import Player
from tests.office import command, make_pool, send, text_of
from tests.sitemaps import whole_sitemap
from tournaments.approval.decisions import withdraw_tournament
from tournaments.models import Tournament

HEADER = "kind,tournament,date,time,player1,score1,player2,score2,rated"
GAMES = """
    match,,2020-01-05,19:30,Cy,310,Di,420,
    match,,2020-01-05,18:00,Ann,400,Bo <b>,300,
    match,,2020-01-06,,Ann,350,Ed,350,no
"""
ATOM = "{http://www.w3.org/2005/Atom}"


def play(pool, rows, **how):
    send(pool, rows, header=HEADER, **how)
    command("recalculate")


def long_career(pool, wins, losses, a_day=4, start=dt.date(2020, 1, 1)):
    """Ann beats one newcomer after another, and then loses to others."""
    rows = []
    for number in range(wins + losses):
        day, own = start + dt.timedelta(days=number // a_day), 401 if number < wins else 200
        rows.append(f"match,,{day},{10 + number % a_day}:00,Ann,{own},Guest {number},300,")
    play(pool, "\n".join(rows))


def address_of(name):
    return Player.objects.get(name=name).get_absolute_url()


@pytest.fixture
def pool(db):
    return make_pool("elo")


@pytest.fixture
def game(pool):
    play(pool, GAMES)
    return Tournament.objects.get(current__time="18:00")


def test_latest_games_go_by_day_and_time_with_scores_changes_and_links(game, client):
    page = client.get("/ratings/elo/games/")
    assert (
        "6 Jan 2020 Monday Game Ann 350 Ed 350 Not rated "
        "5 Jan 2020 Sunday 19:30 Cy 310 −13 Di 420 +13 18:00 Ann 400 +13 Bo <b> 300 −13"
    ) in text_of(page)
    assert f'href="{game.get_absolute_url()}">18:00' in page.text
    working = re.findall(r'class="why" href="(.*?)"', page.text)[2]
    assert 'id="after">1563<' in client.get(working).text


def test_latest_games_leave_out_what_is_withdrawn_waits_or_is_elsewhere(pool, game, client):
    withdraw_tournament(game, reason="Never played", by=None)
    play(pool, "match,,2020-01-07,10:00,Waiting,400,Cy,300,", approve=False)
    play(pool, "tournament,Open,2020-01-08,,Entrant,400,Cy,300,")
    play(make_pool("betapet"), "match,,2020-01-07,10:00,Elsewhere,400,Cy,300,")
    page = text_of(client.get("/ratings/elo/games/"))
    assert "Di 420" in page
    assert not re.search("Bo <b>|Waiting|Entrant|Elsewhere", page)


def test_latest_games_show_a_longer_match_by_its_points(pool, client):
    rows = [f"match,Duel,2020-01-05,,Ann,{own},Bo,300," for own in (400, 300, 410)]
    play(pool, "\n".join(rows))
    page = text_of(client.get("/ratings/elo/games/"))
    assert re.search(r"Match Ann 2½ \+\d+ Bo ½ −\d+ Duel · 3 games", page)


def test_latest_games_are_paged_and_go_to_a_day(pool, client):
    long_career(pool, 53, 0)

    def guests(**asked):
        page = text_of(client.get("/ratings/elo/games/", asked))
        return [int(number) for number in re.findall(r"Guest (\d+)", page)]

    assert guests() == list(range(52, 2, -1))
    assert guests(page=2) == [2, 1, 0]
    for number, link in [(1, ("2", "next")), (2, ("1", "prev"))]:
        page = client.get("/ratings/elo/games/", {"page": number}).text
        assert re.findall(r'"\?page=(\d)" rel="(\w+)"', page) == [link]
    assert "no older games" in text_of(client.get("/ratings/elo/games/", {"page": 3}))
    assert guests(until="2020-01-02") == [7, 6, 5, 4, 3, 2, 1, 0]
    assert "No game was played by that day" in text_of(
        client.get("/ratings/elo/games/", {"until": "2019-01-01"})
    )


def test_only_a_pool_with_matches_links_to_its_latest_games(game, client):
    assert "Latest games 6 Jan 2020 Game Ann 350 Ed 350" in text_of(client.get("/"))
    play(make_pool("screlo"), "tournament,Open,2020-01-08,,Ann,400,Cy,300,")
    for address in ("/", "/ratings/elo/"):
        assert 'href="/ratings/elo/games/"' in client.get(address).text
    for address in ("/", "/ratings/screlo/"):
        assert "/ratings/screlo/games/" not in client.get(address).text


def test_a_games_page_is_no_tournaments(game, client):
    page = text_of(client.get(game.get_absolute_url()))
    assert "Ann 400 1 1550 +13 1563 1563 Bo <b> 300 0 1550 −13 1537 1537" in page
    assert not re.search("Standings|Crosstable", page)
    withdraw_tournament(game, reason="Never played", by=None)
    page = text_of(client.get(game.get_absolute_url()))
    assert "This game no longer counts. The reason: Never played" in page
    assert "Ann 400" not in page


def test_only_staff_see_a_senders_id(game, client, director):
    Tournament.objects.filter(pk=game.pk).update(game_id="secret-17")
    page = game.get_absolute_url()
    assert "Sender's id: secret-17" in text_of(director.client.get(page))
    api = f"/api/v1/tournaments/{game.pk}"
    public = [page, f"{page}results.csv", api, f"{api}/games", "/api/v1/tournaments?kind=match"]
    for address in public:
        answer = client.get(address)
        assert "Ann" in answer.text
        assert "secret-17" not in answer.text


def test_single_games_are_not_among_tournaments(game, client):
    assert "/tournaments/" not in whole_sitemap(client)
    for address in ("/tournaments/", "/search/?q=Ann", "/api/v1/tournaments"):
        assert not re.search(r"/tournaments/\d|Ann – Bo", client.get(address).text)
    matches = client.get("/api/v1/tournaments?kind=match").json()["items"]
    assert [each["name"] for each in matches] == ["Ann – Ed", "Cy – Di", "Ann – Bo <b>"]


def test_history_names_the_opponent_and_the_result(pool, game, client):
    play(pool, "match,,2020-01-07,,Di,333,Ann,333,")
    page = text_of(client.get(address_of("Ann")))
    assert "Draw with Di 7 Jan 2020 · 333:333 0–1–0 0 1563" in page
    assert "Win against Bo <b> 5 Jan 2020, 18:00 · 400:300 1–0–0 +13 1563" in page
    assert "Loss to Di 5 Jan 2020, 19:30 · 310:420" in text_of(client.get(address_of("Cy")))


def test_a_long_career_is_paged_and_its_chart_keeps_the_peak(pool, client):
    long_career(pool, 301, 299, start=dt.date(2019, 12, 1))
    ann = Player.objects.get(name="Ann")
    page = client.get(ann.get_absolute_url())
    ratings = list(ann.history.order_by("day", "order").values_list("after", flat=True))
    assert f"Peak {ratings[300]:.0f} " in text_of(page)
    assert "Won–drawn–lost 301–0–299 Average score 300.8" in text_of(page)

    [line] = re.findall(r'<polyline points="(.*?)"', page.text)
    heights = [float(point.split(",")[1]) for point in line.split()]
    grid = re.findall(r'<text x="-8" y="(.*?)%".*?>(\d+)<', page.text)
    bottom, top = int(grid[0][1]), int(grid[-1][1])
    drawn = [round(top - height * (top - bottom) / 100) for height in heights]
    assert len(drawn) < 200
    assert "<circle" not in page.text
    assert (drawn[0], max(drawn), drawn[-1]) == (1550, max(ratings), ratings[-1])

    workings = set()
    for number in page.context["page"].paginator.page_range:
        shown = client.get(ann.get_absolute_url(), {"page": number}).text
        workings |= set(re.findall(r'class="why" href="(.*?)"', shown))
    assert len(workings) == 600
    [last_year] = re.findall(r'href="(\?page=\d+)#history">2019', page.text)
    assert "31 Dec 2019, 13:00" in text_of(client.get(ann.get_absolute_url() + last_year))


def test_a_month_of_many_games_is_one_line(db, client):
    long_career(make_pool("glicko2"), 6, 2)
    page = client.get(address_of("Ann"))
    assert "8 games January 2020 6–0–2" in text_of(page)
    [games] = re.findall(r'href="([^"]*)">8 games', page.text)
    assert text_of(client.get(games.replace("&amp;", "&"))).count("Guest") == 8
    assert not re.search(r"[+−]\d", text_of(client.get("/ratings/glicko2/games/")))


def test_feed_has_one_item_for_a_days_games_under_one_id(pool, game, client):
    def items():
        feed = ElementTree.fromstring(client.get(f"{address_of('Ann')}feed.atom").content)
        entries = feed.iter(f"{ATOM}entry")
        return {each.findtext(f"{ATOM}id"): each.findtext(f"{ATOM}title") for each in entries}

    [(id, title)] = items().items()
    assert title == "Ann – Bo <b>: live rating 1563 (+13), Elo"
    play(pool, "match,,2020-01-05,21:00,Ann,400,Di,300,")
    assert items() == {id: "2 results on 5 Jan 2020: live rating 1576 (+26), Elo"}


def test_pages_ask_no_more_queries_for_more_games(pool, client):
    counts = []
    for year in (2020, 2021):
        long_career(pool, 130, 130, start=dt.date(year, 1, 1))
        ann, guest = address_of("Ann"), Player.objects.get(name="Guest 1").public_id
        pages = ["/", "/ratings/elo/games/", ann, f"{ann}games/", f"{ann}versus/{guest}/"]
        pages += [f"{ann}feed.atom", f"/api/v1{ann}games/elo", "/api/v1/tournaments?kind=match"]
        counts.append({})
        for address in pages:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(address).status_code == 200
            counts[-1][address] = len(queries)
    assert counts[0] == counts[1]


def test_second_of_three_has_not_lost_to_both(db, client):
    header = "kind,date,player1,score1,player2,score2,player3,score3"
    send(make_pool("betapet"), "match,2020-01-05,Ann,300,Bo,400,Cy,200", header=header)
    command("recalculate")
    assert "Game with Bo, Cy 5 Jan 2020 · 300:400:200" in text_of(client.get(address_of("Ann")))
    assert "Win against Ann, Cy" in text_of(client.get(address_of("Bo")))


def test_a_league_on_the_players_own_days_lists_its_games_by_day(pool, client):
    rows = [f"Ladder,2020-01-{day},,Ann,4{day},Guest {day},300" for day in (11, 13, 16, 20)]
    send(pool, "\n".join(rows), "--league")
    command("recalculate")
    league = Tournament.objects.get().get_absolute_url()
    page = client.get(league)
    assert "13 Jan 2020 Ann 413 – Guest 13 300 11 Jan 2020 Ann 411" in text_of(page)
    [day] = re.findall(r'href="([^"]+)">13 Jan 2020', page.text)
    assert "All stages 13 Jan 2020 Standings" in text_of(client.get(league + day))
    assert "Ladder 13 Jan 2020 1–0–0" in text_of(client.get(address_of("Ann")))


def test_home_page_does_not_call_single_games_matches(game, client):
    assert "3 single games and matches" in text_of(client.get("/"))


def test_unrated_game_is_not_shown_with_its_months_change(db, client):
    play(make_pool("glicko2"), GAMES)
    rated, _other, unrated = Tournament.objects.order_by("match_date", "match_time")
    assert "Before Change After" in text_of(client.get(rated.get_absolute_url()))
    assert "Before Change After" not in text_of(client.get(unrated.get_absolute_url()))

import re
from xml.etree import ElementTree

from federation.models import Player
from ratings.players.merge import merge_players
from tests.office import command, make_pool, send, text_of, with_file
from tournaments.models import Batch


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


def test_high_score_is_the_latest_of_equal_ones_and_may_be_a_loss(pool, client):
    send(pool, "Winter Cup,2020-12-05,1,Mary O'Dell,451,Jan Åberg,450")
    send(pool, "Summer Cup,2020-06-05,1,Jan Åberg,450,Mary O'Dell,451")
    command("recalculate")
    # 400, 350 and three times 450.
    figures = "Won–drawn–lost 2–1–2 Average score 420.0 High score Winter Cup , 5 Dec 2020 450"
    assert figures in text_of(client.get("/players/1/"))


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

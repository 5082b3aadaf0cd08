import datetime as dt
import re
from decimal import Decimal

import pytest

from federation.models import Federation
from tests.office import command, make_pool, send, send_players, text_of
from tests.previewing import cells_of

CHESS = "tournament,date,player1,player2,result"
PLAYERS = """
    id,name,birth_year,rating,games
    1001,Ann,2005,2000,50
    1002,Bo,1970,2000,50
    1003,Cy,1970,2000,50
"""


@pytest.fixture
def fide(db, monkeypatch):
    """Ann is a junior, and all three are established at 2000."""
    monkeypatch.setattr(Federation, "today", lambda: dt.date(2020, 8, 20))
    pool = make_pool("fide")
    send_players(PLAYERS, "--pool", "fide", "--as-of", "2019-12-31")
    return pool


def calculate(client, slug="fide", **asked):
    command("recalculate")
    return text_of(client.get(f"/ratings/{slug}/calculator/", asked))


def beats(client, player, opponent="Cy", **more):
    return calculate(client, player=player, opponent1=opponent, result1="1-0", **more)


def test_todays_game_joins_the_month_and_takes_the_ratings_in_force(fide, client):
    send(fide, "Open,2020-08-02,Bo,Cy,1-0\nOpen,2020-08-02,Bo,Ann,1-0", header=CHESS)
    page = beats(client, "Bo")
    # Still 2000 against 2000, at K 20. Next month's 2020 against 1990 would give 9.
    assert "Before 2020 Change +10 After 2030 Rated as if played on 20 Aug 2020" in page
    assert "the working starts from 2000 and has the earlier games that led to 2020" in page
    assert re.search("Open .* Cy 2000 .* Ann 2000 .* The games .* Cy 2000", page)


def test_game_is_put_after_a_rating_that_is_set_for_the_end_of_today(fide, client):
    send_players("name,rating\nBo,2200", "--pool", "fide", "--as-of", "2020-08-20")
    # A lead of 200 expects 0.76.
    assert "Before 2200 Change +5 After 2205 Rated as if played on 21 Aug" in beats(client, "Bo")


@pytest.mark.parametrize("played", ["", "2020-08-02,{},Unrated,1-0", "2020-08-02,{},Cy,½-½"])
def test_junior_and_adult_get_the_same_pages_until_a_rating_tells_them_apart(fide, client, played):
    pages = []
    for name, id in [("Ann", "1001"), ("Bo", "1002")]:
        if played:
            send(fide, f"{name} Cup,{played.format(name)}", header=CHESS)
        text = beats(client, name, "1800")
        outcomes = text_of(client.get(f"/players/{id}/versus/1003/"))
        text += re.search("If they played .* Their games", outcomes)[0]
        pages.append(text.replace(name, "Someone"))
    assert pages[0] == pages[1]
    assert (
        "Change +5 After 2005 Rated as if played on 20 Aug 2020. This is for an adult" in pages[0]
    )
    assert "Rated as an adult here: Someone, Cy." in pages[0]


def test_junior_is_rated_as_one_when_asked_or_when_the_month_shows_it(fide, client):
    ticked = beats(client, "Ann", junior="on")
    assert ("Change +20 After 2020" in ticked, "for an adult" in ticked) == (True, False)
    send(fide, "Open,2020-08-02,Ann,Bo,1-0", header=CHESS)
    page = beats(client, "Ann")
    assert ("Before 2020 Change +20 After 2040" in page, "for an adult" in page) == (True, False)


def test_head_to_head_says_that_it_is_a_match(fide, client):
    command("recalculate")
    page = text_of(client.get("/players/1002/versus/1003/"))
    assert "rated as a match of one game, played on 20 Aug 2020" in page


def test_row_under_an_empty_one_counts(fide, client):
    asked = {"player": "Bo", "opponent1": "", "result1": "1-0", "result2": "0-1"}
    assert "Change −10 After 1990" in calculate(client, opponent2="Cy", **asked)
    assert "Give the result of at least one game" in calculate(client, opponent2="", **asked)


def test_scores_without_an_opponent_are_not_passed_over(db, client):
    make_pool("betapet")
    asked = {"player": 1000, "opponent1": 1000, "own1": 4, "other1": 3, "own2": 0, "other2": 3}
    page = calculate(client, "betapet", **asked)
    assert ("Say whom these scores were against" in page, "After" in page) == (True, False)


def answers(client, number):
    command("recalculate")
    page = client.get("/ratings/fide/calculator/", {"player": 2000, "opponent1": number})
    return [value for value, _label in page.context["form"].fields["numbers"].choices]


def test_answer_about_ids_holds_only_for_the_numbers_that_were_asked_about(fide, client):
    for answer in answers(client, "1002"):
        assert "After" in beats(client, "2100", "1002", numbers=answer)
        for typed in (("2000", "1001"), ("1001", "1002")):
            page = beats(client, *typed, numbers=answer)
            assert ("also a player's id. Choose one" in page, "After" in page) == (True, False)


def test_number_that_is_also_an_id_is_asked_about(fide, client):
    page = beats(client, "2000", "1002")
    assert "What do the numbers mean?" in page
    assert ("Players: Bo (1002)" in page, "After" in page) == (True, False)
    ratings, ids = answers(client, "1002")
    assert "Change +10 After 2010" in beats(client, "2000", "1002", numbers=ids)
    assert "Change 0 After 2000" in beats(client, "2000", "1002", numbers=ratings)
    assert "What do the numbers mean?" not in beats(client, "2000", "Bo (1002)")


def test_glicko_heading_adds_up_and_is_the_sum_of_its_working(db, client):
    make_pool("glicko2")
    for rating in ("1500.004", "1500.0049", "1611.1151", "1733.3349", "1480.9951", "1902.0044"):
        asked = {"player": rating, "opponent1": "1600", "result1": "1-0"}
        page = client.get("/ratings/glicko2/calculator/", asked).text
        heading = cells_of(re.search(r'<dl class="figures">.*?</dl>', page, re.S)[0])
        before, change, after = map(Decimal, heading[1::2])
        sums = re.findall(r'<td class="num">(?:<span[^>]*>)?([^<]+)', page)
        *parts, total = (Decimal(each.replace("−", "-")) for each in sums)
        assert after - before == change == total == sum(parts)

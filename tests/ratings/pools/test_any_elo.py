"""An Elo pool with its own numbers: the form, the commands and the public pages."""

import datetime as dt
import re

import pytest
from django.urls import reverse

from federation.models import Player
from ratings.pools.rules import change_rules
from tests.office import command, confirm, make_pool, ratings, send, send_players, text_of

pytestmark = pytest.mark.django_db

ADDRESS = "/office/pools/elo/"
PRESENT = {
    **{"start": 1550, "k": 15, "novice_k": 25, "novice_games": 20, "master_k": 10},
    **{"master_rating": 2400, "curve": "table", "decimals": 0, "floor": None},
    "tournaments": "mean",
}
CLUB = PRESENT | {"k": 32, "novice_games": 0, "master_rating": None}
CLUB |= {"curve": "logistic", "tournaments": "games"}


def sent(admin, **typed):
    """The form as a browser without scripts sends it."""
    form = admin.client.get(ADDRESS).context["rules"]
    offered = {each.name: "" if each.value() is None else each.value() for each in form}
    return offered | {"do": "rules"} | typed


def choice_and_fold(page):
    [choice] = re.findall(r'name="preset" value="(\w+)"[^>]* checked', page.text)
    return choice, bool(re.search(r"<details[^>]* open>", page.text))


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ({"preset": "club"}, CLUB),
        ({"preset": "club", "k": "32", "start": 1200}, CLUB | {"start": 1200}),
        ({"preset": "swiss"}, PRESENT | {"tournaments": "opponents"}),
        ({"preset": "own", "k": "12.5", "floor": 100}, PRESENT | {"k": 12.5, "floor": 100}),
    ],
)
def test_form_stores_the_choice_and_shows_it_again(admin, typed, stored):
    pool = make_pool("elo")
    assert choice_and_fold(admin.client.get(ADDRESS)) == ("table", False)
    confirm(admin, ADDRESS, sent(admin, **typed))
    assert pool.rules.get().settings == stored
    assert choice_and_fold(admin.client.get(ADDRESS)) == (typed["preset"], typed["preset"] == "own")


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ({"k": "32"}, "With “Table Elo, as on battle-chess.ru” this is: 15."),
        ({"preset": "club", "k": "20"}, "With “Plain Elo for a club” this is: 32."),
        ({"preset": "swiss", "floor": "100"}, "this is: none. To keep what you entered"),
        ({"preset": "club", "k": "many"}, "Enter a number."),
    ],
)
def test_number_that_does_not_fit_the_choice_is_named_in_the_open_fold(admin, typed, error):
    make_pool("elo")
    page = admin.client.post(ADDRESS, sent(admin, **typed))
    assert error in text_of(page)
    assert choice_and_fold(page) == (typed.get("preset", "table"), True)


def test_preview_names_each_number_that_a_choice_replaces(admin):
    make_pool("elo", floor=1000)
    page = text_of(admin.client.post(ADDRESS, sent(admin, preset="swiss")))
    assert "real opponents (was Own numbers) Rating floor none (was 1000)" in page
    assert "Usual K" not in page


def test_rules_stored_without_the_numbers_have_the_defaults(admin):
    make_pool("elo").rules.update(settings={"start": 1400, "tournaments": "games"})
    assert choice_and_fold(admin.client.get(ADDRESS)) == ("own", True)
    assert sent(admin).items() >= {("k", 15), ("start", 1400), ("tournaments", "games")}
    [rules] = admin.client.get("/api/v1/pools/elo").json()["rules"]
    assert rules["settings"] == PRESENT | {"start": 1400, "tournaments": "games"}


def test_command_starts_from_a_preset_wherever_it_stands():
    pool = make_pool("elo", k=15, floor="none", preset="club")
    assert pool.rules.get().settings == CLUB | {"k": 15}


def test_command_says_whom_k_alone_does_not_reach():
    said = command("add_pool", "club", "--system", "elo", "--set", "k=32").out
    assert "Usual K: 32\n  Novice's K: 25\n  Games as a novice: 20\n" in said


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        ({}, "10 from a rating of 2400, otherwise 25 with fewer than 20 earlier games", "below 1"),
        ({"preset": "club"}, "K is 32 for everyone. A game's expected points are 1 /", "table"),
        ({"preset": "swiss"}, "a tournament at once, against each opponent", "mean"),
        ({"novice_games": 0, "k": 12.5}, "10 from a rating of 2400, otherwise 12.5.", "fewer"),
        ({"master_rating": ""}, "K is 25 with fewer than 20 earlier games, otherwise 15.", "2400"),
        ({"floor": 1000, "decimals": 1}, "No change takes a rating below 1000.", "to a whole"),
    ],
)
def test_rules_page_follows_the_settings(client, settings, said, unsaid):
    make_pool("elo", **settings)
    page = text_of(client.get(reverse("rules", args=["elo"])))
    assert said in page
    assert unsaid not in page


def test_decimals_reach_the_pages_the_api_and_the_proof(admin, client):
    pool = make_pool("elo", preset="club", decimals=2)
    send_players(
        "name,rating,games\nAnn,1600.25,0\nBo,1500.25,0", "--pool", "elo", "--as-of", "2019-12-31"
    )
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    assert ratings(pool) == {"Ann": 1611.77, "Bo": 1488.73}
    ann = Player.objects.get(name="Ann").public_id
    assert "1611.77" in client.get(f"/players/{ann}/").text
    assert "1611.77" in client.get(f"/api/v1/players/{ann}").text
    command("publish_list", "--pool", "elo", "--date", "2020-01-31")
    assert "confirmed" in command("verify_list", "--all").out

    change_rules(pool, dt.date(2021, 1, 1), PRESENT | {"novice_games": 0}, by=admin)
    send(pool, "Cup,2021-01-05,1,Ann,400,Bo,300")
    assert ratings(pool) == {"Ann": 1617.77, "Bo": 1482.73}  # 15 × 0.41, at 62 from the mean.
    first = pool.tournaments.earliest("pk")
    page = text_of(client.get(reverse("working", args=[first.pk, 1, ann])))
    assert "1600.25 against 1500.25: difference +100, expected 0.640065" in page
    assert "K 32 × (1 − 0.640065) = +11.5179 +11.52" in page
    assert "K is 32 for everyone." in page


def test_calculators_established_player_is_past_the_pools_own_novice_games(client):
    make_pool("elo", novice_games=30, novice_k=40, k=20)
    asked = {"player": "1500", "opponent1": "1500", "result1": "1-0"}
    assert "K 20 × (1 − 0.50)" in text_of(client.get(reverse("calculator", args=["elo"]), asked))


def test_comparison_takes_a_preset_and_rounds_halves_as_the_list_does():
    send(make_pool("elo", decimals=1), "Open,2020-01-05,1,Ann,400,Bo,300")
    said = command("compare_systems", "--pool", "elo", "elo,preset=club").out
    assert "Ann 1563, Bo 1538" in said  # 1562.5 and 1537.5
    assert "Ann 1566, Bo 1534" in said


def test_pool_with_the_logistic_curve_is_not_headed_as_table_elo(client):
    pool = make_pool("elo", curve="logistic")
    assert "<small>Elo</small></h1>" in client.get(pool.get_absolute_url()).text
    for address in ("/", reverse("rules", args=[pool.slug])):
        assert "Table Elo" not in client.get(address).text

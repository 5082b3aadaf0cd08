"""A Norwegian pool, from the results to its pages, lists and proofs."""

import json
from dataclasses import replace
from decimal import Decimal

import pytest
from django.test import Client

from federation.database import writing
from federation.models import Player
from ratings.engine.proof import verify
from ratings.lists.overtaken import overtaken_lists
from ratings.lists.proofs import read_proof
from ratings.models import OfficialList, Proof
from ratings.pools.comparison import ask_for_comparison, compare_systems, results_of
from ratings.previews.calculator import ImaginedGame, TypedRating, what_if
from ratings.previews.proposals import Proposal, preview
from ratings.runs.progress import silent
from tests.office import command, id_of, make_pool, send, send_players, text_of
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source
from tournaments.formats.records import StartingRating
from tournaments.imports.plan import plan_results
from tournaments.imports.store import import_results
from tournaments.models import Revision, Tournament
from tournaments.storage import load_event

pytestmark = pytest.mark.django_db

HEADER = "tournament,date,round,player1,score1,player2,score2,status"
OPEN = "Open,2024-03-01,1,Ann Lee,460,Bo Ek,400,\nOpen,2024-03-01,2,Ann Lee,380,Cy Roe,400,\n"
BYE = "Open,2024-03-01,1,Cy Roe,,,,bye\n"


@pytest.fixture
def pool():
    """The players of the rules' example, whose deviations do not grow."""
    command("add_pool", "spread", "--system", "norwegian", "--set", "growth=0")
    rows = "Ann Lee,1600,100,50\nBo Ek,1500,150,0\nCy Roe,1750,80,9"
    send_players(
        f"name,rating,deviation,games\n{rows}", "--pool", "spread", "--as-of", "2024-01-01"
    )
    return Player.objects.first().set_ratings.get().pool


def counts(pool):
    command("recalculate")
    return dict(pool.live_ratings.values_list("player__name", "games"))


def test_byes_and_forfeits_are_counted_and_unrated_games_are_not(pool):
    forfeit = "Open,2024-03-01,3,Bo Ek,50,Cy Roe,0,forfeit\n"
    friendly = "Open,2024-03-01,4,Bo Ek,450,Ann Lee,300,unrated\n"
    send(pool, OPEN + BYE + forfeit + friendly, header=HEADER)
    assert counts(pool) == {"Ann Lee": 52, "Bo Ek": 2, "Cy Roe": 12}


def test_bye_in_an_unrated_section_is_not_counted(pool):
    send(pool, "Open,2024-03-01,1,Ann Lee,460,Bo Ek,400,unrated\n" + BYE, header=HEADER)
    assert counts(pool) == {"Ann Lee": 50, "Bo Ek": 0, "Cy Roe": 9}


def test_pages_and_api_show_the_deviation_that_the_last_event_left(client):
    pool = make_pool("norwegian")
    rows = "Ann Lee,1600,80,50\nBo Ek,1500,150,0\nCy Roe,1750,80,9"  # 36 days take 80 to 100.
    send_players(
        f"name,rating,deviation,games\n{rows}", "--pool", pool.slug, "--as-of", "2024-01-25"
    )
    send(pool, "Cup,2024-03-01,1,Ann Lee,,,,bye\nCup,2024-03-01,1,Di Fox,4,Bo Ek,3,", header=HEADER)
    send(pool, "Late,2024-12-01,1,Di Fox,400,Bo Ek,300,", header=HEADER)
    command("recalculate")
    listed = client.get(f"/api/v1/pools/{pool.slug}/ratings").json()["items"]
    shown = {row["player"]["name"]: row["deviation"] for row in listed}
    assert (shown["Ann Lee"], shown["Cy Roe"]) == (100, 80)
    page = text_of(client.get(Player.objects.get(name="Ann Lee").get_absolute_url()))
    assert "Cup" in page


def test_working_shows_each_games_pull(pool, client):
    send(pool, OPEN, header=HEADER)
    command("recalculate")
    page = client.get(f"/tournaments/{Tournament.objects.get().pk}/1/{id_of('Ann Lee')}/")
    text = text_of(page)
    assert "Spread +60, performance 1800" in text
    assert "Spread −20, performance 1650" in text
    assert "from 100.00 to 95.68" in text
    assert "Change +10" in text


def test_exported_history_has_the_deviation_after_each_event(pool):
    send(pool, OPEN, header=HEADER)
    row = command("export_ratings", "--pool", pool.slug, "--history").rows[0]
    assert [row[key] for key in ("player", "after", "deviation")] == ["Ann Lee", "1610", "95.68"]


def test_calculator_rates_from_the_typed_deviation_as_it_is(client):
    pool = make_pool("norwegian")
    asked = {"player": "1600", "deviation": 100, "opponent1": "1500", "own1": 460, "other1": 400}
    # The game weighs 1 / (450² + 100²) beside 1 / 100², and its performance is 1800.
    text = text_of(client.get(f"/ratings/{pool.slug}/calculator/", asked))
    assert "After 1609" in text
    assert "from 100.00 to 97.73" in text


def published(pool):
    command("publish_list", "--pool", pool.slug, "--date", "2024-06-30")
    proof = Proof.objects.get(of=OfficialList.objects.latest("pk"))
    return Client().get(proof.of.get_absolute_url()), json.loads(b"".join(read_proof(proof)))


def test_proof_has_the_byes_and_fails_without_them(pool):
    send(pool, OPEN + BYE, header=HEADER)
    page, proof = published(pool)
    assert "Deviation" in text_of(page)
    [section] = proof["content"]["sections"]
    order = [[id_of("Ann Lee"), 0], [id_of("Bo Ek"), 0], [id_of("Cy Roe"), 1]]
    assert (proof["version"], section["unplayed"]) == (2, order)
    assert "confirmed" in command("verify_list", "--all").out
    del section["unplayed"]
    verdict = verify(json.dumps(proof).encode())
    assert not verdict.intact
    assert verdict.replayed != verdict.listed


@pytest.mark.parametrize("has_start", [False, True])
def test_proof_of_another_system_is_of_the_first_version_until_it_has_a_start(has_start):
    pool = make_pool("elo")
    reading = read_results([Source("open.csv", f"{HEADER}\n{OPEN}{BYE}".encode())], Options())
    entrants = reading.events[0].sections[0].entrants
    if has_start:
        entrants[1] = replace(entrants[1], start=StartingRating(Decimal(1900), 30, "Elsewhere"))
    with writing():
        import_results(plan_results(pool, reading), files="open.csv", by=None, approve=True)
    _page, proof = published(pool)
    [section] = proof["content"]["sections"]
    assert "unplayed" not in section
    expected = (2, [[id_of("Ann Lee"), "1900", 30]]) if has_start else (1, None)
    assert (proof["version"], section.get("starts")) == expected
    assert "confirmed" in command("verify_list", "--all").out


def test_correction_that_only_adds_a_bye_overtakes_the_list(pool):
    send(pool, OPEN, header=HEADER)
    published(pool)
    send(pool, OPEN + BYE, "--replace", "--reason", "A bye was missing", header=HEADER)
    assert counts(pool)["Cy Roe"] == 11
    assert overtaken_lists().count() == 1


def test_review_of_a_correction_names_only_those_who_no_longer_take_part(pool):
    send(pool, f"{OPEN}Open,2024-03-01,1,Di Fox,,,,bye", header=HEADER)
    forfeited = OPEN.replace("380,Cy Roe,400,", "0,Cy Roe,50,forfeit")
    send(pool, forfeited, "--replace", "--reason", "Mistyped", header=HEADER, approve=False)
    correction = Revision.objects.open().get()
    [dropped] = preview(pool, [Proposal(load_event(correction), correction.tournament)]).dropped
    assert [each.name for each in dropped.entrants] == ["Di Fox"]


@pytest.mark.parametrize("system", ["norwegian", "elo"])
def test_calculator_rounds_a_typed_rating_to_what_the_pool_keeps(system):
    draw = ImaginedGame(TypedRating(Decimal(1601)), None, (400, 400))
    found = what_if(make_pool(system), TypedRating(Decimal("1600.5")), [draw], is_match=True)
    assert (found.own.shift.before, found.own.shift.after) == (1601, 1601)


def test_comparison_counts_byes_only_for_the_system_that_does():
    pool = make_pool("elo")
    send(pool, OPEN + "Open,2024-03-01,1,Di Fox,,,,bye", header=HEADER)
    own, norwegian = compared(pool)
    assert (len(own.top), len(norwegian.top)) == (3, 4)


def compared(pool):
    run = ask_for_comparison(pool, [("norwegian", {})], by=None)
    compare_systems(run, silent)
    return [evaluation for _title, evaluation in results_of(run)]

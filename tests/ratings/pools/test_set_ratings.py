import pytest
from django.core.management import CommandError
from django.urls import reverse

from federation.models import Player
from ratings.engine.systems import SYSTEMS
from ratings.models import SetRating
from tests.office import command, confirm, make_pool, ratings, send, send_players, text_of
from tournaments.models import Batch

HISTORY = "Open,2020-01-05,1,Ann,400,Bo,300\nCup,2020-12-31,1,Ann,400,Bo,300"
IN_POOL = ("--pool", "elo", "--as-of", "2020-12-31")


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("list_first", [True, False])
def test_current_list_with_the_history_behind_it_leaves_the_ratings_at_the_list(
    db, system, list_first
):
    pool = make_pool(system)
    steps = [
        lambda: send_players(
            "name,rating,games\nAnn,1811,120\nBo,1492,7", "--pool", system, "--as-of", "2020-12-31"
        ),
        lambda: send(pool, HISTORY),
    ]
    for step in steps if list_first else reversed(steps):
        step()
        ratings(pool)
    rows = command("export_ratings", "--pool", system).rows
    assert [(float(row["rating"]), row["games"]) for row in rows] == [(1811, "120"), (1492, "7")]


def test_rating_needs_its_date(pool):
    with pytest.raises(CommandError, match=r"row 2: A rating needs the date.*--as-of"):
        send_players("name,rating,games\nAnn,1800,50", "--pool", "elo")


def test_rating_needs_a_game_count_unless_the_player_has_earlier_games(pool):
    send(pool, HISTORY)
    with pytest.raises(CommandError, match=r"row 3: Cy has no games here.*--games"):
        send_players("name,rating\nAnn,1800\nCy,1700", *IN_POOL)
    with pytest.raises(CommandError, match="Ann has no games here up to 2019-01-01"):
        send_players("name,rating,as_of\nAnn,1800,2019-01-01", *IN_POOL)
    send_players("name,rating\nAnn,1800", *IN_POOL)
    assert command("export_ratings", "--pool", "elo").rows[0]["games"] == "2"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Ann,1800.5,2020-01-01", "more decimals than Elo keeps"),
        ("Ann,1800,2099-01-01", "cannot be set for 2099-01-01"),
        ("Ann,1800,2020-01-01\nAnn,1700,2020-01-01", "row 3: Ann already has another rating"),
    ],
)
def test_list_is_refused_whole(pool, rows, message):
    with pytest.raises(CommandError, match=message):
        send_players(f"name,rating,as_of\n{rows}", "--pool", "elo", "--games", "30")
    assert not Player.objects.exists()


def test_list_sent_twice_changes_nothing(pool):
    for _ in range(2):
        send_players("Name,Number,Rating\nAnn,0078,1800\nBo,79,0", *IN_POOL, "--games", "30")
    assert (ratings(pool), pool.changes.exclude(version=None).count(), Player.objects.count()) == (
        {"Ann": 1800},
        1,
        2,
    )


def test_dry_run_of_a_list_changes_nothing(pool):
    assert "New players:\n  Ann" in send_players("name\nAnn", "--dry-run").out
    assert not Player.objects.exists()


def test_officer_sets_a_rating_with_a_public_reason_and_can_remove_it(officer, pool, client):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    address = reverse("set_rating", args=["P1"])
    form = {"pool": pool.pk, "rating": "1700", "day": "2020-01-04", "reason": "Rated abroad"}
    assert "needs a game count" in text_of(officer.client.post(address, form))
    confirm(officer, address, form | {"games": 80})
    # A lead of 150 expects 0.70: 15 × 0.30 rounds to 5, and 25 × 0.30 to 8.
    assert ratings(pool) == {"Ann": 1705, "Bo": 1542}
    assert "Rating set: Rated abroad" in text_of(client.get("/players/P1/"))
    confirm(officer, address, {"remove": SetRating.objects.get().pk})
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}


def test_veteran_stays_one_when_the_list_with_their_game_count_is_undone(pool):
    send_players("name,rating,games,as_of\nAnn,1900,300,2020-01-01", "--pool", "elo")
    first = Batch.objects.get()
    send_players("name,rating\nAnn,1950", *IN_POOL)
    command("undo_import", first.pk)
    assert command("export_ratings", "--pool", "elo").out.endswith("Ann,1950,300\n")


@pytest.mark.parametrize("system", SYSTEMS)
def test_game_count_of_0_replaces_the_earlier_count(db, system):
    pool = make_pool(system)
    rows = "name,rating,games,as_of\nAnn,1800,50,2019-01-01\nAnn,1700,0,2020-01-01"
    send_players(rows, "--pool", pool.slug)
    assert command("export_ratings", "--pool", pool.slug).rows[0]["games"] == "0"

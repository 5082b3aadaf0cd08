"""What the migrations make of values that an earlier release stored."""

from importlib import import_module

from django.db import connection
from django.db.migrations.loader import MigrationLoader

from tests.office import HEADER, command, make_pool, ratings, send
from tournaments.models import Entry, Section
from tournaments.storage import wrong_copies

NAME = "0003_stored_values"


def stored_by_0_1_0(pool):
    """A game that Ann gave up while ahead, counted as her win, and then migrated."""
    send(pool, "Cup,2020-01-05,1,Ann,400,Bo,300,1", header=f"{HEADER},abandoned")
    Entry.objects.filter(number=1).update(won=1, lost=0)
    Entry.objects.filter(number=2).update(won=0, lost=1)
    apps = MigrationLoader(connection).project_state(("tournaments", NAME)).apps
    import_module(f"tournaments.migrations.{NAME}").settle_abandoned_games(apps, None)
    assert wrong_copies(list(Section.objects.all())) == []


def test_game_that_was_rated_by_its_points_keeps_its_winner(pool):
    stored_by_0_1_0(pool)
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}
    assert command("export_results", "--pool", "elo").rows[0]["result"] == "1-0"


def test_game_that_was_rated_by_its_scores_goes_to_the_player_who_stayed(db):
    pool = make_pool("betapet")
    stored_by_0_1_0(pool)
    assert ratings(pool) == {"Ann": 1000, "Bo": 1000}
    assert Entry.objects.get(won=1).player.name == "Bo"

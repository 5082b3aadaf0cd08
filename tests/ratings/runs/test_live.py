import datetime as dt
import threading

import pytest
from django.core.management import CommandError
from django.db import connection
from django.urls import reverse

from federation.database import snapshot
from ratings.models import HistoryRow, LiveRating, Run
from ratings.runs import store
from ratings.runs.live import READ, is_due, rate_pool
from tests.office import command, make_pool, ratings, send, text_of

OPEN = "Open,2020-01-05,1,Ann,400,Bo,300"
CUP = "Cup,2020-02-05,1,Ann,300,Bo,400"


def stored(pool):
    return dict(LiveRating.objects.filter(pool=pool).values_list("player__name", "rating"))


def test_late_tournament_is_rated_before_later_ones(pool):
    send(pool, CUP)
    assert ratings(pool) == {"Ann": 1537, "Bo": 1563}
    send(pool, OPEN)
    assert command("export_ratings", "--pool", "elo", "--history").out.splitlines() == [
        "tournament,section,date,id,player,before,after,games",
        "Open,,2020-01-05,P1,Ann,1550,1563,1",
        "Open,,2020-01-05,P2,Bo,1550,1537,1",
        "Cup,,2020-02-05,P1,Ann,1563,1549,2",
        "Cup,,2020-02-05,P2,Bo,1537,1551,2",
    ]


def test_equal_dates_go_by_first_day_then_time_then_file_order_and_never_by_name(pool):
    rows = """
        B,2020-01-05 15:00,,Ann,1,Bo,0
        Z,2020-01-05 10:00,,Ann,2,Bo,0
        A,2020-01-05 10:00,,Ann,3,Bo,0
        Y,2020-01-05 20:00,2020-01-04,Ann,4,Bo,0
    """
    send(pool, rows, header="tournament,date,start_date,player1,score1,player2,score2")
    exported = command("export_results", "--pool", "elo").rows
    assert [row["tournament"] for row in exported] == ["Y", "Z", "A", "B"]


def test_equal_ratings_share_a_rank(pool):
    send(pool, f"{OPEN}\nOpen,2020-01-05,1,Cy,410,Di,300")
    assert [row["rank"] for row in command("export_ratings", "--pool", "elo").rows] == list("1133")


def test_staff_see_a_runs_cause_and_an_admin_starts_a_full_one(pool, director, admin):
    send(pool, OPEN)
    assert "Waiting to be rated: Elo" in text_of(director.client.get(reverse("runs")))
    run = rate_pool(pool)
    assert "Tournament approved: Open" in text_of(
        director.client.get(reverse("run", args=[run.pk]))
    )
    LiveRating.objects.update(rating=1)
    HistoryRow.objects.update(after=2)
    admin.client.post(reverse("full_run", args=["elo"]))
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}
    assert "Elo Full recalculation Done" in text_of(director.client.get(reverse("runs")))


def test_failed_run_stores_nothing_is_shown_and_is_tried_again(pool, admin, monkeypatch):
    send(pool, OPEN)
    rate_pool(pool)
    send(pool, CUP)
    with monkeypatch.context() as broken:
        broken.setattr(store, "_refresh_live", lambda *args: 1 / 0)
        with pytest.raises(CommandError, match="ZeroDivisionError"):
            command("recalculate")
    assert (stored(pool)["Ann"], HistoryRow.objects.count()) == (1563, 2)
    failed = Run.objects.first()
    assert "ZeroDivisionError" in text_of(admin.client.get(reverse("run", args=[failed.pk])))
    pool.refresh_from_db()
    Run.objects.update(finished_at=failed.finished_at + dt.timedelta(hours=1))
    assert not is_due(pool)
    Run.objects.update(finished_at=failed.finished_at - dt.timedelta(seconds=2))
    assert is_due(pool)
    assert ratings(pool)["Ann"] == 1549


def test_change_approved_during_a_run_stays_owed(pool):
    send(pool, CUP)
    rate_pool(pool, lambda percent: percent == READ and send(pool, OPEN))
    assert stored(pool)["Ann"] == 1537
    assert ratings(pool)["Ann"] == 1549


def test_reader_sees_the_old_ratings_throughout_and_holds_up_no_run(transactional_db):
    pool = make_pool("elo", tournaments="games")
    send(pool, OPEN)
    rate_pool(pool)
    send(pool, CUP)

    def run():
        rate_pool(pool)
        connection.close()

    with snapshot():
        assert stored(pool)["Ann"] == 1563
        worker = threading.Thread(target=run)
        worker.start()
        worker.join()
        assert (stored(pool)["Ann"], HistoryRow.objects.count()) == (1563, 2)
    assert (stored(pool)["Ann"], HistoryRow.objects.count()) == (1549, 4)

"""The statistics are the same whether past years are stored or counted."""

import pytest
from django.utils import timezone

from federation.models import Player
from ratings import tasks
from ratings.models import HistoryRow
from ratings.players.merge import merge_players
from ratings.queries import yearly
from ratings.queries.yearly import figures_of, store_next_year
from tests.office import command, make_pool, send


@pytest.fixture
def stored(db):
    pool = make_pool("elo", tournaments="games")
    send(pool, "Cup,2018-12-31,1,Ann,500,Bo,300\nCup,2018-12-31,2,Ann,410,Cy,300")
    send(pool, "Gala,2021-01-01,1,Bo,420,Ann,300\nOpen,2021-06-01,1,Bo,600,Di,300")
    send(pool, f"Blitz,{timezone.localdate()},1,Bo,430,Cy,300")
    command("recalculate")
    while store_next_year(pool):
        pass
    return pool


def years_of(pool):
    return sorted(pool.counted_years.values_list("year", flat=True))


def named_wins(figures):
    return [(Player.objects.get(pk=pk).name, wins) for pk, wins in figures.wins]


def test_past_years_are_stored_and_add_up_with_this_one(stored):
    assert years_of(stored) == [2018, 2021]
    figures = figures_of(stored)
    assert figures.years == [(timezone.localdate().year, 1, 2, 1), (2021, 2, 3, 2), (2018, 2, 3, 1)]
    assert named_wins(figures) == [("Bo", 3), ("Ann", 2)]
    assert [score for _game, score in figures.high_scores] == [600, 500, 430, 420, 410]
    stored.counted_years.all().delete()
    assert figures_of(stored) == figures


def test_late_results_count_before_and_after_their_run(stored):
    send(stored, "Late,2019-05-01,1,Di,700,Ann,300")
    stored.refresh_from_db()
    assert (2019, 1, 2, 1) in figures_of(stored).years
    assert not store_next_year(stored)
    command("recalculate")
    stored.refresh_from_db()
    assert years_of(stored) == [2018]
    assert (2019, 1, 2, 1) in figures_of(stored).years


def test_a_merge_adds_up_stored_wins(stored):
    send(stored, "Old,2018-02-01,1,Anna,400,Di,300")
    command("recalculate")
    while store_next_year(stored):
        pass
    merge_players(Player.objects.get(name="Anna"), Player.objects.get(name="Ann"), by=None)
    stored.refresh_from_db()
    assert sorted(named_wins(figures_of(stored))) == [("Ann", 3), ("Bo", 3)]


def test_a_repair_of_the_ratings_reaches_the_records(stored):
    right = figures_of(stored).peaks
    HistoryRow.objects.filter(player__name="Cy", day__year=2018).update(after=9000)
    stored.counted_years.all().delete()
    while store_next_year(stored):
        pass
    assert figures_of(stored).peaks[0][1] == 9000
    command("publish_list", "--pool", stored.slug, "--date", "2021-12-31")
    stored.refresh_from_db()
    assert figures_of(stored).peaks == right


def test_a_year_that_changes_while_it_is_counted_is_not_stored(stored, monkeypatch):
    stored.counted_years.all().delete()
    writing = yearly.writing

    def overtaken():
        send(stored, "Late,2018-05-01,1,Di,700,Ann,300")
        command("recalculate")
        return writing()

    monkeypatch.setattr(yearly, "writing", overtaken)
    store_next_year(stored)
    assert years_of(stored) == []


@pytest.mark.parametrize(("fewest", "years"), [(1, [2018, 2021]), (1000, [])])
def test_the_worker_stores_the_years_of_long_histories(stored, monkeypatch, fewest, years):
    stored.counted_years.all().delete()
    monkeypatch.setattr(yearly, "FEWEST_ROWS_TO_STORE", fewest)
    monkeypatch.setattr(tasks.count_years, "delay", tasks.count_years)
    tasks.count_years()
    assert years_of(stored) == years

import pytest
from django.db import IntegrityError, connection, transaction

from federation.bulk_writes import insert_rows
from federation.indexes import indexed_afterwards
from ratings.models import HistoryRow
from ratings.runs import store
from tests.office import ratings, send


def indexes():
    with connection.cursor() as cursor:
        return connection.introspection.get_constraints(cursor, HistoryRow._meta.db_table)


def test_large_run_leaves_the_indexes_as_they_were(pool, monkeypatch):
    monkeypatch.setattr(store, "_MANY", 1)
    before = indexes()
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}
    assert indexes() == before


def test_repeated_row_is_refused_all_the_same(pool):
    before, columns = indexes(), ["pool_id", "player_id", "day", "order", "games", "state"]
    with pytest.raises(IntegrityError), transaction.atomic(), indexed_afterwards(HistoryRow, 2):
        insert_rows(HistoryRow, columns, [(pool.pk, 1, "2020-01-05", 0, 1, "[]")] * 2)
    assert (indexes(), HistoryRow.objects.count()) == (before, 0)

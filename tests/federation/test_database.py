"""The rules of snapshots and locks hold alike on both databases."""

from contextlib import nullcontext

import pytest
from django.db import DatabaseError

from federation.bulk_writes import insert_rows
from federation.database import lock, require_lock, require_writing, snapshot, writing
from federation.models import Club, Player
from ratings.runs.live import run_owed
from ratings.runs.store import Update, store_update
from tournaments.approval.decisions import make_current


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("around", [nullcontext, writing])
def test_write_in_a_snapshot_fails_and_one_after_it_does_not(around):
    with around():
        with pytest.raises(DatabaseError, match=r"read-?only"), snapshot():
            Club.objects.create(name="Within")
        with snapshot():
            assert not Club.objects.exists()
        Club.objects.create(name="After")
    assert [club.name for club in Club.objects.all()] == ["After"]


@pytest.mark.django_db(transaction=True)
def test_snapshot_stays_read_only_after_one_within_it_has_ended():
    def write_after_another():
        with snapshot():
            Club.objects.count()
        Club.objects.create(name="Within")

    with pytest.raises(DatabaseError, match=r"read-?only"), snapshot():
        write_after_another()


def test_lock_is_held_only_within_its_block_and_under_its_name(db):
    with lock("one"):
        require_lock("one")
        with pytest.raises(RuntimeError, match="other"):
            require_lock("other")
        with pytest.raises(RuntimeError, match="writing"):
            require_writing()
    with pytest.raises(RuntimeError, match="one"):
        require_lock("one")


@pytest.mark.parametrize(
    "write",
    [
        run_owed,
        lambda pool: store_update(pool, Update([], [], set(), {}), everyone=True),
        lambda pool: make_current(pool, [], by=None),
    ],
    ids=["run", "store", "approve"],
)
def test_writes_that_need_a_lock_refuse_a_caller_without_it(pool, write):
    with pytest.raises(RuntimeError, match="needs the lock"):
        write(pool)


@pytest.mark.django_db
def test_inserted_rows_keep_their_values_whichever_columns_are_empty():
    """They are more than one statement takes, and only the last has a year."""
    rows = [(f"{n}", None, None, f"Ann {n}", None) for n in range(700)]
    rows.append(("700", None, 1980, "Bo", None))
    columns = "public_id", "club_id", "birth_year", "name", "merged_into_id"
    insert_rows(Player, columns, rows)
    assert list(Player.objects.order_by("pk").values_list(*columns)) == rows

"""The working behind a stored change, computed on demand from the stored states."""

from typing import Any

from ratings.engine.replay import explain
from ratings.inputs import make_history, players_in, stored_sections
from ratings.models import HistoryRow
from ratings.outputs import states_before
from tournaments.schedule import stored_slot


def working_of(row: HistoryRow) -> Any | None:
    """None while a run is owed that will change this row, since the two would not agree."""
    pool = row.pool
    assert row.section
    history = make_history(pool, stored_sections([(stored_slot(pool, row.section), row.section)]))
    earlier = states_before(pool, players_in(history), row.day, row.order)
    working = explain(history, earlier)[row.player_id]
    return working if abs(float(working.change) - (row.change or 0)) < 1e-6 else None

"""The working behind a stored change, computed on demand from the stored states."""

from collections.abc import Sequence
from typing import Any

from ratings.engine.protocol import Period
from ratings.engine.replay import explain
from ratings.inputs import make_history, players_in, stored_sections
from ratings.models import HistoryRow, traits_of
from ratings.outputs import rows_before
from tournaments.models import Section
from tournaments.schedule import Slot


def working_of(row: HistoryRow, step: Sequence[tuple[Slot, Section]]) -> Any | None:
    """None while a run is owed that will change this row, since the two would not agree."""
    pool, period = row.pool, traits_of(row.pool).period
    # A month is replayed from its start, with the ratings that were set within it.
    start = period.start(row.day), row.order if period is Period.SECTION else 0
    history = make_history(pool, stored_sections(step), start[0], row.day)
    explained = explain(history, rows_before(pool, players_in(history), *start))
    again, working = explained.get(row.player_id, (None, None))
    return working if again and (again.before, again.after) == (row.before, row.after) else None

"""Storing new tournaments straight in the state that they end in, with no model objects.

A game site's history is hundreds of thousands of them, and a program sends fifty a second.
"""

import datetime as dt
import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db import connection
from django.utils import timezone

from federation.bulk_writes import insert_rows, reserve_ids
from federation.changes import Approval, record_approvals
from federation.models import Pool, User
from tournaments.approval.reach import first_rated_end
from tournaments.formats.records import Event, Kind
from tournaments.juniors import mark_juniors
from tournaments.models import Batch, Entry, Revision, Tournament
from tournaments.schedule import slot_of
from tournaments.storage import store_sections

State = Revision.State

_OF_A_TOURNAMENT = ("id", "current_id", "place", "game_id", "sent_as", "match_date", "match_time")
_OF_A_REVISION = (
    *("id", "tournament_id", "state", "submitted_at", "approved_at"),
    *("kind", "name", "date", "time", "start_date", "file_warnings", "learnt", "tie_breaks"),
)


class NewEvent(NamedTuple):
    event: Event
    state: State
    place: int | None
    file_warnings: str
    learnt: Mapping[str, list[int]]
    sent_as: int | None
    announced: int | None
    """The tournament that it fills, which has no revision."""


def add_events(
    pool: Pool,
    events: Sequence[NewEvent],
    players: Mapping[str, int],
    *,
    batch: Batch | None,
    by: User | None,
) -> Sequence[int]:
    """Store events that have passed their checks, and return their tournaments' ids.

    `players` has the row for each public id.
    """
    reserved, revision_ids = (reserve_ids(model, len(events)) for model in (Tournament, Revision))
    ids = [new.announced or pk for pk, new in zip(reserved, events, strict=True)]
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    stamps = {State.DRAFT: (None, None), State.SUBMITTED: (now, None), State.APPROVED: (None, now)}
    tournaments, revisions, contents, approvals = [], [], [], []
    for pk, revision, new in zip(ids, revision_ids, events, strict=True):
        event, current = new.event, revision if new.state is State.APPROVED else None
        date, time = _text(event.date), _text(event.time)
        played = (date, time) if current and event.kind is Kind.MATCH else (None, None)
        row = (pk, current, new.place, event.game_id, new.sent_as, *played)
        if new.announced:
            values = dict(zip(_OF_A_TOURNAMENT[1:], row[1:], strict=True))
            Tournament.objects.filter(pk=pk).update(**values)
        else:
            tournaments.append(row)
        details = str(event.kind), event.name, date, time, _text(event.start_date)
        notes = new.file_warnings, json.dumps(new.learnt) if new.learnt else "{}"
        own = json.dumps(event.tie_breaks) if event.tie_breaks else "[]"
        revisions.append((revision, pk, str(new.state), *stamps[new.state], *details, *notes, own))
        contents.append((revision, event))
        if current:
            earliest = min([slot_of(pool, event, each).day for each in event.sections])
            approvals.append(Approval(pk, earliest, first_rated_end(pool, event)))
    user = by and by.pk
    insert_rows(Tournament, _OF_A_TOURNAMENT, tournaments, pool_id=pool.pk, director_id=user)
    insert_rows(Revision, _OF_A_REVISION, revisions, author_id=user, batch_id=batch and batch.pk)
    store_sections(contents, players)
    if approvals:
        if pool.uses_age:
            rated = [each.tournament_id for each in approvals]
            mark_juniors(Entry.objects.filter(section__revision__tournament__in=rated))
        record_approvals(pool, approvals, by=by)
    return ids


def _text(value: dt.date | dt.time | None) -> str | None:
    return None if value is None else value.isoformat()

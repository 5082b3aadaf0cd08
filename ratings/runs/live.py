"""A live run: replay a pool from the first moment that has changed, and store what differs."""

import datetime as dt
from collections.abc import Iterator, Mapping
from itertools import chain

from django.db import transaction
from django.utils import timezone

from federation.changes import record_change
from federation.database import chunks, snapshot, writing
from federation.models import Change, Pool, User
from ratings.engine.history import History
from ratings.engine.replay import ReplayRow, replay
from ratings.models import Restatement, Run
from ratings.runs import store
from ratings.runs.load import load_history, players_in
from ratings.runs.progress import INTERRUPTED, Progress, attempt, fail, finish, reporting, silent
from ratings.runs.recent_games import recent_from, store_recent_from
from ratings.runs.restatements import find_restatements
from ratings.runs.rewind import rewind_for
from ratings.runs.store import pool_lock, require_pool_lock
from tournaments.leftovers import clear_away
from tournaments.schedule import BEGINNING

LONGEST_PAUSE = dt.timedelta(minutes=30)
ROUTINE_RUNS_KEPT = 200
READ, REPLAYED = 40, 70
"""The percent that is shown when the history has been read, and replayed."""
_TAKING_BACK = (Change.What.UNMERGE, Change.What.UNSET_RATING, Change.What.UNDO)


def rate_pool(pool: Pool, progress: Progress = silent) -> Run | None:
    """Do what is owed, if anything is, and return the run, which may have failed."""
    with pool_lock(pool):
        return run_owed(pool, progress)


def run_owed(pool: Pool, progress: Progress = silent) -> Run | None:
    """As `rate_pool`, within the pool's lock."""
    require_pool_lock(pool)
    pool.refresh_from_db()
    if not pool.is_owed:
        return None
    for abandoned in pool.runs.filter(kind=Run.Kind.LIVE, state=Run.State.RUNNING):
        fail(abandoned, INTERRUPTED)
    run = Run(pool=pool, from_version=pool.rated_version, to_version=pool.version)
    attempt(run, _recalculate, progress)
    if run.from_version and run.causes.filter(what__in=_TAKING_BACK).exists():
        with writing():
            clear_away()  # Their ratings may have been all that kept a tentative player.
    return run


def is_due(pool: Pool) -> bool:
    """Whether to try now. The pause doubles with each failure, and a new change ends it."""
    failed = pool.runs.filter(kind=Run.Kind.LIVE, to_version=pool.version, state=Run.State.FAILED)
    last = failed.first()
    if not last or not last.finished_at:
        return True
    pause = min(dt.timedelta(seconds=2 ** min(failed.count(), 20)), LONGEST_PAUSE)
    return timezone.now() >= last.finished_at + pause


def _recalculate(run: Run, report: Progress) -> None:
    pool = run.pool
    with snapshot():
        pool.refresh_from_db()
        run.to_version = pool.version
        rewind = rewind_for(pool, run.causes)
        history = load_history(pool, rewind.slot, with_scores=pool.needs_scores)
        start = rewind.slot.day, rewind.first_order(pool, (each.id for each in history.sections))
        stored = store.stored_rows(pool, *start)
        earlier = store.rows_before(pool, _replayed_players(history, stored), *start)
        players = _replayed_players(history, stored)
        if run.causes.filter(what=Change.What.LISTING, player=None).exists():
            players = chain(players, pool.live_ratings.values_list("player", flat=True))
        recent = recent_from(pool, players)
    rows = reporting(replay(history, earlier, done=start), history, report, READ, REPLAYED)
    update = store.compare(stored, rows, earlier)
    restatements = find_restatements(run, history, earlier, stored.values(), rows)
    with transaction.atomic():
        run.players_moved = store.store_update(pool, update, everyone=rewind.slot == BEGINNING)
        store_recent_from(pool, recent)
        pool.counted_years.filter(year__gte=rewind.slot.day.year).delete()
        Restatement.objects.bulk_create(restatements)
        pool.rated_version = run.to_version
        pool.save(update_fields=["rated_version"])
        finish(run)


def _replayed_players(history: History, stored: Mapping[int, ReplayRow]) -> Iterator[int]:
    """With repeats. They are read only if they are asked for, as a whole replay seldom does."""
    return chain(players_in(history), (row.player for row in stored.values()))


def ask_for_full_run(pool: Pool, *, by: User | None) -> None:
    record_change(pool, Change.What.FULL, by=by)


def discard_routine_runs() -> None:
    """Keep only each pool's latest, since a busy one has several a second. The log stays whole."""
    for pool in Pool.objects.all():
        old = Run.objects.filter(pool=pool).routine().values_list("pk", flat=True)
        for ids in chunks(old[ROUTINE_RUNS_KEPT:]):
            Run.objects.filter(pk__in=ids).delete()

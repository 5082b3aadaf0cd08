"""Undoing an import of results or of players."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.utils import timezone
from django.utils.translation import gettext as _

from federation.changes import log, record_change
from federation.database import chunks, require_writing, writing
from federation.models import Change, PlayerCategory, Pool, User
from federation.players.memberships import remove_periods
from federation.refusals import Refused
from ratings.imports.planning import Planning
from ratings.imports.undo_details import put_back_details
from ratings.imports.undo_plan import UndoPlan
from ratings.models import HistoryRow, SetRating
from ratings.players.numbering import take_number_back
from ratings.pools.set_ratings import keep_game_counts
from ratings.runs.live import rate_pool
from ratings.runs.store import pool_lock
from tournaments.calendar.results import delete_results
from tournaments.leftovers import as_note, release_undone
from tournaments.models import Batch, Revision
from tournaments.replaced_drafts import put_back


@contextmanager
def locking_all_pools() -> Iterator[None]:
    """Take every pool's lock, and then the turn to write.

    A run takes them in that order, and so must this.
    """
    with ExitStack() as locks:
        for pool in Pool.objects.order_by("pk"):
            locks.enter_context(pool_lock(pool))
        with writing():
            yield


def undo_import(batch: Batch, *, by: User | None, with_corrections: bool = False) -> None:
    """Take away what an import added, and put back the versions and details that it replaced.

    Corrections that were typed since cannot be sent again, so they go only if that is asked for.
    """
    with Planning(lambda: UndoPlan(batch)).writing(locking_all_pools) as plan:
        if plan.typed and not with_corrections:
            text = _("These corrections were typed since. Add --with-corrections to undo them too.")
            raise Refused(text, *(f"{each} ({each.date}): {each.reason}" for each in plan.typed))
        carry_out_undo(plan, by=by)
    finish_undo()


def carry_out_undo(plan: UndoPlan, *, by: User | None) -> None:
    """Do what a plan says. It must be one that holds, within `locking_all_pools`.

    Redoing the ratings can take long, so it is left to `finish_undo`, when others can write again.
    """
    require_writing()
    batch, days, made = plan.batch, plan.first_days(), plan.made
    keep_game_counts(plan.set_ratings)
    _undo_revisions(plan)
    for other, pks in plan.repeated_ratings.items():
        for some in chunks(pks):
            SetRating.objects.filter(pk__in=some).update(batch=other)
    batch.set_ratings.all().delete()
    remove_periods(plan.periods, by=by)
    for some in chunks(each.pk for each in plan.categories):
        PlayerCategory.objects.filter(pk__in=some).delete()
    put_back_details(plan.details, by)
    for merge in plan.numbers:
        take_number_back(merge, by=by)
    for pool, day in days.items():
        record_change(pool, Change.What.UNDO, by=by, earliest=day)
    if not days:
        log(Change.What.UNDO, by=by, pool=batch.pool)
    batch.added = as_note(batch.added, made)
    batch.undone_at, batch.listed, batch.overwritten = timezone.now(), {}, {}
    batch.save()
    release_undone()


def finish_undo() -> None:
    """Redo the ratings that an undo left owed, and delete the players whom only those still had."""
    runs = []
    for pool in Pool.objects.owed():
        if pool.changes.filter(what=Change.What.UNDO, version__gt=pool.rated_version).exists():
            runs.append(rate_pool(pool))
    with writing():
        release_undone()
    for run in runs:
        if run and run.error:
            raise Refused(_("The ratings could not be redone:"), run.error)


def _undo_revisions(plan: UndoPlan) -> None:
    # These rows stay until the run, which needs them to tell their players what has changed.
    # Meanwhile they are not `standing`.
    HistoryRow.objects.filter(section__revision__in=plan.going).update(section=None)
    gone = list(plan.plain.values_list("tournament", flat=True))
    plan.batch.replaced_drafts.all().delete()
    drafts = plan.drafts
    for each in plan.imported:
        tournament = each.revision.tournament
        if not each.previous and tournament.pk not in drafts:
            gone.append(tournament.pk)
            continue
        if each.previous:
            tournament.current, tournament.withdrawn = each.previous, each.leaves_withdrawn
        else:
            tournament.current, tournament.withdrawn, tournament.place = None, False, None
            tournament.withdrawal_reason = ""
            tournament.reports.all().delete()
        if any(revision.is_from_a_program for revision in each.typed):
            tournament.sent_as = None  # Sending that correction again is then no repeat.
        tournament.save()
        Revision.objects.filter(pk__in=[revision.pk for revision in each.revisions]).delete()
    delete_results(gone)
    for draft in drafts.values():
        put_back(draft)

"""Undoing an import of results or of players."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from federation.changes import log, record_change
from federation.database import chunks, require_writing, writing
from federation.models import Alias, Change, Club, OutsideId, Player, Pool, User
from federation.refusals import Refused
from ratings.imports.undo_plan import UndoPlan
from ratings.players.edit import record_edits
from ratings.players.numbering import take_number_back
from ratings.pools.set_ratings import keep_game_counts
from ratings.runs.live import run_owed
from ratings.runs.store import pool_lock
from tournaments.leftovers import take_back_people
from tournaments.models import Batch, Revision, Tournament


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


def undo_import(batch: Batch, *, by: User | None) -> None:
    """Take away what an import added, and put back the versions and details that it replaced."""
    with locking_all_pools():
        undo_locked_import(batch, by=by)


def undo_locked_import(batch: Batch, *, by: User | None) -> None:
    """As `undo_import`, within `locking_all_pools`.

    The ratings refer to the sections and players that go, so they are redone in the same step.
    """
    require_writing()
    plan = UndoPlan(batch)
    days = plan.first_days()
    Batch.objects.filter(pk=batch.pk).update(undone_at=timezone.now())
    _undo_revisions(plan)
    keep_game_counts(plan.set_ratings)
    batch.set_ratings.all().delete()
    for merge in plan.numbers:
        take_number_back(merge, by=by)
    for pool, day in days.items():
        record_change(pool, Change.What.UNDO, by=by, earliest=day)
        run = run_owed(pool)
        if run and run.error:
            raise Refused(_("The ratings could not be redone:"), run.error)
    if not days:
        log(Change.What.UNDO, by=by, pool=batch.pool)
    _undo_people(plan, by)
    take_back_people([each.revision for each in plan.imported if not each.replaced_draft])


def _undo_revisions(plan: UndoPlan) -> None:
    for each in plan.rated:
        revision, tournament = each.revision, each.revision.tournament
        if each.previous:
            tournament.current, tournament.withdrawn = each.previous, each.leaves_withdrawn
            tournament.save()
        elif each.replaced_draft:
            tournament.current, tournament.withdrawn, tournament.place = None, False, None
            tournament.save()
            revision.state, revision.approved_at = Revision.State.DRAFT, None
            revision.version += 1
            revision.save()
    gone = []
    for revision, previous, replaced_draft in plan.imported:
        if previous:
            revision.delete()
        elif not replaced_draft:
            gone.append(revision.tournament_id)
    for ids in chunks(gone):
        Tournament.objects.filter(pk__in=ids).delete()


def _undo_people(plan: UndoPlan, by: User | None) -> None:
    """Put back the details that an import replaced, and delete the people that it added.

    What has been used or edited since is kept.
    """
    batch = plan.batch
    clubs = {None, *Club.objects.values_list("pk", flat=True)}
    edits = {}
    for pk, changes in batch.overwritten.items():
        if player := Player.objects.filter(pk=pk).first():
            for name, values in changes.items():
                field: Any = Player._meta.get_field(name)
                old, new = map(field.to_python, values)
                if following := plan.next_replacement(pk, name):
                    # The later import's value stands, and its undo puts back the first one.
                    if following[0] == values[1]:
                        following[0] = values[0]
                elif getattr(player, name) == new and (name != "club_id" or old in clubs):
                    setattr(player, name, old)
            player.save()
            edits[player] = changes
    for each in plan.later:
        each.save(update_fields=["overwritten"])
    record_edits(edits, by=by)
    unused = {
        "alias": Alias.objects.all(),
        "outsideid": OutsideId.objects.all(),
        "player": Player.objects.unused(),
        "club": Club.objects.filter(players=None),
    }
    for name, rows in unused.items():
        for ids in chunks(batch.added.get(name, [])):
            rows.filter(pk__in=ids).delete()
    Batch.objects.filter(pk=batch.pk).update(added={}, overwritten={})

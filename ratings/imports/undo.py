"""Undoing an import of results or of players."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from federation.changes import log, record_change
from federation.database import chunks, require_writing, writing
from federation.models import Change, Club, Player, Pool, User
from federation.names.folding import name_key
from federation.refusals import Refused
from ratings.imports.undo_plan import UndoPlan
from ratings.players.edit import record_edits
from ratings.players.numbering import take_number_back
from ratings.pools.set_ratings import keep_game_counts
from ratings.runs.live import run_owed
from ratings.runs.store import pool_lock
from tournaments.imports.replaced_drafts import describe_again, put_back
from tournaments.leftovers import as_note, ids_in, release_undone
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


def undo_import(batch: Batch, *, by: User | None, with_corrections: bool = False) -> None:
    """Take away what an import added, and put back the versions and details that it replaced.

    Corrections that were typed since cannot be sent again, so they go only if that is asked for.
    """
    with locking_all_pools():
        if not with_corrections and (typed := UndoPlan(batch).typed):
            text = _("These corrections were typed since. Add --with-corrections to undo them too.")
            raise Refused(text, *(f"{each} ({each.date}): {each.reason}" for each in typed))
        undo_locked_import(batch, by=by)


def undo_locked_import(batch: Batch, *, by: User | None) -> None:
    """As `undo_import` with its corrections, within `locking_all_pools`.

    The ratings refer to the sections and players that go, so they are redone in the same step.
    """
    require_writing()
    plan = UndoPlan(batch)
    days = plan.first_days()
    _undo_revisions(plan)
    keep_game_counts(plan.set_ratings)
    batch.set_ratings.all().delete()
    _put_back_details(plan, by)
    for merge in plan.numbers:
        take_number_back(merge, by=by)
    for pool, day in days.items():
        record_change(pool, Change.What.UNDO, by=by, earliest=day)
        run = run_owed(pool)
        if run and run.error:
            raise Refused(_("The ratings could not be redone:"), run.error)
    if not days:
        log(Change.What.UNDO, by=by, pool=batch.pool)
    made = ids_in(revision.learnt for each in plan.imported for revision in each.revisions)
    batch.added = as_note(batch.added, {"player": made["player"], "club": made["club"]})
    batch.undone_at, batch.listed, batch.overwritten = timezone.now(), {}, {}
    batch.save()
    release_undone()


def _undo_revisions(plan: UndoPlan) -> None:
    plan.batch.replaced_drafts.all().delete()
    drafts, gone = plan.drafts, []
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
        tournament.save()
        Revision.objects.filter(pk__in=[revision.pk for revision in each.revisions]).delete()
    for ids in chunks(gone):
        Tournament.objects.filter(pk__in=ids).delete()
    for draft in drafts.values():
        put_back(draft)


def _put_back_details(plan: UndoPlan, by: User | None) -> None:
    """Put back the details that an import replaced. What has been edited since is kept."""
    clubs = set(Club.objects.values_list("pk", flat=True))
    edits = {}
    for pk, changes in plan.batch.overwritten.items():
        if player := Player.objects.filter(pk=pk).first():
            for name, values in changes.items():
                field: Any = Player._meta.get_field(name)
                old, new = map(field.to_python, values)
                if following := plan.next_replacement(pk, name):
                    # The later import's value stands, and its undo puts back the first one.
                    if following[0] == values[1]:
                        following[0] = values[0]
                elif getattr(player, name) == new:
                    setattr(player, name, None if name == "club_id" and old not in clubs else old)
            player.save()
            if "name" in changes:
                _keep_former_name(player, *changes["name"], plan=plan)
            edits[player] = changes
    for each in plan.later:
        each.save()
    describe_again(edits)
    record_edits(edits, by=by)


def _keep_former_name(player: Player, old: str, new: str, *, plan: UndoPlan) -> None:
    """Keep the spelling that an import made of a name, unless that is the survivor's name again.

    Where a later import has renamed the player once more, the spelling is that one's from now on.
    """
    survivor = player.survivor
    spelling = survivor.aliases.filter(key=name_key(old))
    if name_key(old) == player.key != name_key(new):
        survivor.aliases.filter(key=name_key(new), entered_as=player).delete()
    if name_key(old) == survivor.key:
        spelling.filter(entered_as=None).delete()
    added = set(plan.batch.added.get("alias", []))
    kept = {"alias": added.intersection(spelling.values_list("pk", flat=True))}
    plan.batch.added["alias"] = sorted(added - kept["alias"])
    for later in plan.later:
        if "name" in later.overwritten.get(str(player.pk), {}):
            later.added, later.listed = as_note(later.added, kept), as_note(later.listed, kept)
            break

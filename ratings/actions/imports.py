"""Storing a player list, and undoing any import."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.utils import timezone
from django.utils.translation import gettext as _

from federation.actions import log, record_change
from federation.database import chunks, writing
from federation.models import Alias, Change, Club, OutsideId, Player, Pool, User
from federation.names import fold
from federation.refusals import Refused
from ratings.actions.people import note_edits
from ratings.actions.pools import keep_game_counts
from ratings.models import SetRating
from ratings.people.list_plan import ListPlan
from ratings.previews.undo_plan import UndoPlan
from ratings.runs.live import pool_lock, run_owed
from tournaments.actions.imports import add_spellings, clubs_named, store_people
from tournaments.findings import refuse_errors
from tournaments.models import Batch, Revision, Tournament


@writing()
def import_players(plan: ListPlan, *, files: str, by: User | None) -> None:
    """Store a plan that was made in this transaction."""
    refuse_errors(plan.findings)
    batch = Batch.objects.create(pool=plan.pool, files=files, by=by)
    store_people(batch, plan.people)
    clubs = clubs_named(batch, (str(changed.get("club", "")) for _player, changed in plan.details))
    former_names = []
    for player, changed in plan.details:
        values = {name: value for name, value in changed.items() if name != "club"}
        if "club" in changed:
            values["club_id"] = clubs[fold(str(changed["club"]))].pk
        batch.overwritten[player.pk] = {
            name: [getattr(player, name), values[name]] for name in values
        }
        former_names.append((player, player.name))
        vars(player).update(values)
        player.save()
    note_edits(dict(plan.details), by=by)
    add_spellings(batch, plan.aliases + former_names)
    if plan.pool and plan.set_ratings:
        for each in plan.set_ratings:
            each.batch = batch
        SetRating.objects.bulk_create(plan.set_ratings)
        earliest = min(each.day for each in plan.set_ratings)
        record_change(plan.pool, Change.What.SET_RATING, by=by, earliest=earliest)
    elif not plan.details and not any(batch.added.values()):
        batch.delete()
        return
    log(Change.What.IMPORT, by=by, pool=plan.pool, reason=files)


@contextmanager
def holding_pools() -> Iterator[None]:
    """Write while no run does. A run takes its pool's lock before it writes, and so must this."""
    with ExitStack() as locks:
        for pool in Pool.objects.order_by("pk"):
            locks.enter_context(pool_lock(pool))
        with writing():
            yield


def undo_import(batch: Batch, *, by: User | None) -> None:
    """Take away what an import added, and put back the versions and details that it replaced."""
    with holding_pools():
        undo_held_import(batch, by=by)


def undo_held_import(batch: Batch, *, by: User | None) -> None:
    """As `undo_import`, for a caller that is `holding_pools`.

    The ratings refer to the sections and players that go, so they are redone in the same step.
    """
    plan = UndoPlan(batch)
    days = plan.first_days()
    Batch.objects.filter(pk=batch.pk).update(undone_at=timezone.now())
    _undo_revisions(plan)
    keep_game_counts(plan.set_ratings)
    batch.set_ratings.all().delete()
    for pool, day in days.items():
        record_change(pool, Change.What.UNDO, by=by, earliest=day)
        run = run_owed(pool)
        if run and run.error:
            raise Refused(_("The ratings could not be redone:"), run.error)
    if not days:
        log(Change.What.UNDO, by=by, pool=batch.pool)
    _undo_people(batch, by)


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


def _undo_people(batch: Batch, by: User | None) -> None:
    """What has been used or edited since is kept."""
    clubs = {None, *Club.objects.values_list("pk", flat=True)}
    edits = {}
    for pk, changes in batch.overwritten.items():
        if player := Player.objects.filter(pk=pk).first():
            for name, (old, new) in changes.items():
                if getattr(player, name) == new and (name != "club_id" or old in clubs):
                    setattr(player, name, old)
            player.save()
            edits[player] = changes
    note_edits(edits, by=by)
    unused = {
        "alias": Alias.objects.all(),
        "outsideid": OutsideId.objects.all(),
        "player": Player.objects.current().filter(
            entries=None, set_ratings=None, history=None, listings=None, merged=None
        ),
        "club": Club.objects.filter(players=None),
    }
    for name, rows in unused.items():
        for ids in chunks(batch.added.get(name, [])):
            rows.filter(pk__in=ids).delete()
    Batch.objects.filter(pk=batch.pk).update(added={}, overwritten={})

"""Storing a player list, and undoing any import."""

import datetime as dt
from contextlib import nullcontext

from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from federation.actions import log, record_change
from federation.database import chunks, writing
from federation.models import Alias, Change, Club, OutsideId, Player, User
from federation.names import fold
from federation.refusals import Refused
from ratings.actions.people import note_birth_year
from ratings.actions.pools import keep_game_counts
from ratings.models import SetRating
from ratings.people.list_plan import ListPlan
from ratings.runs.live import pool_lock, run_owed
from tournaments.actions.imports import add_spellings, clubs_named, store_people
from tournaments.findings import refuse_errors
from tournaments.models import Batch, Revision, Tournament
from tournaments.schedule import first_rated_day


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
        if "birth_year" in changed:
            note_birth_year(player, by=by)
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


def undo_import(batch: Batch, *, by: User | None) -> None:
    """Take away all that an import added, and put back what it replaced.

    The ratings refer to the sections and players that go, so they are redone in the same step.
    """
    with pool_lock(batch.pool) if batch.pool else nullcontext(), writing():
        if not Batch.objects.filter(pk=batch.pk, undone_at=None).update(undone_at=timezone.now()):
            raise Refused(_("This import is already undone."))
        days = [*batch.set_ratings.values_list("day", flat=True), *_undo_revisions(batch)]
        keep_game_counts(batch.set_ratings.all())
        batch.set_ratings.all().delete()
        if batch.pool and days:
            record_change(batch.pool, Change.What.UNDO, by=by, earliest=min(days))
            run = run_owed(batch.pool)
            if run and run.error:
                raise Refused(_("The ratings could not be redone:"), run.error)
        else:
            log(Change.What.UNDO, by=by, pool=batch.pool)
        _undo_people(batch, by)


def _undo_revisions(batch: Batch) -> list[dt.date]:
    """Returns the first days of the rated results that this changes."""
    later = Revision.objects.filter(tournament=OuterRef("tournament"), pk__gt=OuterRef("pk"))
    if corrected := batch.revisions.filter(Exists(later)).first():
        text = _("%(event)s has been corrected since. Undo or discard that correction first.")
        raise Refused(text % {"event": corrected})
    days, gone = [], []
    for revision in batch.revisions.select_related("tournament__pool"):
        tournament = revision.tournament
        previous = tournament.revisions.filter(pk__lt=revision.pk).order_by("pk").last()
        if tournament.current_id == revision.pk:
            days.append(first_rated_day(tournament.pool, revision, previous))
            if previous:
                tournament.current = previous
                tournament.withdrawn = tournament.withdrawn or revision.reinstates
                tournament.save()
        if previous:
            revision.delete()
        else:
            gone.append(tournament.pk)
    for ids in chunks(gone):
        Tournament.objects.filter(pk__in=ids).delete()
    return days


def _undo_people(batch: Batch, by: User | None) -> None:
    """What has been used or edited since is kept."""
    clubs = {None, *Club.objects.values_list("pk", flat=True)}
    for pk, changes in batch.overwritten.items():
        if player := Player.objects.filter(pk=pk).first():
            for name, (old, new) in changes.items():
                if getattr(player, name) == new and (name != "club_id" or old in clubs):
                    setattr(player, name, old)
            player.save()
            if "birth_year" in changes:
                note_birth_year(player, by=by)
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

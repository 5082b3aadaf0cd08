"""Storing what an import has planned, and keeping note of what it added."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import chunks, require_writing
from federation.models import Alias, Change, Club, OutsideId, Player, User
from federation.names.folding import fold, name_key
from tournaments.approval.decisions import make_current
from tournaments.approval.differences import only_adds_stages
from tournaments.checks.findings import refuse_errors
from tournaments.imports.existing import PlannedEvent
from tournaments.imports.people import Person
from tournaments.imports.plan import ResultsPlan
from tournaments.leftovers import drop_players, drop_spellings
from tournaments.models import Batch, Revision, Tournament, Upload
from tournaments.storage import load_event, store_events

EVENTS_AT_ONCE = 200
UPLOADS_KEPT = dt.timedelta(days=30)
REPLACED_DRAFTS = "replaced_draft"
"""In `Batch.added`, the tournaments whose unapproved draft the import took the place of."""

Learnt = Mapping[Person, Sequence[tuple[str, int]]]
"""The aliases and outside ids that were added for each person, by model name and id."""


def import_results(
    plan: ResultsPlan,
    *,
    files: str,
    by: User | None,
    approve: bool,
    reason: str = "",
    progress: Callable[[int], object] = lambda count: None,
) -> list[Revision]:
    """Store a plan that was made in this transaction. A suspected duplicate stays a draft."""
    require_writing()
    refuse_errors(plan.findings)
    incoming = plan.incoming
    if not incoming:
        return []
    batch = Batch.objects.create(pool=plan.pool, files=files, by=by)
    log(Change.What.IMPORT, by=by, pool=plan.pool, reason=files)
    for person in plan.people:
        person.player.tentative |= person.is_new
    learnt = store_people(batch, plan.people)
    revisions = []
    for items in chunks(incoming, EVENTS_AT_ONCE):
        drafts = [_revision_for(item, batch, reason, learnt) for item in items]
        Tournament.objects.bulk_create(each.tournament for each in drafts if not each.tournament.pk)
        store_events([(draft, item.event) for draft, item in zip(drafts, items, strict=True)])
        for draft, item in zip(drafts, items, strict=True):
            if item.stored and not draft.is_correction:
                drop_spellings(draft)  # Those that it took over from the draft that it replaces.
        sure = [d for d, item in zip(drafts, items, strict=True) if not item.suspected_duplicate]
        if approve and sure:
            make_current(plan.pool, sure, by=by)
        revisions += drafts
        progress(len(items))
    drop_players(batch)
    return revisions


def _revision_for(item: PlannedEvent, batch: Batch, reason: str, learnt: Learnt) -> Revision:
    """An unsaved revision for an event, with an unsaved tournament if that is new.

    An unrated tournament loses its draft.
    """
    tournament = (
        item.stored.tournament if item.stored else Tournament(pool=batch.pool, director=batch.by)
    )
    revision = Revision(tournament=tournament, author=batch.by, batch=batch)
    revision.file_warnings = "\n".join(map(str, item.file_warnings))
    for person in item.people:
        for name, pk in learnt.get(person, []):
            revision.learnt.setdefault(name, []).append(pk)
    if tournament.current:
        if not only_adds_stages(load_event(tournament.current), item.event):
            revision.reason = reason or _("A corrected file was sent.")
    elif item.stored:
        revision.version = item.stored.version
        for name, pks in item.stored.learnt.items():
            revision.learnt.setdefault(name, []).extend(pks)
        tournament.revisions.all().delete()
        batch.added.setdefault(REPLACED_DRAFTS, []).append(tournament.pk)
        batch.save(update_fields=["added"])
    return revision


def store_people(batch: Batch, people: Sequence[Person]) -> Learnt:
    """Add the new players, and remember confirmed spellings and outside ids."""
    require_writing()
    new = [person for person in people if person.is_new]
    clubs = clubs_named(batch, (person.club for person in new))
    for person in new:
        person.player.club = clubs.get(fold(person.club))
    add_all(batch, Player, [person.player for person in new])
    spellings = [(each.player, each.entrant.name) for each in people if each.answer or each.is_new]
    aliases = add_spellings(batch, spellings)
    outside_ids = add_outside_ids(
        batch,
        [(each.player, value) for each in people for value in each.entrant.outside_ids],
    )
    learnt = defaultdict(list)
    for person in people:
        if alias := aliases.get((person.player.pk, name_key(person.entrant.name))):
            learnt[person].append(("alias", alias.pk))
        for outside_id in filter(None, map(outside_ids.get, person.entrant.outside_ids)):
            learnt[person].append(("outsideid", outside_id.pk))
    return learnt


def clubs_named(batch: Batch, names: Iterable[str]) -> dict[str, Club]:
    """All clubs by key, after adding those of these names that are new."""
    clubs = {club.key: club for club in Club.objects.all()}
    new: dict[str, Club] = {}
    for name in names:
        if (key := fold(name)) and key not in clubs:
            new.setdefault(key, Club(name=name))
    add_all(batch, Club, list(new.values()))
    return clubs | new


def add_spellings(
    batch: Batch, spellings: Iterable[tuple[Player, str]]
) -> dict[tuple[int, str], Alias]:
    """Give players their other spellings. Returns those that are new, by player and key."""
    known = set(Alias.objects.values_list("player", "key"))
    new = {}
    for player, name in spellings:
        key = name_key(name)
        if name and key != player.key and (player.pk, key) not in known and not player.erased:
            new[player.pk, key] = Alias(player=player, name=name)
    add_all(batch, Alias, list(new.values()))
    return new


def add_outside_ids(batch: Batch, ids: Iterable[tuple[Player, str]]) -> dict[str, OutsideId]:
    """Give players their outside ids, and return the new ones. One with an owner stays theirs."""
    known = set(OutsideId.objects.values_list("value", flat=True))
    new: dict[str, OutsideId] = {}
    for player, value in ids:
        if value not in known and not player.erased:
            new.setdefault(value, OutsideId(player=player, value=value))
    add_all(batch, OutsideId, list(new.values()))
    return new


def add_all(batch: Batch, model: type[models.Model], rows: Sequence[models.Model]) -> None:
    model._default_manager.bulk_create(rows)
    batch.added.setdefault(model._meta.model_name, []).extend(row.pk for row in rows)
    batch.save()


def discard_old_uploads() -> None:
    """Delete the uploads that have waited too long.

    A forgotten file can hold birth years, and would go into every backup.
    """
    Upload.objects.filter(at__lt=timezone.now() - UPLOADS_KEPT).delete()

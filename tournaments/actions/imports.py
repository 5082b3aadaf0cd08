"""Storing what an import has planned, and keeping note of what it added."""

from collections.abc import Callable, Iterable, Sequence

from django.db import models
from django.utils.translation import gettext as _

from federation.actions import log
from federation.database import writing
from federation.models import Alias, Change, Club, OutsideId, Player, User
from federation.names import fold, name_key
from federation.refusals import Refused
from tournaments.actions.approval import make_current
from tournaments.differences import only_adds_stages
from tournaments.fates import Item
from tournaments.findings import errors_in
from tournaments.import_plan import ResultsPlan
from tournaments.matching import Person
from tournaments.models import Batch, Revision, Tournament
from tournaments.storage import load_event, store_event


@writing()
def import_results(
    plan: ResultsPlan,
    *,
    files: str,
    by: User | None,
    approve: bool,
    reason: str = "",
    progress: Callable[[], object] = lambda: None,
) -> list[Revision]:
    """Store a plan that was made in this transaction. A suspected duplicate stays a draft."""
    if errors := errors_in(plan.findings):
        raise Refused(*map(str, errors))
    incoming = plan.incoming
    if not incoming:
        return []
    batch = Batch.objects.create(pool=plan.pool, files=files, by=by)
    log(Change.What.IMPORT, by=by, pool=plan.pool, reason=files)
    store_people(batch, plan.people)
    revisions = []
    for item in incoming:
        revision = Revision(tournament=_tournament_for(item, plan, by), author=by, batch=batch)
        revision.file_warnings = "\n".join(map(str, item.file_warnings))
        rated = revision.tournament.current
        if rated and not only_adds_stages(load_event(rated), item.event):
            revision.reason = reason or _("A corrected file was sent.")
        store_event(revision, item.event)
        if approve and not item.suspected_duplicate:
            make_current(revision, by=by)
        revisions.append(revision)
        progress()
    return revisions


def _tournament_for(item: Item, plan: ResultsPlan, by: User | None) -> Tournament:
    if not item.stored:
        return Tournament.objects.create(pool=plan.pool, director=by)
    tournament = item.stored.tournament
    if not tournament.current_id:
        tournament.revisions.all().delete()
    return tournament


def store_people(batch: Batch, people: Sequence[Person]) -> None:
    """Add the new players, and remember confirmed spellings and outside ids."""
    new = [person for person in people if person.is_new]
    clubs = clubs_named(batch, (person.entrant.club for person in new))
    for person in new:
        person.player.club = clubs.get(fold(person.entrant.club))
    add_all(batch, Player, [person.player for person in new])
    add_spellings(batch, [(each.player, each.entrant.name) for each in people if each.answered])
    add_outside_ids(
        batch,
        [(each.player, value) for each in people for value in each.entrant.outside_id.split("|")],
    )


def clubs_named(batch: Batch, names: Iterable[str]) -> dict[str, Club]:
    """All clubs by key, after adding those of these names that are new."""
    clubs = {club.key: club for club in Club.objects.all()}
    new: dict[str, Club] = {}
    for name in names:
        if (key := fold(name)) and key not in clubs:
            new.setdefault(key, Club(name=name, key=key))
    add_all(batch, Club, list(new.values()))
    return clubs | new


def add_spellings(batch: Batch, spellings: Iterable[tuple[Player, str]]) -> None:
    known = set(Alias.objects.values_list("player", "key"))
    new = {
        (player.pk, key): Alias(player=player, name=name, key=key)
        for player, name in spellings
        if (key := name_key(name)) != player.key
        and (player.pk, key) not in known
        and not player.erased
    }
    add_all(batch, Alias, list(new.values()))


def add_outside_ids(batch: Batch, ids: Iterable[tuple[Player, str]]) -> None:
    """An id that already has an owner stays theirs."""
    known = set(OutsideId.objects.values_list("value", flat=True))
    new: dict[str, OutsideId] = {}
    for player, value in ids:
        if value and value not in known and not player.erased:
            new.setdefault(value, OutsideId(player=player, value=value))
    add_all(batch, OutsideId, list(new.values()))


def add_all(batch: Batch, model: type[models.Model], rows: Sequence[models.Model]) -> None:
    model._default_manager.bulk_create(rows)
    batch.added.setdefault(model._meta.model_name, []).extend(row.pk for row in rows)
    batch.save()

"""Storing a player list, with the notes that its undo needs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from federation.bulk_writes import update_rows
from federation.changes import log, record_change
from federation.database import require_writing
from federation.models import DETAILS, Change, Player, User
from federation.names.folding import fold
from ratings.models import SetRating
from ratings.players import list_categories
from ratings.players.edit import record_edits
from ratings.players.list_plan import ListPlan
from ratings.players.memberships import NOTE, store_periods
from ratings.players.numbering import give_numbers
from tournaments.checks.findings import refuse_errors
from tournaments.imports.register import Stated, add_spellings, all_ids, clubs_named, store_people
from tournaments.leftovers import as_note, confirm, tentative_among
from tournaments.models import Batch


def import_players(plan: ListPlan, *, files: str, by: User | None) -> None:
    """Store a plan that holds in this transaction. A list that is here leaves no batch."""
    require_writing()
    refuse_errors(plan.findings)
    batch = Batch.objects.create(pool=plan.pool, files=files, by=by)
    rows = store_people(plan.people)
    former_names = [Stated(person, person.player.name) for person in plan.people]
    clubs = _store_details(plan, batch)
    _note_repeats(plan, batch)
    _note_new_players(plan, batch)
    record_edits(dict(plan.details), by=by)
    rows += add_spellings(plan.aliases + former_names)
    if plan.pool and plan.set_ratings:
        for each in plan.set_ratings:
            each.batch = batch
        SetRating.objects.bulk_create(plan.set_ratings)
        earliest = min(each.day for each in plan.set_ratings)
        record_change(plan.pool, Change.What.SET_RATING, by=by, earliest=earliest)
    periods = store_periods(plan.periods, by=by)
    placed = list_categories.store_categories(plan.categories)
    listed = all_ids(plan.people, rows)
    listed["club"] |= clubs
    merges = give_numbers(plan.numbers, by=by)
    listed["player"].update(merge.source.survivor.pk for merge in merges)
    added = tentative_among(listed)
    confirm(added)
    listed["setrating"] = {each.pk for each in [*plan.set_ratings, *plan.repeated_ratings]}
    listed[NOTE], listed[list_categories.NOTE] = periods, placed
    batch.added = as_note(added, {"merge": [merge.pk for merge in merges]})
    batch.listed = as_note(listed)
    if plan.details or (batch.listed and not _is_here(batch)):
        batch.save()
        log(Change.What.IMPORT, by=by, pool=plan.pool, reason=files)
    else:
        batch.delete()


def _is_here(batch: Batch) -> bool:
    """Whether an import that stands has the very same rows, and gives the same details."""
    given = _given([batch.overwritten])
    others = Batch.objects.filter(undone_at=None).exclude(pk=batch.pk).iterator(1)
    return any(
        each.listed == batch.listed and _given([each.overwritten]) == given for each in others
    )


def _given(notes: Iterable[Mapping[Any, Iterable[str]]]) -> set[tuple[int, str]]:
    """Each player and detail that these batches' `overwritten` notes have."""
    given: set[tuple[int, str]] = set()
    for overwritten in notes:
        for pk, names in overwritten.items():
            given.update((int(pk), name) for name in names)
    return given


def _store_details(plan: ListPlan, batch: Batch) -> set[int]:
    """Returns the clubs that players have joined, or have left and may get back by an undo."""
    touched: set[int | None] = set()
    by_fields = defaultdict(list)
    clubs = clubs_named(str(changed.get("club", "")) for _player, changed in plan.details)
    for player, changed in plan.details:
        values = {name: value for name, value in changed.items() if name != "club"}
        if "club" in changed:
            club = values["club_id"] = clubs[fold(str(changed["club"]))].pk
            touched |= {player.club_id, club}
        batch.overwritten[player.pk] = {
            name: [getattr(player, name), values[name]] for name in values
        }
        for name, value in values.items():
            setattr(player, name, value)
        player.set_keys()
        by_fields[tuple(values)].append(player)
    for names, players in by_fields.items():
        update_rows(players, Player.with_keys(names))
    return set(filter(None, touched))


def _note_repeats(plan: ListPlan, batch: Batch) -> None:
    """Note the details that an earlier list gave as this one does, to outlast that one's undo."""
    earlier = _given(Batch.objects.values_list("overwritten", flat=True))
    for player, names in plan.repeated:
        for name in {"club_id" if each == "club" else each for each in names}:
            if (player.pk, name) in earlier:
                batch.overwritten.setdefault(player.pk, {})[name] = [getattr(player, name)] * 2


def _note_new_players(plan: ListPlan, batch: Batch) -> None:
    """Note the new players' details, which go with the list even if the player stays."""
    blank = Player()
    columns = [*(each.field.attname for each in DETAILS), "unlisted"]
    for player in (person.player for person in plan.people if person.is_new):
        for name in columns:
            old, new = getattr(blank, name), getattr(player, name)
            if old != new:
                batch.overwritten.setdefault(player.pk, {})[name] = [old, new]

"""Merging two records of one person, its preview, and undoing it."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from federation.bulk_writes import update_rows
from federation.changes import log, record_change, record_changes
from federation.database import require_writing, writing
from federation.models import (
    Alias,
    Award,
    Change,
    Federation,
    Membership,
    OutsideId,
    Player,
    PlayerCategory,
    Pool,
    User,
)
from federation.players.records import add_spelling, refuse_merged_or_erased
from federation.refusals import Refused
from ratings.engine import history as engine
from ratings.models import FrozenLine, Merge, Placing, SetRating
from ratings.players.clashes import clash_of
from ratings.players.entries import (
    first_days,
    first_days_by_player,
    logged_ids,
    outdate_drafts,
    remark_juniors,
    with_games_moved,
)
from ratings.previews.projection import Alteration
from tournaments.juniors import aged, is_junior
from tournaments.leftovers import release_undone
from tournaments.models import Entry, Revision
from tournaments.wording import round_label

FOLLOWING: list[Any] = [
    Entry,
    SetRating,
    Alias,
    Award,
    OutsideId,
    Placing,
    FrozenLine,
    Membership,
    PlayerCategory,
]
"""The models whose rows follow a merge. Each has a `player` and an `entered_as`."""

SURVIVOR = Subquery(Player.objects.filter(pk=OuterRef("player")).order_by().values("merged_into"))
"""For a row with a player, the record that the player is merged into."""


def refuse_merge(source: Player, target: Player) -> None:
    if source == target:
        raise Refused(_("Choose two different players."))
    for player in (source, target):
        refuse_merged_or_erased(player)
    if clash := clash_of(source, target):
        revision = Revision.objects.get(sections=clash.section)
        values = {"event": f"{revision} ({revision.date})", "round": round_label(clash.round)}
        if clash.met:
            text = _("These two have played each other, in %(event)s, so they are two people.")
        else:
            text = _(
                "These two played at the same time in %(event)s: %(round)s. If they are one "
                "person all the same, correct that tournament first."
            )
        raise Refused(text % values)


@writing()
def merge_players(source: Player, target: Player, *, by: User | None) -> Merge:
    """Give one record's entries, and all else that is its own, to another.

    Its name becomes a spelling. All of it is marked with `entered_as`, for the undo.
    """
    source.refresh_from_db()
    target.refresh_from_db()
    refuse_merge(source, target)
    days = first_days(source.entries.all(), source.set_ratings.all())
    _log_merge(days, Change.What.MERGE, source, target, by)
    outdate_drafts(source.entries.all())
    for rows in _movable(source, target):
        rows.update(player=target, entered_as=Coalesce("entered_as", "player"))
    remark_juniors(target.entries.exclude(entered_as=None))
    target.aliases.filter(key=source.key, tentative=True).delete()
    add_spelling(target, source.name, entered_as=source)
    source.merged_into = target
    source.save()
    return Merge.objects.create(source=source, by=by)


def merge_into_copies(copies: Mapping[Player, Player], *, by: User | None) -> list[Merge]:
    """Merge some hundred records at once, each into a new one of its name that has nothing yet."""
    require_writing()
    days, changes, notes = first_days_by_player(copies), defaultdict(list), []
    for source, target in copies.items():
        source.merged_into, ids = target, logged_ids(source, target)
        about = {"what": Change.What.MERGE, "player": target, "reason": ids}
        for pool, day in days[source.pk].items():
            changes[pool].append(Change(by=by, earliest=day, **about))
        if not days[source.pk]:
            notes.append(Change(by=by, **about))
    Change.objects.bulk_create(notes)
    for pool, own in changes.items():
        record_changes(pool, own)
    update_rows(list(copies), ["merged_into"])
    outdate_drafts(Entry.objects.filter(player__in=copies))
    for model in FOLLOWING:
        rows = model.objects.filter(player__in=copies)
        if model is Alias:
            rows = rows.exclude(key=F("player__key"))
        rows.update(player=SURVIVOR, entered_as=Coalesce("entered_as", "player"))
    remark_juniors(Entry.objects.filter(player__in=copies.values()))
    return Merge.objects.bulk_create(Merge(source=source, by=by) for source in copies)


def _movable(giver: Player, taker: Player) -> list[QuerySet[Any]]:
    """The rows that follow a merge, without those of which the other has the like."""
    same_day = taker.set_ratings.filter(pool=OuterRef("pool"), day=OuterRef("day"))
    alike = {
        SetRating: Q(Exists(same_day)),
        Alias: Q(key=taker.key) | Q(key__in=taker.aliases.values("key")),
        PlayerCategory: Q(category__in=taker.categories.values("category")),
    }
    return [each.objects.filter(player=giver).exclude(alike.get(each, Q())) for each in FOLLOWING]


@writing()
def undo_merge(merge: Merge, *, by: User | None) -> None:
    """Undo a merge. A record that only the merge kept from going with its import goes now."""
    give_back(merge, by=by)
    release_undone()


def give_back(merge: Merge, *, by: User | None) -> None:
    """Give back what the merge moved. What was entered since stays with the player it was given."""
    require_writing()
    standing = Merge.objects.filter(pk=merge.pk).first()
    if not standing:
        raise Refused(_("This merge is already undone."))
    source, target = standing.source, standing.source.merged_into
    assert target
    if target.merged_into_id:
        raise Refused(_("%(player)s has been merged since. Undo that first.") % {"player": target})
    its_own = Q(entered_as__in=source.with_merged())
    entries = target.entries.filter(its_own)
    days = first_days(entries, target.set_ratings.filter(its_own) | source.set_ratings.all())
    _log_merge(days, Change.What.UNMERGE, source, target, by)
    outdate_drafts(entries)
    leaving = list(target.categories.filter(its_own).values_list("category", flat=True))
    for rows in _movable(target, source):
        rows.filter(its_own).update(player=source)
        rows.model.objects.filter(player=source, entered_as=source).update(entered_as=None)
    _replace_categories(leaving, source, target)
    target.set_ratings.filter(its_own).update(entered_as=None)
    target.aliases.filter(its_own).delete()
    for namesake in target.merged.filter(key=source.key, erased=False).exclude(pk=source.pk):
        add_spelling(target, namesake.name, entered_as=namesake)
    if not source.erased:
        remark_juniors(source.entries.all())
    elif standing.junior_years is not None:
        _restore_juniors(source, standing.junior_years)
    source.merged_into = None
    source.save()
    standing.delete()


def _replace_categories(leaving: list[int], source: Player, target: Player) -> None:
    """Let another merged record give the categories that it had in common with one that leaves."""
    for other in target.merged.exclude(pk=source.pk):
        common = other.categories.filter(category__in=leaving)
        common = common.exclude(category__in=target.categories.values("category"))
        common.update(player=target, entered_as=Coalesce("entered_as", "player"))


def note_junior_years(record: Player) -> None:
    """Before a merged record's birth year is erased, keep what the undo needs of it."""
    entries = aged(Entry.objects.filter(entered_as__in=record.with_merged()))
    days = (each.section.last_day for each in entries.select_related("section__revision"))
    years = {day.year for day in days if is_junior(record.birth_year, day)}
    Merge.objects.filter(source=record).update(junior_years=sorted(years))


def _restore_juniors(player: Player, years: Collection[int]) -> None:
    entries = list(aged(player.entries.all()).select_related("section__revision"))
    for entry in entries:
        entry.junior = entry.section.last_day.year in years
    Entry.objects.bulk_update(entries, ["junior"])


def _log_merge(
    days: Mapping[Pool, dt.date], what: Change.What, source: Player, target: Player, by: User | None
) -> None:
    ids = logged_ids(source, target)
    for pool, day in days.items():
        record_change(pool, what, by=by, earliest=day, player=target, reason=ids)
    if not days:
        log(what, by=by, player=target, reason=ids)


def preview_merge(source: Player, target: Player) -> list[Alteration]:
    def edit(history: engine.History) -> engine.History:
        days = {each.day for each in history.set_ratings if each.player == target.pk}
        set_ratings = []
        for each in history.set_ratings:
            if each.player != source.pk:
                set_ratings.append(each)
            elif each.day not in days:
                set_ratings.append(replace(each, player=target.pk))
        moved = with_games_moved(history, source, target, lambda section: True)
        return replace(moved, set_ratings=set_ratings)

    days = first_days(source.entries.all(), source.set_ratings.all())
    listing = Pool.objects.filter(members_only=True, live_ratings__player=target)
    days = dict.fromkeys(listing, dt.date.max) | days
    given = {target.pk: True} if source.memberships.on(Federation.today()).exists() else {}
    return [Alteration(pool, since, edit=edit, memberships=given) for pool, since in days.items()]

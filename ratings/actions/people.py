"""Writes to players that can move ratings: their details, merges, and moving an entry."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Mapping

from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from federation.actions import assign_ids, log, record_change
from federation.database import chunks, writing
from federation.models import Alias, Change, Player, Pool, User
from federation.refusals import Refused
from ratings.models import Distinction, Merge, SetRating
from ratings.people.merging import clash_of, first_days
from tournaments.juniors import mark_juniors
from tournaments.models import Entry, Revision
from tournaments.wording import round_label


def note_edits(edits: Mapping[Player, Collection[str]], *, by: User | None) -> None:
    """Tell the pools which fields of these players have been saved with other values."""
    aged = Entry.objects.filter(section__revision__tournament__pool__uses_age=True)
    for some in chunks(player for player, fields in edits.items() if "birth_year" in fields):
        remarked = defaultdict(list)
        for entry in mark_juniors(aged.filter(player__in=some), afresh=True):
            remarked[entry.player].append(entry.pk)
        for player, ids in remarked.items():
            entries = Entry.objects.filter(pk__in=ids)
            for pool, day in first_days(entries, SetRating.objects.none()).items():
                record_change(pool, Change.What.AGE, by=by, earliest=day, player=player)
    # Leaving a player off the lists moves no rating, but outdates a preview.
    for player in (player for player, fields in edits.items() if "unlisted" in fields):
        for pool in Pool.objects.filter(live_ratings__player=player):
            record_change(pool, Change.What.LISTING, by=by, earliest=dt.date.max, player=player)


def refuse_merge(source: Player, target: Player) -> None:
    if source == target:
        raise Refused(_("Choose two different players."))
    for player in (source, target):
        if player.merged_into_id or player.erased:
            raise Refused(_("%(player)s is already merged or erased.") % {"player": player.label})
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
def merge_players(source: Player, target: Player, *, by: User | None) -> None:
    """Give one record's entries and set ratings to another, and make its name a spelling."""
    source.refresh_from_db()
    target.refresh_from_db()
    refuse_merge(source, target)
    _record(
        first_days(source.entries.all(), source.set_ratings.all()),
        Change.What.MERGE,
        source,
        target,
        by,
    )
    given = {"player": target, "entered_as": Coalesce("entered_as", "player")}
    _outdate_drafts(source.entries.all())
    source.entries.update(**given)
    _mark_afresh(target.entries.exclude(entered_as=None))
    taken = set(target.set_ratings.values_list("pool", "day"))
    free = [each.pk for each in source.set_ratings.all() if (each.pool_id, each.day) not in taken]
    SetRating.objects.filter(pk__in=free).update(**given)
    known = {target.key, *target.aliases.values_list("key", flat=True)}
    spellings = {source.key: source.name, **dict(source.aliases.values_list("key", "name"))}
    aliases = Alias.objects.bulk_create(
        Alias(player=target, key=key, name=name)
        for key, name in spellings.items()
        if key not in known
    )
    source.merged_into = target
    source.save()
    Merge.objects.create(source=source, by=by, aliases=[alias.pk for alias in aliases])


@writing()
def undo_merge(merge: Merge, *, by: User | None) -> None:
    """Give back what the merge moved. What was entered since stays with the player it was given."""
    source = Player.objects.get(pk=merge.source_id)
    target = source.merged_into
    if not target or not Merge.objects.filter(pk=merge.pk).delete()[0]:
        raise Refused(_("This merge is already undone."))
    if target.merged_into_id:
        raise Refused(_("%(player)s has been merged since. Undo that first.") % {"player": target})
    records = source.with_merged()
    entries = target.entries.filter(entered_as__in=records)
    set_ratings = target.set_ratings.filter(entered_as__in=records)
    days = first_days(entries, set_ratings | source.set_ratings.all())
    _record(days, Change.What.UNMERGE, source, target, by)
    _outdate_drafts(entries)
    for moved, own in [(entries, source.entries), (set_ratings, source.set_ratings)]:
        moved.update(player=source)
        own.filter(entered_as=source).update(entered_as=None)
    if not source.erased:  # The marks are all that is left of an erased birth year.
        _mark_afresh(source.entries.all())
    Alias.objects.filter(pk__in=merge.aliases).delete()
    source.merged_into = None
    source.save()


def _record(
    days: Mapping[Pool, dt.date], what: Change.What, source: Player, target: Player, by: User | None
) -> None:
    ids = f"{source.public_id} → {target.public_id}"
    for pool, day in days.items():
        record_change(pool, what, by=by, earliest=day, player=target, reason=ids)
    if not days:
        log(what, by=by, player=target, reason=ids)


def _outdate_drafts(entries: QuerySet[Entry]) -> None:
    revisions = Revision.objects.open().filter(pk__in=entries.values("section__revision"))
    revisions.update(version=F("version") + 1)


def _mark_afresh(entries: QuerySet[Entry]) -> None:
    """An entry that changes hands is a junior's only if its new player's birth year says so."""
    mark_juniors(entries.filter(section__revision__tournament__pool__uses_age=True), afresh=True)


@writing()
def tell_apart(one: Player, other: Player) -> None:
    first, second = sorted([one, other], key=lambda player: player.pk)
    Distinction.objects.get_or_create(one=first, other=second)


def _copies_of(entry: Entry) -> QuerySet[Entry]:
    """The entries of its section in every revision, so that no correction brings it back."""
    section = entry.section
    tournament = section.revision.tournament
    return Entry.objects.filter(
        section__revision__tournament=tournament, section__name=section.name
    )


def refuse_move(entry: Entry, target: Player) -> None:
    if target.merged_into_id:
        raise Refused(_("%(player)s is already merged or erased.") % {"player": target.label})
    if target.pk and _copies_of(entry).filter(player=target).exists():
        text = _("%(player)s is in that section too. Correct the tournament instead.")
        raise Refused(text % {"player": target.label})


@writing()
def move_entry(entry: Entry, target: Player, *, by: User | None) -> None:
    """Give one section's games to another player, where two people have shared a record.

    A target who is not stored yet gets the name of the entry's player, and the next free id.
    """
    entry.refresh_from_db()
    if target.pk:
        target.refresh_from_db()
        refuse_move(entry, target)
    else:
        target.name = Player.objects.get(pk=entry.player_id).name
        assign_ids([target])
        target.save()
    tournament = entry.section.revision.tournament
    own = _copies_of(entry).filter(player=entry.player)
    moved = Entry.objects.filter(pk__in=list(own.values_list("pk", flat=True)))
    for pool, day in first_days(moved, SetRating.objects.none()).items():
        ids = f"{entry.player.public_id} → {target.public_id}"
        record_change(
            pool, Change.What.MOVE, by=by, earliest=day, tournament_id=tournament.pk, reason=ids
        )
    _outdate_drafts(moved)
    moved.update(player=target, entered_as=None)
    _mark_afresh(moved)

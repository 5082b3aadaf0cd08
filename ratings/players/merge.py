"""Merging two records of one person, its preview, and undoing it."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import replace

from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from federation.changes import log, record_change
from federation.database import writing
from federation.models import Alias, Change, Player, Pool, User
from federation.refusals import Refused
from ratings.engine import history as engine
from ratings.models import Merge, SetRating
from ratings.players.clashes import clash_of
from ratings.players.entries import first_days, outdate_drafts, remark_juniors, with_games_moved
from ratings.previews.projection import Alteration
from tournaments.models import Revision
from tournaments.wording import round_label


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
def merge_players(source: Player, target: Player, *, by: User | None) -> Merge:
    """Give one record's entries and set ratings to another, and make its name a spelling."""
    source.refresh_from_db()
    target.refresh_from_db()
    refuse_merge(source, target)
    _log_merge(
        first_days(source.entries.all(), source.set_ratings.all()),
        Change.What.MERGE,
        source,
        target,
        by,
    )
    given = {"player": target, "entered_as": Coalesce("entered_as", "player")}
    outdate_drafts(source.entries.all())
    source.entries.update(**given)
    remark_juniors(target.entries.exclude(entered_as=None))
    taken = set(target.set_ratings.values_list("pool", "day"))
    free = [each.pk for each in source.set_ratings.all() if (each.pool_id, each.day) not in taken]
    SetRating.objects.filter(pk__in=free).update(**given)
    known = {target.key, *target.aliases.values_list("key", flat=True)}
    confirmed = source.aliases.filter(tentative=False)
    spellings = {source.key: source.name, **dict(confirmed.values_list("key", "name"))}
    aliases = Alias.objects.bulk_create(
        Alias(player=target, name=name) for key, name in spellings.items() if key not in known
    )
    source.merged_into = target
    source.save()
    Player.objects.filter(pk__in=[source.pk, target.pk]).update(tentative=False)
    return Merge.objects.create(source=source, by=by, aliases=[alias.pk for alias in aliases])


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
    _log_merge(days, Change.What.UNMERGE, source, target, by)
    outdate_drafts(entries)
    for moved, own in [(entries, source.entries), (set_ratings, source.set_ratings)]:
        moved.update(player=source)
        own.filter(entered_as=source).update(entered_as=None)
    if not source.erased:  # The marks are all that is left of an erased birth year.
        remark_juniors(source.entries.all())
    Alias.objects.filter(pk__in=merge.aliases).delete()
    source.merged_into = None
    source.save()


def _log_merge(
    days: Mapping[Pool, dt.date], what: Change.What, source: Player, target: Player, by: User | None
) -> None:
    ids = f"{source.public_id} → {target.public_id}"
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
    return [Alteration(pool, since, edit=edit) for pool, since in days.items()]

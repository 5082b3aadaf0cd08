"""Periods of membership for many players at once, from a list or typed, and taking them back.

A batch notes its periods in `listed`. Several can have the same one, which goes with the last.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from federation.database import chunks, writing
from federation.models import Federation, Membership, Player, Pool, User
from federation.players.memberships import add_periods
from federation.refusals import Refused
from ratings.previews.projection import Alteration
from tournaments.leftovers import as_note, ids_in
from tournaments.models import Batch
from tournaments.wording import some_names

NOTE = "membership"


@dataclass
class PeriodsPlan:
    new: list[Membership] = field(default_factory=list)
    repeated: list[Membership] = field(default_factory=list)
    """The stored periods that are given again."""
    outlasted: list[Player] = field(default_factory=list)
    """Those whose membership seems meant to end, while a stored period goes on."""


def plan_periods(given: Iterable[Membership]) -> PeriodsPlan:
    """Sort unsaved periods, whose players can be unsaved too, by whether they are here."""
    by_player: dict[str, list[Membership]] = defaultdict(list)
    for each in given:
        if not each.player.erased:
            by_player[each.player.public_id].append(each)
    stored = defaultdict(list)
    for some in chunks(filter(None, (own[0].player.pk for own in by_player.values()))):
        for each in Membership.objects.filter(player__in=some):
            stored[each.player_id].append(each)
    plan = PeriodsPlan()
    for own in by_player.values():
        player, wanted = own[0].player, {each.days: each for each in own}
        here = stored[player.pk]
        known = {each.days for each in here}
        plan.repeated += [each for each in here if each.days in wanted]
        plan.new += [each for days, each in wanted.items() if days not in known]
        last = max(own, key=_end)
        if any(_goes_on(each, last) for each in here):
            plan.outlasted.append(player)
    return plan


def _end(period: Membership) -> dt.date:
    return period.last_day or dt.date.max


def _goes_on(stored: Membership, given: Membership) -> bool:
    """Whether a stored period looks like the given one, before that got its earlier end."""
    if not given.last_day or _end(stored) <= given.last_day:
        return False
    if stored.first_day and stored.first_day > given.last_day:
        return False
    return not stored.last_day or stored.first_day == given.first_day


def store_periods(plan: PeriodsPlan, *, by: User | None) -> set[int]:
    """Add the new periods, and return all that their batch has. An officer's own are no batch's."""
    add_periods(plan.new, by=by)
    listed = Batch.objects.values_list("listed", flat=True) if plan.repeated else []
    shared = ids_in(listed)[NOTE].intersection(each.pk for each in plan.repeated)
    return shared.union(each.pk for each in plan.new)


def periods_going(batch: Batch, others: Iterable[Mapping[str, list[int]]]) -> list[Membership]:
    """The periods that go with a batch. `others` are the notes of those that stay."""
    if not (own := set(batch.listed.get(NOTE, []))):
        return []
    return list(Membership.objects.in_bulk(own - ids_in(others)[NOTE]).values())


def plan_members(
    players: Iterable[Player], first_day: dt.date | None, last_day: dt.date | None
) -> PeriodsPlan:
    """Plan one period for many players, as their records are now."""
    given = []
    for player in Player.objects.in_bulk([each.pk for each in players]).values():
        given.append(Membership(player=player.survivor, first_day=first_day, last_day=last_day))
    plan = plan_periods(given)
    if not plan.new:
        raise Refused(_("They all have this period already."))
    plan.new.sort(key=lambda each: (each.player.key, each.player.pk))
    return plan


@writing()
def add_members(
    players: Iterable[Player], first_day: dt.date | None, last_day: dt.date | None, *, by: User
) -> None:
    """Give many players a period, as a batch that is undone like an import."""
    plan = plan_members(players, first_day, last_day)
    title = f"{_('Membership')}: {plan.new[0]} ({len(plan.new)})"
    Batch.objects.create(files=title, by=by, listed=as_note({NOTE: store_periods(plan, by=by)}))


def is_addition_of_members(batch: Batch) -> bool:
    """A player list's batch has players too."""
    return set(batch.listed) == {NOTE}


def outlasted_warning(plan: PeriodsPlan) -> str:
    if not plan.outlasted:
        return ""
    text = _(
        "These stay members for longer, by a period that they already have: %(players)s. To end "
        "it, change it on the player's page."
    )
    return text % {"players": some_names([each.name for each in plan.outlasted])}


def preview_periods(
    *, added: Collection[Membership] = (), removed: Collection[Membership] = ()
) -> list[Alteration]:
    """What these periods would do to the live lists of the pools that list members only."""
    if not (added or removed) or not (pools := list(Pool.objects.filter(members_only=True))):
        return []
    today, going = Federation.today(), {each.pk for each in removed}
    after = {each.player_id for each in added if (each.first_day or today) <= today <= _end(each)}
    before = set()
    for pk, player in Membership.objects.on(today).values_list("pk", "player"):
        before.add(player)
        if pk not in going:
            after.add(player)
    changed = {player: player in after for player in before ^ after}
    return [Alteration(pool, memberships=changed) for pool in pools]

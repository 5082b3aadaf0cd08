"""Putting back the players' details that a player list replaced."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from federation.database import chunks
from federation.models import Club, Player, User
from federation.names.folding import name_key
from ratings.players.edit import record_edits
from tournaments.leftovers import as_note
from tournaments.models import Batch
from tournaments.replaced_drafts import describe_again


class DetailsPlan:
    """What undoing a list does to the details that it gave. Making the plan writes nothing."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        players = Player.objects.in_bulk(map(int, batch.overwritten))
        self.overwritten = {each: batch.overwritten[str(pk)] for pk, each in players.items()}
        self.restored: dict[Player, dict[str, Any]] = defaultdict(dict)
        """The values that come back: those that no edit and no later list has given since."""
        clubs = set(Club.objects.values_list("pk", flat=True))
        for player, changes in self.overwritten.items():
            for name, values in changes.items():
                field: Any = Player._meta.get_field(name)
                old, new = map(field.to_python, values)
                if old != new == getattr(player, name) and not self.next_list(player, name):
                    is_gone = name == "club_id" and old not in clubs
                    self.restored[player][name] = None if is_gone else old

    @cached_property
    def later(self) -> list[Batch]:
        later = Batch.objects.filter(pk__gt=self.batch.pk)
        return list(later.exclude(overwritten={}).order_by("pk"))

    def next_list(self, player: Player, name: str) -> Batch | None:
        """The first list since this one that gave a player this detail."""
        pk = str(player.pk)
        return next((each for each in self.later if name in each.overwritten.get(pk, {})), None)


def put_back_details(plan: DetailsPlan, by: User | None) -> None:
    """Put details back. Where a later list has given one too, that list's undo is to do so."""
    alike = defaultdict(list)
    for player, values in plan.restored.items():
        vars(player).update(values)
        player.set_keys()
        alike[tuple(values.items())].append(player.pk)
    for same, pks in alike.items():
        for some in chunks(pks):
            Player.objects.filter(pk__in=some).update(**dict(same))
    for player, changes in plan.overwritten.items():
        for name, (old, new) in changes.items():
            if later := plan.next_list(player, name):
                values = later.overwritten[str(player.pk)][name]
                values[0] = old if values[0] == new else values[0]
    _keep_former_names(plan)
    for each in plan.later:
        former = (changes.get("club_id", [None])[0] for changes in each.overwritten.values())
        each.listed = as_note(each.listed, {"club": filter(None, former)})
        each.save()
    describe_again(plan.restored)
    record_edits(plan.restored, by=by)


def _keep_former_names(plan: DetailsPlan) -> None:
    """Keep the spellings that the list made of names which do not come back, for erasing to find.

    Where a later list has named the player too, the spelling is that one's from now on.
    """
    added = set(plan.batch.added.get("alias", []))
    kept: dict[Batch | None, set[int]] = defaultdict(set)
    for player, changes in plan.overwritten.items():
        old, new = map(name_key, changes.get("name", ["", ""]))
        if old == new:
            continue
        spellings = player.survivor.aliases
        if old == player.key:
            spellings.filter(key=new, entered_as=player).delete()  # as a merge gave it
        if old == player.survivor.key:
            spellings.filter(key=old, entered_as=None).delete()
        former = spellings.filter(key=old).values_list("pk", flat=True)
        kept[plan.next_list(player, "name")] |= added.intersection(former)
    for later, pks in kept.items():
        added -= pks
        if later:
            later.added = as_note(later.added, {"alias": pks})
            later.listed = as_note(later.listed, {"alias": pks})
    plan.batch.added["alias"] = sorted(added)

"""Giving the federation's number to a player who has only a generated id, and taking it back.

An id never changes, since addresses and proofs hold it. So the number is a new record, and the
old one is merged into it.
"""

from collections.abc import Iterable

from django.db.models import Count, Q

from federation.database import chunks, require_writing
from federation.models import DETAILS, Player, User
from ratings.models import HistoryRow, LiveRating, Merge, Restatement
from ratings.players.merge import FOLLOWING, SURVIVOR, give_back, merge_into_copies
from tournaments.leftovers import ids_in
from tournaments.models import Batch


def give_numbers(numbers: Iterable[tuple[Player, str]], *, by: User | None) -> list[Merge]:
    require_writing()
    kept = ["name", "unlisted", *(detail.field.attname for detail in DETAILS)]
    pairs = []
    for player, number in numbers:
        details = {name: getattr(player, name) for name in kept}
        pairs.append((player, Player(public_id=number, tentative=True, **details)))
    Player.objects.bulk_create(numbered for _player, numbered in pairs)
    merges = []
    for some in chunks(pairs):
        merges += merge_into_copies(dict(some), by=by)
        # With their ratings moved too, the run after this finds none to restate.
        for model in (Restatement, HistoryRow, LiveRating):
            model.objects.filter(player__in=dict(some)).update(player=SURVIVOR)
    return merges


def numbers_to_take_back(batch: Batch) -> list[Merge]:
    """The merges by which this import, or one that is already undone, gave numbers.

    A number stays while another player list has it, and once it is on an official list or has been
    part of another merge.
    """
    going = Q(pk=batch.pk) | ~Q(undone_at=None)
    given = ids_in(Batch.objects.filter(going).values_list("added", flat=True))["merge"]
    listed = ids_in(Batch.objects.exclude(going).values_list("listed", flat=True))["player"]
    merges = Merge.objects.alias(records=Count("source__merged_into__merged")).filter(
        records=1, source__merged_into__merged_into=None, source__merged_into__listings=None
    )
    merges = merges.select_related("source__merged_into")
    found = (each for ids in chunks(sorted(given)) for each in merges.filter(pk__in=ids))
    return [each for each in found if each.source.merged_into_id not in listed]


def take_number_back(merge: Merge, *, by: User | None) -> None:
    """Undo such a merge. It is one person, so what has been entered since goes back too."""
    require_writing()
    player, numbered = merge.source, merge.source.survivor
    for model in FOLLOWING:
        model.objects.filter(player=numbered, entered_as=None).update(entered_as=player)
    numbered.follows.exclude(address__in=player.follows.values("address")).update(player=player)
    give_back(merge, by=by)
    _hand_over(numbered, player)


def _hand_over(source: Player, target: Player) -> None:
    """Move the ratings back too, so that the run after this finds no rating to restate."""
    source.restatements.update(player=target)
    for rows in (HistoryRow.objects, LiveRating.objects):
        rows.filter(player=target).delete()  # A run that was under way may have written some.
        rows.filter(player=source).update(player=target)

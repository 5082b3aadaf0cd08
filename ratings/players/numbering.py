"""Giving the federation's number to a player who has only a generated id, and taking it back.

An id never changes, since addresses and proofs hold it. So the number is a new record, and the
old one is merged into it.
"""

from collections.abc import Iterable

from django.db.models import Count

from federation.database import chunks, require_writing
from federation.models import DETAILS, Player, User
from ratings.models import HistoryRow, LiveRating, Merge
from ratings.players.merge import merge_players, undo_merge
from tournaments.imports.register import add_all
from tournaments.models import Batch


def give_numbers(batch: Batch, numbers: Iterable[tuple[Player, str]], *, by: User | None) -> None:
    require_writing()
    kept = ["name", "unlisted", *(detail.name for detail in DETAILS)]
    pairs = []
    for player, number in numbers:
        copy = Player(public_id=number, **{name: getattr(player, name) for name in kept})
        pairs.append((player, copy))
    add_all(batch, Player, [numbered for _player, numbered in pairs])
    for player, numbered in pairs:
        merge = merge_players(player, numbered, by=by)
        _hand_over(player, numbered)
        batch.added.setdefault("merge", []).append(merge.pk)
    batch.save()


def numbers_to_take_back(batch: Batch) -> list[Merge]:
    """The merges by which an import gave numbers.

    A number stays once it is on an official list, or has been part of another merge.
    """
    merges = Merge.objects.alias(records=Count("source__merged_into__merged")).filter(
        records=1, source__merged_into__merged_into=None, source__merged_into__listings=None
    )
    merges = merges.select_related("source__merged_into")
    return [
        each for ids in chunks(batch.added.get("merge", [])) for each in merges.filter(pk__in=ids)
    ]


def take_number_back(merge: Merge, *, by: User | None) -> None:
    """Undo such a merge. It is one person, so what has been entered since goes back too."""
    require_writing()
    player, numbered = merge.source, merge.source.survivor
    for own in (numbered.entries, numbered.set_ratings):
        own.filter(entered_as=None).update(entered_as=player)
    undo_merge(merge, by=by)
    _hand_over(numbered, player)


def _hand_over(source: Player, target: Player) -> None:
    """Move what a merge leaves behind, so that the run after it finds no rating to restate."""
    source.outside_ids.update(player=target)
    source.restatements.update(player=target)
    for rows in (HistoryRow.objects, LiveRating.objects):
        rows.filter(player=target).delete()  # A run that was under way may have written some.
        rows.filter(player=source).update(player=target)

"""What a change does to the lists, as previews and reviews show it and stamp it."""

import datetime as dt
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

from federation.models import Player, Pool
from federation.templatetags.figures import figure
from ratings.engine.listing import Effect
from ratings.lists.listing import effect_of_events
from ratings.models import OfficialList, pool_decimals
from ratings.previews.outcomes import Outcome
from ratings.previews.proposals import Preview
from tournaments.approval.versions import digest

MOST_SHOWN = 200


class Excerpt(NamedTuple):
    rows: Sequence[Any]
    more: int


def excerpt_of(rows: QuerySet[Any]) -> Excerpt:
    first = list(rows[:MOST_SHOWN])
    return Excerpt(first, rows.count() - len(first))


class ShownEffect:
    """An effect as a page shows it: the start of each part, and the players in those."""

    def __init__(
        self, effect: Effect, concerned: Collection[int] = (), most: int | None = MOST_SHOWN
    ) -> None:
        def excerpt(rows: Sequence[Any]) -> Excerpt:
            return Excerpt(rows[:most], len(rows) - len(rows[:most]))

        self.whole = effect
        parts = effect.moved, effect.entered, effect.left
        self.own = excerpt([each for part in parts for each in part if each.player in concerned])
        self.moved, self.entered, self.left = (
            excerpt([each for each in part if each.player not in concerned]) for part in parts
        )
        self.crossings = excerpt(
            sorted(effect.crossings, key=lambda each: each.shift.player not in concerned)
        )
        shifts = [*self.own.rows, *self.moved.rows, *self.entered.rows, *self.left.rows]
        shifts += [each.shift for each in self.crossings.rows]
        self.players: dict[int, object] = {
            **Player.objects.in_bulk({each.player for each in shifts})
        }


def shown_events_effect(pool: Pool, preview: Preview) -> ShownEffect:
    """What approving some events would do to the live list, with their players first."""
    shown = ShownEffect(effect_of_events(pool, preview), preview.playing)
    shown.players |= {n: entrant.name for n, entrant in preview.playing.items() if n < 0}
    return shown


def lists_reached(pool: Pool, since: dt.date) -> QuerySet[OfficialList]:
    """The published lists whose time a change from that day on reaches back into."""
    lists = OfficialList.objects.in_force().filter(pool=pool, cut_off__gte=since)
    return lists.select_related("pool").order_by("cut_off")


def outcome_of_events(pool: Pool, preview: Preview, table: object = None) -> Outcome:
    """What a page shows about those who play in some events.

    That is what becomes of them on the live list, the published lists that are reached, and a table
    of their ratings: the changes in each section, unless the page has another `table`.
    """
    decimals = pool_decimals(pool)
    if table is None:
        rows = []
        for _section, moves in preview.sections:
            for move in moves:
                ratings = figure(move.before, decimals), figure(move.after, decimals)
                rows.append((move.entrant.name, *ratings, move.is_first))
        table = rows
    effect = effect_of_events(pool, preview, only=preview.playing)
    lists = lists_reached(pool, preview.first_altered)
    shown = [table, shown_of(preview.playing, effect, decimals, lists)]
    return Outcome(digest(shown), preview.playing)


def shown_of(
    players: Collection[int], effect: Effect, decimals: int, lists: Iterable[OfficialList]
) -> list[object]:
    """An effect on these players, in the figures that a page has, and the lists that it reaches."""
    shifts = []
    for player, before, after in [*effect.moved, *effect.entered, *effect.left]:
        if player in players:
            shifts.append((player, figure(before, decimals), figure(after, decimals)))
    crossings = []
    for each in effect.crossings:
        if each.shift.player in players:
            crossings.append((each.shift.player, each.threshold, each.upward))
    return [sorted(shifts), sorted(crossings), [each.cut_off for each in lists]]

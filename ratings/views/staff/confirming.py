"""The page that shows what a change would do to the live lists, before it is made."""

import datetime as dt
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from federation.database import snapshot, writing
from federation.models import Player, Pool
from ratings.engine.listing import Effect
from ratings.lists.listing import effect_of, effect_of_events
from ratings.models import OfficialList, pool_decimals
from ratings.previews.projection import Alteration
from ratings.previews.proposals import Preview

MOST_SHOWN = 200


@dataclass(frozen=True)
class Confirmation:
    """What is to be confirmed, in words."""

    title: str
    button: str
    done: str
    facts: Sequence[tuple[object, object]] = ()
    """Labels with their values."""
    concerned: Collection[int] = ()
    """The players to show first."""
    template: str = "ratings/staff/confirm.html"
    details: Mapping[str, object] = field(default_factory=dict)
    """What else that template needs."""


class Excerpt(NamedTuple):
    rows: Sequence[Any]
    more: int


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


def preview_then(
    request: HttpRequest,
    question: Confirmation,
    alterations: Iterable[Alteration],
    write: Callable[[], object],
    within: Callable[[], AbstractContextManager[None]] = writing,
) -> HttpResponse | None:
    """Answer a sent form with its preview, which sends the same form again when it is confirmed.

    Returns None once the write is done, which happens only if no pool and none of the facts
    has changed in between.
    """
    alterations = list(alterations)
    pools = Pool.objects.filter(pk__in=[each.pool.pk for each in alterations])

    def stamp() -> str:
        facts = zlib.crc32("\n".join(str(value) for _label, value in question.facts).encode())
        return " ".join(map(str, [facts, *pools.values_list("version", flat=True)]))

    if "previewed" in request.POST:
        with within():
            if is_current := request.POST["previewed"] == stamp():
                write()
        if is_current:
            messages.success(request, question.done)
            return None
        messages.warning(request, _("Something else changed meanwhile. This is the new preview."))
    with snapshot():
        sent = ((name, value) for name, values in request.POST.lists() for value in values)
        context = {
            "title": question.title,
            "question": question,
            "effects": [
                (
                    each.pool,
                    pool_decimals(each.pool),
                    ShownEffect(effect_of(each), question.concerned),
                    lists_reached(each.pool, each.since),
                )
                for each in alterations
            ],
            "sent": [pair for pair in sent if pair[0] not in ("previewed", "csrfmiddlewaretoken")],
            "stamp": stamp(),
            **question.details,
        }
        return render(request, question.template, context)

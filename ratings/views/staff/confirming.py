"""The page that shows what a change would do to the live lists, before it is made."""

import datetime as dt
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.contrib import messages
from django.db.models import QuerySet
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from federation.database import snapshot, writing
from federation.models import Player, Pool
from federation.templatetags.figures import figure
from ratings.engine.listing import Effect
from ratings.lists.listing import effect_of, effect_of_events
from ratings.models import OfficialList, pool_decimals
from ratings.previews.outcomes import Outcome, Outdated, digest, writing_as_shown
from ratings.previews.projection import Alteration
from ratings.previews.proposals import Preview

MOST_SHOWN = 200


@dataclass(frozen=True)
class Confirmation:
    """What is to be confirmed: in words, and as what it does to each pool."""

    title: str
    button: str
    done: str
    alterations: Sequence[Alteration]
    facts: Sequence[tuple[object, object]] = ()
    """Labels with their values."""
    concerned: Collection[int] = ()
    """The players who are shown first, and whose figures must still hold when it is confirmed."""
    concerns_everyone: bool = False
    """Then any game would alter someone's figures, so the rules and settings must hold instead."""
    template: str = "ratings/staff/confirm.html"
    details: Mapping[str, object] = field(default_factory=dict)
    """What else that template needs."""
    gist: object = None
    """What must still hold of the facts and the details, if that is not just the facts."""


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
    shown = [table, _shown_of(preview.playing, effect, decimals, lists)]
    return Outcome(digest(shown), preview.playing)


def _shown_of(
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


class _ConfirmPage:
    """A question with its replays. It is made within one snapshot."""

    def __init__(self, question: Confirmation) -> None:
        self.question, self.effects = question, []
        watched = frozenset(() if question.concerns_everyone else question.concerned)
        facts = [str(value) for _label, value in question.facts]
        shown: list[object] = [question.title, question.gist or facts]
        for each in question.alterations:
            effect, decimals = effect_of(each), pool_decimals(each.pool)
            lists = list(lists_reached(each.pool, each.since))
            shown.append((each.pool.pk, _shown_of(watched, effect, decimals, lists)))
            if question.concerns_everyone:
                shown.append(_rules_and_settings(each.pool))
            excerpts = ShownEffect(effect, frozenset(question.concerned))
            self.effects.append((each.pool, decimals, excerpts, lists))
        self.outcome = Outcome(digest(shown), watched)

    def render(self, request: HttpRequest) -> HttpResponse:
        sent = ((name, value) for name, values in request.POST.lists() for value in values)
        context = {
            "title": self.question.title,
            "question": self.question,
            "effects": self.effects,
            "sent": [pair for pair in sent if pair[0] not in ("previewed", "csrfmiddlewaretoken")],
            "stamp": self.outcome.stamp,
            **self.question.details,
        }
        return render(request, self.question.template, context)


def _rules_and_settings(pool: Pool) -> list[object]:
    """As they are stored: `pool` itself can hold those that are to be saved."""
    stored = Pool.objects.get(pk=pool.pk)
    settings = model_to_dict(stored, exclude=["version", "rated_version", "prepared_until"])
    return [settings, list(stored.rules.values_list("since", "settings"))]


def preview_then(
    request: HttpRequest,
    ask: Callable[[], Confirmation],
    write: Callable[[], object],
    within: Callable[[], AbstractContextManager[None]] = writing,
) -> HttpResponse | None:
    """Answer a sent form with its preview, which sends the same form again when it is confirmed.

    Returns None once the write is done, which happens only if the facts, and what is shown about
    the people concerned, are still the same. `ask` is called in a snapshot, and reads them afresh.
    """
    pages: list[_ConfirmPage] = []

    def foretell() -> Outcome:
        pages[:] = [_ConfirmPage(ask())]
        return pages[0].outcome

    if "previewed" not in request.POST:
        with snapshot():
            return _ConfirmPage(ask()).render(request)
    try:
        with writing_as_shown(request.POST["previewed"], foretell, within):
            write()
    except Outdated as outdated:
        messages.warning(request, str(outdated))
        return pages[0].render(request)
    messages.success(request, pages[0].question.done)
    return None

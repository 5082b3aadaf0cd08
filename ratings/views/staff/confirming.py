"""The page that shows what a change would do to the live lists, before it is made."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from federation.database import snapshot, writing
from federation.models import Pool
from ratings.lists.listing import effect_of
from ratings.models import pool_decimals
from ratings.previews.outcomes import Outcome, Outdated, writing_as_shown
from ratings.previews.projection import Alteration
from ratings.views.staff.effects import ShownEffect, lists_reached, shown_of
from tournaments.approval.versions import digest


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
            shown.append((each.pool.pk, shown_of(watched, effect, decimals, lists)))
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

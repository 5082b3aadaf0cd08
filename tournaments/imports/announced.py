"""Which announced tournament an event in a file is. Only the sender can say."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence

from django.utils.translation import gettext as _

from federation.models import User
from tournaments.approval.permissions import may_manage
from tournaments.calendar.offers import NONE, choices_among
from tournaments.calendar.results import days_of
from tournaments.checks.findings import Finding
from tournaments.formats.problems import Question
from tournaments.imports.plan import ResultsPlan
from tournaments.imports.planned import ImportAction, PlannedEvent
from tournaments.models import Announcement

ANNOUNCEMENT = "announcement"
"""The warnings' key, and the command's option."""


def ask_about_announcements(
    plan: ResultsPlan, answers: Mapping[str, str], by: User, came_from: int | None = None
) -> None:
    """Offer each new event the announcements of its days. It is an error until that is answered.

    The announcement that the sender `came_from` is the answer, if only one event fits it.
    """
    taken: set[int] = set()
    events = list(_with_fitting(plan))
    meant = [item for item, fitting in events if any(each.pk == came_from for each in fitting)]
    if came_from and events and not meant:
        text = _(
            "The announcement that you came from does not wait for results of this pool and these "
            "days, so they will not fill it."
        )
        plan.findings.append(Finding(text, key=ANNOUNCEMENT))
    for item, fitting in events:
        own = [each for each in fitting if not each.has_draft and may_manage(by, each.tournament)]
        key = f"{ANNOUNCEMENT}-{hashlib.sha256(repr(item.origin).encode()).hexdigest()[:10]}"
        answer, choices = answers.get(key, ""), choices_among(own)
        assumed = None
        if not answer and len(meant) == 1 and str(came_from) in choices:
            answer = assumed = str(came_from)
        text, is_settled = _("Is %(event)s a tournament that was announced?"), answer in choices
        if answer and not is_settled:
            text = _(
                "The announcement that you chose for %(event)s has been filled, cancelled or "
                "changed. Choose again."
            )
        elif answer and answer != NONE:
            if int(answer) == came_from:
                text = _("%(event)s will fill the announcement that you came from.")
            if int(answer) in taken:
                text = _("The announcement that you chose for %(event)s is chosen twice.")
                is_settled = False
            item.announced = int(answer)
            taken.add(item.announced)
        if own or (answer and not is_settled):
            asked = text % {"event": item.label}
            question, warning = Question(key, choices), ANNOUNCEMENT * is_settled
            plan.findings.append(Finding(asked, key=warning, question=question, assumed=assumed))
        if not item.announced:
            plan.findings += [_left_waiting(item, each) for each in fitting if each not in own]


def warn_of_announcements(
    plan: ResultsPlan, chosen: Sequence[int] = (), hint: bool = False
) -> None:
    """For a sender that cannot be asked: fill the `chosen`, and name the others that fit.

    With `hint`, the warnings name the command's option.
    """
    events = list(_with_fitting(plan))
    already = {item.tournament_id for item in plan.events if item.tournament_id}
    for pk in sorted(set(chosen) - already):
        fits = [item for item, fitting in events if pk in _empty_ids(fitting)]
        if len(fits) == 1 and not fits[0].announced:
            fits[0].announced = pk
            continue
        if fits:
            text = _("It is not clear which results announcement %(id)s is for. Send them alone.")
        else:
            text = _(
                "Announcement %(id)s is not one of this pool that waits for results of these days."
            )
        plan.findings.append(Finding(text % {"id": pk}))
    for item, fitting in events:
        for each in fitting if not item.announced else ():
            if each.pk not in chosen:
                option = f"{ANNOUNCEMENT} {each.pk}" if hint and not each.has_draft else ""
                plan.findings.append(_left_waiting(item, each, option))


def _with_fitting(plan: ResultsPlan) -> Iterator[tuple[PlannedEvent, list[Announcement]]]:
    """Each new event that has a name, with the announcements of its days that await results."""
    new = [item for item in plan.events if item.event.name and item.action is ImportAction.ADD]
    if not new or not plan.is_settled:
        return
    awaited = Announcement.objects.awaited().filter(tournament__pool=plan.pool)
    announcements = list(awaited.with_state())
    for item in new:
        first, last = days_of(item.event)
        yield item, [a for a in announcements if a.first_day <= last and first <= a.last_day]


def _empty_ids(announcements: list[Announcement]) -> set[int]:
    return {each.pk for each in announcements if not each.has_draft}


def _left_waiting(item: PlannedEvent, announcement: Announcement, option: str = "") -> Finding:
    if not announcement.has_draft:
        text = _(
            "“%(name)s” is announced for the days of %(event)s, and goes on waiting for results. "
            "If these are its results, an officer can join the two on the announcement's page."
        )
    else:
        text = _(
            "“%(name)s” is announced for the days of %(event)s, and already has a draft. If these "
            "are its results, that draft must be discarded first."
        )
    values = {"name": announcement, "event": item.label}
    return Finding(text % values, key=ANNOUNCEMENT, option=option)

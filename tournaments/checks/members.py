"""The warning of entrants who are not members. It is never stored, so a late payment clears it."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from federation.database import chunks
from federation.models import Membership, Player
from tournaments.checks.findings import Finding
from tournaments.formats.records import Entrant, Event
from tournaments.wording import some_names


def check_members(events: Iterable[Event]) -> list[Finding]:
    """At most one warning, for all these events together. Only staff may see it."""
    if not (start := Membership.objects.first_recorded_day()):
        return []
    days: dict[str, set[dt.date]] = defaultdict(set)
    names = {}
    for entrant, day in _entries(events, start):
        days[entrant.id].add(day)
        names[entrant.id] = entrant.name
    for some in chunks(list(days)):
        periods = Membership.objects.filter(player__public_id__in=some)
        for id, first, last in periods.values_list("player__public_id", "first_day", "last_day"):
            days[id] = {day for day in days[id] if not (first or day) <= day <= (last or day)}
        exempt = Player.objects.filter(public_id__in=some).exclude(unlisted=False, erased=False)
        for id in exempt.values_list("public_id", flat=True):
            days[id].clear()
    if not (outside := [names[id] for id, left in days.items() if left]):
        return []
    text = _("Not members when they played: %(players)s.")
    return [Finding(text % {"players": some_names(outside)}, key="non-members")]


def _entries(events: Iterable[Event], start: dt.date) -> Iterator[tuple[Entrant, dt.date]]:
    """Each entrant from `start` on, with their stage's day or else the tournament's first."""
    for event in events:
        for section in event.sections:
            if (day := section.date or event.start_date or event.date) < start:
                continue
            for number in section.seated() or section.entrants:
                yield section.entrants[number], day

"""When two events are the same one: in a pool, a name and a date are one tournament."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from federation.database import chunks, in_order
from federation.models import Pool
from federation.names.folding import fold
from federation.refusals import Refused
from tournaments.formats.records import Event, Kind
from tournaments.models import Revision, Tournament
from tournaments.storage import load_events
from tournaments.wording import event_label


def identity(event: Event) -> tuple[object, ...]:
    """What makes two events the same one: name and date, and for a match also time and players."""
    if event.kind is Kind.TOURNAMENT:
        return fold(event.name) or event.name, event.date, None
    return fold(event.name) or event.name or frozenset(player_ids(event)), event.date, event.time


def stored_like(pool: Pool, events: Sequence[Event]) -> list[Revision]:
    """The pool's tournaments that may be these events, as they are and as they are proposed.

    They end on the same days, and have a name or else the same players.
    """
    revisions = Revision.objects.standing().in_pool(pool)
    pks: list[int] = []
    for days in chunks({event.date for event in events if event.name}):
        pks += revisions.filter(date__in=days).exclude(name="").values_list("pk", flat=True)
    meetings = {(event.date, frozenset(player_ids(event))) for event in events if not event.name}
    for pk, meeting in meetings_of(revisions.filter(name=""), {day for day, _ids in meetings}):
        if meeting in meetings:
            pks.append(pk)
    found = in_order(Revision.objects.select_related("tournament"), pks, None)
    return sorted(found, key=lambda each: (each.tournament.place or 0, each.pk))


def meetings_of(
    revisions: QuerySet[Revision], days: Collection[dt.date]
) -> Iterator[tuple[int, tuple[dt.date, frozenset[str]]]]:
    """The id of each of these revisions that ends on one of the days, with its day and players."""
    for some in chunks(days):
        players = defaultdict(list)
        seats = revisions.filter(date__in=some).order_by()
        for pk, day, id in seats.values_list("pk", "date", "sections__entries__player__public_id"):
            players[pk, day].append(id)
        yield from ((pk, (day, frozenset(ids))) for (pk, day), ids in players.items())


def player_ids(event: Event) -> set[str]:
    return {each.id for section in event.sections for each in section.entrants.values()}


def refuse_duplicate(pool: Pool, event: Event, besides: Tournament | None = None) -> None:
    """Refuse an event that is already entered."""
    # What a file or a program has given as a game of its own is one.
    if besides and event.is_single_game and (besides.game_id or _imported(besides).exists()):
        return
    others = [
        other
        for other in stored_like(pool, [event])
        if other.tournament != besides and fold(other.name) == fold(event.name)
    ]
    # An import can bring several games of the same players on one day; each can be corrected.
    if besides and any(
        identity(own) == identity(event) for own in load_events(_imported(besides)).values()
    ):
        return
    if any(identity(other) == identity(event) for other in load_events(others).values()):
        text = _("%(event)s is already entered. If this is another one, change its name or time.")
        raise Refused(text % {"event": event_label(event)})


def _imported(tournament: Tournament) -> QuerySet[Revision]:
    return tournament.revisions.exclude(batch=None)

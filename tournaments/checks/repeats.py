"""A club night's games that look as if they were typed twice.

An upload is asked about such a game before it is stored. Typing is not interrupted for it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from federation.database import chunks
from tournaments.checks.duplicates import signatures
from tournaments.checks.events import LARGE_SCORES
from tournaments.checks.findings import Finding
from tournaments.checks.identity import player_ids
from tournaments.formats.records import Event
from tournaments.models import Batch, Revision
from tournaments.storage import load_events
from tournaments.wording import game_label


def check_repeats(evening: Batch, checked: Mapping[int, Event]) -> list[list[Finding]]:
    """Each event's warning, if its game is stored elsewhere or is in the evening twice.

    They are given by revision. The evening's other games count too, wherever they have got to.
    """
    events, elsewhere = list(checked.values()), defaultdict(list)
    for other in _others_that_day(evening, events):
        elsewhere[frozenset(signatures(other))].append(other.time)
    findings: list[list[Finding]] = []
    first = _first_of_each_game(evening, checked)
    for pk, event in checked.items():
        findings.append([])
        if not event.is_single_game or not (signature := frozenset(signatures(event))):
            continue
        [section] = event.sections
        [game] = section.games
        if any(None in (time, event.time) or time == event.time for time in elsewhere[signature]):
            text = _("An equal game is already entered for this day. Was it played twice?")
            findings[-1].append(Finding(text, key="equal"))
        elif first[signature] != pk and min(game.scores, default=0) >= LARGE_SCORES:
            text = _("This game is entered more than once: %(game)s.")
            findings[-1].append(Finding(text % {"game": game_label(section, game)}, key="repeated"))
    return findings


def _first_of_each_game(evening: Batch, checked: Mapping[int, Event]) -> dict[frozenset[int], int]:
    """By signature, the evening's first revision that has it."""
    rest = evening.revisions.filter(tournament__withdrawn=False).exclude(pk__in=list(checked))
    events = {**load_events(rest), **checked}
    first: dict[frozenset[int], int] = {}
    for pk in sorted(events):
        first.setdefault(frozenset(signatures(events[pk])), pk)
    return first


def _others_that_day(evening: Batch, events: Sequence[Event]) -> list[Event]:
    """The single games of these players that others than this evening have brought."""
    stored = Revision.objects.standing().filter(
        date__in={event.date for event in events},
        name="",
        state__in=[Revision.State.APPROVED, Revision.State.SUBMITTED],
        tournament__pool=evening.pool,
        tournament__withdrawn=False,
    )
    found: set[Revision] = set()
    for ids in chunks({id for event in events for id in player_ids(event)}, 500):
        found.update(stored.filter(sections__entries__player__public_id__in=ids))
    own = set(evening.revisions.values_list("tournament", flat=True))
    others = load_events(each for each in found if each.tournament_id not in own)
    return [event for event in others.values() if event.is_single_game]

"""Making a change only as its preview showed it, while other results keep arriving."""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from federation.database import snapshot, writing
from federation.models import Change
from federation.refusals import Refused
from tournaments.models import Entry

TRIES = 3

What = Change.What
_OF_A_TOURNAMENT = Q(tournament_id__isnull=False) & ~Q(what=What.MOVE)
_OF_A_PLAYER = Q(player__isnull=False) & ~Q(what__in=[What.MERGE, What.UNMERGE])
_MOVING_NOTHING = [
    What.SUBMISSION,
    What.RETURN,
    What.STRIKE,
    What.UNSTRIKE,
    What.DISCARD,
    What.IMPORT,
    What.FULL,
]
"""What an import does to ratings has lines of its own."""


class Outcome(NamedTuple):
    """What a preview shows about the people concerned."""

    stamp: str
    """What its page sends back."""
    players: Collection[int]


class Outdated(Refused):
    """What would happen now is not what was shown."""


@contextmanager
def writing_as_shown(
    stamp: str,
    foretell: Callable[[], Outcome],
    within: Callable[[], AbstractContextManager[None]] = writing,
    holds: Callable[[], bool] = lambda: True,
) -> Iterator[None]:
    """Take the turn to write if the outcome still has this stamp, and otherwise raise `Outdated`.

    `foretell` can replay years, so it runs in a snapshot, and must read afresh all that it needs.
    Within the turn only the log is read. If something about the people concerned has been written
    since the snapshot, the outcome is foretold again. So it is, but for the last try, unless the
    plan that was made for it `holds`.
    """
    for tries in range(1, TRIES + 1):
        with snapshot():
            last = Change.objects.values_list("pk", flat=True).last() or 0
            outcome = foretell()
        if outcome.stamp != stamp:
            break
        with within():
            if not _may_concern(outcome.players, after=last) and (tries == TRIES or holds()):
                yield
                return
    raise Outdated(_("Something else changed meanwhile. This is the new preview."))


def _may_concern(players: Collection[int], *, after: int) -> bool:
    """Whether a later line of the log is about any of these players, or does not say about whom.

    Writers take turns, so the lines' ids are in the order of their commits.
    """
    later = Change.objects.filter(pk__gt=after).exclude(what__in=_MOVING_NOTHING).order_by()
    if later.exclude(_OF_A_TOURNAMENT | _OF_A_PLAYER).exists():
        return True
    entries = Entry.objects.filter(section__revision__tournament__in=later.values("tournament_id"))
    named = {*later.values_list("player", flat=True), *entries.values_list("player", flat=True)}
    return not named.isdisjoint(players)

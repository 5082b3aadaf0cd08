"""Striking a starting rating in what waits for approval, and putting it back."""

from collections.abc import Sequence
from decimal import Decimal

from django.db.models import F
from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import chunks, require_writing
from federation.models import Change, Player, User
from federation.refusals import ChangedMeanwhile, Refused
from tournaments.formats.records import rating_text
from tournaments.models import Entry, Revision


def strike_start(revisions: Sequence[Revision], named: str, *, back: bool, by: User) -> set[int]:
    """Strike a rating that is `named` like "P17:1850", wherever these revisions give it.

    Otherwise a league's next day would take the place of its first. Returns those revisions' ids.
    """
    require_writing()
    if not by.is_officer:
        raise Refused(_("Only an officer can strike a starting rating."))
    source, target = (
        ("struck_rating", "start_rating") if back else ("start_rating", "struck_rating")
    )
    public_id, _colon, rating = named.partition(":")
    own = Entry.objects.filter(player__public_id=public_id).exclude(**{source: None})
    waiting = {each.pk: each for each in revisions if each.state != Revision.State.APPROVED}
    found = {}
    for pk, revision, given in own.values_list("pk", "section__revision", source):
        if revision in waiting and rating_text(given) == rating:
            found[pk] = revision
    if not found:
        raise ChangedMeanwhile
    for some in chunks(found):
        Entry.objects.filter(pk__in=some).update(**{target: F(source), source: None})
    for some in chunks(set(found.values())):
        Revision.objects.filter(pk__in=some).update(version=F("version") + 1)
    first = waiting[min(found.values())].tournament
    log(
        Change.What.UNSTRIKE if back else Change.What.STRIKE,
        by=by,
        pool=first.pool,
        tournament_id=first.pk,
        reason=f"{Player.objects.get(public_id=public_id).name}: {rating}",
    )
    return set(found.values())


def struck_in(revisions: Sequence[Revision]) -> list[tuple[str, Decimal | None]]:
    """The name and rating of each struck one, for telling the director."""
    struck: set[tuple[str, Decimal | None]] = set()
    for some in chunks(revisions):
        entries = Entry.objects.filter(section__revision__in=some).exclude(struck_rating=None)
        struck.update(entries.values_list("player__name", "struck_rating"))
    return sorted(struck)

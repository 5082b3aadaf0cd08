"""Accepting the ratings that a file gave its players as set ratings."""

import datetime as dt
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal

from django.db.models import Q
from django.utils.translation import gettext as _

from federation.actions import record_changes
from federation.database import writing
from federation.models import Change, Pool, User
from ratings.engine import history as engine
from ratings.engine.replay import Row
from ratings.engine.walk import Walk
from ratings.models import SetRating, traits_of
from ratings.previews.claims import Claim, claims_against, claims_in, eve_of
from ratings.previews.projection import Alteration, project
from ratings.set_ratings import SetRatingCheck
from tournaments.findings import refuse_errors
from tournaments.models import Revision


@writing()
def accept_claims(
    revision: Revision, ids: Collection[str], *, games: int | None = None, by: User | None
) -> int:
    """Set these players' ratings. Without `games` they count as established."""
    chosen = [claim for claim in claims_in(revision) if claim.player.public_id in ids]
    check = SetRatingCheck(revision.tournament.pool, Q(player__in=[c.player for c in chosen]))
    return len(_set(revision, chosen, games, check, by))


@writing()
def accept_visitors(pool: Pool, revisions: Iterable[Revision], *, by: User | None) -> int:
    """Set the ratings of all visitors to those of an import's revisions that are approved.

    Whether someone is a visitor depends on what was accepted before, so this goes by date.
    """
    approved = sorted((r for r in revisions if r.state == Revision.State.APPROVED), key=eve_of)
    if not approved:
        return 0
    whole = project(Alteration(pool, eve_of(approved[0])))
    replayed = {row.player for row in whole.rows}
    earlier = {player: row for player, row in whole.latest.items() if player not in replayed}
    walk, check = Walk(whole.history, earlier | whole.earlier), SetRatingCheck(pool, Q())
    lasting = [each for each in whole.history.sections if each.day < each.last_day]

    def standing(eve: dt.date) -> Mapping[int, Row]:
        """In a pool ordered by first day, the walk would count a tournament that still runs."""
        if any(each.day <= eve < each.last_day for each in lasting):
            return project(Alteration(pool, until=eve)).latest
        return walk.until(eve)

    count = 0
    for revision in approved:
        visitors = [claim for claim in claims_against(revision, standing) if claim.is_visitor]
        for given in _set(revision, visitors, None, check, by):
            walk.add(engine.SetRating(given.player_id, given.day, given.rating, given.games))
            count += 1
    return count


def _set(
    revision: Revision,
    claims: list[Claim],
    games: int | None,
    check: SetRatingCheck,
    by: User | None,
) -> list[SetRating]:
    if not claims:
        return []
    pool, eve = revision.tournament.pool, eve_of(revision)
    reason = _("As given in the results of %(event)s.") % {"event": revision}
    ratings = []
    for player, rating, ours, _is_visitor in claims:
        given = SetRating(pool=pool, player=player, day=eve, rating=Decimal(rating), reason=reason)
        established = max(traits_of(pool).established_games, ours.state.games if ours else 0)
        given.games, given.batch = established if games is None else games, revision.batch
        ratings.append(given)
    refuse_errors(filter(None, map(check.error, ratings)))
    logged = {"what": Change.What.SET_RATING, "by": by, "earliest": eve, "reason": reason}
    record_changes(pool, [Change(player=each.player, **logged) for each in ratings])
    return SetRating.objects.bulk_create(ratings)

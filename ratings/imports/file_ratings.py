"""Ratings that a file gave its players, which an officer can accept as set ratings."""

import datetime as dt
from collections.abc import Callable, Collection, Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from federation.changes import record_changes
from federation.database import writing
from federation.models import Change, Player, Pool, User
from ratings.engine import history as engine
from ratings.engine.replay import ReplayRow
from ratings.engine.walk import Walk
from ratings.models import SetRating, traits_of
from ratings.pools.set_ratings import SetRatingCheck
from ratings.previews.projection import Alteration, project
from tournaments.checks.findings import refuse_errors
from tournaments.models import Entry, Revision
from tournaments.schedule import stored_slot

ABSENCE = dt.timedelta(days=365)


class FileRating(NamedTuple):
    player: Player
    rating: int
    ours: ReplayRow | None
    """Where they stood here before the tournament."""
    is_visitor: bool
    """Unrated here, unlisted, or without a game or a set rating here for a year."""


def _day_before(revision: Revision) -> dt.date:
    pool = revision.tournament.pool
    first = min(stored_slot(pool, section).first_day for section in revision.sections.all())
    return first - dt.timedelta(days=1)


def file_ratings_in(revision: Revision) -> list[FileRating]:
    """The file's ratings that differ from the pool's own on the day before the tournament."""
    return _differing_ratings(
        revision, lambda eve: project(Alteration(revision.tournament.pool, until=eve)).latest
    )


def _differing_ratings(
    revision: Revision, standing: Callable[[dt.date], Mapping[int, ReplayRow]]
) -> list[FileRating]:
    """As `file_ratings_in`, where `standing` gives everyone's last row at the end of a day."""
    entries = Entry.objects.filter(section__revision=revision, claimed_rating__gt=0)
    claimed = {each.player: each.claimed_rating or 0 for each in entries.select_related("player")}
    if not claimed:
        return []
    eve = _day_before(revision)
    latest = standing(eve)
    settled = set(revision.tournament.pool.set_ratings.filter(day=eve).values_list("player"))
    offered = []
    for player, rating in claimed.items():
        row = latest.get(player.pk)
        if (player.pk,) not in settled and (not row or row.after != rating):
            is_visitor = not row or not row.after or player.unlisted or row.day < eve - ABSENCE
            offered.append(FileRating(player, rating, row, is_visitor))
    return offered


@writing()
def accept_file_ratings(
    revision: Revision, ids: Collection[str], *, games: int | None = None, by: User | None
) -> int:
    """Make set ratings of the file's ratings of these players, and return how many.

    Without `games`, the players count as established.
    """
    chosen = [each for each in file_ratings_in(revision) if each.player.public_id in ids]
    check = SetRatingCheck(revision.tournament.pool, Q(player__in=[c.player for c in chosen]))
    return len(_set_ratings(revision, chosen, games, check, by))


@writing()
def accept_visitors(pool: Pool, revisions: Iterable[Revision], *, by: User | None) -> int:
    """Set the ratings of all visitors to those of an import's revisions that are approved.

    Whether someone is a visitor depends on what was accepted before, so this goes by date.
    """
    approved = sorted((r for r in revisions if r.state == Revision.State.APPROVED), key=_day_before)
    if not approved:
        return 0
    whole = project(Alteration(pool, _day_before(approved[0])))
    replayed = {row.player for row in whole.rows}
    earlier = {player: row for player, row in whole.latest.items() if player not in replayed}
    walk, check = Walk(whole.history, earlier | whole.earlier), SetRatingCheck(pool, Q())
    lasting = [each for each in whole.history.sections if each.day < each.last_day]

    def standing(eve: dt.date) -> Mapping[int, ReplayRow]:
        """Everyone's last row at the end of a day.

        In a pool ordered by first day, the walk would count a tournament that still runs.
        """
        if any(each.day <= eve < each.last_day for each in lasting):
            return project(Alteration(pool, until=eve)).latest
        return walk.until(eve)

    count = 0
    for revision in approved:
        visitors = [each for each in _differing_ratings(revision, standing) if each.is_visitor]
        for given in _set_ratings(revision, visitors, None, check, by):
            walk.add(engine.SetRating(given.player_id, given.day, given.rating, given.games))
            count += 1
    return count


def _set_ratings(
    revision: Revision,
    offered: list[FileRating],
    games: int | None,
    check: SetRatingCheck,
    by: User | None,
) -> list[SetRating]:
    if not offered:
        return []
    pool, eve = revision.tournament.pool, _day_before(revision)
    reason = _("As given in the results of %(event)s.") % {"event": revision}
    ratings = []
    for player, rating, ours, _is_visitor in offered:
        given = SetRating(pool=pool, player=player, day=eve, rating=Decimal(rating), reason=reason)
        established = max(traits_of(pool).established_games, ours.state.games if ours else 0)
        given.games, given.batch = established if games is None else games, revision.batch
        ratings.append(given)
    refuse_errors(filter(None, map(check.error, ratings)))
    logged = {"what": Change.What.SET_RATING, "by": by, "earliest": eve, "reason": reason}
    record_changes(pool, [Change(player=each.player, **logged) for each in ratings])
    return SetRating.objects.bulk_create(ratings)

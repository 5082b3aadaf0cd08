"""Set ratings: checking, storing and removing them, and previews of both."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.db.models import Min, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from federation.changes import record_change
from federation.database import chunks, writing
from federation.fields import EARLIEST_YEAR
from federation.models import Change, Federation, Pool, User
from federation.refusals import Refused
from ratings.engine import history as engine
from ratings.engine.replay import Rulebook
from ratings.models import HistoryRow, SetRating
from ratings.previews.projection import Alteration, with_set_ratings
from ratings.runs.load import make_history
from tournaments.approval.rated_entries import IS_RATED
from tournaments.checks.findings import Finding
from tournaments.formats import limits
from tournaments.leftovers import clear_away
from tournaments.models import Entry

WIDEST_DEVIATION = 350


class SetRatingCheck:
    """Checks set ratings for one pool. It reads the pool once, however many it checks."""

    def __init__(self, pool: Pool, players: Q) -> None:
        self._rulebook = Rulebook(make_history(pool, []))
        self._today = Federation.today()
        self._pool = pool
        entries = Entry.objects.filter(players, IS_RATED, section__revision__tournament__pool=pool)
        played = entries.exclude(won=0, drawn=0, lost=0).order_by().values_list("player")
        counted = pool.set_ratings.filter(players).exclude(games=None).order_by()
        self._counted_from: dict[int, dt.date] = {}
        for player, day in [
            *played.annotate(day=Min(Coalesce("section__date", "section__revision__date"))),
            *counted.values_list("player", "day"),
        ]:
            self._counted_from[player] = min(day, self._counted_from.get(player, day))

    def error(self, given: SetRating, *, has_count: bool = False) -> Finding | None:
        """Why a rating cannot be set, if it cannot.

        `has_count` says that an earlier rating, which is not stored yet, gives a game count.
        """
        player, day, rating = given.player, given.day, given.rating
        has_count = has_count or given.games is not None
        decimals = self._rulebook.on(day).decimals
        values = {"player": player.name, "day": day, "rating": rating, "pool": self._pool}
        if day > self._today or day.year < EARLIEST_YEAR:
            return Finding(_("A rating cannot be set for %(day)s.") % values)
        if not 0 < rating <= limits.RATING:
            return Finding(_("The rating %(rating)s is not between 1 and 99999.") % values)
        if rating != round(rating, decimals):
            return Finding(_("%(rating)s has more decimals than %(pool)s keeps.") % values)
        if given.deviation is not None and not 1 <= given.deviation <= WIDEST_DEVIATION:
            return Finding(_("A deviation is between 1 and %(most)s.") % {"most": WIDEST_DEVIATION})
        if not has_count and self._counted_from.get(player.pk, dt.date.max) > day:
            text = _(
                "%(player)s has no games here up to %(day)s, so this rating needs a game count. "
                "Without one a veteran would be rated as a novice."
            )
            return Finding(text % values, option="games")
        return None


def refuse_rating(given: SetRating) -> None:
    pool, player = given.pool, given.player
    check = SetRatingCheck(pool, Q(player=player))
    if error := check.error(given):
        raise Refused(str(error))
    if pool.set_ratings.filter(player=player, day=given.day).exists():
        raise Refused(_("A rating is already set for that day. Remove it first."))


@writing()
def set_rating(given: SetRating, *, by: User | None) -> None:
    """Give a player a rating at the end of a day, in place of what their games gave until then."""
    refuse_rating(given)
    given.save()
    record_change(
        given.pool,
        Change.What.SET_RATING,
        by=by,
        earliest=given.day,
        player=given.player,
        reason=given.reason,
    )


def keep_game_counts(going: Iterable[SetRating]) -> None:
    """Write the game count into later set ratings that depend on one that is being removed."""
    for each in going:
        if each.games is None:
            continue
        later = SetRating.objects.filter(pool=each.pool_id, player=each.player_id, day__gt=each.day)
        rows = HistoryRow.objects.filter(pool=each.pool_id, player=each.player_id, section=None)
        count = rows.filter(day=OuterRef("day")).values("games")[:1]
        later.filter(games=None).update(games=Coalesce(Subquery(count), each.games))


@writing()
def unset_rating(rating: SetRating, *, by: User) -> None:
    keep_game_counts([rating])
    rating.delete()
    record_change(
        rating.pool, Change.What.UNSET_RATING, by=by, earliest=rating.day, player=rating.player
    )
    clear_away()  # If it was never rated, it may have been all that kept a tentative player.


def preview_set_rating(rating: SetRating) -> Alteration:
    own = engine.SetRating(
        rating.player_id, rating.day, rating.rating, rating.games, rating.deviation
    )
    return with_set_ratings(Alteration(rating.pool), [own])


def preview_unset_rating(rating: SetRating) -> Alteration:
    return Alteration(
        rating.pool,
        rating.day,
        edit=lambda history: without_set_ratings(history, rating.pool, [rating]),
    )


def without_set_ratings(
    history: engine.History, pool: Pool, going: Sequence[SetRating]
) -> engine.History:
    """The history without these set ratings.

    As in `keep_game_counts`, later set ratings keep a game count that came from these.
    """
    gone = {(each.player_id, each.day) for each in going}
    counted = [each for each in going if each.games is not None]
    counted_from = {each.player_id: each.day for each in reversed(counted)}
    counts = {}
    for ids in chunks(counted_from):
        rows = HistoryRow.objects.filter(pool=pool, player__in=ids, section=None)
        for player, day, games in rows.values_list("player", "day", "games"):
            if day > counted_from[player]:
                counts[player, day] = games
    kept = []
    for each in history.set_ratings:
        key = each.player, each.day
        if key not in gone:
            kept.append(replace(each, games=counts.get(key)) if each.games is None else each)
    return replace(history, set_ratings=kept)

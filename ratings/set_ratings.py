"""What a set rating must satisfy, whether it is typed or comes in a list."""

import datetime as dt

from django.db.models import Min, Q
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from federation.fields import EARLIEST_YEAR
from federation.models import Federation, Pool
from ratings.engine.replay import Rulebook
from ratings.inputs import make_history
from ratings.models import SetRating
from tournaments.findings import Finding
from tournaments.models import Entry, Revision

HIGHEST_RATING = 99_999
WIDEST_DEVIATION = 350


class SetRatingCheck:
    """Reads the pool once, and then checks any number of ratings."""

    def __init__(self, pool: Pool, players: Q) -> None:
        self._rulebook = Rulebook(make_history(pool, []))
        self._today = Federation.today()
        self._pool = pool
        rated = Revision.objects.rated().filter(tournament__pool=pool)
        entries = Entry.objects.filter(players, section__revision__in=rated)
        played = entries.exclude(won=0, drawn=0, lost=0).order_by().values_list("player")
        counted = pool.set_ratings.filter(players).exclude(games=None).order_by()
        self._counted_from: dict[int, dt.date] = {}
        for player, day in [
            *played.annotate(day=Min(Coalesce("section__date", "section__revision__date"))),
            *counted.values_list("player", "day"),
        ]:
            self._counted_from[player] = min(day, self._counted_from.get(player, day))

    def error(self, given: SetRating, *, has_count: bool = False) -> Finding | None:
        """`has_count` says that an earlier rating, which is not stored yet, gives a game count."""
        player, day, rating = given.player, given.day, given.rating
        has_count = has_count or given.games is not None
        decimals = self._rulebook.on(day).decimals
        values = {"player": player.name, "day": day, "rating": rating, "pool": self._pool}
        if day > self._today or day.year < EARLIEST_YEAR:
            return Finding(_("A rating cannot be set for %(day)s.") % values)
        if not 0 < rating <= HIGHEST_RATING:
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

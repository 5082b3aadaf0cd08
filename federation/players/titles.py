"""Who holds which title, and which ratings the titles take."""

import datetime as dt
from collections.abc import Iterable

from federation.database import chunks
from federation.models import Award, Player, Pool, Title


class HeldTitles:
    """The titles of some players, read once and asked for any day."""

    def __init__(self, public_ids: Iterable[str]) -> None:
        self._titles = Title.objects.in_bulk()
        self._awards: list[tuple[str, int, dt.date]] = []
        for some in chunks(public_ids) if self._titles else ():
            awards = Award.objects.filter(player__public_id__in=some)
            self._awards += awards.values_list("player__public_id", "title", "day")

    def on(self, day: dt.date) -> dict[str, Title]:
        held: dict[str, Title] = {}
        for public_id, title, since in self._awards:
            if since <= day:
                held.setdefault(public_id, self._titles[title])
        return held


def titles_held(public_ids: Iterable[str], day: dt.date | None = None) -> dict[str, Title]:
    """By public id, the highest title of each of these players who has one, on a day or now."""
    return HeldTitles(public_ids).on(day or dt.date.max)


def awards_of(player: Player) -> list[Award]:
    """The first award of each of a player's titles, the highest first."""
    first: dict[int, Award] = {}
    for award in player.awards.select_related("title"):
        first.setdefault(award.title_id, award)
    return list(first.values())


def watched_thresholds(pool: Pool) -> list[tuple[str, float]]:
    """A pool's own thresholds, and those of its titles that are not among them."""
    watched = [(name, level) for name, level in pool.thresholds]
    for title in pool.titles.all():
        if title.rating and not any(title.is_called(name) for name, _level in pool.thresholds):
            watched.append((title.name, title.rating))
    return watched

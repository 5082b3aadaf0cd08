"""Where everyone would stand if the history were altered: it is replayed, not written."""

import datetime as dt
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import NamedTuple

from django.db.models import Exists, Min, OuterRef

from federation.database import chunks, snapshot
from federation.memory import without_collection
from federation.models import Player, Pool
from ratings.engine import history as engine
from ratings.engine.history import RatedSection
from ratings.engine.replay import Observer, ReplayRow, replay
from ratings.models import HistoryRow, traits_of
from ratings.runs.load import load_history, make_history, players_in, slotted_sections
from ratings.runs.store import live_rows, rows_before
from tournaments.models import Revision
from tournaments.schedule import Slot, start_of

_MANY_ROWS = 50_000


@dataclass(frozen=True)
class Alteration:
    """A change to a pool's history, to be previewed.

    The default is no change, which gives the live ratings with any owed work done.
    """

    pool: Pool
    since: dt.date = dt.date.max
    """The first day that it touches."""
    until: dt.date = dt.date.max
    """What ended after this day is left out."""
    added: Sequence[tuple[Slot, RatedSection]] = ()
    without: Collection[int] = ()
    places: Mapping[int, int] = field(default_factory=dict)
    """These two go by tournament."""
    edit: Callable[[engine.History], engine.History] = lambda history: history
    memberships: Mapping[int, bool] = field(default_factory=dict)
    """Of some players, whether they would be members today."""


class Replayed(NamedTuple):
    """The sections that were replayed. Before that day, the stored results hold."""

    since: dt.date
    sections: Sequence[RatedSection]


class Ends(NamedTuple):
    """Where some players stand after a replay."""

    latest: dict[int, ReplayRow]
    replayed: Replayed


@dataclass(frozen=True)
class Projection:
    history: engine.History
    """The part that was replayed."""
    rows: list[ReplayRow]
    earlier: dict[int, ReplayRow]
    latest: dict[int, ReplayRow]
    """The last row of everyone who is rated, and of some who are not."""
    replayed: Replayed


@snapshot()
@without_collection()
def project(
    alteration: Alteration,
    observe: Observer | None = None,
    taken: set[tuple[int, int]] | None = None,
) -> Projection:
    history, players, earlier, replayed = _rewind(alteration)
    rows = list(replay(history, earlier, observe, taken=taken))
    untouched = {pk: row for pk, row in live_rows(alteration.pool).items() if pk not in players}
    latest = untouched | earlier | {row.player: row for row in rows}
    return Projection(history, rows, earlier, latest, replayed)


@snapshot()
@without_collection()
def before_and_after(alteration: Alteration) -> tuple[Ends, Ends]:
    """Where those whom an alteration can reach stand without it and with it. No others are read."""
    stored = Pool.objects.get(pk=alteration.pool.pk)
    owed, before = _ends(Alteration(stored))
    reached, after = _ends(alteration)
    everyone = {*owed, *reached, *alteration.memberships}
    before.latest.update(_live_rows_of(stored, everyone - owed))
    after.latest.update(_live_rows_of(stored, everyone - reached))
    return before, after


def _live_rows_of(pool: Pool, players: set[int]) -> dict[int, ReplayRow]:
    rows: dict[int, ReplayRow] = {}
    for ids in chunks(sorted(players)):
        rows |= live_rows(pool, ids)
    return rows


def _ends(alteration: Alteration) -> tuple[set[int], Ends]:
    """Who is replayed, and the last row of those who have one."""
    history, players, earlier, replayed = _rewind(alteration)
    return players, Ends(earlier | {row.player: row for row in replay(history, earlier)}, replayed)


def _rewind(
    alteration: Alteration,
) -> tuple[engine.History, set[int], dict[int, ReplayRow], Replayed]:
    """The part of the altered history to replay, whose ratings it redoes, and where they start."""
    pool, until = alteration.pool, alteration.until
    pool.refresh_from_db(fields=["version", "rated_version"])
    since = pool.owed_since([alteration.since, _first_day_cut(pool, until)])
    since = traits_of(pool).period.start(since)
    history = alteration.edit(_history(alteration, since))
    players = {*players_in(history), *_rated_since(pool, since)}
    return history, players, rows_before(pool, players, since), Replayed(since, history.sections)


def _history(alteration: Alteration, since: dt.date) -> engine.History:
    """The history from a day on, with the sections that an alteration has, and in its order."""
    pool, until = alteration.pool, alteration.until
    if until == dt.date.max and not (alteration.added or alteration.without or alteration.places):
        return load_history(pool, start_of(since))  # It makes no slot for each single game.
    slotted = []
    for slot, tournament, section in slotted_sections(pool, since, until):
        if tournament in alteration.places:
            slot = slot._replace(place=alteration.places[tournament])
        if tournament not in alteration.without:
            slotted.append((slot, section))
    slotted += [pair for pair in alteration.added if pair[0].last_day <= until]
    slotted.sort(key=itemgetter(0))
    return make_history(pool, [section for _slot, section in slotted], since, until)


def _rated_since(pool: Pool, since: dt.date) -> Iterable[int]:
    """The players with a stored row from a day on, read by rows or by players: the fewer."""
    later = HistoryRow.objects.filter(pool=pool, day__gte=since)
    if later[:_MANY_ROWS].count() < _MANY_ROWS:
        return later.values_list("player", flat=True)
    rated = Player.objects.filter(Exists(later.filter(player=OuterRef("pk"))))
    return rated.order_by().values_list("pk", flat=True)


def with_set_ratings(alteration: Alteration, set_ratings: Sequence[engine.SetRating]) -> Alteration:
    """The alteration with these set ratings too."""

    def edit(history: engine.History) -> engine.History:
        history = alteration.edit(history)
        return replace(history, set_ratings=[*history.set_ratings, *set_ratings])

    since = min([alteration.since, *(each.day for each in set_ratings)])
    return replace(alteration, since=since, edit=edit)


def _first_day_cut(pool: Pool, until: dt.date) -> dt.date:
    """The first day whose stored ratings may rest on something that ended after `until`."""
    if until == dt.date.max:
        return until
    running = Revision.objects.rated().filter(tournament__pool=pool, date__gt=until)
    started = running.aggregate(day=Min("start_date"))["day"] or dt.date.max
    next_day = until + dt.timedelta(days=1)
    return min(started, next_day) if pool.order == Pool.Order.FIRST_DAY else next_day

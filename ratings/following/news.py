"""Which of a player's results a follower has not been told of. It is read, never recorded by a run.

A tournament is news when it has more rated games of the player than any version of it that the
follower knows. So a league's next stage is news, and a corrected score is not.
"""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import F
from django.db.models.functions import Coalesce
from django.utils import timezone

from federation.database import chunks
from federation.models import Change, Player, Pool
from ratings.engine.protocol import Period
from ratings.models import Follow, HistoryRow, Merge, traits_of
from ratings.queries.player_games import SECTION_DAY
from ratings.queries.results import step_key
from tournaments.models import Revision

OLDEST_NEWS = dt.timedelta(days=30)
"""A result is no news if it was played longer before its approval, or approved longer ago."""


class _Result(NamedTuple):
    """The player's entry in an approved version of a tournament."""

    pool: int
    tournament: int
    current: int
    revision: int
    approved_at: dt.datetime
    section: int
    section_name: str
    day: dt.date
    games: int
    record: int
    """Whose it was before any merge."""


class PoolNews(NamedTuple):
    pool: Pool
    rows: list[HistoryRow]
    """Those that rated the new results, the earliest first."""


class News(NamedTuple):
    pools: list[PoolNews]
    until: dt.datetime
    """The last approval that it covers."""


class BeingRated(Exception):
    """The stored ratings are not yet those of the new results."""


def news_for(follows: Sequence[Follow]) -> News | None:
    """What is new to one address's confirmed follows of one person. Call this in a snapshot."""
    player = follows[0].player.survivor
    known_until = _known_until(player, follows)
    tournaments = defaultdict(list)
    results = _results_since(player, min(known_until.values()))
    for each in results:
        tournaments[each.tournament].append(each)
    new = defaultdict(list)
    for versions in tournaments.values():
        for each in _new_among(versions, known_until):
            new[each.pool].append(each)
    pools = []
    for pool in Pool.objects.filter(pk__in=new):
        if _is_being_rated(pool, new[pool.pk]):
            raise BeingRated
        if rows := _rows_of(player, pool, new[pool.pk]):
            pools.append(PoolNews(pool, rows))
    return News(pools, max(each.approved_at for each in results)) if pools else None


def _known_until(player: Player, follows: Sequence[Follow]) -> dict[int, dt.datetime]:
    """For each of the person's records, the moment up to which its results are no news.

    Another record's results are news only from the merge that joined it to the followed one.
    """
    records = {each.pk: each for each in player.with_merged()}
    merged_at = dict(Merge.objects.filter(source__in=records).values_list("source", "at"))

    def merges_of(pk: int) -> set[int]:
        into = records[pk].merged_into_id
        return {pk, *merges_of(into)} if into else set()

    oldest, known = timezone.now() - OLDEST_NEWS, {}
    for pk in records:
        moments = []
        for follow in follows:
            between = merges_of(pk) ^ merges_of(follow.player_id)
            joined = [at for source, at in merged_at.items() if source in between]
            moments.append(max(oldest, follow.told_until or oldest, *joined))
        known[pk] = min(moments)
    return known


def _results_since(player: Player, moment: dt.datetime) -> list[_Result]:
    """The player's entries in every version of the tournaments that were approved since then."""
    entries = player.entries.filter(
        section__revision__state=Revision.State.APPROVED,
        section__revision__tournament__withdrawn=False,
        section__revision__tournament__current__approved_at__gt=moment,
    )
    values = entries.order_by().values_list(
        "section__revision__tournament__pool",
        "section__revision__tournament",
        "section__revision__tournament__current",
        "section__revision",
        "section__revision__approved_at",
        "section",
        "section__name",
        SECTION_DAY,
        F("won") + F("drawn") + F("lost"),
        Coalesce("entered_as", "player"),
    )
    return list(map(_Result._make, values))


def _new_among(versions: list[_Result], known_until: dict[int, dt.datetime]) -> Iterator[_Result]:
    """Of one tournament, the current entries with games that are new and recent."""
    known: dict[int, Counter[str]] = defaultdict(Counter)
    for each in versions:
        if each.approved_at <= known_until[each.record]:
            known[each.revision][each.section_name] += each.games
    fullest = max(known.values(), key=Counter.total, default=Counter[str]())
    current = [each for each in versions if each.revision == each.current]
    if sum(each.games for each in current) > fullest.total():
        for each in current:
            is_recent = timezone.localdate(each.approved_at) - each.day <= OLDEST_NEWS
            if is_recent and each.games > fullest[each.section_name]:
                yield each


def _is_being_rated(pool: Pool, results: list[_Result]) -> bool:
    """Other people's new results do not count here, since a game site always has some."""
    owed = pool.changes.filter(version__gt=pool.rated_version)
    if owed.exclude(what=Change.What.APPROVAL).exists():
        return True
    own = chunks(each.tournament for each in results)
    return any(owed.filter(tournament_id__in=ids).exists() for ids in own)


def _rows_of(player: Player, pool: Pool, results: list[_Result]) -> list[HistoryRow]:
    period = traits_of(pool).period
    steps = {step_key(period, each.section, each.day) for each in results}
    rows = player.history.filter(pool=pool).exclude(section=None).defer("state")
    if period is Period.MONTH:
        found = list(rows.filter(day__gte=min(each.day for each in results)))
    else:
        found = []
        for ids in chunks(each.section for each in results):
            found += rows.filter(section__in=ids)
    own = {row for row in found if step_key(period, row.section_id, row.day) in steps}
    return sorted(own, key=lambda row: (row.day, row.order))

"""A pool's activity and records by the year. Past years are stored, so a survey counts the rest."""

import datetime as dt
from collections import defaultdict
from heapq import nlargest
from typing import Any, NamedTuple

from django.db.models import CharField, Count, Exists, F, Max, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Cast, Coalesce, Greatest, Substr

from federation.database import snapshot, writing
from federation.models import Federation, Pool
from ratings.models import CountedYear, HistoryRow
from tournaments.formats.records import Status
from tournaments.models import Entry, Game, Revision, Section

TOP = 5
FEWEST_ROWS_TO_STORE = 10_000
"""A shorter history is counted at once anyway."""


class Year(NamedTuple):
    year: int
    games: int
    players: int
    events: int


class Figures(NamedTuple):
    """Of some years. The records are pairs of an id and a value, the highest first."""

    years: list[Any]
    gains: list[Any]
    """By history row."""
    peaks: list[Any]
    """By player."""
    wins: list[Any]
    """By player. One year's are two lists, since thousands of pairs are slow to read."""
    high_scores: list[Any]
    """By game."""


def figures_of(pool: Pool) -> Figures:
    """The figures of all years: as they are stored where that holds, and else counted now."""
    stored = list(_still_true(pool))
    parts = [Figures(**each.figures) for each in stored]
    parts.append(_count(pool, _day_after(stored[-1].year if stored else 0), dt.date.max))
    wins: defaultdict[int, int] = defaultdict(int)
    for part in parts:
        for player, won in zip(*part.wins, strict=True):
            wins[player] += won
    least = min(nlargest(TOP, wins.values()), default=0)
    return Figures(
        sorted((Year(*each) for part in parts for each in part.years), reverse=True),
        _highest([each for part in parts for each in part.gains], 2 * TOP),
        _highest([each for part in parts for each in part.peaks], TOP),
        _highest([each for each in wins.items() if each[1] >= least], TOP),
        _highest([each for part in parts for each in part.high_scores], TOP),
    )


def is_worth_storing(pool: Pool) -> bool:
    return HistoryRow.objects.filter(pool=pool).values("pk")[FEWEST_ROWS_TO_STORE:].exists()


def store_next_year(pool: Pool) -> bool:
    """Count and store the first past year that lacks it, and say whether there was one."""
    with snapshot():
        pool.refresh_from_db()
        first_day = _day_after(pool.counted_years.aggregate(last=Max("year", default=0))["last"])
        rows = HistoryRow.objects.filter(pool=pool, day__gte=first_day).order_by("day")
        day = rows.values_list("day", flat=True).first()
        if not day or day.year >= min(Federation.today(), pool.owed_since()).year:
            return False
        last_day = dt.date(day.year, 12, 31)
        figures = _count(pool, first_day, last_day)._asdict()
    with writing():
        if not pool.changes.filter(version__gt=pool.rated_version, earliest__lte=last_day).exists():
            pool.counted_years.get_or_create(year=day.year, defaults={"figures": figures})
    return True


def _still_true(pool: Pool) -> QuerySet[CountedYear]:
    """Without those that the next run deletes."""
    return pool.counted_years.filter(year__lt=pool.owed_since().year).order_by("year")


def _day_after(year: int) -> dt.date:
    return dt.date(year + 1, 1, 1)


def _highest(pairs: list[Any], most: int) -> list[Any]:
    """So many different ids, each with its highest value. Of equals, the lower id comes first."""
    best: dict[int, Any] = {}
    for pk, value in sorted(pairs, key=lambda pair: (-pair[1], pair[0])):
        if len(best) == most:
            break
        best.setdefault(pk, value)
    return list(best.items())


def _count(pool: Pool, *days: dt.date) -> Figures:
    """A pass over the results and ratings from one day to another."""
    sections = _sections(pool, days)
    rows = HistoryRow.objects.filter(pool=pool, day__range=days, after__isnull=False)
    gains = rows.exclude(section=None).filter(after__gt=F("before"))
    winners = Entry.objects.filter(section__in=sections, won__gt=0).order_by()
    games = Game.objects.filter(section__in=sections, status=Status.PLAYED).exclude(score1=None)
    score = Greatest(*(Coalesce(f"score{seat}", "score1") for seat in (1, 2, 3, 4)))
    return Figures(
        _activity(sections),
        _top(gains, "pk", F("after") - F("before"), 2 * TOP),
        _top(rows, "player", Max("after"), TOP),
        list(zip(*winners.values_list("player").annotate(Sum("won")), strict=True)),
        _top(games, "pk", score, TOP),
    )


def _top(rows: QuerySet[Any], id: str, value: Any, most: int) -> list[Any]:
    return list(rows.values_list(id).annotate(value=value).order_by("-value", id)[:most])


def _sections(pool: Pool, days: tuple[dt.date, ...]) -> QuerySet[Section]:
    """The rated ones that ended on these days. They are found by the days, and not by the pool."""
    ended = Revision.objects.filter(date__range=days)
    dated = Section.objects.filter(Q(date__range=days) | Q(date=None, revision__in=ended))
    rated = Revision.objects.rated().in_pool(pool).filter(pk=OuterRef("revision"))
    return dated.filter(Exists(rated)).order_by()


def _activity(sections: QuerySet[Section]) -> list[Year]:
    # As text, since SQLite would call back into Python for each row to extract a year.
    day = Cast(Coalesce("date", "revision__date"), CharField())
    dated = sections.annotate(year=Substr(day, 1, 4))
    played = Game.objects.filter(section=OuterRef("pk"), status=Status.PLAYED)
    count = Subquery(played.values("section").annotate(n=Count("pk")).values("n"))
    games = dict(dated.values_list("year").annotate(n=Sum(count, default=0)))
    seated = dated.filter(Q(entries__won__gt=0) | Q(entries__drawn__gt=0) | Q(entries__lost__gt=0))
    fields = seated.values_list("year").annotate(
        Count("entries__player", distinct=True), Count("revision", distinct=True)
    )
    return [Year(int(year), games[year], *counts) for year, *counts in fields.order_by("-year")]

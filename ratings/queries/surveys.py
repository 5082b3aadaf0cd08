"""The figures that take a pass over all of a pool's results, and how they are kept."""

import datetime as dt
from contextlib import closing
from threading import Thread
from typing import NamedTuple

from django.core.cache import cache
from django.db import connection
from django.db.models import CharField, Count, F, Max, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Cast, Coalesce, Greatest, Substr
from django.utils import timezone

from federation.database import snapshot
from federation.models import Pool
from ratings.models import HistoryRow
from tournaments.formats.records import Status
from tournaments.models import Entry, Game, Revision, Section

TOP = 5
MOST_EVENTS_TO_WAIT_FOR = 20_000
SECONDS_BETWEEN_SURVEYS = 600
LATEST_RUNS = 5
"""That the stamp looks at, since a queued run can finish after later ones."""


class Year(NamedTuple):
    year: int
    games: int
    players: int
    events: int


class Survey(NamedTuple):
    """What takes a pass over all of a pool's results. It has no names, so it can be kept."""

    years: list[Year]
    gains: list[int]
    peaks: list[tuple[int, float]]
    most_wins: list[tuple[int, int]]
    high_scores: list[int]
    at: dt.datetime


def kept_survey(pool: Pool) -> tuple[Survey | None, bool]:
    """The pool's survey, and whether it is up to date. It is cached until the next change or run.

    A pool of very many events takes seconds, and may change all the time. No reader waits for
    that: they get the last survey, or at first none, while a thread takes the next.
    """
    stamp = _stamp(pool)
    kept_stamp, survey = cache.get(f"survey-{pool.pk}", (None, None))
    if kept_stamp == stamp:
        return survey, True
    if not pool.tournaments.values("pk")[MOST_EVENTS_TO_WAIT_FOR:].exists():
        return _take_survey(pool), True
    if cache.add(f"surveying-{pool.pk}", True, SECONDS_BETWEEN_SURVEYS):
        Thread(target=_survey_in_background, args=[pool.pk], name="survey", daemon=True).start()
    return survey, False


def _stamp(pool: Pool) -> object:
    """The times of the pool's last change and run. Versions would not do: a restore reuses them."""
    changed = pool.changes.filter(version=pool.version).values_list("at", flat=True).first()
    return changed, list(pool.runs.values_list("finished_at", flat=True)[:LATEST_RUNS])


def _survey_in_background(pool_id: int) -> None:
    with closing(connection), snapshot():
        _take_survey(Pool.objects.get(pk=pool_id))


def _take_survey(pool: Pool) -> Survey:
    survey = _survey(pool)
    cache.set(f"survey-{pool.pk}", (_stamp(pool), survey), timeout=None)
    return survey


def _survey(pool: Pool) -> Survey:
    rated = Revision.objects.rated().filter(tournament__pool=pool)
    sections = Section.objects.filter(revision__in=rated).order_by()
    rows = HistoryRow.objects.filter(pool=pool, after__isnull=False)
    gains = rows.exclude(section=None).filter(after__gt=F("before"))
    winners = Entry.objects.filter(section__in=sections, won__gt=0)
    return Survey(
        _activity(sections),
        list(gains.order_by(F("before") - F("after")).values_list("pk", flat=True)[: 2 * TOP]),
        list(rows.values_list("player").annotate(n=Max("after")).order_by("-n")[:TOP]),
        list(winners.values_list("player").annotate(n=Sum("won")).order_by("-n")[:TOP]),
        _high_scores(sections),
        timezone.now(),
    )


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


def _high_scores(sections: QuerySet[Section]) -> list[int]:
    games = Game.objects.filter(section__in=sections, status=Status.PLAYED).exclude(score1=None)
    highest = Greatest(*(Coalesce(f"score{seat}", "score1") for seat in (1, 2, 3, 4)))
    return list(games.order_by(highest.desc()).values_list("pk", flat=True)[:TOP])

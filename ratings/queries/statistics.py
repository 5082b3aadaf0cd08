"""A pool in figures: how its ratings are spread, how much is played, and its records."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.core.cache import cache
from django.db.models import CharField, Count, F, Max, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Cast, Coalesce, Greatest, Substr

from federation.models import Player, Pool
from ratings.lists.listing import listed
from ratings.models import HistoryRow
from ratings.queries.careers import PlayerGame, names_for
from tournaments.formats.records import Status
from tournaments.models import Entry, Game, Revision, Section, prefetch_match_names
from tournaments.storage import read_games

TOP = 5
MOST_BANDS = 16


class Band(NamedTuple):
    least: int
    most: int
    players: int


class Year(NamedTuple):
    year: int
    games: int
    players: int
    events: int


def distribution(pool: Pool) -> list[Band]:
    """The listed players by rating as the list shows it, the highest band first."""
    ratings = [
        int(rating + 0.5) for rating in listed(pool).order_by().values_list("rating", flat=True)
    ]
    if not ratings:
        return []
    span = max(ratings) - min(ratings)
    width = next((w for w in (25, 50, 100, 200, 500, 1000) if span / w < MOST_BANDS), 10_000)
    counts = Counter(rating // width for rating in ratings)
    bands = range(max(counts), min(counts) - 1, -1)
    return [Band(band * width, (band + 1) * width - 1, counts[band]) for band in bands]


@dataclass
class Records:
    gains: list[HistoryRow]
    peaks: list[tuple[Player, float]]
    most_games: list[tuple[Player, int]]
    most_wins: list[tuple[Player, int]]
    high_scores: list[PlayerGame]
    named: dict[str, Any]


class _Survey(NamedTuple):
    """What takes a pass over all of a pool's results. It has no names, so it can be kept."""

    years: list[Year]
    gains: list[int]
    peaks: list[tuple[int, float]]
    most_wins: list[tuple[int, int]]
    high_scores: list[PlayerGame]


def activity_and_records(pool: Pool) -> tuple[list[Year], Records]:
    """A pool's activity by year, the latest first, and its records."""
    survey = _kept_survey(pool)
    shown = HistoryRow.objects.select_related("pool", "player", "section__revision")
    rows = shown.in_bulk(survey.gains)
    gains = [rows[pk] for pk in survey.gains if pk in rows]
    prefetch_match_names(row.section.revision for row in gains if row.section)
    games = pool.live_ratings.filter(games__gt=0).values_list("player", "games")
    return survey.years, Records(
        gains,
        _named(survey.peaks),
        _named(list(games.order_by("-games")[:TOP])),
        _named(survey.most_wins),
        survey.high_scores,
        names_for(survey.high_scores),
    )


def _named(pairs: Sequence[tuple[int, Any]]) -> list[tuple[Player, Any]]:
    players = Player.objects.in_bulk([pk for pk, _value in pairs])
    return [(players[pk], value) for pk, value in pairs]


def _kept_survey(pool: Pool) -> _Survey:
    """The pool's survey, cached until its next change or run.

    The times of those are the cache's stamp, since a restore reuses versions.
    """
    changed = pool.changes.filter(version=pool.version).values_list("at", flat=True).first()
    stamp = changed, pool.runs.aggregate(at=Max("finished_at"))["at"]
    key = f"survey-{pool.pk}"
    kept: tuple[object, _Survey] | None = cache.get(key)
    if not kept or kept[0] != stamp:
        kept = stamp, _survey(pool)
        cache.set(key, kept, timeout=None)
    return kept[1]


def _survey(pool: Pool) -> _Survey:
    rated = Revision.objects.rated().filter(tournament__pool=pool)
    sections = Section.objects.filter(revision__in=rated).order_by()
    rows = HistoryRow.objects.filter(pool=pool, after__isnull=False)
    gains = rows.exclude(section=None).filter(after__gt=F("before"))
    winners = Entry.objects.filter(section__in=sections, won__gt=0)
    return _Survey(
        _activity(sections),
        list(gains.order_by(F("before") - F("after")).values_list("pk", flat=True)[: 2 * TOP]),
        list(rows.values_list("player").annotate(n=Max("after")).order_by("-n")[:TOP]),
        list(winners.values_list("player").annotate(n=Sum("won")).order_by("-n")[:TOP]),
        _high_scores(sections),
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


def _high_scores(sections: QuerySet[Section]) -> list[PlayerGame]:
    games = Game.objects.filter(section__in=sections, status=Status.PLAYED).exclude(score1=None)
    highest = Greatest(*(Coalesce(f"score{seat}", "score1") for seat in (1, 2, 3, 4)))
    best = list(games.order_by(highest.desc()).values_list("pk", flat=True)[:TOP])
    sides = [
        PlayerGame(section, game, game.scores.index(max(game.scores)))
        for section, game in read_games(Game.objects.filter(pk__in=best))
        if max(game.scores) > 1
    ]
    return sorted(sides, key=lambda side: -side.scores[0])

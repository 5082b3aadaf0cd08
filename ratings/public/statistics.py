"""A pool in figures: how its ratings are spread, how much is played, and its records."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Count, F, Max, Sum
from django.db.models.functions import Coalesce, ExtractYear, Greatest

from federation.models import Player, Pool
from ratings.lists.stored import listed
from ratings.models import HistoryRow
from ratings.public.careers import Side, names_for
from tournaments.formats.records import Status
from tournaments.models import Entry, Game, Revision, Section, prefetch_match_names
from tournaments.storage import read_games

TOP = 5
MOST_BANDS = 16


class Band(NamedTuple):
    least: int
    most: int
    players: int


@dataclass
class Year:
    year: int
    games: int = 0
    players: int = 0
    events: int = 0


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


def activity(pool: Pool) -> list[Year]:
    """The latest year first."""
    rated = Revision.objects.rated().filter(tournament__pool=pool)
    sections = Section.objects.filter(revision__in=rated)
    year_of = dict(sections.values_list("pk", ExtractYear(Coalesce("date", "revision__date"))))
    years = {year: Year(year) for year in sorted(set(year_of.values()), reverse=True)}
    games = Game.objects.filter(section__in=sections, status=Status.PLAYED)
    for section, count in games.values_list("section").annotate(Count("pk")):
        years[year_of[section]].games += count
    entries = Entry.objects.filter(section__in=sections).exclude(won=0, drawn=0, lost=0).order_by()
    rows = [
        (year_of[s], p, r)
        for s, p, r in entries.values_list("section", "player", "section__revision")
    ]
    for year, _player in {(year, player) for year, player, _revision in rows}:
        years[year].players += 1
    for year, _revision in {(year, revision) for year, _player, revision in rows}:
        years[year].events += 1
    return list(years.values())


@dataclass
class Records:
    gains: list[HistoryRow]
    peaks: list[tuple[Player, float]]
    most_games: list[tuple[Player, int]]
    most_wins: list[tuple[Player, int]]
    high_scores: list[Side]
    named: dict[str, Any]


def records(pool: Pool) -> Records:
    rows = HistoryRow.objects.filter(pool=pool, after__isnull=False)
    gains = (
        rows.exclude(section=None).filter(after__gt=F("before")).order_by(F("before") - F("after"))
    )
    best_gains = list(gains.select_related("player", "section__revision")[: 2 * TOP])
    prefetch_match_names(row.section.revision for row in best_gains if row.section)
    rated = Revision.objects.rated().filter(tournament__pool=pool)
    entries = Entry.objects.filter(section__revision__in=rated, won__gt=0)
    high_scores = _high_scores(pool)
    return Records(
        best_gains,
        _named(rows.values_list("player").annotate(n=Max("after")).order_by("-n")[:TOP]),
        _named(
            pool.live_ratings.filter(games__gt=0)
            .values_list("player", "games")
            .order_by("-games")[:TOP]
        ),
        _named(entries.values_list("player").annotate(n=Sum("won")).order_by("-n")[:TOP]),
        high_scores,
        names_for(high_scores),
    )


def _named(pairs: Any) -> list[tuple[Player, Any]]:
    found: Sequence[tuple[int, Any]] = list(pairs)
    players = Player.objects.in_bulk([pk for pk, _value in found])
    return [(players[pk], value) for pk, value in found]


def _high_scores(pool: Pool) -> list[Side]:
    rated = Revision.objects.rated().filter(tournament__pool=pool)
    games = Game.objects.filter(section__revision__in=rated, status=Status.PLAYED).exclude(
        score1=None
    )
    highest = Greatest(*(Coalesce(f"score{seat}", "score1") for seat in (1, 2, 3, 4)))
    best = list(games.order_by(highest.desc()).values_list("pk", flat=True)[:TOP])
    sides = [
        Side(section, game, game.scores.index(max(game.scores)))
        for section, game in read_games(Game.objects.filter(pk__in=best))
        if max(game.scores) > 1
    ]
    return sorted(sides, key=lambda side: -side.scores[0])

"""A player's history in a pool, as their page tells it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from federation.models import Player, Pool
from ratings.engine.protocol import Period
from ratings.engine.replay import Rulebook
from ratings.models import HistoryRow, SetRating, traits_of
from ratings.queries.chart import MOST_POINTS, Chart, rating_chart
from ratings.runs.load import make_history
from tournaments.models import Entry, Revision, Section, prefetch_match_names


@dataclass
class HistoryLine:
    """A row with the entries that it rated, or with its set rating."""

    row: HistoryRow
    entries: list[Entry]
    set_rating: SetRating | None

    @property
    def record(self) -> str:
        counts = (
            sum(getattr(each, name) for each in self.entries) for name in ("won", "drawn", "lost")
        )
        return "–".join(map(str, counts)) if self.entries else ""


def history_of(player: Player, pool: Pool) -> list[HistoryRow]:
    """A player's history rows in a pool, the earliest first."""
    rows = list(
        player.history.filter(pool=pool)
        .select_related("section__revision")
        .prefetch_related("pool")
        .order_by("day", "order")
    )
    prefetch_match_names(row.section.revision for row in rows[-MOST_POINTS:] if row.section)
    return rows


def peak_of(rows: Sequence[HistoryRow]) -> HistoryRow | None:
    return max((row for row in rows if row.after), key=lambda row: row.after or 0, default=None)


def chart_of(pool: Pool, rows: Sequence[HistoryRow]) -> Chart | None:
    """The chart of a player's history, with a band for the deviation where the system has one."""
    if not rows:
        return None
    system = Rulebook(make_history(pool, [])).on(rows[-1].day)
    return rating_chart([rows], lambda row: system.deviation(system.state_type(*row.state)))


def lines_for(player: Player, pool: Pool, rows: Sequence[HistoryRow]) -> list[HistoryLine]:
    period = traits_of(pool).period
    entries = player.entries.exclude(won=0, drawn=0, lost=0).select_related("section__revision")
    if period is Period.SECTION:
        entries = entries.filter(section__in=[row.section_id for row in rows])
    else:
        entries = entries.filter(
            section__revision__in=Revision.objects.rated().filter(tournament__pool=pool)
        )
    prefetch_match_names(entry.section.revision for entry in entries)

    def step_key(section: Section) -> object:
        return section.pk if period is Period.SECTION else period.start(section.last_day)

    by_step = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.section.last_day, reverse=True):
        by_step[step_key(entry.section)].append(entry)
    set_ratings = {each.day: each for each in player.set_ratings.filter(pool=pool)}
    return [
        HistoryLine(
            row, by_step[step_key(row.section)] if row.section else [], set_ratings.get(row.day)
        )
        for row in rows
    ]

"""The starting ratings that a player's stored history began from."""

from collections.abc import Iterator, Sequence

from federation.models import Player, Pool
from ratings.engine.protocol import Period
from ratings.engine.replay import replay
from ratings.models import traits_of
from ratings.queries.histories import Step, rows_for, steps_of
from ratings.queries.player_games import SECTION_DAY, rated_entries
from ratings.queries.working import own_step, replay_of
from tournaments.models import Entry


def counted_starts(player: Player, pool: Pool) -> dict[int, Entry]:
    """By history row, the entry whose starting rating counted in it. A replay of that step tells.

    There are several only where a system lets a player become unrated again.
    """
    entries = player.entries.exclude(start_rating=None)
    if not entries.exists():
        return {}
    period, counted = traits_of(pool).period, {}
    for step in _begun_unrated(period, steps_of(player, pool)):
        own = entries.filter(section=step.section)
        if period is not Period.SECTION:
            own = rated_entries(player, pool).exclude(start_rating=None).alias(day=SECTION_DAY)
            own = own.filter(day__range=(period.start(step.day), step.day))
        if not own.exists():
            continue
        [row] = rows_for(pool, [step], with_sections=True)
        assert row.section
        history, earlier = replay_of(row, own_step(player, row.section))
        taken: set[tuple[int, int]] = set()
        list(replay(history, earlier, taken=taken))
        sections = [section for section, each in taken if each == player.pk]
        if entry := own.filter(section__in=sections).first():
            counted[row.pk] = entry
    return counted


def _begun_unrated(period: Period, steps: Sequence[Step]) -> Iterator[Step]:
    """The steps with games that the player began without a rating."""
    is_rated, last = False, None
    for step in steps:
        if last and (period is Period.SECTION or last.day < period.start(step.day)):
            is_rated = last.after is not None
        if step.section and not is_rated:
            yield step
        last = step

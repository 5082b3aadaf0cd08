"""The working behind a stored change, computed on demand from the stored states."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from federation.models import Player
from ratings.engine.history import History
from ratings.engine.protocol import Period
from ratings.engine.replay import ReplayRow, explain
from ratings.models import HistoryRow, traits_of
from ratings.previews.entered import entered_sections
from ratings.runs.load import make_history, players_in, stored_sections
from ratings.runs.store import rows_before
from tournaments.models import Revision, Section
from tournaments.schedule import Slot, stored_slot


@dataclass
class Worked:
    row: HistoryRow
    section: Section
    working: Any | None
    sections: dict[int, Section]
    """All the player's that were rated in the same step."""
    players: dict[int, Player]


def worked_change(player: Player, tournament: int, position: int) -> Worked | None:
    """What the step that rated one section of a tournament did to a player."""
    sections = Section.objects.filter(
        revision__tournament=tournament, position=position, entries__player=player
    )
    # While a correction is being rated, the stored rows still belong to the version before it.
    approved = sections.filter(revision__state=Revision.State.APPROVED).order_by("-revision")
    for section in approved.select_related("revision__tournament__pool")[:2]:
        step = own_step(player, section)
        rated = {each.pk: each for _slot, each in step}
        if row := player.history.filter(section__in=rated).select_related("pool").first():
            players = Player.objects.filter(entries__section__in=rated).in_bulk()
            return Worked(row, section, _working_of(row, step), rated, players)
    return None


def own_step(player: Player, section: Section) -> list[tuple[Slot, Section]]:
    """The player's sections that are rated in one step with this one."""
    pool = section.revision.tournament.pool
    slot, period = stored_slot(pool, section), traits_of(pool).period
    if period is Period.SECTION:
        return [(slot, section)]
    return entered_sections(pool, [player.pk], period.start(slot.day), period.end(slot.day))


def _working_of(row: HistoryRow, step: Sequence[tuple[Slot, Section]]) -> Any | None:
    """The working behind a stored row.

    None while a run is owed that will change this row, since the two would not agree.
    """
    again, working = explain(*replay_of(row, step)).get(row.player_id, (None, None))
    return working if again and (again.before, again.after) == (row.before, row.after) else None


def replay_of(
    row: HistoryRow, step: Sequence[tuple[Slot, Section]]
) -> tuple[History, dict[int, ReplayRow]]:
    """A row's step as a history of its own, and where its players stood before it."""
    pool, period = row.pool, traits_of(row.pool).period
    # A month is replayed from its start, with the ratings that were set within it.
    start = period.start(row.day), row.order if period is Period.SECTION else 0
    history = make_history(pool, stored_sections(pool, step), start[0], row.day)
    return history, rows_before(pool, players_in(history), *start)

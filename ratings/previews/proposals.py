"""What some events would do to their players' ratings, with the warnings that need those."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from federation.database import snapshot
from federation.models import Player, Pool
from ratings.engine.arithmetic import change_between
from ratings.engine.history import RatedSection
from ratings.engine.protocol import Step, System
from ratings.engine.replay import ReplayRow
from ratings.previews.projection import Alteration, project
from ratings.previews.surprises import Surprises
from ratings.runs.load import proposed_section
from tournaments.checks.findings import Finding
from tournaments.formats.records import Entrant, Event, SectionRecord
from tournaments.juniors import is_junior
from tournaments.models import Tournament
from tournaments.schedule import Slot, first_rated_day, next_place, slot_of
from tournaments.wording import event_label


class Proposal(NamedTuple):
    event: Event
    tournament: Tournament | None
    """Whose rated version and place the event takes, if it has them."""


class RatingMove(NamedTuple):
    entrant: Entrant
    before: float | None
    after: float | None
    is_first: bool

    @property
    def change(self) -> float | None:
        return change_between(self.before, self.after)


@dataclass
class Preview:
    sections: list[tuple[SectionRecord, list[RatingMove]]]
    warnings: list[Finding]
    ratings: dict[str, float]
    """Every live rating that would result, by public id."""
    bystanders: int
    """How many live ratings would move of players who are not in the events."""


class _Proposed(NamedTuple):
    event: Event
    section: SectionRecord
    slot: Slot
    rated: RatedSection
    entrants: dict[int, Entrant]
    """By the engine's number for the player, which is negative for one who is not stored yet."""


@snapshot()
def preview(pool: Pool, proposals: Sequence[Proposal]) -> Preview:
    """Replay the pool with these events in it. They must have passed their checks."""
    pks = defaultdict(count(-1, -1).__next__, Player.objects.values_list("public_id", "pk"))
    proposed = {each.rated.id: each for each in _proposed(pool, proposals, pks)}
    replaced = [
        each.tournament for each in proposals if each.tournament and each.tournament.current
    ]
    days = [each.slot.day for each in proposed.values()]
    days += [first_rated_day(pool, tournament.current) for tournament in replaced]
    warnings: list[Finding] = []
    step_of: dict[int, list[int]] = {}
    surprises = Surprises()

    def observe(step: Step, system: System[Any], states: Mapping[int, Any]) -> None:
        own = [section.id for section in step.sections if section.id in proposed]
        step_of.update((section.id, own) for section in step.sections)
        for each in map(proposed.__getitem__, own):
            place = event_label(each.event)
            warnings.extend(surprises.of(each.rated, each.entrants, place, system, states))

    alteration = Alteration(
        pool,
        min(days, default=Alteration.since),
        added=[(each.slot, each.rated) for each in proposed.values()],
        without={tournament.pk for tournament in replaced},
    )
    projection = project(alteration, observe)
    moves = _moves(projection.rows, set(projection.earlier), step_of, proposed)
    ratings = {p: row.after for p, row in projection.latest.items() if row.after is not None}
    playing = {player for each in proposed.values() for player in each.entrants}
    live = pool.live_ratings.values_list("player", "rating")
    return Preview(
        [(proposed[id].section, sorted(each, key=lambda m: -(m.after or 0))) for id, each in moves],
        warnings,
        {public_id: ratings[pk] for public_id, pk in pks.items() if pk in ratings},
        sum(ratings.get(player) != rating for player, rating in live if player not in playing),
    )


def _proposed(
    pool: Pool, proposals: Sequence[Proposal], pks: dict[str, int]
) -> Iterator[_Proposed]:
    places, ids = count(next_place(pool)), count(-1, -1)
    born = dict(Player.objects.values_list("public_id", "birth_year")) if pool.uses_age else {}
    for event, tournament in proposals:
        place = tournament.place if tournament and tournament.place else next(places)
        for position, section in enumerate(event.sections):
            slot = slot_of(pool, event, section, place, position)
            players = {number: pks[each.id] for number, each in section.entrants.items()}
            entrants = {players[number]: each for number, each in section.entrants.items()}
            juniors = []
            for player, each in entrants.items():
                birth_year = born.get(each.id, each.details.get("birth_year"))
                if is_junior(birth_year, slot.last_day, each.junior):
                    juniors.append(player)
            rated = proposed_section(next(ids), slot, event.kind, section.games, players, juniors)
            yield _Proposed(event, section, slot, rated, entrants)


def _moves(
    rows: list[ReplayRow],
    known: set[int],
    step_of: dict[int, list[int]],
    proposed: dict[int, _Proposed],
) -> list[tuple[int, list[RatingMove]]]:
    moves = defaultdict(list)
    for row in rows:
        for id in step_of.get(row.section or 0, ()):
            if entrant := proposed[id].entrants.get(row.player):
                moves[id].append(
                    RatingMove(entrant, row.before, row.after, row.player not in known)
                )
        known.add(row.player)
    return list(moves.items())

"""What some events would do to their players' ratings, with the warnings that need those."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from federation.database import snapshot
from federation.models import Player, Pool
from ratings.engine.history import RatedSection, SetRating
from ratings.engine.protocol import Step, System
from ratings.engine.replay import ReplayRow, Rulebook
from ratings.previews.projection import Alteration, Projection, Replayed, project, with_set_ratings
from ratings.previews.starting_ratings import GivenStarts, least_start
from ratings.previews.surprises import Surprises
from ratings.runs.load import proposed_section
from tournaments.approval.differences import section_names
from tournaments.approval.reach import first_altered_day, rated_version
from tournaments.checks.findings import Finding
from tournaments.formats.records import Entrant, Event, SectionRecord, Status, unplayed_counts
from tournaments.juniors import is_junior
from tournaments.models import Tournament
from tournaments.schedule import Slot, first_rated_day, next_place, slot_of
from tournaments.storage import load_event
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
    is_started: bool
    """Whether it begins from a starting rating."""


class Dropped(NamedTuple):
    """Those who have a rated game in a section, and would have none after a correction."""

    section: str
    entrants: list[Entrant]


@dataclass
class Preview:
    sections: list[tuple[SectionRecord, list[RatingMove]]]
    """Of a correction, only the moves that differ from the rated version's."""
    dropped: list[Dropped]
    warnings_of: list[list[Finding]]
    """Each proposal's, in their order."""
    before: dict[int, ReplayRow]
    after: dict[int, ReplayRow]
    """Where everyone stands now, and would stand."""
    replayed: tuple[Replayed, Replayed]
    """What those two rest on."""
    playing: dict[int, Entrant]
    """Those in the events, and those whom a correction drops."""
    ratings: dict[str, float]
    """Every live rating that would result, by public id."""
    first_altered: dt.date
    """The earliest cut-off at which a list would rest on something else than now."""
    starts: GivenStarts

    @property
    def warnings(self) -> list[Finding]:
        return [each for own in self.warnings_of for each in own]

    @property
    def bystanders(self) -> int:
        """How many live ratings would move of players who are not in the events."""
        moved = 0
        for player in {*self.before, *self.after} - self.playing.keys():
            was, now = (each.get(player) for each in (self.before, self.after))
            moved += (was and was.after) != (now and now.after)
        return moved


class _Proposed(NamedTuple):
    event: Event
    section: SectionRecord
    slot: Slot
    rated: RatedSection
    entrants: dict[int, Entrant]
    """By the engine's number for the player, which is negative for one who is not stored yet."""


class ProposedHistory:
    """A pool's history with some events in it, as the engine takes them."""

    def __init__(self, pool: Pool, proposals: Sequence[Proposal]) -> None:
        stored = Player.objects.values_list("public_id", "pk")
        self.numbers = defaultdict(count(-1, -1).__next__, stored)
        """The engine's number for each public id."""
        self.sections = {each.rated.id: each for each in _proposed(pool, proposals, self.numbers)}
        replaced = [
            each.tournament for each in proposals if each.tournament and each.tournament.current
        ]
        days = [each.slot.day for each in self.sections.values()]
        days += [first_rated_day(pool, tournament.current) for tournament in replaced]
        self.alteration = Alteration(
            pool,
            min(days, default=Alteration.since),
            added=[(each.slot, each.rated) for each in self.sections.values()],
            without={tournament.pk for tournament in replaced},
        )


@snapshot()
def preview(
    pool: Pool, proposals: Sequence[Proposal], set_ratings: Sequence[SetRating] = ()
) -> Preview:
    """Replay the pool with these events in it. They must have passed their checks.

    The set ratings name their players as a `ProposedHistory` of the same events does.
    """
    history = ProposedHistory(pool, proposals)
    proposed = history.sections
    warnings: dict[int, list[Finding]] = {id(each.event): [] for each in proposals}
    step_of: dict[int, list[int]] = {}
    taken: set[tuple[int, int]] = set()
    surprises = Surprises(taken)

    def observe(step: Step, system: System[Any], states: Mapping[int, Any]) -> None:
        own = [section.id for section in step.sections if section.id in proposed]
        step_of.update((section.id, own) for section in step.sections)
        for each in map(proposed.__getitem__, own):
            if not each.event.is_single_game:  # Anyone can win or lose one game.
                found = surprises.of(
                    each.rated, each.entrants, event_label(each.event), system, states
                )
                warnings[id(each.event)] += found

    alteration = with_set_ratings(history.alteration, set_ratings)
    altered = project(alteration, observe, taken)
    # What a correction leaves as it is shows only against a replay of the rated version.
    now = project(Alteration(pool, alteration.since) if alteration.without else Alteration(pool))
    moves = _moves(altered, now if alteration.without else None, step_of, proposed, taken)
    days, dropped = [each.day for each in set_ratings], list[Dropped]()
    for old, new in _rated_versions(proposals):
        days.append(first_altered_day(pool, old, new))
        dropped += _dropped(pool, old, new) if old else []
    playing: dict[int, Entrant] = {}
    for _name, entrants in dropped:
        playing |= {history.numbers[entrant.id]: entrant for entrant in entrants}
    for each in proposed.values():
        playing |= each.entrants
    ratings = {p: row.after for p, row in altered.latest.items() if row.after is not None}
    return Preview(
        [(proposed[id].section, sorted(each, key=lambda m: -(m.after or 0))) for id, each in moves],
        dropped,
        list(warnings.values()),
        now.latest,
        altered.latest,
        (now.replayed, altered.replayed),
        playing,
        {public_id: ratings[n] for public_id, n in history.numbers.items() if n in ratings},
        min(days, default=dt.date.max),
        _starts(pool, history, Rulebook(altered.history), taken),
    )


def _starts(
    pool: Pool, history: ProposedHistory, rulebook: Rulebook, taken: set[tuple[int, int]]
) -> GivenStarts:
    starts = GivenStarts()
    for event, section, slot, rated, _entrants in history.sections.values():
        if rated.starts:
            least = least_start(pool, rulebook, slot.day)
            starts.add_section(event, section, rated, history.numbers, taken, least)
    starts.add_struck({id(each.event): each.event for each in history.sections.values()}.values())
    return starts


def _rated_versions(proposals: Sequence[Proposal]) -> list[tuple[Event | None, Event]]:
    """Each event, after the rated version that it would replace."""
    pairs = []
    for event, tournament in proposals:
        rated = rated_version(tournament)
        pairs.append((load_event(rated) if rated else None, event))
    return pairs


def _dropped(pool: Pool, old: Event, new: Event) -> Iterator[Dropped]:
    names = section_names(old, new)
    staying = {section.name: _rated_ids(pool, section) for section in new.sections}
    for section in old.sections:
        gone = _rated_ids(pool, section)
        if section.name in names:
            gone -= staying[names[section.name]]
        if gone:
            yield Dropped(section.name, [e for e in section.entrants.values() if e.id in gone])


def _rated_ids(pool: Pool, section: SectionRecord) -> set[str]:
    unplayed = unplayed_counts(section.games) if pool.counts_unplayed else {}
    ids = {section.entrants[number].id for number in unplayed}
    for game in section.games:
        if game.status is Status.PLAYED:
            ids.update(section.ids_in(game))
    return ids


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
            rated = proposed_section(pool, next(ids), slot, event.kind, section, players, juniors)
            yield _Proposed(event, section, slot, rated, entrants)


def _moves(
    altered: Projection,
    corrected: Projection | None,
    step_of: dict[int, list[int]],
    proposed: dict[int, _Proposed],
    taken: set[tuple[int, int]],
) -> list[tuple[int, list[RatingMove]]]:
    def gist(row: ReplayRow) -> tuple[object, ...]:
        return row.player, row.day, row.before, row.after

    unaltered = set(map(gist, corrected.rows if corrected else ()))
    moves, known = defaultdict(list), set(altered.earlier)
    for row in altered.rows:
        for id in step_of.get(row.section or 0, ()):
            entrant = proposed[id].entrants.get(row.player)
            if entrant and gist(row) not in unaltered:
                marks = row.player not in known, (id, row.player) in taken
                moves[id].append(RatingMove(entrant, row.before, row.after, *marks))
        known.add(row.player)
    return list(moves.items())

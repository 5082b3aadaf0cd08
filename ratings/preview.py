"""What some events would do to the ratings. The history is altered and replayed, never written."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby
from math import sqrt
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from federation.models import Player, Pool
from federation.templatetags.figures import figure
from ratings.engine import history as engine
from ratings.engine.protocol import System
from ratings.engine.replay import Rulebook, replay
from ratings.engine.systems import SYSTEMS
from ratings.inputs import make_history, players_in, proposed_section, stored_sections
from ratings.models import HistoryRow
from ratings.outputs import states_before
from tournaments.findings import Finding
from tournaments.formats.records import Entrant, Event, Section
from tournaments.models import Tournament
from tournaments.schedule import Slot, first_rated_day, next_place, rated_sections, slot_of
from tournaments.wording import event_label

ESTABLISHED_GAMES = 20
TELLING_GAMES = 5
FAR = 3.5
"""How many standard deviations from the rating make a performance worth a second look."""


class Proposal(NamedTuple):
    event: Event
    tournament: Tournament | None
    """Whose rated version and place the event takes, if it has them."""


class Move(NamedTuple):
    entrant: Entrant
    before: float
    after: float
    is_first: bool

    @property
    def change(self) -> float:
        return self.after - self.before


@dataclass
class Preview:
    sections: list[tuple[Section, list[Move]]]
    warnings: list[Finding]
    ratings: dict[str, float]
    """Every live rating that would result, by public id."""
    bystanders: int
    """How many live ratings would move of players who are not in the events."""


def preview(pool: Pool, proposals: Sequence[Proposal]) -> Preview:
    """The events must have passed their checks. Call this in a transaction or a snapshot."""
    pool.refresh_from_db()
    pks = defaultdict(count(-1, -1).__next__, Player.objects.values_list("public_id", "pk"))
    proposed = list(_proposed(pool, proposals, pks))
    replaced = {
        each.tournament for each in proposals if each.tournament and each.tournament.current
    }
    days = [each.slot.day for each in proposed]
    days += [first_rated_day(pool, tournament.current) for tournament in replaced]
    since = SYSTEMS[pool.system].period.start(pool.owed_since(days))

    kept = [
        pair for pair in rated_sections(pool, since) if pair[1].revision.tournament not in replaced
    ]
    slotted = [*zip((slot for slot, _row in kept), stored_sections(kept), strict=True)]
    slotted += [(each.slot, each.rated) for each in proposed]
    ordered = [section for _slot, section in sorted(slotted, key=lambda pair: pair[0])]
    history = make_history(pool, ordered, since)
    replayed = _with_rows_since(pool, since) | players_in(history)
    states = states_before(pool, replayed, since)

    rulebook = Rulebook(history)
    by_id = {each.rated.id: each for each in proposed}
    result = Preview([], [], {}, 0)
    for section_id, group in groupby(replay(history, states), lambda row: row.section):
        rows = list(group)
        if section_id and (own := by_id.get(section_id)):
            moves = [
                Move(own.entrants[row.player], row.before or 0, row.after, row.player not in states)
                for row in rows
            ]
            result.sections.append((own.section, sorted(moves, key=lambda move: -move.after)))
            result.warnings.extend(_surprises(own, rulebook.on(own.slot.day), states))
        states.update((row.player, row.state) for row in rows)

    live = dict(pool.live_ratings.values_list("player", "rating"))
    ratings = {player: rating for player, rating in live.items() if player not in replayed}
    ratings |= {player: rulebook.on(dt.date.max).rating(state) for player, state in states.items()}
    playing = {player for each in proposed for player in each.entrants}
    result.bystanders = sum(ratings.get(p) != live[p] for p in live.keys() - playing)
    result.ratings = {public_id: ratings[pk] for public_id, pk in pks.items() if pk in ratings}
    return result


class _Proposed(NamedTuple):
    event: Event
    section: Section
    slot: Slot
    rated: engine.Section
    entrants: dict[int, Entrant]
    """By the engine's number for the player, which is negative for one who is not stored yet."""


def _proposed(
    pool: Pool, proposals: Sequence[Proposal], pks: dict[str, int]
) -> Iterator[_Proposed]:
    places, ids = count(next_place(pool)), count(-1, -1)
    for event, tournament in proposals:
        place = tournament.place if tournament and tournament.place else next(places)
        for position, section in enumerate(event.sections):
            slot = slot_of(pool, event, section, place, position)
            players = {number: pks[each.id] for number, each in section.entrants.items()}
            rated = proposed_section(next(ids), slot, event.kind, section.games, players)
            entrants = {players[number]: each for number, each in section.entrants.items()}
            yield _Proposed(event, section, slot, rated, entrants)


def _with_rows_since(pool: Pool, since: dt.date) -> set[int]:
    rows = HistoryRow.objects.filter(pool=pool, day__gte=since)
    return set(rows.values_list("player", flat=True))


def _surprises(own: _Proposed, system: System[Any], states: dict[int, Any]) -> Iterator[Finding]:
    """A performance far from the rating often means that the games are a namesake's."""
    surprises = defaultdict(list)
    for game in own.rated.games:
        seated = [states[player] for player in game.players if player in states]
        if len(seated) == len(game.players) and min(s.games for s in seated) >= ESTABLISHED_GAMES:
            for player, surprise in zip(game.players, system.surprises(seated, game), strict=True):
                surprises[player].append(surprise)
    for player, each in surprises.items():
        if len(each) >= TELLING_GAMES and abs(sum(each)) > FAR * sqrt(len(each)):
            entrant = own.entrants[player]
            if sum(each) > 0:
                text = _("%(name)s did far better than a rating of %(rating)s suggests.")
            else:
                text = _("%(name)s did far worse than a rating of %(rating)s suggests.")
            values = {"name": entrant.name, "rating": figure(system.rating(states[player]), 0)}
            text = f"{text % values} {_('Is it the right player?')}"
            yield Finding(text, event_label(own.event), f"performance:{entrant.id}")

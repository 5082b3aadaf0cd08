"""The starting ratings in some events: which count, which are struck, and why the rest are idle."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from ratings.engine.history import RatedSection
from ratings.engine.replay import Rulebook
from ratings.models import traits_of
from ratings.runs.load import make_history
from ratings.runs.store import rows_before
from tournaments.formats.records import Entrant, Event, SectionRecord, StartingRating
from tournaments.imports.striking import strike_key
from tournaments.models import Entry, Section
from tournaments.schedule import slot_of


class Verdict(StrEnum):
    COUNTS = "counts"
    STRUCK = "struck"
    RATED = "rated"
    TOO_LOW = "too-low"
    NO_GAME = "no-game"


class GivenStart(NamedTuple):
    event: Event
    section: SectionRecord
    entrant: Entrant
    start: StartingRating
    verdict: Verdict

    @property
    def key(self) -> str:
        """What strikes it in an upload."""
        return strike_key(self.entrant.name, self.start)

    @property
    def named(self) -> str:
        """What strikes it once it is stored."""
        return f"{self.entrant.id}:{self.start.rating.normalize():f}"


@dataclass
class GivenStarts:
    """A log of games has a starting rating with every game, so a repeated one is kept once."""

    counting: list[GivenStart] = field(default_factory=list)
    struck: dict[object, GivenStart] = field(default_factory=dict)
    idle: dict[object, GivenStart] = field(default_factory=dict)
    idle_count: int = 0

    def __bool__(self) -> bool:
        return bool(self.counting or self.struck or self.idle)

    @property
    def listed(self) -> list[GivenStart]:
        return [*self.counting, *self.struck.values()]

    def add_section(
        self,
        event: Event,
        section: SectionRecord,
        rated: RatedSection,
        numbers: dict[str, int],
        taken: set[tuple[int, int]],
        floor: int | None,
    ) -> None:
        """`numbers` has the engine's for each public id, and `taken` is as a replay gave it."""
        taking_part, settled = set(rated.players()), set()
        for _number, entrant in sorted(section.entrants.items()):
            if not entrant.start:
                continue
            player = numbers[entrant.id]
            if player not in taking_part:
                verdict = Verdict.NO_GAME
            elif entrant.start.rating < (floor or 1):
                verdict = Verdict.TOO_LOW
            elif (rated.id, player) in taken and player not in settled:
                verdict = Verdict.COUNTS
                settled.add(player)  # A merge can give a player two entries.
            else:
                verdict = Verdict.RATED
            self._add(event, section, entrant, entrant.start, verdict)

    def add_struck(self, events: Iterable[Event]) -> None:
        for event in events:
            for section in event.sections:
                for each in section.entrants.values():
                    if each.struck:
                        self._add(event, section, each, each.struck, Verdict.STRUCK)

    def _add(
        self,
        event: Event,
        section: SectionRecord,
        entrant: Entrant,
        start: StartingRating,
        verdict: Verdict,
    ) -> None:
        if verdict is Verdict.COUNTS:
            self.counting.append(GivenStart(event, section, entrant, start, verdict))
            return
        self.idle_count += verdict is not Verdict.STRUCK
        kept = self.struck if verdict is Verdict.STRUCK else self.idle
        if (alike := (entrant.id, start.rating)) not in kept:
            kept[alike] = GivenStart(event, section, entrant, start, verdict)


def verdicts_so_far(section: Section, entries: Sequence[Entry]) -> dict[int, Verdict]:
    """By entry, what the stored ratings already tell of a starting rating in a draft's section."""
    pool = section.revision.tournament.pool
    day = slot_of(pool, section.revision, section).day
    earlier = rows_before(pool, [each.player_id for each in entries], day)
    floor = Rulebook(make_history(pool, [])).on(traits_of(pool).period.start(day)).floor
    verdicts = {}
    for entry in entries:
        if entry.struck_rating:
            verdicts[entry.pk] = Verdict.STRUCK
        elif entry.player_id in earlier and earlier[entry.player_id].after is not None:
            verdicts[entry.pk] = Verdict.RATED
        elif entry.start_rating and entry.start_rating < (floor or 1):
            verdicts[entry.pk] = Verdict.TOO_LOW
    return verdicts

"""The starting ratings in some events: which count, which are struck, and why the rest are idle."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from federation.models import Pool
from ratings.engine.history import RatedSection
from ratings.engine.replay import Rulebook
from ratings.models import traits_of
from ratings.runs.load import make_history
from ratings.runs.store import rows_before
from tournaments.formats.records import Entrant, Event, SectionRecord, StartingRating, rating_text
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
        return f"{self.entrant.id}:{rating_text(self.start.rating)}"


@dataclass
class GivenStarts:
    """A log of games has a starting rating with every game, so a repeated one is kept once."""

    counting: list[GivenStart] = field(default_factory=list)
    struck: dict[object, GivenStart] = field(default_factory=dict)
    _idle: dict[object, GivenStart] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.counting or self.struck or self._idle)

    @property
    def listed(self) -> list[GivenStart]:
        return [*self.counting, *self.struck.values()]

    @property
    def idle(self) -> list[GivenStart]:
        """Without the repeats of one that counts, which are struck with it."""
        counting = {(each.entrant.id, each.start.rating) for each in self.counting}
        return [each for alike, each in self._idle.items() if alike not in counting]

    def add_section(
        self,
        event: Event,
        section: SectionRecord,
        rated: RatedSection,
        numbers: dict[str, int],
        taken: set[tuple[int, int]],
        least: int,
    ) -> None:
        """`numbers` has the engine's for each public id, and `taken` is as a replay gave it."""
        taking_part, settled = set(rated.players()), set()
        for _number, entrant in sorted(section.entrants.items()):
            if not entrant.start:
                continue
            player = numbers[entrant.id]
            if player not in taking_part:
                verdict = Verdict.NO_GAME
            elif entrant.start.rating < least:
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
        kept = self.struck if verdict is Verdict.STRUCK else self._idle
        if (alike := (entrant.id, start.rating)) not in kept:
            kept[alike] = GivenStart(event, section, entrant, start, verdict)


def least_start(pool: Pool, rulebook: Rulebook, day: dt.date) -> int:
    """A starting rating under this is none, in a section that is rated on that day."""
    return rulebook.on(traits_of(pool).period.start(day)).floor or 1


def verdicts_so_far(section: Section, entries: Sequence[Entry]) -> dict[int, Verdict]:
    """By entry, what the stored ratings already tell of a starting rating in a draft's section."""
    pool = section.revision.tournament.pool
    day = slot_of(pool, section.revision, section).day
    # A correction to a later day comes after the ratings that its own rated version gave.
    rated = section.revision.tournament.current
    own = rated.sections.filter(position=section.position) if rated else ()
    until = min([day, *(slot_of(pool, each.revision, each).day for each in own)])
    earlier = rows_before(pool, [each.player_id for each in entries], until)
    least = least_start(pool, Rulebook(make_history(pool, [])), day)
    verdicts = {}
    for entry in entries:
        if entry.struck_rating:
            verdicts[entry.pk] = Verdict.STRUCK
        elif entry.player_id in earlier and earlier[entry.player_id].after is not None:
            verdicts[entry.pk] = Verdict.RATED
        elif entry.start_rating and entry.start_rating < least:
            verdicts[entry.pk] = Verdict.TOO_LOW
    return verdicts

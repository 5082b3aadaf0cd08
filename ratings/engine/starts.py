"""Starting ratings: when each is on offer, and the state that it gives a player who has none."""

import datetime as dt
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple

from ratings.engine.history import SetRating
from ratings.engine.protocol import Step, System

_DAY = dt.timedelta(days=1)


class Offer(NamedTuple):
    """A starting rating, at the moment when its section is rated."""

    day: dt.date
    given: SetRating
    """Dated the eve of the section, so that it is in force on the first day."""
    has_played: bool
    """Whether the player was in an earlier section of the same month."""
    section: int

    def taken(self, system: System[Any], state: Any, *, is_rated: bool) -> Any | None:
        """The state that it gives, or None if it is idle. `is_rated` is of before the step."""
        if is_rated or (self.has_played and system.rating(state) is not None):
            return None
        if self.given.rating < (system.floor or 1):
            return None
        rating = self.given.rating.quantize(Decimal(1).scaleb(-system.decimals), ROUND_HALF_UP)
        return system.assign(
            state, SetRating(self.given.player, self.given.day, rating, self.given.games)
        )


def offers(step: Step) -> Iterator[Offer]:
    """The starting ratings of those who take part in a step, in the order of its sections."""
    seen: set[int] = set()
    for section in step.sections:
        taking_part = set(section.players())
        for player, rating, games in section.starts:
            if player in taking_part:
                given = SetRating(player, section.first_day - _DAY, rating, games)
                yield Offer(section.day, given, player in seen, section.id)
        seen |= taking_part

"""Results and entrants that look out of place, which often means that they are a namesake's."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import cached_property
from math import exp, log, sqrt
from statistics import fmean
from typing import Any

from django.db.models import Count
from django.utils.translation import gettext as _

from federation.models import Player
from federation.names.folding import name_key
from federation.templatetags.figures import figure
from ratings.engine.history import RatedSection
from ratings.engine.protocol import System
from tournaments.checks.findings import Finding
from tournaments.formats.records import Entrant

FAR = 3.5
"""A result is worth a second look when it is as rare as one this many standard deviations out."""
SETTLED_GAMES = 20
NOVICE_DOUBT, NEWCOMER_DOUBT = 1.2, 2.4
"""How far off their ratings may be, in log-odds: about 200 and 400 Elo points."""
LEAST_CHANCE = 0.01
"""Anyone can lose one game."""
FAR_FROM_THE_FIELD = 400


_Side = tuple[float, float, float]
"""Of one player in one game: the points that were due, those that they got, and the doubt."""


class Surprises:
    """Finds them in one section after another."""

    def __init__(self, started: Container[tuple[int, int]]) -> None:
        """`started` has the section and the player of each starting rating that counts."""
        self._started = started

    def of(
        self,
        section: RatedSection,
        entrants: Mapping[int, Entrant],
        place: str,
        system: System[Any],
        states: Mapping[int, Any],
    ) -> Iterator[Finding]:
        """The warnings for a section, from the states before it."""
        playing = {player for game in section.games for player in game.players}
        ratings = {player: system.rating(states[player]) for player in playing}

        def warning(text: str, player: int, code: str) -> Finding:
            values = {"name": entrants[player].name, "rating": figure(ratings[player], 0)}
            if (section.id, player) in self._started:
                text = f"{text % values} {_('Is the starting rating right?')}"
            else:
                text = f"{text % values} {_('Is it the right player?')}"
            return Finding(text, place, f"{code}:{entrants[player].id}")

        for player, sides in _sides(section, system, states).items():
            surprise = _surprise(sides) * 0.5 / system.traits.forecast_error
            if surprise > FAR:
                text = _("%(name)s did far better than a rating of %(rating)s suggests.")
                yield warning(text, player, "performance")
            elif surprise < -FAR:
                text = _("%(name)s did far worse than a rating of %(rating)s suggests.")
                yield warning(text, player, "performance")
        for player in _outliers(ratings):
            if name_key(entrants[player].name) in self._shared_names:
                text = _(
                    "%(name)s, rated %(rating)s, is far from all the others and has a namesake."
                )
                yield warning(text, player, "outlier")

    @cached_property
    def _shared_names(self) -> set[str]:
        names = Player.objects.current().filter(erased=False).order_by().values("key")
        return set(names.alias(count=Count("pk")).filter(count__gt=1).values_list("key", flat=True))


def _sides(
    section: RatedSection, system: System[Any], states: Mapping[int, Any]
) -> dict[int, list[_Side]]:
    """Each player's games, with what was foretold of them."""
    newcomer = system.newcomer()
    sides = defaultdict(list)
    for game in section.games:
        players, seated, doubt = game.players, [], 0.0
        for player in players:
            seated.append(state := states[player])
            if state.games < SETTLED_GAMES:
                doubt += NEWCOMER_DOUBT if state == newcomer else NOVICE_DOUBT
        for seat, (due, got) in enumerate(system.forecast(seated, game)):
            sides[players[seat]].append((due, got, doubt))
    return sides


def _surprise(sides: list[_Side]) -> float:
    """How improbable a result is, as the standard deviations of an equally rare one.

    It is negative for a poor result. This is the root of the binomial deviance, in which a lost
    game weighs the more the surer it was. Unsure ratings get the benefit of the doubt.
    """
    chances, points, _doubts = zip(*sides, strict=True)
    got = fmean(points)
    sign = 1 if got > fmean(chances) else -1
    due = fmean([_shifted(chance, sign * doubt) for chance, _got, doubt in sides])
    if sign * (got - due) <= 0:
        return 0
    divergence = sum(a * log(a / b) for a, b in ((got, due), (1 - got, 1 - due)) if a > 0)
    return sign * sqrt(max(0, 2 * len(sides) * divergence))


def _shifted(chance: float, log_odds: float) -> float:
    if log_odds:
        chance = min(max(chance, 0.001), 0.999)  # A table of expectancies ends at 0 and 1.
        chance = 1 / (1 + (1 / chance - 1) * exp(-log_odds))
    if chance < LEAST_CHANCE:
        return LEAST_CHANCE
    return chance if chance < 1 - LEAST_CHANCE else 1 - LEAST_CHANCE


def _outliers(ratings: Mapping[int, float | None]) -> Iterator[int]:
    """The lowest and the highest rated player, each if nobody else is near them."""
    rated = sorted((rating, player) for player, rating in ratings.items() if rating is not None)
    if len(rated) > 1:
        for (rating, player), (nearest, _other) in (rated[:2], rated[:-3:-1]):
            if abs(rating - nearest) >= FAR_FROM_THE_FIELD:
                yield player

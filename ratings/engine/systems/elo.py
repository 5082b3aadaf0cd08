"""Elo with any K, by a table or the logistic curve. Its defaults are battle-chess.ru's rules.

A state has the rating itself, so that rules with and without decimals can follow each other: a
whole number, or the float nearest to its hundredths. All arithmetic is on those hundredths.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from math import inf
from typing import Any, ClassVar

from ratings.engine.arithmetic import divide, figure
from ratings.engine.history import RatedGame, RatedSection, SetRating
from ratings.engine.protocol import BadSettings, Preset, Setting, Step, Traits, setting
from ratings.engine.systems.counted import START, CountedState, CountedSystem, forecast_of
from ratings.engine.systems.elo_curves import (
    CURVES,
    FURTHEST,
    WIN,
    Changes,
    rounded_change,
    whole_changes,
)
from ratings.engine.systems.elo_working import Line, Opponent, Working
from tournaments.formats.problems import gettext_noop as _

NOVICE_GAMES = 20

PRESETS = (
    Preset(
        "table",
        _("Table Elo, as on battle-chess.ru"),
        _(
            "K is 25 for novices, then 15, and 10 from 2400. Tournaments are rated against the "
            "mean of their players, which suits round robins but can cost a Swiss winner rating."
        ),
        {},
    ),
    Preset(
        "club",
        _("Plain Elo for a club"),
        _("K is 32 for everyone, and every game is rated in turn by the usual formula."),
        {
            "k": 32,
            "novice_games": 0,
            "master_rating": None,
            "curve": "logistic",
            "tournaments": "games",
        },
    ),
    Preset(
        "swiss",
        _("Swiss tournaments against real opponents"),
        _(
            "As table Elo, but each game counts against that opponent's rating from before the "
            "tournament."
        ),
        {"tournaments": "opponents"},
    ),
)

Lookup = tuple[Changes, Changes, Changes, int, float]
"""The usual, the novice's and the master's changes, then `novice_games` and `master_rating`."""

_new = tuple.__new__  # Half the cost of `CountedState(…)`.


def _hundredths(number: float) -> int:
    return round(number * 100)


def _state(hundredths: int, games: int) -> CountedState:
    return _new(CountedState, (hundredths / 100 if hundredths % 100 else hundredths // 100, games))


def _k_setting(label: str, help: str = "") -> Setting:
    return Setting(label, help, least=0.01, most=1000, places=2, folded=True)


def _rating_setting(label: str, help: str) -> Setting:
    return Setting(label, help, least=1, most=10_000, optional=True, folded=True)


@dataclass(frozen=True)
class Elo(CountedSystem):
    start: int = setting(1550, START)
    k: float = setting(
        15, _k_setting(_("Usual K"), _("For players who are neither novices nor masters."))
    )
    novice_k: float = setting(25, _k_setting(_("Novice's K")))
    novice_games: int = setting(
        NOVICE_GAMES,
        Setting(
            _("Games as a novice"),
            _("With 0, nobody is a novice."),
            least=0,
            most=1000,
            folded=True,
        ),
    )
    master_k: float = setting(10, _k_setting(_("Master's K")))
    master_rating: int | None = setting(
        2400,
        _rating_setting(
            _("Master from the rating"), _("Even for a novice. If empty, nobody is a master.")
        ),
    )
    curve: str = setting(
        "table",
        Setting(
            _("Expected points"),
            choices={"table": _("From the table"), "logistic": _("By the logistic formula")},
            folded=True,
        ),
    )
    decimals: int = setting(
        0,
        Setting(
            _("Round changes to"),
            choices={0: _("Whole numbers"), 1: _("One decimal"), 2: _("Two decimals")},
            folded=True,
        ),
    )
    floor: int | None = setting(
        None,
        _rating_setting(
            _("Rating floor"), _("No change takes a rating below it. If empty, there is none.")
        ),
    )
    tournaments: str = setting(
        "mean",
        Setting(
            _("Rate tournaments"),
            _(
                "The mean suits round robins. In a Swiss tournament the leaders meet stronger "
                "players than the mean, so even the winner can lose rating: choose another way "
                "if you hold those."
            ),
            {
                "mean": _("Against the mean of all participants"),
                "games": _("Game by game, like matches"),
                "opponents": _("Against each opponent, all at once"),
            },
            folded=True,
        ),
    )

    traits: ClassVar[Traits] = Traits(
        _("Elo"),
        established_games=NOVICE_GAMES,
        established_setting="novice_games",
        presets=PRESETS,
    )

    def __post_init__(self) -> None:
        if self.floor is not None and self.start < self.floor:
            raise BadSettings(_("The start rating cannot be under the floor."))

    def assign(self, state: CountedState, given: SetRating) -> CountedState:
        numerator, denominator = given.rating.as_integer_ratio()
        games = state.games if given.games is None else given.games
        return _state(divide(100 * numerator, denominator), games)

    def in_turn(self, section: RatedSection) -> bool:
        return section.is_match or self.tournaments == "games"

    def forecast(
        self, states: Sequence[CountedState], game: RatedGame
    ) -> Sequence[tuple[float, float]]:
        lead = _hundredths(states[0].rating) - _hundredths(states[1].rating)
        return forecast_of(CURVES[self.curve](lead) / WIN, game)

    def rate(
        self, states: Mapping[int, CountedState], step: Step, working: dict[int, Any] | None = None
    ) -> dict[int, CountedState]:
        [section] = step.sections
        in_turn = section.is_match or self.tournaments == "games"  # `in_turn`, without a call.
        if working is not None:
            method = "games" if in_turn else self.tournaments
            working.update({player: Working(self, method, len(states), []) for player in states})
        if not in_turn:
            return self._at_once(states, step, working)
        lookup = None if working else self._lookup
        after = lookup and _looked_up(lookup, states, section.games)
        return after or self._game_by_game(states, section.games, working)

    def _game_by_game(
        self,
        states: Mapping[int, CountedState],
        games: Sequence[RatedGame],
        working: dict[int, Working] | None,
    ) -> dict[int, CountedState]:
        now, curve = dict(states), CURVES[self.curve]
        for (one, other), (won, lost), _scores, _abandoned in games:
            a, b = _hundredths(now[one].rating), _hundredths(now[other].rating)
            expected = curve(a - b)
            now[one] = self._after(one, now[one], [(other, won, b, 1, expected)], working)
            now[other] = self._after(
                other, now[other], [(one, lost, a, 1, WIN - expected)], working
            )
        return now

    def _at_once(
        self, states: Mapping[int, CountedState], step: Step, working: dict[int, Working] | None
    ) -> dict[int, CountedState]:
        ratings = {player: _hundredths(state.rating) for player, state in states.items()}
        curve, total, count = CURVES[self.curve], sum(ratings.values()), len(ratings)
        after = {}
        for player, meetings in step.meetings().items():
            own = ratings[player]
            if self.tournaments == "mean":
                expected = curve(own * count - total, count)
                met = [(other, won, total, count, expected) for _section, other, won in meetings]
            else:
                met = [
                    (other, won, ratings[other], 1, curve(own - ratings[other]))
                    for _section, other, won in meetings
                ]
            after[player] = self._after(player, states[player], met, working)
        return after

    def _after(
        self,
        player: int,
        state: CountedState,
        met: list[tuple[int, int, int, int, int]],
        working: dict[int, Working] | None,
    ) -> CountedState:
        """The state after one change, for games that each have the values of an `Opponent`."""
        twelfths = expected = 0
        for game in met:
            twelfths += game[1]
            expected += game[4]
        rating, k = _hundredths(state.rating), _hundredths(self._k(*state))
        change = rounded = rounded_change(k, twelfths, expected, self.decimals)
        if self.floor is not None:  # It stops a loss, and lifts nobody who is already under it.
            change = max(rounded, min(0, 100 * self.floor - rating))
        if working:
            opponents = [Opponent(*game) for game in met]
            line = Line(
                rating=figure(rating, 100),
                earlier_games=state.games,
                k=figure(k, 100),
                opponents=opponents,
                differences=[self._difference(rating, each) for each in opponents],
                rounded=figure(rounded, 100),
                change=figure(change, 100),
            )
            working[player].lines.append(line)
        return _state(rating + change, state.games + len(met))

    def _difference(self, rating: int, opponent: Opponent) -> Decimal:
        lead = rating * opponent.divisor - opponent.total, 100 * opponent.divisor
        return Decimal(divide(*lead)) if self.curve == "table" else figure(*lead)

    def _k(self, rating: float, games: int) -> float:
        if self.master_rating is not None and rating >= self.master_rating:
            return self.master_k
        return self.novice_k if games < self.novice_games else self.k

    @cached_property
    def _lookup(self) -> Lookup | None:
        """The changes of single games, if under these rules there are few enough to look up."""
        if self.curve != "table" or self.decimals or self.floor is not None:
            return None
        usual, novice, master = (
            whole_changes(_hundredths(k)) for k in (self.k, self.novice_k, self.master_k)
        )
        return usual, novice, master, self.novice_games, self.master_rating or inf


def _looked_up(
    lookup: Lookup, states: Mapping[int, CountedState], games: Sequence[RatedGame]
) -> dict[int, CountedState] | None:
    """What `Elo._game_by_game` gives, or None where ratings have decimals.

    This is the innermost loop of a replay, so it calls nothing.
    """
    usual, novice, master, novice_games, master_rating = lookup
    now: dict[int, Any] = {**states}
    for (one, other), (won, lost), _scores, _abandoned in games:
        a, m = now[one]
        b, n = now[other]
        lead = a - b
        if type(lead) is not int:
            return None
        if lead > FURTHEST or -lead > FURTHEST:
            lead = FURTHEST if lead > 0 else -FURTHEST
        changes = master if a >= master_rating else novice if m < novice_games else usual
        now[one] = a + changes[won][lead], m + 1
        changes = master if b >= master_rating else novice if n < novice_games else usual
        now[other] = b + changes[lost][-lead], n + 1
    for player, state in now.items():
        now[player] = _new(CountedState, state)
    return now

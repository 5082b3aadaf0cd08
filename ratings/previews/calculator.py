"""What imagined games would do to some players if they were played today."""

import datetime as dt
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple

from django.db.models import Q

from federation.models import Federation, Player, Pool
from ratings.engine import history as engine
from ratings.engine.history import RatedGame, RatedSection
from ratings.engine.listing import Shift
from ratings.engine.protocol import Period
from ratings.engine.replay import ReplayRow, explain, replay
from ratings.models import established_games, pool_decimals, traits_of
from ratings.previews.entered import entered_sections
from ratings.runs.load import make_history, players_in, stored_sections
from ratings.runs.store import latest_rows, rows_before
from tournaments.formats.records import Result, share_point
from tournaments.models import Section

EXAMPLE_SCORES = {Result.WIN: (400, 300), Result.DRAW: (350, 350), Result.LOSS: (300, 400)}
_DAY = dt.timedelta(days=1)


class TypedRating(NamedTuple):
    """Someone who is only a rating."""

    rating: Decimal
    games: int | None = None
    """By default enough to be established."""
    deviation: float | None = None


class ImaginedGame(NamedTuple):
    opponent: Player | TypedRating
    result: Result | None
    scores: tuple[int, ...] = ()


class Reckoning(NamedTuple):
    """What the imagined games would do to one player."""

    shift: Shift
    """From the live rating to the one after the imagined games."""
    row: ReplayRow
    working: Any
    """These two are of the whole step, which has a month's earlier games too."""
    as_adult: bool
    """Whether the pool would ask for an age that is not public, so that an adult's is assumed."""


@dataclass(frozen=True)
class Calculation:
    day: dt.date
    own: Reckoning
    opponents: dict[int, Reckoning]
    """By the engine's number for the player, which is negative for a typed rating."""
    sections: dict[int, Section]
    """The stored ones that are rated in the same step."""


def what_if(
    pool: Pool,
    own: Player | TypedRating,
    games: Sequence[ImaginedGame],
    *,
    is_match: bool,
    junior: bool = False,
) -> Calculation:
    """Rate imagined games as the pool would rate them today. It never reads a birth year."""
    people: dict[int, Player | TypedRating] = {}
    own_number = _number(own, people, is_match)
    played = []
    for opponent, result, scores in games:
        number = _number(opponent, people, is_match)
        played.append(RatedGame((own_number, number), share_point(scores, result), scores))

    named = [number for number in people if number > 0]
    day, traits = _first_open_day(pool, named), traits_of(pool)
    sections, so_far, earlier = _step_so_far(pool, named, day)
    live = earlier | _last_rows(so_far, earlier)
    so_far, juniors = _with_public_juniors(so_far, earlier, named)
    if junior:
        juniors.add(own_number)

    # A month needs them in force on its first day. A day's are set on it, so that none has aged.
    typed, since = [], day if traits.period is Period.SECTION else day.replace(day=1) - _DAY
    established, grain = established_games(pool), Decimal(10) ** -pool_decimals(pool, most=4)
    for number, each in people.items():
        if isinstance(each, TypedRating):
            count = established if each.games is None else each.games
            rating = each.rating.quantize(grain, ROUND_HALF_UP)
            typed.append(engine.SetRating(number, since, rating, count, each.deviation))
    earlier |= _last_rows(replace(so_far, sections=[], set_ratings=typed), {})
    imagined = RatedSection(0, day, day, day, played, is_match, frozenset(juniors))
    history = replace(so_far, sections=[*so_far.sections, imagined])
    explained = explain(history, earlier)
    reckonings = {}
    for number in people:
        row, working = explained[number]
        shift = Shift(number, live[number].after if number in live else row.before, row.after)
        as_adult = traits.uses_age and number in named and number not in juniors
        reckonings[number] = Reckoning(shift, row, working, as_adult)
    return Calculation(day, reckonings.pop(own_number), reckonings, sections)


def one_game(pool: Pool, opponent: Player | TypedRating, result: Result) -> ImaginedGame:
    return ImaginedGame(opponent, result, EXAMPLE_SCORES[result] if pool.needs_scores else ())


def _number(
    person: Player | TypedRating, people: dict[int, Player | TypedRating], is_match: bool
) -> int:
    """Add someone to `people`. Equal typed ratings are different opponents, but for in a match."""
    if isinstance(person, Player):
        number = person.pk
    else:
        equal = [n for n, each in list(people.items())[1:] if each == person]
        number = equal[0] if equal and is_match else -len(people) - 1
    people[number] = person
    return number


def _first_open_day(pool: Pool, players: Collection[int]) -> dt.date:
    """Today, or tomorrow if a rating that is set for today would replace what the games give."""
    today = Federation.today()
    is_set = pool.set_ratings.filter(player__in=players, day=today).exists()
    return today + _DAY if is_set else today


def _step_so_far(
    pool: Pool, players: Collection[int], day: dt.date
) -> tuple[dict[int, Section], engine.History, dict[int, ReplayRow]]:
    """What these players have in the step that a day's games join, and the rows from before it.

    The sections come both as they are stored and as a history.
    """
    period = traits_of(pool).period
    if period is Period.SECTION:
        return {}, make_history(pool, []), latest_rows(pool, players, Q())
    start = period.start(day)
    slotted = entered_sections(pool, players, start, day)
    history = make_history(pool, stored_sections(pool, slotted), start, day)
    involved = {*players, *players_in(replace(history, set_ratings=[]))}
    set_ratings = [each for each in history.set_ratings if each.player in involved]
    return (
        {section.pk: section for _slot, section in slotted},
        replace(history, set_ratings=set_ratings),
        rows_before(pool, involved, start),
    )


def _with_public_juniors(
    history: engine.History, earlier: dict[int, ReplayRow], players: Collection[int]
) -> tuple[engine.History, set[int]]:
    """The history in which these players are juniors only where their live rating shows it.

    Also returns those who are. Any other's mark would tell a reader what no page does.
    """

    def without(adults: Collection[int]) -> engine.History:
        marked = [replace(each, juniors=each.juniors - {*adults}) for each in history.sections]
        return replace(history, sections=marked)

    real, as_adults = _last_rows(history, earlier), _last_rows(without(players), earlier)
    juniors = {player for player in players if real.get(player) != as_adults.get(player)}
    return without({*players} - juniors), juniors


def _last_rows(history: engine.History, earlier: dict[int, ReplayRow]) -> dict[int, ReplayRow]:
    return {row.player: row for row in replay(history, earlier)}

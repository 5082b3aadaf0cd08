"""From the database to the engine's `History`."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from federation.database import chunks
from federation.models import Pool
from ratings.engine import history as engine
from ratings.engine.protocol import Period
from ratings.models import SetRating, traits_of
from tournaments.formats.records import Game, Kind, Status
from tournaments.models import Entry, Section
from tournaments.schedule import Slot, rated_sections, stored_slot
from tournaments.storage import load_games


def load_history(pool: Pool, since: dt.date = dt.date.min) -> engine.History:
    return make_history(pool, stored_sections(rated_sections(pool, since)), since)


def make_history(
    pool: Pool,
    sections: Sequence[engine.Section],
    since: dt.date = dt.date.max,
    until: dt.date = dt.date.max,
) -> engine.History:
    """These sections under the pool's rules, with its set ratings between two days."""
    set_ratings = SetRating.objects.counting().filter(pool=pool, day__range=(since, until))
    return engine.History(
        pool.system,
        [engine.Rules(rules.since, rules.settings) for rules in pool.rules.all()],
        [
            engine.SetRating(*values)
            for values in set_ratings.values_list("player", "day", "rating", "games")
        ],
        sections,
    )


def stored_sections(slotted: Sequence[tuple[Slot, Section]]) -> list[engine.Section]:
    games: dict[int, list[engine.Game]] = {section.pk: [] for _slot, section in slotted}
    juniors = defaultdict(list)
    for ids in chunks(games):
        entries = Entry.objects.filter(section__in=ids).order_by()
        for section_id, player in entries.filter(junior=True).values_list("section", "player"):
            juniors[section_id].append(player)
        for section_id, game in load_games(ids, dict(entries.values_list("pk", "player"))):
            if game.status is Status.PLAYED:
                games[section_id].append(_game(game.seats, game))
    return [
        _section(each.pk, slot, each.revision.kind, games[each.pk], juniors[each.pk])
        for slot, each in slotted
    ]


def proposed_section(
    id: int,
    slot: Slot,
    kind: Kind,
    games: Iterable[Game],
    players: Mapping[int, int],
    juniors: Iterable[int],
) -> engine.Section:
    """A section that does not count yet. `players` has the player for each start number."""
    played = [
        _game(tuple([players[seat] for seat in game.seats]), game)
        for game in games
        if game.status is Status.PLAYED
    ]
    return _section(id, slot, kind, played, juniors)


def step_of(pool: Pool, section: Section) -> list[tuple[Slot, Section]]:
    """The sections that are rated in one step with this one, itself included."""
    slot, period = stored_slot(pool, section), traits_of(pool).period
    if period is Period.SECTION:
        return [(slot, section)]
    return rated_sections(pool, period.start(slot.day), period.end(slot.day))


def players_in(history: engine.History) -> set[int]:
    playing = {p for section in history.sections for game in section.games for p in game.players}
    return playing | {each.player for each in history.set_ratings}


def _game(players: tuple[int, ...], game: Game) -> engine.Game:
    return engine.Game(players, game.points, game.scores, game.abandoned)


def _section(
    id: int, slot: Slot, kind: str, games: list[engine.Game], juniors: Iterable[int]
) -> engine.Section:
    days = slot.day, slot.first_day, slot.last_day
    return engine.Section(id, *days, games, kind == Kind.MATCH, frozenset(juniors))

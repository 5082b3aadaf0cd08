"""From the database to the engine's `History`."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence

from federation.database import chunks
from federation.models import Pool
from ratings.engine import history as engine
from tournaments.formats.records import Game, Kind, Status
from tournaments.models import Entry, Section
from tournaments.schedule import Slot
from tournaments.storage import load_games


def make_history(
    pool: Pool, sections: Sequence[engine.Section], since: dt.date = dt.date.max
) -> engine.History:
    """These sections under the pool's rules, with its set ratings from `since` on."""
    set_ratings = pool.set_ratings.filter(day__gte=since)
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
    for ids in chunks(games):
        players = dict(Entry.objects.filter(section__in=ids).order_by().values_list("pk", "player"))
        for section_id, game in load_games(ids, players):
            if game.status is Status.PLAYED:
                games[section_id].append(_game(game.seats, game))
    return [_section(each.pk, slot, each.revision.kind, games[each.pk]) for slot, each in slotted]


def proposed_section(
    id: int, slot: Slot, kind: Kind, games: Iterable[Game], players: Mapping[int, int]
) -> engine.Section:
    """A section that does not count yet. `players` has the player for each start number."""
    played = [
        _game(tuple([players[seat] for seat in game.seats]), game)
        for game in games
        if game.status is Status.PLAYED
    ]
    return _section(id, slot, kind, played)


def players_in(history: engine.History) -> set[int]:
    playing = {p for section in history.sections for game in section.games for p in game.players}
    return playing | {each.player for each in history.set_ratings}


def _game(players: tuple[int, ...], game: Game) -> engine.Game:
    return engine.Game(players, game.points, game.scores, game.abandoned)


def _section(id: int, slot: Slot, kind: str, games: list[engine.Game]) -> engine.Section:
    return engine.Section(id, slot.day, slot.first_day, slot.last_day, games, kind == Kind.MATCH)

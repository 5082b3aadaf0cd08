"""What shows that two records are two people: they met, or played at the same time."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import combinations, groupby
from operator import itemgetter
from typing import Any, NamedTuple

from federation.database import chunks
from federation.models import Player
from tournaments.approval.rated_entries import IS_STANDING
from tournaments.formats.records import Status
from tournaments.models import Entry, Game
from tournaments.storage import SEATED_PLAYERS

Pair = frozenset[int]


class Clash(NamedTuple):
    """Where two players met, or sat at two tables in one round."""

    section: int
    round: str
    met: bool


def clashes(pairs: Collection[Pair]) -> dict[Pair, Clash]:
    """For each of these pairs who met or played at the same time, where that was.

    Byes show nothing: a file can give them to either half of a player whom a typo has split.
    """
    found: dict[Pair, Clash] = {}
    shared = _shared_sections(pairs)
    for section, tables in groupby(_tables_in(sorted(shared)), itemgetter(0)):
        sharing = shared[section]
        players = {player for pair in sharing for player in pair}
        rounds: dict[str, set[int]] = defaultdict(set)
        for _section, round, *table in tables:
            seated = players.intersection(table)
            for pair in sharing.intersection(map(frozenset, combinations(seated, 2))):
                found[pair] = Clash(section, round, met=True)
            if round:
                rounds[round] |= seated
        for round, seated in rounds.items():
            for pair in filter(seated.issuperset, sharing):
                found.setdefault(pair, Clash(section, round, met=False))
    return found


def _tables_in(sections: list[int]) -> Iterator[tuple[Any, ...]]:
    games = Game.objects.exclude(status=Status.BYE).order_by("section_id", "position")
    for ids in chunks(sections):
        yield from games.filter(section__in=ids).values_list("section", "round", *SEATED_PLAYERS)


def _shared_sections(pairs: Collection[Pair]) -> dict[int, set[Pair]]:
    """Each section that both of a pair are in, with all such pairs."""
    entries = Entry.objects.filter(IS_STANDING).order_by()
    sections: dict[int, set[int]] = defaultdict(set)
    for ids in chunks({player for pair in pairs for player in pair}):
        for player, section in entries.filter(player__in=ids).values_list("player", "section"):
            sections[player].add(section)
    shared: dict[int, set[Pair]] = defaultdict(set)
    for pair in pairs:
        one, other = pair
        for section in sections[one] & sections[other]:
            shared[section].add(pair)
    return shared


def clash_of(one: Player, other: Player) -> Clash | None:
    pair = frozenset([one.pk, other.pk])
    return clashes([pair]).get(pair)

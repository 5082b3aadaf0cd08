"""Who the names on an entry list are."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from federation.database import chunks
from federation.models import Alias, Player, Pool
from federation.names.folding import fold, name_key, username_key
from federation.names.resemblance import NameIndex
from federation.names.spelling import respelled, spelled
from federation.players.register import Register
from tournaments.imports.people import MOST_CANDIDATES
from tournaments.models import EntryListName


class Entered(NamedTuple):
    """A name on an entry list, with who that is today."""

    row: EntryListName
    record: Player | None
    """It may have been merged into another since."""
    candidates: Sequence[Player] = ()
    """Who a doubtful name may be."""

    @property
    def player(self) -> Player | None:
        return self.record.survivor if self.record else None

    @property
    def name(self) -> str:
        return self.player.name if self.player else self.row.name

    @property
    def is_newcomer(self) -> bool:
        return not self.record and not self.candidates


def written_key(name: str, pool: Pool) -> str:
    """What stays of a name in another program, which may turn it or drop its comma."""
    if pool.has_usernames:
        return username_key(name)
    return " ".join(sorted(fold(name).split())) or name


def who_is_entered(pool: Pool, rows: Iterable[EntryListName]) -> list[Entered]:
    """A name is a player's if the two fit only each other. Any other likeness is a doubt."""
    rows = list(rows)
    names = {row.name for row in rows if not row.player_id}
    register = Register(names, usernames=pool.has_usernames)
    others = _survivors({pk for row in rows if not row.player_id for pk in row.others})
    near = {} if pool.has_usernames else _near({n for n in names if not register.called(n)})
    called = {}
    for row in rows:
        if not row.player_id:
            called[row] = _without(register.called(row.name), row, others)
    claims = Counter(players[0] for players in called.values() if len(players) == 1)
    entered = []
    for row in rows:
        if row.player_id:
            entered.append(Entered(row, row.player))
        elif len(called[row]) == 1 and claims[called[row][0]] == 1:
            entered.append(Entered(row, called[row][0]))
        else:
            like = _without(near.get(row.name, []), row, others)
            entered.append(Entered(row, None, called[row] or like))
    return entered


def _without(players: list[Player], row: EntryListName, others: dict[int, Player]) -> list[Player]:
    """These players, but for those who are known to be other people than a row's."""
    ruled_out = {others.get(pk) for pk in row.others}
    return [each for each in players if each not in ruled_out]


def _survivors(pks: Collection[int]) -> dict[int, Player]:
    found = {}
    for some in chunks(pks):
        for each in Player.objects.filter(pk__in=some).select_related("club", "merged_into"):
            found[each.pk] = each.survivor
    return found


def _near(names: Collection[str]) -> dict[str, list[Player]]:
    """By name, those whose own resembles it in any alphabet, or has it as one of its words."""
    if not names:
        return {}
    living = Player.objects.current().filter(erased=False).order_by()
    aliases = Alias.objects.filter(tentative=False, player__erased=False).order_by()
    known = [*living.values_list("pk", "key"), *aliases.values_list("player", "key")]
    asked = dict(zip(names, _in_latin([name_key(name) for name in names]), strict=True))
    words = {word for key in asked.values() for word in key.split()}
    index, by_key, by_word = NameIndex(), defaultdict(list), defaultdict(list)
    for (pk, _key), key in zip(known, _in_latin([key for _pk, key in known]), strict=False):
        if key not in by_key:
            index.add(key)
        by_key[key].append(pk)
        for word in words.intersection(key.split()):
            by_word[word].append(pk)
    found = {}
    for name, key in asked.items():
        pks = [pk for like in [key, *index.like(key)] for pk in by_key.get(like, [])]
        found[name] = list(dict.fromkeys(pks + by_word.get(key, [])))[:MOST_CANDIDATES]
    players = _survivors({pk for pks in found.values() for pk in pks})
    return {name: list(dict.fromkeys(players[pk] for pk in pks)) for name, pks in found.items()}


def _in_latin(keys: list[str]) -> list[str]:
    return [" ".join(respelled(line).split()) for line in spelled(keys)]

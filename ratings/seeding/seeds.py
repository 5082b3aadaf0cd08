"""An entry list in the order of its ratings, cut into divisions."""

from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from string import ascii_uppercase
from typing import NamedTuple

from django.db.models import QuerySet

from federation.database import chunks
from federation.models import Membership, Player
from federation.names.folding import name_key
from federation.players.titles import titles_held
from federation.templatetags.figures import rounded
from ratings.models import ListRow, LiveRating, OfficialList, pool_decimals
from tournaments.imports.entry_names import Entered, who_is_entered
from tournaments.models import EntryList, EntryListName

MOST_DIVISIONS = len(ascii_uppercase)


@dataclass(eq=False)
class Seed:
    entered: Entered
    rows: list[EntryListName] = field(default_factory=list)
    """Several, where names have turned out to be one player's."""
    rating: Decimal | None = None
    games: int = 0
    is_live: bool = False
    """Whether the official list lacks them, so that the rating is their live one."""
    is_non_member: bool = False

    @property
    def club(self) -> str:
        player = self.entered.player
        return str(player.club or "") if player else self.entered.row.club


class Division(NamedTuple):
    name: str
    """A letter, or empty if it is the only one."""
    seeds: list[Seed]


class Seeding:
    """The highest rating comes first, then the most games, then the name. The unrated are last."""

    def __init__(self, entry_list: EntryList) -> None:
        self.entry_list, pool = entry_list, entry_list.pool
        self.decimals = pool_decimals(pool)
        self.official: OfficialList | None = None
        if entry_list.cut_off:
            self.official = pool.lists.in_force().filter(cut_off=entry_list.cut_off).first()
        rows = entry_list.names.select_related("player__club", "player__merged_into__club")
        seeds: dict[object, Seed] = {}
        for each in who_is_entered(pool, rows):
            seeds.setdefault(each.player or each.row, Seed(each)).rows.append(each.row)
        by_player = {key.pk: seed for key, seed in seeds.items() if isinstance(key, Player)}
        self.titles = titles_held(key.public_id for key in seeds if isinstance(key, Player))
        self._rate(by_player)
        self._mark_non_members(seeds.values(), by_player)
        self.seeds = sorted(seeds.values(), key=_order)

    def _rate(self, seeds: dict[int, Seed]) -> None:
        sources: list[tuple[QuerySet[LiveRating] | QuerySet[ListRow], dict[int, Seed]]]
        sources = [(self.entry_list.pool.live_ratings.all(), seeds)]
        if self.official:
            # A list keeps a record that has been merged since. The survivor's own row comes last.
            merged = self.official.rows.exclude(player__merged_into=None)
            records = {}
            for row in merged.select_related("player__merged_into").order_by("-rank"):
                if seed := seeds.get(row.player.survivor.pk):
                    records[row.player_id] = seed
            sources += [(self.official.rows.all(), records), (self.official.rows.all(), seeds)]
        for rows, by_record in sources:
            for pks in chunks(by_record):
                found = rows.filter(player__in=pks).values_list("player", "rating", "games")
                for pk, rating, games in found:
                    seed = by_record[pk]
                    seed.rating, seed.games = rounded(rating, self.decimals), games or 0
                    seed.is_live = bool(self.official) and rows.model is LiveRating

    def _mark_non_members(self, seeds: Iterable[Seed], by_player: dict[int, Seed]) -> None:
        """As the warning for results has it: not before periods are recorded, and no guest."""
        start = Membership.objects.first_recorded_day()
        if not start or self.entry_list.day < start:
            return
        periods, members = Membership.objects.on(self.entry_list.day), set[int]()
        for pks in chunks(by_player):
            members.update(periods.filter(player__in=pks).values_list("player", flat=True))
        for seed in seeds:
            if player := seed.entered.player:
                seed.is_non_member = player.pk not in members and not player.unlisted
            else:
                seed.is_non_member = seed.entered.is_newcomer

    @property
    def letters(self) -> str:
        """Of the divisions that the sizes allow."""
        return ascii_uppercase[: len(self.entry_list.sizes) + 1]

    @property
    def divisions(self) -> list[Division]:
        """Whoever is moved by hand moves nobody else."""
        parts: dict[str, list[Seed]] = {letter: [] for letter in self.letters}
        cuts = list(accumulate(self.entry_list.sizes))
        for index, seed in enumerate(self.seeds):
            moved, by_rating = seed.entered.row.division, self.letters[bisect(cuts, index)]
            parts[moved if moved in parts else by_rating].append(seed)
        filled = [Division(*each) for each in parts.items() if each[1]]
        return filled if len(filled) > 1 else [Division("", each.seeds) for each in filled]

    @property
    def doubts(self) -> list[Entered]:
        return [each.entered for each in self.seeds if each.entered.candidates]

    @cached_property
    def candidates_ratings(self) -> dict[int, float]:
        """The live ratings of those whom the doubtful names may be."""
        ratings, found = self.entry_list.pool.live_ratings, dict[int, float]()
        for pks in chunks({each.pk for doubt in self.doubts for each in doubt.candidates}):
            found.update(ratings.filter(player__in=pks).values_list("player", "rating"))
        return found


def _order(seed: Seed) -> tuple[bool, Decimal, int, str, int]:
    name, rating = name_key(seed.entered.name), seed.rating or Decimal()
    return seed.rating is None, -rating, -seed.games, name, seed.entered.row.pk

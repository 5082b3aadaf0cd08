"""A round as it was opened, as it is typed, and as it is saved by now: merging the three."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.core.signing import BadSignature, Signer

from tournaments.approval.versions import digest
from tournaments.entry.points import as_result
from tournaments.formats.records import Entrant, GameRecord, Result, SectionRecord, Status
from tournaments.wording import game_label

_SALT = "opened round"


def pack_round(opened: SectionRecord) -> str:
    """A round's games and entrants as a text, which its form carries and sends back."""
    entrants = [(number, each.name, each.id) for number, each in opened.entrants.items()]
    return Signer(salt=_SALT).sign_object([entrants, opened.games], compress=True)


def unpack_round(packed: str) -> SectionRecord:
    """The round that a form was opened with.

    One that cannot be read counts as empty, so that nothing saved is replaced unasked.
    """
    try:
        entrants, games = Signer(salt=_SALT).unsign_object(packed)
    except BadSignature:
        return SectionRecord()
    opened = SectionRecord(entrants={number: Entrant(name, id) for number, name, id in entrants})
    for name, seats, scores, result, status, abandoned, *_rest in games:
        outcome = Result(result) if result else None, Status(status)
        opened.games.append(
            GameRecord(name, tuple(seats), tuple(scores), *outcome, tuple(abandoned))
        )
    return opened


class Board(NamedTuple):
    """A game with its players, since a start number can pass to someone else."""

    game: GameRecord
    players: dict[int, Entrant]

    @classmethod
    def of(cls, game: GameRecord, entrants: dict[int, Entrant]) -> "Board":
        return cls(game, {seat: entrants[seat] for seat in game.seats})

    @property
    def as_stored(self) -> tuple[GameRecord, tuple[str, ...]]:
        """The game and its players' ids. A name can be mended meanwhile."""
        return self.game, tuple(player.id for player in self.players.values())

    @property
    def label(self) -> str:
        return game_label(SectionRecord(entrants=self.players), self.game)


def boards_of(section: SectionRecord) -> list[Board]:
    return [Board.of(game, section.entrants) for game in section.games]


@dataclass
class Changes:
    """The boards that share players, in each version of a round that they differ in."""

    opened: list[Board] = field(default_factory=list)
    mine: list[Board] = field(default_factory=list)
    theirs: list[Board] = field(default_factory=list)


class RoundMerge:
    """Takes each change from the side that made it.

    Where both sides changed a player's game, and not alike, they clash.
    """

    def __init__(
        self, opened: list[Board], mine: list[Board], theirs: list[Board], *, unrated: bool
    ) -> None:
        self.unrated = unrated
        self.opened, self.mine, self.theirs = opened, mine, theirs
        self.untouched = self._count(opened) & self._count(mine) & self._count(theirs)
        self.clashes: list[Changes] = []
        self.only_mine: list[Changes] = []
        self.only_theirs: list[Changes] = []
        for each in _by_players(*map(self._touched, (opened, mine, theirs))):
            before, typed, saved = map(self._count, (each.opened, each.mine, each.theirs))
            if typed == saved:
                continue
            if typed == before:
                self.only_theirs.append(each)
            else:
                (self.only_mine if saved == before else self.clashes).append(each)

    @property
    def is_unsaved(self) -> bool:
        return bool(self.only_mine or self.clashes)

    @property
    def stamp(self) -> str:
        """A digest of their side of the clashes, so that a decision is about what was shown."""
        shown = [list(map(self._key, each.opened + each.theirs)) for each in self.clashes]
        return digest(shown)

    def boards(self, *, keep_mine: bool) -> list[Board]:
        """The merged round. A mended game keeps its place, and new ones follow the saved."""
        if [each.as_stored for each in self.opened] == [each.as_stored for each in self.theirs]:
            return self.mine
        replacements: dict[int, deque[Board]] = {}
        waiting = []
        for each in self.only_mine + (self.clashes if keep_mine else []):
            waiting.append(deque(each.mine))
            replacements |= dict.fromkeys(map(id, each.theirs), waiting[-1])
        merged = []
        for board in self.theirs:
            if id(board) not in replacements:
                merged.append(board)
            elif replacements[id(board)]:
                merged.append(replacements[id(board)].popleft())
        left = {id(board) for boards in waiting for board in boards}
        return merged + [board for board in self.mine if id(board) in left]

    def _key(self, board: Board) -> object:
        """What two boards share if only storing has made them differ."""
        game = as_result(board.game)
        if self.unrated:
            game = game.left_unrated()
        return Board(game, board.players).as_stored

    def _count(self, boards: Iterable[Board]) -> Counter[object]:
        return Counter(map(self._key, boards))

    def _touched(self, boards: list[Board]) -> list[Board]:
        untouched, touched = self.untouched.copy(), []
        for board in boards:
            if untouched[self._key(board)]:
                untouched[self._key(board)] -= 1
            else:
                touched.append(board)
        return touched


def _by_players(opened: list[Board], mine: list[Board], theirs: list[Board]) -> list[Changes]:
    """The boards in groups, so that no start number is in two."""
    group_of = _link([board.game.seats for board in (*opened, *mine, *theirs)])
    groups: dict[int, Changes] = defaultdict(Changes)
    for board in theirs:
        groups[group_of[board.game.seats[0]]].theirs.append(board)
    for board in mine:
        groups[group_of[board.game.seats[0]]].mine.append(board)
    for board in opened:
        groups[group_of[board.game.seats[0]]].opened.append(board)
    return list(groups.values())


def _link(tables: Sequence[tuple[int, ...]]) -> dict[int, int]:
    """For each start number, one that stands for all whom a chain of these tables joins it to."""
    met: dict[int, set[int]] = defaultdict(set)
    for seats in tables:
        for seat in seats:
            met[seat].update(seats)
    group_of: dict[int, int] = {}
    for first in met:
        waiting = [first]
        while waiting:
            if (seat := waiting.pop()) not in group_of:
                group_of[seat] = first
                waiting.extend(met[seat])
    return group_of

"""Whether a single game is new, is already here, or is a version of one that is.

Its id tells. Without one, its players and its time do. Without a time, a pair can have played the
same game twice on a day, so only the sender can tell.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from federation.database import chunks
from federation.models import Player, Pool
from tournaments.checks.findings import Finding, file_place
from tournaments.formats.problems import Question
from tournaments.formats.records import POINT, GameRecord
from tournaments.imports.planned import WITHDRAWN, ImportAction, PlannedEvent
from tournaments.models import Game, Revision
from tournaments.storage import read_games

AGAIN = "again"
"""The question's key, and the command's option."""
ADD, SKIP = "add", "skip"
MOST_NAMED = 5
_AT_ONCE = 400
_COLUMNS = (
    *("sections", "pk", "tournament", "tournament__game_id", "tournament__withdrawn"),
    *("state", "date", "time"),
)


class StoredMatch(NamedTuple):
    """A version of a match without a name. The seats of its games are players' rows."""

    revision: int
    tournament: int
    game_id: str
    state: str
    date: dt.date
    time: dt.time | None
    games: list[GameRecord]
    erased: frozenset[int] = frozenset()
    """Those of its players who are erased, and whom a file's name thus no longer finds."""


@dataclass
class SingleGames:
    """Decides what becomes of some single games. Each stored one is taken for one at most."""

    pool: Pool
    replacing: bool
    again: str
    """The answer to whether games that equal stored ones are added or skipped, if it is given."""
    changed: dict[PlannedEvent, int] = field(default_factory=dict)
    """Those that are another version of a stored revision, with its id."""
    findings: list[Finding] = field(default_factory=list)
    taken: set[int] = field(default_factory=set)
    _in_doubt: list[PlannedEvent] = field(default_factory=list)
    _perhaps_changed: list[PlannedEvent] = field(default_factory=list)

    def decide(self, items: Sequence[PlannedEvent]) -> None:
        for some in chunks(self._with_ids(items)):
            called = self.pool.tournaments.called([item.event.game_id for item in some])
            self._by_id(some, _read(Revision.objects.standing().filter(tournament__in=called)))
        self.find_by_players([item for item in items if self._is_open(item)], or_changed=True)
        if self._in_doubt:
            self.findings.append(self._question())
        if any(item.action is ImportAction.SKIP for item in items):
            self.findings += map(_may_correct, self._perhaps_changed)

    def find_by_players(self, items: list[PlannedEvent], *, or_changed: bool = False) -> None:
        """Decide on games that no id has found. With `or_changed`, their results may differ."""
        unnamed = Revision.objects.standing().in_pool(self.pool).filter(name="")
        for some in _by_whole_days(items):
            self._by_players(some, _read(unnamed.filter(_near(some))), or_changed)

    def _is_open(self, item: PlannedEvent) -> bool:
        return item.action is not ImportAction.SKIP and item not in self.changed

    def _with_ids(self, items: Sequence[PlannedEvent]) -> Iterator[PlannedEvent]:
        """The first game with each id. A later one is skipped, and an error if it differs."""
        firsts: dict[str, PlannedEvent] = {}
        for item in items:
            if not item.event.game_id:
                continue
            first = firsts.setdefault(item.event.game_id, item)
            if first is item:
                yield item
                continue
            item.action = ImportAction.SKIP
            if _as_sent(first) != _as_sent(item):
                self.findings.append(id_given_twice(first, item))

    def _by_id(self, items: list[PlannedEvent], stored: list[StoredMatch]) -> None:
        versions = defaultdict(list)
        for each in stored:
            versions[each.game_id].append(each)
        for item in items:
            if own := versions.get(item.event.game_id):
                if same := [each for each in own if self._is_unchanged(item, _as_in(item, each))]:
                    self._skip(item, same[0])
                else:
                    self._change(item, own[0])

    def _by_players(
        self, items: list[PlannedEvent], stored: list[StoredMatch], or_changed: bool
    ) -> None:
        """Match in turns, the surest first, so that a doubtful game takes no sure one's."""
        meetings, with_erased = defaultdict(list), defaultdict(list)
        for each in stored:
            meetings[each.date, frozenset(each.games[0].seats)].append(each)
            if each.erased:
                with_erased[each.date].append(each)
        if not meetings:
            return
        turns = [self._take_unchanged, self._take_alike]
        for turn in [*turns, self._take_changed] if or_changed else turns:
            for item in filter(self._is_open, items):
                meeting = item.event.date, frozenset(_game(item).seats)
                self._take_first(item, meetings.get(meeting, ()), turn)
        # An erased player's name is most likely one that is new to the register.
        doubtful = [item for item in items if item.event.date in with_erased]
        doubtful.sort(key=lambda item: 0 not in _game(item).seats)
        for turn in turns:
            for item in filter(self._is_open, doubtful):
                self._take_first(item, _with_its_players(item, with_erased[item.event.date]), turn)

    def _take_first(
        self,
        item: PlannedEvent,
        stored: Iterable[StoredMatch],
        turn: Callable[[PlannedEvent, StoredMatch], bool],
    ) -> None:
        for each in stored:
            has_other_id = each.game_id and item.event.game_id
            if each.tournament not in self.taken and not has_other_id and turn(item, each):
                return

    def _take_unchanged(self, item: PlannedEvent, stored: StoredMatch) -> bool:
        is_sure = bool(stored.time or self.replacing) and self._is_unchanged(item, stored)
        if is_sure:
            self._skip(item, stored)
        return is_sure

    def _take_alike(self, item: PlannedEvent, stored: StoredMatch) -> bool:
        """Take a game with the same outcome, where no two times say if it is the same game."""
        if stored.time and item.event.time:
            return False
        if [_outcome(_game(item))] != list(map(_outcome, stored.games)):
            return False
        if self.replacing:
            self._change(item, stored)
            return True
        self._in_doubt.append(item)
        self.taken.add(stored.tournament)
        if self.again != ADD:
            self._skip(item, stored)
        return True

    def _take_changed(self, item: PlannedEvent, stored: StoredMatch) -> bool:
        if stored.time != item.event.time:
            return False
        if stored.time or self.replacing:
            self._change(item, stored)
        else:
            self._perhaps_changed.append(item)
        return True

    def _is_unchanged(self, item: PlannedEvent, stored: StoredMatch) -> bool:
        """A withdrawn game that is sent as a correction is not: it is brought back."""
        if self.replacing and stored.state == WITHDRAWN:
            return False
        sent = item.event.date, item.event.time, _essence(_game(item))
        return sent == (stored.date, stored.time, *map(_essence, stored.games))

    def _skip(self, item: PlannedEvent, stored: StoredMatch) -> None:
        item.skip(stored.tournament, stored.state)
        self.taken.add(stored.tournament)

    def _change(self, item: PlannedEvent, stored: StoredMatch) -> None:
        self.changed[item] = stored.revision
        self.taken.add(stored.tournament)

    def _question(self) -> Finding:
        """Whether the games in doubt are new. It is an error until it is answered."""
        count = len(self._in_doubt)
        games = [item.label for item in self._in_doubt[:MOST_NAMED]] + ["…"] * (count > MOST_NAMED)
        text = ngettext(
            "%(count)s game equals one that is here, and no id or time tells if it is the same "
            "game: %(games)s.",
            "%(count)s games equal ones that are here, and no id or time tells if they are the "
            "same games: %(games)s.",
            count,
        )
        choices = {SKIP: _("Entered before: leave out"), ADD: _("Played again: add")}
        return Finding(
            text % {"count": count, "games": "; ".join(games)},
            key=AGAIN if self.again in choices else "",
            option=AGAIN,
            question=Question(AGAIN, choices),
        )


def id_given_twice(first: PlannedEvent, again: PlannedEvent) -> Finding:
    text = _("The id %(id)s is given twice, for games that differ. See %(place)s.")
    values = {"id": again.event.game_id, "place": file_place(*first.origin)}
    return Finding(text % values, file_place(*again.origin))


def _may_correct(item: PlannedEvent) -> Finding:
    text = _(
        "%(event)s is added as a new game. They have another one here on that day, which the "
        "file lacks. To replace that, send the file as a correction."
    )
    place = file_place(*item.origin)
    return Finding(text % {"event": item.label}, place, "another", "replace", origin=item.origin)


def _by_whole_days(items: list[PlannedEvent]) -> Iterator[list[PlannedEvent]]:
    by_day = defaultdict(list)
    for item in items:
        by_day[item.event.date].append(item)
    some: list[PlannedEvent] = []
    for of_a_day in by_day.values():
        some += of_a_day
        if len(some) >= _AT_ONCE:
            yield some
            some = []
    if some:
        yield some


def _near(items: list[PlannedEvent]) -> Q:
    """The revisions that these games may be: of their days and, if that is quick, their times."""
    days, times = ({getattr(item.event, name) for item in items} for name in ("date", "time"))
    if None in times or len(times) > _AT_ONCE:
        return Q(date__in=days)
    return Q(date__in=days, time__in=times) | Q(date__in=days, time=None)


def _read(revisions: QuerySet[Revision]) -> list[StoredMatch]:
    rows = list(revisions.order_by().values_list(*_COLUMNS))
    games = defaultdict(list)
    for some in chunks(row[0] for row in rows):
        for section, game in read_games(Game.objects.filter(section__in=some)):
            games[section].append(game)
    erased = set[int]()
    for some in chunks({seat for own in games.values() for seat in own[0].seats}):
        erased.update(Player.objects.filter(pk__in=some, erased=True).values_list("pk", flat=True))
    matches = []
    for section, pk, tournament, game_id, withdrawn, state, date, time in rows:
        if section in games:
            state = WITHDRAWN if withdrawn and state == Revision.State.APPROVED else state
            own = games[section]
            gone = frozenset(erased.intersection(own[0].seats))
            matches.append(StoredMatch(pk, tournament, game_id, state, date, time, own, gone))
    return sorted(matches, key=lambda each: (each.tournament, each.revision))


def _as_in(item: PlannedEvent, stored: StoredMatch) -> StoredMatch:
    """A stored game with the sent one's players in the seats of those who are erased."""
    if not stored.erased or len(stored.games) > 1:
        return stored
    [game] = stored.games
    sent = dict(enumerate(_game(item).seats))
    seats = [sent.get(n, 0) if seat in stored.erased else seat for n, seat in enumerate(game.seats)]
    return stored._replace(games=[game._replace(seats=tuple(seats))])


def _with_its_players(item: PlannedEvent, stored: list[StoredMatch]) -> Iterator[StoredMatch]:
    """The stored games that have a sent one's players, but for those who are erased."""
    seats = _game(item).seats
    for each in stored:
        if (seen := _as_in(item, each)).games[0].seats == seats:
            yield seen


def _game(item: PlannedEvent) -> GameRecord:
    """The game with players' rows in its seats, and 0 for a player who is new."""
    [section] = item.event.sections
    rows = {person.player.public_id: person.player.pk for person in item.people}
    game = section.games[0]
    return game._replace(seats=tuple([rows.get(id) or 0 for id in section.ids_in(game)]))


def _as_sent(item: PlannedEvent) -> object:
    [section] = item.event.sections
    game = section.games[0]
    return item.event.date, item.event.time, section.ids_in(game), _essence(game)[1:]


def _essence(game: GameRecord) -> tuple[object, ...]:
    return game.seats, _scores(game), game.points, game.status, game.abandoned


def _outcome(game: GameRecord) -> object:
    """Who got what. Without scores the seats count too, since they are the colours."""
    if scores := _scores(game):
        return sorted(zip(game.seats, scores, strict=True))
    return game.seats, game.points


def _scores(game: GameRecord) -> tuple[int, ...]:
    """The scores, unless they only repeat the points."""
    return () if tuple([score * POINT for score in game.scores]) == game.points else game.scores

"""Saving a club night: a batch of single games, to which each save adds, or which it mends.

A save takes only what its page changed. So one that is sent twice, or from a page that is out of
date, neither repeats a game nor undoes someone else's.
"""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

from django.db.models import F
from django.utils.translation import gettext as _

from federation.database import require_writing
from federation.models import Player, Pool, User
from federation.players.records import assign_ids
from federation.refusals import Refused
from tournaments.approval.bundles import Bundle
from tournaments.approval.permissions import may_edit
from tournaments.approval.starting_ratings import with_starts
from tournaments.approval.versions import digest
from tournaments.entry.drafts import discard_events
from tournaments.entry.evening_times import NightTime, night_time
from tournaments.formats.records import Entrant, Event, GameRecord, Kind, SectionRecord, Status
from tournaments.leftovers import as_note, clear_away
from tournaments.models import Batch, Revision, Tournament
from tournaments.schedule import next_place
from tournaments.storage import load_events, replace_contents, store_events
from tournaments.wording import game_label


def typing_key(user: User, key: str) -> str:
    """What the browser keeps an evening's typing under, until a message says that it is saved."""
    return f"evening/{user.pk}/{key}"


def _essence(people: Sequence[str], game: GameRecord, when: NightTime) -> str:
    outcome = game.scores, str(game.result), str(game.status), game.abandoned
    return digest([list(people), outcome, *when])


@dataclass
class SavedGame:
    revision: Revision
    event: Event
    when: NightTime

    @property
    def section(self) -> SectionRecord:
        return self.event.sections[0]

    @property
    def essence(self) -> str:
        [game] = self.section.games
        return _essence(self.section.ids_in(game), game, self.when)

    @property
    def essence_by_name(self) -> str:
        [game] = self.section.games
        names = [self.section.entrants[seat].name for seat in game.seats]
        return _essence(names, game, self.when)

    def __str__(self) -> str:
        return game_label(self.section, self.section.games[0])


@dataclass
class TypedGame:
    index: int
    saved: int
    was: str
    """The revision that its row was opened with, if any, and its essence then."""
    game: GameRecord | None = None
    """None for an empty row."""
    players: list[Player] = field(default_factory=list)
    when: NightTime = field(default_factory=NightTime)

    @property
    def essence(self) -> str:
        ids = [each.public_id for each in self.players]
        return _essence(ids, self.game, self.when) if self.game else ""

    @property
    def essence_by_name(self) -> str:
        """A player who is new in this row has no id yet, and had none when it was sent before."""
        names = [each.name for each in self.players]
        return _essence(names, self.game, self.when) if self.game else ""

    def event(self, evening: dt.date) -> Event:
        assert self.game
        entrants = {n: Entrant(each.name, each.public_id) for n, each in enumerate(self.players, 1)}
        section = SectionRecord(entrants=entrants, games=[self.game])
        day = self.when.day_in(evening)
        return Event("", day, self.when.time, kind=Kind.MATCH, sections=[section])


@dataclass
class Edits:
    """What a page's rows would change."""

    added: list[TypedGame] = field(default_factory=list)
    mended: list[tuple[TypedGame, SavedGame]] = field(default_factory=list)
    removed: list[SavedGame] = field(default_factory=list)
    clashes: list[tuple[TypedGame, SavedGame]] = field(default_factory=list)
    """Rows whose game someone else has changed too."""

    def __bool__(self) -> bool:
        return bool(self.added or self.mended or self.removed or self.clashes)


class Evening:
    """A club night as it is stored now. It has no batch until its first game is saved."""

    def __init__(self, key: str, user: User) -> None:
        self.key, self.user = key, user
        self.batch = Batch.objects.filter(key=key).select_related("pool", "by").first()
        self.games = _saved_games(self.batch) if self.batch else {}
        self.editable: list[SavedGame] = []
        self.locked: list[SavedGame] = []
        for each in self.games.values():
            (self.editable if may_edit(user, each.revision) else self.locked).append(each)

    @property
    def last(self) -> int:
        return max(self.games, default=0)

    @property
    def is_closed(self) -> bool:
        """Whether all that is left of it waits for an officer. An approved one can go on."""
        states = {each.revision.state for each in self.locked}
        return not self.editable and Revision.State.SUBMITTED in states

    def is_moved(self, pool: Pool, day: dt.date) -> bool:
        return bool(self.batch and (self.batch.pool, self.batch.evening) != (pool, day))

    def settle_times(self, typed: Sequence[TypedGame], last: int) -> None:
        """Give each row the time that follows from the game before it, which may have no row.

        Games that were saved after `last` do not count, so rows that are sent again get the same.
        """
        shown = {row.saved for row in typed}
        others = [each for pk, each in self.games.items() if pk <= last and pk not in shown]
        before = NightTime()
        for row in typed:
            while others and (not row.saved or others[0].revision.pk < row.saved):
                before = others.pop(0).when
            if row.game:
                was = self.games[row.saved].when if row.saved in self.games else NightTime()
                row.when = before = night_time(row.when.time, before, was)

    def edits(self, typed: Sequence[TypedGame], last: int) -> Edits:
        """`last` was the last saved game when these rows were opened."""
        edits, unmet = Edits(), dict(self.games)
        since = Counter(each.essence_by_name for pk, each in self.games.items() if pk > last)
        for row in typed:
            saved = unmet.pop(row.saved, None)
            if row.essence in (row.was, saved.essence if saved else ""):
                continue
            if not saved:
                since[row.essence_by_name] -= 1
                if since[row.essence_by_name] < 0:
                    edits.added.append(row)
            elif saved.essence != row.was:
                edits.clashes.append((row, saved))
            elif row.game:
                edits.mended.append((row, saved))
            else:
                edits.removed.append(saved)
        return edits


def _saved_games(batch: Batch) -> dict[int, SavedGame]:
    """By revision. Not a game that has been made into something else on its own pages."""
    assert batch.evening
    revisions = Bundle.of(batch).revisions().select_related("tournament")
    events, games = load_events(revisions), {}
    for revision in revisions:
        event = events[revision.pk]
        when = NightTime(event.time, event.date > batch.evening)
        if event.date != when.day_in(batch.evening) or (when.is_next_day and not when.is_morning):
            continue
        if event.is_single_game and event.sections[0].games[0].status is not Status.BYE:
            games[revision.pk] = SavedGame(revision, event, when)
    return games


def save_evening(evening: Evening, pool: Pool, day: dt.date, edits: Edits) -> Batch | None:
    """Store edits that were found in this transaction. Returns None if no game is left."""
    require_writing()
    if not evening.batch and not edits.added:
        raise Refused(_("Give the result of at least one game."))
    _refuse_locked(evening, edits, is_moved=evening.is_moved(pool, day))
    batch = evening.batch or Batch(key=evening.key, by=evening.user)
    if evening.is_moved(pool, day):
        _move(evening.editable, pool, day)
    if (batch.pool, batch.evening) != (pool, day):
        batch.pool, batch.evening = pool, day
        batch.files = str(Bundle.of(batch))
    written = [*edits.added, *(row for row, _saved in edits.mended)]
    _store_new_players(written)
    batch.added = as_note(batch.added, *map(_tentative_in, written))
    batch.save()
    _add(evening, batch, edits.added)
    for row, saved in edits.mended:
        event = with_starts(row.event(day), saved.event)
        replace_contents(saved.revision.sections.get(), event.sections[0])
        Revision.objects.filter(pk=saved.revision.pk).update(
            date=event.date, time=event.time, learnt=_tentative_in(row), version=F("version") + 1
        )
    if edits.removed:
        discard_events(Bundle.of(batch), [each.revision for each in edits.removed], by=evening.user)
    clear_away()
    return Batch.objects.filter(pk=batch.pk).first()


def _refuse_locked(evening: Evening, edits: Edits, *, is_moved: bool) -> None:
    touched = [*edits.removed, *(saved for _row, saved in edits.mended)]
    is_locked = not all(may_edit(evening.user, each.revision) for each in touched)
    if is_locked or (edits.added and evening.is_closed):
        raise Refused(_("This was submitted or approved meanwhile, so nothing was saved."))
    if is_moved and evening.locked:
        raise Refused(_("Some of its games are submitted or approved, so its pool and day stay."))


def _move(games: Sequence[SavedGame], pool: Pool, day: dt.date) -> None:
    for place, each in enumerate(games, next_place(pool)):
        Tournament.objects.filter(pk=each.revision.tournament_id).update(pool=pool, place=place)
        Revision.objects.filter(pk=each.revision.pk).update(
            date=each.when.day_in(day), version=F("version") + 1
        )


def _store_new_players(rows: Sequence[TypedGame]) -> None:
    new = {id(each): each for row in rows for each in row.players if not each.pk}
    if new:
        assign_ids(list(new.values()))
        Player.objects.bulk_create(new.values())


def _tentative_in(row: TypedGame) -> dict[str, list[int]]:
    return as_note({"player": [each.pk for each in row.players if each.tentative]})


def _add(evening: Evening, batch: Batch, rows: Sequence[TypedGame]) -> None:
    """Add games, which join the last one in being a draft, returned or submitted.

    Each gets its place now, and so keeps its turn whenever it is approved.
    """
    assert batch.pool
    assert batch.evening
    joined = evening.editable[-1].revision if evening.editable else Revision()
    places = count(next_place(batch.pool))
    tournaments = [
        Tournament(pool=batch.pool, director=batch.by, place=next(places)) for _r in rows
    ]
    Tournament.objects.bulk_create(tournaments)
    events = []
    for row, tournament in zip(rows, tournaments, strict=True):
        revision = Revision(tournament=tournament, author=batch.by, batch=batch)
        revision.state, revision.submitted_at = joined.state, joined.submitted_at
        revision.return_reason, revision.learnt = joined.return_reason, _tentative_in(row)
        events.append((revision, row.event(batch.evening)))
    store_events(events)

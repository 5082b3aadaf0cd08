"""Whose past ratings a run alters, and by what way the change reached each of them."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from django.db.models.functions import Coalesce

from federation.database import chunks
from federation.models import Change
from ratings.engine.history import History
from ratings.engine.protocol import Period, Step
from ratings.engine.replay import ReplayRow, replay, steps
from ratings.models import Restatement, Run, traits_of
from ratings.runs.timely import timely_games
from tournaments.models import Entry, Revision, Section

MOST_NAMED = 5
_ADDITIONS = (Change.What.APPROVAL, Change.What.SET_RATING)
_HANDOVERS = (Change.What.MERGE, Change.What.UNMERGE, Change.What.MOVE)
"""These give a player games that were rated already, also after the last of their own."""


class _Divergence(NamedTuple):
    """Where a player's new history first leaves the old one."""

    moment: tuple[dt.date, int]
    row: ReplayRow
    is_past: bool
    """False where the new history only goes on from the end of the old."""
    open_since: dt.date = dt.date.max
    """If the old one ends in this very month, its last game. What is added from then on is new."""


class _Occasion(NamedTuple):
    """A player's own tournament, or set rating, and its day."""

    tournament: int | None
    day: dt.date


def find_restatements(
    run: Run,
    history: History,
    earlier: Mapping[int, ReplayRow],
    old: Collection[ReplayRow],
    new: Iterable[ReplayRow],
) -> list[Restatement]:
    """The notes for a run that replayed a history into new rows, in the place of the old ones."""
    if not old:
        return []
    timely = timely_games(run, old)
    changes = [each for each in run.causes if each.tournament_id not in timely]
    last_day = max(row.when for row in old)
    # More results for an unfinished month change its figures, and are no surprise to anyone.
    if all(each.what in _ADDITIONS and each.earliest > last_day for each in changes):
        return []
    if timely:  # The notes tell what the other changes alone did.
        left_out = {*timely.values()}
        history = replace(history, sections=[s for s in history.sections if s.id not in left_out])
        new = replay(history, earlier)
    olds, news = _by_player(sorted(old, key=itemgetter(1, 2))), _by_player(new)
    is_monthly = traits_of(run.pool).period is Period.MONTH
    divergences = dict(_divergences(olds, news, is_monthly))
    tournaments = _tournaments(each.row for each in divergences.values())
    entered = _entered_by_month(changes) if is_monthly else {}
    tracer = _Tracer(history, changes, divergences)

    restatements = []
    for player, divergence in sorted(divergences.items(), key=lambda pair: pair[1].moment):
        row = divergence.row
        own = entered.get((player, row.day)) if row.section else _Occasion(None, row.day)
        occasion = own or _Occasion(tournaments.get(row.section), row.when)
        cause, through = tracer.trace(player, occasion.tournament)
        if own and cause.what in _ADDITIONS and own.day >= divergence.open_since:
            continue
        ends = (
            rows[player][-1] if player in rows else earlier.get(player) for rows in (olds, news)
        )
        before, after = (row.after if row else None for row in ends)
        if before != after and (divergence.is_past or cause.what in _HANDOVERS):
            restatements.append(
                Restatement(
                    run=run,
                    player_id=player,
                    cause=cause,
                    before=before,
                    after=after,
                    day=occasion.day,
                    tournament_id=occasion.tournament,
                    through=through,
                )
            )
    return restatements


def _by_player(rows: Iterable[ReplayRow]) -> dict[int, list[ReplayRow]]:
    by_player = defaultdict(list)
    for row in rows:
        by_player[row.player].append(row)
    return dict(by_player)


def _tournaments(rows: Iterable[ReplayRow]) -> dict[int | None, int]:
    """The tournament of each of these rows' sections.

    A corrected tournament has new sections, and is the same tournament.
    """
    sections = Section.objects.values_list("pk", "revision__tournament")
    ids = {row.section for row in rows if row.section}
    return {pk: of for chunk in chunks(ids) for pk, of in sections.filter(pk__in=chunk)}


def _entered_by_month(changes: list[Change]) -> dict[tuple[int, dt.date], _Occasion]:
    """By player and a month's last day, the changed tournament that they had in it.

    A month's row does not tell, since it has only the player's last section. Of several, this is
    one that was altered rather than added, and then the earliest. The stages that an approval
    left as they were do not count.
    """
    altered = {each.tournament_id for each in changes if each.what not in _ADDITIONS}
    since: dict[int, dt.date] = {}
    for each in changes:
        if of := each.tournament_id:
            since[of] = min(since.get(of, dt.date.max), each.reaches or each.earliest)
    entries = Entry.objects.filter(section__revision__state=Revision.State.APPROVED).order_by()
    played = entries.exclude(won=0, drawn=0, lost=0)
    day = Coalesce("section__date", "section__revision__date")
    found: list[tuple[int, int, dt.date]] = []
    for ids in chunks(since):
        changed = played.filter(section__revision__tournament__in=ids)
        rows = changed.values_list("player", "section__revision__tournament", day)
        found += [(player, of, day) for player, of, day in rows if day >= since[of]]
    found.sort(key=lambda each: (each[1] not in altered, each[2]), reverse=True)
    return {(player, Period.MONTH.end(day)): _Occasion(of, day) for player, of, day in found}


def _divergences(
    olds: dict[int, list[ReplayRow]], news: dict[int, list[ReplayRow]], is_monthly: bool
) -> Iterator[tuple[int, _Divergence]]:
    rests = {}
    for player in {**olds, **news}:
        old, new = olds.get(player, []), news.get(player, [])
        same = 0
        for was, now in zip(old, new, strict=False):
            if was.after != now.after or was.state.games != now.state.games:
                break
            same += 1
        rests[player] = old[same:], new[same:]
    gone = _steps_gone(rests, is_monthly)
    for player, (old, new) in rests.items():
        if player in gone:
            yield player, _Divergence((old[0].day, -1), old[0], True)
        elif new:
            is_open = is_monthly and len(old) == 1 and old[0].section
            open_since = old[0].when if is_open else dt.date.max
            yield player, _Divergence(new[0][1:3], new[0], bool(old), open_since)


def _steps_gone(
    rests: dict[int, tuple[list[ReplayRow], list[ReplayRow]]], is_monthly: bool
) -> set[int]:
    """The players whose first old row is about a step that none of their new rows is about."""
    doubtful = {
        player: [old[0], *new]
        for player, (old, new) in rests.items()
        if old and not any(row.section == old[0].section for row in new)
    }
    tournaments = _tournaments(chain.from_iterable(doubtful.values()))

    def step(row: ReplayRow) -> object:
        """What a row is about in either history: a month, a tournament, or a set rating."""
        return row.day if is_monthly and row.section else tournaments.get(row.section)

    return {player for player, (was, *new) in doubtful.items() if step(was) not in map(step, new)}


class _Tracer:
    """Finds each player's cause. Players are asked for in the order in which they were affected."""

    def __init__(
        self,
        history: History,
        changes: list[Change],
        divergences: dict[int, _Divergence],
    ) -> None:
        self.changes, self.divergences = changes, divergences
        self.of_tournament = {each.tournament_id: each for each in changes if each.tournament_id}
        self.of_player = {each.player_id: each for each in changes if each.player_id}
        self.steps = {section.id: step for step in steps(history) for section in step.sections}
        self.causes: dict[int, Change] = {}
        self._met: tuple[Step | None, dict[int, list[int]]] = None, {}

    def trace(self, player: int, tournament: int | None) -> tuple[Change, list[int]]:
        """The change that reached a player, and through whom, if not directly."""
        row = self.divergences[player].row
        direct = self.of_tournament.get(tournament or 0) or self.of_player.get(player)
        through = [] if direct else self._carriers(player)
        reaching = [each for each in self.changes[-100:] if each.earliest <= row.day]
        cause = direct or (self.causes[through[0]] if through else (reaching or self.changes)[-1])
        self.causes[player] = cause
        # New rules reach everyone at once, not through anyone.
        return cause, [] if cause.what == Change.What.RULES else through[:MOST_NAMED]

    def _carriers(self, player: int) -> list[int]:
        """Opponents who came to the step already affected; failing those, anyone in it who did."""
        divergence = self.divergences[player]
        if not (step := self.steps.get(divergence.row.section or 0)):
            return []
        if self._met[0] is not step:
            met: dict[int, list[int]] = defaultdict(list)
            for game in step.games:
                for each in game.players:
                    met[each].extend(game.players)
            self._met = step, met
        for circle in (self._met[1].get(player, []), self._met[1]):
            affected = (other for other in dict.fromkeys(circle) if other in self.causes)
            if found := [p for p in affected if self.divergences[p].moment < divergence.moment]:
                return found
        return []

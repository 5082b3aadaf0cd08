"""Whose past ratings a run alters, and by what way the change reached each of them."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db.models.functions import Coalesce

from federation.database import chunks
from federation.models import Change
from ratings.engine.history import History
from ratings.engine.protocol import Period, Step
from ratings.engine.replay import ReplayRow, steps
from ratings.models import Restatement, Run, traits_of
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
    old: Iterable[ReplayRow],
    new: Sequence[ReplayRow],
) -> list[Restatement]:
    olds = _by_player(sorted(old, key=lambda row: row[1:3]))
    changes = list(run.causes)
    last_day = max((row.when for rows in olds.values() for row in rows[-2:]), default=None)
    # More results for an unfinished month change its figures, and are no surprise to anyone.
    if not last_day or all(c.what in _ADDITIONS and c.earliest > last_day for c in changes):
        return []
    news = _by_player(new)
    tournaments = _tournaments(row for rows in (*olds.values(), new) for row in rows)
    is_monthly = traits_of(run.pool).period is Period.MONTH
    divergences = dict(_divergences(olds, news, tournaments, is_monthly))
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
        if divergence.is_past or (cause.what in _HANDOVERS and before != after):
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
    olds: dict[int, list[ReplayRow]],
    news: dict[int, list[ReplayRow]],
    tournaments: dict[int | None, int],
    is_monthly: bool,
) -> Iterator[tuple[int, _Divergence]]:
    def step(row: ReplayRow) -> object:
        """What a row is about in either history: a month, a tournament, or a set rating."""
        if is_monthly and row.section:
            return row.day
        return tournaments.get(row.section, row.section)

    for player in {**olds, **news}:
        old, new = olds.get(player, []), news.get(player, [])
        same = 0
        for was, now in zip(old, new, strict=False):
            if (was.after, was.state.games) != (now.after, now.state.games):
                break
            same += 1
        if same < len(old) and step(old[same]) not in map(step, new[same:]):
            yield player, _Divergence((old[same].day, -1), old[same], True)
        elif same < len(new):
            is_open = is_monthly and same == len(old) - 1 and old[same].section
            open_since = old[same].when if is_open else dt.date.max
            yield player, _Divergence(new[same][1:3], new[same], same < len(old), open_since)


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

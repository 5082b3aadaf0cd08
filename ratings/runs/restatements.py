"""Whose past ratings a run alters, and by what way the change reached each of them."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from federation.database import chunks
from federation.models import Change
from ratings.engine.history import History
from ratings.engine.protocol import Step
from ratings.engine.replay import ReplayRow, steps
from ratings.models import Restatement, Run
from tournaments.models import Section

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
    divergences = dict(_divergences(olds, news, tournaments))
    tracer = _Tracer(history, changes, divergences, tournaments)

    restatements = []
    for player, divergence in sorted(divergences.items(), key=lambda pair: pair[1].moment):
        cause, through = tracer.trace(player)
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
                    day=divergence.row.when,
                    tournament_id=tournaments.get(divergence.row.section),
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


def _divergences(
    olds: dict[int, list[ReplayRow]],
    news: dict[int, list[ReplayRow]],
    tournaments: dict[int | None, int],
) -> Iterator[tuple[int, _Divergence]]:
    for player in {**olds, **news}:
        old, new = olds.get(player, []), news.get(player, [])
        same = 0
        for was, now in zip(old, new, strict=False):
            if (was.after, was.state.games) != (now.after, now.state.games):
                break
            same += 1
        if same < len(old):
            remaining = {tournaments.get(row.section, row.section) for row in new[same:]}
            if tournaments.get(old[same].section, old[same].section) not in remaining:
                yield player, _Divergence((old[same].day, -1), old[same], True)
                continue
        if same < len(new):
            yield player, _Divergence(new[same][1:3], new[same], same < len(old))


class _Tracer:
    """Finds each player's cause. Players are asked for in the order in which they were affected."""

    def __init__(
        self,
        history: History,
        changes: list[Change],
        divergences: dict[int, _Divergence],
        tournaments: dict[int | None, int],
    ) -> None:
        self.changes, self.divergences, self.tournaments = changes, divergences, tournaments
        self.of_tournament = {each.tournament_id: each for each in changes if each.tournament_id}
        self.of_player = {each.player_id: each for each in changes if each.player_id}
        self.steps = {section.id: step for step in steps(history) for section in step.sections}
        self.causes: dict[int, Change] = {}
        self._met: tuple[Step | None, dict[int, list[int]]] = None, {}

    def trace(self, player: int) -> tuple[Change, list[int]]:
        """The change that reached a player, and through whom, if not directly."""
        row = self.divergences[player].row
        tournament = self.tournaments.get(row.section, 0)
        direct = self.of_tournament.get(tournament) or self.of_player.get(player)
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

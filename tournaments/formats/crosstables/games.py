"""A crosstable tells each game twice. This checks one side against the other and keeps one."""

from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise, zip_longest
from typing import NamedTuple

from tournaments.formats.crosstables.players import NOBODY, Crosstable, Side
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import GameRecord, Result, Status

_RESULTS = {
    (Result.WIN, Result.LOSS): Result.WIN,
    (Result.DRAW, Result.DRAW): Result.DRAW,
    (Result.LOSS, Result.WIN): Result.LOSS,
    (Result.LOSS, Result.LOSS): Result.NEITHER,
    (Result.DRAW, Result.LOSS): Result.HALF_ZERO,
    (Result.LOSS, Result.DRAW): Result.ZERO_HALF,
}


class _Meeting(NamedTuple):
    """A player's cell and, unless it is a bye, the opponent's."""

    player: int
    own: Side
    other: Side | None = None

    def columns(self) -> dict[int, int]:
        columns = {self.player: self.own.column}
        return columns | {self.own.opponent: self.other.column} if self.other else columns


def pair_by_round(table: Crosstable) -> list[GameRecord]:
    """The games of a table whose columns are rounds."""
    byes, opposed = _sort_cells(table)
    cells = {(player, side.column): side for player, side in opposed}
    meetings = []
    for player, own in opposed:
        other = cells.get((own.opponent, own.column))
        if other is None or other.opponent != player:
            table.report(
                player,
                _("%(name)s meets %(other)s in round %(round)s, but their line does not say so."),
                other=table.rows[own.opponent].entrant.name,
                round=own.column,
            )
        elif player < own.opponent:
            meetings.append(_Meeting(player, own, other))
    games = (_game(table, meeting, meeting.own.column) for meeting in meetings + byes)
    return [game for game in games if game]


def pair_in_sequence(table: Crosstable) -> list[GameRecord]:
    """The games of a table whose lines may leave out a round, which shifts the rest."""
    byes, opposed = _sort_cells(table)
    against: dict[tuple[int, int], list[Side]] = defaultdict(list)
    for player, side in opposed:
        against[player, side.opponent].append(side)
    meetings = []
    for (player, opponent), sides in against.items():
        for own, other in _match(sides, against.get((opponent, player), [])):
            if other is None:
                byes.append(_unanswered(table, player, own))
            elif player < opponent:
                meetings.append(_Meeting(player, own, other))
    if len(opposed) > 4 * len(meetings) and len(table.rows) > 3:
        message = _("Most games are in only one player’s line. Is a line missing or out of order?")
        table.report(min(table.rows), message)
    meetings += byes
    rounds = _work_out_rounds(table, meetings)
    games = (_game(table, *placed) for placed in zip(meetings, rounds, strict=True))
    return [game for game in games if game]


def _sort_cells(table: Crosstable) -> tuple[list[_Meeting], list[tuple[int, Side]]]:
    """The byes, and the cells that name another player. Any other cell is reported."""
    byes, opposed = [], []
    dummy_scores = {
        (number, side.column): side.score or 0
        for number, row in table.dummies.items()
        for side in row.sides
    }
    for player, row in table.rows.items():
        for side in row.sides:
            if side.opponent == NOBODY:
                byes.append(_Meeting(player, side))
            elif side.opponent in table.dummies:
                score = dummy_scores.get((side.opponent, side.column), 0)
                byes.append(_Meeting(player, _as_bye(side, score)))
            elif side.opponent == player:
                message = _("%(name)s is their own opponent in round %(round)s.")
                table.report(player, message, round=side.column)
            elif side.opponent in table.rows:
                opposed.append((player, side))
            elif side.opponent not in table.unreadable:
                message = _("%(name)s meets player %(number)s, but nobody has that number.")
                table.report(player, message, number=side.opponent)
    return byes, opposed


def _as_bye(side: Side, other_score: int = 0) -> Side:
    """The bye that a cell with no real opponent stands for.

    It keeps its points. To lose to nobody is to be absent.
    """
    result, spread = side.result, None
    if result is None and side.score is not None:
        spread = side.score - other_score
        result = _by_scores(side.score, other_score)
    if result is Result.LOSS and not side.forfeit:
        return Side(side.column)
    return Side(side.column, NOBODY, result, spread)


def _match(ours: list[Side], theirs: list[Side]) -> Iterator[tuple[Side, Side | None]]:
    """Each of our cells with its partner: the k-th with the k-th, or by column if one is lost."""
    by_column = {side.column: side for side in theirs}
    shared = sum(side.column in by_column for side in ours)
    if shared == min(len(ours), len(theirs)):
        return ((side, by_column.get(side.column)) for side in ours)
    return zip_longest(ours, theirs[: len(ours)])


def _unanswered(table: Crosstable, player: int, side: Side) -> _Meeting:
    table.report(
        player,
        _("%(name)s meets %(other)s in column %(column)s, but not the reverse. It is not rated."),
        warning=True,
        other=table.rows[side.opponent].entrant.name,
        column=side.column,
    )
    return _Meeting(player, _as_bye(side))


def _work_out_rounds(table: Crosstable, meetings: list[_Meeting]) -> list[int]:
    """The earliest round for each meeting that keeps every line in its order."""
    columns = [meeting.columns() for meeting in meetings]
    rounds = [max(places.values()) for places in columns]
    shifted = [index for index, places in enumerate(columns) if len(set(places.values())) > 1]
    if not shifted:
        return rounds
    message = _(
        "%(count)s games are in different columns for their two players, so their rounds "
        "have been worked out from the order of play."
    )
    line = table.rows[meetings[shifted[0]].player].entrant.line
    table.problems.append(
        Problem(message, {"count": len(shifted)}, table.source, line, warning=True)
    )

    lines = defaultdict(list)
    for index, places in enumerate(columns):
        for player, column in places.items():
            lines[player].append((column, index))
    earlier: dict[int, list[int]] = {index: [] for index in range(len(meetings))}
    for cells in lines.values():
        for (_column, before), (_column, after) in pairwise(sorted(cells)):
            earlier[after].append(before)
    try:
        order = list(TopologicalSorter(earlier).static_order())
    except CycleError:  # The lines disagree about the order of play, so columns are all there is.
        return rounds
    for index in order:
        rounds[index] = max([rounds[index], *(rounds[before] + 1 for before in earlier[index])])
    return rounds


def _game(table: Crosstable, meeting: _Meeting, round: int) -> GameRecord | None:
    player, own, other = meeting
    line = table.rows[player].entrant.line
    if other is None:
        if own.result is None:
            return None
        spread = () if own.score is None else (own.score,)
        earned = None if own.result is Result.WIN else own.result
        return GameRecord(str(round), (player,), spread, earned, Status.BYE, line=line)

    if objection := _objection(own, other):
        opponent = table.rows[own.opponent].entrant
        table.report(
            player,
            objection,
            warning=own.is_open and other.is_open,
            other=opponent.name,
            line=opponent.line,
            round=round,
        )
        return None
    if (other.first and not own.first) or (own.colour == "b" and not other.colour):
        own, other = other, own
    scores = () if own.score is None or other.score is None else (own.score, other.score)
    result = _RESULTS[own.result, other.result] if own.result and other.result else None
    if scores and result is _by_scores(*scores):
        result = None
    status = Status.FORFEIT if own.forfeit else Status.PLAYED
    return GameRecord(str(round), (other.opponent, own.opponent), scores, result, status, line=line)


def _objection(own: Side, other: Side) -> str:
    """Why two cells do not make a game, if they do not."""
    if own.is_open and other.is_open:
        return _("%(name)s against %(other)s in round %(round)s has no result, and is left out.")
    agree = own.is_open == other.is_open and own.forfeit == other.forfeit
    if agree and own.result and other.result:
        result = _RESULTS.get((own.result, other.result))
        # Less than a point in all is a chess arbiter's award. Without colours it is a slip.
        is_whole = result in (Result.WIN, Result.DRAW, Result.LOSS)
        agree = result is not None and (is_whole or own.forfeit or bool(own.colour))
    if not agree:
        return _(
            "%(name)s and %(other)s (line %(line)s) disagree about the result of round %(round)s."
        )
    if own.colour and own.colour == other.colour and not own.forfeit:
        return _("%(name)s and %(other)s (line %(line)s) have the same colour in round %(round)s.")
    return ""


def _by_scores(own: int, other: int) -> Result:
    return Result.DRAW if own == other else Result.WIN if own > other else Result.LOSS

"""A crosstable's points column, held against its games."""

import re
from collections import Counter
from collections.abc import Iterable

from tournaments.formats.crosstables.players import Crosstable
from tournaments.formats.problems import Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import POINT, GameRecord, Result, Status

_HALF = POINT // 2


def read_total(text: str) -> int | None:
    """Points such as `4`, `4.5`, `4,5` or `4½`, in twelfths."""
    if not (text := text.strip()):
        return None
    if not re.fullmatch(r"[0-9]{1,4}([.,][0-9]{0,4})?|[0-9]{0,4}½", text):
        raise Unreadable(_("“%(text)s” is not a number of points."), text=text[:20])
    return round(float(text.replace(",", ".").replace("½", ".5")) * POINT)


def add_up(games: Iterable[GameRecord]) -> Counter[int]:
    """Each start number's points, in twelfths."""
    points: Counter[int] = Counter()
    for game in games:
        for seat, share in zip(game.seats, game.points, strict=True):
            points[seat] += share
    return points


def check_totals(
    table: Crosstable, games: list[GameRecord], *, add_byes: bool = False
) -> list[GameRecord]:
    """Warn of each total that the games do not give. Returns the games and any byes added."""
    if table.has_errors:
        return games
    earned = add_up(games)
    missing = {
        number: row.total - earned[number]
        for number, row in table.rows.items()
        if row.total is not None and row.total != earned[number]
    }
    rounds = max((int(game.round) for game in games), default=0) if add_byes else 0
    byes = {number: _byes(table, number, points, rounds) for number, points in missing.items()}
    if sum(not found for found in byes.values()) > len(table.rows) / 2:
        byes = {}  # The file counts in another way, such as three points for a win.
    for number, points in missing.items():
        if found := byes.get(number, []):
            message = _(
                "%(name)s has %(stated)s in the points column and %(earned)s from the rounds. "
                "The difference is entered as byes, in these empty rounds: %(rounds)s."
            )
        else:
            message = _("%(name)s has %(stated)s in the points column, but %(earned)s from games.")
        table.report(
            number,
            message,
            warning=True,
            stated=f"{(earned[number] + points) / POINT:g}",
            earned=f"{earned[number] / POINT:g}",
            rounds=", ".join(bye.round for bye in found),
        )
    return games + [bye for found in byes.values() for bye in found]


def _byes(table: Crosstable, number: int, points: int, rounds: int) -> list[GameRecord]:
    """Byes worth `points` in a player's first empty rounds: halves, unless those are too few."""
    row = table.rows[number]
    taken = {side.column for side in row.sides}
    empty = [round for round in range(1, rounds + 1) if round not in taken]
    halves, rest = divmod(points, _HALF)
    if rest or not 0 < halves <= 2 * len(empty):
        return []
    full = max(0, halves - len(empty))
    results = [None] * full + [Result.DRAW] * (halves - 2 * full)
    return [
        GameRecord(str(round), (number,), (), result, Status.BYE, line=row.entrant.line)
        for round, result in zip(empty, results, strict=False)
    ]

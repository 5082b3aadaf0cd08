"""What a TRF file says of its standings: points per result, byes given ahead, bonuses and ranks.

The layouts of records 162, 240 and 299 are those of TRF-26.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction

from federation.names.folding import tidy
from tournaments.formats import limits
from tournaments.formats.problems import Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import USUAL_SCORING, Scoring, SectionRecord
from tournaments.formats.scoring import totals, worth

SCORING, BYES_AHEAD, BONUS = "162", "240", "299"
ALL = 0
"""In place of a round or a start number."""
MOST_BONUS = 1000
MOST_IN_A_RECORD = Decimal(99)

Codes = Mapping[tuple[int, int], str]
"""The result's letter in each cell, by start number and round."""

_POINTS = r"[0-9]{1,2}(?:[.,][0-9]{1,2})?"
_SCORING = re.compile(rf"([WDLAZPX]) ?({_POINTS})(?: |$)")
_BYES = re.compile(r"([FHZ]) ([0-9]{1,3})((?: [0-9]{1,4})*+)")
_SIGNED = re.compile(rf"[+-]?{_POINTS}")
_NUMBERS = re.compile(r"(?:[0-9]{1,4}(?: |$))*+")
_TYPE, _MATCH_POINTS, _GAME_POINTS, _ROUND = slice(3, 5), slice(5, 12), slice(12, 18), slice(18, 22)
_CODES_OF_TYPE = {"W": "1W", "D": "=D", "L": "0L"} | {code: code for code in "FHZ+-"}


@dataclass
class PointRecords:
    """Each `read_…` takes a line, and returns the start numbers that it names."""

    scoring: Scoring = USUAL_SCORING
    unknown: Decimal = USUAL_SCORING.draw
    """What the points column may count for a game with `?`."""
    byes: dict[tuple[int, int], str] = field(default_factory=dict)
    bonuses: dict[int, Decimal] = field(default_factory=lambda: defaultdict(Decimal))
    assigned: dict[tuple[str, int, int], Decimal] = field(default_factory=dict)
    """What a result gives in place of its usual points, by its letter, start number and round."""

    def read_scoring(self, line: str) -> list[int]:
        text = tidy(line[3:]).upper()
        if _SCORING.sub("", text):
            raise _unreadable(line, "162  W 3.0    D 1.0    L 0.0")
        given = {letter: _decimal(points) for letter, points in _SCORING.findall(text)}
        win, draw = given.get("W", USUAL_SCORING.win), given.get("D", USUAL_SCORING.draw)
        absence = given.get("A", given.get("Z", USUAL_SCORING.absence))
        loss = given.get("L", USUAL_SCORING.loss)
        self.scoring = Scoring(win, draw, loss, absence, bye=given.get("P", win))
        self.unknown = given.get("X", draw)
        return []

    def read_byes(self, line: str) -> list[int]:
        found = _BYES.fullmatch(tidy(line[3:]).upper())
        if not found or not 1 <= int(found[2]) <= limits.ROUNDS:
            raise _unreadable(line, "240 H 003 0026 0047")
        numbers = _start_numbers(found[3])
        self.byes |= {(number, int(found[2])): found[1] for number in numbers}
        return numbers

    def read_bonus(self, line: str) -> list[int]:
        kind, round = line[_TYPE].strip().upper(), line[_ROUND].strip()
        points = line[_GAME_POINTS].strip() or line[_MATCH_POINTS].strip()
        named = tidy(line[_ROUND.stop :])
        is_known = not kind or kind in _CODES_OF_TYPE
        are_numbers = re.fullmatch("[0-9]*", round) and _NUMBERS.fullmatch(named)
        if not (is_known and are_numbers and _SIGNED.fullmatch(points)):
            raise _unreadable(line, "299          -0.5  003 0026")
        numbers = _start_numbers(named)
        for number in numbers or [ALL]:
            if not kind:
                self.bonuses[number] += _decimal(points)
                if abs(self.bonuses[number]) > MOST_BONUS:
                    message = _("The bonus points add up to more than %(limit)s.")
                    raise Unreadable(message, limit=MOST_BONUS)
            for code in _CODES_OF_TYPE.get(kind, ""):
                self.assigned[code, number, int(round or ALL)] = _decimal(points)
        return numbers

    def apply(self, section: SectionRecord, codes: Codes) -> None:
        """Give a section its scoring. What that does not explain becomes a player's bonus."""
        section.scoring = self.scoring
        usual = {}
        for game in section.games:
            for index, number in enumerate(game.seats):
                usual[number, int(game.round)] = worth(game, index, self.scoring)
        bonus = {n: Fraction(self.bonuses[n] + self.bonuses[ALL]) for n in section.entrants}
        for (number, round), code in codes.items():
            if number in bonus and (points := self._other_points(code, number, round)) is not None:
                bonus[number] += Fraction(points) - usual.get((number, round), 0)
        for number, points_due in bonus.items():
            exact = Decimal(points_due.numerator) / points_due.denominator
            section.entrants[number] = replace(section.entrants[number], bonus=exact)

    def _other_points(self, code: str, number: int, round: int) -> Decimal | None:
        for whose in (number, round), (number, ALL), (ALL, round), (ALL, ALL):
            if (code, *whose) in self.assigned:
                return self.assigned[code, *whose]
        # Only the pairing's own bye, U, has points of its own.
        return self.scoring.win if code == "F" else None


def add_ranks(section: SectionRecord, ranks: Mapping[int, int]) -> None:
    """Keep the rank column, unless a program has only filled it in.

    That is with one number for all, or with start numbers that the points do not bear out.
    """
    seated = section.seated()
    given = {number: ranks[number] for number in sorted(seated) if ranks[number]}
    if len(given) == len(seated) and len(set(given.values())) == 1:
        return
    if len(given) == len(seated) and all(rank == number for number, rank in given.items()):
        earned = totals(section)
        points = [earned[number] for number in given]
        if points[0] == points[-1] or points != sorted(points, reverse=True):
            return
    for number, rank in given.items():
        section.entrants[number] = replace(section.entrants[number], rank=rank)


def _start_numbers(text: str) -> list[int]:
    return [number for number in map(int, text.split()) if number]


def _decimal(text: str) -> Decimal:
    return Decimal(text.replace(",", "."))


def _unreadable(line: str, example: str) -> Unreadable:
    message = _("Record %(record)s cannot be read. It should look like “%(example)s”.")
    return Unreadable(message, record=line[:3], example=example)

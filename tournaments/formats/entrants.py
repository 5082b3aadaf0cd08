"""What tournament programs say about a person, and which names are nobody."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from federation.names.folding import fold, tidy
from tournaments.formats import limits
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import Entrant

FIDE_ID_DIGITS = 6
"""No FIDE id is shorter."""

_BYE = (
    r"(?:bye|not paired|unpaired|no opponent|no player|forfeit|walkover|w o|spielfrei|freilos"
    r"|frirond|volno|пропуск|выходнои)"  # As `fold` spells them.
)
_FILLER = r"(?:[xyz]+|a+|[0-9]+|player|(?:half|full|zero)(?: point)?)"
_DUMMY = re.compile(rf"(?:{_FILLER} ?)?{_BYE}(?: ?{_FILLER}| {_BYE})?")
_LETTERED_DUMMY = re.compile(r"[a-z] bye|bye [a-z]", re.IGNORECASE)
_SURNAME_AND_INITIAL = re.compile(r"Bye, ?\w\.?")


def is_dummy(name: str, usernames: bool = False) -> bool:
    """Whether a name stands in for a bye, as "Zz Bye" does. "Kari Bye" is a person.

    Among usernames, so are "bye_bye" and "Bye77": only the bare word or several words are a bye.
    """
    if len(name) > 20 or _SURNAME_AND_INITIAL.fullmatch(name):
        return False
    if usernames and " " not in name:
        return name.isalpha() and bool(re.fullmatch(_BYE, fold(name)))
    return bool(_DUMMY.fullmatch(fold(name)) or _LETTERED_DUMMY.fullmatch(name))


def dummy_warning(name: str, source: str, line: int) -> Problem:
    message = _("“%(name)s” is taken for a bye, not a person. Games against it are not rated.")
    return Problem(message, {"name": name}, source, line, warning=True)


def bye_left_out(source: str, line: int) -> Problem:
    message = _("A bye is no game, so among separate games it is left out.")
    return Problem(message, {}, source, line, warning=True)


def too_many(source: str, line: int) -> Problem:
    message = _("There are more than %(limit)s players, which is the limit for one section.")
    return Problem(message, {"limit": limits.ENTRANTS}, source, line)


def outside_id(text: str, scheme: str = "") -> str:
    """An id with its scheme. Where the file does not say which, the length decides."""
    number = re.fullmatch(r"[0-9]{1,20}", text.strip())
    if not number or not (digits := number[0].lstrip("0")):
        return ""
    return f"{scheme or ('fide' if len(digits) >= FIDE_ID_DIGITS else 'national')}:{digits}"


def rating(text: str) -> int | None:
    """The rating in a cell, or None: programs write "no rating" as a blank, a zero or a dash."""
    number = re.fullmatch(r"([0-9]{1,4}|[1-9][ .,][0-9]{3})(?:[.,]00?)?", text.strip())
    return (int(re.sub("[ .,]", "", number[1])) or None) if number else None


def given(**details: Any) -> dict[str, Any]:
    """An entrant's details, without the empty ones."""
    return {name: value for name, value in details.items() if value not in (None, "")}


def other_clubs(one: str, other: str) -> bool:
    """Whether both clubs are given, and neither name is a short form of the other."""
    few, many = sorted([set(fold(one).split()), set(fold(other).split())], key=len)
    return not few <= many


def country_and_club(text: str) -> tuple[str, str]:
    """The country and the club from a federation column, which holds one or the other."""
    text = tidy(text)
    return (text, "") if re.fullmatch(r"[A-Z]{3}", text) else ("", text)


def drop_shared_ids(entrants: dict[int, Entrant], source: str) -> list[Problem]:
    """Take away every id that several entrants have, since it identifies none of them."""
    holders = defaultdict(list)
    for number, entrant in entrants.items():
        if entrant.outside_id:
            holders[entrant.outside_id].append(number)
    warnings = []
    for shared, numbers in holders.items():
        if len(numbers) > 1:
            one, other = entrants[numbers[0]], entrants[numbers[1]]
            message = _("%(one)s and %(other)s have the same id, %(id)s, so it is not used.")
            values = {"one": one.name, "other": other.name, "id": shared.partition(":")[2]}
            warnings.append(Problem(message, values, source, other.line, warning=True))
            for number in numbers:
                entrants[number] = replace(entrants[number], outside_id="")
    return warnings

"""A tournament that has yet to begin, as tsh's files: a `.t` per division, and `config.tsh`."""

import datetime as dt
import re
from collections.abc import Iterable

from federation.names.folding import tidy
from tournaments.formats.records import Entrant

_LATIN_1_SPACES = b"\x85\xa0"


def writable(name: str) -> str:
    """A name without what tsh or our reader would take for a number, a field, a comment or an id.

    Unless its config says otherwise tsh reads Latin-1, and would then trim half of a last letter
    such as à. It needs two characters, too.
    """
    name = re.sub(r"(?:^| )(?=[+-]?\d)", "_", tidy(re.sub("[;:#]", " ", name))) or "_"
    return f"{name}." if len(name) == 1 or name.encode()[-1] in _LATIN_1_SPACES else name


def write_division(entrants: Iterable[Entrant]) -> str:
    """A line for each, in the order of their numbers. The names must be `writable`."""
    return "".join(f"{each.name:<30} {each.rating or 0:>4} ; \n" for each in entrants)


def division_file(division: str) -> str:
    return f"{division.lower() or 'a'}.t"


def write_config(name: str, day: dt.date, divisions: Iterable[str], rounds: int | None) -> str:
    quoted = re.sub(r"[\\']", r"\\\g<0>", tidy(name))  # The value is run as Perl.
    lines = [
        "config tfile_encoding = 'utf8'",
        *(f"division {each or 'A'} {division_file(each)}" for each in divisions),
        f"config event_name = '{quoted}'",
        f"config event_date = '{day.isoformat()}'",
    ]
    if rounds:
        lines.append(f"config max_rounds = {rounds}")
    return "\n".join(lines) + "\n"

"""The three kinds of line that we take from `config.tsh`.

The rest can be Perl or a server's password. It is never run, kept or quoted in a message.
"""

import re
from typing import NamedTuple

from federation.names.folding import tidy
from tournaments.formats.titles import UNSTATED, Heading, Stated

_DIVISION = re.compile(r"(?i)division ([^\s#;]+) ([^\s#;,]+\.t)(?= ?#|$)")
_SETTING = re.compile(
    r"""(?i)config (event_name|event_date) ?= ?('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
)
_ANY_SETTING = re.compile(r"(?i)config \w+(?:\{[^}]*\})? ?=")
_DAY_RANGE = re.compile(
    r"(?i)(?P<before>(?:[^\W\d]+\.? )?)(?P<first>[0-9]{1,2})(?:st|nd|rd|th)? ?(?:[-–&]|to|and) ?"
    r"(?P<last>[0-9]{1,2})(?:st|nd|rd|th)?(?P<after>(?: [^\W\d]+\.?)?,? [0-9]{4})"
)


class Division(NamedTuple):
    name: str
    file: str
    line: int


class Config(NamedTuple):
    heading: Heading
    divisions: list[Division]


def is_config(text: str) -> bool:
    lines = map(tidy, text[:100_000].split("\n"))
    return any(_DIVISION.match(line) or _ANY_SETTING.match(line) for line in lines)


def public_config(text: str) -> str:
    """The division, event_name and event_date lines, without anything that follows on them."""
    return "".join(f"{line}\n" for line in map(public_line, text.split("\n")) if line)


def public_line(line: str, *, commented: bool = False) -> str:
    """What is read of a line, if anything. With `commented`, also of a setting after a #."""
    line = " ".join(line.lstrip("\ufeff").split())
    if commented and line.startswith("#") and (match := _SETTING.match(line.lstrip("# "))):
        return f"#{match[0]}"
    match = _DIVISION.match(line) or _SETTING.match(line)
    return match[0] if match else ""


def read(source: str, text: str) -> Config:
    divisions, settings = [], {}
    for number, line in enumerate(map(tidy, text.split("\n")), 1):
        if division := _DIVISION.match(line):
            divisions.append(Division(division[1].upper(), division[2], number))
        elif setting := _SETTING.match(line):
            value = re.sub(r"\\(\W)", r"\1", setting[2][1:-1]).strip()
            settings[setting[1].lower()] = Stated(value, number)
    name = settings.get("event_name", UNSTATED).text
    first, last = _days(settings.get("event_date", UNSTATED))
    return Config(Heading(source, name=name, first_day=first, last_day=last), divisions)


def _days(date: Stated) -> tuple[Stated, Stated]:
    """The first and last day of a date that may be a range, such as "March 2-3, 2024"."""
    if not (days := _DAY_RANGE.fullmatch(date.text)):
        return UNSTATED, date
    before, first, last, after = days.groups()
    return Stated(before + first + after, date.line), Stated(before + last + after, date.line)

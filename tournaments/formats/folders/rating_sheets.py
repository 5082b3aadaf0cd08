"""A `Name,Rating` sheet that is sent with results."""

import posixpath
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from federation.names.folding import LONGEST_NAME
from tournaments.formats.bounds import BrokenFile
from tournaments.formats.opening import (
    Opened,
    for_display,
    garbled_names,
    read_tables,
    without_column_choice,
)
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options, Reading
from tournaments.formats.records import Entrant, StartingRating, rating_text
from tournaments.formats.sheets.headings import Layout, vocabulary, word_key
from tournaments.formats.sheets.player_headings import player_layout
from tournaments.formats.sheets.players import read_listed, starting_rating

_FIELDS = ("id", "name", "first_name", "last_name", "club", "aliases", "rating", "games", "reason")
_DETAILS = {"club": "club, klub, oddiel, klubb, förening, клуб", "birth_year": "birth year"}
_HEADINGS = vocabulary(
    {
        "rating": "starting rating, start rating, initial rating, seed rating, old rating,"
        "ingångsrating, vstupný rating, входной рейтинг",
        "reason": "source, rating source, zdroj, källa, источник",
    }
)


class RatingRow(NamedTuple):
    person: Entrant
    spellings: tuple[str, ...]
    start: StartingRating | None
    sheet: str

    @property
    def place(self) -> str:
        return f"{self.sheet}:{self.person.line}"

    def __str__(self) -> str:
        name = self.person.name + f" ({self.person.id})" * bool(self.person.id)
        return f"{name}, {rating_text(self.start.rating) if self.start else '—'}"


@cache
def ratings_layout(usernames: bool) -> Layout:
    """A player list's, with only what bears on a starting rating."""
    listed = player_layout(_DETAILS, usernames)

    def understand(headings: Sequence[str]) -> list[str]:
        fields = zip(headings, listed.understand(headings), strict=True)
        own = [_HEADINGS.get(word_key(heading), field) for heading, field in fields]
        return [field if field in _FIELDS else "" for field in own]

    def missing(fields: Collection[str]) -> list[str]:
        return listed.missing(fields) + ["rating"] * ("rating" not in fields)

    return Layout(_FIELDS, understand, missing, lambda text, _cells: "rating" in word_key(text))


def read_ratings(opened: Opened, options: Options) -> tuple[list[RatingRow], Reading]:
    """A sheet's rows, and a reading with its problems."""
    try:
        reading, tables = read_tables(opened, ratings_layout(options.usernames), options)
    except BrokenFile as broken:
        return [], Reading(problems=[broken.problem])
    rows = []
    for table in tables:
        for listed in read_listed([table], _DETAILS, options, reading.problems):
            reading.players.append(listed)
            person = listed.person
            source = listed.reason or posixpath.basename(opened.name)[:LONGEST_NAME].strip()
            try:
                start = starting_rating(listed.rating, listed.games, source)
            except Unreadable as error:
                reading.problems.append(error.at(table.source, person.line))
                continue
            rows.append(RatingRow(person, (person.name, *listed.aliases), start, table.source))
    if not rows and not reading.errors:
        message = _("There are no players in this file.")
        reading.problems.append(Problem(message, {}, opened.name, warning=True))
    problems = [*reading.problems, *garbled_names(reading, options, opened.name)]
    reading.problems = for_display(without_column_choice(problems))
    return rows, reading

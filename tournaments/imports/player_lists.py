"""Reading a player list, with a column for each of a player's details."""

from dataclasses import replace

from django.core.exceptions import ValidationError

from federation.models import DETAILS
from tournaments.formats.files import read_players
from tournaments.formats.problems import Problem
from tournaments.formats.reading import Options, Reading, Source
from tournaments.formats.records import Entrant
from tournaments.formats.sheets.player_headings import player_layout

DETAIL_HEADINGS = {each.name: f"{each.name},{each.headings}".strip(",") for each in DETAILS}
PLAYER_FIELDS = player_layout(DETAIL_HEADINGS).fields


def read_player_list(source: Source, options: Options) -> Reading:
    """The players in a sheet. Each detail is checked and converted as its model field says."""
    reading = read_players(source, DETAIL_HEADINGS, options)
    bad_lines = {problem.line for problem in reading.errors}
    for index, listed in enumerate(reading.players):
        if listed.person.line not in bad_lines:
            person = _cleaned(listed.person, source.name, reading.problems)
            reading.players[index] = replace(listed, person=person)
    return reading


def _cleaned(person: Entrant, source: str, problems: list[Problem]) -> Entrant:
    details = dict(person.details)
    for detail in DETAILS:
        if detail.name in details and not detail.field.is_relation:
            try:
                details[detail.name] = detail.field.clean(details[detail.name], None)
            except ValidationError as error:
                values = {"label": detail.label, "error": " ".join(error.messages)}
                problems.append(Problem("%(label)s: %(error)s", values, source, person.line))
                del details[detail.name]
    return replace(person, details=details)

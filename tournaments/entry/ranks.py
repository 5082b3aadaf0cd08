"""Settling the order of tied players in a draft, and giving it tie-breaks of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from federation.fields import TieBreaksField
from federation.models import User
from federation.refusals import Refused
from tournaments.approval.versions import digest
from tournaments.entry.drafts import editing
from tournaments.entry.sections import editing_section
from tournaments.models import Revision, Section
from tournaments.standings import Standings, StandingsRow, section_table
from tournaments.standings.rows import by_points


class TieBreaksForm(forms.Form):
    tie_breaks = TieBreaksField(
        help_text=gettext_lazy("They apply to all sections. Leave them empty to use the pool's.")
    )


class RanksForm(forms.Form):
    """A rank for each player who is level on points with another."""

    seen = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, data: Any, table: Standings) -> None:
        super().__init__(data, initial={"seen": _digest(table)})
        self.ties = [(places, rows) for places, rows in by_points(table.rows) if len(rows) > 1]
        for places, rows in self.ties:
            text = _("With these points, the rank is from %(first)s to %(last)s.")
            text %= {"first": places[0], "last": places[-1]}
            first_lines: dict[int, int] = {}
            for row in rows:
                # A file's ranks can have gaps, and here they are places in the table.
                rank = row.given_rank and first_lines.setdefault(row.rank, row.line)
                if table.sets_ranks_aside:
                    rank = row.given_rank if row.given_rank in places else None
                self.fields[_field_name(row)] = forms.IntegerField(
                    label=row.entrant.name,
                    required=False,
                    initial=rank,
                    min_value=places[0],
                    max_value=places[-1],
                    error_messages=dict.fromkeys(["min_value", "max_value", "invalid"], text),
                    widget=forms.NumberInput({"class": "form-control"}),
                )

    def clean(self) -> None:
        """Refuse ranks that the table could not show, such as two seconds and no first."""
        for places, rows in self.ties:
            typed = [(self.cleaned_data.get(_field_name(row)), row) for row in rows]
            free, sharing = places.start, dict[int, list[StandingsRow]]()
            for rank, row in typed:
                if rank:
                    sharing.setdefault(rank, []).append(row)
            for rank, level in sorted(sharing.items()):
                if rank < free or rank + len(level) > places.stop:
                    text = _("Those who share a rank fill the places after it, as in 1, 1, 3.")
                    self.add_error(_field_name(level[-1]), text)
                free = rank + len(level)

    def groups(self) -> list[tuple[range, list[tuple[StandingsRow, forms.BoundField]]]]:
        return [(at, [(row, self[_field_name(row)]) for row in rows]) for at, rows in self.ties]

    def ranks(self) -> dict[str, int | None]:
        """By the id of each tied player."""
        tied = (row for _places, rows in self.ties for row in rows)
        return {row.entrant.id: self.cleaned_data[_field_name(row)] for row in tied}


def _field_name(row: StandingsRow) -> str:
    return f"rank-{row.entrant.id}"


def _digest(table: Standings) -> str:
    """Of what a page of ranks rests on: everyone's points and the ranks that they had."""
    return digest(sorted((row.entrant.id, row.points, row.given_rank) for row in table.rows))


def settle_ranks(section: Section, ranks: Mapping[str, int | None], *, seen: str, by: User) -> None:
    """Give tied players these ranks, by id. Any other who had a rank gets their place."""
    with editing_section(section, by) as contents:
        table = section_table(contents, section.revision, section.revision.tournament.pool)
        if _digest(table) != seen:
            raise Refused(_("The standings changed after you opened the page. Check the ranks."))
        settled = {row.entrant.id: row.given_rank and row.line for row in table.rows} | {**ranks}
        for number, each in contents.entrants.items():
            contents.entrants[number] = replace(each, rank=settled.get(each.id))
        contents.has_outdated_ranks = False


def remove_ranks(section: Section, *, by: User) -> None:
    with editing_section(section, by) as contents:
        contents.entrants = {n: replace(each, rank=None) for n, each in contents.entrants.items()}
        contents.has_outdated_ranks = False


def change_tie_breaks(revision: Revision, tie_breaks: Sequence[str], *, by: User) -> None:
    with editing(revision, by):
        revision.tie_breaks = list(tie_breaks)

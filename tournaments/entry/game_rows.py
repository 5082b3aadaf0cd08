"""All the rows of a round or a match, and what those of a club night share with them."""

import re
from math import ceil
from typing import Any

from django import forms

from tournaments.entry.game_forms import ScoresForm
from tournaments.entry.merging import Board, boards_of
from tournaments.entry.round_row import GameForm, row_for
from tournaments.formats import limits
from tournaments.formats.records import GameRecord, SectionRecord
from tournaments.standings import LARGE_FIELD


class Rows(forms.BaseFormSet):  # type: ignore[type-arg]
    extra: int

    def total_form_count(self) -> int:
        """Whatever a request claims, no more rows than its page had or than it has sent."""
        sent = (re.match(rf"{self.prefix}-([0-9]{{1,9}})-", name) for name in self.data)
        indexes = {found[1] for found in sent if found}
        offered = len(self.initial or ()) + self.extra
        return min(super().total_form_count(), max(offered, len(indexes)))


class MatchRows(Rows):
    def games(self) -> list[GameRecord]:
        """The rows that are filled in, each in a round of its own."""
        games = [form.board.game for form in self.forms if form.board]
        return [game._replace(round=str(number)) for number, game in enumerate(games, 1)]

    def typed(self) -> list[dict[str, Any]]:
        return [{box.name: box.data for box in form} for form in self.forms]


class RoundRows(Rows):
    def __init__(self, data: Any, *, opened: SectionRecord, **kwargs: Any) -> None:
        boards = boards_of(opened)
        super().__init__(data, initial=list(map(row_for, boards)), **kwargs)
        self.opened: dict[int | None, Board] = dict(enumerate(boards))

    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        return {**super().get_form_kwargs(index), "old": self.opened.get(index)}

    def outcome_in(self, index: int) -> str:
        """The outcome that one sent row comes to, read without the others."""
        arguments = self.get_form_kwargs(index)
        initial = row_for(arguments["old"]) if arguments["old"] else None
        form = GameForm(self.data, prefix=self.add_prefix(index), initial=initial, **arguments)
        form.full_clean()
        return form.outcome.key if form.outcome else str(form.cleaned_data.get("outcome", ""))

    def boards(self) -> list[Board]:
        """The round as it is typed. A row with a mistake stands for the game that it had."""
        boards = [form.old if form.errors else form.board for form in self.forms]
        return [board for board in boards if board]


def match_rows(data: Any, initial: list[dict[str, Any]] | None, **row: Any) -> MatchRows:
    formset = formset_of(ScoresForm, MatchRows, 0 if initial else 2)
    rows: MatchRows = formset(data, initial=initial, prefix="games", form_kwargs=row)
    return rows


def round_rows(data: Any, opened: SectionRecord, **row: Any) -> RoundRows:
    """A row for each saved game, and blank ones for those who are not paired.

    In a large field, the page adds the later ones as they are reached.
    """
    unpaired = len(opened.entrants) - len(opened.seated())
    blank = max(1, ceil(min(unpaired, LARGE_FIELD) / 2))
    formset = formset_of(GameForm, RoundRows, blank)
    rows: RoundRows = formset(data, opened=opened, prefix="games", form_kwargs=row)
    return rows


def formset_of(
    form: type[ScoresForm], rows: type[Rows], count: int, most: int = limits.ENTRANTS
) -> Any:
    return forms.formset_factory(
        form, rows, extra=count, max_num=most, absolute_max=most, validate_max=True
    )

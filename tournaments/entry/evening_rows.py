"""The form of a club night: its pool and day, and a row for each game."""

import datetime as dt
from collections.abc import Iterator, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from federation.fields import DayField
from federation.models import Federation, Player, Pool
from federation.names.folding import LONGEST_NAME
from tournaments.checks.events import game_error
from tournaments.checks.findings import from_problem
from tournaments.entry.evening_names import Names, without_id
from tournaments.entry.evening_times import NightTime
from tournaments.entry.evenings import SavedGame, TypedGame
from tournaments.entry.forms import time_field
from tournaments.entry.game_forms import ScoresForm
from tournaments.entry.game_rows import Rows, formset_of
from tournaments.entry.name_lookup import Entrants
from tournaments.entry.points import settle_points
from tournaments.entry.row_outcomes import OUTCOMES, RowOutcome
from tournaments.formats.problems import Unreadable
from tournaments.formats.records import Entrant, GameRecord, SectionRecord
from tournaments.wording import RESULTS

MOST_GAMES = 1_000
BLANK_ROWS = 3


class EveningForm(forms.Form):
    pool = forms.ModelChoiceField(Pool.objects.all(), widget=forms.HiddenInput)
    day = DayField(label=_("Day"))
    last = forms.IntegerField(min_value=0, max_value=10**15, widget=forms.HiddenInput)
    """The last game that was saved when the page was opened."""
    pool_was = forms.CharField(required=False, widget=forms.HiddenInput)
    day_was = forms.CharField(required=False, widget=forms.HiddenInput)
    """As they were then."""

    def clean_day(self) -> dt.date:
        day: dt.date = self.cleaned_data["day"]
        if day > Federation.today():
            raise forms.ValidationError(_("This day has not come yet."))
        return day


class EveningRow(ScoresForm):
    """One game, with its players as they are typed. Who those are is settled for all rows."""

    has_players = True

    saved = forms.IntegerField(required=False, widget=forms.HiddenInput)
    was = forms.CharField(required=False, widget=forms.HiddenInput)
    """The saved game that the row was opened with, and its `essence` then."""
    time = time_field("")

    def __init__(self, *args: Any, pool: Pool, **kwargs: Any) -> None:
        super().__init__(*args, pool=pool, entrants=Entrants({}), **kwargs)
        self.game: GameRecord | None = None
        self.fields["time"].widget.attrs |= {
            "class": "form-control",
            "aria-label": _("Time of day"),
        }

    @property
    def names(self) -> dict[int, str]:
        """By seat, for the seats that are filled."""
        typed = getattr(self, "cleaned_data", {})
        return {seat: name for seat in self.seat_numbers if (name := typed.get(f"player{seat}"))}

    def clean(self) -> None:
        scores = [self.cleaned_data.get(f"score{seat}") for seat in self.seat_numbers]
        # Emptying the boxes takes the game out, whatever outcome or time is left standing.
        if self.errors or not (self.names or any(scores)):
            return
        if len(self.names) < 2:
            raise forms.ValidationError(_("A player is missing."))
        if any(len(without_id(name)) > LONGEST_NAME for name in self.names.values()):
            raise forms.ValidationError(_("A name is too long."))
        seated = {seat: number for number, seat in enumerate(self.names, 1)}
        try:
            game = self.read_game(seated, OUTCOMES[self.cleaned_data["outcome"]][1])
        except Unreadable as unreadable:
            raise forms.ValidationError(str(from_problem(unreadable.at()))) from None
        self.game = game._replace(round="1")


class EveningRows(Rows):
    def typed_names(self) -> Iterator[tuple[int, str]]:
        self.is_valid()
        for number, form in enumerate(self.forms, 1):
            for name in form.names.values():
                yield number, name

    def typed_games(self, pool: Pool, names: Names) -> list[TypedGame] | None:
        """Each row's game, or None while a row is wrong or a name is unsettled."""
        filled = [form for form in self.forms if form.game]
        games = dict(zip(filled, settle_points([form.game for form in filled], pool), strict=True))
        typed = []
        for index, form in enumerate(self.forms):
            data = getattr(form, "cleaned_data", {})
            row = TypedGame(index, data.get("saved") or 0, data.get("was", ""))
            if form.game:
                row.game, row.when = games[form], NightTime(data["time"])
                row.players = [names.players[n] for n in form.names.values() if n in names.players]
                if len(row.players) == len(form.names) and (error := _error(row, pool)):
                    form.add_error(None, error)
            typed.append(row)
        is_settled = all(name in names.players for _row, name in self.typed_names())
        return typed if self.is_valid() and is_settled else None

    def mark_games_to_come(self, typed: Sequence[TypedGame], evening: dt.date) -> None:
        text = _("This game is after midnight. Give the day on which the evening began.")
        today = Federation.today()
        for row in typed:
            if row.when.day_in(evening) > today:
                self.forms[row.index].add_error(None, text)


def _error(row: TypedGame, pool: Pool) -> str:
    def as_entrant(player: Player) -> Entrant:
        return Entrant(player.name, player.public_id or f"new {id(player)}")

    assert row.game
    entrants = dict(enumerate(map(as_entrant, row.players), 1))
    return game_error(SectionRecord(entrants=entrants), row.game, pool)


def evening_rows(data: Any, saved: Sequence[SavedGame], pool: Pool) -> EveningRows:
    """The rows that were sent or, without those, the saved games and some blank rows."""
    formset = formset_of(EveningRow, EveningRows, BLANK_ROWS, MOST_GAMES)
    initial = list(map(_row_for, saved)) if data is None else None
    rows: EveningRows = formset(data, initial=initial, prefix="games", form_kwargs={"pool": pool})
    return rows


def _row_for(saved: SavedGame) -> dict[str, Any]:
    """A stored game as it would have been typed, so that typing over it needs nothing else."""
    [section] = saved.event.sections
    [game] = section.games
    row = {"saved": saved.revision.pk, "was": saved.essence, "time": saved.event.time}
    outcome = RowOutcome.of(game)
    if game.result and not game.scores and game.status.is_played and not outcome.is_awarded:
        row["score1"], outcome = RESULTS[game.result], RowOutcome(game.status)
    for seat, number in enumerate(game.seats, 1):
        row[f"player{seat}"] = f"{section.entrants[number].name} ({section.entrants[number].id})"
        row[f"abandoned{seat}"] = seat in game.abandoned
    for seat, score in enumerate(game.scores, 1):
        row[f"score{seat}"] = str(score)
    return row | {"outcome": outcome.key}

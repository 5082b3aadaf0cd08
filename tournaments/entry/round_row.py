"""A row of a round: who played, and how what is typed changes the game that it had."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from federation.names.folding import fold
from tournaments.entry.game_forms import ScoresForm
from tournaments.entry.merging import Board
from tournaments.entry.name_lookup import entrant_label
from tournaments.entry.row_outcomes import (
    OUTCOMES,
    RowOutcome,
    bye_left,
    outcome_left,
    read_bye,
    settles_game,
)
from tournaments.entry.widgets import HiddenBox
from tournaments.formats.records import BYE_RESULTS, GameRecord, Result, Status


def row_for(board: Board) -> dict[str, Any]:
    """A stored game as it would have been typed."""
    game = board.game
    row: dict[str, Any] = dict.fromkeys(["outcome", "shown"], RowOutcome.of(game).key)
    for seat, number in enumerate(game.seats, 1):
        row[f"player{seat}"] = entrant_label(number, board.players[number])
    for seat, score in enumerate(game.scores, 1):
        row[f"score{seat}"] = str(score)
    return row | {f"abandoned{seat}": True for seat in game.abandoned}


class GameForm(ScoresForm):
    """One game of a round, which also says who played it. `old` is what the row was opened with.

    The hidden `shown` is the outcome that the page itself put in the list. Any other one there is
    the user's choice, and otherwise the outcome follows what is typed.
    """

    has_players = True
    has_byes = True

    shown = forms.CharField(required=False, widget=HiddenBox)

    def __init__(
        self, *args: Any, round: str, unrated: bool, old: Board | None = None, **kwargs: Any
    ) -> None:
        self.round, self.unrated, self.old = round, unrated, old
        super().__init__(*args, **kwargs)
        self.outcome: RowOutcome | None = None
        """What the row comes to, as soon as its players are clear."""

    def has_changed(self) -> bool:
        """A row that is left as it was is read too, since its game must suit the pool."""
        return bool(self.old) or super().has_changed()

    def read(self) -> Board | None:
        boxes = [name for name in self.fields if name not in ("outcome", "shown")]
        # Emptying the boxes takes the game out, whatever outcome is left standing.
        if not any(self.cleaned_data[box] for box in boxes):
            return None
        is_chosen = self.cleaned_data["outcome"] != self._shown()
        if self.old and set(self.changed_data).isdisjoint(boxes + ["outcome"] * is_chosen):
            self.outcome = RowOutcome.of(self.old.game)
            return self.old
        self._drop_replaced_score()
        seated, says_bye = self._seated()
        outcome = OUTCOMES[self.cleaned_data["outcome"]][1]
        if self.old and not is_chosen:
            outcome = self._typed_over(self.old.game, seated, says_bye)
        self.outcome = outcome
        if says_bye or outcome.status is Status.BYE:
            game = self._read_bye(seated, outcome.result)
        elif len(seated) < 2:
            raise forms.ValidationError(_("A player is missing. For a bye, type “bye” instead."))
        else:
            game = self.read_game(seated, outcome)
        if self.unrated:
            game = game.left_unrated()
        self.outcome = RowOutcome.of(game)
        return Board.of(game._replace(round=self.round), self.entrants.entrants)

    def _shown(self) -> str:
        return str(self.data.get(self.add_prefix("shown"), self.initial.get("shown", "")))

    def _drop_replaced_score(self) -> None:
        """A whole result in the first box also replaces the saved score in the second."""
        if "score2" not in self.changed_data and settles_game(self.cleaned_data["score1"]):
            self.cleaned_data["score2"] = ""

    def _seated(self) -> tuple[dict[int, int], bool]:
        """The start number in each seat that has a player, and whether another says "bye"."""
        seated, says_bye = {}, False
        for seat in self.seat_numbers:
            text = self.cleaned_data[f"player{seat}"]
            if seat <= 2 and _says_bye(text):
                says_bye = True
            elif text:
                seated[seat] = self.entrants.find(text)
        return seated, says_bye

    def _typed_over(self, old: GameRecord, seated: Mapping[int, int], says_bye: bool) -> RowOutcome:
        if old.status is Status.BYE and len(seated) == 1:
            return bye_left(old, self._bye_text(*seated))
        if says_bye or old.status is Status.BYE:
            return RowOutcome()
        texts = [self.cleaned_data[f"score{seat}"] for seat in self.seat_numbers]
        return outcome_left(old, tuple(seated.values()), texts[: max(2, len(seated))])

    def _bye_text(self, seat: int) -> str:
        """What is typed beside the player or, failing that, on the other side of the row."""
        own, other = (self.cleaned_data[f"score{each}"] for each in (seat, 2 if seat == 1 else 1))
        if own and other.isdigit() and other not in ("0", "1"):
            raise forms.ValidationError(_("A bye has one score at most. Empty the other box."))
        return str(own or other)

    def _read_bye(self, seated: Mapping[int, int], decided: Result | None) -> GameRecord:
        if len(seated) != 1:
            raise forms.ValidationError(_("A bye has exactly one player."))
        [(seat, number)] = seated.items()
        scores, typed = read_bye(self._bye_text(seat), seat)
        result = decided or typed
        return GameRecord("", (number,), scores, BYE_RESULTS[result], Status.BYE)


def _says_bye(text: str) -> bool:
    return fold(text) in ("bye", fold(str(_("bye"))))

"""The scores and outcome of one game: a row of a match, and most of a row of a round."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from federation.models import Pool
from tournaments.checks.events import game_error
from tournaments.checks.findings import from_problem
from tournaments.entry.merging import Board
from tournaments.entry.name_lookup import Entrants
from tournaments.entry.points import POINTS
from tournaments.entry.row_fields import outcome_field, seat_fields
from tournaments.entry.row_outcomes import OUTCOMES, RowOutcome, read_scores
from tournaments.formats.problems import Unreadable
from tournaments.formats.records import GameRecord, Result, SectionRecord

SEATS = range(1, 5)
_SEAT_PARTS = ("player", "score", "abandoned")


def seats_for(pool: Pool, *filled: int) -> range:
    """The seats that a form has: the pool's, and any more that are filled, so that none is lost."""
    return range(1, max([pool.most_seats, *filled]) + 1)


class ScoresForm(forms.Form):
    """One game of a match, whose players are the section's entrants in order."""

    has_players = False
    has_byes = False

    def __init__(
        self, *args: Any, pool: Pool, entrants: Entrants, seats: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.pool, self.entrants = pool, entrants
        self.board: Board | None = None
        filled = [seat for seat in SEATS if self.holds(f"player{seat}", f"score{seat}")]
        self.seat_numbers = seats_for(pool, seats, *filled)
        gave_up = self.holds(*(f"abandoned{seat}" for seat in SEATS))
        has_ticks = pool.rates_abandoned or gave_up
        self.fields |= seat_fields(self.seat_numbers, self.has_players, has_ticks, get_language())
        held = self.initial.get("outcome"), self.data.get(self.add_prefix("outcome"))
        self.fields["outcome"] = outcome_field(self.has_byes, not pool.needs_scores, held)

    def holds(self, *names: str) -> bool:
        """Whether any of these boxes was sent filled in, or begins so."""
        if any(map(self.initial.get, names)):
            return True
        return self.is_bound and any(self.data.get(self.add_prefix(name)) for name in names)

    def parts(self) -> dict[str, Any]:
        """What `game_row.html` shows. A template is slow to look things up in a form itself."""
        written = {}
        for name, field in self.fields.items():
            box, attrs = self[name], {"aria-invalid": "true"} if name in self.errors else None
            written[name] = field.widget.render(box.html_name, box.value(), attrs)
        seats = []
        for seat in self.seat_numbers:
            seats.append([written.pop(f"{part}{seat}", "") for part in _SEAT_PARTS])
        return {
            "seats": seats,
            "others": [written.pop("outcome"), *written.values()],
            "errors": [error for errors in self.errors.values() for error in errors],
            "is_saved": bool(self.initial.get("shown")),
        }

    def clean(self) -> None:
        if self.errors or not self.entrants.entrants:
            return
        try:
            board = self.read()
        except Unreadable as unreadable:
            raise forms.ValidationError(str(from_problem(unreadable.at()))) from None
        if board is None:
            return
        if error := game_error(SectionRecord(entrants=board.players), board.game, self.pool):
            is_too_large = len(board.game.seats) > self.pool.most_seats
            raise forms.ValidationError(f"{board.label}. {error}" if is_too_large else error)
        self.board = board

    def read(self) -> Board | None:
        if not any(self.cleaned_data.values()):
            return None
        seated = {number: number for number in self.entrants.entrants}
        game = self.read_game(seated, OUTCOMES[self.cleaned_data["outcome"]][1])
        return Board.of(game, self.entrants.entrants)

    def read_game(self, seated: Mapping[int, int], outcome: RowOutcome) -> GameRecord:
        """The game between the start numbers in these seats."""
        for seat in self.seat_numbers:
            if self.cleaned_data[f"score{seat}"] and seat not in seated:
                raise forms.ValidationError(_("Score %(seat)s has no player.") % {"seat": seat})
        texts = [self.cleaned_data[f"score{seat}"] for seat in seated]
        scores, (status, result) = read_scores(texts, outcome)
        if result and POINTS.get(scores, result) is not result:
            raise forms.ValidationError(_("The two sides of this game disagree about its result."))
        if not scores and not result:
            raise forms.ValidationError(_("Give the scores, or choose a result."))
        if result and len(seated) > 2:
            raise forms.ValidationError(_("At a table of three or four, the scores decide."))
        if result is Result.NEITHER and status.is_played and outcome.result is not result:
            text = _("For 0–0, choose in the list: a forfeit by both, or a game that was played.")
            raise forms.ValidationError(text)
        abandoned = [n for n, s in enumerate(seated, 1) if self.cleaned_data.get(f"abandoned{s}")]
        return GameRecord("", tuple(seated.values()), scores, result, status, tuple(abandoned))

"""A row for each game: the forms behind a round and behind a match."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.forms import BoundField
from django.utils.translation import gettext_lazy as _

from federation.fields import LineField
from federation.models import Pool
from federation.names.folding import fold, name_key
from tournaments.checks.events import game_error
from tournaments.checks.findings import from_problem
from tournaments.formats import limits
from tournaments.formats.outcomes import forfeit_in_scores, read_outcome
from tournaments.formats.problems import Unreadable
from tournaments.formats.records import Entrant, GameRecord, Result, SectionRecord, Status

OUTCOMES: Mapping[str, tuple[Any, Status, Result | None]] = {
    "": (_("As scored"), Status.PLAYED, None),
    "1-0": ("1–0", Status.PLAYED, Result.WIN),
    "draw": ("½–½", Status.PLAYED, Result.DRAW),
    "0-1": ("0–1", Status.PLAYED, Result.LOSS),
    "forfeit": (_("Forfeit, as scored"), Status.FORFEIT, None),
    "forfeit 1-0": (_("Forfeit, 1–0"), Status.FORFEIT, Result.WIN),
    "forfeit 0-1": (_("Forfeit, 0–1"), Status.FORFEIT, Result.LOSS),
    "forfeit 0-0": (_("Forfeit by both"), Status.FORFEIT, Result.NEITHER),
    "forfeit draw": (_("Unplayed draw"), Status.FORFEIT, Result.DRAW),
    "bye": (_("Bye, 1 point"), Status.BYE, None),
    "bye draw": (_("Bye, ½ point"), Status.BYE, Result.DRAW),
    "bye 0": (_("Bye, no point"), Status.BYE, Result.LOSS),
}
_OUTCOME_OF = {(status, result): key for key, (_label, status, result) in OUTCOMES.items()} | {
    (Status.BYE, Result.WIN): "bye",
    (Status.BYE, Result.NEITHER): "bye 0",
}
_POINTS: Mapping[tuple[int, ...], Result] = {(1, 0): Result.WIN, (0, 1): Result.LOSS}


class Entrants:
    """Finds an entrant from a start number, a name, or the first letters of its words."""

    def __init__(self, entrants: Mapping[int, Entrant]) -> None:
        self.entrants = entrants
        self.numbers = {self.label(number): [number] for number in entrants}
        for number, entrant in entrants.items():
            self.numbers.setdefault(name_key(entrant.name), []).append(number)

    def label(self, number: int) -> str:
        return f"{number} {self.entrants[number].name}"

    def find(self, text: str) -> int:
        if re.fullmatch("[0-9]{1,6}", text) and int(text) in self.entrants:
            return int(text)
        words = fold(text).split() or [text]
        found = self.numbers.get(text) or self.numbers.get(name_key(text)) or self._begun(words)
        if not found:
            raise forms.ValidationError(_("No entrant matches “%(text)s”.") % {"text": text})
        if len(found) > 1:
            values = {"text": text, "players": ", ".join(map(self.label, found[:5]))}
            raise forms.ValidationError(_("“%(text)s” could be %(players)s.") % values)
        return found[0]

    def _begun(self, words: list[str]) -> list[int]:
        """The entrants in whose name each of these begins a word."""
        found = []
        for number, entrant in self.entrants.items():
            name = f" {name_key(entrant.name)}"
            if all(f" {word}" in name for word in words):
                found.append(number)
        return found

    def row_for(self, game: GameRecord) -> dict[str, Any]:
        """A stored game as it would have been typed."""
        return {
            **{f"player{n}": self.label(seat) for n, seat in enumerate(game.seats, 1)},
            **{f"score{n}": str(score) for n, score in enumerate(game.scores, 1)},
            **{f"abandoned{n}": True for n in game.abandoned},
            "outcome": _OUTCOME_OF[game.status, game.result],
        }


class ScoresForm(forms.Form):
    """One game of a match, whose players are the section's entrants in order."""

    def __init__(
        self, *args: Any, pool: Pool, entrants: Entrants, abandoned: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.pool, self.entrants = pool, entrants
        self.seat_numbers = range(1, pool.most_seats + 1)
        self.game: GameRecord | None = None
        for seat in self.seat_numbers:
            self.fields[f"score{seat}"] = _box(_("Score %(seat)s") % {"seat": seat}, "score")
            if pool.rates_abandoned or abandoned:
                self.fields[f"abandoned{seat}"] = forms.BooleanField(required=False)
        self.fields["outcome"] = forms.ChoiceField(
            required=False,
            choices=[(key, each[0]) for key, each in OUTCOMES.items() if self.offers(each[1])],
            widget=forms.Select({"class": "form-select outcome", "aria-label": _("Outcome")}),
        )

    def offers(self, status: Status) -> bool:
        return status is not Status.BYE

    def is_blank(self) -> bool:
        return not any(self.cleaned_data.values())

    def seats(self) -> Iterator[dict[str, BoundField]]:
        for seat in self.seat_numbers:
            names = {part: f"{part}{seat}" for part in ("player", "score", "abandoned")}
            yield {part: self[name] for part, name in names.items() if name in self.fields}

    def clean(self) -> None:
        if self.errors or self.is_blank() or not self.entrants.entrants:
            return
        _label, status, result = OUTCOMES[self.cleaned_data["outcome"]]
        seated, status = self.seated(status)
        for seat in set(self.seat_numbers) - set(seated):
            if self.cleaned_data[f"score{seat}"] and status is not Status.BYE:
                raise forms.ValidationError(_("Score %(seat)s has no player.") % {"seat": seat})
        texts = tuple(self.cleaned_data[f"score{seat}"] for seat in seated)
        if forfeit := forfeit_in_scores(texts):
            texts, status, result = (), Status.FORFEIT, forfeit
        try:
            scores, result = read_outcome(texts, result)
        except Unreadable as unreadable:
            raise forms.ValidationError(str(from_problem(unreadable.at()))) from None
        if result and _POINTS.get(scores, result) is not result:
            raise forms.ValidationError(_("The two sides of this game disagree about its result."))
        if not scores and not result and status is not Status.BYE:
            raise forms.ValidationError(_("Give the scores, or choose a result."))
        if result and len(seated) > 2:
            raise forms.ValidationError(_("At a table of three or four, the scores decide."))
        if result is Result.NEITHER and status is Status.PLAYED:
            raise forms.ValidationError(_("0–0 is only for a forfeit by both players."))
        abandoned = [n for n, s in enumerate(seated, 1) if self.cleaned_data.get(f"abandoned{s}")]
        game = GameRecord("", tuple(seated.values()), scores, result, status, tuple(abandoned))
        if error := game_error(
            SectionRecord(entrants=dict(self.entrants.entrants)), game, self.pool
        ):
            raise forms.ValidationError(error)
        self.game = game

    def seated(self, status: Status) -> tuple[dict[int, int], Status]:
        """The start number in each seat that is taken, and the status that this implies."""
        return {number: number for number in self.entrants.entrants}, status


class GameForm(ScoresForm):
    """One game of a round, which also says who played it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for seat in self.seat_numbers:
            self.fields[f"player{seat}"] = _box(_("Player %(seat)s") % {"seat": seat}, "player")
            self.fields[f"score{seat}"].widget.attrs["placeholder"] = _("Score")

    def offers(self, status: Status) -> bool:
        return True

    def is_blank(self) -> bool:
        """Whether a row's boxes are empty, which takes its game out whatever outcome is left
        standing.
        """
        return not any(self.cleaned_data[box] for box in self.fields if box != "outcome")

    def seated(self, status: Status) -> tuple[dict[int, int], Status]:
        texts = {seat: self.cleaned_data[f"player{seat}"] for seat in self.seat_numbers}
        if fold(texts[2]) in ("bye", fold(str(_("bye")))):
            texts[2], status = "", Status.BYE
        seated = {seat: self.entrants.find(text) for seat, text in texts.items() if text}
        if status is Status.BYE and len(seated) != 1:
            raise forms.ValidationError(_("A bye has exactly one player."))
        if status is not Status.BYE and len(seated) < 2:
            raise forms.ValidationError(_("A player is missing. For a bye, type “bye” instead."))
        return seated, status


def _box(label: str, role: str) -> LineField:
    attrs = {"class": f"form-control {role}", "aria-label": label, "autocomplete": "off"}
    attrs["placeholder"] = label
    return LineField(required=False, max_length=200, widget=forms.TextInput(attrs))


class BaseGameRows(forms.BaseFormSet):  # type: ignore[type-arg]
    def games(self, section: SectionRecord, round: str | None) -> list[GameRecord]:
        """The rows that are filled in: all in one round, or without it each in its own."""
        games: list[GameRecord] = [form.game for form in self.forms if form.game]
        played = [game for game in games + section.games if game.status is Status.PLAYED]
        # Where every score is 1 or 0, they are points and not scores.
        points = not self.form_kwargs["pool"].needs_scores and all(
            game.scores in _POINTS for game in played if game.scores
        )
        for index, game in enumerate(games):
            if points and game.scores in _POINTS and not game.result:
                game = game._replace(scores=(), result=_POINTS[game.scores])
            games[index] = game._replace(round=str(index + 1) if round is None else round)
        return games


def game_rows(form: type[ScoresForm], data: Any, *, blank: int, **kwargs: Any) -> BaseGameRows:
    """The formset of a round or a match.

    Sent rows are read whole, and never compared with what is stored.
    """
    initial = kwargs.pop("initial", None)
    rows: Any = forms.formset_factory(
        form, BaseGameRows, extra=blank, max_num=limits.ENTRANTS, validate_max=True
    )
    bound: BaseGameRows = rows(
        data, initial=None if data else initial, prefix="games", form_kwargs=kwargs
    )
    return bound

"""The calculator's form. Its values are in the address, so a calculation can be shared."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from django import forms
from django.forms import BoundField
from django.utils.translation import gettext_lazy as _

from federation.fields import PlayerField
from federation.models import Player, Pool
from ratings.models import traits_of
from ratings.previews.calculator import ImaginedGame, TypedRating
from ratings.visibility import public_players
from tournaments.formats import limits
from tournaments.formats.records import Result
from tournaments.wording import RESULTS

FEWEST_ROWS, MOST_ROWS = 4, 40
_RATING = re.compile(r"[0-9]{1,5}([.,][0-9]{1,4})?")


class _PersonField(PlayerField):
    """A player, or a number. That is a rating, unless `takes_ids` and it is a player's id."""

    takes_ids = False

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(among=public_players, **kwargs)
        self.widget.attrs["placeholder"] = _("Name or rating")

    def numbered(self, value: Any) -> Player | None:
        """The player whom this means, if it can also be a rating."""
        if _RATING.fullmatch(self.to_python(value)):
            with suppress(forms.ValidationError):
                return super().clean(value)
        return None

    def clean(self, value: Any) -> Any:
        text = self.to_python(value)
        if not _RATING.fullmatch(text):
            return super().clean(value)
        if self.takes_ids and (player := self.numbered(value)):
            return player
        if (rating := Decimal(text.replace(",", "."))) < 1:
            raise forms.ValidationError(_("A rating is at least 1."))
        return TypedRating(rating)


class VersusForm(forms.Form):
    other = PlayerField(label=_("Compare with"), among=public_players)


class CalculatorForm(forms.Form):
    player = _PersonField(label=_("Player"))
    games = forms.IntegerField(
        label=_("Earlier games"),
        required=False,
        min_value=0,
        max_value=limits.EARLIER_GAMES,
        help_text=_("For a typed rating. Empty means an established player."),
    )
    deviation = forms.IntegerField(
        label=_("Deviation"),
        required=False,
        min_value=1,
        max_value=350,
        help_text=_("For all typed ratings. Empty means a newcomer's."),
    )
    junior = forms.BooleanField(label=_("The player is a junior"), required=False)
    match = forms.BooleanField(label=_("It is a match, not a tournament"), required=False)

    def __init__(self, data: Any, pool: Pool) -> None:
        is_sent = any(f"opponent{n}" in data for n in range(1, MOST_ROWS + 1))
        super().__init__(data if is_sent else None, initial=data.dict())
        traits = traits_of(pool)
        for name, is_used in [("deviation", traits.has_deviation), ("junior", traits.uses_age)]:
            if not is_used:
                del self.fields[name]
        filled = max((n for n in range(1, MOST_ROWS + 1) if data.get(f"opponent{n}")), default=0)
        self.row_numbers = range(1, min(max(FEWEST_ROWS, filled + 3), MOST_ROWS) + 1)
        self.outcome_names = ["own", "other"] if pool.needs_scores else ["result"]
        results = [(each.value, RESULTS[each]) for each in (Result.WIN, Result.DRAW, Result.LOSS)]
        limit: dict[str, Any] = {
            "min_value": -limits.SCORE,
            "max_value": limits.SCORE,
            "required": False,
        }
        for n in self.row_numbers:
            self.fields[f"opponent{n}"] = _PersonField(label=_("Opponent"), required=False)
            if pool.needs_scores:
                self.fields[f"own{n}"] = forms.IntegerField(label=_("Own score"), **limit)
                self.fields[f"other{n}"] = forms.IntegerField(label=_("Their score"), **limit)
            else:
                self.fields[f"result{n}"] = forms.ChoiceField(
                    label=_("Result"), choices=results, required=False
                )
        self._ask_about_ids()

    def _ask_about_ids(self) -> None:
        """Add the question what is meant, if a number that was typed is also a player's id."""
        numbered = {}
        for name, field in self.fields.items():
            if isinstance(field, _PersonField) and (player := field.numbered(self.data.get(name))):
                numbered[field] = player
        if not numbered:
            return
        # An answer names the numbers that it is about, so that others are asked about anew.
        about = "_".join(sorted({each.public_id for each in numbered.values()}))
        for field in numbered:
            field.takes_ids = self.data.get("numbers") == f"ids_{about}"
        labels = dict.fromkeys(each.label for each in numbered.values())
        players = _("Players: %(players)s") % {"players": ", ".join(labels)}
        unanswered = _("A number here is also a player's id. Choose one.")
        self.fields["numbers"] = forms.ChoiceField(
            label=_("What do the numbers mean?"),
            choices=[(f"ratings_{about}", _("Ratings")), (f"ids_{about}", players)],
            widget=forms.RadioSelect,
            error_messages={"required": unanswered, "invalid_choice": unanswered},
        )

    def rows(self) -> Iterator[list[BoundField]]:
        for n in self.row_numbers:
            yield [self[f"{name}{n}"] for name in ("opponent", *self.outcome_names)]

    def clean(self) -> None:
        data = self.cleaned_data
        self.imagined: list[ImaginedGame] = []
        if self.errors:
            return
        for n in self.row_numbers:
            opponent = data[f"opponent{n}"]
            outcome = [data[f"{name}{n}"] for name in self.outcome_names]
            if not opponent:
                if any(isinstance(each, int) for each in outcome):
                    self.add_error(f"opponent{n}", _("Say whom these scores were against."))
            elif isinstance(opponent, Player) and opponent == data["player"]:
                self.add_error(f"opponent{n}", _("The same player is entered twice."))
            elif None in outcome or "" in outcome:
                self.add_error(f"opponent{n}", _("Give the scores, or choose a result."))
            elif len(outcome) == 1:
                self.imagined.append(ImaginedGame(self._described(opponent), Result(outcome[0])))
            else:
                self.imagined.append(ImaginedGame(self._described(opponent), None, tuple(outcome)))
        if not self.imagined and not self.errors:
            raise forms.ValidationError(_("Give the result of at least one game."))
        self.own = self._described(data["player"], data["games"])

    def _described(
        self, person: Player | TypedRating, games: int | None = None
    ) -> Player | TypedRating:
        if isinstance(person, Player):
            return person
        return TypedRating(person.rating, games, self.cleaned_data.get("deviation"))

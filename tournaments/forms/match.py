"""The short form for a single game or a match."""

import re
from typing import Any

from django import forms
from django.forms import BoundField
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

from federation.actions import assign_ids
from federation.forms import DayField, LineField
from federation.models import Player, Pool
from federation.names import LONGEST_NAME, name_key
from tournaments.formats.records import Entrant
from tournaments.forms.details import time_field


class MatchForm(forms.Form):
    date = DayField(label=_("Day"))
    time = time_field(_("Orders the games of one day."))
    name = LineField(label=_("Name, if it has one"), max_length=LONGEST_NAME, required=False)
    add_new = forms.BooleanField(
        label=_("Add the unknown names as new players"), required=False, widget=forms.HiddenInput
    )

    def __init__(self, *args: Any, pool: Pool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.seat_names = [f"player{seat}" for seat in range(1, pool.most_seats + 1)]
        self.players: list[Player] = []
        for seat, name in enumerate(self.seat_names, 1):
            attrs = {
                "list": "suggested-players",
                "autocomplete": "off",
                "hx-get": reverse_lazy("suggest_players"),
                "hx-trigger": "input changed delay:150ms",
                "hx-target": "#suggested-players",
            }
            self.fields[name] = LineField(
                label=_("Player %(seat)s") % {"seat": seat},
                required=seat <= 2,
                max_length=LONGEST_NAME + 50,
                widget=forms.TextInput(attrs),
            )

    def seat_fields(self) -> list[BoundField]:
        return [self[name] for name in self.seat_names]

    def clean(self) -> None:
        texts = {name: text for name in self.seat_names if (text := self.cleaned_data.get(name))}
        for name, text in texts.items():
            try:
                self.players.append(self._find(text))
            except forms.ValidationError as error:
                self.add_error(name, error)
        if self.errors:
            return
        if list(texts) != self.seat_names[: len(texts)]:
            raise forms.ValidationError(_("Fill in the players from the first, without a gap."))
        if len({player.pk or player.key for player in self.players}) < len(self.players):
            raise forms.ValidationError(_("The same player is entered twice."))
        assign_ids(self.players)

    def entrants(self) -> dict[int, Entrant]:
        if not self.is_valid():
            return {}
        return {n: Entrant(each.name, each.public_id) for n, each in enumerate(self.players, 1)}

    def _find(self, text: str) -> Player:
        """The player of a suggestion such as "Ann Lee (P12)", of an id, or of a name."""
        suggested = re.fullmatch(r".*\((.+)\)", text)
        found = list(Player.objects.filter(public_id=suggested[1] if suggested else text))
        found = found or list(Player.objects.called(text))
        if len(found) > 1:
            values = {"text": text, "players": ", ".join(each.label for each in found)}
            raise forms.ValidationError(_("“%(text)s” could be %(players)s.") % values)
        if found:
            return found[0]
        self.fields["add_new"].widget = forms.CheckboxInput()
        if not self.cleaned_data["add_new"] or len(text) > LONGEST_NAME:
            raise forms.ValidationError(_("We have no player called “%(text)s”.") % {"text": text})
        return Player(name=text, key=name_key(text))

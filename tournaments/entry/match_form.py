"""The short form for a single game or a match."""

from typing import Any

from django import forms
from django.forms import BoundField
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from federation.database import require_writing
from federation.fields import DayField, LineField, PlayerField
from federation.models import Player, Pool
from federation.names.folding import LONGEST_NAME, name_key, tidy, username_key
from federation.players.records import assign_ids
from tournaments.entry.forms import time_field
from tournaments.entry.game_forms import SEATS, seats_for
from tournaments.formats.records import Entrant


def present_moment() -> dict[str, str]:
    """What a new match's form begins with."""
    now = timezone.localtime()
    day, time = now.date().isoformat(), f"{now:%H:%M}:00"
    return {"date": day, "time": time, "today": day, "now": time}


class MatchForm(forms.Form):
    date = DayField(label=_("Day"))
    time = time_field(_("Orders the games of one day."))
    name = LineField(label=_("Name, if it has one"), max_length=LONGEST_NAME, required=False)
    add_new = forms.BooleanField(
        label=_("Add the unknown names as new players"), required=False, widget=forms.HiddenInput
    )
    today = forms.DateField(required=False, widget=forms.HiddenInput)
    now = forms.TimeField(required=False, widget=forms.HiddenInput)
    """The day and time that the form came filled in with. That time is only meant for that day."""

    def __init__(self, *args: Any, pool: Pool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.key_of = username_key if pool.has_usernames else name_key
        typed = self.data or self.initial
        filled = [seat for seat in SEATS if typed.get(f"player{seat}")]
        self.seat_names = [f"player{seat}" for seat in seats_for(pool, *filled)]
        self.players: list[Player] = []
        for seat, name in enumerate(self.seat_names, 1):
            self.fields[name] = PlayerField(
                pool=pool, label=_("Player %(seat)s") % {"seat": seat}, required=seat <= 2
            )
        self.fields["player1"].widget.attrs["autofocus"] = not self.is_bound

    def seat_fields(self) -> list[BoundField]:
        return [self[name] for name in self.seat_names]

    def clean(self) -> None:
        for name in self.seat_names:
            if not self.has_error(name, "unknown"):
                continue
            self.fields["add_new"].widget = forms.CheckboxInput()
            text = tidy(self.data[name])
            if self.cleaned_data["add_new"] and len(text) <= LONGEST_NAME:
                del self.errors[name]
                self.cleaned_data[name] = Player(name=text, key=name_key(text), tentative=True)
        if self.errors:
            return
        data = self.cleaned_data
        if data["time"] == data["now"] and data["date"] != data["today"]:
            data["time"] = None
        seated = [self.cleaned_data[name] for name in self.seat_names]
        self.players = [player for player in seated if player]
        if None in seated[: len(self.players)]:
            raise forms.ValidationError(_("Fill in the players from the first, without a gap."))
        if len({each.pk or self.key_of(each.name) for each in self.players}) < len(self.players):
            raise forms.ValidationError(_("The same player is entered twice."))
        assign_ids(self.players)

    def store_new_players(self) -> None:
        """Save the new players, with fresh ids: someone else may have taken the ones they had."""
        require_writing()
        new = [player for player in self.players if not player.pk]
        for player in new:
            player.public_id = ""
        assign_ids(new)
        Player.objects.bulk_create(new)

    def entrants(self) -> dict[int, Entrant]:
        if not self.is_valid():
            return {}
        return {n: Entrant(each.name, each.public_id) for n, each in enumerate(self.players, 1)}

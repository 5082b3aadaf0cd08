"""The form fields that every app shares."""

import datetime as dt
import re
from collections.abc import Callable
from typing import Any

from django import forms
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

from federation.models import Player, PlayerQuerySet, Pool, TieBreak
from federation.names.folding import LONGEST_NAME, id_key, tidy

EARLIEST_YEAR = 1850


class LineField(forms.CharField):
    """One line of text, tidied as the lines of a file are."""

    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")


class DayField(forms.DateField):
    """A date from the browser's own picker, so that day and month cannot be confused."""

    def __init__(self, **kwargs: Any) -> None:
        widget = forms.DateInput({"type": "date", "max": "9999-12-31"}, "%Y-%m-%d")
        super().__init__(input_formats=["%Y-%m-%d"], widget=widget, **kwargs)

    def validate(self, value: dt.date | None) -> None:
        super().validate(value)
        if value and value.year < EARLIEST_YEAR:
            raise forms.ValidationError(_("Check the year: %(year)s.") % {"year": value.year})


class TieBreaksWidget(forms.MultiWidget):
    def __init__(self) -> None:
        choices = [("", "—"), *TieBreak.choices]
        super().__init__(
            [
                forms.Select({"class": "form-select mb-1", "aria-label": f"{n}."}, choices)
                for n in range(1, len(TieBreak) + 1)
            ]
        )

    def decompress(self, value: Any) -> list[str]:
        return list(value or [])


class TieBreaksField(forms.Field):
    widget = TieBreaksWidget

    def __init__(self, help_text: Any) -> None:
        super().__init__(label=_("Tie-breaks, in order"), required=False, help_text=help_text)

    def clean(self, value: Any) -> list[str]:
        names = [name for name in dict.fromkeys(value) if name]
        if not set(names) <= set(TieBreak.values):
            raise forms.ValidationError(_("Choose from: %(all)s.") % {"all": ", ".join(TieBreak)})
        return names


class PlayerField(LineField):
    """A player by name or id, with suggestions as one types."""

    def __init__(
        self,
        among: Callable[[], PlayerQuerySet] = Player.objects.all,
        pool: Pool | None = None,
        **kwargs: Any,
    ) -> None:
        self.among, self.pool = among, pool
        attrs = {
            "list": "suggested-players",
            "autocomplete": "off",
            "hx-get": reverse_lazy("suggest_players"),
            "hx-trigger": "input changed delay:150ms",
            "hx-target": "#suggested-players",
        }
        super().__init__(max_length=LONGEST_NAME + 50, widget=forms.TextInput(attrs), **kwargs)

    def clean(self, value: Any) -> Player | None:
        text = super().clean(value)
        if not text:
            return None
        suggested = re.fullmatch(r".*\((.+)\)", text)
        by_id = Player.objects.filter(public_id=id_key(suggested[1] if suggested else text))
        found = list(self.among().filter(pk__in=[each.survivor.pk for each in by_id]))
        found = found or self.among().with_usernames().written_as(text)
        if self.pool:
            found = found or self.among().meant_by(text, usernames=self.pool.has_usernames)
        else:
            found = found or list(self.among().called(text))
        if len(found) > 1:
            values = {"text": text, "players": ", ".join(each.label for each in found)}
            raise forms.ValidationError(_("“%(text)s” could be %(players)s.") % values)
        if not found:
            message = _("We have no player called “%(text)s”.")
            raise forms.ValidationError(message, "unknown", {"text": text})
        return found[0]

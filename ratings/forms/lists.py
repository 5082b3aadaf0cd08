"""Filtering a rating list, and the admin's forms for official ones."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from federation.alphabet import reader_order
from federation.fields import DayField, LineField
from federation.models import Pool
from ratings.engine.listing import Listing
from ratings.lines import Line, with_places


class AsOfForm(forms.Form):
    as_of = DayField(label=_("As of"), required=False)


class FilterForm(forms.Form):
    """Offers only what the list has. Its values are in the address, so a view can be shared."""

    club = forms.ChoiceField(label=_("Club"), required=False)
    country = forms.ChoiceField(label=_("Country"), required=False)
    group = forms.ChoiceField(label=_("Age group"), required=False)
    active = forms.TypedChoiceField(label=_("Played within"), required=False, coerce=int)

    def __init__(self, data: Any, lines: Sequence[Line], day: dt.date) -> None:
        super().__init__(data)
        self.lines, self.day = lines, day

        def sorted_names(names: set[Any]) -> list[tuple[str, Any]]:
            ordered = sorted(filter(None, names), key=reader_order)
            return [(name, name) for name in ordered]

        periods = [("6", _("6 months")), ("12", _("A year")), ("24", _("Two years"))]
        offered = {
            "club": sorted_names({line.club for line in lines}),
            "country": sorted_names({line.country for line in lines}),
            "group": sorted_names({name for line in lines for name in line.age_groups}),
            "active": periods if any(line.played for line in lines) else [],
        }
        for name, choices in offered.items():
            field: Any = self.fields[name]
            field.choices = [("", _("All")), *choices]
            if not choices and not data.get(name):
                del self.fields[name]

    def filtered(self) -> list[Line]:
        if not self.is_valid():
            return []
        club, country, group, months = map(self.cleaned_data.get, self.base_fields)
        if not (club or country or group or months):
            for line in self.lines:
                line.place = line.rank
            return list(self.lines)
        since = Listing(self.day, idle_months=months or None).active_since
        return with_places(
            line
            for line in self.lines
            if (not club or line.club == club)
            and (not country or line.country == country)
            and (not group or group in line.age_groups)
            and (line.played or dt.date.min) >= since
        )


class CutOffForm(forms.Form):
    pool = forms.ModelChoiceField(Pool.objects.all(), label=_("Pool"), empty_label=None)
    cut_off = DayField(
        label=_("Cut-off date"),
        help_text=_(
            "All that ended up to and including this day counts. "
            "A date that has a list gets a revision."
        ),
    )


class PublishForm(forms.Form):
    reason = LineField(
        label=_("Why is the list revised?"), max_length=1000, help_text=_("Shown with its errata.")
    )

"""Filtering a rating list, and the admin's forms for official ones."""

import datetime as dt
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from federation.fields import DayField, LineField
from federation.models import Pool
from federation.names.sorting import sort_key
from ratings.engine.listing import ListingRule
from ratings.lists.lines import Filter, Lines


class AsOfForm(forms.Form):
    as_of = DayField(label=_("As of"), required=False)


class _LongSelect(forms.Select):
    """Django renders a template for each option, which is slow for hundreds of clubs."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = format_html_join(
            "",
            '<option value="{}"{}>{}</option>',
            ((key, " selected" * (key == value), label) for key, label in self.choices),
        )
        own = self.build_attrs(self.attrs, attrs) | {"name": name}
        return format_html("<select{}>{}</select>", flatatt(own), options)


class FilterForm(forms.Form):
    """Offers only what the list has. Its values are in the address, so a view can be shared."""

    club = forms.ChoiceField(label=_("Club"), required=False, widget=_LongSelect)
    country = forms.ChoiceField(label=_("Country"), required=False, widget=_LongSelect)
    group = forms.ChoiceField(label=_("Age group"), required=False)
    active = forms.TypedChoiceField(label=_("Played within"), required=False, coerce=int)

    def __init__(self, data: Any, lines: Lines, day: dt.date) -> None:
        super().__init__(data)
        self.lines, self.day = lines, day

        def occurring(kind: str) -> list[tuple[str, Any]]:
            return [(name, name) for name in sorted(lines.choices[kind], key=sort_key)]

        periods = [("6", _("6 months")), ("12", _("A year")), ("24", _("Two years"))]
        offered = {
            "club": occurring("club"),
            "country": occurring("country"),
            "group": occurring("age_group"),
            "active": periods if lines.has("played") else [],
        }
        for name, choices in offered.items():
            field: Any = self.fields[name]
            field.choices = [("", _("All")), *choices]
            if not choices and not data.get(name):
                del self.fields[name]

    def filtered(self) -> Lines:
        """Nobody fits a choice that the list does not offer."""
        if not self.is_valid():
            return self.lines.filtered(Filter(played_since=dt.date.max))
        chosen, months = self.cleaned_data, self.cleaned_data.get("active")
        since = ListingRule(self.day, idle_months=months).active_since if months else None
        return self.lines.filtered(
            Filter(
                chosen.get("club", ""), chosen.get("country", ""), chosen.get("group", ""), since
            )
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

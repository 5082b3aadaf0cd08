"""Filtering a rating list, and the admin's forms for official ones."""

import datetime as dt
from html import escape
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from federation.fields import DayField, LineField
from federation.models import Pool
from federation.names.sorting import sort_key
from ratings.engine.listing import months_before
from ratings.lists.columns import FILTERED
from ratings.lists.lines import Filter, Lines

PERIODS = [("6", _("6 months")), ("12", _("A year")), ("24", _("Two years"))]


class AsOfForm(forms.Form):
    as_of = DayField(label=_("As of"), required=False)


class _LongSelect(forms.Select):
    """A select box that renders its options without a template, which is slow for many clubs."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = ""
        for key, label in self.choices:
            selected = " selected" if key == value else ""
            options += f'<option value="{escape(key)}"{selected}>{escape(str(label))}</option>'
        own = self.build_attrs(self.attrs, attrs) | {"name": name}
        return format_html("<select{}>{}</select>", flatatt(own), SafeString(options))


class FilterForm(forms.Form):
    """A list's filters, offering only what it has. They are in the address, to be shared."""

    def __init__(self, data: Any, lines: Lines, day: dt.date) -> None:
        super().__init__(data)
        self.lines, self.day = lines, day
        everyone = ("", _("All"))
        for column in sorted(FILTERED, key=lambda column: column.filter):
            values = sorted(lines.choices[column.name], key=sort_key)
            if values or data.get(column.filter):
                self.fields[column.filter] = forms.ChoiceField(
                    label=column.title,
                    required=False,
                    widget=_LongSelect,
                    choices=[everyone, *zip(values, values, strict=True)],
                )
        periods = PERIODS if lines.has("played") else []
        if periods or data.get("active"):
            self.fields["active"] = forms.TypedChoiceField(
                label=_("Played within"), required=False, coerce=int, choices=[everyone, *periods]
            )

    def chosen(self) -> list[str]:
        """Each filter that is on, with its label: "Club: Saltholm"."""
        named = []
        for field in self:
            if value := field.value():
                shown = dict(PERIODS).get(value, value) if field.name == "active" else value
                named.append(f"{field.label}: {shown}")
        return named

    def filtered(self) -> Lines:
        """The lines that fit. Nobody fits a choice that the list does not offer."""
        if not self.is_valid():
            return self.lines.filtered(Filter(played_since=dt.date.max))
        data = self.cleaned_data
        chosen = {
            column.name: data[column.filter] for column in FILTERED if data.get(column.filter)
        }
        months = data.get("active")
        since = months_before(self.day, months) if months else None
        return self.lines.filtered(Filter(chosen, since))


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

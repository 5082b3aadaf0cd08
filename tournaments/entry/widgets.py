"""The boxes of a game's row, written as Django's templates would write them.

A round can have a thousand rows, and a template for each box and option would take seconds.
"""

from collections.abc import Mapping
from functools import lru_cache
from html import escape
from typing import Any

from django import forms
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from tournaments.entry.row_outcomes import OUTCOMES


def _attributes(attrs: Mapping[str, Any]) -> str:
    written = ""
    for name, value in attrs.items():
        if value is not False:
            written += f" {name}" if value is True else f' {name}="{escape(str(value))}"'
    return written


class Box(forms.TextInput):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        own = {"type": self.input_type, "name": name, "value": self.format_value(value) or False}
        return SafeString(f"<input{_attributes(own | self.build_attrs(self.attrs, attrs))}>")


class HiddenBox(Box):
    input_type = "hidden"


class Tick(forms.CheckboxInput):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        own = {"type": self.input_type, "name": name, "checked": bool(value)}
        return SafeString(f"<input{_attributes(own | self.build_attrs(self.attrs, attrs))}>")


class OutcomeList(forms.Select):
    """Its choices are keys of `OUTCOMES`."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        keys, [chosen] = tuple(key for key, _label in self.choices), self.format_value(value)
        options = _options(keys, chosen if chosen in keys else None, get_language())
        attributes = _attributes({"name": name} | self.build_attrs(self.attrs, attrs))
        return SafeString(f"<select{attributes}>{options}</select>")


@lru_cache(maxsize=256)
def _options(keys: tuple[str, ...], chosen: str | None, _language: str) -> str:
    options = ""
    for key in keys:
        attributes = _attributes({"value": key, "selected": key == chosen})
        options += f"<option{attributes}>{escape(str(OUTCOMES[key][0]))}</option>"
    return options

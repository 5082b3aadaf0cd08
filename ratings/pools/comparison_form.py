"""Choosing systems and settings to compare, in the words that `compare_systems` also takes."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from ratings.engine.systems import SYSTEMS, declared_settings
from ratings.pools.assignments import assigned, error_lines
from ratings.pools.comparison import Candidate
from ratings.pools.rules_form import RulesForm

MOST_CANDIDATES = 12


def read_candidate(text: str) -> Candidate:
    """A system with its settings, from text such as "elo" or "elo,tournaments=games"."""
    system, *assignments = (part.strip() for part in text.replace(",", " ").split())
    if system not in SYSTEMS:
        values = {"text": system, "all": ", ".join(SYSTEMS)}
        raise forms.ValidationError(_("“%(text)s” is no system. Choose from: %(all)s.") % values)
    rules = RulesForm(assigned(system, assignments), system=system)
    if not rules.is_valid():
        raise forms.ValidationError([f"{system}: {line}" for line in error_lines(rules)])
    return system, rules.cleaned_data


def _settings_help() -> str:
    keys = (
        f"{name}: {', '.join(declared_settings(name))}"
        for name in SYSTEMS
        if declared_settings(name)
    )
    return gettext("One on each line, such as “elo tournaments=games”.") + f" ({'; '.join(keys)})"


class ComparisonForm(forms.Form):
    systems = forms.MultipleChoiceField(
        label=_("Systems, with their default settings"),
        required=False,
        choices=lambda: [(name, gettext(each.traits.title)) for name, each in SYSTEMS.items()],
        widget=forms.CheckboxSelectMultiple,
    )
    variants = forms.CharField(
        label=_("Other settings"),
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["variants"].help_text = _settings_help()
        self.candidates: list[Candidate] = []

    def clean(self) -> None:
        lines = [
            *self.cleaned_data.get("systems", []),
            *self.cleaned_data.get("variants", "").splitlines(),
        ]
        self.candidates = [read_candidate(line) for line in lines if line.strip(" ,")]
        if not 0 < len(self.candidates) <= MOST_CANDIDATES:
            raise forms.ValidationError(_("Choose from 1 to %(most)s.") % {"most": MOST_CANDIDATES})

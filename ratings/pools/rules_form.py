"""The form for a system's settings, and those settings in the reader's words."""

import datetime as dt
import json
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Any

from django import forms
from django.forms import BoundField
from django.utils.formats import localize
from django.utils.html import format_html
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from federation.fields import DayField
from ratings.engine.protocol import BadSettings, Preset, Setting
from ratings.engine.systems import SYSTEMS, declared_settings, default_settings, make_system
from ratings.pools.forms import marked

OWN = "own"
OWN_TITLE = _("Own numbers")


def preset_settings(system: str, preset: Preset) -> dict[str, Any]:
    """All the settings that a preset decides."""
    settings = {}
    for name, (default, setting) in declared_settings(system).items():
        if setting.folded:
            settings[name] = preset.changes.get(name, default)
    return settings


def preset_of(system: str, settings: Mapping[str, Any]) -> Preset | None:
    """The preset that these settings amount to. No pool stores one, so it cannot go stale."""
    whole = {**default_settings(system), **settings}
    for preset in SYSTEMS[system].traits.presets:
        if preset_settings(system, preset).items() <= whole.items():
            return preset
    return None


class RulesForm(forms.Form):
    """A field for each setting that the system declares, and one for its presets if it has any.

    A setting that is not sent stays as the form offered it.
    """

    since = DayField(
        label=_("Applies from"),
        required=False,
        help_text=_(
            "Earlier tournaments keep the rules of their time. Leave empty to change the pool's "
            "first rules, which re-rates it from its first game."
        ),
    )

    def __init__(self, data: Any, *, system: str, initial: Mapping[str, Any] | None = None) -> None:
        self.system, self.declared = system, declared_settings(system)
        offered = {**default_settings(system), **(initial or {})}
        if data is not None:
            data = {name: offered[name] for name in self.declared} | dict(data.items())
        super().__init__(data, initial=offered)
        self.taken_days: Collection[dt.date] = ()
        self.presets = {each.name: each for each in SYSTEMS[system].traits.presets}
        fields = {name: _setting_field(*self.declared[name]) for name in self.declared}
        if self.presets:
            fields["preset"] = self._preset_field()
        self.fields = fields | self.fields

    def _preset_field(self) -> forms.Field:
        titles = {n: (gettext(p.title), gettext(p.help)) for n, p in self.presets.items()}
        titles[OWN] = str(OWN_TITLE), gettext("As they stand under “The numbers”.")
        layout = '<strong>{}</strong> <span class="d-block text-secondary">{}</span>'
        preset = preset_of(self.system, self.initial)
        return forms.ChoiceField(
            label=_("Kind of rules"),
            required=False,
            initial=preset.name if preset else OWN,
            choices=[(name, format_html(layout, *texts)) for name, texts in titles.items()],
            widget=forms.RadioSelect,
        )

    def move(self, taken_days: Collection[dt.date]) -> None:
        """Make this the form of stored rules, which a new day moves to any day but these."""
        self.taken_days = taken_days
        self.fields["since"].help_text = _("Another day moves these rules to that day.")

    def unfolded(self) -> list[BoundField]:
        return [self[name] for name, (_default, each) in self.declared.items() if not each.folded]

    def folded(self) -> list[BoundField]:
        return [self[name] for name, (_default, each) in self.declared.items() if each.folded]

    def is_fold_open(self) -> bool:
        return bool(self.errors) or self["preset"].value() not in self.presets

    def presets_json(self) -> str:
        """For the script that keeps the choice and the numbers in step."""
        return json.dumps({n: preset_settings(self.system, p) for n, p in self.presets.items()})

    def clean(self) -> None:
        self.since_day: dt.date = self.cleaned_data.pop("since", None) or dt.date.min
        if SYSTEMS[self.system].traits.period.start(self.since_day) != self.since_day:
            self.add_error("since", _("This system rates by the month: choose the first of one."))
        if self.since_day in self.taken_days and "since" not in self.errors:
            self.add_error("since", _("Other rules already apply from that day."))
        if preset := self.presets.get(self.cleaned_data.pop("preset", "")):
            self._take(preset)
        if not self.errors:
            try:
                make_system(self.system, self.cleaned_data)
            except BadSettings as bad:
                raise forms.ValidationError(gettext(str(bad))) from None

    def _take(self, preset: Preset) -> None:
        """Put a preset's values in place of those that were offered, but of none that was typed."""
        for name, value in preset_settings(self.system, preset).items():
            if name in self.errors:
                continue
            if self.cleaned_data[name] in (value, self.initial[name]):
                self.cleaned_data[name] = value
                continue
            text = _(
                "With “%(preset)s” this is: %(value)s. To keep what you entered, choose “%(own)s” "
                "and check the other numbers."
            )
            shown = localize(_shown(self.declared[name][1], value))
            values = {"preset": gettext(preset.title), "value": shown, "own": OWN_TITLE}
            self.add_error(name, text % values)


class _FractionField(forms.DecimalField):
    """A number with a few decimals, as JSON can hold it."""

    def clean(self, value: Any) -> float:
        number = super().clean(value)
        return float(number) if number % 1 else int(number)


class _OptionalField(forms.IntegerField):
    def to_python(self, value: Any) -> int | None:
        return None if str(value).strip().lower() == "none" else super().to_python(value)


def _setting_field(default: Any, setting: Setting) -> forms.Field:
    common: dict[str, Any] = {"label": gettext(setting.label), "help_text": gettext(setting.help)}
    if setting.choices:
        choices = [(value, gettext(label)) for value, label in setting.choices.items()]
        invalid = _("Choose from: %(all)s.") % {"all": ", ".join(map(str, setting.choices))}
        common |= {"coerce": type(default), "error_messages": {"invalid_choice": invalid}}
        return forms.TypedChoiceField(choices=choices, **common)
    common |= {"min_value": setting.least, "max_value": setting.most}
    if setting.places:
        common["min_value"] = Decimal(str(setting.least))
        return _FractionField(decimal_places=setting.places, localize=True, **common)
    if setting.optional:
        return _OptionalField(required=False, **common)
    if isinstance(default, int):
        return forms.IntegerField(**common)
    return forms.FloatField(localize=True, **common)


def _shown(setting: Setting, value: Any) -> Any:
    if setting.choices:
        return gettext(setting.choices[value])
    return pgettext("a setting", "none") if value is None else value


def _described(system: str, settings: Mapping[str, Any], *, folded: bool) -> dict[str, Any]:
    described = {}
    for name, (default, setting) in declared_settings(system).items():
        if setting.folded == folded:
            described[gettext(setting.label)] = _shown(setting, settings.get(name, default))
    if not folded and SYSTEMS[system].traits.presets:
        preset = preset_of(system, settings)
        described[gettext("Kind of rules")] = gettext(preset.title) if preset else str(OWN_TITLE)
    return described


def described_settings(
    system: str, settings: Mapping[str, Any], earlier: Mapping[str, Any] | None = None
) -> list[tuple[str, Any]]:
    """Each setting's label with its value, marked if it differs from the earlier one.

    A preset's title stands for those of its settings that are not marked.
    """
    described, is_preset = [], preset_of(system, settings) is not None
    for folded in (False, True):
        was = _described(system, settings if earlier is None else earlier, folded=folded)
        for label, value in _described(system, settings, folded=folded).items():
            if not (folded and is_preset and value == was[label]):
                described.append((label, marked(value, was[label])))
    return described

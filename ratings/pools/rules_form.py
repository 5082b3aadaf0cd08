"""The form for a system's settings."""

import datetime as dt
import json
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Any

from django import forms
from django.forms import BoundField
from django.utils.formats import localize
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from federation.fields import DayField
from ratings.engine.protocol import BadSettings, Preset, Setting
from ratings.engine.systems import SYSTEMS, declared_settings, default_settings, make_system
from ratings.pools.presets import preset_of, preset_settings
from ratings.pools.wording import OWN_TITLE, choice_label, shown_setting

OWN = "own"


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
        preset = preset_of(self.system, self.initial)
        return forms.ChoiceField(
            label=_("Kind of rules"),
            required=False,
            initial=preset.name if preset else OWN,
            choices=[(name, choice_label(*texts)) for name, texts in titles.items()],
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
            shown = localize(shown_setting(self.declared[name][1], value))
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

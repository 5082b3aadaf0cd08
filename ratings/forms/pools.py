"""Forms for a pool, for its system's settings and for a set rating. `add_pool` uses them too."""

import datetime as dt
from typing import Any

from anyascii import anyascii
from django import forms
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.text import slugify
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from federation.forms import DayField, LineField
from federation.models import Pool, TieBreak
from ratings.engine.protocol import BadSettings, Setting
from ratings.engine.systems import SYSTEMS, declared_settings, make_system


def _system_choices() -> list[tuple[str, str]]:
    return [
        (
            name,
            format_html(
                '<strong>{}</strong> <span class="d-block text-secondary">{}</span>',
                gettext(system.title),
                render_to_string(f"ratings/systems/{name}/summary.html"),
            ),
        )
        for name, system in SYSTEMS.items()
    ]


class NewPoolForm(forms.ModelForm):  # type: ignore[type-arg]
    system = forms.ChoiceField(
        label=_("Rating system"),
        choices=_system_choices,
        widget=forms.RadioSelect,
        help_text=_("A pool keeps its system. Its settings can be changed afterwards."),
    )

    class Meta:
        model = Pool
        fields = ["name", "slug", "system"]
        field_classes = {"name": LineField}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["slug"].required = False

    def clean_slug(self) -> str:
        name = self.cleaned_data.get("name", "")
        slug: str = self.cleaned_data["slug"] or slugify(anyascii(name))[:50] or "pool"
        if Pool.objects.filter(slug=slug).exists():
            raise forms.ValidationError(_("There is already a pool “%(slug)s”.") % {"slug": slug})
        return slug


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


class PoolForm(forms.ModelForm):  # type: ignore[type-arg]
    tie_breaks = forms.Field(
        label=_("Tie-breaks, in order"),
        required=False,
        widget=TieBreaksWidget,
        help_text=_("They rank equal points in standings, and never affect a rating."),
    )

    class Meta:
        model = Pool
        fields = ["name", "order", "tie_breaks"]
        field_classes = {"name": LineField}

    def clean_tie_breaks(self) -> list[str]:
        names = [name for name in dict.fromkeys(self.cleaned_data["tie_breaks"]) if name]
        if not set(names) <= set(TieBreak.values):
            raise forms.ValidationError(_("Choose from: %(all)s.") % {"all": ", ".join(TieBreak)})
        self.instance.tie_breaks = names
        return names


class RulesForm(forms.Form):
    """A field for each setting that the system declares."""

    since = DayField(
        label=_("Applies from"),
        required=False,
        help_text=_(
            "Earlier tournaments keep the rules of their time. Leave empty to change the pool's "
            "first rules, which re-rates it from its first game."
        ),
    )

    def __init__(self, *args: Any, system: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.system = system
        declared = declared_settings(system)
        self.fields = {name: _setting_field(*declared[name]) for name in declared} | self.fields

    def clean(self) -> None:
        self.since_day: dt.date = self.cleaned_data.pop("since", None) or dt.date.min
        if not self.errors:
            try:
                make_system(self.system, self.cleaned_data)
            except BadSettings as bad:
                raise forms.ValidationError(gettext(str(bad))) from None


def _setting_field(default: Any, setting: Setting) -> forms.Field:
    common: dict[str, Any] = {
        "label": gettext(setting.label),
        "help_text": gettext(setting.help),
        "initial": default,
    }
    if setting.choices:
        choices = [(value, gettext(label)) for value, label in setting.choices.items()]
        invalid = _("Choose from: %(all)s.") % {"all": ", ".join(map(str, setting.choices))}
        common |= {"coerce": type(default), "error_messages": {"invalid_choice": invalid}}
        return forms.TypedChoiceField(choices=choices, **common)
    common |= {"min_value": setting.least, "max_value": setting.most}
    return (forms.IntegerField if isinstance(default, int) else forms.FloatField)(**common)


def described_settings(system: str, settings: dict[str, Any]) -> list[tuple[str, Any]]:
    """Each setting's label with its value, in the reader's words."""
    described = []
    for name, (default, setting) in declared_settings(system).items():
        value = settings.get(name, default)
        shown = gettext(setting.choices[value]) if setting.choices else value
        described.append((gettext(setting.label), shown))
    return described


class SetRatingForm(forms.Form):
    pool = forms.ModelChoiceField(Pool.objects.all(), label=_("Pool"), empty_label=None)
    rating = forms.DecimalField(label=_("Rating"), max_digits=9, decimal_places=4)
    day = DayField(
        label=_("At the end of"),
        help_text=_("It replaces what the games up to this day gave. Later games build on it."),
    )
    games = forms.IntegerField(
        label=_("Games played by then"),
        required=False,
        min_value=0,
        max_value=1_000_000,
        help_text=_("Leave empty to keep the count of their games here."),
    )
    reason = LineField(label=_("Reason"), max_length=500, help_text=_("Shown on their page."))

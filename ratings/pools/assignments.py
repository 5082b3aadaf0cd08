"""Settings that are written as KEY=VALUE, for a new pool or for a comparison."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from ratings.engine.systems import SYSTEMS, default_settings
from ratings.pools.presets import preset_settings


def assigned(system: str, assignments: Iterable[str], **others: Any) -> dict[str, Any]:
    """A system's settings and any others, after each KEY=VALUE.

    `preset=NAME` takes the place of the defaults, wherever it stands.
    """
    defaults = others | default_settings(system)
    presets = {each.name: each for each in SYSTEMS[system].traits.presets}
    keys, values = [*defaults, *(["preset"] if presets else [])], {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if key not in keys or not equals:
            text = _("“%(assignment)s” sets nothing. Write KEY=VALUE, with one of: %(keys)s.")
            raise forms.ValidationError(text % {"assignment": assignment, "keys": ", ".join(keys)})
        values[key] = value
    if "preset" in values:
        if not (preset := presets.get(values.pop("preset"))):
            advice = _("Choose from: %(all)s.") % {"all": ", ".join(presets)}
            raise forms.ValidationError(f"preset: {advice}")
        defaults |= preset_settings(system, preset)
    return defaults | values


def error_lines(form: forms.BaseForm) -> list[str]:
    lines = (f"{field}: {error}" for field, errors in form.errors.items() for error in errors)
    return [line.removeprefix("__all__: ") for line in lines]

"""Settings in the reader's words, with a mark on those that change."""

from collections.abc import Mapping
from typing import Any

from django.utils.formats import localize
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from ratings.engine.protocol import Setting
from ratings.engine.systems import SYSTEMS, declared_settings
from ratings.pools.presets import preset_of

OWN_TITLE = _("Own numbers")
"""Of settings that amount to no preset."""


def choice_label(title: str, about: str) -> SafeString:
    layout = '<strong>{}</strong> <span class="d-block text-secondary">{}</span>'
    return format_html(layout, title, about)


def marked(value: object, was: object) -> object:
    if value == was:
        return value
    earlier = gettext("was %(value)s") % {"value": localize(was)}
    return format_html("<mark>{}</mark> ({})", localize(value), earlier)


def shown_setting(setting: Setting, value: Any) -> Any:
    if setting.choices:
        return gettext(setting.choices[value])
    return pgettext("a setting", "none") if value is None else value


def _described(system: str, settings: Mapping[str, Any], *, folded: bool) -> dict[str, Any]:
    described = {}
    for name, (default, setting) in declared_settings(system).items():
        if setting.folded == folded:
            described[gettext(setting.label)] = shown_setting(setting, settings.get(name, default))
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

"""Between a system's presets and the settings that they stand for."""

from collections.abc import Mapping
from typing import Any

from ratings.engine.protocol import Preset
from ratings.engine.systems import SYSTEMS, declared_settings, default_settings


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

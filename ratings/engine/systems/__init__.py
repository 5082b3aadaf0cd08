"""The registry of rating systems."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from ratings.engine.protocol import Setting, System
from ratings.engine.systems.betapet import Betapet
from ratings.engine.systems.elo import Elo
from ratings.engine.systems.fide import Fide
from ratings.engine.systems.glicko2 import Glicko2
from ratings.engine.systems.norwegian import Norwegian
from ratings.engine.systems.screlo import Screlo

SYSTEMS: Mapping[str, type[System[Any]]] = {
    "screlo": Screlo,
    "elo": Elo,
    "betapet": Betapet,
    "fide": Fide,
    "glicko2": Glicko2,
    "norwegian": Norwegian,
}


def make_system(name: str, settings: Mapping[str, object]) -> System[Any]:
    return SYSTEMS[name](**settings)


def declared_settings(name: str) -> dict[str, tuple[Any, Setting]]:
    """Each of a system's settings with its default."""
    return {each.name: (each.default, each.metadata["setting"]) for each in fields(SYSTEMS[name])}


def default_settings(name: str) -> dict[str, Any]:
    return {each.name: each.default for each in fields(SYSTEMS[name])}

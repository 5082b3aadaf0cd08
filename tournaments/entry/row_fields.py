"""The fields of a game's row.

A round can have a thousand rows, so those that are alike share their fields. No form may alter one.
"""

from collections.abc import Iterable
from functools import cache, lru_cache

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from federation.fields import LineField
from tournaments.entry.row_outcomes import OUTCOMES
from tournaments.entry.widgets import Box, OutcomeList, Tick
from tournaments.formats.records import Status


@cache
def seat_fields(
    seats: range, has_players: bool, has_ticks: bool, _language: str
) -> dict[str, forms.Field]:
    """Each seat's score and, if wanted, its player and its tick for giving up."""
    fields: dict[str, forms.Field] = {}
    for seat in seats:
        player, score = _("Player %(seat)s") % {"seat": seat}, _("Score %(seat)s") % {"seat": seat}
        if has_players:
            fields[f"player{seat}"] = _text_box("player", player, player)
        fields[f"score{seat}"] = _text_box("score", score, _("Score") if has_players else score)
        if has_ticks:
            fields[f"abandoned{seat}"] = forms.BooleanField(required=False, widget=Tick)
    return fields


def _text_box(role: str, label: str, placeholder: str) -> LineField:
    attrs = {"class": f"form-control {role}", "aria-label": label, "placeholder": placeholder}
    attrs |= {"autocomplete": "off", "spellcheck": "false"}
    return LineField(required=False, max_length=200, widget=Box(attrs))


def outcome_field(has_byes: bool, has_awards: bool, held: Iterable[object]) -> forms.ChoiceField:
    """The list of outcomes. An awarded one that the row already holds is always on it."""
    return _outcome_field(has_byes, has_awards, frozenset(OUTCOMES.keys() & held))


@lru_cache(maxsize=256)
def _outcome_field(has_byes: bool, has_awards: bool, held: frozenset[object]) -> forms.ChoiceField:
    choices = []
    for key, (label, outcome) in OUTCOMES.items():
        if outcome.is_awarded:
            is_offered = key in held or (has_awards and outcome.status is Status.PLAYED)
        else:
            is_offered = has_byes or outcome.status is not Status.BYE
        if is_offered:
            choices.append((key, label))
    attrs = {"class": "form-select outcome", "aria-label": gettext_lazy("Outcome")}
    return forms.ChoiceField(required=False, choices=choices, widget=OutcomeList(attrs))

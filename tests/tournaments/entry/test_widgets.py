import pytest
from django import forms
from django.utils import translation
from pytest_django.asserts import assertHTMLEqual

from tournaments.entry.row_outcomes import OUTCOMES
from tournaments.entry.widgets import Box, HiddenBox, OutcomeList, Tick

ATTRS = {"class": "a b", "aria-label": "<i>'A' & \"B\"</i>", "required": True, "disabled": False}
CHOICES = [(key, label) for key, (label, _outcome) in OUTCOMES.items()]


@pytest.mark.parametrize("value", [None, "", "0", 0, "draw", "1 O'Neil \"<b>&amp;"])
@pytest.mark.parametrize(
    ("ours", "djangos"),
    [
        (Box(ATTRS), forms.TextInput(ATTRS)),
        (HiddenBox(), forms.HiddenInput()),
        (OutcomeList(ATTRS, CHOICES), forms.Select(ATTRS, CHOICES)),
        (OutcomeList(ATTRS, CHOICES[:2]), forms.Select(ATTRS, CHOICES[:2])),
    ],
)
def test_boxes_are_written_as_django_writes_them(ours, djangos, value):
    for language in ("en", "sv"):
        with translation.override(language):
            arguments = "games-0-box", value, {"id": "box", "maxlength": 200}
            assertHTMLEqual(ours.render(*arguments), djangos.render(*arguments))
            assert ours.is_hidden == djangos.is_hidden


@pytest.mark.parametrize("value", [None, False, True])
def test_tick_is_written_as_django_writes_it(value):
    assertHTMLEqual(Tick().render("tick", value), forms.CheckboxInput().render("tick", value))

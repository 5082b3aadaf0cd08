"""Typing an entrant's starting rating."""

from dataclasses import replace

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from federation.fields import LineField
from federation.models import User
from federation.names.folding import LONGEST_NAME
from federation.refusals import Refused
from tournaments.entry.sections import editing_section
from tournaments.formats import limits
from tournaments.formats.records import Entrant, SectionRecord, StartingRating
from tournaments.models import Section


class StartingRatingForm(forms.Form):
    rating = forms.DecimalField(
        label=gettext_lazy("Starting rating"),
        min_value=1,
        max_value=limits.RATING,
        decimal_places=2,
    )
    games = forms.IntegerField(
        label=gettext_lazy("Their earlier games"),
        required=False,
        min_value=0,
        max_value=limits.EARLIER_GAMES,
        help_text=gettext_lazy("The games behind that rating. Left empty, they count as none."),
    )
    source = LineField(
        label=gettext_lazy("Where it is from"),
        max_length=LONGEST_NAME,
        help_text=gettext_lazy(
            "Such as another federation's list and its date. Shown on the player's page."
        ),
    )


def entries_of(contents: SectionRecord, public_id: str) -> dict[int, Entrant]:
    """By start number, a player's entry. A merge can have given them two."""
    if own := {n: each for n, each in contents.entrants.items() if each.id == public_id}:
        return own
    raise Refused(_("The entrants changed after you opened the page, so nothing was done."))


def give_start(section: Section, public_id: str, start: StartingRating | None, *, by: User) -> None:
    """Give an entrant a starting rating, or take theirs away."""
    with editing_section(section, by) as contents:
        for number, entrant in entries_of(contents, public_id).items():
            contents.entrants[number] = replace(entrant, start=start, struck=None)

"""Where a rated tournament was played. No rating or table depends on it, so it needs no review."""

from django import forms
from django.utils.translation import gettext_lazy as _

from federation.database import writing
from federation.fields import LineField
from federation.names.folding import LONGEST_NAME
from tournaments.formats.list_files import FEDERATION_CODE
from tournaments.models import Section, Tournament


class RatingReportForm(forms.Form):
    city = LineField(label=_("City"), max_length=LONGEST_NAME)
    country = forms.RegexField(
        FEDERATION_CODE,
        strip=True,
        label=_("Host federation"),
        help_text=_("FIDE's three letters, such as SWE."),
    )
    arbiter = LineField(
        label=_("Chief arbiter"),
        help_text=_("It goes into the file, and is not kept here."),
        max_length=LONGEST_NAME,
        required=False,
    )

    def clean_country(self) -> str:
        return str(self.cleaned_data["country"]).upper()


@writing()
def save_venue(tournament: Tournament, city: str, country: str) -> None:
    """Give the rated version its place, and likewise a correction that is under way."""
    sections = Section.objects.filter(revision__in=tournament.revisions.standing())
    sections.update(city=city, country=country)

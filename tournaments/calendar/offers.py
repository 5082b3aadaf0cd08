"""The words in which an announcement is offered to results that fit its days."""

from collections.abc import Iterable

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from tournaments.models import Announcement

NONE = "none"
"""The answer that the results are of a tournament that was not announced."""


def label_of(announcement: Announcement) -> str:
    days = dict.fromkeys(map(date_format, (announcement.first_day, announcement.last_day)))
    return " · ".join(filter(None, [announcement.name, " – ".join(days), announcement.place]))


def choices_among(announcements: Iterable[Announcement]) -> dict[str, str]:
    choices = {str(each.pk): label_of(each) for each in announcements}
    return choices | {NONE: _("No, it is another tournament")}

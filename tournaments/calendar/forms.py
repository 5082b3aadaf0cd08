"""The forms for an announcement, and for the results that are joined to one."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.validators import RegexValidator, URLValidator
from django.db.models import Q
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from federation.fields import DayField, LineField
from federation.models import Pool, User
from federation.names.folding import LONGEST_NAME
from tournaments.calendar.announcing import Details, details_of
from tournaments.models import Announcement, Revision
from tournaments.models.announcements import LONGEST_LINK

LONGEST = dt.timedelta(days=366)
MOST_YEARS_AHEAD = 10
_NO_LINK = _("Give an address that begins with https:// or http://.")


class LinkField(forms.URLField):
    default_validators = [
        URLValidator(["http", "https"]),
        RegexValidator(r"[\x00-\x1f\x7f]", inverse_match=True),
    ]


class AnnouncementForm(forms.Form):
    name = LineField(label=_("Name"), max_length=LONGEST_NAME)
    pool = forms.ModelChoiceField(Pool.objects.all(), label=_("Pool"), empty_label=None)
    first_day = DayField(label=_("First day"))
    last_day = DayField(
        label=_("Last day"), required=False, help_text=_("Only if it lasts more than a day.")
    )
    place = LineField(label=_("Venue"), max_length=LONGEST_NAME, required=False)
    link = LinkField(
        label=_("Link"),
        max_length=LONGEST_LINK,
        required=False,
        assume_scheme="https",
        widget=forms.TextInput({"inputmode": "url"}),
        help_text=_("To the invitation, or to where players enter."),
        error_messages={"invalid": _NO_LINK},
    )
    director = forms.ModelChoiceField(
        User.objects.none(),
        label=_("Director"),
        empty_label=None,
        help_text=_("Who sends the results, and is reminded if they are late. Not public."),
    )
    sequence = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, user: User, announcement: Announcement | None = None) -> None:
        initial: dict[str, Any] = {"director": user}
        if announcement:
            initial = details_of(announcement)._asdict() | {"sequence": announcement.sequence}
            if announcement.last_day == announcement.first_day:
                del initial["last_day"]  # So that moving the first day moves the tournament.
        super().__init__(data, initial=initial)
        self.present_director: User | None = initial["director"]
        if user.is_officer:
            present = Q(pk=self.present_director and self.present_director.pk)
            director: Any = self.fields["director"]
            director.queryset = User._base_manager.filter(
                Q(is_active=True, is_token=False) | present
            )
        else:
            del self.fields["director"]
        if announcement and announcement.tournament.revisions.exists():
            self.fields["pool"].widget = forms.HiddenInput()

    def clean(self) -> None:
        first = self.cleaned_data.get("first_day")
        last = self.cleaned_data["last_day"] = self.cleaned_data.get("last_day") or first
        if not first or not last:
            return
        if first.year > timezone.localdate().year + MOST_YEARS_AHEAD:
            self.add_error("first_day", _("Check the year: %(year)s.") % {"year": first.year})
        elif first > last:
            self.add_error("first_day", _("The first day comes after the last."))
        elif last - first > LONGEST:
            self.add_error("last_day", _("A tournament in the calendar lasts at most a year."))

    def details(self) -> Details:
        typed: dict[str, Any] = {"director": self.present_director} | self.cleaned_data
        return Details(**{name: typed[name] for name in Details._fields})


class JoinForm(forms.Form):
    results = forms.TypedChoiceField(label=_("Results"), coerce=int, widget=forms.RadioSelect)

    def __init__(self, data: Any, offered: Sequence[Revision], **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        results: Any = self.fields["results"]
        results.choices = [
            (each.tournament_id, f"{each} · {date_format(each.date)} · {each.get_state_display()}")
            for each in offered
        ]

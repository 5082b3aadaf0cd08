"""The forms for a tournament's name and dates, and for its sections."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from federation.fields import DayField, LineField
from federation.models import Pool, User
from federation.names.folding import LONGEST_NAME
from tournaments.calendar.offers import NONE, choices_among
from tournaments.calendar.results import days_of, fitting
from tournaments.formats.records import Event, Kind, SectionRecord


def time_field(help_text: Any) -> forms.TimeField:
    return forms.TimeField(
        label=_("Time of day"),
        required=False,
        input_formats=["%H:%M", "%H:%M:%S"],
        widget=forms.TimeInput({"type": "time"}, "%H:%M:%S"),
        help_text=help_text,
    )


class DetailsForm(forms.Form):
    name = LineField(label=_("Name"), max_length=LONGEST_NAME)
    pool = forms.ModelChoiceField(Pool.objects.all(), label=_("Pool"), empty_label=None)
    start_date = DayField(
        label=_("First day"), required=False, help_text=_("Only if it lasted more than a day.")
    )
    date = DayField(label=_("Last day"))
    time = time_field(_("Only needed to order events of the same day."))

    def __init__(self, *args: Any, kind: Kind = Kind.TOURNAMENT, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.kind = kind
        self.fields["name"].required = kind is Kind.TOURNAMENT

    def clean(self) -> None:
        first, last = self.cleaned_data.get("start_date"), self.cleaned_data.get("date")
        if first and last and first > last:
            self.add_error("start_date", _("The first day comes after the last."))

    def event(self) -> Event:
        data = self.cleaned_data
        return Event(
            data["name"],
            data["date"],
            data["time"],
            data.get("start_date"),
            self.kind,
            [SectionRecord()],
        )


class NewTournamentForm(DetailsForm):
    """It asks which announced tournament this is, once the days that were typed fit any."""

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        typed = DetailsForm(*args, **kwargs)
        offered = []
        if typed.is_valid():
            offered = list(fitting(typed.cleaned_data["pool"], *days_of(typed.event()), user))
        if offered or "announced" in self.data:
            self.fields["announced"] = forms.ChoiceField(
                label=_("Is it a tournament that was announced?"),
                choices=list(choices_among(offered).items()),
                widget=forms.RadioSelect,
                error_messages=dict.fromkeys(
                    ["required", "invalid_choice"], _("Choose one of these to go on.")
                ),
            )

    def announced(self) -> int:
        answer = self.cleaned_data.get("announced", NONE)
        return 0 if answer == NONE else int(answer)


class SectionForm(forms.Form):
    name = LineField(label=_("Name"), max_length=LONGEST_NAME)
    date = DayField(
        label=_("Its own day"),
        required=False,
        help_text=_(
            "For a stage of a league, which is rated on this day. Leave empty for a division "
            "that was played alongside the others."
        ),
    )
    unrated = forms.BooleanField(
        label=_("Not rated"),
        show_hidden_initial=True,  # So that a stale form does not undo someone else's tick.
        required=False,
        help_text=_("For friendlies or a play-off. The games are shown, and move no rating."),
    )

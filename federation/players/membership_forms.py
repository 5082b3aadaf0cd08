"""The forms for a period of membership, for one player and for many."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from federation.fields import DayField
from federation.models import Membership, Player
from federation.players.picking import ManyPlayersForm


class PeriodForm(forms.Form):
    first_day = DayField(label=_("Member from"), required=False)
    last_day = DayField(
        label=_("Member until"),
        required=False,
        help_text=_("Both days are included. An empty one leaves that end open."),
    )

    def clean(self) -> None:
        super().clean()
        if self.has_error("first_day") or self.has_error("last_day"):
            return
        first, last = self.cleaned_data["first_day"], self.cleaned_data["last_day"]
        if not first and not last:
            self.add_error("first_day", _("Give at least one of the two days."))
        elif first and last and last < first:
            text = _("The membership ends on %(last)s, before it begins on %(first)s.")
            self.add_error("last_day", text % {"first": first, "last": last})


class MembersForm(PeriodForm, ManyPlayersForm):
    members_on = DayField(label=_("Renew everyone who was a member on"), required=False)
    field_order = ["first_day", "last_day", "names", "club", "members_on"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not Membership.objects.exists():
            del self.fields["members_on"]

    def others(self) -> Iterable[Player]:
        if not (day := self.cleaned_data.get("members_on")):
            return []
        return Player.objects.filter(pk__in=Membership.objects.on(day).values("player"))

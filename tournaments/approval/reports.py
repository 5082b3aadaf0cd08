"""Reports of wrong results, their answers, and the forms for both."""

import datetime as dt

from django import forms
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, override

from federation.database import writing
from federation.models import Federation, User
from federation.refusals import Refused
from tournaments.models import Report, Tournament


class ReportForm(forms.Form):
    text = forms.CharField(
        label=gettext_lazy("What is wrong?"),
        max_length=2000,
        widget=forms.Textarea({"rows": 5}),
        help_text=gettext_lazy(
            "Name the round, the players and the right result. Only the tournament's director "
            "and the officers read this."
        ),
    )


class AnswerForm(forms.Form):
    answer = forms.CharField(
        label=gettext_lazy("Answer"), max_length=2000, widget=forms.Textarea({"rows": 3})
    )


PER_SENDER_AN_HOUR = 5
PER_SITE_AN_HOUR = 100
_A_TOKEN = "token"
"""As a report's sender."""


@writing()
def report_result(tournament: Tournament, text: str, *, address: str) -> Report:
    sender = salted_hmac("report", address, algorithm="sha256").hexdigest()
    recent = Report.objects.filter(at__gt=timezone.now() - dt.timedelta(hours=1))
    recent = recent.exclude(sender=_A_TOKEN)
    if same := recent.filter(sender=sender, tournament=tournament, text=text).first():
        return same
    if (
        recent.filter(sender=sender).count() >= PER_SENDER_AN_HOUR
        or recent.count() >= PER_SITE_AN_HOUR
    ):
        raise Refused(_("Too many reports have come in the last hour. Please send yours later."))
    return tournament.reports.create(text=text, sender=sender)


@writing()
def request_withdrawal(tournament: Tournament, *, by: User) -> None:
    """Ask the officers to withdraw a game, for a token that may not do that itself."""
    if not tournament.reports.filter(sender=_A_TOKEN, answered_at=None).exists():
        with override(Federation.current().language):
            text = _("%(name)s asks that this game be withdrawn.") % {"name": by}
        tournament.reports.create(text=text, sender=_A_TOKEN)


@writing()
def answer_report(report: Report, answer: str, *, by: User) -> None:
    unanswered = Report.objects.filter(pk=report.pk, answered_at=None)
    if not unanswered.update(answer=answer, answered_by=by, answered_at=timezone.now()):
        raise Refused(_("Someone answered this report meanwhile."))

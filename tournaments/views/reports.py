"""Reporting a wrong result, which needs no account, and answering the report."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from federation.accounts.throttling import client_address
from federation.models import User
from federation.pages import posted, refusals_on, render_form
from tournaments.approval.permissions import may_manage
from tournaments.approval.reports import AnswerForm, ReportForm, answer_report, report_result
from tournaments.models import Report, Revision


def new_report(request: HttpRequest, pk: int) -> HttpResponse:
    revision = get_object_or_404(Revision.objects.rated(), tournament=pk)
    form = ReportForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            text, address = form.cleaned_data["text"], client_address(request) or ""
            sent = report_result(revision.tournament, text, address=address)
            messages.success(request, _("Thank you. Keep this page's address to read the answer."))
            return redirect(sent)
    return render_form(request, form, _("Report a wrong result"), _("Send"), back=revision)


@never_cache
def report(request: HttpRequest, token: str) -> HttpResponse:
    found = get_object_or_404(Report, token=token)
    user, form = request.user, None
    if isinstance(user, User) and may_manage(user, found.tournament):
        form = AnswerForm(posted(request))
        if form.is_valid():
            with refusals_on(form):
                answer_report(found, form.cleaned_data["answer"], by=user)
                return redirect(found)
    return render(request, "tournaments/report.html", {"report": found, "form": form})

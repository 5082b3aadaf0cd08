"""Telling a director what an officer decided."""

from collections.abc import Sequence

from django.conf import settings
from django.contrib import messages
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import override

from federation.accounts.roles import StaffRequest
from federation.mail import email_to, send
from federation.models import Federation
from federation.pages import absolute
from tournaments.approval.bundles import Bundle
from tournaments.approval.striking import struck_in
from tournaments.models import Revision


def mail_decision(request: StaffRequest, revision: Revision) -> None:
    """Mail a revision's author that it was approved or returned.

    Call this after the decision is stored: the desk shows it whether or not the mail goes.
    """
    state = Revision.State(revision.state)
    _mail(request, revision, state, "tournaments/decision.txt", [revision], revision=revision)


def mail_bundle_decision(
    request: StaffRequest,
    bundle: Bundle,
    state: Revision.State,
    revisions: Sequence[Revision],
    reason: str = "",
) -> None:
    """The same in one mail, for some of a bundle's events."""
    told = {"bundle": bundle, "count": len(revisions), "reason": reason}
    told["waiting"] = bundle.submitted().count()
    _mail(request, bundle, state, "tournaments/bundle_decision.txt", revisions, **told)


def _mail(
    request: StaffRequest,
    decided: Revision | Bundle,
    state: Revision.State,
    template: str,
    revisions: Sequence[Revision],
    **told: object,
) -> None:
    author = decided.author
    if not settings.MAIL_URL or not author or not author.email or author == request.user:
        return
    link = absolute(request, decided.get_absolute_url())
    with override(Federation.current().language):
        body = render_to_string(template, {**told, "link": link, "struck": struck_in(revisions)})
        subject = f"{state.label}: {decided}"
    if not send([email_to(author, subject, body)]):
        text = _("The decision is saved, but the e-mail to %(name)s could not be sent.")
        messages.warning(request, text % {"name": author})

"""Telling a director what an officer decided."""

from django.conf import settings
from django.contrib import messages
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import override

from federation.accounts.roles import StaffRequest
from federation.mail import email_to, send
from federation.models import Federation
from federation.pages import absolute
from tournaments.models import Revision


def mail_decision(request: StaffRequest, revision: Revision) -> None:
    """Mail a revision's author that it was approved or returned.

    Call this after the decision is stored: the desk shows it whether or not the mail goes.
    """
    author = revision.author
    if not settings.MAIL_URL or not author or not author.email or author == request.user:
        return
    link = absolute(request, revision.get_absolute_url())
    with override(Federation.current().language):
        body = render_to_string("tournaments/decision.txt", {"revision": revision, "link": link})
        subject = f"{revision.get_state_display()}: {revision}"
    if not send([email_to(author, subject, body)]):
        text = _("The decision is saved, but the e-mail to %(name)s could not be sent.")
        messages.warning(request, text % {"name": author})

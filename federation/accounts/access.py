"""Writes to how an account gets in: its password and its sessions."""

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.utils import timezone
from django.utils.translation import gettext as _

from federation.accounts.throttling import lift_lock_out
from federation.changes import log
from federation.database import writing
from federation.models import Change, User

BACKEND = "django.contrib.auth.backends.ModelBackend"
"""What `login` must be told, since axes is a backend too."""


def log_account(account: User, what: str, *, by: User | None) -> None:
    log(Change.What.SETTINGS, by=by, reason=f"{account.username}: {what}")


@writing()
def set_password(account: User, password: str, *, by: User | None) -> None:
    """Give an account a new password, and lift any lock-out.

    This also ends the account's sessions and links, which are signed with the old one.
    """
    account.set_password(password)
    account.save(update_fields=["password"])
    lift_lock_out(account)
    log_account(account, _("Password").lower(), by=by)


def end_sessions(account: User, *, keep: str | None = None) -> None:
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        if session.pk != keep and session.get_decoded().get(SESSION_KEY) == str(account.pk):
            session.delete()

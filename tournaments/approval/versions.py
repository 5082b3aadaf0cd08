"""Making sure that a write acts on the version of a draft that its user has seen."""

import hashlib

from django.utils.translation import gettext as _

from federation.refusals import ChangedMeanwhile, Refused
from tournaments.models import Revision


def refresh(revision: Revision) -> None:
    """Read a revision again, now that it is this write's turn."""
    try:
        revision.refresh_from_db()
    except Revision.DoesNotExist:
        raise Refused(_("This draft was discarded meanwhile.")) from None


def digest(shown: object) -> str:
    """A short text that stands for what a page showed, and that its form sends back."""
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:12]


def require_state(revision: Revision, *states: Revision.State) -> None:
    if revision.state not in states:
        state = revision.get_state_display().lower()
        raise Refused(_("Nothing was done, because this is now: %(state)s.") % {"state": state})


def require_version(revision: Revision, version: int) -> None:
    if revision.version != version:
        raise ChangedMeanwhile

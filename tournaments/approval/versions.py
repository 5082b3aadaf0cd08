"""Making sure that a write acts on the version of a draft that its user has seen."""

from django.utils.translation import gettext as _

from federation.refusals import Refused
from tournaments.models import Revision


def refresh(revision: Revision) -> None:
    """Read a revision again, now that it is this write's turn."""
    try:
        revision.refresh_from_db()
    except Revision.DoesNotExist:
        raise Refused(_("This draft was discarded meanwhile.")) from None


def require_version(revision: Revision, version: int) -> None:
    if revision.version != version:
        raise Refused(_("This changed after you opened it. Look at it again before you go on."))

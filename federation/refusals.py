"""How a write says no, and how a command does that finds no federation."""

from django.core.management import CommandError
from django.db import OperationalError
from django.utils.translation import gettext as _


class Refused(Exception):
    """A write was refused, and nothing was changed. Each line is a translated reason."""

    def __init__(self, *lines: str) -> None:
        super().__init__("\n".join(lines))
        self.lines = lines


class ChangedMeanwhile(Refused):
    """What the user acted on is no longer as their page showed it."""

    def __init__(self) -> None:
        super().__init__(_("This changed after you opened it. Look at it again before you go on."))


class NoFederation(CommandError, OperationalError):
    """Any command prints this as its refusal, unless it can do without a database."""

    def __init__(self, place: str) -> None:
        text = _(
            "There is no federation in %(place)s. Run this with the site's own RATINGDESK_DATA and "
            "DATABASE_URL, or set a new one up with `serve`, `add_pool` or `restore`."
        )
        super().__init__(text % {"place": place})

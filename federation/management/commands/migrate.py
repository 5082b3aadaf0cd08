from typing import Any

from django.core.management.commands import migrate
from django.utils.translation import gettext as _

from federation.installing import location, make_room, require_federation


class Command(migrate.Command):
    help = "Bring the database up to date, or make a new, empty federation where there is none."

    def execute(self, *args: Any, **options: Any) -> Any:
        # Not in `handle`, since Django's checks open the database before that.
        if options["plan"] or options["check_unapplied"]:
            require_federation()
        elif make_room():
            text = _("Making a new, empty federation in %(place)s.") % {"place": location()}
            self.stderr.write(text, style_func=str)
        return super().execute(*args, **options)

"""What all of Ratingdesk's commands share."""

import datetime as dt
import io
import sys
from argparse import ArgumentTypeError
from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.translation import gettext as _

from federation.installing import has_federation, location, require_federation, require_utf8
from federation.memory import without_collection
from federation.models import Pool
from federation.refusals import NoFederation, Refused


class OfficeCommand(BaseCommand):
    """Checks the database first, and turns a refusal into a message and a non-zero exit."""

    requires_system_checks: list[str] = []

    needs_database = True
    sets_up = False
    """Whether it makes a federation where there is none."""

    def run_from_argv(self, argv: list[str]) -> None:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8")
        with without_collection():
            super().run_from_argv(argv)

    def execute(self, *args: Any, **options: Any) -> Any:
        if self.needs_database and not connection.in_atomic_block:
            self._prepare_database()
        try:
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(str(refusal)) from None
        except NoFederation:
            raise
        except OperationalError as error:
            text = _("The database could not do this, so nothing was changed: %(error)s")
            raise CommandError(text % {"error": error}) from None
        except ValidationError as error:
            raise CommandError("\n".join(error.messages)) from None

    def list_names(self, heading: str, names: Iterable[str]) -> None:
        if listed := "".join(f"\n  {name}" for name in names):
            self.stdout.write(heading + listed)

    def _prepare_database(self) -> None:
        if self.sets_up and not has_federation():
            call_command("migrate", verbosity=0)
        require_federation()
        require_utf8()
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            text = _("The federation in %(place)s is from an older version. Run `migrate` first.")
            raise CommandError(text % {"place": location()})


def find_pool(slug: str) -> Pool:
    if pool := Pool.objects.filter(slug=slug).first():
        return pool
    slugs = ", ".join(Pool.objects.values_list("slug", flat=True)) or _("none yet; see add_pool")
    raise Refused(
        _("There is no pool “%(slug)s”. Pools: %(slugs)s.") % {"slug": slug, "slugs": slugs}
    )


def iso_date(text: str) -> dt.date:
    try:
        return dt.date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(
            _("“%(text)s” is not a date like 2024-03-31") % {"text": text}
        ) from None

from argparse import ArgumentParser
from typing import Any

from django.forms import BaseForm
from django.utils.translation import gettext as _

from federation.management.base import OfficeCommand
from federation.models import Pool, TieBreak
from federation.refusals import Refused
from ratings.actions.pools import add_pool
from ratings.engine.systems import SYSTEMS, declared_settings
from ratings.forms.pools import NewPoolForm, PoolForm, RulesForm


class Command(OfficeCommand):
    help = "Make a pool: one set of ratings under one system."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="its short name in addresses and commands")
        parser.add_argument("--system", required=True, choices=list(SYSTEMS))
        parser.add_argument(
            "--set",
            action="append",
            default=[],
            dest="assignments",
            metavar="KEY=VALUE",
            help="name, order, tie_breaks, or one of the system's settings",
        )

    def handle(self, slug: str, system: str, assignments: list[str], **options: Any) -> None:
        data: dict[str, Any] = {
            "name": slug.replace("-", " ").capitalize(),
            "order": Pool.Order.LAST_DAY,
            "tie_breaks": ",".join(TieBreak),
            **{name: default for name, (default, _setting) in declared_settings(system).items()},
        }
        for assignment in assignments:
            key, equals, value = assignment.partition("=")
            if key not in data or not equals:
                text = _("“%(assignment)s” sets nothing. Write KEY=VALUE, with one of: %(keys)s.")
                raise Refused(text % {"assignment": assignment, "keys": ", ".join(data)})
            data[key] = value
        data |= {f"tie_breaks_{n}": each for n, each in enumerate(data["tie_breaks"].split(","))}

        new = _valid(NewPoolForm({**data, "slug": slug, "system": system}))
        _valid(PoolForm(data, instance=new.instance))
        add_pool(new.instance, _valid(RulesForm(data, system=system)).cleaned_data)
        self.stdout.write(_("Made the pool %(slug)s.") % {"slug": slug})


def _valid(form: BaseForm) -> Any:
    if not form.is_valid():
        raise Refused(
            *(
                f"{field}: {error}".removeprefix("__all__: ")
                for field, errors in form.errors.items()
                for error in errors
            )
        )
    return form

from argparse import ArgumentParser
from typing import Any

from django.forms import BaseForm
from django.utils.translation import gettext as _

from federation.management.base import OfficeCommand
from federation.models import Pool, usual_tie_breaks
from federation.refusals import Refused
from ratings.engine.systems import SYSTEMS
from ratings.pools.assignments import assigned, error_lines
from ratings.pools.forms import NewPoolForm, PoolForm
from ratings.pools.rules import add_pool
from ratings.pools.rules_form import RulesForm
from ratings.pools.wording import described_settings


class Command(OfficeCommand):
    help = "Make a pool: one set of ratings under one system."

    sets_up = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="its short name in addresses and commands")
        parser.add_argument("--system", required=True, choices=list(SYSTEMS))
        parser.add_argument(
            "--set",
            action="append",
            default=[],
            dest="assignments",
            metavar="KEY=VALUE",
            help="one of the pool's settings or its system's",
        )

    def handle(self, slug: str, system: str, assignments: list[str], **options: Any) -> None:
        data: dict[str, Any] = {
            "name": slug.replace("-", " ").capitalize(),
            "order": Pool.Order.LAST_DAY,
            "names": Pool.Names.PEOPLE,
            "tie_breaks": ",".join(usual_tie_breaks()),
            "least_games": 0,
            "members_only": "no",
            **dict.fromkeys(["recent_games", "recent_months", "provisional_games"], ""),
            **dict.fromkeys(["idle_months", "thresholds", "age_groups", "list_interval"], ""),
        }
        data = assigned(system, assignments, **data)
        data |= {f"tie_breaks_{n}": each for n, each in enumerate(data["tie_breaks"].split(","))}

        new = _valid(NewPoolForm({**data, "slug": slug, "system": system}))
        _valid(PoolForm(data, instance=new.instance))
        settings = _valid(RulesForm(data, system=system)).cleaned_data
        add_pool(new.instance, settings)
        self.stdout.write(_("Made the pool %(slug)s.") % {"slug": slug})
        for label, value in described_settings(system, settings):
            self.stdout.write(f"  {label}: {value}")


def _valid(form: BaseForm) -> Any:
    if not form.is_valid():
        raise Refused(*error_lines(form))
    return form

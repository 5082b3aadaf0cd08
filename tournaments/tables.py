from typing import Any

import django_tables2 as tables
from django.utils.translation import gettext_lazy as _

from federation.tables import WIDE_ONLY
from tournaments.models import Revision, prefetch_match_names


class DeskTable(tables.Table):
    name = tables.Column(_("Tournament"), empty_values=(), linkify=True)
    date = tables.Column(_("Date"), attrs=WIDE_ONLY)
    pool = tables.Column(_("Pool"), accessor="tournament__pool", attrs=WIDE_ONLY)
    author = tables.Column(_("Entered by"), default=_("command line"), attrs=WIDE_ONLY)
    state = tables.TemplateColumn(template_name="tournaments/state.html", verbose_name=_("State"))

    class Meta:
        orderable = False

    def before_render(self, request: Any) -> None:
        prefetch_match_names(row.record for row in self.paginated_rows)

    def render_name(self, record: Revision) -> str:
        return str(record)

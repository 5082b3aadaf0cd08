import django_tables2 as tables
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

FIGURE = {"cell": {"class": "num"}}
WIDE_ONLY = {"cell": {"class": "wide-only"}}
WIDE_FIGURE = {"cell": {"class": "num wide-only"}}


class AccountTable(tables.Table):
    username = tables.Column(_("Username"), linkify=("edit_account", [tables.A("pk")]))
    name = tables.Column(pgettext_lazy("of a person", "Name"))
    email = tables.Column(_("E-mail"), attrs=WIDE_ONLY)
    role = tables.Column(_("Role"))
    trusted = tables.BooleanColumn(verbose_name=_("Trusted"), yesno="✓,", attrs=WIDE_ONLY)
    is_active = tables.BooleanColumn(verbose_name=_("May sign in"), yesno="✓,✗")


class PlayerTable(tables.Table):
    name = tables.Column(
        pgettext_lazy("of a person", "Name"),
        order_by="key",
        linkify=("edit_player", [tables.A("public_id")]),
    )
    public_id = tables.Column(_("Id"))
    club = tables.Column(_("Club"), order_by="club__key")
    country = tables.Column(_("Country"), attrs=WIDE_ONLY)
    birth_year = tables.Column(_("Born"), attrs=WIDE_FIGURE)

    class Meta:
        default = ""
        empty_text = _("No players here. Add one, or upload a player list.")


class ClubTable(tables.Table):
    name = tables.Column(_("Name"), order_by="key", linkify=("edit_club", [tables.A("pk")]))
    size = tables.Column(_("Players"), attrs=FIGURE)

    class Meta:
        empty_text = _("No clubs yet. Add one here, or type its name in a player's details.")

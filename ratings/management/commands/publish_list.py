from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from federation.management.base import OfficeCommand, find_pool, iso_date
from federation.models import Federation, Player
from ratings.engine.listing import Shift
from ratings.lists import preview_notes
from ratings.lists.kept_categories import differing_categories, renew_category
from ratings.lists.publishing import ask_for_preview, discard_preview, publish_list
from ratings.management.rating import work_now
from ratings.models import OfficialList, pool_decimals
from tournaments.models import Tournament


class Command(OfficeCommand):
    help = "Replay a pool from its first game, and publish the official list for a date."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--pool", metavar="SLUG", required=True)
        parser.add_argument("--date", type=iso_date, required=True, help="the cut-off, inclusive")
        parser.add_argument("--reason", default="", help="why the list of that date is revised")
        parser.add_argument(
            "--renew-category",
            metavar="NAME",
            action="append",
            default=[],
            help="in a revision, take this category as it is today; can be repeated",
        )
        parser.add_argument("--dry-run", action="store_true", help="preview, and publish nothing")

    def handle(self, pool: str, dry_run: bool, reason: str, **options: Any) -> None:
        preview = ask_for_preview(find_pool(pool), options["date"], by=None, replacing=False)
        try:
            work_now(preview.run)
            preview = OfficialList.objects.get(pk=preview.pk)
            for name in options["renew_category"]:
                renew_category(preview, name)
            self._describe(preview)
            if dry_run:
                self.stdout.write(_("This was a dry run: nothing was changed."))
                return
            publish_list(preview, reason=reason, by=None)
        finally:
            discard_preview(preview)
        values = {"day": preview.cut_off, "revision": preview.revision, "sum": preview.checksum}
        self.stdout.write(_("Published %(day)s, revision %(revision)s. Checksum: %(sum)s") % values)

    def _describe(self, preview: OfficialList) -> None:
        players, decimals = Player.objects.in_bulk(), pool_decimals(preview.pool)

        def line(shift: Shift) -> str:
            was, now = ("—" if each is None else f"{each:.{decimals}f}" for each in shift[1:])
            return f"{players[shift.player].label}: {was} → {now}"

        effect = preview_notes.effect_against(preview, preview.replaces or preview.previous)
        self.list_names(_("Moving:"), map(line, effect.moved))
        self.list_names(_("Entering:"), map(line, effect.entered))
        self.list_names(_("Leaving:"), map(line, effect.left))
        crossings = (
            f"{c.threshold} {'↑' if c.upward else '↓'} {line(c.shift)}" for c in effect.crossings
        )
        self.list_names(_("Crossing a threshold:"), crossings)
        if preview.replaces:
            differing = (f"{name}: {n}" for name, n in differing_categories(preview).items())
            self.list_names(_("Categories that differ today") + ":", differing)
        late = (
            f"{c.earliest} {c.get_what_display()} {c.reason}"
            for c in preview_notes.late_changes(preview)
        )
        self.list_names(_("Changes to earlier periods:"), late)
        waiting = (f"{each} ({each.date})" for each in preview_notes.unapproved(preview))
        self.list_names(_("Not approved, and so not counted:"), waiting)
        announced = preview_notes.awaited(preview)
        overdue = announced.overdue(Federation.today())
        awaited = (
            f"{each} ({each.last_day})" + f": {_('Overdue')}" * (each in overdue)
            for each in announced
        )
        self.list_names(_("Announced, and without results") + ":", awaited)
        for repair in preview.run.causes:
            event = Tournament.objects.get(pk=repair.tournament_id or 0).current
            self.stderr.write(f"{repair.get_what_display()}: {event}")
        if repaired := preview.run.players_moved:
            text = _("The live ratings of %(count)s players were wrong, and are repaired.")
            self.stderr.write(text % {"count": repaired})
        for note in preview_notes.listing_notes(preview):
            self.stdout.write(note)
        self.stdout.write(_("Players on the list: %(count)s.") % {"count": preview.rows.count()})

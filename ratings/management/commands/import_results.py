from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from federation.management.base import find_pool, iso_date
from federation.memory import without_collection
from federation.models import Federation
from federation.names.folding import tidy
from federation.refusals import Refused
from federation.templatetags.figures import figure
from ratings.imports.dry_run import (
    ListComparison,
    compare_with_list,
    preview_plan,
    resulting_ratings,
)
from ratings.imports.file_ratings import VisitorRatings, accept_visitors
from ratings.imports.planning import planned
from ratings.management.importing import ImportCommand, name_among, read_source, read_sources
from ratings.management.rating import progress_bar
from ratings.models import pool_decimals
from ratings.previews.starting_ratings import GivenStarts
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Reading
from tournaments.imports.announced import warn_of_announcements
from tournaments.imports.marks import DROP, KEEP
from tournaments.imports.plan import ResultsPlan, plan_results
from tournaments.imports.planned import ImportAction
from tournaments.imports.single_games import ADD, SKIP
from tournaments.imports.store import import_results
from tournaments.models import Revision
from tournaments.wording import start_label

READ_AS_SEPARATE_GAMES = gettext_lazy(
    "Read as separate games, each on its own day and time. For a tournament or a league, use "
    "--name, --league or --no-separate-games."
)
MOST_SKIPS_NAMED = 200


class _Foretold(NamedTuple):
    """What the command needs of a replay. The whole of a history's takes much memory."""

    ratings: Mapping[str, float]
    starts: GivenStarts
    visitors: VisitorRatings


def _foretell(plan: ResultsPlan, accept_ratings: bool) -> _Foretold | None:
    if not (run := preview_plan(plan, accept_ratings=accept_ratings)):
        return None
    return _Foretold(run.preview.ratings, run.preview.starts, run.visitors)


class Command(ImportCommand):
    help = "Import results in any known format, as drafts or approved. All or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "files", nargs="+", type=Path, metavar="FILE", help="or a folder, or a ZIP"
        )
        parser.add_argument(
            "--index", type=Path, metavar="FILE", help="a sheet that names and dates the files"
        )
        parser.add_argument(
            "--leave-out",
            action="append",
            default=[],
            metavar="FILE",
            help="a file or folder among them, or a pattern such as '*.txt'",
        )
        parser.add_argument("--pool", metavar="SLUG", required=True)
        parser.add_argument("--name", default="", help="the tournament's name")
        parser.add_argument("--date", type=iso_date, help="the tournament's last day")
        grouping = parser.add_mutually_exclusive_group()
        grouping.add_argument(
            "--separate-games",
            action=BooleanOptionalAction,
            help="each game stands alone, on its own day and time",
        )
        grouping.add_argument(
            "--league", action="store_true", help="one table, with each game rated on its day"
        )
        parser.add_argument("--approve", action="store_true", help="rate them; otherwise drafts")
        parser.add_argument("--replace", action="store_true", help="correct those that differ")
        parser.add_argument("--reason", default="", help="the public reason for --replace")
        parser.add_argument(
            "--marks", choices=[KEEP, DROP], default="", help="of forfeits and the like made here"
        )
        parser.add_argument(
            "--again", choices=[SKIP, ADD], default="", help="games that equal ones that are here"
        )
        parser.add_argument(
            "--announcement",
            action="append",
            default=[],
            type=int,
            metavar="ID",
            help="the announced tournament that these are the results of",
        )
        parser.add_argument(
            "--entry-list",
            default="",
            metavar="ID",
            help="the entry list whose files they were played from, or 'none'",
        )
        parser.add_argument(
            "--accept-ratings", action="store_true", help="set the file's ratings of visitors"
        )
        parser.add_argument(
            "--compare", type=Path, metavar="LIST", help="a rating list to hold a dry run against"
        )
        super().add_arguments(parser)

    @without_collection()
    def handle(self, files: list[Path], approve: bool, dry_run: bool, **options: Any) -> None:
        pool = find_pool(options["pool"])
        if options["compare"] and not dry_run:
            raise Refused(_("--compare goes with --dry-run."))
        if options["accept_ratings"] and not (approve or dry_run):
            raise Refused(_("--accept-ratings goes with --approve."))
        how = Options(
            tidy(options["name"]),
            options["date"],
            options["date_order"],
            options["encoding"],
            separate_games=options["separate_games"],
            league=options["league"],
            usernames=pool.has_usernames,
            zone=ZoneInfo(Federation.current().time_zone),
            left_out=[name_among(each, files) for each in options["leave_out"]],
        )
        answers = {
            "replacing": options["replace"],
            "marks": options["marks"],
            "again": options["again"],
            "lists": options["entry_list"],
        }
        comparison = None
        result: _Foretold | None = None
        index = read_source(options["index"]) if options["index"] else None
        # A history's bytes take much memory, so only those that cannot be read again are kept.
        are_on_disk = all(each.is_file() or each.is_dir() for each in files)
        piped, reading = [] if are_on_disk else read_sources(files), Reading()

        def make() -> ResultsPlan:
            nonlocal reading, result
            result = None
            pool.refresh_from_db()
            with progress_bar(_("Reading and checking"), 3) as bar:
                reading = read_results(piped or read_sources(files), how, index)
                bar.update()
                plan = plan_results(pool, reading, **answers)
                warn_of_announcements(plan, options["announcement"], hint=True)
                reading.events.clear()  # The plan has its own, and a history's take much memory.
                bar.update()
                # A replay finds no warnings in single games.
                has_tournaments = not all(item.event.is_single_game for item in plan.incoming)
                if dry_run or options["accept_ratings"] or has_tournaments:
                    result = _foretell(plan, options["accept_ratings"])
            return plan

        with planned(make, dry_run=dry_run) as plan:
            if reading.separate_games and how.separate_games is None:
                self.stdout.write(str(READ_AS_SEPARATE_GAMES))
            self._show_differences(plan)
            self.report(reading, plan.findings)
            if not dry_run:
                revisions = self._store(plan, files, approve, options["reason"])
                if result:
                    accept_visitors(plan, result.visitors, revisions, by=None)
            elif result and options["compare"]:
                listed = read_source(options["compare"])
                comparison = compare_with_list(plan, result.ratings, listed)
        if result and options["accept_ratings"]:
            count = len(result.visitors.replayed)
            self.stdout.write(_("Set ratings: %(count)s.") % {"count": count})
        if result and plan.incoming and result.starts:
            self._show_starts(result.starts, dry_run)
        if result and dry_run and plan.incoming and not comparison:
            self._show_ratings(plan, result.ratings)
        self._summarise(plan, approve, dry_run)
        if comparison:
            self._compare(comparison)
        if dry_run:
            self.stdout.write(_("This was a dry run: nothing was changed."))
        elif plan.incoming and approve:
            self.stdout.write(_("A running site now rates them. Without one, run `recalculate`."))
        elif plan.incoming:
            self.stdout.write(_("They are drafts, which an officer finds on their desk."))

    def _store(
        self, plan: ResultsPlan, files: list[Path], approve: bool, reason: str
    ) -> QuerySet[Revision]:
        names = ", ".join(file.name or file.resolve().name for file in files)
        with progress_bar(_("Storing"), len(plan.incoming)) as bar:
            return import_results(
                plan, files=names, by=None, approve=approve, reason=reason, progress=bar.update
            )

    def _show_differences(self, plan: ResultsPlan) -> None:
        for item in filter(lambda item: item.differences, plan.events):
            if item.action is ImportAction.REPLACE:
                heading = _("Correction to %(event)s:")
            else:
                heading = _("As a correction, %(event)s would change this:")
            self.list_names(heading % {"event": item.label}, map(str, item.differences))

    def _show_starts(self, starts: GivenStarts, dry_run: bool) -> None:
        if dry_run:
            lines = (f"{each.entrant.name}: {start_label(each.start)}" for each in starts.counting)
            self.list_names(_("Starting ratings that count:"), lines)
        counts = {"count": len(starts.counting), "idle": len(starts.idle)}
        self.stdout.write(_("Starting ratings that count: %(count)s. Idle: %(idle)s.") % counts)

    def _show_ratings(self, plan: ResultsPlan, ratings: Mapping[str, float]) -> None:
        decimals, rated = pool_decimals(plan.pool), resulting_ratings(plan, ratings)
        lines = (f"{player.name}: {figure(rating, decimals)}" for player, rating in rated)
        self.list_names(_("Live ratings afterwards") + ":", lines)

    def _summarise(self, plan: ResultsPlan, approve: bool, dry_run: bool) -> None:
        skipped = [item for item in plan.events if item.action is ImportAction.SKIP]
        for item in skipped[:MOST_SKIPS_NAMED]:
            values = {"event": item.label, "state": item.stored_state}
            self.stdout.write(_("Skipped %(event)s: already here, unchanged (%(state)s).") % values)
        if len(skipped) > MOST_SKIPS_NAMED:
            self.stdout.write(_("Skipped in all: %(count)s.") % {"count": len(skipped)})
        for item in plan.incoming:
            if approve and item.suspected_duplicate:
                text = _("%(event)s is left as a draft: it looks like a duplicate.")
                self.stderr.write(text % {"event": item.label}, self.style.WARNING)
        new = [each.player.name for each in plan.people if each.is_new] if plan.incoming else []
        if dry_run:
            self.list_names(_("New players:"), new)
        incoming = plan.incoming
        counts = {"events": len(incoming), "games": sum(i.games for i in incoming), "new": len(new)}
        self.stdout.write(_("Events: %(events)s. Games: %(games)s. New players: %(new)s.") % counts)

    def _compare(self, comparison: ListComparison) -> None:
        self.list_names(
            _("Ratings that differ from the list (listed, computed, difference):"),
            (
                f"{m.name}: {m.listed}, {m.computed}, {m.difference:+}"
                for m in comparison.mismatches
            ),
        )
        self.list_names(_("On the list, and not found with a rating:"), comparison.unrated)
        self.stdout.write(_("Ratings equal to the list: %(count)s.") % {"count": comparison.equal})

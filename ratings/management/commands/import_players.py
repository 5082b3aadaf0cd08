from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from federation.management.base import find_pool, iso_date
from federation.memory import without_collection
from federation.refusals import Refused
from ratings.imports.planning import planned
from ratings.management.importing import ImportCommand, add_federation_option, read_list_source
from ratings.players.list_import import import_players
from ratings.players.list_plan import ListPlan, plan_list
from tournaments.formats import limits
from tournaments.formats.reading import Options
from tournaments.imports.player_lists import read_player_list


class Command(ImportCommand):
    help = "Add and update players from a sheet, and set their ratings in a pool. All or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--pool", metavar="SLUG", help="where the list's ratings are set")
        parser.add_argument("--as-of", type=iso_date, metavar="DATE", help="the ratings' date")
        parser.add_argument("--games", type=int, metavar="N", help="for rows without a game count")
        parser.add_argument(
            "--keep-apart", action="store_true", help="a new id is a new player, whatever the name"
        )
        add_federation_option(parser)
        super().add_arguments(parser)

    @without_collection()
    def handle(self, file: Path, dry_run: bool, games: int | None, **options: Any) -> None:
        pool = find_pool(options["pool"]) if options["pool"] else None
        if not pool and (options["as_of"] or games is not None):
            raise Refused(_("--as-of and --games need --pool, to say where the ratings go."))
        if not 0 <= (games or 0) <= limits.EARLIER_GAMES:
            raise Refused(_("--games must be a count of games."))
        how = Options(
            date_order=options["date_order"],
            encoding=options["encoding"],
            usernames=bool(pool and pool.has_usernames),
        )
        reading = read_player_list(read_list_source(file, options["federation"]), how)

        def make() -> ListPlan:
            return plan_list(
                reading,
                file.name,
                pool=pool,
                as_of=options["as_of"],
                games=games,
                keep_apart=options["keep_apart"],
            )

        with planned(make, dry_run=dry_run) as plan:
            self.report(reading, plan.findings)
            new = [each.player.name for each in plan.people if each.is_new]
            changes = [f"{player.label}: id → {number}" for player, number in plan.numbers]
            for player, changed in plan.details:
                values = ", ".join(f"{key} → {value}" for key, value in changed.items())
                changes.append(f"{player.label}: {values}")
            periods = [f"{each.player.label}: {each}" for each in plan.periods.new]
            placed = [f"{each.player.label}: {each.category}" for each in plan.categories.new]
            if dry_run:
                self.list_names(_("New players:"), new)
            else:
                import_players(plan, files=file.name, by=None)
        self.list_names(_("Changed:"), changes)
        self.list_names(_("Added to categories") + ":", placed)
        if dry_run:
            self.list_names(_("Periods of membership to add:"), periods)
        altered = {player.pk for player, _change in [*plan.details, *plan.numbers]}
        counts = {"new": len(new), "changed": len(altered), "ratings": len(plan.set_ratings)}
        text = _("New players: %(new)s. Changed: %(changed)s. Set ratings: %(ratings)s.")
        self.stdout.write(text % counts)
        if periods or plan.periods.repeated:
            self.stdout.write(_("New periods of membership: %(count)s.") % {"count": len(periods)})
        if dry_run:
            self.stdout.write(_("This was a dry run: nothing was changed."))

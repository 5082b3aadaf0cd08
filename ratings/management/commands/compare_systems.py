from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from federation.management.base import OfficeCommand, find_pool
from federation.templatetags.figures import figure
from ratings.engine.evaluation import CLIP
from ratings.engine.systems import SYSTEMS
from ratings.management.rating import work_now
from ratings.pools.comparison import ask_for_comparison, results_of, top_players
from ratings.pools.comparison_form import read_candidate


class Command(OfficeCommand):
    help = "Replay a pool's games under other systems or settings, and say how well each predicts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--pool", metavar="SLUG", required=True)
        parser.add_argument(
            "systems",
            nargs="*",
            metavar="SYSTEM[,KEY=VALUE…]",
            help="such as glicko2 or elo,tournaments=games; by default every other system",
        )

    def handle(self, pool: str, systems: list[str], **options: Any) -> None:
        found = find_pool(pool)
        texts = [text for text in systems if text.strip(" ,")]
        texts = texts or [name for name in SYSTEMS if name != found.system]
        run = ask_for_comparison(found, list(map(read_candidate, texts)), by=None)
        work_now(run)
        results = results_of(run)
        players = top_players(results)
        for title, each in results:
            measures = {
                _("Games predicted"): each.games,
                _("Winners predicted"): each.winners and f"{each.winners:.2%}",
                _("Brier score"): each.brier and f"{each.brier:.4f}",
                _("Log loss"): each.log_loss and f"{each.log_loss:.4f}",
                _("Error in the share of the score"): each.share_error
                and f"{each.share_error:.4f}",
                _("Calibration"): ", ".join(
                    f"{due:.2f} → {got:.2f}" for due, got, _n in each.calibration
                ),
                _("Mean rating by year"): ", ".join(
                    f"{year}: {figure(mean, 0)}" for year, mean in each.drift
                ),
                _("Top of the list"): ", ".join(
                    f"{players[pk]} {figure(rating, 0)}" for pk, rating in each.top
                ),
            }
            lines = [
                f"{name}: {value}" for name, value in measures.items() if value not in (None, "")
            ]
            self.list_names(title, [_(each.obstacle)] if each.obstacle else lines)
        self.stdout.write(
            _("For log loss, no prediction is nearer to 0 or 1 than %(clip)s.") % {"clip": CLIP}
        )

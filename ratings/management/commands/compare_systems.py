from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.translation import gettext as _

from federation.management.base import OfficeCommand, find_pool
from federation.models import Player
from federation.templatetags.figures import figure
from ratings.engine.evaluation import CLIP, Evaluation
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
            self.list_names(title, [_(each.obstacle)] if each.obstacle else _lines(each, players))
        self.stdout.write(
            _("For log loss, no prediction is nearer to 0 or 1 than %(clip)s.") % {"clip": CLIP}
        )


def _lines(result: Evaluation, players: Mapping[int, Player]) -> Iterator[str]:
    """A line for each measure that the system has."""
    for name, value, layout in [
        (_("Games predicted"), result.games, "d"),
        (_("Winners predicted"), result.winners, ".2%"),
        (_("Brier score"), result.brier, ".4f"),
        (_("Log loss"), result.log_loss, ".4f"),
        (_("Error in the share of the score"), result.share_error, ".4f"),
    ]:
        if value is not None:
            yield f"{name}: {value:{layout}}"
    calibration = [f"{due:.2f} → {got:.2f}" for due, got, _games in result.calibration]
    drift = [f"{year}: {figure(mean, 0)}" for year, mean in result.drift]
    top = [f"{players[pk]} {figure(rating, 0)}" for pk, rating in result.top]
    for name, values in [
        (_("Calibration"), calibration),
        (_("Mean rating by year"), drift),
        (_("Top of the list"), top),
    ]:
        if values:
            yield f"{name}: {', '.join(values)}"

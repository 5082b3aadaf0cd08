"""Measure each shape and size on a new installation: SQLite or, with DATABASE_URL, PostgreSQL."""

import tempfile
from argparse import ArgumentParser
from pathlib import Path

from benchmarks import shapes
from benchmarks.game_site import GAMES

SHAPES = {
    "tournaments": (shapes.measure_tournaments, "games", [100_000, 1_000_000]),
    "single-games": (shapes.measure_single_games, "games", [GAMES]),
    "many-players": (shapes.measure_many_players, "players", [100_000]),
    "open": (shapes.measure_open, "players", [2_000]),
    "season": (shapes.measure_season, "players an event", [300]),
    "writers": (shapes.measure_writers, "games", [50_000]),
    "proofs": (shapes.measure_proofs, "games", [100_000]),
}


def report(shape: str, sizes: list[int], repeats: int) -> None:
    measure, unit, usual_sizes = SHAPES[shape]
    results = {}
    for size in sizes or usual_sizes:
        with tempfile.TemporaryDirectory() as folder:
            results[size] = measure(Path(folder), size, repeats)
    print(f"{f'{shape}: seconds, at this many {unit}':<56}", *(f"{n:>10,}" for n in results))
    for name in results[size]:
        print(f"{name:<56}", *(f"{each[name]:>10.3f}" for each in results.values()), flush=True)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--shape", choices=SHAPES, help="only this one")
    parser.add_argument("--repeats", type=int, default=3, help="of slow commands and slow pages")
    parser.add_argument("sizes", nargs="*", type=int, metavar="SIZE", help="its games or players")
    options = parser.parse_args()
    if options.sizes and not options.shape:
        parser.error("a size needs a shape")
    if options.repeats < 1:
        parser.error("--repeats is at least 1")
    for shape in [options.shape] if options.shape else SHAPES:
        report(shape, options.sizes, options.repeats)

"""Measure each shape and size on a new installation: SQLite or, with DATABASE_URL, PostgreSQL."""

import json
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from statistics import median

from benchmarks.game_site import GAMES, GameSite
from benchmarks.history import Federation
from benchmarks.measuring import measure_command
from tests.installation import Installation

IMPORTS, TURNS, PROGRAMS = 3, 5, 4


def inside(site: Installation, module: str, *args: object) -> dict[str, float]:
    command = [sys.executable, "-m", f"benchmarks.{module}", *map(str, args)]
    return json.loads(subprocess.check_output(command, env=site.environment))


def timed(site: Installation, name: str, *args: object) -> dict[str, float]:
    return dict(zip([name, f"{name}, MB"], measure_command(site.environment, *args), strict=True))


def medians(turns: list[dict[str, float]]) -> dict[str, float]:
    return {name: median(turn[name] for turn in turns) for name in turns[0]}


def imported(
    folder: Path, pool: list[str], results: Path, *flags: str
) -> tuple[Installation, dict[str, float]]:
    """Import into a new pool a few times. Returns the last installation, and the medians."""
    imports = []
    for turn in range(IMPORTS):
        site = Installation(folder / str(turn))
        site.folder.mkdir()
        site.run("add_pool", "bench", *pool)
        command = "import_results", results, "--pool=bench", "--approve", *flags
        imports.append(timed(site, "import", *command))
    return site, medians(imports)


def recalculations(site: Installation) -> dict[str, float]:
    """By turns, so that a machine whose speed varies is the same to all three."""
    turns = [
        inside(site, "engines") | timed(site, "recalculation", "recalculate")
        for _turn in range(TURNS)
    ]
    figures = medians(turns)
    return figures | {"recalculation, times elote's": figures["recalculation"] / figures["elote"]}


def measure_tournaments(folder: Path, games: int) -> dict[str, float]:
    results, players = folder / "results.csv", folder / "players.csv"
    federation = Federation(games)
    federation.write_results(results)
    federation.write_players(players)
    site, figures = imported(folder, ["--system=screlo"], results)
    figures |= timed(site, "import of the register", "import_players", players)
    figures |= recalculations(site)
    with site.serving():
        return figures | inside(site, "serving", site.address, games)


def measure_single_games(folder: Path, games: int) -> dict[str, float]:
    results, pool = folder / "results.csv", ["--system=elo", "--set=names=usernames"]
    GameSite(games).write_results(results)
    site, figures = imported(folder, pool, results, "--separate-games")
    figures |= recalculations(site)
    tokens = [
        site.run("add_token", f"Program {number}", "--pool=bench", "--trusted").stdout.strip()
        for number in range(PROGRAMS)
    ]
    with site.serving():
        return figures | inside(site, "posting", site.address, games, *tokens)


SHAPES = {
    "tournaments": (measure_tournaments, [100_000, 1_000_000]),
    "single-games": (measure_single_games, [GAMES]),
}


def report(shape: str, sizes: list[int]) -> None:
    measure, usual_sizes = SHAPES[shape]
    results = {}
    for size in sizes or usual_sizes:
        with tempfile.TemporaryDirectory() as folder:
            results[size] = measure(Path(folder), size)
    print(f"{f'{shape}: seconds, at this many games':<52}", *(f"{n:>10,}" for n in results))
    for name in results[size]:
        print(f"{name:<52}", *(f"{each[name]:>10.3f}" for each in results.values()), flush=True)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--shape", choices=SHAPES, help="only this one")
    parser.add_argument("sizes", nargs="*", type=int, metavar="GAMES")
    options = parser.parse_args()
    for shape in [options.shape] if options.shape else SHAPES:
        report(shape, options.sizes)

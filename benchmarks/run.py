"""Measure each size on a new installation: SQLite or, with DATABASE_URL, PostgreSQL."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.history import Federation
from benchmarks.measuring import measure_command
from tests.installation import Installation

IMPORTS, TURNS = 3, 5


def inside(site: Installation, module: str, *args: object) -> dict[str, float]:
    command = [sys.executable, "-m", f"benchmarks.{module}", *map(str, args)]
    return json.loads(subprocess.check_output(command, env=site.environment))


def timed(site: Installation, name: str, *args: object) -> dict[str, float]:
    return dict(zip([name, f"{name}, MB"], measure_command(site.environment, *args), strict=True))


def medians(turns: list[dict[str, float]]) -> dict[str, float]:
    return {name: median(turn[name] for turn in turns) for name in turns[0]}


def measure(games: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        results, players = Path(folder, "results.csv"), Path(folder, "players.csv")
        federation = Federation(games)
        federation.write_results(results)
        federation.write_players(players)
        imports = []
        for turn in range(IMPORTS):
            site = Installation(Path(folder, str(turn)))
            site.folder.mkdir()
            site.run("add_pool", "national", "--system", "screlo")
            command = "import_results", results, "--pool=national", "--approve"
            imports.append(timed(site, "import", *command))
        figures = medians(imports)
        figures |= timed(site, "import of the register", "import_players", players)
        # By turns, so that a machine whose speed varies is the same to all three.
        turns = [
            inside(site, "engines") | timed(site, "recalculation", "recalculate")
            for _turn in range(TURNS)
        ]
        figures |= medians(turns)
        with site.serving():
            return figures | inside(site, "serving", site.address, games)


if __name__ == "__main__":
    sizes = [int(size) for size in sys.argv[1:]] or [100_000, 1_000_000]
    results = [measure(size) for size in sizes]
    print(f"{'seconds, at this many games':<52}", *(f"{size:>10,}" for size in sizes))
    for name in results[0]:
        print(f"{name:<52}", *(f"{each[name]:>10.3f}" for each in results))

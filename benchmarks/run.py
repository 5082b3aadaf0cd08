"""Measure each size on a new installation: SQLite or, with DATABASE_URL, PostgreSQL."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.history import Federation
from tests.installation import MANAGE, Installation


def measure_command(site: Installation, *args: object) -> tuple[float, float]:
    """Its seconds, start-up included, and its peak memory in MB."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([*MANAGE, *map(str, args)], env=site.environment, **quiet)
    _pid, status, usage = os.wait4(process.pid, 0)
    assert status == 0, args
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def measure(games: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        site = Installation(Path(folder))
        results, players = Path(folder, "results.csv"), Path(folder, "players.csv")
        federation = Federation(games)
        federation.write_results(results)
        federation.write_players(players)
        site.run("add_pool", "national", "--system", "screlo")
        figures = {}
        for name, command in {
            "import": ["import_results", results, "--pool", "national", "--approve"],
            "recalculation": ["recalculate"],
            "import of the register": ["import_players", players],
        }.items():
            figures[name], figures[f"{name}, MB"] = measure_command(site, *command)
        with site.serving():
            command = [sys.executable, "-m", "benchmarks.inside", site.address, str(games)]
            return figures | json.loads(subprocess.check_output(command, env=site.environment))


if __name__ == "__main__":
    sizes = [int(size) for size in sys.argv[1:]] or [100_000, 1_000_000]
    results = [measure(size) for size in sizes]
    print(f"{'seconds, at this many games':<52}", *(f"{size:>10,}" for size in sizes))
    for name in results[0]:
        print(f"{name:<52}", *(f"{each[name]:>10.3f}" for each in results))

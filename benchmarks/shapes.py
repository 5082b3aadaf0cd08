"""The shapes of federation that are measured. Each sets up an installation, and gives figures."""

import json
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import median

from benchmarks.game_site import GameSite
from benchmarks.history import Federation, days_ago, write_sheet
from benchmarks.measuring import measure_command
from tests.installation import ADD_ACCOUNTS, Installation

PROGRAMS, SEASON_EVENTS = 4, 30
SITE_POOL = ["--system=elo", "--set=names=usernames"]


def inside(site: Installation, module: str, *args: object) -> dict[str, float]:
    command = [sys.executable, "-m", f"benchmarks.{module}", *map(str, args)]
    return json.loads(subprocess.check_output(command, env=site.environment))


def timed(site: Installation, name: str, *args: object) -> dict[str, float]:
    return dict(zip([name, f"{name}, MB"], measure_command(site.environment, *args), strict=True))


def medians(turns: list[dict[str, float]]) -> dict[str, float]:
    return {name: median(turn[name] for turn in turns) for name in turns[0]}


def new_site(folder: Path, *pool: str) -> Installation:
    folder.mkdir()
    site = Installation(folder)
    site.run("add_pool", "bench", *pool)
    return site


def rated_site(folder: Path, tournaments: Iterable[Iterable[list[object]]]) -> Installation:
    """A SCRELO pool in which these tournaments are rated, and the staff's accounts."""
    site = new_site(folder / "site", "--system=screlo")
    results = write_sheet(folder / "results.csv", tournaments)
    site.run("import_results", results, "--pool=bench", "--approve")
    site.run("recalculate")
    site.run(*ADD_ACCOUNTS)
    return site


def import_sheets(site: Installation, sheets: list[Path], *flags: str) -> dict[str, float]:
    """One after the other: the time of all, and the memory of the worst."""
    command = "--pool=bench", "--approve", *flags
    times, memories = zip(
        *(measure_command(site.environment, "import_results", each, *command) for each in sheets),
        strict=True,
    )
    return {
        "import": sum(times),
        "import of the last sheet": times[-1],
        "import, MB": max(memories),
    }


def imported(
    folder: Path, repeats: int, pool: list[str], sheets: list[Path], *flags: str
) -> tuple[Installation, dict[str, float]]:
    """Import into a new pool a few times. Returns the last installation, and the medians."""
    imports = []
    for turn in range(repeats):
        site = new_site(folder / str(turn), *pool)
        imports.append(import_sheets(site, sheets, *flags))
    return site, medians(imports)


def recalculations(site: Installation, repeats: int) -> dict[str, float]:
    """By turns, so that a machine whose speed varies is the same to all three."""
    turns = [
        inside(site, "engines") | timed(site, "recalculation", "recalculate")
        for _turn in range(repeats)
    ]
    figures = medians(turns)
    return figures | {"recalculation, times elote's": figures["recalculation"] / figures["elote"]}


def measure_tournaments(folder: Path, games: int, repeats: int) -> dict[str, float]:
    federation = Federation(games)
    sheets = federation.write_results(folder)
    federation.write_players(players := folder / "players.csv")
    site, figures = imported(folder, repeats, ["--system=screlo"], sheets)
    figures |= timed(site, "import of the register", "import_players", players)
    figures |= recalculations(site, repeats)
    with site.serving():
        return figures | inside(site, "serving", site.address, games)


def measure_single_games(folder: Path, games: int, repeats: int) -> dict[str, float]:
    GameSite(games).write_results(results := folder / "results.csv")
    site, figures = imported(folder, repeats, SITE_POOL, [results], "--separate-games")
    figures |= recalculations(site, repeats)
    tokens = [
        site.run("add_token", f"Program {number}", "--pool=bench", "--trusted").stdout.strip()
        for number in range(PROGRAMS)
    ]
    with site.serving():
        return figures | inside(site, "posting", site.address, games, *tokens)


def register_import(folder: Path, players: int, repeats: int) -> float:
    """The median seconds of importing this many players into an empty register."""
    Federation.of_players(players).write_players(register := folder / f"players-{players}.csv")
    times = []
    for turn in range(repeats):
        site = new_site(folder / f"{players}-{turn}", "--system=screlo")
        times.append(measure_command(site.environment, "import_players", register)[0])
    return median(times)


def measure_many_players(folder: Path, players: int, repeats: int) -> dict[str, float]:
    start_up, tenth, whole = (
        register_import(folder, size, repeats) for size in (1, players // 10, players)
    )
    figures = {
        "import of one player": start_up,
        "import of a tenth of the players": tenth,
        "import of the players": whole,
        "ten times the players, times the time": whole / tenth,
        "the same without the start-up": (whole - start_up) / (tenth - start_up),
    }
    federation = Federation.of_players(players)
    federation.write_players(folder / "players.csv")
    tournaments = (
        federation.rounds(f"Club {number}", days_ago(1 + number % 360), club, 3)
        for number, club in enumerate(federation.clubs)
    )
    site = rated_site(folder, tournaments)
    site.run("import_players", folder / "players.csv")
    with site.serving():
        return figures | inside(site, "long_list", site.address, repeats)


def measure_open(folder: Path, players: int, repeats: int) -> dict[str, float]:
    federation = Federation.of_players(players)
    rated, typed = (
        federation.rounds(name, days_ago(days), federation.members, 9)
        for name, days in [("Spring Open", 180), ("Autumn Open", 1)]
    )
    site = rated_site(folder, [rated])
    site.run("import_results", write_sheet(folder / "draft.csv", [typed]), "--pool=bench")
    with site.serving():
        return inside(site, "large_open", site.address, repeats)


def measure_season(folder: Path, players: int, repeats: int) -> dict[str, float]:
    federation, tournaments = Federation.of_players(players * 5), []
    for number in range(1, SEASON_EVENTS + 1):
        field = federation.dice.sample(federation.members, players)
        tournaments.append(federation.rounds(f"Open {number}", days_ago(number * 12), field, 7))
    site = rated_site(folder, tournaments)
    with site.serving():
        return inside(site, "season", site.address, players, repeats)


def measure_writers(folder: Path, games: int, _repeats: int) -> dict[str, float]:
    GameSite(games).write_results(results := folder / "results.csv")
    site = new_site(folder / "site", *SITE_POOL)
    site.run(*ADD_ACCOUNTS)
    with site.serving():
        return inside(site, "writers", site.address, results)


def measure_proofs(folder: Path, games: int, _repeats: int) -> dict[str, float]:
    site = new_site(folder / "site", "--system=screlo")
    import_sheets(site, Federation(games).write_results(folder))
    return inside(site, "proofs")

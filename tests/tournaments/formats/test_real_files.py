"""Real tournaments' files against counts made apart from our readers.

The files name real people and are not ours to publish, so RATINGDESK_REAL_RESULTS names the folder
that holds them and their expected.csv. Without it these tests are skipped.
"""

import csv
import datetime as dt
import os
from collections import Counter
from pathlib import Path

import pytest

from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source
from tournaments.formats.records import POINT, Status

FOLDER = os.environ.get("RATINGDESK_REAL_RESULTS", "")

pytestmark = pytest.mark.skipif(not FOLDER, reason="RATINGDESK_REAL_RESULTS is not set")

# expected.csv counts this file's last line as a player, but it is named with the German for "bye".
DUMMIES_COUNTED = {"trf/fide_example_karl_mala_2005.trf": 1}


def expected_rows():
    if not FOLDER:
        return []
    with Path(FOLDER, "expected.csv").open(encoding="utf-8", newline="") as file:
        return [pytest.param(row, id=row["file"] + row["section"]) for row in csv.DictReader(file)]


def read_section(row):
    """Read a file as a director would, adding a name or a date only when asked for one."""
    path = Path(FOLDER, row["file"])
    paths = [path, *path.parent.glob("config.tsh")]
    sources = [Source(path.name, path.read_bytes()) for path in paths]
    asked = {problem.option for problem in read_results(sources, Options()).errors}
    options = Options(
        name="Open" if "name" in asked else "",
        date=dt.date(2025, 7, 1) if "date" in asked else None,
    )
    reading = read_results(sources, options)
    assert [problem.text() for problem in reading.errors] == []
    (event,) = reading.events
    (section,) = [one for one in event.sections if row["section"] in ("", one.name)]
    return section


def leaders(section, *, with_byes):
    """Those who are first on points and then spread, with their points and spread."""
    points, spread = Counter(), Counter()
    for game in section.games:
        if with_byes or game.status is not Status.BYE:
            points.update(dict(zip(game.seats, game.points, strict=True)))
            for seat, score in zip(game.seats, game.scores, strict=False):
                spread[seat] += score if len(game.seats) == 1 else 2 * score - sum(game.scores)
    best = max((points[seat], spread[seat]) for seat in section.entrants)
    names = {
        entrant.name
        for seat, entrant in section.entrants.items()
        if (points[seat], spread[seat]) == best
    }
    return names, best[0] / POINT, best[1]


@pytest.mark.parametrize("row", expected_rows())
def test_real_file_gives_its_players_games_and_winner(row):
    section = read_section(row)
    statuses = Counter(game.status for game in section.games)
    is_tou = row["file"].startswith("tou/")

    assert len(section.entrants) == int(row["players"]) - DUMMIES_COUNTED.get(row["file"], 0)

    forfeits = statuses[Status.FORFEIT]
    if row["file"].startswith("tsh/"):  # tsh records a forfeit with no opponent.
        forfeits += sum(game.status is Status.BYE and game.points == (0,) for game in section.games)
    played, unplayed = int(row["played_games"]), int(row["forfeits"])
    if is_tou or row["file"].endswith((".csv", ".tsv")):  # These do not mark their forfeits.
        assert statuses[Status.PLAYED] + forfeits == played + unplayed
    else:
        assert (statuses[Status.PLAYED], forfeits) == (played, unplayed)

    if "unmarked byes" not in row["note"]:
        earning = sum(game.status is Status.BYE and game.points != (0,) for game in section.games)
        assert earning == int(row["byes"])
    assert len({game.round for game in section.games}) == int(row["rounds"])

    names, points, spread = leaders(section, with_byes=not is_tou)
    assert points == float(row["winner_points"])
    if "dummy scores" in row["note"]:
        assert row["winner"] in names
    else:
        assert names == set(row["winner"].split(" / "))
        assert spread == int(row["winner_spread"] or 0)


def read_crosstable(name):
    return read_section({"file": f"crosstables/{name}.csv", "section": ""})


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("frome_open_2026", (38, 83, 0, 17)),
        ("british_2026_unfinished", (108, 419, 2, 4)),
        ("ussa_closed_2026_grid", (9, 35, 1, 0)),
        ("ussa_closed_2026_pairings", (9, 35, 1, 0)),
    ],
)
def test_real_crosstable_gives_its_players_games_forfeits_and_byes(name, counts):
    section = read_crosstable(name)
    statuses = Counter(game.status for game in section.games)
    games = [statuses[status] for status in (Status.PLAYED, Status.FORFEIT, Status.BYE)]
    assert (len(section.entrants), *games) == counts


def test_real_grid_and_pairing_list_give_the_same_games():
    def games(section):
        found = set()
        for game in section.games:
            names = [section.entrants[seat].name for seat in game.seats]
            found.add((game.status, frozenset(zip(names, game.points, strict=True))))
        return found

    grid, pairings = (read_crosstable(f"ussa_closed_2026_{each}") for each in ("grid", "pairings"))
    assert games(grid) == games(pairings)

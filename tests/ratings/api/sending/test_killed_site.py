"""Several programs send, repeat, correct and withdraw games, and the site is killed midway."""

import csv
import datetime as dt
import io
import json
import os
import random
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.installation import MIGRATE, Installation, eventually, fetch
from tests.servers import Postgres, Redis

pytestmark = pytest.mark.server

ADD_POOL = ("add_pool", "site", "--system", "elo", "--set=names=usernames")
SENDER = Path(__file__).with_name("sender.py")
SENDERS, GAMES = 4, 160
NAMES = [f"Vasya{mark}{n}" for mark in "_-" for n in range(8)]
WITHDRAWN = "withdrawn"
PRINT_GAMES = """
import json
from tournaments.storage import load_event
games = {}
for each in Tournament.objects.all():
    event = load_event(each.current)
    [section] = event.sections
    players = [
        {"name": section.entrants[seat].name, "score": score}
        for seat, score in zip(section.games[0].seats, section.games[0].scores)
    ]
    game = {"id": each.game_id, "time": f"{event.date}T{event.time}Z", "players": players}
    games[each.game_id] = "withdrawn" if each.withdrawn else game
print(json.dumps(games))
"""


def invent_steps():
    """What each sender is to send. Only one of them changes a game, and others repeat the rest."""
    chance = random.Random(5)
    minutes = iter(chance.sample(range(3 * 24 * 60), 2 * GAMES))

    def invent(id):
        time = dt.datetime(2020, 3, 5) + dt.timedelta(minutes=next(minutes))
        players = [{"name": n, "score": chance.randrange(500)} for n in chance.sample(NAMES, 2)]
        return {"id": id, "time": f"{time.isoformat()}Z", "players": players}

    stories = [[] for _ in range(SENDERS)]
    for number in range(GAMES):
        id = f"https://games.example/{number}"
        first, withdrawal = {"games": [invent(id)]}, {"withdraw": id}
        correction = {"games": [invent(id)]}
        one, other = chance.sample(stories, 2)
        story = chance.choice(
            [
                [first],
                [first, first],
                [first, correction],
                [first, correction, correction],
                [first, withdrawal, withdrawal, first],
                [first, correction, withdrawal],
            ]
        )
        one.append(story)
        if all(step is first for step in story):
            other.append([first])
    return [list(interleaved(each, chance)) for each in stories]


def interleaved(stories, chance):
    """The steps in any order that keeps each game's own, with some games sent together."""
    while stories := [story for story in stories if story]:
        some = chance.sample(stories, min(len(stories), chance.choice([1, 1, 1, 4])))
        steps = [story.pop(0) for story in some]
        yield from (step for step in steps if "withdraw" in step)
        if games := [game for step in steps for game in step.get("games", ())]:
            yield {"games": games}


def after(steps):
    """By its id, each game as these steps leave it. Only its own repeat follows a withdrawal."""
    games = {}
    for step in steps:
        if "withdraw" in step:
            games[step["withdraw"]] = WITHDRAWN
        for game in step.get("games", ()):
            if games.get(game["id"]) != WITHDRAWN:
                games[game["id"]] = game
    return games


def start_senders(site, tokens, steps):
    senders = []
    for token, own in zip(tokens, steps, strict=True):
        command = [sys.executable, SENDER, f"{site.address}/api/v1/pools/site/games", token]
        with site.write("steps.json", json.dumps(own)).open() as given:
            senders.append(subprocess.Popen(command, stdin=given, stdout=subprocess.PIPE))
        (site.folder / "steps.json").unlink()
    return senders


def acknowledged(sender):
    with sender:
        count = len(sender.stdout.readlines())
    assert sender.returncode == 0
    return count


def kill(site):
    workers = subprocess.check_output(["pgrep", "-P", str(site.process.pid)]).split()
    for pid in [site.process.pid, *map(int, workers)]:
        os.kill(pid, signal.SIGKILL)


def stored_games(site):
    return json.loads(site.run("shell", "--verbosity=0", "--command", PRINT_GAMES).stdout)


def history(site):
    printed = site.run("export_ratings", "--pool", "site", "--history").stdout
    rows = csv.DictReader(io.StringIO(printed))
    return sorted([row[key] for key in ("player", "date", "before", "after")] for row in rows)


def live_ratings(site):
    rows = csv.DictReader(io.StringIO(site.run("export_ratings", "--pool", "site").stdout))
    return {row["player"]: (row["rating"], row["games"]) for row in rows}


def clean_import(folder, games):
    folder.mkdir()
    clean = Installation(folder, sqlite=True).prepare(MIGRATE, ADD_POOL)
    rows = ["game_id,date,player1,score1,player2,score2"]
    for game in sorted(games, key=lambda game: game["time"]):
        seats = [f"{each['name']},{each['score']}" for each in game["players"]]
        rows.append(",".join([game["id"], game["time"], *seats]))
    file = clean.write("games.csv", "\n".join(rows))
    clean.run("import_results", file, "--pool", "site", "--separate-games", "--approve")
    clean.run("recalculate")
    return clean


@pytest.fixture(params=["SQLite", "PostgreSQL with Redis"])
def site(request, tmp_path, monkeypatch):
    with ExitStack() as servers:
        if request.param == "SQLite":
            site = Installation(tmp_path, sqlite=True)
        else:
            monkeypatch.setenv("DATABASE_URL", servers.enter_context(Postgres()).url)
            site = Installation(tmp_path, REDIS_URL=servers.enter_context(Redis()).url)
        yield site.prepare(MIGRATE, ADD_POOL)


def test_acknowledged_games_outlive_a_kill_and_are_rated_as_a_clean_import_is(site, tmp_path):
    steps = invent_steps()
    tokens = [site.run("add_token", n, "--pool", "site", "--trusted").stdout.strip() for n in "AB"]
    tokens *= SENDERS // 2
    with site.serving():
        senders = start_senders(site, tokens, steps)
        early = len(steps[0]) // 3
        for _ in range(early):
            senders[0].stdout.readline()
        kill(site)
        counts = [acknowledged(each) for each in senders]
        counts[0] += early
    assert counts[0] < len(steps[0])

    # Each sender's request that was under way is there as a whole, or not at all.
    stored = stored_games(site)
    for own, count in zip(steps, counts, strict=True):
        sure, perhaps = after(own[:count]), after(own[: count + 1])
        assert {id: stored.get(id) for id in sure} in (sure, {id: perhaps[id] for id in sure})

    with site.serving():
        # As a program that has lost its place would, each begins again with its last answered step.
        rest = [own[max(count - 1, 0) :] for own, count in zip(steps, counts, strict=True)]
        senders = start_senders(site, tokens, rest)
        assert [acknowledged(each) for each in senders] == list(map(len, rest))
        pool = f"{site.address}/api/v1/pools/site"
        eventually(lambda: not json.load(fetch(pool))["being_rated"])

    expected = after(step for own in steps for step in own)
    assert stored_games(site) == expected
    clean = clean_import(tmp_path / "clean", [g for g in expected.values() if g != WITHDRAWN])
    assert len(live_ratings(clean)) == len(NAMES)
    assert live_ratings(site) == live_ratings(clean)
    assert history(site) == history(clean)


def test_process_that_takes_games_is_started_again_and_ends_with_the_site(tmp_path):
    site = Installation(tmp_path).prepare(MIGRATE, ADD_POOL)
    token = site.run("add_token", "Site", "--pool", "site", "--trusted").stdout.strip()
    players = [{"name": "ann", "score": 2}, {"name": "bo", "score": 1}]

    def post(id):
        steps = [{"games": [{"id": id, "time": "2020-03-05", "players": players}]}]
        [sender] = start_senders(site, [token], [steps])
        assert acknowledged(sender) == 1
        command = ["pgrep", "-P", str(site.process.pid), "-f", "federation.relay"]
        return int(subprocess.check_output(command))

    def has_ended(pid):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
        return state[:1] in (b"", b"Z")

    with site.serving():
        first = post("g1")
        os.kill(first, signal.SIGKILL)
        eventually(lambda: has_ended(first))
        second = post("g2")
        site.process.kill()
        eventually(lambda: has_ended(second))
    assert set(stored_games(site)) == {"g1", "g2"}

"""Time the engine and elote once each on an installation's history, and then empty its ratings."""

import json
from collections import defaultdict
from dataclasses import replace

import django
from elote import EloCompetitor

django.setup()

from benchmarks.measuring import seconds
from federation.memory import without_collection
from federation.models import Pool
from ratings.engine.history import History, Rules
from ratings.engine.replay import ReplayRow, replay
from ratings.models import HistoryRow, LiveRating
from ratings.runs.load import load_history


def elote(history: History) -> None:
    players: dict[int, EloCompetitor] = defaultdict(lambda: EloCompetitor(1550))
    for section in history.sections:
        for (one, other), (first, second), _scores, _abandoned in section.games:
            if first == second:
                players[one].tied(players[other])
            else:
                winner, loser = (one, other) if first > second else (other, one)
                players[winner].beat(players[loser])


if __name__ == "__main__":
    with without_collection():  # As in a run, and for both.
        stored = load_history(Pool.objects.get(), with_scores=False)
        rules = [Rules(stored.rules[0].since, {"tournaments": "games"})]
        history = replace(stored, system="elo", rules=rules)
        rows: list[ReplayRow] = []
        engine = seconds(lambda: rows.extend(replay(history)))
        print(json.dumps({"engine": engine, "elote": seconds(lambda: elote(history))}))
    HistoryRow.objects.all().delete()
    LiveRating.objects.all().delete()
    Pool.objects.update(rated_version=0)

"""Games as a program sends them, handed straight to the import."""

import datetime as dt

from federation.database import writing
from tournaments.formats.records import Entrant, Event, GameRecord, Kind, Result, SectionRecord
from tournaments.imports.sent_games import outcome_of, plan_games, store_games


def game(id, one="ann", other="bo", result=Result.WIN, hour=18):
    return id, one, other, result, hour


def post(pool, by, *games):
    events = []
    for line, (id, one, other, result, hour) in enumerate(games, 1):
        entrants = {1: Entrant(one, line=line), 2: Entrant(other, line=line)}
        played = [GameRecord("1", (1, 2), result=result, line=line)]
        section = SectionRecord(entrants=entrants, games=played, source="games")
        day, time = dt.date(2024, 3, 5), dt.time(hour)
        events.append(Event("", day, time, kind=Kind.MATCH, sections=[section], game_id=id))
    with writing():
        plan = plan_games(pool, events, by=by)
        store_games(plan, by=by, approve=by.trusted)
    assert all(item.tournament_id for item in plan.events)
    return [outcome_of(item) for item in plan.events]

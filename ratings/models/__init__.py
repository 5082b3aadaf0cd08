from ratings.models.following import Follow, FollowRequest, Outbox
from ratings.models.history import CountedYear, HistoryRow, LiveRating
from ratings.models.inputs import (
    Distinction,
    Merge,
    Rules,
    SetRating,
    established_games,
    pool_decimals,
    traits_of,
)
from ratings.models.lists import ListRow, OfficialList, Proof, ProofPiece
from ratings.models.runs import Heartbeat, Restatement, Run
from ratings.models.seasons import FrozenLine, Placing, Series, SeriesClass, SeriesEvent

__all__ = [
    "CountedYear",
    "Distinction",
    "Follow",
    "FollowRequest",
    "FrozenLine",
    "Heartbeat",
    "HistoryRow",
    "ListRow",
    "LiveRating",
    "Merge",
    "OfficialList",
    "Outbox",
    "Placing",
    "Proof",
    "ProofPiece",
    "Restatement",
    "Rules",
    "Run",
    "Series",
    "SeriesClass",
    "SeriesEvent",
    "SetRating",
    "established_games",
    "pool_decimals",
    "traits_of",
]

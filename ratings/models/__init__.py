from ratings.models.following import Follow, FollowRequest, Outbox
from ratings.models.history import HistoryRow, LiveRating
from ratings.models.inputs import (
    Distinction,
    Merge,
    Rules,
    SetRating,
    established_games,
    pool_decimals,
    traits_of,
)
from ratings.models.lists import ListRow, OfficialList, Proof
from ratings.models.runs import Heartbeat, Restatement, Run

__all__ = [
    "Distinction",
    "Follow",
    "FollowRequest",
    "Heartbeat",
    "HistoryRow",
    "ListRow",
    "LiveRating",
    "Merge",
    "OfficialList",
    "Outbox",
    "Proof",
    "Restatement",
    "Rules",
    "Run",
    "SetRating",
    "established_games",
    "pool_decimals",
    "traits_of",
]

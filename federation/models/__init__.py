from django.db.models import TextField as SearchTextField  # The first migration calls it so.

from federation.models.accounts import Role, User
from federation.models.categories import Category, PlayerCategory
from federation.models.jobs import Job, JobFile
from federation.models.memberships import Membership
from federation.models.players import (
    DETAILS,
    Alias,
    Club,
    Detail,
    OutsideId,
    Player,
    PlayerQuerySet,
)
from federation.models.pools import Change, Pool, TieBreak, all_tie_breaks, usual_tie_breaks
from federation.models.site import Federation, Logo, Stamp
from federation.models.titles import Award, Title
from federation.models.tokens import Token

__all__ = [
    "DETAILS",
    "Alias",
    "Award",
    "Category",
    "Change",
    "Club",
    "Detail",
    "Federation",
    "Job",
    "JobFile",
    "Logo",
    "Membership",
    "OutsideId",
    "Player",
    "PlayerCategory",
    "PlayerQuerySet",
    "Pool",
    "Role",
    "SearchTextField",
    "Stamp",
    "TieBreak",
    "Title",
    "Token",
    "User",
    "all_tie_breaks",
    "usual_tie_breaks",
]

"""What the API answers with. Nothing leaves it that is not a field here."""

import datetime as dt
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from ninja.orm.fields import get_schema_field
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, create_model

from federation.models import DETAILS, Detail
from ratings.lists.columns import BY_NAME, COLUMNS
from tournaments.formats.records import Kind, Status
from tournaments.standings import Ranking

Difference = Annotated[float, AfterValidator(lambda value: round(value, 6))]
"""Without the noise that subtracting floats leaves."""


class Out(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, from_attributes=True)


class RulesVersion(Out):
    since: dt.date | None
    """Null for the first version."""
    settings: dict[str, Any]


class AgeGroup(Out):
    name: str
    least_age: int
    most_age: int


class ListingRule(Out):
    least_games: int
    idle_months: int | None
    """Months without a game before a player leaves the list. Null if nobody does."""
    recent_games: int | None
    recent_months: int | None
    """It takes `recent_games` within this many months to be listed. Null without such a rule."""
    members_only: bool
    provisional_games: int | None
    """A rating from fewer games is provisional. Null if none is."""


class Pool(Out):
    slug: str
    name: str
    system: str
    period: str
    """What is rated at once: a section or a month."""
    being_rated: bool
    """Whether a change has yet to reach the live ratings."""
    rules: list[RulesVersion]
    listing: ListingRule
    tie_breaks: list[str]
    thresholds: dict[str, float]
    age_groups: list[AgeGroup]


class ListRef(Out):
    cut_off: dt.date
    revision: int
    url: str


class OfficialList(ListRef):
    pool: str
    in_force: bool
    """False once it has been revised."""
    reason: str
    """Why it was revised."""
    published_at: dt.datetime | None
    checksum: str | None
    proof_url: str | None
    """Null, like the checksum, for an imported list."""
    rows_url: str


class Rating(Out):
    source: Literal["live", "official"]
    official_list: ListRef | None = None
    rating: float | None
    """Null while the player is unrated."""
    deviation: float | None
    """Only in Glicko-2 and the Norwegian system."""
    rank: int | None
    """Null for someone who is not listed."""
    games: int | None
    provisional: bool | None
    """Whether the rating rests on too few games. Null where the pool marks none."""
    played: dt.date | None
    """The day of the last game."""


class PlayerRef(Out):
    id: str
    name: str


def _with_details(name: str, details: Iterable[Detail]) -> Any:
    """A player with those of these details that are public."""
    fields: dict[str, Any] = {}
    for detail in details:
        if detail.is_public:
            kind = str if detail.field.is_relation else get_schema_field(detail.field)[0]
            fields[detail.name] = kind | None, ...
    return create_model(name, __base__=PlayerRef, **fields)


def _with_columns() -> Any:
    """A rating with the columns of a list that are neither in it already nor the player's."""
    fields: dict[str, Any] = {}
    for column in COLUMNS:
        if column.name not in Rating.model_fields | PlayerOnList.model_fields:
            kind: Any = Difference if column.type is float else column.type
            kind = kind | None if column.blank is None else kind
            fields[column.name] = kind, Field(description=column.about)
    return create_model("Line", __base__=Rating, player=(PlayerOnList, ...), **fields)


_Described: Any = _with_details("Described", DETAILS)


class Player(_Described):
    title: str | None
    """The short form of the highest title."""
    categories: list[str]


class Award(Out):
    title: str
    """The short form."""
    name: str
    date: dt.date


PlayerOnList: Any = _with_details("PlayerOnList", [d for d in DETAILS if d.name in BY_NAME])
Line: Any = _with_columns()


class OfficialRating(Rating):
    listed_as: PlayerRef
    """As on that list. After a merge, this can be the record that was given up."""


class PoolRatings(Out):
    pool: str
    live: Rating
    official: OfficialRating | None
    """From the latest list in force that has the player."""


class PlayerDetail(Player):
    awards: list[Award]
    """Every title, the highest first."""
    ratings: list[PoolRatings]


class SectionRef(Out):
    tournament_id: int
    tournament_name: str
    position: int
    name: str
    date: dt.date


class RatingChange(Out):
    source: Literal["live"] = "live"
    before: float | None
    after: float | None
    """Null, like before, while the player is unrated."""
    change: Difference | None
    month: dt.date | None
    """Where a month is rated at once, its first day. The change is then the whole month's."""


class StartingRating(Out):
    rating: float
    """As it was given. The system may round it."""
    games: int | None
    source: str


class HistoryStep(RatingChange):
    date: dt.date
    deviation: float | None
    games: int
    """The count so far."""
    section: SectionRef | None
    """Null for a set rating. Where a month is rated at once, the player's last in it."""
    reason: str | None
    """Why the rating was set."""
    starting_rating: StartingRating | None
    """The rating from elsewhere that this change began from, if there is one."""


class Seat(Out):
    player: PlayerRef
    points: float
    score: int | None
    abandoned: bool


class Game(Out):
    section: SectionRef
    round: str
    status: Literal[Status.PLAYED, Status.FORFEIT, Status.BYE]
    rated: bool
    """False for a forfeit, a bye, and a game that was played as unrated."""
    seats: list[Seat]
    """Two to four, or one for a bye."""


class Tournament(Out):
    id: int
    pool: str
    kind: Kind
    name: str
    date: dt.date
    """The last day."""
    start_date: dt.date | None
    state: Literal["rated", "received", "withdrawn"]


class Standing(Out):
    rank: int
    given_rank: int | None
    """The arbiter's. The section's `ranking` says whether it counts."""
    player: PlayerRef
    title: str | None
    """The short form of the highest title that the player held on the last day."""
    points: float
    """With the tournament's own points per result and any bonus, which a game's `points` lack."""
    tie_breaks: dict[str, float]
    """All that are in force, in their order. Without scores, those that need them are left out."""
    rating: RatingChange | None
    """Where a month is rated at once, the whole month's. Null without a rated game."""


class Section(Out):
    position: int
    name: str
    date: dt.date
    ranking: Ranking
    """The ranks' source. The arbiter's count if `given`, `partly_given` or `order_given`."""
    standings: list[Standing]


class TournamentDetail(Tournament):
    withdrawal_reason: str | None = None
    tie_breaks: list[str]
    """Those in force, in their order."""
    own_tie_breaks: bool
    """Whether they are the tournament's own, and not the pool's."""
    being_rated: bool = False
    """Whether its rating changes may be missing or out of date for a moment."""
    sections: list[Section] = []
    """Empty unless it is rated."""
    league: list[Standing] | None = None
    """The table over all sections, where they are a league's stages. It has no ratings."""

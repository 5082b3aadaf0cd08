"""What erasing a person spares. These are allow-lists: whatever is not named here is erased."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import models

from federation.models import (
    Alias,
    Change,
    Club,
    Federation,
    Job,
    JobFile,
    Logo,
    OutsideId,
    Player,
    Pool,
    Stamp,
    Title,
    Token,
    User,
)
from ratings.lists import columns
from ratings.models import (
    CountedYear,
    Distinction,
    Follow,
    FollowRequest,
    FrozenLine,
    HistoryRow,
    ListRow,
    LiveRating,
    Merge,
    OfficialList,
    Outbox,
    Placing,
    Proof,
    ProofPiece,
    Restatement,
    Rules,
    Run,
    SeriesClass,
    SetRating,
)
from tournaments.models import (
    Batch,
    Entry,
    EntryList,
    EntryListName,
    Game,
    Report,
    Revision,
    Section,
    Tournament,
    WithdrawnId,
)

ModelClass = type[models.Model]

_FIGURES = " ".join(column.name for column in columns.KEPT if not column.is_personal)

KEPT: dict[ModelClass, str] = {
    Player: "id public_id unlisted tentative erased merged_into",
    ListRow: f"id of player rank previous_rank previous_rating {_FIGURES}",
    Entry: (
        "id section number player entered_as junior claimed_rating start_rating start_games "
        "struck_rating rank bonus won drawn lost"
    ),
    SetRating: "id pool player entered_as day rating games deviation reason batch",
    HistoryRow: "id pool player day order section before after played games state",
    LiveRating: "id pool player day before rating played games state recent_from",
    Restatement: "id run player cause before after day tournament_id through",
    Change: "id pool version what earliest reaches tournament_id player reason by at",
    Merge: "id source by at junior_years",
    Distinction: "id one other",
    Placing: "id event player entered_as first last game_points",
    FrozenLine: "id series player entered_as rank last_rank results",
}
"""The columns that stay in the person's own rows. In any other table, their rows are deleted."""

NOT_SEARCHED: dict[ModelClass, str] = {
    # Other people's own names and details, which a namesake must keep.
    Player: "public_id name key search_text country",
    Alias: "name key",
    OutsideId: "value",
    ListRow: "name country title",
    Batch: "overwritten added listed key",
    User: "username email password",
    Follow: "address language token",
    # Codes, ids and numbers.
    Club: "key",
    Federation: "time_zone colour logo_stamp",
    Job: "path query language theme progress leads_to",
    Logo: "content_type",
    Pool: "slug system tie_breaks",
    Stamp: "value",
    Title: "short",
    Token: "digest",
    Rules: "settings",
    EntryList: "sizes",
    EntryListName: "division others",
    Game: "abandoned",
    Tournament: "game_id",
    WithdrawnId: "game_id",
    Revision: "learnt tie_breaks",
    Section: "scoring city country typed_rounds",
    Report: "token sender",
    HistoryRow: "state",
    LiveRating: "state",
    CountedYear: "figures",
    OfficialList: "checksum merged non_members",
    Proof: "pieces digest",
    ProofPiece: "digest",
    Run: "request result",
    Restatement: "through",
    Merge: "junior_years",
    FollowRequest: "client mailbox",
    Outbox: "versions",
    SeriesClass: "scale",
    FrozenLine: "results",
    # Every erasure deletes these.
    JobFile: "field name",
}
"""Every other text or JSON column, unless it has choices, is searched for the person's name."""


def our_tables() -> Iterator[ModelClass]:
    for label in ("federation", "tournaments", "ratings"):
        yield from apps.get_app_config(label).get_models(include_auto_created=True)


def links_to_player() -> Iterator[tuple[ModelClass, str]]:
    """Each table and column that refers to a player."""
    for table in our_tables():
        for field in table._meta.concrete_fields:
            if field.related_model is Player:
                yield table, field.name


def blank_values(table: ModelClass) -> dict[str, Any]:
    """The columns of the person's own rows that are not kept, each with its empty value."""
    kept = KEPT[table].split()
    fields = table._meta.concrete_fields
    return {field.name: field.get_default() for field in fields if field.name not in kept}


def searched_columns() -> Iterator[tuple[ModelClass, "models.Field[Any, Any]"]]:
    for table in our_tables():
        spared = NOT_SEARCHED.get(table, "").split()
        for field in table._meta.concrete_fields:
            holds_text = isinstance(field, models.CharField | models.TextField | models.JSONField)
            if holds_text and not field.choices and field.name not in spared:
                yield table, field

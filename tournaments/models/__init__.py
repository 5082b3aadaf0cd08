from tournaments.models.announcements import Announcement, AnnouncementQuerySet, FormerAddress
from tournaments.models.entry_lists import EntryList, EntryListName
from tournaments.models.games import Entry, Game, PackedGames, Section
from tournaments.models.imports import Batch, Upload, UploadedFile
from tournaments.models.reports import Report, new_token
from tournaments.models.tournaments import (
    ReplacedDraft,
    Revision,
    RevisionQuerySet,
    Tournament,
    WithdrawnId,
    prefetch_match_names,
)

__all__ = [
    "Announcement",
    "AnnouncementQuerySet",
    "Batch",
    "Entry",
    "EntryList",
    "EntryListName",
    "FormerAddress",
    "Game",
    "PackedGames",
    "ReplacedDraft",
    "Report",
    "Revision",
    "RevisionQuerySet",
    "Section",
    "Tournament",
    "Upload",
    "UploadedFile",
    "WithdrawnId",
    "new_token",
    "prefetch_match_names",
]

"""One event of an import, with what is to be done with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext as _

from tournaments.approval.differences import Difference
from tournaments.checks.findings import Finding, file_place
from tournaments.formats.records import Event
from tournaments.imports.people import Person
from tournaments.models import Revision
from tournaments.wording import event_label

WITHDRAWN = "withdrawn"
"""What a tournament can be besides its revisions' states."""


class ImportAction(StrEnum):
    ADD = "add"
    SKIP = "skip"
    REPLACE = "replace"


@dataclass(eq=False, slots=True)
class PlannedEvent:
    """One event of the file, in which every entrant now has a player's id."""

    event: Event
    people: Sequence[Person] = ()
    action: ImportAction = ImportAction.ADD
    tournament_id: int | None = None
    """Of the tournament that it is, if that is here already or once it is stored."""
    state_here: str = ""
    """That tournament's state before the import."""
    stored: Revision | None = None
    """The version that it replaces."""
    differences: Sequence[Difference] = ()
    """From the tournament that it replaces, or would if it were sent as a correction."""
    marks: Sequence[Difference] = ()
    """What was marked on that tournament here, and is not in the file."""
    warnings: Sequence[Finding] = ()
    file_warnings: Sequence[Finding] = ()
    """Those of its warnings that the stored results could not give again."""
    suspected_duplicate: bool = False
    is_held_back: bool = False
    """Whether it stays unapproved when the import is approved, as a suspected duplicate does."""
    sent_as: int | None = None
    """A digest of the game as a program sent it."""
    announced: int | None = None
    """The id of the announced tournament that it is added to, in place of a new one."""

    @property
    def label(self) -> str:
        return event_label(self.event)

    @property
    def origin(self) -> tuple[str, int]:
        """Its file, and its first line there."""
        section = self.event.sections[0]
        return section.source, min((game.line for game in section.games), default=0)

    @property
    def stored_state(self) -> str:
        if self.state_here == WITHDRAWN:
            return _("withdrawn")
        if self.state_here:
            return str(Revision.State(self.state_here).label).lower()
        return _("in another file")

    @property
    def games(self) -> int:
        return sum(len(section.games) for section in self.event.sections)

    def skip(self, tournament_id: int, state: str) -> None:
        """Note that it is here already."""
        self.action, self.stored = ImportAction.SKIP, None
        self.tournament_id, self.state_here = tournament_id, state

    def replace(self, stored: Revision) -> None:
        self.action, self.stored = ImportAction.REPLACE, stored
        self.tournament_id, self.state_here = stored.tournament_id, state_of(stored)

    def error(self, text: str, option: str = "") -> Finding:
        """An error at its first line. The text names it as %(event)s."""
        return Finding(text % {"event": self.label}, file_place(*self.origin), option=option)


def state_of(revision: Revision) -> str:
    is_withdrawn = revision.tournament.withdrawn and revision.state == Revision.State.APPROVED
    return WITHDRAWN if is_withdrawn else revision.state

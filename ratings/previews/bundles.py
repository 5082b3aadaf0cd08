"""Which of a bundle's events go through, which are held back, and the ratings that result."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from federation.models import Pool, User
from ratings.previews.proposals import Preview, Proposal, RatingMove, preview
from tournaments.approval.bundle_checks import CheckedEvent, check_bundle
from tournaments.approval.bundles import Bundle
from tournaments.approval.permissions import may_approve
from tournaments.models import Revision


@dataclass
class BundlePlan:
    pool: Pool
    events: list[CheckedEvent]
    passing: list[CheckedEvent]
    """Those without errors whose warnings, if they have any, are ticked."""
    approvable: list[CheckedEvent]
    """Those of them that this user may approve."""
    whole: Preview | None
    """With all that have no errors."""
    ticks: set[str]

    @property
    def held(self) -> list[CheckedEvent]:
        """Those with findings, ticked or not."""
        return [each for each in self.events if each.findings]

    @property
    def previewed(self) -> list[CheckedEvent]:
        return self.approvable or self.passing

    @cached_property
    def preview(self) -> Preview | None:
        if len(self.previewed) == sum(not each.errors for each in self.events):
            return self.whole
        return _preview(self.pool, self.previewed)

    @cached_property
    def moves(self) -> list[RatingMove]:
        """Each player's rating before their first game and after their last, the highest first."""
        moves: dict[str, RatingMove] = {}
        for _section, own in self.preview.sections if self.preview else []:
            for move in own:
                first = moves.get(move.entrant.id, move)
                moves[move.entrant.id] = first._replace(after=move.after)
        return sorted(moves.values(), key=lambda move: (-(move.after or 0), move.entrant.id))


def plan_bundle(
    bundle: Bundle,
    revisions: Sequence[Revision],
    ticks: Collection[str],
    *,
    by: User,
    just_edited: Collection[int] = (),
) -> BundlePlan:
    """The warnings that need ratings come from a replay of all, so that no tick alters them.

    A revision that was `just_edited` on this very page keeps its tick, if it has the same warnings.
    """
    events = check_bundle(bundle, revisions)
    sound = [each for each in events if not each.errors]
    if whole := _preview(bundle.pool, sound):
        for each, warnings in zip(sound, whole.warnings_of, strict=True):
            each.findings += warnings
    ticks = set(ticks)
    for each in events:
        if each.revision.pk in just_edited and each.tick_at(each.revision.version - 1) in ticks:
            ticks.add(each.tick)
    passing = [each for each in sound if not each.findings or each.tick in ticks]
    approvable = [each for each in passing if may_approve(by, each.revision, each.event)]
    return BundlePlan(bundle.pool, events, passing, approvable, whole, ticks)


def _preview(pool: Pool, events: Sequence[CheckedEvent]) -> Preview | None:
    proposals = [Proposal(each.event, each.revision.tournament) for each in events]
    return preview(pool, proposals) if proposals else None

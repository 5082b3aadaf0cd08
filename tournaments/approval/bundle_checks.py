"""The errors and warnings of each event in a bundle, with a few queries for all of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from federation.database import chunks
from federation.models import Federation
from tournaments.approval.bundles import Bundle
from tournaments.approval.decisions import needs_reason
from tournaments.approval.differences import Difference, differences
from tournaments.approval.versions import digest
from tournaments.checks.duplicates import check_duplicates
from tournaments.checks.events import check_event
from tournaments.checks.findings import Finding, errors_in, stored_warnings, warnings_in
from tournaments.checks.repeats import check_repeats
from tournaments.formats.records import Event
from tournaments.models import Revision, Section
from tournaments.schedule import follow_stages
from tournaments.storage import load_events


@dataclass(eq=False)
class CheckedEvent:
    revision: Revision
    event: Event
    findings: list[Finding] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    """From the rated version."""

    @property
    def errors(self) -> list[Finding]:
        return errors_in(self.findings)

    @property
    def warnings(self) -> list[Finding]:
        return warnings_in(self.findings)

    @property
    def tick(self) -> str:
        """What its checkbox sends, so that a tick covers no later edit or warning."""
        return self.tick_at(self.revision.version)

    def tick_at(self, version: int) -> str:
        keys = sorted(each.key for each in self.findings)
        return f"{self.revision.pk}-{digest([version, keys])}"


def versions_of(revisions: Iterable[Revision]) -> str:
    """What a page sends back to say which events it showed, and in which versions."""
    return digest([(each.pk, each.version, str(each.state)) for each in revisions])


def check_bundle(bundle: Bundle, revisions: Sequence[Revision]) -> list[CheckedEvent]:
    """Check these of a bundle's events, for all but the warnings that need ratings."""
    for revision in revisions:
        if revision.state != Revision.State.SUBMITTED:
            follow_stages(revision)
    rated = [each.tournament.current for each in revisions if each.tournament.current]
    events = load_events([*revisions, *rated])
    typed, today = _typed_rounds(revisions), Federation.today()
    own = [events[each.pk] for each in revisions]
    # What a token has sent since the page was shown must not bring a warning to the rest.
    besides = set(bundle.revisions().open().values_list("tournament", flat=True))
    among_others = check_duplicates(bundle.pool, own, besides=besides, are_ordered=True)
    checked = []
    for revision, event, warnings in zip(revisions, own, among_others, strict=True):
        findings = check_event(event, bundle.pool, today, typed=typed[revision.pk])
        findings += [*stored_warnings(revision.file_warnings), *warnings]
        checked.append(CheckedEvent(revision, event, findings))
        if current := revision.tournament.current:
            checked[-1].differences = differences(events[current.pk], event)
            findings.append(_as_correction(checked[-1]))
    if bundle.batch and bundle.batch.evening:
        by_revision = {each.revision.pk: each.event for each in checked}
        for each, repeats in zip(checked, check_repeats(bundle.batch, by_revision), strict=True):
            each.findings += repeats
    return checked


def _typed_rounds(revisions: Sequence[Revision]) -> dict[int, list[list[str]]]:
    typed = defaultdict(list)
    for some in chunks(each.pk for each in revisions):
        sections = Section.objects.filter(revision__in=some)
        for pk, rounds in sections.values_list("revision", "typed_rounds"):
            typed[pk].append(rounds)
    return typed


def _as_correction(checked: CheckedEvent) -> Finding:
    """A change to what was once approved always waits to be looked at."""
    revision = checked.revision
    if not checked.differences and not revision.tournament.withdrawn:
        return Finding(_("Nothing differs from the rated version, so there is nothing to correct."))
    if not revision.reason and needs_reason(revision):
        return Finding(_("Say why the tournament is corrected."))
    if revision.tournament.withdrawn:
        text = _("This tournament is withdrawn. Approving the correction makes it count again.")
    else:
        text = _("This changes results that are already rated.")
    return Finding(text, key="correction")

"""Taking over an official list from before Ratingdesk."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _

from federation.database import writing
from federation.models import Player, Pool, User
from ratings.engine.listing import rank
from ratings.lists.official import store_rows
from ratings.lists.publishing import mark_published, refuse_future
from ratings.models import ListRow, OfficialList
from tournaments.checks.findings import Finding, file_place, from_problem, refuse_errors
from tournaments.formats.reading import Reading
from tournaments.formats.records import ListedPlayer, SectionRecord
from tournaments.imports.matching import Person, match_people, people_in, person_keys
from tournaments.imports.store import store_people
from tournaments.models import Batch


@dataclass
class OldListPlan:
    pool: Pool | None
    day: dt.date | None
    people: list[Person]
    rows: list[tuple[Player, ListedPlayer]]
    findings: list[Finding]


def plan_old_list(
    reading: Reading,
    source: str,
    *,
    pool: Pool | None,
    day: dt.date | None,
    answers: Mapping[str, str] | None = None,
) -> OldListPlan:
    """An official list as it was once published. Rows without a rating are left out."""
    rated = [listed for listed in reading.players if listed.rating]
    section = SectionRecord(entrants=dict(enumerate(row.person for row in rated)), source=source)
    people = people_in([section])
    findings = [*map(from_problem, reading.problems), *match_people(people.values(), answers or {})]
    rows = []
    seen: set[int] = set()
    for key, listed in zip(person_keys(section).values(), rated, strict=True):
        person = people[key]
        if id(person.player) in seen and (person.answered or not person.has_namesakes):
            text = _("%(name)s is on this list twice.") % {"name": person.player.name}
            findings.append(Finding(text, file_place(source, listed.person.line)))
        seen.add(id(person.player))
        rows.append((person.player, listed))
    if not day:
        findings.append(Finding(_("The list needs its date."), source, option="as_of"))
    if not rated and not reading.errors:
        findings.append(Finding(_("There are no ratings in this file."), source))
    return OldListPlan(pool, day, list(people.values()), rows, findings)


@writing()
def import_old_list(plan: OldListPlan, *, reason: str = "", by: User | None) -> OfficialList:
    """Publish a list as it once was. It has no proof, and moves no rating."""
    refuse_errors(plan.findings)
    assert plan.pool
    assert plan.day
    refuse_future(plan.day)
    # A published list stays, so there is no import to undo: the batch only carries the writing.
    batch = Batch.objects.create()
    store_people(batch, plan.people)
    batch.delete()
    official = OfficialList(pool=plan.pool, cut_off=plan.day)
    listed = rank((player.pk, float(row.rating or 0), row.games) for player, row in plan.rows)
    written = {
        player.pk: ListRow(name=row.person.name, club=row.person.club, country=row.person.country)
        for player, row in plan.rows
        if row.person.name and not player.erased
    }
    store_rows(official, listed, written=written)
    mark_published(official, reason, by)
    return official

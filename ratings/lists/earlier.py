"""Taking over an official list from before Ratingdesk."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _

from federation.database import require_writing
from federation.models import Player, Pool, User
from ratings.engine.listing import rank
from ratings.lists.lines import ListLine
from ratings.lists.official import store_rows
from ratings.lists.publishing import mark_published, refuse_future
from ratings.models import OfficialList
from tournaments.checks.findings import Finding, file_place, from_problem, refuse_errors
from tournaments.formats.reading import Reading
from tournaments.formats.records import Event, ListedPlayer, SectionRecord
from tournaments.imports.matching import match_people
from tournaments.imports.people import Person, WhoIsWho, name_key_in, people_in
from tournaments.imports.register import all_ids, store_people
from tournaments.leftovers import confirm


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
    """Plan the import of a list as it was once published. Rows without a rating are left out."""
    rated = [listed for listed in reading.players if listed.rating]
    section = SectionRecord(entrants=dict(enumerate(row.person for row in rated)), source=source)
    whole = Event(source, day or dt.date.min, sections=[section])
    key_of = name_key_in(pool)
    people, doubts = match_people(people_in([whole], key_of), answers or {}, pool=pool)
    findings = [*map(from_problem, reading.problems), *doubts]
    who = WhoIsWho(people, key_of)
    rows = []
    seen: set[int] = set()
    for number, listed in enumerate(rated):
        person = who.at(section, number)
        if id(person.player) in seen and not person.is_unsettled:
            text = _("%(name)s is on this list twice.") % {"name": person.player.name}
            findings.append(Finding(text, file_place(source, listed.person.line)))
        seen.add(id(person.player))
        rows.append((person.player, listed))
    if not day:
        findings.append(Finding(_("The list needs its date."), source, option="as_of"))
    if not rated and not reading.errors:
        findings.append(Finding(_("There are no ratings in this file."), source))
    return OldListPlan(pool, day, people, rows, findings)


def import_old_list(plan: OldListPlan, *, reason: str = "", by: User | None) -> OfficialList:
    """Publish a list as it once was. It has no proof, and moves no rating."""
    require_writing()
    refuse_errors(plan.findings)
    assert plan.pool
    assert plan.day
    refuse_future(plan.day)
    confirm(all_ids(plan.people, store_people(plan.people)))
    official = OfficialList(pool=plan.pool, cut_off=plan.day)
    store_rows(official, _as_published(plan))
    mark_published(official, reason, by)
    return official


def _as_published(plan: OldListPlan) -> list[ListLine]:
    """The lines with the file's own names and details, unless a player has been erased."""
    by_name = sorted(plan.rows, key=lambda pair: (pair[0].key, pair[0].pk))
    rows = {player.pk: (player, row) for player, row in by_name}
    lines = []
    for each in rank((pk, float(row.rating or 0), row.games) for pk, (_p, row) in rows.items()):
        player, row = rows[each.player]
        line = ListLine(**each._asdict(), name=player.name)
        if not player.erased:
            vars(line).update(row.person.details, name=row.person.name)
        lines.append(line)
    return lines

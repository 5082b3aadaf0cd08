"""Files that cannot hold all that is stored: what they lack is no change to a tournament."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from federation.models import Pool
from tournaments.approval.differences import earlier_sections
from tournaments.exports import with_private_details, with_table_ranks
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source
from tournaments.formats.records import NO_BONUS, Event, SectionRecord
from tournaments.formats.registry import WRITERS
from tournaments.models import Revision
from tournaments.storage import load_event


def as_stored(pool: Pool, events: Sequence[Event]) -> list[Event]:
    """The events, with the stored tournament in place of each that reads as its export does.

    A TRF has no scores, and a .TOU respells names. Neither has the players' ids.
    """
    return [_exported_from(pool, each) or each if each.name else each for each in events]


def _exported_from(pool: Pool, sent: Event) -> Event | None:
    formats = {section.format for section in sent.sections}
    if len(formats) != 1 or not (writer := WRITERS.get(formats.pop())):
        return None
    if any(section.starts() for section in sent.sections):
        return None
    revisions = Revision.objects.standing().in_pool(pool).filter(date=sent.date, name=sent.name)
    for revision in revisions.order_by("pk"):
        stored = load_event(revision)
        if not writer.fits(stored):
            continue
        text = str(writer.write(with_private_details(with_table_ranks(stored, pool))))
        options = Options(encoding="utf-8", usernames=pool.has_usernames)
        exported = read_results([Source(writer.extension, text.encode())], options).events
        if exported and _says_the_same(sent, exported[0]):
            for section, origin in zip(stored.sections, sent.sections, strict=True):
                section.source = origin.source
            return stored
    return None


def _says_the_same(sent: Event, exported: Event) -> bool:
    if (sent.start_date, len(sent.sections)) != (exported.start_date, len(exported.sections)):
        return False
    for one, other in zip(sent.sections, exported.sections, strict=True):
        if _essence(one) != _essence(other):
            return False
        for number, each in one.entrants.items():
            if len({each.outside_id, other.entrants[number].outside_id} - {""}) > 1:
                return False
    return True


def _essence(section: SectionRecord) -> object:
    entrants = {n: (each.name, each.rank, each.bonus) for n, each in section.entrants.items()}
    games = Counter(game._replace(line=0) for game in section.games)
    return section.name, section.date, section.scoring, entrants, games


def with_own_points(sent: Event, stored: Event) -> Event:
    """An event with what only a TRF can give: points per result, bonuses and the place of play."""
    by_name = earlier_sections(stored, sent)
    sections = []
    for section in sent.sections:
        if old := by_name.get(section.name):
            city, country = section.city or old.city, section.country or old.country
            section = replace(section, city=city, country=country)
        if old and section.format != "trf":
            bonuses, entrants = old.bonuses(), {}
            for number, each in section.entrants.items():
                entrants[number] = replace(each, bonus=bonuses.pop(each.id, NO_BONUS))
            section = replace(section, entrants=entrants, scoring=old.scoring)
        sections.append(section)
    return replace(sent, sections=sections)

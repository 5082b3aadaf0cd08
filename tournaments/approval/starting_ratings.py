"""Starting ratings from one version of an event to the next."""

from dataclasses import replace

from tournaments.approval.differences import section_names
from tournaments.formats.records import Entrant, Event


def with_starts(sent: Event, stored: Event) -> Event:
    """An event with the starting ratings that it has here, but for those that it gives anew.

    So a file takes none away, and brings none back that an officer has struck. One follows its
    player into another section.
    """
    if not any(e.start or e.struck for each in stored.sections for e in each.entrants.values()):
        return sent
    names = section_names(stored, sent)
    entered = {(each.name, e.id) for each in sent.sections for e in each.entrants.values()}
    staying: dict[tuple[str | None, str], Entrant] = {}
    moved: dict[str, Entrant] = {}
    for section in stored.sections:
        for each in section.entrants.values():
            place = names.get(section.name), each.id
            if place not in entered:
                if each.start or each.struck:
                    moved.setdefault(each.id, each)
            elif place not in staying or not staying[place].start:
                staying[place] = each
    sections = []
    for section in sent.sections:
        entrants = {}
        for number, each in section.entrants.items():
            old = staying.get((section.name, each.id)) or moved.pop(each.id, None)
            entrants[number] = _as_here(each, old) if old else each
        sections.append(replace(section, entrants=entrants))
    return replace(sent, sections=sections)


def _as_here(sent: Entrant, stored: Entrant) -> Entrant:
    """The same rating from another source, or without its game count, is not a new one."""
    new, old = sent.start, stored.start or stored.struck
    if sent.struck or not old:
        return sent
    if new and (new.rating != old.rating or new.games not in (None, old.games)):
        return sent
    return replace(sent, start=stored.start, struck=stored.struck)


def without_starts(event: Event) -> Event:
    sections = []
    for section in event.sections:
        entrants = {n: replace(each, start=None) for n, each in section.entrants.items()}
        sections.append(replace(section, entrants=entrants))
    return replace(event, sections=sections)


def brings_starts(event: Event, rated: Event | None) -> bool:
    """Whether an event has a starting rating in a section that its rated version lacks."""
    known = {each.name for each in rated.sections if each.games} if rated else set()
    return any(section.starts() for section in event.sections if section.name not in known)

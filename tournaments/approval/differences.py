"""How one version of an event differs from another."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from federation.names.folding import name_key
from tournaments.formats.records import POINT, Event, GameRecord, SectionRecord, in_round_order
from tournaments.wording import (
    bonus_label,
    game_label,
    games_label,
    round_label,
    scoring_label,
    start_label,
    tie_breaks_label,
)

Essence = tuple[object, ...]
MOST_RANKS_NAMED = 10


class Difference(NamedTuple):
    place: str
    was: str
    now: str

    def __str__(self) -> str:
        return f"{self.place}: {self.was or '—'} → {self.now or '—'}"


def differences(old: Event, new: Event) -> list[Difference]:
    """All that differs, but for start numbers and entrants without games."""
    old, new = _with_ids_for_namesakes(old, new)
    details: list[tuple[Any, ...]] = [
        (_("Name"), old.name, new.name),
        (_("Kind"), old.kind, new.kind),
        (_("Last day"), old.date, new.date),
    ]
    if old.start_date or new.start_date:
        details.append((_("First day"), old.start_date or old.date, new.start_date or new.date))
    details.append((_("Time"), old.time, new.time))
    if old.tie_breaks != new.tie_breaks:
        own = (tie_breaks_label(each.tie_breaks) or _("the pool's") for each in (old, new))
        details.append((_("Tie-breaks"), *own))
    found = [Difference(label, _text(a), _text(b)) for label, a, b in details if a != b]

    names, after = section_names(old, new), _sections(new)
    before = {}
    for name, section in _sections(old).items():
        if name not in names:
            found.append(Difference(name or _("Section"), _size(section), ""))
            continue
        if names[name] != name:
            found.append(Difference(_("Section"), name, names[name]))
        before[names[name]] = section
        found.extend(_section_differences(section, after[names[name]]))
    for name, section in after.items():
        if name not in before:
            found.append(Difference(name or _("Section"), "", _size(section)))
    was, now = _order(before, after), _order(after, before)
    if was != now:
        found.append(Difference(_("Order of sections"), was, now))
    return found


def same_results(one: Event, other: Event) -> bool:
    """Whether at most the order of the seats differs, and only in games with scores.

    Without scores that order is the colours. With them, many sheets just put the winner first.
    """
    return not differences(_seated_by_id(one), _seated_by_id(other))


def _seated_by_id(event: Event) -> Event:
    sections = []
    for section in event.sections:
        games = []
        for game in section.games:
            ids = section.ids_in(game)
            if max(game.scores, default=0) > 1:
                game = game.reseated(sorted(range(len(ids)), key=ids.__getitem__))
            games.append(game)
        sections.append(replace(section, games=games))
    return replace(event, sections=sections)


def section_names(old: Event, new: Event) -> dict[str, str]:
    """For each old section that the new version still has, its name there.

    A section is renamed if most of its pairings are in one of a new name.
    """
    before, after = _sections(old), _sections(new)
    names = {name: name for name in before if name in after}
    if len(names) < min(len(before), len(after)):
        spare = {name: _pairings(section) for name, section in after.items() if name not in names}
        for name in [name for name in before if name not in names]:
            own = _pairings(before[name])
            shared = {other: len(own & theirs) for other, theirs in spare.items()}
            if shared and 2 * shared[best := max(shared, key=shared.__getitem__)] > len(own):
                names[name] = best
                del spare[best]
    return names


def lost_sections(old: Event, new: Event) -> list[str]:
    names = section_names(old, new)
    return [name or _("Main section") for name in _sections(old) if name not in names]


def only_adds_stages(old: Event, new: Event) -> bool:
    """Whether all that was rated stands, and the rest are stages on days of their own."""
    before = _sections(old)
    kept = [section for section in new.sections if section.name in before]
    added = [section for name, section in _sections(new).items() if name not in before]
    if not added or not all(section.date for section in added):
        return False
    # A league's days may move with its stages, unless a rated section goes by those days.
    days = old if all(section.date for section in kept) else new
    return not differences(
        old, replace(new, date=days.date, start_date=days.start_date, sections=kept)
    )


def _with_ids_for_namesakes(*events: Event) -> list[Event]:
    """The events with an id after each name that several of their players have."""
    ids = defaultdict(set)
    for event in events:
        for section in event.sections:
            for entrant in section.entrants.values():
                ids[name_key(entrant.name)].add(entrant.id)

    def labelled(section: SectionRecord) -> SectionRecord:
        entrants = dict(section.entrants)
        for number, each in entrants.items():
            if len(ids[name_key(each.name)]) > 1:
                entrants[number] = replace(each, name=f"{each.name} ({each.id})")
        return replace(section, entrants=entrants)

    return [replace(event, sections=list(map(labelled, event.sections))) for event in events]


def _pairings(section: SectionRecord) -> set[frozenset[str]]:
    return {frozenset(section.ids_in(game)) for game in section.games}


def _sections(event: Event) -> dict[str, SectionRecord]:
    return {section.name: section for section in event.sections if section.games}


def _order(sections: dict[str, SectionRecord], others: dict[str, SectionRecord]) -> str:
    """The sections that both versions have, by day and then as they appear."""
    shared = [name for name in sections if name in others]
    return ", ".join(sorted(shared, key=lambda name: str(sections[name].date)))


def _text(value: object) -> str:
    return "" if value is None else str(value)


def _size(section: SectionRecord) -> str:
    return games_label(len(section.games))


def _section_differences(old: SectionRecord, new: SectionRecord) -> Iterator[Difference]:
    def place(label: str) -> str:
        return ", ".join(filter(None, [new.name, label]))

    if old.date != new.date:
        yield Difference(place(_("Day")), _text(old.date), _text(new.date))
    for name, was, now in changed_starts(old, new):
        yield Difference(place(_("Starting rating of %(name)s") % {"name": name}), was, now)
    for label, was, now in _changed_points(old, new):
        yield Difference(place(label), was, now)
    before, after = _games(old), _games(new)
    gone, come = _missing(before, after), _missing(after, before)
    # A game that came stands beside one that went from the same round and shares a player.
    waiting: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, game in reversed(list(enumerate(come))):
        for seat in game.seats:
            waiting[game.round, new.entrants[seat].id].append(index)
    unpaired = dict(enumerate(come))
    for game in gone:
        now = ""
        for seat in game.seats:
            options = waiting[game.round, old.entrants[seat].id]
            while options and not now:
                if partner := unpaired.pop(options.pop(), None):
                    now = game_label(new, partner)
        yield Difference(place(round_label(game.round)), game_label(old, game), now)
    for game in unpaired.values():
        yield Difference(place(round_label(game.round)), "", game_label(new, game))
    if not gone and not come and _sequences(old, before) != _sequences(new, after):
        yield Difference(place(_("Order of games")), _("as entered before"), _("changed"))
    for label, was, now in _changed_ranks(old, new):
        yield Difference(place(label), was, now)


def _changed_points(old: SectionRecord, new: SectionRecord) -> Iterator[tuple[str, str, str]]:
    if old.scoring != new.scoring:
        yield _("Points per result"), scoring_label(old.scoring), scoring_label(new.scoring)
    before, after = old.bonuses(), new.bonuses()
    if before != after:
        names = {each.id: each.name for part in (old, new) for each in part.entrants.values()}
        for id in before | after:
            if before.get(id) != after.get(id):
                label = _("Bonus points of %(name)s") % {"name": names[id]}
                yield label, bonus_label(before.get(id)), bonus_label(after.get(id))


def _changed_ranks(old: SectionRecord, new: SectionRecord) -> Iterator[tuple[str, str, str]]:
    """The best players whose given rank differs, the number of the others, and if they hold."""
    before, after = old.ranks(), new.ranks()
    if not before and not after:
        return
    names = {each.id: each.name for section in (old, new) for each in section.entrants.values()}
    changed = [id for id in before | after if before.get(id) != after.get(id)]
    changed.sort(key=lambda id: after.get(id) or before[id])
    for id in changed[:MOST_RANKS_NAMED]:
        label = _("Rank of %(name)s") % {"name": names[id]}
        yield label, _text(before.get(id)), _text(after.get(id))
    if others := changed[MOST_RANKS_NAMED:]:
        yield _("Other ranks that differ"), "", str(len(others))
    if after and old.has_outdated_ranks != new.has_outdated_ranks:
        states = {False: _("in force"), True: _("older than the results")}
        was = states[old.has_outdated_ranks] if before else ""
        yield _("The arbiter's ranks"), was, states[new.has_outdated_ranks]


def earlier_sections(old: Event, new: Event) -> dict[str, SectionRecord]:
    """The old version of each section that has one, by the section's new name."""
    names = section_names(old, new)
    return {names[each.name]: each for each in old.sections if each.name in names}


def changed_starts(old: SectionRecord, new: SectionRecord) -> list[tuple[str, str, str]]:
    """The name of each player whose starting rating differs, with both versions in words."""
    names, versions = {}, []
    for section in (old, new):
        labels: dict[str, str] = {}
        for number, start in section.starts().items():
            entrant = section.entrants[number]
            names[entrant.id] = entrant.name
            labels.setdefault(entrant.id, start_label(start))
        versions.append(labels)
    both = [(name, versions[0].get(id, ""), versions[1].get(id, "")) for id, name in names.items()]
    return [(name, was, now) for name, was, now in both if was != now]


def _games(section: SectionRecord) -> list[tuple[Essence, GameRecord]]:
    def essence(game: GameRecord) -> Essence:
        players = tuple(section.ids_in(game))
        points = game.points
        are_points = tuple([score * POINT for score in game.scores]) == points
        scores = () if are_points else game.scores
        return game.round, game.status, players, scores, points, game.abandoned

    return [(essence(game), game) for game in in_round_order(section.games)]


def _missing(
    games: list[tuple[Essence, GameRecord]], others: list[tuple[Essence, GameRecord]]
) -> list[GameRecord]:
    spare = Counter(essence for essence, _game in others)
    missing = []
    for essence, game in games:
        spare[essence] -= 1
        if spare[essence] < 0:
            missing.append(game)
    return missing


def _sequences(
    section: SectionRecord, games: list[tuple[Essence, GameRecord]]
) -> dict[str, list[Essence]]:
    """Each player's games in order: the only order that a rating can depend on."""
    sequences = defaultdict(list)
    for essence, game in games:
        for seat in game.seats:
            sequences[section.entrants[seat].id].append(essence)
    return sequences

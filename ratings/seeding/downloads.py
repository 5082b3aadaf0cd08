"""An entry list as files. Each notes what it calls the entrants, for when results come back."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import ROUND_HALF_UP
from itertools import count
from typing import NamedTuple

from django.utils.text import slugify

from federation.database import writing
from federation.players.register import Register
from ratings.seeding.entry_lists import entrants_changed
from ratings.seeding.seeds import Division, Seed, Seeding
from tournaments.exports import outside_ids_of
from tournaments.formats.entrants import given, is_dummy
from tournaments.formats.programs import trf_writer, tsh_writer
from tournaments.formats.records import Entrant, Event, SectionRecord
from tournaments.formats.registry import WRITERS
from tournaments.imports.entry_names import written_key
from tournaments.models import EntryListName

_TEXT = "text/plain; charset=utf-8"
_LONGEST_TAG = 12
_HIGHEST_RATING = 9999

Spelling = Callable[[str, str], str]
"""Makes what a format can hold of a name, and of the tag that tells it from others."""


class File(NamedTuple):
    content: str | bytes
    name: str
    content_type: str = _TEXT


def hand_out(seeding: Seeding, kind: str, division: str) -> File:
    """A division as "t" or "trf", or the whole list as "tsh" (its config), "csv" or "xlsx"."""
    own, divisions = seeding.entry_list, seeding.divisions
    stem = slugify(f"{own.name} {own.day} {division}", allow_unicode=True)
    if kind == "tsh":
        names = [each.name for each in divisions]
        return File(tsh_writer.write_config(own.name, own.day, names, own.rounds), "config.tsh")
    if kind in WRITERS and (write_rows := WRITERS[kind].write_rows):
        rows = _rows(divisions, _entrants(seeding, lambda name, tag: name + tag))
        return File(write_rows(rows), f"{stem}.{kind}", WRITERS[kind].content_type)
    seeds = dict(divisions).get(division)
    if not seeds or kind not in ("t", "trf"):
        raise entrants_changed()
    if kind == "t":
        entrants = _entrants(seeding, lambda name, tag: tsh_writer.writable(name + tag))
        text = tsh_writer.write_division(entrants[seed] for seed in seeds)
        return File(text, tsh_writer.division_file(division))
    entrants = _entrants(seeding, _for_trf)
    section = SectionRecord(entrants={n: entrants[seed] for n, seed in enumerate(seeds, 1)})
    _add_outside_ids(section)
    event = Event(f"{own.name} {division}", own.day, sections=[section])
    return File(trf_writer.write_entry_list(event, own.rounds), f"{stem}.trf")


def _for_trf(name: str, tag: str) -> str:
    return name[: trf_writer.LONGEST_NAME - len(tag)].rstrip() + tag


def _add_outside_ids(section: SectionRecord) -> None:
    """Not the birth years, since a director can put anyone on a list."""
    ids = outside_ids_of(each.id for each in section.entrants.values())
    for number, each in section.entrants.items():
        section.entrants[number] = replace(each, outside_id=ids.get(each.id, ""))


def _rows(divisions: list[Division], entrants: dict[Seed, Entrant]) -> Iterator[list[object]]:
    """The heading is not "rating", so that among results this is no sheet of starting ratings."""
    yield ["division", "seed", "id", "name", "club", "seeding_rating", "note"]
    for division in divisions:
        for number, seed in enumerate(division.seeds, 1):
            each, note = entrants[seed], "live" if seed.is_live else ""
            if not seed.entered.record:
                note = "newcomer" if seed.entered.is_newcomer else "doubtful"
            yield [division.name, number, each.id, each.name, seed.club, seed.rating, note]


def _entrants(seeding: Seeding, spell: Spelling) -> dict[Seed, Entrant]:
    """Everyone as a file has them. This is noted on the list."""
    entrants = {}
    for seed, name in zip(seeding.seeds, _names(seeding, spell), strict=True):
        player = seed.entered.player
        rating = int(seed.rating.to_integral_value(ROUND_HALF_UP)) if seed.rating else 0
        entrants[seed] = Entrant(
            name,
            player.public_id if player else "",
            details=given(country=player.country if player else ""),
            rating=rating if 0 < rating <= _HIGHEST_RATING else None,
        )
    _note_written({seed.entered.row: entrants[seed] for seed in seeding.seeds})
    return entrants


def _names(seeding: Seeding, spell: Spelling) -> Iterator[str]:
    """For each seed, a name that has meant nobody else on this list, and is not a bye's.

    Whoever has a namesake in the register gets a tag, since that one may yet be typed in.
    """
    pool, seeds = seeding.entry_list.pool, seeding.seeds
    register = Register((seed.entered.name for seed in seeds), usernames=pool.has_usernames)
    holders: dict[str, set[int]] = defaultdict(set)
    for seed in seeds:
        for row in seed.rows:
            for name, _rating in row.written:
                holders[written_key(name, pool)].add(row.pk)
    plain = Counter(written_key(spell(seed.entered.name, ""), pool) for seed in seeds)
    for seed in seeds:
        entered = seed.entered
        others = [each for each in register.called(entered.name) if each != entered.player]
        is_shared = plain[written_key(spell(entered.name, ""), pool)] > 1
        for tag in _tags(seed, needs_one=bool(others) or is_shared):
            name = spell(entered.name, tag)
            holding = holders[written_key(name, pool)]
            if holding <= {entered.row.pk} and not is_dummy(name, pool.has_usernames):
                holding.add(entered.row.pk)
                yield name
                break


def _tags(seed: Seed, *, needs_one: bool) -> Iterator[str]:
    if not needs_one:
        yield ""
    if (player := seed.entered.player) and len(player.public_id) <= _LONGEST_TAG:
        yield f" ({player.public_id})"
    elif seed.entered.is_newcomer:
        yield " (new)"
    yield from (f" (no{number})" for number in count(1))


@writing()
def _note_written(entrants: dict[EntryListName, Entrant]) -> None:
    rows = EntryListName.objects.in_bulk([row.pk for row in entrants])
    changed = []
    for seen, entrant in entrants.items():
        row = rows.get(seen.pk)
        if not row or row.name != seen.name:
            raise entrants_changed()
        if (written := [entrant.name, entrant.rating]) not in row.written:
            row.written.append(written)
            changed.append(row)
    EntryListName.objects.bulk_update(changed, ["written"], batch_size=200)

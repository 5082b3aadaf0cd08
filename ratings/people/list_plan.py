"""What an import of a player list would do. Making the plan writes nothing."""

import datetime as dt
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from django.db.models import Q
from django.utils.translation import gettext as _

from federation.models import Player, Pool
from federation.names import fold
from ratings.models import SetRating, traits_of
from ratings.set_ratings import SetRatingCheck
from tournaments.findings import Finding, file_place, from_problem
from tournaments.formats.reading import Reading
from tournaments.formats.records import ListedPlayer, Section
from tournaments.matching import Person, match_people, people_in, person_key, person_keys


@dataclass
class ListPlan:
    pool: Pool | None
    people: list[Person]
    findings: list[Finding]
    details: list[tuple[Player, dict[str, object]]] = field(default_factory=list)
    """What the list changes about stored players. A club is given by its name."""
    aliases: list[tuple[Player, str]] = field(default_factory=list)
    set_ratings: list[SetRating] = field(default_factory=list)


def plan_list(
    reading: Reading,
    source: str,
    *,
    pool: Pool | None = None,
    as_of: dt.date | None = None,
    games: int | None = None,
    answers: Mapping[str, str] | None = None,
) -> ListPlan:
    """`as_of` and `games` stand in where a row has none."""
    findings = [*map(from_problem, reading.problems)]
    people: dict[str, Person] = {}
    for listed in reading.players:
        entrant, place = listed.person, file_place(source, listed.person.line)
        person = people.setdefault(
            person_key(entrant), Person(person_key(entrant), entrant, source)
        )
        if _conflict(person, listed):
            text = _("%(name)s is also in %(place)s, with other details. Give namesakes their ids.")
            findings.append(Finding(text % {"name": entrant.name, "place": person.place}, place))
    findings += match_people(people.values(), answers or {})

    plan = ListPlan(pool, list(people.values()), findings)
    guests = {person_key(row.person): row.unlisted for row in reading.players}
    for person in plan.people:
        if person.is_new:
            person.player.unlisted = bool(guests[person.key])
        elif not person.player.erased and (changed := _changed_details(person, guests[person.key])):
            plan.details.append((person.player, changed))
    rows = [(people[person_key(listed.person)].player, listed) for listed in reading.players]
    plan.aliases = [(player, alias) for player, listed in rows for alias in listed.aliases]
    rated = [
        (
            player,
            replace(row, as_of=row.as_of or as_of, games=games if row.games is None else row.games),
        )
        for player, row in rows
        if row.rating
    ]
    if pool:
        findings += _plan_ratings(plan, pool, rated, source)
    elif rated:
        text = _("The ratings in this list are left out, because no pool is given for them.")
        findings.append(Finding(text, source, "no-pool", "pool"))
    return plan


def _conflict(person: Person, listed: ListedPlayer) -> bool:
    first, again = person.entrant, listed.person
    pairs = [(first.club, again.club), (first.country, again.country), (first.name, again.name)]
    pairs.append((str(first.birth_year or ""), str(again.birth_year or "")))
    if not first.id:
        del pairs[2]
    return any(one and other and fold(one) != fold(other) for one, other in pairs)


def _changed_details(person: Person, unlisted: bool | None) -> dict[str, object]:
    """An empty cell changes nothing, and only a row with an id can rename a player."""
    entrant, player = person.entrant, person.player
    given = {
        "name": entrant.name if entrant.id == player.public_id else "",
        "country": entrant.country,
        "birth_year": entrant.birth_year,
    }
    changed: dict[str, object] = {
        name: value for name, value in given.items() if value and value != getattr(player, name)
    }
    if fold(entrant.club) not in ("", player.club.key if player.club else ""):
        changed["club"] = entrant.club
    if unlisted not in (None, player.unlisted):
        changed["unlisted"] = unlisted
    return changed


def _plan_ratings(
    plan: ListPlan, pool: Pool, rows: list[tuple[Player, ListedPlayer]], source: str
) -> Iterator[Finding]:
    if undated := [listed for _player, listed in rows if not listed.as_of]:
        place = file_place(source, undated[0].person.line)
        yield Finding(_("A rating needs the date that it is from."), place, option="as_of")
    check, has_deviation = SetRatingCheck(pool, Q()), traits_of(pool).has_deviation
    known = {
        (each.player.public_id, each.day): each
        for each in pool.set_ratings.select_related("player")
    }
    counted: set[str] = set()
    for player, listed in sorted(rows, key=lambda row: row[1].as_of or dt.date.max):
        if not listed.as_of or not listed.rating:
            continue
        place = file_place(source, listed.person.line)
        if listed.games is not None:
            counted.add(player.public_id)
        new = SetRating(
            pool=pool,
            player=player,
            day=listed.as_of,
            rating=listed.rating,
            games=listed.games,
            deviation=float(listed.deviation) if listed.deviation and has_deviation else None,
            reason=listed.reason or _("Taken over from a rating list."),
        )
        old = known.setdefault((player.public_id, listed.as_of), new)
        if old is new:
            if error := check.error(new, has_count=player.public_id in counted):
                yield replace(error, place=place)
            plan.set_ratings.append(new)
        elif old.rating != new.rating or len({old.games, new.games} - {None}) > 1:
            text = _(
                "%(player)s already has another rating or game count set for %(day)s. "
                "If these are two people, give them ids."
            )
            yield Finding(text % {"player": player.name, "day": new.day}, place)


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
    section = Section(entrants=dict(enumerate(row.person for row in rated)), source=source)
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

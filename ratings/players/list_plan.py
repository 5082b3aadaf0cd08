"""What importing a player list would do. Making the plan writes nothing."""

import datetime as dt
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from federation.models import Membership, Player, Pool
from federation.names.folding import fold
from federation.players.records import is_generated
from federation.stock_texts import FROM_A_LIST
from ratings.models import SetRating, traits_of
from ratings.players.list_categories import CategoriesPlan, plan_categories
from ratings.players.memberships import PeriodsPlan, outlasted_warning, plan_periods
from ratings.pools.set_ratings import SetRatingCheck
from tournaments.checks.findings import Finding, file_place, from_problem
from tournaments.formats.reading import Reading
from tournaments.formats.records import ListedPlayer
from tournaments.imports.doubts import LINK
from tournaments.imports.matching import match_people
from tournaments.imports.people import Person, name_key_in, person_key
from tournaments.imports.register import Stated

_MOST_NAMED = 5


@dataclass
class ListPlan:
    pool: Pool | None
    people: list[Person]
    findings: list[Finding]
    details: list[tuple[Player, dict[str, object]]] = field(default_factory=list)
    """What the list changes about stored players. A club is given by its name."""
    repeated: list[tuple[Player, set[str]]] = field(default_factory=list)
    """The details that it gives as they already are."""
    aliases: list[Stated] = field(default_factory=list)
    set_ratings: list[SetRating] = field(default_factory=list)
    repeated_ratings: list[SetRating] = field(default_factory=list)
    """Those that another import has set, and that it has too."""
    numbers: list[tuple[Player, str]] = field(default_factory=list)
    """The players who came from results, each with the id that the list gives them."""
    periods: PeriodsPlan = field(default_factory=PeriodsPlan)
    categories: CategoriesPlan = field(default_factory=CategoriesPlan)


def plan_list(
    reading: Reading,
    source: str,
    *,
    pool: Pool | None = None,
    as_of: dt.date | None = None,
    games: int | None = None,
    answers: Mapping[str, str] | None = None,
    keep_apart: bool = False,
) -> ListPlan:
    """Plan the import of a player list. `as_of` and `games` stand in where a row has none.

    With `keep_apart`, a row with a new id is a new player, whoever has its name.
    """
    findings = [*map(from_problem, reading.problems)]
    if pool and reading.as_of and not as_of:
        as_of = reading.as_of
        text = _("The ratings are set at the end of %(day)s, to hold from the list’s month.")
        findings.append(Finding(text % {"day": as_of}, source, "month", "as_of"))
    people: dict[str, Person] = {}
    key_of = name_key_in(pool)
    for listed in reading.players:
        entrant, place = listed.person, file_place(source, listed.person.line)
        key = person_key(entrant, key_of)
        person = people.setdefault(key, Person(key, entrant, source))
        if person.entrant is not entrant and _conflict(person, listed):
            text = _("%(name)s is also in %(place)s, with other details. Give namesakes their ids.")
            findings.append(Finding(text % {"name": entrant.name, "place": person.place}, place))
    matched, doubts = match_people(
        list(people.values()), answers or {}, pool=pool, linking=not keep_apart
    )
    plan = ListPlan(pool, matched, findings + doubts)
    plan.findings += _plan_numbers(plan)
    guests = {person_key(row.person, key_of): row.unlisted for row in reading.players}
    for person in plan.people:
        if person.is_new:
            person.player.unlisted = bool(guests[person.key])
        elif not person.player.erased:
            _plan_details(plan, person, guests[person.key])
    rated, periods, categories = [], [], []
    for row in reading.players:
        person = people[person_key(row.person, key_of)]
        plan.aliases += [Stated(person, alias) for alias in row.aliases]
        categories += [(person, name) for name in row.categories]
        if row.membership:
            whose = {"player": person.player, "entered_as": person.entered_as}
            periods.append(Membership(**whose, **row.membership._asdict()))
        if row.rating:
            count = games if row.games is None else row.games
            rated.append((person, replace(row, as_of=row.as_of or as_of, games=count)))
    plan.categories = plan_categories(categories)
    if warning := plan.categories.warning:
        plan.findings.append(Finding(warning, source, "categories"))
    plan.periods = plan_periods(periods)
    if warning := outlasted_warning(plan.periods):
        plan.findings.append(Finding(warning, source, "outlasted"))
    if pool:
        plan.findings += _plan_ratings(plan, pool, rated, source)
    elif rated:
        text = _("The ratings in this list are left out, because no pool is given for them.")
        plan.findings.append(Finding(text, source, "no-pool", "pool"))
    return plan


def _plan_numbers(plan: ListPlan) -> Iterator[Finding]:
    """Give each new id to the player whom its row was matched to, if that is not a new one."""
    taken = {person.player.pk: person for person in plan.people if person.has_known_id}
    for person in plan.people:
        entrant, player = person.entrant, person.player
        if not entrant.id or person.has_known_id or person.is_new:
            continue
        first = taken.setdefault(player.pk, person)
        if player.pk and is_generated(player.public_id) and not player.erased and first is person:
            plan.numbers.append((player, entrant.id))
        else:
            text = _("%(player)s cannot get the id %(id)s, having been given %(other)s.")
            other = player.public_id if first is person else first.entrant.id
            values = {"player": player.name, "id": entrant.id, "other": other}
            yield Finding(text % values, person.place, option="" if person.answer else LINK)


def _conflict(person: Person, listed: ListedPlayer) -> bool:
    """Whether a second row of one person says something else than the first."""
    first, again = person.entrant, listed.person
    pairs = [(value, again.details.get(name, "")) for name, value in first.details.items()]
    if first.id:
        pairs.append((first.name, again.name))
    return any(other != "" and fold(str(one)) != fold(str(other)) for one, other in pairs)


def _plan_details(plan: ListPlan, person: Person, unlisted: bool | None) -> None:
    """Plan what a row changes of a stored player.

    An empty cell changes nothing, and only a row with an id can rename a player. A row under a
    merged record's id or name is about that record, whose details do not count.
    """
    entrant, player = person.entrant, person.player
    is_theirs = entrant.id == player.public_id or (entrant.id and not person.has_known_id)
    if person.entered_as and (entrant.id or person.is_spelled_otherwise):
        player = person.entered_as
    given: dict[str, Any] = {"name": entrant.name} if is_theirs else {}
    given |= entrant.details
    if unlisted is not None:
        given["unlisted"] = unlisted
    if not fold(given.get("club", "")):
        given.pop("club", None)
    changed = {}
    for name, value in given.items():
        if name == "club":
            differs = not player.club or fold(value) != player.club.key
        else:
            differs = value != getattr(player, name)
        if differs:
            changed[name] = value
    if changed:
        plan.details.append((player, changed))
    plan.repeated.append((player, given.keys() - changed.keys()))


def _plan_ratings(
    plan: ListPlan, pool: Pool, rows: list[tuple[Person, ListedPlayer]], source: str
) -> Iterator[Finding]:
    if undated := [listed for _person, listed in rows if not listed.as_of]:
        place = file_place(source, undated[0].person.line)
        yield Finding(_("A rating needs the date that it is from."), place, option="as_of")
    check, has_deviation = SetRatingCheck(pool, Q()), traits_of(pool).has_deviation
    known = {
        (each.player.public_id, each.day): each
        for each in pool.set_ratings.select_related("player")
    }
    counted: set[str] = set()
    uncounted: list[Finding] = []
    for person, listed in sorted(rows, key=lambda row: row[1].as_of or dt.date.max):
        if not listed.as_of or not listed.rating:
            continue
        player, place = person.player, file_place(source, listed.person.line)
        if listed.games is not None:
            counted.add(player.public_id)
        new = SetRating(
            pool=pool,
            player=player,
            entered_as=person.entered_as,
            day=listed.as_of,
            rating=listed.rating,
            games=listed.games,
            deviation=float(listed.deviation) if listed.deviation and has_deviation else None,
            reason=listed.reason or str(FROM_A_LIST),
        )
        old = known.setdefault((player.public_id, listed.as_of), new)
        if old is new:
            if error := check.error(new, has_count=player.public_id in counted):
                error = replace(error, place=place)
                if error.option == "games":
                    uncounted.append(error)
                else:
                    yield error
            plan.set_ratings.append(new)
        elif _disagree(old, new):
            text = _(
                "%(player)s already has another rating, game count or deviation set for %(day)s. "
                "If these are two people, give them ids."
            )
            yield Finding(text % {"player": player.name, "day": new.day}, place)
        elif old.batch_id:
            plan.repeated_ratings.append(old)
    yield from uncounted[:_MOST_NAMED]
    if len(uncounted) > _MOST_NAMED:
        text = _("Ratings that need a game count, in all: %(count)s.")
        yield Finding(text % {"count": len(uncounted)}, source, option="games")


def _disagree(one: SetRating, other: SetRating) -> bool:
    figures = [
        {getattr(one, name), getattr(other, name)} for name in ("rating", "games", "deviation")
    ]
    return any(len(given - {None}) > 1 for given in figures)

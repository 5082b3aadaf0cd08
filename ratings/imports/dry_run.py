"""The ratings that an import would give, and how they compare with a federation's own list."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from federation.models import Alias, Player
from federation.names.folding import name_key
from federation.refusals import Refused
from ratings.imports.file_ratings import VisitorRatings, plan_visitors
from ratings.previews.proposals import Preview, Proposal, preview
from tournaments.checks.findings import errors_in, from_problem
from tournaments.formats.reading import Options, Source
from tournaments.imports.plan import ResultsPlan
from tournaments.imports.player_lists import read_player_list


class DryRun(NamedTuple):
    preview: Preview
    visitors: VisitorRatings


def preview_plan(plan: ResultsPlan, *, accept_ratings: bool) -> DryRun | None:
    """Replay the plan as approved, if it has no errors, and add the findings that need ratings."""
    if errors_in(plan.findings):
        return None
    proposals = {}
    for item in plan.incoming:
        if not item.is_held_back:
            replaced = item.stored.tournament if item.stored else None
            proposals[item] = Proposal(item.event, replaced)
    visitors = plan_visitors(plan, proposals) if accept_ratings else VisitorRatings()
    result = preview(plan.pool, list(proposals.values()), visitors.replayed)
    for item, warnings in zip(proposals, result.warnings_of, strict=True):
        item.warnings = [*item.warnings, *warnings]
        plan.findings += warnings
    result.starts.add_struck(item.event for item in plan.events if item not in proposals)
    plan.starts_that_count = [each.key for each in result.starts.counting]
    return DryRun(result, visitors)


def resulting_ratings(
    plan: ResultsPlan, ratings: Mapping[str, float]
) -> list[tuple[Player, float]]:
    """The live ratings that the file's players would have, the highest first."""
    players = {each.player.public_id: each.player for each in plan.people}
    rated = [(each, ratings[id]) for id, each in players.items() if id in ratings]
    return sorted(rated, key=lambda pair: -pair[1])


class Mismatch(NamedTuple):
    name: str
    listed: Decimal
    computed: Decimal

    @property
    def difference(self) -> Decimal:
        return self.computed - self.listed


@dataclass
class ListComparison:
    equal: int = 0
    mismatches: list[Mismatch] = field(default_factory=list)
    """The largest first."""
    unrated: list[str] = field(default_factory=list)
    """Those on the list who would have no rating, or whose name several players have."""


def compare_with_list(
    plan: ResultsPlan, ratings: Mapping[str, float], file: Source
) -> ListComparison:
    """Compare the ratings of a dry run with a rating list, to as many decimals as that gives."""
    reading = read_player_list(file, Options(usernames=plan.pool.has_usernames))
    if reading.errors:
        raise Refused(*(str(from_problem(problem)) for problem in reading.errors))
    called: dict[str, set[str]] = defaultdict(set)
    for key, public_id in [
        *Player.objects.values_list("key", "public_id"),
        *Alias.objects.values_list("key", "player__public_id"),
        *((name_key(each.entrant.name), each.player.public_id) for each in plan.people),
    ]:
        called[key].add(public_id)

    rated = [(listed.person, listed.rating) for listed in reading.players if listed.rating]
    grain = Decimal(1).scaleb(min((int(r.as_tuple().exponent) for _p, r in rated), default=0))
    comparison = ListComparison()
    for person, listed in rated:
        ids = {person.id} & ratings.keys() or called[name_key(person.name)] & ratings.keys()
        if len(ids) != 1:
            comparison.unrated.append(person.name or person.id)
            continue
        computed = Decimal(str(ratings[ids.pop()])).quantize(grain, ROUND_HALF_UP)
        if computed == listed:
            comparison.equal += 1
        else:
            comparison.mismatches.append(Mismatch(person.name or person.id, listed, computed))
    comparison.mismatches.sort(key=lambda each: -abs(each.difference))
    return comparison

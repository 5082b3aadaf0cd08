"""An official list's inputs and rows as JSON, and the check that the one gives the other."""

import datetime as dt
import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import count
from typing import Any

from ratings.engine.history import History, RatedGame, RatedSection, Rules, SetRating, Start
from ratings.engine.listing import Listed, ListingRule, games_since, make_list
from ratings.engine.replay import replay
from tournaments.formats.records import rating_text

FORMAT, VERSIONS = "ratingdesk-proof", (1, 2)
"""The second adds `starts` and `unplayed` to a section, and recent games to the listing rule.

A proof without them is of the first."""

ListedFigures = tuple[int, float, int | None]
"""A player's rank, rating and games."""


class NotAProof(Exception):
    """The file cannot be replayed. The argument says what was wrong with it."""


def write_proof(
    pool: str,
    history: History,
    listing: ListingRule,
    rows: Sequence[Listed],
    ids: Mapping[int, str],
) -> tuple[bytes, str]:
    """A list's proof file, and its checksum. It knows the players only by their public `ids`.

    It has no memberships: the rule must have those whom they leave off among its `unlisted`.
    """
    assert listing.members is None
    recent = {"recent_games": listing.recent_games, "recent_months": listing.recent_months}
    content = {
        "pool": pool,
        "cut_off": str(listing.day),
        "system": history.system,
        "rules": [{"since": str(each.since), "settings": each.settings} for each in history.rules],
        "listing": {
            "least_games": listing.least_games,
            "idle_months": listing.idle_months,
            "unlisted": sorted(ids[player] for player in listing.unlisted),
            **(recent if listing.recent_games else {}),
        },
        "set_ratings": [
            [ids[each.player], str(each.day), rating_text(each.rating), each.games, each.deviation]
            for each in history.set_ratings
        ],
        "sections": list(history.sections),
        "list": [[row.rank, ids[row.player], row.rating, row.games] for row in rows],
    }
    # The encoder asks for one section at a time. All at once take many times the file's size.
    written = partial(_written, ids=ids)
    checksum = _checksum(content, written)
    has_more = any(each.starts or each.unplayed for each in history.sections)
    version = 2 if has_more or listing.recent_games else 1
    whole = {"format": FORMAT, "version": version, "sha256": checksum, "content": content}
    return json.dumps(whole, separators=(",", ":"), default=written).encode(), checksum


def _written(section: RatedSection, ids: Mapping[int, str]) -> dict[str, object]:
    games = []
    for players, *outcome in section.games:
        games.append([[ids[player] for player in players], *outcome])
    written: dict[str, object] = {
        "day": str(section.day),
        "first_day": str(section.first_day),
        "last_day": str(section.last_day),
        "match": section.is_match,
        "juniors": sorted(ids[player] for player in section.juniors),
        "games": games,
    }
    if section.starts:
        written["starts"] = [[ids[p], rating_text(rating), n] for p, rating, n in section.starts]
    if section.unplayed:
        written["unplayed"] = [[ids[player], count] for player, count in section.unplayed]
    return written


@dataclass(frozen=True)
class Verdict:
    checksum: str
    """Of what the file holds, whatever it claims."""
    intact: bool
    listed: dict[str, ListedFigures]
    replayed: dict[str, ListedFigures]


def differing(one: Mapping[str, ListedFigures], other: Mapping[str, ListedFigures]) -> list[str]:
    return [id for id in {**one, **other} if one.get(id) != other.get(id)]


def verify(file: bytes) -> Verdict:
    try:
        whole = json.loads(file)
        if whole["format"] != FORMAT or whole["version"] not in VERSIONS:
            raise NotAProof(f"{whole['format']} {whole['version']}")
        content = whole["content"]
        numbers: dict[str, int] = defaultdict(count().__next__)
        history, listing = _inputs(content, numbers)
        latest = {row.player: row for row in replay(history)}
        rows = make_list(latest.values(), listing, games_since(history.sections, listing))
        ids = {number: id for id, number in numbers.items()}
        listed = {id: (rank, rating, games) for rank, id, rating, games in content["list"]}
        replayed = {ids[row.player]: (row.rank, row.rating, row.games) for row in rows}
        checksum = _checksum(content)
        intact = checksum == whole["sha256"]
        return Verdict(checksum, intact, listed, replayed)
    except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError) as error:
        raise NotAProof(f"{type(error).__name__}: {str(error)[:200]}") from None


def _inputs(content: Any, numbers: Mapping[str, int]) -> tuple[History, ListingRule]:
    day = dt.date.fromisoformat
    history = History(
        content["system"],
        [Rules(day(each["since"]), each["settings"]) for each in content["rules"]],
        [
            SetRating(numbers[id], day(when), Decimal(rating), games, deviation)
            for id, when, rating, games, deviation in content["set_ratings"]
        ],
        [_section(id, each, numbers) for id, each in enumerate(content["sections"])],
    )
    rule = content["listing"]
    unlisted = frozenset(numbers[id] for id in rule["unlisted"])
    return history, ListingRule(
        day(content["cut_off"]),
        rule["least_games"],
        rule["idle_months"],
        unlisted,
        rule.get("recent_games", 0),
        rule.get("recent_months", 0),
    )


def _section(id: int, written: Any, numbers: Mapping[str, int]) -> RatedSection:
    games = []
    for ids, *outcome in written["games"]:
        players = tuple(map(numbers.__getitem__, ids))
        games.append(RatedGame(players, *map(tuple, outcome)))
    day = dt.date.fromisoformat
    days = day(written["day"]), day(written["first_day"]), day(written["last_day"])
    juniors = frozenset(map(numbers.__getitem__, written["juniors"]))
    starts = [Start(numbers[p], Decimal(rating), n) for p, rating, n in written.get("starts", ())]
    unplayed = [(numbers[player], count) for player, count in written.get("unplayed", ())]
    return RatedSection(id, *days, games, written["match"], juniors, starts, unplayed)


def _checksum(content: object, default: Callable[[Any], object] | None = None) -> str:
    canonical = json.dumps(content, sort_keys=True, separators=(",", ":"), default=default)
    return hashlib.sha256(canonical.encode()).hexdigest()

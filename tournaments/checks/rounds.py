"""Who plays in which round: twice, in two sections at once, or not at all."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import count

from django.utils.translation import gettext as _

from tournaments.checks.findings import Finding, game_place
from tournaments.formats.records import (
    Entrant,
    Event,
    GameRecord,
    Kind,
    SectionRecord,
    Status,
    in_round_order,
    is_numbered,
)
from tournaments.wording import round_label

MISSING_FROM_A_FILE = 1 / 3
"""Files are full of absences, so it takes this share of a round's players to be a warning."""
MOST_NAMED = 6


def check_rounds(event: Event, typed: Sequence[Collection[str]]) -> Iterator[Finding]:
    for index, section in enumerate(event.sections):
        yield from _twice_in_a_round(section)
        if event.kind is Kind.TOURNAMENT and not section.is_day:
            yield from _unpaired(section, index, typed[index] if typed else ())
        if section.entrants and not section.games and any(each.games for each in event.sections):
            text = _("This section has entrants and no games.")
            yield Finding(text, section.name, f"empty:{index}")
    for entrant, game, one, other in in_two_sections(event, lambda entrant: entrant.id):
        text = _(
            "%(name)s plays %(round)s in both “%(one)s” and “%(other)s”, which are held on the "
            "same days. Are these two people with one name?"
        )
        values = {"name": entrant.name, "round": round_label(game.round)}
        values |= {"one": one.name, "other": other.name}
        yield Finding(text % values, game_place(other, game), f"at-once:{game.round}:{entrant.id}")


def in_two_sections(
    event: Event, key: Callable[[Entrant], str]
) -> Iterator[tuple[Entrant, GameRecord, SectionRecord, SectionRecord]]:
    """Who has an opponent in one numbered round of two sections that are held on the same days.

    Gives the entrant, their first such game in the later section, and the two sections.
    """
    if len(event.sections) < 2:
        return
    playing: dict[object, SectionRecord] = {}
    for section in event.sections:
        keys = {number: key(entrant) for number, entrant in section.entrants.items()}
        found = set()
        for game in section.games:
            if game.status is Status.BYE or not is_numbered(game.round):
                continue
            for seat in game.seats:
                who = keys[seat]
                first = playing.setdefault((section.date or event.date, game.round, who), section)
                if first is not section and who not in found:
                    found.add(who)
                    yield section.entrants[seat], game, first, section


def round_keys(section: SectionRecord) -> dict[str, str]:
    """What stands for each round in a warning's key: its number, or its place among the named.

    A round can be named after a person, and a key is stored.
    """
    places = count(1)
    keys = {}
    for name in dict.fromkeys(game.round for game in section.games):
        keys[name] = name if not name or is_numbered(name) else f"#{next(places)}"
    return keys


def _twice_in_a_round(section: SectionRecord) -> Iterator[Finding]:
    seated = [(game.round, seat) for game in section.games for seat in game.seats]
    if len(set(seated)) == len(seated):
        return
    seen: set[tuple[str, int]] = set()
    keys = round_keys(section)
    for game in section.games:
        if not game.round:
            continue
        for seat in dict.fromkeys(game.seats):
            if (game.round, seat) in seen:
                entrant = section.entrants[seat]
                values = {"name": entrant.name, "round": round_label(game.round)}
                yield Finding(
                    _("%(name)s plays more than once in %(round)s.") % values,
                    game_place(section, game),
                    f"twice:{keys[game.round]}:{entrant.id}",
                )
            seen.add((game.round, seat))


def _unpaired(section: SectionRecord, index: int, typed: Collection[str]) -> Iterator[Finding]:
    """Warn of a round that lacks two or more of those who were in the one before.

    So a player who leaves is named once. A first round is held against all entrants.
    """
    rounds = defaultdict(list)
    for game in in_round_order(section.games):
        if is_numbered(game.round):
            rounds[game.round].append(game)
    expected = set(section.entrants)
    for round, games in rounds.items():
        if round in typed and int(round) > 1 and (before := str(int(round) - 1)) not in rounds:
            text = _("%(round)s has no games.") % {"round": round_label(before)}
            yield Finding(text, section.name, f"unpaired:{index}:{before}")
        present = {seat for game in games for seat in game.seats}
        missing = sorted(expected - present)
        # In a league's or a club's table, others take their turn.
        is_thinner = round in typed or len(present) <= (1 - MISSING_FROM_A_FILE) * len(expected)
        if len(missing) > 1 and is_thinner:
            names = [section.entrants[seat].name for seat in missing[:MOST_NAMED]]
            names += ["…"] * (len(missing) > MOST_NAMED)
            text = _("%(round)s may be unfinished. These have no game and no bye: %(names)s.")
            yield Finding(
                text % {"round": round_label(round), "names": "; ".join(names)},
                game_place(section, games[-1]),
                f"unpaired:{index}:{round}:{len(missing)}",
            )
        expected = present

"""What can be wrong within one event. Forms and files get the same checks."""

import datetime as dt
import re
from collections.abc import Collection, Iterator, Sequence
from math import prod
from statistics import median_low

from django.utils.translation import gettext as _

from federation.fields import EARLIEST_YEAR
from federation.models import Pool
from tournaments.checks.findings import Finding, file_place, game_place
from tournaments.checks.rounds import check_rounds, round_keys
from tournaments.formats.records import (
    Event,
    GameRecord,
    Kind,
    SectionRecord,
    Status,
    is_numbered,
    share_point,
)
from tournaments.standings import Ranking, has_scores, section_ranking
from tournaments.wording import event_label, game_label

PLACEHOLDER = re.compile(r"[?\-–—_. ]+|n[./ ]*[an]\.?|tb[ad]|unknown|none", re.IGNORECASE)
NO_USERNAME = re.compile(r"[?\-–—. ]+")
FORFEIT_SCORES = (50, 75, 100)
LARGE_SCORES = 50
"""Where the usual score is below this, one digit more or less proves nothing."""


def check_event(
    event: Event, pool: Pool, today: dt.date, typed: Sequence[Collection[str]] = ()
) -> list[Finding]:
    """An event's errors and warnings. `typed` has each section's rounds that were typed."""
    findings = [*_check_dates(event, today), *_undated_after_a_stage(event)]
    if not any(section.games for section in event.sections):
        findings.append(Finding(_("There are no games yet.")))
    elif not event.name and event.kind is Kind.MATCH and not _is_plain_match(event):
        text = _("Without a name, a match has the same players throughout and one game a round.")
        findings.append(Finding(text, event_label(event)))
    for index, section in enumerate(event.sections):
        for game in _unusual_games(section):
            if error := game_error(section, game, pool):
                findings.append(Finding(error, game_place(section, game)))
        findings.extend(_placeholders(section, pool))
        findings.extend(_doubtful_scores(section, index))
        findings.extend(_scores_among_points(section))
        findings.extend(_unused_ranks(section, index, event, pool))
    return findings if event.is_single_game else [*findings, *check_rounds(event, typed)]


def _unusual_games(section: SectionRecord) -> list[GameRecord]:
    """All but those between two different players and with scores, which every pool takes."""
    if len({each.id for each in section.entrants.values()}) < len(section.entrants):
        return section.games
    return [
        game
        for game in section.games
        if not game.scores or len(game.seats) != 2 or game.seats[0] == game.seats[1]
    ]


def game_error(section: SectionRecord, game: GameRecord, pool: Pool) -> str:
    """Why the pool cannot take this game, if it cannot."""
    ids = section.ids_in(game)
    if len(set(ids)) < len(ids):
        twice = section.entrants[game.seats[ids.index(max(ids, key=ids.count))]]
        text = _("%(name)s is entered as their own opponent.") % {"name": twice.name}
        cause = _(
            "If these are namesakes, two people with one name, tell them apart: by ids or clubs "
            "in the file, or under “Who is who”."
        )
        return f"{text} {cause}" if game.line else text
    if len(game.seats) > pool.most_seats:
        return _("This game has %(count)s players, and %(pool)s rates at most %(most)s.") % {
            "count": len(game.seats),
            "pool": pool,
            "most": pool.most_seats,
        }
    if pool.needs_scores and game.status is Status.PLAYED and not game.scores:
        return _("The scores are missing, and %(pool)s needs them.") % {"pool": pool}
    return ""


def _is_plain_match(event: Event) -> bool:
    """Whether a match has the same players throughout, and one game in each numbered round.

    Only such a match can be told from the next one when it is exported and read again.
    """
    games = event.sections[0].games
    rounds = {game.round for game in games if is_numbered(game.round)}
    tables = {frozenset(game.seats) for game in games}
    return len(event.sections) == len(tables) == 1 and len(rounds) == len(games)


def _check_dates(event: Event, today: dt.date) -> Iterator[Finding]:
    faults: dict[str, str] = {}
    for section in event.sections:
        if not section.games:
            continue
        last = section.date or event.date
        first = min(last, event.start_date or last)
        if first.year >= EARLIEST_YEAR and last <= today:
            continue
        values = {"event": event_label(event), "date": first}
        place = file_place(section.source, section.games[0].line)
        if first.year < EARLIEST_YEAR:
            faults.setdefault(_("%(event)s has an impossible date, %(date)s.") % values, place)
        if last > today:
            values["date"] = last
            faults.setdefault(_("%(event)s has games in the future, on %(date)s.") % values, place)
    yield from (Finding(text, place) for text, place in faults.items())


def _undated_after_a_stage(event: Event) -> Iterator[Finding]:
    """Warn of a section that follows a stage, and is rated before it for want of a day."""
    later = None
    for index, section in enumerate(event.sections):
        if section.games and section.date and section.date > event.date:
            later = section
        elif section.games and later and not section.date:
            text = _("It has no day of its own, so it is rated on %(day)s, before “%(stage)s”.")
            values = {"day": event.date, "stage": later.name}
            yield Finding(text % values, section.name, f"undated:{index}")


def _unused_ranks(
    section: SectionRecord, index: int, event: Event, pool: Pool
) -> Iterator[Finding]:
    if not section.ranks():
        return
    ranking = section_ranking(section, event, pool)
    if ranking is Ranking.AGAINST_POINTS:
        text = _(
            "The arbiter's ranks do not follow the points in this table, so they are not used."
        )
        yield Finding(text, section.name, f"ranks:{index}")
    elif ranking is Ranking.OUTDATED:
        text = _(
            "A result has changed since the arbiter's ranks were given, so the tie-breaks decide. "
            "To use the ranks again, save them under “Order of tied players”."
        )
        yield Finding(text, section.name, f"ranks:{index}")


def _placeholders(section: SectionRecord, pool: Pool) -> Iterator[Finding]:
    pattern = NO_USERNAME if pool.has_usernames else PLACEHOLDER
    for number, entrant in section.entrants.items():
        if not pattern.fullmatch(entrant.name):
            continue
        for game in section.games:
            if number in game.seats and game.status is Status.PLAYED:
                text = _("“%(name)s” does not look like a person, and would be rated.")
                yield Finding(
                    text % {"name": entrant.name}, game_place(section, game), f"nobody:{entrant.id}"
                )
                break


def _doubtful_scores(section: SectionRecord, section_index: int) -> Iterator[Finding]:
    scored = [
        (index, game)
        for index, game in enumerate(section.games)
        if game.scores and game.status is Status.PLAYED
    ]
    if not scored:
        return
    scores = [score for _index, game in scored for score in game.scores]
    usual = median_low(list(filter(None, scores)) or [0])
    if len(scores) == 2 and min(scores) < max(scores) / 5:
        usual = max(scores)  # A game on its own has only its winner's score to go by.
    if _are_ordinary([game for _index, game in scored], min(scores), max(scores), usual):
        return
    are_points = not has_scores(game for _index, game in scored)
    seen: set[object] = set()
    keys = round_keys(section)
    for index, game in scored:
        low, high = min(game.scores), max(game.scores)
        forfeit = None
        repeated = (sides := frozenset(zip(game.seats, game.scores, strict=True))) in seen
        seen.add(sides)
        if game.result and game.points != share_point(game.scores, None, game.abandoned):
            code, text = "against", _("The result goes against the scores: %(game)s.")
        elif len(game.seats) == 2 and (
            _looks_like_forfeit(low, high, usual) or (are_points and high == 0)
        ):
            code, text = "forfeit", _("This looks like a forfeit, and would be rated: %(game)s.")
            forfeit = section_index, index
        elif low >= LARGE_SCORES and repeated:
            code, text = "repeated", _("This game is entered more than once: %(game)s.")
        elif (are_points and low == 1) or (
            usual >= LARGE_SCORES and not game.abandoned and (high > usual * 3 or low < usual / 5)
        ):
            code, text = "typo", _("A score looks like a typing mistake: %(game)s.")
        else:
            continue
        yield _doubt(section, game, text, f"{code}:{keys[game.round]}", forfeit)


def _are_ordinary(games: Sequence[GameRecord], low: int, high: int, usual: int) -> bool:
    """Whether no game needs a closer look: none has a result, an odd score or another's figures."""
    if low <= 1 or low < usual / 5 or high > usual * 3 or any(game.result for game in games):
        return False
    return len({(prod(game.seats), prod(game.scores)) for game in games}) == len(games)


def _scores_among_points(section: SectionRecord) -> Iterator[Finding]:
    """Warn of the odd score in a section of points, since it brings in a spread."""
    odd = []
    for game in section.games:
        if game.scores and max(game.scores) > 1:
            if min(game.scores) > 1 and len(game.scores) > 1:
                return
            odd.append(game)
    others = sum(
        game.status.is_played and max(game.scores, default=0) <= 1 for game in section.games
    )
    keys = round_keys(section) if odd else {}
    for game in odd:
        # A small score may be goals, so it takes more games of 1 and 0 to make it odd.
        if others >= len(odd) * (1 if max(game.scores) > 9 else 3):
            text = _("A score looks like a typing mistake: %(game)s.")
            yield _doubt(section, game, text, f"typo:{keys[game.round]}")


def _doubt(
    section: SectionRecord,
    game: GameRecord,
    text: str,
    key: str,
    forfeit: tuple[int, int] | None = None,
) -> Finding:
    """A warning of one game. Its key ends with the players, so that a tick is for them alone."""
    return Finding(
        text % {"game": game_label(section, game)},
        game_place(section, game),
        f"{key}:{','.join(section.ids_in(game))}",
        forfeit=forfeit,
    )


def _looks_like_forfeit(low: int, high: int, usual: int) -> bool:
    if low not in (0, -high):
        return False
    return high in FORFEIT_SCORES or (usual >= LARGE_SCORES and (high % 50 == 0 or high < 10))

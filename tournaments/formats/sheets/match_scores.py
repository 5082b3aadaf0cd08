"""A result such as 3-1, which stands for several games and does not say how each ended."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tournaments.formats.outcomes import LEAST_TOP_SCORE
from tournaments.formats.problems import Question, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import Result, Tally
from tournaments.formats.sheets.tables import BLANK, read_id

ONE_GAME = "scores"
_MOST_NAMED = 4
_Game = tuple[tuple[int, ...], Result | None]
_POINTS = r"(?=[0-9½])(0|[1-9][0-9]?|)(?:( ?½|[.,]50?)|[.,]00?)?"
_MATCH_SCORE = re.compile(rf"{_POINTS} ?[-−–—:] ?{_POINTS}")


class MatchScore(NamedTuple):
    text: str
    own: int
    other: int
    """Both in half points."""

    @property
    def overall(self) -> Result:
        lead = self.own - self.other
        return Result.WIN if lead > 0 else Result.LOSS if lead < 0 else Result.DRAW


def find_match_score(scores: Sequence[str], result: str) -> MatchScore | None:
    """The match score in a row's result, or where its scores go. Whole scores are a game's."""
    if len(scores) != 2:
        return None
    if BLANK.issuperset(scores):
        return _read(result)
    if result not in BLANK:
        return None
    if scores[1] in BLANK:
        return _read(scores[0])
    found = _read("-".join(scores))
    return found if found and found.own % 2 else None


def settle(score: MatchScore, draws: str, answer: str, key: str) -> tuple[list[_Game], Unreadable]:
    """The games, by the row's draws or else by the answer, and the warning that goes with them."""
    readings = _readings(score)
    choices = _choices(score)
    listed = ", ".join([*choices.values()][:_MOST_NAMED] + ["…"] * (len(choices) > _MOST_NAMED))
    if not score.own % 2:
        choices = {ONE_GAME: _("One game, with these scores"), **choices}
    question = None if draws else Question(key, choices)
    if question and answer == ONE_GAME and answer in choices:
        message = _("“%(text)s” is read as the scores of one game, as you chose.")
        scores = score.own // 2, score.other // 2
        return [(scores, None)], Unreadable(message, question=question, text=score.text)
    if draws and read_id(draws) not in readings:
        message = _(
            "A match that ends %(text)s cannot have “%(draws)s” drawn games. "
            "As games won, drawn and lost it can be: %(readings)s."
        )
        raise Unreadable(message, text=score.text, draws=draws, readings=listed)
    if not (tally := readings.get(read_id(draws) or answer)):
        message = _(
            "“%(text)s” is not a result of one game. As games won, drawn and lost it can be: "
            "%(readings)s. Give each game a row, or say how many were drawn, in a column headed "
            "draws. If these are the scores of one game, put them under score1 and score2."
        )
        raise Unreadable(message, question=question, text=score.text, readings=listed)
    message = _(
        "“%(text)s” is read as games of which the first player won %(won)s, drew %(drawn)s and "
        "lost %(lost)s. Their order is assumed."
    )
    results = [Result.WIN] * tally.won + [Result.DRAW] * tally.drawn + [Result.LOSS] * tally.lost
    games: list[_Game] = [((), result) for result in results]
    return games, Unreadable(message, question=question, text=score.text, **tally._asdict())


@lru_cache(maxsize=4096)
def _read(text: str) -> MatchScore | None:
    if not (found := _MATCH_SCORE.fullmatch(text)):
        return None
    own, other = (2 * int(found[group] or 0) + bool(found[group + 1]) for group in (1, 3))
    games, odd = divmod(own + other, 2)
    is_match = games > 1 and not odd and max(own, other) < 2 * LEAST_TOP_SCORE
    return MatchScore(text, own, other) if is_match else None


@lru_cache(maxsize=4096)
def _readings(score: MatchScore) -> dict[str, Tally]:
    """The games that give this score, by their number of draws."""
    return {
        str(drawn): Tally((score.own - drawn) // 2, drawn, (score.other - drawn) // 2)
        for drawn in range(score.own % 2, min(score.own, score.other) + 1, 2)
    }


@lru_cache(maxsize=4096)
def _choices(score: MatchScore) -> dict[str, str]:
    return {draws: "+{} ={} −{}".format(*tally) for draws, tally in _readings(score).items()}

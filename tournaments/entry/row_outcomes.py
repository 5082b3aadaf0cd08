"""A row's outcome: those on offer, a bye's, and what is left of one that is typed over."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from tournaments.formats.outcomes import forfeit_in_scores, read_outcome
from tournaments.formats.problems import Unreadable
from tournaments.formats.records import REVERSED, GameRecord, Result, Status, share_point


class RowOutcome(NamedTuple):
    status: Status = Status.PLAYED
    result: Result | None = None

    @classmethod
    def of(cls, game: GameRecord) -> "RowOutcome":
        return cls(game.status, game.result)

    @property
    def key(self) -> str:
        """Its value in the list of outcomes."""
        return _KEYS[self]

    @property
    def is_awarded(self) -> bool:
        """Whether an arbiter gave the two less than a point, and not for staying away."""
        is_nothing = self.result is Result.NEITHER and self.status.is_played
        return is_nothing or self.result in (Result.HALF_ZERO, Result.ZERO_HALF)


OUTCOMES: Mapping[str, tuple[Any, RowOutcome]] = {
    "": (_("As scored"), RowOutcome()),
    "1-0": ("1–0", RowOutcome(Status.PLAYED, Result.WIN)),
    "draw": ("½–½", RowOutcome(Status.PLAYED, Result.DRAW)),
    "0-1": ("0–1", RowOutcome(Status.PLAYED, Result.LOSS)),
    "forfeit": (_("Forfeit, as scored"), RowOutcome(Status.FORFEIT)),
    "forfeit 1-0": (_("Forfeit, 1–0"), RowOutcome(Status.FORFEIT, Result.WIN)),
    "forfeit 0-1": (_("Forfeit, 0–1"), RowOutcome(Status.FORFEIT, Result.LOSS)),
    "forfeit 0-0": (_("Forfeit by both"), RowOutcome(Status.FORFEIT, Result.NEITHER)),
    "forfeit draw": (_("Unplayed draw"), RowOutcome(Status.FORFEIT, Result.DRAW)),
    "bye": (_("Bye, 1 point"), RowOutcome(Status.BYE, Result.WIN)),
    "bye draw": (_("Bye, ½ point"), RowOutcome(Status.BYE, Result.DRAW)),
    "bye 0": (_("Bye, no point"), RowOutcome(Status.BYE, Result.LOSS)),
    "unrated": (pgettext_lazy("of a game", "Unrated"), RowOutcome(Status.UNRATED)),
    "unrated 1-0": (_("Unrated, 1–0"), RowOutcome(Status.UNRATED, Result.WIN)),
    "unrated draw": (_("Unrated, ½–½"), RowOutcome(Status.UNRATED, Result.DRAW)),
    "unrated 0-1": (_("Unrated, 0–1"), RowOutcome(Status.UNRATED, Result.LOSS)),
    "half-0": ("½–0", RowOutcome(Status.PLAYED, Result.HALF_ZERO)),
    "0-half": ("0–½", RowOutcome(Status.PLAYED, Result.ZERO_HALF)),
    "0-0": (_("Played, 0–0"), RowOutcome(Status.PLAYED, Result.NEITHER)),
    "forfeit half-0": (_("Forfeit, ½–0"), RowOutcome(Status.FORFEIT, Result.HALF_ZERO)),
    "forfeit 0-half": (_("Forfeit, 0–½"), RowOutcome(Status.FORFEIT, Result.ZERO_HALF)),
    "unrated half-0": (_("Unrated, ½–0"), RowOutcome(Status.UNRATED, Result.HALF_ZERO)),
    "unrated 0-half": (_("Unrated, 0–½"), RowOutcome(Status.UNRATED, Result.ZERO_HALF)),
    "unrated 0-0": (_("Unrated, 0–0"), RowOutcome(Status.UNRATED, Result.NEITHER)),
}
_KEYS = {outcome: key for key, (_label, outcome) in OUTCOMES.items()} | {
    RowOutcome(Status.BYE): "bye",
    RowOutcome(Status.BYE, Result.NEITHER): "bye 0",
}
_BYE_POINTS = {"+": Result.WIN, "-": Result.LOSS}


def settles_game(text: str) -> bool:
    """Whether a first score box says it all, as `0-1`, `+/-` and `412:377` do."""
    try:
        return bool(text and read_scores([text, ""], RowOutcome()))
    except Unreadable:
        return False


def read_scores(texts: Sequence[str], outcome: RowOutcome) -> tuple[tuple[int, ...], RowOutcome]:
    """A game's scores and outcome, from its score boxes and the outcome beside them."""
    if forfeit := forfeit_in_scores(texts):
        return (), RowOutcome(Status.FORFEIT, forfeit)
    scores, result = read_outcome(texts, outcome.result)
    if outcome.status is Status.FORFEIT and scores == (0, 0):
        result = result or Result.NEITHER
    return scores, RowOutcome(outcome.status, result)


def read_bye(text: str, seat: int) -> tuple[tuple[int, ...], Result]:
    """A bye's spread and its result. `seat` is the player's side of the row."""
    if text in _BYE_POINTS:
        return (), _BYE_POINTS[text]
    scores, result = read_outcome([text])
    if scores and scores[0] <= 1:
        return (scores if scores[0] < 0 else ()), Result.WIN if scores[0] > 0 else Result.LOSS
    if seat > 1:
        result = REVERSED.get(result, result)
    return scores, result or Result.WIN


def bye_left(old: GameRecord, text: str) -> RowOutcome:
    """What remains of a saved bye's outcome: its points, unless other points are typed."""
    if not text or [text] == list(map(str, old.scores)):
        return RowOutcome(Status.BYE, old.result or Result.WIN)
    is_mended_spread = old.scores and read_bye(text, 1)[0]
    return RowOutcome(Status.BYE, old.result if is_mended_spread else None)


def outcome_left(old: GameRecord, seats: tuple[int, ...], texts: Sequence[str]) -> RowOutcome:
    """What remains of a saved game's outcome, now that its row has these players and scores.

    New scores or a typed result replace it. Mending a name or one score does not undo what the
    scores never said: a loss on time, or a forfeit. A game stays unrated while it is that game.
    """
    is_unrated = old.status is Status.UNRATED and not set(seats).isdisjoint(old.seats)
    replaced = RowOutcome(Status.UNRATED if is_unrated else Status.PLAYED)
    if not any(texts):
        return RowOutcome.of(old)
    try:
        scores = read_outcome(texts)[0]
    except Unreadable:
        return replaced
    if not scores or len(scores) != len(old.scores):
        return replaced
    if (seats, scores) == (old.seats[::-1], old.scores[::-1]):
        return RowOutcome(old.status, REVERSED.get(old.result, old.result))
    mended = [seat for seat, score in enumerate(scores) if score != old.scores[seat]]
    if not mended or (len(mended) == 1 and _outlasts(old, mended[0], scores)):
        return RowOutcome.of(old)
    return replaced


def _outlasts(old: GameRecord, mended: int, scores: tuple[int, ...]) -> bool:
    """Whether an outcome stands after one score is mended."""
    if old.status is Status.FORFEIT:
        # The winner's score is the spread. A score for the loser means that they played.
        return bool(old.points[mended]) and scores[mended] == max(scores)
    return old.points != share_point(old.scores, None, old.abandoned)

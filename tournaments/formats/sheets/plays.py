"""How the game in a row ended: from its scores, result, status and winner."""

from collections.abc import Sequence
from typing import NamedTuple

from tournaments.formats.outcomes import (
    both_scores,
    forfeit_in_scores,
    is_draw,
    read_outcome,
    read_score,
)
from tournaments.formats.problems import Problem, Question, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Options
from tournaments.formats.records import BYE_RESULTS, POINT, REVERSED, Result, Status, share_point
from tournaments.formats.sheets.headings import named_side, winner_is_first
from tournaments.formats.sheets.match_scores import find_match_score, settle
from tournaments.formats.sheets.people import BYES, NO_PLAYER, NOBODY, SheetPlayer
from tournaments.formats.sheets.statuses import read_verdict
from tournaments.formats.sheets.tables import BLANK, SheetTable, read_id

OUTCOME_FIELDS = ("result", "status", "rated", "unrated", "winner", "draws")

_ORDINARY = {("", status, "", "", "", "") for status in ("", "played")}
_DRAWN = 0
"""In place of the winner's seat."""
_BY_WINNER = {_DRAWN: Result.DRAW, 1: Result.WIN, 2: Result.LOSS}
_BY_POINTS = {("1", "0"): Result.WIN, ("0", "1"): Result.LOSS, ("0", "0"): Result.NEITHER}
_TIED_BYE = (350, 350)
"""How Scrabble programs write a bye that is worth half a point."""


class Play(NamedTuple):
    people: tuple[SheetPlayer, ...]
    scores: tuple[int, ...]
    result: Result | None
    status: Status


class PlayReader:
    """Reads the rows of one table. Its warnings are added to `problems`."""

    def __init__(self, table: SheetTable, options: Options, problems: list[Problem]) -> None:
        self._source, self._options, self._problems = table.source, options, problems
        self._answers = options.answers
        self._plain: dict[tuple[tuple[str, ...], tuple[str, ...]], Play] = {}
        """The games without scores that say the same whoever plays them, by their cells."""
        self._winner_is_first = winner_is_first(table.cells)
        self._has_points = _has_points(table)

    def is_ordinary(
        self, people: tuple[SheetPlayer, ...], texts: tuple[str, ...], cells: tuple[str, ...]
    ) -> bool:
        """Whether a row is a rated game that its scores decide, which needs no closer reading."""
        return (
            cells in _ORDINARY
            and not self._has_points
            and NO_PLAYER.isdisjoint(people)
            and all(map(str.isdigit, texts))
        )

    def read(
        self,
        line: int,
        people: tuple[SheetPlayer, ...],
        texts: tuple[str, ...],
        cells: tuple[str, ...],
    ) -> list[Play]:
        """A row's game, or the games of its match score. `cells` are its `OUTCOME_FIELDS`."""
        if (like := self._plain.get((texts, cells))) and NO_PLAYER.isdisjoint(people):
            return [Play(people, *like[1:])]
        written = texts, cells
        said, stated, rated, unrated, winner, draws = cells
        winner, draws = ("" if text in BLANK else text for text in (winner, draws))
        texts, said = _in_their_places(texts, said)
        match = find_match_score(texts, said) if NO_PLAYER.isdisjoint(people) else None
        result, status = read_verdict("" if match else said, stated, rated, unrated)
        if status is Status.BYE or not BYES.keys().isdisjoint(people):
            return [self._bye(line, people, texts, result, winner)]
        if NOBODY in people:
            message = _(
                "Player %(seat)s is missing. For a bye, write bye as the status or the opponent."
            )
            raise Unreadable(message, seat=people.index(NOBODY) + 1)
        if match:
            self._with_winner(line, Play(people, (), match.overall, status), winner)
            key = f"draws:{self._source}:{line}"
            games, warning = settle(match, draws, self._answers.get(key, ""), key)
            self._problems.append(warning.at(self._source, line, warning=True))
            return [Play(people, scores, result, status) for scores, result in games]

        if self._has_points and (points := _BY_POINTS.get((read_id(texts[0]), read_id(texts[1])))):
            texts, result = (), points
        scores, result = read_outcome(["" if text in BLANK else text for text in texts], result)
        play = self._with_winner(line, Play(people, scores, result, status), winner)
        _check(play, draws and read_id(draws), has_status=stated not in BLANK)
        if not scores and not winner:
            self._plain[written] = play
        return [play]

    def _with_winner(self, line: int, play: Play, winner: str) -> Play:
        """The game once its winner's column is heard. Scores decide, unless a person says not."""
        if not winner:
            return play
        has_outcome = bool(play.scores or play.result)
        if self._winner_is_first and not has_outcome and is_draw(winner):
            message = _(
                "“%(text)s” stands where a player belongs. For a draw, add a result column."
            )
            raise Unreadable(message, text=winner)
        seats = [1] if self._winner_is_first else _seats_named(winner, play.people, self._options)
        if not seats:
            message = _(
                "The winner “%(name)s” is not a player of this game. Name one, or write draw."
            )
            unknown = Unreadable(message, name=winner)
            if not has_outcome:
                raise unknown
            self._problems.append(unknown.at(self._source, line, warning=True))
            return play
        if not has_outcome:
            if len(seats) > 1:
                message = _("The winner “%(name)s” can be either player. Add a result column.")
                raise Unreadable(message, name=winner)
            return play._replace(result=_BY_WINNER.get(seats[0], Result.WIN))

        points = share_point(play.scores, play.result)
        for seat in seats:
            if seat == _DRAWN:
                agrees = POINT not in points
            elif self._winner_is_first:  # It is where the first player goes, in a tie too.
                agrees = points[0] == max(points)
            else:
                agrees = points[seat - 1] == POINT
            if agrees:
                return play
        if play.result and play.scores and points == share_point(play.scores, None):
            return play  # The result is there to say that the scores are right.
        if play.result or len(play.people) > 2:
            message = _("The winner is given as “%(name)s”, but the rest of the row disagrees.")
            raise Unreadable(message, name=winner)
        return self._ask_for_winner(line, play, winner, _BY_WINNER[seats[0]])

    def _ask_for_winner(self, line: int, play: Play, winner: str, result: Result) -> Play:
        question = Question(
            f"winner:{self._source}:{line}",
            {"scores": _("The scores decide"), "winner": _("The winner is “%(name)s”")},
        )
        if self._answers.get(question.key) == "winner":
            play = play._replace(result=result)
            message = _("The winner is “%(name)s” as you chose, against the scores %(scores)s.")
        else:
            message = _(
                "The winner is given as “%(name)s”, but the scores are %(scores)s, and they "
                "decide. To overrule them in the file, write %(result)s in a column headed result."
            )
        values = {"name": winner, "scores": "{}–{}".format(*play.scores), "result": result.value}
        self._problems.append(Problem(message, values, self._source, line, True, "", question))
        return play

    def _bye(
        self,
        line: int,
        people: tuple[SheetPlayer, ...],
        texts: tuple[str, ...],
        result: Result | None,
        winner: str,
    ) -> Play:
        present = [seat for seat, person in enumerate(people) if person not in NO_PLAYER]
        if len(present) != 1 or len(people) > 2:
            raise Unreadable(_("A bye has exactly one player."))
        seat = present[0]
        own, other = ("" if text in BLANK else text for text in (texts[seat], texts[1 - seat]))
        if result and seat:
            result = REVERSED.get(result, result)
        scores, result = read_outcome([own], result)
        if other and not own and not result:
            raise Unreadable(_("Player %(seat)s has no score."), seat=seat + 1)
        if scores and not result:
            against = read_score(other or "0")
            if min(scores[0], against) > 0 and (*scores, against) != _TIED_BYE:
                message = _(
                    "%(name)s has a bye, but %(own)s–%(other)s looks like a game. It is not "
                    "rated. If the opponent is a person, give their whole name or their id."
                )
                values = {"name": people[seat].name or people[seat].id, "own": own, "other": other}
                self._problems.append(Problem(message, values, self._source, line, warning=True))
            scores, result = _bye_by_score(scores[0], against)
        elif not result:
            is_drawn = not self._winner_is_first and is_draw(winner)
            result = Result.DRAW if is_drawn else BYES.get(people[1 - seat])
        return Play((people[seat],), scores, BYE_RESULTS[result], Status.BYE)


def _bye_by_score(own: int, against: int) -> tuple[tuple[int, ...], Result]:
    """A bye's scores and result. 0 and 1 are the points that it earns, and no score."""
    scores = () if own in (0, 1) else (own,)
    if own == against != 0:
        return scores, Result.DRAW
    return scores, Result.WIN if own > against else Result.LOSS


def _has_points(table: SheetTable) -> bool:
    """Whether the score columns hold nothing but chess points.

    Without a half among them, 1-1 or 0-0 shows that they are goals.
    """
    if "result" in table.cells or any(table.column("score3")):
        return False
    texts = {*table.column("score1"), *table.column("score2")} - BLANK - {"+"}
    halves = set(filter(is_draw, texts))
    if not set(map(read_id, texts - halves)) <= {"0", "1"}:
        return False
    pairs = set(table.rows("score1", "score2"))
    return bool(halves) or not any(own == other and own in texts for own, other in pairs)


def _in_their_places(texts: tuple[str, ...], said: str) -> tuple[tuple[str, ...], str]:
    """The scores and the result, where people have written one in the column of the other."""
    if len(texts) == 2 and BLANK.issuperset(texts):
        return (both, "") if (both := both_scores(said)) else (texts, said)
    if not said and (forfeit := forfeit_in_scores(texts)):
        return ("", ""), f"{forfeit} forfeit"
    return texts, said


def _seats_named(winner: str, people: Sequence[SheetPlayer], options: Options) -> list[int]:
    """The seats that a winner's cell can mean, by a name or a part of a real one."""
    key, id = options.key_of(winner), read_id(winner)
    seats = [n for n, each in enumerate(people, 1) if each.key == key or each.id == id]
    if seats:
        return seats
    if is_draw(winner):
        return [_DRAWN]
    if (seat := named_side(winner)) and seat <= len(people):
        return [seat]
    if options.usernames or len(key) < 3:  # An initial names nobody.
        return []
    words = set(key.split())
    return [n for n, each in enumerate(people, 1) if words < set(each.key.split())]


def _check(play: Play, draws: str, *, has_status: bool) -> None:
    if not play.scores and not play.result:
        raise Unreadable(_("This game has neither scores nor a result."))
    if play.result and len(play.people) > 2:
        raise Unreadable(_("A game of three or four players takes scores, and no result."))
    if play.result is Result.NEITHER and play.status.is_played and not has_status:
        raise Unreadable(
            _("0-0 is mostly a game that was not played. Give it the status forfeit, or played.")
        )
    if draws not in ("", "0") and (draws != "1" or POINT in share_point(play.scores, play.result)):
        message = _(
            "This row is one game, so it cannot have “%(draws)s” drawn games. For a match, give "
            "the points as the result, such as 2.5-1.5."
        )
        raise Unreadable(message, draws=draws)

"""Who plays the games of a PGN file, and how each ended."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tournaments.formats import entrants
from tournaments.formats.outcomes import as_forfeit, read_result
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.programs.pgn_scanner import COLOURS, TaggedGame
from tournaments.formats.programs.pgn_sites import is_casual, is_from_site
from tournaments.formats.reading import Options
from tournaments.formats.records import BYE_RESULTS, REVERSED, Entrant, GameRecord, Result, Status
from tournaments.formats.titles import UNSTATED

_UNKNOWN = re.compile(r"N[.,]? ?N\.?|unknown", re.IGNORECASE)
_STANDARD = ("", "standard", "from position", "chess", "normal")


class Roster:
    """Numbers an event's players as they appear, and seats them in its games."""

    def __init__(
        self,
        source: str,
        games: Sequence[TaggedGame],
        options: Options,
        problems: list[Problem],
        *,
        is_mixed: bool,
    ) -> None:
        """`is_mixed` says that the file has more than one variant of chess."""
        self._source, self._games, self._problems = source, games, problems
        self._options, self._is_mixed = options, is_mixed
        self._records_moves = any(game.has_moves for game in games)
        self._fide_ids: dict[str, set[str]] = defaultdict(set)
        """For each name, the ids given with it. Namesakes have several."""
        for game in games:
            for person in (_person(game, colour) for colour in COLOURS):
                self._fide_ids[options.key_of(person.name)].update(
                    filter(None, [person.outside_id])
                )
        self._numbers: dict[tuple[str, str], int] = {}
        self._people: dict[int, Entrant] = {}
        self._spellings: dict[int, Counter[str]] = defaultdict(Counter)
        self._set_apart: dict[tuple[str, str], list[int]] = defaultdict(list)
        """The lines of the casual games and the variants, by their message and variant."""

    def seated(
        self, *, are_separate: bool = False
    ) -> tuple[dict[int, Entrant], dict[int, GameRecord]]:
        """The entrants by start number, and the finished games by their index among those given."""
        games = {}
        for index, tagged in enumerate(self._games):
            try:
                if game := self._game(tagged):
                    games[index] = game
            except Unreadable as error:
                self._problems.append(error.at(self._source, tagged.line))
        for number, spellings in self._spellings.items():
            self._people[number] = replace(
                self._people[number], name=spellings.most_common(1)[0][0]
            )
        for (message, variant), lines in self._set_apart.items():
            values = {"variant": variant, "count": len(lines)}
            line = 0 if are_separate else lines[0]  # At a game's line it would hold that game back.
            self._problems.append(Problem(message, values, self._source, line, warning=True))
        self._problems += entrants.drop_shared_ids(self._people, self._source)
        return self._people, games

    def _game(self, tagged: TaggedGame) -> GameRecord | None:
        if is_from_site(tagged) and any(map(_is_anonymous, map(tagged.tag, COLOURS))):
            message = _("This game has an anonymous player, and is left out.")
            self._problems.append(Problem(message, {}, self._source, tagged.line, warning=True))
            return None
        white, black = (self._seat(tagged, colour) for colour in COLOURS)
        result, forfeit = _outcome(tagged)
        if white is None and black is None:
            raise Unreadable(_("This game does not name both White and Black."))
        if white == black:
            message = _(
                "%(name)s is both White and Black. If they are namesakes, give each a FIDE id "
                "or a name that tells them apart."
            )
            raise Unreadable(message, name=tagged.tag("White"))
        if result is None:
            self._warn(tagged, _("%(white)s against %(black)s has no result, and is left out."))
            return None
        if white is None or black is None:
            return _bye(tagged, white or black or 0, result, as_white=black is None)
        moves_missing = self._records_moves and not tagged.has_moves
        if moves_missing and not forfeit:
            forfeit = True
            self._warn(tagged, _("%(white)s against %(black)s has no moves, so it is a forfeit."))
        status = Status.FORFEIT if forfeit else self._played(tagged)
        return GameRecord(tagged.round, (white, black), (), result, status, line=tagged.line)

    def _played(self, game: TaggedGame) -> Status:
        """Whether a game that was played is rated."""
        status, variant = Status.UNRATED, game.tag("Variant")
        if is_casual(game):
            message, variant = _("Casual games are not rated. Here there are: %(count)s."), ""
        elif not variant_of(game):
            return Status.PLAYED
        elif self._is_mixed:
            message = _(
                "Games of the variant %(variant)s are not rated, since the file has other games "
                "too. Here there are: %(count)s. To rate them, send them alone."
            )
        else:
            status = Status.PLAYED
            message = _(
                "These games are of the variant %(variant)s. Check that the pool is for it."
            )
        self._set_apart[message, variant].append(game.line)
        return status

    def _seat(self, game: TaggedGame, colour: str) -> int | None:
        """A player's start number. A dummy has none, and nor has an unknown who did not play."""
        person = _person(game, colour)
        is_account = self._options.usernames or is_from_site(game)
        is_unknown = not person.name or (
            _UNKNOWN.fullmatch(person.name) and not (person.outside_id or is_account)
        )
        is_dummy = entrants.is_dummy(person.name, is_account) and not (
            is_account and game.has_moves
        )
        if is_unknown and (game.has_moves or colour not in game.tags):
            raise Unreadable(_("This game does not name both White and Black."))
        if is_unknown or is_dummy:
            warning = entrants.dummy_warning(person.name or "?", self._source, person.line)
            self._problems.append(warning)
            return None
        key = self._options.key_of(person.name)
        ids = self._fide_ids[key]
        if not person.outside_id and len(ids) > 1:
            raise Unreadable(
                _("Several players are called %(name)s, and this game has no FIDE id to say who."),
                name=person.name,
            )
        outside_id = person.outside_id or next(iter(ids), "")
        number = self._numbers.setdefault((key, outside_id), len(self._numbers) + 1)
        self._spellings[number][person.name] += 1
        known = self._people.get(number, person)
        self._people[number] = replace(
            known, outside_id=outside_id, rating=known.rating or person.rating
        )
        return number

    def _warn(self, game: TaggedGame, message: str) -> None:
        values = {"white": game.tag("White"), "black": game.tag("Black")}
        self._problems.append(Problem(message, values, self._source, game.line, warning=True))


def _person(game: TaggedGame, colour: str) -> Entrant:
    country, _club = entrants.country_and_club(game.tag(f"{colour}Country"))
    return Entrant(
        game.tag(colour),
        outside_id=entrants.outside_id(game.tag(f"{colour}FideId"), "fide"),
        details=entrants.given(country=country),
        rating=entrants.rating(game.tag(f"{colour}Elo")),
        line=game.tags.get(colour, UNSTATED).line,
    )


def variant_of(game: TaggedGame) -> str:
    """The variant in lower case, or nothing for ordinary chess."""
    variant = game.tag("Variant").casefold()
    if "960" in variant or variant.startswith("fischer"):
        return "chess960"
    return "" if variant in _STANDARD else variant


def _is_anonymous(name: str) -> bool:
    return name in ("", "Anonymous")


def _outcome(game: TaggedGame) -> tuple[Result | None, bool]:
    """A game's result if it is finished, and whether the result itself says forfeit."""
    text = game.tags.get("Result", UNSTATED).text or game.ending
    if not text:
        raise Unreadable(_("This game has no Result tag."))
    if forfeit := as_forfeit(text[:40]):
        return forfeit, True
    result = None if text in ("*", "?") else read_result(text[:40])
    if game.ending not in ("", "*", result):
        raise Unreadable(
            _("The Result tag says %(tag)s, but the moves end with %(ending)s."),
            tag=text,
            ending=game.ending,
        )
    return result, result is Result.NEITHER or game.tag("Termination").casefold() == "unplayed"


def _bye(game: TaggedGame, seat: int, result: Result, *, as_white: bool) -> GameRecord:
    earned = BYE_RESULTS[result if as_white else REVERSED.get(result, result)]
    return GameRecord(game.round, (seat,), (), earned, Status.BYE, line=game.line)

"""Cuts PGN text into games. Of the moves it notes only whether there are any."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from federation.names.folding import tidy
from tournaments.formats.problems import Problem
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import round_name
from tournaments.formats.titles import UNSTATED, Stated

COLOURS = ("White", "Black")

_TOKEN = re.compile(
    r"""
      (?P<comment> \{ [^}]*+ \}? )
    | ; .* | ^% .*
    | \[ [^\S\n]*+ (?P<name>\w++) [^\S\n]*+ " (?P<value> (?:[^"\\\n]|\\.)*+ | .*? ) " [^\S\n]*+ \]
    | (?P<broken> \[ .* )
    | (?P<moves> [^\s\[{;] [^\n\[{;]*+ )
    """,
    re.VERBOSE | re.MULTILINE,
)
_ADJACENT_TAGS = re.compile(r'"\][^\S\n]*+\n?[^\S\n]*+\[')
_SWALLOWED_TAG = re.compile(r'^\[(?:White|Black|Result) "', re.MULTILINE)
_MOVE = re.compile(r"[a-h][1-8]|O-O")
_ENDING = re.compile(r"(?<!\S)(?:1-0|0-1|1/2-1/2|\*)(?!\S)")
_ROUND = re.compile(r"([0-9]+)(?:\.[0-9?]*)*")
_ONCE_PER_GAME = {"Event", "Site", "Date", "Round", "White", "Black", "Result"}


@dataclass
class TaggedGame:
    line: int
    tags: dict[str, Stated] = field(default_factory=dict)
    has_moves: bool = False
    ending: str = ""
    """The result that closes the moves."""
    damaged: bool = False
    """It has a line that was reported as unreadable."""

    def tag(self, name: str) -> str:
        """A tag's value, or nothing where it is missing or given as unknown."""
        text = self.tags.get(name, UNSTATED).text
        return text if text.strip("?-") else ""

    def complete(self, name: str) -> str:
        """A date or a time, or nothing unless all of it is known."""
        return "" if "?" in self.tag(name) else self.tag(name)

    @property
    def round(self) -> str:
        text = self.tag("Round")
        numbered = _ROUND.fullmatch(text)
        return round_name(numbered[1]) if numbered else "" if text.startswith("?") else text


def stated_dates(games: Sequence[TaggedGame]) -> dict[int, Stated]:
    """The full dates by each game's index, from the first of the date tags that has any."""
    found = {}
    for tag in ("Date", "UTCDate", "EventDate"):
        for index, game in enumerate(games):
            if game.complete(tag):
                found[index] = game.tags[tag]
        if found:
            break
    return found


def scan(source: str, text: str, problems: list[Problem]) -> Iterator[TaggedGame]:
    double_spaced = not _ADJACENT_TAGS.search(text)
    game, in_tags = TaggedGame(0), False
    line, position = 1, 0
    for token in _TOKEN.finditer(text):
        lines_down = text.count("\n", position, token.start())
        line, position = line + lines_down, token.start()
        fault = ""
        if token["name"] or token["broken"]:
            after_gap = lines_down > 1 and not double_spaced and "Black" in game.tags
            repeated = token["name"] in _ONCE_PER_GAME and token["name"] in game.tags
            if not in_tags or after_gap or repeated:
                if game.line:
                    yield game
                game, in_tags = TaggedGame(line), True
            if token["name"]:
                value = re.sub(r'\\(["\\])', r"\1", token["value"])
                game.tags[token["name"]] = Stated(tidy(value), line)
            else:
                fault = _('This tag should be like [White "Last, First"].')
        elif token["moves"]:
            in_tags = False
            fault = _note_moves(game, token["moves"])
        elif token["comment"] and _runs_on(token["comment"]):
            fault = _("The comment that starts here with “{” is not closed with “}”.")
        if fault:
            game.damaged = True
            problems.append(Problem(fault, {}, source, line))
    if game.line:
        yield game


def _note_moves(game: TaggedGame, text: str) -> str:
    """Note whether a game has moves, and return what is wrong with them, if anything."""
    moves, endings = bool(_MOVE.search(text)), _ENDING.findall(text)
    if moves and endings and (game.ending or not game.line):
        return _("A game ends here that has no tags to say who played it.")
    game.has_moves |= moves
    if endings:
        game.ending = endings[-1]
    return ""


def _runs_on(comment: str) -> bool:
    """Whether a comment lacks its own closing brace, so that it would hide the next games."""
    tag = _SWALLOWED_TAG.search(comment)
    return not comment.endswith("}") or bool(tag and "{" in comment[tag.end() :])

"""What a chess site says of a game in its export: its address, and when it was played."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from tournaments.formats.dates import Moment, read_time
from tournaments.formats.moments import Moments
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.programs.pgn_scanner import TaggedGame

_NO_TOURNAMENT = re.compile(
    r"(?:\w+ )?(?:rated|casual|unrated)\b.*\b(?:game|https://\S+)|.* simul https://\S+"
    r"|(?:live|daily|online) chess(?: ?960| - .*)?|let\\?'s play!?(?: - .*)?",
    re.IGNORECASE,
)
_CASUAL = re.compile(r"(?:\w+ )?(?:casual|unrated)\b.*\b(?:game|https://\S+)", re.IGNORECASE)
_LICHESS = re.compile(
    r"(?:https?://)?(?:\w+\.)?lichess\.org/(?!analysis|training|practice)(?:game/)?"
    r"(\w{8})(?:\w{4})?(?:/white|/black)?(?:[#?].*)?"
)
_CHESS_COM = re.compile(
    r"(?:https?://)?(?:www\.)?chess\.com/(?:analysis/)?"
    r"(?:game/(?:(live|daily)/)?|(live|daily)/game/)([0-9]+)(?:[/?#].*)?"
)
_OTHER_ADDRESS = re.compile(r"https?://[^/\s]+/(?!broadcast/|study/|events/)\S+")
_PACIFIC = {" PST": " UTC-8", " PDT": " UTC-7"}
"""Chess.com's downloads have used these."""
_LONGEST_TAG = 300


def names_no_tournament(game: TaggedGame) -> bool:
    """Whether its Event is a site's word for any game, such as "Rated blitz game"."""
    return bool(_NO_TOURNAMENT.fullmatch(game.tag("Event")[:_LONGEST_TAG]))


def is_casual(game: TaggedGame) -> bool:
    says_unrated = game.tag("Rated").casefold() in ("false", "no", "0")
    return says_unrated or bool(_CASUAL.fullmatch(game.tag("Event")[:_LONGEST_TAG]))


def is_from_site(game: TaggedGame) -> bool:
    """Whether a site has exported it. Sites also relay tournaments, whose games have rounds."""
    if names_no_tournament(game) or _known_address(game):
        return True
    is_online = _other_address(game) or game.tag("Site").casefold() == "chess.com"
    return bool(is_online and not game.round and (game.tag("UTCTime") or game.tag("EndTime")))


def game_ids(games: Sequence[TaggedGame]) -> list[str]:
    """Each game's address, or else the number that its site gives it."""
    holders: dict[str, set[Hashable]] = defaultdict(set)
    for game in games:
        tags = tuple(map(game.tag, ("White", "Black", "Date", "Round", "UTCTime", "EndTime")))
        holders[_other_address(game)].add(tags)
    ids = []
    for game in games:
        other = _other_address(game)
        # An address that different games have is that of a club or a tournament.
        is_own = len(holders[other]) == 1 and is_from_site(game)
        number = game.tag("GameId") or game.tag("FICSGamesDBGameNo")
        ids.append(_known_address(game) or (other if is_own else "") or number)
    return ids


def _known_address(game: TaggedGame) -> str:
    """An address of Lichess or Chess.com, each of which writes the same one in several ways."""
    for text in (game.tag("Link"), game.tag("Site")):
        if found := _LICHESS.fullmatch(text):
            return f"https://lichess.org/{found[1]}"
        if found := _CHESS_COM.fullmatch(text):
            return f"https://www.chess.com/game/{found[1] or found[2] or 'live'}/{found[3]}"
    return ""


def _other_address(game: TaggedGame) -> str:
    return next(filter(_OTHER_ADDRESS.fullmatch, (game.tag("Link"), game.tag("Site"))), "")


def played_at(game: TaggedGame, moments: Moments, usual_day: dt.date | None) -> Moment:
    """When a game began or, if it took days or the file says no more, when it ended."""
    date, utc_date, utc_time = map(game.complete, ("Date", "UTCDate", "UTCTime"))
    # A relay's UTC tags say when its page was made.
    if utc_time and (is_from_site(game) or not date or utc_date in ("", date)):
        day, time = moments.read(utc_date or date, f"{utc_time} UTC")
    else:
        clock = _clock(game, "StartTime") or _clock(game, "Time")
        day, time = moments.read(date or utc_date, clock)
    if game.complete("EndDate") or (not time and game.tag("EndTime")):
        last, ended = moments.read(game.complete("EndDate") or date, _clock(game, "EndTime"))
        if last and not (day and time and last - day <= dt.timedelta(days=1)):
            day, time = last, ended
    if not (day := day or usual_day):
        raise Unreadable(_("This game has no date."), option="date")
    return day, time


def drop_unreadable_times(game: TaggedGame, source: str) -> Iterator[Problem]:
    """Take out the tags that hold no time of day, such as one in an unknown zone, and say so."""
    for tag in ("UTCTime", "StartTime", "Time", "EndTime"):
        try:
            if text := _clock(game, tag):
                read_time(text)
        except Unreadable:
            stated = game.tags.pop(tag)
            message = _("The time “%(text)s” cannot be read, and is left out.")
            yield Problem(message, {"text": stated.text}, source, stated.line, warning=True)


def _clock(game: TaggedGame, tag: str) -> str:
    text = game.complete(tag)
    if text[-4:] in _PACIFIC:
        return text[:-4] + _PACIFIC[text[-4:]]
    is_utc = text[-1:].isdigit() and " " not in text and game.tag("Timezone") in ("UTC", "GMT")
    return f"{text} UTC" if is_utc else text

"""What a row's result, status and rated cells say between them."""

from functools import lru_cache

from tournaments.formats.outcomes import as_forfeit, read_result
from tournaments.formats.problems import Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import Result, Status
from tournaments.formats.sheets.headings import UNRATED_WORDS, YES_OR_NO, vocabulary, word_key
from tournaments.formats.sheets.tables import BLANK

_RATED_WORDS = "rated, hodnotená, hodnotené, ratad, rankad, рейтинговая"
STATUSES = vocabulary(
    {
        Status.PLAYED: "played, odohraná, odohrané, hrané, spelad, spelat, сыграна, сыграно,"
        + _RATED_WORDS,
        Status.UNRATED: UNRATED_WORDS,
        Status.FORFEIT: "forfeit, forfeited, ff, walkover, wo, default, kontumácia, kontumačne,"
        "неявка",
        Status.BYE: "bye, voľno, voľný žreb, frirond, пропуск, свободен, бай",
    }
)
_IS_RATED = vocabulary({True: _RATED_WORDS, False: UNRATED_WORDS})
_RATED_COLUMN = _IS_RATED | YES_OR_NO
_UNRATED_COLUMN = _IS_RATED | {word: not yes for word, yes in YES_OR_NO.items()} | {"x": False}


@lru_cache(maxsize=256)
def read_verdict(
    result: str, status: str, rated: str, unrated: str
) -> tuple[Result | None, Status]:
    stated = STATUSES.get(word_key(status))
    if not stated and status not in BLANK:
        raise Unreadable(
            _("“%(text)s” is not a status. Write played, unrated, forfeit or bye."), text=status
        )
    played = Status.PLAYED if _is_rated(status, rated, unrated) else Status.UNRATED
    usual = stated if stated and not stated.is_played else played
    if result in BLANK:
        return None, usual
    if forfeit := as_forfeit(result):
        if stated is Status.PLAYED:
            raise Unreadable(_("“%(text)s” is a forfeit, but the status is played."), text=result)
        return forfeit, Status.BYE if stated is Status.BYE else Status.FORFEIT
    if STATUSES.get(word_key(result)) is Status.BYE and stated in (None, Status.BYE):
        return None, Status.BYE
    return read_result(result), usual


def _is_rated(status: str, rated: str, unrated: str) -> bool:
    said = {_IS_RATED.get(word_key(status))}
    # A dash under "Rated" may well mean no, so it is not taken for a blank.
    for text, words in (
        (rated, _RATED_COLUMN),
        ("" if unrated in BLANK else unrated, _UNRATED_COLUMN),
    ):
        if text and word_key(text) not in words:
            message = _("“%(text)s” does not say whether the game is rated. Write yes or no.")
            raise Unreadable(message, text=text)
        said.add(words.get(word_key(text)))
    if said >= {True, False}:
        raise Unreadable(_("This row says both that its game is rated and that it is not."))
    return False not in said

"""Writing a draft's games: a round at a time, or one made a forfeit."""

from django.utils.translation import gettext as _

from federation.models import User
from federation.refusals import Refused
from tournaments.approval.versions import require_version
from tournaments.entry.merging import Board, RoundMerge, boards_of
from tournaments.entry.name_lookup import removed_meanwhile
from tournaments.entry.points import as_result, settle_points
from tournaments.entry.sections import editing_section
from tournaments.formats import limits
from tournaments.formats.records import GameRecord, Result, SectionRecord, Status, is_numbered
from tournaments.models import Section


def round_of(contents: SectionRecord, name: str) -> SectionRecord:
    """A section's entrants, with the games of one round."""
    games = [game for game in contents.games if game.round == name]
    return SectionRecord(entrants=contents.entrants, games=games)


def save_round(
    section: Section,
    name: str,
    opened: SectionRecord,
    typed: list[Board],
    *,
    keep_mine: str = "",
    keep_theirs: str = "",
    by: User,
) -> None:
    """Store what was changed in a round since it was `opened`, beside what others have changed.

    A clash is refused, unless `keep_mine` or `keep_theirs` is the stamp of the clashes.
    """
    with editing_section(section, by) as contents:
        saved = boards_of(round_of(contents, name))
        merge = RoundMerge(boards_of(opened), typed, saved, unrated=section.unrated)
        if merge.clashes and merge.stamp not in (keep_mine, keep_theirs):
            raise Refused(_("Nothing is saved until you choose which games to keep."))
        boards = merge.boards(keep_mine=merge.stamp == keep_mine)
        for board in boards:
            _require_players(board, contents)
        rounds: dict[str, list[GameRecord]] = {}
        for game in contents.games:
            rounds.setdefault(game.round, []).append(game)
        rounds[name] = [board.game for board in boards]
        if len(rounds) > limits.ROUNDS:
            raise Refused(_("The limit is %(limit)s rounds.") % {"limit": limits.ROUNDS})
        games = [game for games in rounds.values() for game in games]
        contents.games = settle_points(games, section.revision.tournament.pool, contents.games)
        if is_numbered(name) and name not in section.typed_rounds:
            section.typed_rounds.append(name)
            section.save(update_fields=["typed_rounds"])


def _require_players(board: Board, contents: SectionRecord) -> None:
    for number, player in board.players.items():
        if number not in contents.entrants or contents.entrants[number].id != player.id:
            raise Refused(removed_meanwhile(number, player))


def make_forfeit(section: Section, index: int, *, version: int, by: User) -> None:
    """Turn a played game into a forfeit, which counts in the standings and is not rated."""
    with editing_section(section, by) as contents:
        require_version(section.revision, version)
        game = contents.games[index]
        result = Result.NEITHER if game.scores == (0, 0) else game.result
        contents.games[index] = as_result(game._replace(status=Status.FORFEIT, result=result))

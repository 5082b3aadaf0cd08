"""A program's withdrawal of a single game, which it can repeat, or even send before the game."""

from typing import Literal

from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import writing
from federation.models import Change, Pool, User
from federation.refusals import Refused
from federation.stock_texts import WITHDRAWN_GAME
from tournaments.approval.decisions import withdraw_tournament
from tournaments.approval.reports import request_withdrawal
from tournaments.leftovers import clear_away
from tournaments.models import Tournament, WithdrawnId


@writing()
def withdraw_game(pool: Pool, game_id: str, *, by: User) -> Literal["withdrawn", "requested", None]:
    """Stop a game from counting, or delete it if it never has. None means that it has not come.

    Only a trusted program withdraws a rated game. For another, the officers are asked to.
    """
    tournament = pool.tournaments.called([game_id]).first()
    if not tournament:
        return "withdrawn" if _note_id(pool, game_id, by).sent_as else None
    waiting = tournament.revisions.open().first()
    if waiting and waiting.is_from_a_program:
        log(Change.What.DISCARD, by=by, pool=pool, tournament_id=tournament.pk)
        if tournament.current_id:
            waiting.delete()
        else:
            _note_id(pool, game_id, by, tournament.sent_as)
            tournament.delete()
        clear_away()
    elif not tournament.current_id:
        raise Refused(_("This game was entered on the site, and waits there."))
    if tournament.current_id and not tournament.withdrawn:
        if not by.trusted:
            request_withdrawal(tournament, by=by)
            return "requested"
        withdraw_tournament(tournament, reason=str(WITHDRAWN_GAME), by=by)
    return "withdrawn"


def _note_id(pool: Pool, game_id: str, by: User, sent_as: int | None = None) -> WithdrawnId:
    noted = WithdrawnId.objects.get_or_create(pool=pool, game_id=game_id)[0]
    noted.sent_as, noted.trusted = sent_as or noted.sent_as, by.trusted or noted.trusted
    noted.save()
    return noted


def is_withdrawn_by_an_officer(tournament: Tournament) -> bool:
    return tournament.withdrawn and tournament.withdrawal_reason != str(WITHDRAWN_GAME)

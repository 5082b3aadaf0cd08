"""A whole round on one page, with one save."""

from math import ceil
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.models import Role
from federation.names.folding import name_key, tidy
from federation.pages import posted
from federation.refusals import Refused
from tournaments.approval.permissions import may_edit
from tournaments.entry.game_forms import Entrants, GameForm, game_rows
from tournaments.entry.rounds import RoundChanged, round_stamp, save_round
from tournaments.formats import limits
from tournaments.formats.records import is_numbered, round_name
from tournaments.standings import standings
from tournaments.storage import load_sections
from tournaments.views.drafts import open_section
from tournaments.wording import game_label, round_label


@requires(Role.DIRECTOR)
def enter_round(request: StaffRequest, pk: int, position: int) -> HttpResponse:
    section = open_section(request, pk, position)
    revision, pool = section.revision, section.revision.tournament.pool
    if request.method == "GET" and not may_edit(request.user, revision):
        return redirect(revision)
    name = round_name(tidy(request.GET.get("round", "1"))[: limits.ROUND_NAME])
    [contents] = load_sections([section])
    entrants = Entrants(contents.entrants)
    stored = [game for game in contents.games if game.round == name]
    rows = game_rows(
        GameForm,
        posted(request),
        initial=[entrants.row_for(game) for game in stored],
        blank=max(1, ceil(len(contents.entrants) / 2) - len(stored)),
        pool=pool,
        entrants=entrants,
        abandoned=any(game.abandoned for game in stored),
    )
    context: dict[str, Any] = {"seen": request.POST.get("seen", round_stamp(contents, name))}
    # Under this key the browser keeps what is typed, until a message says that it is saved.
    typing_key = f"{request.user.pk}/{section.pk}/{name}"
    if rows.is_valid():
        try:
            games = rows.games(contents, name)
            save_round(section, name, games, seen=context["seen"], by=request.user)
        except RoundChanged:
            # The new stamp goes out with their games on show, so a second save is a decision.
            [contents] = load_sections([section])
            theirs = [game_label(contents, game) for game in contents.games if game.round == name]
            context |= {"seen": round_stamp(contents, name), "conflict": True, "theirs": theirs}
        except Refused as refusal:
            context["refusal"] = refusal
        else:
            saved = _("%(round)s is saved.") % {"round": round_label(name)}
            messages.success(request, saved, extra_tags=typing_key)
            if "next" in request.POST and is_numbered(name):
                return redirect(f"{request.path}?{urlencode({'round': int(name) + 1})}")
            return redirect(section)
    context |= {
        "revision": revision,
        "section": section,
        "pool": pool,
        "round": name,
        "numbered": is_numbered(name),
        "rows": rows,
        "typing_key": typing_key,
        "table": standings(contents, pool.tie_breaks),
        "entrants": [
            (number, entrants.label(number), name_key(entrant.name))
            for number, entrant in contents.entrants.items()
        ],
    }
    return render(request, "tournaments/round.html", context)

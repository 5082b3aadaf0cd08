"""A whole round on one page, with one save."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.models import Role
from federation.names.folding import name_key, tidy
from federation.pages import number_in, posted
from federation.refusals import Refused
from tournaments.approval.permissions import may_edit
from tournaments.entry.game_rows import round_rows
from tournaments.entry.merging import RoundMerge, boards_of, pack_round, unpack_round
from tournaments.entry.name_lookup import Entrants, letter_folds
from tournaments.entry.rounds import round_of, save_round
from tournaments.formats import limits
from tournaments.formats.records import is_numbered, round_name
from tournaments.models import Section
from tournaments.standings import LARGE_FIELD, section_table
from tournaments.storage import load_sections
from tournaments.views.drafts import open_section
from tournaments.wording import round_label


@requires(Role.DIRECTOR)
def enter_round(request: StaffRequest, pk: int, position: int) -> HttpResponse:
    """Show or save a round.

    Its scripts also post to it, and save nothing: with `look` for the page as it would be with
    the typing that the browser kept, and with `row` for the outcome that one row now has.
    """
    section = open_section(request, pk, position)
    revision, pool = section.revision, section.revision.tournament.pool
    if request.method == "GET" and not may_edit(request.user, revision):
        return redirect(revision)
    name = round_name(tidy(request.GET.get("round", "1"))[: limits.ROUND_NAME])
    [contents] = load_sections([section])
    sent = posted(request)
    seen = pack_round(round_of(contents, name)) if sent is None else sent.get("seen", "")
    opened = unpack_round(seen)
    entrants = Entrants(contents.entrants, opened.entrants)
    rows = round_rows(
        sent, opened, pool=pool, entrants=entrants, round=name, unrated=section.unrated
    )
    if "row" in request.POST:
        outcome = rows.outcome_in(number_in(request.POST["row"]))
        return HttpResponse(outcome, content_type="text/plain")
    context: dict[str, Any] = {}
    # Under this key the browser keeps what is typed, until a message says that it is saved.
    typing_key = f"{request.user.pk}/{section.pk}/{name}"
    if rows.is_valid() and "look" not in request.POST:
        decision = {side: request.POST.get(side, "") for side in ("keep_mine", "keep_theirs")}
        try:
            save_round(section, name, opened, rows.boards(), by=request.user, **decision)
        except Refused as refusal:
            context["refusal"] = refusal
            [contents] = load_sections([section])
        else:
            saved = _("%(round)s is saved.") % {"round": round_label(name)}
            messages.success(request, saved, extra_tags=typing_key)
            return _after_saving(request, section, name)
    if rows.is_bound:
        theirs = boards_of(round_of(contents, name))
        merge = RoundMerge(boards_of(opened), rows.boards(), theirs, unrated=section.unrated)
        context |= {"merge": merge, "is_unsaved": merge.is_unsaved or not rows.is_valid()}
    is_small = len(contents.entrants) <= LARGE_FIELD  # A large one's table is on its own page.
    context |= {
        "revision": revision,
        "section": section,
        "pool": pool,
        "round": name,
        "numbered": is_numbered(name),
        "rows": rows,
        "seen": seen,
        "typing_key": typing_key,
        "table": section_table(contents, revision, pool) if is_small else None,
        "entrants": [
            (str(number), entrants.label(number), name_key(entrant.name))
            for number, entrant in entrants.entrants.items()
        ],
        "folds": letter_folds(entrant.name for entrant in entrants.entrants.values()),
    }
    return render(request, "tournaments/round.html", context)


def _after_saving(request: StaffRequest, section: Section, name: str) -> HttpResponse:
    if "next" in request.POST and is_numbered(name):
        return redirect(f"{request.path}?{urlencode({'round': int(name) + 1})}")
    if request.POST.keys() & {"stay", "keep_mine", "keep_theirs"}:
        return redirect(request.get_full_path())
    return redirect(section)

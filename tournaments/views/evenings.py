"""A club night's games on one page, with one save."""

from typing import Any
from uuid import UUID, uuid4

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.database import snapshot, writing
from federation.models import Federation, Pool, Role
from federation.pages import Gone, number_in, refusals_on
from tournaments.approval.bundles import Bundle
from tournaments.entry.evening_names import Names
from tournaments.entry.evening_rows import EveningForm, EveningRows, evening_rows
from tournaments.entry.evenings import Edits, Evening, save_evening, typing_key
from tournaments.models import Batch


@requires(Role.DIRECTOR)
def new_evening(request: StaffRequest) -> HttpResponse:
    """An evening has its address from the start, so Back and a second click lead to the same."""
    return redirect("evening", uuid4())


@requires(Role.DIRECTOR)
def evening(request: StaffRequest, key: UUID) -> HttpResponse:
    """Show or save a club night.

    With `look` or `change_pool` nothing is saved, and the page comes back with what was typed.
    """
    sent = request.POST.copy() if request.method == "POST" else None
    if sent and "change_pool" in sent:
        sent.setlist("pool", sent.getlist("change_pool"))
    is_saving = sent is not None and sent.keys().isdisjoint(["look", "change_pool"])
    with writing() if is_saving else snapshot():
        stored = _open_evening(request, str(key))
        if sent is None and stored.batch and not stored.editable:
            return redirect(Bundle.of(stored.batch))
        pool = _pool_for(request, stored)
        day = stored.batch.evening if stored.batch else Federation.today()
        form = EveningForm(sent, initial={"pool": pool, "day": day, "last": stored.last})
        rows = evening_rows(sent, stored.editable, pool)
        names = Names(pool, rows.typed_names(), request.POST.dict())
        typed = rows.typed_games(pool, names) if sent is not None else None
        is_unsaved = True
        if sent and form.is_valid() and typed is not None:
            day = form.cleaned_data["day"]
            edits = stored.edits(typed, form.cleaned_data["last"])
            is_unsaved = bool(edits) or stored.is_moved(pool, day)
            if is_saving and edits.clashes:
                _show_clashes(edits, rows, sent)
            elif is_saving:
                with refusals_on(form), writing():
                    return _saved(request, stored, save_evening(stored, pool, day, edits))
    context: dict[str, Any] = {
        "form": form,
        "rows": rows,
        "pool": pool,
        "evening": stored,
        "questions": list(names.questions.values()),
        "is_unsaved": is_unsaved,
        "typing_key": typing_key(request.user, stored.key),
        "revision": stored.editable[-1].revision if stored.editable else None,
    }
    context["candidates"] = [each for asked in context["questions"] for each in asked.candidates]
    return render(request, "tournaments/evening.html", context)


def _open_evening(request: StaffRequest, key: str) -> Evening:
    stored = Evening(key, request.user)
    batch = stored.batch
    if batch and (batch.undone_at or not Bundle.of(batch).is_open_to(request.user)):
        raise Gone(_("This draft has been discarded or replaced by a file, or is someone else's."))
    return stored


def _pool_for(request: StaffRequest, stored: Evening) -> Pool:
    """The pool that was chosen, or else the evening's own, or that of the user's last one."""
    chosen = number_in(request.POST.get("change_pool") or request.POST.get("pool"))
    if pool := Pool.objects.filter(pk=chosen).first():
        return pool
    batch = stored.batch or Batch.objects.filter(by=request.user).exclude(evening=None).first()
    if pool := batch.pool if batch else Pool.objects.first():
        return pool
    raise Gone(_("There is no pool yet. An admin makes one under Pools."))


def _show_clashes(edits: Edits, rows: EveningRows, sent: QueryDict) -> None:
    """Mark the rows that someone else has changed too. Now that is seen, the next save holds."""
    text = _("Someone has saved this meanwhile as “%(game)s”. Save again to keep yours.")
    for typed, saved in edits.clashes:
        row = rows.forms[typed.index]
        row.add_error(None, text % {"game": saved})
        sent[row.add_prefix("was")] = saved.essence


def _saved(request: StaffRequest, stored: Evening, batch: Batch | None) -> HttpResponse:
    text = _("The games are saved.") if batch else _("The draft is discarded.")
    messages.success(request, text, extra_tags=typing_key(request.user, stored.key))
    if not batch:
        return redirect("desk")
    return redirect(Bundle.of(batch) if "next" in request.POST else request.path)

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
        if sent is None and stored.batch and stored.is_closed:
            return redirect(Bundle.of(stored.batch))
        if sent and stored.batch:
            _follow_move(sent, stored.batch)
        pool = _pool_for(sent, stored)
        day = stored.batch.evening if stored.batch else Federation.today()
        opened = {"pool": pool, "pool_was": pool.pk, "day": day, "day_was": str(day)}
        form = EveningForm(sent, initial=opened | {"last": stored.last})
        rows = evening_rows(sent, stored.editable, pool)
        names = Names(pool, rows.typed_names(), request.POST.dict())
        typed = rows.typed_games(pool, names) if sent is not None else None
        is_unsaved = True
        if sent and form.is_valid() and typed is not None:
            day, last = form.cleaned_data["day"], form.cleaned_data["last"]
            stored.settle_times(typed, last)
            rows.mark_games_to_come(typed, day)
            edits = stored.edits(typed, last)
            is_unsaved = bool(edits) or stored.is_moved(pool, day)
            if is_saving and edits.clashes:
                _show_clashes(edits, rows, sent)
            elif is_saving and rows.is_valid():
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


def _follow_move(sent: QueryDict, batch: Batch) -> None:
    """A page that has left the pool or the day alone takes what someone has since made it."""
    for name, now in {"pool": batch.pool_id, "day": batch.evening}.items():
        if sent.get(name) == sent.get(f"{name}_was"):
            sent[name] = sent[f"{name}_was"] = str(now)


def _pool_for(sent: QueryDict | None, stored: Evening) -> Pool:
    """The pool that was chosen, or else the evening's own, or that of the user's last one."""
    if sent and (pool := Pool.objects.filter(pk=number_in(sent.get("pool"))).first()):
        return pool
    batch = stored.batch or Batch.objects.filter(by=stored.user).exclude(evening=None).first()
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

"""Replaying a pool's history under other systems or settings. The live ratings are not touched."""

import datetime as dt
from dataclasses import asdict, replace
from typing import Any

from django.utils.translation import gettext as _

from federation.database import snapshot
from federation.models import Player, Pool, User
from ratings.engine.evaluation import Evaluation, evaluate
from ratings.engine.history import History, Rules
from ratings.engine.protocol import Period
from ratings.engine.systems import SYSTEMS, default_settings
from ratings.models import Run
from ratings.runs.load import load_history
from ratings.runs.progress import Progress, finish

Candidate = tuple[str, dict[str, Any] | None]
"""A system with its settings, or with None for the pool's own rules."""


def ask_for_comparison(pool: Pool, others: list[Candidate], *, by: User | None) -> Run:
    request = [(pool.system, None), *others]
    return pool.runs.create(kind=Run.Kind.COMPARISON, request=request, by=by)


def compare_systems(run: Run, report: Progress) -> None:
    with snapshot():
        history = load_history(run.pool, with_unplayed=True)
    run.result = []
    candidates: list[Candidate] = run.request or []
    for index, (system, settings) in enumerate(candidates, 1):
        report(100 * index // (len(candidates) + 1))
        run.result.append(asdict(evaluate(_under(history, system, settings))))
    finish(run)


def _under(history: History, system: str, settings: dict[str, Any] | None) -> History:
    traits, sections = SYSTEMS[system].traits, history.sections
    if not traits.counts_unplayed:
        sections = [replace(each, unplayed=()) if each.unplayed else each for each in sections]
    if settings is None:
        return replace(history, sections=sections)
    if traits.period is Period.MONTH:
        sections = sorted((replace(s, day=s.last_day) for s in sections), key=lambda s: s.day)
    return History(system, [Rules(dt.date.min, settings)], history.set_ratings, sections)


def results_of(run: Run) -> list[tuple[str, Evaluation]]:
    """Each candidate's title with its evaluation."""
    return [
        (candidate_title(*candidate), Evaluation(**result))
        for candidate, result in zip(run.request or [], run.result or [], strict=False)
    ]


def candidate_title(system: str, settings: dict[str, Any] | None) -> str:
    title = _(SYSTEMS[system].traits.title)
    if settings is None:
        return _("%(system)s, as the pool is") % {"system": title}
    defaults, changed = default_settings(system), []
    for key, value in settings.items():
        if value != defaults[key]:
            changed.append(f"{key}={'none' if value is None else value}")
    return ", ".join([title, *changed])


def top_players(results: list[tuple[str, Evaluation]]) -> dict[int, Player]:
    return Player.objects.in_bulk({player for _title, each in results for player, _r in each.top})

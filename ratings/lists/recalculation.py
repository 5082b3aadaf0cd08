"""An official recalculation: replay a pool from its first game, and keep the list as a preview.

It trusts no copy. It reads the games' own rows, and repairs the packed games and the stored
ratings where they differ.
"""

import datetime as dt
import logging
from dataclasses import replace
from operator import attrgetter

from django.db import transaction

from federation.changes import record_changes
from federation.database import chunks, in_order, snapshot, writing
from federation.models import Change, Player, Pool
from ratings.engine.history import History
from ratings.engine.listing import games_since, make_list
from ratings.engine.proof import write_proof
from ratings.engine.replay import ReplayRow, replay
from ratings.lists.columns import ListContext, sources_for
from ratings.lists.kept_categories import renew_as_asked
from ratings.lists.listing import listing_of
from ratings.lists.official import members_for, store_rows, without_erased
from ratings.lists.overtaken import confirm_unchanged
from ratings.lists.proofs import pack_proof, store_proof
from ratings.lists.replayed import make_lines
from ratings.models import Run
from ratings.runs.live import run_owed
from ratings.runs.load import load_history, players_in
from ratings.runs.progress import Progress, finish, reporting
from ratings.runs.recent_games import recent_from, store_recent_from
from ratings.runs.rewind import first_owed_step
from ratings.runs.store import compare, pool_lock, store_update, stored_rows
from tournaments.models import Section
from tournaments.schedule import rated_section_ids, stored_slot
from tournaments.storage import rewrite_copies, wrong_copies

logger = logging.getLogger(__name__)


def prepare_list(run: Run, report: Progress) -> None:
    pool, preview = run.pool, run.official_list
    assert preview
    cut_off = preview.cut_off
    damaged = _damaged_sections(pool)  # This takes longest, and live runs go on meanwhile.
    with pool_lock(pool):
        _repair_games(run, damaged)
        run_owed(pool)
        with snapshot():
            pool.refresh_from_db()
            preview.pool = pool
            whole, stored = load_history(pool, packed=False), stored_rows(pool, dt.date.min)
            rule = replace(listing_of(pool, cut_off), members=members_for(preview))
            ids = dict(Player.objects.values_list("pk", "public_id"))
            owed = first_owed_step(pool)
            days = recent_from(pool, players_in(whole))
        rows = reporting(replay(whole), whole, report, 25, 50)
        run.players_moved = _repair_ratings(pool, stored, rows, owed, days)
        del rows, stored  # These two take more memory than all the rest.
        sources = sources_for(ListContext(pool, cut_off, cut_off.year))

    history = _until(whole, cut_off)
    rule = replace(rule, unlisted=rule.unlisted.intersection(players_in(history)))
    latest = {row.player: row for row in reporting(replay(history), history, report, 55, 80)}
    recent = games_since(history.sections, rule)
    listed = make_list(latest.values(), rule, recent)
    if rule.members is not None:
        # The proof names only those whose absence from the list shows, and does not say why.
        open_to_all = replace(rule, unlisted=frozenset(), members=None)
        able = {each.player for each in make_list(latest.values(), open_to_all, recent)}
        preview.non_members = sorted(able - rule.members - rule.unlisted)
        rule = replace(open_to_all, unlisted=frozenset(able - {each.player for each in listed}))
    proof, preview.checksum = write_proof(pool.slug, history, rule, listed, ids)
    packed = pack_proof(proof)
    with writing():
        preview.version = pool.version
        preview.non_members = without_erased(preview.non_members)  # Also those of a moment ago.
        store_rows(preview, make_lines(listed, latest, sources))
        store_proof(preview, packed)
        if run.by:  # Not for the command, whose dry run changes nothing.
            confirm_unchanged(preview)
        renew_as_asked(preview)
        finish(run)


def _until(history: History, cut_off: dt.date) -> History:
    return replace(
        history,
        rules=[each for each in history.rules if each.since <= cut_off],
        set_ratings=[each for each in history.set_ratings if each.day <= cut_off],
        sections=[each for each in history.sections if each.last_day <= cut_off],
    )


@snapshot()
def _damaged_sections(pool: Pool) -> list[int]:
    """The ids of the sections with a copy that differs from their games."""
    damaged = []
    for ids in chunks(rated_section_ids(pool)):
        rows = Section.objects.only("name", "date").in_bulk(ids)
        damaged += [each.pk for each in wrong_copies([rows[pk] for pk in ids])]
    return damaged


def _repair_games(run: Run, damaged: list[int]) -> None:
    """Rewrite the copies of these sections, and log that as one of the run's causes."""
    pool = run.pool
    wrong = in_order(Section.objects.select_related("revision__tournament"), damaged, None)
    if not wrong:
        return
    changes: dict[int, Change] = {}
    with writing():
        for section in wrong:
            rewrite_copies(section)
            pk, day = section.revision.tournament_id, stored_slot(pool, section).day
            repair = Change(what=Change.What.REPAIR, by=run.by, earliest=day, tournament_id=pk)
            changes.setdefault(pk, repair)
        record_changes(pool, list(changes.values()))
    run.from_version, run.to_version = pool.version - len(changes), pool.version
    logger.error(
        "The stored copies of tournaments %s in %s were wrong: repaired.", list(changes), pool.slug
    )


def _repair_ratings(
    pool: Pool,
    stored: dict[int, ReplayRow],
    rows: list[ReplayRow],
    owed: tuple[dt.date, int],
    recent: dict[int, dt.date],
) -> int:
    """Store what a whole replay found wrong, and return the number of players concerned.

    A busy pool is owed work again by now. Its rows from that step on are left to the live run.
    """
    step = attrgetter("day", "order")
    right = [row for row in rows if step(row) < owed]
    right += sorted((row for row in stored.values() if step(row) >= owed), key=step)
    update = compare(stored, right, {})
    with transaction.atomic():
        wrong = max(len(update.players), store_update(pool, update, everyone=True))
        store_recent_from(pool, recent)
        if wrong:
            pool.counted_years.all().delete()
    if wrong:
        logger.error(
            "The stored ratings of %s players in %s were wrong: repaired.", wrong, pool.slug
        )
    return wrong

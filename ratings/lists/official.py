"""An official recalculation: replay a pool from its first game, and keep the list as a preview."""

import datetime as dt
import logging
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction

from federation.database import snapshot, writing
from federation.models import Change, Player, Pool
from ratings.engine.listing import Effect, Listed, effect, make_list
from ratings.engine.proof import write_proof
from ratings.engine.replay import ReplayRow, replay
from ratings.lists.age_groups import AgeGroups
from ratings.lists.deviations import deviations
from ratings.lists.listing import listing_of
from ratings.models import ListRow, OfficialList, Proof, Run
from ratings.runs import store
from ratings.runs.live import pool_lock, run_owed
from ratings.runs.load import load_history, players_in
from ratings.runs.progress import Progress, finish, reporting
from tournaments.models import Revision

logger = logging.getLogger(__name__)


def prepare_list(run: Run, report: Progress) -> None:
    pool, draft = run.pool, run.official_list
    assert draft
    with pool_lock(pool):
        run_owed(pool)
        with snapshot():
            pool.refresh_from_db()
            whole, stored = load_history(pool), store.stored_rows(pool, dt.date.min)
            listing, deviation = listing_of(pool, draft.cut_off), deviations(pool, draft.cut_off)
            ids = dict(Player.objects.values_list("pk", "public_id"))
        if not pool.is_owed:
            rows = list(reporting(replay(whole), whole, report, 25, 50))
            update = store.compare(stored, rows, {})
            run.players_moved = _repair(pool, update)

    history = replace(
        whole,
        rules=[each for each in whole.rules if each.since <= draft.cut_off],
        set_ratings=[each for each in whole.set_ratings if each.day <= draft.cut_off],
        sections=[each for each in whole.sections if each.last_day <= draft.cut_off],
    )
    listing = replace(listing, unlisted=listing.unlisted.intersection(players_in(history)))
    latest = {row.player: row for row in reporting(replay(history), history, report, 55, 80)}
    listed = make_list(latest.values(), listing)
    proof, draft.checksum = write_proof(pool.slug, history, listing, listed, ids)
    packed = zlib.compress(proof)
    with writing():
        draft.version = pool.version
        store_rows(draft, listed, latest=latest, deviation=deviation)
        Proof.objects.create(of=draft, content=packed)
        finish(run)


def _repair(pool: Pool, update: store.Update) -> int:
    """Live runs replay only what they must. This holds their results against a whole replay."""
    with transaction.atomic():
        wrong = max(len(update.players), store.store(pool, update, everyone=True))
    if wrong:
        logger.error(
            "The stored ratings of %s players in %s were wrong: repaired.", wrong, pool.slug
        )
    return wrong


def store_rows(
    official: OfficialList,
    listed: Sequence[Listed],
    *,
    latest: Mapping[int, ReplayRow] | None = None,
    deviation: Callable[[Any], float | None] | None = None,
    written: Mapping[int, ListRow] | None = None,
) -> None:
    """Save a list with its rows. `written` has an imported one's names as its file gave them."""
    official.previous, official.replaces = previous_and_replaced(official)
    official.save()
    players = Player.objects.select_related("club").in_bulk()
    earlier = by_survivor(official.previous.rows.all()) if official.previous else {}
    groups, rows = AgeGroups(official.pool, official.cut_off.year), []
    for each in sorted(listed, key=lambda each: (each.rank, players[each.player].key, each.player)):
        player = players[each.player]
        row = (written or {}).get(each.player) or ListRow(
            name=player.name, club=player.club.name if player.club else "", country=player.country
        )
        row.of, row.player, row.rank, row.rating, row.games = official, player, each.rank, *each[2:]
        if latest and deviation:
            row.age_groups = groups.of(player.birth_year)
            row.played, row.deviation = latest[player.pk].played, deviation(latest[player.pk].state)
        if was := earlier.get(each.player):
            row.previous_rank, row.previous_rating = was.rank, was.rating
        rows.append(row)
    ListRow.objects.bulk_create(rows)


def previous_and_replaced(
    official: OfficialList,
) -> tuple[OfficialList | None, OfficialList | None]:
    """The list in force before its cut-off, and the one at it."""
    lists = OfficialList.objects.in_force().filter(pool=official.pool)
    day = official.cut_off
    return lists.filter(cut_off__lt=day).first(), lists.filter(cut_off=day).first()


def by_survivor(rows: Iterable[ListRow]) -> dict[int, ListRow]:
    """A list's rows by who their players are now. A survivor's own row beats a merged one's."""
    merged = {each.pk: each.survivor.pk for each in Player.objects.exclude(merged_into=None)}
    ordered = sorted(rows, key=lambda row: row.player_id not in merged)
    return {merged.get(row.player_id, row.player_id): row for row in ordered}


def effect_against(official: OfficialList, other: OfficialList | None) -> Effect:
    before = by_survivor(other.rows.all()) if other else {}
    after = dict(official.rows.values_list("player", "rating"))
    return effect({p: row.rating for p, row in before.items()}, after, official.pool.thresholds)


def errata(official: OfficialList) -> list[tuple[ListRow | None, ListRow | None]]:
    """The rows of the revision before, and of this one, where a rating, count or name differs."""
    if not official.replaces:
        return []
    was, now = (
        {row.player_id: row for row in each.rows.all()} for each in (official.replaces, official)
    )
    pairs = ((was.get(player), now.get(player)) for player in {**now, **was})
    return [
        (old, new)
        for old, new in pairs
        if not old
        or not new
        or (old.rating, old.games, old.name) != (new.rating, new.games, new.name)
    ]


def is_outdated(preview: OfficialList) -> bool:
    """Whether anything that it was made from has changed. Later results do not matter to it."""
    later = preview.pool.changes.filter(version__gt=preview.version or 0)
    relevant = later.filter(earliest__lte=preview.cut_off) | later.filter(what=Change.What.LISTING)
    return relevant.exclude(what=Change.What.FULL).exists() or previous_and_replaced(preview) != (
        preview.previous,
        preview.replaces,
    )


def late_changes(preview: OfficialList) -> list[Change]:
    """What has touched the time up to the last published list, since that was made."""
    last = preview.replaces or preview.previous
    if not last or last.version is None:
        return []
    changes = preview.pool.changes.filter(version__range=(last.version + 1, preview.version))
    return list(changes.filter(earliest__lte=last.cut_off).exclude(what=Change.What.FULL))


def unapproved(preview: OfficialList) -> list[Revision]:
    """Drafts, submissions and corrections with games up to the cut-off."""
    revisions = Revision.objects.open().filter(tournament__pool=preview.pool)
    early = revisions.filter(date__lte=preview.cut_off) | revisions.filter(
        sections__date__lte=preview.cut_off
    )
    return list(early.distinct().select_related("tournament").order_by("date"))

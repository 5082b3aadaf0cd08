"""Preview, act and compare: what a page foretells must be what the lists then hold."""

import html
import re
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from federation.models import Pool
from ratings.lists.listing import listed
from ratings.models import pool_decimals
from tests.office import command

NO_RATING = "—"


def cells_of(markup):
    """The texts between the tags."""
    parts = (" ".join(html.unescape(part).split()) for part in re.split(r"<[^>]+>", markup))
    return [part for part in parts if part]


def table_rows(page, marker):
    """The texts in each row of the tables that have this attribute."""
    bodies = re.findall(rf"<table[^>]* {marker}>.*?<tbody>(.*?)</tbody>", page.text, re.S)
    return [cells_of(row) for row in re.findall(r"<tr>(.*?)</tr>", "".join(bodies), re.S)]


def as_shown(pool, rating):
    if rating is None:
        return NO_RATING
    grain = Decimal(10) ** -pool_decimals(pool)
    return str(Decimal(str(rating)).quantize(grain, ROUND_HALF_UP))


def live_ratings(pool):
    """Every live rating by name, as a page shows it, once the owed work is done."""
    command("recalculate")
    rows = pool.live_ratings.values_list("player__name", "rating")
    return {name: as_shown(pool, rating) for name, rating in rows}


def live_list(pool):
    command("recalculate")
    rows = listed(Pool.objects.get(pk=pool.pk)).values_list("player", "player__name", "rating")
    return {pk: (name, rating) for pk, name, rating in rows}


@dataclass
class ListEffect:
    """Who moves, enters and leaves, and who crosses what. Each is a name, before and after."""

    shifts: Counter = field(default_factory=Counter)
    crossings: Counter = field(default_factory=Counter)
    counts: list = field(default_factory=lambda: [0, 0, 0, 0])


def effect_on(page, new_name=""):
    """The effect that a page shows. A player who has no record yet will get `new_name`."""
    effect = ListEffect()
    named = {"New player": new_name}
    for name, before, *change, after in table_rows(page, "data-shifts"):
        effect.shifts[named.get(name, name), before, after] += 1
        if change:
            assert Decimal(before) + Decimal(change[0].replace("−", "-")) == Decimal(after)
    for item in re.findall(r"<li>(<span>[^<]*<small>[^<]*→.*?[↑↓].*?)</li>", page.text):
        name, shift, threshold = cells_of(item)
        effect.crossings[named.get(name, name), *shift.split(" → "), threshold] += 1
    figures = re.search(r"<dt>Ratings that change</dt>.*?</dl>", page.text, re.S)
    assert figures, cells_of(page.text)
    effect.counts = [int(count) for count in re.findall(r"<dd>(\d+)</dd>", figures[0])]
    return effect


def effect_between(pool, before, after):
    """The effect that took one list to another, worked out apart from the product's own code."""
    effect = ListEffect()
    for pk in {*before, *after}:
        name = (before.get(pk) or after[pk])[0]
        was, now = (each[pk][1] if pk in each else None for each in (before, after))
        if was == now:
            continue
        shift = name, as_shown(pool, was), as_shown(pool, now)
        effect.shifts[shift] += 1
        effect.counts[1 if was is None else 2 if now is None else 0] += 1
        for title, level in Pool.objects.get(pk=pool.pk).thresholds:
            if now is not None and ((was or 0) < level) != (now < level):
                effect.crossings[*shift, f"{'↓' if now < level else '↑'} {title}"] += 1
                effect.counts[3] += 1
    return effect


def preview_then_act(pool, preview, act, *, lists=live_list, new_name="", moves=True):
    """Get a preview's page, act on it, and hold what it showed against the lists. Returns it.

    Unless `moves` is false, an action that changes nothing fails, since that would prove nothing.
    """
    before = lists(pool)
    page = preview()
    assert lists(pool) == before, "The preview itself changed the list."
    shown = effect_on(page, new_name)
    act(page)
    assert shown == effect_between(pool, before, lists(pool))
    assert bool(shown.shifts) is moves
    return page


def confirm_as_shown(user, pool, address, data, **how):
    """`preview_then_act` for a form that is confirmed, by just what its preview sends back."""

    def confirm(page):
        sent = {}
        for name, value in re.findall(
            r'(?:type="hidden"|(?= name="previewed")) name="([^"]*)" value="([^"]*)"',
            re.search(r'<form class="actions.*?</form>', page.text, re.S)[0],
        ):
            sent.setdefault(html.unescape(name), []).append(html.unescape(value))
        assert user.client.post(address, sent).status_code == 302

    return preview_then_act(pool, lambda: user.client.post(address, data), confirm, **how)


@contextmanager
def foretelling(pool, ratings):
    """Act within this: some ratings, by name and as they were shown, must be live only after it."""
    before = live_ratings(pool)
    assert ratings != {name: before.get(name, NO_RATING) for name in ratings}
    yield
    after = live_ratings(pool)
    assert ratings == {name: after.get(name, NO_RATING) for name in ratings}

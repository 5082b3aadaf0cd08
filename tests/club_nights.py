"""Typing a club night and deciding on a bundle, with the forms that a browser would send."""

import re
from html.parser import HTMLParser

from django.urls import reverse

from tests.office import row_fields
from tournaments.models import Batch, Revision
from tournaments.storage import load_event
from tournaments.wording import game_label

DAY = "2020-03-05"


class Page(HTMLParser):
    """An open page: what its form holds, and its buttons."""

    def __init__(self, user, response):
        super().__init__()
        self.user, self.response = user, response
        request = response.request
        self.address = f"{request['PATH_INFO']}?{request['QUERY_STRING']}".rstrip("?")
        self.fields, self.ticks, self.choices = {}, [], {}
        main = re.search(r"<main.*</main>", response.text, re.S)[0]
        self.feed(re.sub(r"<template.*?</template>", "", main, flags=re.S))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name, value, kind = (attributes.get(each) or "" for each in ("name", "value", "type"))
        if tag == "select":
            self.select = name
        elif tag == "option" and "selected" in attributes:
            self.fields[self.select] = value
        elif name == "tick":
            self.ticks.append(value)
        elif tag == "input" and name:
            if kind == "radio":
                self.choices.setdefault(name, []).append(value)
            if kind not in ("radio", "checkbox") or "checked" in attributes:
                self.fields[name] = value or ("on" if kind == "checkbox" else "")

    @classmethod
    def at(cls, user, address):
        return cls(user, user.client.get(address, follow=True))

    def send(self, **fields):
        response = self.user.client.post(self.address, self.fields | fields, follow=True)
        return Page(self.user, response)

    def press(self, action, **fields):
        return self.send(do=action, **fields)

    def press_with(self, ticks, action):
        """Tick some boxes, which brings the ratings with them, and press a button."""
        return self.send(tick=ticks).press(action, tick=ticks)

    def type(self, *rows, at=None):
        """Type rows of player, score, player, score …, from the first blank row or from `at`."""
        index = at or 0
        while at is None and self.fields.get(f"games-{index}-player1"):
            index += 1
        for number, row in enumerate(rows, index):
            self.fields |= row_fields(number, row)
        total = max(int(self.fields["games-TOTAL_FORMS"]), index + len(rows))
        self.fields["games-TOTAL_FORMS"] = total
        return self


def new_evening(user, pool, day=DAY):
    page = Page.at(user, reverse("new_evening"))
    page.fields |= {"pool": pool.pk, "day": day}
    return page


def save_evening(user, pool, *rows, day=DAY):
    """Type and save an evening, in which every unknown name is new. Returns its batch."""
    page = new_evening(user, pool, day).type(*rows).send()
    if page.choices:
        page = page.send(**dict.fromkeys(page.choices, "new"))
    return Batch.objects.get(key=page.address.split("/")[-2])


def bundle_page(user, batch):
    return Page.at(user, reverse("review_batch", args=[batch.pk]))


def stored_games(**conditions):
    games = []
    for revision in Revision.objects.filter(**conditions).order_by("pk"):
        for section in load_event(revision).sections:
            games += [game_label(section, game) for game in section.games]
    return games

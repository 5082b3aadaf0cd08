"""A draft with entrants, and its round pages filled in as a browser would send them."""

from django.urls import reverse

from tests.office import round_address, send_players, typed_draft
from tournaments.storage import load_event
from tournaments.wording import game_label

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]


def start_with(user, pool, names=NAMES):
    send_players("id,name\n" + "\n".join(f"{n},{name}" for n, name in enumerate(names, 11)))
    return typed_draft(user, pool, range(11, 11 + len(names)))


def change_entrants(user, revision, **fields):
    user.client.post(reverse("entrants", args=[revision.pk, 1]), fields)


def stored(revision):
    [section] = load_event(revision).sections
    return [game_label(section, game) for game in section.games]


class RoundPage:
    """An open round. What is not typed over is sent back as the page had it."""

    def __init__(self, user, revision, name="1"):
        self.client, self.address = user.client, round_address(revision, name)
        context = self.client.get(self.address).context
        self.data = {"seen": context["seen"]}
        for form in [context["rows"].management_form, *context["rows"]]:
            for box in form:
                self.data[box.html_name] = "" if box.value() is None else box.value()

    def type(self, row, *cells, **boxes):
        """Into a row, from 1: its first boxes in order, and others by name."""
        names = ["player1", "score1", "player2", "score2"]
        for name, value in (dict(zip(names, cells, strict=False)) | boxes).items():
            self.data[f"games-{row - 1}-{name}"] = value
        return self

    def empty(self, row):
        prefix = f"games-{row - 1}-"
        for name in self.data:
            if name.startswith((f"{prefix}player", f"{prefix}score")):
                self.data[name] = ""
        return self

    def save(self, **button):
        return self.client.post(self.address, self.data | button, follow=True)

"""Who the names typed at a club night are, and what must be asked about them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from federation.database import chunks
from federation.models import Alias, Player, Pool
from federation.names.folding import id_key, name_key, username_key
from federation.names.resemblance import resemble
from federation.names.search import best_matches
from federation.players.nearest import MOST_NEAR, found_or_nearest
from federation.players.records import is_generated
from tournaments.approval.bundle_checks import digest

NEW = "new"
_LABEL = re.compile(r"(.+) \((\S+)\)")


def without_id(text: str) -> str:
    """The name in a suggestion such as "Ann Lee (P17)"."""
    return found[1] if (found := _LABEL.fullmatch(text)) else text


@dataclass(eq=False)
class NameQuestion:
    """A name that is not exactly one player's."""

    name: str
    field_name: str
    namesakes: list[Player]
    allows_new: bool
    like: list["NameQuestion"]
    """The names further up that it resembles, which may be new too."""
    answer: str = ""
    rows: list[int] = field(default_factory=list)

    @cached_property
    def candidates(self) -> list[Player]:
        return self.namesakes or found_or_nearest(Player.objects.all(), self.name, most=MOST_NEAR)

    @property
    def shown_answer(self) -> str:
        """A name that is like nobody's is shown as a new player, and needs no choice."""
        is_plainly_new = not self.candidates and not self.like and not self.name.isdigit()
        return self.answer or (NEW if is_plainly_new else "")


class Names:
    """Finds the player for each text. A new one is unsaved, and only comes by an answer."""

    def __init__(
        self, pool: Pool, typed: Iterable[tuple[int, str]], answers: Mapping[str, str]
    ) -> None:
        """`typed` has each text with the number of its row."""
        self.pool, self.answers = pool, answers
        self.players: dict[str, Player] = {}
        self.questions: dict[str, NameQuestion] = {}
        self._answered: dict[str, Player] = {}
        typed = list(typed)
        texts = {text for _row, text in typed}
        self._by_id = self._with_ids(texts)
        self._by_name = self._called({*texts, *map(without_id, texts), *map(self._name_in, texts)})
        for row, text in typed:
            if player := self._find(text, row):
                self.players[text] = player

    def _key(self, name: str) -> str:
        return username_key(name) if self.pool.has_usernames else name_key(name)

    def _name_in(self, text: str) -> str:
        """The text without the + of a new namesake, or an id of ours that is no longer theirs."""
        label = _LABEL.fullmatch(text)
        if label and is_generated(label[2]):
            return label[1]
        return text if self.pool.has_usernames else text.removeprefix("+").strip() or text

    def _with_ids(self, texts: Iterable[str]) -> dict[str, Player]:
        """By text, the players who are given by their id, alone or after their name."""
        ids = {}
        for text in texts:
            if label := _LABEL.fullmatch(text):
                ids[text] = id_key(label[2])
            elif not self.pool.has_usernames:
                ids[text] = id_key(text)
        records = Player.objects.in_bulk(set(ids.values()), field_name="public_id")
        found = {}
        for text, id in ids.items():
            name, record = without_id(text), records.get(id)
            # A page that was opened before an erasure still has the name, which must not return.
            if record and (
                name == text or record.erased or name_key(name) == name_key(record.name)
            ):
                found[text] = record.survivor
        return found

    def _called(self, names: Iterable[str]) -> dict[str, list[Player]]:
        """By key, those who have these names as their own or as another spelling."""
        living = Player.objects.current().filter(erased=False).select_related("club")
        aliases = Alias.objects.filter(tentative=False, player__erased=False)
        called: dict[str, dict[int, Player]] = defaultdict(dict)
        for keys in chunks(set(map(name_key, names))):
            for player in living.filter(key__in=keys):
                called[self._key(player.name)][player.pk] = player
            for alias in aliases.filter(key__in=keys).select_related("player__club"):
                player = alias.player.survivor
                called[self._key(alias.name)][player.pk] = player
        return {key: list(players.values()) for key, players in called.items()}

    def _find(self, text: str, row: int) -> Player | None:
        if text in self._by_id:
            return self._by_id[text]
        name = self._name_in(text)
        called = self._by_name.get(self._key(name), [])
        if len(called) == 1 and name == text:
            return called[0]
        field_name = f"who-{digest([self._key(name), name == text])}"
        if field_name not in self.questions:
            self._ask(name, field_name, called)
        if row not in (rows := self.questions[field_name].rows):
            rows.append(row)
        return self._answered.get(field_name)

    def _ask(self, name: str, field_name: str, namesakes: list[Player]) -> None:
        like = [] if namesakes else self._asked_like(name)
        allows_new = not (namesakes and self.pool.has_usernames)
        question = NameQuestion(name, field_name, namesakes, allows_new, like)
        self.questions[field_name] = question
        answer, player = self.answers.get(field_name, ""), None
        if answer == NEW and allows_new:
            player = Player(name=name, tentative=True)
        elif answer in [each.field_name for each in like]:
            question.answer, player = answer, self._answered.get(answer)
        elif answer.startswith("id/"):
            record = Player.objects.filter(public_id=answer.removeprefix("id/")).first()
            player = record.survivor if record else None
        if player:
            question.answer, self._answered[field_name] = answer, player

    def _asked_like(self, name: str) -> list[NameQuestion]:
        """The earlier unknown names that this one resembles, or is a part of."""
        earlier = [each for each in self.questions.values() if not each.namesakes]
        begun = best_matches(name, list(enumerate(each.name for each in earlier)), forgiving=False)
        like = []
        for index, each in enumerate(earlier):
            if index in begun or resemble(name_key(name), name_key(each.name)):
                like.append(each)
        return like[:MOST_NEAR]

"""Who the names typed at a club night are, and what must be asked about them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from federation.models import Player, Pool
from federation.names.folding import name_key, username_key
from federation.names.resemblance import resemble
from federation.names.search import best_matches
from federation.players.nearest import MOST_NEAR, found_or_nearest
from federation.players.records import is_generated
from federation.players.register import Register, name_and_id
from tournaments.approval.versions import digest

NEW = "new"


def without_id(text: str) -> str:
    """The name in a suggestion such as "Ann Lee (P17)"."""
    return name_and_id(text)[0]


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
        self._register = Register(map(self._name_in, texts), map(self._id_in, texts))
        for row, text in typed:
            if player := self._find(text, row):
                self.players[text] = player

    def _key(self, name: str) -> str:
        return username_key(name) if self.pool.has_usernames else name_key(name)

    def _name_in(self, text: str) -> str:
        """The text without the + of a new namesake, or an id of ours that is no longer theirs."""
        name, id = name_and_id(text)
        if is_generated(id):
            return name
        return text if self.pool.has_usernames else text.removeprefix("+").strip() or text

    def _id_in(self, text: str) -> str:
        return name_and_id(text)[1] or ("" if self.pool.has_usernames else text)

    def _with_id(self, text: str) -> Player | None:
        """The player who is given by their id, alone or after their name."""
        name, record = without_id(text), self._register.record(self._id_in(text))
        # A page that was opened before an erasure still has the name, which must not return.
        if record and (name == text or record.erased or name_key(name) == name_key(record.name)):
            return record.survivor
        return None

    def _called(self, name: str) -> list[Player]:
        """Those who have a name as their own or as another spelling, in this order of its words."""
        spellings, key = self._register.spellings(name), self._key(name)
        return list(dict.fromkeys(each for each, own in spellings if self._key(own) == key))

    def _find(self, text: str, row: int) -> Player | None:
        if player := self._with_id(text):
            return player
        name = self._name_in(text)
        called = self._called(name)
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

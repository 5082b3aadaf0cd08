"""What a plan rests on, so that the turn to write can tell quickly whether it still holds.

Whatever a person or a command has logged since counts as a change. A program's single games come
all day long, so they count only if they touch the plan. So do the players that they bring.
"""

import datetime as dt
from collections.abc import Collection, Iterable, Sequence

from django.db.models import Count, Max, Model, Q, QuerySet, Sum

from federation.models import Alias, Change, OutsideId, Player, Pool
from federation.names.folding import name_key, username_key
from ratings.imports.undo_plan import UndoPlan
from ratings.lists.earlier import OldListPlan
from ratings.players.list_plan import ListPlan
from tournaments.imports.newcomers import is_only_a_name
from tournaments.imports.people import Person
from tournaments.imports.plan import ResultsPlan
from tournaments.models import Entry, Revision, RevisionQuerySet

What = Change.What
_OF_SENT_GAMES = Q(
    by__is_token=True,
    what__in=[What.APPROVAL, What.CORRECTION, What.WITHDRAWAL, What.SUBMISSION, What.DISCARD],
)
_BEARING_ON_NO_PLAN = [What.FULL, What.REPAIR, What.SERIES]


class Basis:
    """Made in the plan's snapshot. Writers take turns, so later rows have higher ids."""

    def __init__(
        self,
        *,
        players: Iterable[Player],
        people: Sequence[Person] = (),
        expected: Iterable[Person] = (),
        pool: Pool | None = None,
        until: dt.date = dt.date.min,
        tournaments: Collection[int | None] = (),
        game_ids: Collection[str] = (),
        drafts: RevisionQuerySet | None = None,
    ) -> None:
        """`players` must stay as they are, and so must their games in the `pool` up to `until`.

        So must the `tournaments`, and the `drafts`, whose edits are not logged. Nobody else may get
        a name or an id of the `people`, and no game one of the `game_ids`. But a program may add
        those who are `expected`, under their usernames.
        """
        self.players = {each.pk for each in players if each.pk}
        self.pool, self.until = pool, until
        self.tournaments, self.game_ids = set(tournaments), set(game_ids) - {""}
        self.names = {_in_any_order(name_key(each.entrant.name)) for each in people}
        self.ids: set[str] = set()
        for each in people:
            self.ids.update([each.entrant.id, each.kept_number, *each.entrant.outside_ids])
        self.expected = {username_key(each.entrant.name): each for each in expected}
        self.arrived: dict[Person, Player] = {}
        """Those of the expected whom `holds` has found."""
        self.drafts = Revision.objects.none() if drafts is None else drafts.open()
        self.last: dict[type[Model], int] = {}
        for model in (Change, Revision, Player, Alias, OutsideId):
            self.last[model] = model._base_manager.aggregate(last=Max("pk", default=0))["last"]
        self.unlogged = self._unlogged()

    def holds(self) -> bool:
        logged = Change.objects.filter(pk__gt=self.last[Change]).order_by()
        logged = logged.exclude(what__in=_BEARING_ON_NO_PLAN)
        new_players = Player.objects.filter(pk__gt=self.last[Player])
        self.arrived = self._expected_among(new_players)
        return not (
            logged.exclude(_OF_SENT_GAMES).exists()
            or self._unlogged() != self.unlogged
            or self._has_other_register(new_players)
            or self._is_touched_by_results(logged)
        )

    def _unlogged(self) -> list[object]:
        """What changes without a line in the log."""
        typed = self.drafts.exclude(author__is_token=True)
        state: list[object] = [typed.aggregate(Count("pk"), Max("pk"), Sum("version"))]
        # A draft's edit or an undo's end can delete these, or make them tentative again.
        for model in (Player, Alias, OutsideId):
            rows = model._base_manager.filter(pk__lte=self.last[model])
            state.append(rows.aggregate(Count("pk"), loose=Sum("pk", filter=Q(tentative=True))))
        return state

    def _expected_among(self, players: QuerySet[Player]) -> dict[Person, Player]:
        """They have the id that the file gives them or, if it gives none, one that it lacks."""
        found = {}
        for player in players if self.expected else ():
            person = self.expected.get(username_key(player.name))
            id_in_file = player.public_id if player.public_id in self.ids else ""
            if person and person.entrant.id == id_in_file:
                found[person] = player
        return found

    def _has_other_register(self, players: QuerySet[Player]) -> bool:
        others = set(players).difference(self.arrived.values())
        aliases = Alias.objects.filter(pk__gt=self.last[Alias])
        outside_ids = OutsideId.objects.filter(pk__gt=self.last[OutsideId])
        names = [*(each.key for each in others), *aliases.values_list("key", flat=True)]
        ids = [*(each.public_id for each in others), *outside_ids.values_list("value", flat=True)]
        # One whom a person has typed in can also resemble a name, which would be asked about.
        typed = players.exclude(entries__section__revision__author__is_token=True)
        return (
            not self.names.isdisjoint(map(_in_any_order, names))
            or not self.ids.isdisjoint(ids)
            or bool(self.names and typed.exists())
        )

    def _is_touched_by_results(self, logged: QuerySet[Change]) -> bool:
        new = Revision.objects.filter(pk__gt=self.last[Revision]).order_by()
        named = logged.exclude(tournament_id=None).values_list("tournament_id", flat=True)
        if not self.tournaments.isdisjoint([*named, *new.values_list("tournament", flat=True)]):
            return True
        if not self.pool:
            return False
        players = self.players | {each.pk for each in self.arrived.values()}
        for which in (Q(tournament__in=named), Q(pk__gt=self.last[Revision])):
            touched = Revision.objects.in_pool(self.pool).filter(which).order_by()
            game_ids = touched.values_list("tournament__game_id", flat=True)
            earlier = touched.filter(Q(date__lte=self.until) | Q(start_date__lte=self.until))
            playing = Entry.objects.filter(section__revision__in=earlier).order_by()
            if not self.game_ids.isdisjoint(game_ids) or not players.isdisjoint(
                playing.values_list("player", flat=True)
            ):
                return True
        return False


def _in_any_order(key: str) -> str:
    return " ".join(sorted(key.split()))


def basis_of(plan: ResultsPlan | ListPlan | OldListPlan | UndoPlan, *, is_foretold: bool) -> Basis:
    """With `is_foretold`, the live ratings of its new players have been shown."""
    if isinstance(plan, UndoPlan):
        tournaments = plan.revisions.values_list("tournament", flat=True)
        numbered = [each.source.survivor for each in plan.numbers]
        return Basis(
            players=[*plan.details.overwritten, *numbered, *(each.source for each in plan.numbers)],
            tournaments=tournaments,
            drafts=Revision.objects.filter(tournament__in=tournaments),
        )
    people = plan.people
    players = [each.player for each in people]
    players += [each.entered_as for each in people if each.entered_as]
    if isinstance(plan, OldListPlan):
        return Basis(players=players, people=people)
    if isinstance(plan, ListPlan):
        until = max((each.day for each in plan.set_ratings), default=dt.date.min)
        return Basis(players=players, people=people, pool=plan.pool, until=until)
    days = {item.event.date for item in plan.events} or {dt.date.min}
    known = {item.tournament_id for item in plan.events}
    known.update(item.announced for item in plan.events if item.announced)
    known.update(item.stored.tournament_id for item in plan.events if item.stored)
    gives_ratings = _gives_ratings(plan)
    # A program's game has an id, and games with different ids say nothing about each other.
    goes_by_ids = not gives_ratings and all(item.event.game_id for item in plan.events)
    may_arrive = plan.pool.has_usernames and not gives_ratings and not is_foretold
    return Basis(
        players=players,
        people=people,
        expected=filter(is_only_a_name, people) if may_arrive else (),
        pool=plan.pool,
        until=dt.date.min if goes_by_ids else max(days),
        tournaments=known,
        game_ids=[item.event.game_id for item in plan.events],
        drafts=Revision.objects.in_pool(plan.pool).filter(date__range=(min(days), max(days))),
    )


def _gives_ratings(plan: ResultsPlan) -> bool:
    """Whether such a rating counts depends on every earlier game of its player."""
    for item in plan.events:
        for section in item.event.sections:
            for entrant in section.entrants.values():
                if entrant.start or entrant.rating:
                    return True
    return False

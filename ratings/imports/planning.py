"""Planning an import or an undo in a snapshot, so that the write lock is held only to store it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Generic, TypeVar

from federation.database import require_writing, snapshot, writing
from ratings.imports.basis import Basis, basis_of
from ratings.imports.undo_plan import UndoPlan
from ratings.lists.earlier import OldListPlan
from ratings.players.list_plan import ListPlan
from tournaments.imports.newcomers import catch_up
from tournaments.imports.plan import ResultsPlan

Plan = TypeVar("Plan", bound=ResultsPlan | ListPlan | OldListPlan | UndoPlan)

TRIES = 2
"""After so many plans that did not hold, the next is made within the turn, so none starves."""


class Planning(Generic[Plan]):
    def __init__(self, make: Callable[[], Plan], *, is_foretold: bool = False) -> None:
        """`make` can be called several times, and must read afresh all that it needs.

        With `is_foretold`, a dry run has shown the live ratings that the plan gives.
        """
        self._make, self._is_foretold = make, is_foretold
        self._made: tuple[Plan, Basis] | None = None

    def plan(self) -> Plan:
        """Make the plan. Call this in a snapshot."""
        self._made = None  # A history's plan takes much memory.
        plan = self._make()
        self._made = plan, basis_of(plan, is_foretold=self._is_foretold)
        return plan

    def holds(self) -> bool:
        require_writing()
        if self._made and not self._made[1].holds():
            self._made = None
        return self._made is not None

    def to_store(self) -> Plan:
        """Within the turn to write: the plan if it holds, and otherwise a new one."""
        self.holds()
        if not self._made:
            return self._make()
        plan, basis = self._made
        if not isinstance(plan, UndoPlan):
            items = plan.events if isinstance(plan, ResultsPlan) else []
            catch_up(plan.people, basis.arrived, (item.event for item in items))
        return plan

    @contextmanager
    def writing(
        self, within: Callable[[], AbstractContextManager[None]] = writing
    ) -> Iterator[Plan]:
        """Take the turn to write, with a plan that holds."""
        for tries in range(1, TRIES + 1):
            with snapshot():
                self.plan()
            with within():
                if tries == TRIES or self.holds():
                    yield self.to_store()
                    return


@contextmanager
def planned(make: Callable[[], Plan], *, dry_run: bool) -> Iterator[Plan]:
    """A command's plan: within the turn to write or, for a dry run, within its snapshot."""
    if dry_run:
        with snapshot():
            yield make()
    else:
        with Planning(make).writing() as plan:
            yield plan

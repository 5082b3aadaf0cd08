"""How far a reading has come, for a progress bar."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_AT_ONCE = 1_000


class Progress(NamedTuple):
    """A stretch of a bar. `show` is told where the bar stands."""

    show: Callable[[float], object] = lambda place: None
    start: float = 0
    end: float = 1

    def part(self, start: float, end: float) -> "Progress":
        """The stretch between two shares of this one."""
        return Progress(self.show, self._at(start), self._at(end))

    def shared_among(self, items: Collection[T]) -> Iterator[tuple[T, "Progress"]]:
        """Each item with an equal part, which the bar has reached when it is taken."""
        for index, item in enumerate(items):
            self.reach(index / len(items))
            yield item, self.part(index / len(items), (index + 1) / len(items))

    def reach(self, share: float) -> None:
        self.show(self._at(share))

    def over(self, items: Iterable[T], count: int) -> Iterator[T]:
        """The items, of which there are about so many. The bar moves as they are taken."""
        return chain.from_iterable(self._pieces(iter(items), count))

    def _pieces(self, items: Iterator[T], count: int) -> Iterator[Iterator[T]]:
        for done in range(0, count, _AT_ONCE):
            self.reach(done / count)
            yield islice(items, _AT_ONCE)
        yield items

    def _at(self, share: float) -> float:
        return self.start + (self.end - self.start) * share


NO_BAR = Progress()

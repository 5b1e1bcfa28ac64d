"""What a back end is asked for when it makes playouts, and what it gives back."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, Protocol, TypeAlias

from attrs import frozen

from trickrules.backends.instrument import Bites

Engine: TypeAlias = Literal["python", "native"]


@frozen
class Job:
    key: int
    """The seed, as `splitmix.key` gives it."""
    indexes: range
    position: Sequence[int] | None
    one_round: bool
    max_decisions: int
    poll: Callable[[], object]
    """Called now and then, so that it can stop the job with an exception."""


class Batch(Protocol):
    """How some playouts ended, in the order of their indexes."""

    @property
    def decisions(self) -> Sequence[int]:
        """How many moves each made."""

    @property
    def bites(self) -> Mapping[int, Bites]:
        """The totals for each rule, by its site."""

    def column(self, slot: int) -> Sequence[int]:
        """The last value of one slot in each. This is the quick way to read a batch."""

    def counts(self, slot: int) -> Mapping[int, int]:
        """How many ended with each value in a slot that holds a number or a set of players."""

    def lengths(self) -> Mapping[int, int]:
        """How many made each number of moves."""

    def positions(self) -> list[list[int]]:
        """The last slots of each."""


class Backend(Protocol):
    def play(self, job: Job) -> Batch:
        """Raises the `RuleFailure` of the first playout that has one."""


@frozen
class Rows:
    """A `Batch` that is held as plain lists."""

    rows: list[list[int]]
    decisions: list[int]
    bites: Mapping[int, Bites]

    def column(self, slot: int) -> list[int]:
        return [int(row[slot]) for row in self.rows]

    def counts(self, slot: int) -> Mapping[int, int]:
        return Counter(self.column(slot))

    def lengths(self) -> Mapping[int, int]:
        return Counter(self.decisions)

    def positions(self) -> list[list[int]]:
        return [list(map(int, row)) for row in self.rows]

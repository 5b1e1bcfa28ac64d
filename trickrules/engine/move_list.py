"""Every move of a game, numbered, but each made only when it is first wanted.

One line such as `may bid n in low..low + 9` stands for two thousand moves, of which a match meets
a few. So a move's id is worked out from its verb's ranges, and loading makes no move at all.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import accumulate, chain
from typing import Any, Final

from trickrules.engine.cards import HIDDEN, Move
from trickrules.ir.program import Program, Verb
from trickrules.ir.types import Kind

_NUMBER: Final = re.compile(r"0|-?[1-9][0-9]{0,18}")


class VerbMoves(dict[int, Move]):
    """One verb's move for each element. As a dict, it holds only those made so far."""

    def __init__(self, owner: "MoveList", verb: Verb, namesakes: Sequence["VerbMoves"]) -> None:
        self.verb, self.first_id, self._owner = verb, owner.count, owner
        self._starts = [run.start for run in verb.runs]
        *self._offsets, size = accumulate(map(len, verb.runs), initial=0)
        self._repeats = self._shared_with(namesakes)
        self._skipped = sorted(map(self._position, self._repeats))
        self.count = size - len(self._skipped)

    def elements(self) -> Iterator[int]:
        return chain.from_iterable(self.verb.runs)

    def runs(self) -> list[tuple[int, int, int]]:
        """The ids of all that an offer can hold, as `(first element, how many, first id)`."""
        if not (self.verb.takes_cards or self._repeats):
            places = zip(self.verb.runs, self._offsets, strict=True)
            return [(run.start, len(run), self.first_id + offset) for run, offset in places]
        elements: Iterable[int] = self.elements()
        if self.verb.takes_cards:
            copies = enumerate(self._owner.first_copy)
            elements = (card for card, first in copies if self._position(first) >= 0)
        runs: list[tuple[int, int, int]] = []
        for element in elements:
            id = self[element].id or 0
            start, length, first_id = runs[-1] if runs else (element, -1, id)
            if (start + length, first_id + length) == (element, id):
                runs[-1] = (start, length + 1, first_id)
            else:
                runs.append((element, 1, id))
        return runs

    def find(self, argument: str) -> int | None:
        """The element whose argument is written exactly so, if the verb can take it."""
        if self.verb.parts:
            element = self._combinations.get(argument)
        else:
            element = self._owner.element(self.verb.argument, argument)
        return element if element is not None and self._position(element) >= 0 else None

    def _arguments(self, element: int) -> tuple[Any, ...]:
        verb, value, found = self.verb, self._owner.value, []
        if not verb.parts:
            return (value(verb.argument, element),) if verb.argument else ()
        for part in reversed(verb.parts):
            element, index = divmod(element, len(part.elements))
            found.append(value(part.kind, part.elements[index]))
        return tuple(reversed(found))

    def _text(self, element: int) -> str:
        return " ".join(map(str, self._arguments(element)))

    @cached_property
    def _combinations(self) -> dict[str, int]:
        return {self._text(element): element for element in self.elements()}

    def with_id(self, id: int) -> Move:
        position = id - self.first_id
        for skipped in self._skipped:
            position += skipped <= position
        run = bisect_right(self._offsets, position) - 1
        return self[self.verb.runs[run][position - self._offsets[run]]]

    def __missing__(self, element: int) -> Move:
        owner = self._owner
        if self.verb.takes_cards and owner.first_copy[element] != element:
            move = self[owner.first_copy[element]]
        elif element in self._repeats:
            namesake, theirs = self._repeats[element]
            move = namesake[theirs]
        elif (position := self._position(element)) >= 0:
            id = self.first_id + position - bisect_left(self._skipped, position)
            move = Move(self.verb.name, self._arguments(element), id)
        else:
            raise KeyError(element)
        # If two threads make the same move at once, both get the same object.
        return self.setdefault(element, move)

    def _position(self, element: int) -> int:
        """How many elements come before this one, or -1 if the verb cannot take it."""
        run = bisect_right(self._starts, element) - 1
        if run < 0 or element not in self.verb.runs[run]:
            return -1
        return self._offsets[run] + element - self._starts[run]

    def _shared_with(self, namesakes: Sequence["VerbMoves"]) -> dict[int, tuple["VerbMoves", int]]:
        """`pick 2` is one move, with one id, whether 2 is a number, a seat or a rank."""
        shared: dict[int, tuple[VerbMoves, int]] = {}
        for other in namesakes:
            # At most one of the two takes numbers, and any other kind has few elements.
            few = other if self.verb.argument is Kind.INT and not self.verb.parts else self
            for element in few.elements() if self.verb.argument and other.verb.argument else ():
                text = few._text(element)
                mine, theirs = self.find(text), other.find(text)
                if mine is not None and theirs is not None:
                    shared.setdefault(mine, (other, theirs))
        return shared


class MoveList:
    """Ids follow the order of the program's verbs, and then of their elements."""

    def __init__(self, program: Program, value: Callable[[Kind, int], Any]) -> None:
        self.value, self.first_copy = value, program.pack.first_copy
        self._texts = cache(partial(_elements_by_text, program, value))
        self.count = 0
        self.by_verb: list[VerbMoves] = []
        self._by_name: dict[str, list[VerbMoves]] = {}
        for verb in program.verbs:
            namesakes = self._by_name.setdefault(verb.name, [])
            moves = VerbMoves(self, verb, namesakes)
            namesakes.append(moves)
            self.by_verb.append(moves)
            self.count += moves.count

    def __iter__(self) -> Iterator[Move]:
        for moves in self.by_verb:
            for move in map(moves.__getitem__, moves.elements()):
                if move.id is not None and move.id >= moves.first_id:
                    yield move

    def verb(self, move: Move) -> Verb:
        """A move's verb. A hidden argument counts as a card only if it can be nothing else."""
        namesakes = self._by_name[move.verb]
        if len(namesakes) == 1:
            return namesakes[0].verb
        if HIDDEN in move.args:
            verbs = (moves.verb for moves in namesakes if moves.verb.argument)
            return min(verbs, key=lambda verb: verb.takes_cards)
        argument = str(move).partition(" ")[2]
        exact = (moves.verb for moves in namesakes if moves.find(argument) is not None)
        # Otherwise it is a whole choice of several cards.
        return next(chain(exact, (moves.verb for moves in namesakes if moves.verb.takes_cards)))

    def verb_of(self, id: int) -> VerbMoves:
        return self.by_verb[bisect_right(self.by_verb, id, key=lambda verb: verb.first_id) - 1]

    def with_id(self, id: int) -> Move:
        if not 0 <= id < self.count:
            raise IndexError(f"there is no move {id}")
        return self.verb_of(id).with_id(id)

    def with_text(self, text: str) -> Move | None:
        """The move that is written exactly so."""
        name, _, argument = text.partition(" ")
        for moves in self._by_name.get(name, ()):
            if (element := moves.find(argument)) is not None:
                return moves[element]
        return None

    def element(self, kind: Kind | None, text: str) -> int | None:
        """The element for an argument's text. A verb with no argument has the one element 0."""
        if kind is None:
            return None if text else 0
        if kind is Kind.INT:
            return int(text) if _NUMBER.fullmatch(text) else None
        return self._texts(kind).get(text)


def _elements_by_text(
    program: Program, value: Callable[[Kind, int], Any], kind: Kind
) -> dict[str, int]:
    verbs = (verb for verb in program.verbs if verb.argument is kind and not verb.parts)
    runs = {run for verb in verbs for run in verb.runs}
    return {str(value(kind, element)): element for element in set(chain.from_iterable(runs))}

"""Works out the secret moves that a view gives away, instead of guessing them.

A rehearsal is played with a formula for each secret. Wherever the seat saw a number that comes from
one, that is a clue to solve. Wherever the rules compared one, that is a test, and a wrong event may
mean that it should have gone the other way. The result is only a guess for a real rehearsal.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from random import Random
from typing import Final, Literal, TypeAlias

from attrs import Factory, define

from trickrules import ir
from trickrules.backends import journal
from trickrules.backends.journal import Entry
from trickrules.backends.python.runner import Code, Function, Slots
from trickrules.engine import internals
from trickrules.engine.redaction import Redaction
from trickrules.ir.program import Program
from trickrules.sampling import formulas
from trickrules.sampling.clues import Clue, misses, solve
from trickrules.sampling.formulas import Formula
from trickrules.sampling.outcomes import ILLEGAL, Fault
from trickrules.sampling.record import Script
from trickrules.sampling.rehearsal import Dealer, Rehearsal

_PATIENCE: Final = 16
"""Tests reversed without progress before the cards are blamed instead."""
_MOST_TESTS: Final = 2000
_SOLVED_TRIES: Final = 8
_TRIALS: Final = 100
_RARE: Final = 5
"""What holds in fewer of the trials than this is not worth waiting for."""

Effort: TypeAlias = Literal["draw", "solve", "reverse"]
"""To draw secrets at random, to solve clues too, or to reverse tests too. Each is less even."""


@define
class Trace:
    """What one rehearsal with formulas found."""

    secrets: dict[int, int] = Factory(dict)
    options: dict[int, list[int]] = Factory(dict)
    clues: list[Clue] = Factory(list)
    tests: list[Clue] = Factory(list)
    """Each with the way that it went, and the event that came next."""
    fault: Fault | None = None
    """The first wrong event, whether for a clue or otherwise."""

    @property
    def reached(self) -> float:
        return self.fault.event if self.fault else float("inf")

    def efforts(self, random: Random, tries: int) -> list[Effort]:
        """An effort for each try at other secrets that fit, leaving out those with no chance."""
        if not self.clues and not self.tests:
            return []
        rows = {event: random.choices(each, k=_TRIALS) for event, each in self.options.items()}

        def is_rare(clues: list[Clue]) -> bool:
            return misses(clues, {}, rows).count(0) < _RARE

        single = [test for test in self.tests if len(test.formula.secrets) == 1]
        efforts: list[Effort] = []
        if not is_rare(single) and not any(is_rare([test]) for test in self.tests):
            efforts += [] if is_rare(self.clues) else ["draw"] * tries
            efforts += ["solve"] * _SOLVED_TRIES if self.clues else []
        efforts += ["reverse"] * tries
        return efforts


def can_deduce(rehearsal: Rehearsal) -> bool:
    return any(_is_followed(rehearsal, event) for event in rehearsal.secret_moves)


def deduce(
    rehearsal: Rehearsal,
    held: list[int],
    secrets: Mapping[int, int],
    random: Random,
    effort: Effort = "reverse",
) -> Trace:
    """The secrets that fit best with some cards. Those given, or drawn, stay where they fit."""
    if effort == "draw":
        return _Tracing(rehearsal).trace(held, secrets, random)
    best, stalls = _settle(rehearsal, held, secrets, random), 0
    while effort == "reverse" and best.fault and stalls < _PATIENCE:
        stalls += 1
        guess = _reversed(best, random, keep_tests=stalls % 2 == 1)
        if guess is None:
            break
        tried = _settle(rehearsal, held, guess, random)
        stalls = 0 if tried.reached > best.reached else stalls
        best = tried if tried.reached >= best.reached else best
    return best


def _settle(
    rehearsal: Rehearsal, held: list[int], secrets: Mapping[int, int], random: Random
) -> Trace:
    """Solve the clues. That can take the rules another way, to more clues."""
    trace, keep_tests = _Tracing(rehearsal).trace(held, secrets, random), False
    while not all(clue.is_met for clue in trace.clues):
        earlier = [test for test in trace.tests if keep_tests and test.event <= trace.reached]
        guess = solve([*trace.clues, *earlier], trace.options, trace.secrets, random)
        if guess == trace.secrets:
            break
        tried = _Tracing(rehearsal).trace(held, guess, random)
        if tried.reached > trace.reached:
            trace, keep_tests = tried, False
        elif keep_tests:
            break
        else:
            keep_tests = True
    return trace


def _reversed(trace: Trace, random: Random, *, keep_tests: bool) -> dict[int, int] | None:
    """Secrets for which one test before the fault goes the other way, most often a recent one."""
    assert trace.fault is not None
    since = trace.fault.event if trace.fault.distance == ILLEGAL else 0
    suspects = [i for i, test in enumerate(trace.tests) if since <= test.event <= trace.reached]
    random.shuffle(suspects)
    if random.random() < 0.7:
        suspects.sort(key=lambda index: -trace.tests[index].event)
    for index in suspects[:_PATIENCE]:
        event, formula, went = trace.tests[index]
        wanted = [clue for clue in trace.clues if clue.event < event]
        wanted.append(Clue(event, formula, not went))
        if keep_tests:
            wanted += [t for t in trace.tests[:index] if t.formula.secrets & formula.secrets]
        guess = solve(wanted, trace.options, trace.secrets, random)
        if guess != trace.secrets:
            return guess
    return None


def _is_followed(rehearsal: Rehearsal, event: int) -> bool:
    """A card that moves at once is the flow's business, and others matter only in a variable."""
    program = rehearsal.program
    if rehearsal.entries[event][0] == ir.EventKind.PICKED:
        return False
    if not program.verbs[rehearsal.entries[event][1]].takes_cards:
        return True
    variables = (field for field in program.declared.values() if field.role == "variable")
    return not rehearsal.transfers_named(event) and any(f.seen_by != "all" for f in variables)


@lru_cache(maxsize=16)
def _code(program: Program) -> Code:
    names = {**formulas.names(program), "as_seen": Redaction(program).at_round_end}
    return Code(program, record=True, names=names)


class _Tracing(Rehearsal):
    """One run of a rehearsal, which takes any formula for right and notes it as a clue."""

    def __init__(self, rehearsal: Rehearsal) -> None:
        vars(self).update(vars(rehearsal))
        self._functions = _code(self.program).functions
        self._trace = Trace()
        self._slots: Slots | None = None
        """Those that the rules are running on."""
        self._start = 0
        """The index of the first event that they record, or between moves of the next event."""

    def trace(self, held: list[int], secrets: Mapping[int, int], random: Random) -> Trace:
        trace, fault = self._trace, self.run(held, secrets, random).fault
        unmet = next((Fault(clue.event) for clue in trace.clues if not clue.is_met), None)
        trace.fault = unmet if unmet and (not fault or unmet.event <= fault.event) else fault
        trace.secrets = {**secrets, **trace.secrets}
        return trace

    def _ways(
        self,
        slots: Slots,
        offer: ir.Offer,
        index: int,
        held: list[int],
        secrets: Mapping[int, int],
        random: Random,
    ) -> Iterator[tuple[int, Script]]:
        for element, script in islice(super()._ways(slots, offer, index, held, secrets, random), 1):
            if self.entries[index][-1] is None:
                element = self._trace.secrets[index] = int(element)
                if _is_followed(self, index):
                    self._trace.options[index] = [int(e) for e in self._legal(slots, offer)]
                    script = [(offer.verb, formulas.secret(index, element, self._note_test))]
            yield element, script

    def _note_test(self, formula: Formula) -> None:
        if len(self._trace.tests) < _MOST_TESTS:
            since = journal.length(self._slots[self._runtime.extras.events]) if self._slots else 0
            self._trace.tests.append(Clue(self._start + since, formula, int(formula)))

    def _perform(
        self, slots: Slots, dealer: Dealer, function: Function, element: int
    ) -> list[Entry]:
        self._slots = slots
        got = super()._perform(slots, dealer, function, element)
        self._slots = None
        return got

    def _compare(
        self, slots: Slots, got: list[Entry], start: int, end: int, held: list[int], skip: int = 0
    ) -> Fault | None:
        self._start = end
        plain = [tuple([int(n) if isinstance(n, Formula) else n for n in entry]) for entry in got]
        for place, event in zip(range(skip, len(got)), range(start, end), strict=False):
            wanted = self.entries[event]
            pairs = list(zip(got[place], wanted, strict=False))
            if any(b is None if isinstance(a, Formula) else a != b for a, b in pairs):
                break
            self._trace.clues += [Clue(event, a, b) for a, b in pairs if isinstance(a, Formula)]
            plain[place] = wanted
        return super()._compare(slots, plain, start, end, held, skip)

    def _compare_views(self, slots: Slots) -> Fault | None:
        plain = [int(value) if isinstance(value, Formula) else value for value in slots]
        for slot, wanted in enumerate(internals.slots(self._view) if self._view else ()):
            if isinstance(slots[slot], Formula) and wanted is not None:
                self._trace.clues.append(Clue(len(self.entries), slots[slot], wanted))
        return super()._compare_views(plain)

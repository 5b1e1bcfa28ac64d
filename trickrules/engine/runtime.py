"""What all matches of a game share, and what all states of a match share."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from trickrules import ir
from trickrules.backends.batch import Engine
from trickrules.backends.python import runner
from trickrules.backends.python.runner import Code, Observer, Slots
from trickrules.backends.python.source import Extras
from trickrules.backends.routines import Machine, Moves, Workshop
from trickrules.backends.routines.single_moves import Holder, PythonHolder
from trickrules.engine import dealing
from trickrules.engine.cards import Card
from trickrules.engine.decisions import Questions
from trickrules.engine.displays import Displays
from trickrules.engine.legality import Legality
from trickrules.engine.notation import Notation
from trickrules.engine.redaction import Redaction
from trickrules.errors import RuleFailure
from trickrules.ir import types
from trickrules.ir.program import Program


class Runtime:
    def __init__(self, program: Program, observer: Observer | None = None) -> None:
        self.program, self.observer = program, observer
        self.extras = Extras.after(program.size)
        self.redaction = Redaction(program)
        self.code = self.recording(program)
        self.notation = Notation(program)
        self.legality = Legality(self.notation, self.code)
        self.questions = Questions(self.notation, self.legality)
        self.deck = dealing.Deck(self.notation)
        self.displays = Displays(self.notation)
        self.blank = runner.blank(program)
        self._moves: dict[Engine, Moves] = {}
        self._holders: dict[Engine, Holder] = {}

    def recording(self, program: Program, entries: Sequence[int] | None = None) -> Code:
        """Code that keeps a match's record, for this program or a rewrite of the same `size`."""
        names = {"as_seen": self.redaction.at_round_end}
        return Code(program, entries, record=True, observe=self.observer is not None, names=names)

    def moves(self, engine: Engine) -> Moves:
        """The game as routines play it, compiled when it is first wanted."""
        if engine not in self._moves:
            machine = Workshop.of(engine, self.program).machine(self.program)
            self._moves.setdefault(engine, self.moves_on(machine))
        return self._moves[engine]

    def holder(self, engine: Engine) -> Holder:
        """What moves a cursor."""
        if engine in self._holders:
            return self._holders[engine]
        moves = self.moves(engine)
        if engine == "python":
            return self._holders.setdefault(engine, PythonHolder(moves, self.legality.moves))
        from trickrules.backends.native.holder import NativeHolder

        return self._holders.setdefault(engine, NativeHolder(moves))

    def moves_on(self, machine: Machine) -> Moves:
        """The same for a program that is a rewrite of this one."""
        return Moves.of(machine, [moves.runs() for moves in self.notation.by_verb])

    def before_the_start(self, given: dealing.Given) -> Slots:
        slots = self.blank.copy()
        for slot, number in given:
            room = self.program.givable[slot]
            slots[slot] = number
            slots[room.flags] |= room.bit
        return slots

    def probe(self, block: int, slots: Slots) -> Slots:
        """A copy of the slots, after an invariant's or an example's block has run on it."""
        slots = slots.copy()
        self._probes.run(block, slots, None)
        return slots

    def holds(self, block: int, slots: Slots) -> bool:
        return bool(self.probe(block, slots)[ir.RESULT])

    def trump_tiers(self, visible: Slots) -> list[frozenset[Card]]:
        """The trumps for a state's or a view's slots, highest tier first."""
        program, slots = self.program, self._for_ranking(visible)
        try:
            masks = [self.probe(block, slots)[ir.RESULT] for block in program.trump_probes]
        except RuleFailure:
            # The ranking need not make sense before the first trick.
            return []
        return [frozenset(self.notation.value(types.CARDS, mask)) for mask in masks]

    def strengths(self, visible: Slots, cards: Sequence[int]) -> list[int]:
        """How strong some cards are within their suit or tier; by rank, if by nothing public."""
        if (block := self.program.strength_probe) is not None:
            slots, found = self._for_ranking(visible), []
            # The ranking need not make sense before the first trick.
            with suppress(RuleFailure):
                for card in cards:
                    slots[ir.RESULT] = card
                    found.append(self.probe(block, slots)[ir.RESULT])
                return found
        return [self.program.pack.rank_of[card] for card in cards]

    def _for_ranking(self, visible: Slots) -> Slots:
        program, slots = self.program, self.blank.copy()
        for slot, value in enumerate(visible[: program.size]):
            # The ranking can read only the size of a hidden pile, so any cards will do.
            hidden_pile = value is not None and value < 0 and slot in program.piles
            slots[slot] = (1 << ~value) - 1 if hidden_pile else value or 0
        return slots

    def reoffered(self, slots: Slots) -> Slots:
        """The slots with their legal moves worked out afresh."""
        return slots if slots[ir.POINT] == ir.NONE else self.probe(slots[ir.POINT], slots)

    @cached_property
    def _probes(self) -> Code:
        program = self.program
        invariants = (invariant.block for invariant in program.invariants)
        probes = (*program.probes.values(), *program.trump_probes)
        probes += () if program.strength_probe is None else (program.strength_probe,)
        return Code(program, (*invariants, *probes, *program.points))


class Match:
    """The `Host` of a real match. It never changes, so all of the match's states share it."""

    __slots__ = ("fixed", "game", "given", "menus", "observer", "routes", "runtime", "seed")

    def __init__(
        self,
        game: object,
        runtime: Runtime,
        seed: int,
        fixed: dealing.Fixed,
        given: dealing.Given = (),
    ) -> None:
        self.game, self.runtime, self.seed, self.fixed = game, runtime, seed, fixed
        self.given, self.observer = given, runtime.observer
        self.menus, self.routes = runtime.legality.menus, runtime.legality.routes

    def shuffle(self, slots: Slots) -> list[int]:
        return self.runtime.deck.shuffle(slots, self.seed)

    def draw(self, slots: Slots, order: list[int], source: int, count: int, pile: int) -> int:
        if not self.fixed:
            return dealing.take(order, source, count)
        cards = self._pick(slots, order, source, count, pile)
        self.runtime.deck.note_drawn(slots, cards)
        return cards

    def _pick(self, slots: Slots, order: list[int], source: int, count: int, pile: int) -> int:
        return dealing.take(
            self.runtime.deck.preferred(slots, order, self.fixed, pile), source, count
        )


class ScriptMismatch(Exception):
    """The cards of a script cannot be the ones that the ruleset deals."""


class ScriptedMatch(Match):
    """A match whose draws are given, as masks in which any copy of a card stands for the others."""

    __slots__ = ("_script",)

    def __init__(self, match: Match, script: Iterator[int]) -> None:
        super().__init__(match.game, match.runtime, match.seed, match.fixed, match.given)
        self._script = script

    def draw(self, slots: Slots, order: list[int], source: int, count: int, pile: int) -> int:
        pack = self.runtime.program.pack
        wanted = next(self._script, 0)
        cards: int | None = self._pick(slots, order, source, count, pile)
        # If the seed deals equal cards, keep the copies that it chose: later draws depend on them.
        if cards is None or pack.canonical(cards) != pack.canonical(wanted):
            cards = dealing.take_alike(pack.copies, source, wanted)
        if cards is None or cards.bit_count() != count:
            raise ScriptMismatch
        if self.fixed:
            self.runtime.deck.note_drawn(slots, cards)
        return cards

"""The words for each name, by what the compiler found that it stands for."""

import re
from typing import Final

from attrs import evolve, frozen

from trickrules.compiler.built_ins import ATTRIBUTES, NAMES
from trickrules.compiler.model import Model
from trickrules.ir import types
from trickrules.ir.program import Program
from trickrules.ir.types import Type
from trickrules.present.phrases import capitalised
from trickrules.present.rulebook.document import figure, quoted, term
from trickrules.present.rulebook.english import Says, Thing
from trickrules.present.rulebook.things import group, kind_of, noun, pile, whether
from trickrules.syntax import nodes
from trickrules.syntax.source import Span

_PREPOSITIONS: Final = ("at_", "in_", "on_", "to_", "under_", "with_")
_ORDINALS: Final = ("that", "the other", "the third", "the fourth")
_ATTRIBUTES: Final = {name: each for own in ATTRIBUTES.values() for name, each in own.items()}


@frozen
class Focus:
    """What the words at some place in the rules can refer back to."""

    subjects: tuple[Thing, ...] = ()
    """Those whose attributes can be named alone, from the innermost out."""
    depth: int = 0
    """How many `where`s, `by`s and rules are open."""
    introduced: tuple[str, ...] = ()
    """The kind of each thing that is called "that player" or the like."""
    after_the_play: bool = False

    def asking(self, mover: Thing) -> "Focus":
        return evolve(self, subjects=(mover, *self.subjects))

    def about(self, thing: Thing, *, is_subject: bool = True) -> tuple["Focus", Thing]:
        """Inside a `where`, `by` or rule, with the thing as its element."""
        element = evolve(thing, element=self.depth + 1)
        subjects = (element,) * is_subject + self.subjects
        return evolve(self, subjects=subjects, depth=self.depth + 1), element

    def introducing(self, kind: str, name: str = "") -> tuple["Focus", Thing]:
        """Words for one more player, card or the like, that tell it from the earlier ones."""
        others = self.introduced.count(kind)
        text = f"{noun(kind)} {term(name or str(others + 1))}"
        if others < len(_ORDINALS):
            text = f"{_ORDINALS[others]} {noun(kind)}"
        return evolve(self, introduced=(*self.introduced, kind)), Thing(text, kind)

    def about_any(self, kind: str) -> tuple["Focus", Thing]:
        inner, thing = self.introducing(kind)
        return inner.about(thing)

    def subject(self, kind: str) -> Thing:
        return next((each for each in self.subjects if each.kind in (kind, "")), self.subjects[0])


class Vocabulary:
    def __init__(self, program: Program, model: Model) -> None:
        self._program, self._model = program, model
        self.locals: dict[Span | None, Thing] = {}
        """The words for each `let`, loop variable, alias and argument, by where it is declared."""
        pack = program.pack
        self.ranks = {
            r.name: r.name if r.face else capitalised(quoted(r.label)) for r in pack.ranks
        }
        self.suits = {suit.name: quoted(suit.name) for suit in pack.suits}
        cards = {
            rank + suit.letter: f"the {words} {quoted(pack.joiner)} {self.suits[suit.name]}"
            for rank, words in self.ranks.items()
            for suit in pack.suits
        } | {
            pack.text(card): f"the {self.ranks[pack.ranks[rank].name]}"
            for card, (suit, rank) in enumerate(pack.cards)
            if suit < 0
        }
        kinds = {"rank": self.ranks, "suit": self.suits, "card": cards}
        self.deck = {n: Thing(words, k) for k, own in kinds.items() for n, words in own.items()}

    def name(self, node: nodes.Name, focus: Focus) -> Thing:
        name, symbol, type = node.text, self._model.symbol(node), self._model.type(node)
        if symbol is None:
            # The compiler skips what depends on a parameter of a `define` that nothing calls.
            return Thing(term(name))
        if symbol.owner:
            return self.attribute(focus.subject(symbol.owner.name.lower()), node, focus)
        number = self._model.meanings[node.span].constant if type == types.INT else None
        match symbol.role:
            case "local" if symbol.declared_at in self.locals:
                return self.locals[symbol.declared_at]
            case "local" if symbol.declared_at is None:
                return Thing("its number", "int")  # `face`, in a table
            case "element":
                return focus.subject(name)
            case "built-in":
                return _built_in(name, focus)
            case "deck" if name in self.deck:
                return self.deck[name]
            case "pile":
                return pile(f"the {term(name)} pile")
            case "pot":
                return Thing(f"the amount in the {term(name)}", "int", place=f"the {term(name)}")
            case "option" | "define" if number is not None and number != types.NO_NUMBER:
                return Thing(figure(number, name), "int", number=number)
            case "variable" | "define" | "choice":
                return named(name, type)
        kind, word = kind_of(type), term(name)
        return group(kind, f"in {word}", word) if type.is_set else Thing(word, kind)

    def attribute(self, owner: Thing, node: nodes.Name, focus: Focus) -> Thing:
        name, symbol = node.text, self._model.symbol(node)
        field, is_table = self._program.declared.get(name), name in self._program.card_tables
        if display := self._program.displays.get(name):
            field = display.field
        is_built_in = symbol.role == "built-in" if symbol else not (field or is_table)
        if is_built_in and name in _ATTRIBUTES:
            return built_in_attribute(owner, name, focus)
        if field is None:
            return belonging(owner, table_name(name), types.INT, focus)
        words = "team " * (field.per == "team" and owner.kind == "player") + term(name)
        thing = belonging(owner, words + " pile" * (field.role == "pile"), field.type, focus)
        claim = Says(owner, "be", f"marked {term(name)}") if field.type == types.BOOL else None
        return evolve(thing, attribute=term(name), claim=claim)

    def with_copies(self, thing: Thing, node: nodes.Expression) -> Thing:
        """Add the words for all the copies of a written-out card, if the deck has several."""
        meaning = self._model.meanings.get(node.span)
        if not (meaning and meaning.every_copy and meaning.type == types.CARD):
            return thing
        card, which = meaning.constant, "every copy"
        if card is not None:
            number = self._program.pack.copies[card].bit_count() if card >= 0 else 0
            if number < 2:
                return thing
            which = "both copies" if number == 2 else f"all {number} copies"
        return evolve(thing, copies=f"{which} of {thing.tight}")


def _built_in(name: str, focus: Focus) -> Thing:
    known = NAMES[name]
    words, kind = known.words_at(after_the_play=focus.after_the_play), kind_of(known.type)
    if kind == "bool":
        subject, _, rest = words.partition(" is ")
        return whether(Says(Thing(subject), "be", rest))
    if not known.type.is_set:
        return Thing(words, kind)
    several = words.removeprefix("the ")
    if not _is_plural(several.split()[0]):
        return pile(words)
    return Thing(words, kind, re.sub(r"s\b", "", several, count=1), several, plural=True)


def built_in_attribute(owner: Thing, name: str, focus: Focus) -> Thing:
    known = _ATTRIBUTES[name]
    words = known.words_at(after_the_play=focus.after_the_play)
    if known.type == types.BOOL:
        verb, _, rest = words.partition(" ")
        return whether(Says(owner, verb, rest))
    return evolve(belonging(owner, words, known.type, focus), attribute=name)


def belonging(owner: Thing, words: str, type: Type, focus: Focus) -> Thing:
    """Something that a card, player or team has: "your hand", "the suit of the card led"."""
    if owner.possessive:
        whose = owner.possessive
    elif owner.element == focus.depth and not owner.part:
        whose = "their" if owner.kind == "player" else "its"
    elif owner.loose or owner.plural or owner.text.count(" ") > 2 or "'" in owner.text:
        whose = ""
    else:
        whose = f"{owner.text}'s"
    text = f"{whose} {words}" if whose else f"the {words} of {owner.tight}"
    part = f"{owner.part}'s {words}" if owner.part else words
    plural = _is_plural(words) and not words.startswith(("value ", "number of "))
    thing = Thing(text, kind_of(type))
    if type.is_set:
        where = f"{'among' if plural else 'in'} {text}"
        thing = group(thing.kind, f"of {owner.tight}" if words == "players" else where, text)
    return evolve(thing, plural=plural, element=owner.element, part=part, owner=owner)


def given_to(name: str, arguments: str) -> str:
    """A `define`'s arguments as they follow its name, which may end in its own preposition."""
    return arguments if name.endswith(("_of", "_for")) else f"for {arguments}"


def table_name(name: str) -> str:
    return "value " * name.startswith(_PREPOSITIONS) + term(name)


def named(name: str, type: Type) -> Thing:
    """A variable, `let` or `define` that holds some type of value."""
    kind, word = kind_of(type), term(name)
    if len(name) == 1 and kind not in ("int", "bool", "") and not type.is_set:
        return Thing(f"{noun(kind)} {word}", kind)
    if name.startswith(_PREPOSITIONS) and kind in ("card", "player", "team"):
        return group(kind, word) if type.is_set else Thing(f"the {kind} {word}", kind)
    if type.is_set and _is_plural(name):
        return Thing(f"the {word}", kind, f"{noun(kind)} among the {word}", word, plural=True)
    if type.is_set:
        one = f"{word} {noun(kind)}"
        return Thing(f"the {one}s", kind, one, f"{one}s", plural=True)
    if kind == "team" and _is_plural(name):
        return Thing(f"the {word}", kind, plural=True)
    # A card's name of two words, such as `called_ace`, has a noun of its own.
    has_noun = kind in name or (kind == "card" and "_" in name)
    if kind in ("card", "suit", "rank", "team") and not has_noun:
        return Thing(f"the {word} {kind}", kind)
    return Thing(word if kind in ("int", "bool", "") else f"the {word}", kind)


def _is_plural(words: str) -> bool:
    word = "".join(filter(str.isalpha, words))
    return word.endswith("s") and not word.endswith(("ss", "us"))

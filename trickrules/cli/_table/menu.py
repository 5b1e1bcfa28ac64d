"""The legal moves as a person picks among them.

A bare number never has two meanings: where a move takes a number, as a bid does, that is what a
number means, and no move is given a number to pick it by.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Final

from rich.text import Text

from trickrules import ir
from trickrules.cli._table import board, shorthand
from trickrules.cli._table.ink import Ink
from trickrules.engine import internals
from trickrules.engine.cards import Card, Move
from trickrules.engine.view import View
from trickrules.ir.types import Kind
from trickrules.present import phrases, trumps
from trickrules.present.cast import Cast

_NUMERIC: Final = (Kind.INT, Kind.PLAYER, Kind.TEAM, Kind.RANK)
_MOST_LISTED: Final = 8
"""More moves of several arguments than this, with one verb, are given as patterns."""
_MOST_NAMED: Final = 6


class Unclear(Exception):
    """What was typed names no move, or more than one."""


class Menu:
    """For a view whose seat is to move."""

    def __init__(self, cast: Cast, view: View) -> None:
        assert view.decision is not None
        self._cast, self._view, self._decision = cast, view, view.decision
        self._notation = internals.runtime(view).notation
        self._verbs = {move: internals.verb(view, move) for move in view.moves}
        acting_for = self._decision.acting_for
        self.mover = self._decision.seat if acting_for is None else acting_for
        """Whose move it is."""
        hand = set(internals.built_in(view, "hand")[self.mover])
        held = trumps.in_order(view.game, hand, internals.trump_tiers(view))
        with_cards = [m for m, verb in self._verbs.items() if verb.takes_cards]
        verb = next((move.verb for move in with_cards if move.args[0] in hand), "")
        of_cards = [Move(verb, (card,)) for card in held] if verb else []
        self._in_hand = [move for move in of_cards if move in self._verbs]
        self._others = [move for move in view.moves if move not in self._in_hand]
        counts = Counter(move.verb for move, verb in self._verbs.items() if verb.parts)
        self._patterned = {verb for verb, count in counts.items() if count > _MOST_LISTED}
        firsts = (v.parts[0].kind if v.parts else v.argument for v in self._verbs.values())
        has_marks = not (self._patterned or any(kind in _NUMERIC for kind in firsts))
        # In a choice of several cards, each card keeps its number from one pick to the next.
        cards = of_cards if self._decision.most else self._in_hand
        listed = (*cards, *self._others) if has_marks else ()
        self._numbers = {move: str(number) for number, move in enumerate(listed, 1)}

    def marks(self, hand: Sequence[Card], tick: str) -> list[str]:
        """What stands under each card: a tick if it is picked, or a mark if a move can take it."""
        legal = {move.args[0]: self._numbers.get(move, "^") for move in self._in_hand}
        picked, found = Counter(self._decision.picked), []
        for card in hand:
            picked[card] -= 1
            found.append(tick if picked[card] >= 0 else legal.get(card, ""))
        return found

    @property
    def usual(self) -> Move | None:
        """The move that Enter makes."""
        moves, decision = self._view.moves, self._decision
        if len(moves) == 1 or decision.optional:
            return moves[0]
        ends = (move for move in moves if move.verb == ir.DONE_VERB)
        return next(ends, None) if decision.picked else None

    @property
    def prompt(self) -> str:
        acting_for = self._decision.acting_for
        whose = "" if acting_for is None else f" for {self._cast.name(acting_for)}"
        verbs = dict.fromkeys(move.verb for move in self._view.moves if move != self.usual)
        ways = [*verbs, f"Enter for {self.usual}"] if self.usual else verbs
        return f"Your move{whose} ({', '.join(ways)})> "

    def lines(self, ink: Ink, width: int) -> list[Text]:
        """The question, the moves that the hand's marks do not show, and what bars the rest."""
        items = list(self._question(ink))
        if self._in_hand and not self._plays(self._in_hand[0]):
            items.append(ink.words(f"{self._in_hand[0].verb} any marked card"))
        for _, group in groupby(self._others, lambda move: id(self._verbs[move])):
            moves = list(group)
            verb = self._verbs[moves[0]]
            if verb.name in self._patterned if verb.parts else verb.argument is Kind.INT:
                patterns = shorthand.combinations([move.args for move in moves])
                items += (ink.words(f"{verb.name} {each}", "bold") for each in patterns)
            else:
                items += (self._item(ink, move) for move in moves)
        reasons = (ink.words(reason, "italic") for reason in dict.fromkeys(self._reasons()))
        return [*board.flowed(items, width), *board.flowed(reasons, width, gap=1)]

    def _question(self, ink: Ink) -> Iterator[Text]:
        """The decision's prompt, unless it would only list the verbs again."""
        decision = self._decision
        verbs = " ".join(phrases.label(move.verb) for move in self._view.moves)
        if _words(decision.prompt) - _words(f"{verbs} or a card"):
            text = self._cast.naming(decision.prompt)
            yield ink.words(text + "." * text[-1:].isalnum())
        if decision.picked:
            count = (
                f"Picked {len(decision.picked)} of {'up to ' * (decision.least != decision.most)}"
            )
            yield ink.phrase((f"{count}{decision.most}: ", *phrases.cards(decision.picked), "."))

    def _plays(self, move: Move) -> bool:
        return internals.card_played(self._view, move) is not None

    def _reasons(self) -> Iterator[str]:
        """A line for each rule. Beside the cards of a trick, a verb that is barred is left out."""
        barred: dict[int, list[tuple[Move, str]]] = {}
        verbs = {move.verb for move in self._view.moves}
        in_trick = self._decision.optional or any(map(self._plays, self._view.moves))
        for move, (site, message, _) in internals.refused(self._view).items():
            if move.verb in verbs or not in_trick:
                barred.setdefault(site, []).append((move, self._cast.naming(message).rstrip(".")))
        for _, ((move, message), *others) in sorted(barred.items()):
            is_clear = self._plays(move) or (others and all(m == message for _, m in others))
            yield f"{message}." if is_clear else f"Not `{move}`: {message}."

    def _item(self, ink: Ink, move: Move) -> Text:
        said, verb = self._cast.move(move), self._verbs[move]
        kinds = {verb.argument, *(part.kind for part in verb.parts)}
        if kinds & {Kind.PLAYER, Kind.TEAM}:
            said = (f"{move} (", *said[2:], ")")
        mark = f"[{self._numbers[move]}] " if self._numbers else ""
        return Text.assemble(mark, ink.phrase(said, "bold"))

    def exact(self, text: str) -> Move | None:
        """The legal move that is written so, if there is one."""
        move = self._notation.move(text)
        return move if move in self._verbs else None

    def read(self, text: str) -> Sequence[Move | str]:
        """The moves that some text stands for, legal or not. A trick may take just one."""
        if found := self._one(text):
            return [found]
        words = re.split(r"[\s,]+", text.strip(" ,"))
        verbs = {move.verb.casefold() for move in self._view.moves if move.args}
        verb = words.pop(0) if words[0].casefold() in verbs else ""
        if not words:
            raise Unclear(f"Say what to {verb}, as in `{self._first(verb)}`.")
        each = (self._one(f"{verb} {word}") or self._one(word) for word in words)
        moves = [move for move in each if move]
        if len(moves) < len(words) or (verb and moves[0].verb != self._first(verb).verb):
            return [text]
        if len(moves) > 1 and any(map(self._plays, moves)) and not self._decision.most:
            raise Unclear("Play one card at a time.")
        return moves

    def _first(self, verb: str) -> Move:
        return next(move for move in self._view.moves if move.verb.casefold() == verb.casefold())

    def _one(self, text: str) -> Move | None:
        if legal := self.exact(text):
            return legal
        if self._numbers and (number := re.fullmatch(r"\[?#?([0-9]{1,9})\]?", text)):
            return self._picked(int(number[1]))
        possible = list(dict.fromkeys(self._meanings(text)))
        legal_ones = [move for move in possible if move in self._verbs]
        if len(legal_ones) > 1:
            named = " or ".join(f"`{move}`" for move in legal_ones[:_MOST_NAMED])
            raise Unclear(f"Say which: {named}{' or another' * bool(legal_ones[_MOST_NAMED:])}.")
        return next(iter(legal_ones or possible), None) or self._notation.move(text)

    def _meanings(self, text: str) -> Iterator[Move]:
        """The moves that take a bare argument, a player's name, or the rank of a card."""
        view, wanted = self._view, " ".join(text.casefold().split())
        offered = (*view.moves, *internals.refused(view))
        for verb in dict.fromkeys(move.verb for move in offered if move.args):
            if found := self._notation.move(f"{verb} {text}"):
                yield found
        suits = internals.program(view).pack.suits
        symbols = {suit.name: suit.symbol.casefold() for suit in suits}
        yield from shorthand.abbreviated(text, [m for m in offered if m.args[1:]], symbols)
        for move in offered:
            match internals.verb(view, move).argument, move.args:
                case Kind.PLAYER, (seat,):
                    name = self._cast.name(seat)
                case Kind.CARD, (card,) if not card.rank.isdigit():
                    name = card.rank
                case _:
                    continue
            if wanted in (name.casefold(), f"{move.verb} {name}".casefold()):
                yield move

    def _picked(self, number: int) -> Move:
        count = len(self._numbers)
        if 1 <= number <= count:
            return list(self._numbers)[number - 1]
        # The 3 of a suit whose letter is O is easily read as thirty.
        if number % 10 == 0 and (card := next(self._meanings(f"{number // 10}O"), None)):
            return card
        span = "The only mark is [1]" if count == 1 else f"The marks run from [1] to [{count}]"
        raise Unclear(f"No move is marked [{number}]. {span}.")


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))

"""The legal moves as a person picks among them.

A bare number never has two meanings: where a move takes a number, as a bid does, that is what a
number means, and no move is given a number to pick it by.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Final

from rich.text import Text

from trickrules import ir
from trickrules.cli._table import board, shorthand
from trickrules.cli._table.ink import Ink
from trickrules.diagnostics import closest
from trickrules.engine import internals
from trickrules.engine.cards import Card, Move
from trickrules.engine.view import View
from trickrules.ir.types import Kind
from trickrules.present import phrases, prompts, trumps
from trickrules.present.cast import Cast
from trickrules.present.phrases import Phrase
from trickrules.present.spelling import Spelling, folded
from trickrules.present.translation.language import Filling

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
        self._words, self._spelling = cast.language, Spelling(cast)
        self._notation = internals.runtime(view).notation
        self._verbs = {move: internals.verb(view, move) for move in view.moves}
        acting_for = self._decision.acting_for
        self.mover = self._decision.seat if acting_for is None else acting_for
        """Whose move it is."""
        hand = set(internals.built_in(view, "hand")[self.mover])
        held = trumps.held(view, hand)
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
        words, usual, acting_for = self._words, self.usual, self._decision.acting_for
        verbs = dict.fromkeys(move.verb for move in self._view.moves if move != usual)
        ways = [self._spelling.verb(verb) for verb in verbs]
        if usual:
            ways.append(words.plain("Enter for {move}", move=self._spelling.move(usual)))
        asked = words.plain("Your move")
        if acting_for is not None:
            asked = words.plain("{deed} for {owner}", deed=asked, owner=self._cast.seat(acting_for))
        return f"{asked} ({', '.join(ways)})> "

    def lines(self, ink: Ink, width: int) -> list[Text]:
        """The question, the moves that the hand's marks do not show, and what bars the rest."""
        items = list(self._question(ink))
        if self._in_hand and not self._plays(self._in_hand[0]):
            items.append(
                ink.words(
                    self._words.plain(
                        "{verb} any marked card", verb=self._spelling.verb(self._in_hand[0].verb)
                    )
                )
            )
        for _, group in groupby(self._others, lambda move: id(self._verbs[move])):
            moves = list(group)
            verb = self._verbs[moves[0]]
            if verb.name in self._patterned if verb.parts else verb.argument is Kind.INT:
                patterns = shorthand.combinations(
                    list(map(self._spelling.arguments, moves)), self._words
                )
                name = self._spelling.verb(verb.name)
                items += (ink.words(f"{name} {each}", "bold") for each in patterns)
            else:
                items += (self._item(ink, move) for move in moves)
        reasons = (ink.words(reason, "italic") for reason in dict.fromkeys(self._reasons()))
        return [*board.flowed(items, width), *board.flowed(reasons, width, gap=1)]

    def _question(self, ink: Ink) -> Iterator[Text]:
        """The decision's prompt, unless it would only list the verbs again."""
        decision = self._decision
        verbs = " ".join(phrases.label(move.verb) for move in self._view.moves)
        if _words(decision.prompt) - _words(f"{verbs} or a card"):
            text = phrases.text(prompts.prompt(self._cast, decision))
            yield ink.words(text + "." * text[-1:].isalnum())
        if decision.picked:
            blanks: dict[str, Filling] = {
                "count": len(decision.picked),
                "most": decision.most or 0,
                "cards": phrases.cards(decision.picked),
            }
            yield ink.phrase(
                self._words.say("Picked {count} of {most}: {cards}.", **blanks)
                if decision.least == decision.most
                else self._words.say("Picked {count} of up to {most}: {cards}.", **blanks)
            )

    def _plays(self, move: Move) -> bool:
        return internals.card_played(self._view, move) is not None

    def _reasons(self) -> Iterator[str]:
        """A line for each rule. Beside the cards of a trick, a verb that is barred is left out."""
        barred: dict[int, list[tuple[Move, str]]] = {}
        verbs = {move.verb for move in self._view.moves}
        in_trick = self._decision.optional or any(map(self._plays, self._view.moves))
        for move, reason in internals.refused(self._view).items():
            if move.verb in verbs or not in_trick:
                barred.setdefault(reason.site, []).append((move, reason.message))
        for _, ((move, english), *others) in sorted(barred.items()):
            message = self._message(move)
            if self._plays(move) or (others and all(m == english for _, m in others)):
                yield _ended(message)
            else:
                yield _ended(self._not(move, message))

    def _message(self, move: Move | str) -> str:
        refusal = self._view.why_not(move)
        assert refusal is not None
        return phrases.text(prompts.refusal(self._cast, refusal)).rstrip(".")

    def _not(self, move: Move | str, message: str) -> str:
        typed = self._spelling.move(move)
        return self._words.plain("Not `{move}`: {reason}", move=typed, reason=message)

    def why_not(self, move: Move | str, commands: Iterable[str]) -> str | None:
        """Why a move is refused, with its rule, or with a move or command that is spelt like it."""
        refusal, words = self._view.why_not(move), self._words
        if refusal is None:
            return None
        message = self._message(move)
        if refusal.line is not None:
            # Only the English rule sheet has the rules' names.
            message = f"{message} (rule {refusal.rule})." if words.is_english else _ended(message)
            # Only a verb that takes cards is sure to be one that can follow "cannot".
            if isinstance(move, str) or not internals.verb(self._view, move).takes_cards:
                return self._not(move, message)
            typed = self._spelling.move(move)
            return words.plain("You cannot {move}. {reason}", move=typed, reason=message)
        choices = [*commands, *map(self._spelling.move, self._view.moves)]
        if refusal.rule == "unknown-move" and (close := closest(str(move), choices)):
            return f"{_ended(message)} {words.plain('Did you mean `{word}`?', word=close)}"
        return _ended(message)

    def _item(self, ink: Ink, move: Move) -> Text:
        """A move with no argument goes by its label, which can be typed too."""
        said = self._spelling.phrase(move) if move.args else self._offered(move)
        mark = f"[{self._numbers[move]}] " if self._numbers else ""
        return Text.assemble(mark, ink.phrase(said, "bold"))

    def _offered(self, move: Move) -> Phrase:
        """Its label, unless that would be read as another move."""
        said = self._cast.offered(move, self._decision.step)
        return said if self.exact(phrases.text(said)) == move else self._spelling.phrase(move)

    def exact(self, text: str) -> Move | None:
        """The legal move that is written or labelled so, if there is one."""
        for written in (text, self._spelling.notation(text)):
            if (move := self._notation.move(written)) in self._verbs:
                return move
        step, bare = self._decision.step, (move for move in self._others if not move.args)
        labelled = (
            m for m in bare if folded(phrases.text(self._cast.offered(m, step))) == folded(text)
        )
        return next(labelled, None)

    def read(self, text: str) -> Sequence[Move | str]:
        """The moves that some text stands for, legal or not. A trick may take just one."""
        if found := self.exact(text):
            return [found]
        typed, text = text, self._spelling.notation(text)
        if found := self._one(text):
            return [found]
        words = re.split(r"[\s,]+", text.strip(" ,"))
        verbs = {move.verb.casefold() for move in self._view.moves if move.args}
        verb = words.pop(0) if words[0].casefold() in verbs else ""
        if not words:
            first = self._first(verb)
            name, example = self._spelling.verb(first.verb), self._spelling.move(first)
            raise Unclear(
                self._words.plain("`{verb}` needs more, as in `{move}`.", verb=name, move=example)
            )
        each = (self._one(f"{verb} {word}") or self._one(word) for word in words)
        moves = [move for move in each if move]
        if len(moves) < len(words) or (verb and moves[0].verb != self._first(verb).verb):
            return [typed]
        if len(moves) > 1 and any(map(self._plays, moves)) and not self._decision.most:
            raise Unclear(self._words.plain("Play one card at a time."))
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
            named = [f"`{self._spelling.move(move)}`" for move in legal_ones[:_MOST_NAMED]]
            # Translators: Another move, at the end of a list of some.
            named += [self._words.plain("another")] * bool(legal_ones[_MOST_NAMED:])
            moves = self._words.listed(((each,) for each in named), "or")
            raise Unclear(self._words.plain("Say which: {moves}.", moves=moves))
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
        said = self._words.plural(
            count,
            "No move is marked [{number}]. The only mark is [{count}].",
            "No move is marked [{number}]. The marks run from [1] to [{count}].",
            number=str(number),
        )
        raise Unclear(phrases.text(said))


def _ended(text: str) -> str:
    return text if text.endswith(("?", "!")) else f"{text}."


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))

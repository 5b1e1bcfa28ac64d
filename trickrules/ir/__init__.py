"""The intermediate representation: all that a back end has to know. Private to trickrules.

A position is a flat list of words, its *slots*. A word is a signed 64-bit integer or a set, held
as a bit mask of up to 128 bits. `false`, `true` and `none` are 0, 1 and -1. A back end never
lets a word be a Python `bool`: only its field's type makes it one, as it leaves the engine.

Code is a collection of blocks. Every path through a block ends in `Goto`, `Ask` or `Stop`, and
no temporary outlives its block, so the slots alone are enough to resume a match.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from enum import Enum, IntEnum, auto
from typing import Final, Literal, TypeAlias

from attrs import astuple, field, frozen, has

NONE: Final = -1

POINT: Final = 0
"""The slot that holds the pending decision's key in `Program.points`, or `NONE` at the end."""
TURN: Final = 1
"""The slot that holds the seat that decides, or `NONE` at the end. See `Program.mover`."""
RESULT: Final = 2
"""The slot in which a probe leaves its answer."""
OFFER: Final = 3
"""The slot of a decision's first offer if that has one lane, as the cards for a trick do."""

LANE: Final = 60
"""How many numbers one slot of an offer covers."""

TRICK_VERB: Final = "play"
DONE_VERB: Final = "done"
WAIT_VERB: Final = "wait"
"""The language's own verbs: for a trick, to end a choice of several cards, and to say nothing."""

OPERATORS: Final[Mapping[str, Callable[..., int]]] = {
    # Numbers. Overflow and zero divisors are ruled out beforehand; division floors.
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.floordiv,
    "mod": operator.mod,
    "min": min,
    "max": max,
    "lt": operator.lt,
    "le": operator.le,
    # Any words.
    "eq": operator.eq,
    "ne": operator.ne,
    "not": operator.not_,
    "either": lambda first, second: first or second,
    # Sets. A bit's index is never negative.
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "without": lambda mask, removed: mask & ~removed,
    "shl": operator.lshift,
    "bit": lambda index: 1 << index,
    "has": lambda mask, index: mask >> index & 1,
    "count": int.bit_count,
    "low": lambda mask: (mask & -mask).bit_length() - 1,
}
"""What each `Op` means. Bits that `shl` pushes past the top of a word are never read."""


@frozen
class Const:
    value: int


@frozen
class Temp:
    number: int


@frozen
class Slot:
    """The slot at `index`, or at `index + offset`."""

    index: int
    offset: Expr | None = None


@frozen
class Lookup:
    """`Program.tables[table][index]`. As in Python, index -1 is the last entry."""

    table: int
    index: Expr


@frozen
class Op:
    name: str
    operands: tuple[Expr, ...]
    site: int = field(default=NONE, eq=False)
    """Where the ruleset makes this comparison, if it is the ruleset's own. Back ends ignore it."""


@frozen
class Select:
    """`then` if `condition` is not zero, else `otherwise`. Only the chosen side is safe to run."""

    condition: Expr
    then: Expr
    otherwise: Expr


@frozen
class Chosen:
    """The element of its offer that the move being applied picked. Only an offer's block has it."""


Expr: TypeAlias = Const | Temp | Slot | Lookup | Op | Select | Chosen
"""An expression has no effect and cannot fail."""


@frozen
class Set:
    target: Temp | Slot
    value: Expr


@frozen
class Checked:
    """Arithmetic that fails at `site` if the result does not fit 64 bits. No divisor is zero."""

    target: Temp
    name: str
    left: Expr
    right: Expr
    site: int


@frozen
class If:
    """Runs `then` if `condition` is not zero."""

    condition: Expr
    then: Block
    otherwise: Block


@frozen
class Loop:
    body: Block


@frozen
class Break:
    pass


@frozen
class Spend:
    """Count loop turns and work. Both counts restart at each decision.

    Fails at `site` once the turns pass `LOOP_TURNS` or the work passes `WORK`.
    """

    turns: int
    work: int
    site: int


@frozen
class Shuffle:
    """A `deal` statement begins."""


@frozen
class Draw:
    """Pick `count` random cards, at least one, of the `source` mask, which holds enough.

    They are meant for the pile in slot `pile`. No slot changes.
    """

    target: Temp
    source: Expr
    count: Expr
    pile: Expr


class EventKind(IntEnum):
    """Each kind's values, in order. The last of a kind marked * may be a secret."""

    ROUND_STARTED = 0  # round, dealer
    MOVED = 1  # * verb, mover, [decider, in a game with `act`], element
    DEALT = 2  # * source slot, target slot, count, cards
    CARDS_MOVED = 3  # * source slot, target slot, count, cards
    SHOWN = 4  # pile slot, cards
    TRICK_WON = 5  # trick number, winner, best card, cards
    PAID = 6  # source slot, target slot, amount
    VARIABLE_SET = 7  # * slot, value
    ELIMINATED = 8  # seat
    MATCH_OVER = 9  # winners
    PICKED = 10  # * verb, mover, count, [decider], cards: a choice of several cards has ended
    ANSWERED = 11  # * as MOVED, for an answer given `together`, once all are in
    OPENED = 12  # seat, cards
    ACTING = 13  # * agent, owner, count, the owner's cards
    ASIDE = 14  # decider, verb, element, whether it ends their choice: see `journal.put_aside`
    ROUND_ENDED = 15  # * none are given: it records the slots, as `journal.with_result` says
    RETIRED = 16  # seat. The host records it, while a decision waits


@frozen
class Event:
    """Record what happened; a playout skips this.

    With an `audience`, only the seats in that mask may know the last value. The bit above the
    last seat stands for spectators, and so for everyone.
    """

    kind: EventKind
    values: tuple[Expr, ...]
    audience: Expr | None = None
    step: str | None = ""
    """The running step: empty outside any, or `None` for whichever step is playing the trick."""


@frozen
class Dropped:
    """A note for observers: the rule at `site` took `mask`, maybe empty, out of an offer's slot."""

    site: int
    slot: Expr
    mask: Expr


@frozen
class Visit:
    """A note for observers: the part of the ruleset at `site` runs now."""

    site: int


@frozen
class Goto:
    block: int


@frozen
class Ask:
    """Put `point` in slot `POINT` and return, with `TURN` and the point's offers filled in."""

    point: int


@frozen
class Stop:
    """Return: the match is over, or a probe has its answer."""


@frozen
class Fail:
    site: int


Statement: TypeAlias = (
    Set
    | Checked
    | If
    | Loop
    | Break
    | Spend
    | Shuffle
    | Draw
    | Event
    | Dropped
    | Visit
    | Goto
    | Ask
    | Stop
    | Fail
)
Block: TypeAlias = tuple[Statement, ...]


class MoveKind(Enum):
    TRICK = auto()  # a card played to the trick
    CARD = auto()  # a card chosen for anything else
    VALUE = auto()  # a number, a suit, a seat or the like
    VALUES = auto()  # several arguments
    BARE = auto()  # a verb with no argument
    DONE = auto()  # the end of a choice of several cards


@frozen
class Several:
    """The slots that say how many cards an offer's picks must come to."""

    least: int
    most: int
    is_public: bool


@frozen
class Offer:
    """One verb of a decision.

    Bit `b` of slot `slot + lane` offers the element `base + lane * LANE + b`. Only numbers need
    a base or a second lane, a verb with no argument has the one element 0, and of equal cards
    only one is offered. To make the move, run `block` with the element as `Chosen`.
    """

    verb: int
    block: int
    slot: int
    lanes: int = 1
    base: Const | Slot = Const(0)
    kind: MoveKind = MoveKind.BARE
    secret: bool = False
    """Whether the mover alone sees the argument. Everyone sees the verb."""
    pile: str | None = None
    """The pile that the chosen card goes to, if `block` begins by moving it to a named pile."""
    several: Several | None = None
    """If each move is one pick of a choice of several cards."""
    label: str = ""


@frozen
class Point:
    """A decision. Its moves are in the order of its offers, then of their elements.

    Its key is also the block that fills in the offers, which is safe to run again.
    """

    kind: Literal["lead", "follow", "ask"]
    offers: tuple[Offer, ...]
    site: int
    step: str | None = None
    """The running step, or `None` for whichever step is playing the trick."""
    prompt: int | None = None
    """The site of the ruleset's own words for it."""
    optional: bool = False
    """Whether it lets someone speak out of turn. Its first offer is then `wait`."""
    waiting: int | None = None
    """For `ask ... together`, the slot of the set of movers who have yet to answer. Any of them
    can be made the mover, and the block run again for their offers."""


def statements(block: Block) -> Iterator[Statement]:
    """Every statement of a block, at any depth."""
    for statement in block:
        yield statement
        if isinstance(statement, If):
            yield from statements(statement.then)
            yield from statements(statement.otherwise)
        elif isinstance(statement, Loop):
            yield from statements(statement.body)


def slots_read(node: object) -> Iterator[Slot]:
    """Every slot that a block, a statement or an expression reads, at any depth."""
    if isinstance(node, Slot):
        yield node
    if isinstance(node, Set):
        node = (node.value, node.target.offset if isinstance(node.target, Slot) else None)
    elif has(type(node)):
        node = astuple(node, recurse=False)  # type: ignore[arg-type]
    for part in node if isinstance(node, tuple) else ():
        yield from slots_read(part)


def falls_through(block: Block) -> bool:
    """Whether control can run past the last statement."""
    match block[-1] if block else None:
        case Goto() | Ask() | Stop() | Fail() | Break():
            return False
        case If(_, then, otherwise):
            return falls_through(then) or falls_through(otherwise)
    return True

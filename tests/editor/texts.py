"""Rulesets for the editor's tests, and a way to point into them."""

import re

from trickrules.editor.documents import Position
from trickrules.editor.workspace import Workspace

BASE = """\
game Base "A small game"
players 3
option goal = 5 in 1..9 "Tricks to win"
deck french:
    points = {A: 11, else: 0}
choice level in low, high:
    worth = {low: 1, high: 2}
follow:
    rule follow_suit "Follow {led.suit}, for {goal}": must follows
round:
    var contract in level = low
    pile kitty seen by all
    # Twice the tricks.
    define doubled(p) = 2 * p.tricks
    step deal:
        deal 4 to players
        deal 1 to kitty
    step bidding:
        for p in players:
            ask p until stop "You have {p.total}":
                may bid b in level:
                    require higher "Bid more than {contract}": b > contract
                    contract = b
                may stop
    step play: play tricks
scoring:
    step tally:
        for p in players:
            let bonus = sum(p.won by points)
            p.total += doubled(p) * contract.worth + bonus
match:
    var total per player = 0
    score: total
    until: any(players where total >= goal)
    winners: highest(players by (total))

variant loose "Any card":
    drop rule follow_suit

example "A bid":
    with goal = 3, loose
    cards kitty: AS
    0: bid low is refused by higher
    0: bid high
    moves 0: stop
    expect contract == high and seat(0).total == 0
"""

CHILD = """\
game Child extends "base.trick" "With a bonus"
use "extra.trick"
option goal = 7
scoring:
    step reward after tally:
        dealer.total += prize
"""

PART = """\
define prize = 2 * goal
"""


def family(folder):
    """A workspace with the three files on disk, and their names."""
    texts = {"base.trick": BASE, "child.trick": CHILD, "extra.trick": PART}
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return Workspace(), *(str(folder.resolve() / name) for name in texts)


def opened(text, encoding="utf-16"):
    workspace = Workspace(encoding)
    workspace.put("mine", text)
    return workspace


def place(text, marked):
    """The position of the `|` in the one piece of the text that is `marked`, as UTF-16 has it."""
    piece = marked.replace("|", "", 1)
    assert text.count(piece) == 1, piece
    lines = re.split(r"\r\n|\r|\n", text[: text.index(piece) + marked.index("|")])
    return Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)


def under(text, where):
    """The text of a range within one line."""
    (line, start), (last, end) = where
    assert line == last
    units = re.split(r"\r\n|\r|\n", text)[line].encode("utf-16-le")
    return units[2 * start : 2 * end].decode("utf-16-le")

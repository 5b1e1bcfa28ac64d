"""The text of a new ruleset: a small whole game, or a child of another."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Final

from attrs import evolve

from trickrules.compiler.pipeline import compile_whole
from trickrules.diagnostics import printable
from trickrules.engine.notation import words
from trickrules.explore.examples import run_examples
from trickrules.explore.setups import Options
from trickrules.rules.in_effect import Option, Rules
from trickrules.rules.sources import Sources
from trickrules.syntax import decode, nodes

_WHOLE_GAME: Final = """\
game NAME "Take the most tricks. A turned card names trumps."
players 2..6 default 4

# Options are chosen when the game is loaded: --set rounds=5
option rounds = 3 in 1..99 "Rounds in a match"

# Or `spanish`, or `tarot`. To leave cards out, add a colon and `without: rank in {2, 3}`.
deck french

# The highest trump wins a trick, or else the highest card of the suit led.
ranking:
    trumps: suit == trump

# A rule binds only a player who can obey it. Rules for the first card of a trick go under `lead:`.
follow:
    rule follow_suit "Follow the suit led": must follows

# A round starts with every card in the stock, and runs its steps in order.
round:
    var trump: suit
    pile turnup seen by all
    define hand_size = 5

    step deal:
        deal hand_size to players
        deal 1 to turnup
        trump = the(turnup).suit
    step play: play tricks

scoring:
    step tally:
        for p in players: p.score += p.tricks

# These variables last from round to round. `until` is tested after each scoring.
match:
    var score per player = 0
    until: round_number == rounds
    winners: highest(players by score)


# A variant changes the rules when it is switched on: --set must_trump
variant must_trump "A player who cannot follow suit must play a trump":
    follow:
        rule trump_in "You cannot follow suit: play a trump": must is_trump


# An invariant must hold at every decision. An example fixes cards and says what must happen.
invariant even_hands "Everybody plays one card to every trick":
    max(players by count(hand)) - min(players by count(hand)) <= 1

example "A player follows suit, and a low trump beats an Ace":
    with players = 3
    cards 0: AS
    cards 1: 2S 3H
    cards 2: 2H 4D 5D 6D 7D
    cards turnup: 9H
    0: play AS
    1: play 3H is refused by follow_suit
    1: play 2S
    2: play 2H
    expect seat(2).tricks == 1
"""

_EXAMPLE: Final = """\
example "The first round comes to an end":
    skip until over or round_number == 2
"""


def game_name(stem: str) -> str:
    """A name for the `game` line, from any file name: `knock-out whist` gives `KnockOutWhist`."""
    parts = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", stem))
    name = "".join(word[0].upper() + word[1:] for word in parts)
    return name if name[:1].isalpha() else f"Game{name}"


def whole_game(name: str) -> str:
    return _WHOLE_GAME.replace("NAME", name, 1)


def child(name: str, written: str, parent: Sources, options: Options) -> str:
    """A ruleset that extends a parent, `written` so, and takes some options as its defaults."""
    rules = compile_whole(parent, options).rules
    lines = [
        f'game {name} extends {written} "{rules.header.name.text}, with house rules."',
        *_defaults(rules, options),
        "",
        "# Everything is inherited: write only what differs. To try a line, remove its `#`.",
        *_suggestions(rules, options),
        "",
        "# Examples are not inherited. One fixes cards, makes moves and says what must follow.",
    ]
    text = "\n".join(map(printable, lines)) + "\n"
    files = evolve(parent, files=(decode(text + _EXAMPLE, name), *parent.files))
    # `skip` always makes the first legal move, which in some games never ends a round.
    passes = all(trouble is None for _, trouble in run_examples(files))
    return text + (_EXAMPLE if passes else re.sub("(?m)^(?=.)", "# ", _EXAMPLE))


def _defaults(rules: Rules, options: Options) -> Iterator[str]:
    for name, value in options.items():
        if name == "players":
            yield f"players {', '.join(map(str, rules.seat_counts))} default {value}"
        else:
            yield f"option {name} = {words(value)}"


def _suggestions(rules: Rules, options: Options) -> Iterator[str]:
    # To change what a variant changes too would clash with it.
    patched = {
        name.text
        for node in nodes.walk(*rules.variants.values())
        if isinstance(name := getattr(node, "name", None), nodes.Name)
        and not isinstance(node, nodes.Attribute | nodes.Variant)
    }
    free = [o for o in rules.options.values() if o.name not in patched and o.name not in options]
    defines = (
        declared
        for name, declared in rules.declarations.items()
        if isinstance(declared, nodes.Define)
        and name not in patched
        and declared.span.source not in rules.parts
    )
    steps = [step.name.text for own in rules.steps.values() for step in own]
    groups = {
        "Change an option's default, or switch a variant on:": list(map(_option, free)),
        "Say what a name means instead:": [
            line for define in defines for line in define.span.text.rstrip().split("\n")
        ],
        'Drop a rule, or write `replace rule NAME "Its message": must ...`:': [
            f"drop rule {rule.name.text}  # {rule.message.text}"
            for own in rules.rules.values()
            for rule in own
            if rule.name.text not in patched
        ],
        "Add a rule:": [
            "lead:",
            '    rule lead_high "Lead your highest card": must card in highest(hand)',
        ],
    }
    for heading, lines in groups.items():
        if lines:
            yield from ("", f"# {heading}", *(f"# {line}" for line in lines))
    yield ""
    yield "# `replace step NAME:` and `drop step NAME` change a step. A new one can go `before` or"
    yield f"# `after` one. The steps are: {', '.join(steps)}."


def _option(option: Option) -> str:
    value = not option.default if isinstance(option.default, bool) else option.default
    listed = f": {', '.join(option.choices)}" if option.choices else ""
    return f"option {option.name} = {words(value)}  # {option.description}{listed}"

"""The texts that there are to translate, and the English that each is known by."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from pathlib import Path
from typing import Final

from attrs import frozen

from trickrules import ir
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.present.phrases import label, title
from trickrules.present.translation.catalogs import Key, blanks_of
from trickrules.present.translation.language import ENGINE, YOU_ALL
from trickrules.syntax import nodes, parse

BUILT_IN_VERBS: Final = (ir.TRICK_VERB, ir.DONE_VERB, ir.WAIT_VERB)
DRAW: Final = "draw"
"""Told like a move, when a player is dealt cards for their discards."""
DOES: Final = "does"
YOU_DO: Final = "you do"
"""The two `msgctxt`s of a move that is told: of another player, and of the one spoken to."""
SAYS: Final = "says"
"""The `msgctxt` of a move as its player says it aloud."""
_SPEAKING: Final = ("say", "plain", "plural", "do")
_SPEAKERS: Final = ("present/**/*.py", "cli/_table/*.py", "cli/_replay.py")
_WITH_FLAGS: Final = ("cli/_play.py", "cli/_replay.py", "cli/_common.py", "cli/_table/arguments.py")
_ABOUT_THE_FLAGS: Final = (
    *("Play a match against bots.", "Step through a saved match."),
    *("positional arguments", "options", "show this help message and exit"),
)
"""The rest of the `--help` of `play` and `replay`, which comes from argparse."""


@frozen
class Text:
    context: str | None
    text: str
    note: str = ""
    """For the translator."""
    plural: str | None = None
    place: tuple[str, int] | None = None

    @property
    def key(self) -> Key:
        return self.context, self.text


def move_text(words: str, arguments: int) -> str:
    """A verb or a label with blanks for its arguments: `bid {1}`, or `name trumps ({1})`."""
    if not arguments:
        return words
    blanks = " ".join(f"{{{index + 1}}}" for index in range(arguments))
    return f"{words} ({blanks})" if " " in words else f"{words} {blanks}"


def place_words(name: str, given: str | None, *, is_pile: bool) -> str:
    """A pile or a pot as it stands after "the". A label may bring its own article."""
    if given:
        return re.sub(r"(?i)^the\s+", "", given)
    return label(name) + " pile" * (is_pile and not name.endswith(("pile", "cards")))


def of_game(game: Game) -> list[Text]:
    """Those of every file of a game, with every variant, but not those of its examples."""
    files = internals.sources(game)
    trees = [parse(source) for source in (*files.in_order, *dict(files.decks).values())]
    header, joiner = internals.rules(game).header, internals.program(game).pack.joiner
    found = [_at(header, "game", title(game.name), "The game's name")]
    if header.description:
        found.append(_written(header.description, "What the game is about"))
    written = list(nodes.walk(*(item for tree in trees for item in tree.items)))
    choices = {node.name.text for node in written if isinstance(node, nodes.Choice)}
    for node in written:
        found += _of_node(node, joiner, choices)
    return once(found)


def of_engine() -> list[Text]:
    """The engine's and the terminal table's own, read from the calls that say them."""
    package = Path(__file__).parents[2]
    sentences = (
        text
        for pattern in _SPEAKERS
        for path in sorted(package.glob(pattern))
        for text in _of_module(path.read_text(encoding="utf-8"))
    )
    moves = (move_text(ir.TRICK_VERB, 1), ir.DONE_VERB, ir.WAIT_VERB, move_text(DRAW, 1))
    flags = (
        node.value.value
        for name in _WITH_FLAGS
        for node in ast.walk(ast.parse((package / name).read_text(encoding="utf-8")))
        if isinstance(node, ast.keyword) and node.arg == "help"
        if isinstance(node.value, ast.Constant)
    )
    helps = (Text(ENGINE, str(text), "In `--help`") for text in (*_ABOUT_THE_FLAGS, *flags))
    return once((*sentences, *helps, *(text for move in moves for text in _told(move))))


def _of_node(node: nodes.Node, joiner: str, choices: Set[str]) -> Iterator[Text]:
    match node:
        case nodes.Rule() | nodes.Require():
            yield _written(node.message, f"Why the rule `{node.name.text}` refuses a move")
        case nodes.Ask(prompt=nodes.Text() as prompt):
            yield _written(prompt, "What a player is asked")
        case nodes.May():
            yield from _of_offer(node)
        case nodes.Option() | nodes.Variant():
            name = node.name.text
            yield _at(node, "option", label(name), f"The name of the option `{name}`")
            if node.description:
                yield _written(node.description, f"What the option `{name}` does")
            if isinstance(node, nodes.Option):
                yield from _values(node.choices, name, choices)
        case nodes.Step():
            words = node.label.text if node.label else label(node.name.text)
            yield _at(node, "step", words, f"The step `{node.name.text}`, as a heading")
        case nodes.Choice():
            yield from _values(node.members, node.name.text)
        case nodes.Variable():
            yield from _values(node.symbols, node.name.text, choices)
            yield from _of_declared(node)
        case nodes.Pile() | nodes.Pot() | nodes.Display():
            yield from _of_declared(node)
        case nodes.Section(kind=nodes.Name(text="deck")):
            for item in nodes.walk(*node.items):
                yield from _of_deck(item, joiner)


def _of_deck(node: nodes.Node, joiner: str) -> Iterator[Text]:
    match node:
        case nodes.Words(name=nodes.Name(text="suits")):
            yield from (_at(word, "suit", word.name.text) for word in node.words)
        case nodes.Words(name=nodes.Name(text="ranks" | "extra" as kind)):
            for word in node.words:
                rank = (word.label or word.name).text
                card = f"{rank} {joiner} {{suit}}" if kind == "ranks" else rank
                yield _at(word, "rank", rank)
                yield _at(word, "card", f"the {card}", "A card in a sentence, with its article")


def _of_offer(node: nodes.May) -> Iterator[Text]:
    name, count = node.verb.text, len(node.arguments)
    # The verb itself is said when a move's offers have different labels.
    all_words = [label(name)] * (name not in BUILT_IN_VERBS)
    for words in (*all_words, *([node.label.text] if node.label else ())):
        yield _at(node, "move", words, f"The move `{name}`, on a button")
        if count:
            yield _at(node, "move", move_text(words, count), f"`{name}`, with what was chosen")
    words = node.label.text if node.label else label(name)
    if node.label or name not in BUILT_IN_VERBS:
        for text in dict.fromkeys([move_text(words, count), *[words] * node.secretly]):
            yield from (_at(node, each.context, text, each.note) for each in _told(text))
            yield _at(node, SAYS, text, "As the player says it aloud: “I pass”, “Truco!”")


def _told(move: str) -> Iterator[Text]:
    yield Text(DOES, move, "After a player's name, as in “Ana passes”. Leave the name out")
    yield Text(YOU_DO, move, "After “you”, as in “you pass”. Leave the pronoun out")


def _of_declared(node: nodes.Variable | nodes.Pile | nodes.Pot | nodes.Display) -> Iterator[Text]:
    name, given = node.name.text, node.label.text if node.label else None
    if not (name.startswith("_") and isinstance(node, nodes.Variable | nodes.Display)):
        yield _at(node, "name", given or label(name), f"`{name}`, as a heading")
    if isinstance(node, nodes.Pile | nodes.Pot):
        words = place_words(name, given, is_pile=isinstance(node, nodes.Pile))
        is_owned = isinstance(node, nodes.Pile) and node.per
        for whose in ("{owner}'s", "your") if is_owned else ("the",):
            yield _at(node, "place", f"{whose} {words}", f"`{name}`, in a sentence")


def _values(
    names: Sequence[nodes.Name], owner: str, choices: Set[str] = frozenset()
) -> Iterator[Text]:
    """A choice's name alone stands for its members, which are listed where it is declared."""
    if len(names) == 1 and names[0].text in choices:
        names = ()
    return (_at(name, "value", label(name.text), f"A value of `{owner}`") for name in names)


def _written(text: nodes.Text, note: str) -> Text:
    note += ". Copy each {…} as it is" * bool(blanks_of(text.text))
    return _at(text, None, text.text, note)


def _at(node: nodes.Node, context: str | None, text: str, note: str = "") -> Text:
    return Text(context, text, note, None, (Path(node.span.source.name).name, node.span.line))


def _of_module(source: str) -> Iterator[Text]:
    lines = source.split("\n")
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: call.lineno):
        name = ast.unparse(call.func).rpartition(".")[2]
        if name in _SPEAKING:
            constants = (each.value for each in call.args if isinstance(each, ast.Constant))
            said = [value for value in constants if isinstance(value, str)]
            note = _note_above(lines[: call.lineno - 1])
            if name == "plural":
                yield Text(ENGINE, said[0], note, said[1])
            else:
                yield from (Text(ENGINE, text, note) for text in said)
            if name == "do" and all(said[:2]):
                about_you = "When “you” are among the players, if that changes the verb"
                yield from (Text(YOU_ALL, text, about_you) for text in said[2:3])


def _note_above(lines: list[str]) -> str:
    note = ""
    while lines and lines[-1].lstrip().startswith("#"):
        note = f"{lines.pop().lstrip('# ')} {note}"
    return note.partition("Translators:")[2].strip()


def once(texts: Iterable[Text]) -> list[Text]:
    found: dict[Key, Text] = {}
    for text in texts:
        if text.text.strip():
            found.setdefault(text.key, text)
    return list(found.values())

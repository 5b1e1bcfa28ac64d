"""The words that can stand at the cursor.

The grammar gives the keywords. For names, a stand-in is put at the cursor and the line is made
whole, and the compiler tries every name that it knows in that place.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Final, get_args

from attrs import frozen

from trickrules.compiler.built_ins import BUILT_INS
from trickrules.compiler.expressions.functions import FUNCTIONS, usage
from trickrules.compiler.model import Symbol
from trickrules.editor import glossary, mentions
from trickrules.editor.analysis import Analysis
from trickrules.editor.documents import Position, Range
from trickrules.editor.hover import help_for
from trickrules.editor.mentions import Mention
from trickrules.editor.workspace import Workspace
from trickrules.ir import types
from trickrules.ir.program import SeenBy
from trickrules.rules import placement, sources
from trickrules.rules.in_effect import SETTINGS
from trickrules.syntax import blanks, nodes, parse
from trickrules.syntax.grammar import grammar
from trickrules.syntax.recovery.advice import FORMS
from trickrules.syntax.scanner import fits_a_name
from trickrules.syntax.source import Source
from trickrules.syntax.tokens import NAME, NUMBER, SECTION, TEXT, WORD_LIST
from trickrules.syntax.unfinished import Unfinished, unfinished

_STAND_IN: Final = "_cursor_"
_CONSTANTS: Final = ("true", "false", "none")
_IN_BLANK: Final = re.compile(r"\{[^{}]*$")
_PLACES: Final = {
    r"game NAME extends": "game",
    r"use": "part",
    r"SECTION": "deck",
    r"(drop|replace) step|(replace )?step .*(before|after)": "step",
    r"(drop|replace) rule|(replace )?rule .*(before|after)": "rule",
    r"(drop|replace) require": "require",
    r"(drop|replace) invariant": "invariant",
    r"(drop|replace) may|.*\bask .* until": "may",
    r"drop variant": "variant",
    r"drop display": "display",
    r"(.* )?do": "procedure",
    r"option|with( .* ,)?": "option variant",
    r"(option|variant|drop variant|with( .*)?) NAME =": "symbol",
    r".* refused by": "rule require",
    r".* per": "per",
    r".* seen by": "seen",
    r"var .*(:|set of)": "type choice",
    r"var .* in( .* ,)?": "choice",
    r"cards": "pile",
    r"cards .*:.*": "card",
    r"(choice .* )?NAME \|?= \{( .* ,)?": "symbol card",
    r"(moves )?NUMBER :( .* ,)?": "may play",
    r"(moves )?NUMBER : .*": "card symbol",
}
"""Where a name is no value: the terminals before it on its line, and the kinds that fit there."""
_FIXED: Final = {
    "per": ("player", "team"),
    "seen": get_args(SeenBy),
    "type": tuple(types.NAMED),
    "play": tuple(glossary.VERBS),
}
_ITEMS: Final = {
    "rule": nodes.Rule,
    "step": nodes.Step,
    "may": nodes.May,
    "var": nodes.Variable,
    "pile": nodes.Pile,
    "pot": nodes.Pot,
    "use": nodes.Use,
    "players": nodes.Players,
    "teams": nodes.Teams,
    "option": nodes.Option,
    "variant": nodes.Variant,
    "example": nodes.Example,
}
"""The keywords that the grammar takes in any section, and the compiler only in some."""


@frozen
class Completion:
    word: str
    kind: str
    """`keyword`, `card`, a role in the compiler's model, or the kind of an outline's heading."""
    detail: str = ""
    help: str = ""
    """Markdown."""


def completions(
    workspace: Workspace, name: str, position: Position
) -> tuple[Range, list[Completion]]:
    """The start of a word that they take the place of, and the words, the likeliest first."""
    document = workspace.document(name)
    text, cursor = document.source.text, document.offset(position)
    start = end = cursor
    while start and fits_a_name(text[start - 1]):
        start -= 1
    while end < len(text) and fits_a_name(text[end]):
        end += 1
    found: dict[str, Completion] = {}
    head = text[:start] + _STAND_IN
    if line := unfinished(Source(document.name, head)):
        for each in _fitting(workspace, name, line, head, text[end:]):
            found.setdefault(each.word, each)
    return document.between(start, cursor), list(found.values())


def _fitting(
    workspace: Workspace, name: str, line: Unfinished, head: str, tail: str
) -> Iterator[Completion]:
    table, position, tokens = grammar(), line.before_last, line.reading.tokens[:-1]
    below = tail[len(tail.partition("\n")[0]) :]
    if tokens[-1].type == TEXT:
        if _IN_BLANK.search(tokens[-1].text):
            texts = [tail, "}" + tail, '}"' + line.ending() + below]
            yield from _values(workspace, name, head, texts)
        return
    if position is None:
        return
    before = line.reading.terminals[: len(tokens) - 1]
    is_statement = table.after(position, "let") is not None
    keywords = [w for w in table.keywords_at(position) if not (is_statement and w in _CONSTANTS)]
    words = [Completion(word, "keyword", FORMS.get(word, "")) for word in keywords]
    if [token.text for token in tokens[:-1]] == ["ties", ":"]:
        words = [Completion(word, "keyword") for word in ("first", "last")]
    elif before[:2] == [NUMBER, ":"] and tokens[-2].text == "is":
        words = [Completion("refused", "keyword")]
    elif before[:2] == [WORD_LIST, ":"] and tokens[0].text == "order":
        pack, listed = workspace.analysis(name).pack, {token.text for token in tokens}
        ranks = [rank.name for rank in reversed(pack.ranks)] if pack else []
        yield from (Completion(word, "card") for word in ranks if word not in listed)
    elif table.after(position, "none") or before[-1:] == ["."]:
        values = _values(workspace, name, head, [tail, line.ending() + below])
        if is_statement:
            yield from words
        yield from (each for each in values if not (is_statement and each.kind == "card"))
    elif table.after(position, SECTION):
        section = line.heads[-1] if line.heads else ""
        for word in SETTINGS.get(section, ()):
            yield _explained(word, "setting", glossary.for_setting(section, word))
        for word in () if section in SETTINGS else SETTINGS:
            yield _explained(word, "section", glossary.for_section(word))
        home = section if section in SETTINGS else None
        words = [
            each
            for each in words
            # These two begin settings.
            if each.word not in ("next", "of")
            and placement.may_hold(home, _ITEMS.get(each.word, nodes.Node))
        ]
    elif table.after(position, NAME):
        kinds = next((k for p, k in _PLACES.items() if re.fullmatch(p, " ".join(before))), "")
        for kind in kinds.split():
            yield from _of_kind(workspace.analysis(name), kind, tokens[0].text)
    yield from words


def _explained(word: str, kind: str, entry: glossary.Entry | None) -> Completion:
    return Completion(word, kind, entry.model, entry.help) if entry else Completion(word, kind)


def _values(workspace: Workspace, name: str, head: str, tails: list[str]) -> Iterator[Completion]:
    """The names that the compiler takes for the stand-in, with the first tail that it can read."""
    is_attribute = re.search(rf"(?<!\.)\.\s*{_STAND_IN}$", head[-80:]) is not None
    fitting: dict[Symbol, types.Type] | None = None
    for tail in tails:
        analysis = workspace.supposing({name: head + tail}).analysis(name)
        if node := _stand_in(analysis.source, len(head)):
            model = analysis.ask(node.span)
            subject = node.subject if isinstance(node, nodes.Attribute) else None
            if model and (model.fitting or not subject or model.type(subject) != types.UNKNOWN):
                fitting, pack = model.fitting, model.pack
            break
    declared = {m.key.name: m for m in mentions.declarations(analysis) if m.key.space == "value"}
    if fitting is None:
        yield from _anything(declared.values(), is_attribute=is_attribute)
    for symbol, type in (fitting or {}).items():
        own = declared.get(symbol.name) if mentions.key_of(symbol).space == "value" else None
        detail = "" if type == types.UNKNOWN else str(type)
        if own and isinstance(own.node, nodes.Procedure):
            continue
        if own and isinstance(own.node, nodes.Define) and own.node.parameters:
            detail = usage(own.node)
        kind = "card" if symbol.role == "deck" else symbol.role
        yield Completion(symbol.name, kind, detail, help_for(symbol, pack))
    for word, function in () if is_attribute else FUNCTIONS.items():
        yield Completion(word, "function", function.written.replace("`", ""), f"{function.help}.")


def _stand_in(source: Source, end: int) -> nodes.Name | nodes.Attribute | None:
    for item in parse(source).items:
        if item.span.start <= end <= item.span.end:
            for node in nodes.walk(item, *blanks.inside(item)):
                name = node.name if isinstance(node, nodes.Attribute) else node
                is_it = isinstance(name, nodes.Name) and name.text == _STAND_IN
                if is_it and isinstance(node, nodes.Name | nodes.Attribute):
                    return node
    return None


def _anything(declared: Iterable[Mention], *, is_attribute: bool) -> Iterator[Completion]:
    """For a place that cannot be compiled, or an attribute of something whose type is unknown."""
    for each in declared:
        is_owned = isinstance(each.node, nodes.Table) or getattr(each.node, "per", None)
        if not is_attribute or (is_owned and not each.is_member):
            yield Completion(each.key.name, _kind(each))
    for known in BUILT_INS:
        if known.owners or not is_attribute:
            yield Completion(known.name, "built-in", str(known.type), f"{known.help}.")


def _of_kind(analysis: Analysis, kind: str, first_word: str) -> Iterator[Completion]:
    files = {"game": sources.bundled_names, "part": sources.part_names, "deck": sources.deck_names}
    if kind in files:
        if kind != "deck" or first_word == "deck":
            yield from (Completion(word, "file") for word in files[kind]())
    elif kind in _FIXED:
        yield from (Completion(word, "keyword") for word in _FIXED[kind])
    elif kind == "card":
        pack = analysis.pack
        for word in mentions.deck_words(pack):
            yield Completion(word, "card", help=help_for(Symbol("deck", word), pack))
    else:
        found = (each for each in mentions.declarations(analysis) if _kind(each) == kind)
        yield from (Completion(each.key.name, kind) for each in found if each.key.space != "local")


def _kind(declared: Mention) -> str:
    return "symbol" if declared.is_member else type(declared.node).__name__.lower()

"""What to say of the word under the cursor."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from textwrap import dedent
from typing import Final

from attrs import frozen

from trickrules.compiler.built_ins import ATTRIBUTES, BUILT_INS, NAMES
from trickrules.compiler.expressions.functions import FUNCTIONS
from trickrules.compiler.model import Meaning, Role, Symbol
from trickrules.editor import glossary, mentions, navigation
from trickrules.editor.analysis import Analysis, holds
from trickrules.editor.documents import Position, Range
from trickrules.editor.mentions import Mention
from trickrules.editor.workspace import Workspace
from trickrules.ir import types
from trickrules.ir.pack import Pack
from trickrules.syntax import nodes, parse
from trickrules.syntax.scanner import scan
from trickrules.syntax.source import Source, Span
from trickrules.syntax.tokens import NAME

_MOST_LINES: Final = 8
_OF_THE_LANGUAGE: Final[dict[str, Role]] = {
    role: role for role in ("built-in", "function", "element", "deck")
}


@frozen
class Hover:
    range: Range
    summary: str
    """Markdown, in which nothing of the user's stands but names."""
    code: str = ""
    """Lines of a ruleset."""

    @property
    def markdown(self) -> str:
        if not self.code:
            return self.summary
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", self.code))])
        return f"{self.summary}\n\n{fence}trick\n{self.code}\n{fence}"


def hover(workspace: Workspace, name: str, position: Position) -> Hover | None:
    analysis, document = workspace.analysis(name), workspace.document(name)
    offset = document.offset(position)
    if mention := mentions.at(analysis, offset):
        summary, code = _describe(analysis, mention)
        return Hover(document.range(mention.span), summary, code) if summary else None
    for span, entry in _words_of_the_language(document.source):
        if entry and holds(span, offset):
            return Hover(document.range(span), *entry)
    return None


def _words_of_the_language(source: Source) -> Iterator[tuple[Span, glossary.Entry | None]]:
    """Settings come before keywords, since `cards` and `next` are both."""
    for section in nodes.walk(parse(source)):
        if isinstance(section, nodes.Section):
            kinds = [kind for kind in (section.kind, section.also) if kind]
            yield from ((kind.span, glossary.for_section(kind.text)) for kind in kinds)
            for item, kind in product(section.items, kinds):
                if isinstance(item, nodes.Setting | nodes.Words):
                    yield item.name.span, glossary.for_setting(kind.text, item.name.text)
    for line in scan(source, []):
        # The tree lacks a section that has no sound line yet.
        if [token.spelling for token in line.tokens[1:]] == [":"]:
            yield line.tokens[0].span, glossary.for_section(line.tokens[0].spelling)
        yield from ((t.span, glossary.for_keyword(t.text)) for t in line.tokens if t.type == NAME)


def help_for(symbol: Symbol, pack: Pack | None) -> str:
    """A sentence on something that no ruleset declares."""
    name = symbol.name
    if symbol.role == "function":
        return f"{FUNCTIONS[name].help}."
    if symbol.role == "element":
        return f"The {name} that this is about."
    if symbol.role == "deck" and pack and name in pack.by_text:
        return f"The {_plain(pack.long_name(pack.by_text[name]))}."
    if symbol.role != "built-in":
        return ""
    known = (ATTRIBUTES[symbol.owner] if symbol.owner else NAMES).get(name)
    return f"{(known or next(each for each in BUILT_INS if each.name == name)).help}."


def _describe(analysis: Analysis, mention: Mention) -> tuple[str, str]:
    key = mention.key
    declared = (
        mention if mention.declares else next(iter(navigation.declared(analysis, mention)), None)
    )
    meaning = _meaning(analysis, mention)
    head = f"`{FUNCTIONS[key.name].written if key.space == 'function' else key.name}`"
    if meaning:
        head += f": {meaning.type}"
        is_fixed = meaning.constant not in (None, types.NO_NUMBER) and key.space == "value"
        if is_fixed and meaning.type == types.INT and _is_plain(analysis, meaning):
            head += f", {meaning.constant} by default"
    if key.space in _OF_THE_LANGUAGE:
        symbol = mention.symbol or Symbol(_OF_THE_LANGUAGE[key.space], key.name)
        words = help_for(symbol, analysis.pack)
        return f"{head}\n\n{words}".rstrip(), ""
    if declared is None and key.space == "may":
        return glossary.VERBS.get(key.name, ""), ""
    if declared is None:
        return head if meaning else "", ""
    if declared.span.source != analysis.source:
        head += f"\n\nFrom {_plain(Path(declared.span.source.name).name)}"
    return head, _declaration(declared)


def _meaning(analysis: Analysis, mention: Mention) -> Meaning | None:
    """Where a name is not read, it has the type of its value, or of its uses."""
    node = mention.node
    places = [node]
    if isinstance(node, nodes.Let | nodes.Define) and node.name.span == mention.span:
        places = [node.value]
    elif mention.key.space in ("value", "local"):
        same = (each for each in mentions.mentions(analysis) if each.key == mention.key)
        places = [each.node for each in (mention, *same) if each.symbol]
    found = (model.meanings.get(node.span) for model in analysis.models for node in places)
    return next((each for each in found if each and each.type != types.UNKNOWN), None)


def _is_plain(analysis: Analysis, meaning: Meaning) -> bool:
    """Whether a value is the one under the default options, and not under some variant."""
    return any(meaning is each for each in analysis.plain.model.meanings.values())


def _declaration(mention: Mention) -> str:
    """The lines that declare a name, below the comment that stands straight above them."""
    source, line = mention.span.source, mention.span.line
    lines, first, last = source.text.split("\n"), line, line
    if mention.key.space != "local":
        node = mention.node
        if isinstance(node, nodes.Define | nodes.Table | nodes.Rule | nodes.Require | nodes.Choice):
            first = node.span.line
            last = first + node.span.text.rstrip().count("\n")
        comments = {c.line for c in parse(source).comments if lines[c.line - 1].lstrip()[0] == "#"}
        last = min(last, first + _MOST_LINES)
        while first - 1 in comments:
            first -= 1
    return dedent("\n".join(lines[first - 1 : last]))


def _plain(text: str) -> str:
    """The user's words, with nothing in them taken for Markdown."""
    return re.sub(r"([\\`*_\[\]<>&!])", r"\\\1", text)

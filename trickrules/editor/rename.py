"""Gives a thing another name in every file, once it has seen that the rules stay the same."""

from collections import Counter
from pathlib import Path

from trickrules._resources import RULESETS
from trickrules.compiler.built_ins import BUILT_INS
from trickrules.editor import mentions
from trickrules.editor.analysis import Analysis
from trickrules.editor.documents import Document, Edit, Position, Range
from trickrules.editor.mentions import Key, Mention
from trickrules.editor.navigation import everywhere
from trickrules.editor.workspace import Workspace
from trickrules.ir import DONE_VERB, TRICK_VERB, WAIT_VERB
from trickrules.syntax import nodes, parse
from trickrules.syntax.scanner import scan
from trickrules.syntax.source import Span
from trickrules.syntax.tokens import NAME, RESERVED


class Unsafe(Exception):
    """Why a name cannot be changed."""


def renamable(workspace: Workspace, name: str, position: Position) -> Range:
    """The name at a position. Raises `Unsafe` if no new name would do."""
    mention = _target(workspace, name, position)
    _check_files(workspace, mention.key, *everywhere(workspace, name, mention.key))
    return workspace.locate(mention.span).range


def rename(workspace: Workspace, name: str, position: Position, new: str) -> dict[str, list[Edit]]:
    """The edits for each file. Raises `Unsafe`."""
    key = _target(workspace, name, position).key
    found, files = everywhere(workspace, name, key)
    _check_files(workspace, key, found, files)
    new = _one_name(new)
    if new == key.name:
        return {}
    before = [workspace.analysis(file) for file in files]
    for analysis in before:
        _check_free(analysis, key, new)
    edits: dict[str, list[Edit]] = {}
    for place in (workspace.locate(mention.span) for mention in found):
        edits.setdefault(place.file, []).append(Edit(place.range, new))
    after = workspace.supposing({f: workspace.document(f).edited(e) for f, e in edits.items()})
    for file, analysis in zip(files, before, strict=True):
        _check_same(analysis, after.analysis(file), {m.span for m in found}, key.name, new)
    return edits


def _target(workspace: Workspace, name: str, position: Position) -> Mention:
    mention = mentions.at(workspace.analysis(name), workspace.document(name).offset(position))
    if mention is None:
        raise Unsafe("there is no name here that the ruleset declares")
    if mention.key.space == "deck":
        raise Unsafe(f"`{mention.key.name}` is a word of the deck, from which cards are spelt")
    return mention


def _check_files(workspace: Workspace, key: Key, found: list[Mention], files: list[str]) -> None:
    for file in files:
        for error in workspace.analysis(file).unreadable:
            place = f"{Path(error.file).name}:{error.line}"
            raise Unsafe(f"mend the error at {place} first, since it may hide a `{key.name}`")
    if not any(mention.declares for mention in found):
        raise Unsafe(f"`{key.name}` is not a name that the ruleset declares")
    if key.space == "may" and any(key.name in _own_verbs(workspace.analysis(f)) for f in files):
        raise Unsafe(f"`{key.name}` is also a move of the language's own")
    touched = {workspace.document_of(mention.span.source).name for mention in found}
    for path in sorted(map(Path, touched)):
        if path.is_relative_to(RULESETS):
            raise Unsafe(f"`{key.name}` stands in {path.name}, which is bundled with trickrules")
    # A file whose `extends` or `use` is in error cannot be seen to build on these.
    for other in () if key.space == "local" else workspace.others(touched):
        is_linked = any(Path(file).name in other.text for file in touched)
        if is_linked and key.name in other.text and workspace.analysis(other.name).unreadable:
            raise Unsafe(f"mend {Path(other.name).name} first, since it may use `{key.name}`")


def _own_verbs(analysis: Analysis) -> list[str]:
    """The verbs that an example may use with no `may` for them."""
    verbs = [TRICK_VERB]
    for node in nodes.walk(*map(parse, analysis.files)):
        match node:
            case nodes.Argument(count=nodes.Node()) | nodes.Setting(name=nodes.Name(text="cards")):
                verbs.append(DONE_VERB)
            case nodes.May(by=nodes.Node()):
                verbs.append(WAIT_VERB)
    return verbs


def _one_name(new: str) -> str:
    source = Document("", new, "utf-32").source
    tokens = [token for line in scan(source, []) for token in line.tokens]
    if [(token.type, token.span.text) for token in tokens] != [(NAME, source.text.strip())]:
        raise Unsafe(f"`{new}` is not a name: write one word, of letters, digits and `_`")
    if tokens[0].text in RESERVED:
        raise Unsafe(f"`{new}` is a word of the language")
    return tokens[0].text


def _check_free(analysis: Analysis, key: Key, new: str) -> None:
    """A second declaration would be no error in a patch, where it takes the first one's place."""
    for other in mentions.declarations(analysis) if key.space != "local" else ():
        if other.key == Key(key.space, new):
            raise Unsafe(f"`{new}` is taken, at {_place(other.span)}")
    taken = {
        "value": [*(each.name for each in BUILT_INS), *mentions.deck_words(analysis.pack)],
        "may": _own_verbs(analysis),
    }
    if new in taken.get(key.space, ()):
        raise Unsafe(f"`{new}` already means something in this game")


def _check_same(before: Analysis, after: Analysis, renamed: set[Span], old: str, new: str) -> None:
    """Every name must still stand for what it did, and no error may be new."""
    for error in after.unreadable:
        raise Unsafe(f"`{new}` cannot stand at {Path(error.file).name}:{error.line}")
    ours, theirs = mentions.mentions(before), mentions.mentions(after)
    for mention, was, becomes in zip(ours, _meanings(ours), _meanings(theirs), strict=False):
        name = new if mention.span in renamed else mention.key.name
        if (*was[:2], name) != becomes and not (mention.by_spelling and mention.key.name == old):
            raise Unsafe(
                f"with `{new}`, the name at {_place(mention.span)} would change its meaning"
            )
    if len(ours) != len(theirs):
        raise Unsafe(f"`{new}` is already used for something else")
    for _, line, _ in _errors(after) - _errors(before):
        raise Unsafe(f"`{new}` would cause an error at line {line}")
    first, second = before.plain.compiled, after.plain.compiled
    if first and second:
        score = first.program.score
        if second.program.score not in (score, new if score == old else score):
            raise Unsafe("this changes which number is the score: name it with `score:` first")


def _meanings(found: list[Mention]) -> list[tuple[str, int | None, str]]:
    """What each mention stands for, in terms that do not move when a name gets longer."""
    index = {mention.span: number for number, mention in enumerate(found)}
    keys = (mention.key for mention in found)
    return [(k.space, index.get(k.declared_at) if k.declared_at else None, k.name) for k in keys]


def _errors(analysis: Analysis) -> Counter[tuple[str, int, str]]:
    errors = (*analysis.errors, *(error for run in analysis.variants() for error in run.errors))
    return Counter((error.file, error.line, error.code) for error in errors)


def _place(span: Span) -> str:
    return f"{Path(span.source.name).name}:{span.line}"

"""Where a name is declared, and everywhere that it stands."""

from contextlib import suppress
from pathlib import Path

from trickrules._resources import DECKS, PARTS, RULESETS
from trickrules.editor import mentions
from trickrules.editor.analysis import Analysis, holds
from trickrules.editor.documents import Location, Position, Range
from trickrules.editor.mentions import Key, Mention
from trickrules.editor.workspace import Workspace
from trickrules.errors import RulesetError
from trickrules.rules.sources import named_path
from trickrules.syntax import nodes, parse
from trickrules.syntax.source import Draft, Span


def definitions(workspace: Workspace, name: str, position: Position) -> list[Location]:
    """The declaration in effect. From a patch's own, it is those that the patch changes."""
    analysis, offset = workspace.analysis(name), workspace.document(name).offset(position)
    if mention := mentions.at(analysis, offset):
        return [workspace.locate(each.span) for each in declared(analysis, mention)]
    if path := _file_at(analysis, name, offset):
        with suppress(OSError, ValueError, RulesetError):
            top = Position(0, 0)
            return [Location(workspace.document(str(path)).name, Range(top, top))]
    return []


def declared(analysis: Analysis, mention: Mention) -> list[Mention]:
    found = [m for m in mentions.mentions(analysis) if m.declares and m.key == mention.key]
    if mention.declares:
        return found[: found.index(mention)] or [mention]
    in_effect = mention.symbol.declared_at if mention.symbol else None
    return [each for each in found if each.span == in_effect] or found


def references(
    workspace: Workspace, name: str, position: Position, *, with_declarations: bool = True
) -> list[Location]:
    mention = mentions.at(workspace.analysis(name), workspace.document(name).offset(position))
    found = everywhere(workspace, name, mention.key)[0] if mention else []
    return [workspace.locate(m.span) for m in found if with_declarations or not m.declares]


def everywhere(workspace: Workspace, name: str, key: Key) -> tuple[list[Mention], list[str]]:
    """Each mention of a thing, and the names of the user's files that were searched.

    A file is searched if it has a mention itself, or builds on one of the user's that does.
    """
    searched = {workspace.document(name).name: workspace.analysis(name)}
    while True:
        found = _merged(list(searched.values()), key)
        files = {each.span.source for each in found if isinstance(each.span.source, Draft)}
        names = sorted(file.name for file in files)
        others = [] if key.space == "local" else [d.name for d in workspace.others(names)]
        unseen = (other for other in dict.fromkeys([*names, *others]) if other not in searched)
        analyses = ((other, workspace.analysis(other)) for other in unseen)
        more = {other: each for other, each in analyses if files & {*each.own.in_order}}
        if not more:
            return found, list(searched)
        searched |= more


def _merged(analyses: list[Analysis], key: Key) -> list[Mention]:
    """What one game never compiles another may, and then that one knows better."""
    best: dict[Span, Mention] = {}
    for mention in (each for analysis in analyses for each in mentions.mentions(analysis)):
        if mention.key.name == key.name:
            known = best.get(mention.span)
            if not known or (not mention.by_spelling and (known.by_spelling or mention.key == key)):
                best[mention.span] = mention
    return [mention for mention in best.values() if mention.key == key]


def _file_at(analysis: Analysis, name: str, offset: int) -> Path | None:
    """The file that is named after `extends`, `use` or `deck`."""
    for node in nodes.walk(parse(analysis.source)):
        match node:
            case nodes.Header(parent=nodes.Node() as link):
                folder = RULESETS
            case nodes.Use(part=link):
                folder = PARTS
            case nodes.Section(base=nodes.Name() as link):
                folder = DECKS
            case _:
                continue
        if holds(link.span, offset):
            if isinstance(link, nodes.Name):
                return folder / f"{link.text}.trick"
            return named_path(Path(name), link.text) if Path(name).is_absolute() else None
    return None

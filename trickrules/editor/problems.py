"""The errors and warnings of a file that can be found without playing it."""

from collections.abc import Iterator
from enum import IntEnum, auto
from pathlib import Path
from typing import Literal

from attrs import evolve, frozen

from trickrules.authoring.lints import lint
from trickrules.authoring.unused import unused_names
from trickrules.diagnostics import Diagnostic
from trickrules.editor.analysis import Analysis, Run
from trickrules.editor.documents import Document, Location, Position, Range
from trickrules.editor.fixes import Fix, fixes
from trickrules.editor.workspace import Workspace
from trickrules.syntax import nodes, parse
from trickrules.syntax.source import Span


class Depth(IntEnum):
    """How far to look. Each costs more compiles than the one before, and reuses its work."""

    PLAIN = auto()
    """The game with its default options."""
    WHOLE = auto()
    """The errors in examples and in variants that are off too, as for `load`."""
    THOROUGH = auto()
    """What shows only with one variant switched."""


@frozen
class Problem:
    range: Range
    severity: Literal["error", "warning"]
    code: str
    message: str
    hint: str
    cause: Location | None = None
    """The place at fault, if it is in another file."""
    fixes: tuple[Fix, ...] = ()


def problems(workspace: Workspace, name: str, depth: Depth = Depth.WHOLE) -> list[Problem]:
    document = workspace.document(name)
    if document.refusal:
        return [_problem(document.faulty(found), found) for found in document.refusal]
    analysis = workspace.analysis(name)
    listed = []
    for found, note in _diagnostics(analysis, depth).items():
        if found.file == document.name:
            listed.append(_own(document, found, note))
        elif found.severity == "error" and analysis.game == analysis.own:
            here = document.range(_link(analysis, found.file))
            note += f" (in {found.file}, line {found.line})"
            listed.append(_problem(here, found, note, _cause(workspace, analysis, found)))
    return sorted(listed, key=lambda problem: problem.range)


def problems_on(workspace: Workspace, name: str, line: int) -> tuple[Range, list[Problem]] | None:
    """The example or variant on a line, if there is one, and its errors alone."""
    document = workspace.document(name)
    offset = document.offset(Position(line, 0))
    if document.refusal or not (alone := workspace.analysis(name).alone(offset)):
        return None
    span, errors = alone
    return document.range(span), [_own(document, found) for found in errors]


def _own(document: Document, found: Diagnostic, note: str = "") -> Problem:
    problem = _problem(document.faulty(found), found, note)
    return evolve(problem, fixes=tuple(fixes(document, found)))


def _diagnostics(analysis: Analysis, depth: Depth) -> dict[Diagnostic, str]:
    """Those of all the game's files, each with the options that it takes to see it, in words."""
    if not analysis.is_playable:
        return dict.fromkeys(analysis.unreadable, "")
    if errors := analysis.plain.errors if depth is Depth.PLAIN else analysis.errors:
        return dict.fromkeys(errors, "")
    thorough = depth is Depth.THOROUGH
    models = analysis.models if thorough else [analysis.plain.model]
    found = dict.fromkeys(unused_names(analysis.game, models), "")
    for run in (analysis.plain, *(analysis.variants() if thorough else ())):
        note = "".join(f" (with {n} = {str(v).lower()})" for n, v in run.options.items())
        for each in _of_run(run):
            found.setdefault(each, note)
    return found


def _of_run(run: Run) -> Iterator[Diagnostic]:
    yield from run.errors
    if run.compiled:
        yield from lint(run.compiled.rules, run.compiled.program.pack, run.model)


def _problem(
    where: Range, found: Diagnostic, note: str = "", cause: Location | None = None
) -> Problem:
    return Problem(where, found.severity, found.code, found.message + note, found.hint, cause)


def _link(analysis: Analysis, file: str) -> Span:
    """The `use` or `extends` by which another file's error comes to matter."""
    source, tree = analysis.source, parse(analysis.source)
    uses = [item.part for item in tree.items if isinstance(item, nodes.Use)]
    stem = file.removesuffix(".trick")
    direct = [use for use in uses if stem.endswith(use.text.removesuffix(".trick").lstrip("./"))]
    parent = [tree.header.parent] if tree.header and tree.header.parent else []
    return next((node.span for node in (*direct, *parent, *uses)), Span(source, 0, 0, 1, 1))


def _cause(workspace: Workspace, analysis: Analysis, found: Diagnostic) -> Location | None:
    for source in analysis.files:
        if source.name == found.file:
            document = workspace.document_of(source)
            return Location(document.name, document.faulty(found))
    line = Position(found.line - 1, 0)
    return Location(found.file, Range(line, line)) if Path(found.file).is_absolute() else None

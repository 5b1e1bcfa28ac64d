"""What is public is promised for good, so `public_api.txt` may gain lines and never lose one."""

import importlib
import inspect
import os
import pkgutil
import re
from pathlib import Path

import attrs
import pytest

import trickrules
from trickrules.cli._main import COMMANDS, main

PINNED = Path(__file__).with_name("public_api.txt")
RELEASED = sorted(PINNED.parent.glob("release/*/public_api.txt"))
PUBLIC = [
    "",
    ".bots",
    ".cli",
    ".editing",
    ".events",
    ".pettingzoo",
    ".rl",
    ".simulation",
    ".testing",
    ".testing.stateful",
]
CONSTRUCTED = ("RandomBot", "SearchBot", "Encoder", ".Env", ".Batch", ".Draft")
# These two defaults now depend on the `fast` extra. Without it they are the released numbers.
SET_BY_THE_ENGINE = r"^(trickrules\.testing\.(?:check|diff)\(.*effort=)\d+"
STAGES = {
    *("syntax", "rules", "ir", "compiler", "backends", "engine"),
    *("sampling", "present", "explore", "authoring", "editor"),
}


def signature(function):
    """Names, kinds and defaults: what a caller depends on."""
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def describe(name, thing):
    if inspect.isclass(thing):
        ours = [base for base in thing.__mro__ if base.__module__.startswith("trickrules")]
        is_error = issubclass(thing, Exception)
        yield f"{name}({', '.join(b.__name__ for b in thing.__bases__)})" if is_error else name
        if attrs.has(thing):
            yield from (f"{name}.{f.name}" for f in attrs.fields(thing) if f.name[0] != "_")
        members = {key: value for base in reversed(ours) for key, value in vars(base).items()}
        for key, member in sorted(members.items()):
            is_constructor = key == "__init__" and name.endswith(CONSTRUCTED)
            if (is_constructor or key[0] != "_") and not inspect.ismemberdescriptor(member):
                yield f"{name}.{key}{signature(member) if inspect.isfunction(member) else ''}"
    else:
        yield f"{name}{signature(thing) if callable(thing) else ''}"


def surface(capsys):
    described = {}
    for module in (importlib.import_module(f"trickrules{suffix}") for suffix in PUBLIC):
        for name in module.__all__:
            thing, full = getattr(module, name), f"{module.__name__}.{name}"
            if described.setdefault(id(thing), full) == full:
                yield from describe(full, thing)
            else:
                yield f"{full} is {described[id(thing)]}"
    for command in COMMANDS:
        with pytest.raises(SystemExit):
            main([command, "--help"])
        usage = capsys.readouterr().out.partition("\n\n")[0]
        yield from (
            f"$ {command} {flag}" for flag in re.findall(r"(?<![\w-])--?[a-z][\w-]*", usage)
        )


def keeps(line, released):
    """Whether a line is the released one, but perhaps for new keywords that have defaults."""
    if line.endswith(options := ", **options)"):
        line, released = (each.replace(options, ")") for each in (line, released))
    start, rest = released[:-1], line[len(released) - 1 :]
    if not released.endswith(")") or not line.startswith(start):
        return line == released
    added = rest[:-1].split(", ")
    at_a_comma = start.endswith("(") or added.pop(0) == ""
    return at_a_comma and all(each in ("", "*") or "=" in each for each in added)


def lost(lines):
    released = (line for path in RELEASED for line in path.read_text("utf-8").splitlines())
    released = (re.sub(SET_BY_THE_ENGINE, r"\1None", line) for line in released)
    return [old for old in released if not any(keeps(line, old) for line in lines)]


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("f(a, b=1)", True),
        ("f(a, b=1, *, c=None)", True),
        ("f(a, b=1, *, c)", False),
        ("f(a, b=10)", False),
        ("f(a)", False),
    ],
)
def test_a_signature_may_gain_only_arguments_with_defaults(line, kept):
    assert keeps(line, "f(a, b=1)") == kept


def test_the_public_names_and_signatures_are_pinned(capsys):
    pytest.importorskip("pettingzoo")
    lines = list(surface(capsys))
    assert not lost(lines), "released, and so promised for good"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        PINNED.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
    assert lines == PINNED.read_text(encoding="utf-8").splitlines()


def test_every_other_module_is_plainly_private():
    root = PINNED.parents[1]
    pages = [root / "README.md", *root.glob("docs/**/*.md"), *root.glob("examples/**/*.py")]
    manual = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    assert "import trickrules" in manual
    for module in pkgutil.iter_modules(trickrules.__path__):
        if module.name in STAGES:
            stage = rf"trickrules(\.| import ){module.name}"
            assert not re.search(rf"(from|import) {stage}\b", manual), f"the docs import {stage}"
        elif module.ispkg and module.name[0] != "_":
            inner = pkgutil.iter_modules([str(Path(trickrules.__path__[0], module.name))])
            unmarked = {f".{module.name}.{each.name}" for each in inner if each.name[0] != "_"}
            assert unmarked <= set(PUBLIC)
        elif module.name[0] != "_" and f".{module.name}" not in PUBLIC:
            names = importlib.import_module(f"trickrules.{module.name}").__all__
            assert set(names) <= set(trickrules.__all__)

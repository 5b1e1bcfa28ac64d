"""The README, the manual and the docstrings say only what is true."""

import doctest
import importlib
import pkgutil
import re
import sys
import textwrap
import types
from pathlib import Path

import pytest

import trickrules
from tests.conformance.suite import CASES
from trickrules.explore.examples import run_examples

ROOT = Path(__file__).parent.parent
FENCE = re.compile(r"^( *)```(python|trick|po)\b(.*?)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


def snippets(page):
    text = page.read_text(encoding="utf-8")
    for found in FENCE.finditer(text):
        code = textwrap.dedent(found[4])
        if include := re.fullmatch(r'--8<-- "(.*)"\n', code):
            code = (ROOT / include[1]).read_text(encoding="utf-8")
        title = re.search(r'title="(.*)"', found[3])
        yield found[2], title and title[1], text.count("\n", 0, found.start(4)), code


PAGES = [
    page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))) if any(snippets(page))
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_snippet_runs(page, tmp_path, monkeypatch):
    """A page's Python runs in order as one script, in a folder with the page's titled files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    script = types.ModuleType("snippets")
    monkeypatch.setitem(sys.modules, "snippets", script)
    for language, title, line, code in snippets(page):
        path = tmp_path / (title or f"snippet.{language}")
        path.write_text(code, encoding="utf-8")
        if language == "po":
            continue
        if language == "trick":
            game = trickrules.load(path)
            assert game.start(seed=0).moves
            if "games" not in page.parts:
                assert [str(failed) for _, failed in run_examples(game._sources) if failed] == []
        elif code.startswith(">>>"):
            test = doctest.DocTestParser().get_doctest(
                code, vars(script), page.name, str(page), line
            )
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            vars(script).update(test.globs)
        else:
            known = dict(vars(script))
            exec(compile("\n" * line + code, str(page), "exec"), vars(script))
            for name, test in list(vars(script).items()):
                if name.startswith("test_") and known.get(name) is not test:
                    test()


def modules_with_examples():
    for module in pkgutil.walk_packages(trickrules.__path__, "trickrules."):
        path = Path(module.module_finder.find_spec(module.name).origin)
        if ">>>" in path.read_text(encoding="utf-8"):
            yield module.name


@pytest.mark.parametrize("name", list(modules_with_examples()))
def test_every_docstring_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testmod(importlib.import_module(name))
    assert result.attempted and not result.failed


def test_ci_runs_the_readmes_test_command():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (command,) = re.findall(r"^python3 .*pytest.*$", readme, re.MULTILINE)
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8")


def test_every_diagnostic_code_is_in_the_manual():
    snapshots = "".join(
        path.read_text(encoding="utf-8") for path in ROOT.glob("tests/*/mistakes.txt")
    )
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("trickrules/**/*.py"))
    codes = {
        *re.findall(r"^error\[(.*?)\]", snapshots, re.MULTILINE),
        *re.findall(r'\.(?:diagnostic|error|fatal|failure)\(\s*(?:[\w.]+,\s*)?"([a-z-]+)"', source),
        *(case.fails for case in CASES if case.fails),
    }
    manual = (ROOT / "docs" / "diagnostics.md").read_text(encoding="utf-8")
    assert len(codes) > 80
    assert {code for code in codes if f"`{code}`" not in manual} == set()

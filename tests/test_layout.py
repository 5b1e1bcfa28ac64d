"""The rules of the layout that import-linter's layers do not cover."""

import re
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

ROOT = Path(__file__).parent.parent

CIRCLES = [
    # Methods that import when they are called.
    ("engine.events", "present.wording"),
    ("engine.position", "present.notebook"),
    ("engine.state", "engine.cursor"),
    ("engine.state", "engine.saves"),
    ("engine.view", "sampling"),
    # The types of `.game` and of `view.sample()`.
    ("engine.values", "engine.game"),
    ("engine.state", "engine.game"),
    ("engine.view", "engine.game"),
    ("engine.view", "engine.state"),
]
"""The imports that may close a circle."""


@pytest.fixture(scope="module")
def graph():
    """Every import, with those inside functions and under `TYPE_CHECKING`."""
    return grimp.build_graph("trickrules", cache_dir=None)


def test_no_import_closes_a_circle_but_those_listed(graph):
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    for importer, imported in CIRCLES:
        imports[f"trickrules.{importer}"].remove(f"trickrules.{imported}")
    # A circle raises `CycleError`, which names its modules.
    assert set(TopologicalSorter(imports).static_order()) == graph.modules


def test_no_folder_has_more_than_twenty_modules():
    sizes = Counter(path.parent for path in (ROOT / "trickrules").rglob("*.py"))
    folder, size = sizes.most_common(1)[0]
    assert size <= 20, folder


def test_the_tests_import_nothing_from_the_benchmarks():
    importing = re.compile(r"^\s*(from|import) benchmarks\b", re.MULTILINE)
    tests = (ROOT / "tests").rglob("*.py")
    assert [path for path in tests if importing.search(path.read_text(encoding="utf-8"))] == []

"""The VS Code extension: its colours, and that it can be packaged."""

import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.constructs import TEXTS
from tests.needs import need_node
from trickrules._resources import RULESETS
from trickrules.syntax import decode, parse
from trickrules.syntax.grammar import grammar
from trickrules.syntax.layout import arrange
from trickrules.syntax.recognizer import recognize
from trickrules.syntax.scanner import scan
from trickrules.syntax.tokens import NAME, NUMBER, TEXT, WORD_LIST

HERE = Path(__file__).parent
EXTENSION = HERE.parents[1] / "editors" / "vscode"
KEYWORD = ("keyword.control", "storage.type", "constant.language")
AWKWARD = """\
pot pot “a # b” # c "d
step to "\\"if\\" 🂡" after from: deal += to
step deal: move to to from
define años(by) = not(by in {A♠, 10♥}) if by else none
"""


def test_the_colours_know_the_grammars_keywords_and_no_others():
    text = (EXTENSION / "trick.tmLanguage.json").read_text(encoding="utf-8")
    patterns = " ".join(re.findall(r'"(?:match|begin|end)": (".*")', text))
    words = set(re.findall(r"[a-z]{2,}", re.sub(r"\\\\.", " ", patterns)))
    # Word lists are coloured like any other setting.
    keywords = {word for word, kinds in grammar().keywords.items() if kinds != (WORD_LIST,)}
    assert words == keywords


def install(folder):
    """A copy of the extension, with what it takes from npm."""
    node, npm = need_node()
    shutil.copytree(EXTENSION, folder, ignore=shutil.ignore_patterns("node_modules", "*.vsix"))
    command = [npm, "ci", "--ignore-scripts", "--prefer-offline", "--no-audit"]
    subprocess.run(command, cwd=folder, check=True)
    return node, npm


def assert_colours_agree_with_the_parser(source, lines):
    scopes = [[[*each, ""][1] for piece, each in line for _ in piece] for line in lines]
    for token in recognize(arrange(scan(source, []))):
        start = token.column - 1
        found = set(scopes[token.line - 1][start : start + token.end - token.start])
        where = f"`{token.text}` in {source.name}:{token.line} is {found}"
        if token.type == TEXT:
            assert found == {"string.quoted.double.trick"}, where
        elif token.type in (NAME, NUMBER, WORD_LIST, "next", "dealer"):
            (scope,) = found
            assert (scope and not scope.startswith(KEYWORD)) or token.text == "else", where
        elif token.type.isalpha():
            (scope,) = found
            assert scope.startswith(KEYWORD) or token.text == "of", where
    for comment in parse(source).comments:
        found = set(scopes[comment.line - 1][comment.column - 1 :])
        assert found == {"comment.line.number-sign.trick"}, comment


@pytest.mark.slow
def test_the_extension_colours_as_the_parser_reads_and_packages(tmp_path):
    """One test, so that parallel workers do not each install from npm."""
    folder = tmp_path / "vscode"
    node, npm = install(folder)

    sources = [decode(path.read_bytes(), path.name) for path in RULESETS.rglob("*.trick")]
    sources += [decode(text, name) for name, text in (TEXTS | {"awkward": AWKWARD}).items()]
    shutil.copy(HERE / "tokenise.js", folder)
    texts = json.dumps([source.text for source in sources]).encode()
    coloured = subprocess.check_output([node, "tokenise.js"], cwd=folder, input=texts)
    for source, lines in zip(sources, json.loads(coloured), strict=True):
        assert_colours_agree_with_the_parser(source, lines)

    subprocess.run([npm, "run", "package"], cwd=folder, check=True)
    with zipfile.ZipFile(folder / "trickrules.vsix") as package:
        names = {name.removeprefix("extension/") for name in package.namelist()}
    assert names >= {
        "extension.js",
        "language-configuration.json",
        "trick.tmLanguage.json",
        "node_modules/vscode-languageclient/lib/node/main.js",
    }
    assert not any("vsce" in name for name in names)

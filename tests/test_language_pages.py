"""The index has every word of the language, and authors can copy the manual's rulesets."""

import re

import pytest
from markdown.extensions.toc import slugify

from tests.test_docs import ROOT, snippets
from trickrules.authoring.formatter import format_text
from trickrules.compiler.built_ins import BUILT_INS
from trickrules.compiler.expressions.functions import FUNCTIONS
from trickrules.editor.problems import Depth, problems
from trickrules.editor.workspace import Workspace
from trickrules.ir import DONE_VERB, WAIT_VERB
from trickrules.rules.in_effect import SETTINGS
from trickrules.syntax.grammar import grammar

DOCS = ROOT / "docs"
INDEX = DOCS / "language" / "keywords.md"
ENTRIES = re.findall(r"^- `(.*?)` (.*)", INDEX.read_text(encoding="utf-8"), re.MULTILINE)


def test_the_index_has_each_word_of_the_language_once_and_in_order():
    words = {*grammar().keywords, *FUNCTIONS, DONE_VERB, WAIT_VERB}
    words |= {each.name for each in BUILT_INS}
    words |= {setting for settings in SETTINGS.values() for setting in settings}
    assert [word for word, _ in ENTRIES] == sorted(words)


def code_words(link):
    """The words that a section sets as code."""
    page, anchor = link.split("#")
    text = (INDEX.parent / page).read_text(encoding="utf-8")
    sections = re.split(r"^#+ (?=[A-Z`])", text, flags=re.MULTILINE)
    (section,) = (each for each in sections if slugify(each.partition("\n")[0], "-") == anchor)
    return set(re.findall(r"\w+", " ".join(re.findall(r"`+([^`]+)`+", section))))


def test_each_entry_leads_to_sections_that_show_its_word():
    links = [(word, link) for word, rest in ENTRIES for link in re.findall(r"\((.*?)\)", rest)]
    assert {word for word, _ in links} == {word for word, _ in ENTRIES}
    assert [(word, link) for word, link in links if not {*word.split()} <= code_words(link)] == []


@pytest.mark.parametrize("page", ["recipes.md", "tutorials/author.md"])
def test_a_ruleset_to_copy_is_formatted_and_has_no_warning(page):
    rulesets = [code for language, _, _, code in snippets(DOCS / page) if language == "trick"]
    assert rulesets
    workspace = Workspace()
    for text in rulesets:
        workspace.put("mine", text)
        assert problems(workspace, "mine", Depth.THOROUGH) == []
        assert format_text(text) == text


def test_each_recipe_has_an_example():
    """`test_every_snippet_runs` runs them."""
    assert {"\nexample " in code for *_, code in snippets(DOCS / "recipes.md")} == {True}

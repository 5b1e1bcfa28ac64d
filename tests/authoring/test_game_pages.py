import pytest

import trickrules
from tools import game_pages
from trickrules.present.rulebook.rendering import escaped
from trickrules.present.rulebook.rulings import rulings_in
from trickrules.rules import sources

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pages():
    return game_pages.pages()


def test_the_committed_pages_are_fresh(pages):
    files = (game_pages.DOCS / "games").glob("*.md")
    committed = {path.name: path.read_text(encoding="utf-8") for path in files}
    stale = sorted(name for name in {*pages, *committed} if pages.get(name) != committed.get(name))
    assert not stale, "run `python tools/game_pages.py`"


@pytest.mark.parametrize("name", trickrules.catalog())
def test_a_page_has_every_option_and_ruling_and_the_source(pages, name):
    page, source = pages[f"{name}.md"], sources.from_name(name).files[0]
    rulings = [f"**Our ruling:** {escaped(ruling.text)}" for _, ruling in rulings_in(source)]
    assert len(rulings) == source.text.count("Our ruling")
    wanted = [*rulings, *(f"`{option}`" for option in trickrules.load(name).options)]
    assert [words for words in wanted if words not in page] == []
    assert f'--8<-- "rulesets/{name}.trick"' in page
    assert f"]({name}.md)" in pages["index.md"]


def test_a_variant_is_told_by_what_it_changes(pages):
    section = pages["hearts.md"].split("### `no_passing`")[1].split("###")[0]
    assert "**A round, Passing:** Dropped." in section
    assert "Deal" not in section

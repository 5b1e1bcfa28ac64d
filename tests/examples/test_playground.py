"""The playground, built and served by its one command, in a real Chromium."""

import base64
import re
import subprocess
import sys
import zlib

import pytest

from tests.examples.web import EXAMPLES
from tests.needs import need_node

pytestmark = pytest.mark.slow

PATIENCE = 120_000
CORNER = {"x": 10, "y": 14}
"""The part of a card that always shows."""
LEGAL = '#hand [aria-disabled="false"]'
DEALT = '#felt[aria-busy="false"]'
MARKUP = "<img src=x><b>&amp;"
FAULTY = f"""\
game Faulty "{MARKUP} game"
players 2
option size = 1 in 1..3 "{MARKUP} option"
deck french
round:
    var share "{MARKUP} label" = 0
    step deal: deal size to players
    step bid:
        ask seat(0) "{MARKUP} question":
            may divide "{MARKUP} verb": share = 1 // dealer.tricks  # {MARKUP}
example "{MARKUP} example":
    0: divide
"""
SLOW = """\
game Slow "Its example runs for hours."
players 2
deck french
round:
    var sum = 0
    step dawdle:
        ask dealer:
            may dawdle:
                repeat 90000: sum = (sum * 7 + 1) % 1000
match:
    until: false
example "It never ends":
    skip until over
"""
LONG = """\
game Long "Its record would overflow Pyodide's stack, were its rounds left unpacked."
players 2
deck french
round:
    var sum = 0
    step count:
        ask dealer:
            may count:
                repeat 150: sum += 1
match:
    until: round_number == 40
example "It ends":
    skip until over
"""


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    need_node()
    out = tmp_path_factory.mktemp("playground")
    command = [sys.executable, EXAMPLES / "playground" / "build.py", "--out", out, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            said = next((line for line in server.stdout if line.startswith("Open ")), "")
            assert said.startswith("Open http://127.0.0.1:")
            yield said.split()[1]
        finally:
            server.kill()


@pytest.fixture
def visit(browser, address):
    """Opens a browser that shares nothing with any other. None may fail, or ask another host."""
    contexts, errors, asked = [], [], []

    def visit(url=address, *, python=True):
        context = browser.new_context(
            viewport={"width": 1366, "height": 768}, reduced_motion="reduce"
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("request", lambda request: asked.append(request.url))
        context.on("console", lambda said: "Security Policy" in said.text and errors.append(said))
        if not python:
            context.route("**/worker.js", lambda route: route.fulfill(status=404))
        page = context.new_page()
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []
    assert {url for url in asked if not url.startswith((address, "data:"))} == set()


def fragment(text):
    return "#rules=" + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def follow(page, fragment):
    page.evaluate("(fragment) => { location.hash = fragment; }", fragment)


def show(page, tab):
    page.click(f'[role="tab"][data-tab="{tab}"]')


def type_at_the_end(page, text):
    page.click(".cm-content")
    page.keyboard.press("Control+End")
    page.keyboard.type(text)


def wait_for_text(page, where, text):
    page.locator(where).filter(has_text=text).first.wait_for()


def test_a_house_rule_is_written_mended_played_and_shared(visit):
    page = visit()
    wait_for_text(page, "#status", re.compile(r"Loading Python: [\d.]+ of [\d.]+ MB|Starting"))
    page.wait_for_selector(DEALT)

    # The editor indents after each colon.
    type_at_the_end(
        page, '\ndefine hand_size = 3\nlead:\nrule low "Lead low here":\nmust card in lowe'
    )
    wait_for_text(page, ".cm-tooltip-autocomplete", "lowest")
    # A list that has no room is put far off the screen, where it would still count as visible.
    wait_for_text(page, "#problems", "lowe")
    page.wait_for_function("() => document.querySelector('.cm-tooltip').offsetTop > 0")
    page.keyboard.type("st(hnad)")
    wait_for_text(page, "#problems", "hnad")
    assert page.inner_text(".cm-lintRange-error") == "hnad"
    assert page.locator('[data-scope^="keyword"]').last.inner_text() == "in"
    page.click("#problems .fix:has-text('Write hand')")
    page.wait_for_selector('[data-verdict="fine"]')

    show(page, "examples")
    wait_for_text(page, "#examples-sum", "1 example passed")
    show(page, "rules")
    wait_for_text(page, "#rulebook", "Lead low here")

    show(page, "play")
    page.click("button:text-is('Options')")
    page.fill("#seed", "1")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    page.wait_for_selector(DEALT)
    ranks = {
        card.get_attribute("data-move"): "234567891JQKA".index(card.get_attribute("data-move")[5])
        for card in page.locator("#hand .card").all()
    }
    legal = {card.get_attribute("data-move") for card in page.locator(LEGAL).all()}
    assert len(legal) < len(ranks) == 3
    assert legal == {move for move, rank in ranks.items() if rank == min(ranks.values())}
    page.click('#hand [aria-disabled="true"]', position=CORNER, force=True)
    wait_for_text(page, "#refusal", "Lead low here")
    for _ in range(3):
        page.wait_for_selector('#felt[data-phase="mine"]')
        at = page.get_attribute("#felt", "data-at")
        page.click(LEGAL, position=CORNER)
        page.wait_for_selector(f'#felt:not([data-at="{at}"])')
    wait_for_text(page, "#round", "Round 2")
    # Somebody took the last trick, and no card is worth less than 2.
    assert max(map(int, page.locator(".sheet tfoot td").all_text_contents())) >= 2

    # An edit leaves a match that has begun, until the user says otherwise.
    type_at_the_end(page, "\n# one more")
    page.click("#redeal")
    wait_for_text(page, "#round", "Round 1")

    page.click("#share")
    page.wait_for_selector("#sharing[open]")
    friend = visit(page.input_value("#link"))
    show(friend, "rules")
    wait_for_text(friend, "#rulebook", "Lead low here")


def test_a_strangers_ruleset_stays_text_and_cannot_freeze_the_page(visit, address):
    page = visit(address + fragment(FAULTY))
    wait_for_text(page, "#prompt", f"{MARKUP} question")
    page.click("#actions button")
    wait_for_text(page, "#panel-play .failure", "Line 10")
    show(page, "examples")
    wait_for_text(page, "#examples-sum", "1 of 1 example failed")
    show(page, "rules")
    wait_for_text(page, "#rulebook", f"{MARKUP} game")
    for where in ("#options", "#examples-list", "#panel-play .failure", "#actions", ".cm-content"):
        assert MARKUP in page.text_content(where)
    assert page.locator('img[src="x"], b:text("&")').count() == 0

    show(page, "examples")
    follow(page, fragment(SLOW))
    wait_for_text(page, "#status-running", "taking a while")
    # The editor is still answered, by the other worker.
    type_at_the_end(page, "opton x = 1")
    wait_for_text(page, "#problems", "opton")
    page.click("#status-running button")
    wait_for_text(page, "#panel-examples .failure", "You stopped it")
    follow(page, fragment(LONG))
    wait_for_text(page, "#examples-sum", "1 example passed")


def test_an_edit_outlives_a_reload_a_link_and_another_tab(visit, address):
    page = visit(python=False)
    wait_for_text(page, "#problems", "Python could not be started")
    type_at_the_end(page, "# mine ♠")
    page.reload()
    wait_for_text(page, ".cm-content", "# mine ♠")

    follow(page, fragment("game Theirs extends hearts\n"))
    wait_for_text(page, "#name", "Theirs")
    type_at_the_end(page, "# changed")
    page.go_back()
    wait_for_text(page, ".cm-content", "# mine ♠")

    # A new tab goes on with the latest draft, and then both edit it.
    type_at_the_end(page, " first")
    other = page.context.new_page()
    other.goto(address)
    type_at_the_end(other, " other")
    type_at_the_end(page, " second")
    stored = page.evaluate("Object.values(localStorage).map((each) => JSON.parse(each).text)")
    last_lines = sorted(text.splitlines()[-1] for text in stored)
    assert last_lines == ["# changed", "# mine ♠ first other", "# mine ♠ first second"]

    page.click("#show-library")
    page.click("#drafts >> text=Theirs")
    wait_for_text(page, ".cm-content", "# changed")
    page.click("#show-library")
    page.select_option("#game", label="Oh Hell")
    page.click("#open-whole")
    wait_for_text(page, "#name", "OhHell")


def test_a_link_that_is_too_large_or_damaged_is_refused_and_changes_nothing(visit):
    page = visit(python=False)
    type_at_the_end(page, "# mine")
    for link, reason in [
        (fragment("#" * 50_000_000), "at most 256 KB"),
        ("#rules=" + "A" * 1_000_000, "at most 256 KB"),
        (fragment(FAULTY)[:-20], "cut short"),
        ("#rules=%%%", "damaged"),
    ]:
        follow(page, link)
        wait_for_text(page, "#notice:visible", reason)
        page.click("#dismiss")
        assert page.inner_text(".cm-content").endswith("# mine")

"""The playground, built and served by its one command, in a real Chromium."""

import base64
import re
import subprocess
import sys
import zlib
from functools import partial

import pytest

from tests.examples.web import EXAMPLES
from tests.needs import need_node

pytestmark = pytest.mark.slow

PATIENCE = 120_000
"""It only ends a test that would otherwise wait for ever."""
WATCH = """
const note = (fault) => (document.documentElement.dataset.crashed = fault);
addEventListener("error", ({ error }) => error && note(error));
addEventListener("unhandledrejection", ({ reason }) => note(reason));

// Progress may come and go between two looks.
window.statuses = [];
new MutationObserver(() => statuses.push(document.getElementById("status")?.textContent))
  .observe(document, { childList: true, subtree: true });

// The page gives Python a minute, which a busy machine could take over sound work.
const plainTimeout = setTimeout;
window.setTimeout = (action, delay) => (delay >= 60_000 ? 0 : plainTimeout(action, delay));
"""
FAILURE = 'html[data-crashed], .failure > .fault, #problems li:has(> :text-is("Try again"))'
NO_PYTHON = "Python could not be started"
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
        context.add_init_script(WATCH)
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


def wait_for(page, where, text=None, *, despite=None):
    """It gives up as soon as the page shows a failure, but for one with the words of `despite`."""
    wanted = page.locator(where, has_text=text).filter(visible=True)
    failure = page.locator(FAILURE, has_not_text=despite).filter(visible=True)
    wanted.or_(failure).first.wait_for()
    assert wanted.count() or not failure.count(), failure.all_inner_texts()
    # The failure may have gone again.
    wanted.first.wait_for()


wait_without_python = partial(wait_for, despite=NO_PYTHON)


def examples(page, **how):
    """The verdict on them."""
    wait_for(page, '#examples-sum:not([data-state="running"])', "example", **how)
    return page.inner_text("#examples-sum")


def test_a_house_rule_is_written_mended_played_and_shared(visit):
    page = visit()
    wait_for(page, DEALT)
    assert re.search(r"Loading Python: [\d.]+ of [\d.]+ MB", page.evaluate("statuses.join()"))

    # The editor indents after each colon.
    type_at_the_end(
        page, '\ndefine hand_size = 3\nlead:\nrule low "Lead low here":\nmust card in lowe'
    )
    wait_for(page, ".cm-tooltip-autocomplete", "lowest")
    # A list that has no room is put far off the screen, where it would still count as visible.
    wait_for(page, "#problems", "lowe")
    page.wait_for_function("() => document.querySelector('.cm-tooltip').offsetTop > 0")
    page.keyboard.type("st(hnad)")
    wait_for(page, "#problems", "hnad")
    assert page.inner_text(".cm-lintRange-error") == "hnad"
    wait_for(page, '.cm-line:last-child [data-scope^="keyword"]', re.compile("^in$"))
    page.click("#problems .fix:has-text('Write hand')")
    wait_for(page, '[data-verdict="fine"]')

    show(page, "examples")
    assert examples(page) == "1 example passed"
    show(page, "rules")
    wait_for(page, "#rulebook", "Lead low here")

    show(page, "play")
    page.click("button:text-is('Options')")
    page.fill("#seed", "1")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    wait_for(page, DEALT)
    ranks = {
        card.get_attribute("data-move"): "234567891JQKA".index(card.get_attribute("data-move")[5])
        for card in page.locator("#hand .card").all()
    }
    legal = {card.get_attribute("data-move") for card in page.locator(LEGAL).all()}
    assert len(legal) < len(ranks) == 3
    assert legal == {move for move, rank in ranks.items() if rank == min(ranks.values())}
    page.click('#hand [aria-disabled="true"]', position=CORNER, force=True)
    wait_for(page, "#refusal", "Lead low here")
    for _ in range(3):
        wait_for(page, '#felt[data-phase="mine"]')
        at = page.get_attribute("#felt", "data-at")
        page.click(LEGAL, position=CORNER)
        wait_for(page, f'#felt:not([data-at="{at}"])')
    wait_for(page, "#round", "Round 2")
    # Somebody took the last trick, and no card is worth less than 2.
    assert max(map(int, page.locator(".sheet tfoot td").all_text_contents())) >= 2

    # An edit leaves a match that has begun, until the user says otherwise.
    type_at_the_end(page, "\n# one more")
    page.click("#redeal")
    wait_for(page, "#round", "Round 1")

    page.click("#share")
    wait_for(page, "#sharing[open]")
    friend = visit(page.input_value("#link"))
    show(friend, "rules")
    wait_for(friend, "#rulebook", "Lead low here")


def test_a_strangers_ruleset_stays_text_and_cannot_freeze_the_page(visit, address):
    page = visit(address + fragment(FAULTY))
    wait_for(page, "#prompt", f"{MARKUP} question")
    page.click("#actions button")
    wait_for(page, "#panel-play .failure", "Line 10")
    show(page, "examples")
    assert examples(page) == "1 of 1 example failed"
    show(page, "rules")
    wait_for(page, "#rulebook", f"{MARKUP} game")
    for where in ("#options", "#examples-list", "#panel-play .failure", "#actions", ".cm-content"):
        assert MARKUP in page.text_content(where)
    assert page.locator('img[src="x"], b:text("&")').count() == 0

    show(page, "examples")
    follow(page, fragment(SLOW))
    wait_for(page, "#status-running", "taking a while")
    # The editor is still answered, by the other worker.
    type_at_the_end(page, "opton x = 1")
    wait_for(page, "#problems", "opton")
    page.click("#status-running button")
    wait_for(page, "#panel-examples .failure", "You stopped it")
    follow(page, fragment(LONG))
    assert examples(page, despite="You stopped it") == "1 example passed"


def test_an_edit_outlives_a_reload_a_link_and_another_tab(visit, address):
    page = visit(python=False)
    wait_without_python(page, "#problems", NO_PYTHON)
    type_at_the_end(page, "# mine ♠")
    page.reload()
    wait_without_python(page, ".cm-content", "# mine ♠")

    follow(page, fragment("game Theirs extends hearts\n"))
    wait_without_python(page, "#name", "Theirs")
    type_at_the_end(page, "# changed")
    page.go_back()
    wait_without_python(page, ".cm-content", "# mine ♠")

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
    wait_without_python(page, ".cm-content", "# changed")
    page.click("#show-library")
    page.select_option("#game", label="Oh Hell")
    page.click("#open-whole")
    wait_without_python(page, "#name", "OhHell")

    for number, encoding in enumerate(["utf-8-sig", "utf-16", "cp1252"]):
        saved = f"game Año{number} extends hearts\r\n".encode(encoding)
        page.set_input_files("#file", {"name": "a.trick", "mimeType": "", "buffer": saved})
        wait_without_python(page, "#name", f"Año{number}")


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
        wait_without_python(page, "#notice:visible", reason)
        page.click("#dismiss")
        assert page.inner_text(".cm-content").endswith("# mine")

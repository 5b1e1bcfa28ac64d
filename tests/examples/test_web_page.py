"""The web table in a real Chromium."""

import json
import random
import re
import shutil
from contextlib import ExitStack

import pytest

import trickrules
from tests.examples.web import PATIENCE, Client, Server
from tests.needs import need, unavailable

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LEGAL = '#mine [aria-disabled="false"]'
SPANISH_CARD = re.compile(r"\b[A2-7SCR][OCEB]\b")
MARKUP = "<img src=x><b>&amp;"
MARKED_UP = f"""\
game Marked "{MARKUP} game"
players 2
option size = 1 in 1..3 "{MARKUP} option"
deck:
    suits: stars "<", moons ">"
    ranks: A "{MARKUP}", 2 "two"
round:
    step deal: deal size to players
    step choose:
        ask next(dealer):
            may go
            may stay:
                require never "{MARKUP} rule": count(players) == 0
    step play: play tricks
"""
STYLED = """\
game Styled "Two ways to deal"
players 2
option style = short in short, long_deal "Style"
deck french
round:
    step deal: deal 1 to players
    step play: play tricks
variant style = long_deal "More cards":
    option size = 2 in 2..5 "Cards"
    replace step deal: deal size to players
"""


@pytest.fixture(scope="module")
def browser():
    need("playwright")
    chromium = shutil.which("chromium") or unavailable("there is no `chromium` on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    (folder / "marked.trick").write_text(MARKED_UP)
    (folder / "styled.trick").write_text(STYLED)
    with Server(folder, "marked.trick", "styled.trick") as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="module")
def devices(browser):
    """Two browsers that share no storage. The tests share them, as a new one is slow to open."""
    pages = [browser.new_page(**device, reduced_motion="reduce") for device in (DESKTOP, PHONE)]
    for page in pages:
        page.set_default_timeout(PATIENCE * 1000)
    return pages


@pytest.fixture
def pages(devices):
    errors = []
    for page in devices:
        page.on("pageerror", lambda error: errors.append(error))
    yield devices
    assert errors == []


def open_table(page, server, name, game, players, **options):
    page.goto(server.url)
    page.fill("#host-name", name)
    page.select_option("#game", game)
    page.select_option("#players", str(players))
    page.click("summary")
    for option, value in options.items():
        page.fill(f"#option-{option}", str(value))
    page.click("text=Open a table")
    page.wait_for_selector("#add-bots")
    return page.input_value("#link")


def join(page, link, name):
    page.goto(link)
    page.fill("#guest-name", name)
    page.click("#join")
    page.wait_for_selector(".seat.me")


def record_frames(page):
    frames = []
    page.on("websocket", lambda ws: ws.on("framereceived", lambda frame: frames.append(frame)))
    return frames


def wait_until_at(page, state):
    page.wait_for_selector(f'#room[data-online="true"][data-at="{state.event_count}"]')


def offered(page):
    return set(page.locator(LEGAL).evaluate_all("all => all.map(one => one.dataset.move)"))


def by_mouse(page, move):
    page.click(f'[data-move="{move}"]')


def by_touch(page, move):
    page.tap(f'[data-move="{move}"]')


def by_keys(page, move):
    for _ in range(len(offered(page))):
        page.keyboard.press("ArrowRight")
        if page.evaluate("document.activeElement.dataset.move") == move:
            return page.keyboard.press("Enter")
    pytest.fail(f"the arrow keys never reach {move}")


def careful_move(state):
    """Join, swap one card, and then play."""
    moves = [str(move) for move in state.moves]
    has_swapped = state.history and state.history[-1][0] == state.turn
    return "done" if "done" in moves and has_swapped else moves[0]


def cards_seen(states, seat, event_count):
    """By the rule sheet: one's own cards, the turned card, and those played to a trick."""
    seen = set()
    for state in states:
        if state.event_count <= event_count:
            seen.update(state["hand"][seat], state["turnup"], state["trick"], *state["won"])
    return set(map(str, seen))


def test_two_players_and_a_bot_play_julepe_through_a_restart_and_see_no_secret(server, pages):
    ana, bo = pages
    frames = [record_frames(page) for page in pages]
    link = open_table(ana, server, "Ana", "julepe", 3, rounds=1)
    join(bo, link, "Bo")
    ana.click("#add-bots")
    table, restarts = link.rsplit("/", 1)[1], 0

    while not (state := server.stored_states(table)[-1]).over:
        if state.turn == 2:
            ana.wait_for_selector(f'#room:not([data-at="{state.event_count}"])')
            continue
        if state["trick_number"] == 3 and not restarts:
            server.kill()
            for page in pages:
                page.wait_for_selector("text=Reconnecting")
            server.start()
            restarts += 1
        for page in pages:
            wait_until_at(page, state)
        page, waiting = pages[state.turn], pages[1 - state.turn]
        assert (offered(page), offered(waiting)) == (set(map(str, state.moves)), set())
        make = by_touch if page is bo else by_keys if restarts else by_mouse
        make(page, careful_move(state))
        page.wait_for_selector(f'#room:not([data-at="{state.event_count}"])')

    assert restarts == 1
    states = server.stored_states(table)
    for seat, page in enumerate(pages):
        wait_until_at(page, state)
        chips = page.locator("#scores td:nth-child(2)").all_text_contents()
        assert chips == [str(count) for count in state["chips"]]
        assert page.locator("#log .trick_won").count() == 5
        named = set()
        for frame in frames[seat]:
            view = json.loads(frame).get("view") or {"event_count": 0}
            cards = set(SPANISH_CARD.findall(frame))
            assert cards <= cards_seen(states, seat, view["event_count"])
            named |= cards
        # The search did find cards, and there was a secret to keep: the other's discard.
        assert named == cards_seen(states, seat, state.event_count)
        discard = next(m for who, m in state.history if who == 1 - seat and m.verb == "discard")
        assert str(discard.args[0]) not in named


def test_names_and_a_rulesets_words_show_as_text(server, pages):
    ana, bo = pages
    ana.goto(server.url)
    ana.select_option("#game", "marked")
    assert ana.text_content("#game-description") == f"{MARKUP} game"
    assert ana.text_content("#options") == f"{MARKUP} option"
    join(bo, open_table(ana, server, MARKUP, "marked", 2), "Bo")
    ana.locator('[data-move="stay"]').click(force=True)
    assert ana.text_content("#refusal:not(:empty)") == f"{MARKUP} rule"
    ana.click('[data-move="go"]')
    assert MARKUP in bo.text_content("#log .moved")
    assert bo.text_content("#prompt") == f"Waiting for {MARKUP}…"
    bo.click("#show-rules")
    assert bo.text_content("#rules-source") == MARKED_UP
    assert ana.locator("img").count() == bo.locator("img").count() == 0


def test_a_named_value_is_picked_from_a_list_and_brings_its_variants_options(server, pages):
    ana, bo = pages
    ana.goto(server.url)
    ana.fill("#host-name", "Ana")
    ana.select_option("#game", "styled")
    ana.click("summary")
    assert ana.is_hidden("#option-size")
    ana.select_option("#option-style", "long_deal")
    ana.fill("#option-size", "4")
    ana.click("text=Open a table")
    ana.wait_for_selector("#add-bots")
    join(bo, ana.input_value("#link"), "Bo")
    assert bo.locator("#rules-options li").all_text_contents() == ["Style: long_deal", "Cards: 4"]


def test_a_link_to_no_table_says_so(server, pages):
    _, page = pages
    page.goto(f"{server.url}/t/nowhere")
    assert page.text_content("#problem-text:not(:empty)") == "There is no such table"


# Between them: the most seats, the longest hand, bids, suits to call, teams, chips and both decks.
@pytest.mark.parametrize("name", ["cancellation_hearts", "spades", "euchre", "tute", "julepe"])
def test_each_kind_of_game_can_be_played_on_a_phone_at_its_largest_table(server, pages, name):
    seats = max(trickrules.load(name).seat_counts)
    table, chance = server.create(name, players=seats), random.Random(1)
    with ExitStack() as sockets:
        clients = [Client(sockets.enter_context(server.socket(table))) for _ in range(seats)]
        for seat, client in enumerate(clients):
            client.ask("sit", seat=seat, name="Maximiliana Wolkenstein")
        # Far enough for bids to have been made, in the games that have them.
        for _ in range(seats + 1):
            state = server.stored_states(table)[-1]
            at, move = state.event_count, str(chance.choice(state.moves))
            assert clients[state.turn].ask("move", move=move, at=at) == {"type": "ok"}
    state = server.stored_states(table)[-1]
    _, page = pages
    page.add_init_script(f"localStorage['token:{table}'] = '{clients[state.turn].token}'")
    page.goto(f"{server.url}/t/{table}")
    wait_until_at(page, state)
    assert offered(page) == set(map(str, state.moves))
    assert page.locator("#hand .card").count() == len(state["hand"][state.turn])
    assert page.locator("#trick .card").count() == len(state["trick"])
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    assert not re.search(r"undefined|null|NaN|\[object", page.text_content("#room"))
    # On its corner, which is the part of a card that always shows.
    page.locator(LEGAL).last.tap(position={"x": 12, "y": 12})
    page.wait_for_selector(f'#room:not([data-at="{state.event_count}"])')
    assert server.stored_states(table)[-1].history[-1][0] == state.turn


def at_a_table(server, page, name, moves):
    """Make some moves, with `None` for the first that is legal, and sit where the next is due."""
    table = server.create(name)
    with ExitStack() as sockets:
        seats = range(trickrules.load(name).seat_count)
        clients = [Client(sockets.enter_context(server.socket(table))) for _ in seats]
        for seat, client in enumerate(clients):
            client.ask("sit", seat=seat, name=f"Player{seat}")
        for move in moves:
            state = server.stored_states(table)[-1]
            reply = clients[state.turn].ask(
                "move", move=move or str(state.moves[0]), at=state.event_count
            )
            assert reply == {"type": "ok"}
    state = server.stored_states(table)[-1]
    page.add_init_script(f"localStorage['token:{table}'] = '{clients[state.turn].token}'")
    page.goto(f"{server.url}/t/{table}")
    wait_until_at(page, state)
    assert offered(page) == set(map(str, state.moves))
    return table, state


def test_every_bid_that_is_left_has_a_button_under_the_prompt(server, pages):
    page, _ = pages
    table, state = at_a_table(server, page, "bridge", ["bid 1 hearts"])
    assert "Make your call" in page.text_content("#prompt")
    by_mouse(page, "bid 7 notrump")
    wait_until_at(page, state.apply("bid 7 notrump"))
    assert str(server.stored_states(table)[-1].history[-1][1]) == "bid 7 notrump"


def test_the_declarer_plays_from_the_dummys_hand(server, pages):
    page, _ = pages
    _, state = at_a_table(server, page, "bridge", ["bid 1 hearts", "pass", "pass", "pass", None])
    assert "for Player1" in page.text_content("#prompt")
    assert page.locator(".seat.me .open-hand .mini").count() == 13
    page.locator(LEGAL).last.click(position={"x": 12, "y": 12})
    page.wait_for_selector(f'#room:not([data-at="{state.event_count}"])')
    assert page.locator(".seat:not(.me) .open-hand .mini").count() == 12
    assert page.locator("#trick small").last.text_content() == "Player1"


def test_a_picked_card_is_raised_until_the_choice_is_whole(server, pages):
    page, _ = pages
    table, _ = at_a_table(server, page, "skat", ["bid 18", "pass", "pass", "take"])
    page.locator(LEGAL).first.click(position={"x": 12, "y": 12})
    page.wait_for_selector('#hand [data-picked="true"]')
    assert len(offered(page)) == 11
    page.locator(LEGAL).last.click(position={"x": 12, "y": 12})
    page.wait_for_selector('[data-move^="declare"]')
    assert offered(page) == set(map(str, server.stored_states(table)[-1].moves))
    assert page.locator("#hand .card").count() == 10

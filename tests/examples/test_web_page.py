"""The web table in a real Chromium."""

import json
import random
import re
from contextlib import ExitStack

import pytest

import trickrules
from tests.examples.web import DOOMED, KNOCKING, PATIENCE, Client, Server

pytestmark = pytest.mark.slow

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 600}, "has_touch": True, "is_mobile": True}
ON_ITS_SIDE = {"width": 720, "height": 340}
CORNER = {"x": 10, "y": 14}
"""The part of a card that always shows."""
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
MARKED_UP_IN_SPANISH = f'msgid "{MARKUP} rule"\nmsgstr "{MARKUP} regla"\n'
STYLED = """\
game Styled "Two ways to deal"
players 2
option style = short in short, long_deal "Style"
deck french
round:
    step deal: deal 1 to players
    step play: play tricks
match:
    until: true
    winners: highest(players by tricks)
variant style = long_deal "More cards":
    option size = 2 in 2..5 "Cards"
    replace step deal: deal size to players
"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    (folder / "marked.trick").write_text(MARKED_UP)
    (folder / "marked.es.po").write_text(MARKED_UP_IN_SPANISH)
    (folder / "styled.trick").write_text(STYLED)
    (folder / "doomed.trick").write_text(DOOMED)
    (folder / "knocking.trick").write_text(KNOCKING)
    with Server(
        folder, "marked.trick", "styled.trick", "doomed.trick", "knocking.trick"
    ) as running:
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
    devices[1].set_viewport_size(PHONE["viewport"])
    assert errors == []


def open_table(page, server, name, game, players, **options):
    page.goto(server.url)
    page.fill("#host-name", name)
    page.select_option("#game", game)
    page.select_option("#players", str(players))
    page.click("#house-rules summary")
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
    page.click(f'[data-move="{move}"]', position=CORNER)


def by_touch(page, move):
    page.tap(f'[data-move="{move}"]', position=CORNER)


def by_keys(page, move):
    for _ in range(len(offered(page))):
        page.keyboard.press("ArrowRight")
        if page.evaluate("document.activeElement.dataset.move") == move:
            return page.keyboard.press("Enter")
    pytest.fail(f"the arrow keys never reach {move}")


def boxes(page, selector):
    found = page.locator(selector).evaluate_all("all => all.map(e => e.getBoundingClientRect())")
    return [box for box in found if box["width"]]


def overlap(a, b):
    sides = (("left", "right"), ("top", "bottom"))
    return all(a[start] + 1 < b[end] and b[start] + 1 < a[end] for start, end in sides)


def assert_all_in_view(page):
    """The prompt, the choices and the hand are on the screen, and nothing covers the facts."""
    size = page.viewport_size
    for box in boxes(page, "#prompt, #actions button, #hand .card, .plate"):
        assert 0 <= box["left"] < box["right"] <= size["width"]
        assert 0 <= box["top"] < box["bottom"] <= size["height"]
    assert page.evaluate("actions.scrollHeight <= actions.clientHeight")
    others = boxes(page, ".open-hand, .plate, #prompt, #actions button, #trick .card")
    for fact in boxes(page, "#middle .tag, #middle figure"):
        assert not any(overlap(fact, other) for other in others)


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
        # Join, swap one card, and then play.
        make(page, str(state.moves[0]))
        if state.decision.step == "exchange":
            page.click("#confirm")
        page.wait_for_selector(f'#room:not([data-at="{state.event_count}"])')

    assert restarts == 1
    states = server.stored_states(table)
    for seat, page in enumerate(pages):
        wait_until_at(page, state)
        chips = page.locator("#scores tbody tr:last-child span").all_text_contents()
        assert chips == [str(count) for count in state["chips"]]
        assert page.locator("#log li").filter(has_text=re.compile("[Tt]rick [1-5]")).count() == 5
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
    assert MARKUP in bo.text_content("#log li:has-text('go') bdi")
    assert bo.text_content("#prompt") == f"Waiting for {MARKUP}…"
    bo.click("#show-menu")
    bo.click("#show-rules")
    assert bo.text_content("#rules-source") == MARKED_UP
    assert f"{MARKUP} option" in bo.text_content("#rulebook:has(h3)")
    assert ana.locator("img").count() == bo.locator("img").count() == 0


def test_a_named_value_is_picked_from_a_list_and_brings_its_variants_options(server, pages):
    ana, bo = pages
    ana.goto(server.url)
    ana.fill("#host-name", "Ana")
    ana.select_option("#game", "styled")
    ana.click("#house-rules summary")
    assert ana.is_hidden("#option-size")
    ana.select_option("#option-style", "long_deal")
    ana.fill("#option-size", "4")
    ana.click("text=Open a table")
    ana.wait_for_selector("#add-bots")
    join(bo, ana.input_value("#link"), "Bo")
    assert bo.locator("#rules-options li").all_text_contents() == ["Style: long deal", "Cards: 4"]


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
    assert_all_in_view(page)
    page.locator(LEGAL).last.tap(position=CORNER)
    if page.locator("#confirm").count():
        while page.is_disabled("#confirm"):
            page.locator(f'{LEGAL}[aria-pressed="false"]').first.tap(position=CORNER)
        page.tap("#confirm")
    page.wait_for_selector(f'#room:not([data-at="{state.event_count}"])')
    assert server.stored_states(table)[-1].history[-1][0] == state.turn


def at_a_table(server, page, name, moves, **options):
    """Make some moves, with `None` for the first that is legal, and sit where the next is due."""
    table = server.create(name, **options)
    with ExitStack() as sockets:
        seats = range(server.stored_states(table)[0].game.seat_count)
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
    page.locator("#actions .tab").last.click()
    by_mouse(page, "bid 7 notrump")
    wait_until_at(page, state.apply("bid 7 notrump"))
    assert str(server.stored_states(table)[-1].history[-1][1]) == "bid 7 notrump"


def test_the_declarer_plays_from_the_dummys_hand(server, pages):
    page, _ = pages
    _, state = at_a_table(server, page, "bridge", ["bid 1 hearts", "pass", "pass", "pass", None])
    assert "for Player1" in page.text_content("#prompt")
    assert page.locator(".seat.me .open-hand .rank").count() == 13
    page.locator(LEGAL).last.click(position=CORNER)
    page.wait_for_selector(f'#room:not([data-at="{state.event_count}"])')
    assert page.locator(".seat:not(.me) .open-hand .rank").count() == 12
    assert page.locator("#trick small").last.text_content() == "Player1"


@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("euchre", ["pass"] * 4),
        ("spades", []),
        ("hearts", []),
        ("truco", []),
        ("bridge", ["bid 1 clubs"]),
        ("bridge", ["bid 1 hearts", "pass", "pass", "pass", None, None]),
    ],
)
def test_the_prompt_choices_and_hand_fit_a_phone_either_way_up(server, pages, name, moves):
    _, page = pages
    at_a_table(server, page, name, moves)
    assert_all_in_view(page)
    page.set_viewport_size(ON_ITS_SIDE)
    assert_all_in_view(page)


@pytest.mark.parametrize(
    ("name", "moves", "count"), [("hearts", [], 3), ("skat", ["bid 18", "pass", "pass", "take"], 2)]
)
def test_cards_are_selected_quickly_taken_back_and_confirmed(server, pages, name, moves, count):
    page, _ = pages
    table, state = at_a_table(server, page, name, moves)
    wanted = page.evaluate(
        """count => {
            const cards = [...hand.children];
            for (const at of [5, 0, 5, 1, 2].slice(0, count + 2)) cards[at].click();
            return cards.slice(0, count).map(card => card.dataset.move);
        }""",
        count,
    )
    assert page.locator('#hand [aria-pressed="true"]').count() == count
    by_mouse(page, wanted[0])
    assert page.is_disabled("#confirm")
    by_mouse(page, wanted[0])
    assert server.stored_states(table)[-1] == state
    page.click("#confirm")
    page.wait_for_selector("#confirm", state="detached")
    made = server.stored_states(table)[-1].history[len(state.history) :]
    assert {str(move) for _, move in made} == set(wanted)


def test_the_cards_received_stand_out(server, pages):
    page, _ = pages
    at_a_table(server, page, "hearts", [None] * 12)
    assert page.locator('#hand [data-new="true"] .badge').count() == 3


def test_asking_to_speak_stops_the_table_at_the_next_chance(server, pages):
    page, _ = pages
    _, state = at_a_table(server, page, "knocking", [])
    page.click('#speak[aria-pressed="false"]')
    page.wait_for_selector('#speak[aria-pressed="true"]')
    by_mouse(page, f"play {state['hand'][state.turn][0]}")
    page.wait_for_selector('[data-move="wait"]')
    assert offered(page) == {"wait", "knock"}


def test_a_failure_on_a_bots_move_shows_its_line(server, pages):
    page, _ = pages
    join(page, f"{server.url}/t/{server.create('doomed')}", "Ana")
    page.click("#add-bots")
    page.wait_for_selector("text=The ruleset fails at line 8 of doomed.trick")
    assert "dealer.tricks" in page.inner_text("#failure")


def test_a_wrong_house_rule_in_a_folded_section_gets_its_message(server, pages):
    page, _ = pages
    page.goto(server.url)
    page.fill("#host-name", "Ana")
    page.select_option("#game", "hearts")
    page.click("#house-rules summary")
    page.fill("#option-limit", "1000")
    page.click("#house-rules summary")
    page.click("#open-table")
    message = "Points that end the match: give a whole number from 1 to 999"
    assert page.text_content("#lobby-error:not(:empty)") == message
    assert page.is_visible("#option-limit")


def test_a_socket_that_falls_silent_is_replaced(server, browser):
    page, live = browser.new_page(), []

    def relay(route):
        live.append(route)
        route.connect_to_server().on_message(lambda frame: route in live and route.send(frame))

    page.clock.install()
    page.route_web_socket(re.compile("/socket$"), relay)
    _, state = at_a_table(server, page, "cucumber", [], players=2)
    silenced = live.pop()
    page.clock.run_for(10_100)
    wait_until_at(page, state)
    assert live and silenced not in live
    by_mouse(page, str(state.moves[0]))
    wait_until_at(page, state.apply(state.moves[0]))
    page.close()


def test_one_who_was_away_reads_the_last_result_and_then_leaves(server, pages):
    _, page = pages
    table = server.create("styled")
    join(page, f"{server.url}/t/{table}", "Bo")
    with server.socket(table) as socket:
        ana = Client(socket)
        ana.ask("sit", seat=1, name="Ana")
        page.locator(LEGAL).tap()
        page.wait_for_selector('#room[data-phase="theirs"]')
        page.goto(f"{server.url}/static/icon.svg")
        ana.wait_for_turn().move()
        result = ("You win", "Ana wins")[ana.view["winners"][0]]
        assert ana.ask("play_again") == {"type": "ok"}
        page.goto(f"{server.url}/t/{table}")
        assert result in page.inner_text("#last-match[open] #last-result")
        assert page.locator("#last-log .mini").count() >= 2
        for button in ("#last-match button", "#show-menu", "#show-leave", "#hand-over"):
            page.tap(button)
        ana.until(lambda me: me.update["seats"][0]["bot"])


def test_the_tables_in_the_rules_cut_no_number_on_a_phone(server, pages):
    page = pages[1]
    at_a_table(server, page, "julepe", [])
    page.tap("#show-menu")
    page.tap("#show-rules")
    lines = """cell => {
        const text = new Range();
        text.selectNodeContents(cell);
        return text.getClientRects().length;
    }"""
    assert page.locator("#rulebook td:text-is('1000')").evaluate(lines) == 1


def test_a_spanish_browser_gets_spanish_as_text_and_is_told_of_the_english_rules(server, browser):
    page = browser.new_page(locale="es-ES")
    at_a_table(server, page, "marked", [])
    assert page.get_attribute("html", "lang") == "es"
    page.locator('[data-move="stay"]').click(force=True)
    assert page.text_content("#refusal:not(:empty)") == f"{MARKUP} regla"
    page.click("#show-rules")
    assert "solo están en inglés" in page.inner_text("#rulebook:has(h3)")
    assert page.locator("img").count() == 0
    page.keyboard.press("Escape")
    page.select_option("#room-language", "en")
    page.wait_for_selector("header >> text=Round 1")
    page.close()

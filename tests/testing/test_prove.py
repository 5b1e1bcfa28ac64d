"""`prove` and `prove_same`, held against a brute force and against counts worked out by hand."""

import _thread
import re
import threading
from functools import cache
from itertools import combinations
from random import Random

import pytest

import trickrules
from tests.games import VARIED
from tests.testing import small_games as small
from tests.testing.small_games import brute_force, load
from trickrules import ir
from trickrules.backends.routines import Workshop
from trickrules.cli import main
from trickrules.engine import internals
from trickrules.engine import state as states
from trickrules.explore import writing
from trickrules.explore.exhaustive.liveness import kept_slots
from trickrules.explore.exhaustive.scripted import lowest, next_subset
from trickrules.explore.exhaustive.table import Table
from trickrules.testing import CheckFailed, GamesDiffer, NotProved, _prove, prove, prove_same

ONE_EACH, TWO_EACH = [(0, 1), (1, 1)], [(0, 2), (1, 2)]
GAMES = {
    "two rounds": (small.TWO_ROUNDS, TWO_EACH, TWO_EACH),
    "draws": (small.DRAWS, ONE_EACH * 2),
    "picks": (small.PICKS, [(0, 3), (1, 1)]),
    "together": (small.TOGETHER, TWO_EACH),
    "auction": (small.AUCTION, ONE_EACH),
    "copies": (small.COPIES, TWO_EACH),
}


def cards(state, name, seat=None):
    return sorted(map(str, state[name] if seat is None else state[name][seat]))


# Each is said twice: as an invariant, and in Python.
CLAIMS = [
    ("two rounds", "sum(players by score) <= 2", lambda s: sum(s["score"]) <= 2),
    ("two rounds", "seat(1).score < 2", lambda s: s["score"][1] < 2),
    ("draws", "count(stock) >= 2", lambda s: len(s["stock"]) >= 2),
    (
        "draws",
        "seat(1).won != {JH, QH, JS, QS}",
        lambda s: cards(s, "won", 1) != ["JH", "JS", "QH", "QS"],
    ),
    ("picks", "count(widow) <= 2", lambda s: len(s["widow"]) <= 2),
    (
        "picks",
        "not over or widow != {KH, 9H}",
        lambda s: not s.over or cards(s, "widow") != ["9H", "KH"],
    ),
    ("together", "count(seat(0).hand) <= 2", lambda s: len(s["hand"][0]) <= 2),
    ("together", "seat(1).tricks < 2", lambda s: s["tricks"][1] < 2),
    ("auction", "price <= 2", lambda s: s["price"] <= 2),
    (
        "auction",
        "not (over and price == 2 and speaker == seat(1))",
        lambda s: not (s.over and (s["price"], s["speaker"]) == (2, 1)),
    ),
    ("copies", "count(trick) < 2", lambda s: len(s["trick"]) < 2),
    (
        "copies",
        "count(seat(1).won where rank == K) < 2",
        lambda s: cards(s, "won", 1).count("KH") < 2,
    ),
]


@cache
def positions(name):
    text, *rounds = GAMES[name]
    return list(brute_force(load(text), *rounds, has_copies=name == "copies").values())


@pytest.fixture
def in_python(monkeypatch):
    monkeypatch.setattr(_prove, "best_engine", lambda: "python")


@pytest.fixture(params=["python", "native"])
def engine(request, monkeypatch):
    if request.param == "native":
        pytest.importorskip("llvmlite")
    monkeypatch.setattr(_prove, "best_engine", lambda: request.param)
    return request.param


@pytest.fixture(autouse=True)
def brief_shrinking(monkeypatch):
    monkeypatch.setattr(_prove, "_SHRINKING", 500)


def failure_of(game):
    with pytest.raises(CheckFailed) as caught:
        prove(game)
    (failure,) = caught.value.failures
    assert failure.fails_when_pasted and writing.passes(game, failure.example) is False
    return failure


@pytest.mark.parametrize("name", GAMES)
def test_the_count_is_that_of_a_brute_force(name, engine):
    assert prove(load(GAMES[name][0])).positions == len(positions(name))


@pytest.mark.parametrize(("name", "invariant", "holds"), CLAIMS, ids=[c[1] for c in CLAIMS])
def test_the_verdict_is_that_of_a_brute_force(name, invariant, holds, in_python):
    game = load(GAMES[name][0], invariant)
    if all(map(holds, positions(name))):
        assert prove(game).positions == len(positions(name))
    else:
        assert failure_of(game).name == "invariant claim"


def test_each_game_has_a_claim_that_holds_and_one_that_does_not():
    verdicts = [all(map(holds, positions(name))) for name, _, holds in CLAIMS]
    assert verdicts == [True, False] * len(GAMES)


def test_a_counterexample_has_the_fewest_moves(engine):
    # Seat 0 names 2, seat 1 names it too, seat 0 settles, and two cards are played.
    game = load(small.AUCTION, "not (over and price == 2 and speaker == seat(1))")
    assert len(failure_of(game).moves) == 5


def test_a_rule_that_fails_on_one_deal_is_a_counterexample(engine):
    greedy = "    step more:\n        if seat(1).hand == {KH, QS}: deal 1 to players\n"
    failure = failure_of(load(small.TWO_ROUNDS.replace(small.PLAY, greedy + small.PLAY)))
    assert (failure.name, failure.diagnostic.code, failure.moves) == (
        "no-failure",
        "out-of-cards",
        (),
    )


def test_a_case_in_which_a_card_is_dealt_twice_is_still_a_real_match(in_python):
    text = f"""{small.HEAD}round:
    var first: set of card
    step deal:
        deal 1 to seat(0)
        first = seat(0).hand
        move seat(0).hand to stock
        deal 1 to players
{small.PLAY}"""
    assert not failure_of(load(text, "first != {KH} or seat(1).hand != {KH}")).moves


def test_a_loop_variable_that_is_still_to_be_read_keeps_positions_apart(in_python):
    text = f"""{small.FOUR_CARDS}round:
    var total = 0
    step guess:
        let kept = 0
        ask seat(0):
            may keep n in 0..2: kept = n
        ask seat(1):
            may go: total = kept
        total = min(total, 1)
        ask seat(0):
            may stop
"""
    # One start, three values of `kept`, and then two of `total` before the last move and after it.
    assert prove(load(text)).positions == 1 + 3 + 2 + 2


@pytest.mark.slow
def test_a_deck_of_more_than_64_cards_is_dealt_whole(engine):
    text = "game G\nplayers 2\ndeck tarot\nround:\n    step deal: deal 1 to seat(0)\n" + small.PLAY
    assert prove(load(text)).positions == 78 * 2


@pytest.mark.slow
@pytest.mark.parametrize("name", VARIED)
def test_a_match_goes_the_same_way_with_rubbish_in_every_slot_that_is_not_kept(name):
    game, random = trickrules.load(name), Random(0)
    program, state = internals.program(game), game.start(seed=1)
    kept = {point: {ir.POINT, *slots} for point, slots in kept_slots(program).items()}
    for _ in range(120):
        slots = internals.slots(state).copy()
        for slot in set(range(program.size)) - kept[slots[ir.POINT]]:
            slots[slot] = random.randrange(1, 99)
        move = random.choice(state.moves)
        spoilt, state = states.at(internals.match(state), slots).apply(move), state.apply(move)
        ours, theirs = internals.slots(state), internals.slots(spoilt)
        assert all(ours[slot] == theirs[slot] for slot in kept[ours[ir.POINT]])
        if state.over:
            break


@pytest.mark.parametrize("count", range(1, 7))
def test_every_subset_comes_once(count):
    places, found = (0, 1, 4, 63, 64, 127), []
    mask = sum(1 << place for place in places)
    subset = lowest(mask, count)
    while subset:
        found.append(subset)
        subset = next_subset(mask, subset)
    assert found == sorted(sum(1 << p for p in some) for some in combinations(places, count))


def test_the_table_gives_back_any_word_and_tells_keys_apart_as_it_grows():
    shop, random = Workshop("python", 3), Random(0)
    edges = [0, -1, 63, 64, -64, -65, 2**63 - 1, -(2**63), 2**128 - 1]
    table, numbers = Table.of(4, shop), {}
    for _ in range(2_000):
        key = tuple(random.choices(edges, k=4))
        while not table.has_room:
            table = table.grown(shop)
        table.begin()
        for word in key:
            table.put(word)
        assert table.add() == numbers.setdefault(key, len(numbers))
    for key, number in numbers.items():
        table.open(number)
        assert tuple(table.take() for _ in key) == key


# Refusals


def test_a_whole_game_is_refused_with_its_size_and_a_hint(in_python):
    # 52! / (13!)^4 is 5.4e28.
    with pytest.raises(NotProved, match=r"(?s)about 5e28 deals.*shorter deck.*`fast` extra"):
        prove("hearts", max_positions=1_000)


@pytest.mark.slow
def test_a_game_that_just_fits_is_proved_and_one_position_more_is_refused(engine):
    game, count = load(small.AUCTION), len(positions("auction"))
    assert prove(game, max_positions=count).positions == count
    with pytest.raises(NotProved, match=f"given up after {count - 1} positions"):
        prove(game, max_positions=count - 1)


def test_a_game_half_as_large_again_as_the_limit_is_refused_without_a_walk():
    pytest.importorskip("llvmlite")
    head = small.HEAD.replace("K, Q, J", "A, K, Q, J")
    game = load(f"{head}round:\n    step deal: deal 3 to players\n{small.PLAY}")
    count = prove(game).positions
    assert prove(game, max_positions=count).positions == count
    with pytest.raises(NotProved, match="positions or more, and the limit is") as raised:
        prove(game, max_positions=count * 2 // 3)
    guess = re.search(r"about ([\d,]+) positions", str(raised.value))[1]
    assert 0.6 < int(guess.replace(",", "")) / count < 1.3


def test_countless_lines_of_play_are_no_reason_to_refuse_if_they_merge(in_python):
    text = f"""{small.FOUR_CARDS}round:
    var price = 0
    step haggle:
        repeat 30:
            ask seat(0):
                may name n in 0..4: price = n
"""
    assert prove(load(text), max_positions=151).positions == 1 + 30 * 5


ENDLESS = small.AUCTION.replace("may name n in 0..2: price = n", "may raise: price += 1")


def test_a_game_with_no_end_of_positions_is_given_up(engine):
    with pytest.raises(NotProved, match="too large"):
        prove(load(ENDLESS), max_positions=500)


@pytest.mark.slow
def test_ctrl_c_stops_a_walk(engine, monkeypatch):
    text = f"""{small.FOUR_CARDS}round:
    var total = 0
    step count:
        ask seat(0) until stop:
            may add n in 0..50: total += 1
            may stop
"""
    real, timer = _prove.estimate, threading.Timer(0.05, _thread.interrupt_main)
    monkeypatch.setattr(_prove, "sample_size", lambda _: 10)
    monkeypatch.setattr(_prove, "estimate", lambda steps, _: (real(steps, 10), timer.start())[0])
    with pytest.raises(KeyboardInterrupt):
        prove(load(text), max_positions=10**8)


def test_a_loop_that_deals_again_is_refused(in_python):
    text = f"""{small.FOUR_CARDS}round:
    step deal:
        deal 1 to seat(0)
        while seat(0).hand != {{KS}}:
            move seat(0).hand to stock
            deal 1 to seat(0)
{small.PLAY}"""
    with pytest.raises(NotProved, match="loop that deals again"):
        prove(load(text))


def test_rounds_without_decisions_prove_nothing(in_python):
    with pytest.raises(NotProved, match="nothing to walk"):
        prove(load(small.TWO_ROUNDS.replace(small.PLAY, "")))


@pytest.mark.parametrize(
    ("limit", "error"), [(0, ValueError), (10**9, ValueError), ("9", TypeError)]
)
def test_a_limit_is_checked(limit, error):
    with pytest.raises(error, match="max_positions"):
        prove(load(small.DRAWS), max_positions=limit)


# Two games


def changed(name, *swaps):
    text = GAMES[name][0].replace("game Small", "game Other")
    for old, new in swaps:
        assert old in text
        text = text.replace(old, new)
    return load(text)


def differ_by_brute_force(name, other):
    """Whether some match of the first round shows other moves or scores in the other game."""
    text, *rounds = GAMES[name]
    starts = (small.every_start(game, *rounds) for game in (load(text), other))
    pending = [(a, b) for (a, _), (b, _) in zip(*starts, strict=True)]
    while pending:
        a, b = pending.pop()
        if len({(s.turn, s["score"], *sorted(map(str, s.moves))) for s in (a, b)}) > 1:
            return True
        if a.round == 1:
            pending += [(a.apply(move), b.apply(str(move))) for move in a.moves]
    return False


TALLY = "p.score += p.tricks"
CHANGES = [
    ("two rounds", False, (TALLY, "p.score += count(p.won) // 2")),
    ("two rounds", True, (TALLY, "p.score += min(p.tricks, 1)")),
    ("draws", False, ("hearts, spades", "spades, hearts")),
    ("draws", True, (TALLY, f"{TALLY} + (1 if p.won == {{KH, JS}} else 0)")),
    ("picks", False, ("deal 3 to seat(0)", "repeat 3: deal 1 to seat(0)")),
    ("picks", True, ("1..2 of hand", "1..2 of hand where rank != 9")),
    ("together", False, ("next(player).hand", "seat(1 if player == seat(0) else 0).hand")),
    ("copies", False, ("must follows", "must true")),
    ("copies", True, ("follow:", "ranking:\n    ties: last\nfollow:")),
]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "differs", "swap"), CHANGES, ids=[c[2][1] for c in CHANGES])
def test_two_games_differ_just_when_a_brute_force_says_so(name, differs, swap, in_python):
    game, other = load(GAMES[name][0]), changed(name, swap)
    assert differ_by_brute_force(name, other) == differs
    if not differs:
        assert prove_same(game, other).positions == len(positions(name))
        return
    with pytest.raises(GamesDiffer) as caught:
        prove_same(game, other)
    example = caught.value.difference.example
    assert (writing.passes(game, example), writing.passes(other, example)) == (True, False)


def test_two_games_are_walked_in_machine_code_too():
    pytest.importorskip("llvmlite")
    game, other = load(small.DRAWS), changed("draws", CHANGES[2][2])
    assert prove_same(game, other).positions == len(positions("draws"))


def test_a_deal_that_only_the_second_game_can_make_is_found(in_python):
    deal = "    step deal: deal 1 to players\n"
    aside = f"    pile aside seen by nobody\n    step hide: move KS to aside\n{deal}"
    with pytest.raises(GamesDiffer, match="KS"):
        prove_same(changed("draws", (deal, aside)), load(small.DRAWS))


def test_games_that_deal_at_different_decisions_are_refused_and_not_called_different(in_python):
    deal = "    step deal: deal 1 to players\n"
    late = changed("auction", (deal, ""), (small.PLAY, deal + small.PLAY))
    with pytest.raises(NotProved, match="different decisions"):
        prove_same(load(small.AUCTION), late)


def test_a_seat_is_not_taken_for_a_number(in_python):
    a, b = (changed("copies", ("round:", f"round:\n    var x = {x}")) for x in ("0", "seat(0)"))
    with pytest.raises(NotProved, match="`x` cannot be compared"):
        prove_same(a, b)


# The commands


@pytest.fixture
def run(capsys, tmp_path, monkeypatch, in_python):
    monkeypatch.chdir(tmp_path)
    files = {
        "good": small.COPIES,
        "bad": small.COPIES + 'invariant low "Low": seat(1).score < 2\n',
        "same": small.COPIES.replace("must follows", "must true"),
        "other": small.COPIES.replace(TALLY, "p.score += 1"),
    }
    for name, text in files.items():
        (tmp_path / f"{name}.trick").write_text(text, encoding="utf-8")
    return lambda line: (main(line.split()), "".join(capsys.readouterr()))


@pytest.mark.parametrize(
    ("line", "code", "said"),
    [
        ("test good.trick --exhaustive", 0, "holds in all {} positions"),
        ("test bad.trick --exhaustive", 1, 'example "The invariant low holds"'),
        ("test good.trick --exhaustive --max-positions 5", 2, "too large"),
        ("test good.trick --max-positions 5", 2, "needs --exhaustive"),
        ("test good.trick --exhaustive --examples", 2, "--examples"),
        ("test good.trick --exhaustive --seconds 5", 2, "--seconds"),
        ("diff good.trick same.trick --exhaustive", 0, "holds in all {} positions"),
        ("diff good.trick other.trick --exhaustive", 1, "`score` is"),
        ("diff good.trick same.trick --exhaustive --max-positions 5", 2, "too large"),
    ],
)
def test_a_command_gives_a_proof_a_case_or_a_refusal(run, line, code, said):
    result, output = run(line)
    assert (result, said.format(len(positions("copies"))) in output) == (code, True), output

"""`SearchBot`: what it works out from a ruleset, and what it promises about seeds and budgets."""

import pickle
from functools import cache, partial
from itertools import count
from random import Random

import pytest

import trickrules
from tests.engine.positions import sealed_game, search_positions
from tests.engine.test_sampling import played
from tests.engine.test_sampling_moves import RULES
from tests.engine.test_sampling_rulesets import game as odd_game
from tests.games import every_game
from trickrules import Policy, RandomBot, SearchBot, _extras
from trickrules.bots import _learning, _policy, _race, _search
from trickrules.sampling import puzzle, rehearsal

needs_native = pytest.mark.skipif(not _extras.installed("llvmlite"), reason="needs the fast extra")


def picking(block, rest, players=2):
    """A game in which everyone picks a number each round."""
    return trickrules.loads(f"""game Pick "Pick"
players {players}
deck french
{rest}
round:
    step pick:
        for p in players:
            ask p:
                may pick n in 0..3:
                    {block}
""")


def choice(game, **budget):
    return str(SearchBot(1, engine="python", **budget).choose(game.start(seed=0).view(0)))


def match(winners, rounds=4):
    return f"""match:
    var score per player = 0
    until: round_number == {rounds}
    winners: {winners}"""


@pytest.fixture
def spent(monkeypatch):
    """A 1 for each rollout made."""
    sizes, roll = [], _race.Searcher.roll

    def counted(self, pool, turns, tally, places):
        sizes.extend([1] * len(turns) * len(places))
        return roll(self, pool, turns, tally, places)

    monkeypatch.setattr(_race.Searcher, "roll", counted)
    return sizes


@pytest.fixture
def hasty(monkeypatch):
    """Bots that learn from a few moves, with no compiling, and keep that from other tests."""
    monkeypatch.setattr(_learning, "_LEAST_SURVEY", 100)
    learn = partial(Policy.learn, effort=0.001, engine="python")
    monkeypatch.setattr(_policy, "default", cache(learn))


@pytest.mark.parametrize(("extreme", "best"), [("highest", "pick 3"), ("lowest", "pick 0")])
def test_it_learns_whether_a_score_is_good_or_bad(extreme, best):
    assert choice(picking("p.score += n", match(f"{extreme}(players by score)"))) == best


def test_it_plays_the_match_out_when_more_is_neither_better_nor_worse():
    # Only the first round's pick counts, and the target lies inside the range.
    rules = match("lowest(players by abs(score - 2) * 2 + abs(score - 1))", rounds=2)
    assert choice(picking("if round_number == 1: p.score = n", rules)) == "pick 2"


def test_it_gives_up_its_own_points_for_more_to_its_partner():
    rules = "teams 2\n" + match("players where sum(team.players by score) == max(teams by pooled)")
    rules += "\n    var pooled per team = 0"
    block = "\n                    ".join(
        ["p.score -= n", "p.partner.score += 3 * n", "p.team.pooled += 2 * n"]
    )
    assert choice(picking(block, rules, players=4)) == "pick 3"


def test_it_gets_rid_of_the_card_that_would_take_the_last_trick():
    game = trickrules.load("cucumber", players=2, dealers_choice=True)
    state = game.start(deals=[{0: "AS KS 2C", 1: "3H 4H 5H"}]).apply("deal 3")
    state = state.apply("play AS").apply("play 3H")
    estimates = SearchBot(1, 200).estimates(state.view(0))
    assert list(estimates) == list(state.moves)
    assert 0 < estimates[game.move("play 2C")] < estimates[game.move("play KS")] < 1


def test_it_bets_on_the_five_best_trumps_and_not_on_rubbish():
    game, bot = trickrules.load("julepe"), SearchBot(1, 200)
    strong = game.start(deals=[{0: "AO 3O RO CO SO", "turnup": "4O"}], seed=1)
    weak = game.start(deals=[{2: "4C 5C 4E 5E 4B", "turnup": "4O"}], seed=1)
    assert str(bot.choose(strong.view(0))) == "join"
    assert str(bot.choose(weak.apply("join").apply("join").view(2))) == "pass"


def test_it_wins_twice_its_share_of_cucumber():
    game = trickrules.load("cucumber", limit=20)
    bots = [SearchBot(0, 60), RandomBot(1), RandomBot(2), RandomBot(3)]
    assert sum(0 in trickrules.play(game, bots, seed=seed).winners for seed in range(6)) >= 3


@pytest.mark.parametrize("name", every_game(("cucumber", "julepe", "bridge")))
def test_it_plays_every_bundled_game_from_its_view(name, hasty):
    states = [state for state in played(trickrules.load(name), 1, most=45) if state.moves[1:]]
    for state in states[:: len(states) // 2]:
        view = state.view(state.turns[-1])
        estimates = SearchBot(1, 10, engine="python").estimates(view)
        assert tuple(estimates) == view.moves
        assert all(0 <= estimate <= 1 for estimate in estimates.values())


def one_deal(rules, players=2):
    return trickrules.loads(f"""game Deal "Deal"
players {players}
{"teams 2" if players == 4 else ""}
deck french
{rules}
match:
    var score per team = 0
    winners: highest(teams by score)
""")


@pytest.mark.parametrize("engine", ["python", pytest.param("native", marks=needs_native)])
@pytest.mark.parametrize(("owner", "best"), [(2, "play AC"), (1, "play 2C")])
def test_it_plays_the_cards_of_another_for_its_own_side(engine, owner, best):
    game = one_deal(
        f"""round:
    step deal:
        deal 2 to players
        open seat({owner}).hand
        act seat(0) for seat({owner})
    step play:
        play trick led by seat({owner}): winner.score += 1""",
        players=4,
    )
    view = game.start(seed=1, deals=[{owner: "AC 2C", 0: "3D 4D"}]).view(0)
    assert view.decision.acting_for == owner
    assert str(SearchBot(1, 100, engine=engine).choose(view)) == best


KEEPING_ACES = """round:
    step deal: deal 5 to players
    step throw:
        ask players together:
            may throw cs in 0..3 of hand: move cs to stock
        for p in players:
            p.score += count(p.hand where rank == A) - count(p.hand where rank == 2)"""


@pytest.mark.parametrize("engine", ["python", pytest.param("native", marks=needs_native)])
def test_it_picks_its_cards_and_stops_while_another_seat_has_yet_to_answer(engine):
    state = one_deal(KEEPING_ACES).start(seed=1, deals=[{1: "AS AH AD 2C 2D"}])
    bot = SearchBot(1, 200, engine=engine)
    while 1 in state.turns:
        state = state.apply(bot.choose(state.view(1)), seat=1)
    assert state.turns == (0,)
    assert sorted(str(move) for _, move in state.history) == ["done", "throw 2C", "throw 2D"]


BETTING_ON_A_HIGH_CARD = """round:
    var has_bet per player seen by owner = false
    define is_high = the(seat(0).hand).rank in {8, 9, 10, J, Q, K, A}
    step deal: deal 1 to players
    step bet:
        ask seat(0):
            may bet: seat(0).has_bet = true
            may fold
    step guess:
        ask seat(1):
            may high: seat(1).has_bet = true
            may low
        show seat(0).hand
        if seat(0).has_bet: seat(0).score += 9 if is_high else -9
        if seat(1).has_bet == is_high: seat(1).score += 1"""


def test_it_reads_a_hidden_card_from_a_bet_that_no_rule_forced():
    # Nothing that the guesser sees records the bet, so only the weights of its worlds can tell.
    game = one_deal(BETTING_ON_A_HIGH_CARD)
    bot = SearchBot(1, 200, policy=Policy.learn(game, effort=0.2, engine="python"), engine="python")
    state = game.start(seed=1)
    answers = [str(bot.choose(state.apply(move).view(1))) for move in ("bet", "fold")]
    assert answers == ["high", "low"]


def test_it_finds_an_exchange_in_which_every_step_but_the_last_is_a_loss(hasty):
    game = one_deal("""round:
    step deal: deal 3 to players
    step throw:
        ask seat(0) until done:
            may throw c in hand: move c to stock
            may done
        seat(0).score += [9, -2, -1, 1][count(seat(0).hand)]""")
    assert SearchBot(1, 400, engine="python").choose(game.start(seed=1).view(0)).verb == "throw"


def test_a_level_has_a_ceiling_on_its_time_unless_it_is_to_repeat():
    assert repr(SearchBot.level("normal")) == "<SearchBot rollouts=250, seconds=1.0>"
    assert repr(SearchBot.level("normal", seed=1)) == "<SearchBot rollouts=250>"
    assert repr(SearchBot.level("hard", seed=1, timed=True)).endswith("seconds=3.0>")


@pytest.mark.parametrize(("cards", "best"), [("AS", "knock"), ("2C", "wait")])
def test_it_speaks_out_of_turn_only_when_that_pays(cards, best):
    game = one_deal("""ranking:
    suits: ignored
lead:
    may knock by players - player where not knocked: knocked = true
round:
    var knocked = false
    step deal: deal 1 to players
    step play:
        play trick: winner.score += 1 if knocked else 0""")
    view = game.start(seed=1, deals=[{1: cards}]).view(1)
    assert str(SearchBot(1, 60, engine="python").choose(view)) == best


@pytest.mark.parametrize("name", RULES)
def test_a_table_of_bots_finishes_a_match_in_which(name, hasty):
    bots = [SearchBot(1, 4, engine="python"), RandomBot(2), RandomBot(3)]
    end = trickrules.play(odd_game(RULES[name], players=3), bots, seed=1)
    assert end.over
    assert trickrules.restore(end.save()) == end


@needs_native
@pytest.mark.parametrize("name", ["cucumber", "euchre"])
def test_a_seed_gives_the_same_estimates_on_either_engine(name):
    state = trickrules.load(name).start(seed=2)
    for _ in range(3):
        view = state.view(state.turn)
        native = SearchBot(5, 120, engine="native").estimates(view)
        assert SearchBot(5, 120, engine="python").estimates(view) == native
        assert SearchBot(6, 120).estimates(view) != native
        state = state.apply(state.moves[0])


def test_its_answer_depends_on_nothing_but_its_seed_and_the_view():
    view, bot = trickrules.load("hearts").start(seed=3).view(0), SearchBot(5, 150)
    estimates = bot.estimates(view)
    assert pickle.loads(pickle.dumps(bot)).estimates(view.sample(1).view(0)) == estimates
    assert bot.estimates(pickle.loads(pickle.dumps(view))) == estimates
    assert estimates[bot.choose(view)] == max(estimates.values())


def test_it_answers_alike_after_a_restore_in_a_later_round():
    state, bot = trickrules.load("oh_hell", max_hand=4).start(seed=1), SearchBot(1, 20)
    while state.round == 1:
        state = state.apply(state.moves[0])
    state.view(0).sample(0)
    state = state.apply(state.moves[0])
    while state.turn != 0:
        state = state.apply(state.moves[0])
    estimates = bot.estimates(trickrules.restore(state.save()).view(0))
    assert estimates == bot.estimates(state.view(0))
    assert len(set(estimates.values())) > 1


@pytest.mark.parametrize("rollouts", [7, 50, 200, 3000])
def test_rollouts_is_the_total_for_one_decision(spent, rollouts):
    view = trickrules.load("cucumber").start(seed=3).view(0)
    SearchBot(1, rollouts).choose(view)
    assert rollouts - len(view.moves) < sum(spent) <= rollouts


def test_every_move_gets_a_rollout_however_small_the_budget(spent):
    view = trickrules.load("hearts").start(seed=3).view(0)
    assert len(SearchBot(1, 1).estimates(view)) == sum(spent) == 13


@pytest.mark.parametrize("rollouts", [None, 10**9])
def test_it_stops_when_its_seconds_are_up(monkeypatch, rollouts):
    ticks = count()
    monkeypatch.setattr(_search, "perf_counter", lambda: next(ticks) / 100)
    SearchBot(1, rollouts, seconds=0.6).choose(trickrules.load("cucumber").start(seed=3).view(0))
    assert 60 <= next(ticks) <= 63


@pytest.fixture
def baffling(hasty):
    """A view that shows only a hash of eight sealed bids."""
    scramble = "total = sum(players by (sealed * sealed * sealed * 48271 + 13) % 2147483647)"
    state = sealed_game(scramble, 300, players=8).start(seed=1)
    for bid in (31, 107, 181, 251, 293, 149, 211, 67):
        state = state.apply(f"bid {bid}")
    return state.view(0)


def test_it_keeps_its_seconds_and_moves_when_no_world_can_be_found(monkeypatch, baffling):
    moves, perform = [], rehearsal.Rehearsal._perform
    monkeypatch.setattr(rehearsal.Rehearsal, "_perform", lambda *a: moves.append(1) or perform(*a))
    # Each move rehearsed takes a millisecond.
    monkeypatch.setattr(_search, "perf_counter", lambda: len(moves) / 1000)
    bot = SearchBot(1, seconds=0.1, engine="python")
    assert bot.choose(baffling) in baffling.moves
    assert 100 <= len(moves) <= 101
    assert bot.estimates(baffling) == dict.fromkeys(baffling.moves, 1 / 8)


def test_it_moves_at_random_when_its_tries_find_no_world(monkeypatch, baffling):
    monkeypatch.setattr(puzzle, "BUDGET", 1)
    chosen = {SearchBot(seed, engine="python").choose(baffling) for seed in range(6)}
    assert len(chosen) > 1
    assert chosen <= set(baffling.moves)
    with pytest.raises(trickrules.SampleError):
        SearchBot(1, engine="python").estimates(baffling)


def test_it_keeps_its_seconds_when_there_are_too_many_moves_to_try(monkeypatch, hasty, spent):
    view = sealed_game("total = 0", 300).start(seed=1).view(0)
    monkeypatch.setattr(_search, "perf_counter", lambda: len(spent))
    estimates = SearchBot(1, seconds=40, engine="python").estimates(view)
    assert len(spent) == 40
    assert list(estimates) == list(view.moves)
    assert all(0 <= estimate <= 1 for estimate in estimates.values())


def test_running_out_of_seconds_leaves_later_samples_unlimited(monkeypatch):
    view, ticks = trickrules.load("cucumber").start(seed=8).view(0), count()
    monkeypatch.setattr(_search, "perf_counter", lambda: next(ticks))
    assert SearchBot(1, seconds=0.5).choose(view) in view.moves
    assert view.sample(1).view(0) == view


def test_a_forced_move_takes_no_search(spent):
    state = trickrules.load("hearts", no_passing=True).start(seed=1)
    assert str(SearchBot().choose(state.view(state.turn))) == "play 2C"
    assert not spent


def test_it_avoids_a_move_on_which_the_ruleset_fails():
    game = picking("p.score += 6 // (3 - n)", match("highest(players by score)", rounds=1))
    assert choice(game) == "pick 2"


def test_it_moves_in_a_match_that_never_ends():
    game = picking("p.score += n", "match:\n    var score per player = 0\n    until: false")
    assert choice(game, rollouts=20).startswith("pick")


@pytest.mark.parametrize("name", ["hearts", "cucumber", "julepe", "briscola"])
def test_its_worlds_differ_and_keep_what_the_seat_knows(name):
    state, rng = trickrules.load(name).start(seed=4), Random(1)
    for _ in range(42 if name in ("hearts", "cucumber") else 20):
        state = state.apply(rng.choice(state.moves))
    view, program = state.view(state.turn), state._runtime.program
    worlds = search_positions(view, 60)
    assert len({tuple(world[: program.size]) for world in worlds}) > 40
    for world in worlds:
        assert state._runtime.redaction.visible(world, view.seat) == view._slots
        assert sum(world[slot] for slot in program.piles) == program.pack.everything


def test_its_worlds_keep_a_known_void():
    deal = {0: "2C 3C", 1: "2D 3D 4D 5D 6D 7D 8D 9D 10D JD QD KD AD"}
    game = trickrules.load("hearts", no_passing=True)
    view = game.start(seed=1, deals=[deal]).apply("play 2C").apply("play 2D").view(2)
    hand = game._runtime.program.built_in["hand"].slot + 1
    worlds = search_positions(view, 100)
    held = {c.suit for w in worlds for i, c in enumerate(game.deck) if w[hand] >> i & 1}
    assert held == {"diamonds", "hearts", "spades"}


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"rollouts": 0}, ValueError, "at least 1"),
        ({"rollouts": 2.5}, TypeError, "integer"),
        ({"seconds": 0}, ValueError, "above 0"),
        ({"seconds": float("nan")}, ValueError, "above 0"),
        ({"seed": "x"}, TypeError, "integer"),
        ({"engine": "gpu"}, ValueError, "'auto', 'python' or 'native'"),
    ],
)
def test_a_bad_budget_is_refused(arguments, error, words):
    with pytest.raises(error, match=words):
        SearchBot(**arguments)


def test_it_needs_the_view_of_the_seat_to_act():
    state = trickrules.load("cucumber").start(seed=1)
    with pytest.raises(ValueError, match="not its seat's turn"):
        SearchBot().choose(state.view(1))
    with pytest.raises(TypeError, match=r"state\.view"):
        SearchBot().choose(state)

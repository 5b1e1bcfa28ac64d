"""Machine code must do just what generated Python does, down to the last slot."""

import os
import random

import pytest

import trickrules
from tests.backends.helpers import (
    HEAD,
    WIDE_OFFERS,
    assert_engines_agree,
    native,
    position_of,
    program_of,
    with_cards,
)
from tests.compiler.expression_model import RULES, Generator
from tests.compiler.test_mutated import mutated
from tests.conformance.exact_types import Types
from tests.conformance.suite import CASES
from tests.games import VARIED, every_game
from trickrules.backends.instrument import instrument
from trickrules.backends.native import jit, kernel
from trickrules.backends.playouts import playouts
from trickrules.engine import game as games
from trickrules.engine import state as states
from trickrules.rules import sources

MUTANTS = int(os.environ.get("NATIVE_MUTANTS", "1"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_native_back_end_conforms(case):
    game = case.game()
    assert_engines_agree(game)
    compiled = playouts(program_of(game), "native")
    if case.fails:
        with pytest.raises(trickrules.RuleFailure) as caught:
            position = position_of(case.scripted()) if case.script else None
            compiled.run(1, seed=0, position=position)
        assert (caught.value.diagnostic.code, caught.value.line) == (case.fails, case.failing_line)
        return
    state = case.scripted()
    position = position_of(state) if case.script else None
    for slots in compiled.run(3, seed=0, position=position).positions():
        end = states.at(state._match, slots + state._slots[len(slots) :])
        case.check_end(end)
    Types(game).checked(end)


@pytest.mark.parametrize("name", every_game(("cucumber", "julepe", "scarto")))
def test_a_bundled_game_plays_alike_from_the_start_and_from_any_position(name):
    game = trickrules.load(name)
    positions, decisions, _ = assert_engines_agree(game)
    assert min(decisions) > 0 and positions[0] != positions[1]
    state, chooser = game.start(seed=1), random.Random(1)
    for _ in range(40):
        assert_engines_agree(game, count=1, position=position_of(state), until="round")
        state = state if state.over else state.apply(chooser.choice(state.moves))


@pytest.mark.parametrize("name", every_game(("cucumber", "julepe", "scarto")))
def test_every_variant_plays_alike(name):
    game, chooser = trickrules.load(name), random.Random(name)
    for variant in (option for option, value in game.options.items() if isinstance(value, bool)):
        options = {variant: not game.options[variant]}
        sizes = games.build(game._sources, options, whole=False).seat_counts
        options["players"] = chooser.choice(sizes)
        varied = games.build(game._sources, options, whole=False)
        assert len(assert_engines_agree(varied, native(varied, optimize=False), count=2)) == 3


@pytest.mark.parametrize("name", VARIED)
def test_a_mutated_ruleset_plays_or_fails_alike(name):
    original, chooser, compared = trickrules.load(name), random.Random(name), 0
    while compared < MUTANTS:
        try:
            files = sources.from_text(mutated(original.source, chooser))
            game = games.build(files, {}, whole=False)
        except trickrules.TrickrulesError:
            continue
        assert_engines_agree(game, count=2, max_decisions=300)
        compared += 1


@pytest.mark.parametrize("batch", range(2 * MUTANTS))
def test_random_expressions_come_out_alike(batch):
    generator = Generator(random.Random(batch))
    moves = "".join(
        f"            may e{n}: result = {generator.number(4, [])[0]}\n" for n in range(20)
    )
    game = trickrules.loads(
        f"{RULES}    var result = 0\n    step try:\n        ask dealer:\n{moves}"
    )
    for index in range(150):
        assert_engines_agree(game, count=1, first=index)


@pytest.mark.parametrize("cards", [63, 64, 127, 128])
def test_decks_at_the_edge_of_a_word_play_alike(cards):
    game = with_cards(cards)
    assert len(game.deck) == cards
    start = assert_engines_agree(game, max_decisions=0)[0][0]
    assert start.count((1 << cards) - 1) >= 2
    assert assert_engines_agree(game, position=start)[1] == [1 + 3 * (cards // 3 - 1)] * 3


@pytest.mark.parametrize(
    "load",
    [
        lambda: trickrules.load("julepe"),
        lambda: trickrules.loads(WIDE_OFFERS),
        lambda: with_cards(128),
    ],
    ids=["julepe", "wide offers", "128 cards"],
)
@pytest.mark.parametrize(
    "settings", [{"portable": True}, {"optimize": False, "fuel": 0}], ids=["portable", "pausing"]
)
def test_other_ways_to_compile_play_alike(load, settings):
    game = load()
    assert_engines_agree(game, native(game, **settings))


def test_only_code_for_a_processor_with_pdep_uses_it():
    program = instrument(program_of(trickrules.loads(WIDE_OFFERS)))
    assert not jit.Target().has_pdep
    for has_pdep in (False, True):
        code = kernel.write(program, has_pdep=has_pdep, temps_on_heap=False)
        assert ("llvm.x86" in code.source) == has_pdep


@pytest.mark.slow
def test_a_huge_ruleset_plays_alike():
    steps = "".join(
        f"        total = (total * {n} + count(dealer.hand where suit == clubs)) % 1009\n"
        for n in range(900)
    )
    game = trickrules.loads(
        f"{HEAD}round:\n    var total = 1\n    step deal: deal 9 to players\n    step add:\n{steps}"
    )
    code = kernel.write(instrument(program_of(game)), has_pdep=False, temps_on_heap=False)
    assert code.lines > 20_000
    assert_engines_agree(game)


def test_no_basic_block_grows_with_the_verbs_of_a_decision():
    def longest(count):
        verbs = "".join(f"            may v{n} n in 0..99\n" for n in range(count))
        game = trickrules.loads(f"{HEAD}round:\n    step s:\n        ask dealer:\n{verbs}")
        code = kernel.write(instrument(program_of(game)), has_pdep=False, temps_on_heap=True)
        return max(block.count("\n") for block in code.source.split(":\n"))

    assert longest(120) < 1.1 * longest(40)


def test_the_limits_restart_at_each_decision():
    text = f"""{HEAD}
round:
    var total = 0
    step count:
        repeat 3:
            ask dealer:
                may go:
                    repeat 60000: total += 1
"""
    game = trickrules.loads(text)
    positions, *_ = assert_engines_agree(game, count=1)
    assert positions[0][program_of(game).declared["total"].slot] == 180_000

"""Many worlds at once: the real engine plays each one's line, and must show the same view."""

import pickle
from collections import Counter

import pytest

import trickrules
from tests.engine import positions
from tests.engine.test_sampling import played, view_of
from tests.engine.test_sampling_moves import PASSING, RULES
from tests.engine.test_sampling_rulesets import ODD, game
from trickrules import _extras, sampling
from trickrules.backends.routines import Ints, ints
from trickrules.engine import internals
from trickrules.sampling import deadline, many, puzzle

needs_native = pytest.mark.skipif(not _extras.installed("llvmlite"), reason="needs the fast extra")


def worlds_of(view, count, seed=0, engine="python"):
    return sampling.worlds(view, internals.runtime(view).moves(engine).machine, count, seed)


def position(view, row):
    return [row[slot] for slot in range(internals.program(view).size)]


def check(states, moment, seat, count=2):
    view, runtime = view_of(states[moment], seat), internals.runtime(states[0])
    dealt = next(i for i, state in enumerate(states) if state.round == view.round)
    before = states[dealt - 1] if dealt else None, states[dealt]
    worlds = worlds_of(view, count, moment)
    assert worlds.count == count
    for index in range(count):
        state = positions.played_out(view, worlds, index, before)
        assert view_of(state, seat) == view
        slots = runtime.questions.facing(internals.slots(state), seat) or internals.slots(state)
        row = position(view, worlds.rows[index])
        for other in range(view.game.seat_count):
            assert runtime.redaction.visible(row, other) == runtime.redaction.visible(slots, other)
        if view.moves:
            assert runtime.legality.moves(row) == view.moves


def check_match(states, moments):
    for turn, moment in enumerate(range(len(states) - 1, -1, -max(len(states) // moments, 1))):
        seats = (None, 0, *states[moment].turns[-1:] * 2)
        check(states, moment, seats[turn % len(seats)])


@pytest.mark.parametrize("name", ["hearts", "julepe", "bridge"])
def test_the_worlds_of_an_ordinary_game_fit_the_view_and_need_no_search(name, monkeypatch):
    monkeypatch.setattr(many._Maker, "add", None)
    check_match(played(trickrules.load(name), seed=1, most=150), 12)


@pytest.mark.slow
@pytest.mark.parametrize("name", trickrules.catalog())
def test_the_worlds_of_every_game_fit_the_view(name):
    check_match(played(trickrules.load(name), seed=2, most=120), 7)


@pytest.mark.parametrize("name", RULES)
def test_worlds_fit_the_view_when(name):
    check_match(played(game(RULES[name], players=3), seed=1), 7)


@pytest.mark.slow
@pytest.mark.parametrize("name", ODD)
def test_worlds_fit_the_view_even_if(name):
    check_match(played(ODD[name], seed=1, most=60), 3)


def test_worlds_keep_a_retirement():
    states = played(trickrules.load("cucumber"), seed=1, most=6)
    states.append(states[-1].retire(2))
    states.append(states[-1].apply(states[-1].moves[0]))
    check(states, 6, 0)
    check(states, 7, 0)


QUICK = ("voids", "passed cards", "draws between tricks", "public count of hidden cards")


@pytest.mark.parametrize(
    "name",
    [
        name if name in QUICK else pytest.param(name, marks=pytest.mark.slow)
        for name in positions.SMALL
        # Secret bids are left to the search behind `view.sample`, which has this test too.
        if "bid" not in name
    ],
)
def test_every_possible_world_comes_up_about_equally_and_no_other(name):
    view = positions.small_view(name, seed=2)
    expected = positions.worlds(view)
    draws = 12 * expected.total() // min(expected.values())
    drawn = positions.drawn_together(view, draws, "python")
    assert drawn.keys() == expected.keys()
    assert positions.distance(drawn, expected) < positions.noise(expected, draws) * 2 + 0.03


def test_the_answers_that_are_in_are_invented_afresh_in_each_world():
    state = game(PASSING, players=3).start(seed=1)
    while 0 in state.turns:
        state = state.apply(state.view(0).moves[0], seat=0)
    worlds = worlds_of(state.view(2), 40)
    lines = (positions.played_out(state.view(2), worlds, index) for index in range(40))
    assert len(Counter(line.history for line in lines)) > 20


def follow(worlds: sampling.Worlds, world: int, ids: Ints) -> int:
    made, step = 0, worlds.first(world)
    while step >= 0:
        if worlds.table.moves.find(worlds.row, worlds.move(step)) >= 0:
            ids[made] = worlds.move(step)
            made += 1
        step = worlds.after(step)
    return made


@pytest.mark.parametrize("engine", ["python", pytest.param("native", marks=needs_native)])
def test_a_routine_follows_a_line_from_the_first_decision_of_the_round(engine):
    states = played(trickrules.load("julepe"), seed=3, most=90)
    state = next(s for s in states if s.round == 3 and s["trick"])
    first = next(s for s in states if s.round == 3)
    view, ids = state.view(state.turn), ints(200)
    worlds = worlds_of(view, 5, engine=engine)
    for world in range(5):
        made = worlds.table.moves.machine.workshop.bind(follow)(worlds, world, ids)
        moves = [view.game.all_moves[id] for id in ids[:made]]
        truth = [move for _, move in state.history[len(first.history) :]]
        assert [move.verb for move in moves] == [move.verb for move in truth]
        assert [m for m in moves if m.verb == "play"] == [m for m in truth if m.verb == "play"]
        assert position(view, worlds.row) == position(view, worlds.rows[world])


def test_a_line_is_followed_from_the_present_round_even_if_secrets_outlast_a_round():
    view = positions.small_view("a hidden pile that lasts", seed=2)
    worlds = worlds_of(view, 1)
    assert view.round > 1
    worlds.first(0)
    assert worlds.row[internals.program(view).built_in["round_number"].slot] == view.round


@needs_native
@pytest.mark.parametrize(
    "name", ["julepe", *(pytest.param(n, marks=pytest.mark.slow) for n in ("tarot", "doppelkopf"))]
)
def test_worlds_depend_on_the_view_and_the_seed_and_not_on_the_engine(name):
    def found(view, seed, engine):
        worlds = worlds_of(view, 20, seed, engine)
        return [position(view, worlds.rows[i]) for i in range(worlds.count)], list(worlds.lines)

    for state in played(trickrules.load(name), seed=1, most=100)[3::24]:
        view = state.view(state.turn)
        twin = view.sample(1).view(state.turn)
        assert found(view, 1, "python") == found(twin, 1, "native")
        assert len(view.hand) < 3 or found(view, 1, "native") != found(view, 2, "native")


@pytest.mark.parametrize(
    "engine", ["python", pytest.param("native", marks=[needs_native, pytest.mark.slow])]
)
def test_a_round_too_long_for_the_usual_room_has_the_same_worlds(engine, monkeypatch):
    view = played(trickrules.load("briscola"), seed=1, most=30)[-1].view(0)
    usual = worlds_of(view, 5, engine=engine)
    monkeypatch.setattr(many, "_TAPE_LENGTH", 8)
    monkeypatch.setattr(many, "_PATH_LIMBS", 1)
    grown = worlds_of(view, 5, engine=engine)
    assert position(view, grown.rows[4]) == position(view, usual.rows[4])


def test_a_pickled_view_has_the_same_worlds():
    state = played(trickrules.load("hearts"), seed=1, most=90)[-1]
    view = state.view(state.turn)
    rows = (worlds_of(each, 2).rows[1] for each in (view, pickle.loads(pickle.dumps(view))))
    assert view.round == 2
    assert position(view, next(rows)) == position(view, next(rows))


def test_no_earlier_round_is_explained(monkeypatch):
    state = played(trickrules.load("cucumber"), seed=1, most=100)[-1]
    monkeypatch.setattr(puzzle.Puzzle, "solve", None)
    assert state.round > 2
    assert worlds_of(state.view(0), 3).count == 3


def test_a_deadline_leaves_the_worlds_found_so_far(monkeypatch):
    view, batches, try_out = trickrules.load("hearts").start(seed=1).view(0), [], many.Plan.try_out
    monkeypatch.setattr(many.Plan, "try_out", lambda *a: batches.append(try_out(*a)))
    with deadline.until(lambda: bool(batches)):
        assert 1 <= worlds_of(view, 1000).count < 1000
        with pytest.raises(trickrules.SampleError, match="in time"):
            worlds_of(view, 1000)

import pickle
import random
import re

import pytest

import trickrules
from tests.games import every_game
from tests.testing.rulesets import CARELESS, duel, line_of, pasted
from trickrules.backends import journal
from trickrules.engine import saves
from trickrules.engine.redaction import Redaction
from trickrules.engine.state import State
from trickrules.engine.view import View
from trickrules.explore import ending
from trickrules.explore.guided.campaign import Budget
from trickrules.explore.setups import options_of
from trickrules.testing import CheckFailed, check
from trickrules.testing._check import search

NO_ACE = 'invariant no_ace "Nobody plays an Ace": not any(trick where rank == A)'


def failures(game, effort=1_500, **settings):
    with pytest.raises(AssertionError) as raised:
        check(trickrules.loads(game) if isinstance(game, str) else game, effort=effort, **settings)
    return {failure.name: failure for failure in raised.value.failures}


def test_a_sound_ruleset_passes_and_leaves_the_global_generator_alone():
    before = random.getstate()
    assert check(trickrules.loads(duel()), effort=1_000) is None
    assert random.getstate() == before


@pytest.mark.parametrize("name", every_game())
def test_the_laws_and_invariants_hold_in_a_bundled_game(name):
    game = trickrules.load(name)
    found = search(game, options_of(game), 0, Budget(600))
    assert [str(failure) for failure in found.failures.values()] == [] and found.looked.moves


def test_a_failing_example_is_reported_at_its_line():
    text = duel(add='example "Wrong":\n    cards 0: AS\n    0: play AS\n    expect over')
    failure = failures(text)["example Wrong"]
    assert failure.diagnostic.line == line_of(text, "expect over")


def test_a_broken_invariant_shrinks_to_the_one_move_that_breaks_it():
    text = duel(add=NO_ACE)
    failure = failures(text, seed=7)["invariant no_ace"]
    assert len(failure.moves) == 1 and failure.moves[0].startswith("play A")
    assert failure.diagnostic.line == line_of(text, "invariant no_ace")
    assert "`no_ace` does not hold" in pasted(text, failure.example).message
    assert failure.example in str(failure) and "seed 7" in str(failure)


def test_the_seed_repeats_a_failure_to_the_letter():
    assert failures(duel(add=NO_ACE), seed=3) == failures(duel(add=NO_ACE), seed=3)


def test_a_failure_survives_pickling_as_test_runners_need():
    error = CheckFailed(tuple(failures(duel(add=NO_ACE)).values()))
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_rounds_that_do_not_matter_are_skipped_in_one_line():
    text = duel("target = 4", "target = 20", add='invariant short "Few rounds": round_number < 6')
    failure = failures(text)["invariant short"]
    assert len(failure.moves) == 5 * 6
    assert "skip until round_number == 5" in failure.example
    assert len(failure.example.splitlines()) < 10
    assert pasted(text, failure.example)


def test_an_example_spells_out_its_moves_where_a_variable_hides_a_built_in_name():
    text = duel("round:\n", "round:\n    var trick_number = 9\n", add='invariant a "A": not over')
    failure = failures(text)["invariant a"]
    assert "`a` does not hold" in pasted(text, failure.example).message


def test_steering_finds_a_hand_of_one_suit():
    # One deal in about 40,000,000,000 has such a hand.
    text = """game G extends hearts
invariant mixed "Nobody is dealt a whole suit":
    not any(players where any(suits as s where count(hand where suit == s) == 13))"""
    failure = failures(text, effort=8_000)["invariant mixed"]
    assert failure.moves == () and pasted(text, failure.example)


def test_a_card_with_copies_is_fixed_in_a_way_that_fails_again():
    text = duel("    without:", "    copies: 2\n    without:")
    text += 'invariant twins "No twins": count(trick) < 2 or led != previous\n'
    game = trickrules.loads(text, players=3)
    found = failures(game)
    assert list(found) == ["invariant twins"] and pasted(text, found["invariant twins"].example)


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("p.score += p.tricks", "p.score += 6 // (3 - p.tricks)", "division-by-zero"),
        ("deal 3 to players", "deal 11 to players", None),
    ],
)
def test_a_rule_that_fails_in_play_fails_again_when_pasted(old, new, code):
    text = duel(old, new)
    failure = failures(text)["no-failure"]
    again = pasted(text, failure.example)
    assert (again.line, again.code) == (line_of(text, new), code or failure.diagnostic.code)


def test_an_invariant_that_cannot_be_worked_out_counts_against_that_invariant():
    text = duel(add='invariant odd "Odd": 1 // count(trick) >= 0')
    failure = failures(text)["invariant odd"]
    assert failure.diagnostic.code == pasted(text, failure.example).code == "division-by-zero"


@pytest.fixture
def short_patience(monkeypatch):
    monkeypatch.setattr(ending, "_RANDOM_MOVES", 500)
    monkeypatch.setattr(ending, "_FIRST_MOVES", 500)
    monkeypatch.setattr(ending, "_TABLE_MOVES", 100)


def test_a_match_that_cannot_end_is_reported_at_until(short_patience):
    text = duel("score >= target", "score < 0")
    failure = failures(text)["ending"]
    assert failure.diagnostic.line == line_of(text, "until:")
    assert failure.example.splitlines()[1:][-1].strip() == "skip until over"
    assert "never came to hold" in pasted(text, failure.example).message


def test_a_match_that_can_jump_past_its_end_is_shown_where_it_does(short_patience):
    text = duel("score >= target", "score == 2")
    failure = failures(text, effort=3_000)["ending"]
    assert "cards 0" in failure.example
    assert "never came to hold" in pasted(text, failure.example).message


def test_a_game_in_which_careless_play_loses_points_is_not_endless(short_patience):
    check(trickrules.loads(CARELESS), effort=1_500)


def test_players_who_always_pass_do_not_make_a_match_endless():
    step = (
        "step dare:\n        ask dealer:\n            may pass: end round\n            may go\n    "
    )
    check(trickrules.loads(duel("step play:", step + "step play:")), effort=3_000)


def test_a_path_is_tried_at_every_table_size_and_a_game_as_it_is(tmp_path):
    path = tmp_path / "duel.trick"
    path.write_text(duel(add='invariant two "Two play": seat_count == 2'))
    assert "with players = 3" in failures(path)["invariant two"].example
    check(trickrules.load(path), effort=300)
    check(path, players=2, effort=300)


def test_a_table_size_that_only_a_variant_allows_is_tried(tmp_path):
    path = tmp_path / "duel.trick"
    path.write_text(duel(add='variant crowd "Crowd":\n    players 2, 7'))
    assert "with players = 7, crowd" in failures(path)["no-failure"].example


def test_a_switch_inside_a_variant_is_tried_with_the_variant_on(tmp_path):
    path = tmp_path / "duel.trick"
    variant = 'variant v "V":\n    option odd = false "Odd"\n    invariant even "Even": not odd'
    path.write_text(duel(add=variant))
    assert "v, odd" in failures(path, players=2)["invariant even"].example


def test_two_variants_that_break_only_together_are_found(tmp_path):
    text = duel("deal 3 to players", "deal 3 + (4 if long else 0) + (4 if more else 0) to players")
    text = text.replace("2..3", "2") + 'variant long "Long"\nvariant more "More"\n'
    (tmp_path / "duel.trick").write_text(text)
    failure = failures(tmp_path / "duel.trick")["no-failure"]
    assert "with players = 2, long, more" in failure.example and pasted(text, failure.example)


def test_a_table_size_that_does_not_load_is_a_failure(tmp_path):
    (tmp_path / "duel.trick").write_text(duel("players 2..3", "players 2..3\nteams 2"))
    assert "players=3" in str(failures(tmp_path / "duel.trick")["loading"])


# The laws below hold by construction, so each test first plants a fault in the engine.


def after_each_move(monkeypatch, damage):
    apply = State.apply

    def damaged(state, move, **seat):
        after = apply(state, move, **seat)
        damage(after._slots, after._runtime.program.built_in)
        return after

    monkeypatch.setattr(State, "apply", damaged)


@pytest.mark.parametrize(("law", "name"), [("cards", "stock"), ("chips", "chips")])
def test_a_lost_card_or_chip_fails_again_when_pasted(monkeypatch, law, name):
    def lose(slots, fields):
        slots[fields[name].slot] &= slots[fields[name].slot] - 1

    after_each_move(monkeypatch, lose)
    failure = failures(duel(), effort=200)[law]
    assert len(failure.moves) == 1 and failure.fails_when_pasted
    assert pasted(duel(), failure.example).message == "this does not hold"
    monkeypatch.undo()
    assert pasted(duel(), failure.example) is None


def test_a_why_not_that_allows_too_much_fails_again_when_pasted(monkeypatch):
    why_not = State.why_not

    def lax(state, move, **seat):
        refusal = why_not(state, move, **seat)
        return None if refusal and refusal.rule == "follow_suit" else refusal

    monkeypatch.setattr(State, "why_not", lax)
    monkeypatch.setattr(State, "_route", strict_route(why_not))
    failure = failures(duel())["legality"]
    assert failure.example.endswith("is refused")
    assert "is legal here" in pasted(duel(), failure.example).message


def strict_route(why_not):
    route = State._route

    def strict(state, move, seat):
        if refusal := why_not(state, move, seat=seat):
            raise trickrules.IllegalMove(refusal)
        return route(state, move, seat)

    return strict


def test_a_save_that_forgets_the_last_move_is_found(monkeypatch):
    replay = saves.state.replay
    monkeypatch.setattr(
        saves.state, "replay", lambda m, d, moves, *_: replay(m, d, list(moves)[:-1])
    )
    failure = failures(duel(), effort=200)["saves"]
    assert len(failure.moves) == 1 and not failure.fails_when_pasted
    assert "fault in trickrules itself" in str(failure)


def test_a_view_that_shows_the_stock_is_found(monkeypatch):
    visible = Redaction.visible

    def leaky(self, slots, seat):
        shown, stock = visible(self, slots, seat), self._program.built_in["stock"].slot
        shown[stock] = slots[stock]
        return shown

    monkeypatch.setattr(Redaction, "visible", leaky)
    assert "shows `stock`" in failures(duel(), effort=200)["secrets"].diagnostic.message


def test_events_that_show_another_hand_are_found(monkeypatch):
    confide = journal.confide
    monkeypatch.setattr(journal, "confide", lambda secrets, _, value: confide(secrets, 3, value))
    message = failures(duel(add="# compiled afresh"), effort=200)["secrets"].diagnostic.message
    assert re.search(r"\w+ \w+ are dealt to seat", message)


def test_a_side_door_is_found_by_swapping_unseen_cards(monkeypatch):
    view, to_dict, truth = State._view, View.to_dict, {}

    def remember(state, seat):
        made = view(state, seat)
        truth[id(made)] = hash(state["stock"])
        return made

    monkeypatch.setattr(State, "_view", remember)
    monkeypatch.setattr(View, "to_dict", lambda v, **k: to_dict(v, **k) | {"etag": truth[id(v)]})
    assert "change places" in failures(duel(), effort=200)["secrets"].diagnostic.message


def test_what_a_ruleset_announces_is_no_leak():
    told = "step tell:\n        for p in players: p.aces = count(p.hand where rank == A)\n    "
    text = duel("step play:", f"var aces per player = 0\n    {told}step play:")
    check(trickrules.loads(text), effort=3_000)


@pytest.mark.parametrize(
    ("settings", "error"),
    [({"effort": 0}, ValueError), ({"effort": "much"}, TypeError), ({"players": 3}, TypeError)],
)
def test_a_wrong_call_is_refused(settings, error):
    with pytest.raises(error, match=r"effort|already has its options"):
        check(trickrules.loads(duel()), **settings)

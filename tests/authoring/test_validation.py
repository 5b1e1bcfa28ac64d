import pytest

import trickrules
from tests.authoring.helpers import checked, codes, only, small
from tests.games import THOROUGH, every_game
from tests.testing.rulesets import CARELESS, duel
from trickrules.authoring import validation
from trickrules.authoring.validation import validate
from trickrules.engine.game import find
from trickrules.explore import ending
from trickrules.explore.setups import Plan
from trickrules.testing import CheckFailed, check

THREE_VARIANTS = "".join(f'variant {v} "V":\n    define _{v} = 1\n' for v in "abc")


@pytest.fixture
def briefly(monkeypatch):
    """The examples, then a short match at each table size and with each variant at the largest.

    `THOROUGH=1` runs the whole check, with pairs of variants, ends of ranges and whole matches.
    """
    if THOROUGH:
        return

    def setups(plan):
        yield plan._seated({})
        yield from (plan._seated(switch)[-1:] for switch in plan._alone)

    monkeypatch.setattr(Plan, "__iter__", setups)
    monkeypatch.setattr(Plan, "__len__", lambda plan: 1 + len(plan._alone))
    for name, value in {"_MATCHES": 1, "_MOVES": 100, "_BRIEF": 100, "_PLAIN_SHARES": 1}.items():
        monkeypatch.setattr(validation, name, value)
    play = validation._Run._play
    monkeypatch.setattr(validation._Run, "_play", lambda *args, whole: play(*args, whole=False))


@pytest.mark.parametrize("name", every_game(("cucumber", "julepe")))
def test_a_bundled_game_gives_no_error_and_no_warning(name, briefly):
    result = validate(find(name), {}, seconds=600)
    assert [str(found.diagnostic) for found in result.findings] == []
    assert result.matches > 0 and result.examples > 0


@pytest.mark.parametrize(
    ("given", "setups"),
    [
        ({}, 2 * (1 + 3 + 3)),
        ({"players": 3}, 1 + 3 + 3),
        ({"players": 3, "a": False}, 1 + 2 + 1),
        ({"players": 3, "a": True}, 1 + 2),
        ({"players": 3, "a": True, "b": True}, 1),
    ],
)
def test_every_size_meets_every_variant_and_pair_unless_narrowed(given, setups):
    result = checked(small(THREE_VARIANTS, players="2..3"), given)
    assert (result.setups, codes(result)) == (setups, [])


def test_a_deck_too_small_is_reported_once_at_the_first_table_that_shows_it():
    found = only(checked(small(players="2..7", hand="10")))
    assert (found.diagnostic.code, found.options) == ("out-of-cards", {"players": 6})


def test_a_table_size_that_only_a_variant_allows_is_tried():
    found = only(checked(small('variant crowd "V":\n    players 2, 6', hand="10")))
    assert found.options == {"players": 6, "crowd": True}


def test_a_fault_that_needs_two_variants_names_both():
    variants = 'variant a "A"\nvariant b "B"\nvariant c "C"'
    hand = "(20 if a else 0) + (20 if c else 0) + (2 if b else 3)"
    found = only(checked(small(variants, hand=hand)))
    assert found.options == {"players": 2, "a": True, "c": True}


@pytest.mark.parametrize(
    ("hand", "code", "value"), [("n", "out-of-cards", 27), ("9 // n", "division-by-zero", 0)]
)
def test_the_ends_of_a_range_are_tried(hand, code, value):
    found = only(checked(small('option n = 3 in 0..27 "N"', hand=hand, until="true")))
    assert (found.diagnostic.code, found.options["n"]) == (code, value)


def test_the_range_of_a_variants_own_option_is_tried_with_it_on():
    more = 'define size = 3\nvariant v "V":\n    option n = 3 in 1..27 "N"\n    define size = n'
    assert only(checked(small(more, hand="size"))).options == {"players": 2, "v": True, "n": 27}


def test_a_finding_comes_again_from_its_options_and_seed():
    steps = """
        step choose:
            ask dealer:
                may bid n in 0..40: dealer.score += 100 // (n - 17)
    """
    first = only(checked(small(steps=steps)))
    again = checked(small(steps=steps), first.options, seed=first.seed)
    assert (only(again), again.matches) == (first, 1)
    assert first.note.endswith(": bid 17")


def test_a_decision_with_no_legal_move_is_an_error():
    steps = "step s:\n    ask dealer:\n        may name c in dealer.hand where suit == hearts"
    assert codes(checked(small(steps=steps))) == ["no-legal-move"]


def test_a_fault_that_needs_everyone_to_choose_alike_is_found():
    steps = """
        var takers = 0
        step s:
            for p in players:
                repeat 3:
                    ask p:
                        may decline
                        may take: takers += 1
                        may wait
            dealer.score += 1 // (takers - 3 * seat_count)
    """
    assert codes(checked(small(steps=steps, players="6"))) == ["division-by-zero"]


@pytest.fixture
def short_patience(monkeypatch):
    monkeypatch.setattr(ending, "_RANDOM_MOVES", 3000)
    monkeypatch.setattr(ending, "_FIRST_MOVES", 500)
    monkeypatch.setattr(ending, "_TABLE_MOVES", 100)


def test_a_game_in_which_careless_play_loses_points_is_not_endless(short_patience):
    assert codes(checked(CARELESS, {"players": 2, "target": 4})) == []


def test_check_and_the_test_kit_report_an_endless_match_alike(short_patience):
    text = duel("score >= target", "score < 0 and target > 0")
    with pytest.raises(CheckFailed) as raised:
        check(trickrules.loads(text), effort=300)
    found = only(checked(text, {"players": 2, "target": 4}))
    assert found.diagnostic.code == "endless-match"
    assert str(found.diagnostic) == str(raised.value.failures[0].diagnostic)
    assert only(checked(text, found.options, seed=found.seed)) == found


def test_a_rule_that_fails_late_in_a_long_match_is_found():
    steps = "step s: dealer.score += 1 // (round_number - 400)"
    found = only(checked(small(steps=steps, until="round_number > 400")))
    assert found.diagnostic.code == "division-by-zero"


def test_a_match_that_can_overshoot_its_end_is_an_error(short_patience):
    found = only(checked(small(until="any(players where score == 10)"))).diagnostic
    assert (found.code, found.severity) == ("endless-match", "error")
    assert found.source_line.strip().startswith("until:")


def test_a_round_that_never_ends_points_at_its_decision(short_patience):
    steps = "step s:\n    while true:\n        ask dealer: may wait"
    found = only(checked(small(steps=steps))).diagnostic
    assert (found.code, found.source_line.strip()) == ("endless-match", "ask dealer: may wait")


def test_a_match_is_not_endless_because_stubborn_players_could_go_on(short_patience):
    steps = "step s:\n    ask dealer until done:\n        may wait\n        may done"
    assert codes(checked(small(steps=steps))) == []


def test_a_high_limit_may_make_a_match_long_but_a_low_one_must_not(short_patience):
    text = small('option n = 2 in LOW..999999 "N"', until="round_number == n")
    assert codes(checked(text.replace("LOW", "1"))) == []
    found = only(checked(text.replace("LOW", "0")))
    assert (found.diagnostic.code, found.options["n"]) == ("endless-match", 0)


def test_variants_that_clash_are_named():
    found = only(checked(small("".join(f'variant {v} "V": drop step tally\n' for v in "ab"))))
    assert found.diagnostic.code == "patch-conflict"
    assert (found.options, found.note) == ({"players": 2, "a": True, "b": True}, "")


def test_a_parents_variant_that_clashes_with_the_child_can_be_dropped():
    text = 'game Kid extends agram "K"\ndefine hand_size = 4\n'
    found = only(checked(text, {"players": 2}))
    assert found.diagnostic.code == "patch-conflict"
    assert "`drop variant sink_sink`" in found.note
    assert codes(checked(text + "drop variant sink_sink", {"players": 2})) == []


def test_examples_and_invariants_are_run():
    more = """
        invariant low "Nobody scores": not any(players where score > 0)
        example "Wrong":
            expect round_number == 2
        example "Right":
            expect round_number == 1
    """
    result = checked(small(more))
    assert (codes(result), result.examples) == (["invariant-broken", "example-failed"], 2)


def test_every_load_error_comes_at_once_even_from_a_variant_that_is_off():
    result = checked(small('variant v "V":\n    define _x = scroe', hand="thre"))
    assert codes(result) == ["unknown-name", "unknown-name"]
    assert result.complete


def test_a_rule_or_require_that_never_narrows_is_a_warning():
    more = 'follow:\n    rule again "Follow suit": must follows'
    steps = 'step s:\n    ask dealer:\n        may go: require r "R": round_number > 0'
    result = checked(small(more, steps=steps))
    assert [found.diagnostic.message.split()[0] for found in result.findings] == ["`r`", "`again`"]
    assert (codes(result), result.count("error")) == (["idle-rule"] * 2, 0)


def test_a_rule_is_not_idle_if_one_setup_or_one_example_needs_it():
    rule = 'lead:\n    rule r "R":\n        when {}\n        must card == AS\n'
    assert codes(checked(small(rule.format("seat_count == 3"), players="2..3"))) == []
    assert (
        codes(checked(small(rule.format("seat_count == 3"), players="2..3"), {"players": 2})) == []
    )
    assert codes(checked(small(rule.format("{AS, KS, QS, JS, 10S} <= hand"), hand="5"))) == []
    rare = rule.format("{AS, 4S, 7H, JD, 9C} <= hand")
    example = 'example "E":\n    cards 0: AS 4S 7H JD 9C\n    0: play 4S is refused by r'
    assert codes(checked(small(rare, hand="5"))) == ["idle-rule"]
    assert codes(checked(small(rare + example, hand="5"))) == []


def test_too_many_variants_stop_at_the_time_limit_and_say_what_is_left():
    many = "".join(f'variant v{n} "V":\n    define _d{n} = 1\n' for n in range(400))
    result = checked(small(many), seconds=0.3)
    assert (codes(result), result.complete) == (["not-checked"], False)


def test_slow_loops_stop_at_the_time_limit_in_matches_and_examples():
    steps = """
        step slow:
            while true:
                repeat 90000: dealer.score = dealer.score % 7 + 1
                ask dealer: may wait
    """
    result = checked(small('example "E": skip until over', steps=steps), seconds=0.4)
    assert (codes(result), result.complete) == (["not-checked"], False)


def test_options_that_do_not_suit_are_the_callers_mistake():
    with pytest.raises(trickrules.OptionError, match="for 2 players"):
        checked(small(), {"players": 9})

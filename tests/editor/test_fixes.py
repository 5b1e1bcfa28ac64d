"""The edits that hints carry, and that a diagnostic is otherwise what it was."""

import pickle

import attrs
import pytest

import trickrules
from tests.compiler.mistakes import CASES
from tests.editor.texts import BASE, opened, under
from tests.syntax.mistakes import MISTAKES
from trickrules.editor.problems import problems
from trickrules.syntax import decode, parse_tolerantly

FIXABLE = 109
"""How many of the known mistakes have a fix, at the least."""


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("b > contract", "b > contrat"),
        ("kitty: AS", "kitty: SA"),
        ("deck french", "deck frensh"),
        ("    step deal:", "    stpe deal:"),
        ("step bidding:", "step bidding"),
        ("contract == high", "contract = high"),
        ("contract == high", "contract is high"),
        ("high and seat", "high&&seat"),
        ("# Twice", "// Twice"),
        ("deal 4 to", "deal 4 cards to"),
        ("deal 1 to kitty", "deal 1 to kitty;"),
        ("follow_suit ", "follow suit "),
        ("pile kitty seen by all", "pile kitty"),
        ("2 * p.tricks", "2 * p.tricks)"),
        ("for p in players:\n            ask", "for p in players do\n            ask"),
        ("4 to players", "4 to each player"),
        ("3, loose", "3, lose"),
        ("1..9", "1...9"),
        ('"Any card"', "'Any card'"),
        ("contract == high", 'contract == "high"'),
        ("contract == high", "contract == 'high'"),
        ("    drop rule follow_suit", "    drop rule folow_suit"),
    ],
)
def test_a_quick_fix_mends_the_mistake(right, wrong):
    assert mended(BASE.replace(right, wrong)) == BASE


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("count(deck) > 0", "len(deck) > 0"),
        ("1 != 2", "1 is not 2"),
        ("true", "True"),
        ("(goal > 1) or (goal < 3)", "(goal > 1) | (goal < 3)"),
        ("true and true", "true&true"),
        ("any(kitty | stock) or over", "any(kitty | stock) | over"),
        ("not over", "!over"),
        ("any(deck where suit == hearts and rank != A)", "deck where suit == hearts and rank != A"),
    ],
)
def test_a_quick_fix_mends_a_python_habit(right, wrong):
    assert mended(f"{BASE}    expect {wrong}\n") == f"{BASE}    expect {right}\n"


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("round:\n    replace step play: pass", "round:\n    step play: pass"),
        ("drop variant style=chicago", "drop variant style=chicgo"),
        ("match:\n    next dealer: dealer", "match:\n    next_dealer: dealer"),
        (
            "round:\n    step s:\n        if true: pass\n        elif false: pass",
            "round:\n    step s:\n        if true: pass\n        else if false: pass",
        ),
        (f"round:\n    step {'a' * 40}_b: pass", f"round:\n    step {'a' * 40} b: pass"),
    ],
)
def test_a_quick_fix_mends_a_patch(right, wrong):
    head = """\
game Mine extends oh_hell
option style = usual in usual, chicago "A style"
variant style = chicago "Short":
    drop rule follow_suit
"""
    assert mended(head + wrong) == head + right


def mended(text):
    workspace = opened(text)
    return workspace.document("mine").edited([problems(workspace, "mine")[0].fixes[0].edit])


def test_a_hint_that_only_shows_a_model_is_no_fix():
    text = BASE.replace("doubled(p) *", "doubled *")
    (found,) = problems(opened(text), "mine")
    assert (found.code, under(text, found.range), found.fixes) == ("bad-call", "doubled", ())


def test_only_a_pile_with_an_owner_is_offered_one():
    def titles(pile):
        (found,) = problems(opened(f"game Mine extends oh_hell\nround:\n    {pile}"), "mine")
        return [fix.title for fix in found.fixes]

    assert titles("pile a") == ["Add `seen by all`", "Add `seen by nobody`"]
    assert "Add `seen by owner`" in titles("pile a per player")


def test_a_program_sees_nothing_of_the_edits_that_a_diagnostic_carries():
    with pytest.raises(trickrules.RulesetError) as raised:
        trickrules.loads("game Mine extends heats")
    (found,) = raised.value.diagnostics
    by_hand = trickrules.Diagnostic(**found.to_dict(), source_line=found.source_line)
    assert type(found.hint) is str
    assert (found, hash(found), repr(found)) == (by_hand, hash(by_hand), repr(by_hand))
    assert attrs.asdict(found) == attrs.asdict(by_hand)
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.slow
def test_each_fix_for_a_known_mistake_mends_it_and_each_guess_is_a_fix():
    known = [*((code, text) for code, texts in MISTAKES.items() for text in texts), *CASES]
    fixed = 0
    for code, marked in known:
        text, line = marked.replace("→", ""), marked.count("\n", 0, marked.index("→"))
        workspace = opened(text)
        for found in problems(workspace, "mine"):
            if (found.code, found.range.start.line) != (code, line):
                continue
            assert found.fixes or not found.hint.startswith("did you mean"), marked
            fixed += bool(found.fixes)
            for fix in found.fixes:
                after = workspace.document("mine").edited([fix.edit])
                # A terminal's colour codes come in pairs, and each has its own fix.
                if "\x1b" not in after:
                    assert parse_tolerantly(decode(after, "mine"))[1] == (), marked
                left = {(each.code, each.range) for each in problems(opened(after), "mine")}
                assert (code, found.range) not in left, marked
    assert fixed >= FIXABLE

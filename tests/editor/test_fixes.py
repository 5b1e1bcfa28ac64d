"""Quick fixes are read from hints, so these tests also guard the wording of those."""

from collections import Counter

import pytest

from tests.compiler.mistakes import CASES
from tests.editor.texts import BASE, opened, place, under
from tests.syntax.mistakes import MISTAKES
from trickrules.editor.documents import Position, Range
from trickrules.editor.fixes import fixes
from trickrules.editor.problems import problems
from trickrules.syntax import decode, parse_tolerantly

FIXABLE = {
    "bad-declaration": 2,
    "bad-name": 3,
    "bad-option": 2,
    "bad-setting": 1,
    "missing-colon": 11,
    "misspelt-keyword": 18,
    "patch-names-nothing": 4,
    "python-habit": 4,
    "unexpected-word": 4,
    "unknown-attribute": 2,
    "unknown-card": 2,
    "unknown-character": 5,
    "unknown-deck": 1,
    "unknown-game": 1,
    "unknown-name": 10,
    "unknown-operator": 11,
    "unknown-option": 2,
    "unknown-part": 1,
    "unknown-section": 1,
    "unknown-setting": 1,
    "unknown-type": 2,
    "unmatched-bracket": 1,
    "wrong-comment": 2,
    "wrong-equals": 4,
    "wrong-literal": 2,
}
"""How many of the known mistakes of each kind have a fix, at the least."""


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
    ],
)
def test_a_quick_fix_mends_a_python_habit(right, wrong):
    assert mended(f"{BASE}    expect {wrong}\n") == f"{BASE}    expect {right}\n"


def mended(text):
    workspace = opened(text)
    found = fixes(workspace, "mine", problems(workspace, "mine")[0].range)
    return workspace.document("mine").edited([found[0].edit])


def test_a_hint_that_only_shows_a_model_is_no_fix():
    text = BASE.replace("doubled(p) *", "doubled *")
    at = place(text, "|doubled *")
    (found,) = problems(opened(text), "mine")
    assert (found.code, under(text, found.range)) == ("bad-call", "doubled")
    assert fixes(opened(text), "mine", Range(at, at)) == []


def test_no_fix_guesses_which_of_two_signs_is_meant():
    text = f"{BASE}    expect any(kitty | stock) | over\n"
    (found,) = problems(opened(text), "mine")
    assert found.code == "python-habit"
    assert fixes(opened(text), "mine", found.range) == []


@pytest.mark.slow
def test_known_mistakes_keep_their_fixes_and_each_fix_leaves_a_sound_line():
    known = [*((code, text) for code, texts in MISTAKES.items() for text in texts), *CASES]
    fixed = Counter()
    for code, marked in known:
        text, line = marked.replace("→", ""), marked.count("\n", 0, marked.index("→"))
        workspace = opened(text)
        offered = fixes(workspace, "mine", Range(Position(line, 0), Position(line, 0)))
        offered = [fix for fix in offered if fix.code == code]
        fixed[code] += bool(offered)
        for fix in offered:
            after = workspace.document("mine").edited([fix.edit])
            # A terminal's colour codes come in pairs, and each has its own fix.
            if "\x1b" not in after:
                assert parse_tolerantly(decode(after, "mine"))[1] == (), marked
            left = {(each.code, each.range) for each in problems(opened(after), "mine")}
            assert (code, fix.fault) not in left, marked
    assert Counter(FIXABLE) - fixed == {}

"""The words that are offered at the cursor, most often in a line that is not yet whole."""

import pytest

from tests.editor.texts import BASE, CHILD, family, opened, place, under
from trickrules.editor.completion import completions

TALLY = "            p.total += doubled(p) * contract.worth + bonus\n"
RULE = "must follows\n"
EXAMPLE = "    moves 0: stop\n"
VARIANT = "    drop rule follow_suit\n"
IN = " " * 12


def offered(after, line):
    marked = BASE.replace(after, f"{after}{line}\n")
    text = marked.replace("|", "")
    return {c.word: c for c in completions(opened(text), "mine", place(text, marked))[1]}


@pytest.mark.parametrize(
    ("after", "line", "wanted", "unwanted"),
    [
        (TALLY, IN + "|", "let if deal p bonus contract", "rule b true"),
        (TALLY, IN + "if |", "p bonus goal dealer AS spades high count not", "b total hand let"),
        (TALLY, IN + "if p.|", "total hand tricks team", "suit points p contract count"),
        (TALLY, IN + "let x = max(1, first(p.won).po|", "points suit rank", "total hand"),
        (TALLY, IN + "pay count(p.hand where |", "card suit points p", "total"),
        (TALLY, IN + "let x = contract.|", "worth", "points total"),
        (TALLY, IN + "let x = p.hand.|", "", "total suit"),
        (TALLY, IN + "let x = nonsense.|", "total suit points", "contract dealer"),
        (TALLY, IN + "deal 1 |", "to", "from p let"),
        (TALLY, IN + "ask |", "p dealer", "hand"),
        (TALLY, IN + 'ask p "You have {bo|', "bonus p", "let"),
        (TALLY, IN + 'ask p "You have {p.|} now": may stop', "total", "bonus"),
        (TALLY, IN + 'ask p "You have |": may stop', "", "bonus p"),
        (TALLY, IN + "pass  # |", "", "bonus let"),
        ("deal 1 to kitty\n", "        show |", "kitty stock", "best winner p turn"),
        ("contract = b\n", " " * 20 + "|", "b p hand total", "bonus"),
        (RULE, '    rule r "x":\n        when |', "follows suit hand led", "p bonus"),
        (RULE, '    rule r "x" before |', "follow_suit", "tally higher"),
        ("    score: total\n", "    |", "until winners var step", "trumps scoring rule next"),
        ("players 3\n", "|", "ranking variant option step", "until let dealer var of"),
        (RULE, "    |", "rule may step define", "var pot option example"),
        ("players 3\n", "ranking:\n    order: A 10 |", "K 2", "A 10 AS"),
        ("players 3\n", "use |", "melds", "hearts"),
        ("players 3\n", "ranking:\n    ties: |", "first last", "dealer"),
        ("    score: total\n", "    var x per |", "player team", "dealer"),
        ("    score: total\n", "    var x in |", "level", "dealer"),
        ("high: 2}\n", "    cost = {low: 1, |", "high", "goal"),
        (VARIANT, "    replace step |", "deal tally", "follow_suit"),
        (VARIANT, "    define own = 1\n    define other(x) = |", "own x goal", "p"),
        (EXAMPLE, "    expect |", "turn over contract", "p"),
        (EXAMPLE, "    with |", "goal loose", "total"),
        (EXAMPLE, "    0: |", "bid stop play", "AS"),
        (EXAMPLE, "    0: play |", "AS 10H high", "total"),
        (EXAMPLE, "    0: play AS is |", "refused", "AS"),
        (EXAMPLE, "    0: stop is refused by |", "higher follow_suit", "tally"),
        (EXAMPLE, "    cards 1: KS |", "AS", "total"),
    ],
)
def test_only_what_fits_is_offered(after, line, wanted, unwanted):
    words = offered(after, line).keys()
    assert set(wanted.split()) - words == set()
    assert set(unwanted.split()) & words == set()


def test_an_offer_says_what_it_is():
    found = offered(TALLY, IN + "let x = |")
    assert list(found)[:2] == ["bonus", "p"]
    assert (found["p"].detail, found["doubled"].detail) == ("a player", "doubled(p)")
    assert found["dealer"].help == "Who dealt this round."


def test_a_child_is_offered_the_names_of_its_parent_and_parts(tmp_path):
    workspace, _, child, _ = family(tmp_path)
    typed, found = completions(workspace, child, place(CHILD, "pri|ze"))
    assert under(CHILD, typed) == "pri"
    assert {"prize", "contract", "doubled"} <= {each.word for each in found}

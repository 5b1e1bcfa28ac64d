"""The planted mistakes must keep fitting the rulesets. `benchmarks.planted` times them."""

from functools import cache

import pytest

import trickrules
from tests.testing.planted import MISTAKES, REWRITES, edited, original
from trickrules.engine import internals
from trickrules.testing import diff


@cache
def code(text, variant):
    """What a ruleset compiles to, without the places in its text, which any edit moves."""
    program = internals.program(trickrules.loads(text, **({variant: True} if variant else {})))
    return program.blocks, program.tables, program.pack


def test_the_list_is_long_and_a_third_of_it_needles():
    assert len(MISTAKES) >= 60 and len({each.game for each in MISTAKES}) >= 10
    assert 3 * sum(bool(each.needle) for each in MISTAKES) >= len(MISTAKES)
    assert len(REWRITES) >= 12


def test_every_change_still_applies():
    for change in MISTAKES + REWRITES:
        assert change.text != original(change.game), change


@pytest.mark.slow
@pytest.mark.parametrize("change", MISTAKES + REWRITES, ids=str)
def test_every_change_compiles_to_another_program(change):
    assert code(change.text, change.variant) != code(original(change.game), change.variant)


def test_an_edit_looks_past_spacing_comments_and_labels():
    text = 'may bid "n > 1" n in 1..7:  # n > 1\n    require  n>1\n'
    assert edited(text, "7: require n > 1", "7: require n >= 1") == text.replace("n>1", "n>=1")
    assert edited(text, "bid n in 1", "bid n in 2") == text.replace("1..", "2..")


@pytest.mark.parametrize("text", ["a = 10", "a = 1\na = 1"])
def test_an_edit_must_fit_in_exactly_one_place(text):
    with pytest.raises(LookupError, match="should stand once"):
        edited(text, "a = 1", "a = 2")


def test_the_rare_mistake_of_a_forgotten_moon_is_found():
    mistake = next(each for each in MISTAKES if "moon is forgotten" in each.what)
    found = diff(trickrules.load(mistake.game), trickrules.loads(mistake.text))
    assert found.kind == "variable" and len(found.moves) <= 64

"""Whatever is done to a ruleset, only our own errors escape from loading and playing it."""

import random

import pytest

import trickrules
from tests.constructs import TEXTS
from tests.games import VARIED
from tests.mutation import TRIES, mutated


def assert_is_explained(error, text):
    """A refusal says what to do, and quotes the very line that it points at."""
    if isinstance(error, trickrules.RulesetError):
        diagnostics = error.diagnostics
    else:
        assert isinstance(error, trickrules.RuleFailure), text
        diagnostics = [error.diagnostic]
    assert diagnostics, text
    for diagnostic in diagnostics:
        assert diagnostic.hint, text
        if diagnostic.file == "<text>":
            assert diagnostic.source_line == text.split("\n")[diagnostic.line - 1], text


@pytest.mark.parametrize("name", [*VARIED, *TEXTS])
def test_only_our_own_errors_escape(name):
    original = TEXTS.get(name) or trickrules.load(name).source
    chooser, refused = random.Random(name), 0
    for _ in range(TRIES):
        text = mutated(original, chooser)
        try:
            state = trickrules.loads(text).start(seed=0)
            for _ in range(80):
                if not state.over:
                    seat = chooser.choice(state.turns)
                    state = state.apply(chooser.choice(state.view(seat).moves), seat=seat)
            assert state.view(0).to_dict()["event_count"] == len(state.events)
        except trickrules.TrickrulesError as error:
            assert_is_explained(error, text)
            refused += 1
        except Exception as error:
            error.add_note(text)
            raise
    assert refused > TRIES // 4

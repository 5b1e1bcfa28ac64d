"""Which bundled games the costly tests use."""

import os

import pytest

import trickrules

THOROUGH = bool(os.environ.get("THOROUGH"))
VARIED = (
    trickrules.catalog()
    if THOROUGH
    else ("cucumber", "julepe", "hearts", "euchre", "bridge", "scarto", "toepen", "cucumber_sets")
)
"""Seeds for the fuzzers, which test the compiler and not the games: few, but of many constructs."""


def every_game(quick=VARIED):
    """All the names as parameters, with those that are not `quick` marked as slow."""
    return [
        pytest.param(name, marks=() if name in quick else pytest.mark.slow)
        for name in trickrules.catalog()
    ]

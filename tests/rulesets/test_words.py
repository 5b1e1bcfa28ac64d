"""Every bundled game has words for what it asks, offers and shows, in all its variants."""

from pathlib import Path

import pytest

import trickrules
from trickrules.syntax import nodes
from trickrules.syntax.parser import parse
from trickrules.syntax.source import Source

RULESETS = Path(__file__).parents[2] / "rulesets"

PLAIN_VERBS = {
    *("accept", "announce", "bid", "bury", "call", "challenge", "concede", "deal", "declare"),
    *("discard", "double", "exchange", "expose", "fold", "give", "hold", "knock", "lay", "name"),
    *("pass", "quit", "redouble", "refuse", "signal", "sing", "stand", "start", "take"),
}
"""Verbs that are the players' own word, and so need no label."""


def unworded(text):
    """The first line of each thing that a table would have to show by its name in the rules."""
    for node in nodes.walk(*parse(Source("game.trick", text)).items):
        match node:
            case nodes.Ask(prompt=None):
                pass
            case nodes.May(label=None) if node.verb.text not in PLAIN_VERBS:
                pass
            case nodes.Variable(label=None) | nodes.Display(label=None) if node.name.text[0] != "_":
                pass
            case nodes.Pile(label=None) | nodes.Pot(label=None):
                pass
            case _:
                continue
        yield text.splitlines()[node.span.line - 1].strip()


@pytest.mark.parametrize("name", trickrules.catalog())
def test_a_bundled_game_has_its_prompts_labels_and_score(name):
    text = (RULESETS / f"{name}.trick").read_text(encoding="utf-8")
    assert list(unworded(text)) == []
    assert "\n    score: " in text or parse(Source(name, text)).header.parent


def test_what_lacks_words_is_found():
    lacking = ["var high = 0", "pile kitty seen by all", "ask dealer:", "may rebuy"]
    text = "round:\n    var _low = 0\n    {}\n    {}\n    step bid:\n        {}\n            {}\n"
    assert list(unworded(text.format(*lacking))) == lacking


def test_hearts_says_who_gets_the_cards_and_how_many_are_left_to_give():
    state, prompts = trickrules.load("hearts").start(seed=1), {}
    while state.round < 4:
        if state.turn == 0 and state.decision.step == "passing":
            prompts.setdefault(state.round, []).append(state.decision.prompt)
        state = state.apply(state.moves[0])
    left, right, across = 1, 3, 2
    assert list(prompts.values()) == [
        [f"Give 3 cards to seat {seat}"] * 3 for seat in (left, right, across)
    ]


def test_a_rebuy_costs_and_scores_what_its_prompt_says():
    game = trickrules.load("cucumber", players=5, hard_score=True, stake=7)
    state = game.start(seed=1)
    while state.decision.step != "buy_back":
        state = state.apply(state.moves[0])
    seat, after = state.turn, state.apply("rebuy")
    highest = max(score for score in state["score"] if score < 30)
    assert state.decision.prompt == f"Pay 7 to buy back in with a score of {highest}, or quit?"
    assert (after["score"][seat], after["chips"][seat]) == (highest, -14)
    assert (game.score, state["penalty_limit"]) == ("score", 30)


def test_tarots_trumps_are_named_by_their_cards():
    game = trickrules.load("tarot")
    assert trickrules.Narrator(game).trumps(game.start(seed=1)) == "21T…1T"


def test_skat_has_no_declarer_until_the_auction_ends():
    state = trickrules.load("skat").start(seed=1).apply("bid 18").apply("hold").apply("pass")
    assert state["declarer"] is None
    assert state.apply("pass")["declarer"] == 0

"""A ruleset that extends a released game keeps loading, whatever that game has gained since."""

import json
from pathlib import Path

import pytest

import trickrules
from tests.release import recording
from trickrules.rules import sources
from trickrules.syntax import decode, nodes, parse

DECLARATIONS = (nodes.Variable, nodes.Pile, nodes.Pot, nodes.Define, nodes.Procedure, nodes.Table)


def names_in(source):
    kinds = (*DECLARATIONS, nodes.Choice, nodes.Option, nodes.Variant)
    return {node.name.text for node in nodes.walk(parse(source)) if isinstance(node, kinds)}


def child(parent, text, **options):
    return trickrules.loads(f"game Mine extends {parent}\n{text}\n", **options)


def test_a_child_may_declare_every_name_that_its_parent_has_gained():
    tried = set()
    for pin in Path(__file__).parent.glob("*/*.json.xz"):
        match = recording.read(pin)[0]
        game, released = match["game"], json.loads(match["save"])["game"]["files"]
        known = set().union(*(names_in(decode(file["text"], file["name"])) for file in released))
        if gained := names_in(sources.from_name(game).files[0]) - known:
            mine = child(game, "\n".join(f'option {name} = 7 "Mine"' for name in gained))
            assert {mine.options[name] for name in gained} == {7}
            tried |= gained
    assert {"give_three", "pass_together", "points_taken", "draws"} <= tried


@pytest.mark.parametrize("name", ["give_three", "pass_together", "points_taken"])
@pytest.mark.parametrize(
    "declaration",
    [
        "round:\n    var NAME = 0",
        "round:\n    var call in NAME, other",
        "define NAME(x) = x",
        "deck:\n    NAME = {else: 1}",
        'option NAME = true "Mine"',
        'variant NAME "Mine"',
    ],
)
def test_a_childs_own_name_leaves_the_parents_play_as_it_was(name, declaration):
    state = child("hearts", declaration.replace("NAME", name)).start(deals=[{0: "AS KS QS"}])
    assert state.turns == (0,)
    state = state.apply("give AS KS QS")
    assert (state.turn, len(state["gift"][0])) == (1, 3)


def test_a_gained_variant_can_still_be_switched_on():
    everyone = (0, 1, 2, 3)
    assert child("hearts", "option pass_together = true").start().turns == everyone
    mine = child("hearts", "define give_three = 3", pass_together=True)
    assert mine.start().turns == everyone
    state = child("hearts", "define pass_together = 3", pass_together_of_hearts=True).start()
    assert trickrules.restore(state.save()).turns == everyone


def test_a_child_replaces_a_gained_procedure_with_one_of_its_own():
    assert child("hearts", "define give_three(offset):\n    pass").start().moves[0].verb == "play"


def test_a_released_name_is_still_taken():
    with pytest.raises(trickrules.RulesetError, match="already an option or a variant"):
        child("hearts", "define no_passing = 3")


def test_a_parents_procedure_that_nothing_runs_cannot_stop_a_child():
    mine = child("hearts", "drop step passing\nround:\n    pile gift seen by all")
    assert (mine.score, list(mine.displays)) == ("score", ["points_taken"])


def test_a_parents_score_is_left_out_where_the_child_has_none():
    lines = "var score = 0", "until: true", "winners: players"
    mine = child("hearts", "\n    ".join(["drop step penalties\nmatch:", *lines]))
    assert (mine.score, list(mine.displays)) == (None, ["points_taken"])


def test_a_parents_prompt_is_left_out_where_it_would_show_a_childs_secret():
    secret = "match:\n    var score per player seen by owner = 0"
    state = child("cucumber", secret, hard_score=True).start(
        seed=1, values={"score": (0, 0, 0, 99)}
    )
    while state.round == 1 and state.moves[0].verb == "play":
        state = state.apply(state.moves[0])
    assert state.moves[0].verb == "rebuy"
    assert "score of" not in state.decision.prompt


def test_a_childs_own_display_is_never_left_out():
    with pytest.raises(trickrules.RulesetError, match="not everyone sees"):
        child("hearts", "display peek = dealer.hand")


def test_a_grandchild_replaces_the_childs_name_and_leaves_its_verbs_alone():
    mine = child("briscola", "define draws = 1\nmatch:\n    var seen = draws")
    assert mine.extend("define draws = 2").start()["seen"] == 2
    asking = """round:
    step draws before deal:
        ask dealer until draws:
            may draws"""
    state = child("briscola", asking).extend("define draws = 2").start()
    assert (state.decision.step, str(state.moves[0])) == ("draws", "draws")


def test_an_authors_own_parent_is_left_alone_whatever_its_file_is_called(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own = "game Own extends whist\ndefine draws = 1\nmatch:\n    var seen = draws\n"
    Path("briscola.trick").write_text(own)
    Path("mine.trick").write_text('game Mine extends "briscola.trick"\ndefine draws = 2\n')
    assert trickrules.load("mine.trick").start()["seen"] == 2

"""Labels, displays and the score: what a ruleset says for the sake of a table."""

import random

import pytest

import trickrules
from trickrules.authoring.unused import unused_names
from trickrules.present import phrases, scene, story
from trickrules.present.cast import Cast
from trickrules.present.rulebook.rulebook import rulebook
from trickrules.rules.sources import from_text

TEXT = """game Mine
players 4
teams 2
deck french:
    without: rank in 2..10
    copies: 2
    points = {A: 11, K: 4, Q: 3, J: 2}
betting:
    chips: 5
    pot p1 "The plate"
round:
    var c1 per player "Call" in solo, misere = solo
    var c2 in plain, doubled "Stake <b>" = plain
    pile k1 seen by nobody "the widow"
    display taken per team "Points taken" = sum(won by points)
    display unseen = count(k1 | stock | dealer.hand | trick)
    display beaten "Beaten cards" = trick - best
    display _leading = best.suit
    step s1 "The deal":
        pay 1 from players to p1
        deal 4 to k1
        deal 6 to players
    step play: play tricks
match:
    var banked per team = 0 "Banked"
    display total per team "Total" = banked + taken
    score: total
"""
GAME = trickrules.loads(TEXT)


def test_every_seat_reads_the_same_displays_as_the_host_even_with_copies():
    points, chooser = GAME.tables["points"], random.Random(0)
    for seed in range(4):
        state = GAME.start(seed=seed)
        while not state.over:
            state = state.apply(chooser.choice(state.moves))
            won, beaten = state["won"], list(state["trick"])
            if beaten:
                beaten.remove(state["best"])
            expected = {
                "taken": tuple(sum(map(points.get, won[s] + won[s - 2])) for s in range(4)),
                "unseen": 8 + len(state["hand"][3]) + len(state["trick"]),
                "beaten": tuple(sorted(beaten, key=GAME.deck.index)),
            }
            for position in (state, state.view(3), state.view(0), state.spectator_view()):
                assert {name: position[name] for name in expected} == expected


def test_a_display_is_listed_apart_from_what_is_stored():
    view = GAME.start(seed=0).view(0)
    taken = trickrules.Declared("taken", "display", "int", "team", "all", False, "Points taken")
    assert GAME.displays["taken"] == taken
    assert "taken" in view
    assert not GAME.displays.keys() & {*GAME.declared, *view.to_dict()["values"]}
    assert view.to_dict()["displays"] == {
        "taken": [0, 0, 0, 0],
        "unseen": 14,
        "beaten": [],
        "_leading": None,
        "total": [0, 0, 0, 0],
    }


def test_a_display_leaves_the_observation_as_it_is():
    encoder = pytest.importorskip("trickrules.pettingzoo").Encoder
    shown = trickrules.loads("game Mine extends hearts\ndisplay taken per player = tricks")
    vectors = [
        encoder(g).encode(g.start(seed=1).view(0)) for g in (shown, trickrules.load("hearts"))
    ]
    assert list(vectors[0]) == list(vectors[1])


def test_a_patch_can_change_or_drop_a_display():
    text = TEXT + 'variant bare "Less":\n    drop display beaten\n    display unseen "Left" = 7\n'
    game = trickrules.loads(text, bare=True)
    assert "beaten" not in game.displays
    assert (game.displays["unseen"].label, game.start()["unseen"]) == ("Left", 7)


def test_a_display_is_never_reported_as_unused():
    assert not [d.message for d in unused_names(from_text(TEXT)) if "define" in d.message]


def test_labels_reach_programs_and_the_table():
    labels = {name: each.label for name, each in GAME.declared.items()}
    assert labels == {
        "k1": "the widow",
        "p1": "The plate",
        "banked": "Banked",
        "c1": "Call",
        "c2": "Stake <b>",
    }
    view, cast = GAME.start(seed=0).view(0), Cast(GAME)
    now = scene.scene(cast, view)
    assert now.columns == ("Team", "Tricks", "Points taken", "Banked", "Total", "Chips")
    assert [name for name, _ in now.facts][:4] == ["The plate", "The widow", "Stake <b>", "Unseen"]
    assert "call solo" in map(phrases.text, now.rows[0].notes)
    assert [tally.name for tally in scene.score_sheet(cast, view)] == ["Total", "Banked", "Chips"]
    assert "Stake &lt;b&gt;" in view._repr_html_()
    assert any("the plate" in phrases.text(line.phrase) for line in story.tell(cast, view))


def test_the_rulebook_gives_labels_displays_and_the_score():
    text = repr(rulebook(from_text(TEXT), {}))
    for words in (
        "The deal",
        "(“Points taken”), for each team: ",
        "(“The plate”)",
        "score is kept",
    ):
        assert words in text


@pytest.mark.parametrize(
    ("lines", "score"),
    [
        (["score: lives", "winners: highest(players by points)"], "lives"),
        (["winners: highest(players where lives > 0 by points)"], "points"),
        (["define ahead = players where points > 9", "winners: ahead"], "points"),
        (["var score per player = 0", "until: any(players where lives == 1)"], "score"),
        (["until: any(players where lives == 1)"], "lives"),
        (["winners: highest(players by tricks)"], None),
    ],
)
def test_the_score_is_the_number_that_decides_the_match(lines, score):
    text = "game Mine\nplayers 2\ndeck french\nround:\n    step deal: pass\nmatch:\n"
    lines = ["var lives per player = 1", "var points per player = 0", *lines]
    assert trickrules.loads(text + "".join(f"    {line}\n" for line in lines)).score == score


def test_labels_and_displays_go_with_choices_and_a_named_option_needs_save_version_2():
    game = trickrules.loads(
        'game Mine extends whist\nchoice calls in low, high\noption style = a in a, b "Style"\n'
        'round:\n    var call in calls "The call" = high\ndisplay called = call',
        style="b",
    )
    state = game.start(seed=0)
    assert (game.declared["call"].label, state.view(0)["called"]) == ("The call", "high")
    assert '"version": 2' in state.save()
    assert trickrules.restore(state.save()) == state


@pytest.mark.parametrize(
    "declaration",
    [
        "round:\n    var points_taken = 3",
        "define points_taken = 3",
        'option points_taken = 3 "A number"',
        'variant points_taken "A switch"',
    ],
)
def test_a_parents_display_gives_way_to_a_childs_own_name(declaration):
    assert "points_taken" in trickrules.load("hearts").displays
    assert not trickrules.loads(f"game Mine extends hearts\n{declaration}\n").displays

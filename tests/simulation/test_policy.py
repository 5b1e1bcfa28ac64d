"""Simulations in which a learnt policy plays every seat."""

import pytest

import trickrules
from tests.simulation.rulesets import DIE, HEAD
from trickrules import PolicyError, RuleFailure, simulate
from trickrules.bots import Policy
from trickrules.cli import main

pytest.importorskip("llvmlite")

# Each seat keeps its one card for a point, or drops it. A random player scores half the time.
KEEP_OR_DROP = f"""{HEAD}
round:
    step deal: deal 1 to players
    step guess:
        for p in players:
            ask p:
                may keep c in p.hand: p.score += 1
                may drop c in p.hand
match:
    var score per player = 0
    until: round_number == 3
    winners: highest(players by score)
"""


@pytest.fixture(scope="module")
def learnt():
    game = trickrules.loads(KEEP_OR_DROP)
    return game, Policy.learn(game, effort=0.02)


def test_a_policy_takes_the_points_that_random_play_leaves(learnt):
    game, policy = learnt
    report = simulate(game, 300, policy=policy, seed=1)
    assert (report.engine, report.decisions, report.bots) == ("native", 300 * 6, ("Policy",) * 2)
    assert all(spread.mean > 2.7 for spread in report.spreads["score"])
    assert "300 matches of a learnt policy" in str(report)


def test_a_seed_gives_one_report_on_either_engine_and_with_workers(learnt):
    game, policy = learnt
    report = simulate(game, 60, policy=policy, seed=2, engine="python")
    assert report == simulate(game, 60, policy=policy, seed=2, engine="native", workers=2)


def test_rules_are_counted_and_matches_are_cut_off():
    game = trickrules.loads(DIE)
    policy = Policy.learn(game, effort=0.01)
    (rule,) = simulate(game, 70, policy=policy).rules
    assert (rule.name, rule.checked, rule.bit) == ("no_five", 70, 70)
    assert simulate(game, 70, policy=policy, max_decisions=0).cut_off == 70


def test_a_rule_that_fails_is_raised():
    game = trickrules.loads(
        KEEP_OR_DROP.replace("p.score += 1", "deal 99 to players").replace(
            "may drop c in p.hand", ""
        )
    )
    with pytest.raises(RuleFailure, match="not enough cards"):
        simulate(game, 5, policy=Policy.learn(game, effort=0.001))


def test_a_wrong_policy_is_refused(learnt):
    game, policy = learnt
    with pytest.raises(PolicyError, match="another text of the rules"):
        simulate(trickrules.loads(DIE), 5, policy=policy)
    with pytest.raises(TypeError, match="policy is a Policy"):
        simulate(game, 5, policy=policy.save())
    with pytest.raises(ValueError, match="no seat left for bots"):
        simulate(game, 5, policy=policy, bots=[trickrules.RandomBot()] * 2)


@pytest.mark.slow
def test_the_command_learns_a_policy(tmp_path, capsys):
    (tmp_path / "case.trick").write_text(KEEP_OR_DROP, encoding="utf-8")
    assert main(["simulate", str(tmp_path / "case.trick"), "--bots", "policy"]) == 0
    assert "1,000 matches of a learnt policy" in capsys.readouterr().out
    assert main(["simulate", str(tmp_path / "case.trick"), "--bots", "policy,easy"]) == 2
    assert "or policy alone" in capsys.readouterr().err

"""The guided search: what it reaches, that its cases are real, and that it repeats."""

import sys
import time
from itertools import count, takewhile
from threading import Event

import pytest

import trickrules
from tests.testing.planted import MISTAKES, original
from tests.testing.rulesets import duel, line_of, pasted
from trickrules import _extras
from trickrules.cli import main
from trickrules.cli._search import played
from trickrules.explore import setups, writing
from trickrules.explore.guided import campaign, cases
from trickrules.explore.guided.arena import ANYWHERE, Arena, Scope
from trickrules.explore.guided.campaign import Budget, Campaign
from trickrules.explore.guided.hunt import LAST
from trickrules.explore.guided.outing import Outing
from trickrules.explore.habits import first_move
from trickrules.explore.traces import record
from trickrules.testing import CheckFailed, _check, _prove, check, diff
from trickrules.testing._diff import EFFORT
from trickrules.testing._differences import Comparison

pytest.importorskip("llvmlite")

# A round adds at most 138, and a seat is hardly ever on one given number of the 900.
FAR = (
    duel("target = 4 in 1..20", "target = 900 in 1..999")
    .replace("+= p.tricks", "+= sum(p.won by worth)")
    .replace("    without:", "    worth = {A: 23, K: 14, Q: 9, J: 4, else: 1}\n    without:")
)
NEEDLE = 'invariant apart "Not both": not (seat(0).score == 333 and seat(1).score > 400)\n'
REDEAL = """step deal:
        deal 9 to players
        for p in players: move p.hand to stock
        deal 3 to players"""


@pytest.fixture(autouse=True)
def little_in_python(monkeypatch):
    monkeypatch.setattr(_check, "_MOST_IN_PYTHON", 100)


def outing(arena, engine, size, leader=0):
    return Outing(arena, 5, size, engine, leader, ANYWHERE).run(lambda: False)


def pair(a, b):
    judge = Comparison(a, b, ("a", "b"))
    return Arena.for_a_difference(a, b, judge.fields, judge)


@pytest.mark.parametrize(
    "name", ["julepe", "euchre", pytest.param("pinochle", marks=pytest.mark.slow)]
)
def test_machine_code_and_python_search_alike(name):
    game = trickrules.load(name)
    arena = pair(game, game)
    ours, theirs = (outing(arena, engine, 800) for engine in ("python", "native"))
    assert (ours.moves, ours.rounds, ours.reach) == (theirs.moves, theirs.rounds, theirs.reach)
    assert ours.moves > 700 and not ours.finds


@pytest.mark.parametrize("deal", ["step deal: deal 3 to players", REDEAL])
def test_every_kept_round_is_a_real_match_even_if_cards_are_dealt_twice(monkeypatch, deal):
    text = duel("step deal: deal 3 to players", deal, add='invariant a "A": round_number < 3')
    game, compared = trickrules.loads(text), []

    def compare(self, hunt, _):
        state = self._match(hunt.corpus, hunt.tally[LAST]).states[-1]
        size = game._runtime.program.size
        compared.append(hunt.lead.row.read(3, size) == state._slots[3:size])
        return False

    monkeypatch.setattr(Outing, "_confirm", compare)
    outing(Arena.for_faults(game), "native", 5_000)
    assert len(compared) == 25 and all(compared)


def test_a_late_conjunction_is_found_as_a_real_match_and_written_as_its_last_round(monkeypatch):
    monkeypatch.setattr(writing, "_LONG", 12)
    game = trickrules.loads(FAR + NEEDLE)
    with pytest.raises(CheckFailed) as raised:
        check(game, effort=100_000)
    (failure,) = raised.value.failures
    assert len(failure.moves) > 30 and len(failure.example.splitlines()) < 20
    assert "given seat(1).score = " in failure.example and "given kitty = " in failure.example
    assert "`apart` does not hold" in pasted(FAR + NEEDLE, failure.example).message


# Hands of eight, and a score that depends on who takes which card.
EXACT = FAR.replace("deal 3 to", "deal 8 to").replace("{A: 23,", "{A: 61,")


@pytest.mark.parametrize("rounds", [1, 3])
def test_a_round_with_an_exact_score_is_dealt_again_so_that_first_cards_reach_it(
    monkeypatch, rounds
):
    monkeypatch.setattr(cases, "_FEW_LINES", 3)
    score = "for p in players: p.score += sum(p.won by worth)"
    bonus = f"if round_number == {rounds} and sum(seat(0).won by worth) == 215: seat(0).score += 1"
    changed = EXACT.replace(score, f"{score}\n        {bonus}")
    found = diff(trickrules.loads(EXACT), trickrules.loads(changed), effort=800_000)
    assert len(found.moves) == 16 * rounds
    # All but the last trick is one line.
    *_, skip, _, _, _ = found.example.splitlines()
    assert skip.endswith("trick_number == 8") and found.example.count(": play") == 2
    assert pasted(EXACT, found.example) is None and pasted(changed, found.example)


def test_a_filter_over_a_range_is_not_watched():
    text = duel("pay 1 from", "pay count(1..9 as n where n % 4 == 0) from")
    watched = {site.span.text for _, site in Arena.for_faults(trickrules.loads(text)).watched(0)}
    assert "score >= target" in watched and "n % 4 == 0" not in watched


def test_a_small_outing_is_compiled_once_python_has_proved_slow_at_the_game(monkeypatch):
    monkeypatch.setattr(campaign, "_is_warm", Event())
    arena, small = Arena.for_faults(trickrules.loads(duel())), Campaign(0, Budget(5_000))
    assert small._engine(arena, 2_000) == "python"
    arena.pace = 0.01
    assert small._engine(arena, 2_000) == "native"


def test_a_search_goes_on_from_a_match_with_any_seed():
    game = trickrules.loads(duel())
    start = record(game, 10**30, (), first_move, 2)
    found = Campaign(0, Budget(1_000)).first([Arena.for_an_end(game)], Scope(start=start))
    assert found.trace.seed == 10**30 and found.trace.moves[:2] == start.moves


def test_an_example_cannot_give_a_pot_less_than_nothing():
    assert pasted(duel(), 'example "E":\n    given kitty = 7\n    expect kitty == 7') is None
    assert "less than 0" in pasted(duel(), 'example "E":\n    given kitty = -1').message


def test_the_number_of_workers_changes_nothing():
    games = [trickrules.loads(FAR + NEEDLE, players=count) for count in (2, 3)]
    arenas = [Arena.for_faults(game) for game in games]

    def searched(workers):
        campaign = Campaign(1, Budget(150_000, workers=workers))
        return [find.trace.moves for find in campaign.finds(arenas)], campaign.looked

    alone = searched(1)
    assert alone[0] and alone == searched(3)


def test_a_budget_in_seconds_lifts_the_default_in_moves_but_not_a_given_one():
    assert Budget.of(EFFORT, seconds=2).moves == float("inf")
    assert Budget.of(EFFORT, 200_000, seconds=2).moves == 200_000
    game, began = trickrules.loads(duel()), time.monotonic()
    assert diff(game, game, seconds=0.2) is None and time.monotonic() - began >= 0.2


@pytest.mark.parametrize(("default", "released"), [(_check.EFFORT, 40_000), (EFFORT, 200_000)])
def test_the_default_effort_is_the_released_one_unless_machine_code_raises_it(
    monkeypatch, default, released
):
    assert Budget.of(default).moves == 3_000_000 and Budget.of(default, released).moves == released
    monkeypatch.setattr(campaign, "best_engine", lambda: "python")
    assert Budget.of(default).moves == released


def test_diff_says_how_many_setups_it_had_no_time_for(monkeypatch, capsys):
    # Each look at this clock takes ten seconds. Agram has four table sizes and one variant.
    monkeypatch.setattr(campaign, "monotonic", count(step=10).__next__)
    assert main(["diff", "agram", "agram", "--seconds", "1"]) == 0
    assert "1 setup (no time was left for 4 more)" in capsys.readouterr().out


@pytest.mark.parametrize("seconds", [1, 1_000])
def test_a_budget_in_seconds_goes_to_the_default_setup_before_any_other(monkeypatch, seconds):
    # On this clock, to compile another setup takes ten seconds and nothing else takes any.
    now, variation = [0], setups.variation

    def slowly(game, options):
        now[0] += 10 * bool(options)
        return variation(game, options)

    monkeypatch.setattr(setups, "variation", slowly)
    for module in (_check, campaign):
        monkeypatch.setattr(module, "monotonic", lambda: now[0])
    looked = _check.search(trickrules.loads(FAR), {}, 0, Budget(50_000, seconds), 100).looked
    # The default, three players, and both ends of `target`.
    assert (looked.setups, looked.untried) == ((2, 2) if seconds == 1 else (4, 0))
    assert looked.moves > 3_000 and looked.reach.marks
    assert ("no time was left for 2 more" in played(looked, 0)) == (seconds == 1)


def test_only_a_limit_in_seconds_gives_the_first_setup_a_head_start():
    first, second = (Arena.for_faults(trickrules.loads(FAR, players=n)) for n in (2, 3))

    def before_the_second(budget):
        outings = Campaign(0, budget)._outings([first, second], ANYWHERE)
        return sum(each.size for each in takewhile(lambda each: each.arena is first, outings))

    assert before_the_second(Budget(seconds=1_000)) > 10 * before_the_second(Budget(3_000_000))


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"seconds": 0}, ValueError),
        ({"seconds": float("nan")}, ValueError),
        ({"seconds": "1"}, TypeError),
        ({"workers": 0}, ValueError),
        ({"workers": 1.5}, TypeError),
    ],
)
def test_a_wrong_budget_is_refused(settings, error):
    game = trickrules.loads(duel())
    for call in (lambda: diff(game, game, **settings), lambda: check(game, **settings)):
        with pytest.raises(error, match=next(iter(settings))):
            call()


def test_a_rulesets_own_option_named_seconds_is_still_an_option(tmp_path):
    text = duel(add='option seconds = 1 in 1..9 "S"\ninvariant few "Few": seconds < 9')
    (tmp_path / "duel.trick").write_text(text)
    check(tmp_path / "duel.trick", players=2, seconds=2, effort=100)
    with pytest.raises(CheckFailed, match="seconds = 9"):
        check(tmp_path / "duel.trick", players=2, seconds=9, effort=100)


GAPS = duel(
    "pay 1 from dealer to kitty",
    """for p in players:
            if p.tricks > 3:
                if p.tricks == 9: p.score += 1
            if 2 * p.tricks >= 3: p.score += 1
            if p.tricks >= 2: p.score += 1
            for q in players where tricks < 0: q.score += 1""",
).replace("follow:\n", 'follow:\n    rule idle "Any card": must card in hand\n')


def test_what_was_never_reached_is_told_by_line_and_nothing_else_is():
    reach = Campaign(0, Budget(30_000)).explore([Arena.for_faults(trickrules.loads(GAPS))])
    assert [(gap.span.line, gap.what) for gap in reach.gaps()] == [
        (line_of(GAPS, "rule idle"), "`idle` never refused a move"),
        (line_of(GAPS, "> 3"), "`p.tricks > 3` never held"),
        (line_of(GAPS, "2 * p"), "the two sides of `2 * p.tricks >= 3` were never equal"),
        (line_of(GAPS, "for q"), "the body of this loop never ran"),
    ]


def test_without_the_fast_extra_the_same_is_said_with_how_much_less(tmp_path, capsys, monkeypatch):
    (tmp_path / "gaps.trick").write_text(GAPS)
    words = ["test", str(tmp_path / "gaps.trick"), "--players", "2", "--set", "target=4"]
    assert main([*words, "--effort", "3000"]) == 0
    fast, errors = capsys.readouterr()
    assert f"gaps.trick:{line_of(GAPS, '> 3')}: `p.tricks > 3` never held" in fast and not errors
    monkeypatch.setattr(_extras, "installed", lambda module: module != "llvmlite")
    assert main([*words, "--effort", "3000"]) == 0
    (extra,) = set(capsys.readouterr().out.split("\n")) - set(fast.split("\n"))
    assert "40,000 moves in place of 3,000,000" in extra


@pytest.mark.parametrize(
    ("words", "title"),
    [
        (["test", "--effort", "100"], "Searching"),
        (["test", "--exhaustive", "--max-positions", "1"], "Walking"),
        (["check", "--seed", "0"], "Checking"),
    ],
)
def test_a_terminal_gets_a_progress_bar(tmp_path, capsys, monkeypatch, words, title):
    (tmp_path / "duel.trick").write_text(duel())
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(_prove, "best_engine", lambda: "python")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    code = main([*words, str(tmp_path / "duel.trick"), "--players", "2"])
    output, bar = capsys.readouterr()
    assert title in bar and title not in output and code == (2 if title == "Walking" else 0)


def test_check_finds_what_its_few_matches_cannot(tmp_path, capsys):
    (tmp_path / "far.trick").write_text(FAR + NEEDLE)
    assert (
        main(["check", str(tmp_path / "far.trick"), "--players", "2", "--set", "target=900"]) == 1
    )
    assert "`apart` does not hold" in capsys.readouterr().out


@pytest.mark.slow
def test_spades_is_brought_to_exactly_500():
    change = next(each for each in MISTAKES if each.what == "Exactly the target does not win")
    right = trickrules.loads(original("spades"))
    found = diff(right, trickrules.loads(change.text))
    state = right.start(seed=found.seed, deals=found.deals)
    for move in found.moves:
        state = state.apply(move)
    assert state.over and max(state["score"]) == 500

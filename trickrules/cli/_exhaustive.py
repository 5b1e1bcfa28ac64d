"""`--exhaustive`, for `test` and `diff`: a walk of the whole first round in place of a search."""

import argparse

from trickrules.cli import _search
from trickrules.cli._common import FINDINGS, FINE, WrongCall, positive, say
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.explore import writing
from trickrules.explore.exhaustive.walk import MOST_POSITIONS
from trickrules.testing import CheckFailed, GamesDiffer, NotProved, _prove


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--exhaustive",
        action="store_true",
        help="try every deal and every line of play of the first round, in a small game",
    )
    parser.add_argument(
        "--max-positions",
        type=positive,
        metavar="N",
        help="how large a game --exhaustive may walk",
    )


def check_arguments(args: argparse.Namespace) -> None:
    if args.max_positions and not args.exhaustive:
        raise WrongCall("--max-positions needs --exhaustive")
    if args.exhaustive and (args.effort or args.seconds):
        raise WrongCall("--exhaustive stops only at --max-positions, not at --effort or --seconds")
    if (args.max_positions or 0) > MOST_POSITIONS:
        raise WrongCall(f"--max-positions can be at most {MOST_POSITIONS:,}")


def test(game: Game, args: argparse.Namespace) -> bool:
    try:
        with _search.progress_bar("Walking") as show:
            proof = _prove.proof_of(game, args.max_positions, show)
    except NotProved as refusal:
        raise WrongCall(str(refusal)) from None
    except CheckFailed as error:
        say(f"\n{error}\n\nExhaustive: FAILED; the walk stops at the first fault")
        return False
    names = [f"`{invariant.name}`" for invariant in internals.program(game).invariants]
    say(f"Claim:      {', '.join([*names, 'no rule fails'])}")
    say(f"Exhaustive: {proof} {_scope(game)}")
    return True


def diff(a: Game, b: Game, args: argparse.Namespace) -> int:
    try:
        with _search.progress_bar("Walking") as show:
            proof = _prove.proof_of_same(a, b, args.max_positions, show)
    except NotProved as refusal:
        raise WrongCall(str(refusal)) from None
    except GamesDiffer as error:
        say(str(error))
        return FINDINGS
    say(f"No difference: that {proof} {_scope(a)}.")
    return FINE


def _scope(game: Game) -> str:
    return f"of the first round, with {', '.join(writing.settings(game))}"

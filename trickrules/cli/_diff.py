"""`trickrules diff`: what a change to a ruleset, or an option, really does."""

import argparse

from trickrules.cli import _common, _exhaustive, _search
from trickrules.cli._common import FINDINGS, FINE, WrongCall, say
from trickrules.engine.game import load
from trickrules.testing import _diff


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="a bundled game's name, or a .trick file")
    parser.add_argument(
        "other",
        metavar="OTHER",
        nargs="?",
        help="the game to hold it against; without one, GAME with the options of --set",
    )
    _common.add_options(parser)
    _search.add_arguments(parser, _diff.EFFORT)
    _exhaustive.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    _exhaustive.check_arguments(args)
    if args.other is None and not args.set:
        raise WrongCall("name a second game, or give the first a change with --set")
    first, second = (_common.source_of(name) for name in (args.game, args.other or args.game))
    given = _common.options_of(args)
    ours, theirs = load(first).options, load(second).options
    # One game is held against itself without the options. Of two, each takes those that it has.
    same = first == second
    given_a = {
        name: value
        for name, value in given.items()
        if name == "players" or (not same and (name in ours or name not in theirs))
    }
    given_b = {name: value for name, value in given.items() if name in theirs or name not in ours}
    pairs = _diff.Pairs(load(first, **given_a), given_a, load(second, **given_b), given_b)
    if args.exhaustive:
        return _exhaustive.diff(*next(pairs), args)
    with _search.budget(args, _diff.EFFORT) as budget:
        found = _diff.compare(pairs, args.seed, budget)
    if not found.difference:
        found.looked.untried = len(pairs.waiting)
    looked = _search.played(found.looked, args.seed)
    if found.difference:
        was_played = found.difference.kind not in ("deck", "table")
        say(f"{found.difference}\n\nFound in {looked}." if was_played else str(found.difference))
        return FINDINGS
    say(f"No difference found in {looked}.")
    if found.alike:
        say(f"In {found.alike} more setup{'s' * (found.alike > 1)} both compile to the same code.")
    if handicap := _search.handicap(_diff.EFFORT):
        say(handicap)
    if gaps := found.looked.reach.gaps():
        say(f"A difference could hide in what no match reached:\n{_search.unreached(gaps)}")
    return FINE

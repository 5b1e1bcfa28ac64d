"""`trickrules test`: a ruleset's examples and invariants, the laws, and how good its tests are."""

import argparse
import re
from itertools import pairwise
from textwrap import indent

from trickrules.cli import _common, _exhaustive, _search
from trickrules.cli._common import FINDINGS, FINE, WrongCall, say
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.explore import examples, laws
from trickrules.testing import Mutant, _check, _mutate, coverage


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _common.add_game(parser)
    _search.add_arguments(parser, _check.EFFORT)
    _exhaustive.add_arguments(parser)
    parser.add_argument("--examples", action="store_true", help="run the examples and no more")
    parser.add_argument(
        "--coverage", action="store_true", help="list the lines that no example reaches"
    )
    parser.add_argument(
        "--mutate",
        action="store_true",
        help="list the small changes that no example or invariant notices",
    )
    parser.add_argument(
        "--lines", type=_lines, metavar="FIRST..LAST", help="mutate only these lines of the ruleset"
    )
    parser.add_argument(
        "--brief",
        action="store_true",
        help="list the surviving mutants without an example for each, which is much quicker",
    )
    parser.add_argument(
        "--fail-under",
        type=float,
        metavar="PERCENT",
        help="exit with 1 if --coverage or --mutate scores less",
    )


def _lines(text: str) -> range:
    found = re.fullmatch(r"([0-9]{1,9})(?:\.\.([0-9]{1,9}))?", text)
    lines = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not lines or lines.stop == 1:
        raise argparse.ArgumentTypeError(f"give a line, or lines such as 40..55, not {text!r}")
    return lines


def run(args: argparse.Namespace) -> int:
    if args.fail_under is not None and not (args.coverage or args.mutate):
        raise WrongCall("--fail-under needs --coverage or --mutate")
    if not 0 <= (args.fail_under or 0) <= 100:
        raise WrongCall(f"--fail-under is a percentage from 0 to 100, not {args.fail_under}")
    if (args.lines or args.brief) and not args.mutate:
        raise WrongCall("--lines and --brief need --mutate")
    if args.examples and args.mutate:
        raise WrongCall("--mutate needs the invariants too, so leave out --examples")
    if args.examples and args.exhaustive:
        raise WrongCall("--exhaustive is for the invariants, so leave out --examples")
    _exhaustive.check_arguments(args)
    game = _common.game_of(args)
    own = internals.sources(game).files[0]
    if args.lines and args.lines.start > (last := len(own.text.removesuffix("\n").split("\n"))):
        raise WrongCall(f"--lines begins at {args.lines.start}, but {own.name} ends at line {last}")
    sound = _examples(game)
    if not args.examples:
        sound &= (_exhaustive.test if args.exhaustive else _play)(game, args)
    scores = [_coverage(game, args.seed)] if args.coverage else []
    if args.mutate and sound:
        scores.append(_mutants(game, args))
    elif args.mutate:
        say("Mutants:    not tried, because the ruleset fails as it stands")
    return FINE if sound and min(scores, default=100) >= (args.fail_under or 0) else FINDINGS


def _examples(game: Game) -> bool:
    failures = list(_check.failed_examples(game))
    for failure in failures:
        say(f"{failure}\n")
    say(f"Examples:   {_tally(len(examples.examples_of(internals.sources(game))), len(failures))}")
    return not failures


def _play(game: Game, args: argparse.Namespace) -> bool:
    with _search.budget(args, _check.EFFORT) as budget:
        found = _check.search(game, _common.options_of(args), args.seed, budget)
    for failure in found.failures.values():
        say(f"\n{failure}\n")
    failed = found.failures.keys()
    say(f"Invariants: {_tally(len(found.invariants), len(failed & found.invariants))}")
    say(f"Laws:       {_tally(len(laws.TITLES), len(failed & laws.TITLES.keys()))}")
    if "loading" in failed:
        say("Setups:     at least one does not load")
    say(f"Played:     {_search.played(found.looked, args.seed)}")
    if handicap := _search.handicap(_check.EFFORT):
        say(f"            {handicap}")
    if not failed and found.looked.reach.marks:
        gaps = found.looked.reach.gaps()
        say(f"Unreached:  {len(gaps) or 'none'} of the branches and boundaries")
        if gaps:
            say(_search.unreached(gaps))
    return not failed


def _coverage(game: Game, seed: int) -> float:
    found, source = coverage(game, seed=seed), internals.sources(game).files[0]
    lines, text = found.lines, source.text.split("\n")
    say(f"Coverage:   {_score(sum(lines.values()), len(lines))} lines are covered by examples")
    for line in (line for line, covered in lines.items() if not covered):
        say(f"\n{source.name}:{line}: {text[line - 1].strip()}")
        for part in dict.fromkeys(part for part in found.missed if part.line == line):
            dead = "" if part.in_play else ", and no match was found either"
            say(f"    no example in which {part.goal}{dead}")
    return found.percent


def _mutants(game: Game, args: argparse.Namespace) -> float:
    explain = not args.brief
    with _search.progress_bar("Mutating") as show:
        progress = (lambda done, total: show(done / total)) if show else None
        found = _mutate.mutate_sound(
            game, args.seed, progress, args.lines, explain=explain, workers=args.workers
        )
    for before, mutant in pairwise((None, *found.survivors)):
        assert mutant
        say(f"\n{internals.sources(game).files[0].name}:{mutant.line}: nothing notices this change")
        effect = f"\n{_effect(mutant, before)}" if explain else ""
        say(indent(f"- {mutant.before}\n+ {mutant.after}{effect}", "    "))
    count, survivors = len(found.mutants), len(found.survivors)
    alike = sum(explain and mutant.difference is None for mutant in found.survivors)
    notes = [f"{alike} of the rest seem{'s' * (alike == 1)} to play the same"] * bool(alike)
    notes += [f"{found.unloadable} more did not load and are not counted"] * bool(found.unloadable)
    score = f"{_score(count - survivors, count)} are caught"
    say("\n" * bool(survivors) + f"Mutants:    {'; '.join([score, *notes])}")
    return found.percent


def _effect(mutant: Mutant, before: Mutant | None) -> str:
    found, earlier = mutant.difference, before.difference if before else None
    if found and earlier and found.example and found.example == earlier.example:
        return f"{found.message} The example above catches it too."
    return str(found or "No match was found that it changes.")


def _tally(count: int, failed: int) -> str:
    return f"{failed} of {count} FAILED" if failed else f"{count} passed" if count else "none"


def _score(part: int, whole: int) -> str:
    # Rounded down, so that 100% means all.
    return f"{part} of {whole} ({100 * part // whole if whole else 100}%)"

"""`trickrules check`: find the mistakes in rulesets."""

import argparse
import json
from typing import Any

from trickrules.authoring.validation import EFFORT, SECONDS, Finding, Result, validate
from trickrules.cli import _common, _search, _shell
from trickrules.cli._common import FINDINGS, FINE
from trickrules.diagnostics import printable
from trickrules.engine import notation
from trickrules.engine.game import find
from trickrules.errors import RulesetError
from trickrules.explore.setups import Options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Every table size is compiled and played with every variant and pair of variants, and with"
        " the ends of each option's range; --players and --set narrow that. Warnings alone exit 0."
    )
    parser.add_argument(
        "games", nargs="+", metavar="GAME", help="a bundled game's name, or a .trick file"
    )
    _common.add_options(parser)
    parser.add_argument(
        "--seed", type=int, metavar="N", help="repeat one match, with exactly the options given"
    )
    parser.add_argument(
        "--seconds",
        type=_common.positive,
        default=SECONDS,
        metavar="N",
        help="the most time to spend on each game (default: %(default)s)",
    )
    _search.add_workers(parser)
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", help="json is for editors"
    )


def run(args: argparse.Namespace) -> int:
    code, reports = FINE, []
    for game in args.games:
        result, verdict = _check(game, args)
        code = max(code, verdict)
        if args.format == "json":
            reports.append(_report(game, result))
        else:
            for finding in result.findings:
                print(_text(game, finding), end="\n\n")
            print(printable(_summary(game, result)), flush=True)
    if args.format == "json":
        print(json.dumps({"version": 1, "games": reports}, indent=2))
    elif handicap := _search.handicap(EFFORT):
        print(handicap)
    return code


def _check(game: str, args: argparse.Namespace) -> tuple[Result, int]:
    options = _common.options_of(args)
    try:
        files = find(_common.source_of(game))
    except RulesetError as error:
        return Result(list(map(Finding, error.diagnostics))), _common.exit_code(error)
    with _search.progress_bar("Checking") as show:
        result = validate(
            files,
            options,
            seed=args.seed,
            seconds=args.seconds,
            effort=EFFORT.moves,
            workers=args.workers,
            progress=show,
        )
    return result, FINDINGS if result.count("error") else FINE


def _command(game: str, finding: Finding) -> str | None:
    if finding.options is None:
        return None
    seed = [] if finding.seed is None else ["--seed", str(finding.seed)]
    return _shell.command("check", _shell.file_argument(game), *_flags(finding.options), *seed)


def _flags(options: Options) -> list[str]:
    words: list[str] = []
    for name, value in options.items():
        if name == "players":
            words[:0] = ["--players", str(value)]
        else:
            words += ["--set", name if value is True else f"{name}={notation.words(value)}"]
    return words


def _text(game: str, finding: Finding) -> str:
    command = _command(game, finding)
    notes = [finding.note, command and f"to see it again: {command}"]
    margin = " " * len(str(finding.diagnostic.line))
    lines = (printable(f"{margin} = {note}") for note in notes if note)
    return "\n".join([str(finding.diagnostic), *lines])


def _summary(game: str, result: Result) -> str:
    problems = [_some(result.count(kind), kind) for kind in ("error", "warning")]
    work = [
        _some(result.setups, "setup"),
        _some(result.matches, "match", "matches"),
        _some(result.examples, "example"),
    ]
    done = ", ".join(filter(None, work))
    return f"{game}: {', '.join(filter(None, problems)) or 'ok'}{f' ({done})' if done else ''}"


def _some(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}" if number else ""


def _report(game: str, result: Result) -> dict[str, Any]:
    return {
        "game": game,
        "complete": result.complete,
        "setups": result.setups,
        "matches": result.matches,
        "examples": result.examples,
        "moves": result.moves,
        "diagnostics": [
            {
                **finding.diagnostic.to_dict(),
                "options": finding.options,
                "seed": finding.seed,
                "note": finding.note,
                "command": _command(game, finding),
            }
            for finding in result.findings
        ],
    }

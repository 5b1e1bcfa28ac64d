"""Picks the command, and turns every error into a message and an exit code."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Final

from trickrules.cli import _streams
from trickrules.cli._common import (
    FINDINGS,
    FINE,
    WRONG_CALL,
    WrongCall,
    complain,
    exit_code,
    reason,
)
from trickrules.errors import (
    MissingExtra,
    OptionError,
    RuleFailure,
    RulesetError,
    TranslationError,
    TrickrulesError,
    WorkersLost,
)

COMMANDS: Final = {
    "list": "name the bundled games",
    "show": "print a game's rules in words",
    "new": "write a ruleset to start from",
    "check": "find the mistakes in a ruleset",
    "format": "lay rulesets out in the standard style",
    "test": "run a ruleset's examples and invariants, and the laws of any game",
    "texts": "write a game's texts as a file to translate",
    "diff": "find the first difference between two games",
    "play": "play a match against bots",
    "replay": "step through a saved match",
    "simulate": "play many matches and report on them",
    "lsp": "serve an editor as its language server, over standard input and output",
}
"""Each has a module `_NAME` with `add_arguments(parser)`, and `run(args)` for the exit code."""

_INTERRUPTED: Final = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return 0 if all is fine, 1 for findings or 2 for a wrong call."""
    with _streams.guarded():
        try:
            code = _attempt(list(sys.argv[1:] if argv is None else argv))
        except SystemExit:
            # argparse leaves this way after `--help`, which can fail to be written too.
            if not _streams.output_error():
                raise
            code = WRONG_CALL
        if error := _streams.output_error():
            message = f"error: cannot write to standard output: {reason(error)}"
            return complain(message, max(code, WRONG_CALL))
        return code


def _attempt(argv: list[str]) -> int:
    try:
        return _run(argv)
    except (WrongCall, OptionError, MissingExtra, WorkersLost) as error:
        return complain(f"error: {error}", WRONG_CALL)
    except RulesetError as error:
        return complain(str(error), exit_code(error))
    except TrickrulesError as error:
        return complain(
            str(error) if isinstance(error, RuleFailure | TranslationError) else f"error: {error}",
            FINDINGS,
        )
    except KeyboardInterrupt:
        return complain("", _INTERRUPTED)
    except OSError as error:
        return complain(f"error: {error}", WRONG_CALL)


def _run(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="trickrules", description="Trick-taking card games that run from a rules file."
    )
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        # Only the chosen command is imported, so that none pays for the others.
        if argv[:1] == [name]:
            module = import_module(f"trickrules.cli._{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
            if name in ("play", "replay") and {"-h", "--help"} & set(argv):
                from trickrules.cli._table.arguments import translate_help

                translate_help(command, argv)
    args = parser.parse_args(argv)
    if args.version:
        from importlib.metadata import version

        print(f"trickrules {version('trickrules')}")
        return FINE
    if args.command is None:
        parser.print_help()
        return WRONG_CALL
    return int(args.run(args))

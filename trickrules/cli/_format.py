"""`trickrules format`: lay rulesets out in the one style."""

import argparse
import os
import stat
from pathlib import Path

from trickrules.authoring.formatter import format_text
from trickrules.cli import _files
from trickrules.cli._common import (
    FINDINGS,
    FINE,
    WRONG_CALL,
    WrongCall,
    complain,
    reason,
    say,
    writing,
)
from trickrules.errors import RulesetError
from trickrules.rules.sources import contents, files_in
from trickrules.syntax.decoding import encoding_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "A file with a syntax error is left as it is, and the others are still done."
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="PATH", help="a .trick file, or a folder of them"
    )
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and exit with 1 if a file would change"
    )


def run(args: argparse.Namespace) -> int:
    codes = []
    for given in args.files:
        # `Path.is_dir` raises for a name that is too long, which is reported like any other.
        paths = files_in(given, deep=True) if os.path.isdir(given) else [given]  # noqa: PTH112
        done = [_attempt(path, args.check) for path in paths]
        codes += done or [complain(f"error: there is no .trick file in {given}", WRONG_CALL)]
    return max(codes)


def _attempt(path: Path, only_check: bool) -> int:
    try:
        return _format(path, only_check)
    except RulesetError as error:
        return complain(f"{error}\n\n{path}: left as it is", FINDINGS)
    except WrongCall as error:
        return complain(f"error: {error}", WRONG_CALL)


def _format(path: Path, only_check: bool) -> int:
    try:
        data = contents(path)
    except (OSError, ValueError) as error:
        raise WrongCall(f"cannot read {path}: {reason(error)}") from None
    encoding = encoding_of(data, str(path))
    formatted = format_text(data.decode(encoding), str(path)).encode(encoding)
    if formatted == data:
        return FINE
    if only_check:
        say(f"{path}: not formatted")
        return FINDINGS
    with writing(path):
        # Replacing a file needs only the right to write to its folder.
        if not (os.access(path, os.W_OK) and "w" in stat.filemode(path.stat().st_mode)):
            raise WrongCall(f"cannot write {path}: it is read-only")
        _files.replace(path, formatted)
    say(f"{path}: formatted")
    return FINE

"""Whatever becomes of standard output and error, the exit code tells the truth."""

import errno
import io
import os
import subprocess
import sys

import pytest

import trickrules
from tests.simulation.rulesets import COIN, HEAD
from trickrules.cli import main
from trickrules.cli._main import COMMANDS

FAILS_IN_PLAY = f"""{HEAD}
round:
    var share = 0
    step divide:
        ask dealer:
            may divide: share = 1 // share
"""
CALLS = {
    "list": 0,
    "show coin.trick": 0,
    "show coin.trick --source": 0,
    "new mine": 0,
    "check coin.trick": 0,
    "check coin.trick typo.trick": 1,
    "check typo.trick --format json": 1,
    "format --check untidy.trick": 1,
    "test fails.trick --effort 10": 1,
    "diff coin.trick fails.trick --effort 10": 1,
    "play coin.trick --watch": 0,
    "play fails.trick --watch": 1,
    "replay save.json": 0,
    "texts coin.trick": 0,
    "simulate coin.trick -n 3 --engine python --csv": 0,
}
posix = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX descriptors and limits")


class Failing(io.RawIOBase):
    def __init__(self, number):
        self.number = number

    def writable(self):
        return True

    def write(self, data):
        raise OSError(self.number, os.strerror(self.number))


def failing(number):
    return io.TextIOWrapper(Failing(number), "utf-8", write_through=True)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "coin.trick").write_text(COIN)
    (tmp_path / "untidy.trick").write_text("pot  kitty")
    (tmp_path / "fails.trick").write_text(FAILS_IN_PLAY)
    (tmp_path / "typo.trick").write_text(f"{HEAD}round:\n    step d: deal 2 to plyers\n")
    (tmp_path / "save.json").write_text(trickrules.loads(COIN).start(seed=1).save())


def test_every_command_is_tried():
    # The language server's output is its protocol.
    assert {call.split()[0] for call in CALLS} == COMMANDS.keys() - {"lsp"}


@pytest.mark.parametrize(("call", "code"), CALLS.items())
@pytest.mark.parametrize("is_open", [True, False], ids=["closed pipe", "closed at start"])
def test_output_that_nobody_reads_changes_no_exit_code(monkeypatch, call, code, is_open):
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, failing(errno.EPIPE) if is_open else None)
    assert main(call.split()) == code


@pytest.mark.parametrize("call", [*CALLS, "--help", "--version"])
def test_output_lost_to_a_full_disk_is_an_error(capsys, monkeypatch, call):
    monkeypatch.setattr(sys, "stdout", failing(errno.ENOSPC))
    assert main(call.split()) == 2
    assert "cannot write to standard output: no space left" in capsys.readouterr().err


def test_windows_reports_a_closed_pipe_as_an_invalid_argument(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdout", failing(errno.EINVAL))
    assert main(["list", "--names"]) == 2
    monkeypatch.setattr(sys, "platform", "win32")
    assert main(["list", "--names"]) == 0


def test_an_error_does_not_stray_into_the_output_when_standard_error_is_closed(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    assert (main(["show", "heats"]), capsys.readouterr().out) == (2, "")


def test_files_are_written_though_the_reader_has_gone(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdout", failing(errno.EPIPE))
    assert main(["simulate", "coin.trick", "-n", "3", "--json", "--csv", "out.csv"]) == 0
    assert (tmp_path / "out.csv").read_text().startswith("setting,")


@pytest.mark.parametrize("call", ["play coin.trick --bots random", "replay save.json --step"])
def test_nobody_is_asked_at_a_table_that_nobody_sees(monkeypatch, call):
    monkeypatch.setattr(sys, "stdout", failing(errno.EPIPE))
    monkeypatch.setattr(sys, "stdin", io.StringIO("help\n" * 3))
    assert main(call.split()) == 0
    assert sys.stdin.tell() == 0


def command(call, unbuffered, **how):
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"}
    words = [sys.executable, "-m", "trickrules", *call.split()]
    done = subprocess.run(words, env=environment, stderr=subprocess.PIPE, text=True, **how)
    return done.returncode, done.stderr


@pytest.mark.parametrize(("unbuffered", "times"), [("", 1), ("", 60), ("1", 1)])
def test_findings_outlive_a_real_closed_pipe(unbuffered, times):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        assert command("check" + " typo.trick" * times, unbuffered, stdout=pipe) == (1, "")


@posix
def test_findings_outlive_a_descriptor_that_was_closed():
    assert command("check typo.trick", "", preexec_fn=lambda: os.close(1)) == (1, "")


@posix
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_only_partly_fits_is_an_error(tmp_path, unbuffered):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    with (tmp_path / "out").open("wb") as file:
        found = command("show coin.trick --source", unbuffered, stdout=file, preexec_fn=limit)
    assert found == (2, "error: cannot write to standard output: file too large\n")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_report_that_does_not_fit_is_named(capsys):
    assert main(["simulate", "coin.trick", "-n", "3", "--json", "/dev/full"]) == 2
    assert capsys.readouterr().err == "error: cannot write /dev/full: no space left on device\n"

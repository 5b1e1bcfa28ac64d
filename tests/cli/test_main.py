import subprocess
import sys
from importlib.metadata import version

import pytest

from tests.authoring.commands import run_command  # noqa: F401
from trickrules.cli._main import COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(run, command):
    code, out, _ = run(command, "--help")
    assert (code, out.split()[:3]) == (0, ["usage:", "trickrules", command])


def test_the_version_is_printed(run):
    assert run("--version") == (0, f"trickrules {version('trickrules')}\n", "")


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        ((), "usage:"),
        (("shwo",), "invalid choice"),
        (("show", "heats"), "did you mean `hearts`?"),
        (("show", "gone.trick"), "cannot read `gone.trick`"),
        (("show", "hearts", "--players", "5"), "for 4 players"),
        (("show", "hearts", "--set", "limt=5"), "did you mean `limit`?"),
        (("show", "hearts", "--set", "limit=lots"), "whole number"),
    ],
)
def test_a_wrong_call_exits_with_2_and_names_the_cause(run, argv, cause):
    code, out, err = run(*argv)
    assert code == 2
    assert cause in out + err


def test_a_faulty_ruleset_exits_with_1(run, tmp_path):
    (tmp_path / "bad.trick").write_text("game Bad extends heats")
    code, out, err = run("show", "bad.trick")
    assert (code, out, err[:19]) == (1, "", "error[unknown-game]")


@pytest.mark.slow
def test_the_authoring_commands_need_no_extras(tmp_path):
    script = """if True:
        import sys
        sys.modules.update(dict.fromkeys("hypothesis pytest llvmlite numpy markdown".split()))
        from trickrules.cli import main
        calls = ["list"], ["new", "x"], ["show", "x.trick"], ["check", "x.trick", "--players=2"]
        sys.exit(max(map(main, calls)))
    """
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_reader_that_goes_away_causes_no_traceback():
    command = [sys.executable, "-m", "trickrules", "show", "julepe"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)

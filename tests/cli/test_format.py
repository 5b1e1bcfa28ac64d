"""What `trickrules format` does to files."""

import os

import pytest

from tests.cli.table import Outcome, run

TYPED, TIDY = 'round:\n\tpot  p "Año"#é\n', 'round:\n    pot p "Año"  #é\n'
posix = pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "a.trick"
    path.write_bytes(TYPED.encode())
    return path


def test_check_names_a_file_and_writes_nothing(file):
    assert run("format", "--check", "a.trick") == Outcome(1, "a.trick: not formatted\n", "")
    assert file.read_bytes() == TYPED.encode()


def test_a_formatted_file_is_not_written_again(file):
    assert run("format", "a.trick") == Outcome(0, "a.trick: formatted\n", "")
    os.utime(file, (0, 0))
    assert run("format", "a.trick") == run("format", "--check", "a.trick") == Outcome(0, "", "")
    assert (file.read_bytes(), file.stat().st_mtime) == (TIDY.encode(), 0)


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        ("", "cp1252"),
        ("", "utf-16-le"),
        *(("\ufeff", f"utf-{each}") for each in ("8", "16-le", "16-be", "32-le", "32-be")),
    ],
)
def test_a_file_keeps_its_encoding_mark_and_line_ends(file, mark, encoding):
    typed, tidy = ((mark + text.replace("\n", "\r\n")).encode(encoding) for text in (TYPED, TIDY))
    file.write_bytes(typed)
    assert run("format", file).code == 0
    assert file.read_bytes() == tidy


@pytest.mark.parametrize(
    ("data", "code"),
    [(b"pot  a\npot\n", "incomplete-line"), (b"\0\1\2", "not-text"), (b"#" * 2**21, "too-large")],
    ids=["syntax", "binary", "huge"],
)
def test_a_faulty_file_is_left_and_the_rest_are_done(file, data, code):
    bad = file.with_name("bad.trick")
    bad.write_bytes(data)
    outcome = run("format", "bad.trick", "a.trick")
    assert outcome.code == 1 and code in outcome.err and "bad.trick: left as it is" in outcome.err
    assert (bad.read_bytes(), file.read_bytes()) == (data, TIDY.encode())


def test_a_folder_stands_for_the_rulesets_in_it_and_below(file):
    others = [file.parent / name for name in ("sub/b.trick", ".git/c.trick", "sub/d.txt")]
    for path in others:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(TYPED.encode())
    assert run("format", ".").code == 0
    assert [path.read_bytes().decode() for path in (file, *others)] == [TIDY, TIDY, TYPED, TYPED]
    others[0].unlink()
    assert run("format", "sub") == Outcome(2, "", "error: there is no .trick file in sub\n")


@pytest.mark.parametrize(
    ("name", "why"), [("b.trick", "no such file"), (os.devnull, "not a plain file")]
)
def test_what_cannot_be_read_is_a_wrong_call(file, name, why):
    outcome = run("format", name, "a.trick")
    assert outcome.code == 2 and f"cannot read {name}: " in outcome.err and why in outcome.err
    assert file.read_bytes() == TIDY.encode()


def test_a_read_only_file_is_refused(file):
    file.chmod(0o444)
    assert run("format", "a.trick") == Outcome(
        2, "", "error: cannot write a.trick: it is read-only\n"
    )
    assert file.read_bytes() == TYPED.encode()


@posix
def test_a_link_the_permissions_and_the_owner_stay(file):
    owner = (1234, 4321) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(file, *owner)
    file.chmod(0o640)
    link = file.with_name("link.trick")
    link.symlink_to("a.trick")
    assert run("format", link).code == 0
    assert link.is_symlink() and file.read_bytes() == TIDY.encode()
    assert (file.stat().st_mode & 0o777, file.stat().st_uid, file.stat().st_gid) == (0o640, *owner)


@pytest.mark.parametrize(
    ("error", "code"), [(KeyboardInterrupt(), 130), (OSError(28, "No space left on device"), 2)]
)
def test_an_interrupted_write_leaves_the_file_whole(file, monkeypatch, error, code):
    def fail(descriptor):
        raise error

    monkeypatch.setattr(os, "fsync", fail)
    assert run("format", file).code == code
    assert list(file.parent.iterdir()) == [file] and file.read_bytes() == TYPED.encode()

"""Errors and warnings while typing, where they are, and their fixes."""

import random
import subprocess
import sys
import unicodedata

import pytest

from tests.editor.texts import BASE, CHILD, family, opened, under
from trickrules.editor.documents import Position, Range
from trickrules.editor.formatting import formatting, formatting_within
from trickrules.editor.problems import Depth, problems
from trickrules.syntax.decoding import decode, origins


def seen(text, **how):
    return [(p.code, under(text, p.range)) for p in problems(opened(text), "mine", **how)]


def test_sound_files_have_no_problem(tmp_path):
    workspace, *names = family(tmp_path)
    assert [problems(workspace, name, Depth.THOROUGH) for name in names] == [[], [], []]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("b > contract", "b > contrat", ("unknown-name", "contrat")),
        ("drop rule follow_suit", "drop rule follow", ("patch-names-nothing", "follow")),
        ("kitty: AS", "kitty: 1S", ("unknown-card", "1S")),
        ("    score:", "    define spare = 1\n    score:", ("unused-name", "spare")),
        ("play tricks", "play tricks: dealer.total += count(trick)", ("empty-trick", "trick")),
        ("A small", "A \0 small", ("not-text", 'game Base "A \0 small game"')),
    ],
)
def test_each_kind_of_problem_is_shown_at_its_place(old, new, expected):
    assert seen(BASE.replace(old, new)) == [expected]


def test_a_broken_declaration_does_not_make_errors_of_its_uses():
    assert [code for code, _ in seen(BASE.replace("total per player = 0", "total per"))] == [
        "incomplete-line"
    ]


def test_a_thorough_check_lints_each_variant():
    text = BASE.replace("drop rule follow_suit", "replace step play: play tricks: show trick")
    (found,) = problems(opened(text), "mine", Depth.THOROUGH)
    assert (found.code, found.message[-19:]) == ("empty-trick", "(with loose = true)")


def test_a_child_sees_its_parent_as_it_is_in_the_editor(tmp_path):
    workspace, base, child, _ = family(tmp_path)
    workspace.put(base, BASE.replace("total", "tally"))
    assert [under(CHILD, found.range) for found in problems(workspace, child)] == ["total"]
    workspace.close(base)
    assert problems(workspace, child) == []


def test_an_error_in_a_parent_is_shown_on_extends_and_leads_there(tmp_path):
    workspace, base, child, _ = family(tmp_path)
    workspace.put(base, text := BASE.replace("deal 4", "deal four"))
    (found,) = problems(workspace, child)
    assert under(CHILD, found.range) == '"base.trick"'
    assert (found.cause.file, under(text, found.cause.range)) == (base, "four")


def test_a_part_is_checked_in_a_game_that_uses_it(tmp_path):
    workspace, _, child, part = family(tmp_path)
    workspace.put(part, text := "define prize = 2 * gaol\n")
    assert [under(text, found.range) for found in problems(workspace, part)] == ["gaol"]
    (found,) = problems(workspace, child)
    assert under(CHILD, found.range) == '"extra.trick"'


def test_a_part_that_no_game_uses_has_only_its_syntax_checked():
    assert seen("define prize = 2 * goal\n") == []
    assert seen("define prize = 2 ** goal\n") == [("unknown-operator", "**")]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "column"), [("utf-8", 20 + 12), ("utf-16", 20 + 5), ("utf-32", 20 + 4)]
)
def test_columns_are_counted_as_the_editor_counts_them(end, encoding, column):
    # Before the typo: 20 ASCII characters, a loose accent, an emoji, a zero-width space and a suit.
    line = '\trule r "e\u0301😀\u200b♠":   must follos'
    text = end.join(['game Mine extends oh_hell "x" # \f\u2028', "follow:", line, ""])
    (found,) = problems(opened(text, encoding), "mine")
    assert found.range == ((2, column), (2, column + 6))


def test_every_piece_of_decoded_text_is_traced_to_what_was_typed():
    chooser = random.Random(0)
    letters = [*"ae #\t\r\n\n\u0301\u0323é😀\u200b\xad\xa0\u2028\u1100\u1161\u11a8\u0958\ufeff"]
    for _ in range(300):
        typed = "".join(chooser.choices(letters, k=12))
        text, found = decode(typed, "").text, origins(typed)
        assert len(found) == len(text) + 1
        for index, char in enumerate(text):
            if unicodedata.category(char) != "Mn":
                assert decode(typed[found[index] :], "").text == text[index:], ascii(typed)


def test_formatting_edits_only_the_lines_that_change():
    document = opened('game Mine "😀"\r\nplayers  3\r\npot   a').document("mine")
    edits = formatting(document)
    assert min(edit.range.start for edit in edits) == Position(1, 0)
    assert document.edited(edits) == 'game Mine "😀"\r\nplayers 3\r\npot a\r\n'
    assert formatting(opened("players  3\npot").document("mine")) == []


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        (0, "players 3\ndeck french\nround:\n  var a = 0\n\n  var b = 0\n"),
        (1, "players  3\ndeck french\nround:\n  var a = 0\n\n  var b = 0\n"),
        (3, "players 3\ndeck french\nround:\n    var a = 0\n\n    var b = 0\n"),
    ],
)
def test_formatting_a_line_leaves_the_rest_unless_that_would_break_its_block(line, wanted):
    text = "players  3\ndeck french\nround:\n  var a = 0\n\n  var b = 0\n"
    document, where = opened(text).document("mine"), Range(Position(line, 0), Position(line, 5))
    assert document.edited(formatting_within(document, where)) == wanted


@pytest.mark.slow
def test_only_the_server_needs_pygls():
    modules = "completion, fixes, formatting, hover, outline, problems, rename"
    code = f"import sys; from trickrules.editor import {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "trickrules.editor.rename" in loaded
    assert not {"pygls", "lsprotocol"} & set(loaded)

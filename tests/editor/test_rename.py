"""A rename changes every mention and nothing else, or is refused."""

import re
from pathlib import Path

import pytest

from tests.editor.texts import BASE, CHILD, PART, family, opened, place
from trickrules.editor.rename import Unsafe, renamable, rename


def renamed(workspace, name, marked, new):
    at = place(workspace.document(name).text, marked)
    edits = rename(workspace, name, at, new)
    return {file: workspace.document(file).edited(own) for file, own in edits.items()}


@pytest.mark.parametrize(
    "marked",
    [
        "var |total",
        "{|goal}",
        "var |contract",
        "pile |kitty",
        "low, |high",
        "choice |level",
        "|worth =",
        "may |bid",
        "may |stop",
        "by |higher",
        "drop rule |follow_suit",
        "variant |loose",
        "let |bonus",
    ],
)
def test_a_word_with_one_meaning_changes_in_blanks_and_examples_too(marked):
    word = re.search(r"\|(\w+)", marked)[1]
    expected = re.sub(rf'(?<!"A )\b{word}\b', "año", BASE)
    assert renamed(opened(BASE), "mine", marked, "año") == {"mine": expected}


def test_things_of_one_spelling_are_told_apart():
    after = renamed(opened(BASE), "mine", "ask |p", "q")["mine"]
    loop = 'for p in players:\n            ask p until stop "You have {p.total}"'
    assert after == BASE.replace(loop, re.sub(r"\bp\b", "q", loop))
    after = renamed(opened(BASE), "mine", "step |deal", "give")["mine"]
    assert after == BASE.replace("step deal", "step give")


def test_a_variable_is_not_the_word_of_a_setting():
    text = BASE.replace("contract", "last") + "ranking:\n    ties: last\n"
    assert renamed(opened(text), "mine", "var |last", "contract")["mine"].endswith("ties: last\n")


def test_line_ends_and_accents_stay_as_they_were_typed():
    text = (
        BASE.replace("\n", "\r\n").replace("You have", "😀 e\u0301").replace("total", "an\u0303o")
    )
    after = renamed(opened(text), "mine", "var |an", "sum_")
    assert after == {"mine": text.replace("an\u0303o", "sum_")}


@pytest.mark.parametrize(("start", "marked"), [(0, "{|goal}"), (1, "|goal"), (2, "|goal")])
def test_a_rename_reaches_the_whole_family_from_any_of_its_files(tmp_path, start, marked):
    workspace, *names = family(tmp_path)
    (tmp_path / "stranger.trick").write_text(BASE + "# like base.trick\n")
    expected = [text.replace("goal", "aim") for text in (BASE, CHILD, PART)]
    assert renamed(workspace, names[start], marked, "aim") == dict(
        zip(names, expected, strict=True)
    )


def test_a_child_elsewhere_in_the_workspace_is_renamed_too(tmp_path):
    workspace, base, *_ = family(tmp_path)
    far = tmp_path.resolve() / "house" / "far.trick"
    far.parent.mkdir()
    text = 'game Far extends "../base.trick" "é"\nreplace step tally: dealer.total += 1\n'
    far.write_text(text, encoding="utf-16")
    workspace.folders = (tmp_path,)
    assert renamed(workspace, base, "var |total", "t")[str(far)] == text.replace("total", "t")


def test_a_local_in_a_step_that_a_child_replaces_is_not_the_childs_name(tmp_path):
    workspace, _, child, _ = family(tmp_path)
    text = CHILD + "define bonus = 1\nreplace step tally: dealer.total += bonus\n"
    workspace.put(child, text)
    assert renamed(workspace, child, "define |bonus", "b") == {
        child: text.replace("bonus =", "b =").replace("+= bonus", "+= b")
    }


@pytest.mark.parametrize(
    ("marked", "new", "reason"),
    [
        ("var |total", "goal", "`goal` is taken, at mine:3"),
        ("var |total", "high", "`high` is taken"),
        ("step |deal", "tally", "`tally` is taken"),
        ("var |total", "dealer", "already means something"),
        ("var |total", "AS", "already means something"),
        ("may |stop", "play", "already means something"),
        ("var |contract", "p", "would change its meaning"),
        ("let |bonus", "p", "would change its meaning"),
        ("let |bonus", "contract", "would change its meaning"),
        ("define |doubled", "sum", "would change its meaning"),
        ("var |total", "two words", "not a name"),
        ("var |total", "x # y", "not a name"),
        ("var |total", "12", "not a name"),
        ("var |total", "", "not a name"),
        ("var |total", "where", "word of the language"),
        ("p.|won", "x", "not a name that the ruleset declares"),
        ("kitty: |AS", "x", "word of the deck"),
        ("|match", "x", "no name here"),
    ],
)
def test_an_unsafe_name_is_refused(marked, new, reason):
    with pytest.raises(Unsafe, match=reason):
        renamed(opened(BASE), "mine", marked, new)


def test_a_verb_that_the_language_offers_too_is_refused():
    text = BASE.replace("stop", "done")
    assert renamed(opened(text), "mine", "may |done", "stop") == {"mine": BASE}
    text = text.replace("may done", "may done\n                may give c in 2 of hand")
    with pytest.raises(Unsafe, match="language's own"):
        renamed(opened(text), "mine", "may |done", "stop")


def test_a_rename_may_not_change_which_number_is_the_score():
    text = BASE.replace("score: total", "var score per player = 0").split("    until:")[0]
    with pytest.raises(Unsafe, match="which number is the score"):
        renamed(opened(text), "mine", "var |score", "marks")


def test_a_name_that_a_child_has_taken_is_refused(tmp_path):
    workspace, base, *_ = family(tmp_path)
    with pytest.raises(Unsafe, match=r"extra\.trick:1"):
        renamed(workspace, base, "define |doubled", "prize")


@pytest.mark.slow
def test_a_bundled_file_is_never_edited():
    text = 'game Mine extends oh_hell "x"\ndefine _top = max(players by score)\n'
    workspace = opened(text)
    with pytest.raises(Unsafe, match=r"oh_hell\.trick, which is bundled"):
        renamable(workspace, "mine", place(text, "|score"))
    parent = workspace.document_of(workspace.analysis("mine").game.files[1]).name
    with pytest.raises(Unsafe, match="bundled"):
        renamable(workspace, parent, place(Path(parent).read_text("utf-8"), "var |score"))
    assert renamed(workspace, "mine", "|_top", "_t") == {"mine": text.replace("_top", "_t")}


@pytest.mark.parametrize("old", ["+= prize", '"With a bonus"'])
def test_a_line_that_cannot_be_read_stops_a_rename(tmp_path, old):
    workspace, base, child, _ = family(tmp_path)
    Path(child).write_text(CHILD.replace(old, old + " ("))
    with pytest.raises(Unsafe, match=r"mend .*child\.trick"):
        renamed(workspace, base, "var |total", "t")


def test_a_type_error_elsewhere_does_not():
    text = BASE.replace("deal 4", "deal dealer")
    assert renamed(opened(text), "mine", "var |total", "t") == {"mine": text.replace("total", "t")}

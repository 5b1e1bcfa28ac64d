"""`trickrules.editing`, the public face of the editor's features."""

import json

import pytest

import trickrules
from trickrules.editing import Draft

PATCH = "game Mine extends cucumber\n"


def test_a_fix_counts_columns_as_javascript_does_and_mends_its_mistake():
    line = 'lead: rule calm "🂡🂡": must rnak != A'
    (found,) = json.loads(json.dumps(Draft(PATCH + line).problems()))
    (fix,) = found["fixes"]
    # Each of the two cards takes two units.
    at = line.index("rnak") + 2
    assert (fix["start"], fix["end"], fix["text"]) == ([1, at], [1, at + 4], "rank")
    assert (found["severity"], found["start"]) == ("error", [1, at])
    assert Draft(PATCH + line.replace("rnak", fix["text"])).problems() == []


def test_each_problem_gets_only_its_own_fixes():
    text = (
        PATCH
        + 'lead:\n    rule calm "Calm":\n        when trick_numbr == 1\n        must rnak != A'
    )
    found = [[fix["text"] for fix in each["fixes"]] for each in Draft(text).problems()]
    assert found == [["trick_number"], ["rank"]]


def test_an_example_is_reported_with_its_place_and_the_line_that_fails():
    text = (
        PATCH
        + 'example "Four": expect seat_count == 4\n\nexample "Five":\n    expect seat_count == 5'
    )
    good, bad = Draft(text).run_examples()
    assert good == {"title": "Four", "start": [1, 0], "failure": None}
    assert (bad["start"], bad["failure"]["line"]) == ([3, 0], 5)
    assert bad["failure"]["source_line"] == "    expect seat_count == 5"


def test_a_draft_opens_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "parent.trick").write_text(PATCH)
    draft = Draft('game Child extends "parent.trick"')
    assert [each["severity"] for each in draft.problems()] == ["error"]
    with pytest.raises(trickrules.RulesetError):
        list(draft.run_examples())
    with pytest.raises(trickrules.RulesetError):
        Draft.template("child", "parent.trick")


def test_a_text_past_the_limit_is_one_problem():
    (found,) = Draft("#" * (Draft.MOST_BYTES + 1)).problems()
    assert "256" in found["message"] + found["hint"]


def test_a_place_before_the_start_is_a_wrong_call():
    with pytest.raises(ValueError, match="count from 0"):
        Draft(PATCH).hover(-1, 0)

"""Hover, definitions, references and the outline."""

from pathlib import Path

import pytest

from tests.editor.texts import BASE, CHILD, PART, family, opened, place, under
from trickrules.editor import glossary
from trickrules.editor.hover import hover
from trickrules.editor.navigation import definitions, references
from trickrules.editor.outline import outline
from trickrules.rules.in_effect import SETTINGS
from trickrules.syntax import decode, parse

BROKEN = BASE.replace("deal 4 to players", "deal 4 (").replace("step play:", "step play: if")


@pytest.mark.parametrize("text", [BASE, BROKEN], ids=["sound", "broken"])
@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("p.|won", ["a set of cards", "The cards of the tricks that they have won"]),
        ("p.to|tal +=", ["`total`: a number", "var total per player = 0"]),
        ("var |total", ["`total`: a number"]),
        ("let |bonus", ["`bonus`: a number"]),
        ("+= |doubled", ["a number", "# Twice the tricks.\ndefine doubled(p) = 2 * p.tricks"]),
        (">= goal|", ["a number, 5 by default", "Tricks to win"]),
        ("{p.|total}", ["`total`: a number"]),
        ("|highest(", ["highest(SET by NUMBER)", "a set of players", "The set of the highest"]),
        ("kitty: |AS", ["The ace of spades"]),
        ("drop rule |follow_suit", ["must follows"]),
        ("|pile kitty", ["pile kitty seen by nobody"]),
        ("|follow:", ["the later cards of a trick"]),
        ("rou|nd:", ["start afresh"]),
        ("|match:", ["last the whole match", "`until`, `next dealer`"]),
        ("|deck french", ["The cards", "`without`"]),
        ("|until: any", ["ends the match", "until: round_number == 3"]),
        ("|cards kitty", ["cards 0: AS KH"]),
        ("players |where", ["meet a condition"]),
    ],
)
def test_hover_gives_the_type_and_the_help(text, marked, words):
    shown = hover(opened(text), "mine", place(text, marked)).markdown
    assert [word for word in words if word not in shown] == []


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("lead, |follow:\n    may fold", "the later cards"),
        ("lead, follow:\n    |cards: 1..2", "the leader may play"),
        ("match:\n    next |dealer: dealer", "deals the next round"),
        ("deck:\n    |suits: a, b", "Suits of your own"),
        ("ranking:\n    |suits: ignored", "any card win"),
        ('example "E":\n    0: |play AS', "to the trick"),
        ('variant v "V":\n    |scoring:\n', "after those of `round:`"),
    ],
)
def test_hover_tells_a_word_by_its_section(marked, words):
    text = "game Mine extends oh_hell\n" + marked.replace("|", "")
    assert words in hover(opened(text), "mine", place(text, marked)).summary


@pytest.mark.parametrize("section", SETTINGS)
def test_each_section_and_setting_has_help_with_a_sound_model(section):
    assert glossary.for_section(section).help
    for name in SETTINGS[section]:
        model = glossary.for_setting(section, name).model
        (found,) = parse(decode(f"{section}:\n    {model}", "model")).items
        assert [item.name.text for item in found.items] == [name]


@pytest.mark.parametrize("marked", ["Twice the |tricks", "Any |card", "players 3|"])
def test_there_is_no_hover_on_what_is_no_word_of_the_rules(marked):
    assert hover(opened(BASE), "mine", place(BASE, marked)) is None


def test_a_comment_cannot_close_the_hovers_code_block():
    text = BASE.replace("Twice the tricks.", "``` ![x](y)")
    assert "````trick\n# ```" in hover(opened(text), "mine", place(text, "+= |doubled")).markdown


@pytest.mark.parametrize(
    ("use", "declaration"),
    [
        ("doubled(|p) *", "for |p in players:\n            let"),
        ("2 * |p", "define doubled(|p)"),
        ("|b > contract", "bid |b in"),
        ("0: bid |high", "low, |high"),
        ("0: |bid high", "may |bid"),
        ("until |stop", "may |stop"),
        ("refused by |higher", "require |higher"),
        ("3, |loose", "variant |loose"),
        ("in |level =", "choice |level"),
        ("(|total))", "var |total"),
    ],
)
def test_a_name_leads_to_its_declaration(use, declaration):
    (found,) = definitions(opened(BASE), "mine", place(BASE, use))
    assert found.range.start == place(BASE, declaration)


def test_definitions_cross_extends_and_use(tmp_path):
    workspace, base, child, part = family(tmp_path)
    for use, file, start in [
        (".|total", base, place(BASE, "var |total")),
        ("after |tally", base, place(BASE, "step |tally")),
        ("option |goal", base, place(BASE, "option |goal")),
        ("|prize", part, place(PART, "|prize")),
        ('"|base', base, (0, 0)),
        ('"|extra', part, (0, 0)),
    ]:
        (found,) = definitions(workspace, child, place(CHILD, use))
        assert (found.file, found.range.start) == (file, start)


@pytest.mark.parametrize(
    ("marked", "file", "word"),
    [
        ("|score", "oh_hell.trick", "score"),
        ("|oh_hell", "oh_hell.trick", ""),
        ("|melds", "melds.trick", ""),
    ],
)
def test_a_bundled_file_is_found_on_disk(marked, file, word):
    text = 'game Mine extends oh_hell "x"\nuse melds\ndefine _top = max(players by score)\n'
    (found,) = definitions(opened(text), "mine", place(text, marked))
    path = Path(found.file)
    assert (path.name, under(path.read_text(encoding="utf-8"), found.range)) == (file, word)


def test_names_are_known_below_an_extends_that_is_wrong():
    text = 'game Mine extends nothing "x"\ndefine d = players as p where any(p.hand)\n'
    assert "a player" in hover(opened(text), "mine", place(text, "|p.hand")).summary


def test_references_take_in_parents_children_and_parts(tmp_path):
    workspace, base, child, part = family(tmp_path)
    found = references(workspace, base, place(BASE, "option |goal"))
    assert sorted(each.file for each in found) == [base] * BASE.count("goal") + [child, part]
    uses = references(workspace, base, place(BASE, "option |goal"), with_declarations=False)
    assert len(uses) == len(found) - 2


def test_the_outline_nests_as_the_file_does_despite_errors():
    def shape(headings):
        return {each.name: shape(each.children) for each in headings}

    found = shape(outline(opened(BROKEN).document("mine")))
    assert " ".join(found) == "Base goal deck level follow round scoring match loose A bid"
    assert found["round"]["bidding"] == {"bid": {"higher": {}}, "stop": {}}

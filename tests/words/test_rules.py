"""The rules in words, from a catalog."""

import re

import pytest

import trickrules
from tests.cli.table import run
from trickrules import Narrator, TranslationError

RULES = """\
game Duel
players 2
option size = 3 in 1..9 "Cards in a hand"
deck french
round:
    define spare = 1
    step deal: deal size to players
    step play: play tricks
match:
    winners: highest(players by tricks)
variant blind "One more card is put aside":
    round:
        pile kitty seen by nobody
        step aside after deal: deal spare to kitty
"""
DEAL = "Deal: Deal {size} cards to each player."


@pytest.fixture
def duel(tmp_path):
    path = tmp_path / "duel.trick"
    path.write_text(RULES)
    return path


def translate(duel, entries):
    """What an author does: `texts` writes the file, and they fill in every `msgstr`."""
    listed = run("texts", duel, "--language", "es").out
    listed = listed.replace('"\n"', "")
    for english, said in entries.items():
        empty = f'msgid "{english}"\nmsgstr ""'
        assert empty in listed
        listed = listed.replace(empty, f'msgid "{english}"\n{said}')
    listed = re.sub(r'(msgid "[^"{]+"\nmsgstr )""', r'\1"Sí"', listed)
    listed = re.sub(r'(msgid ("[^"]+")\nmsgstr )""', r"\1\2", listed)
    duel.with_suffix(".es.po").write_text(listed, "utf-8")


def chapters(game):
    return {chapter["title"]: chapter["blocks"] for chapter in Narrator(game, "es").rules()}


def steps(game):
    return chapters(game)["Una mano"][0]["items"]


def shape(item):
    return item["lead"], item["text"], [shape(each) for each in item["items"]]


def test_a_translation_follows_the_options_and_covers_the_variants(duel):
    forms = 'msgstr[0] "Reparto: Una carta."\nmsgstr[1] "Reparto: {size} cartas."'
    aside = "Aside: Deal {spare} cards to the kitty pile."
    translate(duel, {DEAL: f'msgid_plural "{DEAL}"\n{forms}', aside: 'msgstr "Aparte: {spare}"'})
    assert shape(steps(trickrules.load(duel, size=1))[0]) == ("Reparto:", "Una carta.", [])
    game = trickrules.load(duel, size=8, blind=True)
    assert [step["text"] for step in steps(game)] == ["8 cartas.", "1", "Sí"]
    assert "Idioma" not in chapters(game)
    assert chapters(game)["Opciones"][0]["rows"] == [["Sí (size)", "8", "de 1 a 9", "Sí"]]


def test_a_translation_has_lines_of_its_own_and_stays_text(duel):
    said = r"Reparto: {size}\ncartas\n- <b>a: b</b>\n    - c\n  - d\n- Criterio propio: e\n"
    translate(duel, {DEAL: f'msgstr "{said}"'})
    under = [("", "<b>a: b</b>", [("", "c", []), ("", "d", [])]), ("Criterio propio:", "e", [])]
    assert shape(steps(trickrules.load(duel))[0]) == ("Reparto:", "3 cartas", under)


def test_a_rule_that_a_patch_changes_is_in_english_with_the_terms_that_were_left_out(duel):
    aside = "Aside: Deal {spare} cards to the kitty pile."
    entries = {DEAL: 'msgstr "Reparto: {size}"', aside: 'msgstr "-"', "spare: 1.": 'msgstr "-"'}
    translate(duel, entries)
    game = trickrules.load(duel)
    assert "Vocabulario" not in chapters(game)
    patched = game.extend("replace step deal: deal size + spare to players")
    assert "plus 1 (spare)" in steps(patched)[0]["text"] and steps(patched)[1]["text"] == "Sí"
    assert chapters(patched)["Vocabulario"][0]["items"][0]["text"] == "spare: 1."
    assert chapters(patched)["Idioma"][0]["text"] == "Parte de estas reglas solo está en inglés."


@pytest.mark.parametrize(
    ("said", "code"), [("Tres cartas", "wrong-placeholder"), ("{size}\u202e", "not-text")]
)
def test_a_translation_may_not_fix_an_options_number_or_steer_the_text(duel, said, code):
    duel.with_suffix(".es.po").write_text(
        f'msgctxt "rules"\nmsgid "{DEAL}"\nmsgstr "{said}"\n', "utf-8"
    )
    with pytest.raises(TranslationError) as caught:
        Narrator(trickrules.load(duel), "es")
    assert caught.value.diagnostic.code == code

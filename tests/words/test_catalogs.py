"""An author's `.po` file: where it is found, how it is written, and what is refused."""

import re

import pytest

import trickrules
from trickrules import Narrator, TranslationError
from trickrules.cli import main
from trickrules.events import Paid, Place

RULES = """game Gift "Give, then play"
players 2
deck french
betting:
    chips: 9
    pot kitty
round:
    pile gift seen by nobody
    step deal: deal 3 to players
    step giving:
        ask seat(0) "Give {count(hand) - 2} cards to {seat(1)}":
            may give c in hand: move c to gift
            may bid n in 1..2
    step play: play trick
match:
    until: true
    winners: players
"""
HEADER = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n"Language: es\\n"\n\n'
ASKED = 'msgid "Give {count(hand) - 2} cards to {seat(1)}"\n'
SPANISH = f"""{HEADER}{ASKED}msgstr "¡A {{seat(1)}}, dale {{count(hand) - 2}}!"

msgctxt "place"
msgid "the kitty"
msgstr "el bote"
"""
GAME = trickrules.loads(RULES)
NAMES = ["Ana", "Bo"]
PAID = Paid(Place("chips", 0), Place("kitty"), 2)


@pytest.fixture
def saved(tmp_path):
    def save(text, name="mine.po"):
        path = tmp_path / name
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return save


def asked(game, language):
    return Narrator(game, language, NAMES).say(game.start().decision)


def test_a_file_given_by_path_gets_the_engines_and_the_decks_spanish(saved):
    narrator = Narrator(GAME, str(saved(SPANISH)), NAMES)
    assert narrator.say(GAME.start().decision) == "¡A Bo, dale 1!"
    assert narrator.say(PAID) == "Ana paga 2 al bote."
    assert narrator.say(GAME.move("give KS")) == "Give el rey de picas"
    assert (narrator.language, narrator.description) == ("es", "Give, then play")


def test_a_file_with_no_language_is_english_unless_its_name_has_one(saved):
    bare = SPANISH.removeprefix(HEADER)
    assert Narrator(GAME, saved(bare), NAMES).say(PAID) == "Ana pays 2 to el bote."
    assert Narrator(GAME, saved(bare, "mine.es.po"), NAMES).say(PAID) == "Ana paga 2 al bote."


def test_a_catalog_beside_a_ruleset_serves_its_patches_and_its_saves(saved):
    saved(RULES, "gift.trick")
    saved(SPANISH, "gift.es.po")
    patch = trickrules.load(saved('game Mine extends "gift.trick"', "mine.trick"))
    assert asked(patch, "es") == asked(patch, "es_AR") == "¡A Bo, dale 1!"
    assert asked(trickrules.restore(patch.start().save()).game, "es") == "¡A Bo, dale 1!"
    assert asked(patch.extend('option extra = 1 "More"'), "es") == "¡A Bo, dale 1!"
    saved(SPANISH.replace("dale", "pásale"), "mine.es.po")
    assert asked(patch, "es") == "¡A Bo, pásale 1!"
    saved(SPANISH.replace("Language: es", "Language: gl"), "gift.gl.po")
    assert Narrator.languages(patch) == ("en", "es", "gl")


def test_a_file_is_read_again_when_it_changes(saved):
    assert asked(GAME, saved(SPANISH)) == "¡A Bo, dale 1!"
    assert asked(GAME, saved(SPANISH.replace("dale", "regala"))) == "¡A Bo, regala 1!"


@pytest.mark.parametrize("entry", [f'{ASKED}msgstr ""', f'#, fuzzy\n{ASKED}msgstr "{{old}}"'])
def test_an_empty_or_fuzzy_translation_falls_back_to_the_ruleset(saved, entry):
    assert asked(GAME, saved(HEADER + entry)) == "Give 1 cards to Bo"


def test_a_rulesets_text_and_a_move_may_have_plural_forms(saved):
    path = saved(f"""{HEADER}{ASKED}msgid_plural "Give"
msgstr[0] "Da una carta a {{seat(1)}}"
msgstr[1] "Da {{count(hand) - 2}} cartas a {{seat(1)}}"

msgctxt "move"
msgid "bid {{1}}"
msgid_plural "bid {{1}}"
msgstr[0] "pedir una baza"
msgstr[1] "pedir {{1}} bazas"
""")
    assert asked(GAME, path) == "Da una carta a Bo"
    said = [Narrator(GAME, path).say(GAME.move(f"bid {n}")) for n in (1, 2)]
    assert said == ["Pedir una baza", "Pedir 2 bazas"]


def test_a_program_translates_its_own_texts_with_its_languages_plurals(saved, tmp_path):
    rule = "n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2"
    saved(
        f"""msgid ""
msgstr "Plural-Forms: nplurals=3; plural=({rule});\\n"

msgid "{{count}} card for {{who}}"
msgid_plural "{{count}} cards for {{who}}"
msgstr[0] "{{who}}: {{count}} karta"
msgstr[1] "{{who}}: {{count}} karty"
msgstr[2] "{{who}}: {{count}} kart"
""",
        "pl.po",
    )
    text = Narrator(None, "pl", texts=tmp_path).text
    one, many = "{count} card for {who}", "{count} cards for {who}"
    said = [text(one, many, count=count, who="{count}") for count in (1, 22, 12)]
    assert said == ["{count}: 1 karta", "{count}: 22 karty", "{count}: 12 kart"]
    assert text("Play again, {who}") == "Play again, {who}"


@pytest.mark.parametrize(
    "data",
    [
        SPANISH.encode("utf-8-sig"),
        SPANISH.replace("\n", "\r\n").encode("utf-16"),
        SPANISH.replace("\n", "\r").encode(),
        SPANISH.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        SPANISH.replace('msgstr "¡A ', '\tmsgstr\t""  \n  "¡A "\n"').encode(),
        SPANISH.replace('"Language', '"PO-Revision-Date: soon\\n"\n"Language').encode(),
        f'#, fuzzy\n{SPANISH}\n#, fuzzy\n#~ msgid "Old"\n#~ msgstr "Viejo"\n'.encode(),
    ],
    ids=["bom", "utf-16", "cr", "latin-1", "spacing", "date", "obsolete"],
)
def test_a_file_works_as_people_save_it(saved, data):
    assert asked(GAME, saved(data)) == "¡A Bo, dale 1!"


def with_rule(rule):
    return SPANISH.replace('"Language', f'"Plural-Forms: {rule}\\n"\n"Language')


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        (SPANISH.replace('bote"', "bote"), "bad-syntax", 11),
        (SPANISH.replace('"el bote"', "“el bote”"), "bad-syntax", 11),
        (SPANISH.replace("el bote", 'el "bote"'), "bad-syntax", 11),
        (SPANISH.replace("msgctxt", "msgctx"), "bad-syntax", 9),
        (SPANISH.replace('msgstr "el bote"', ""), "bad-syntax", 9),
        (SPANISH.replace('msgid "the kitty"', ""), "bad-syntax", 11),
        (SPANISH.replace("the kitty", ""), "bad-syntax", 9),
        (SPANISH + "<<<<<<< HEAD", "bad-syntax", 12),
        ("", "bad-syntax", 1),
        (SPANISH + f'{ASKED}msgstr ""', "duplicate-text", 12),
        (SPANISH.replace("A {seat(1)}", "A {asiento(1)}"), "wrong-placeholder", 7),
        (SPANISH.replace("A {seat(1)}", "A él"), "wrong-placeholder", 7),
        (SPANISH.replace("A {seat(1)}", "{seat(1)}{seat(1)}"), "wrong-placeholder", 7),
        (SPANISH.replace("el bote", "{0.__class__}"), "wrong-placeholder", 11),
        (SPANISH.replace("el bote", "el {bote"), "wrong-placeholder", 11),
        (SPANISH.replace("el bote", "\x1b[2J"), "not-text", 11),
        (SPANISH.replace("el bote", "el\\rbote"), "not-text", 11),
        (SPANISH.replace("el bote", "\u202eetob"), "not-text", 11),
        (SPANISH.replace("Language: es", "Language: ../es"), "unknown-language", 4),
        (with_rule("nplurals=999999999; plural=0;"), "bad-plural-rule", 4),
        (with_rule("nplurals=2; plural=open(n);"), "bad-plural-rule", 4),
        (with_rule("nplurals=2; plural=1/n;"), "bad-plural-rule", 4),
        (with_rule("nplurals=2; plural=n;"), "bad-plural-rule", 4),
        (f'{HEADER}msgid "a"\nmsgid_plural "b"\nmsgstr[0] "c"', "bad-plural-forms", 6),
        (
            f'{HEADER}msgid "a"\nmsgid_plural "b"\nmsgstr[0] "c"\nmsgstr[1] ""',
            "bad-plural-forms",
            8,
        ),
        (SPANISH.encode("cp1252"), "bad-encoding", 7),
        (b"\xde\x12\x04\x95\0\0\0\0\x01", "not-text", 1),
        (SPANISH + "#" * 300_000, "file-too-large", 1),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_damaged_file_is_refused_with_its_line(saved, text, code, line):
    path = saved(text)
    with pytest.raises(TranslationError) as caught:
        Narrator(GAME, path)
    found = caught.value.diagnostic
    assert (found.code, found.file, found.line) == (code, str(path), line)
    assert "\x1b" not in str(caught.value)


@pytest.mark.parametrize(
    ("language", "message"),
    [("fr", "choose from en, es"), ("../es", "no translation into"), ("no.po", "no such file")],
)
def test_a_language_that_is_not_there_is_refused(language, message):
    with pytest.raises(TranslationError, match=message):
        Narrator(GAME, language)


def test_markup_and_per_cent_signs_stay_text(saved):
    narrator = Narrator(GAME, saved(SPANISH.replace("el bote", "<b>[red]%s")), NAMES)
    assert narrator.parts(PAID)[-2] == {"type": "name", "text": "<b>[red]%s", "value": "kitty"}


def test_texts_writes_a_template_that_works_once_it_is_filled_in(saved, capsys):
    assert main(["texts", str(saved(RULES, "gift.trick"))]) == 0
    template = capsys.readouterr().out
    assert 'msgctxt "card"\nmsgid "the queen of {suit}"' in template
    filled = template.replace(f'{ASKED}msgstr ""', SPANISH.split("\n\n")[1])
    assert asked(GAME, saved(filled)) == "¡A Bo, dale 1!"


def test_texts_adds_what_is_missing_to_a_catalog_and_loses_nothing(saved):
    draft = f'{SPANISH}\n# Ask Ana\n#, fuzzy\nmsgid "Give, then play"\nmsgstr "Da"\n'
    rules, path = saved(RULES, "gift.trick"), saved(draft, "gift.es.po")
    for _ in range(2):
        assert main(["texts", str(rules), "--language", "es", "-o", str(path)]) == 0
    text = path.read_text(encoding="utf-8")
    assert text.startswith(draft)
    assert (text.count('"move"\nmsgid "give {1}"'), text.count('"Give, then play"')) == (1, 1)
    assert "queen" not in text


def test_texts_does_not_write_over_another_catalog(saved, capsys):
    path = saved(SPANISH)
    assert main(["texts", "agram", "-o", str(path)]) == 2
    assert "already there" in capsys.readouterr().err
    assert path.read_text(encoding="utf-8") == SPANISH


def test_texts_starts_a_new_language_with_the_engines_sentences_and_its_plural_rule(tmp_path):
    path = tmp_path / "pl.po"
    assert main(["texts", "agram", "--language", "pl", "--all", "-o", str(path)]) == 0
    text = path.read_text(encoding="utf-8")
    assert 'msgid_plural "{count} cards"\nmsgstr[0] ""\nmsgstr[1] ""\nmsgstr[2] ""' in text
    assert Narrator(GAME, path).listed(NAMES) == "Ana i Bo"


def test_texts_lists_the_suits_of_the_deck_and_not_a_rankings_setting(capsys):
    main(["texts", "cucumber"])
    suits = re.findall(r'msgctxt "suit"\nmsgid "(.*)"', capsys.readouterr().out)
    assert suits == ["clubs", "diamonds", "hearts", "spades"]


def test_a_translation_keeps_its_non_breaking_spaces_but_a_blank_is_found_with_them(saved):
    french = f'{ASKED}msgstr "Pour {{seat(1)}}\u202f: {{count(hand)\xa0- 2}}\xa0!"'
    assert asked(GAME, saved(french)) == "Pour Bo\u202f: 1\xa0!"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_texts_keeps_every_character_and_line_end_of_a_translators_file(saved, encoding):
    typed = SPANISH.replace("el bote", "el\xa0bo\xadte\u202f").replace("\n", "\r\n")
    rules, path = saved(RULES, "gift.trick"), saved(typed.encode(encoding), "gift.es.po")
    assert main(["texts", str(rules), "--language", "es", "-o", str(path)]) == 0
    text = path.read_bytes().decode()
    assert text.startswith(typed) and len(text) > len(typed)
    assert text.count("\n") == text.count("\r\n")


def test_a_contraction_that_ends_in_an_apostrophe_takes_no_space(saved):
    path = saved(f"""{ASKED}msgstr "{{count(hand) - 2}} de {{seat(1)}}"
msgctxt "trickrules"
msgid "contractions"
msgstr "de a* = d’"
""")
    said = [Narrator(GAME, path, ["Bo", name]).say(GAME.start().decision) for name in ("Ana", "Cy")]
    assert said == ["1 d’Ana", "1 de Cy"]


def test_texts_lists_a_choices_members_and_not_its_name(capsys):
    main(["texts", "truco"])
    values = re.findall(r'msgctxt "value"\nmsgid "(.*)"', capsys.readouterr().out)
    assert "retruco" in values and "cantos" not in values

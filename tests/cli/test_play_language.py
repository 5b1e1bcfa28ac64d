"""The terminal table in another language, and its score sheet."""

import random
import re

import pytest

import trickrules
from tests.cli.table import DUEL, asking, run, sit
from trickrules.cli import main
from trickrules.cli._table.menu import Menu
from trickrules.cli._table.opponents import LEVELS
from trickrules.present.cast import Cast
from trickrules.present.spelling import Spelling
from trickrules.present.translation import catalogs, finding, templates, texts
from trickrules.present.translation.language import Language

JULEPE = ("play", "julepe", "--seed", 3, "--bots", "random", "--language", "es")
TWO_ROUNDS = DUEL.replace("match:\n", "match:\n    var score per player = 0\n") + (
    "    until: round_number == 3\n"
    "scoring:\n    step count:\n        for p in players: p.score += 10 * round_number\n"
)


def catalog(folder, entries):
    path = folder / "game.es.po"
    body = "".join(
        f'msgctxt "{c}"\nmsgid "{text}"\nmsgstr "{said}"\n\n' for c, text, said in entries
    )
    path.write_text(body, encoding="utf-8")


def test_moves_and_commands_are_typed_in_spanish_or_in_english():
    spanish = run(*JULEPE, typed="Entrar\ndescartar 4C 7C terminar\ndeshacer\nsalir\n").words
    assert "Te toca (entrar, pasar)>" in spanish
    assert "Descartas 4C 7C" in spanish
    assert "Has deshecho `terminar`." in spanish
    assert spanish.endswith("Has dejado la mesa en la mano 1.")
    english = run(*JULEPE, typed="join\ndiscard 4C 7C done\nundo\nquit\n").words
    assert "Has deshecho `terminar`." in english


def test_the_rules_say_that_they_are_in_english_only_in_another_language(tmp_path):
    assert "solo están en inglés" in sit(tmp_path, DUEL, "reglas\n", "--language", "es").out
    assert "English" not in sit(tmp_path, DUEL, "rules\n").out


def test_the_rules_of_a_translated_game_are_in_its_language():
    words = run(*JULEPE, "--set", "ante=35", typed="reglas\n").words
    assert "Si el plato está vacío, todos ponen 35." in words
    assert "inglés" not in words
    assert "todos ponen 20." in run("show", "julepe", "--language", "es").words


def help_of(capsys, *arguments):
    with pytest.raises(SystemExit):
        main([*map(str, arguments)])
    return " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("command", ["play", "replay"])
def test_the_help_of_a_command_is_all_translated_and_stays_text(command, tmp_path, capsys):
    listed = [text for text in texts.of_engine() if not text.plural]
    forms = {text.key: (foreign(text.text) + " 5%",) for text in listed}
    whole = catalogs.Catalog("ru", forms, catalogs.plurals_of(catalogs.TWO_FORMS), frozenset())
    path = tmp_path / "foreign.po"
    path.write_text(templates.written(listed, Language("ru", (whole,))), encoding="utf-8")
    said = help_of(capsys, command, "--help", "--language", path)
    assert set(re.findall(r"(?<![-\w])[a-z]{2,}", said)) == {"trickrules", command}
    assert "5%" in said


def test_the_help_gives_its_defaults_and_levels_and_is_english_for_an_unknown_language(capsys):
    spanish = help_of(capsys, "play", "--language=es", "-h")
    english = help_of(capsys, "play", "--language", "xx", "-h")
    assert "(por defecto, 0.7)" in spanish and "(default: 0.7)" in english
    assert all(level in english and level in spanish for level in LEVELS)


def test_verbs_that_share_a_translation_keep_their_own_names(tmp_path):
    catalog(tmp_path, [("move", "fold", "paso"), ("move", "pass", "paso"), ("move", "go", "fold")])
    out = sit(tmp_path, asking(["may fold", "may pass", "may go"]), "", "--language", "es").out
    assert "Te toca (fold, pass, go)>" in out


def test_a_translated_argument_is_typed_with_or_without_its_accents(tmp_path):
    catalog(tmp_path, [("move", "call", "cantar")])
    game = asking(["may call s in suits"])
    out = sit(tmp_path, game, "cantar treboles\n", "--language", "es").out
    assert "[1] cantar tréboles ♣" in out
    assert "Tú: cantar tréboles ♣." in out


def test_a_move_is_offered_by_its_label_which_can_be_typed(tmp_path):
    game = asking(['may close "close the talon"', "may pass"])
    words = sit(tmp_path, game, "Close the talon\n").words
    assert "[1] close the talon" in words
    assert "You close the talon." in words


def test_the_score_sheet_has_a_row_for_each_finished_round(tmp_path):
    words = sit(tmp_path, TWO_ROUNDS, "score\n" + "1\n" * 6 + "score\n").words
    assert "No round has been scored." in words
    assert re.search(r"After round 2 .* Round You Bo │ │ 1 10 10 │ │ 2 30 30 │", words)


@pytest.mark.parametrize(
    ("language", "code", "cause"), [("xx", 1, "no translation into `xx`"), ("no.po", 1, "no.po")]
)
def test_a_language_that_is_not_there_is_named(language, code, cause):
    outcome = run("play", "julepe", "--language", language)
    assert (outcome.code, outcome.out) == (code, "")
    assert cause in outcome.err


def foreign(text):
    """Each Latin letter outside a placeholder as a Cyrillic one."""
    return re.sub(r"(\{[^{}]*\})|[A-Za-z]", lambda m: m[1] or chr(ord(m[0].lower()) + 975), text)


def test_no_english_is_left_at_the_table_when_all_the_listed_texts_are_translated(tmp_path):
    listed = texts.of_game(trickrules.load("julepe")) + texts.of_engine()
    entries = {text.key: (foreign(text.text),) for text in listed}
    plurals = catalogs.plurals_of(catalogs.TWO_FORMS)
    whole = catalogs.Catalog("ru", entries, plurals, frozenset())
    path, save = tmp_path / "foreign.po", tmp_path / "1.json"
    path.write_text(templates.written(listed, Language("ru", (whole,))), encoding="utf-8")
    flags = ("--language", path, "--seed", 3, "--bots", "random", "--save", save)
    typed = "undo\nscore\nhelp\n\n9\nя\njoin\nundo\njoin\ndiscard\nAO\ndone\n1 2\nlog\ntable\n"
    out = run("play", "julepe", *flags, typed=typed + "1\n" * 8 + "score\nquit\n").out
    steps = "help\nback\nnext\nя\nseat я\nseat 1\nseat all\n999\nround 9\nend\nnext\nscore\n"
    out += run("replay", save, "--language", path, "--step", typed=steps).out
    assert foreign("After round") in out and foreign("is not a step") in out
    command = r"trickrules play --resume .*"
    left = set(re.findall("[A-Za-z]*[a-z]{2,}", re.sub(rf"> .*|{command}", "", out)))
    assert left <= {"Cleo", "Dev", "Eli"}


@pytest.mark.slow
@pytest.mark.parametrize("name", trickrules.catalog())
def test_every_move_can_be_typed_as_the_spanish_table_writes_it(name):
    game, chance = trickrules.load(name), random.Random(1)
    state, language = game.start(seed=1), finding.language(game, "es")
    for _ in range(30):
        if state.over:
            break
        cast = Cast(game, None, state.turn, language)
        menu, spelling = Menu(cast, state.view(state.turn)), Spelling(cast)
        for move in (*state.moves[:6], *state.moves[-6:]):
            assert menu.read(spelling.move(move)) == [move]
        state = state.apply(chance.choice(state.moves))

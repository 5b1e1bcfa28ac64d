"""The bundled catalogs are whole, and every bundled game can be told and translated.

A game's catalog is tested as soon as `rulesets/NAME.CODE.po` is there. Reading it checks its
placeholders.
"""

import random
import re
from pathlib import Path

import pytest

import trickrules
from tests.games import every_game
from tests.release import recording
from trickrules import Narrator
from trickrules._resources import LOCALES, RULESETS
from trickrules.cli._texts import of_rules
from trickrules.events import VariableSet
from trickrules.present import deeds, phrases, scene
from trickrules.present.cast import Cast
from trickrules.present.translation import catalogs, finding, templates, texts
from trickrules.present.translation.language import Language

ENGINE = texts.of_engine()
DECKS = {"french": "whist", "spanish": "briscola", "tarot": "scarto"}
"""A game that has each stock deck as it comes."""
CATALOGS = sorted({*LOCALES.glob("*.po"), *RULESETS.rglob("*.po")})
GAMES = every_game(("julepe", "hearts"))
IN_SPANISH = ("cucumber", "julepe", "tute", "guinote", "pocha", "briscola", "truco")
NAMES = list("ĀĂĄĆĈĊČĎ")


def test_spanish_is_bundled_for_the_engine_and_every_stock_deck():
    decks = {path.with_suffix(".es.po") for path in RULESETS.glob("decks/*.trick")}
    assert {LOCALES / "es.po", *decks} <= set(CATALOGS)


def test_spanish_is_bundled_for_the_games_that_are_played_in_it():
    assert {RULESETS / f"{name}.es.po" for name in IN_SPANISH} <= set(CATALOGS)


def as_released(name):
    """The game as each release's saves hold it."""
    pins = Path(recording.__file__).parent.glob(f"*/{name}.json.xz")
    return [trickrules.restore(recording.read(pin)[0]["save"]).game for pin in pins]


@pytest.mark.parametrize("path", CATALOGS, ids=lambda path: path.name)
def test_a_bundled_catalog_translates_every_text_and_no_other(path):
    name, _, code = path.stem.rpartition(".")
    catalog, allowed = catalogs.read(path), {text.key for text in ENGINE}
    if path.parent == LOCALES:
        wanted, language = ENGINE, Language(code, (catalog,))
    else:
        if path.parent.name == "parts":
            game = trickrules.loads(f"game Mine extends whist\nuse {name}")
        else:
            game = trickrules.load(DECKS[name] if path.parent.name == "decks" else name)
        wanted, language = texts.of_game(game), finding.language(game, code)
        if path.parent == RULESETS:
            wanted += (text for old in as_released(name) for text in texts.of_game(old))
        allowed |= {text.key for text in wanted}
        if path.parent != RULESETS:
            wanted = [text for text in wanted if text.place[0] == f"{name}.trick"]
    assert wanted and catalog.language == code
    assert [text.key for text in wanted if language.find(*text.key) is None] == []
    assert {key for key in catalog.keys - allowed if key[0] != catalogs.RULES} == set()


@pytest.mark.parametrize("name", IN_SPANISH)
def test_the_rules_are_in_spanish(name):
    assert Narrator(trickrules.load(name), "es").rules()[0]["title"] == "Jugadores"


@pytest.mark.slow
@pytest.mark.parametrize("name", IN_SPANISH)
def test_a_bundled_catalog_has_the_rules_of_every_table_size_and_variant_and_no_others(name):
    translated = catalogs.read(RULESETS / f"{name}.es.po").entries
    wanted = {text.key for text in of_rules(trickrules.load(name))}
    assert {key for key in translated if key[0] == catalogs.RULES} == wanted


def moments(game):
    """A seat's views through a round or so, with a move that it may not make."""
    chance, state = random.Random(1), game.start(seed=1)
    for _ in range(80):
        yield state.view(state.turn), chance.choice(game.all_moves)
        state = state.apply(chance.choice(state.moves))
        if state.over or state.round > 1:
            break
    yield state.view(0), game.all_moves[0]


def all_said(narrator, game):
    for view, wrong in moments(game):
        things = (view.decision, view.why_not(wrong), *view.moves[:3], *view.moves[-3:])
        yield from (narrator.say(thing) for thing in things if thing)
        yield narrator.step(view.decision.step) if view.decision else narrator.title
    for event in view.events:
        if not (isinstance(event, VariableSet) and event.variable.name.startswith("_")):
            yield narrator.say(event)
    yield from (line["text"] for line in narrator.story(view))
    yield from map(narrator.say, game.all_moves[:: len(game.all_moves) // 100 + 1])
    yield from (narrator.say(move, aloud=True) for move in view.moves)
    yield from (narrator.say(name) for name in (*game.declared, *game.displays) if name[0] != "_")
    for name, option in game.option_info.items():
        yield from (narrator.say(option), narrator.describe(name), narrator.description)
        yield from (narrator.value(name, value) for value in option.choices)


@pytest.mark.parametrize("name", GAMES)
def test_no_sentence_bends_a_rulesets_name_or_shows_its_spelling(name):
    game = trickrules.load(name)
    verbs = "|".join({move.verb for move in game.all_moves} - {"play"})
    awkward = re.compile(
        rf" is now |chooses |cannot ({verbs}) now|\b[Yy]ou's"
        r"|\b[Ss]eat \d|_|[{}]|\b(None|True|False|HIDDEN)\b|\bthe the\b|\b[Yy]ou (is|plays|wins)\b"
    )
    narrator = Narrator(game, names=NAMES[: game.seat_count], you=0)
    ours = set(all_said(narrator, game)) - {text.text for text in texts.of_game(game)}
    ours |= {str(event).lower().replace("seat", "") for event in game.start(seed=1).events}
    assert [said for said in ours if awkward.search(said)] == []


@pytest.mark.parametrize("name", GAMES)
def test_every_move_is_conjugated_in_each_language_that_its_game_has(name):
    game = trickrules.load(name)
    moves = {move.verb: move for move in game.all_moves}.values()
    for code in ("en", "es") if (RULESETS / f"{name}.es.po").exists() else ("en",):
        cast = Cast(game, None, 0, finding.language(game, code))
        told = {
            (move, seat): deeds.of_move(cast, move, None, seat) for move in moves for seat in (0, 1)
        }
        assert [key for key, deed in told.items() if deed is None] == []


@pytest.mark.parametrize("name", GAMES)
def test_no_english_is_left_when_all_the_listed_texts_are_translated(name, tmp_path):
    game = trickrules.load(name)
    listed = texts.of_game(game) + ENGINE

    def foreign(text):
        return re.sub(r"(\{[^{}]*\})|[A-Za-z]", lambda found: found[1] or "ж", text)

    entries = {text.key: (foreign(text.text),) for text in listed}
    whole = catalogs.Catalog("es", entries, catalogs.plurals_of(catalogs.TWO_FORMS), frozenset())
    path = tmp_path / "foreign.po"
    path.write_text(templates.written(listed, Language("ru", (whole,))), encoding="utf-8")
    names = NAMES[: game.seat_count]
    said = set(all_said(Narrator(game, path, names, you=0), game))
    *_, (view, _) = moments(game)
    table = scene.scene(Cast(game, names, 0, finding.language(game, path)), view)
    said |= {table.title, *table.columns, *(heading for heading, _ in table.facts)}
    said |= {phrases.text(note) for row in table.rows for note in row.notes}
    said |= {phrases.text(fact) for _, fact in table.facts}
    assert [text for text in said if re.search("[a-z]", text)] == []

"""The rules in effect as a document that a card player can read."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Final

from trickrules.compiler.model import Model
from trickrules.compiler.pipeline import compile_game
from trickrules.engine import internals
from trickrules.engine.game import Game
from trickrules.present import phrases
from trickrules.present.phrases import capitalised, label, title
from trickrules.present.rulebook import parts, passages
from trickrules.present.rulebook.document import (
    Block,
    Document,
    Grid,
    Item,
    Listing,
    Part,
    figure,
    quoted,
    term,
)
from trickrules.present.rulebook.english import Thing, listed
from trickrules.present.rulebook.expressions import Wording
from trickrules.present.rulebook.ranking import RankingRules
from trickrules.present.rulebook.rulings import Rulings, left_out
from trickrules.present.rulebook.steps import Steps
from trickrules.present.rulebook.things import every_copy, kind_of, noun
from trickrules.present.rulebook.trick_play import TrickPlay
from trickrules.present.rulebook.vocabulary import Focus, given_to, table_name
from trickrules.present.translation.language import ENGLISH, Language
from trickrules.rules.in_effect import Option, is_on
from trickrules.rules.options import table_sizes
from trickrules.rules.sources import Sources
from trickrules.syntax import nodes

OPTIONS: Final = ENGLISH.plain("Options")
VARIANTS: Final = ENGLISH.plain("Variants")

_AFTER_THE_PLAY: Final = Focus(after_the_play=True)
_SEEN: Final = {"all": "everyone sees", "owner": "only its owner sees", "nobody": "nobody sees"}


def rulebook(
    files: Sources, options: Mapping[str, object], language: Language = ENGLISH
) -> Document:
    document = _Writer(files, options, language).document()
    return passages.translated(document, language) if language.catalogs else document


def of_game(game: Game, language: Language) -> Document:
    return rulebook(internals.sources(game), {**game.options, "players": game.seat_count}, language)


class _Writer:
    def __init__(self, files: Sources, options: Mapping[str, object], language: Language) -> None:
        self._language = language
        """Of the headings and the tables. The paragraphs are written in English."""
        model = Model()
        compiled = compile_game(files, options, model=model)
        self._rules, self._program = compiled.rules, compiled.program
        self._words, self._rulings = Wording(compiled, model), Rulings(files)
        self._live, self._steps = self._words.live, Steps(self._words, self._rulings)
        self._unspoken = parts.unspoken(compiled.rules, model)
        blocks = (node for node in self._rules.blocks() if not isinstance(node, nodes.Procedure))
        self._in_effect = list(self._live.walk(*blocks))
        self._left_out = tuple(left_out(files.files[0]))

    def document(self) -> Document:
        plain = self._language.plain
        contents = (
            (plain("Players"), self._players()),
            (plain("Cards"), self._cards()),
            (plain("Chips"), self._chips()),
            (plain("A round"), self._section("round")),
            *self._trick_play(),
            (plain("Scoring"), self._section("scoring")),
            (plain("The match"), self._match()),
            (plain("Procedures"), self._procedures()),
            (plain("Terms"), self._terms()),
            (plain(OPTIONS), self._options(variants=False)),
            (plain(VARIANTS), self._options(variants=True)),
            (plain("Left out"), iter([Listing(self._left_out)] if self._left_out else [])),
        )
        chapters = (Part(heading, tuple(blocks)) for heading, blocks in contents)
        header = self._rules.header
        description = self._own(None, header.description.text) if header.description else ""
        name = self._own("game", title(header.name.text))
        return Document(name, description, tuple(part for part in chapters if part.blocks))

    def _own(self, context: str | None, text: str) -> str:
        return quoted(self._language.own(context, text))

    def _trick_play(self) -> list[tuple[str, Iterator[Block]]]:
        plain = self._language.plain
        ranking = RankingRules(self._rules, self._program, self._words, self._rulings)
        if not any(isinstance(node, nodes.Play) for node in self._in_effect):
            # The steps can still ask whether a card is a trump.
            return [(plain("Trumps"), chain(ranking.trumps(), ranking.power()))]
        play = TrickPlay(self._rules, self._words, self._steps, self._rulings)
        return [
            (plain("Leading"), play.leading()),
            (plain("Following"), play.following()),
            (plain("Winning a trick"), ranking.winning()),
        ]

    def _thing(self, node: nodes.Expression) -> Thing:
        return self._words.thing(node, _AFTER_THE_PLAY)

    def _players(self) -> Iterator[Block]:
        rules, teams = self._rules, self._program.team_count
        sizes, seats = rules.seat_counts, rules.seat_count
        text = f"For {table_sizes(sizes)} player{'s' * (sizes != (1,))}"
        here = figure(seats, "players", is_named=False)
        text += f"; these are the rules for {here}." if len(sizes) > 1 else "."
        if teams < seats:
            members = (listed(map(str, range(team, seats, teams))) for team in range(teams))
            text += f" They play in teams: seats {' against '.join(members)}."
        text += " The last seat deals first."
        yield from self._rulings.after(text, rules.header, rules.players, rules.teams)

    def _cards(self) -> Iterator[Block]:
        rules, pack, words = self._rules, self._program.pack, self._words.vocabulary
        copies = Counter(pack.cards)
        suits = sorted({suit for suit, _ in copies if suit >= 0})
        ranks = sorted({rank for suit, rank in copies if suit >= 0}, reverse=True)
        stock = f" of the {capitalised(rules.stock_deck.text)} deck" if rules.stock_deck else ""
        text = f"{figure(len(pack.cards), 'cards', is_named=False)} cards{stock}"
        if suits:
            text += f", in {listed(words.suits[pack.suits[suit].name] for suit in suits)}"
        most = max((count for (suit, _), count in copies.items() if suit >= 0), default=1)
        text += f", with {most} copies of each." if most > 1 else "."
        absent = [
            words.deck[pack.ranks[rank].name + pack.suits[suit].letter].text
            for suit in suits
            for rank in ranks
            if (suit, rank) not in copies
        ]
        if absent and rules.expression("deck", "without"):
            text += f" Left out: {listed(absent)}."
        extras = [
            f"{n} × {words.ranks[pack.ranks[r].name]}" for (s, r), n in copies.items() if s < 0
        ]
        text += f" Among them, with no suit: {listed(extras)}." if extras else ""
        places = map(rules.settings.get, (("deck", "copies"), ("deck", "extra")))
        yield from self._rulings.after(text, *places)
        order = [pack.ranks[rank].name for rank in sorted(set(pack.rank_of), reverse=True)]
        # An extra ranks highest by default, but one that yields beats nothing.
        if isinstance(yielding := rules.expression("ranking", "yields"), nodes.Name):
            order.sort(key=lambda name: name == yielding.text)
        labels = (n if words.ranks[n] == n else f"{words.ranks[n]} ({n})" for n in order)
        text = f"From high to low: {', '.join(labels)}."
        yield from self._rulings.after(text, rules.settings.get(("ranking", "order")))
        without = rules.expression("deck", "without")
        if without and self._live.varies(without):
            yield Item(f"The deck leaves out {self._words.cards(without, Focus(), every=True)}.")
        yield from (*self._rulings.on(without), *self._rulings.on_sections("deck"))
        for table in rules.declarations.values():
            if isinstance(table, nodes.Table) and not table.choice:
                yield from self._rulings.after(self._table(table), table)

    def _table(self, table: nodes.Table) -> str:
        said: dict[str, list[str]] = {"card": [], "rank": [], "suit": []}
        rest = "0"
        for entry in table.entries:
            key = self._words.vocabulary.deck.get(entry.key.text)
            value = self._thing(entry.value).tight
            if key is None:
                rest = value
            else:
                which = {"card": "", "rank": "each ", "suit": "each card in "}[key.kind]
                said[key.kind].append(f"{value} for {which}{key.text}")
        pack, keys = self._program.pack, {entry.key.text for entry in table.entries}
        names = (
            {pack.text(card), pack.ranks[rank].name, pack.suits[suit].name if suit >= 0 else ""}
            for card, (suit, rank) in enumerate(pack.cards)
        )
        others = [rest] if any(map(keys.isdisjoint, names)) else []
        # The most specific entry wins, so the kinds of key are tried in this order.
        text = "; otherwise ".join([*(listed(own) for own in said.values() if own), *others])
        return f"A card's {table_name(table.name.text)}: {text}."

    def _chips(self) -> Iterator[Block]:
        rules = self._rules
        if rules.has_betting:
            chips = rules.expression("betting", "chips")
            pots = [pot for pot in rules.declarations.values() if isinstance(pot, nodes.Pot)]
            text = f"Each player's chips start at {self._thing(chips).text if chips else 0}"
            text += ", and can go below zero."
            if pots:
                names = listed(f"the {_labelled(pot)}" for pot in pots)
                text += f" Chips can also lie in {names}, from one round to the next."
            yield from self._rulings.after(text, chips, *pots)
            yield from self._rulings.on_sections("betting")

    def _section(self, section: str) -> Iterator[Block]:
        if steps := self._rules.steps[section]:
            focus = Focus() if section == "round" else _AFTER_THE_PLAY
            yield Listing(tuple(self._steps.step(step, focus) for step in steps), numbered=True)
        yield from self._rulings.on_sections(section)

    def _procedures(self) -> Iterator[Block]:
        run = {node.name.text for node in self._in_effect if isinstance(node, nodes.Do)}
        items = (
            self._steps.procedure(node)
            for name, node in self._rules.declarations.items()
            if name in run and isinstance(node, nodes.Procedure)
        )
        if run:
            yield Listing(tuple(items))

    def _match(self) -> Iterator[Block]:
        until = self._rules.expression("match", "until")
        dealer = self._rules.expression("match", "next dealer")
        winners = self._rules.expression("match", "winners")
        if until is None or self._live.truth(until):
            yield Item("A match is one round.")
        elif self._live.truth(until) is False:
            yield Item("The match never ends.")
        else:
            test = self._words.sentence(until, _AFTER_THE_PLAY)
            yield from self._rulings.after(f"The match ends after a round if {test}.", until)
            next_one = self._thing(dealer).text if dealer else "the next player"
            yield from self._rulings.after(f"Otherwise the deal passes to {next_one}.", dealer)
        who = self._thing(winners).text if winners else "the players"
        who = "the players who are still in" if who == "the players" else who
        yield from self._rulings.after(f"The match is won by {who}.", winners)
        if (score := self._rules.expression("match", "score")) and self._program.score:
            yield from self._rulings.after(
                f"The score is kept in {term(self._program.score)}.", score
            )
        yield from self._rulings.on_sections("match")
        if self._rules.steps["match"]:
            yield Item("Then, once:")
        yield from self._section("match")

    def _terms(self) -> Iterator[Block]:
        items = [
            Item(text, self._rulings.on(declared))
            for declared in self._rules.declarations.values()
            if declared.name.text not in self._unspoken and (text := self._term(declared))
        ]
        if items:
            yield Listing(tuple(items))

    def _term(self, node: nodes.Node) -> str | None:
        if isinstance(node, nodes.Display):
            focus = Focus().about_any(node.per.text)[0] if node.per else Focus()
            each = f", for each {node.per.text}" if node.per else ""
            return f"{_labelled(node)}{each}: {self._words.thing(node.value, focus).text}."
        if isinstance(node, nodes.Define):
            name, gloss = node.name.text, parts.gloss(node, self._rules)
            meaning = quoted(gloss) if gloss else self._words.thing(node.value, Focus()).text
            given = listed(term(parameter.text) for parameter in node.parameters)
            return f"{term(name)}{f' {given_to(name, given)}' * bool(node.parameters)}: {meaning}."
        if isinstance(node, nodes.Choice):
            members = ", ".join(term(member.text) for member in node.members)
            return f"{term(node.name.text)}: from low to high, {members}."
        if isinstance(node, nodes.Table) and node.choice:
            return self._table_of_members(node, node.choice)
        if not isinstance(node, nodes.Variable | nodes.Pile):
            return None
        field = self._program.declared[node.name.text]
        each = "" if field.per == "game" else f" for each {field.per}"
        start = f"at the start of {'the match' if field.lasts else 'each round'}"
        if isinstance(node, nodes.Pile):
            seen = _SEEN[field.seen_by]
            return f"{_labelled(node)}: a pile{each}, whose cards {seen}. It is empty {start}."
        kind = kind_of(field.type)
        what = f"a set of {noun(kind)}s" if field.type.is_set else f"a {noun(kind)}"
        if kind == "bool":
            what = "a mark" if each else "a yes or no"
        if kind == "symbol" and (node.symbols or node.type):
            what = f"{'any' if field.type.is_set else 'one'} of {self._symbols(node)}"
        seen = "" if field.seen_by == "all" else f", which {_SEEN[field.seen_by]}"
        return f"{_labelled(node)}: {what}{each}{seen}. It is {self._first_value(node)} {start}."

    def _symbols(self, node: nodes.Variable) -> str:
        words = (node.type,) if node.type else node.symbols
        match self._rules.declarations.get(words[0].text):
            case nodes.Variable(symbols=symbols):
                words = symbols
        is_choice = self._rules.declarations.__contains__
        return listed(("the " * is_choice(word.text) + term(word.text) for word in words), "or")

    def _table_of_members(self, table: nodes.Table, choice: str) -> str:
        values = {entry.key.text: self._thing(entry.value).tight for entry in table.entries}
        rest, declared = values.pop("else", "0"), self._rules.declarations[choice]
        said = [listed(f"{value} for {term(key)}" for key, value in values.items())] * bool(values)
        if isinstance(declared, nodes.Choice) and len(values) < len(declared.members):
            said.append(rest)
        return f"{term(table.name.text)}, of the {term(choice)}: {'; otherwise '.join(said)}."

    def _first_value(self, node: nodes.Variable) -> str:
        first = node.value and self._live.expression(node.value)
        match first:
            case nodes.SetLiteral(items=()):
                return "empty"
            case None | nodes.Nothing():
                return "empty" if node.is_set else "not set"
            case nodes.Boolean(value=value):
                return "on" if value else "off"
        focus = Focus().about_any(node.per.text)[0] if node.per else Focus()
        thing = self._words.thing(first, focus)
        return (every_copy(thing) if node.is_set else thing).tight

    def _options(self, *, variants: bool) -> Iterator[Block]:
        rules, rows, plain = self._rules, list[tuple[str, ...]](), self._language.plain
        # Translators: Whether a variant is in effect.
        switch = plain("off"), plain("on")
        options = [option for option in rules.options.values() if option.is_variant == variants]
        for option in options:
            value = rules.values[option.name]
            if isinstance(value, str):
                shown = self._typed("value", value)
            else:
                shown = (
                    switch[value] if isinstance(value, bool) else str(self._language.number(value))
                )
            meaning = self._own(None, option.description)
            if option.needs:
                needs = quoted(option.needs)
                meaning = plain("{meaning} (with the variant {name})", meaning=meaning, name=needs)
            limits = () if variants else (self._range(option),)
            rows.append((self._typed("option", option.name), shown, *limits, meaning))
        for key, variant in rules.variants.items() if variants else ():
            if variant.value:
                meaning = self._own(None, variant.description.text)
                rows.append((quoted(key), switch[is_on(key, rules.values)], meaning))
        if rows:
            header = [plain("Variant") if variants else plain("Option"), plain("Value")]
            header += [] if variants else [plain("Range")]
            yield Grid((*header, plain("Meaning")), tuple(rows))
        for option in options:
            for ruling in self._rulings.on(rules.option_nodes.get(option.name)):
                yield Item(f"{ruling.text} (See {quoted(option.name)}.)", is_ruling=True)

    def _typed(self, context: str, name: str) -> str:
        """A name that `--set` takes, after its translation if it has one."""
        said = self._own(context, label(name))
        return quoted(name) if said == quoted(label(name)) else f"{said} ({quoted(name)})"

    def _range(self, option: Option) -> str:
        words = self._language
        if isinstance(option.default, bool):
            return words.plain("on or off")
        if option.choices:
            choices = ((self._typed("value", choice),) for choice in option.choices)
            return phrases.text(words.listed(choices, "or"))
        if option.low is None or option.high is None:
            return words.plain("any number")
        return words.plain("{low} to {high}", low=option.low, high=option.high)


def _labelled(node: nodes.Variable | nodes.Pile | nodes.Pot | nodes.Display) -> str:
    """A name as the rules use it, with the label that a table shows for it."""
    return term(node.name.text) + (f" (“{quoted(node.label.text)}”)" if node.label else "")

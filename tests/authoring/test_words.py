import io
import re
from html import unescape

import markdown as python_markdown
import pytest
from rich.console import Console

import trickrules
from tests.authoring.helpers import small
from tests.conformance.suite import CASES
from tools import game_pages
from trickrules.cli._table import pages
from trickrules.cli._table.ink import Ink
from trickrules.present.cast import Cast
from trickrules.present.rulebook.document import Item, quoted, term
from trickrules.present.rulebook.rendering import markdown, print_document
from trickrules.present.rulebook.rulebook import OPTIONS, VARIANTS, rulebook
from trickrules.rules import sources

DECLARED = """
    deck: points = {QS: 13}
    betting:
        chips: 10
        pot kitty
    round:
        var trump: suit
        var maker: player
        var out per player = false
        var contract in solo, misere
        pile widow seen by nobody
        define top(c) = c == AS
        define goal(p) = p.score + 1
    variant wild "Wild"
"""


def words(files, **options):
    stream = io.StringIO()
    print_document(rulebook(files, options), Console(file=stream))
    return " ".join(stream.getvalue().split())


def words_of(text, **options):
    return words(sources.from_text(text), **options)


@pytest.mark.parametrize(
    ("condition", "said"),
    [
        ("not round_number < 3", "the round number is at least 3"),
        (
            "1 < round_number <= 3",
            "1 is less than the round number and the round number is at most 3",
        ),
        ("not (maker == none or dealer.out)", "the maker is set and the dealer is not marked out"),
        (
            "(kitty == 0 or dealer.out) and contract != solo",
            "(the kitty is empty or the dealer is marked out) and the contract is not solo",
        ),
        ("not any(widow)", "there is no card in the widow pile"),
        ("not count(widow) > 2", "there are at most 2 cards in the widow pile"),
        ("count(widow) != 0", "there is at least one card in the widow pile"),
        ("dealer.tricks != 0", "the dealer has taken a trick"),
        ("not dealer.tricks >= 2", "the dealer has not taken at least 2 tricks"),
        ("any(players where 5 > score)", "there is at least one player whose score is less than 5"),
        (
            "any(players where QS in won)",
            "there is at least one player whose won cards include the Queen of spades",
        ),
        (
            "any(widow where rank not in {A, 8})",
            "there is at least one card in the widow pile that is not an Ace or 8",
        ),
        (
            "any(widow where not rank > K)",
            "there is at least one card in the widow pile that ranks no higher than King",
        ),
        (
            "{AS, KS} <= widow",
            "the cards out of the Ace of spades and the King of spades are all in the widow pile",
        ),
        ("round_number in 2..4", "the round number is from 2 to 4"),
        (
            "round_number - (2 - kitty) == 1",
            "(the round number minus (2 minus the amount in the kitty)) is 1",
        ),
        (
            "any(players - {dealer})",
            "there is at least one player other than the dealer",
        ),
        ("dealer.tricks > 0", "the dealer has taken a trick"),
        ("dealer in maker.team", "the dealer is in the maker's team"),
        ("not any(dealer.hand)", "the dealer's hand is empty"),
        (
            "any(stock - widow)",
            "there is at least one card in the stock other than those in the widow pile",
        ),
        (
            "any(players where out and any(hand))",
            "there is at least one player who is marked out and whose hand is not empty",
        ),
        (
            "any(players where out and count(hand) == 2)",
            "there is at least one player who is marked out and for whom there are exactly 2 cards"
            " in their hand",
        ),
        (
            "any(players where out or kitty == 0)",
            "there is at least one player who is marked out (or any at all, if the kitty is empty)",
        ),
        (
            "any(widow where rank == A and not top(card))",
            "there is at least one card in the widow pile that is an Ace and that does not count"
            " as top",
        ),
        (
            "any(players as p where p.tricks == goal(p))",
            "there is at least one player whose number of tricks is their goal",
        ),
        (
            "sum(players by sum(won by points)) == 9",
            "the total points in won cards of the players is 9",
        ),
        ("wild or dealer.out", "the dealer is marked out"),
        ("not wild and dealer.out", "the dealer is marked out"),
    ],
)
def test_a_condition_is_worded_with_its_meaning_kept(condition, said):
    assert f"If {said}, end the round" in words_of(
        small(DECLARED, steps=f"step s:\n    if {condition}: end round")
    )


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        (
            "deal 1 to widow from stock, dealer.hand",
            "to the widow pile, drawing from the stock, then the dealer's hand.",
        ),
        ("show highest(dealer.hand)", "Show everyone the highest cards in the dealer's hand."),
        ("pay 2 from players to kitty", "Each player pays 2 chips into the kitty."),
        (
            "pay 1 from kitty to next(dealer, 2)",
            "The kitty pays 1 chip to the player 2 places after the dealer.",
        ),
        (
            "dealer.score -= abs(kitty)",
            "Take (the amount in the kitty without its sign) off the dealer's score.",
        ),
        ("pay round_number from dealer to kitty", "pays as many chips as the round number into"),
        (
            "dealer.score = [30, 20, 10][round_number - 1]",
            "to 30 if the round number is 1, 20 if it is 2 or 10 if it is 3.",
        ),
        ("let on_lead = dealer\n    play trick led by on_lead", "The player on lead leads."),
        (
            'ask dealer:\n        may drop c in hand:\n            require r "R": not out',
            "with any card in the dealer's hand: allowed only if the dealer is not marked out",
        ),
        (
            "maker = first(highest(players by the(hand).rank))",
            "player with the highest rank of the card in their hand.",
        ),
        ("dealer.out = false", "No longer mark the dealer as out."),
        (
            "maker = first(lowest(players by chips))",
            "Set the maker to the first player with the fewest chips.",
        ),
        ("eliminate players where out", "Each player who is marked out is out of the match."),
        ("play trick led by seat(1)", "Play one trick. The player in seat 1 leads."),
        (
            "while any(stock): deal 1 to widow",
            "As long as there is at least one card in the stock, deal 1 card",
        ),
        (
            "ask dealer: may vote n in 0..1 secretly",
            "The dealer chooses “vote” with any number from 0 to 1, in secret",
        ),
        (
            "for a in players:\n        for b in players: pay 1 from a to b",
            "(now called the other player), that player pays 1 chip to the other player.",
        ),
    ],
)
def test_a_statement_is_worded(statement, said):
    assert said in words_of(small(DECLARED, steps=f"step s:\n    {statement}"))


def test_only_the_rules_in_effect_are_told():
    steps = "step s:\n    if wild: deal 5 to widow\n    else: deal 6 to widow"
    more = (
        DECLARED
        + '    lead:\n        rule r "Wildly":\n            when wild\n            must card == AS'
    )
    off, on = (words_of(small(more, steps=steps), wild=wild) for wild in (False, True))
    assert ("Deal 5 cards" in off, "Deal 6 cards" in off, "Wildly" in off) == (False, True, False)
    assert ("Deal 5 cards" in on, "Deal 6 cards" in on, "Wildly" in on) == (True, False, True)


def test_a_local_name_hides_an_option():
    steps = "step s:\n    let wild = any(widow)\n    if wild: end round"
    assert "If wild is true, end the round" in words_of(small(DECLARED, steps=steps))


def told(step, more=DECLARED, **options):
    return words_of(small(more, steps=f"step s:\n    {step}"), **options)


def test_a_branch_that_is_off_is_dropped_though_a_later_loop_variable_has_its_name():
    step = "if fancy: deal 5 to widow\n    for fancy in players: deal 1 to fancy"
    more = DECLARED + '    option fancy = false "Fancy"'
    assert "S: For each player, deal 1 card to that player." in told(step, more)
    assert "Deal 5 cards to the widow pile. - For each player" in told(step, more, fancy=True)


@pytest.mark.parametrize(
    ("more", "step", "said"),
    [
        # The ruleset's own names hide the built-in ones.
        ("round: var leader = 0", "deal leader to players", "as many cards as leader to"),
        ("round: var beats per player = false", "if dealer.beats: pass", "dealer is marked beats"),
        ("define count(p) = p.score", "if count(dealer) > 1: pass", "the dealer's count is more"),
        # An element's attribute hides an outer local, unless the element has an alias.
        ("", "let score = 1\n    eliminate players where score > 0", "player whose score is more"),
        ("", "let score = 1\n    eliminate players as p where score > 0", "for whom score is more"),
        # A local hides the attributes of the player who is asked.
        ("", "let hand = deck\n    ask dealer: may take c in hand", "with any hand card"),
        (
            "",
            "let a = dealer\n    if true: let a = 1\n    a.score = 2",
            "Set player a's score to 2",
        ),
    ],
)
def test_a_name_is_worded_as_what_the_compiler_takes_it_for(more, step, said):
    assert said in told(step, more)


@pytest.mark.parametrize(
    ("copies", "step", "said"),
    [
        (1, "move QS to widow", "Move the Queen of spades to"),
        (2, "move QS to widow", "Move both copies of the Queen of spades to"),
        (2, "show {QS}", "Show everyone both copies of the Queen of spades."),
        (2, "show stock - QS", "other than both copies of the Queen of spades."),
        (
            2,
            "for c in QS: show c",
            "For each copy of the Queen of spades, show everyone that card.",
        ),
        (2, "if QS in widow: pass", "If the Queen of spades is in the widow pile"),
        (2, "if {QS} <= widow: pass", "the copies of the Queen of spades are all in the widow"),
        (2, "pass", "Trumps: both copies of the Jack of clubs."),
    ],
)
def test_a_written_card_that_stands_for_all_its_copies_is_worded_so(copies, step, said):
    assert said in told(step, f"{DECLARED}    deck: copies: {copies}\n    ranking: trumps: JC")


@pytest.mark.parametrize(
    ("name", "options", "facts"),
    [
        (
            "julepe",
            {"players": 3},
            ["28 cards", "As (A), 3, Rey (R), Caballo (C), Sota (S), 7, 6."],
        ),
        ("agram", {}, ["35 cards", "Left out: the Ace of spades."]),
        ("hearts", {"limit": 50}, ["13 for the Queen of spades", "at least 50 (limit)"]),
        ("whist", {}, ["seats 0 and 2 against 1 and 3", "the highest trump or"]),
        ("cucumber", {}, ["whatever its suit", "the first one played if the card led is an Ace"]),
        ("cancellation_hearts", {}, ["104 cards", "2 copies of each", "cannot win"]),
    ],
)
def test_the_facts_of_a_rule_sheet_are_told(name, options, facts):
    text = words(sources.from_name(name), **options)
    assert [fact for fact in facts if fact not in text] == []


def ranked(ranking):
    height = "deck: height = {A: 14, K: 13, Q: 12, J: 11, else: face}"
    return words_of(small(f"{DECLARED}    {height}\n    ranking:\n        {ranking}"))


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        (
            "trumps: card == QC, QS, diamonds",
            "1. The Queen of clubs. 2. The Queen of spades. 3. Every card in diamonds.",
        ),
        ("trumps: trump", "Trumps: every card in the trump suit."),
        ("trumps: {hearts, spades}", "Trumps: every card in hearts or spades. Those of one rank"),
        ("trumps: {QC, JC}", "Trumps: the Queen of clubs and the Jack of clubs."),
        ("trumps: rank == Q", "Trumps: every Queen. Those of one rank are equal"),
        ("trumps: rank == J and suit == trump", "Trumps: every Jack in the trump suit."),
        ("cancelled: {A, 9}", "An Ace or 9 cannot win."),
        ("cancelled: QS", "The Queen of spades cannot win."),
    ],
)
def test_cards_are_named_as_players_name_them(setting, said):
    assert said in ranked(setting)


@pytest.mark.parametrize(
    ("setting", "can_tie"),
    [
        ("trumps: QC, QS, diamonds", False),
        ("trumps: QC, QS, QH, Q", False),
        ("trumps: QC, QS, Q", True),
        ("trumps: rank == J and trump == none", True),
        ("trumps: suit == led.suit", False),
        ("trumps: rank == led.rank", True),
        ("suits: ignored", True),
        ("strength: -height if contract == misere else height", False),
        ("strength: -height if rank == A else points", True),
    ],
)
def test_ties_are_told_only_where_cards_can_tie(setting, can_tie):
    assert ("Of equal cards" in ranked(setting)) == can_tie


def test_the_tables_rule_sheet_is_for_its_own_size_and_options():
    game = trickrules.load("cucumber", players=3, limit=50)
    ink = Ink(Cast(game, None, 0), ascii_only=False)
    text = " ".join(" ".join(map(str, pages.rules(ink, 80))).split())
    assert "these are the rules for 3." in text
    assert "50 (limit)" in text


def test_the_left_bower_ties_with_nothing():
    assert "equal" not in words(sources.from_name("euchre"))


def test_a_game_without_tricks_has_no_rules_for_them():
    text = words_of(small("ranking: trumps: spades").replace("    step play: play tricks\n", ""))
    assert not re.search("Leading|Following|The trick goes", text)
    assert "Trumps: every card in spades." in text


def test_a_table_says_otherwise_only_if_it_leaves_cards_over():
    table = "deck: worth = {clubs: 3, hearts: 2, spades: 1%s}"
    assert "in spades; otherwise 0." in words_of(small(table % ""))
    assert "0 for each card in diamonds. " in words_of(small(table % ", diamonds: 0"))


def test_a_parameter_and_a_title_are_worded():
    text = words_of(small("define long(s) = deck where suit == s").replace("Small", "NinetyNine"))
    assert text.startswith("Ninety Nine ")
    assert "the cards in the deck whose suit is s." in text


def test_a_deck_of_ones_own_is_told():
    deck = (
        'deck:\n    suits: red, blue\n    ranks: X "boss", 2, 1\n    extra: JOKER 2\n    copies: 2'
    )
    ranking = "ranking:\n    strength: 1 if suit == red else 0"
    text = words_of(small(ranking).replace("deck french", deck))
    assert "14 cards, in red and blue, with 2 copies of each" in text
    assert "with no suit: 2 × JOKER" in text
    assert "not its rank, but 1 if that card is in red, or else 0" in text


@pytest.mark.parametrize("name", trickrules.catalog())
def test_no_syntax_is_left_in_a_bundled_game_with_any_variant(name):
    parts = {part for sheet in game_pages.sheets(name) for part in sheet.parts}
    blocks = {
        block for part in parts if part.title not in (OPTIONS, VARIANTS) for block in part.blocks
    }
    rules = unescape("\n".join(map(markdown, blocks)))
    assert not re.search(r"[=<>{}\x02\x03]|\w\.\w|\bthing\b", rules)


def test_a_ruling_follows_its_rule_and_goes_when_the_rule_does():
    more = """
        lead:
            # Not a ruling.
            # Our ruling: aces lead,
            # always.
            rule aces "Lead an Ace": must rank == A
        variant free "Free": drop rule aces
    """
    assert "(“Lead an Ace”). - Our ruling: Aces lead, always. Following" in words_of(small(more))
    assert "ruling" not in words_of(small(more), free=True)


@pytest.mark.parametrize(
    "text",
    ["<b>x</b> &amp;", "*a* _b_ `c` [d](e)", "# no", "- no", "1. no", "!!! note", "--8<-- 'x'"],
)
def test_a_rulesets_words_are_never_markdown(text):
    page = python_markdown.markdown(markdown(Item(quoted(text))), extensions=["admonition"])
    inner = re.fullmatch("<p>([^<]*)</p>", page)
    assert inner and unescape(inner[1]) == text


def test_a_rulesets_words_cannot_forge_a_term():
    assert markdown(Item(quoted("\x02a\x03") + term("b_c"))) == "&#92;x02a&#92;x03*b c*"


@pytest.mark.slow
def test_every_construct_of_the_conformance_suite_can_be_worded():
    for case in CASES:
        assert "The match" in words_of(case.text, **case.options), case.name


def test_an_extra_that_yields_is_listed_as_the_lowest_card():
    deck = "deck french:\n    extra: WIZARD 4, JESTER 4"
    text = words_of(small("ranking:\n    yields: JESTER").replace("deck french", deck))
    assert "From high to low: WIZARD, Ace (A)," in text
    assert "4, 3, 2, JESTER." in text

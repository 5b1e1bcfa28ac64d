"""Help for the words that are neither names nor functions: a sentence in Markdown, and a model."""

from typing import Final, NamedTuple

from trickrules.ir import DONE_VERB, TRICK_VERB, WAIT_VERB
from trickrules.syntax.recovery.advice import FORMS


class Entry(NamedTuple):
    help: str
    model: str = ""


_SECTIONS: Final = {
    "deck": Entry("The cards, and the tables that give them numbers.", "deck french:"),
    "ranking": Entry("Which card wins a trick."),
    "lead": Entry("The rules, moves and steps for the first card of a trick."),
    "follow": Entry("The rules, moves and steps for the later cards of a trick."),
    "betting": Entry("The players' chips, and the pots."),
    "round": Entry("The steps of a round, in order. Its variables and piles start afresh in each."),
    "scoring": Entry("The steps that run after those of `round:`, and after `end round`."),
    "match": Entry("When play ends and who wins. Its variables and piles last the whole match."),
}
_SETTINGS: Final = {
    "deck": {
        "suits": Entry("Suits of your own, with their symbols if any.", 'suits: moons "☾", suns'),
        "ranks": Entry("The ranks from high to low, with any long names.", 'ranks: K "king", Q, 2'),
        "without": Entry("The cards to leave out.", "without: rank in 2..6"),
        "copies": Entry("How many there are of each card.", "copies: 2"),
        "extra": Entry("Cards with no suit, and how many of each.", "extra: JOKER 2"),
        "of": Entry("The word between the rank and the suit in a card's long name.", FORMS["of"]),
    },
    "ranking": {
        "order": Entry("Every rank, from high to low.", "order: A 10 K Q J 9"),
        "trumps": Entry("Which cards are trumps, in tiers from the top.", "trumps: JS, spades"),
        "suits": Entry("Lets any card win, whatever suit was led.", "suits: ignored"),
        "ties": Entry("Which of two equal cards wins: `first`, or `last`.", "ties: last"),
        "strength": Entry("A number for each card, in place of `order:`.", "strength: points"),
        "cancelled": Entry("Cards that cannot win the trick.", "cancelled: rank == 2"),
        "free": Entry("Cards that a follower may always play.", "free: JOKER"),
        "yields": Entry("Free cards that set no suit and beat nothing.", "yields: EXCUSE"),
        "takes": Entry(
            "With several cards to a trick, whether the latest player takes it.",
            "takes: min(laid by power) >= min(winner.laid by power)",
        ),
    },
    "lead": {"cards": Entry("How many cards the leader may play at once.", "cards: 1..4")},
    "betting": {"chips": Entry("What each player starts with.", "chips: 100")},
    "match": {
        "until": Entry("Tested after each round, it ends the match.", "until: round_number == 3"),
        "next dealer": Entry("Who deals the next round.", FORMS["next"]),
        "winners": Entry("Who wins, at the end.", "winners: highest(players by score)"),
        "score": Entry("The number that tables and programs show as the score.", "score: chips"),
    },
}
_CLAUSES: Final = {
    "after": Entry("Places a rule or a step after the one named.", "step bonus after tally:"),
    "before": Entry("Places a rule or a step before the one named.", "step cut before deal:"),
    "among": Entry("Only these players take part.", FORMS["play"]),
    "as": Entry("Names the element that is being tested.", "hand as c where c.rank > rank"),
    "where": Entry("Keeps the elements that meet a condition.", "hand where suit == trump"),
    "by": Entry("In a call, what to work out for each element. Elsewhere, who or what does it."),
    "else": Entry("In a rule, the cards to keep if none meets `must`. Elsewhere, what is left."),
    "until": Entry("Goes on until that verb is chosen, or after `skip`, until that holds."),
    "break": Entry("Leaves the nearest loop, `ask … until` or `play tricks`."),
    "default": Entry("The table size if none is chosen.", FORMS["players"]),
    "starting": Entry("Goes round the table from that player.", "players starting with dealer"),
    "per": Entry("Gives each player, or each team, one of their own.", FORMS["var"]),
    "seen": Entry("Who sees it: `all`, `owner` or `nobody`.", FORMS["pile"]),
    "secretly": Entry("Only the mover sees the arguments.", "may bid n in 0..7 secretly:"),
    "openly": Entry("Everyone sees the cards that are chosen.", "may meld c in hand openly:"),
    "together": Entry("No answer is shown until the last is in.", "ask players together:"),
    "refused": Entry("The move must not be legal.", "1: play AH is refused by follow_suit"),
}
VERBS: Final = {
    TRICK_VERB: "Plays a card to the trick.",
    DONE_VERB: "Ends a choice of several cards.",
    WAIT_VERB: "Lets a chance to speak out of turn go by.",
}


def for_section(kind: str) -> Entry | None:
    if entry := _SECTIONS.get(kind):
        listed = ", ".join(f"`{name}`" for name in _SETTINGS.get(kind, ()))
        return entry._replace(help=entry.help + f" Its settings: {listed}." * bool(listed))
    return None


def for_setting(section: str, name: str) -> Entry | None:
    return _SETTINGS.get(section, {}).get(name)


def for_keyword(word: str) -> Entry | None:
    return Entry("It is written like this:", FORMS[word]) if word in FORMS else _CLAUSES.get(word)

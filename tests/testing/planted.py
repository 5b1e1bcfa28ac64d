"""Mistakes to plant in the bundled rulesets, and rewrites that change nothing.

This is the yardstick for `diff`, so an entry may be added but never taken out or made easier.
Each mistake shows in some real match from the start, with the default options and at most one
variant. A needle shows only at an exact score, when rare things meet, or in a late round or a rare
contract.
"""

# ruff: noqa: E501

import re
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from trickrules._resources import RULESETS
from trickrules.syntax.scanner import QUOTED


class Change(NamedTuple):
    game: str
    what: str
    old: str
    """Code that stands once in the ruleset, whatever its spacing, comments and labels."""
    new: str
    variant: str = ""
    """The variant that must be on for the change to matter."""
    needle: str = ""
    """For a needle, how a match gets there."""
    renamed: tuple[str, str] | None = None
    """A name to change everywhere as well."""

    @property
    def text(self):
        """The changed ruleset."""
        text = edited(original(self.game), self.old, self.new)
        if self.renamed:
            text = re.sub(rf"\b{self.renamed[0]}\b", self.renamed[1], text)
        return text

    def __str__(self):
        return f"{self.game}: {self.what}"


@cache
def original(game):
    """A bundled ruleset's text without its examples, which would give the mistakes away."""
    text = (RULESETS / f"{game}.trick").read_text(encoding="utf-8")
    return re.sub(r"^example .*\n(?:(?: .*)?\n)*", "", text, flags=re.M)


def edited(text, old, new):
    """Replaces only the tokens in which `old` and `new` differ, so the layout round them stays."""
    places, news = _tokens(text), _tokens(new)
    have, before, after = ([t[0] for t in each] for each in (places, _tokens(old), news))
    starts = [at for at in range(len(have)) if have[at : at + len(before)] == before]
    if len(starts) != 1:
        raise LookupError(f"{old!r} should stand once in the ruleset, not {len(starts)} times")
    # One token at least is replaced on each side, so that there is always a place to write.
    most = min(len(before), len(after)) - 1
    head = min(_shared(before, after), most)
    tail = min(_shared(before[::-1], after[::-1]), most - head)
    first, last = places[starts[0] + head], places[starts[0] + len(before) - tail - 1]
    middle = new[news[head].start() : news[-1 - tail].end()]
    indent = re.match(" *", text[text.rfind("\n", 0, first.start()) + 1 :])[0]
    return text[: first.start()] + middle.replace("\n", "\n" + indent) + text[last.end() :]


def _shared(one, other):
    """How many items two lists start with in common."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _tokens(text):
    found = re.finditer(rf"(?P<prose>#.*|{QUOTED})|\w+|[-+|<>=!]=|//|\S", text)
    return [token for token in found if not token["prose"]]


MISTAKES = [
    Change("cucumber", "Out only above the limit", "eliminate players where score >= limit", "eliminate players where score > limit"),
    Change("cucumber", "A tie goes to the first card", "ties: first if led.rank == A else last", "ties: first"),
    Change("cucumber", "A led Ace can be equalled", "ties: first if led.rank == A else last", "ties: last"),
    Change("cucumber", "Equalling is not enough", "must rank >= best.rank else", "must rank > best.rank else"),
    Change("cucumber", "Only the trick's winner scores", "players where played.rank == best.rank", "players where player == winner"),
    Change("cucumber", "Nobody wins if the last ones go out together", "lowest(finalists by score)", "players"),
    Change("cucumber", "Buying back needs four others safe", "count(safe) >= 3", "count(safe) > 3", "hard_score"),
    Change("cucumber", "A player buys back in at the lowest score", "max(safe by score)", "min(safe by score)", "hard_score"),

    Change("julepe", "Discards are drawn before the stock", "from stock, discards", "from discards, stock"),
    Change("julepe", "The last replaceable discard is refused", "count(discards) > 5", "count(discards) > 6"),
    Change("julepe", "A forced postre needs three tricks under an Ace", "rank == A and not forced", "rank == A"),
    Change("julepe", "Bankrupt at exactly no chips", "where chips < 0", "where chips <= 0",
           needle="Antes and lost platos add up to exactly the bankroll"),
    Change("julepe", "The sota outranks the caballo", "order: A 3 R C S", "order: A 3 R S C"),
    Change("julepe", "A passed hand counts", "if any(bettors): contested += 1", "contested += 1"),
    Change("julepe", "Winners share one plato however many lose", "stake * max(count(losers), 1)", "stake"),
    Change("julepe", "A tie for the most chips goes to one player", "highest(finalists by chips)", "first(highest(finalists by chips))",
           needle="The two leaders are level after the last hand, as when they share every plato"),

    Change("hearts", "Shooting the moon is forgotten", "26 - taken if moon else taken", "taken"),
    Change("hearts", "All hearts without the Queen is a moon", "sum(won by points) == 26", "count(won where suit == hearts) == 13"),
    Change("hearts", "The match ends only above the limit", "score >= limit", "score > limit",
           needle="The highest score is exactly 100"),
    Change("hearts", "The Queen may fall on the first trick", "must points == 0", "must suit != hearts"),
    Change("hearts", "A tie for the match goes to one player", "winners: lowest(players by score)", "winners: first(lowest(players by score))",
           needle="Two share the lowest score at the end"),
    Change("hearts", "Across and right are swapped in passing", "[1, 3, 2, 0]", "[1, 2, 3, 0]"),
    Change("hearts", "Passing does not start again after the fourth deal", "(round_number - 1) % 4", "min(round_number - 1, 3)"),
    Change("hearts", "The Queen does not count toward sparing the leader", "not any(p.hand where points == 0)", "not any(p.hand where suit != hearts)", "spare_queen",
           needle="The leader holds the Queen and otherwise only hearts, and no point has fallen"),

    Change("spades", "Ten bags cost nothing until the eleventh", "100 * (side.bags // 10)", "100 * (max(side.bags - 1, 0) // 10)"),
    Change("spades", "A nil bidder's tricks count for the contract", "side.players where bid > 0 by tricks", "side.players by tricks"),
    Change("spades", "The match ends only below the lower limit", "score <= -mercy", "score < -mercy",
           needle="A side is on exactly -350, as after failed contracts of 13, 13 and 9"),
    Change("spades", "A tie past the end is not played off", "count(ahead) == 1 and any(teams", "any(teams",
           needle="Both sides pass a limit in the same deal, with equal scores"),
    Change("spades", "Exactly the target does not win", "score >= target", "score > target",
           needle="A side is on exactly 500, as after five contracts of 10 with no bag"),
    Change("spades", "Twenty bags cost no more than ten", "100 * (side.bags // 10)", "100 if side.bags >= 10 else 0",
           needle="A side with 9 bags bids 2 and takes all 13 tricks"),
    Change("spades", "A side may not bid all thirteen", "n + p.partner.bid <= 13", "n + p.partner.bid < 13"),

    Change("euchre", "The left bower outranks the right", "rank == J and suit == trump", "rank == J and colour == trump.colour and suit != trump"),
    Change("euchre", "A lone march scores only two", "4 if maker.alone else 2", "2"),
    Change("euchre", "The turned-down suit may be called", "s != the(turnup).suit", "true"),
    Change("euchre", "Beating a lone maker scores as a lone defence", "any(defenders.players where alone)", "any(players where alone)", "lone_defender"),

    Change("oh_hell", "A made bid of nothing earns no bonus", "10 if p.tricks == p.bid", "10 if p.tricks == p.bid and p.bid > 0"),
    Change("oh_hell", "The hook is off in the last round", "p != dealer or sum", "p != dealer or hand_size == 1 or sum",
           needle="In the tenth round, the others' bids add up to 0 or 1"),

    Change("bridge", "The fourth doubled undertrick is as cheap as the third", "max(down - 3, 0)", "max(down - 4, 0)"),
    Change("bridge", "The last bidder declares", "p if s in p._named else p.partner", "p"),
    Change("bridge", "A grand slam is worth no more when vulnerable", "worth(1000, 1500)", "1000",
           needle="A vulnerable side bids seven and takes every trick"),
    Change("bridge", "A grand slam earns the small slam's bonus too", "if level == 6", "if level >= 6",
           needle="A side bids seven and takes every trick"),
    Change("bridge", "Redoubled overtricks score as doubled ones", "_risk.times * worth(50, 100)", "worth(100, 200)",
           needle="A contract is doubled, redoubled and made with a trick to spare"),
    Change("bridge", "Exactly 100 trick points is no game", "trick_points >= 100", "trick_points > 100",
           needle="Three notrump or five of a minor is made, undoubled"),
    Change("bridge", "A rubber won by two games to one is worth 700", "500 if next(side).games > 0 else 700", "700", "rubber",
           needle="Three games are made in 16 boards, and the sides split the first two"),
    Change("bridge", "Four aces at notrump score only 100", "p.honours == 5 or strain == notrump", "p.honours == 5", "rubber",
           needle="One hand has all the aces in a notrump contract"),
    Change("bridge", "The larger part score earns the unfinished rubber's bonus", "side.below > 0 and next(side).below == 0", "side.below > next(side).below", "rubber",
           needle="After board 16 the rubber is open, and both sides have part scores that differ"),

    Change("skat", "The ten stays high in null", "natural if contract == null else usual", "usual"),
    Change("skat", "Matadors in the skat do not count", "(card in _held | skat) != (JC in _held | skat)", "(card in _held) != (JC in _held)"),
    Change("skat", "Sixty points win", "eyes > 60", "eyes >= 60",
           needle="The declarer takes exactly 60, with no promise and without overbidding"),
    Change("skat", "Ninety points are not schneider", "eyes >= 90", "eyes > 90",
           needle="The declarer takes exactly 90, with no promise and without overbidding"),
    Change("skat", "A game worth exactly the bid is overbid", "and value >= high", "and value > high",
           needle="A game is won at exactly the bid, such as diamonds with one at 18"),
    Change("skat", "Null ouvert from the hand is worth 69", "[23, 35, 46, 59]", "[23, 35, 46, 69]",
           needle="The auction ends at 69 or less, and the declarer leaves the skat and wants null ouvert"),
    Change("skat", "Schneider is enough for an announced schwarz", "reached >= promise.needs", "(promise == plain or reached > 0)",
           needle="A hand game with schwarz announced and no overbid takes 90 or more, but loses a trick"),

    Change("schnapsen", "A royal marriage is worth only 20", "40 if s == trump else 20", "20"),
    Change("schnapsen", "A marriage counts without a trick", "(p.melds if p.tricks > 0 else 0)", "p.melds"),
    Change("schnapsen", "A closer is paid by the opponent's points at the end", "_at_closing if p == closer else total(next(p))", "total(next(p))"),
    Change("schnapsen", "A claim at exactly 66 fails", "total(p) < 66", "total(p) <= 66",
           needle="A player claims with exactly 66"),
    Change("schnapsen", "A loser with exactly 33 is schneider", "theirs < 33", "theirs <= 33",
           needle="A deal is won while the loser has exactly 33"),

    Change("belote", "A capot earns only the usual ten", "100 if winner.team.tricks == 8 else 10", "10"),
    Change("belote", "A partner's trump lead need not be beaten", "led.is_trump or winner != player.partner", "winner != player.partner"),
    Change("belote", "The takers win a tie", "total(takers) > total(defenders)", "total(takers) >= total(defenders)",
           needle="A deal ends level, such as 81 all"),
    Change("belote", "A second tie wipes out the points held over", "litige += made(takers)", "litige = made(takers)",
           needle="Two deals running end level"),
    Change("belote", "Four nines are worth only 100", "J: 200, 9: 150", "J: 200, 9: 100",
           needle="A player is dealt all four nines, and declares"),
    Change("belote", "A sequence of six beats a higher one of five", "min(run_length(cards, c), 5)", "run_length(cards, c)",
           needle="One side declares seven to queen, and the other ten to ace"),
    Change("belote", "A tie past the target is not played off", "score >= target) and count(highest(teams by score)) == 1", "score >= target)",
           needle="Both sides pass 1,000 in the same deal, with equal scores"),

    Change("briscola", "The turned card is drawn first", "from stock, turnup", "from turnup, stock"),
    Change("briscola", "The winner of a trick does not draw first", "to players starting with winner from", "to players from"),
    Change("briscola", "Sixty all goes to one side", "winners: highest(teams by score)", "winners: first(highest(teams by score))",
           needle="The points split evenly"),

    Change("whist", "Exactly five points do not win", "score >= target", "score > target"),
    Change("whist", "The seventh trick scores nothing alone", "teams where tricks > 6", "teams where tricks > 7"),
]  # fmt: skip

REWRITES = [
    Change("cucumber", "The limit as a strict comparison", "eliminate players where score >= limit", "eliminate players where score > limit - 1"),
    Change("cucumber", "The last trick's cards matched by value", "played.rank == best.rank", "played.value == best.value"),
    Change("julepe", "Cards dealt one at a time, and a pile renamed", "deal 5 to players", "repeat 5: deal 1 to players", renamed=("turnup", "pinta")),
    Change("julepe", "A count of hands that cannot pass its limit", "contested >= rounds", "contested == rounds"),
    Change("hearts", "The moon as a count of cards", "sum(won by points) == 26", "count(won where points > 0) == 14"),
    Change("hearts", "The passing table turned by one", "[1, 3, 2, 0][(round_number - 1) % 4]", "[0, 1, 3, 2][round_number % 4]"),
    Change("spades", "Bags paid for in a loop", "side.score -= 100 * (side.bags // 10)", "while side.bags >= 10:\n    side.score -= 100\n    side.bags -= 10"),
    Change("spades", "The target as a strict comparison", "score >= target", "score + 1 > target"),
    Change("euchre", "The suits listed in another order", "without: rank not in", "suits: spades hearts diamonds clubs\nwithout: rank not in"),
    Change("oh_hell", "The bonus as a statement", "p.tricks + (10 if p.tricks == p.bid else 0)", "(p.tricks)\nfor p in players where bid == tricks: p.score += 10"),
    Change("bridge", "Game from 91 trick points, which come in tens", "trick_points >= 100", "trick_points > 90"),
    Change("skat", "Schneider by the defenders' points", "eyes >= 90", "120 - eyes <= 30"),
    Change("schnapsen", "A trick known by its cards", "p.melds if p.tricks > 0", "p.melds if any(p.won)"),
    Change("belote", "A capot as no trick for the other side", "winner.team.tricks == 8", "next(winner.team).tricks == 0"),
    Change("whist", "Odd tricks from the other side's count", "side.tricks - 6", "7 - next(side).tricks"),
]  # fmt: skip

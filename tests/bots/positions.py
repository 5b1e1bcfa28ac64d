"""Plain positions, with the moves that any card player would accept or reject.

The judgements are model-written. They are a yardstick for the bots, so a position may be added but
not taken out because a bot fails it.
"""

from collections.abc import Mapping
from functools import cache

from attrs import frozen

import trickrules

_load = cache(trickrules.load)


@frozen
class Position:
    """In the first round, where the last seat deals. Moves are separated by commas."""

    game: str
    name: str
    why: str
    deal: Mapping[int | str, str]
    """The whole hand of the seat to act, and the cards that the others have shown."""
    moves: str
    good: str
    bad: str = ""
    """If not given, every other legal move. If given, moves in neither list are arguable."""
    variant: str = ""

    def view(self, seed=0):
        """What the seat to act sees. The seed deals only cards that it cannot see."""
        game = _load(self.game, **({self.variant: True} if self.variant else {}))
        state = game.start(seed=seed, deals=[self.deal])
        for move in _parsed(game, self.moves):
            state = state.apply(move)
        return state.view(state.turn)

    def accepted(self, view):
        return set(_parsed(view.game, self.good))

    def rejected(self, view):
        return set(_parsed(view.game, self.bad)) or set(view.moves) - self.accepted(view)

    def __str__(self):
        return f"{self.game}: {self.name}"


def _parsed(game, moves):
    return [game.move(text) for text in moves.split(", ") if text]


_LOW_CUCUMBERS = {2: "2H 3D 4D 5D 6D 7D 8D", 3: "2S 3H 4H 5H 6H 7H 8H"}
_FIVE_TRICKS = "AC, 2D, 2H, 2S, AD, 3C, 3D, 3H, AH, 4C, 4D, 4H, AS, 5C, 5D, 5H, KC, 6C, 6D, 6H"
_CLUBS_TO_SEAT_1 = "2C, AC, 3C, 4C"

POSITIONS = [
    Position(
        "julepe",
        "pass with no trump",
        "Two are in already, and five low plain cards will not take two tricks.",
        {2: "4C 5C 6B 7O 4O", "turnup": "6E"},
        "join, join",
        good="pass",
    ),
    Position(
        "julepe",
        "join with the top trumps",
        "The three highest trumps cannot fail to take two tricks.",
        {0: "AE 3E RE 4C 5B", "turnup": "6E"},
        "",
        good="join",
    ),
    Position(
        "julepe",
        "change the junk",
        "Any card drawn is as good as a plain four or five, and may be a trump.",
        {0: "5E 7E SE 5C 4B", "turnup": "4E"},
        "join, join, pass, pass, pass",
        good="discard 5C, discard 4B",
    ),
    Position(
        "julepe",
        "change the rest of the junk",
        "The second worthless card goes for the same reason as the first.",
        {0: "5E 7E SE 5C 4B", "turnup": "4E"},
        "join, join, pass, pass, pass, discard 5C",
        good="discard 4B",
    ),
    Position(
        "cucumber",
        "lead the high card and keep the two",
        "A queen kept for the last trick will almost surely win it.",
        {0: "AC AD AH AS KC QC 2C", 1: "2D 3C 4C 5C 6C 7C 8C", **_LOW_CUCUMBERS},
        _FIVE_TRICKS,
        good="QC",
    ),
    Position(
        "cucumber",
        "cover with the higher of the last two cards",
        "Either card covers the seven, and the eight is the safer one to be left with.",
        {0: "AC AD AH AS KC 7C 3S", 1: "2D 3C 4C 5C 6C 8C QD", **_LOW_CUCUMBERS},
        f"{_FIVE_TRICKS}, 7C",
        good="QD",
    ),
    Position(
        "hearts",
        "pass the bare queen",
        "With no other spade left, she falls on the first spade lead and wins it.",
        {0: "QS AS 2H 5H KH 3C 4C 5C 9C 2D 3D 8D JD"},
        "give AS, give KH",
        good="give QS",
    ),
    Position(
        "hearts",
        "drop the queen under the king",
        "The king must take her, and the chance may not come again.",
        {0: "2C", 1: "AC 5S", 2: "3C KS", 3: "4C 8C JC QS 8S 3S 4D 9D QD 3H 6H 9H JH"},
        f"{_CLUBS_TO_SEAT_1}, 5S, KS",
        good="QS",
        variant="no_passing",
    ),
    Position(
        "hearts",
        "do not capture the queen",
        "The ace takes 13 points, with no hand for the moon.",
        {0: "2C 7C 9C AS 4S 3D 6D 8D 10D 2H 4H 7H 8H", 1: "AC 5S", 2: "3C KS", 3: "4C QS"},
        f"{_CLUBS_TO_SEAT_1}, 5S, KS, QS",
        good="4S",
        variant="no_passing",
    ),
    Position(
        "hearts",
        "do not win a trick with the queen",
        "Last to play to low spades, the queen takes her own 13 points.",
        {0: "2C 7C 9C QS 4S 3S 3D 6D 8D 2H 4H 7H 8H", 1: "AC 5S", 2: "3C 7S", 3: "4C 9S"},
        f"{_CLUBS_TO_SEAT_1}, 5S, 7S, 9S",
        good="4S, 3S",
        variant="no_passing",
    ),
    Position(
        "hearts",
        "throw the queen when void",
        "With one guard she will soon be forced out, and here she goes for nothing.",
        {0: "2C", 1: "AC 5D", 2: "3C KD", 3: "4C 6C 7C 8C 9C 10C QS 3S 2H 3H 5H 6H 8H"},
        f"{_CLUBS_TO_SEAT_1}, 5D, KD",
        good="QS",
        variant="no_passing",
    ),
    Position(
        "spades",
        "do not trump partner's ace",
        "The trick is won already, the side needs seven, and there is junk to throw.",
        {0: "5D", 1: "AD", 2: "8D", 3: "3S 6S 10S 2H 4H 5H 7H 9H 3C 4C 6C 8C 10C"},
        "bid 3, bid 5, bid 3, bid 2, 5D, AD, 8D",
        good="2H, 4H, 5H, 7H, 9H, 3C, 4C, 6C, 8C, 10C",
    ),
    Position(
        "spades",
        "trump an opponent's ace",
        "Every trick is bid for, and a small trump takes this one.",
        {0: "AD", 1: "5D", 2: "8D", 3: "3S 4S 6S 2H 4H 5H 7H 9H 3C 4C 6C 8C 10C"},
        "bid 4, bid 4, bid 3, bid 2, AD, 5D, 8D",
        good="3S, 4S, 6S",
    ),
    Position(
        "spades",
        "bid about what the hand is worth",
        "Three top trumps and an ace make four or five tricks. Nil cannot be made.",
        {0: "AS KS QS 4S AH 7H 3H 8D 5D 2D 9C 6C 3C"},
        "",
        good="bid 4, bid 5",
        bad="bid 0, bid 1, bid 2, bid 8, bid 9, bid 10, bid 11, bid 12, bid 13",
    ),
    Position(
        "spades",
        "duck after bidding nil",
        "Winning the trick costs the nil.",
        {0: "9D", 1: "JD", 2: "5D", 3: "KD 10D 3D 2D 2S 4S 2H 4H 6H 8H 3C 5C 7C"},
        "bid 4, bid 4, bid 4, bid 0, 9D, JD, 5D",
        good="10D, 3D, 2D",
    ),
    Position(
        "spades",
        "cover partner's nil",
        "Partner bid nil and is winning the trick, so it must be overtaken.",
        {0: "4D", 1: "9D", 2: "6D", 3: "KD 7D 2D AS JS 5S AH 8H 4H QC 9C 5C 3C"},
        "bid 4, bid 0, bid 4, bid 4, 4D, 9D, 6D",
        good="KD",
    ),
    Position(
        "euchre",
        "do not order the right bower to an opponent",
        "The hand has no trump and no trick.",
        {0: "9C 10C 9S 10S QD", "turnup": "JH"},
        "",
        good="pass",
    ),
    Position(
        "euchre",
        "go alone with the five top trumps",
        "The march is certain, and alone it scores four and not two.",
        {0: "JH JD AH KH QH", 3: "9C", "turnup": "9H"},
        "order, discard 9C",
        good="alone",
    ),
    Position(
        "euchre",
        "discard the plain nine",
        "The other cards are trumps and an ace.",
        {3: "JH QH 10H AS 9C", "turnup": "KH"},
        "pass, pass, pass, order",
        good="discard 9C",
    ),
    Position(
        "whist",
        "win as cheaply as possible in fourth seat",
        "The ten takes the trick, and the ace will take another.",
        {0: "5D", 1: "3D", 2: "9D", 3: "AD 10D 2D 4S 7S JS 3H 8H QH 5C 9C KC", "turnup": "2C"},
        "5D, 3D, 9D",
        good="10D",
    ),
    Position(
        "whist",
        "keep the king when partner plays the ace",
        "The king is the best diamond left.",
        {0: "4D", 1: "AD", 2: "6D", 3: "KD 7D 3D 4S 7S JS 3H 8H QH 5C 9C KC", "turnup": "2C"},
        "4D, AD, 6D",
        good="3D, 7D",
    ),
    Position(
        "bridge",
        "do not open with nothing",
        "The hand has no honour and no long suit.",
        {3: "8S 5S 3S 2S 7H 4H 2H 9D 6D 3D 8C 5C 4C"},
        "",
        good="pass",
    ),
    Position(
        "bridge",
        "do not open with six points",
        "The hand is flat and well below average, and partner would expect far more.",
        {3: "KS 7S 4S QH 8H 3H JD 6D 5D 2D 9C 6C 4C"},
        "",
        good="pass",
    ),
    Position(
        "bridge",
        "do not double a game without a trick",
        "The opener has jumped to game, and this hand has one queen and two small trumps.",
        {0: "8S 6S 3S 5H 2H QD 9D 6D 4D 10C 7C 4C 2C"},
        "bid 4 hearts",
        good="pass",
    ),
    Position(
        "bridge",
        "do not pass out 21 points",
        "Game needs only a few points from partner. A slam needs more than a passed hand has.",
        {2: "AS KS 7S 4S AH QH 6H KD JD 5D AC 8C 3C"},
        "pass, pass, pass",
        good="bid 2 notrump, bid 1 spades, bid 1 clubs",
        bad="pass, "
        + ", ".join(
            f"bid {level} {strain}"
            for level in (5, 6, 7)
            for strain in ("clubs", "diamonds", "hearts", "spades", "notrump")
        ),
    ),
    Position(
        "bridge",
        "leave partner in three notrump",
        "Game is reached, and the opener has nothing more than the first bid showed.",
        {3: "AS JS 4S KH 8H 3H KD QD 7D 2D QC 9C 5C"},
        "bid 1 notrump, pass, bid 3 notrump, pass",
        good="pass",
    ),
    Position(
        "bridge",
        "cash an ace against seven notrump",
        "One trick beats the contract, and declarer may have thirteen elsewhere.",
        {0: "AS 7S 3S 8H 5H 2H 9D 6D 4D 10C 7C 4C 2C"},
        "bid 7 notrump, pass, pass, pass",
        good="AS",
    ),
    Position(
        "skat",
        "do not bid without a game",
        "The hand has no jack, ace or ten, and is too high for null.",
        {1: "KC QC 8C KS QS KH QH 9H QD 9D"},
        "",
        good="pass",
    ),
    Position(
        "skat",
        "do not throw in a sure grand",
        "Four jacks and three aces with their tens take every trick.",
        {0: "JC JS JH JD AC 10C AS 10S AH 10H"},
        "pass, pass",
        good="bid 18",
    ),
    Position(
        "skat",
        "keep the ten from the declarer's ace",
        "It would give away ten points, and it is the best heart left.",
        {0: "AH", 1: "8H", 2: "10H 7H JD 8C QC KS 9S AD QD 7D"},
        "pass, pass, bid 18, hand, declare clubs plain, AH, 8H",
        good="7H",
    ),
    Position(
        "skat",
        "duck in null",
        "One trick loses the game.",
        {0: "9H", 1: "10H", 2: "7H 8H QH 7C 9C JC 7S 8S 7D 9D"},
        "pass, bid 18, pass, hand, declare null plain, 9H, 10H",
        good="7H, 8H",
    ),
]

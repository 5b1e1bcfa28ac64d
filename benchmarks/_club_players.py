"""Players who follow a club player's rules of thumb, from a view alone and with no search.

They are the yardstick for `SearchBot`, so none may be made weaker. Each knows its game's default
rules, and remembers the cards that have been played.
"""

from collections.abc import Iterable

from trickrules import Card, Move, View


class _Table:
    """What a player sees at a glance. A card's height is 0 for the lowest rank."""

    def __init__(self, view: View) -> None:
        self.view, self.seat, self._ranks = view, view.seat, view.game.ranks[::-1]
        self.hand = self.rising(view.hand)
        self.legal = self.rising(move.args[0] for move in view.moves if move.verb == "play")
        self.trick, self.best, self.gone = view["trick"], view["best"], set(view["played_cards"])

    def height(self, card: Card) -> int:
        return self._ranks.index(card.rank)

    def rising(self, cards: Iterable[Card]) -> list[Card]:
        return sorted(cards, key=self.height)

    def held(self, suit: str) -> list[Card]:
        return [card for card in self.hand if card.suit == suit]

    def unseen(self, suit: str) -> list[Card]:
        cards = (card for card in self.view.game.deck if card.suit == suit)
        return [card for card in cards if card not in self.gone and card not in self.hand]

    def above(self, card: Card) -> int:
        """How many higher cards of its suit are still out."""
        return sum(self.height(other) > self.height(card) for other in self.unseen(card.suit))

    def beats(self, card: Card, trump: str | None = None) -> bool:
        if card.suit == self.best.suit:
            return self.height(card) > self.height(self.best)
        return card.suit == trump


class Julepe:
    """Joins on about two likely tricks, keeps trumps and aces, and draws trumps from strength."""

    def choose(self, view: View) -> Move | str:
        table, verbs = _Table(view), {move.verb for move in view.moves}
        if "play" in verbs:
            return str(self._play(table, view["trump"]))
        if "join" in verbs:
            return "join" if "pass" not in verbs or self._joins(table) else "pass"
        worst = min(table.hand, key=lambda card: self._tricks(table, card))
        is_junk = worst.suit != view["trump"] and worst.rank != "A"
        return (
            f"discard {worst}"
            if "done" not in verbs or (is_junk and "discard" in verbs)
            else "done"
        )

    def _tricks(self, table: _Table, card: Card) -> float:
        if card.suit == table.view["trump"]:
            return {"A": 1.0, "3": 0.9, "R": 0.75, "C": 0.6, "S": 0.55}.get(card.rank, 0.45)
        return {"A": 0.45, "3": 0.1}.get(card.rank, 0.0)

    def _joins(self, table: _Table) -> bool:
        view, cards = table.view, table.hand
        others = sum(view["playing"])
        # The draw is worth the rest of the two tricks, and more so against fewer players.
        needed = 1.3 + 0.15 * max(others - 1, 0)
        if table.seat == view.dealer:
            cards = [*cards, *view["turnup"]]
            needed = (needed if others else 0.85) + (view["turnup"][0].rank == "A")
        return sum(self._tricks(table, card) for card in cards) >= needed

    def _play(self, table: _Table, trump: str) -> Card:
        trumps = [card for card in table.legal if card.suit == trump]
        plain = [card for card in table.legal if card.suit != trump]
        if not table.trick:
            if trumps and (not table.above(trumps[-1]) or len(trumps) >= 3 or not plain):
                return trumps[-1]
            return min(reversed(plain), key=table.above)
        # The rules make a player beat the trick, so the choice is only how high.
        cheapest, top = (plain or trumps)[0], table.legal[-1]
        is_last = len(table.trick) + 1 >= max(sum(table.view["playing"]), 2)
        is_master = top.suit == table.trick[0].suit and not table.above(top)
        return top if is_master and table.beats(top, trump) and not is_last else cheapest


class Cucumber:
    """Keeps the lowest card for the last trick, covers cheaply, and sheds high cards at the end."""

    def choose(self, view: View) -> Move | str:
        table = _Table(view)
        spare = [card for card in table.legal if card != table.hand[0]] or table.legal
        if len(table.hand) <= 3:
            return str(spare[-1])
        # A middling lead may cost the others their lowest cards, and spends none of the best.
        return str(spare[0] if table.trick else spare[len(spare) // 2])


class Hearts:
    """Passes high cards, ducks, fishes for the queen, and throws her at the first chance."""

    def choose(self, view: View) -> Move | str:
        table = _Table(view)
        if not table.legal:
            return f"give {max(table.hand, key=lambda card: self._danger(table, card))}"
        if not table.trick:
            return str(min(table.legal, key=lambda card: self._risk_of_leading(table, card)))
        if table.legal[0].suit == table.trick[0].suit:
            return str(self._follow(table))
        return str(max(table.legal, key=lambda c: (str(c) == "QS", self._danger(table, c))))

    def _queen_is_out(self, table: _Table) -> bool:
        return "QS" in map(str, table.unseen("spades"))

    def _danger(self, table: _Table, card: Card) -> float:
        """High cards are dangerous, most of all in a short suit with no low card to duck with."""
        suit, height = table.held(card.suit), table.height(card)
        if card.suit == "spades" and "QS" not in map(str, table.gone):
            guards = sum(each.rank not in ("A", "K", "Q") for each in suit)
            if card.rank not in ("A", "K", "Q"):
                return height - 12
            return 5 if guards >= 4 else 30 + (card.rank == "Q")
        bonus = 2 if card.suit == "hearts" else 0
        return height + bonus + table.height(suit[0]) / 2 - len(suit)

    def _risk_of_leading(self, table: _Table, card: Card) -> float:
        out, above = len(table.unseen(card.suit)), table.above(card)
        if str(card) == "QS":
            return -9 if above and above == out else 30
        if not above:
            is_exposed = self._queen_is_out(table) and card.suit == "spades"
            return 25 if is_exposed else 12 + 8 * (out < 6)
        risk = 10 * (out - above) / out + len(table.held(card.suit)) / 2
        if card.suit == "spades" and "QS" not in map(str, table.gone):
            has_high = table.held("spades")[-1].rank in ("A", "K", "Q")
            risk += 20 if card.rank == "K" else 6 if has_high else -6
        return risk

    def _follow(self, table: _Table) -> Card:
        suit, is_last = table.trick[0].suit, len(table.trick) == 3
        under = [card for card in table.legal if not table.beats(card)]
        if queen := [card for card in under if str(card) == "QS"]:
            return queen[0]
        others = [card for card in table.legal if str(card) != "QS"] or table.legal
        has_points = any(card.suit == "hearts" or str(card) == "QS" for card in table.trick)
        is_fresh = suit in ("clubs", "diamonds") and len(table.unseen(suit)) >= 7
        if table.view["trick_number"] == 1 or (not has_points and (is_last or is_fresh)):
            return others[-1]
        if under:
            return under[-1]
        return others[-1] if is_last else others[0]


class Spades:
    """Counts honours and trump length, plays for the contract and for nils, then avoids bags."""

    def choose(self, view: View) -> Move | str:
        table = _Table(view)
        if table.legal:
            return str(self._play(table))
        most = max(move.args[0] for move in view.moves)
        if self._is_nil(table) and view["bid"][(table.seat + 2) % 4] != 0:
            return "bid 0"
        return f"bid {min(max(int(self._tricks(table) + 0.4), 1), most)}"

    def _is_nil(self, table: _Table) -> bool:
        """Few and low trumps, and in each suit low cards under the high ones."""
        spades = table.held("spades")
        if len(spades) > 3 or any(card.rank in ("A", "K", "Q", "J") for card in spades):
            return False
        suits = (table.held(suit) for suit in ("hearts", "diamonds", "clubs"))
        limits = (5, 8, 10)
        return all(
            table.height(card) <= limit
            for suit in suits
            for card, limit in zip(suit, limits, strict=False)
        )

    def _tricks(self, table: _Table) -> float:
        spades = table.held("spades")
        honours = sum(c.rank in ("A", "K", "Q") and table.above(c) < len(spades) for c in spades)
        tricks, ruffs = honours + max(len(spades) - 3, 0), 0.0
        for suit in map(table.held, ("hearts", "diamonds", "clubs")):
            ranks = {card.rank for card in suit}
            tricks += 0.95 * ("A" in ranks)
            tricks += 0.7 * ("K" in ranks and 2 <= len(suit) <= 5)
            tricks += 0.3 * ("Q" in ranks and 3 <= len(suit) <= 4)
            ruffs += {0: 1.5, 1: 0.8, 2: 0.3}.get(len(suit), 0)
        return tricks + min(ruffs, min(len(spades), 3) - honours)

    def _play(self, table: _Table) -> Card:
        view, seat = table.view, table.seat
        bids, tricks, partner = view["bid"], view["tricks"], (seat + 2) % 4
        nils = {each for each in range(4) if bids[each] == 0 and tricks[each] == 0}
        ours, theirs = (
            sum(bids[each] - tricks[each] for each in (one % 4, (one + 2) % 4) if bids[each])
            for one in (seat, seat + 1)
        )
        if seat in nils:
            return self._lose(table)
        if partner in nils:
            return self._cover(table, partner)
        if table.trick and view["winner"] in nils:
            return self._lose(table)
        if not table.trick and nils:
            return table.legal[0]
        # With the contract made, more tricks are worth their bags only if they may set the others.
        can_set = 0 < theirs <= len(table.hand) <= theirs + max(ours, 0) + 1
        return self._win(table, partner) if ours > 0 or can_set else self._lose(table)

    def _cheapest_first(self, table: _Table) -> list[Card]:
        return sorted(table.legal, key=lambda card: card.suit == "spades")

    def _lose(self, table: _Table) -> Card:
        cards = self._cheapest_first(table)
        if not table.trick:
            return max(cards, key=table.above)
        if under := [card for card in cards if not table.beats(card, "spades")]:
            return under[-1]
        return cards[-1] if len(table.trick) == 3 else cards[0]

    def _cover(self, table: _Table, partner: int) -> Card:
        cards = self._cheapest_first(table)
        if not table.trick:
            return min(cards, key=table.above)
        over = [card for card in cards if table.beats(card, "spades")]
        if table.view["played"][partner] is None and over:
            return over[-1] if over[-1].suit == table.trick[0].suit else over[0]
        if over and (table.view["winner"] == partner or len(table.trick) == 3):
            return over[0]
        return cards[0]

    def _win(self, table: _Table, partner: int) -> Card:
        cards = self._cheapest_first(table)
        if not table.trick:
            masters = [card for card in cards if not table.above(card)]
            if safe := [c for c in masters if c.suit == "spades" or len(table.unseen(c.suit)) > 3]:
                return safe[0]
            # Low from a short suit, to trump it later, but not away from a king.
            return min(cards, key=lambda card: self._cost_of_leading(table, card))
        over = [card for card in cards if table.beats(card, "spades")]
        is_last = len(table.trick) == 3
        is_partners = table.view["winner"] == partner and (is_last or not table.above(table.best))
        if not over or is_partners:
            return cards[0]
        if is_last or over[0].suit != table.trick[0].suit:
            return over[0]
        if masters := [card for card in over if not table.above(card)]:
            return masters[0]
        # Second hand low, third hand high.
        if len(table.trick) == 1:
            return cards[0]
        adds_nothing = table.above(over[-1]) == table.above(table.best)
        return cards[0] if table.view["winner"] == partner and adds_nothing else over[-1]

    def _cost_of_leading(self, table: _Table, card: Card) -> int:
        suit = table.held(card.suit)
        return len(suit) + 3 * (table.above(suit[-1]) == 1) + 9 * (card.suit == "spades")


PLAYERS = {"julepe": Julepe, "cucumber": Cucumber, "hearts": Hearts, "spades": Spades}

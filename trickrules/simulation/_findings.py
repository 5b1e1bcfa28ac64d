"""The figures of a report, apart from the ways to show them."""

from collections.abc import Mapping

from attrs import field, frozen

from trickrules.simulation._statistics import Rate, Spread


@frozen
class RuleCount:
    """How often a `rule` or `require` bit: it took a move away at `bit` of `checked` decisions.

    >>> import trickrules
    >>> rule = trickrules.simulate(trickrules.load("whist"), 5, seed=1).rules[0]
    >>> rule.name, 0 < rule.bit < rule.checked
    ('follow_suit', True)
    """

    name: str
    message: str
    file: str
    line: int
    checked: int
    bit: int

    @property
    def rate(self) -> Rate:
        """`bit` out of `checked`."""
        return Rate(self.bit, self.checked)


@frozen(repr=False)
class Findings:
    game: str
    seat_count: int
    options: Mapping[str, int | bool | str] = field(hash=False)
    bots: tuple[str, ...] | None
    """The class of each seat's bot, or `None` for uniform random play."""
    seed: int
    engine: str = field(eq=False)
    """`"python"` or `"native"`."""
    max_decisions: int
    matches: int
    cut_off: int
    """The matches that were still going after `max_decisions` moves."""
    wins: tuple[int, ...]
    """For each seat, the matches that it won or shared."""
    ties: int
    """The matches whose winners came from more than one team, unless it is `cooperative`."""
    no_winner: int
    """The finished matches that nobody won."""
    eliminations: tuple[int, ...]
    """For each seat, the matches in which it went out."""
    rounds_per_match: Spread
    decisions_per_match: Spread
    spreads: Mapping[str, tuple[Spread | None, ...]] = field(hash=False)
    """The last values of the chips, and of each pot and number that outlasts a round.

    Each has a `Spread` for every seat, or just one if it belongs to the whole game. A value of
    `none` is left out, and a number that was always `none` has `None`.
    """
    rules: tuple[RuleCount, ...]
    teams: tuple[tuple[int, ...], ...] = field(repr=False)
    """The seats of each team."""
    _per: Mapping[str, str] = field(hash=False)
    _changed: tuple[str, ...]
    cooperative: bool = False
    """Whether the rules have the players all win or all lose, so that there are no `ties`."""

    @property
    def finished(self) -> int:
        """The matches that were not cut off."""
        return self.matches - self.cut_off

    @property
    def won_together(self) -> int:
        """The matches that the players of a `cooperative` game won; they lost the `no_winner`."""
        return self.finished - self.no_winner if self.cooperative else 0

    @property
    def rounds(self) -> int:
        """The rounds begun in all matches together."""
        return self.rounds_per_match.total

    @property
    def decisions(self) -> int:
        """The moves made in all matches together."""
        return self.decisions_per_match.total

    @property
    def win_rates(self) -> tuple[Rate, ...]:
        """Each seat's `wins` out of all `matches`, with a confidence interval."""
        return tuple(Rate(count, self.matches) for count in self.wins)


def played_by(bots: tuple[str, ...] | None) -> str:
    """What follows "so many matches"."""
    if not bots:
        return "of random play"
    return "of a learnt policy" if set(bots) == {"Policy"} else f"between {', '.join(bots)}"

"""Full states that a seat cannot tell from the real one, built from its view alone.

Private to trickrules.

`record` reads the moves in the events, and `flow` turns those into a graph of where cards went.
`exclusions` tries hands on each move's `offering` to find the cards that it rules out or needs, and
`routing` sends every card through the graph around them. `rehearsal` plays such a guess through the
real rules, with `picks` in a legal order and the `pending` moves that no event tells of yet.
`puzzle` makes `changes` to a guess until one of its `outcomes` has the same events, and `history`
does so a round at a time.
`deduction` works out the secret moves that the events give away, with `formulas` and `clues`.
`many` gives a search many worlds at once, each proved by a `replay` that follows a `tape` of the
events, and `deadline` stops it.
"""

from operator import index
from random import Random

from trickrules.engine import internals
from trickrules.engine.state import State
from trickrules.engine.view import View
from trickrules.sampling import history
from trickrules.sampling.many import prepare, worlds
from trickrules.sampling.replay import Worlds

__all__ = ["Worlds", "prepare", "sample", "worlds"]


def sample(view: View, seed: int | None) -> State:
    random = Random(None if seed is None else b"%x" % index(seed))
    opening, puzzle = history.present(view)
    outcome = next(puzzle.solutions(random))
    seed = None if seed is None else random.getrandbits(256)
    match = internals.new_match(view.game, seed, given=internals.given(view))
    return history.play_from(match, opening, outcome.draws, outcome.moves, outcome.answers)

import pickle
import random

import pytest

import trickrules
from trickrules.backends import journal
from trickrules.engine.events import VariableSet


def rounds(count, length):
    """A chain packed after each round, and its entries."""
    chooser, chain, entries = random.Random(1), None, []
    for _ in range(count):
        chain = journal.packed(chain)
        for _ in range(length):
            entries.append((1, 0, chooser.randrange(5), chooser.randrange(40)))
            chain = (chain, *entries[-1])
    return chain, entries


def test_packing_keeps_every_entry_at_its_index():
    chain, entries = rounds(20, 17)
    assert journal.length(chain) == len(entries)
    for since in range(len(entries) + 2):
        assert journal.entries_of(chain, since) == entries[since:]


def test_reading_backwards_gives_every_entry():
    chain, entries = rounds(200, 3)
    assert list(journal.backwards(chain)) == [entry[1:] for entry in reversed(entries)]


def test_past_rounds_that_nobody_reads_take_a_few_bytes_an_entry():
    chain, entries = rounds(100, 50)
    rounds(200, 1)
    assert len(pickle.dumps(chain)) < 6 * len(entries)


def test_a_round_too_long_for_one_frame_of_a_pickle_is_kept_whole():
    chain, entries = rounds(2, 20_000)
    assert journal.entries_of(chain) == entries


def depth(chain):
    """How many objects lie one inside another, which is how deep freeing them recurses."""
    found = 0
    while chain:
        found, chain = found + 1, chain[0] if type(chain) is tuple else chain.chain
    return found


LONG = """\
game Long
players 2
deck french
round:
    var count per player seen by owner = 0
    var sum = 0
    step talk:
        ask dealer until finish:
            may once: sum += 1
            may often:
                repeat 4000:
                    sum += 1
                    dealer.count += 1
            may finish: pass
"""


@pytest.mark.parametrize(("moves", "changes"), [(["once"] * 4000, 4000), (["often"], 8000)])
def test_a_long_round_stays_shallow_enough_for_a_browser_to_free(moves, changes):
    state = trickrules.loads(LONG).start(seed=1)
    for move in moves:
        state = state.apply(move)
    public, private = state._chains()
    assert max(map(depth, (public, *private))) < 1000
    values = [event.value for event in state.events if isinstance(event, VariableSet)]
    assert len(values) == changes
    assert values[-1] == 4000


def test_a_very_long_record_has_few_links():
    chain, entries = rounds(1000, 200)
    assert journal.length(chain) == len(entries)
    assert depth(chain) < 900

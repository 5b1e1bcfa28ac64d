import pickle
import random

from trickrules.backends import journal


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

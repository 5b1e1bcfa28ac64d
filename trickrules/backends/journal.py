"""The record of a match's events: cheap to extend, to share between states, and to keep.

A chain is `None` or a tuple `(earlier chain, *entry)`. Everyone shares one public chain, in which
an entry begins with the number of its step, and a secret value is replaced by `(number,)`. Each
seat has a private chain of `(number, value)` entries, so a view can hold the two chains as they are
and still reach nothing else.

A chain must stay short. Pyodide frees nested tuples by recursion, and in Chromium a little over
3,000 of them overflow the stack, which ends the interpreter.
"""

import pickle
import sys
import weakref
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, Final, TypeAlias

from trickrules.ir import EventKind

Chain: TypeAlias = tuple[Any, ...] | None
Entry: TypeAlias = tuple[Any, ...]
Secrets: TypeAlias = tuple[Any, ...]
"""A private chain for each seat, one for what nobody saw, and then how many secrets there are."""

_PACKED: Final = -1
"""Marks a link `(earlier, _PACKED, entries so far, bytes, is_zipped)` that stands for many entries.

The bytes are pickled lists, each after its length."""

_WAITING: Final = -2
"""Marks a link `(parcel, _WAITING)`, which stands for a chain that is yet to be packed."""

_MOST_WAITING: Final = 0 if sys.platform == "emscripten" else 32

MOST_LOOSE_TURNS: Final = 200
"""A round that goes on and on is `shortened` after so many loop turns and decisions."""

_ROUND_ENDED: Final = EventKind.ROUND_ENDED.value

_WORTH_ZIPPING: Final = 2000
"""A link takes in later entries until it has so many bytes, or more in a very long record."""


def no_secrets(seat_count: int) -> Secrets:
    return (*[None] * (seat_count + 1), 0)


def confide(secrets: Secrets, audience: int, value: int) -> Secrets:
    """Add a value to the private chains of the seats in a mask."""
    chains = list(secrets)
    number = chains[-1]
    chains[-1] = number + 1
    if not audience:
        chains[-2] = (chains[-2], number, value)
    while audience:
        seat = audience.bit_length() - 1
        chains[seat] = (chains[seat], number, value)
        audience ^= 1 << seat
    return tuple(chains)


def with_result(
    chain: Chain, secrets: Secrets, public: Sequence[int | None], own: Sequence[list[int]]
) -> tuple[Chain, Secrets]:
    """Add the end of a round: the slots that everyone sees, and a secret that differs by seat.

    If anything is hidden, `own` has a list for each private chain: a slot, its value, and so on.
    """
    if not own:
        return (chain, 0, _ROUND_ENDED, *public, None), secrets
    number = secrets[-1]
    chains = [(old, number, new) if new else old for old, new in zip(secrets, own, strict=False)]
    return (chain, 0, _ROUND_ENDED, *public, (number,)), (*chains, number + 1)


def with_retirement(chain: Chain, seat: int) -> Chain:
    return (chain, 0, EventKind.RETIRED.value, seat)


def put_aside(asides: tuple[Chain, ...], seat: int, *entry: int) -> tuple[Chain, ...]:
    """Add a move that makes no event of its own, such as a pick, to a chain for its seat alone."""
    return (*asides[:seat], (asides[seat], *entry), *asides[seat + 1 :])


def packed_asides(asides: tuple[Chain, ...]) -> tuple[Chain, ...]:
    return tuple(map(packed, asides))


class _Parcel:
    __slots__ = ("__weakref__", "chain")

    def __init__(self, chain: Chain) -> None:
        self.chain = chain

    def packed(self) -> Chain:
        """Pack it, after any parcels that it holds."""
        unpacked: list[tuple[_Parcel, list[Entry]]] = []
        link: Chain = (self, _WAITING)
        while link and link[1] == _WAITING:
            parcel = link[0]
            entries, link = _back_to_a_link(parcel.chain)
            unpacked.append((parcel, entries))
        for parcel, entries in reversed(unpacked):
            link = parcel.chain = _packed_after(link, entries) if entries else link
        return link


_waiting: Final[deque[weakref.ref[_Parcel]]] = deque()


def packed(chain: Chain) -> Chain:
    """The same entries, which will take a tenth of the memory.

    Packing takes a quarter as long as playing, and a program that plays many matches drops each
    unread. So a chain is packed when it is first read, or once enough others have come after it.
    """
    if not chain or chain[1] < 0:
        return chain
    parcel = _Parcel(chain)
    _waiting.append(weakref.ref(parcel))
    if len(_waiting) > _MOST_WAITING and (oldest := _waiting.popleft()()):
        oldest.packed()
    return parcel, _WAITING


def _packed_after(earlier: Chain, loose: list[Entry]) -> Chain:
    count, data = len(loose) + (earlier[2] if earlier else 0), _framed(loose)
    if earlier and not earlier[4]:
        earlier, data = earlier[0], earlier[3] + data
    is_zipped = len(data) >= max(_WORTH_ZIPPING, count // 32)
    return (earlier, _PACKED, count, zlib.compress(data, 1) if is_zipped else data, is_zipped)


def packed_secrets(secrets: Secrets) -> Secrets:
    """These are packed at once: they are so short that a parcel for each would outweigh them."""
    if not secrets[-1]:
        return secrets
    return (*map(_packed_now, secrets[:-1]), secrets[-1])


def shortened(
    public: Chain, secrets: Secrets, asides: tuple[Chain, ...]
) -> tuple[Chain, Secrets, tuple[Chain, ...]]:
    return _packed_now(public), packed_secrets(secrets), tuple(map(_packed_now, asides))


def _packed_now(chain: Chain) -> Chain:
    return chain and _Parcel(chain).packed()


def chain_of(entries: list[Entry]) -> Chain:
    return (None, _PACKED, len(entries), _framed(entries), False)


def length(chain: Chain) -> int:
    loose, earlier = _loose(chain)
    return len(loose) + (earlier[2] if earlier else 0)


def read(public: Chain, private: tuple[Chain, ...], since: int = 0) -> list[Entry]:
    """The events from an index on, each with its secret if a private chain has it, else `None`."""
    return [entry[1:] for entry in read_with_steps(public, private, since)]


def backwards(public: Chain) -> Iterator[Entry]:
    """The events from the latest back, with no secret filled in."""
    while public:
        if public[1] == _WAITING:
            public = public[0].packed()
            continue
        if public[1] == _PACKED:
            yield from (entry[1:] for entry in reversed(_unpacked(public)))
        else:
            yield public[2:]
        public = public[0]


def read_with_steps(public: Chain, private: tuple[Chain, ...], since: int = 0) -> list[Entry]:
    """As `read`, with the number of its step before each event."""
    entries = entries_of(public, since)
    numbers = [entry[-1][0] for entry in entries if type(entry[-1]) is tuple]
    if not numbers:
        return entries
    # Each private entry matches a public one, so this many reach back far enough.
    tails = (entries_of(chain, length(chain) - len(numbers)) for chain in private)
    known: dict[int, int] = {number: value for tail in tails for number, value in tail}
    return [
        (*entry[:-1], known.get(entry[-1][0])) if type(entry[-1]) is tuple else entry
        for entry in entries
    ]


def entries_of(chain: Chain, since: int = 0) -> list[Entry]:
    """The entries of any chain from an index on, as they were added."""
    loose, link = _loose(chain)
    parts = [loose]
    while link and link[2] > since:
        parts.append(_unpacked(link))
        link = link[0]
    entries = [entry for part in reversed(parts) for entry in part]
    return entries[max(since - (link[2] if link else 0), 0) :]


def _framed(entries: list[Entry]) -> bytes:
    # Half the size of `marshal`'s, for small numbers. Only these very bytes are ever unpickled.
    data = pickle.dumps(entries, 4)
    # A pickle needs neither its version nor its first frame's length, which outweigh a few entries.
    data = data[11:] if data[2:3] == pickle.FRAME else data
    return len(data).to_bytes(4) + data


def _unpacked(link: tuple[Any, ...]) -> list[Entry]:
    data = zlib.decompress(link[3]) if link[4] else link[3]
    entries, end = [], 0
    while end < len(data):
        start = end + 4
        end = start + int.from_bytes(data[end:start])
        entries += pickle.loads(data[start:end])
    return entries


def _loose(chain: Chain) -> tuple[list[Entry], Chain]:
    """The entries after the last packed link, oldest first, and that link."""
    entries, link = _back_to_a_link(chain)
    return entries, link[0].packed() if link and link[1] == _WAITING else link


def _back_to_a_link(chain: Chain) -> tuple[list[Entry], Chain]:
    entries = []
    while chain and chain[1] >= 0:
        entries.append(chain[1:])
        chain = chain[0]
    entries.reverse()
    return entries, chain

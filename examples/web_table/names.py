"""Players' names: short, printable, and no two alike at one table."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, count

from refusals import Refused
from texts import N_

LONGEST = 24
BOTS = ("Ada", "Bruno", "Cleo", "Dario", "Edda", "Fritz", "Gala", "Hugo", "Ines", "Jon", "Kit")


def clean(name: str) -> str:
    name = " ".join(name.split())
    if not 1 <= len(name) <= LONGEST:
        raise Refused("bad-name", N_("A name has 1 to {most} characters"), most=LONGEST)
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise Refused("bad-name", N_("A name cannot hold control characters"))
    return name


def distinct(name: str, taken: Iterable[str]) -> str:
    """The name itself, or else "Maria 2"."""
    used = set(map(_as_read, taken))
    numbered = (f"{name[: LONGEST - len(str(n)) - 1]} {n}" for n in count(2))
    return next(each for each in chain([name], numbered) if _as_read(each) not in used)


def for_bots(taken: Iterable[str]) -> Iterator[str]:
    used = set(map(_as_read, taken))
    names = chain(BOTS, (f"Bot {n}" for n in count(1)))
    return (name for name in names if _as_read(name) not in used)


def _as_read(name: str) -> str:
    """Names that differ only in case, accents or invisible characters read the same."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf")).strip()

"""Many moves of one verb in a few words, and the short ways to type one of several arguments."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, Final

from trickrules.engine.cards import Move
from trickrules.present.translation.language import ENGLISH, Language

_SHORTEST_RANGE: Final = 4
_MOST_PARTS: Final = 12


def ranges(numbers: Sequence[int], words: Language = ENGLISH) -> str:
    """Numbers in order, with a long even run shortened: `0..13`, or `70, 80 .. 250`."""
    parts, start = [], 0
    while start < len(numbers):
        end = start + 1
        step = numbers[end] - numbers[start] if end < len(numbers) else 0
        while end < len(numbers) and numbers[end] - numbers[end - 1] == step:
            end += 1
        first, last = numbers[start], numbers[end - 1]
        if end - start < _SHORTEST_RANGE + (step != 1):
            parts.append(str(first))
            end = start + 1
        else:
            parts.append(f"{first}..{last}" if step == 1 else f"{first}, {first + step} .. {last}")
        start = end
        if len(parts) == _MOST_PARTS and len(numbers) - start > 1:
            return words.plain(
                "{numbers} and {count} more, up to {last}",
                numbers=", ".join(parts),
                count=len(numbers) - start,
                last=str(numbers[-1]),
            )
    return ", ".join(parts)


def combinations(rows: Sequence[tuple[Any, ...]], words: Language) -> Iterator[str]:
    """Rows of arguments, with neighbours that go on alike joined: `2..7 clubs/hearts`."""
    if len(rows[0]) == 1:
        yield _any_of([value for (value,) in rows], words)
        return
    rests = (
        (first, list(combinations([row[1:] for row in alike], words)))
        for first, alike in groupby(rows, lambda row: row[0])
    )
    for endings, group in groupby(rests, lambda pair: pair[1]):
        firsts = _any_of([first for first, _ in group], words)
        yield from (f"{firsts} {ending}" for ending in endings)


def _any_of(values: Sequence[Any], words: Language) -> str:
    return ranges(values, words) if type(values[0]) is int else "/".join(map(str, values))


def abbreviated(text: str, moves: Sequence[Move], symbols: Mapping[str, str]) -> list[Move]:
    """The moves that some text is short for: `3nt`, `bid 1♥` or `grand`.

    Each word begins an argument or, failing that, has some of its letters in order.
    """
    words = re.findall(r"-?[0-9]+|[^\W0-9]+|\S", text.casefold())

    def fits(word: str, value: Any, *, has_gaps: bool) -> bool:
        name = str(value).casefold()
        if type(value) is int or word == symbols.get(value):
            return word in (name, symbols.get(value))
        letters = iter(name)
        in_order = has_gaps and word[0] == name[0] and all(letter in letters for letter in word)
        return in_order or name.startswith(word)

    def is_short(move: Move, *, has_gaps: bool) -> bool:
        given = words[words[:1] == [move.verb.casefold()] :]
        each = (fits(*pair, has_gaps=has_gaps) for pair in zip(given, move.args, strict=False))
        return 0 < len(given) <= len(move.args) and all(each)

    found = ([move for move in moves if is_short(move, has_gaps=gaps)] for gaps in (False, True))
    return next(filter(None, found), [])

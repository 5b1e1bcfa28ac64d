"""A rulebook's paragraphs as texts of a catalog.

The grammar that makes them is English only, so a translator gets each one whole: a step with all
that is listed under it. It is known by its English, with blanks for the numbers that options set.
So a patch or a variant that changes a rule changes its text, and an old translation cannot misstate
it.
"""

import re
from collections.abc import Iterator
from typing import Final

from attrs import evolve

from trickrules.present import phrases
from trickrules.present.rulebook.document import (
    RULING,
    Block,
    Document,
    Item,
    Listing,
    Part,
    quoted,
    unmarked,
    with_blanks,
)
from trickrules.present.translation.catalogs import OMITTED, RULES
from trickrules.present.translation.language import Language
from trickrules.present.translation.texts import Text

_LISTED: Final = re.compile(r"(\s*)[-*•–]\s+(.*)")
_DEEPEST: Final = 12
_NOTE: Final = (
    "Say it as players would. A line that starts with `- ` is listed under it, and `-` alone leaves"
    " it out"
)


def texts(document: Document) -> Iterator[Text]:
    for part in document.parts:
        for item in _items(part):
            yield Text(RULES, _english(item)[0], f"From the rules, under “{part.title}”. {_NOTE}")


def translated(document: Document, words: Language) -> Document:
    """With a first chapter that says so if any of it is left in English."""
    found = {item: _translation(item, words) for part in document.parts for item in _items(part)}
    is_whole = words.is_english or None not in found.values()

    def said(*items: Item) -> Iterator[Item]:
        for item in items:
            text = found[item]
            if text not in (None, OMITTED):
                yield _item(item, text, words)
            # A paragraph in English may use the terms that a translator had no need of.
            elif text is None or not is_whole:
                yield item

    def blocks(part: Part) -> Iterator[Block]:
        for block in part.blocks:
            if isinstance(block, Item):
                yield from said(block)
            elif not isinstance(block, Listing):
                yield block
            elif items := tuple(said(*block.items)):
                yield evolve(block, items=items)

    parts = [Part(part.title, tuple(blocks(part))) for part in document.parts]
    if not is_whole:
        notice = (
            words.plain("Some of these rules are in English only.")
            if any(found.values())
            else words.plain("These rules are in English only.")
        )
        parts.insert(0, Part(words.plain("Language"), (Item(notice),)))
    return evolve(document, parts=tuple(part for part in parts if part.blocks))


def _items(part: Part) -> Iterator[Item]:
    for block in part.blocks:
        if isinstance(block, Item):
            yield block
        elif isinstance(block, Listing):
            yield from block.items


def _english(item: Item) -> tuple[str, dict[str, int]]:
    text, numbers = with_blanks("\n".join(_lines(item, "")))
    return unmarked(text), numbers


def _lines(item: Item, indent: str) -> Iterator[str]:
    yield f"{item.lead} {item.text}".strip()
    for child in item.children:
        first, *rest = _lines(child, indent + "  ")
        yield from (f"{indent}- {first}", *rest)


def _translation(item: Item, words: Language) -> str | None:
    english, numbers = _english(item)
    found = words.find(RULES, english, next(iter(numbers.values()), None))
    return found and phrases.text(words.fill(found.strip(), numbers))


def _item(original: Item, text: str, words: Language) -> Item:
    """A line with no dash goes on from the one above, so a translator may break lines anywhere."""
    rows: list[tuple[int, str]] = [(-1, "")]
    for line in text.split("\n"):
        if found := _LISTED.fullmatch(line):
            rows.append((min(len(found[1]), 2 * _DEEPEST), found[2]))
        else:
            rows[-1] = rows[-1][0], f"{rows[-1][1]} {line}"
    return _nested(rows[::-1], words.plain(RULING), has_a_lead=bool(original.lead))


def _nested(rows: list[tuple[int, str]], ruling: str, *, has_a_lead: bool = False) -> Item:
    """Takes a row from the end of a list, with those that are indented under it."""
    indent, line = rows.pop()
    children = []
    while rows and rows[-1][0] > indent:
        children.append(_nested(rows, ruling))
    lead, colon, rest = map(quoted, line.partition(":"))
    if colon and (has_a_lead or lead == ruling):
        return Item(rest, tuple(children), lead)
    return Item(quoted(line), tuple(children))

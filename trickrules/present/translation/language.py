"""Fills in a language's sentences, with its plurals, numbers, lists and contractions."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Final, Literal, TypeAlias

from attrs import evolve

from trickrules.present.phrases import Part, Phrase, Word, joined
from trickrules.present.translation.catalogs import Catalog, locale_of
from trickrules.syntax.blanks import BLANK
from trickrules.syntax.decoding import plainly_spaced

ENGINE: Final = "trickrules"
"""The `msgctxt` of the engine's own texts."""
YOU_ALL: Final = "you and others"
"""That of a sentence about several players, when the one spoken to is among them."""

Filling: TypeAlias = Phrase | Part | int


class Language:
    """The first catalog that has a text gives its translation. With none, this is English.

    The engine's own texts are the strings that stand in calls of `say`, `plain`, `plural`
    and `do`.
    """

    def __init__(self, code: str = "en", catalogs: tuple[Catalog, ...] = ()) -> None:
        self.code, self.catalogs = code, catalogs
        self.is_english = code.partition("_")[0] == "en"

    def find(self, context: str | None, text: str, count: int | None = None) -> str | None:
        """A text's translation, in the plural form for a count if it has several."""
        for catalog in self.catalogs:
            if forms := catalog.entries.get((context, plainly_spaced(text))):
                return forms[catalog.plurals.form(count) if forms[1:] and count is not None else 0]
        return None

    def own(self, context: str | None, text: str) -> str:
        """One of a ruleset's texts, which stays as it is unless it is translated."""
        return self.find(context, text) or text

    def say(self, text: str, /, **blanks: Filling) -> Phrase:
        return self.fill((self.catalogs and self.find(ENGINE, text)) or text, blanks)

    def plain(self, text: str, /, **blanks: Filling) -> str:
        """What `say` gives, as one string."""
        return "".join(map(str, self.say(text, **blanks)))

    def plural(self, count: int, one: str, many: str, /, **blanks: Filling) -> Phrase:
        found = self.find(ENGINE, one, count) or (one if count == 1 else many)
        return self.fill(found, {"count": count, **blanks})

    def fill(self, text: str, blanks: Mapping[str, Filling]) -> Phrase:
        """A text with its blanks filled in. A blank is only ever a key, and is never run."""
        parts: list[Part] = []
        for before, name in _pieces(text):
            if name is None:
                parts.append(before)
                break
            value = blanks.get(name, f"{{{name}}}")
            if not isinstance(value, tuple):
                value = (self.number(value) if isinstance(value, int) else value,)
            if self.catalogs and value and before.endswith(" "):
                before, value = self._contracted(before, value)
            parts += (before, *value) if before else value
        return tuple(parts)

    def number(self, value: int) -> Word:
        if self.is_english or abs(value) < 1000:
            return Word("number", value, str(value))
        from babel.numbers import format_decimal

        return Word("number", value, format_decimal(value, locale=locale_of(self.code)))

    def listed(self, phrases: Iterable[Phrase], word: Literal["and", "or"] = "and") -> Phrase:
        items = list(phrases)
        if self.is_english or len(items) < 2:
            return joined(items, ", ", f" {word} ")
        from babel.lists import format_list

        blanks = {str(index): item for index, item in enumerate(items)}
        style: Literal["standard", "or"] = "or" if word == "or" else "standard"
        text = format_list([f"{{{name}}}" for name in blanks], style, locale_of(self.code))
        return self.fill(text, blanks)

    @cached_property
    def _contractions(self) -> list[tuple[str, str, str]]:
        # Translators: How a word of a sentence joins the first word of what fills its blank, as
        # rules such as `de el = del; a tú = a ti`. With a star, as in `y i* = e`, the second word
        # need only begin so, and stays; after an apostrophe, as in `de a* = d'`, with no space.
        # The first rule that fits is used. For none, write `-`.
        written = self.plain("contractions")
        rules = (rule.partition("=") for rule in written.split(";"))
        split = ((pair.split(), joint.strip()) for pair, _, joint in rules)
        return [(pair[0], pair[1], joint) for pair, joint in split if len(pair) == 2 and joint]

    def _contracted(self, before: str, value: Phrase) -> tuple[str, Phrase]:
        first, last = value[0], before[:-1].rpartition(" ")[2]
        if not isinstance(first, str | Word):
            return before, value
        stem, (word, _, rest) = before[: -len(last) - 1], str(first).partition(" ")
        for left, right, joint in self._contractions:
            if left != last.lower():
                continue
            joint = joint if last == left else joint.capitalize()
            if right.endswith("*") and word.lower().startswith(right[:-1]):
                return stem + joint + " " * (not joint.endswith(("'", "’"))), value
            if right == word and not (isinstance(first, Word) and first.is_verbatim):
                head, _, tail = joint.partition(" ")
                text = f"{tail} {rest}".strip() if rest else tail
                first = text if isinstance(first, str) else evolve(first, text=text)
                # An article that stood alone has gone into the contraction.
                return f"{stem}{head} ", (first, *value[1:]) if text else value[1:]
        return before, value


@lru_cache(maxsize=2048)
def _pieces(text: str) -> tuple[tuple[str, str | None], ...]:
    """Each run of plain text, with the name of the blank that follows it."""
    split = BLANK.split(text)
    names = [*map(str.strip, split[1::2]), None]
    pieces = zip(split[::2], names, strict=True)
    return tuple((before, name) for before, name in pieces if before or name is not None)


ENGLISH: Final = Language()

"""What a text editor inside your own program needs: the language server's answers, as JSON.

A place is `[line, column]`. Both count from 0, and a column counts UTF-16 units, as JavaScript
does. Nothing here opens a file or needs an extra.
"""

from collections.abc import Iterator
from typing import Any, ClassVar, Final

from trickrules import _limits
from trickrules.authoring import template
from trickrules.authoring.formatter import format_text
from trickrules.editor.completion import completions
from trickrules.editor.documents import Position, Range
from trickrules.editor.hover import hover
from trickrules.editor.problems import Depth, problems
from trickrules.editor.workspace import Workspace
from trickrules.explore.examples import run_examples
from trickrules.rules import sources

__all__ = ["Draft"]

_NAME: Final = "<text>"


class Draft:
    """One state of a ruleset's text, which may have any mistake in it.

    >>> from trickrules.editing import Draft
    >>> (found,) = Draft("game Mine extends heats").problems()
    >>> found["start"], found["end"], found["fixes"][0]["text"]
    ([0, 18], [0, 23], 'hearts')
    """

    MOST_BYTES: ClassVar = _limits.SOURCE_BYTES
    """The size in UTF-8 past which a text is refused."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise TypeError(f"a draft's text is a string, not {type(text).__name__}")
        self._text, self._files = text, Workspace()
        self._files.put(_NAME, text)

    @staticmethod
    def template(name: str, extends: str | None = None) -> str:
        """The text that `trickrules new` starts from: a small game, or a patch of a bundled one.

        >>> Draft.template("house hearts", "hearts").splitlines()[0]
        'game HouseHearts extends hearts "Hearts, with house rules."'
        """
        name = template.game_name(name)
        if extends is None:
            return template.whole_game(name)
        return template.child(name, extends, sources.from_name(extends), {})

    def problems(self, *, thorough: bool = False) -> list[dict[str, Any]]:
        """The errors and warnings that need no play. `thorough` compiles each variant too.

        Each has `start`, `end`, `severity`, `code`, `message`, `hint` and `fixes`. A fix has a
        `title`, and the `text` to put from its own `start` to its `end`.
        """
        return [
            {
                **_ends(found.range),
                **{key: getattr(found, key) for key in ("severity", "code", "message", "hint")},
                "fixes": [
                    {"title": fix.title, "text": fix.edit.text, **_ends(fix.edit.range)}
                    for fix in found.fixes
                ],
            }
            for found in problems(self._files, _NAME, Depth.THOROUGH if thorough else Depth.WHOLE)
        ]

    def hover(self, line: int, column: int) -> dict[str, Any] | None:
        """The `start` and `end` of the word in a place, a `summary` in Markdown, and its `code`.

        >>> Draft("game Mine extends cucumber\\noption limit = 9").hover(1, 8)["summary"][:7]
        '`limit`'
        """
        if found := hover(self._files, _NAME, _place(line, column)):
            return {**_ends(found.range), "summary": found.summary, "code": found.code}
        return None

    def completions(self, line: int, column: int) -> dict[str, Any]:
        """The `words` that can take the place of the text from `start` to `end`, likeliest first.

        Each has its `word`, `kind`, `detail`, and `help` in Markdown.

        >>> found = Draft("game Mine extends cucumber\\ndrop rule ").completions(1, 10)
        >>> sorted(each["word"] for each in found["words"])
        ['ace_led', 'head']
        """
        typed, found = completions(self._files, _NAME, _place(line, column))
        keys = ("word", "kind", "detail", "help")
        return {**_ends(typed), "words": [{k: getattr(each, k) for k in keys} for each in found]}

    def formatted(self) -> str:
        """The text in the standard style. Raises `RulesetError` if it has a syntax error.

        >>> Draft("game  Mine extends hearts").formatted()
        'game Mine extends hearts\\n'
        """
        return format_text(self._text, _NAME)

    def run_examples(self) -> Iterator[dict[str, Any]]:
        """Play the examples one at a time. Raises `RulesetError` if the text cannot be read.

        Each gives its `title`, its `start` and a `failure`: `None`, or what `Diagnostic.to_dict`
        gives, with the `source_line`. Those with the same options come together.

        >>> draft = Draft('game Mine extends hearts\\nexample "Five play": expect seat_count == 5')
        >>> [(each["title"], each["failure"]["message"]) for each in draft.run_examples()]
        [('Five play', 'this does not hold')]
        """
        document = self._files.document(_NAME)
        for example, fault in run_examples(sources.from_text(self._text, _NAME)):
            yield {
                "title": example.title.text,
                "start": list(document.range(example.span).start),
                "failure": fault and {**fault.to_dict(), "source_line": fault.source_line},
            }


def _place(line: int, column: int) -> Position:
    if line < 0 or column < 0:
        raise ValueError(f"lines and columns count from 0, so ({line}, {column}) is no place")
    return Position(line, column)


def _ends(where: Range) -> dict[str, list[int]]:
    return {"start": list(where.start), "end": list(where.end)}

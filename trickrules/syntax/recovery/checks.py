"""Mistakes in a line that fits the grammar."""

from collections.abc import Iterator
from itertools import pairwise

from trickrules._limits import INT_MAX, INT_MIN
from trickrules.diagnostics import Diagnostic
from trickrules.syntax.recovery.other_languages import wrong_literal
from trickrules.syntax.tokens import ENDS_VALUE, NAME, NUMBER, RESERVED, TEXT, Token

LANGUAGE = 1

_NAMES_VALUE = (
    "let",
    "var",
    "for",
    "define",
    "pile",
    "pot",
    "option",
    "variant",
    "choice",
    "display",
    "as",
)
_TRAITS = {"per": "a `per`", "seen": "a `seen by`", ":": "a type", "in": "a type", TEXT: "a label"}
_WORDED = ("rule", "require", "ask")


def check(tokens: list[Token]) -> Diagnostic | None:
    """The first mistake in a recognized line, if it has one."""
    return next(_mistakes(tokens), None)


def _mistakes(tokens: list[Token]) -> Iterator[Diagnostic]:
    for index, token in enumerate(tokens):
        if token.type == NUMBER:
            if len(token.text) > 18 and not _is_in_range(tokens, index):
                message = "this number is too large"
                yield token.error("number-too-large", message, f"numbers go up to {INT_MAX}")
            elif tokens[index - 1].type == "language" and _digits(token) != str(LANGUAGE):
                yield token.error(
                    "unknown-language",
                    f"this file is for language {_digits(token)}, which this release cannot read",
                    f"upgrade trickrules, or write `language {LANGUAGE}`",
                )
        elif token.type == TEXT:
            if ("{" in token.text or "}" in token.text) and not _may_have_braces(tokens[:index]):
                message = "only a rule, a `require` and a prompt can put a value in their text"
                yield token.error("reserved-brace", message, "use round brackets, or plain words")
        elif token.type == NAME:
            if token.text in RESERVED and _names_value(tokens, index):
                message = f"{token.shown} already has a meaning, so it cannot name a value"
                yield token.error("reserved-word", message, "choose another name")
            elif _is_option_value(tokens, index):
                is_listed = any(each.type == "in" for each in tokens)
                if error := wrong_literal(token, is_listed=is_listed):
                    yield error
        elif token.type in ("var", "pile", "display") and tokens[index - 1].type != "drop":
            yield from _repeated_traits(tokens[index:])


def _may_have_braces(before: list[Token]) -> bool:
    heads = (token.type for token in reversed(before) if token.type in (*_WORDED, ":", "may"))
    return before[-1].type in ("extends", "use") or next(heads, "") in _WORDED


def _digits(number: Token) -> str:
    return number.text.replace("_", "").lstrip("0") or "0"


def _is_in_range(tokens: list[Token], index: int) -> bool:
    before = [token.type for token in tokens[max(index - 2, 0) : index]]
    if before[-1:] == ["seed"]:
        return True
    negative = before[-1:] == ["-"] and before[0] not in ENDS_VALUE
    limit = -INT_MIN if negative and tokens[index + 1].type != "." else INT_MAX
    digits = _digits(tokens[index])
    return len(digits) <= len(str(limit)) and int(digits) <= limit


def _names_value(tokens: list[Token], index: int) -> bool:
    before = tokens[index - 1].type
    is_listed = tokens[0].type in ("var", "define", "choice", "option") and before in (
        "in",
        "(",
        ",",
    )
    is_argument = tokens[index + 1].type == "in" and before in (NAME, ",")
    return before in _NAMES_VALUE or is_listed or is_argument


def _is_option_value(tokens: list[Token], index: int) -> bool:
    before = tokens[index - 1].type
    if tokens[0].type == "option":
        return before in ("=", "in", ",")
    return tokens[0].type == "with" and before == "="


def _repeated_traits(tokens: list[Token]) -> Iterator[Diagnostic]:
    seen: set[str] = set()
    has_value = False
    for before, token in pairwise(tokens):
        has_value = has_value or before.type == "="
        trait = _TRAITS.get(token.type)
        if trait and not (has_value and token.type == "in"):
            if trait in seen:
                message = f"{tokens[1].shown} already has {trait}"
                yield token.error("repeated-clause", message, "keep only one of them")
            seen.add(trait)

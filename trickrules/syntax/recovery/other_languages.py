"""Mistakes that come from habits of other languages, chiefly Python."""

import unicodedata
from typing import TypeAlias

from trickrules.diagnostics import Diagnostic, Hint, Mend, write
from trickrules.syntax.reading import Reading
from trickrules.syntax.tokens import NAME, NEWLINE, TEXT, Token

_Words: TypeAlias = tuple[str, str]
"""A message and its hint."""

USE_BRACKETS = "put round brackets around a long expression, and break it inside them"

_OPERATORS = {
    **dict.fromkeys(["/", "÷"], write("//", ", which divides and rounds down")),
    **dict.fromkeys(["!", "~"], write("not")),
    **dict.fromkeys(["<>", "≠", "!=="], write("!=")),
    **dict.fromkeys(["=<", "≤"], write("<=")),
    **dict.fromkeys(["=>", "≥"], write(">=")),
    **dict.fromkeys(["...", "…"], Hint("a range has two dots, as in `1..7`", Mend(".."))),
    **dict.fromkeys(["**", "<<", ">>"], "multiply with `*` and divide with `//`"),
    **{f"{sign}=": f"write it out, as in `x = x {sign} y`" for sign in ("*", "//", "%", "&")},
    "/=": "write it out, as in `x = x // y`",
    "&&": write("and"),
    "||": write("or"),
    "===": write("=="),
    "^": "for one but not both, write `a != b`",
    "×": write("*"),
    "—": write("-"),
    "++": write("+= 1"),
    ":=": write("="),
    "?": "write it as in `a if condition else b`",
    "->": "cards change piles with `move cards to pile`",
}

STATEMENTS = {
    **dict.fromkeys(["def", "function"], "name an expression with `define name(x) = ...`"),
    **dict.fromkeys(["import", "include"], "build on another game with `game Mine extends hearts`"),
    **dict.fromkeys(["try", "except", "raise"], "refuse a move with `require`"),
    **dict.fromkeys(["switch", "case"], "use `if` and `elif`"),
    **dict.fromkeys(["global", "const"], "declare it with `var` or `define`, in a section"),
    "return": "`break` leaves a loop, and `end round` goes straight to the scoring",
    "continue": "put the rest of the loop under an `if`",
    "class": "keep state in variables, as in `var score per player = 0`",
    "assert": 'write `invariant name "what must hold": condition`, or `expect` in an example',
    "print": "`show cards` reveals cards, and `expect` checks a value in an example",
}

_LITERALS = {
    "true": "true",
    "yes": "true",
    "on": "true",
    "false": "false",
    "no": "false",
    "off": "false",
}


def habit(reading: Reading) -> Diagnostic | None:
    """The mistake that stopped a line, if it is a known habit."""
    return _statement(reading) or _punctuation(reading) or _expression(reading)


def _statement(reading: Reading) -> Diagnostic | None:
    """Statements that other languages have."""
    for index in (0, max(reading.reached - 1, 0), reading.reached):
        token = reading.tokens[index]
        if token.spelling not in STATEMENTS or reading.terminals[index + 1 :][:1] not in (
            [],
            ["("],
        ):
            continue
        if index == 0 or reading.allows("let", index - reading.reached):
            message = f"there is no {token.shown} in this language"
            return token.error("unknown-statement", message, STATEMENTS[token.text])
    if reading.word(-1) == "else" and reading.allows(":") and reading.word(0):
        message = "`else` takes no condition"
        both = reading.tokens[reading.reached - 1].start, reading.stuck.end
        hint = Hint("write `elif condition:`", *[Mend("elif", both)] * (reading.word(0) == "if"))
        return reading.stuck.error("else-if", message, hint)
    return None


def _punctuation(reading: Reading) -> Diagnostic | None:
    token = reading.stuck
    text = token.spelling
    if token.type in (NAME, TEXT, NEWLINE):
        return None
    if text == "/*" or (reading.reached == 0 and text in ("//", "-", ";", "%")):
        return token.error("wrong-comment", "this is not how a comment starts", write("#"))
    if text in _OPERATORS:
        return token.error("unknown-operator", f"there is no {token.shown}", _OPERATORS[text])
    if token.type == "fraction":
        hint = "count in smaller units, such as half points, and divide with `//`"
        return token.error("not-whole-number", "numbers are always whole", hint)
    if token.type == "colour":
        hint = Hint("remove it, or copy the text from its file and not from a terminal", Mend(""))
        return token.error("unknown-character", "this is a terminal's colour code", hint)
    if text[0] in "'‘’`":
        message = "only double quotes mark words"
        return token.error("wrong-quotes", message, _requoted(token, reading))
    if text == ";":
        is_last = reading.tokens[reading.reached + 1].type == NEWLINE
        hint = Hint("put each statement on a line of its own", *[Mend("")] * is_last)
        return token.error("semicolon", "a line does not end with `;`", hint)
    if text == "\\":
        return token.error("broken-line", "a `\\` does not join lines", USE_BRACKETS)
    if text in "$@" or not (text.isascii() and text.isprintable()):
        return token.error("unknown-character", *_character(text))
    return None


def _requoted(token: Token, reading: Reading) -> Hint:
    """For words in the wrong quotes, or for a quote mark that stands alone."""
    words = token.span.text[1:-1]
    if token.type != TEXT and reading.allows(TEXT):
        is_plain = bool(words) and not {*words} & {*'"\\'}
        return Hint('write "..."', *[Mend(f'"{words}"')] * is_plain)
    is_word = words.replace("_", "").isalnum()
    return Hint("a name, card or suit needs no quotes", *[Mend(words)] * is_word)


def _character(char: str) -> _Words:
    name = unicodedata.name(char, "").lower() or f"U+{ord(char):04X}"
    plain = unicodedata.normalize("NFKC", char)
    if plain != char and plain.isascii() and plain.strip():
        hint = write(plain)
    else:
        hint = Hint("remove it; it can stand only in quotes or in a comment", Mend(""))
    return f"the character `{char}` ({name}) has no meaning here", hint


def _expression(reading: Reading) -> Diagnostic | None:
    token = reading.stuck
    text = token.spelling
    after_value = reading.allows("*")
    wants_value = reading.allows("none") and not reading.allows("let")
    if text == "=" and after_value:
        return token.error("wrong-equals", "`=` sets a value, and cannot compare", write("=="))
    if text == "==" and reading.allows("="):
        return token.error("wrong-equals", "`==` compares, and cannot set a value", write("="))
    if text == "is" and after_value:
        hint = write("==")
        if reading.word(1) == "not":
            both = token.start, reading.tokens[reading.reached + 1].end
            hint = write("!=", " for `is not`", both)
        return token.error("unknown-operator", "there is no `is`", hint)
    if token.type == TEXT and wants_value:
        message = "words in quotes are not a value"
        return token.error("wrong-quotes", message, _requoted(token, reading))
    if words := _construct(reading, after_value):
        return token.error("unknown-construct", *words)
    return None


def wrong_literal(token: Token, *, is_listed: bool) -> Diagnostic | None:
    """A word for true or false cannot name an option's value, since `--set` reads it as those."""
    if meant := _LITERALS.get(token.text.lower()):
        if is_listed:
            message = f"{token.shown} is read as `{meant}`, so an option cannot list it"
            return token.error("wrong-literal", message, "choose another word")
        return token.error("wrong-literal", f"there is no {token.shown}", write(meant))
    return None


def _construct(reading: Reading, after_value: bool) -> _Words | None:
    text = reading.word(0)
    if text == "{" and reading.allows(":") and reading.stuck.line != reading.tokens[-1].line:
        return "braces do not make a block", "end the line with `:` and indent the block"
    if reading.word(-1) == "]" and reading.allows("[") and not after_value:
        return (
            "there are no lists",
            "write a set as `{a, b}`, or pick one item with `[a, b][index]`",
        )
    if text == "not" and reading.allows("none"):
        return "`not` cannot come straight after this operator", "write `(not ...)`"
    if text == "(" and reading.word(-2) == "." and reading.allows("|="):
        return "there are no methods", "add to a set with `name |= {x}`, and take out with `-=`"
    if not after_value:
        return None
    if text == "[":
        return "a set has no numbered places", "use `first(...)`, `lowest(...)` or `highest(...)`"
    if text == "(" and reading.word(-2) == ".":
        return "there are no methods", "call a function, as in `count(hand)`, or drop the brackets"
    if text == "for" and any(map(reading.allows, ")]}")):
        return (
            "there are no comprehensions",
            "write `hand where points > 0` or `sum(won by points)`",
        )
    if text == "," and reading.allows(")"):
        return "round brackets hold one value", "write a set as `{a, b}`"
    if text == "by":
        return "`by` works only inside a call", "write it as in `lowest(players by score)`"
    if reading.word(-1) == "lambda":
        return "there is no `lambda`", "write `lowest(players by score)` or `hand where points > 0`"
    return None

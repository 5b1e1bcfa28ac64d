"""Puts a line that does not fit the grammar into words that help its author."""

import re
from difflib import get_close_matches
from enum import Enum, auto

from attrs import evolve

from trickrules.diagnostics import Diagnostic, Hint, Mend, meant, write
from trickrules.syntax.grammar import GRAMMAR_FILE, grammar
from trickrules.syntax.reading import Reading, read
from trickrules.syntax.recovery.other_languages import USE_BRACKETS, habit
from trickrules.syntax.tokens import (
    JOINING_WORDS,
    NAME,
    NEWLINE,
    NUMBER,
    SECTION,
    TEXT,
    WORD_LIST,
    Line,
    Token,
    too_deep,
)


class BlockKind(Enum):
    """The kinds of block that a line can stand in."""

    TOP = auto()
    DECLARATIONS = auto()
    STATEMENTS = auto()
    ASK = auto()
    MAY = auto()
    RULE = auto()
    AFTER_MUST = auto()
    EXAMPLE = auto()
    VALUES = auto()


_STATEMENT_FORMS = re.findall(r"// Hint: ((\w+).*)", GRAMMAR_FILE.read_text(encoding="utf-8"))
FORMS = {
    **{keyword: form for form, keyword in _STATEMENT_FORMS},
    "language": "language 1",
    "game": 'game Whist "What it is about"',
    "extends": 'game Mine extends hearts "What is new"',
    "use": "use melds",
    "players": "players 2..7 default 4",
    "teams": "teams 2",
    "option": 'option limit = 30 in 1..999 "What it sets"',
    "variant": 'variant name "What it changes":',
    "choice": "choice bids in pass, solo, slam",
    "replace": "replace step name:",
    "drop": "drop rule name",
    "next": "next dealer: next(dealer)",
    "of": 'of: "de"',
    "var": "var score per player = 0",
    "pile": "pile kitty seen by nobody",
    "pot": "pot name",
    "define": "define name(x) = value",
    "display": 'display name per player "What a table calls it" = value',
    "rule": 'rule name "What a player must do":',
    "when": "when trick_number == 1",
    "must": "must follows",
    "step": "step name:",
    "invariant": 'invariant name "What always holds": condition',
    "example": 'example "What it shows":',
    "with": "with players = 2, limit = 10",
    "seed": "seed 7",
    "cards": "cards 0: AS KH",
    "moves": "moves 0: play AS, play KH",
    "given": "given seat(0).score = 25",
    "skip": "skip until round_number == 2",
    "expect": "expect seat(0).tricks == 1",
    SECTION: "round:",
    WORD_LIST: "order: A K Q J 10",
}
"""A model of each construct, by the keyword that begins it."""

_VALUE = "a value looks like `A`, `p.score`, `count(hand) + 1` or `rank == A`"
_LOOKAHEAD = 40
"""Tokens past a mistake on which a repair is tried."""


def explain(reading: Reading) -> Diagnostic:
    """Why a line does not fit, and what to write instead."""
    if reading.too_deep:
        return too_deep(reading.stuck)
    return (
        habit(reading)
        or _spare_word(reading)
        or _misspelt(reading)
        or _missing_mark(reading)
        or _split_name(reading)
        or _after_colon(reading)
        or _bad_start(reading)
        or _unexpected(reading)
    )


# Repairs. One is suggested only if it makes the line fit better.


def _repair(reading: Reading, index: int, removed: int, token: Token) -> Reading:
    """The line from `index` on, with `token` in place of `removed` tokens."""
    rest = reading.tokens[index + removed : reading.reached + _LOOKAHEAD]
    if not rest or rest[-1].type != NEWLINE:
        rest.append(reading.tokens[-1])
    return read([token, *rest], reading.positions[index])


def _spare_word(reading: Reading) -> Diagnostic | None:
    """A word that a rule sheet would have, as in `deal 5 cards` and `else must follows`."""
    for index in (reading.reached, reading.reached - 1):
        if index < 1 or reading.tokens[index].spelling not in ("cards", "each", "must", "the"):
            continue
        spare, after = reading.tokens[index : index + 2]
        if after.type == NEWLINE or not _repair(reading, index, 2, after).fits:
            continue
        more = ", or write `the(...)` for the only element of a set" * (spare.text == "the")
        hint = Hint(f"remove it{more}", Mend(""))
        if spare.text == "each" and after.text in ("player", "team"):
            hint = write(f"{after.text}s", " for all of them", (spare.start, after.end))
        return spare.error("unexpected-word", f"{spare.shown} is not needed here", hint)
    return None


def _misspelt(reading: Reading) -> Diagnostic | None:
    stop = reading.reached
    # A misspelt keyword may pass for a name, so that the line stops a little later.
    for index in dict.fromkeys([stop, stop - 1, stop - 2, 0]):
        if index < 0 or index + _LOOKAHEAD < stop or reading.tokens[index].type != NAME:
            continue
        token = reading.tokens[index]
        # A line that lacks only its end began with the keyword that was meant.
        if index == 0 < stop and reading.terminals[0] != NAME and reading.stuck.type == NEWLINE:
            continue
        for keyword in _similar_keywords(token.text):
            repaired = _repair(reading, index, 1, evolve(token, text=keyword))
            helps = repaired.fits or index + repaired.reached > stop + 1
            if helps and repaired.terminals[0] != NAME:
                message = f"there is no keyword {token.shown} here"
                return token.error("misspelt-keyword", message, meant(keyword))
    return None


def _similar_keywords(word: str) -> list[str]:
    lower = word[:20].lower()
    keywords = [keyword for keyword in grammar().keywords if keyword != word]
    swapped = [keyword for keyword in keywords if sorted(keyword) == sorted(lower)]
    return swapped + get_close_matches(lower, keywords, n=5, cutoff=0.65)


def _missing_mark(reading: Reading) -> Diagnostic | None:
    if reading.reached == 0:
        return None
    before = reading.tokens[reading.reached - 1]
    if _repair(reading, reading.reached, 0, before.beside(":")).fits:
        return _missing_colon(before)
    if reading.word(0) in ("then", "do") and reading.allows(":"):
        colon = write(":", f" in place of {reading.stuck.shown}", (before.end, reading.stuck.end))
        return reading.stuck.error("missing-colon", "a colon is missing here", colon)
    if reading.allows("*") and reading.word(0) not in grammar().keywords:
        joined = _repair(reading, reading.reached, 0, before.beside("=="))
        if joined.reached > 1:
            message = f"nothing joins {before.shown} and {reading.stuck.shown}"
            hint = (
                "put a comma between them"
                if reading.allows(",")
                else "add an operator, such as `==`"
            )
            return reading.stuck.error("missing-operator", message, hint)
    return None


def _after_colon(reading: Reading) -> Diagnostic | None:
    """Something after a colon that cannot stand on the colon's line."""
    token = reading.stuck
    if reading.allows("must") and reading.terminals[:1] in (["rule"], ["replace"]):
        return missing_must(reading.tokens[0])
    if reading.word(-1) == ":" and reading.allows("let") and token.spelling in grammar().statements:
        message = f"{token.shown} cannot follow a colon on the same line"
        return token.error("inline-block", message, "move it to the next line, and indent it")
    return None


def _missing_colon(before: Token) -> Diagnostic:
    hint = Hint("add `:`", Mend(":"))
    return before.beside(":").error("missing-colon", "a colon is missing here", hint)


def _split_name(reading: Reading) -> Diagnostic | None:
    """A name with a space or a hyphen in it, where it is declared."""
    stop = reading.reached
    declares = (
        "game",
        "choice",
        "option",
        "variant",
        "var",
        "pile",
        "pot",
        "define",
        "rule",
        "step",
        "let",
    )
    # In `may go alone`, the second word passes for an argument.
    stop -= reading.terminals[-3:] == ["may", NAME, NAME] and reading.word(0) in (":", "")
    if stop < 2 or reading.terminals[stop - 2] not in (
        *declares,
        "display",
        "invariant",
        "require",
        "may",
    ):
        return None
    gap = int(reading.word(0) == "-")
    first, second = reading.tokens[stop - 1], reading.tokens[stop + gap]
    if reading.terminals[stop - 1] != NAME or second.type != NAME:
        return None
    if not _repair(reading, stop - 1, 2 + gap, first).fits:
        return None
    joined = Mend(f"{first.text}_{second.text}")
    hint = Hint(f"write `{first.text[:30]}_{second.text[:30]}`", joined)
    return first.span.through(second.span).diagnostic("bad-name", "a name is one word", hint)


# When no repair is known


def _bad_start(reading: Reading) -> Diagnostic | None:
    """A line that begins like nothing its block can hold."""
    head = reading.tokens[0]
    began = reading.terminals not in ([], [NAME], [NUMBER])
    is_value = reading.terminals[:1] in ([NAME], ["("]) and not reading.allows("*")
    is_value = is_value and reading.allows(".")
    if is_value and reading.stuck.type == NEWLINE and reading.allows("let", -reading.reached):
        hint = "set it with `=`, or start the line with a statement such as `let` or `show`"
        if reading.terminals[:2] == [NAME, "("]:
            hint = "put `do` before a procedure that you have defined, or keep a value with `let`"
        return head.error("not-a-statement", "a value on its own does nothing", hint)
    if began:
        return None
    if reading.reached == 0 and continues(head):
        return head.error("broken-line", f"a line cannot start with {head.shown}", USE_BRACKETS)
    if holds := _block_hint(reading):
        return head.error("unknown-line", f"a line here cannot start with {head.shown}", holds)
    return None


def _block_hint(reading: Reading) -> str | None:
    """What the block that a line stands in can hold."""
    hints = {
        "must": "a rule holds `when condition`, `must condition` and `else condition`",
        "expect": "an example holds moves such as `0: play AS`, and lines such as `expect ...`",
        "let": "write a statement such as `deal`, `move`, `ask`, `if`, `let` or `name = value`",
        "step": "write a declaration such as `rule`, `step`, `var`, `option` or `name: value`",
        "may": "an `ask` holds only choices, such as `may bid n in 1..7:`",
        "else": "only `else condition` can follow `must`; join conditions with `and`",
    }
    return next((hints[word] for word in hints if reading.allows(word, -reading.reached)), None)


def _unexpected(reading: Reading) -> Diagnostic:
    token, hint = reading.stuck, _model(reading)
    before = reading.tokens[reading.reached - 1]
    # In `deal to players`, `to` was read as the number of cards.
    if reading.terminals[-1:] == [NAME] and before.text.islower() and reading.allows(before.text):
        return before.error("incomplete-line", f"something is missing before {before.shown}", hint)
    wanted = _wanted(reading)
    if token.type == NEWLINE:
        if reading.allows("none") and reading.terminals[-1] not in FORMS:
            hint = "finish it here; only inside brackets can it go on to the next line"
        return token.error("incomplete-line", f"expected {wanted} after {before.shown}", hint)
    return token.error("unexpected-word", f"expected {wanted}, not {token.shown}", hint)


def _wanted(reading: Reading) -> str:
    if reading.allows("let"):
        return "a statement"
    if reading.allows("none"):
        return "a value"
    if reading.allows("step") and reading.allows("pot"):
        return "a declaration"
    kinds = {NAME: "a name", NUMBER: "a number", TEXT: "words in quotes"}
    marks = [*grammar().keywords, ":", "=", "..", ")", "]", "}", "{"]
    if reading.allows("*"):
        # Any operator could go on with the value, which says little about what was meant.
        goes_on = {*JOINING_WORDS, ".."} - ({"else"} if not reading.allows("if") else set())
        marks = [mark for mark in marks if mark not in goes_on]
    choices = [kind for terminal, kind in kinds.items() if reading.allows(terminal)]
    choices += [f"`{mark}`" for mark in marks if reading.allows(mark)]
    choices += ["the end of the line"] * reading.allows(NEWLINE)
    *others, last = choices or ["`.`"]
    return f"{', '.join(others)} or {last}" if others else last


def _model(reading: Reading) -> str:
    """A hint that shows the construct which the line was in the middle of."""
    if reading.allows("else") and reading.allows("*") and not reading.allows("if"):
        return "write it like `a if condition else b`"
    terminals = reading.terminals
    if "may" in terminals and {reading.word(-1), reading.word(0)} & {"if", "when"}:
        return 'allow it with `require name "Why not": condition`, on the line below `may ...:`'
    if terminals[:1] == [WORD_LIST] and any(token.text == "if" for token in reading.tokens):
        return "this list is fixed; for an order that changes in play, use `strength:`"
    if reading.allows("none") and terminals[-1:] != [":"] and _is_operator(reading.word(-1)):
        return _VALUE
    for index in reversed(range(len(terminals))):
        begins = index == 0 or terminals[index - 1] in (":", "replace")
        if terminals[index] in FORMS and (begins or terminals[index] == "extends"):
            return f"write it like `{FORMS[terminals[index]]}`"
    models = {
        (NUMBER, ":"): "0: play AS is refused by follow_suit",
        (NAME, ":"): "until: round_number == 3",
    }
    if reading.allows("step", -reading.reached) and terminals[1:2] in (["="], ["|="]):
        return "write a table like `points = {QS: 13}`, and a setting like `chips: 100`"
    if model := models.get(tuple(terminals[:2])):  # type: ignore[arg-type]
        return f"write it like `{model}`"
    return "write it like `p.score += 1`" if reading.allows("let", -reading.reached) else _VALUE


def _is_operator(text: str) -> bool:
    return text in ("and", "or", "not", "where") or not text.isalpha()


# Lines that are sound but stand in the wrong place


def misplaced(here: Reading, place: BlockKind) -> Diagnostic:
    """For a line that fits only in another kind of block."""
    head = here.tokens[0]
    message, hint = _belongs(here, place)
    code = "late-require" if place == BlockKind.MAY and here.allows("let", -here.reached) else None
    if head.text == "else" and here.allows("must", -here.reached):
        return missing_must(head)
    if head.text in ("when", "must") and here.reached == 1 and here.word(0) == ":":
        message, hint = f"{head.shown} takes no colon", f"write it like `{FORMS[head.text]}`"
        return here.stuck.error("unexpected-word", message, hint)
    if head.text == "else" and here.reached > 0:
        return explain(here)
    # `esle: pass` would be a setting, anywhere else.
    if head.text not in grammar().keywords and (typo := _misspelt(here)):
        return typo
    return head.error(code or "misplaced-line", message, hint)


def _belongs(here: Reading, place: BlockKind) -> tuple[str, str]:
    head = here.tokens[0]
    in_step, in_section = (here.allows(word, -here.reached) for word in ("let", "step"))
    after_must = here.allows("else", -here.reached) and not in_step
    match place:
        case BlockKind.TOP:
            hint = "a file has one `game` line, and only `language 1` comes before it"
            return f"{head.shown} belongs at the top of the file", hint
        case BlockKind.MAY:
            hint = "put it straight below the `may` line, before any statement"
            return "`require` belongs at the top of a `may`", hint
        case _ if head.text == "may":
            hint = "indent it below `ask player:`, or under `lead:` or `follow:` to go with a card"
            return "`may` belongs directly inside an `ask`", hint
        case BlockKind.EXAMPLE:
            return "this line belongs in an example", 'indent it below `example "What it shows":`'
        case BlockKind.RULE if after_must or here.allows("must", -here.reached):
            hint = "join conditions with `and`, or write another rule"
            return "a rule has one `when`, one `must` and one `else`, in that order", hint
        case BlockKind.RULE | BlockKind.AFTER_MUST:
            return f"this {head.shown} belongs in a rule", f"indent it below `{FORMS['rule']}`"
        case BlockKind.STATEMENTS if head.text in ("else", "elif") and not after_must:
            return f"this {head.shown} has no `if` before it", "line it up with its `if`"
        case BlockKind.STATEMENTS if in_section and here.terminals[:2] == [NAME, "="]:
            name = head.text[:40]
            hint = f"write `{name}: ...` for a setting, or `var {name} = ...` for a variable"
            return "outside a step, `=` on its own makes only a table", hint
        case BlockKind.STATEMENTS if in_section and head.text == "let":
            return "`let` belongs in a step", "outside one, write `define` or `var`"
        case BlockKind.STATEMENTS:
            holds = None if in_section else _block_hint(here)
            return "a statement cannot stand here", holds or "indent it below `step name:`"
        case _ if in_step and head.text in ("var", "define"):
            return f"{head.shown} belongs in a section, not in a step", "inside a step, write `let`"
    hint = "move it out to a section such as `round:`, or check its indentation"
    return "a declaration cannot stand here", hint


def continues(first: Token) -> bool:
    """Whether a line that starts so looks like the rest of an expression on the line before."""
    joins = ("and", "or", "where", "+", "*", "|", "&", ".", "==", "!=", "<", "<=", ">", ">=", "in")
    return first.spelling in joins


def missing_must(token: Token) -> Diagnostic:
    hint = "add `must condition`, after any `when` and before any `else`"
    return token.error("missing-must", "this rule does not say what must be played", hint)


def empty_block(line: Line) -> Diagnostic:
    last = line.tokens[-1]
    hint = "write it on this line, or indented on the next"
    return last.error("empty-block", f"nothing follows this {last.shown}", hint)


def unexpected_block(line: Line, reading: Reading) -> Diagnostic:
    """For indented lines below one that is complete."""
    first = line.block[0].tokens[0]
    if continues(first):
        return first.error("broken-line", f"a line cannot start with {first.shown}", USE_BRACKETS)
    if grammar().after(reading.positions[-2], ":") and reading.terminals[0] != "var":
        return _missing_colon(line.tokens[-1])
    number = line.tokens[0].line
    hint = f"line it up with line {number}"
    if ":" in reading.terminals:
        hint += ", or move what follows the colon there to a line of its own"
    message = f"this line is indented, but line {number} does not open a block"
    return first.error("unexpected-indent", message, hint)

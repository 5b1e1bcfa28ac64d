"""The style, and that laying a ruleset out never changes what it says."""

import random
import re

import attrs
import pytest

import trickrules
from tests.constructs import TEXTS
from tests.games import VARIED
from tests.mutation import TRIES, mutated
from trickrules._limits import SOURCE_BYTES
from trickrules.authoring import formatter, template
from trickrules.authoring.formatter import format_text
from trickrules.engine import internals
from trickrules.present.rulebook.rulings import rulings_in
from trickrules.syntax import decode, parse
from trickrules.syntax.scanner import scan
from trickrules.syntax.source import Span

STYLE = {
    "nothing": (" \n\n", ""),
    "only a comment": ("\n  #x  ", "#x\n"),
    "ranges": ("players 2 .. 4 ,6  default 4", "players 2..4, 6 default 4\n"),
    "signs": ("option n=+ 1 in - 5 .. 5", "option n = +1 in -5..5\n"),
    "minus": ("define f( a,b )=a-1*- b-(-a)", "define f(a, b) = a - 1 * -b - (-a)\n"),
    "brackets": ("define x=[ 1,2 ] [ n ] . y|{ }", "define x = [1, 2][n].y | {}\n"),
    "tables": ("value={A :1,else:face}", "value = {A: 1, else: face}\n"),
    "a keyword is no call": (
        "step deal :deal(n)to next (dealer)",
        "step deal: deal (n) to next(dealer)\n",
    ),
    "no fraction is made": ("define x = 1 . 2nd", "define x = 1 .2nd\n"),
    "typography": ("option n = −1 “a «b»”", 'option n = -1 "a «b»"\n'),
    "quotes that are needed": ('pot p «a "b"»', 'pot p «a "b"»\n'),
    "an example's moves": (
        'example"x":\n 0 :bid   -1 is refused by not-your-turn\n moves 1:a - b,c-d',
        'example "x":\n    0: bid -1 is refused by not-your-turn\n    moves 1: a - b, c-d\n',
    ),
    "indents": (
        " round:\n \tstep a:\n \t\t\tpass\n pot p",
        "round:\n    step a:\n        pass\npot p\n",
    ),
    "blank lines": (
        "\n\nround:\n\n  pot a\n\n\n  pot b\n\n\n\n\npot c\npot d\n\n",
        "round:\n    pot a\n\n    pot b\n\n\npot c\npot d\n",
    ),
    "lines in brackets": (
        "define x = f(a,\n           g(\n b\n ),\n# why\n-c\n  )",
        "define x = f(a,\n    g(\n        b\n    ),\n    # why\n    -c\n)\n",
    ),
    "a heading stands out from its block": (
        "step a:\n if (b\n or c):\n  pass",
        "step a:\n    if (b\n            or c):\n        pass\n",
    ),
    "comments above code and at the end of a block": (
        "round:\n# a\n  step s:\n    pass\n    # b\n  # c\n# d\npot p\n  # e",
        "round:\n    # a\n    step s:\n        pass\n        # b\n    # c\n# d\npot p\n# e\n",
    ),
    "comments after code": (
        "pot a# 1\npot 漢字 # 2\n\npot b     # 3\n          # 4\n# 5",
        "pot a     # 1\npot 漢字  # 2\n\npot b  # 3\n       # 4\n# 5\n",
    ),
    "comments that become adjacent": (
        "round: # 1\n\n pot a # 2",
        "round:     # 1\n    pot a  # 2\n",
    ),
    "comments too long to line up": (
        f"pot a # {'x' * 80}\npot {'b' * 30} # y",
        f"pot a  # {'x' * 80}\npot {'b' * 30}  # y\n",
    ),
    "comments and texts stay as typed": (
        'pot\xa0p\u200b "#a\xa0!"#\u200fe\u0301\xad  "b\xa0:\x1a',
        'pot p "#a\xa0!"  #\u200fe\u0301\xad  "b\xa0:\n',
    ),
    "the first line end decides": ("\ufeffpot a #x\r\npot b\n", "\ufeffpot a  #x\r\npot b\r\n"),
    "other line ends": ("pot a #x\rpot b\r\n", "pot a  #x\npot b\n"),
}


@pytest.mark.parametrize(("typed", "wanted"), STYLE.values(), ids=STYLE)
def test_the_style(typed, wanted):
    assert format_text(typed) == wanted
    assert format_text(wanted) == wanted


def test_a_new_ruleset_is_in_the_style():
    text = template.whole_game("Mine")
    assert format_text(text) == text


def test_a_result_past_the_size_limit_is_refused():
    text = "define x=1+1\n#" + "x" * (SOURCE_BYTES - 15)
    with pytest.raises(trickrules.RulesetError, match="once formatted, this file is larger"):
        format_text(text)


@pytest.mark.parametrize("lines", [["pot b  # c"], ["pot a"], ["pot"]])
def test_a_result_that_says_something_else_is_refused(monkeypatch, lines):
    monkeypatch.setattr(formatter, "_lines", lambda rows: lines)
    with pytest.raises(trickrules.RulesetError, match="formatting would change"):
        format_text("pot a # c")


def respaced(text, chooser):
    """The same lines with other indents, and other gaps beside their punctuation."""
    unit, lines = chooser.choice(["\t", " ", "  ", " " * 7]), text.split("\n")
    for line in scan(decode(text, ""), []):
        number = line.tokens[0].line - 1
        typed = lines[number]
        for token in reversed(line.tokens[1:]):
            if not token.type.isalpha() and token.type != "-":
                start, end = token.column - 1, token.column - 1 + len(token.text)
                before, after = chooser.choices([" ", "\t", "   "], k=2)
                typed = typed[:start] + before + token.text + after + typed[end:]
        lines[number] = unit * len(line.indent) + typed.lstrip()
    return "\n".join(lines)


def annotated(text, chooser):
    """With comments and blank lines anywhere, inside brackets too."""
    lines = []
    for number, line in enumerate(text.split("\n")):
        while chooser.random() < 0.2:
            comment = chooser.choice(["", f"#{number}", f'# Our ruling: "{number}'])
            lines.append(" " * chooser.randrange(14) + comment)
        lines.append(line + chooser.choice(["", "", "", " ", f"# ({number}"]))
    return "\n".join(lines)


def without_places(value):
    if isinstance(value, Span):
        return "".join(re.sub("#.*", "", value.text).split())
    if attrs.has(type(value)):
        value = [type(value), *attrs.astuple(value, recurse=False)]
    if hasattr(value, "items"):
        value = list(value.items())
    return list(map(without_places, value)) if isinstance(value, list | tuple) else value


def compiled(text):
    """The program, or the codes of its errors. The message of a failure may quote the text."""
    try:
        program = internals.program(trickrules.loads(text))
    except trickrules.RulesetError as error:
        return [each.code for each in error.diagnostics]
    sites = [
        attrs.evolve(site, message="", hint="") if site.kind == "failure" else site
        for site in program.sites
    ]
    return without_places(attrs.evolve(program, sites=sites))


def remarks(text):
    source = decode(text, "")
    return [each.text for each in parse(source).comments], [r for _, r in rulings_in(source)]


@pytest.mark.parametrize("name", VARIED)
def test_the_authors_spacing_makes_no_difference(name):
    text = re.sub(r"(?m)^ *#.*\n", "", trickrules.load(name).source)
    assert format_text(respaced(text, random.Random(name))) == format_text(text)


@pytest.mark.parametrize("name", ["cucumber", "euchre", *TEXTS])
def test_formatting_keeps_the_program_and_the_comments_and_is_stable(name):
    original = TEXTS.get(name) or trickrules.load(name).source
    chooser, formatted = random.Random(name), 0
    for attempt in range(TRIES // 2):
        text = mutated(original, chooser) if attempt else original
        text = annotated(respaced(text, chooser), chooser)
        try:
            before = remarks(text)
        except trickrules.RulesetError as error:
            with pytest.raises(trickrules.RulesetError) as refusal:
                format_text(text, "")
            assert refusal.value.diagnostics == error.diagnostics
            continue
        result = format_text(text)
        assert remarks(result) == before, text
        assert format_text(result) == result, text
        assert compiled(result) == compiled(text), text
        formatted += result != text
    assert formatted

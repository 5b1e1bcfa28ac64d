"""From a file as it was saved to clean text."""

import codecs
import math
import re
import unicodedata

from trickrules._limits import SOURCE_BYTES
from trickrules.diagnostics import Diagnostic
from trickrules.errors import RulesetError
from trickrules.syntax.source import Source, Span

# ASCII is listed because charset-normalizer settles on plausible UTF-8 only once it has tried both.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# Windows turns a CRLF that is written in text mode into CR CR LF.
LINE_END = re.compile("\r{0,2}\n|[\r\v\x85\u2028\u2029]")
_INVISIBLE = re.compile("[\f\xad\u200b\u200e\u200f\u2060\ufeff]")
_SPACE = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")
_GARBLED = re.compile(r"ï»¿|[^\x00-\x7f]+\Z")
"""What a damaged file decodes to, and no ruleset is: a misread UTF-8 mark, or no ASCII at all."""
_RESAVE = "save the file as plain text in UTF-8"
_MOST_ACCENTS = 30
"""Unicode's own bound for stream-safe text. Normalising a longer run takes quadratic time."""


def decode(data: bytes | str, name: str, *, keeps_spaces: bool = False) -> Source:
    """The text of the file called `name`, as it looks in an editor.

    Line ends become `\\n`, wide and non-breaking spaces become plain ones, zero-width ones go, and
    accents are composed. Raises `RulesetError` for a file that is too large or is not text. Prose
    `keeps_spaces` as they are.

    >>> decode("players 4\\r\\n".encode("utf-16"), "mine.trick").text
    'players 4\\n'
    """
    _check_size(len(data), name)
    typed = data if isinstance(data, str) else data.decode(encoding_of(data, name))
    text = _tidy(typed if keeps_spaces else plainly_spaced(typed))
    _check_plain(Source(name, text))
    if not text.isascii():
        _check_accents(Source(name, text))
        text = _composed(text)
        # Normalising can split a character, and the result must pass when it is decoded again.
        _check_accents(Source(name, text))
    _check_size(len(text.encode()), name)
    return Source(name, text)


def origins(typed: str) -> list[int]:
    """Where each character of some decoded text stood as it was typed, and then where it ended.

    >>> origins("e\\u0301\\r\\nx")
    [0, 2, 4, 5]
    """
    kept = [index for index, char in enumerate(typed) if not _INVISIBLE.match(char)]
    visible = _INVISIBLE.sub("", typed).rstrip("\x1a")
    kept.append(len(typed))
    ends = {found.start(): found.end() for found in LINE_END.finditer(visible)}
    found: list[int] = []
    start = 0
    while start < len(visible):
        end, size = ends.get(start, start + 1), 1
        if start not in ends:
            while end < len(visible) and _joins(visible[start:end], visible[end]):
                end += 1
            size = len(_composed(visible[start:end]))
        found += [kept[start]] * size
        start = end
    return [*found, kept[start]]


def _joins(letter: str, char: str) -> bool:
    """Whether a character is an accent on the letter before it, or composes with it."""
    if char.isascii():
        return False
    is_accent = unicodedata.category(char)[0] == "M"
    return is_accent or _composed(letter + char) != _composed(letter) + _composed(char)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def plainly_spaced(text: str) -> str:
    return _SPACE.sub(" ", text)


def _tidy(text: str) -> str:
    # DOS editors end a file with Ctrl-Z.
    return LINE_END.sub("\n", _INVISIBLE.sub("", text)).rstrip("\x1a")


def _check_size(size: int, name: str) -> None:
    if size > SOURCE_BYTES:
        too_large = Diagnostic(
            code="file-too-large",
            message=f"this file is larger than the limit of {SOURCE_BYTES // 1024} KiB",
            file=name,
            line=1,
            column=1,
            hint="check that it is a ruleset; a long one can be split with `extends`",
        )
        raise RulesetError([too_large])


def _check_plain(source: Source) -> None:
    if junk := _NOT_TEXT.search(source.text):
        message = f"this is not plain text: it holds the code U+{ord(junk[0]):04X}"
        raise _error(source, junk.start(), "not-text", message)
    if source.text.startswith("{\\rtf"):
        raise _error(source, 0, "not-text", "this is rich text (RTF), not plain text")


def _check_accents(source: Source) -> None:
    run = 0
    for offset, char in enumerate(source.text):
        run = run + 1 if char >= "\u0300" and unicodedata.category(char)[0] == "M" else 0
        if run > _MOST_ACCENTS:
            message = f"this is not plain text: one letter has over {_MOST_ACCENTS} accents"
            raise _error(source, offset - run + 1, "not-text", message, "type the word again")


def encoding_of(data: bytes, name: str) -> str:
    """The codec that reads a file and writes it back the same, with any byte order mark.

    Raises `RulesetError` for a file that is too large or is in no encoding that we read.
    """
    _check_size(len(data), name)
    # Imported here, so that a program that loads only bundled games does not wait for it.
    from charset_normalizer import from_bytes

    # Any finite threshold rules out the right encoding of a text that is dense in suit symbols,
    # even against its byte order mark. A comment that says `coding: ...` declares nothing.
    found = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = max(found, key=lambda reading: _likeness(str(reading)), default=None)
    if match is None or _GARBLED.match(_tidy(plainly_spaced(str(match)))):
        shown = Source(name, _tidy(plainly_spaced(data.decode(errors="replace"))))
        _check_plain(shown)
        message = "this file is not in UTF-8, UTF-16 or Windows-1252"
        raise _error(shown, max(shown.text.find("\ufffd"), 0), "bad-encoding", message)
    if match.encoding in ("utf_16", "utf_32"):
        return match.encoding + ("_le" if data.startswith(codecs.BOM_LE) else "_be")
    return match.encoding


def _likeness(text: str) -> tuple[bool, float]:
    """A ruleset is mostly ASCII. The library ranks its readings as prose, which suits mislead."""
    return "\0" not in text, len(text.encode("ascii", "ignore")) / max(len(text), 1)


def _error(
    source: Source, offset: int, code: str, message: str, hint: str = _RESAVE
) -> RulesetError:
    line = source.text.count("\n", 0, offset) + 1
    column = offset - source.text.rfind("\n", 0, offset)
    # A lone surrogate could not be written out with the report.
    shown = Source(source.name, re.sub("[\ud800-\udfff]", "\ufffd", source.text))
    span = Span(shown, offset, offset + 1, line, column)
    return RulesetError([span.diagnostic(code, message, hint)])

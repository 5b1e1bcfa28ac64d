"""Reads a `.po` file, and refuses one that could misspeak."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from itertools import dropwhile
from operator import or_
from pathlib import Path
from typing import Final, TypeAlias

from attrs import evolve, frozen

from trickrules._limits import SOURCE_BYTES
from trickrules.diagnostics import Diagnostic
from trickrules.errors import RulesetError, TranslationError
from trickrules.rules import sources
from trickrules.syntax import decode
from trickrules.syntax.blanks import BLANK
from trickrules.syntax.decoding import encoding_of, plainly_spaced
from trickrules.syntax.source import Source

Key: TypeAlias = tuple[str | None, str]
"""A `msgctxt` and a `msgid`."""

CODE: Final = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8}){0,2}")
"""A language, as `es` or `pt-BR`."""

RULES: Final = "rules"
"""The `msgctxt` of a rulebook's paragraphs. A translation of one may have lines of its own."""
OMITTED: Final = "-"
"""The translation that leaves such a paragraph out."""

_LINE: Final = re.compile(
    r'(?:(msgctxt|msgid_plural|msgid|msgstr)(\[[0-9]\])?\s*)?("(?:[^"\\]|\\[\\"nrt])*+")'
)
_FOLLOWS: Final = {
    "msgctxt": ("", "msgstr", "msgstr[]"),
    "msgid": ("", "msgctxt", "msgstr", "msgstr[]"),
    "msgid_plural": ("msgid",),
    "msgstr": ("msgid",),
    "msgstr[]": ("msgid_plural", "msgstr[]"),
}
"""What each keyword may come after."""
_STEERS: Final = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""Control codes, and those that turn the text around them."""
_PLURAL_FORMS: Final = re.compile(r"\s*nplurals\s*=\s*([1-6])\s*;\s*plural\s*=([^;]+);?\s*")
_WESTERN: Final = re.compile(r"(?i)charset=(iso-?8859-1|latin-?1|cp1252|windows-1252)\b")
_COUNTS_TRIED: Final = range(201)
TWO_FORMS: Final = "nplurals=2; plural=(n != 1);"
"""The rule of a file that gives none, as in gettext."""
_AS_UTF8: Final = "save the file as plain text in UTF-8"


@frozen(eq=False)
class Plurals:
    rule: str
    """As the header's `Plural-Forms` has it."""
    size: int
    _chosen: Callable[[int], int]

    def form(self, count: int) -> int:
        """Which form a count takes. A rule may go wrong only for a count past those tried."""
        try:
            return max(0, min(self._chosen(abs(count)), self.size - 1))
        except ArithmeticError:
            return self.size - 1


def plurals_of(rule: str) -> Plurals:
    """Raises `ValueError` for a rule that cannot be used."""
    from gettext import c2py

    found = _PLURAL_FORMS.fullmatch(rule)
    if found is None:
        raise ValueError("it must give `nplurals`, from 1 to 6, and then `plural`")
    try:
        size, chosen = int(found[1]), c2py(found[2])
        forms = {chosen(count): count for count in reversed(_COUNTS_TRIED)}
    except (SyntaxError, ArithmeticError) as error:
        raise ValueError(error) from None
    for form, count in forms.items():
        if not 0 <= form < size:
            raise ValueError(f"it gives a form for {count} that nplurals={size} does not have")
    return Plurals(rule, size, chosen)


@frozen(eq=False)
class Catalog:
    language: str | None
    entries: Mapping[Key, tuple[str, ...]]
    """Each translation, with its plural forms. Empty and fuzzy ones are left out."""
    plurals: Plurals
    keys: frozenset[Key]
    """Every text in the file, translated or not."""


def read(path: Path) -> Catalog:
    """The catalog in a file, which is read again only when it changes."""
    try:
        status = path.stat()
        return _read(path, (status.st_dev, status.st_ino, status.st_mtime_ns, status.st_size))
    except (OSError, ValueError) as error:
        message = f"cannot read `{path}`: {sources.why_unreadable(error)}"
        raise fault(
            Source(str(path), ""), 1, "unreadable-file", message, "check the path"
        ) from None


def fault(source: Source, line: int, code: str, message: str, hint: str) -> TranslationError:
    shown = source.text.split("\n")[line - 1]
    found = Diagnostic(code=code, message=message, file=source.name, line=line, column=1, hint=hint)
    return TranslationError(evolve(found, source_line=shown, length=len(shown)))


def blanks_of(text: str) -> Counter[str]:
    return Counter(name.strip() for name in BLANK.findall(text))


def _most(texts: tuple[str, ...]) -> Counter[str]:
    """Each blank, as often as any one of some texts has it."""
    return reduce(or_, map(blanks_of, texts))


@lru_cache(maxsize=256)
def _read(path: Path, version: tuple[int, ...]) -> Catalog:
    # Imported here, so that a program that speaks only English does not wait for it.
    from babel.messages.pofile import read_po

    source = _decoded(path)
    entries = _entries(source)
    header = next((entry for entry in entries if entry.is_header), _Entry(1, [], []))
    language, plurals = _header(source, header)
    # Babel is given no more of the header than it needs: it would stop at a badly written date.
    lines = ['msgid ""', f'msgstr "Plural-Forms: nplurals={plurals.size}; plural=0;\\n"']
    by_line: dict[int | None, _Entry] = {}
    for entry in entries:
        if entry is not header:
            if not entry.has_a_text:
                hint = "only the header, of which there is one, has none"
                raise fault(source, entry.line, "bad-syntax", "this `msgid` is empty", hint)
            _check_forms(source, entry, plurals.size)
            keywords = [line.partition(" ")[0] for line in entry.lines]
            by_line[len(lines) + keywords.index("msgid") + 1] = entry
            lines += entry.lines
    found, keys = {}, set()
    for message in read_po(lines, abort_invalid=True):
        if not message.id:
            continue
        line = by_line.pop(message.lineno).line
        originals, forms = (
            (each,) if isinstance(each, str) else tuple(each or ())
            for each in (message.id, message.string)
        )
        # A ruleset's texts have only plain spaces, and so do the names in blanks.
        key = message.context, plainly_spaced(originals[0])
        originals, forms = tuple(map(plainly_spaced, originals)), tuple(map(_as_filled, forms))
        keys.add(key)
        if any(map(str.strip, forms)) and not message.fuzzy:
            if message.context != RULES:
                _check_texts(source, line, originals, forms)
            elif set(map(str.strip, forms)) != {OMITTED}:
                _check_texts(source, line, (*originals, "\n"), forms)
            found[key] = forms
    for entry in by_line.values():
        message_text = "this text is in the file twice"
        raise fault(source, entry.line, "duplicate-text", message_text, "remove one of the two")
    return Catalog(language, found, plurals, frozenset(keys))


def _as_filled(translation: str) -> str:
    return BLANK.sub(lambda blank: plainly_spaced(blank[0]), translation)


def as_typed(path: Path) -> str:
    """A file's own characters, with its line ends and the marks that `read` leaves out."""
    data = sources.contents(path)
    return data.decode(encoding_of(data, str(path))).lstrip("\ufeff").rstrip("\x1a")


def _decoded(path: Path) -> Source:
    data = sources.contents(path)
    try:
        source = decode(data, str(path), keeps_spaces=True)
    except RulesetError as error:
        found = error.diagnostics[0]
        is_large = len(data) > SOURCE_BYTES
        hint = "check that it is a .po file" if is_large else found.hint
        raise TranslationError(evolve(found, hint=hint)) from None
    # Any bytes pass for Windows-1252, so only the header can tell it from Cyrillic or Greek.
    if b"\0" not in data and not _WESTERN.search(source.text):
        try:
            data.decode()
        except UnicodeDecodeError as error:
            line = len(data[: error.end].splitlines())
            line = min(line, source.text.count("\n") + 1)
            raise fault(source, line, "bad-encoding", "this is not UTF-8", _AS_UTF8) from None
    return source


@frozen
class _Entry:
    line: int
    lines: list[str]
    keywords: list[str]

    @property
    def has_a_text(self) -> bool:
        body = dropwhile(lambda line: not line.startswith("msgid "), self.lines)
        first = next((line for line in body if line not in ('msgid ""', '""')), "")
        return first.startswith(('msgid "', '"'))

    @property
    def is_header(self) -> bool:
        return not self.has_a_text and "msgctxt" not in self.keywords


def _entries(source: Source) -> list[_Entry]:
    """Each entry's lines, evenly spaced. Babel alone would misread a lost quote, and go on."""
    entries, flags, last = list[_Entry](), list[str](), ""
    for number, line in enumerate(map(str.strip, source.text.split("\n")), 1):
        if not line or line.startswith("#"):
            # Flags go with the entry below them, even if that is commented out.
            if line.startswith("#~"):
                flags = []
            elif line.startswith("#,"):
                flags.append(line)
            continue
        found = _LINE.fullmatch(line)
        if found is None or (found[2] and found[1] != "msgstr"):
            hint = 'write a keyword and a text in straight quotes, as in `msgstr "…"`'
            hint += ', with \\" for a quote inside it'
            raise fault(source, number, "bad-syntax", "this is not a line of a .po file", hint)
        keyword = (found[1] or "") + "[]" * bool(found[2])
        if last not in _FOLLOWS[keyword] if keyword else not last:
            hint = "an entry is `msgid` and `msgstr`, or `msgid`, `msgid_plural` and `msgstr[0]`…"
            raise fault(source, number, "bad-syntax", "this line is out of place", hint)
        if keyword in ("msgctxt", "msgid") and last != "msgctxt":
            entries.append(_Entry(number, flags, []))
        written = (found[1] or "") + (found[2] or "")
        entries[-1].lines.append(f"{written} {found[3]}".lstrip())
        entries[-1].keywords.append(written)
        flags, last = [], keyword or last
    if not last.startswith("msgstr"):
        message = "this entry has no `msgstr`" if entries else "this file has no entries"
        line_number = entries[-1].line if entries else 1
        raise fault(source, line_number, "bad-syntax", message, "check that the file is whole")
    return entries


def _header(source: Source, header: _Entry) -> tuple[str | None, Plurals]:
    from babel.messages.pofile import unescape

    def wrong(name: str, code: str, message: str, hint: str) -> TranslationError:
        at = source.text.lower().find(f"{name}:")
        line = header.line if at < 0 else source.text.count("\n", 0, at) + 1
        return fault(source, line, code, message, hint)

    text = "".join(unescape(line[line.index('"') :]) for line in header.lines if line[0] != "#")
    pairs = (line.partition(":") for line in plainly_spaced(text).split("\n"))
    fields = {name.strip().lower(): value.strip() for name, _, value in pairs}
    language = fields.get("language") or None
    if language and not CODE.fullmatch(language):
        hint = "write a code, such as `es` or `pt_BR`"
        raise wrong("language", "unknown-language", "this is not a language code", hint)
    try:
        return language, plurals_of(fields.get("plural-forms") or TWO_FORMS)
    except ValueError as error:
        hint = f"for Spanish or English, write `{TWO_FORMS}`"
        message = f"this plural rule cannot be used: {error}"
        raise wrong("plural-forms", "bad-plural-rule", message, hint) from None


def codes(language: str) -> list[str]:
    """A language as files are named for it, and then each wider one: `es_MX` and `es`."""
    first, *rest = re.split("[-_]", language)
    tags = [first.lower(), *(tag.title() if len(tag) == 4 else tag.upper() for tag in rest)]
    return ["_".join(tags[:count]) for count in range(len(tags), 0, -1)]


@lru_cache(maxsize=64)
def locale_of(language: str) -> str:
    """The nearest language whose numbers, lists and plurals Babel knows."""
    from babel.localedata import exists

    return next(filter(exists, codes(language)), "en")


def _check_forms(source: Source, entry: _Entry, size: int) -> None:
    given = [keyword for keyword in entry.keywords if keyword.endswith("]")]
    wanted = [f"msgstr[{index}]" for index in range(size)]
    # A template has two empty forms, however many the language has.
    if given and given != wanted:
        first = next(i for i, line in enumerate(entry.lines) if line.startswith(given[0]))
        if all(line.endswith(' ""') or line == '""' for line in entry.lines[first:]):
            entry.lines[first:] = ['msgstr[0] ""']
            return
        message = f"this entry must have the forms {', '.join(wanted)}"
        hint = "the header's `Plural-Forms` says how many there are"
        raise fault(source, entry.line, "bad-plural-forms", message, hint)


def _check_texts(
    source: Source, line: int, originals: tuple[str, ...], forms: tuple[str, ...]
) -> None:
    original = " ".join(originals)
    wanted, given = _most(originals), _most(forms)
    hint = f"copy these as they are: {', '.join(sorted(f'{{{n}}}' for n in wanted))}"
    hint = hint if wanted else "the original has no placeholders"

    def wrong(code: str, message: str, hint: str = hint) -> TranslationError:
        below = source.text.split("\n")[line - 1 :]
        at = next(i for i, text in enumerate(below) if text.lstrip().startswith("msgstr"))
        return fault(source, line + at, code, message, hint)

    if not all(map(str.strip, forms)):
        raise wrong("bad-plural-forms", "one of these plural forms is empty", "fill in all or none")
    for steering in set(_STEERS.findall("".join(forms))) - (set(original) & set("\n\t")):
        message = f"this translation holds the control code U+{ord(steering):04X}"
        raise wrong("not-text", message, "remove it")
    if unknown := given.keys() - wanted.keys():
        raise wrong("wrong-placeholder", f"the original has no `{{{min(unknown)[:40]}}}`")
    # One plural form may leave out the count, as in "a card", if another has it.
    if missing := wanted.keys() - given.keys():
        raise wrong("wrong-placeholder", f"this translation leaves out `{{{min(missing)}}}`")
    # Sentences nest, so a blank that is repeated at each level could fill the memory.
    if repeated := given - wanted:
        raise wrong("wrong-placeholder", f"this translation repeats `{{{min(repeated)}}}`")
    if any(map(_has_a_lone_brace, forms)) and not _has_a_lone_brace(original):
        raise wrong("wrong-placeholder", "this translation has a brace with no partner")


def _has_a_lone_brace(text: str) -> bool:
    return bool(set("{}") & set(BLANK.sub("", text)))

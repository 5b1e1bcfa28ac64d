"""Writes texts as a `.pot` file, or as a `.po` with the translations that they already have."""

import re
from collections.abc import Iterable
from io import BytesIO
from typing import Final

from babel import messages
from babel.messages.plurals import get_plural
from babel.messages.pofile import write_po

from trickrules.present.translation.catalogs import (
    TWO_FORMS,
    Plurals,
    locale_of,
    plurals_of,
)
from trickrules.present.translation.language import ENGLISH, Language
from trickrules.present.translation.texts import Text

_COUNTS_TRIED: Final = (*range(201), 1_000_000)


def written(texts: Iterable[Text], language: Language | None = None) -> str:
    """A new file. Babel's own header would have the time, and invented addresses."""
    plurals = _plurals(language)
    header = ["MIME-Version: 1.0", "Content-Type: text/plain; charset=UTF-8"]
    header += ["Content-Transfer-Encoding: 8bit", f"Language: {language.code if language else ''}"]
    if language:
        header.append(f"Plural-Forms: {plurals.rule}")
    quoted = "".join(f'"{line}\\n"\n' for line in header)
    return f'msgid ""\nmsgstr ""\n{quoted}{_entries(texts, language or ENGLISH, plurals)}'


def extended(typed: str, texts: Iterable[Text], language: Language, plurals: Plurals) -> str:
    """A file with more texts at its end, so that its comments, drafts and line ends all stay."""
    kept = re.sub(r"charset=[\w-]+", "charset=UTF-8", typed.rstrip(), count=1)
    added = f"\n{_entries(texts, language, plurals)}"
    return kept + (added.replace("\n", "\r\n") if "\r\n" in kept else added)


def _entries(texts: Iterable[Text], language: Language, plurals: Plurals) -> str:
    catalog = messages.Catalog()
    catalog.mime_headers = [("Plural-Forms", plurals.rule)]
    for text in texts:
        forms = _forms(text, language, plurals)
        is_plural = text.plural or len(forms) > 1
        message = catalog.add(
            (text.text, text.plural or text.text) if is_plural else text.text,
            forms if is_plural else forms[0],
            [text.place] if text.place else [],
            auto_comments=[text.note] if text.note else [],
            context=text.context,
        )
        # Babel takes a per cent sign or a brace for Python's formatting, which is never used.
        message.flags.clear()
    body = BytesIO()
    write_po(body, catalog, width=100, omit_header=True, include_lineno=False)
    return f"\n{body.getvalue().decode().rstrip()}\n" if len(catalog) else ""


def _plurals(language: Language | None) -> Plurals:
    """The rule that a language's catalogs already use, or else the one that Babel knows."""
    if language is None:
        return plurals_of(TWO_FORMS)
    if language.catalogs:
        return language.catalogs[0].plurals
    return plurals_of(get_plural(locale_of(language.code)).plural_forms)


def _forms(text: Text, language: Language, plurals: Plurals) -> tuple[str, ...]:
    """A text's translation, which may come from a catalog with another plural rule."""
    entries = (each.entries[text.key] for each in language.catalogs if text.key in each.entries)
    known = next(entries, ("",))
    if not (text.plural or known[1:]):
        return known
    counts = {plurals.form(count): count for count in reversed(_COUNTS_TRIED)}
    return tuple(language.find(*text.key, counts.get(i, 2)) or "" for i in range(plurals.size))

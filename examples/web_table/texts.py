"""The table's own texts, whose catalogs are in `locales/`. It needs no server."""

from collections.abc import Sequence
from pathlib import Path

from trickrules import Game, Narrator

LOCALES = Path(__file__).parent / "locales"


def N_(text: str) -> str:
    """Marks a text for the catalogs, where it is translated later."""
    return text


def languages() -> list[str]:
    return ["en", *sorted(path.stem for path in LOCALES.glob("*.po"))]


def nearest(wish: str) -> str:
    """The table's language for a browser's, such as "es-AR". It is never a path."""
    code = wish.replace("-", "_")
    return next((each for each in (code, code.partition("_")[0]) if each in languages()), "en")


def narrator(
    language: str,
    game: Game | None = None,
    names: Sequence[str] | None = None,
    you: int | None = None,
) -> Narrator:
    return Narrator(game, nearest(language), names, you=you, texts=LOCALES)

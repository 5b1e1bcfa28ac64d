"""Where the grammar, the bundled rulesets and the translations are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries both folders inside the package; a checkout keeps them beside it.
_HOME = _PACKAGE if (_PACKAGE / "grammars").is_dir() else _PACKAGE.parent

GRAMMARS = _HOME / "grammars"
RULESETS = _HOME / "rulesets"
DECKS = RULESETS / "decks"
PARTS = RULESETS / "parts"
LOCALES = _PACKAGE / "locales"

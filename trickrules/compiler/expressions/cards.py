"""What to say of a word that is written like a card, but is not one of this deck."""

from trickrules.compiler.context import Context
from trickrules.compiler.values import Value
from trickrules.diagnostics import meant
from trickrules.syntax import nodes


def looks_like_a_card(name: str) -> bool:
    return name[:1].isdigit() or (2 <= len(name) <= 3 and name.isupper())


def unknown_card(ctx: Context, node: nodes.Name) -> Value:
    pack = ctx.pack
    if node.text in ctx.absent_cards:
        message, hint = f"`{node.text}` is not in this deck", "`without:` leaves it out"
        return ctx.error(node.span, "unknown-card", message, hint)
    word = node.text.upper()
    word = "10" + word[1:] if word.startswith("T") else word
    ranks = " ".join(rank.name for rank in reversed(pack.ranks))
    letters = " ".join(suit.letter for suit in pack.suits)
    hint = f"a card is a rank ({ranks}) and then a suit ({letters})"
    for guess in (word, word[1:] + word[:1]):
        hint = meant(guess) if guess in pack.by_text else hint
    message = f"this deck has no card `{node.text}`"
    return ctx.error(node.span, "unknown-card", message, hint)

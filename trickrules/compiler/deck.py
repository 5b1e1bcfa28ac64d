"""Builds the pack from the `deck:` section and `order:`."""

from collections.abc import Sequence

from attrs import evolve, frozen

from trickrules import _limits, ir
from trickrules.compiler import declarations, symbols
from trickrules.compiler.context import Context
from trickrules.compiler.expressions.walk import Expressions
from trickrules.compiler.model import Model
from trickrules.compiler.values import Scope
from trickrules.ir.pack import Pack, Rank, Suit
from trickrules.ir.types import Kind
from trickrules.rules.in_effect import Rules
from trickrules.rules.report import ErrorLog, suggest
from trickrules.syntax import nodes
from trickrules.syntax.source import Span

_LARGEST_BEFORE_WITHOUT = 8 * _limits.CARDS


@frozen
class Equipment:
    """What must be settled before any of the game's code can be compiled."""

    pack: Pack
    absent_cards: dict[str, bool]
    team_count: int


def prepare(rules: Rules, report: ErrorLog, model: Model | None) -> Equipment:
    suits, ranks = rules.words("deck", "suits"), rules.words("deck", "ranks")
    if suits is None or ranks is None:
        report.raise_errors()
        message = (
            "the ruleset has no deck" if suits is ranks else "the deck needs `suits:` and `ranks:`"
        )
        hint = "add `deck french`, or a `deck:` section with `suits:` and `ranks:`"
        report.fatal((suits or ranks or rules.header).span, "missing-section", message, hint)
    extras = _extras(rules.words("deck", "extra"), report)
    whole = _whole_pack(rules, suits, ranks, [word for word, _ in extras], report)

    draft = Context(rules, whole, rules.seat_count, report, model)
    declarations.add_built_ins(draft)
    if rules.named_values or any(isinstance(d, nodes.Choice) for d in rules.declarations.values()):
        symbols.add_symbols(draft)
    compiler = Expressions(draft)
    errors = report.count
    condition = rules.expression("deck", "without")
    stocked = _kept(compiler, rules.stock_gaps)
    kept = [a and b for a, b in zip(stocked, _kept(compiler, condition), strict=True)]
    is_whole = report.count == errors
    copies = _copies(compiler)
    counts = [copies] * (len(whole.cards) - len(extras)) + [count for _, count in extras]
    counts = [count if keep else 0 for count, keep in zip(counts, kept, strict=True)]
    if not 0 < sum(counts) <= _limits.CARDS:
        _bad_size(sum(counts), _deck_span(rules), report)
    cards = tuple(
        card for card, count in zip(whole.cards, counts, strict=True) for _ in range(count)
    )
    pack = evolve(whole, cards=cards)
    if is_whole:
        _check_order(rules.words("ranking", "order"), pack, report)

    # By spelling, which errs towards yes. A no makes it an error to name an absent card, so a
    # finer answer would refuse rulesets that load.
    varies = condition is not None and any(
        isinstance(node, nodes.Name)
        and node.text in {"seat_count", *rules.values, *rules.declarations}
        for node in nodes.walk(condition)
    )
    absent = {whole.text(c): varies and stocked[c] for c, keep in enumerate(kept) if not keep}
    return Equipment(pack, absent, _team_count(compiler))


def _whole_pack(
    rules: Rules, suits: nodes.Words, ranks: nodes.Words, extras: list[nodes.Word], report: ErrorLog
) -> Pack:
    """One of every card. Its place depends on the deck alone, so that `order:` changes no deal."""
    suit_words = _distinct(suits.words, "suit", report)
    rank_words = _distinct([*extras, *ranks.words], "rank", report)
    plain = [word for word in rank_words if word not in extras]
    if len(suit_words) * len(plain) > _LARGEST_BEFORE_WITHOUT or not (suit_words and plain):
        _bad_size(len(suit_words) * len(plain), _deck_span(rules), report)

    order = rules.words("ranking", "order")
    listed = [word.name.text for word in (order.words if order else rank_words)]
    places = {name: -index for index, name in reversed(list(enumerate(listed)))}
    ascending = sorted(rank_words, key=lambda w: places.get(w.name.text, -len(listed)))
    number = {word.name.text: index for index, word in enumerate(ascending)}
    cards = [(s, number[w.name.text]) for s in range(len(suit_words)) for w in reversed(plain)]
    joiner = rules.words("deck", "of")
    pack = Pack(
        tuple(_suit(word, suit_words) for word in suit_words),
        tuple(Rank(word.name.text, (word.label or word.name).text) for word in ascending),
        (*cards, *((ir.NONE, number[word.name.text]) for word in extras)),
        joiner.words[0].name.text if joiner and joiner.words else "of",
    )
    if len({pack.text(card).casefold() for card in range(len(pack.cards))}) < len(pack.cards):
        message = "two different cards of this deck would be written alike"
        report.fatal(_deck_span(rules), "bad-deck", message, "rename a suit or a rank")
    return pack


def _suit(word: nodes.Word, everyone: Sequence[nodes.Word]) -> Suit:
    """A suit is written with as many of its first letters as tell it from the others."""
    name = word.name.text
    others = [other.name.text.upper() for other in everyone if other is not word]
    prefixes = (name[:length].upper() for length in range(1, len(name)))
    letter = next((p for p in prefixes if not any(o.startswith(p) for o in others)), name.upper())
    return Suit(name, letter, word.label.text if word.label else letter)


def _distinct(words: Sequence[nodes.Word], what: str, report: ErrorLog) -> list[nodes.Word]:
    if len(words) > _limits.SYMBOLS:
        message = f"a deck can have at most {_limits.SYMBOLS} {what}s"
        report.fatal(words[_limits.SYMBOLS].span, "limit", message, "list fewer")
    found: dict[str, nodes.Word] = {}
    for word in words:
        if found.setdefault(word.name.text, word) is not word:
            message = f"the {what} `{word.name.text}` is listed twice"
            report.error(word.span, "duplicate-name", message, "keep one of them")
    return list(found.values())


def _extras(setting: nodes.Words | None, report: ErrorLog) -> list[tuple[nodes.Word, int]]:
    """`extra: JOKER 2`: names, each with how many there are if more than one."""
    extras: list[tuple[nodes.Word, int]] = []
    for word in setting.words if setting else ():
        count = Rank(word.name.text, "").face
        if count is None:
            extras.append((word, 1))
        elif extras:
            extras[-1] = (extras[-1][0], count)
        else:
            hint = "write the name and then how many, as in `extra: JOKER 2`"
            report.error(word.span, "bad-deck", "this number comes before any name", hint)
    return extras


def _kept(compiler: Expressions, condition: nodes.Expression | None) -> list[bool]:
    ctx = compiler.ctx
    each = ctx.store.elements(Kind.CARD, ctx.rules.header.span)
    if condition is not None:
        errors = ctx.report.count
        test = compiler.card_condition(condition, each.term)
        if ctx.report.count == errors and (column := each.column(test)) is not None:
            return [not left_out for left_out in column]
        if ctx.report.count == errors:
            compiler.not_constant(condition.span, test, "`without:`")
    return [True] * each.size


def _copies(compiler: Expressions) -> int:
    node = compiler.ctx.rules.expression("deck", "copies")
    count = compiler.constant(node, Scope(), "`copies:`") if node else None
    if node and count is not None and count < 1:
        compiler.ctx.error(
            node.span, "bad-deck", f"a deck cannot have {count} copies", "write 1 or more"
        )
    return max(count or 1, 1)


def _team_count(compiler: Expressions) -> int:
    ctx = compiler.ctx
    node, seats = ctx.rules.teams, ctx.seats.count
    count = compiler.constant(node.count, Scope(), "the number of teams") if node else None
    if node is None or count is None:
        return seats
    if count < 1 or seats % count:
        message = f"{seats} players do not make {count} equal teams"
        ctx.error(node.count.span, "bad-players", message, "change `players` or `teams`")
        return seats
    return count


def _check_order(order: nodes.Words | None, pack: Pack, report: ErrorLog) -> None:
    if order is None:
        return
    names = [rank.name for rank in reversed(pack.ranks)]
    listed = _distinct(order.words, "rank", report)
    in_play = {pack.ranks[rank].name for rank in pack.rank_of}
    missing = [n for n in names if n in in_play and all(w.name.text != n for w in listed)]
    invented = [word for word in listed if word.name.text not in names]
    for word in invented:
        hint = suggest(word.name.text, missing or names, "missing ranks" if missing else "ranks")
        report.error(word.name.span, "bad-order", f"this deck has no rank `{word.name.text}`", hint)
    if missing and not invented:
        message = f"`order:` leaves out {', '.join(missing)}"
        hint = "list every rank from high to low, or remove cards with `without:`"
        report.error(order.name.span, "bad-order", message, hint)


def _deck_span(rules: Rules) -> Span:
    settings = (rules.settings.get(("deck", name)) for name in ("copies", "extra", "without"))
    own = next((setting for setting in settings if setting), None)
    return (own or rules.stock_deck or rules.settings["deck", "suits"]).span


def _bad_size(size: int, span: Span, report: ErrorLog) -> None:
    if size == 0:
        report.fatal(span, "bad-deck", "the deck has no cards", "leave some cards in it")
    message = f"the deck has {size} cards, and the most is {_limits.CARDS}"
    report.fatal(span, "limit", message, "use fewer copies, suits or ranks")

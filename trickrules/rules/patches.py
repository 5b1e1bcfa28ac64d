"""Applies parents, parts, children and variants, which are all patches, to give the rules."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeGuard, TypeVar

from attrs import evolve, frozen

from trickrules import _limits
from trickrules.diagnostics import Hint, Mend
from trickrules.errors import RulesetError
from trickrules.rules import inheritance, nested, options, placement
from trickrules.rules.in_effect import (
    RULE_SECTIONS,
    Declaration,
    Option,
    OptionValue,
    Rules,
    is_on,
    variant_key,
)
from trickrules.rules.report import ErrorLog, suggest
from trickrules.rules.sources import Sources, deck_names, is_part
from trickrules.syntax import nodes, parse
from trickrules.syntax.source import Span

_Named = TypeVar("_Named", nodes.Rule, nodes.Step, nodes.May, nodes.Invariant)
_KINDS = {
    nodes.Variable: "variable",
    nodes.Pile: "pile",
    nodes.Pot: "pot",
    nodes.Define: "define",
    nodes.Display: "display",
    nodes.Procedure: "procedure",
    nodes.Table: "table",
    nodes.Choice: "choice",
}

_NEW = "(new)"
"""The part that a patch changes by adding an item. A later patch may build on such an item."""


@frozen
class _Change:
    """Who changed an item, or one part of it, and where."""

    patch: str
    is_variant: bool
    part: str | None
    span: Span


def resolve(
    sources: Sources, given: Mapping[str, object], report: ErrorLog, *, mix_freely: bool = False
) -> Rules:
    """The rules in effect for the caller's options. `mix_freely` overlooks clashing variants."""
    files = inheritance.trees(sources)
    header = _header(parse(sources.files[-1]), report)
    # A patch from `Game.extend` needs no `game` line, and goes by its parent's.
    header = next(filter(None, (parse(source).header for source in sources.files)), header)
    parts = frozenset(part.source for part in sources.parts)
    patcher = _Patcher(Rules(header, parts), report, mix_freely)
    active = _active_variants(files, given, report)
    for source, file in zip(sources.in_order, files, strict=True):
        name = file.header.name.text if file.header else source.name
        patcher.rules.examples.clear()
        patcher.apply(f"`{name}`", None, file.items)
        for variant in _among(file, patcher.rules.variants):
            options.check_switch(patcher.rules, variant, report)
        for item in _among(file, active):
            patcher.apply(f"the variant `{variant_key(item)}`", variant_key(item), item.items)
    rules = patcher.rules
    _offer_dormant_options(rules, active)
    _add_stock_deck(rules, sources, report)
    options.read_table_sizes(rules, report)
    return rules


def still_in_force(
    sources: Sources, chosen: Mapping[str, OptionValue], given: Mapping[str, object]
) -> dict[str, OptionValue]:
    """The keywords of `load` that outlast a patch, which is the first file, and `given` ones."""
    items = parse(sources.files[0]).items
    gone = {item.name.text for item in items if isinstance(item, nodes.Option) or _drops(item)}
    gone |= {"players" for item in items if isinstance(item, nodes.Players)}
    kept = {name: value for name, value in chosen.items() if name not in gone}
    try:
        rules = resolve(sources, {**kept, **given}, ErrorLog())
    except RulesetError:
        # Compiling reports it, beside the other mistakes.
        return kept
    values = {name: option.default for name, option in rules.options.items()} | kept | dict(given)

    def has_a_place(name: str) -> bool:
        if name == "players":
            return kept[name] in rules.seat_counts
        option = rules.options.get(name)
        return option is not None and (not option.needs or is_on(option.needs, values))

    return {name: value for name, value in kept.items() if has_a_place(name)}


def _header(file: nodes.Ruleset, report: ErrorLog) -> nodes.Header:
    if file.header:
        return file.header
    span = file.items[0].span if file.items else file.span
    hint = 'begin with a line such as `game Mine "One line about it"`'
    if is_part(file):
        hint += "; or, if it is a part, load a game that names it after `use`"
    report.error(span, "missing-section", "the ruleset has no `game` line", hint)
    if not file.items:
        report.raise_errors()
    return nodes.Header(span, nodes.Name(span, "this game"), None, None)


def _in_order(items: Iterable[nodes.Item]) -> list[nodes.Item]:
    """Variants come and go first, so that `option NAME = true` finds one further down."""
    return sorted(items, key=lambda item: not (isinstance(item, nodes.Variant) or _drops(item)))


def _drops(item: nodes.Item) -> TypeGuard[nodes.Drop]:
    return isinstance(item, nodes.Drop) and item.kind == "variant"


def _active_variants(
    files: Sequence[nodes.Ruleset], given: Mapping[str, object], report: ErrorLog
) -> dict[str, nodes.Variant]:
    """Patches apply in order, but any of them may switch an earlier or later variant on or off."""
    active: dict[str, nodes.Variant] = {}
    passes = 0
    while (settled := _switched_on(files, given, active)).keys() != active.keys():
        passes += 1
        if passes > _limits.NESTING:
            name = (active | settled)[min(active.keys() ^ settled.keys())].name
            message = f"the variants that switch `{name.text}` on and off never settle"
            report.fatal(name.span, "cycle", message, "let fewer variants switch one another")
        active = settled
    return active


def _switched_on(
    files: Sequence[nodes.Ruleset], given: Mapping[str, object], active: Mapping[str, nodes.Variant]
) -> dict[str, nodes.Variant]:
    """The variants that are on, once the files and some of their variants have had their say."""
    variants: dict[str, nodes.Variant] = {}
    switches: dict[str, object] = {}
    for file in files:
        patched = (item for variant in _among(file, active) for item in variant.items)
        for item in (*_in_order(file.items), *patched):
            if isinstance(item, nodes.Variant) and variant_key(item) not in variants:
                variants[variant_key(item)], switches[variant_key(item)] = item, False
            elif isinstance(item, nodes.Option):
                switches[item.name.text] = nodes.literal(item.default)
            elif _drops(item):
                variants.pop(variant_key(item), None)
    switches |= given
    return {name: variant for name, variant in variants.items() if is_on(name, switches)}


def _among(file: nodes.Ruleset, active: Mapping[str, nodes.Variant]) -> list[nodes.Variant]:
    """A file's own active variants. A child may drop one and declare another of that name."""
    variants = (item for item in file.items if isinstance(item, nodes.Variant))
    return [variant for variant in variants if active.get(variant_key(variant)) is variant]


def _offer_dormant_options(rules: Rules, active: Mapping[str, nodes.Variant]) -> None:
    for name, variant in rules.variants.items():
        for item in () if name in active else variant.items:
            if isinstance(item, nodes.Option) and item.name.text not in rules.options:
                options.declare(rules, item, name, ErrorLog())


def _add_stock_deck(rules: Rules, sources: Sources, report: ErrorLog) -> None:
    name = rules.stock_deck
    if name is None:
        return
    source = dict(sources.decks).get(name.text)
    if source is None:
        hint = suggest(name.text, deck_names(), "stock decks")
        report.fatal(name.span, "unknown-deck", f"there is no stock deck `{name.text}`", hint)
    for section in parse(source).items:
        for item in section.items if isinstance(section, nodes.Section) else ():
            if isinstance(item, nodes.Words):
                rules.settings.setdefault(("deck", item.name.text), item)
            elif isinstance(item, nodes.Setting) and item.name.text == "without":
                rules.stock_gaps = item.values[0]


class _Patcher:
    def __init__(self, rules: Rules, report: ErrorLog, mix_freely: bool) -> None:
        self.rules = rules
        self._report = report
        self._mix_freely = mix_freely
        self._changes: dict[str, list[_Change]] = {}
        self._given: set[str] = set()
        self._added: set[tuple[str, str]] = set()
        self._patch = ""
        self._variant: str | None = None

    def apply(self, patch: str, variant: str | None, items: Iterable[nodes.Item]) -> None:
        self._patch, self._variant, self._given = patch, variant, set()
        for item in _in_order(items):
            self._item(item)

    def _item(self, item: nodes.Item, homes: tuple[str, ...] = ()) -> None:
        """Apply an item that stands in no section, in one, or in `lead, follow:`."""
        rules, section = self.rules, min(homes, default=None)
        if not placement.belongs(item, section, self._variant is not None, self._report):
            rules.lost |= {n.name.text for n in nodes.walk(item) if isinstance(n, Declaration)}
            return
        match item:
            case nodes.Section():
                self._section(item)
            case nodes.Variant():
                self._declare_variant(item)
            case nodes.Players():
                self._give("`players`", item.span)
                rules.players = item
            case nodes.Teams():
                self._give("`teams`", item.span)
                rules.teams = item
            case nodes.Option():
                if item.name.text not in rules.variants:
                    part = _NEW if item.description else None
                    self._give(f"the option `{item.name.text}`", item.name.span, part)
                options.declare(rules, item, self._variant, self._report)
            case nodes.Setting() | nodes.Words():
                self._give(f"`{item.name.text}:` in `{section}:`", item.name.span)
                rules.settings[section or "", item.name.text] = item
            case nodes.Choice():
                self._declare(item, section)
                for table in item.tables:
                    self._item(table, homes)
            case nodes.Table(merge=True):
                self._merge(item)
            case nodes.Variable() | nodes.Pile() | nodes.Pot() | nodes.Table():
                self._declare(item, section)
            case nodes.Define() | nodes.Procedure():
                self._declare(item, section)
            case nodes.May():
                self._add_may(item, homes)
            case nodes.Rule():
                self._add("rule", item, item.placement, rules.rules, homes)
            case nodes.Step():
                self._add("step", item, item.placement, rules.steps | rules.card_steps, homes)
            case nodes.Invariant():
                self._add("invariant", item, None, {"": rules.invariants}, ("",))
            case nodes.Example():
                rules.examples.append(item)
            case nodes.Replace(item=nodes.Require() as new):
                self._patch_everywhere("require", nodes.Require, new.name, new, {})
            case nodes.Replace(item=nodes.Rule() as new):
                self._patch_everywhere("rule", nodes.Rule, new.name, new, rules.rules)
            case nodes.Replace(item=nodes.May() as new):
                self._patch_everywhere("may", nodes.May, new.verb, new, rules.mays)
            case nodes.Replace(item=nodes.Step() as new):
                self._replace("step", new, new.placement, rules.steps | rules.card_steps)
            case nodes.Replace(item=nodes.Invariant() as new):
                self._replace("invariant", new, None, {"": rules.invariants})
            case nodes.Drop():
                self._drop(item)

    def _section(self, section: nodes.Section) -> None:
        kind = section.kind.text
        self.rules.has_betting |= kind == "betting"
        if section.base:
            self._give("the stock deck", section.base.span)
            self.rules.stock_deck = section.base
            for name in ("suits", "ranks", "of"):
                self.rules.settings.pop(("deck", name), None)
        for item in section.items:
            is_joint = section.also and isinstance(item, nodes.Rule | nodes.Step | nodes.May)
            self._item(item, RULE_SECTIONS if is_joint else ("lead" if section.also else kind,))

    def _declare_variant(self, variant: nodes.Variant) -> None:
        name = variant_key(variant)
        if name in self.rules.options or name in self.rules.variants or name == "players":
            message = f"there is already an option or variant called `{name}`"
            self._report.error(variant.name.span, "duplicate-name", message, "choose another name")
            return
        self.rules.variants[name] = variant
        if variant.value is None:
            option = Option(name, False, variant.description.text, is_variant=True)
            self.rules.options[name] = option

    def _declare(self, item: Declaration, section: str | None) -> None:
        name = item.name.text
        old = self.rules.declarations.get(name)
        if old is not None and type(old) is not type(item):
            message = f"`{name}` is already a {_KINDS[type(old)]}, at {_place(old.span)}"
            self._report.error(item.name.span, "duplicate-name", message, "choose another name")
            return
        if isinstance(old, nodes.Table) and isinstance(item, nodes.Table):
            if item.choice != old.choice and (item.choice or section == "deck"):
                owner = f"`{old.choice}`" if old.choice else "the deck"
                message = f"`{name}` is already a table of {owner}, at {_place(old.span)}"
                self._report.error(item.name.span, "duplicate-name", message, "choose another name")
                return
            item = evolve(item, choice=old.choice)
        self._give(f"the {_KINDS[type(item)]} `{name}`", item.name.span)
        self.rules.declarations[name] = item
        self.rules.lasting.discard(name)
        if section == "match":
            self.rules.lasting.add(name)

    def _merge(self, patch: nodes.Table) -> None:
        name = patch.name.text
        old = self.rules.declarations.get(name)
        if not isinstance(old, nodes.Table):
            tables = (n for n, d in self.rules.declarations.items() if isinstance(d, nodes.Table))
            self._missing("table", patch.name, tables)
            return
        keys = {entry.key.text for entry in patch.entries}
        for entry in patch.entries:
            self._touch(f"the table `{name}`", entry.key.span, entry.key.text)
        kept = tuple(entry for entry in old.entries if entry.key.text not in keys)
        self.rules.declarations[name] = evolve(old, entries=kept + patch.entries)

    def _add(
        self,
        kind: str,
        item: _Named,
        where: nodes.Placement | None,
        lists: Mapping[str, list[_Named]],
        homes: tuple[str, ...],
    ) -> None:
        name = nested.name_of(item)
        if (kind, name.text) in self._added and (found := _find(name.text, lists)):
            if not self._touch(f"the {kind} `{name.text}`", name.span, _NEW):
                place = _place(found[0][0][found[0][1]].span)
                message = f"there is already a {kind} called `{name.text}`, at {place}"
                words = f"choose another name, or write `replace {kind} {name.text}`"
                hint = Hint(words, Mend("replace ", (item.span.start, item.span.start)))
                self._report.error(name.span, "duplicate-name", message, hint)
            return
        self._added.add((kind, name.text))
        if self._variant and not self._mix_freely:
            self._touch(f"the {kind} `{name.text}`", name.span, _NEW)
        own = {home: lists[home] for home in homes}
        anchors = self._locate(kind, where.anchor, own or lists) if where else []
        for items, index in anchors:
            items.insert(index + bool(where and where.side == "after"), item)
        # In `lead, follow:`, the item goes last in a section that lacks its anchor.
        for items in own.values() if anchors or not where else ():
            if not any(items is placed for placed, _ in anchors):
                items.append(item)

    def _add_may(self, may: nodes.May, homes: tuple[str, ...]) -> None:
        """A verb may mean one thing to the leader and another to a follower."""
        self._add("may", may, None, {home: self.rules.mays[home] for home in homes}, homes)

    def _replace(
        self,
        kind: str,
        item: _Named,
        where: nodes.Placement | None,
        lists: Mapping[str, list[_Named]],
    ) -> None:
        found = self._take(kind, nested.name_of(item), lists)
        if found and where and (anchors := self._locate(kind, where.anchor, lists)):
            placed = {id(items): (items, i + (where.side == "after")) for items, i in anchors}
            # An item keeps to its own sections, unless the anchor is in none of them.
            if any(id(items) in placed for items, _ in found):
                found = [placed.get(id(items), (items, index)) for items, index in found]
            else:
                found = list(placed.values())
        for items, index in found:
            items.insert(index, item)

    def _take(
        self, kind: str, name: nodes.Name, lists: Mapping[str, list[_Named]]
    ) -> list[tuple[list[_Named], int]]:
        """Remove an item, and say where it stood."""
        if self._touch(f"the {kind} `{name.text}`", name.span):
            return []
        found = self._locate(kind, name, lists)
        for items, index in found:
            del items[index]
        return found

    def _drop(self, drop: nodes.Drop) -> None:
        rules, name = self.rules, drop.name
        match drop.kind:
            case "rule":
                self._patch_everywhere("rule", nodes.Rule, name, None, rules.rules)
            case "may":
                self._patch_everywhere("may", nodes.May, name, None, rules.mays)
            case "require":
                self._patch_everywhere("require", nodes.Require, name, None, {})
            case "step":
                self._take("step", name, rules.steps | rules.card_steps)
            case "invariant":
                self._take("invariant", name, {"": rules.invariants})
            case "display":
                self._drop_display(name)
            case "variant" if rules.variants.pop(variant_key(drop), None):
                rules.options.pop(variant_key(drop), None)
            case "variant":
                whole = name.span.through((drop.value or name).span)
                self._missing("variant", nodes.Name(whole, variant_key(drop)), rules.variants)

    def _drop_display(self, name: nodes.Name) -> None:
        declared = self.rules.declarations
        known = [key for key, item in declared.items() if isinstance(item, nodes.Display)]
        if self._touch(f"the display `{name.text}`", name.span):
            return
        if name.text in known:
            del declared[name.text]
        else:
            self._missing("display", name, known)

    def _patch_everywhere(
        self,
        kind: str,
        node_type: type[nested.Nested],
        name: nodes.Name,
        new: Any,
        outermost: Mapping[str, list[Any]],
    ) -> None:
        """Replace or drop every such item of a name, in the sections of a trick and in blocks."""
        rules = self.rules
        known = [nested.name_of(item).text for items in outermost.values() for item in items]
        if name.text in known and new:
            self._replace(kind, new, getattr(new, "placement", None), outermost)
        elif name.text in known:
            self._take(kind, name, outermost)
        elif self._touch(f"the {kind} `{name.text}`", name.span):
            return
        for holder in list(rules.blocks()):
            own = nested.names(holder, node_type)
            known += own
            if name.text in own and holder is not new:
                what = _KINDS.get(type(holder)) or type(holder).__name__.lower()
                self._touch(f"the {what} `{nested.name_of(holder).text}`", name.span, name.text)
                rules.swap(holder, nested.replaced(holder, node_type, name.text, new))
        if name.text not in known:
            self._missing(kind, name, known)

    def _locate(
        self, kind: str, name: nodes.Name, lists: Mapping[str, list[_Named]]
    ) -> list[tuple[list[_Named], int]]:
        found = _find(name.text, lists)
        if not found:
            known = (nested.name_of(item).text for items in lists.values() for item in items)
            self._missing(kind, name, known)
        return found

    def _missing(self, kind: str, name: nodes.Name, known: Iterable[str]) -> None:
        message = f"there is no {kind} `{name.text}` here"
        hint = suggest(name.text, known, f"{kind}s")
        for change in self._changes.get(f"the {kind} `{name.text}`", []):
            if change.patch != self._patch and change.part is None:
                message = (
                    f"{self._patch} needs the {kind} `{name.text}`, which {change.patch} drops"
                )
                hint = f"it is dropped at {_place(change.span)}"
        self._report.error(name.span, "patch-names-nothing", message, hint)

    def _give(self, item: str, span: Span, part: str | None = None) -> None:
        """Note an item that may take the place of an earlier patch's, but not of this one's."""
        if item in self._given:
            self._report.error(span, "duplicate-name", f"{item} is given twice", "keep one of them")
        self._given.add(item)
        self._touch(item, span, part)

    def _touch(self, item: str, span: Span, part: str | None = None) -> bool:
        """Note a change, and say whether it clashes with one that a variant made."""
        changes = self._changes.setdefault(item, [])
        for other in changes:
            overlaps = other.part in (None, part) or (part is None and other.part != _NEW)
            if (
                other.is_variant
                and other.patch != self._patch
                and overlaps
                and not self._mix_freely
            ):
                message = f"{other.patch} and {self._patch} both change {item}"
                place = _place(other.span)
                hint = (
                    f"the other change is at {place}; use one, or let each change its own `define`"
                )
                self._report.error(span, "patch-conflict", message, hint)
                return True
        changes.append(_Change(self._patch, self._variant is not None, part, span))
        return False


def _place(span: Span) -> str:
    return f"{span.source.name}:{span.line}"


def _find(name: str, lists: Mapping[str, list[_Named]]) -> list[tuple[list[_Named], int]]:
    """Where the item of a name stands. One in `lead, follow:` stands in two lists."""
    return [
        (items, index)
        for items in lists.values()
        for index, item in enumerate(items)
        if nested.name_of(item).text == name
    ]

"""Which items belong in which section."""

from trickrules.diagnostics import did_you_mean
from trickrules.rules.in_effect import RULE_SECTIONS, SETTINGS, STEP_SECTIONS
from trickrules.rules.report import ErrorLog, suggest
from trickrules.syntax import nodes

_SECTIONS: dict[type, tuple[str, tuple[str, ...]]] = {
    nodes.Rule: ("a rule", RULE_SECTIONS),
    nodes.Step: ("a step", (*STEP_SECTIONS, *RULE_SECTIONS)),
    nodes.May: ("a `may` outside an `ask`", RULE_SECTIONS),
    nodes.Variable: ("a variable", ("round", "match")),
    nodes.Pile: ("a pile", ("round", "match")),
    nodes.Pot: ("a pot", ("betting",)),
}
_OUTERMOST: dict[type, str] = {
    nodes.Section: "a section",
    nodes.Use: "`use`",
    nodes.Players: "`players`",
    nodes.Teams: "`teams`",
    nodes.Option: "an option",
    nodes.Variant: "a variant",
    nodes.Example: "an example",
}


def belongs(item: nodes.Item, section: str | None, in_variant: bool, report: ErrorLog) -> bool:
    """Whether an item may stand here. If not, the report says where it goes."""
    errors = report.count
    if isinstance(item, nodes.Setting | nodes.Words):
        _check_setting(item, section, report)
    elif type(item) in _SECTIONS:
        what, homes = _SECTIONS[type(item)]
        placed = section is None and isinstance(item, nodes.Rule | nodes.Step) and item.placement
        if section not in homes and not placed:
            _misplaced(item, what, section, homes, report)
    elif section is not None and type(item) in _OUTERMOST:
        message = f"{_OUTERMOST[type(item)]} cannot stand inside `{section}:`"
        report.error(item.span, "misplaced", message, "indent it less")
    elif in_variant and _is_for_files(item):
        message, hint = "this cannot stand inside a variant", "move it to the left margin"
        report.error(item.span, "misplaced", message, hint)
    elif isinstance(item, nodes.Section):
        _check_section(item, report)
    return report.count == errors


def may_hold(section: str | None, kind: type) -> bool:
    """Whether some item of a kind can stand in a section, or with `None`, outside all."""
    if kind in _SECTIONS:
        return section in _SECTIONS[kind][1] or (not section and kind in (nodes.Rule, nodes.Step))
    return section is None or kind not in _OUTERMOST


def _is_for_files(item: nodes.Item) -> bool:
    return isinstance(item, nodes.Variant | nodes.Use) or (
        isinstance(item, nodes.Drop) and item.kind == "variant"
    )


def _check_section(section: nodes.Section, report: ErrorLog) -> None:
    kind = section.kind
    if kind.text not in SETTINGS:
        message = f"there is no section `{kind.text}:`"
        report.error(
            kind.span, "unknown-section", message, suggest(kind.text, SETTINGS, "sections")
        )
    elif section.also and {kind.text, section.also.text} != set(RULE_SECTIONS):
        message = "only `lead` and `follow` can share a section"
        report.error(section.also.span, "misplaced", message, "write `lead, follow:`")
    elif section.base and kind.text != "deck":
        message = f"`{kind.text}:` takes no name"
        report.error(section.base.span, "misplaced", message, f"write `{kind.text}:`")


def _check_setting(
    item: nodes.Setting | nodes.Words, section: str | None, report: ErrorLog
) -> None:
    name = item.name.text
    own = SETTINGS.get(section or "", ())
    homes = tuple(home for home, names in SETTINGS.items() if name in names)
    if name in own:
        if (
            isinstance(item, nodes.Setting)
            and len(item.values) > 1
            and name not in ("trumps", "free", "yields")
        ):
            hint = "join conditions with `and` or `or`"
            report.error(item.values[1].span, "bad-setting", f"`{name}:` takes one value", hint)
    elif homes:
        _misplaced(item, f"`{name}:`", section, homes, report)
    elif section is None:
        hint = suggest(name, SETTINGS, "sections")
        report.error(item.name.span, "unknown-section", f"there is no section `{name}:`", hint)
    else:
        hint = did_you_mean(name, own) or suggest(name, own, f"settings of `{section}:`")
        message = f"`{section}:` has no setting `{name}:`"
        report.error(item.name.span, "unknown-setting", message, hint)


def _misplaced(
    item: nodes.Item, what: str, section: str | None, homes: tuple[str, ...], report: ErrorLog
) -> None:
    where = f"in `{section}:`" if section else "outside a section"
    hint = "put it under " + " or ".join(f"`{home}:`" for home in homes)
    report.error(item.span, "misplaced", f"{what} cannot stand {where}", hint)

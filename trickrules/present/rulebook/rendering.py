"""Lays a document out for a terminal, as Markdown or as JSON. A ruleset's words stay plain text."""

import re
from collections.abc import Iterator
from typing import Any, Final

from rich.console import Console
from rich.table import Table
from rich.text import Text

from trickrules.present.rulebook.document import (
    Block,
    Document,
    Grid,
    Item,
    Listing,
    runs,
    unmarked,
)

_WIDEST: Final = 100
_LONGEST_UNBROKEN: Final = 24
_MARKUP: Final = re.compile(
    r"""(?x)
      [\\`*{}\[\]<>&|\#~^$]
    | (?<![^\W_]) _ | _ (?![^\W_])  # an underscore, but for one inside a word
    | (?<=[-+=]) [-+=]  # doubled signs, which extensions read
    | ^ [-+!?] (?=[\ !?]) | (?<=^\d) \.  # what could begin a list or a note
    """
)


def print_document(document: Document, console: Console) -> None:
    console.print(Text(document.title, "bold underline"))
    if document.description:
        _print_item(Item(document.description), console, "", "")
    for part in document.parts:
        console.print()
        console.print(Text(part.title, "bold cyan"))
        for block in part.blocks:
            match block:
                case Item():
                    _print_item(block, console, "  ", "")
                case Listing():
                    for number, item in enumerate(block.items, 1):
                        _print_item(item, console, "  ", f"{number}. " if block.numbered else "- ")
                case Grid():
                    print_grid(block, console, "  ")


def _styled(text: str) -> Text:
    return Text.assemble(*((piece, "italic" if is_term else "") for piece, is_term in runs(text)))


def _print_item(item: Item, console: Console, indent: str, bullet: str) -> None:
    text = _styled(item.text)
    if lead := item.lead:
        text = Text.assemble((lead, "yellow" if item.is_ruling else "bold"), " ", text)
    hanging = indent + " " * len(bullet)
    width = max(min(console.width, _WIDEST) - len(hanging), 20)
    for index, line in enumerate(text.wrap(console, width)):
        line.rstrip()
        console.print(Text(hanging if index else indent + bullet) + line, soft_wrap=True)
    for child in item.children:
        _print_item(child, console, hanging, "- ")


def print_grid(grid: Grid, console: Console, indent: str = "") -> None:
    table = Table(box=None, pad_edge=False, header_style="bold")
    for title, *cells in zip(grid.header, *grid.rows, strict=True):
        is_prose = any(len(cell) > _LONGEST_UNBROKEN and " " in cell for cell in cells)
        table.add_column(title, overflow="fold", no_wrap=not is_prose and title != grid.header[-1])
    for row in grid.rows:
        table.add_row(*map(_styled, row))
    width = max(min(console.width, _WIDEST) - len(indent), 60)
    for segments in console.render_lines(table, console.options.update_width(width), pad=False):
        line = Text.assemble(indent, *((part.text, part.style or "") for part in segments))
        line.rstrip()
        console.print(line, soft_wrap=True)


def as_data(document: Document) -> list[dict[str, Any]]:
    """The chapters, as `Narrator.rules` describes them."""
    return [
        {"title": part.title, "blocks": list(map(_block_data, part.blocks))}
        for part in document.parts
    ]


def _block_data(block: Block) -> dict[str, Any]:
    match block:
        case Item():
            return {"type": "paragraph", **_item_data(block)}
        case Listing():
            items = list(map(_item_data, block.items))
            return {"type": "list", "numbered": block.numbered, "items": items}
        case Grid():
            rows = [list(map(unmarked, row)) for row in block.rows]
            return {"type": "table", "header": list(block.header), "rows": rows}


def _item_data(item: Item) -> dict[str, Any]:
    items = list(map(_item_data, item.children))
    return {"lead": unmarked(item.lead), "text": unmarked(item.text), "items": items}


def markdown(block: Block) -> str:
    match block:
        case Item():
            return _markdown_line(block)
        case Listing():
            bullets = (f"{n}." if block.numbered else "-" for n in range(1, len(block.items) + 1))
            items = zip(bullets, block.items, strict=True)
            return "\n".join(
                line for bullet, item in items for line in _markdown_item(item, bullet)
            )
        case Grid():
            rows = ([f"`{name}`", *map(escaped, rest)] for name, *rest in block.rows)
            lines = (block.header, ["---"] * len(block.header), *rows)
            return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _markdown_item(item: Item, bullet: str) -> Iterator[str]:
    yield f"{bullet} {_markdown_line(item)}"
    for child in item.children:
        yield from (f"    {line}" for line in _markdown_item(child, "-"))


def _markdown_line(item: Item) -> str:
    lead = item.lead
    return f"{f'**{escaped(lead)}** ' if lead else ''}{escaped(item.text)}".rstrip()


def escaped(text: str) -> str:
    """Text as Markdown, with its terms in italics."""
    pieces = ((_MARKUP.sub(lambda m: f"&#{ord(m[0])};", p), is_term) for p, is_term in runs(text))
    return "".join(f"*{piece}*" if is_term else piece for piece, is_term in pieces)

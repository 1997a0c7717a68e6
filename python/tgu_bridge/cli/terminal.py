"""How the commands print."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from tgu_bridge.wire.text import printable

LONGEST_RULE = 120


def console() -> Console:
    return Console(highlight=False, markup=False, emoji=False)


def literal(text: str) -> Text:
    """Outside text as a cell: neither markup nor terminal control codes take effect."""
    return Text(printable(text))


def print_line(*parts: Text | str | tuple[str, str]) -> None:
    """One line, never wrapped, so that it can be copied whole."""
    console().print(Text.assemble(*parts), soft_wrap=True)


def clock(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S}"


def new_table(*headers: str, numeric: Collection[str] = ()) -> Table:
    columns = [
        Column(header, justify="right" if header in numeric else "left", no_wrap="UTC" in header, overflow="fold")
        for header in headers
    ]
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def plain_table(headers: Sequence[str], rows: Sequence[Sequence[str]], numeric: Collection[str] = ()) -> str:
    """For thousands of rows, which rich lays out a hundred times more slowly. With no rows it is empty."""
    lines = [[printable(cell) for cell in row] for row in (headers, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def line(cells: Sequence[str]) -> str:
        padded = (
            " " * (width - cell_len(cell)) + cell if header in numeric else cell + " " * (width - cell_len(cell))
            for cell, header, width in zip(cells, headers, widths, strict=True)
        )
        return "  ".join(padded).rstrip()

    rule = "-" * min(sum(widths) + 2 * len(widths) - 2, LONGEST_RULE)
    return "\n".join([line(lines[0]), rule, *map(line, lines[1:])]) if rows else ""

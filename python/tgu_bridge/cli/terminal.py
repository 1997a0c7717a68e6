"""How the commands print."""

from collections.abc import Collection
from datetime import UTC, datetime

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from tgu_bridge.wire.text import printable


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

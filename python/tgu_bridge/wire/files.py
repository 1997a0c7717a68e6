"""What the readers of files share: bounded text, tables as spreadsheets save them, and numbers."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tgu_bridge.errors import UserError

SEPARATORS = ";\t,|"
MAX_TITLE_LINES = 50
TOTALS = ("total", "totals", "subtotal", "grandtotal", "итого", "всего")

# Where in the file a record stands ("line 3"), and its values by `field_name`.
Record = tuple[str, dict[str, Any]]


@contextmanager
def blame(place: object) -> Iterator[None]:
    """Turn a complaint about the input into a UserError that starts with `place`."""
    try:
        yield
    except (ValueError, csv.Error, UserError) as error:
        raise UserError(f"{place}: {error}") from None


def read_text(path: Path, max_mebibytes: int) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(max_mebibytes * 2**20 + 1), max_mebibytes)
    except OSError as error:
        raise ValueError(error.strerror) from None


def decode(content: bytes, max_mebibytes: int) -> str:
    if len(content) > max_mebibytes * 2**20:
        raise ValueError(f"larger than the limit of {max_mebibytes} MiB")
    try:
        return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line}: not UTF-8; save the file as UTF-8") from None


def is_json(text: str) -> bool:
    return bool(re.match(r"\s*(\{|\[\s*[\[{\]])", text))


def json_records(text: str) -> Iterator[Record]:
    """A list of objects, or one alone."""
    document = parse_json(text)
    for at, item in enumerate(document if isinstance(document, list) else [document], 1):
        with blame(f"object {at}"):
            fields = named_fields(item)
        yield f"object {at}", fields


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None


def field_name(label: str) -> str:
    """`Mean Motion (rev/day)`, `MEAN_MOTION` and `meanMotion` are all `meanmotion`."""
    return re.sub(r"[\W_]", "", re.split(r"[(\[]", label, maxsplit=1)[0]).lower()


def named_fields(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"expected an object, found {value!r:.40}")
    return {field_name(key): item for key, item in value.items()}


def read_table(text: str, is_header: Callable[[list[str]], bool]) -> Iterator[Record] | None:
    """The rows under the first line that `is_header` takes, or None if there is no such line."""
    lines = text.split("\n")
    for index, line in enumerate(lines[:MAX_TITLE_LINES]):
        for separator in SEPARATORS:
            for _, cells in read_rows([line], separator):
                if is_header(names := [field_name(cell) for cell in cells]):
                    return name_cells(read_rows(lines[index + 1 :], separator, skipped=index + 1), names)
    return None


def read_rows(lines: list[str], separator: str, skipped: int = 0) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    for row in reader:
        if any(cells := [cell.strip() for cell in row]):
            yield skipped + reader.line_num, cells


def name_cells(rows: Iterator[tuple[int, list[str]]], names: list[str]) -> Iterator[Record]:
    if repeated := next((name for name in names if name and names.count(name) > 1), None):
        raise ValueError(f"two columns are named {repeated}")
    for line, cells in rows:
        is_comment = cells[0].startswith("#") and not any(cells[1:])
        if (
            is_comment
            or _is_total(cells)
            or all(field_name(cell) == name for cell, name in zip(cells, names, strict=False))
        ):
            continue
        if any(cells[len(names) :]):
            raise ValueError(f"line {line}: {len(cells)} values for {len(names)} columns")
        yield f"line {line}", dict(zip(names, cells, strict=False))


def _is_total(cells: list[str]) -> bool:
    """The row of sums that a spreadsheet adds under a table."""
    return field_name(next(filter(None, cells))) in TOTALS


def by_column(fields: Mapping[str, Any], columns: Mapping[str, tuple[str, ...]]) -> dict[str, Any]:
    """Each column's value under the first of its spellings that the record has."""
    return {
        field_name(column): next((fields[name] for name in spellings if name in fields), None)
        for column, spellings in columns.items()
    }


def text_of(fields: Mapping[str, Any], name: str) -> str:
    value = fields.get(field_name(name))
    return "" if value is None else " ".join(str(value).split())


def number(fields: Mapping[str, Any], name: str, low: float, high: float, default: float | None = None) -> float:
    """A number from `low` to `high`. A comma is a decimal mark: no quantity here runs into thousands."""
    text = text_of(fields, name)
    if not text:
        if default is None:
            raise ValueError(f"{name} is missing")
        return default
    try:
        value = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-").removesuffix("°"))
    except ValueError:
        raise ValueError(f"{name} is {text!r:.40}, which is not a decimal number") from None
    if not low <= value <= high:
        raise ValueError(f"{name} is {text:.40}, outside {low:g} to {high:g}")
    return value

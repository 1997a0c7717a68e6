"""Checks KML's coordinates before GDAL reads them: it takes a word for 0, and a decimal comma for the next value."""

import re
import zipfile
from pathlib import Path
from typing import IO

from tgu_bridge.cli.area_files.model import MAX_MEBIBYTES
from tgu_bridge.wire.text import shown

SUFFIXES = (".kml", ".kmz")
_COORDINATES = re.compile(rb"<(?:\w+:)?coordinates>([^<]*)")
_NUMBER = rb"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"
_POSITIONS = re.compile(rb"(?:\s*+%s(?:\s*+,\s*+%s){1,2}+,?(?=\s|$))*+\s*+" % (_NUMBER, _NUMBER))


def check_coordinates(path: Path) -> None:
    if path.suffix.lower() == ".kml":
        with path.open("rb") as file:
            _check(file)
        return
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if name.lower().endswith(".kml"):
                with archive.open(name) as member:
                    _check(member)


def _check(file: IO[bytes]) -> None:
    text = file.read(MAX_MEBIBYTES * 2**20 + 1)
    if len(text) > MAX_MEBIBYTES * 2**20:
        raise ValueError(f"larger than the limit of {MAX_MEBIBYTES} MiB")
    for element in _COORDINATES.finditer(text):
        positions = _POSITIONS.match(text, *element.span(1))
        if positions and positions.end() < element.end():
            fault = text[positions.end() : element.end()].split(maxsplit=1)[0].decode(errors="replace")
            line = text.count(b"\n", 0, positions.end()) + 1
            raise ValueError(f"line {line}: {shown(fault)} is not longitude,latitude or longitude,latitude,height")

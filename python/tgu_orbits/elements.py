"""Reads orbital elements: TLE, or OMM as JSON, CSV, XML or KVN. The content tells which, not the name."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from sgp4.api import Satrec
from sgp4.io import compute_checksum

from tgu_bridge.wire import files
from tgu_bridge.wire.files import Record, blame, number, text_of
from tgu_orbits.spacecraft import Spacecraft, mean_orbit, read_norad_id

MAX_MEBIBYTES = 64
MAX_ELEMENT_SETS = 200_000
KVN_HEAD = 10_000  # characters in which a KVN file shows what it is

_ID = r"(?:[A-HJ-NP-Z]\d{4}|[ \d]{4}\d)"  # Alpha-5 or plain
_ANGLE = r"[ \d]{3}\.\d{4}"
_EXPONENTIAL = r"[ +-][ \d]{5}[ +-]\d"
TLE_LAYOUTS = {
    "1": re.compile(
        rf"1 {_ID}[A-Z ] [ -~]{{8}} \d\d[ \d]{{3}}\.\d{{8}} [ 0+-]\.\d{{8}}(?: {_EXPONENTIAL}){{2}}[ \d]*", re.A
    ),
    "2": re.compile(rf"2 {_ID} {_ANGLE} {_ANGLE} [ \d]{{7}} {_ANGLE} {_ANGLE} [ \d]{{2}}\.\d{{8}}[ \d]*", re.A),
}
TLE_LINE = re.compile(r"[12] +(?:[A-Z\d]\d{4}|\d+[A-Z]? .*\d\.\d)")  # meant as one, even if damaged


def read_elements(path: Path) -> list[Spacecraft]:
    with blame(path):
        return parse_elements(files.read_text(path, MAX_MEBIBYTES))


def parse_elements(text: str) -> list[Spacecraft]:
    """The spacecraft in the text's order. Of several element sets for one spacecraft, the latest counts."""
    found = list(islice(_parse(text), MAX_ELEMENT_SETS + 1))
    if not found:
        raise ValueError("no elements found: expected TLE lines, or OMM as JSON, CSV, XML or KVN")
    if len(found) > MAX_ELEMENT_SETS:
        raise ValueError(f"more than the limit of {MAX_ELEMENT_SETS} element sets")
    latest: dict[int, Spacecraft] = {}
    for craft in found:
        if craft.norad_id not in latest or craft.epoch > latest[craft.norad_id].epoch:
            latest[craft.norad_id] = craft
    return list(latest.values())


def _parse(text: str) -> Iterator[Spacecraft]:
    if files.is_json(text):
        return _from_omm(files.json_records(text))
    if re.match(r"\s*<", text):
        return _from_omm(_xml_records(text))
    if re.search(r"(?im)^[^\S\n]*(CCSDS_OMM_VERS|MEAN_MOTION)[^\S\n]*=", text[:KVN_HEAD]):
        return _from_omm(_kvn_records(text))
    table = files.read_table(text, lambda names: "meanmotion" in names or "noradcatid" in names)
    return _from_tle(text) if table is None else _from_omm(table)


def _from_tle(text: str) -> Iterator[Spacecraft]:
    stripped = (line.replace("\N{NO-BREAK SPACE}", " ").strip() for line in text.split("\n"))
    lines = ((at, line) for at, line in enumerate(stripped, 1) if line and not line.startswith("#"))
    name = ""
    for at, line in lines:
        if not TLE_LINE.match(line[:80]):
            name = line.removeprefix("0 ")
            continue
        with blame(f"line {at}"):
            _check_tle_line(line, "1")
            _check_ephemeris_type(line[62].strip())
        at, second = next(lines, (at + 1, ""))
        with blame(f"line {at}"):
            _check_tle_line(second, "2")
            if line[2:7] != second[2:7]:
                raise ValueError(f"line 2 is of spacecraft {second[2:7]}, but its line 1 is of {line[2:7]}")
        orbit = Satrec.twoline2rv(line[:69], second[:69])
        yield Spacecraft(orbit.satnum, name or str(orbit.satnum), orbit)
        name = ""


def _check_tle_line(line: str, kind: str) -> None:
    if not line.startswith(f"{kind} "):
        raise ValueError(f"expected line {kind} of a TLE")
    if len(line) < 68:
        raise ValueError(f"a TLE line has 69 characters and this one has {len(line)}; it is cut, or lost its spaces")
    if not TLE_LAYOUTS[kind].fullmatch(line[:69]):
        raise ValueError("the fields are not in the columns of a TLE")
    if line[68:69].strip() and int(line[68]) != (checksum := compute_checksum(line)):
        raise ValueError(f"the checksum is {line[68]}, but the line adds up to {checksum}")


def _check_ephemeris_type(written: str) -> None:
    """0 is what catalogues write for SGP4, and 2 and 3 name it. The numbers of another theory mean other things."""
    if written.removesuffix(".0") not in ("", "0", "2", "3", "SGP4"):
        theory = " (SGP4-XP)" if written == "4" else ""
        raise ValueError(f"the ephemeris type is {written:.20}{theory}, and only SGP4 elements can be used")


def _kvn_records(text: str) -> Iterator[Record]:
    """A message ends where a keyword comes again."""
    began = 0
    fields: dict[str, Any] = {}
    for at, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.lstrip().upper().startswith(("COMMENT", "#")):
            continue
        keyword, equals, value = line.partition("=")
        if not equals and fields:
            raise ValueError(f"line {at}: expected KEYWORD = value")
        if (name := files.field_name(keyword)) in fields:
            yield f"the message at line {began}", fields
            fields = {}
        if equals:
            began = began if fields else at
            fields[name] = re.sub(r"\[[^\[]*\]$", "", value.strip())  # without its unit
    yield f"the message at line {began}", fields


def _xml_records(text: str) -> Iterator[Record]:
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise ValueError(f"not valid XML: {error}") from None
    for at, segment in enumerate(root.iterfind(".//{*}segment"), 1):
        yield f"segment {at}", files.named_fields({node.tag.rpartition("}")[2]: node.text for node in segment.iter()})


def _from_omm(records: Iterable[Record]) -> Iterator[Spacecraft]:
    for place, fields in records:
        with blame(place):
            craft = _omm_spacecraft(fields)
        yield craft


def _omm_spacecraft(fields: dict[str, Any]) -> Spacecraft:
    theory = text_of(fields, "MEAN_ELEMENT_THEORY")
    if theory.upper() not in ("", "SGP4", "SGP/SGP4", "TLE"):
        raise ValueError(f"MEAN_ELEMENT_THEORY is {theory!r:.40}, and only SGP4 elements can be used")
    _check_ephemeris_type(text_of(fields, "EPHEMERIS_TYPE"))
    norad_id = read_norad_id(fields, "NORAD_CAT_ID")
    orbit = mean_orbit(
        _epoch(text_of(fields, "EPOCH")),
        revolutions_per_day=number(fields, "MEAN_MOTION", 0.001, 20),
        eccentricity=number(fields, "ECCENTRICITY", 0, 0.9999),
        inclination=number(fields, "INCLINATION", 0, 180),
        ascending_node=number(fields, "RA_OF_ASC_NODE", -360, 360),
        perigee=number(fields, "ARG_OF_PERICENTER", -360, 360),
        mean_anomaly=number(fields, "MEAN_ANOMALY", -360, 360),
        drag=number(fields, "BSTAR", -100, 100),
    )
    return Spacecraft(norad_id, text_of(fields, "OBJECT_NAME") or str(norad_id), orbit)


def _epoch(text: str) -> datetime:
    try:
        if by_day := re.fullmatch(r"(\d{4}-\d{3})(T.*)", text):  # CCSDS also allows the day of the year
            text = f"{datetime.strptime(by_day[1], '%Y-%j').replace(tzinfo=UTC):%F}{by_day[2]}"
        epoch = datetime.fromisoformat(text.upper().replace("/", "-").removesuffix(" UTC"))
    except ValueError:
        raise ValueError(f"EPOCH is {text!r:.40}; write it as 2025-03-11T11:46:49.198") from None
    if not 1957 <= epoch.year < 2200:
        raise ValueError(f"EPOCH is in the year {epoch.year}")
    return epoch if epoch.tzinfo else epoch.replace(tzinfo=UTC)

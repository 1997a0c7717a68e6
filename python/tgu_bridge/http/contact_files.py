"""Writes rows of tgu.find_contacts as CSV and as iCalendar, a few milliseconds' worth at a time."""

import csv
import io
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from icalendar import Calendar, Parameters, vText
from icalendar.parser import Contentline

from tgu_bridge.db.connection import Row
from tgu_bridge.wire.text import printable
from tgu_bridge.wire.times import iso_utc

COLUMNS = ("kppId", "contactStartTime", "contactEndTime", "spacecraftId", "spacecraftName", "status", "planId")
FORMULA_SIGNS = ("=", "+", "-", "@")
ROWS_PER_CHUNK = 200


def fields(contact: Row) -> dict[str, Any]:
    start, end = iso_utc(contact.contact_start_time), iso_utc(contact.contact_end_time)
    values = contact.kpp_id, start, end, contact.spacecraft_id, contact.spacecraft_name, contact.status, contact.plan_id
    return dict(zip(COLUMNS, values, strict=True))


def as_csv(contacts: Sequence[Row]) -> Iterator[bytes]:
    yield BOM_UTF8 + _lines([COLUMNS])  # without the mark, Excel garbles names that are not ASCII
    for chunk in _chunks(contacts):
        yield _lines(map(_cell, fields(contact).values()) for contact in chunk)


def _cell(value: object) -> str:
    """The apostrophe keeps a spreadsheet from running a name as a formula."""
    text = "" if value is None else printable(str(value))
    return f"'{text}" if text.lstrip().startswith(FORMULA_SIGNS) else text


def _lines(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode()


def as_calendar(contacts: Sequence[Row]) -> Iterator[bytes]:
    calendar = Calendar(version="2.0", prodid="-//tgu//contacts//EN", name="Contacts")
    calendar.add("x-wr-calname", "Contacts")
    calendar.add("refresh-interval", timedelta(minutes=15), {"value": "DURATION"})
    opening, end, closing = calendar.to_ical().rpartition(b"END:")
    yield opening
    for chunk in _chunks(contacts):
        yield "".join(map(_event, chunk)).encode()
    yield end + closing


def _event(contact: Row) -> str:
    """Only outside text goes through icalendar: its Event takes ten times as long."""
    name, number = contact.spacecraft_name, contact.spacecraft_id
    lines = (
        "BEGIN:VEVENT",
        f"UID:{contact.plan_id}",
        f"DTSTAMP:{_moment(contact.updated_at)}",
        f"DTSTART:{_moment(contact.contact_start_time)}",
        # A calendar has whole seconds, and must not free the antenna early.
        f"DTEND:{_moment(contact.contact_end_time.astimezone(UTC) + timedelta(microseconds=999_999))}",
        _text_line("SUMMARY", f"{f'{name} ({number})' if name else number} at {contact.kpp_id}"),
        _text_line("LOCATION", contact.kpp_id),
        f"STATUS:{'CONFIRMED' if contact.status == 'ACCEPTED' else 'TENTATIVE'}",
        "END:VEVENT\r\n",
    )
    return "\r\n".join(lines)


def _moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y%m%dT%H%M%SZ}"


@lru_cache(maxsize=2000)
def _text_line(name: str, text: str) -> str:
    """Escaped, and folded if it is long."""
    line: bytes = Contentline.from_parts(name, Parameters(), vText(printable(text))).to_ical()
    return line.decode()


def _chunks(contacts: Sequence[Row]) -> Iterator[Sequence[Row]]:
    return (contacts[first : first + ROWS_PER_CHUNK] for first in range(0, len(contacts), ROWS_PER_CHUNK))

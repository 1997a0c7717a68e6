"""Writes rows of tgu.find_contacts as CSV and as iCalendar, a few milliseconds' worth at a time."""

import csv
import io
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, timedelta
from typing import Any

from icalendar import Calendar, Event

from tgu_bridge.db.connection import Row
from tgu_bridge.wire.text import printable
from tgu_bridge.wire.times import iso_utc

COLUMNS = ("kppId", "contactStartTime", "contactEndTime", "spacecraftId", "spacecraftName", "status", "planId")
FORMULA_SIGNS = ("=", "+", "-", "@")
ROWS_PER_CHUNK = 250
EVENTS_PER_CHUNK = 10


def fields(contact: Row) -> dict[str, Any]:
    start, end = iso_utc(contact.contact_start_time), iso_utc(contact.contact_end_time)
    values = contact.kpp_id, start, end, contact.spacecraft_id, contact.spacecraft_name, contact.status, contact.plan_id
    return dict(zip(COLUMNS, values, strict=True))


def as_csv(contacts: Sequence[Row]) -> Iterator[bytes]:
    yield BOM_UTF8 + _lines([COLUMNS])  # without the mark, Excel garbles names that are not ASCII
    for chunk in _chunks(contacts, ROWS_PER_CHUNK):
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
    for chunk in _chunks(contacts, EVENTS_PER_CHUNK):
        yield b"".join(_event(contact).to_ical() for contact in chunk)
    yield end + closing


def _event(contact: Row) -> Event:
    name, number = contact.spacecraft_name, contact.spacecraft_id
    event = Event()
    event.add("uid", str(contact.plan_id))
    event.add("dtstamp", contact.updated_at.astimezone(UTC))
    event.add("dtstart", contact.contact_start_time.astimezone(UTC))
    # A calendar has whole seconds, and must not free the antenna early.
    event.add("dtend", contact.contact_end_time.astimezone(UTC) + timedelta(microseconds=999_999))
    event.add("summary", printable(f"{f'{name} ({number})' if name else number} at {contact.kpp_id}"))
    event.add("location", printable(contact.kpp_id))
    event.add("status", "CONFIRMED" if contact.status == "ACCEPTED" else "TENTATIVE")
    return event


def _chunks(contacts: Sequence[Row], size: int) -> Iterator[Sequence[Row]]:
    return (contacts[first : first + size] for first in range(0, len(contacts), size))

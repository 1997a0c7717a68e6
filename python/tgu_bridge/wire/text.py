"""Text and ids from outside, made safe to store and to print."""

import re
import reprlib

MAX_ID_LENGTH = 255
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def shown(value: object) -> str:
    """An outside value as it may stand in a one-line error: short and escaped."""
    short = reprlib.Repr()
    short.maxstring, short.maxlist, short.maxlevel = 50, 8, 1
    return short.repr(value)


def clean_text(text: str) -> str:
    """The text with U+FFFD for each NUL and lone surrogate, which PostgreSQL cannot store."""
    return _UNSTORABLE.sub("\ufffd", text)


def read_id(value: object) -> str:
    """An id as text; raises ValueError. Unlike free text it is never cleaned, as two ids could become one."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise ValueError(f"an id must be text or a whole number, not {shown(value)}")
    text = str(value)
    if not text.strip():
        raise ValueError("an id must not be empty")
    if len(text) > MAX_ID_LENGTH:
        raise ValueError(f"an id must have at most {MAX_ID_LENGTH} characters")
    if _UNSTORABLE.search(text):
        raise ValueError("an id must not hold a NUL or a lone surrogate")
    return text


def printable(text: str) -> str:
    """Outside text with its control codes spelt out."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)

"""Errors that are meant for a person."""


class UserError(Exception):
    """Bad input or set-up. The message is one line that names the cause; commands print it without a traceback."""


class BadInput(UserError):
    """Input that no retry will make readable."""

"""The one error that is meant for a person."""


class UserError(Exception):
    """Bad input or set-up. The message is one line that names the cause; commands print it without a traceback."""

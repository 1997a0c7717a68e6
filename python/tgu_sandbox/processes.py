"""What every private service needs: a free port, a wait on a condition, and a clean end."""

import signal
import socket
import subprocess
import time
from collections.abc import Callable
from typing import Any, TypeVar

LOOPBACK = "127.0.0.1"
TERMINATION_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

T = TypeVar("T")


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


def wait_until(condition: Callable[[], T | None], what: str, timeout: float = 60, every: float = 0.02) -> T:
    """Return the first true value of `condition`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout:g} s for {what}")
        time.sleep(every)
    return value


def stop_process(process: subprocess.Popen[Any], how: signal.Signals = signal.SIGTERM, timeout: float = 30) -> int:
    process.send_signal(how)
    try:
        return process.wait(timeout)
    except subprocess.TimeoutExpired:
        process.kill()
        return process.wait()


def exit_on_termination() -> None:
    """Make SIGTERM and SIGHUP unwind the stack as Ctrl-C does, so that `with` blocks clean up."""

    def unwind(*_: object) -> None:
        ignore_termination()
        raise KeyboardInterrupt

    for number in TERMINATION_SIGNALS:
        signal.signal(number, unwind)


def ignore_termination() -> None:
    """For the clean-up itself, which an impatient second Ctrl-C would leave half done."""
    for number in TERMINATION_SIGNALS:
        signal.signal(number, signal.SIG_IGN)

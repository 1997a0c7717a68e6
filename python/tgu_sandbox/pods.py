"""A real `tgu run` as a child process."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from tgu_bridge.errors import UserError
from tgu_sandbox.processes import LOOPBACK, stop_process, wait_until

# A dead pod's partitions move after six seconds rather than forty-five.
QUICK_KAFKA = {"session.timeout.ms": 6000, "heartbeat.interval.ms": 500, "fetch.wait.max.ms": 20}


def clean_environment() -> dict[str, str]:
    """Without the variables that could point a sandbox pod at the user's real services."""
    return {name: value for name, value in os.environ.items() if not name.startswith(("TGU_", "PG"))}


class PodProcess:
    """`start` returns at once, so that several pods can boot together; `url` waits for this one."""

    def __init__(self, environment: Mapping[str, str], only: str | None = None) -> None:
        defaults = {"TGU_HTTP_PORT": "0", "TGU_KAFKA_PROPERTIES": json.dumps(QUICK_KAFKA)}
        self.environment = clean_environment() | defaults | dict(environment)
        self.command = [sys.executable, "-m", "tgu_bridge", "run", *(["--only", only] if only else [])]

    def __enter__(self) -> Self:
        descriptor, name = tempfile.mkstemp(prefix="tgu-pod-", suffix=".log")
        os.close(descriptor)
        self.log = Path(name)
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop(signal.SIGKILL)
        self.log.unlink()

    def start(self) -> None:
        self.log_start = self.log.stat().st_size
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, env=self.environment, stdout=log, stderr=log, start_new_session=True
            )

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        return stop_process(self.process, how)

    def events(self, event: str | None = None) -> list[dict[str, Any]]:
        """What it has logged since it was last started."""
        lines = self.log.read_bytes()[self.log_start :].split(b"\n")[:-1]
        entries = [json.loads(line) for line in lines if line.startswith(b"{")]
        return [entry for entry in entries if event in (None, entry["event"])]

    def require_running(self) -> None:
        if self.process.poll() is not None:
            raise UserError(f"the pod stopped: {self.log.read_text()[-2000:]}")

    @property
    def url(self) -> str:
        def started() -> list[dict[str, Any]]:
            self.require_running()
            return self.events("started")

        return f"http://{LOOPBACK}:{wait_until(started, 'a pod to start')[0]['http_port']}"

    def wait_until_ready(self) -> None:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def ready() -> bool:
            with suppress(OSError), direct.open(f"{self.url}/health/ready", timeout=10):
                return True
            return False

        wait_until(ready, "a pod to be ready")

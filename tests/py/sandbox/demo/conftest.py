import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tgu_sandbox.processes import stop_process


class Sandbox(ExitStack):
    """`tgu-sandbox` as a child process, with a temporary folder of its own to show what it leaves behind."""

    def __init__(self, *arguments):
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.folder.chmod(0o755)  # under root the server runs as nobody
        self.process = self.enter_context(
            subprocess.Popen(
                [Path(sys.executable).with_name("tgu-sandbox"), *arguments],
                env=os.environ | {"TMPDIR": str(self.folder)},
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
        )
        self.callback(stop_process, self.process)

    def stderr_until(self, words):
        text = ""
        while words not in text:
            text += (line := self.process.stderr.readline())
            assert line, f"it ended without saying {words!r}:\n{text}"
        return text

    def leftovers(self):
        """Its files, and the processes that inherited its folder."""
        found = list(self.folder.iterdir())
        for environment in Path("/proc").glob("[0-9]*/environ"):
            try:
                if f"TMPDIR={self.folder}".encode() in environment.read_bytes():
                    found.append(environment.parent)
            except OSError:
                continue
        return found


@pytest.fixture(scope="session")
def sandbox():
    return Sandbox

"""Finds the system programs that commands run."""

import shutil
from pathlib import Path

from tgu_bridge.errors import UserError


def find_program(name: str, packages: str, search_path: str | None = None) -> Path:
    found = shutil.which(name, path=search_path)
    if found is None:
        raise UserError(f"{name} is not installed. On Debian or Ubuntu: sudo apt-get install {packages}")
    return Path(found)

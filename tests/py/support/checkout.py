"""A copy of the repository's files, in which a test may release, rework and edit."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]
NOT_SOURCE = shutil.ignore_patterns(".git", ".venv", ".*_cache", ".hypothesis", "__pycache__", "node_modules", "dist")
AUTHOR = {"SQITCH_FULLNAME": "tests", "SQITCH_EMAIL": "tests@localhost"}
NEXT_VERSION = "999.0.0"
REWORKED = "ops/pods"
NEW_COMMENT = "comment on function ops.retire_pod is 'Reworked.';"


class Checkout:
    def __init__(self, path):
        self.path = path

    def copy(self, path):
        return Checkout(shutil.copytree(self.path, path, symlinks=True, ignore=NOT_SOURCE))

    def run(self, *command):
        environment = os.environ | AUTHOR
        return subprocess.run(command, cwd=self.path, env=environment, capture_output=True, text=True)

    def succeed(self, *command):
        done = self.run(*command)
        assert done.returncode == 0, done.stdout + done.stderr

    def edit(self, file, pattern, replacement):
        text, found = re.subn(pattern, replacement, (self.path / file).read_text(), count=1, flags=re.MULTILINE)
        assert found, f"{file} has no {pattern}"
        (self.path / file).write_text(text)

    def release(self, version=NEXT_VERSION):
        self.edit("pyproject.toml", r"^version = .*", f'version = "{version}"')
        self.edit("CHANGELOG.md", r"^## ", f"## {version}\n\n## ")
        self.succeed(sys.executable, "scripts/release.py", "tag")

    def check_release(self):
        """What the guard objects to; nothing if it passes."""
        done = self.run(sys.executable, "scripts/release.py", "check")
        assert bool(done.returncode) == bool(done.stderr)
        return done.stderr

    def rework(self, statement=NEW_COMMENT, undo="comment on function ops.retire_pod is null;"):
        self.succeed("sqitch", "rework", REWORKED, "--note", "Rework it")
        self.edit(f"deploy/{REWORKED}.sql", r"^commit;", f"{statement}\ncommit;")
        self.edit(f"revert/{REWORKED}.sql", r"^begin;", f"begin;\n{undo}")

    def add(self, change, deploy, revert="select;"):
        self.succeed("sqitch", "add", change, "--note", "Add it")
        (self.path / f"deploy/{change}.sql").write_text(deploy)
        (self.path / f"revert/{change}.sql").write_text(revert)

    @property
    def tags(self):
        return re.findall(r"^@\S+", (self.path / "sqitch.plan").read_text(), re.MULTILINE)


REPOSITORY = Checkout(ROOT)

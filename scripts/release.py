"""Freezes the schema at a release, and checks that it has stayed frozen. It reads files alone, never git.

release.py tag      tag sqitch.plan with the version in pyproject.toml, and record what the tag covers
release.py check    fail if a released plan line or script differs from its record
"""

import hashlib
import os
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]
RECORD = ROOT / "released" / "checksums"
HEADER = "# What has been released: the SHA-256 of each plan line and script. Only `make release` writes here.\n"
PLANNER = {"SQITCH_FULLNAME": "tgu maintainers", "SQITCH_EMAIL": "tgu@localhost"}
SCRIPTS = ("deploy", "revert", "verify")


def released_parts() -> Iterator[tuple[str, Path, bytes]]:
    """The name, file and content of all that lies before the plan's last tag, in the plan's order."""
    plan = ROOT / "sqitch.plan"
    lines = [line for line in map(str.strip, plan.read_text().splitlines()) if line and not line.startswith("#")]
    names = [line.split()[0] for line in lines]
    for place, (name, line) in enumerate(zip(names, lines, strict=True)):
        later = names[place + 1 :]
        tag = next((entry for entry in names[place:] if entry.startswith("@")), None)
        if tag is None:
            return
        if name.startswith(("%", "@")):
            yield f"plan {name}", plan, line.encode()
            continue
        yield f"plan {name}{tag}", plan, line.encode()
        for kind in SCRIPTS:
            script = script_of(kind, name, later)
            yield f"{kind} {name}{tag}", script, script.read_bytes() if script.exists() else b""


def script_of(kind: str, change: str, later: list[str]) -> Path:
    """`sqitch rework` moves a released script aside, under the name of a tag from before the rework."""
    if change not in later:
        return ROOT / kind / f"{change}.sql"
    tags = [entry for entry in later[: later.index(change)] if entry.startswith("@")]
    copies = [ROOT / "released" / kind / f"{change}{tag}.sql" for tag in reversed(tags)]
    return next(filter(Path.exists, copies), copies[0])


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def problems() -> Iterator[str]:
    rows = [line.split("  ") for line in RECORD.read_text().splitlines() if not line.startswith("#")]
    recorded = {name: checksum for checksum, name in rows}
    parts = list(released_parts())
    names = [name for name, _, _ in parts]
    for name, file, content in parts:
        if name not in recorded:
            yield f"{name} lies before a tag but was not released: add changes at the end, and tag with `make release`"
        elif recorded[name] != digest(content):
            remedy = "restore it" if name.startswith("plan ") else "restore it, and use `sqitch rework` or a new change"
            yield f"{file.relative_to(ROOT)} was changed after its release ({name}): {remedy}"
    yield from (f"{name} was released but has left sqitch.plan" for name in recorded if name not in names)
    if names != list(recorded) and sorted(names) == sorted(recorded):
        yield "the released lines of sqitch.plan have changed order"


def make_room_for_reworks() -> None:
    """`sqitch rework` makes no folders, and git keeps no empty ones."""
    for kind in SCRIPTS:
        for folder in {script.parent.relative_to(ROOT) for script in (ROOT / kind).rglob("*.sql")}:
            (RECORD.parent / folder).mkdir(parents=True, exist_ok=True)
            (RECORD.parent / folder / ".gitkeep").touch()


def check() -> None:
    if found := list(problems()):
        sys.exit("\n".join(found))


def tag() -> None:
    check()
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    if any(name == f"plan @v{version}" for name, _, _ in released_parts()):
        sys.exit(f"{version} is already released: raise the version in pyproject.toml")
    if ["##", version] not in [line.split()[:2] for line in (ROOT / "CHANGELOG.md").read_text().splitlines()]:
        sys.exit(f"CHANGELOG.md has no heading `## {version}`")
    command = ["sqitch", "tag", f"v{version}", "--note", f"Release {version}"]
    subprocess.run(command, cwd=ROOT, env=PLANNER | dict(os.environ), check=True)
    RECORD.write_text(HEADER + "".join(f"{digest(content)}  {name}\n" for name, _, content in released_parts()))
    make_room_for_reworks()
    print("Commit sqitch.plan and released/.")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["tag"]:
            tag()
        case ["check"]:
            check()
        case _:
            sys.exit(__doc__)

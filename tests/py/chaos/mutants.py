"""`make mutants`: takes each safeguard out of a throw-away copy, and expects the tests named for it to fail."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

PROJECT = Path(__file__).parents[3]


class Mutant(NamedTuple):
    safeguard: str
    file: str
    pattern: str
    replacement: str
    test: str


MUTANTS = (
    Mutant(
        "the fence",
        "deploy/core/job_leases.sql",
        r" and j\.lease = held\.lease(?=\s+order by)",
        "",
        "db/test_races.py::test_a_result_that_meets_a_takeover_is_refused",
    ),
    Mutant(
        "the state lock",
        "deploy/tgu/state.sql",
        r"(order by s\.spacecraft_id)\s+for no key update",
        r"\1",
        "db/test_races.py::test_of_two_opposite_decisions_one_applies",
    ),
    Mutant(
        "the event dedupe",
        "deploy/tgu/decisions.sql",
        r"when not s\.is_new_event then 'DUPLICATE'",
        "",
        "db/test_races.py::test_one_event_id_in_two_transactions_applies_once",
    ),
    Mutant(
        "the message id",
        "python/tgu_bridge/services/zeebe.py",
        r"messageId=str\(order\.attempt_id\),",
        "",
        "pod/test_start_by_message.py::test_a_start_whose_answer_is_lost_is_sent_again_and_makes_one_process",
    ),
    Mutant(
        "the commit order",
        "python/tgu_bridge/pod/consumer.py",
        r"(await self\.inbox\.receive\(messages\))(\s+)(self\.store_offsets\(consumer, messages\))",
        r"\3\2\1",
        "pod/test_consumers.py::test_an_offset_is_committed_only_after_the_database_has_committed",
    ),
    Mutant(
        "the wait for the standby",
        "deploy/core/basics.sql",
        r"perform pg_logical_emit_message\(.*\);",
        "",
        "chaos/test_failover.py",
    ),
)


def run_tests(copy, *tests):
    """The finished pytest, and whether a test failed. An error in a fixture, as from a broken deploy, is no failure."""
    report = copy / "report.xml"
    command = [sys.executable, "-m", "pytest", "-q", f"--junitxml={report}", *(f"tests/py/{test}" for test in tests)]
    environment = os.environ | {"PYTHONPATH": str(copy / "python"), "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True)
    return done, ElementTree.parse(report).find(".//failure") is not None


def fate(copy, mutant):
    file = copy / mutant.file
    original = file.read_text()
    mutated, places = re.subn(mutant.pattern, mutant.replacement, original)
    if places != 1:
        return f"NO LONGER APPLIES: its pattern is in {mutant.file} {places} times"
    file.write_text(mutated)
    _, failed = run_tests(copy, mutant.test)
    file.write_text(original)
    return f"caught by {mutant.test}" if failed else f"SURVIVED {mutant.test}"


def main():
    with tempfile.TemporaryDirectory(prefix="tgu-mutants-") as folder:
        copy = Path(folder, "tgu")
        shutil.copytree(PROJECT, copy, symlinks=True, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        if (done := run_tests(copy, *(mutant.test for mutant in MUTANTS))[0]).returncode:
            sys.exit(f"The tests must pass before anything is taken out:\n{done.stdout}{done.stderr}")

        caught = 0
        for mutant in MUTANTS:
            outcome = fate(copy, mutant)
            print(f"Without {mutant.safeguard}: {outcome}", flush=True)
            caught += outcome.startswith("caught")
    sys.exit(caught != len(MUTANTS))


if __name__ == "__main__":
    main()

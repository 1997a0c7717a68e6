"""The bridge carries and the database decides."""

import re
from pathlib import Path
from xml.etree import ElementTree

import tgu_bridge
from tgu_bridge.project import BPMN_FILE

SOURCES = {path: path.read_text() for path in Path(tgu_bridge.__file__).parent.rglob("*.py")}
TABLES = """select oid::regclass::text from pg_class
            where relkind in ('r', 'p')
              and relnamespace::regnamespace::text in ('core', 'tgu', 'imaging', 'ops', 'pgmq')"""


def mentions(pattern):
    return [(path.name, found) for path, text in SOURCES.items() for found in re.findall(pattern, text, re.MULTILINE)]


def test_the_bridge_never_imports_the_sandbox():
    importing = r"^\s*(?:from|import)\s+({})\b"

    assert mentions(importing.format("tgu_bridge"))
    assert mentions(importing.format("tgu_sandbox|tgu_orbits")) == []


def test_the_bridge_queries_no_table(db):
    tables = db.column(TABLES)
    printed_advice = [("bpmn.py", "tgu.settings")]

    assert "tgu.planned_plan" in tables
    assert (
        mentions(rf"(?i)\b(?:from|join|into|update|table)\s+({'|'.join(map(re.escape, tables))})\b") == printed_advice
    )


def test_the_bridges_role_can_touch_no_table(db):
    reachable = f"{TABLES} and has_table_privilege(%s, oid, 'select, insert, update, delete, truncate')"

    assert db.column(reachable, "tgu_reader")
    assert db.column(reachable, "tgu_bridge") == []


def test_the_process_runs_three_tasks_and_waits_for_no_decision():
    [process] = ElementTree.parse(BPMN_FILE).findall("{*}process")

    steps = [kind for node in process if (kind := node.tag.partition("}")[2]) not in ("documentation", "sequenceFlow")]

    assert steps == ["startEvent", "startEvent", "exclusiveGateway", *["serviceTask"] * 3, "endEvent"]

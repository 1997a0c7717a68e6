"""The reference pages say what the code does."""

import json
import re
from pathlib import Path

import pytest

from tgu_bridge.http.app import API_ROUTERS
from tgu_bridge.pod.manual_routes import manual_router
from tgu_bridge.pod.roles import ROLES
from tgu_bridge.pod.topics import INBOUND
from tgu_bridge.settings import GROUPS, PREFIX, SECRETS_DIR
from tgu_bridge.wire.models import validate

DOCS = Path(__file__).parents[3] / "docs"
CONFIGURATION = (DOCS / "configuration.md").read_text()


def second_cells(text):
    """Each table row that begins with a name in backticks, as that name and the next cell."""
    return {name: cell.strip(" `†") for name, cell in re.findall(r"^\| `(\w+)` \|([^|]*)\|", text, re.MULTILINE)}


def written_default(field):
    if field.is_required():
        return "required"
    default = field.get_default(call_default_factory=True)
    return json.dumps(default) if isinstance(default, bool) else str(default or "")


def test_every_variable_is_documented_with_its_default():
    fields = {PREFIX + name.upper(): field for group in GROUPS for name, field in group.model_fields.items()}

    documented = {name: cell for name, cell in second_cells(CONFIGURATION).items() if name.startswith(PREFIX)}

    assert documented == {name: written_default(field) for name, field in fields.items()} | {SECRETS_DIR: ""}


@pytest.mark.parametrize("table", ["core.settings", "tgu.settings", "imaging.settings"])
def test_every_database_setting_is_documented_with_its_default(db, table):
    cells = second_cells(CONFIGURATION.partition(f"| `{table}` |")[2].partition("\n\n")[0])
    documented = json.dumps({name: None if cell == "null" else cell for name, cell in cells.items()})

    [defaults] = db.rows(f"select * from {table}")

    assert cells.keys() == set(defaults._fields)
    assert db.rows(f"select * from json_populate_record(null::{table}, %s)", documented) == [defaults]


def test_every_role_is_documented():
    assert tuple(second_cells(CONFIGURATION.partition("\n## Roles")[2].partition("\n## ")[0])) == ROLES


def test_every_route_of_the_api_is_documented():
    routes = [route for router in (*API_ROUTERS, manual_router(None, None)) for route in router.routes]
    served = {f"{method} {route.path}" for route in routes if route.include_in_schema for method in route.methods}

    pages = (DOCS / "http.md").read_text() + (DOCS / "stapi.md").read_text()
    assert served <= set(re.findall(r"`([A-Z]+ /\S*)`", pages))


@pytest.mark.parametrize("inbound", INBOUND, ids=lambda inbound: inbound.role)
def test_the_example_of_each_incoming_message_is_readable(inbound):
    topic = second_cells(CONFIGURATION)[f"TGU_KAFKA_{inbound.role.upper()}_TOPIC"]
    example = re.search(rf"`{topic}`, in\s+```json(.*?)```", (DOCS / "wire-formats.md").read_text(), re.DOTALL)

    assert validate(inbound.model, json.loads(example[1])).spacecraft_id == "25544"

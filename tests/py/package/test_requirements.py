import ast
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from support.checkout import ROOT
from tgu_bridge.errors import UserError
from tgu_sandbox import postgres

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
BRIDGE = [*PROJECT["dependencies"], "psycopg-pool"]  # psycopg's extra `pool`
IMPORT = [*BRIDGE, *PROJECT["optional-dependencies"]["import"]]
ORBITS = [*BRIDGE, *PROJECT["optional-dependencies"]["orbits"]]
SANDBOX = [*ORBITS, *PROJECT["optional-dependencies"]["sandbox"], "tgu-bridge"]


def imports(package):
    for file in (ROOT / "python" / package).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("package", "requirements"), [("tgu_bridge", IMPORT), ("tgu_orbits", ORBITS), ("tgu_sandbox", SANDBOX)]
)
def test_whatever_is_imported_is_declared(package, requirements):
    declared = {canonicalize_name(Requirement(line).name) for line in requirements}
    providers = packages_distributions()
    foreign = set(imports(package)) - sys.stdlib_module_names - {package, "tgu_bridge", "tgu_orbits"}
    assert "click" in foreign
    assert [name for name in foreign if not declared & set(map(canonicalize_name, providers.get(name, [])))] == []


@pytest.mark.parametrize(("command", "says"), [("run", "Usage:"), ("requests", "pip install 'tgu-bridge[import]'")])
def test_only_importing_needs_the_extra_import(command, says):
    hide = "import sys; sys.modules.update(dict.fromkeys(['pyogrio', 'pyproj', 'shapely']))"
    program = f"{hide}; from tgu_bridge.cli import main; main()"
    result = subprocess.run([sys.executable, "-c", program, command, "--help"], capture_output=True, text=True)
    assert says in result.stdout + result.stderr


def test_a_missing_server_program_names_its_package(monkeypatch):
    monkeypatch.delenv("POSTGRES_BINDIR", raising=False)
    with pytest.raises(UserError, match=r"sudo apt-get install postgresql$"):
        postgres.server_program("pg_absent")


def test_a_chosen_server_is_never_mixed_with_another(monkeypatch, tmp_path):
    monkeypatch.setenv("POSTGRES_BINDIR", str(tmp_path))
    (tmp_path / "postgres").touch()
    assert postgres.server_program("postgres") == tmp_path / "postgres"
    with pytest.raises(UserError, match="which has no initdb"):
        postgres.server_program("initdb")


def test_a_missing_extension_names_its_package(monkeypatch):
    monkeypatch.setitem(postgres.EXTENSION_PACKAGES, "absent", "absent")
    with pytest.raises(UserError, match=r"sudo apt-get install postgresql-\d+-absent"):
        postgres.require_extensions()

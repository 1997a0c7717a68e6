"""The files that deploy tgu-orbits agree with the command."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from support.checkout import ROOT
from tgu_orbits.catalogue import Catalogue, element_source
from tgu_orbits.commands.serve import command
from tgu_orbits.server import Service

FOLDER = ROOT / "deployment"
DEPLOYMENT, _ = yaml.safe_load_all((FOLDER / "orbits/kubernetes.yaml").read_text())
[CONTAINER] = DEPLOYMENT["spec"]["template"]["spec"]["containers"]
COMPOSED = yaml.safe_load((FOLDER / "compose.yaml").read_text())["services"]["orbits"]


@pytest.mark.parametrize("arguments", [CONTAINER["args"], COMPOSED["command"]], ids=["kubernetes", "compose"])
def test_the_arguments_are_the_commands_own(arguments):
    entry = re.search(r'ENTRYPOINT (\["tgu-orbits".*)', (FOLDER / "bridge.Dockerfile").read_text())[1]
    options = command.make_context("serve", [*json.loads(entry)[2:], *arguments]).params
    assert (options["host"], options["port"]) == ("0.0.0.0", CONTAINER["ports"][0]["containerPort"])
    assert options["stations"].parent == Path("/files")


def test_the_manifest_runs_this_release():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert CONTAINER["image"] == f"tgu-orbits:{version}"


def test_the_alerts_are_sound_and_name_metrics_that_are_served():
    alerts = FOLDER / "orbits/alerts.yml"
    subprocess.run([Path(sys.executable).with_name("promtool"), "check", "rules", alerts], check=True)
    catalogue = Catalogue(element_source("unread", 1), Path("unread"), None, 1)
    served = Service(catalogue, None).registry._names_to_collectors.keys()
    assert set() < set(re.findall(r"tgu_orbits_\w+", alerts.read_text())) <= served

"""The package as a user gets it: in an environment of its own, with the sources deleted.

It is built from a copy in which a released script has been reworked, so that it needs every part of the project.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import psycopg
import pytest
from sgp4.exporter import export_tle

from support.checkout import NEXT_VERSION, REPOSITORY
from tgu_sandbox.constellation import constellation
from tgu_sandbox.pods import PodProcess, clean_environment
from tgu_sandbox.schema import OWNER, create_database

UV = Path(sys.executable).with_name("uv")

pytestmark = pytest.mark.timeout(400)


@pytest.fixture(autouse=True)
def no_other_sources(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


class Installation:
    def __init__(self, folder, source):
        self.folder = folder
        self.source = source
        self.programs = folder / "environment" / "bin"
        subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, self.programs.parent], check=True)

    def install(self, name):
        pins = ["--constraint", REPOSITORY.path / "requirements/dev.lock"]
        command = [UV, "pip", "install", "--quiet", "--python", self.programs / "python", *pins]
        subprocess.run([*command, f"{name} @ {self.source}"], cwd=self.folder, check=True)

    def run(self, program, *arguments, **variables):
        command, environment = [self.programs / program, *arguments], clean_environment() | variables
        return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)


def as_wheel(checkout, folder):
    checkout.succeed(UV, "build", "--out-dir", folder)  # builds the sdist, and the wheel from that
    return next(folder.glob("*.whl")).as_uri()


def as_git_url(checkout, folder):
    identity = ["-c", "user.name=tests", "-c", "user.email=tests@localhost", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "-m", "All"], ["clone", "--bare", ".", folder / "tgu.git"]):
        checkout.succeed("git", *identity, *command)
    return f"git+{(folder / 'tgu.git').as_uri()}"


@pytest.fixture(scope="module", params=[as_wheel, as_git_url], ids=["wheel", "git"])
def installed(request, tmp_path_factory):
    """The bridge alone, until the last tests add the extras."""
    folder = tmp_path_factory.mktemp("package")
    checkout = REPOSITORY.copy(folder / "source")
    checkout.release()
    checkout.rework()
    installation = Installation(folder, request.param(checkout, folder))
    shutil.rmtree(checkout.path)
    installation.install("tgu-bridge")
    return installation


def test_the_bridge_alone_has_no_sandbox_library_and_names_the_extra(installed):
    assert NEXT_VERSION in installed.run("tgu", "--version").stdout
    for library in ("sgp4", "shapely"):
        assert "ModuleNotFoundError" in installed.run("python", "-c", f"import {library}").stderr

    done = installed.run("tgu-sandbox", "demo")
    assert done.returncode == 1
    assert done.stderr == "Error: this command needs the extra sandbox: pip install 'tgu-bridge[sandbox]'\n"


def test_without_sqitch_the_package_to_install_is_named(installed):
    done = installed.run("tgu", "db", "deploy", PATH=str(installed.programs), TGU_DATABASE_URL="dbname=unused")
    assert done.returncode == 1
    assert "sudo apt-get install sqitch" in done.stderr


def test_it_deploys_the_schema_and_runs_a_pod(installed, cluster, new_database):
    name = installed.folder.name
    create_database(cluster, name)
    done = installed.run("tgu", "db", "deploy", TGU_DATABASE_URL=cluster.url(name, OWNER))
    assert done.returncode == 0, done.stdout + done.stderr
    with psycopg.connect(cluster.url(name)) as connection:
        assert connection.execute("select obj_description('ops.retire_pod'::regproc)").fetchone() == ("Reworked.",)

    pod = PodProcess({"TGU_DATABASE_URL": cluster.url(name, "tgu_bridge")})
    pod.command = [installed.programs / "tgu", "run", "--only", "rebuild,http"]
    with pod:
        pod.wait_until_ready()
        assert pod.stop() == 0


def test_with_its_extra_tgu_orbits_finds_opportunities(installed):
    assert "pip install 'tgu-bridge[orbits]'" in installed.run("tgu-orbits", "serve").stderr
    installed.install("tgu-bridge[orbits]")
    (installed.folder / "elements").write_text("\n".join(export_tle(constellation(1)[0].orbit)))
    (installed.folder / "sensors").write_text("noradId,surveyType,swathKm,maxOffNadir\n0,RSA,30,45")
    (installed.folder / "area").write_text("POINT(15 78)")
    files = [f"--{name}={name}" for name in ("elements", "sensors", "area")]
    done = installed.run("tgu-orbits", "opportunities", *files, "--from=2026-03-01", "--json")
    assert '"bestTime"' in done.stdout, done.stderr


def test_with_the_extra_the_demo_runs_and_reads_in_100_columns(installed):
    installed.install("tgu-bridge[sandbox]")
    done = installed.run("tgu-sandbox", "demo", "--spacecraft", "1", "--days", "1")
    assert done.returncode == 0, done.stderr
    assert "OPTIC-1" in done.stdout
    assert "0 duplicate starts, 0 invariant breaches" in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 100

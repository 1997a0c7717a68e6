"""What the validators of `make lint` cannot know: that the files agree with the product."""

import re
import subprocess
import tomllib
import urllib.request

import psycopg
import pytest
import yaml

from support.checkout import ROOT
from tgu_bridge.db.sqitch import libpq_environment, run_sqitch
from tgu_bridge.pod.assembly import REPORT_GRACE_SECONDS, check_settings
from tgu_bridge.pod.roles import ROLES
from tgu_bridge.settings import VARIABLES, HttpSettings, ZeebeSettings
from tgu_orbits.commands.serve import OrbitsSettings
from tgu_sandbox.pods import PodProcess, clean_environment
from tgu_sandbox.postgres import Cluster, server_program

FOLDER = ROOT / "deployment"
COMPOSE = yaml.safe_load((FOLDER / "compose.yaml").read_text())["services"]
EXAMPLE = set(re.findall(r"^(\w+)=", (FOLDER / "example.env").read_text(), re.MULTILINE))
MANIFESTS = {
    manifest["kind"]: manifest
    for file in (FOLDER / "kubernetes").iterdir()
    for manifest in yaml.safe_load_all(file.read_text())
}
POD, JOB = (MANIFESTS[kind]["spec"]["template"]["spec"] for kind in ("Deployment", "Job"))
[CONTAINER] = POD["containers"]
CONFIG = MANIFESTS["ConfigMap"]["data"]


def test_every_variable_that_the_files_name_is_a_setting():
    files = [
        FOLDER / "compose.yaml",
        FOLDER / "example.env",
        *FOLDER.glob("*.Dockerfile"),
        *FOLDER.glob("kubernetes/*"),
    ]
    named = {name for file in files for name in re.findall(r"\bTGU_\w+", file.read_text())}
    assert "TGU_DATABASE_URL" in named
    assert named <= VARIABLES | {f"TGU_{name.upper()}" for name in OrbitsSettings.model_fields}


def test_the_example_lists_what_compose_reads():
    read = set(re.findall(r"\$\{(\w+)", (FOLDER / "compose.yaml").read_text()))
    assert read == EXAMPLE - VARIABLES


def test_the_pod_gets_all_of_the_env_file_but_the_passwords_of_others():
    bridge = COMPOSE["bridge"]
    assert [file["path"] for file in bridge["env_file"]] == [".env"]
    assert bridge["environment"].keys() & VARIABLES == {"TGU_DATABASE_URL"}
    blanked = {name for name, value in bridge["environment"].items() if value == ""}
    assert blanked == EXAMPLE - VARIABLES - {"BRIDGE_PASSWORD"}


def test_grace_periods_outlast_a_zeebe_call_and_its_report():
    pause = int(CONTAINER["lifecycle"]["preStop"]["exec"]["command"][1])
    assert (
        POD["terminationGracePeriodSeconds"] > pause + int(CONFIG["TGU_ZEEBE_TIMEOUT_SECONDS"]) + REPORT_GRACE_SECONDS
    )
    default_timeout = ZeebeSettings.model_fields["zeebe_timeout_seconds"].default
    assert int(COMPOSE["bridge"]["stop_grace_period"].removesuffix("s")) > default_timeout + REPORT_GRACE_SECONDS


@pytest.mark.parametrize("pod", [POD, JOB], ids=["bridge", "migration"])
def test_pods_run_this_release_as_the_images_user_with_their_secrets_mounted(pod):
    [container] = pod["containers"]
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert container["image"] == f"tgu-bridge:{version}"
    assert f"USER {pod['securityContext']['runAsUser']}:" in (FOLDER / "bridge.Dockerfile").read_text()
    assert container["env"] == [{"name": "TGU_SECRETS_DIR", "value": container["volumeMounts"][0]["mountPath"]}]
    assert pod["enableServiceLinks"] is False


def test_the_config_map_and_the_documented_secret_are_all_that_a_pod_needs(monkeypatch, tmp_path):
    (tmp_path / "TGU_DATABASE_URL").write_text("dbname=tgu\n")
    (tmp_path / "TGU_API_TOKEN").write_text("token\n")
    for name, value in (CONFIG | {"TGU_SECRETS_DIR": str(tmp_path), "TGU_HTTP_HOST": "0.0.0.0"}).items():
        monkeypatch.setenv(name, value)
    check_settings(ROLES)
    assert CONTAINER["ports"][0]["containerPort"] == HttpSettings.model_fields["http_port"].default


def bootstrap(cluster, **passwords):
    command = [server_program("psql"), "--no-psqlrc", "--file", FOLDER / "bootstrap.sql"]
    environment = clean_environment() | libpq_environment(cluster.url("postgres")) | passwords
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_after_the_bootstrap_a_plain_owner_deploys_and_a_pod_passes_its_probes(tmp_path, monkeypatch):
    with Cluster(fsync="off") as cluster:
        assert "set OWNER_PASSWORD and BRIDGE_PASSWORD" in bootstrap(cluster, OWNER_PASSWORD="x").stderr
        done = bootstrap(cluster, OWNER_PASSWORD="it's @ owner", BRIDGE_PASSWORD="a/b#c")
        assert (done.returncode, done.stderr) == (0, "")

        def url(service):
            address = f"host=127.0.0.1 port={cluster.port}"
            return COMPOSE[service]["environment"]["TGU_DATABASE_URL"].replace("host=database", address)

        monkeypatch.setenv("PGPASSWORD", "it's @ owner")
        done = run_sqitch(url("migration"), "deploy", capture=True)
        assert done.returncode == 0, done.stdout + done.stderr
        with psycopg.connect(cluster.url()) as admin:
            assert admin.execute("select username from cron.job").fetchall() == [("tgu_owner",)]

        (tmp_path / "TGU_DATABASE_URL").write_text(url("bridge"))
        (tmp_path / "TGU_API_TOKEN").write_text("token")
        with PodProcess({"TGU_SECRETS_DIR": str(tmp_path), "PGPASSWORD": "a/b#c"}, only="http") as pod:
            pod.wait_until_ready()
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
                with direct.open(pod.url + CONTAINER[probe]["httpGet"]["path"]) as reply:
                    assert reply.status == 200

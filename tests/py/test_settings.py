"""A wrong or missing setting stops the pod at once, with one line that names it and shows no secret."""

import os
import socket

import pytest

from support.system import environment_of, run_tgu
from tgu_bridge.errors import UserError
from tgu_bridge.pod.assembly import check_settings
from tgu_bridge.pod.roles import ROLES
from tgu_bridge.settings import HttpSettings, LogSettings, load, refuse_misspelt_variables
from tgu_sandbox.processes import LOOPBACK

SECRET = "hunter2"
REQUIRED = {
    "database_url": f"postgresql://tgu:{SECRET}@127.0.0.1/tgu",
    "nsi_url": "http://127.0.0.1/platforms",
    "ballistics_url": "http://127.0.0.1",
    "kafka_bootstrap_servers": "127.0.0.1:9092",
    "zeebe_address": "127.0.0.1:26500",
}
OAUTH = {"zeebe_client_id": "tgu", "zeebe_client_secret": SECRET}
WRONG = [
    {"database_url": f"jdbc:postgresql://127.0.0.1/tgu?password={SECRET}"},
    {"database_url": f"postgresql://tgu:p@{SECRET}@127.0.0.1/tgu"},
    {"database_url": f"postgresql://tgu:{SECRET}/x@127.0.0.1/tgu"},
    {"database_listen_url": SECRET},
    {"poll_seconds": 0},
    {"fetch_timeout_seconds": "30s"},
    {"wire_timezone": "Moscow"},
    {"wire_timezone": "Europe"},
    {"nsi_url": f"nsi/platforms?key={SECRET}"},
    {"nsi_headers": f"Authorization: {SECRET}"},
    {"nsi_headers": f'{{"Authorization": "{SECRET}\\nX: y"}}'},
    {"ballistics_url": f"ftp://tgu:{SECRET}@127.0.0.1"},
    {"ballistics_headers": f'["{SECRET}"]'},
    {"ballistics_concurrency": 0},
    {"kafka_properties": f"sasl.password={SECRET}"},
    {"kafka_properties": f'{{"sasl.pasword": "{SECRET}"}}'},
    {"kafka_properties": '{"max.poll.interval.ms": 1000}'},
    {"kafka_properties": '{"max.in.flight": 10}'},
    {"kafka_properties": '{"error_cb": "x"}'},
    {"kafka_decisions_topic": "two words"},
    {"zeebe_address": "grpc://127.0.0.1:26500"},
    {"zeebe_address": "127.0.0.1:99999"},
    {"zeebe_concurrency": 1001},
    {"zeebe_tls": "maybe"},
    {"zeebe_ca_file": "/no/such/file"},
    {"zeebe_ca_file": "/"},
    {"zeebe_client_secret": SECRET},
    {"zeebe_oauth_url": "http://127.0.0.1/token"} | OAUTH,
    {"http_port": 70000},
    {"http_host": "0.0.0.0"},
    {"api_read_token": SECRET, "api_token": SECRET},
    {"test_controller_enabled": "sure"},
    {"secrets_dir": "/no/such/folder"},
]


@pytest.fixture
def configure(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("TGU_", "OAUTHLIB_"))]:
        monkeypatch.delenv(name)

    def set_variables(**variables):
        for name, value in environment_of(REQUIRED | variables).items():
            monkeypatch.setenv(name, value)

    return set_variables


@pytest.mark.parametrize("wrong", WRONG + [{name: ""} for name in REQUIRED], ids=str)
def test_a_wrong_or_missing_variable_is_named_in_one_line_without_its_value(configure, wrong):
    configure(**wrong)

    with pytest.raises(UserError, match=f"TGU_{next(iter(wrong)).upper()}") as refusal:
        check_settings(ROLES)

    assert SECRET not in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_the_command_names_every_missing_variable_in_one_line():
    done = run_tgu("run")

    assert done.returncode == 1
    assert done.stderr == "Error: " + "; ".join(f"TGU_{name.upper()}: not set" for name in REQUIRED) + "\n"


def test_an_unknown_role_is_refused_with_the_known_ones():
    done = run_tgu("run", "--only", "issue,relay")

    assert done.returncode == 2
    assert "'relay' is not one of sync, refresh" in done.stderr


def test_a_port_in_use_stops_the_pod_with_one_line(db):
    with socket.create_server((LOOPBACK, 0)) as taken:
        done = run_tgu("run", "--only", "http", database_url=db.url("tgu_bridge"), http_port=taken.getsockname()[1])

    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert "TGU_HTTP_PORT" in line


def test_a_misspelt_variable_is_refused_but_those_that_kubernetes_adds_are_not(configure):
    configure(service_host="10.0.0.1", service_port=8080, port="tcp://10.0.0.1:8080", port_8080_tcp_port=8080)
    refuse_misspelt_variables()

    configure(api_tokn=SECRET)
    with pytest.raises(UserError, match="Did you mean TGU_API_TOKEN"):
        refuse_misspelt_variables()


def test_values_are_read_as_people_type_them(configure):
    configure(log_level="INFO", api_token=f"{SECRET}\n", test_controller_enabled="False")

    assert load(LogSettings).log_level == "info"
    assert load(HttpSettings).api_token.get_secret_value() == SECRET
    assert not load(HttpSettings).test_controller_enabled


def test_a_pod_with_one_role_needs_only_its_own_settings_and_may_read_them_from_files(system, db, tmp_path):
    system.plan_by_hand(1)
    db.run("select tgu.request_refresh('1'), tgu.request_rebuild('1')")
    (tmp_path / "TGU_DATABASE_URL").write_text(db.url("tgu_bridge") + "\n")
    (tmp_path / "tgu_api_token").write_text(SECRET + "\r\n")
    system.environment = {}

    api = system.client(system.pod("Rebuild", secrets_dir=tmp_path))

    db.wait_for("select status = 'DONE' from tgu.plan_recalculation_job")
    assert db.wait_for("select roles from ops.pod") == ["rebuild"]
    assert (system.job("REFRESH", 1).status, system.attempts("1")) == ("PENDING", [])
    assert api.get("/api/plans").status_code == 401
    assert api.get("/api/plans", headers={"Authorization": f"Bearer {SECRET}"}).status_code == 404

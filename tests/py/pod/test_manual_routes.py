"""The /test/tgu routes, tokens and body limits, on one pod that has both tokens."""

import json
from base64 import b64encode
from http.client import HTTPConnection
from uuid import uuid4

import pytest

from support.system import decision_on, peak_mebibytes, shared_system
from tgu_sandbox.ballistics import Fault

WRITE, READ = "write-secret", "read-secret"
DECISIONS = "/test/tgu/plan-decisions"
MEBIBYTE = b" " * 2**20


@pytest.fixture(scope="module")
def system(new_database, kafka):
    with shared_system(new_database, kafka) as system:
        system.fleet = system.plan_by_hand(10)
        pod = system.pod("http", test_controller_enabled=True, api_token=WRITE, api_read_token=READ, log_level="debug")
        yield system
        assert "secret" not in pod.log.read_text()


@pytest.fixture(scope="module")
def anonymous(system):
    return system.client(system.pods[0])


@pytest.fixture(scope="module")
def api(system):
    client = system.client(system.pods[0])
    client.headers["Authorization"] = f"Bearer {WRITE}"
    return client


@pytest.fixture
def spacecraft(system):
    return next(system.fleet)


def issue(system, api, spacecraft, start="1h"):
    plan_id = system.db.value("select (test.plan_at(%s, %s)).plan_id", start, spacecraft)
    return api.post(f"/test/tgu/plans/{plan_id}/issue")


def basic(password):
    return "Basic " + b64encode(f"anyone:{password}".encode()).decode()


@pytest.mark.parametrize(("action", "kind"), [("refresh-visibility", "REFRESH"), ("rebuild-plans", "REBUILD")])
def test_a_refresh_or_a_rebuild_is_queued_by_hand(system, api, spacecraft, action, kind):
    assert api.post(f"/test/tgu/spacecraft/{spacecraft}/{action}").status_code == 202
    assert system.job(kind, spacecraft).status == "PENDING"
    assert api.post(f"/test/tgu/spacecraft/unknown/{action}").status_code == 404


def test_only_the_earliest_planned_plan_is_issued_by_hand_and_only_once(system, api, spacecraft):
    assert issue(system, api, spacecraft, "7h").status_code == 409
    assert api.post(f"/test/tgu/plans/{uuid4()}/issue").status_code == 404

    issued = issue(system, api, spacecraft).json()

    assert [issue(system, api, spacecraft, start).status_code for start in ("1h", "7h")] == [409, 409]
    [attempt] = system.attempts(spacecraft)
    assert issued == {
        "spacecraftId": spacecraft,
        "planId": str(attempt.plan_id),
        "attemptId": str(attempt.attempt_id),
        "status": "STARTED",
        "processInstanceKey": str(system.gateway.instances[-1].key),
    }


def test_a_rejected_plan_is_issued_again_under_a_new_attempt_and_a_new_process(system, api, spacecraft):
    issue(system, api, spacecraft)
    rejection = decision_on(system.attempts(spacecraft)[0], "REJECTED", reason="a\0b", decisionTime=[2026, 3, 1, 0, 0])
    assert [api.post(DECISIONS, json=rejection).json()["outcome"] for _ in range(2)] == ["APPLIED", "DUPLICATE"]
    system.db.run("select test.rebuild('1h', '7h', '13h', '19h')")

    issue(system, api, spacecraft)

    first, second = system.attempts(spacecraft)
    assert (first.plan_id, first.decision_reason, second.attempt_no) == (second.plan_id, "a\ufffdb", 2)
    assert len({call.variables["satellitePlanAttemptId"] for call in system.calls_for(spacecraft)}) == 2


@pytest.mark.parametrize(
    ("wrong", "status", "field"),
    [("attemptId", 404, "attemptId"), ("planId", 409, "attemptId"), ("decisionTime", 422, "decisionTime")],
)
def test_a_wrong_decision_by_hand_is_refused_and_changes_nothing(system, api, spacecraft, wrong, status, field):
    issue(system, api, spacecraft)
    [attempt] = system.attempts(spacecraft)

    response = api.post(DECISIONS, json=decision_on(attempt) | {wrong: str(uuid4())})

    assert (response.status_code, response.json()["field"]) == (status, field)
    assert system.attempts(spacecraft) == [attempt]


def test_external_points_shows_what_ballistics_answers_and_stores_nothing(system, api):
    system.ballistics.replies[90001] = body = b'[ {"stationId":1, "startTime":1772326800, "endTime":1772327400} ]'
    system.ballistics.faults[90002] = Fault.ERROR

    assert api.get("/test/tgu/external-points/90001").content == body
    assert api.get("/test/tgu/external-points/90002").json()["detail"] == "ballistics answered HTTP 500"
    assert system.db.value("select count(*) from tgu.spacecraft_visibility_snapshot where norad_id = 90001") == 0


@pytest.mark.parametrize(
    ("authorization", "reading", "writing"),
    [
        (f"Bearer {WRITE}", 200, 422),
        (f"bearer {WRITE}", 200, 422),
        (f"Bearer {READ}", 200, 403),
        (basic(READ), 200, 401),
        (basic(WRITE), 200, 401),
        (basic("guess"), 401, 401),
        (f"Bearer {WRITE[:-1]}", 401, 401),
        (WRITE, 401, 401),
        ("Bearer", 401, 401),
        ("Basic !", 401, 401),
        (b"Bearer \xff", 401, 401),
        (b"Basic \xff", 401, 401),
    ],
)
def test_a_token_decides_who_reads_and_who_gets_as_far_as_writing(anonymous, authorization, reading, writing):
    headers = {"Authorization": authorization}

    assert anonymous.get("/api/plans", headers=headers).status_code == reading
    assert anonymous.post(DECISIONS, headers=headers, json={}).status_code == writing


def test_only_health_and_metrics_need_no_token(api, anonymous):
    paths = [*api.get("/openapi.json").json()["paths"], "/openapi.json", "/", "/metrics/../api/plans", "/metrics/"]

    served = {path: status for path in paths if (status := anonymous.get(path).status_code) != 401}

    assert served == {"/health/live": 200, "/health/ready": 200, "/metrics": 200}
    assert "Bearer" in anonymous.get("/api/plans").headers["www-authenticate"]


BAD_BODIES = {
    "not UTF-8": (b'{"reason": "\xff"}', 400, "not UTF-8"),
    "cut short": (b'{"reason"', 400, "not valid JSON"),
    "deep": (b"[" * 100_000, 400, "nested"),
    "five million values": (b"[" + b"[]," * 5_000_000 + b"[]]", 400, "JSON values"),
    "empty": (b"", 422, "body"),
    "lone surrogate": (json.dumps({"eventId": "\ud800"}).encode(), 422, "eventId"),
    "streamed past the limit": ([MEBIBYTE] * 17, 413, "16 MiB"),
}


@pytest.mark.parametrize(("body", "status", "cause"), BAD_BODIES.values(), ids=BAD_BODIES)
def test_a_bad_body_is_refused_with_its_cause_under_a_cap_on_memory(system, api, body, status, cause):
    response = api.post(DECISIONS, content=body, headers={"Content-Type": "application/json"})

    assert response.status_code == status
    assert cause in response.json()["detail"]
    assert peak_mebibytes(system.pods[0]) < 300


def test_a_body_announced_as_too_large_is_refused_before_it_is_sent(api):
    connection = HTTPConnection(api.base_url.host, api.base_url.port, timeout=60)

    connection.request("POST", DECISIONS, headers={"Authorization": f"Bearer {WRITE}", "Content-Length": 2**40})

    assert connection.getresponse().status == 413
    connection.close()

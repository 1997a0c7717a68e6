"""The read-only planning routes, on a pod with no token and default settings."""

from uuid import uuid4

import pytest

from support.system import shared_system


@pytest.fixture(scope="module")
def system(new_database, kafka):
    """Spacecraft 1 to 3 have issued their first plans, of which 1's is accepted. NSI no longer lists 4."""
    with shared_system(new_database, kafka) as system:
        system.plan_by_hand(4)
        system.db.run("select test.sync(1, 2, 3)")
        system.db.run("select test.decide(test.issue(), 'ACCEPTED')")
        system.environment |= {"TZ": "Pacific/Chatham", "PGTZ": "America/St_Johns"}
        system.pod("http", wire_timezone="Europe/Moscow")
        yield system


@pytest.fixture(scope="module")
def api(system):
    return system.client(system.pods[0])


def listed(api, path):
    return [(plan["spacecraftId"], plan["startTime"][11:13]) for plan in api.get(path).json()["items"]]


def test_a_plan_comes_from_the_database_with_its_latest_attempt_and_times_in_utc(system, api):
    [attempt] = system.attempts("1")

    assert api.get("/api/plans/1").json()["items"][0] == {
        "planId": str(attempt.plan_id),
        "spacecraftId": "1",
        "startTime": "2026-03-01T01:00:00Z",
        "endTime": "2026-03-01T07:00:00Z",
        "kppId": "A",
        "contactStartTime": "2026-03-01T01:00:00Z",
        "contactEndTime": "2026-03-01T01:10:00Z",
        "status": "ACCEPTED",
        "acceptedAt": "2026-03-01T00:00:00Z",
        "supersededByPlanId": None,
        "latestAttempt": {
            "attemptId": str(attempt.attempt_id),
            "attemptNo": 1,
            "status": "ACCEPTED",
            "processInstanceKey": "9007199254741017",
            "reason": "because",
        },
    }


@pytest.mark.parametrize(
    ("path", "plans"),
    [
        ("/api/plans/2", [("2", "01"), ("2", "07"), ("2", "13")]),
        ("/api/plans?status=ACCEPTED&status=WAITING_DECISION", [("1", "01"), ("2", "01"), ("3", "01")]),
        ("/api/plans?status=SUPERSEDED&to=2026-03-01T07:00:00Z", [("4", "01")]),
        ("/api/plans/2?from=2026-03-01T07:00:00Z", [("2", "07"), ("2", "13")]),
        ("/api/plans/2?from=2026-03-01T09:00:00&to=2026-03-01T10:00:00", [("2", "01")]),
        ("/api/plans/2?from=2026-03-01T18:00:00%2B05:00", [("2", "13")]),
        ("/api/plans/2?status=EXPIRED", []),
        ("/api/plans?status=accepted", [("1", "01")]),
    ],
)
def test_plans_are_filtered_by_spacecraft_status_and_overlap(api, path, plans):
    assert listed(api, path) == plans


@pytest.mark.parametrize(
    ("path", "limit", "sizes"),
    [("/api/plans", 5, [5, 5, 2]), ("/api/plans/3", 1, [1, 1, 1]), ("/api/platforms", 2, [2, 1])],
)
def test_pages_give_each_item_once_and_the_last_has_no_cursor(api, path, limit, sizes):
    pages = [api.get(path, params={"limit": limit}).json()]
    while cursor := pages[-1]["next"]:
        pages.append(api.get(path, params={"limit": limit, "after": cursor}).json())

    assert [len(page["items"]) for page in pages] == sizes
    assert [item for page in pages for item in page["items"]] == api.get(path).json()["items"]


def test_platforms_are_the_active_ones_unless_the_others_are_asked_for(api):
    def numbers(query):
        return [platform["noradId"] for platform in api.get(f"/api/platforms{query}").json()["items"]]

    assert (numbers(""), numbers("?active=false")) == ([1, 2, 3], [4])


@pytest.mark.parametrize(
    ("path", "status", "field"),
    [
        ("/api/plans/99", 404, "spacecraftId"),
        ("/api/plans/1'%20or%20''='", 404, "spacecraftId"),
        ("/api/plans/a%00b", 422, "spacecraftId"),
        ("/api/plans?status=DONE", 422, "status.0"),
        ("/api/plans?from=yesterday", 422, "from"),
        ("/api/plans?limit=0", 422, "limit"),
        ("/api/platforms?limit=1001", 422, "limit"),
        ("/api/platforms?after=%00", 422, "after"),
        (f"/api/plans?after={'0' * 32}", 422, "after"),
    ],
)
def test_a_bad_request_is_a_problem_that_names_the_field(api, path, status, field):
    response = api.get(path)

    assert response.headers["content-type"] == "application/problem+json"
    assert (response.status_code, response.json()["status"], response.json()["field"]) == (status, status, field)


@pytest.mark.parametrize("method", ["POST", "PUT", "PATCH", "DELETE"])
def test_the_planning_routes_take_no_write(api, method):
    assert {api.request(method, path).status_code for path in ("/api/plans", "/api/plans/1", "/api/platforms")} == {405}


def test_the_test_routes_are_absent_by_default(api):
    responses = [
        api.post("/test/tgu/spacecraft/1/refresh-visibility"),
        api.post("/test/tgu/spacecraft/1/rebuild-plans"),
        api.post(f"/test/tgu/plans/{uuid4()}/issue"),
        api.post("/test/tgu/plan-decisions", json={}),
        api.get("/test/tgu/external-points/1"),
    ]

    assert {response.json()["detail"] for response in responses} == {"Not Found"}
    assert "/test/tgu" not in api.get("/openapi.json").text


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.rebound.example", "Sec-Fetch-Site": "same-origin"},
        {"Host": "[::1"},
    ],
    ids=str,
)
def test_with_no_token_nothing_that_another_sites_page_could_send_is_served(api, headers):
    assert {api.request(method, "/api/plans", headers=headers).status_code for method in ("GET", "POST")} == {403}


@pytest.mark.parametrize("host", ["localhost:8080", "127.0.0.1:8080", "[::1]:8080"])
def test_with_no_token_the_pods_own_pages_are_served(api, host):
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}

    assert api.get("/api/plans", headers=headers).status_code == 200

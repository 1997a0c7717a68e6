"""No route drops a query parameter or a field of its body in silence."""

import re
from uuid import uuid4

import httpx
import pytest

from tgu_sandbox.pods import PodProcess


@pytest.fixture(scope="module")
def api(new_database):
    with (
        new_database() as db,
        PodProcess({"TGU_DATABASE_URL": db.url("tgu_bridge")}, "http") as pod,
        httpx.Client(base_url=pod.url, trust_env=False) as client,
    ):
        yield client


def test_every_route_refuses_what_it_does_not_know(api):
    paths = api.get("/openapi.json").json()["paths"]
    routes = [(method, re.sub("{.*?}", str(uuid4()), path)) for path in paths for method in paths[path]]
    assert len(routes) > 15
    for method, path in [*routes, ("get", "/console/fleet")]:
        ways = [{"params": {"colour": "red"}}] + [{"json": {"colour": "red"}}] * (method != "get")
        for way in ways:
            response = api.request(method, path, **way)
            assert (response.status_code, response.json().get("field")) == (422, "colour"), (method, path, way)


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("/v1/requests?survey=RSA", "survey: unknown parameter; the nearest known one is surveyType"),
        ("/api/plans?Status=PLANNED", "Status: unknown parameter; the nearest known one is status"),
        ("/v1/grid/settings?limit=1", "limit: unknown parameter; this route takes none"),
    ],
)
def test_the_refusal_names_the_nearest(api, path, advice):
    assert api.get(path).json()["detail"] == advice


def test_the_console_keeps_its_own_query(api):
    assert api.get("/?search=OPTIC").status_code == 200

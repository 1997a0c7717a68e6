from psycopg.conninfo import make_conninfo

from tgu_sandbox.processes import wait_until

FITS = "create or replace function ops.serves_bridge(p_interface integer) returns boolean language sql return {}"


def test_a_pod_is_unready_and_idle_until_the_schema_fits(system, db):
    system.plan_by_hand(1)
    db.run("alter function ops.serves_bridge rename to not_yet")
    pod = system.pod("issue")
    api = system.client(pod)
    assert "tgu db deploy" in api.get("/health/ready").json()["detail"]

    db.run(FITS.format("false"))
    wait_until(lambda: any("does not fit" in entry.get("cause", "") for entry in pod.events()), "the pod to notice")
    assert (api.get("/health/live").status_code, api.get("/health/ready").status_code) == (200, 503)
    assert system.attempts("1") == []

    db.run(FITS.format("true"))
    system.wait_for_attempt("1", "STARTED")
    assert api.get("/health/ready").status_code == 200


def test_without_its_database_a_pod_lives_says_so_and_logs_no_password(system, db):
    pod = system.pod("http,rebuild", database_url=make_conninfo(db.url("tgu_bridge"), password="hunter2"))
    api = system.client(pod)

    response = api.get("/api/plans")

    assert (response.status_code, response.headers["retry-after"]) == (503, "5")
    assert api.get("/health/live").status_code == 200
    assert pod.stop() == 0
    assert "password authentication failed" in pod.log.read_text()
    assert "hunter2" not in pod.log.read_text() + response.text

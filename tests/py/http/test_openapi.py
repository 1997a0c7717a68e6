"""schemathesis against a real pod: no 5xx, and no answer that the OpenAPI schema does not describe."""

import subprocess
import sys

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"

# Values that work, most of the time: random ones alone would see nothing but 404s and 422s.
CONFIG = """
[dictionaries]
requests.values = {requests}
spacecraft.values = {spacecraft}
areas.values = ["POLYGON((0 0,1 0,1 1,0 0))", "POLYGON((179 80,-179 80,-179 81,179 80))"]
begins.values = ["2020-01-01T00:00:00Z"]
ends.values = ["2021-01-01T00:00:00Z", "2100-01-01T00:00:00Z"]

[parameters]
"path.id" = {{ dictionary = "requests", probability = 0.7 }}
"path.spacecraftId" = {{ dictionary = "spacecraft", probability = 0.7 }}
"body.geometry" = {{ dictionary = "areas", probability = 0.7 }}
"body.beginDateTime" = {{ dictionary = "begins", probability = 0.9 }}
"body.endDateTime" = {{ dictionary = "ends", probability = 0.9 }}
"""


def add_requests_with_matches(db):
    db.run("""
        select imaging.create_request(test.box(0, 0, n, 2), core.now(), core.now() + interval '1 day', 'OPTICS',
                                      max_cloud_cover => 10, min_sun_angle => 10)
        from generate_series(1, 8) n""")
    db.run("""
        select imaging.apply_route(cloud::text, test.strip(0, 1), core.now(), core.now(), cloud_cover => cloud)
        from unnest('{90,0,5}'::integer[]) cloud""")


def test_every_route_keeps_to_its_schema(system, tmp_path):
    pod = system.pod(test_controller_enabled=True)
    system.wait_until_planned()
    add_requests_with_matches(system.db)
    (tmp_path / "schemathesis.toml").write_text(
        CONFIG.format(
            requests=system.db.column("select request_id::text from imaging.request order by area_km2"),
            spacecraft=system.db.column("select spacecraft_id from tgu.spacecraft_snapshot order by 1"),
        )
    )

    options = ["--checks", CHECKS, "--seed", "1", "--max-examples", "30", "--generation-database", "none"]
    done = subprocess.run(
        [sys.executable, "-m", "schemathesis.cli", "run", f"{pod.url}/openapi.json", *options],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert system.db.value("select count(*) from imaging.request") > 8, "no generated order got through"

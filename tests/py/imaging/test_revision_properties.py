"""Whatever order passports and their revisions come in, only the latest revision of each route matters."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

IN_TIME, TOO_EARLY = "2030-03-01T11:00Z", "2030-02-01T11:00Z"
COLUMNS = range(8)
"""The request is these columns of one degree, which are equal in area. A footprint is a run of columns."""

revisions = st.fixed_dictionaries(
    {
        "west": st.sampled_from([0, 0, 2, 4, 6, 9]),
        "width": st.sampled_from([2, 4, 8]),
        "cloud_cover": st.sampled_from([0, 0, 20, 21, -1, None]),
        "roll_angle": st.sampled_from([0, 0, 0, -31, None]),
        "begins_at": st.sampled_from([IN_TIME] * 5 + [TOO_EARLY]),
    }
)
routes = st.lists(st.lists(revisions, min_size=1, max_size=3), min_size=1, max_size=5)


def passport(route_id, revision, values):
    west, east = values["west"], values["west"] + values["width"]
    footprint = f"POLYGON(({west} -1,{east} -1,{east} 3,{west} 3,{west} -1))"
    return values | {"route_id": route_id, "revision": revision, "footprint": footprint, "ends_at": values["begins_at"]}


def is_fit(values, assumed):
    cloud, roll = values["cloud_cover"], values["roll_angle"]
    return (
        values["begins_at"] == IN_TIME
        and ("cloud_cover" in assumed if cloud in (None, -1) else cloud <= 20)
        and ("roll_angle" in assumed if roll is None else abs(roll) <= 30)
    )


def covered_percent(sent, assumed):
    latest = {values["route_id"]: values for values in sorted(sent, key=lambda values: values["revision"])}
    fit = [values for values in latest.values() if is_fit(values, assumed)]
    return 100 * sum(any(0 <= x - values["west"] < values["width"] for values in fit) for x in COLUMNS) / len(COLUMNS)


@settings(max_examples=60)
@given(routes, st.lists(st.sampled_from(["cloud_cover", "roll_angle"]), unique=True), st.data())
def test_only_the_latest_revision_counts_and_only_on_limits_checked_or_assumed(shared_db, routes, assumed, data):
    passports = [passport(name, n, values) for name, route in enumerate(routes) for n, values in enumerate(route, 1)]
    waiting, sent = data.draw(st.permutations(passports + passports[::2])), []

    with shared_db.connection.transaction(force_rollback=True):
        shared_db.run("update imaging.settings set assumed_limits = %s::text[]", assumed)
        shared_db.run("""
            select imaging.create_request(test.box(0, 0, 8, 2), '2030-03-01Z', '2030-03-02Z', 'OPTICS', null, 1,
                                          percent, max_roll_angle => 30, max_cloud_cover => 20)
            from unnest('{50,100}'::float8[]) percent""")
        while waiting:
            size = data.draw(st.integers(1, 3))
            batch, waiting = waiting[:size], waiting[size:]
            assert shared_db.rows("select * from imaging.apply_routes(%s)", json.dumps(batch)) == []
            if data.draw(st.booleans()):
                shared_db.run("select test.tick_requests('1 minute')")
            sent += batch

            expected = covered_percent(sent, assumed)
            for request in shared_db.rows("table imaging.progress"):
                required = request.coverage_required_percent
                assert request.status == ("COMPLETED" if expected >= required else "ACTIVE")
                # A completed request takes no more routes, so it may stop anywhere above its percent.
                assert min(request.covered_percent, required) == pytest.approx(min(expected, required), abs=1e-4)
                assert request.covered_percent <= expected + 1e-4
        assert shared_db.rows("table imaging.invariant_breaches") == []

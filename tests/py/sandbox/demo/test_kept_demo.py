"""A kept demo, used as an operator would. The tests pass in any order."""

import json
import re
import signal
import urllib.request
from contextlib import closing, contextmanager
from datetime import timedelta
from types import SimpleNamespace

import psycopg
import pytest

from tgu_sandbox.processes import stop_process, wait_until

pytestmark = pytest.mark.timeout(400)


@contextmanager
def kept_demo(sandbox, spacecraft, days):
    with sandbox("demo", "--spacecraft", spacecraft, "--days", days, "--keep", "--json") as running:
        directions = running.stderr_until("tail -f")
        url = re.search(r"psql (\S+)", directions)[1]
        with psycopg.connect(url, autocommit=True) as operator, closing(psycopg.connect(url)) as snapshot:
            snapshot.execute("set transaction isolation level repeatable read; select")
            yield SimpleNamespace(
                sandbox=running,
                summary=json.loads(running.process.stdout.readline()),
                directions=directions,
                url=url,
                run=operator.execute,
                value=lambda query: operator.execute(query).fetchone()[0],
                value_at_end=lambda query: snapshot.execute(query).fetchone()[0],  # before any test used the demo
            )


@pytest.fixture(scope="module")
def demo(sandbox):
    with kept_demo(sandbox, spacecraft="6", days="2") as shared:
        yield shared


@pytest.fixture
def own_demo(sandbox):
    with kept_demo(sandbox, spacecraft="1", days="1") as own:
        yield own


def test_the_summary_agrees_with_the_database_and_the_gateway(demo):
    summary = demo.summary
    assert (summary["spacecraft"], summary["duplicateStarts"], summary["invariantBreaches"]) == (6, 0, 0)
    assert summary["rejected"] > 0
    assert summary["processInstances"] == summary["accepted"] + summary["rejected"]
    assert summary["accepted"] == demo.value_at_end(
        f"select count(*) from tgu.planned_plan where accepted_at <= '{summary['end']}'"
    )


def test_the_spacecraft_share_described_stations(demo):
    assert demo.value_at_end("select array_agg(antennas) from tgu.station") == [1] * 5
    assert demo.value_at_end("select status::text from core.job where kind = 'FLEET'") == "DONE"


def test_no_jump_of_the_clock_costs_a_plan(demo):
    assert demo.summary["expired"] == 0
    assert demo.summary["accepted"] >= 6 * 7
    assert demo.value_at_end(
        """select max(a.created_at - greatest(p.start_time - interval '1 hour', p.created_at))
           from tgu.plan_issue_attempt a join tgu.planned_plan p using (plan_id) where attempt_no = 1"""
    ) <= timedelta(minutes=20)


def test_swaths_complete_some_requests_one_across_the_antimeridian_and_others_expire(demo):
    assert demo.value_at_end("select status::text from imaging.progress where name like '%180°'") == "COMPLETED"
    assert (
        demo.value_at_end("select count(*) from imaging.progress where status = 'EXPIRED' and covered_percent > 0") > 0
    )
    assert demo.summary["statusEvents"] >= demo.summary["requestsCompleted"] + demo.summary["requestsExpired"]
    assert demo.summary["deadLetters"] == 0


def test_the_forecasts_that_it_flew_met_their_requests_by_day_and_under_accepted_plans(demo):
    assert demo.value_at_end(
        """select bool_and(exists (
             select from tgu.planned_plan p
             where p.spacecraft_id = r.spacecraft_id and p.status = 'ACCEPTED'
               and tstzrange(p.start_time, p.end_time) && tstzrange(r.begins_at, r.ends_at, '[]')))
           from imaging.route r"""
    )
    met = "select avg((route_id in (select route_id from imaging.matches))::integer) from imaging.route"
    assert demo.value_at_end(met) > 0.5
    assert demo.value_at_end("select count(*) from imaging.matches where 'sun_angle' = any (refused_for)") == 0
    assert demo.value_at_end("select count(*) from ops.opportunities where tasking = 'OPEN'") > 0


def test_it_stays_up_with_a_running_clock_and_a_pod_at_the_printed_address(demo):
    address = re.search(r"console\s+(http\S+)", demo.directions)[1]
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{address}api/platforms") as reply:
        assert b"OPTIC-1" in reply.read()
    assert demo.value("select current_user") == "tgu_operator"
    assert demo.value("select core.now()") < demo.value("select core.now()")


def test_a_lost_decision_leaves_one_attempt_waiting_while_the_rest_go_on(demo):
    demo.run("call sandbox.lose_next_decision()")
    demo.run("call sandbox.fast_forward('7 hours')")
    assert demo.value("select count(*) from tgu.planned_plan where status = 'WAITING_DECISION'") == 1
    assert demo.value("select count(*) from tgu.planned_plan where status = 'ACCEPTED'") > demo.summary["accepted"]


def test_a_staged_ambiguous_start_shows_after_its_resends_and_an_operator_settles_it(demo):
    demo.run("call sandbox.stage_ambiguous_start()")
    attempt = demo.value("select subject from ops.attention where kind = 'AMBIGUOUS_START'")
    assert demo.value(f"select by_message and sends > 1 from tgu.plan_issue_attempt where attempt_id = '{attempt}'")

    demo.run("select tgu.resolve_attempt(%s, 'NOT_STARTED', 'practice')", [attempt])
    assert demo.value("select count(*) from ops.attention where kind = 'AMBIGUOUS_START'") == 0


def test_ballistics_goes_down_and_comes_back(demo):
    failing = "select count(*) from core.job where kind = 'REFRESH' and last_error is not null"
    demo.run("call sandbox.take_down('ballistics')")
    demo.run("call sandbox.fast_forward('20 minutes')")
    assert demo.value(failing) == 6

    demo.run("call sandbox.bring_up('Ballistics')")
    demo.run("call sandbox.fast_forward('20 minutes')")
    wait_until(lambda: demo.value(failing) == 0, "the refreshes to succeed")


def test_nothing_is_issued_while_the_gateway_is_down(demo):
    attempts = "select count(*) from tgu.plan_issue_attempt"
    demo.run("call sandbox.take_down('gateway')")
    before = demo.value(attempts)
    demo.run("call sandbox.fast_forward('7 hours')")
    assert demo.value(attempts) == before

    demo.run("call sandbox.bring_up('gateway')")
    demo.run("call sandbox.fast_forward('2 hours')")
    assert demo.value(attempts) > before


@pytest.mark.parametrize(
    ("call", "cause"), [("take_down('kafak')", "no service 'kafak'"), ("fast_forward('-1 h')", "1 second to 30 days")]
)
def test_an_impossible_instruction_is_refused(demo, call, cause):
    with pytest.raises(psycopg.Error, match=cause):
        demo.run(f"call sandbox.{call}")


def test_a_breach_fails_the_demo_and_sigterm_leaves_nothing_behind(own_demo):
    with psycopg.connect(own_demo.url, user="postgres") as superuser:
        superuser.execute("update imaging.request set match_count = match_count + 1 where name = 'Sicily'")
    assert own_demo.sandbox.leftovers()

    assert stop_process(own_demo.sandbox.process, signal.SIGTERM) == 1
    assert "credits add up" in own_demo.sandbox.stderr_until("matches")
    assert own_demo.sandbox.leftovers() == []

"""One chaos run: work flows, faults strike, the backlog drains, and the judge reads the records."""

import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from confluent_kafka import Consumer, TopicPartition

from chaos.churn import Churn
from chaos.faults import inflict
from chaos.isolation import stall_everything
from chaos.judge import INBOUND, Judge
from chaos.operator import Operator
from chaos.traffic import Traffic
from tgu_sandbox.kafka import PARTITIONS, client_config
from tgu_sandbox.processes import wait_until

CLOCK_STEP = timedelta(minutes=4)
DRAIN_SECONDS = 180
# What the faults and the operator's races with decisions are bound to cause.
EXPECTED_ERRORS = re.compile(
    "is already|known to have started|canceling statement|requested starting point|has no long transaction"
)


class Verdict(NamedTuple):
    findings: dict[str, list[str]]
    carried: dict[str, int]


@contextmanager
def repeating(pauses):
    """Calls each function again and again, in a thread of its own, with its pause in between."""
    done = threading.Event()

    def repeat(function):
        while not done.wait(pauses[function]):
            function()

    with ThreadPoolExecutor(len(pauses)) as threads:
        results = threads.map(repeat, pauses)
        try:
            yield
        finally:
            done.set()
        list(results)


def move_clock(world):
    """Starts in flight keep what is left of their lease, which is measured on the same clock.

    A lease of seconds would take up simulated hours, so the clock waits rather than jump past a message's last resend.
    """
    if world.db.value(
        "select exists (select from tgu.next_resend where last_chance < core.now() + 2 * %s)", CLOCK_STEP
    ):
        return
    world.now = world.db.value(
        """with kept as (
             update tgu.plan_issue_attempt set report_by = report_by + %s
             where attempt_id in (
               select attempt_id from tgu.plan_issue_attempt
               where is_open and status = 'STARTING' and report_by > core.now()
               for no key update skip locked)
             returning 1)
           select sandbox.set_clock(core.now() + %s, p_running => true), count(*) from kept""",
        CLOCK_STEP,
        CLOCK_STEP,
    )


def unread_messages(system):
    unread = 0
    for topic in INBOUND:
        group = {"group.id": system.environment[f"TGU_KAFKA_{topic.upper()}_GROUP"]}
        with closing(Consumer(client_config(system.kafka.bootstrap_servers) | group)) as consumer:
            partitions = [TopicPartition(system.topics[topic], number) for number in range(PARTITIONS)]
            for partition in consumer.committed(partitions, timeout=60):
                unread += consumer.get_watermark_offsets(partition, timeout=60)[1] - max(partition.offset, 0)
    return unread


def backlog(system):
    """Kafka first: what has left it by then shows in the database."""
    if unread := system.gateway.undelivered_decisions + unread_messages(system):
        return [f"{unread} messages are unread"]
    return system.db.column(
        """select format('%s job %s is %s: %s', kind, key, status, last_error) from core.job where status <> 'DONE'
           union all
           select format('attempt %s is %s', attempt_id, status) from tgu.plan_issue_attempt where is_open
           union all
           select format('a message of %s waits', role) from core.waiting_message
           union all
           select format('a signal for %s jobs is postponed', kind) from core.postponed_signal
           union all
           select format('the replan of %s is postponed', spacecraft_id) from tgu.postponed_replan"""
    )


def neglected_plans(world):
    """From the tables, not from tgu.next_issue, so that a fault in that view cannot hide a plan."""
    world.db.run("call ops.tick()")
    return world.db.column(
        """select format('plan %%s of %%s is due', p.plan_id, p.spacecraft_id)
           from tgu.planned_plan p, tgu.settings s
           where p.status = 'PLANNED' and p.start_time - s.notification_before_start <= %s
           union all
           select format('attempt %%s is unconfirmed', attempt_id) from tgu.plan_issue_attempt
           where by_message and status = 'STARTING'
           union all
           select format('%%s has no plan ahead', c.spacecraft_id) from tgu.spacecraft_snapshot c
           where not exists (
             select from tgu.planned_plan p
             where p.spacecraft_id = c.spacecraft_id and p.end_time > core.now()
               and p.status in ('PLANNED', 'ACCEPTED'))""",
        world.now,
    )


def messages_left_to_the_operator(db, locked):
    """But for spacecraft locked for hours, and starts first sent within one step of the clock of their contact."""
    return db.column(
        """select format('attempt %%s of %%s', a.attempt_id, a.spacecraft_id)
           from tgu.plan_issue_attempt a
           join tgu.planned_plan p using (plan_id)
           join tgu.status_change c using (plan_id, attempt_no)
           where a.by_message and c.cause = 'OPERATOR' and p.contact_start > a.created_at + %s
             and a.spacecraft_id <> all (%s)""",
        CLOCK_STEP,
        locked,
    )


def what_stays(look):
    """Nothing, as soon as `look` finds nothing; else what it still finds when patience ends."""
    with suppress(TimeoutError):
        wait_until(lambda: not look(), "the backlog to drain", DRAIN_SECONDS, every=0.5)
        return []
    return look()


def pod_errors(world):
    for pod in world.pods:
        for line in pod.log.read_text().splitlines():
            if line.startswith("Traceback") or (line.startswith("{") and '"exception"' in line):
                yield line[-600:]


def run_chaos(world, blows, seed):
    db, breaches = world.db, set()
    traffic, churn, operator = Traffic(world, seed), Churn(world, seed), Operator(world)
    world.traffic = traffic
    world.start_pods()
    messages = {traffic.order_imaging: 0.6, traffic.send_messages: 0.2}
    began, first_moment = time.monotonic(), world.now

    with repeating({operator.look: 1, operator.resend_slow_messages: 2, lambda: breaches.update(world.breaches()): 10}):
        with repeating(messages):
            locked, promised, missed = stall_everything(world)
            with repeating({partial(move_clock, world): 0.5, churn.step: 2}):
                met_work = inflict(world, blows)
        seconds = time.monotonic() - began
        traffic.finish()
        churn.finish()
        neglected = what_stays(lambda: neglected_plans(world))
        # The clock stops, so that the records hold still while they are read.
        db.run("update tgu.settings set issuing_enabled = false")
        what_stays(lambda: db.rows("select from tgu.next_resend"))
        db.run("select sandbox.set_clock(core.now() + '2 hours')")
        db.run("call ops.tick()")
        stuck = what_stays(lambda: backlog(world))

    judge, log = Judge(world), db.log_lines()
    findings = judge.findings() | {
        "invariant breaches": list(map(str, breaches.union(world.breaches()))),
        "deadlocks": [line for line in log if "deadlock detected" in line],
        "starts by message that needed the operator": messages_left_to_the_operator(db, locked),
        "plans missed by spacecraft that no fault touched": missed,
        "stalls that ops.attention did not name": world.unnamed_stalls,
        "due plans left waiting": neglected,
        "work left undone": stuck,
        "crashes and unexpected errors": [
            *world.mishaps,
            *pod_errors(world),
            *(
                line
                for line in log
                if re.search("ERROR:|PANIC:|tick failed", line) and not EXPECTED_ERRORS.search(line)
            ),
        ],
    }
    events = judge.messages("status")
    carried = {
        "seconds of faults": round(seconds),
        "simulated hours": round((world.now - first_moment).total_seconds() / 3600),
        "faults": len(blows),
        "faults that met work in flight": met_work.total(),
        "plans due while everything stalled": len(promised),
        "calls to the gateway": len(world.gateway.calls),
        "instances started": len(world.gateway.instances),
        "messages sent again": db.value("select coalesce(sum(sends - 1), 0) from tgu.plan_issue_attempt"),
        "starts confirmed by Camunda's search": db.value(
            "select count(*) from tgu.status_change where attempt_no is not null and cause = 'FOUND_IN_CAMUNDA'"
        ),
        "attempts that went ambiguous": db.value(
            "select count(*) from tgu.status_change where to_status = 'AMBIGUOUS'"
        ),
        "of those, settled by the operator": db.value(
            "select count(*) from tgu.status_change where from_status = 'AMBIGUOUS' and cause = 'OPERATOR'"
        ),
        "plans accepted": db.value("select count(*) from tgu.planned_plan where status = 'ACCEPTED'"),
        "plans moved by the fleet job": db.value(
            "select count(*) from tgu.status_change where cause = 'FLEET_REPLANNED'"
        ),
        "plans expired": db.value(
            "select count(*) from tgu.planned_plan where status = 'EXPIRED' and updated_at < core.now()"
        ),
        **{topic: len(judge.messages(topic)) for topic in INBOUND},
        "dead letters": db.value("select count(*) from core.dead_letter"),
        "status events": len({event["eventId"] for event in events}),
        "status events sent again under their id": len(events) - len({event["eventId"] for event in events}),
    }
    return Verdict(findings, carried)


def table(verdict, blows):
    violations = {name: len(found) for name, found in verdict.findings.items()}
    parts = {"Faults": Counter(sorted(blow.kind for blow in blows)), "Carried": verdict.carried, "Verdict": violations}
    lines = []
    for title, rows in parts.items():
        lines += ["", title, *(f"  {name:<54}{count:>7}" for name, count in rows.items())]
    examples = [f"  {name}: {line}" for name, found in verdict.findings.items() for line in found[:5]]
    return "\n".join([*lines, "", *examples])

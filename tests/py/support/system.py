"""A test's own world around real pods: its database, topics and groups, gateway, NSI and ballistics."""

import json
import re
import secrets
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

import httpx
from confluent_kafka import Consumer, TopicPartition

from tgu_bridge.project import BPMN_FILE
from tgu_sandbox.ballistics import Ballistics
from tgu_sandbox.constellation import EPOCH, STATIONS, constellation
from tgu_sandbox.gateway import Gateway
from tgu_sandbox.kafka import PARTITIONS, client_config, produce, read_topic
from tgu_sandbox.pods import PodProcess, clean_environment

TOPICS = ("signals", "decisions", "routes", "status")
BEFORE_THE_POLL = 45
"""A timeout for pods that poll every 60 s: what happens within it was woken."""


def environment_of(variables):
    return {f"TGU_{name.upper()}": str(value) for name, value in variables.items()}


def run_tgu(*arguments, answer="", environment=None, **variables):
    """Runs the command to its end; `api_token="x"` sets TGU_API_TOKEN."""
    return subprocess.run(
        [sys.executable, "-m", "tgu_bridge", *arguments],
        env=clean_environment() | (environment or {}) | environment_of(variables),
        input=answer,
        capture_output=True,
        text=True,
        timeout=120,
    )


def peak_mebibytes(pod):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pod.process.pid}/status").read_text())[1]) >> 10


def decision_on(attempt, decision="ACCEPTED", **fields):
    return {
        "eventId": str(uuid4()),
        "spacecraftId": attempt.spacecraft_id,
        "planId": str(attempt.plan_id),
        "attemptId": str(attempt.attempt_id),
        "decision": decision,
        "decisionTime": "2026-03-01T00:00:00Z",
    } | fields


@contextmanager
def shared_system(new_database, kafka, spacecraft=3):
    """For a module's tests to share, each with a spacecraft of its own."""
    with new_database() as db, System(db, kafka, spacecraft) as system:
        yield system
        assert system.breaches() == []
        assert system.gateway.duplicate_starts() == []


class System(ExitStack):
    """The database's clock stands at the constellation's epoch until a test moves it."""

    def __init__(self, db, kafka, spacecraft=3):
        super().__init__()
        self.db = db
        self.kafka = kafka
        self.pods = []
        suffix = secrets.token_hex(4)
        self.topics = {name: f"{name}-{suffix}.v1" for name in TOPICS}
        self.topics |= {f"{name}-dlq": f"{name}-{suffix}-dlq.v1" for name in TOPICS[:3]}
        kafka.create_topics(self.topics.values())
        db.run("select sandbox.set_clock(%s)", EPOCH)

        self.ballistics = self.enter_context(Ballistics(constellation(spacecraft), STATIONS))
        self.gateway = self.enter_context(Gateway(kafka.bootstrap_servers, decision_topic=self.topics["decisions"]))
        self.gateway.deploy(BPMN_FILE)
        self.environment = {
            "TGU_DATABASE_URL": db.url("tgu_bridge"),
            "TGU_NSI_URL": self.ballistics.nsi_url,
            "TGU_BALLISTICS_URL": self.ballistics.ballistics_url,
            "TGU_KAFKA_BOOTSTRAP_SERVERS": kafka.bootstrap_servers,
            "TGU_ZEEBE_ADDRESS": self.gateway.address,
            **{f"TGU_KAFKA_{name.upper()}_TOPIC": self.topics[name] for name in TOPICS},
            **{f"TGU_KAFKA_{name.upper()}_GROUP": f"{name}-{suffix}" for name in TOPICS[:3]},
        }

    def pod(self, only=None, **variables):
        """Starts a pod; `pod(api_token="x")` sets TGU_API_TOKEN."""
        pod = self.enter_context(PodProcess(self.environment | environment_of(variables), only))
        self.callback(lambda: print(pod.log.read_text()[-6000:]))  # pytest shows it when the test fails
        self.pods.append(pod)
        return pod

    def send(self, topic, *values):
        """Dicts go as JSON; bytes and None as they are. One key, so they stay in order."""
        records = [("key", json.dumps(value) if isinstance(value, dict) else value) for value in values]
        produce(self.kafka.bootstrap_servers, self.topics[topic], records)

    def read(self, topic):
        return read_topic(self.kafka.bootstrap_servers, self.topics[topic])

    def wait_until_planned(self):
        """Every spacecraft has a chain, and no job is left."""
        self.db.wait_for(
            """select exists (select from tgu.planned_plan)
               and not exists (select from core.job where status in ('PENDING', 'RUNNING'))"""
        )

    def travel(self, **by):
        self.db.run("select sandbox.travel(%s)", timedelta(**by))

    def breaches(self):
        return self.db.rows("select * from ops.check_invariants()")

    def client(self, pod):
        return self.enter_context(httpx.Client(base_url=pod.url, timeout=60, trust_env=False))

    def plan_by_hand(self, size, held=False):
        """Spacecraft "1", "2", … get plans at 01:00, 07:00 and 13:00 with no pod's help. The first is due."""
        self.db.run("select test.planned_fleet(variadic %s::bigint[])", list(range(1, size + 1)))
        if held:
            self.db.run("select tgu.hold_spacecraft(spacecraft_id, 'for a later test') from tgu.spacecraft_snapshot")
        return iter(map(str, range(1, size + 1)))

    def attempts(self, spacecraft):
        return self.db.rows(
            """select a.*, p.status as plan_status
               from tgu.plan_issue_attempt a join tgu.planned_plan p using (plan_id)
               where a.spacecraft_id = %s order by p.start_time, a.attempt_no""",
            spacecraft,
        )

    def wait_for_attempt(self, spacecraft, status, timeout=BEFORE_THE_POLL):
        query = "select count(*) from tgu.plan_issue_attempt where spacecraft_id = %s and status = %s"
        self.db.wait_for(query, spacecraft, status, timeout=timeout)
        return next(attempt for attempt in self.attempts(spacecraft) if attempt.status == status)

    def calls_for(self, spacecraft):
        return [call for call in self.gateway.calls if call.variables["spacecraftId"] == spacecraft]

    def job(self, kind, key):
        return next(iter(self.db.rows("select * from core.job where kind = %s and key = %s", kind, str(key))), None)

    def committed(self, topic):
        """How many of the topic's messages the pods' group has committed."""
        group = {"group.id": self.environment[f"TGU_KAFKA_{topic.upper()}_GROUP"], "enable.auto.commit": False}
        with closing(Consumer(client_config(self.kafka.bootstrap_servers) | group)) as consumer:
            partitions = [TopicPartition(self.topics[topic], number) for number in range(PARTITIONS)]
            return sum(max(partition.offset, 0) for partition in consumer.committed(partitions, timeout=60))

    def wait_until_a_pod_is_blocked(self):
        """Returns the pid of the session that waits for a lock."""
        return self.db.wait_for(
            """select pid from pg_stat_activity
               where datname = current_database() and usename = 'tgu_bridge' and wait_event_type = 'Lock'"""
        )

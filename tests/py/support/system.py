"""A test's own world around real pods: its database, topics and groups, gateway, NSI and ballistics."""

import json
import secrets
from contextlib import ExitStack
from datetime import timedelta

from tgu_bridge.project import BPMN_FILE
from tgu_sandbox.ballistics import Ballistics
from tgu_sandbox.constellation import EPOCH, STATIONS, constellation
from tgu_sandbox.gateway import Gateway
from tgu_sandbox.kafka import produce, read_topic
from tgu_sandbox.pods import PodProcess

TOPICS = ("signals", "decisions", "routes", "status")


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
        environment = self.environment | {f"TGU_{name.upper()}": str(value) for name, value in variables.items()}
        pod = self.enter_context(PodProcess(environment, only))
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

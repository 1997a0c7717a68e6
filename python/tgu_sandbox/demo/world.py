"""Every service of the demo, started in order and stopped in reverse."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import psycopg
from psycopg.rows import namedtuple_row

from tgu_bridge.project import BPMN_FILE
from tgu_sandbox.ballistics import Ballistics
from tgu_sandbox.camunda_api import CamundaApi
from tgu_sandbox.constellation import sensor_of
from tgu_sandbox.decisions import DECISION_TOPIC
from tgu_sandbox.demo.scenario import TURNAROUND, Scenario
from tgu_sandbox.gateway import Gateway
from tgu_sandbox.kafka import EmbeddedKafka
from tgu_sandbox.pods import PodProcess
from tgu_sandbox.postgres import Cluster
from tgu_sandbox.processes import ignore_termination
from tgu_sandbox.schema import deploy_schema, install_clock

PODS = 2
REJECT_RATE = 0.12
SIGNALS_TOPIC = "pcp.tgu.visibility-windows-changed.v1"
ROUTES_TOPIC = "pcp.route.georeference.v1"
STATUS_TOPIC = "pcp.request.status.v1"


class Session:
    """The superuser's connection. Each statement commits, and threads may share it."""

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self.connection = connection

    def run(self, query: str, *parameters: object) -> psycopg.Cursor[Any]:
        return self.connection.execute(query.encode(), parameters or None)

    def rows(self, query: str, *parameters: object) -> list[Any]:
        return self.run(query, *parameters).fetchall()

    def value(self, query: str, *parameters: object) -> Any:
        return self.rows(query, *parameters)[0][0]

    def now(self) -> datetime:
        now: datetime = self.value("select core.now()")
        return now


@dataclass(frozen=True)
class World:
    scenario: Scenario
    cluster: Cluster
    db: Session
    kafka: EmbeddedKafka
    ballistics: Ballistics
    gateway: Gateway
    pods: list[PodProcess]
    environment: dict[str, str]


@contextmanager
def start_world(
    scenario: Scenario, pod_count: int = PODS, prepare: Callable[[Session], object] = lambda _: None
) -> Iterator[World]:
    """The clock stands at the scenario's start, and the pods are ready. `prepare` runs before they start."""
    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster(fsync="off"))
        deploy_schema(cluster)
        install_clock(cluster.url())
        connection = psycopg.connect(
            cluster.url(), autocommit=True, row_factory=namedtuple_row, application_name="demo", options="-c jit=off"
        )
        stack.callback(connection.close)
        db = Session(connection)
        db.run("select sandbox.set_clock(%s)", scenario.start)
        # pg_cron may have ticked on the real clock meanwhile, and what it wrote would lie in the simulation's future.
        db.run("delete from ops.heartbeat")
        if scenario.antennas:
            db.run(
                "select tgu.set_station(id, %s, %s) from unnest(%s::text[]) id",
                *(scenario.antennas, TURNAROUND, [station.id for station in scenario.stations]),
            )
        prepare(db)

        kafka = stack.enter_context(EmbeddedKafka())
        inbound = [SIGNALS_TOPIC, DECISION_TOPIC, ROUTES_TOPIC]
        kafka.create_topics([*inbound, *(topic.replace(".v1", "-dlq.v1") for topic in inbound), STATUS_TOPIC])
        sensors = list(filter(None, map(sensor_of, scenario.imagers)))
        ballistics = stack.enter_context(Ballistics(scenario.spacecraft, scenario.stations, sensors=sensors))
        gateway = Gateway(kafka.bootstrap_servers, now=db.now, reject_rate=REJECT_RATE)  # type: ignore[abstract]
        stack.enter_context(gateway)
        gateway.deploy(BPMN_FILE)
        db.run("update tgu.settings set start_by_message = true")

        environment = {
            "TGU_DATABASE_URL": cluster.url(user="tgu_bridge"),
            "TGU_NSI_URL": ballistics.nsi_url,
            "TGU_BALLISTICS_URL": ballistics.ballistics_url,
            **({"TGU_OPPORTUNITIES_URL": ballistics.ballistics_url} if sensors else {}),
            "TGU_KAFKA_BOOTSTRAP_SERVERS": kafka.bootstrap_servers,
            "TGU_ZEEBE_ADDRESS": gateway.address,
            "TGU_CAMUNDA_URL": stack.enter_context(CamundaApi(gateway)).url,
        }
        pods = [stack.enter_context(PodProcess(environment)) for _ in range(pod_count)]
        stack.callback(ignore_termination)
        for pod in pods:
            pod.wait_until_ready()
        yield World(scenario, cluster, db, kafka, ballistics, gateway, pods, environment)

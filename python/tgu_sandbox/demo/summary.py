"""The figures of a finished demo, read from the database, the gateway and Kafka."""

from datetime import datetime

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from tgu_sandbox.demo.world import STATUS_TOPIC, World
from tgu_sandbox.kafka import read_topic

COUNTS = """
select (select count(*) from tgu.spacecraft_snapshot where active) as spacecraft,
  (select count(*) from tgu.planned_plan where status = 'ACCEPTED') as accepted,
  (select count(*) from tgu.planned_plan where status = 'EXPIRED') as expired,
  (select count(*) from tgu.planned_plan where status = 'PLANNED') as planned,
  (select count(*) from tgu.plan_issue_attempt) as attempts,
  (select count(*) from tgu.plan_issue_attempt where status = 'REJECTED') as rejected,
  (select coalesce(array_agg(n order by n desc), '{}')
   from (select count(*) as n from tgu.plan_issue_attempt group by claimed_by) pod) as attempts_by_pod,
  (select count(*) from imaging.request) as requests,
  (select count(*) from imaging.request where status = 'COMPLETED') as requests_completed,
  (select count(*) from imaging.request where status = 'EXPIRED') as requests_expired,
  (select count(*) from imaging.route) as routes,
  (select count(*) from core.dead_letter) as dead_letters,
  (select count(*) from ops.check_invariants()) as invariant_breaches
"""


class Summary(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)

    start: datetime
    end: datetime
    spacecraft: int
    stations: int
    accepted: int
    expired: int
    planned: int
    attempts: int
    rejected: int
    attempts_by_pod: list[int]
    process_instances: int
    requests: int
    requests_completed: int
    requests_expired: int
    routes: int
    status_events: int
    dead_letters: int
    duplicate_starts: int
    invariant_breaches: int


def summarise(world: World) -> Summary:
    return Summary(
        **world.db.rows(COUNTS)[0]._asdict(),
        start=world.scenario.start,
        end=world.db.now(),
        stations=len(world.scenario.stations),
        process_instances=len(world.gateway.instances),
        duplicate_starts=len(world.gateway.duplicate_starts()),
        status_events=len({event.value() for event in read_topic(world.kafka.bootstrap_servers, STATUS_TOPIC)}),
    )


def broken_guarantees(world: World) -> list[str]:
    duplicates = [f"attempt {attempt} was started twice" for attempt in world.gateway.duplicate_starts()]
    return duplicates + [": ".join(map(str, row)) for row in world.db.rows("select * from ops.check_invariants()")]

"""Plan events through a real pod, from the change of status until Kafka has confirmed the last."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from functools import partial

from bench.extras.interfaces.calls import Call
from bench.lab import Db
from tgu_sandbox.pods import PodProcess

SUPERSEDE_LAST_PLANS = """
with changed as (
  update tgu.planned_plan set status = 'SUPERSEDED' where plan_id = any (array(
    select (select plan_id from tgu.planned_plan p where p.spacecraft_id = c.spacecraft_id and p.is_planned
            order by p.start_time desc limit 1)
    from tgu.spacecraft_snapshot c order by c.spacecraft_id limit $1))
  returning 1)
select count(*) from changed"""


async def event_calls(db: Db, environment: Mapping[str, str]) -> AsyncIterator[Call]:
    async def until_sent() -> None:
        while await db.admin.fetchval("select exists (select from pgmq.q_tgu_publish)"):  # noqa: ASYNC110
            await asyncio.sleep(0.002)

    async def publish(spacecraft: int | None) -> str:
        events = await db.admin.fetchval(SUPERSEDE_LAST_PLANS, spacecraft)
        await until_sent()
        return f"{events:,} sent"

    await db.admin.execute("update tgu.settings set publish_plan_events = true")
    with PodProcess(environment, "outbox") as pod:
        pod.wait_until_ready()
        await until_sent()
        yield "a plan event to Kafka", partial(publish, 1)
        yield "a plan event of each spacecraft to Kafka", partial(publish, None)

"""2,000 decisions, one in ten a rejection, from a filled topic on Apache Kafka until the last is committed.

The clock starts when a side receives its first message, which leaves out joining the group. Ours: the pod's real
TopicConsumer as tgu_bridge, logging as a pod does. Theirs: the original planning service's steps, a transaction per
message, with all four partitions worked at once and offsets committed in the background. Both read the same messages
about the same plans and attempts, and must accept and reject the same number.
"""

import asyncio
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime
from time import perf_counter

import asyncpg
from confluent_kafka import Consumer, Message

from bench.baselines.planning import apply_decision, open_planning
from bench.issuing import DECISIONS, decisions_on, issue_due_plans
from bench.lab import Db, Lab
from bench.rounds import Figure, check, interleave
from bench.workers import PATIENCE_SECONDS
from tgu_bridge.db.connection import Database
from tgu_bridge.pod.consumer import TopicConsumer
from tgu_bridge.pod.inbox import Inbox, Received
from tgu_bridge.pod.wakeups import Wakeups
from tgu_bridge.settings import KafkaSettings
from tgu_sandbox.kafka import PARTITIONS, client_config, produce

SPACECRAFT = 2000
REJECT_RATE = 0.1
PLAN_COLUMNS = ("plan_id", "spacecraft_id", "start_time", "end_time", "kpp_id", "status")
ATTEMPT_COLUMNS = ("attempt_id", "plan_id", "attempt_no", "status")


async def consume_ours(bridge: Database, bootstrap: str, topic: str, count: int) -> float:
    moments: list[float] = []

    class Timed(Inbox):
        async def receive(self, messages: Sequence[Received]) -> None:
            nonlocal count
            moments.append(perf_counter())
            await super().receive(messages)
            moments.append(perf_counter())
            count -= len(messages)
            if count <= 0:
                self.wakeups.stop()

    settings = KafkaSettings(
        kafka_bootstrap_servers=bootstrap, kafka_decisions_topic=topic, kafka_decisions_group=f"ours-{topic}"
    )
    consumer = TopicConsumer(DECISIONS, settings, bridge, Wakeups(5))
    consumer.inbox = Timed(DECISIONS, settings, bridge, consumer.wakeups)
    await asyncio.wait_for(consumer.run(), PATIENCE_SECONDS)
    return moments[-1] - moments[0]


async def consume_theirs(pool: asyncpg.Pool, bootstrap: str, topic: str, count: int, now: datetime) -> float:
    group = {"group.id": f"theirs-{topic}", "auto.offset.reset": "earliest", "enable.auto.offset.store": False}
    partitions: list[asyncio.Queue[Message]] = [asyncio.Queue() for _ in range(PARTITIONS)]

    async def work(messages: asyncio.Queue[Message]) -> None:
        async with pool.acquire() as connection:
            while True:
                message = await messages.get()
                await apply_decision(connection, message.value() or b"", now)
                consumer.store_offsets(message)
                messages.task_done()

    with closing(Consumer(client_config(bootstrap) | group)) as consumer:
        consumer.subscribe([topic])
        async with asyncio.timeout(PATIENCE_SECONDS), asyncio.TaskGroup() as tasks:
            lanes = [tasks.create_task(work(messages)) for messages in partitions]
            began = 0.0
            while count:
                for message in await asyncio.to_thread(consumer.consume, count, 0.005):
                    began = began or perf_counter()
                    partitions[message.partition() or 0].put_nowait(message)
                    count -= 1
            for messages in partitions:
                await messages.join()
            seconds = perf_counter() - began
            for lane in lanes:
                lane.cancel()
    return seconds


async def mirror(db: Db, peer: Db) -> None:
    """Gives the baseline the plans and attempts that we have."""
    await peer.admin.execute("truncate planned_plan, plan_issue_attempt")
    for table, columns in (("planned_plan", PLAN_COLUMNS), ("plan_issue_attempt", ATTEMPT_COLUMNS)):
        rows = await db.admin.fetch(f"select {', '.join(columns)} from tgu.{table}")
        await peer.admin.copy_records_to_table(table, records=rows, columns=columns)


async def measure(lab: Lab) -> Figure:
    count, bootstrap = lab.size(SPACECRAFT), lab.kafka.bootstrap_servers

    async with lab.product(count) as db, db.bridge() as bridge, open_planning(lab, count) as (peer, pool):
        topic, now = "", datetime.min  # noqa: DTZ901

        async def prepare() -> None:
            nonlocal topic, now
            await db.admin.execute("select bench.make_plans_due()")
            await db.settle()
            orders = await issue_due_plans(bridge, count)
            check("issued plans", len(orders), count)
            await mirror(db, peer)
            topic, now = f"decisions-{next(lab.numbers)}", await db.admin.fetchval("select core.now()")
            lab.kafka.create_topics([topic])
            keys = [order.spacecraft_id for order in orders]
            produce(bootstrap, topic, zip(keys, decisions_on(orders, now, REJECT_RATE), strict=True))

        async def ours() -> float:
            await db.settle()
            return await consume_ours(bridge, bootstrap, topic, count)

        async def theirs() -> float:
            await peer.settle()
            return await consume_theirs(pool, bootstrap, topic, count, now)

        async def compare_and_prepare() -> None:
            check("our open attempts", await db.count("tgu.plan_issue_attempt where is_open"), 0)
            for status in ("ACCEPTED", "REJECTED"):
                attempts = f"plan_issue_attempt where status = '{status}'"
                check(f"their {status} attempts", await peer.count(attempts), await db.count(f"tgu.{attempts}"))
            await prepare()

        await prepare()
        seconds = await interleave(lab.options.rounds, {"ours": ours, "theirs": theirs}, compare_and_prepare)
        return Figure.best(f"{count:,} decisions", seconds)

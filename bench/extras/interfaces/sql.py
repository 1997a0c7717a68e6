"""Views and reports as tgu_reader, and verbs as tgu_operator.

Views come from the catalogue, and are read whole and for their first 100 rows. No rows are sent. A verb includes what
it does at commit, and is then rolled back.
"""

import re
from collections.abc import AsyncIterator
from functools import partial

import asyncpg

from bench.extras.interfaces.calls import BEGINS, CORRIDOR, ENDS, Call
from bench.lab import Db
from tgu_sandbox.constellation import STATIONS

VIEWS = """select oid::regclass::text from pg_class
    where relkind = 'v' and relnamespace::regnamespace::text in ('core', 'tgu', 'imaging', 'ops')
      and has_table_privilege('tgu_reader', oid, 'select')"""
READS = {
    "ops.check_invariants()": "ops.check_invariants()",
    "ops.overview()": "ops.overview()",
    "ops.report, 12 hours": "ops.report(core.now() - interval '12 hours')",
    "ops.report, 2 days": "ops.report(core.now() - interval '2 days')",
    "imaging.open_work": f"imaging.open_work('{CORRIDOR}', '{BEGINS}', '{ENDS}')",
} | {
    f"tgu.{view} of one spacecraft": f"tgu.{view} where spacecraft_id = '1'"
    for view in ("contacts", "fleet", "gaps", "gap_causes", "history", "usable_passes")
}
ACCEPTED_PLAN = "(select plan_id from tgu.contacts where status = 'ACCEPTED' order by contact_start desc limit 1)"
VERBS = (
    f"tgu.set_station('{STATIONS[0].id}', 1000)",
    f"tgu.declare_outage('{STATIONS[0].id}', core.now(), core.now() + '4 hours', 'bench')",
    "tgu.set_spacecraft_rules('1', priority => 2)",
    "tgu.declare_downtime('1', core.now(), core.now() + '4 hours', 'bench')",
    "tgu.hold_spacecraft('1', 'bench')",
    "tgu.withdraw_plan('{plan}', 'bench')",
    "tgu.reissue_plan('{plan}', 'bench')",
    "ops.refresh_fleet()",
    "ops.dismiss_dead_letters('bench.v1', 1000000, 'bench')",
)


async def read(connection: asyncpg.Connection, rows: str) -> str:
    try:
        plan = await connection.fetchval(f"explain (analyze, timing off) select * from {rows}")
    except asyncpg.PostgresError as error:
        return f"FAILED: {error}"
    return f"{re.findall(r'actual rows=([0-9]+)', plan)[0]} rows"


async def rehearse(connection: asyncpg.Connection, verb: str) -> str:
    try:
        await connection.execute(f"begin; select {verb}; set constraints all immediate")
    except asyncpg.PostgresError as error:
        return f"FAILED: {error}"
    finally:
        await connection.execute("rollback")
    return "done"


async def sql_calls(db: Db) -> AsyncIterator[Call]:
    connect = partial(asyncpg.connect, server_settings={"statement_timeout": "60s"})
    reader = await connect(db.url("tgu_reader"))
    for (view,) in await db.admin.fetch(VIEWS):
        yield view, partial(read, reader, view)
        yield f"{view} limit 100", partial(read, reader, f"{view} limit 100")
    for name, rows in READS.items():
        yield name, partial(read, reader, rows)
    await reader.close()

    operator, plan = await connect(db.url("tgu_operator")), await db.admin.fetchval(f"select {ACCEPTED_PLAN}")
    for verb in VERBS:
        yield verb.partition("(")[0], partial(rehearse, operator, verb.format(plan=plan))
    await operator.close()
    await db.settle()

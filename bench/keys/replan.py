"""From new pass payloads in hand to stored chains, for 1,000 planned spacecraft whose passes moved by up to 5 s.

Ours: a signal, then the pod's real refresh and rebuild workers as tgu_bridge, with only the HTTP fetch replaced.
Theirs: the original planning service on PgQueuer. One transaction per spacecraft hashes and stores the payload and
queues a job; the job parses it, steps greedily, upserts each plan (pipelined) and supersedes the rest. It is spared the
refresh jobs, and its best number of connections counts. One process each, and the same payloads. Both must store every
payload, and hold the same number of plans within 5%: the rules differ. Ours skips the rebuild of a chain that stands,
so after the rounds every chain is rebuilt, and none may change. `full_replan` is the case in which none stands.
"""

import itertools
from functools import cache, partial

from bench import fleet
from bench.baselines import planning
from bench.baselines.queue import forget_jobs
from bench.lab import Lab
from bench.rounds import Figure, check, interleave, timed
from bench.workers import work_off
from tgu_bridge.pod.rebuild import rebuild_job
from tgu_sandbox.constellation import EPOCH

SPACECRAFT = 1000
LANES = (3, 8)
CHAIN_VERSIONS = "select sum(chain_version)::bigint from tgu.spacecraft_planning_state"


async def measure(lab: Lab, drift_seconds: int = fleet.DRIFT_SECONDS) -> Figure:
    count = lab.size(SPACECRAFT)
    payloads = cache(partial(fleet.payloads, count, drift=drift_seconds))
    our_updates, their_updates = itertools.count(), itertools.count()

    async with lab.product(count) as db, db.bridge() as bridge, planning.open_planning(lab, count) as (peer, pool):

        async def ours() -> float:
            await db.settle()
            return await fleet.replan(db, bridge, payloads(next(our_updates)))

        async def theirs(lanes: int) -> float:
            # Each of its updates supersedes nearly every plan, and it should not pay for those of earlier rounds.
            await peer.admin.execute("delete from planned_plan where status = 'SUPERSEDED'")
            await forget_jobs(peer)
            await peer.settle()
            seconds = await timed(planning.replan(pool, payloads(next(their_updates)), EPOCH, lanes))
            check("their finished jobs", await peer.count("pgqueuer_log where status = 'successful'"), count)
            return seconds

        async def compare() -> None:
            plans = "planned_plan where status = 'PLANNED'"
            check("their plans", await peer.count(plans), await db.count(f"tgu.{plans}"), tolerance=0.05)

        await ours()
        await theirs(LANES[0])
        trials = {"ours": ours} | {f"theirs on {lanes}": partial(theirs, lanes) for lanes in LANES}
        seconds = await interleave(lab.options.rounds, trials, compare)

        versions = await db.admin.fetchval(CHAIN_VERSIONS)
        await db.admin.execute("select tgu.replan(array(select spacecraft_id from tgu.spacecraft_snapshot), 'BENCH')")
        await work_off(db, bridge, [rebuild_job()])
        check("chains that a rebuild changes", await db.admin.fetchval(CHAIN_VERSIONS) - versions, 0)
        return Figure.best(f"{count:,} spacecraft", seconds)

"""Faults that hang rather than fail. Each lasts for its block, and then until ops.attention has named it."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from uuid import uuid4

import psycopg

from chaos.traffic import HOPELESS, UMBRELLA, box
from tgu_sandbox.ballistics import NSI, Fault

UNNAMED_SECONDS = 60
SLOW = "slow-"
"""The database dawdles over a route whose id begins so."""
DAWDLING = f"""
    create function sandbox.dawdle() returns trigger language plpgsql as 'begin perform pg_sleep(600); end';
    create trigger dawdle before insert on imaging.route
    for each row when (starts_with(new.route_id, '{SLOW}')) execute function sandbox.dawdle()"""

FORGOTTEN = {
    "a hold": "select tgu.hold_spacecraft(%(spacecraft)s, 'forgotten')",
    "a setting": "update tgu.settings set pass_drift_tolerance = pass_drift_tolerance + '1 second'",
    "an outage": "select tgu.declare_outage(min(kpp_id), null, null, 'forgotten') from tgu.planned_plan",
    "a request": f"select from imaging.request where name = '{UMBRELLA}' order by request_id limit 1 for update",
}


def wait_until_named(world, what, kind, words, is_over=lambda: False):
    """The row of ops.attention that names a stall. One that lasts a minute with none counts against the run."""
    began = time.monotonic()
    while True:
        # Read before the look, so that a slow look is never the reason.
        overdue = time.monotonic() - began >= UNNAMED_SECONDS
        query = "select * from ops.attention where kind = %s and concat_ws(' ', subject, detail) ~ %s"
        if rows := world.db.rows(query, kind, rf"\m{words}\M"):
            return rows[0]
        if is_over():
            return None
        if overdue:
            world.unnamed_stalls.append(f"{what} lasted {UNNAMED_SECONDS} s with no {kind} that names it")
            return None
        time.sleep(1)


@contextmanager
def watched(*arguments):
    """`wait_until_named` beside the block."""
    with ThreadPoolExecutor(1) as thread:
        naming = thread.submit(wait_until_named, *arguments)
        yield naming
        naming.result()


@contextmanager
def transaction_left_open(world, change):
    """A hold is aimed at a spacecraft whose start is in flight, so that its report and its decision meet the lock."""
    with closing(psycopg.connect(world.db.url())) as session:
        met, pid = world.wait_for_a_start(), session.info.backend_pid
        spacecraft = world.gateway.instances[-1].variables["spacecraftId"]
        locked = {spacecraft} if change == "a hold" else set()
        world.locked |= locked

        def has_ended():
            with suppress(psycopg.OperationalError):
                session.execute("select")
                return False
            return True

        try:
            session.execute(FORGOTTEN[change], {"spacecraft": spacecraft})
            with watched(world, f"{change} left open", "BLOCKED", f"session {pid}", has_ended) as naming:
                yield met
            if row := naming.result():
                try:
                    world.db.run(row.remedy.replace("<why>", "forgotten"))
                except psycopg.Error as error:
                    if error.sqlstate != "TG404":  # a crash came first
                        raise
        finally:
            world.locked -= locked


@contextmanager
def connections_stalled(world):
    """Of the pod behind the proxy. No row names a single pod, so it must be back within the minute."""
    [started] = world.pods[0].events("started")
    world.proxy.stall()
    since = world.db.value("select clock_timestamp()")

    def is_back():
        query = """select bool_or(backend_start > %s and query like '%%claim%%')
                   from pg_stat_activity where application_name = %s"""
        return world.db.value(query, since, started["pod"])

    with watched(world, "a stall of connections", "NO_POD", "pod", is_back):
        yield
    world.proxy.release()


@contextmanager
def reply_cut_short(world, source):
    """`source` is NSI or a spacecraft's NORAD number."""
    subject = "fleet" if source == NSI else str(source)
    ask = ("select tgu.request_sync()",) if source == NSI else ("select tgu.request_refresh(%s)", subject)
    world.ballistics.faults[source] = Fault.LATER_HALF
    world.db.run(*ask)
    with watched(world, f"a short reply for {subject}", "SUSPECT_REPLY", subject):
        yield
    del world.ballistics.faults[source]
    world.db.run(*ask)


def send_slow_route(world):
    route_id, now = f"{SLOW}{uuid4()}", world.now.isoformat()
    route = {"routeId": route_id, "beginDateTime": now, "endDateTime": now, "geometry": box(150, 0, 1, 1)}
    world.traffic.send("routes", route, HOPELESS)
    return route_id


@contextmanager
def slow_message(world):
    route_id = send_slow_route(world)

    def is_dead_letter():
        query = "select count(*) from core.dead_letter where position(%s in value) > 0"
        return world.db.value(query, route_id.encode())

    with watched(world, "a slow message", "CONSUMER_STUCK", "routes", is_dead_letter):
        yield

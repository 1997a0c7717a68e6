"""Every kind of fault, and a seeded schedule of them.

A fault breaks something, mends it, and returns whether it met work in flight. Faults overlap unless they need the
same thing.
"""

import random
import signal
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from typing import NamedTuple

import psycopg

from chaos import stalls
from chaos.world import DATABASE_SECONDS, LEASE_SECONDS, PODS, SESSION_SECONDS, TIMEOUT_SECONDS
from tgu_sandbox.ballistics import BALLISTICS, NSI, Fault
from tgu_sandbox.processes import wait_until

MEAN_GAP_SECONDS = 1.2
MOST_AT_ONCE = 6


class Kind(NamedTuple):
    weight: int
    needs: tuple[str, ...]
    strike: Callable


class Blow(NamedTuple):
    """`size`, from 0 to 1, sets how long it lasts."""

    kind: str
    gap: float
    pod: int
    size: float


def restart(world, pod, how):
    if (status := pod.process.poll()) is not None:
        world.mishaps.append(f"a pod ended by itself with status {status}")
    elif (status := pod.stop(how)) and how == signal.SIGTERM:
        world.mishaps.append(f"a pod answered SIGTERM with status {status}")
    pod.start()
    wait_until(lambda: pod.events("started"), "a pod to start", timeout=180, every=0.2)


def kill_pod(world, blow):
    met = world.wait_for_a_start()
    restart(world, world.pods[blow.pod], signal.SIGKILL)
    return met


def freeze_pod(world, blow):
    met = world.wait_for_a_start()
    freeze(world, world.pods[blow.pod], LEASE_SECONDS + 0.5 + blow.size)
    return met


def freeze(world, pod, seconds):
    world.frozen.add(pod)
    pod.process.send_signal(signal.SIGSTOP)
    time.sleep(seconds)
    pod.process.send_signal(signal.SIGCONT)
    world.frozen.remove(pod)


def roll_pods(world, _):
    met = False
    for pod in world.pods:
        met |= world.wait_for_a_start()
        restart(world, pod, signal.SIGTERM)
    return met


def crash_database(world, blow):
    met = world.wait_for_a_start()
    world.db.primary.crash()
    time.sleep(blow.size)
    world.db.primary.start()
    return met


def kill_connections(world, blow):
    met = world.wait_for_a_start()
    for _ in range(1 + int(blow.size * 4)):
        world.db.kill_connections()
        time.sleep(0.05)
    return met


def fail_over(world, _):
    met = world.wait_for_a_start()
    world.db.primary.crash()
    world.db.promote_standby()
    return met


def fail_over_losing_commits(world, blow):
    """Commits that wait for the standby are cut short, so they show on the primary. Then they die with it."""
    met = world.wait_for_a_start()
    world.db.standby.crash()
    time.sleep(1)
    world.db.kill_connections()
    time.sleep(1.5 + blow.size)
    world.db.primary.crash()
    world.db.standby.start()
    world.db.promote_standby()
    return met


def rebalance_without_database(world, blow):
    """One pod is silent for longer than its Kafka session, while the others hold messages that they cannot apply."""
    met = world.wait_for_a_start()
    world.db.primary.crash()
    freeze(world, world.pods[blow.pod], SESSION_SECONDS + 1)
    world.db.primary.start()
    return met


def stall_connections(world, blow):
    """For up to twice the deadline, so that what was held back arrives sometimes in time and sometimes too late."""
    met = world.wait_for_a_start()
    world.proxy.stall()
    time.sleep(2 * DATABASE_SECONDS * blow.size)
    world.proxy.release()
    return met


def leave_transaction_open(world, blow):
    change = list(stalls.FORGOTTEN)[int(blow.size * len(stalls.FORGOTTEN))]
    with suppress(psycopg.OperationalError), stalls.transaction_left_open(world, change) as met:
        return met
    return False  # the database was down


def send_slow_message(world, _):
    stalls.send_slow_route(world)
    return True


def restart_kafka(world, blow):
    met = world.wait_for_a_start()
    world.kafka.stop(signal.SIGKILL if blow.size < 0.5 else signal.SIGTERM)
    world.kafka.start()
    return met


def stop_gateway(world, blow):
    met = world.wait_for_a_start()
    world.gateway.stop()
    time.sleep(blow.size)
    world.gateway.start()
    return met


def hold(count_calls, seconds):
    """Waits for a call to run into the fault, and then for `seconds`."""
    before = count_calls()
    with suppress(TimeoutError):
        wait_until(lambda: count_calls() > before, "a call", timeout=1.5)
        time.sleep(seconds)
    return count_calls() > before


def upset_gateway(switch, longest, world, blow):
    owner = world if switch == "cutting" else world.gateway.faults
    setattr(owner, switch, True)
    met = hold(lambda: len(world.gateway.calls), blow.size * longest)
    setattr(owner, switch, False)
    return met


def upset_service(service, faults, world, blow):
    fault = world.ballistics.faults[service] = faults[blow.pod % len(faults)]
    if service == NSI:
        world.db.run("select tgu.request_sync()")
    seconds = TIMEOUT_SECONDS * (0.5 + blow.size) if fault == Fault.HANG else blow.size / 2
    met = hold(lambda: world.ballistics.requests[service], seconds)
    del world.ballistics.faults[service]
    return met


GARBAGE = (Fault.GARBAGE, Fault.EMPTY)
KINDS = {
    "pod: SIGKILL": Kind(30, ("pod",), kill_pod),
    "pod: SIGSTOP past the lease": Kind(30, ("pod",), freeze_pod),
    "pods: rolling SIGTERM": Kind(6, tuple(f"pod {number}" for number in range(PODS)), roll_pods),
    "PostgreSQL: crash": Kind(12, ("database",), crash_database),
    "PostgreSQL: killed connections": Kind(90, ("database",), kill_connections),
    "PostgreSQL: failover": Kind(3, ("database",), fail_over),
    "PostgreSQL: failover that loses unconfirmed commits": Kind(3, ("database",), fail_over_losing_commits),
    "PostgreSQL: stalled connections": Kind(12, ("proxy",), stall_connections),
    "PostgreSQL: transaction left open": Kind(10, ("psql",), leave_transaction_open),
    "Kafka: slow message": Kind(10, (), send_slow_message),
    "Kafka: restart": Kind(3, ("kafka",), restart_kafka),
    "Kafka: rebalance while the database is down": Kind(5, ("database", "pod"), rebalance_without_database),
    "gateway: down": Kind(25, ("gateway",), stop_gateway),
    "gateway: hangs": Kind(15, ("gateway",), partial(upset_gateway, "hang", TIMEOUT_SECONDS * 1.5)),
    "gateway: hangs after making the instance": Kind(
        15, ("gateway",), partial(upset_gateway, "hang_after_create", TIMEOUT_SECONDS * 1.5)
    ),
    "gateway: pushes back": Kind(45, ("gateway",), partial(upset_gateway, "push_back", 0.5)),
    "gateway: connection cut after making the instance": Kind(45, ("gateway",), partial(upset_gateway, "cutting", 0.2)),
    "ballistics: hangs": Kind(40, (BALLISTICS,), partial(upset_service, BALLISTICS, [Fault.HANG])),
    "ballistics: fails": Kind(50, (BALLISTICS,), partial(upset_service, BALLISTICS, [Fault.ERROR])),
    "ballistics: garbage": Kind(50, (BALLISTICS,), partial(upset_service, BALLISTICS, GARBAGE)),
    "ballistics: cut short": Kind(25, (BALLISTICS,), partial(upset_service, BALLISTICS, [Fault.LATER_HALF])),
    "NSI: cut short": Kind(6, (NSI,), partial(upset_service, NSI, [Fault.LATER_HALF])),
    "NSI: hangs": Kind(6, (NSI,), partial(upset_service, NSI, [Fault.HANG])),
    "NSI: fails": Kind(6, (NSI,), partial(upset_service, NSI, [Fault.ERROR])),
    "NSI: garbage": Kind(6, (NSI,), partial(upset_service, NSI, GARBAGE)),
}


def schedule(seed, count):
    """Each kind once, as far as `count` allows, and the rest by weight."""
    chance = random.Random(seed)
    names = chance.sample(list(KINDS), min(count, len(KINDS)))
    names += chance.choices(list(KINDS), [kind.weight for kind in KINDS.values()], k=count - len(names))
    chance.shuffle(names)
    return [
        Blow(name, chance.uniform(0, 2 * MEAN_GAP_SECONDS), chance.randrange(PODS), chance.random()) for name in names
    ]


def inflict(world, blows):
    """Returns how many of each kind met work in flight."""
    locks = defaultdict(threading.Lock)

    def strike(blow):
        kind = KINDS[blow.kind]
        with ExitStack() as held:
            for need in kind.needs:
                held.enter_context(locks[f"pod {blow.pod}" if need == "pod" else need])
            return kind.strike(world, blow)

    struck = []
    with ThreadPoolExecutor(MOST_AT_ONCE) as threads:
        for blow in blows:
            time.sleep(blow.gap)
            struck.append(threads.submit(strike, blow))
            if any(future.done() and future.exception() for future in struck):
                break
    return Counter(blow.kind for blow, future in zip(blows, struck, strict=False) if future.result())

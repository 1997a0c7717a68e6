"""Runs one kind of keyed job: claim, work, renew the lease meanwhile, and report in batches."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass
from typing import Any

import structlog

from tgu_bridge.db.connection import Database, Row, cause_of, isolate_refusals
from tgu_bridge.db.locks import BATCH_LOCK_SECONDS, PROBE_LOCK_SECONDS, isolate_locked
from tgu_bridge.errors import UserError
from tgu_bridge.logs import describe
from tgu_bridge.metrics import JOBS
from tgu_bridge.pod.wakeups import BUSY_SECONDS, Wakeups
from tgu_bridge.wire.text import clean_text

LINGER_SECONDS = 0.05
"""How long finished jobs wait for the others, to be stored in one call."""
STOP_GRACE_SECONDS = 3
POSTPONE_SECONDS = 2
LOCKED_RETRY_SECONDS = 1
LOCKED_RESULT_SECONDS = 60
"""How long a result that meets a lock is kept. Then the job is run again, because the result has grown old."""

log = structlog.get_logger()

Result = tuple[Row, Any]
"""A claim and what its work returned."""
Jobs = dict[asyncio.Task[Any], Row]


class Postponed(Exception):
    """The job could not be tried, which costs it no attempt."""


@dataclass(frozen=True)
class JobKind:
    name: str
    claim_function: str
    capacity: int
    work: Callable[[Row], Awaitable[Any]]
    store: Callable[[Database, Sequence[Result]], Awaitable[object]]
    lone_batch: Callable[[], int | None] = lambda: None
    """While the results of one batch are an input of the next, the size of a batch. Batches then do not overlap."""


def leases(claims: Sequence[Row]) -> tuple[list[str], list[Any]]:
    return [claim.key for claim in claims], [claim.lease for claim in claims]


class JobWorker:
    """One batch is reported while the next is claimed and worked on, so neither the pod nor the database idles."""

    def __init__(self, kind: JobKind, database: Database, wakeups: Wakeups, pod_id: str) -> None:
        self.kind = kind
        self.database = database
        self.wakeups = wakeups
        self.pod_id = pod_id
        self.waiting: list[Row] = []
        self.running: Jobs = {}
        self.at_work = 0
        """How many of `running` have not ended."""
        self.all_ended = asyncio.Event()
        self.finished: asyncio.Queue[Jobs] = asyncio.Queue()
        self.reporting: Jobs = {}
        self.locked: Jobs = {}
        self.lease_seconds = 1.0
        self.busy_seconds = BUSY_SECONDS

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                helpers = [
                    group.create_task(self.report_batches()),
                    # In contexts of their own, so that their calls do not pass for this loop's progress.
                    group.create_task(self.renew_leases(), context=Context()),
                    group.create_task(self.report_locked(), context=Context()),
                ]
                while not self.wakeups.stopping.is_set():
                    await self.step()
                await self.collect(STOP_GRACE_SECONDS)
                await self.finished.join()
                for helper in helpers:
                    helper.cancel()
        finally:
            for task in self.running:
                task.cancel()
        await isolate_locked([*self.running.values(), *self.locked.values(), *self.waiting], self.release)

    async def step(self) -> None:
        await self.collect(LINGER_SECONDS)
        room = await self.room()
        # A job that has crashed pods starts when the others have ended, and none starts beside it.
        if self.waiting and not self.running:
            await self.finished.join()
            self.start(self.waiting.pop())
        elif self.waiting or not room or any(claim.alone for claim in self.running.values()):
            await self.wakeups.sleep(self.kind.name)
        elif claims := await self.database.call_with_retry(self.kind.claim_function, self.pod_id, room):
            self.busy_seconds = BUSY_SECONDS
            # Jobs that are already running may hold a shorter lease.
            held = [claims[0], *self.running.values(), *self.locked.values()]
            self.lease_seconds = min(claim.lease_seconds for claim in held)
            for claim in claims:
                (self.waiting.append if claim.alone else self.start)(claim)
        else:
            [(seconds,)] = await self.database.call_with_retry("core.seconds_until_job", self.kind.name)
            await self.wakeups.sleep(self.kind.name, None if seconds is None else max(seconds, self.busy_seconds))
            # A job that is ready and not claimed is locked, perhaps for hours.
            is_locked = seconds is not None and seconds <= 0
            self.busy_seconds = min(2 * self.busy_seconds, LOCKED_RETRY_SECONDS) if is_locked else BUSY_SECONDS

    async def room(self) -> int:
        if (size := self.kind.lone_batch()) is None:
            return self.kind.capacity - len(self.running)
        if self.running:
            return 0
        await self.finished.join()
        return size

    def start(self, claim: Row) -> None:
        self.running[asyncio.create_task(self.work(claim))] = claim
        self.at_work += 1

    async def work(self, claim: Row) -> Any:
        """Counts the jobs as they end, because asyncio.wait on a large batch costs more than the tasks themselves."""
        try:
            return await self.kind.work(claim)
        finally:
            self.at_work -= 1
            if not self.at_work:
                self.all_ended.set()
            self.wakeups.wake(self.kind.name)

    async def collect(self, patience: float) -> None:
        """Hands the jobs that have ended to the reporter, once it is free."""
        if self.at_work:
            self.all_ended.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(patience):
                    await self.all_ended.wait()
        if len(self.running) > self.at_work:
            await self.finished.join()
            self.reporting = {task: claim for task, claim in self.running.items() if task.done()}
            self.running = {task: claim for task, claim in self.running.items() if task not in self.reporting}
            self.finished.put_nowait(self.reporting)

    async def report_batches(self) -> None:
        while True:
            locked = await self.report(await self.finished.get(), BATCH_LOCK_SECONDS)
            for claim in locked.values():
                log.warning("job waits for a lock", kind=self.kind.name, key=claim.key)
            self.locked |= locked
            self.reporting = {}
            self.finished.task_done()

    async def report_locked(self) -> None:
        """Reports that met a lock are tried again apart from the others, under their leases."""
        since: dict[asyncio.Task[Any], float] = {}
        while True:
            await asyncio.sleep(LOCKED_RETRY_SECONDS)
            now = time.monotonic()
            since = {task: since.get(task, now) for task in self.locked}
            old = [task for task in since if now - since[task] > LOCKED_RESULT_SECONDS]
            recent = {task: self.locked[task] for task in since.keys() - old}
            still_locked = {
                *await self.report(recent, PROBE_LOCK_SECONDS),
                *await isolate_locked(
                    old, lambda tasks: self.release([self.locked[task] for task in tasks]), PROBE_LOCK_SECONDS
                ),
            }
            for task in since.keys() - still_locked:
                del self.locked[task]

    async def report(self, jobs: Jobs, lock_seconds: float) -> Jobs:
        """Returns the jobs whose report met a lock."""
        succeeded, postponed, failures = [], [], {}
        for task, claim in jobs.items():
            if (error := task.exception()) is None:
                succeeded.append(task)
            elif isinstance(error, Postponed):
                postponed.append(task)
            else:
                if not isinstance(error, UserError):
                    log.error("job raised", kind=self.kind.name, key=claim.key, exc_info=error)
                failures[task] = describe(error)

        async def store(tasks: Sequence[asyncio.Task[Any]]) -> None:
            refused = await isolate_refusals(
                tasks, lambda some: self.kind.store(self.database, [(jobs[task], task.result()) for task in some])
            )
            failures.update((task, cause_of(error)) for task, error in refused)
            JOBS.labels(self.kind.name, "reported").inc(len(tasks) - len(refused))

        locked = await isolate_locked(succeeded, store, lock_seconds)
        locked += await isolate_locked(
            list(failures), lambda tasks: self.fail([(jobs[task], failures[task]) for task in tasks]), lock_seconds
        )
        locked += await isolate_locked(
            postponed, lambda tasks: self.release([jobs[task] for task in tasks], POSTPONE_SECONDS), lock_seconds
        )
        return {task: jobs[task] for task in locked}

    async def fail(self, failures: list[tuple[Row, str]]) -> None:
        claims, causes = [claim for claim, _ in failures], [clean_text(cause) for _, cause in failures]
        await self.database.call_with_retry("core.fail_jobs", self.kind.name, *leases(claims), causes)
        JOBS.labels(self.kind.name, "failed").inc(len(failures))
        for claim, cause in failures:
            log.warning("job failed", kind=self.kind.name, key=claim.key, cause=cause)

    async def release(self, claims: Sequence[Row], delay_seconds: int = 0) -> None:
        await self.database.call_with_retry("core.release_jobs", self.kind.name, *leases(claims), delay_seconds)

    async def renew_leases(self) -> None:
        """Looks often, because the lease's length is a setting that may change at any time."""
        clock = asyncio.get_running_loop().time
        renewed_at = clock()
        while True:
            await asyncio.sleep(0.25)
            claims = [*self.waiting, *self.running.values(), *self.reporting.values(), *self.locked.values()]
            if not claims:
                renewed_at = clock()
            elif clock() - renewed_at >= self.lease_seconds / 4:
                renewed_at = clock()
                [(self.lease_seconds,)] = await self.database.call_with_retry(
                    "core.renew_jobs", self.kind.name, *leases(claims)
                )

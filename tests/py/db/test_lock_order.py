"""Every batch call at once, on overlapping spacecraft in shuffled order. A deadlock is an error in some thread."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event
from uuid import UUID

from db.caller import CLAIM_FUNCTIONS, MIDNIGHT, Caller, decision

FLEET = [str(number) for number in range(1, 17)]
ATTEMPTS = 300


class Crowd(Caller):
    def __init__(self, connection, seed, orders):
        super().__init__(connection, FLEET)
        self.random = random.Random(seed)
        self.orders = orders

    def some(self, items):
        return self.random.sample(items, self.random.randint(0, len(items)))

    def work(self):
        self.drift = timedelta(seconds=self.random.choice([0, 0, 5]))
        self.fleet = self.random.sample(FLEET, len(FLEET) - 1)
        for kind in CLAIM_FUNCTIONS:
            claims = self.claim(kind, 8)
            self.random.shuffle(claims)
            self.handle_lease("core.renew_jobs", kind, claims)
            self.handle_lease("core.release_jobs", kind, claims[:1] if self.random.random() < 0.2 else [], 0)
            self.finish(kind, claims)

    def issue(self):
        orders = self.call("tgu.claim_due_plans", "pod", 8)
        self.orders += orders
        self.report(self.some(orders), self.random.choice(["OK", "OK", "NOT_FOUND", "UNAVAILABLE"]))

    def consume(self):
        verdicts = ["ACCEPTED"] + 9 * ["REJECTED"]
        recent = self.orders[-2 * len(FLEET) :]
        still_open = {row[0] for row in self.rows("select attempt_id from tgu.plan_issue_attempt where is_open")}
        orders = self.some(recent + [order for order in self.orders if order.attempt_id in still_open])
        self.decide([decision(o, self.random.choice(verdicts), UUID(int=self.random.getrandbits(16))) for o in orders])

    def disturb(self):
        spacecraft = self.random.choice(FLEET)
        self.random.choice([
            lambda: self.signal(self.some([*FLEET, "98", "99"])),
            lambda: self.call("tgu.request_sync"),
            lambda: self.rows("call ops.tick()"),
            lambda: self.rows("update tgu.settings set pass_drift_tolerance = %s", self.random.choice(["30s", "31s"])),
            lambda: self.rows("select tgu.lift_outage(tgu.declare_outage('B', null, null, 'storm'))"),
            lambda: self.try_verb("tgu.withdraw_plan", self.base_of(spacecraft), "safe mode"),
            lambda: self.rows("select tgu.set_station('A', %s::integer)", self.random.randint(1, 3)),
            lambda: self.rows("select tgu.set_spacecraft_rules(%s, priority => 2)", spacecraft),
            lambda: self.try_verb("tgu.request_rebuild", spacecraft),
        ])()  # fmt: skip
        self.work()

    def base_of(self, spacecraft):
        return self.value("select current_base_plan_id from test.state(%s)", spacecraft)


def test_all_the_batch_calls_at_once_never_deadlock(db):
    db.run("select sandbox.set_clock(%s)", MIDNIGHT)
    db.run("update tgu.settings set notification_before_start = '1 day', min_attempt_interval = '0'")
    db.run("select tgu.request_sync()")
    Caller(db.connection, FLEET).work_off_jobs()
    orders, stop = [], Event()

    def repeat(seed, role):
        caller = Crowd(db.connect(autocommit=True), seed, orders)
        try:
            while len(orders) < ATTEMPTS and not stop.is_set():
                role(caller)
        finally:
            stop.set()

    roles = 2 * [Crowd.work, Crowd.issue, Crowd.consume, Crowd.disturb]
    with ThreadPoolExecutor(len(roles)) as pool:
        try:
            list(pool.map(repeat, range(len(roles)), roles))
        finally:
            stop.set()

    assert len({order.attempt_id for order in orders}) == db.value("select count(*) from tgu.plan_issue_attempt")
    assert db.rows("select * from ops.check_invariants()") == []
    assert db.column("select last_error from ops.heartbeat where last_error is not null") == []

"""The real SQL and the real chain calculation, in random order and against a small model of what must hold.

TGU_MODEL_EXAMPLES and TGU_MODEL_STEPS make the run longer.
"""

import os
from collections import Counter
from contextlib import ExitStack
from datetime import timedelta
from uuid import UUID, uuid4

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from db.caller import CLAIM_FUNCTIONS, MIDNIGHT, Caller, decision

FLEET = ["1", "2", "3"]
LEASE = timedelta(minutes=5)
MINUTE = timedelta(minutes=1)

spacecraft = st.sampled_from(FLEET)
# Counted back from the newest, so that no draw depends on what the database holds.
ages = st.integers(0, 4)
verdicts = st.sampled_from(["REJECTED", "ACCEPTED"])
endings = st.sampled_from(["finish", "fail", "release", "renew"])
TARGETS = [f"tgu.settings set target_plan_duration = '{hours}h'" for hours in (3, 6, 8)]
SETTINGS = [
    *TARGETS,
    "tgu.settings set min_reissue_lead = '50 min'",
    "tgu.settings set notification_before_start = '8h'",
    "tgu.settings set pass_drift_tolerance = '0'",
    "tgu.settings set max_contact = '4 min'",
    "tgu.settings set max_upload_ahead = '2h'",
    "tgu.settings set issuing_enabled = not issuing_enabled",
    "tgu.settings set decision_timeout = '0'",
    "core.settings set max_job_attempts = 1",
]
RULES = [
    "target_plan_duration => '4h'",
    "stations => '{A}'",
    "min_contact => '11 min'",
    "priority => 10",
]
ODDITIES = """
    select concat_ws(': ', invariant, subject, detail) from ops.check_invariants()
    union all
    select last_error from ops.heartbeat where last_error is not null
    union all
    select last_error from core.job where last_error like 'the chain%'
    union all
    select 'a waiting plan overlaps another: ' || p::text from tgu.planned_plan p
    join tgu.planned_plan q on q.spacecraft_id = p.spacecraft_id and q.plan_id <> p.plan_id
    where p.is_planned and p.contact_start > core.now()
      and (q.is_committed or q.is_planned and q.contact_start > core.now())
      and p.start_time < q.end_time and q.start_time < p.end_time
    union all
    select 'an inactive spacecraft has a plan: ' || p::text from tgu.planned_plan p
    join tgu.spacecraft_snapshot c using (spacecraft_id) where p.is_planned and not c.active
    union all
    select 'a waiting plan has no antenna: ' || p::text from tgu.planned_plan p join tgu.station s using (kpp_id)
    where p.is_planned and p.contact_start > core.now() and s.antennas < any (
      select count(*) from tgu.held_contact a join tgu.held_contact b using (kpp_id)
      where kpp_id = p.kpp_id and a.contact_start >= p.contact_start and a.contact_start < p.contact_end + s.turnaround
        and b.contact_start <= a.contact_start and a.contact_start < b.contact_end + s.turnaround
      group by a.plan_id)
"""


def pick(items, age):
    return items[-1 - age % len(items)]


class Planner(RuleBasedStateMachine):
    def __init__(self, connection):
        super().__init__()
        self.cleanup = ExitStack()
        self.cleanup.enter_context(connection.transaction(force_rollback=True))
        self.db = Caller(connection, FLEET)
        self.now = MIDNIGHT
        self.claims = []  # every (kind, claim) ever handed out, so that finished ones can come back as zombies
        self.holders = {}  # (kind, key) -> (lease, its end)
        self.signalled = set()  # spacecraft whose latest signal no refresh has followed yet
        self.orders = []
        self.used_events = set()
        self.decided = {}
        self.rejected_by_hand = set()
        self.accepted_late = set()
        self.held = set()
        self.plan_ids = {}
        self.reissued = Counter()

    @initialize(described=st.sampled_from(["AB", "A", ""]))
    def start_with_a_plan_under_way(self, described):
        self.db.call("test.act_at_once")
        self.db.call("sandbox.set_clock", self.now)
        for station in described:
            self.describe_a_station(station, antennas=1, turnaround=2)
        self.run_undisturbed()
        self.go_to_next_issue()

    def travel(self, by):
        self.now = self.db.value("select sandbox.travel(%s)", by)

    @rule(minutes=st.sampled_from([1, 6, 56, 240, 900]), tick=st.booleans())
    def let_time_pass(self, minutes, tick):
        self.travel(minutes * MINUTE)
        if tick:
            self.db.call("test.tick")

    @rule()
    def go_to_next_issue(self):
        due = self.db.value("select min(due_at) from tgu.next_issue where waits_for is null")
        if due is not None and due > self.now:
            self.travel(-((self.now - due) // MINUTE) * MINUTE)
        self.claim_plans(len(FLEET))

    @rule()
    def run_undisturbed(self):
        self.db.call("test.tick")
        for kind in CLAIM_FUNCTIONS:
            while claims := self.take(kind, len(FLEET)):
                self.finish(kind, claims)

    @rule(which=spacecraft, drift=st.sampled_from([0, 5, 45, 1200]))
    def signal(self, which, drift):
        self.db.drift = timedelta(seconds=drift)
        self.db.signal([which])
        self.signalled.add(which)

    @rule(fleet=st.lists(spacecraft, unique=True))
    def change_the_fleet(self, fleet):
        self.db.fleet = fleet
        self.db.call("tgu.request_sync")

    def take(self, kind, limit):
        claims = self.db.claim(kind, limit)
        for claim in claims:
            _, taken_until = self.holders.get((kind, claim.key), (None, self.now))
            assert taken_until <= self.now, "a job runs twice at once"
            self.holders[kind, claim.key] = claim.lease, self.now + LEASE
            self.claims.append((kind, claim))
            if kind == "REFRESH":
                self.signalled.discard(claim.key)
        return claims

    def finish(self, kind, claims):
        self.db.finish(kind, claims)
        for claim in claims:
            del self.holders[kind, claim.key]

    @rule(limit=st.integers(1, 3))
    def claim_jobs(self, limit):
        for kind in CLAIM_FUNCTIONS:
            self.take(kind, limit)

    @rule(age=ages, how=endings)
    def end_some_run(self, age, how):
        self.end_a_run(*pick(self.claims, age), how)

    # Chance alone seldom lines up the steps of these three.
    @rule(which=spacecraft, how=endings)
    def signal_during_a_run(self, which, how):
        self.signal(which, drift=0)
        claims = self.take("REFRESH", len(FLEET))
        self.signal(which, drift=45)
        for claim in claims:
            self.end_a_run("REFRESH", claim, how)

    @rule(kind=st.sampled_from(list(CLAIM_FUNCTIONS)), how=endings)
    def outlive_a_lease(self, kind, how):
        self.db.call("core.run_now", kind, ["fleet"] if kind in ("SYNC", "FLEET") else FLEET, "TEST")
        stalled = self.take(kind, 1)
        self.travel(LEASE + MINUTE)
        self.take(kind, len(FLEET))
        for claim in stalled:
            self.end_a_run(kind, claim, how)

    @rule(changes=st.permutations(TARGETS), age=ages, verdict=verdicts)
    def change_the_inputs_under_a_calculation(self, changes, age, verdict):
        self.change_a_setting(changes[0])
        claims = self.take("REBUILD", len(FLEET))
        self.change_a_setting(changes[1])
        self.resolve(age, verdict)
        for claim in claims:
            self.end_a_run("REBUILD", claim, "finish")

    @rule(station=st.sampled_from("AB"), which=spacecraft, age=ages, verdict=verdicts)
    def change_the_inputs_under_the_fleet_job(self, station, which, age, verdict):
        self.describe_a_station(station, antennas=1, turnaround=10)
        self.finish("REBUILD", self.take("REBUILD", len(FLEET)))
        claims = self.take("FLEET", 1)
        self.resolve(age, verdict)
        self.book_downtime(which, hours=9)
        plans = "select test.plans(%s)"
        before = self.db.value(plans, which)
        self.finish("FLEET", claims)
        assert self.db.value(plans, which) == before, "a chain from outdated inputs was stored"

    def end_a_run(self, kind, claim, how):
        is_zombie = self.holders.get((kind, claim.key), [None])[0] != claim.lease
        is_outdated = kind == "REBUILD" and self.inputs_have_changed(claim)
        plans = "select array_agg(p order by p.plan_id)::text from tgu.planned_plan p"
        everything_before, plans_before = self.db.call("test.planning_digest"), self.db.value(plans)

        if how == "finish":
            self.db.finish(kind, [claim])
        else:
            self.db.handle_lease(f"core.{how}_jobs", kind, [claim], *([["broken"]] if how == "fail" else []))

        if is_zombie:
            assert self.db.call("test.planning_digest") == everything_before, "a zombie changed something"
        elif how != "renew":
            del self.holders[kind, claim.key]
        if is_outdated:
            assert self.db.value(plans) == plans_before, "a chain from outdated inputs was stored"

    def inputs_have_changed(self, claim):
        [current] = self.db.call("tgu.chain_inputs", claim.key)
        first_input = claim._fields.index("now")
        return current.now == claim.now and not all(map(np.array_equal, current[first_input:], claim[first_input:]))

    @rule(limit=st.integers(1, 3))
    def claim_plans(self, limit):
        for order in self.db.call("tgu.claim_due_plans", "pod", limit):
            assert order.attempt_id not in {earlier.attempt_id for earlier in self.orders}
            assert order.spacecraft_id not in self.held
            assert order.start_time > self.now
            earlier = [self.decided.get(o.attempt_id) for o in self.orders if o.plan_id == order.plan_id]
            assert earlier.count("ACCEPTED") <= self.reissued[order.plan_id]
            self.orders.append(order)

    @rule(age=ages, code=st.sampled_from(["OK", "NOT_FOUND", "UNAVAILABLE"]))
    def report(self, age, code):
        self.db.report([pick(self.orders, age)], code)

    @rule(
        batch=st.lists(
            st.tuples(ages, verdicts, st.sampled_from(["new", "repeated", "misaddressed"])), min_size=1, max_size=3
        )
    )
    def decide(self, batch):
        still_open = set(self.open_attempts())
        messages, expected, late = [], [], {}
        for age, verdict, sort in batch:
            order, misaddressed = pick(self.orders, age), sort == "misaddressed"
            event = len(self.used_events) - (sort == "repeated" and bool(self.used_events))
            messages.append(decision(order, verdict, UUID(int=event)) | ({"plan_id": uuid4()} if misaddressed else {}))
            if event in self.used_events:
                expected.append("DUPLICATE")
            elif misaddressed:
                expected.append("MISMATCH")
            else:
                self.used_events.add(event)
                expected.append("APPLIED" if order.attempt_id in still_open else "STALE")
                if order.attempt_id in still_open:
                    still_open.remove(order.attempt_id)
                    assert order.attempt_id not in self.decided, "an attempt was decided twice"
                    self.decided[order.attempt_id] = verdict
                elif verdict == "ACCEPTED" and self.was_given_up(order.attempt_id):
                    self.accepted_late.add(order.attempt_id)
                    late[UUID(int=event)] = len(expected) - 1
        outcomes = self.db.decide(messages)
        for (event,) in self.db.rows("select decision_event_id from tgu.plan_issue_attempt"):
            if event in late:
                expected[late[event]] = "APPLIED"
        assert outcomes == expected

    def was_given_up(self, closed_attempt):
        return closed_attempt not in self.decided or closed_attempt in self.rejected_by_hand

    @rule(age=ages, minutes=st.sampled_from([0, 56, 400]), go_on=st.booleans())
    def accept_what_was_given_up(self, age, minutes, go_on):
        orders_before = len(self.orders)
        self.resolve(age, "REJECTED")
        self.let_time_pass(minutes, tick=True)
        if go_on:
            self.run_undisturbed()
            self.go_to_next_issue()
        self.decide([(age % orders_before + len(self.orders) - orders_before, "ACCEPTED", "new")])

    def open_attempts(self):
        return [row.attempt_id for row in self.db.rows("select attempt_id from tgu.plan_issue_attempt where is_open")]

    @rule(age=ages, resolution=st.sampled_from(["ACCEPTED", "REJECTED", "STARTED", "NOT_STARTED"]))
    def resolve(self, age, resolution):
        attempt = pick(self.orders, age).attempt_id
        if self.db.try_verb("tgu.resolve_attempt", attempt, resolution, "why") and "STARTED" not in resolution:
            assert attempt not in self.decided, "an attempt was decided twice"
            self.decided[attempt] = resolution
            if resolution == "REJECTED":
                self.rejected_by_hand.add(attempt)

    @rule(which=spacecraft)
    def hold_or_resume(self, which):
        self.db.call("tgu.resume_spacecraft" if which in self.held else "tgu.hold_spacecraft", which, "why")
        self.held ^= {which}

    @rule(age=ages)
    def withdraw(self, age):
        self.db.try_verb("tgu.withdraw_plan", pick(self.orders, age).plan_id, "why")

    @rule(age=ages)
    def reissue(self, age):
        plan = pick(self.orders, age).plan_id
        self.reissued[plan] += self.db.try_verb("tgu.reissue_plan", plan, "why")

    @rule(station=st.sampled_from("AB"), antennas=st.integers(1, 2), turnaround=st.sampled_from([0, 2, 10]))
    def describe_a_station(self, station, antennas, turnaround):
        self.db.rows("select tgu.set_station(%s, %s::integer, %s)", station, antennas, turnaround * MINUTE)

    @rule(which=spacecraft, change=st.sampled_from(RULES))
    def set_a_rule(self, which, change):
        self.db.rows(f"select tgu.set_spacecraft_rules(%s, {change}) where tgu.is_station('A')", which)

    @rule(which=spacecraft, hours=st.sampled_from([2, 9]))
    def book_downtime(self, which, hours):
        self.db.rows("select tgu.lift_downtime(downtime_id) from tgu.downtime_in_force where spacecraft_id = %s", which)
        self.db.call("tgu.declare_downtime", which, None, self.now + timedelta(hours=hours), "why")

    @rule(which=spacecraft, twin=st.booleans(), hours=st.integers(-8, 8))
    def adopt(self, which, twin, hours):
        start = self.now + timedelta(hours=hours)
        key = (start, start + timedelta(hours=5), "A")
        waiting = "select start_time, end_time, kpp_id from tgu.planned_plan where spacecraft_id = %s and is_planned"
        if twin:
            key = min(self.db.rows(waiting, which), default=key)
        if self.db.try_verb("tgu.adopt_plan", uuid4(), which, *key, "why"):
            self.plan_ids.pop((which, *key), None)

    @rule(station=st.sampled_from("AB"), hours=st.sampled_from([2, 9, None]))
    def declare_outage(self, station, hours):
        self.db.try_verb("tgu.declare_outage", station, None, hours and self.now + timedelta(hours=hours), "why")

    @rule()
    def lift_outages(self):
        self.db.rows("select tgu.lift_outage(outage_id) from tgu.outage_in_force")

    @rule(change=st.sampled_from(SETTINGS))
    def change_a_setting(self, change):
        self.db.rows(f"update {change}")

    @invariant()
    def nothing_is_amiss(self):
        assert self.db.rows(ODDITIES) == []

    @invariant()
    def every_signal_has_a_run_ahead_of_it(self):
        to_run = self.db.rows("select key from core.job where kind = 'REFRESH' and (status = 'PENDING' or run_again)")
        assert self.signalled <= {job.key for job in to_run}

    @invariant()
    def decisions_stand(self):
        statuses = dict(self.db.rows("select attempt_id, status from tgu.plan_issue_attempt"))
        assert statuses.keys() == {order.attempt_id for order in self.orders}
        self.decided |= {id_: "ACCEPTED" for id_ in self.accepted_late if statuses[id_] == "ACCEPTED"}
        assert self.decided == {id_: status for id_, status in statuses.items() if status in ("ACCEPTED", "REJECTED")}

    @invariant()
    def a_late_acceptance_waits_only_for_a_committed_plan(self):
        unapplied = """
            select a.attempt_id from tgu.plan_issue_attempt a join tgu.planned_plan p using (plan_id)
            where a.attempt_id = any (%s::uuid[]) and a.status <> 'ACCEPTED' and p.status <> 'REJECTED' and not exists (
              select from tgu.planned_plan q
              where q.spacecraft_id = p.spacecraft_id and q.is_committed
                and q.start_time < p.end_time and p.start_time < q.end_time)"""
        assert self.db.rows(unapplied, list(self.accepted_late)) == []

    @invariant()
    def plans_keep_their_ids(self):
        stored = self.db.rows("select plan_id, spacecraft_id, start_time, end_time, kpp_id from tgu.planned_plan")
        for plan_id, *key in stored:
            assert self.plan_ids.setdefault(tuple(key), plan_id) == plan_id

    def teardown(self):
        with self.cleanup:
            if self.orders and self.db.connection.info.transaction_status.name == "INTRANS":
                self.see_the_fleet_move_again()

    def see_the_fleet_move_again(self):
        """The outside world recovers and operators lift what they imposed. Nobody asks for a sync or a rebuild."""
        self.db.fleet = FLEET
        self.db.rows("update tgu.settings set issuing_enabled = true")
        self.lift_outages()
        self.db.rows("select tgu.lift_downtime(downtime_id) from tgu.downtime_in_force")
        self.db.rows("select tgu.reset_spacecraft_rules(spacecraft_id) from tgu.spacecraft_rules")
        for which in sorted(self.held):
            self.hold_or_resume(which)
        since = len(self.orders)

        for _ in range(4 * len(FLEET)):
            self.travel(16 * MINUTE)
            still_open = self.open_attempts()
            self.db.decide([decision(o, "ACCEPTED", uuid4()) for o in self.orders if o.attempt_id in still_open])
            for which in {order.spacecraft_id for order in self.orders[since:]} - self.held:
                self.hold_or_resume(which)
            self.run_undisturbed()
            if self.held == set(FLEET):
                break
            if not self.db.rows("select from tgu.next_issue where waits_for is null"):
                self.let_time_pass(240, tick=True)
                self.run_undisturbed()
            self.go_to_next_issue()

        assert self.held == set(FLEET), "a spacecraft got no new plan"
        assert self.signalled == set(), "a signal was lost"
        self.nothing_is_amiss()


def test_any_order_of_events_keeps_the_rules_and_leaves_the_fleet_able_to_move(db):
    run_state_machine_as_test(
        lambda: Planner(db.connection),
        settings=settings(
            max_examples=int(os.environ.get("TGU_MODEL_EXAMPLES", "15")),
            stateful_step_count=int(os.environ.get("TGU_MODEL_STEPS", "50")),
        ),
    )

"""What a pod does in the database, one call at a time, with made-up passes and the real chain calculation."""

from datetime import UTC, datetime, timedelta

import psycopg

from tgu_bridge.chain import Pass, Passes
from tgu_bridge.db.arrays import add_adapters, row_array
from tgu_bridge.db.connection import as_jsonb
from tgu_bridge.pod.fleet import improve
from tgu_bridge.pod.rebuild import Rebuilder
from tgu_bridge.pod.refresh import fetched_passes

MIDNIGHT = datetime(2026, 3, 1, tzinfo=UTC)
ORBIT = timedelta(minutes=95)
CLAIM_FUNCTIONS = {
    "SYNC": "tgu.claim_syncs",
    "REFRESH": "tgu.claim_refreshes",
    "REBUILD": "tgu.claim_rebuilds",
    "FLEET": "tgu.claim_fleet",
}


def day_of_passes(claim, drift):
    """One an orbit, over stations A and B in turn."""
    epoch = MIDNIGHT + timedelta(minutes=7 * claim.norad_id) + drift
    first = (claim.time_start - epoch) // ORBIT
    starts = {orbit: epoch + orbit * ORBIT for orbit in range(first, first + 16)}
    return [Pass("AB"[orbit % 2], start, start + timedelta(minutes=10)) for orbit, start in starts.items()]


def decision(order, verdict, event_id):
    addressed = {"spacecraft_id": order.spacecraft_id, "plan_id": order.plan_id, "attempt_id": order.attempt_id}
    return addressed | {"event_id": event_id, "decision": verdict}


class Caller:
    def __init__(self, connection, fleet):
        self.connection = connection
        self.fleet = fleet
        self.drift = timedelta(0)
        self.fleet_inputs = {}

    def rows(self, query, *parameters):
        cursor = self.connection.execute(query, parameters or None)
        return cursor.fetchall() if cursor.description else []

    def value(self, query, *parameters):
        return self.rows(query, *parameters)[0][0]

    def call(self, function, *arguments):
        cursor = self.connection.cursor(binary=True)
        add_adapters(cursor.adapters)
        return cursor.execute(f"select * from {function}({', '.join(['%s'] * len(arguments))})", arguments).fetchall()

    def try_verb(self, verb, *arguments):
        """Whether the verb was carried out. Any error but an orderly refusal is raised."""
        try:
            with self.connection.transaction():
                self.call(verb, *arguments)
        except psycopg.Error as error:
            if error.sqlstate in ("TG404", "TG409"):
                return False
            raise
        return True

    def passes_of(self, claim):
        return day_of_passes(claim, self.drift)

    def claim(self, kind, limit=100):
        claims = self.call(CLAIM_FUNCTIONS[kind], "pod", limit)
        if kind == "REBUILD":
            # So that any of them can be finished without the first.
            return [claim._replace(network=claims[0].network) for claim in claims]
        if kind == "FLEET":
            self.fleet_inputs |= {claim.lease: self.call("tgu.fleet_inputs", claim.spacecraft_ids) for claim in claims}
        return claims

    def finish(self, kind, claims):
        if kind == "SYNC":
            for claim in claims:
                self.call("tgu.apply_fleet", claim.lease, as_jsonb([{"norad_id": int(id_)} for id_ in self.fleet]))
        elif kind == "REFRESH":
            replies = [fetched_passes(claim, b"[]", Passes.of(self.passes_of(claim))) for claim in claims]
            self.call("tgu.store_passes", row_array(replies))
        elif kind == "REBUILD":
            rebuilder, batch = Rebuilder(), [*claims[:1], *(claim._replace(network=None) for claim in claims[1:])]
            self.call("tgu.store_chains", as_jsonb([rebuilder.chain(claim) for claim in batch]))
        else:
            for claim in claims:
                self.call("tgu.store_fleet", claim.lease, as_jsonb(improve(self.fleet_inputs[claim.lease]).chains))

    def handle_lease(self, function, kind, claims, *more):
        self.call(function, kind, [claim.key for claim in claims], [claim.lease for claim in claims], *more)

    def work_off_jobs(self):
        for kind in CLAIM_FUNCTIONS:
            while claims := self.claim(kind):
                self.finish(kind, claims)

    def signal(self, spacecraft_ids):
        self.call("tgu.apply_signals", as_jsonb([{"spacecraft_id": id_, "norad_id": id_} for id_ in spacecraft_ids]))

    def report(self, orders, code):
        key = 7 if code == "OK" else None
        reports = [{"attempt_id": order.attempt_id, "code": code, "instance_key": key} for order in orders]
        self.call("tgu.report_starts", as_jsonb(reports))

    def decide(self, decisions):
        return [row.outcome for row in self.call("tgu.apply_decisions", as_jsonb(decisions))]
